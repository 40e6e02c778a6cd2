//! Evaluating learners against a source, and reporting it.

mod command;
mod evaluator;
mod faults;
mod folder;
mod frozen;
mod layers;
mod outside;
mod probes;
mod rendering;
#[path = "../support/mod.rs"]
mod support;
mod sweep;
mod theorems;
