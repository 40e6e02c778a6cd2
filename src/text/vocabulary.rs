use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// How the end of a sentence is spelled.
pub const END_OF_SENTENCE: &str = "</s>";
/// The word that stands for every other, in a vocabulary that has it.
pub const UNKNOWN_WORD: &str = "<unk>";
/// How a sentence of no words is spelled.
pub const EMPTY_SENTENCE: &str = "ε";

/// A position in a [`Vocabulary`].
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct Word(u32);

impl Word {
    /// The end of a sentence, first in every vocabulary.
    pub const END: Word = Word(0);

    #[inline]
    pub const fn new(index: usize) -> Word {
        Word(index as u32)
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The end of a sentence, then the words in sorted order. Clones share their storage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
pub struct Vocabulary(Arc<Spellings>);

#[derive(Debug, PartialEq, Eq)]
struct Spellings {
    by_word: Vec<String>,
    by_spelling: FxHashMap<String, Word>,
}

impl Vocabulary {
    /// The vocabulary of these words, in any order and with any repeats.
    pub fn new<S: Into<String>>(words: impl IntoIterator<Item = S>) -> Vocabulary {
        let mut by_word: Vec<String> = words.into_iter().map(Into::into).collect();
        by_word.retain(|word| word != END_OF_SENTENCE);
        by_word.sort_unstable();
        by_word.dedup();
        by_word.insert(0, END_OF_SENTENCE.to_owned());
        let by_spelling = by_word.iter().cloned().zip((0..).map(Word)).collect();
        Vocabulary(Arc::new(Spellings {
            by_word,
            by_spelling,
        }))
    }

    /// The length of a next-word distribution: the words and the end of a sentence.
    pub fn size(&self) -> usize {
        self.0.by_word.len()
    }

    /// Every word but the end of a sentence.
    pub fn words(&self) -> impl ExactSizeIterator<Item = Word> + Clone + use<> {
        (1..self.size()).map(Word::new)
    }

    /// The spellings of [`Vocabulary::words`].
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        self.0.by_word[1..].iter().map(String::as_str)
    }

    /// The word spelled exactly so.
    pub fn get(&self, spelling: &str) -> Option<Word> {
        self.0.by_spelling.get(spelling).copied()
    }

    /// The word spelled so, or else `<unk>` if the vocabulary has it.
    pub fn get_or_unknown(&self, spelling: &str) -> Option<Word> {
        self.get(spelling).or_else(|| self.get(UNKNOWN_WORD))
    }

    pub fn spelling(&self, word: Word) -> &str {
        &self.0.by_word[word.index()]
    }

    /// A sentence as a line of a corpus.
    pub fn spell(&self, sentence: &[Word]) -> String {
        if sentence.is_empty() {
            return EMPTY_SENTENCE.to_owned();
        }
        let spellings: Vec<_> = sentence.iter().map(|&word| self.spelling(word)).collect();
        spellings.join(" ")
    }

    pub fn union(&self, other: &Vocabulary) -> Vocabulary {
        Vocabulary::new(self.spellings().chain(other.spellings()))
    }

    /// The word of `other` for each index here, or the first spelling that it lacks.
    pub fn translation(&self, other: &Vocabulary) -> Result<Vec<Word>, &str> {
        let spellings = self.0.by_word.iter().map(String::as_str);
        spellings
            .map(|spelling| other.get(spelling).ok_or(spelling))
            .collect()
    }

    /// The word of `other` for each index here, as [`Vocabulary::get_or_unknown`] finds it.
    pub fn lenient_translation(&self, other: &Vocabulary) -> Vec<Option<Word>> {
        let spellings = self.0.by_word.iter();
        spellings.map(|it| other.get_or_unknown(it)).collect()
    }
}

impl From<Vec<String>> for Vocabulary {
    fn from(words: Vec<String>) -> Vocabulary {
        Vocabulary::new(words)
    }
}

impl From<Vocabulary> for Vec<String> {
    fn from(vocabulary: Vocabulary) -> Vec<String> {
        vocabulary.spellings().map(str::to_owned).collect()
    }
}
