//! What an experiment is to do.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use super::{Probe, RunError, labels};
use crate::evaluate::{Standard, log_spaced};
use crate::experiment::{ChangeError, Changes, repeated};
use crate::format::MAX_CORPUS_WORDS;
use crate::language::{Language, LanguageError, Model, Source};
use crate::learn::LearnerKind;
use crate::text::Corpus;
use crate::{files, random};

/// Curves have this many points for each factor of ten, so neighbours are 12% apart.
const POINTS_PER_DECADE: usize = 20;
const PRODUCTIONS_PER_DECADE: usize = 2;
const FIRST_PRODUCTION: usize = 10;
const LONGEST_MEAN_LENGTH: f64 = 2_000.0;

/// An experiment. Its serialized form tells it from any other.
///
/// Every source, corpus and probe in it must have the same vocabulary.
///
/// ```
/// use idealect::experiment::run::{Experiment, Text};
/// use idealect::language::{Automaton, Language, State, Step, Transition};
/// use idealect::learn::LearnerKind;
/// use idealect::text::{Vocabulary, Word};
///
/// let arc = |step| Transition { from: State::new(0), step, weight: 1.0 };
/// let arcs = vec![arc(Step::Word(Word::new(1), State::new(0))), arc(Step::Stop)];
/// let laughter = Automaton::new(Vocabulary::new(["ha"]), vec!["S".into()], arcs)?;
/// let experiment = Experiment {
///     text: Text::Sampled(vec![500]),
///     learners: vec![LearnerKind::Ideal],
///     ..Experiment::new(Language::from(laughter).into())
/// };
/// for total in experiment.run(&())?.totals() {
///     assert!(total.errors.regret_bits() <= total.accounts.bound_bits.unwrap());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Serialize)]
pub struct Experiment {
    /// What produces the text.
    pub source: Source,
    /// What is grammatical: the source before any noise or change of weights.
    pub grammar: Source,
    pub text: Text,
    /// Each gives a text, unless it is fixed, and the learners' own random choices.
    pub seeds: Vec<u64>,
    pub learners: Vec<LearnerKind>,
    /// A learner that searches is run with each.
    pub budgets: Vec<f64>,
    /// The families that searching learners hold, or `None` for all.
    pub families: Option<Vec<String>>,
    /// What `given` holds.
    pub hypotheses: Vec<Hypothesis>,
    /// Other learners' predictions of a fixed text.
    pub outside: Vec<Outside>,
    /// The file that names the columns of every NumPy matrix, in place of one beside each.
    pub columns: Option<PathBuf>,
    pub test: Option<Test>,
    /// The f of undergeneralization.
    pub factor: f64,
    /// How many sentences are drawn to judge production and each new leader; 0 skips both.
    pub samples: usize,
    /// Whether the final learners search once more, as `learn` does, after all is measured.
    pub closing_search: bool,
    pub probes: Vec<Probe>,
    /// The labels whose rules are counted in each text.
    pub counted: Vec<String>,
    /// The words of the first seed, counting from 0, whose every step is kept.
    pub traced: Range<usize>,
}

/// What the learners hear.
#[derive(Clone, Serialize)]
pub enum Text {
    /// Whole sentences of the source, with totals at the first end of sentence past each of
    /// these increasing sizes. Learners never look ahead, so one text serves for them all.
    Sampled(Vec<usize>),
    Fixed(#[serde(serialize_with = "digest")] Corpus),
}

/// A named hypothesis for the `given` learner.
#[derive(Clone, Serialize)]
pub struct Hypothesis {
    pub name: String,
    pub source: Source,
}

/// An outside learner's online predictions.
#[derive(Clone, Debug, Serialize)]
pub struct Outside {
    pub name: String,
    #[serde(serialize_with = "file_digest")]
    pub file: PathBuf,
}

/// Held-out text, on which each learner is measured while frozen.
#[derive(Clone, Serialize)]
pub struct Test {
    #[serde(serialize_with = "digest")]
    pub corpus: Corpus,
    /// Learners are frozen at the first end of sentence past each of these increasing counts.
    pub checkpoints: Vec<usize>,
    pub outside: Vec<OutsideTest>,
}

/// An outside learner's predictions of the held-out text, a file for each checkpoint.
#[derive(Clone, Debug, Serialize)]
pub struct OutsideTest {
    pub name: String,
    #[serde(serialize_with = "file_digests")]
    pub files: Vec<PathBuf>,
}

fn digest<S: Serializer>(corpus: &Corpus, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(corpus.words().chunks(1 << 16).map(|words| {
        let bytes = words
            .iter()
            .flat_map(|word| (word.index() as u32).to_le_bytes());
        random::fingerprint(&bytes.collect::<Vec<_>>())
    }))
}

/// A retrained network often keeps its file's name, so the contents tell its predictions apart.
/// A pipe can be read only once, and a missing file is reported by the run.
fn contents_of(path: &Path) -> Option<u32> {
    let mut file = File::open(Some(path).filter(|path| path.is_file())?).ok()?;
    files::checksum(|out| io::copy(&mut file, out).map(drop)).ok()
}

fn file_digest<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    contents_of(path).serialize(serializer)
}

fn file_digests<S: Serializer>(paths: &[PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(paths.iter().map(|path| contents_of(path)))
}

impl Text {
    /// The word counts at which totals are kept.
    pub fn sizes(&self) -> Vec<usize> {
        match self {
            Text::Sampled(sizes) => sizes.clone(),
            Text::Fixed(corpus) => vec![corpus.words().len()],
        }
    }

    /// The largest size.
    pub fn words(&self) -> usize {
        self.sizes().last().copied().unwrap_or(0)
    }
}

impl Experiment {
    pub const DEFAULT_WORDS: usize = 20_000;
    pub const DEFAULT_SEEDS: usize = 4;
    pub const DEFAULT_FACTOR: f64 = 4.0;
    pub const DEFAULT_LEARNERS: [LearnerKind; 3] =
        [LearnerKind::Mixture, LearnerKind::Ideal, LearnerKind::Ngram];

    /// The default learners on one seed of this source.
    pub fn new(source: Source) -> Experiment {
        Experiment {
            grammar: source.clean().unwrap_or_else(|| source.clone()),
            source,
            text: Text::Sampled(vec![Self::DEFAULT_WORDS]),
            seeds: vec![1],
            learners: Self::DEFAULT_LEARNERS.to_vec(),
            budgets: vec![1.0],
            families: None,
            hypotheses: Vec::new(),
            outside: Vec::new(),
            columns: None,
            test: None,
            factor: Self::DEFAULT_FACTOR,
            samples: 0,
            closing_search: false,
            probes: Vec::new(),
            counted: Vec::new(),
            traced: 0..0,
        }
    }

    /// The same on a changed source, with the source as `written` to say what is grammatical.
    pub fn changed(written: &Source, changes: &Changes) -> Result<Experiment, ChangeError> {
        let source = changes.apply(written.clone())?;
        Ok(Experiment::new(source).judged_by(written.languages())?)
    }

    /// The same with these languages to say what is grammatical, one for each of the source's.
    /// So a construction that is withheld from the text is still no error.
    pub fn judged_by(self, languages: &[Language]) -> Result<Experiment, LanguageError> {
        if languages == self.grammar.languages() {
            return Ok(self);
        }
        let mut languages = languages.iter();
        let grammar = self
            .grammar
            .map_languages(|own| languages.next().unwrap_or(own).conditioned_on_termination())?;
        Ok(Experiment { grammar, ..self })
    }

    /// A number of samples for which judging production costs about as much as hearing the text.
    pub fn usual_samples(&self) -> usize {
        let sentences = self.text.words() as f64 / (self.source.mean_length() + 1.0);
        (sentences as usize / 10).clamp(10, 200)
    }

    pub(super) fn standard(&self) -> Standard<'_> {
        Standard {
            source: &self.source,
            grammar: (self.grammar != self.source).then_some(&self.grammar as &dyn Model),
            factor: self.factor,
        }
    }

    /// Finds what is wrong with the settings, at once.
    pub fn check(&self) -> Result<(), RunError> {
        let fault = self.range_fault().or_else(|| self.mismatch());
        let fault = fault.or_else(|| self.endless_sentences());
        fault.map_or(Ok(()), |fault| Err(RunError::Settings(fault)))
    }

    /// Finds an impossible sentence before any slow work.
    pub(super) fn check_texts(&self) -> Result<(), RunError> {
        // The pass over outside predictions comes first, and makes the same check.
        if let Text::Fixed(corpus) = &self.text
            && self.outside.is_empty()
        {
            self.standard().check(corpus).map_err(RunError::Corpus)?;
        }
        let mut tests = self.test.iter();
        tests.try_for_each(|test| self.standard().check(&test.corpus).map_err(RunError::Test))
    }

    /// Parsing can take the cube of a sentence's length, so such a run would seem to hang.
    fn endless_sentences(&self) -> Option<String> {
        let is_dear = |language: &Language| {
            matches!(language, Language::Grammar(_)) && !language.is_deterministic()
        };
        let is_sampled = matches!(self.text, Text::Sampled(_));
        let may_hang = is_sampled
            && self.source.max_length().is_none()
            && self.source.languages().iter().any(is_dear);
        (may_hang && self.source.mean_length() > LONGEST_MEAN_LENGTH).then(|| {
            format!("the grammar's mean length is infinite or above {LONGEST_MEAN_LENGTH} words, so some sentences would take hours to parse; use --max-length N to condition on sentences of at most N words")
        })
    }

    fn range_fault(&self) -> Option<String> {
        let words = self.text.words();
        let increasing =
            |counts: &[usize]| counts.first() > Some(&0) && counts.is_sorted_by(|a, b| a < b);
        let checkpoints = self.test.as_ref().map(|test| &test.checkpoints[..]);
        let last_checkpoint = checkpoints.and_then(<[usize]>::last).copied().unwrap_or(0);
        let is_amount = |budget: &f64| budget.is_finite() && *budget >= 0.0;
        Some(
            if !increasing(&self.text.sizes()) || words > MAX_CORPUS_WORDS {
                format!("the text must have from 1 to {MAX_CORPUS_WORDS} words")
            } else if self.seeds.is_empty() || self.budgets.is_empty() {
                "there must be a seed and a budget".to_owned()
            } else if !self.budgets.iter().all(is_amount) || repeated(&self.budgets).is_some() {
                "budgets must be different finite numbers, 0 or more".to_owned()
            } else if !(self.factor > 1.0 && self.factor.is_finite()) {
                format!("the factor must be above 1, and {} is not", self.factor)
            } else if !checkpoints.is_none_or(increasing) {
                "checkpoints must be increasing numbers of words, from 1".to_owned()
            } else if last_checkpoint > words && !self.learners.is_empty() {
                format!(
                    "the checkpoint {last_checkpoint} is past the end of the text, which has {words} words"
                )
            } else {
                return None;
            },
        )
    }

    fn mismatch(&self) -> Option<String> {
        let ours = || self.learners.iter().map(|kind| kind.name());
        let online: Vec<_> = ours()
            .chain(self.outside.iter().map(|it| &*it.name))
            .collect();
        let tested = self.test.iter().flat_map(|test| &test.outside);
        let frozen: Vec<_> = ours().chain(tested.map(|it| &*it.name)).collect();
        let is_unknown = |label: &&String| {
            !labels::carriers(&self.grammar.languages()[0], label).contains(&true)
        };
        Some(
            if let Some(name) = repeated(&online).or(repeated(&frozen)) {
                format!("two learners are called {name}; name an outside learner with NAME=FILE")
            } else if !self.counted.is_empty() && self.source.chain().is_some() {
                "labels can be counted in a single grammar only, not in a chain".to_owned()
            } else if let Some(label) = self.counted.iter().find(is_unknown) {
                format!("no rule has the label @{label}; `check` lists the labels")
            } else if !self.shares_one_vocabulary() {
                "the source, the hypotheses and the texts must share one vocabulary".to_owned()
            } else {
                return None;
            },
        )
    }

    fn shares_one_vocabulary(&self) -> bool {
        let mut others = vec![self.grammar.vocabulary()];
        others.extend(self.hypotheses.iter().map(|it| it.source.vocabulary()));
        others.extend(self.test.iter().map(|test| test.corpus.vocabulary()));
        if let Text::Fixed(corpus) = &self.text {
            others.push(corpus.vocabulary());
        }
        others
            .into_iter()
            .all(|other| other == self.source.vocabulary())
    }
}

/// The word counts at which each thing is recorded, each list increasing.
pub(super) struct Schedule {
    pub points: Vec<usize>,
    pub sizes: Vec<usize>,
    pub productions: Vec<usize>,
    pub checkpoints: Vec<usize>,
}

impl Schedule {
    pub fn of(experiment: &Experiment) -> Schedule {
        let words = experiment.text.words();
        let sizes = experiment.text.sizes();
        let mut points = [log_spaced(words, POINTS_PER_DECADE), sizes.clone()].concat();
        points.sort_unstable();
        points.dedup();
        let mut productions = log_spaced(words, PRODUCTIONS_PER_DECADE);
        productions.retain(|&point| point >= FIRST_PRODUCTION && experiment.samples > 0);
        let tests = experiment.test.iter();
        let checkpoints = tests.flat_map(|test| test.checkpoints.clone()).collect();
        Schedule {
            points,
            sizes,
            productions,
            checkpoints,
        }
    }
}

/// The points that a sentence passed, given the word counts before and after it.
pub(super) fn passed<'a>(points: &'a [usize], sentence: &Range<usize>) -> &'a [usize] {
    let reached = |words| points.partition_point(|&point| point <= words);
    &points[reached(sentence.start)..reached(sentence.end)]
}
