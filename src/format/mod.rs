//! Reading and writing grammars, automata and corpora.

mod automata;
mod builtin;
mod chat;
mod class;
mod corpus;
mod counts;
mod draft;
mod export;
mod hoa;
mod machine;
mod model;
mod native;
mod pairs;
pub mod predictions;
mod problem;
mod spellings;
mod table;
mod text;
mod weight;
mod weight_first;

pub use automata::{
    MAX_ARCS, MAX_STATES, write_dfa_dot, write_dot, write_openfst, write_openfst_symbols,
};
pub use builtin::{BUILTINS, Builtin};
pub use chat::{ChatSettings, Transcripts, Utterances, is_chat};
pub use class::{ClassFile, ListedSet, is_class, read_class};
pub use corpus::{
    CorpusFile, CorpusFormat, CorpusSettings, MAX_CORPUS_WORDS, Split, corpus_over, read_corpus,
};
pub use counts::{ConstructionCounts, read_counts};
pub use export::{write_nltk, write_weight_first};
pub use hoa::{MAX_PROPOSITIONS, is_hoa, read_hoa};
pub use machine::read_process;
pub use model::{
    ModelFormat, ModelSettings, Reading, looks_like_model, read_language, read_model, read_source,
};
pub use native::write::{write_language, write_rounded, write_source, write_unweighted};
pub use pairs::read_pairs;
pub use problem::{Place, Problem, nearest};
pub use text::{MAX_FILE_BYTES, decode, read_bytes, read_file, tidy};
