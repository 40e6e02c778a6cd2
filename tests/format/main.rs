//! Reading and writing files.

mod automata;
mod corpora;
mod fuzz;
mod notation;
mod readers;
mod support;
