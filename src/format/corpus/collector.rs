//! Sentences as they are read, before their vocabulary is known.

use super::{MAX_CORPUS_WORDS, Split};
use crate::format::problem::Fault;
use crate::format::spellings::{Spellings, intern, sorted};
use crate::language::MAX_SENTENCE_WORDS;
use crate::text::{Corpus, END_OF_SENTENCE, Word};

const ONE_A_LINE: &str = "put each sentence on a line of its own";

/// Sentences whose words are numbered as they come, each followed by its end.
pub(super) struct Collector {
    split: Split,
    spellings: Spellings,
    pub accepted: Vec<Word>,
    rejected: Vec<Word>,
}

impl Collector {
    pub fn new(split: Split) -> Collector {
        Collector {
            split,
            spellings: [END_OF_SENTENCE.to_owned()].into_iter().collect(),
            accepted: Vec::new(),
            rejected: Vec::new(),
        }
    }

    /// Adds a sentence, which the file has in `line`.
    pub fn add<'a>(
        &mut self,
        sentence: &str,
        line: &'a str,
        is_accepted: bool,
    ) -> Result<(), Fault<'a>> {
        let words = match is_accepted {
            true => &mut self.accepted,
            false => &mut self.rejected,
        };
        for (position, spelling) in self.split.words(unmarked(sentence)).enumerate() {
            let word = Word::new(intern(&mut self.spellings, spelling));
            if word == Word::END {
                let at = line.matches(END_OF_SENTENCE).next().unwrap_or(line);
                let message = "a sentence ends in the middle of this line";
                return Err(Fault::new(at, message, ONE_A_LINE));
            }
            if position == MAX_SENTENCE_WORDS {
                let message =
                    format!("this sentence has more than the limit of {MAX_SENTENCE_WORDS} words");
                return Err(Fault::new(&line[..0], message, ONE_A_LINE));
            }
            words.push(word);
        }
        words.push(Word::END);
        check_size(words.len(), line)
    }

    /// The accepted sentences, then the rejected.
    pub fn finish(self) -> [Corpus; 2] {
        let (vocabulary, sorted) = sorted(&self.spellings);
        [self.accepted, self.rejected].map(|mut words| {
            for word in &mut words {
                *word = sorted[word.index()];
            }
            Corpus::from_words(vocabulary.clone(), words)
        })
    }
}

/// A sentence without the marks that language-modelling toolkits write round it.
fn unmarked(sentence: &str) -> &str {
    let Some(rest) = sentence.trim().strip_suffix(END_OF_SENTENCE) else {
        return sentence;
    };
    if !(rest.is_empty() || rest.ends_with(char::is_whitespace)) {
        return sentence;
    }
    let opened = rest.strip_prefix("<s>");
    opened
        .filter(|words| words.starts_with(char::is_whitespace))
        .unwrap_or(rest)
}

pub(super) fn check_size(words: usize, at: &str) -> Result<(), Fault<'_>> {
    if words > MAX_CORPUS_WORDS {
        return Err(Fault::new(
            at,
            format!("here the corpus passes the limit of {MAX_CORPUS_WORDS} words"),
            "use a part of it",
        ));
    }
    Ok(())
}
