//! Languages as sets of sentences: membership, enumeration, counting and comparison.

mod census;
mod compare;
mod diagram;
mod draw;
mod fingerprint;
mod longest;
mod normal;
mod recognizer;
mod regular;
mod slices;
mod tidy;

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::language::program::BagSupport;
use crate::language::{Dfa, Language, Model, Source, State, Structure};
use crate::text::{Vocabulary, Word};
pub use census::{Census, Overlap};
pub use compare::{Comparison, Scope};
pub(crate) use normal::{Alternatives, NormalForm};
pub(crate) use recognizer::Recognizer;
pub use slices::InOrder;

/// A set of sentences. Clones share their storage.
#[derive(Clone, Debug)]
pub struct SentenceSet(Arc<Parts>);

/// The union of the languages, cut off at the length. A set that a learner built has no
/// languages, and starts with its normal form or its acceptor.
#[derive(Debug)]
struct Parts {
    vocabulary: Vocabulary,
    languages: Vec<Language>,
    max_length: Option<usize>,
    /// It ignores `max_length`.
    normal: OnceLock<Option<NormalForm>>,
    acceptor: OnceLock<Option<Dfa>>,
    recognizer: OnceLock<Option<Recognizer>>,
    bags: OnceLock<Option<BagSupport>>,
}

impl SentenceSet {
    /// Every string of words.
    pub fn everything(vocabulary: &Vocabulary) -> SentenceSet {
        let mut acceptor = Dfa::new(vocabulary.clone(), true);
        for word in vocabulary.words() {
            acceptor.set_arc(State::START, word, State::START);
        }
        SentenceSet::from(&acceptor)
    }

    /// No sentence at all.
    pub fn nothing(vocabulary: &Vocabulary) -> SentenceSet {
        SentenceSet::from(&Dfa::new(vocabulary.clone(), false))
    }

    /// The set of a grammar in normal form, rewritten with few rules where that is affordable.
    pub(crate) fn of_normal_form(vocabulary: &Vocabulary, normal: &NormalForm) -> SentenceSet {
        if let Some(grammar) = tidy::tidied(vocabulary, normal) {
            let set = SentenceSet::from(&Language::from(grammar));
            // A learner's grammar tends to be very ambiguous, which slows a reader far more.
            (set.0.recognizer).get_or_init(|| set.normal_form().map(Recognizer::new));
            return set;
        }
        let set = SentenceSet::new(vocabulary, Vec::new(), None);
        set.0.normal.get_or_init(|| Some(normal.clone()));
        set
    }

    fn new(vocabulary: &Vocabulary, languages: Vec<Language>, max_length: Option<usize>) -> Self {
        SentenceSet(Arc::new(Parts {
            vocabulary: vocabulary.clone(),
            languages,
            max_length,
            normal: OnceLock::new(),
            acceptor: OnceLock::new(),
            recognizer: OnceLock::new(),
            bags: OnceLock::new(),
        }))
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        &self.0.vocabulary
    }

    /// Whether it holds a sentence, given without its end.
    pub fn contains(&self, sentence: &[Word]) -> bool {
        self.contains_at_cost(sentence, &mut 0)
    }

    /// Whether [`contains`](Self::contains) is far quicker than its language's reader.
    pub(crate) fn prefers_whole_sentences(&self) -> bool {
        self.bags().is_some()
    }

    /// Whether it holds a sentence. Adds about the nanoseconds that this took to `effort`.
    pub(crate) fn contains_at_cost(&self, sentence: &[Word], effort: &mut u64) -> bool {
        if let Some(acceptor) = self.acceptor() {
            return acceptor.accepts(sentence);
        }
        let is_possible = |language: &Language| {
            let mut reader = language.reader();
            let mut words = sentence.iter().chain([&Word::END]);
            words.all(|&word| {
                *effort += reader.effort();
                reader.observe(word).is_finite()
            })
        };
        self.allows_length(sentence.len())
            && match (self.recognizer(), self.bags()) {
                (Some(recognizer), _) => {
                    let mut steps = 0;
                    let accepts = recognizer.accepts(sentence, &mut steps);
                    *effort += Recognizer::NANOSECONDS_PER_STEP * steps as u64;
                    accepts
                }
                (_, Some(bags)) => bags.accepts(sentence, effort),
                _ => self.0.languages.iter().any(is_possible),
            }
    }

    /// Its minimal acceptor, if it is an automaton or a grammar in which no nonterminal can
    /// embed itself between words, and the acceptor is not huge.
    pub fn acceptor(&self) -> Option<&Dfa> {
        let build = || {
            let whole = match &self.0.languages[..] {
                [Language::Automaton(automaton)] => regular::support(automaton),
                _ => regular::acceptor(self.vocabulary(), self.normal_form()?),
            }?;
            match self.0.max_length {
                Some(length) => regular::cut_off(&whole, length),
                None => Some(whole),
            }
        };
        self.0.acceptor.get_or_init(build).as_ref()
    }

    /// A length that no sentence passes, if the set is known to be finite.
    pub fn length_bound(&self) -> Option<usize> {
        let own = match (self.acceptor(), &self.0.languages[..]) {
            (Some(acceptor), _) => regular::longest(acceptor),
            (_, [Language::Program(program)]) => longest::of_program(program),
            _ => self.normal_form().and_then(|normal| normal.longest(0)),
        };
        own.into_iter().chain(self.0.max_length).min()
    }

    /// Its sentences, shortest first and then in the order of the vocabulary. The list ends early
    /// where the next length would take seconds to reach.
    pub fn in_order(&self) -> InOrder {
        InOrder::new(self)
    }

    /// The minimal acceptor of its sentences of at most `length` words, unless that is huge.
    pub fn cut_off(&self, length: usize) -> Option<Dfa> {
        slices::cut_off(self, length)
    }

    /// A language with just these sentences, unless it is empty, a union or too large to write.
    pub fn to_language(&self) -> Option<Language> {
        match (&self.0.languages[..], self.0.max_length) {
            ([language], None) => Some(language.clone()),
            _ => Some(self.acceptor()?.to_automaton().ok()?.into()),
        }
    }

    fn allows_length(&self, length: usize) -> bool {
        self.0.max_length.is_none_or(|most| length <= most)
    }

    /// A grammar of the set, if it is context-free as written.
    fn normal_form(&self) -> Option<&NormalForm> {
        let build = || {
            let own = self.0.languages.is_empty().then(|| self.to_language());
            let languages = own.flatten().into_iter().chain(self.0.languages.clone());
            let grammars: Result<Vec<_>, _> = languages.map(|it| it.to_grammar()).collect();
            Some(NormalForm::of_union(&grammars.ok()?))
        };
        self.0.normal.get_or_init(build).as_ref()
    }

    /// The parser of a set that a learner built.
    fn recognizer(&self) -> Option<&Recognizer> {
        let build = || {
            let needed = self.0.languages.is_empty();
            needed.then(|| self.normal_form().map(Recognizer::new))?
        };
        self.0.recognizer.get_or_init(build).as_ref()
    }

    /// The automaton of a set that is one bag grammar.
    fn bags(&self) -> Option<&BagSupport> {
        let build = || match &self.0.languages[..] {
            [Language::Program(program)] => program.bag_support(),
            _ => None,
        };
        self.0.bags.get_or_init(build).as_ref()
    }

    /// Whether the two were written alike, and so are equal.
    fn is_written_as(&self, other: &SentenceSet) -> bool {
        let (own, others) = (&self.0, &other.0);
        !own.languages.is_empty()
            && (own.max_length, &own.languages) == (others.max_length, &others.languages)
    }
}

/// The sentences that a source produces without its noise.
impl From<&Source> for SentenceSet {
    fn from(source: &Source) -> SentenceSet {
        let languages = source.languages().to_vec();
        SentenceSet::new(source.vocabulary(), languages, source.max_length())
    }
}

/// The sentences of positive probability.
impl From<&Language> for SentenceSet {
    fn from(language: &Language) -> SentenceSet {
        SentenceSet::new(language.vocabulary(), vec![language.clone()], None)
    }
}

impl From<&Dfa> for SentenceSet {
    fn from(acceptor: &Dfa) -> SentenceSet {
        let set = SentenceSet::new(acceptor.vocabulary(), Vec::new(), None);
        set.0.acceptor.get_or_init(|| Some(acceptor.minimized()));
        set
    }
}

/// Its kind and size in a few words.
impl fmt::Display for SentenceSet {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let counted = |count: usize, noun: &str| {
            let ending = if count == 1 { "" } else { "s" };
            format!("{} {noun}{ending}", indicatif::HumanCount(count as u64))
        };
        if let Some(acceptor) = self.acceptor() {
            let everything = SentenceSet::everything(self.vocabulary());
            return match regular::size(acceptor).filter(|&size| size < 1e15) {
                Some(size) => write!(
                    out,
                    "a finite set of {}",
                    counted(size as usize, "sentence")
                ),
                None if everything.acceptor() == Some(acceptor) => write!(out, "all strings"),
                None => write!(
                    out,
                    "a regular set of {}",
                    counted(acceptor.states().len(), "state")
                ),
            };
        }
        match &self.0.languages[..] {
            [] => write!(out, "a large context-free grammar"),
            [language] => {
                let rules = counted(language.choices().iter().sum(), "rule");
                write!(out, "a {} of {rules}", language.formalism())
            }
            several => write!(out, "a union of {} languages", several.len()),
        }
    }
}
