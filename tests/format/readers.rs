//! What every reader must do with any bytes: refuse them with a message, or give a sound value.
//!
//! The seeded mutations in `fuzz.rs` and the fuzzer in `fuzz/` both call [`check`].

use std::fmt::Display;

use encoding_rs::UTF_8;
use idealect::format::predictions::PredictionFile;
use idealect::format::{
    self, ChatSettings, CorpusSettings, ModelFormat, ModelSettings, Reading, Split, Transcripts,
};
use idealect::language::{Language, Model, Source, Structure};
use idealect::text::{Vocabulary, Word};

/// Longer bounds and larger counts, in a corpus or in braces, are within the limits, but would take all of a fuzzer's time.
const LONGEST_BOUND: usize = 30;
const LARGEST_COUNT: f64 = 1e4;

/// Reads a case, whose first line names its reader. Any other case is a grammar or an automaton.
/// Returns whether the reader accepted it.
pub fn check(case: &[u8]) -> bool {
    let mut parts = case.splitn(2, |&byte| byte == b'\n');
    let (name, bytes) = (parts.next().unwrap(), parts.next().unwrap_or_default());
    let text = &*String::from_utf8_lossy(bytes);
    let settings = ModelSettings::default();
    let outcome = match &*String::from_utf8_lossy(name) {
        "regex" => {
            let format = Some(ModelFormat::Regex);
            model(text, ModelSettings { format, ..settings })
        }
        "symbols" => {
            let (symbols, text) = text.split_once("\n\n").unwrap_or_default();
            let (format, symbols) = (Some(ModelFormat::Openfst), Some(symbols));
            model(text, ModelSettings { format, symbols })
        }
        "corpus" => accepted(format::decode(bytes, UTF_8)).and_then(|text| corpus(&text, None)),
        "characters" => corpus(text, Some(Split::Characters)),
        "chat" => chat(bytes, false).and(chat(bytes, true)),
        "pairs" => pairs(text),
        "class" => class(text),
        "counts" => counts(text),
        "hoa" => hoa(text),
        "machine" => machine(text),
        layout @ ("jsonl" | "csv" | "tsv" | "npy") => predictions(bytes, layout),
        _ => model(&String::from_utf8_lossy(case), settings),
    };
    outcome.is_some()
}

fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    let has_message = |problem: &_| assert!(!ToString::to_string(problem).is_empty());
    result.inspect_err(has_message).ok()
}

fn value<T>(reading: Result<Reading<T>, impl Display>) -> Option<T> {
    let Reading { value, warnings } = accepted(reading)?;
    assert!(warnings.iter().all(|it| !it.to_string().is_empty()));
    Some(value)
}

/// A model is a distribution that survives writing.
fn model(text: &str, settings: ModelSettings) -> Option<()> {
    let is_large_count = |rest: &str| rest.bytes().take_while(u8::is_ascii_digit).count() > 1;
    if text.split('{').skip(1).any(is_large_count) {
        return None;
    }
    let source = value(format::read_model(text, settings))?;
    if source.max_length() > Some(LONGEST_BOUND) {
        return Some(());
    }
    let written = format::write_source(&source);
    assert_eq!(format::read_source(&written).as_ref(), Ok(&source));
    let source = accepted(source.map_languages(Language::conditioned_on_termination))?;
    assert!(source.mean_length() >= 0.0);
    let mut weights = source.languages().iter().flat_map(Structure::weights);
    assert!(weights.all(|weight| (0.0..=1.0 + 1e-9).contains(&weight)));
    let (words, bits) = walk(&source);
    for export in source.language().map(exports).unwrap_or_default() {
        let word = |spelling: &&str| export.vocabulary().get(spelling).unwrap();
        let mut reader = export.reader();
        let exported: f64 = words.iter().map(|it| reader.observe(word(it))).sum();
        assert!((exported - bits).abs() < 1e-3, "{exported} for {bits} bits");
    }
    Some(())
}

/// A few possible words and their bits. Each distribution on the way must sum to 1.
fn walk(source: &Source) -> (Vec<&str>, f64) {
    let mut distribution = vec![0.0; source.vocabulary().size()];
    let (mut reader, mut words, mut bits) = (source.reader(), Vec::new(), 0.0);
    for _ in 0..4 {
        reader.next(&mut distribution);
        let total: f64 = distribution.iter().sum();
        assert!((total - 1.0).abs() < 1e-6, "the sum is {total}");
        let word = Word::new(distribution.iter().rposition(|&it| it > 1e-9).unwrap());
        words.push(source.vocabulary().spelling(word));
        bits += reader.observe(word);
    }
    assert!(bits.is_finite());
    (words, bits)
}

/// A language as it reads back from those of the other tools' formats that can hold it.
fn exports(language: &Language) -> Vec<Source> {
    let read = |text: &str, format, symbols| {
        let format = Some(format);
        let reading = format::read_model(text, ModelSettings { format, symbols });
        reading.unwrap_or_else(|it| panic!("{it}\n{text}")).value
    };
    let mut exports = Vec::new();
    if let Language::Automaton(automaton) = language {
        exports.push(read(&format::write_dot(automaton), ModelFormat::Dot, None));
    }
    if let Language::Grammar(grammar) = language {
        let written = accepted(format::write_weight_first(grammar));
        exports.extend(written.map(|text| read(&text, ModelFormat::WeightFirst, None)));
    }
    exports
}

/// A corpus has only words that can be written on a line.
fn corpus(text: &str, split: Option<Split>) -> Option<()> {
    let is_slow = |count: f64| (LARGEST_COUNT..format::MAX_CORPUS_WORDS as f64).contains(&count);
    let tidy = format::tidy(text);
    let mut fields = tidy.split(|c: char| c.is_whitespace() || "\",;".contains(c));
    if fields.any(|field| field.parse().is_ok_and(is_slow)) {
        return None;
    }
    let settings = CorpusSettings {
        split,
        shuffle: Some(1),
        format: None,
    };
    let file = value(format::read_corpus(text, settings))?;
    let mut words = file.corpus.vocabulary().spellings();
    assert!(words.all(|word| !word.is_empty() && !word.contains(char::is_whitespace)));
    Some(())
}

/// Each utterance that is kept is one line.
fn chat(bytes: &[u8], keep_retraces: bool) -> Option<()> {
    let settings = ChatSettings {
        keep_retraces,
        ..ChatSettings::default()
    };
    let mut transcripts = Transcripts::new(&settings);
    let warnings = accepted(transcripts.add(bytes, UTF_8))?;
    assert!(warnings.iter().all(|it| !it.to_string().is_empty()));
    let (text, utterances) = accepted(transcripts.finish())?;
    let spoken = text.lines().filter(|line| !line.trim().is_empty());
    assert_eq!(spoken.count(), utterances.kept);
    Some(())
}

fn pairs(text: &str) -> Option<()> {
    let pairs = accepted(format::read_pairs(text, "all"))?;
    let mut sentences = pairs.iter().flat_map(|pair| [&pair.good, &pair.bad]);
    assert!(!pairs.is_empty() && sentences.all(|it| !it.trim().is_empty()));
    Some(())
}

/// Each set lists points of the domain, once and in order.
fn class(text: &str) -> Option<()> {
    let class = value(format::read_class(text))?;
    for (_, members) in class
        .concepts
        .iter()
        .chain(class.hypotheses.iter().flatten())
    {
        assert!(members.is_sorted_by(|first, second| first < second));
        assert!(members.iter().all(|&point| point < class.points.len()));
    }
    Some(())
}

fn counts(text: &str) -> Option<()> {
    let counts = accepted(format::read_counts(text))?;
    assert_eq!(counts.rows.len(), counts.contexts.len());
    assert!(counts.rows.iter().all(|it| it.len() == counts.forms.len()));
    assert!(counts.total() > 0.0 && counts.total().is_finite());
    Some(())
}

/// An infinite word gets one verdict, however it is cut into a prefix and a period.
fn hoa(text: &str) -> Option<()> {
    let automaton = accepted(format::read_hoa(text))?;
    let period: Vec<_> = automaton.vocabulary().words().take(3).collect();
    assert_eq!(
        automaton.accepts(&[], &period),
        automaton.accepts(&period, &period.repeat(2))
    );
    Some(())
}

/// A program has a length. Running it is left out, since its limits allow seconds for a word.
fn machine(text: &str) -> Option<()> {
    let process = accepted(format::read_process(text))?;
    assert!(process.bits >= 1.0 && process.bits.is_finite());
    Some(())
}

/// Each row for the text `a b` is a distribution or a surprisal.
fn predictions(bytes: &[u8], layout: &str) -> Option<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows").with_extension(layout);
    std::fs::write(&path, bytes).unwrap();
    std::fs::write(path.with_extension("vocab"), "</s>\na\nb\n").unwrap();
    let mut file = accepted(PredictionFile::open(
        &path,
        &Vocabulary::new(["a", "b"]),
        None,
    ))?;
    for word in [1, 2, 0].map(Word::new) {
        let prediction = accepted(file.predict(word))?;
        let total = prediction.distribution.map_or(1.0, |row| row.iter().sum());
        assert!(prediction.bits >= -1e-9 && (total - 1.0).abs() < 1e-9);
    }
    accepted(file.finish())
}
