//! Checking rows against the corpus, whatever their layout.

use std::fs::File;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::{Layout, columns_path, csv::CsvRows, jsonl::JsonRows, npy::NpyRows};
use crate::format::text::unzipped;
use crate::math;
use crate::text::{Vocabulary, Word};

/// How far from 1 a row may sum. Single precision and six printed digits are well inside it.
const TOLERANCE: f64 = 1e-3;
/// A row nearer to 1 than this is left as it is, so that exact rows give exactly no error.
const ROUNDING: f64 = 1e-12;

/// Why a file of predictions was refused, and where.
#[derive(Debug, thiserror::Error)]
#[error("{path}{place}: {problem}", place = row.map_or(String::new(), |row| format!(", row {row}")))]
pub struct PredictionError {
    pub path: PathBuf,
    /// Row n predicts word n of the corpus, counting from 1 and without any header.
    pub row: Option<usize>,
    pub problem: Problem,
}

/// What can be wrong with a file of predictions.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("the name must end in .jsonl, .csv, .tsv or .npy, with or without .gz")]
    UnknownLayout,
    #[error("{0}")]
    Malformed(String),
    #[error(
        "`{0}` is not in the vocabulary; spell the end of a sentence `</s>`, and add other words with --vocabulary"
    )]
    UnknownWord(String),
    #[error("`{0}` is named twice")]
    RepeatedWord(String),
    #[error(
        "{0} is not a probability; if the rows hold logits or log probabilities, apply a softmax"
    )]
    NotProbability(f64),
    #[error("{0} is not a surprisal; give −log₂ of the word's probability")]
    NotSurprisal(f64),
    #[error("the probabilities sum to {0}, not 1; include every word, and `</s>`")]
    Sum(f64),
    #[error("the row is for `{found}`, but the corpus has `{expected}` there; {IN_STEP}")]
    OutOfStep { found: String, expected: String },
    #[error("the file ends before the corpus does; {IN_STEP}")]
    TooFewRows,
    #[error("the corpus ends before the file does; {IN_STEP}")]
    TooManyRows,
    #[error("some rows give distributions and others only surprisals")]
    MixedRows,
}

const IN_STEP: &str =
    "give a row for each word and each sentence end, predicted before it is heard";

/// The prediction of one word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction<'a> {
    /// Indexed by word; none if the file gives surprisals alone.
    pub distribution: Option<&'a [f64]>,
    pub bits: f64,
}

/// A row as it was read, with any distribution left in the caller's buffer.
pub(super) struct Row {
    /// The word that the row says it predicts.
    pub word: Option<String>,
    /// The surprisal, if that is all it gives.
    pub bits: Option<f64>,
}

/// The rows of one layout.
pub(super) trait Rows {
    /// Reads the next row, if any, into `distribution`, which starts as zeros.
    fn read(&mut self, distribution: &mut [f64]) -> Result<Option<Row>, Problem>;
}

pub(super) type Input = Box<dyn BufRead>;

/// A file of predictions, read in step with a corpus.
pub struct PredictionFile {
    path: PathBuf,
    rows: Box<dyn Rows>,
    vocabulary: Vocabulary,
    distribution: Vec<f64>,
    row: usize,
    gives_distributions: Option<bool>,
}

impl PredictionFile {
    /// Opens a file. `columns` names the words of a NumPy matrix, in place of the file beside it.
    pub fn open(
        path: &Path,
        vocabulary: &Vocabulary,
        columns: Option<&Path>,
    ) -> Result<PredictionFile, PredictionError> {
        let rows = open_rows(path, vocabulary, columns).map_err(|problem| PredictionError {
            path: path.to_owned(),
            row: None,
            problem,
        })?;
        Ok(PredictionFile {
            path: path.to_owned(),
            rows,
            vocabulary: vocabulary.clone(),
            distribution: vec![0.0; vocabulary.size()],
            row: 0,
            gives_distributions: None,
        })
    }

    /// Reads the prediction of `word`, the next of the corpus.
    pub fn predict(&mut self, word: Word) -> Result<Prediction<'_>, PredictionError> {
        Ok(match self.checked_row(word).map_err(|it| self.error(it))? {
            Some(bits) => Prediction {
                distribution: None,
                bits,
            },
            None => Prediction {
                distribution: Some(&self.distribution),
                bits: math::bits(self.distribution[word.index()]),
            },
        })
    }

    /// Checks that no row is left when the corpus has ended.
    pub fn finish(mut self) -> Result<(), PredictionError> {
        match self.next_row() {
            Ok(None) => Ok(()),
            Ok(Some(_)) => Err(self.error(Problem::TooManyRows)),
            Err(problem) => Err(self.error(problem)),
        }
    }

    fn next_row(&mut self) -> Result<Option<Row>, Problem> {
        self.row += 1;
        self.distribution.fill(0.0);
        self.rows.read(&mut self.distribution)
    }

    fn checked_row(&mut self, word: Word) -> Result<Option<f64>, Problem> {
        let row = self.next_row()?.ok_or(Problem::TooFewRows)?;
        if let Some(found) = row.word
            && find_word(&self.vocabulary, &found).or(self.vocabulary.get_or_unknown(&found))
                != Some(word)
        {
            let expected = self.vocabulary.spelling(word).to_owned();
            return Err(Problem::OutOfStep { found, expected });
        }
        if *self.gives_distributions.get_or_insert(row.bits.is_none()) != row.bits.is_none() {
            return Err(Problem::MixedRows);
        }
        match row.bits {
            // A certain word may come out a hair below zero.
            Some(bits) if bits > -TOLERANCE => Ok(Some(bits.max(0.0))),
            Some(bits) => Err(Problem::NotSurprisal(bits)),
            None => normalize(&mut self.distribution).map(|()| None),
        }
    }

    fn error(&self, problem: Problem) -> PredictionError {
        PredictionError {
            path: self.path.clone(),
            row: Some(self.row),
            problem,
        }
    }
}

fn open_rows(
    path: &Path,
    vocabulary: &Vocabulary,
    columns: Option<&Path>,
) -> Result<Box<dyn Rows>, Problem> {
    let input = unzipped(File::open(path)?)?;
    let path = match path.extension().is_some_and(|it| it == "gz") {
        true => path.with_extension(""),
        false => path.to_owned(),
    };
    Ok(match Layout::of(&path).ok_or(Problem::UnknownLayout)? {
        Layout::Jsonl => Box::new(JsonRows::new(input, vocabulary)),
        Layout::Table { delimiter } => Box::new(CsvRows::new(input, delimiter, vocabulary)?),
        Layout::Npy => {
            let columns = columns.map_or_else(|| columns_path(&path), Path::to_owned);
            Box::new(NpyRows::new(input, vocabulary, &columns)?)
        }
    })
}

/// The word with this spelling, whether its accents are composed or not.
pub(super) fn find_word(vocabulary: &Vocabulary, spelling: &str) -> Option<Word> {
    let composed = || vocabulary.get(&spelling.nfc().collect::<String>());
    vocabulary.get(spelling).or_else(composed)
}

fn normalize(distribution: &mut [f64]) -> Result<(), Problem> {
    let is_probability = |value: &&f64| (0.0..=1.0 + TOLERANCE).contains(*value);
    if let Some(&value) = distribution.iter().find(|value| !is_probability(value)) {
        return Err(Problem::NotProbability(value));
    }
    let sum: f64 = distribution.iter().sum();
    if (sum - 1.0).abs() > TOLERANCE {
        return Err(Problem::Sum(sum));
    }
    if (sum - 1.0).abs() > ROUNDING {
        distribution.iter_mut().for_each(|value| *value /= sum);
    }
    Ok(())
}
