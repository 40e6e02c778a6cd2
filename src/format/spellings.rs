//! Words and names, numbered as a file brings them.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::text::{Vocabulary, Word};

pub(super) type Spellings = IndexSet<String, FxBuildHasher>;

/// The number of a spelling, which is copied only if it is new.
pub(super) fn intern(spellings: &mut Spellings, spelling: &str) -> usize {
    spellings
        .get_index_of(spelling)
        .unwrap_or_else(|| spellings.insert_full(spelling.to_owned()).0)
}

/// The vocabulary of the spellings, and its word for each of their numbers.
pub(super) fn sorted(spellings: &Spellings) -> (Vocabulary, Vec<Word>) {
    let vocabulary = Vocabulary::new(spellings);
    let words = spellings.iter().filter_map(|it| vocabulary.get(it));
    let words = words.collect();
    (vocabulary, words)
}
