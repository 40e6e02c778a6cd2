//! Corpora, and the way from bytes to text.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use idealect::format::{
    self, ChatSettings, CorpusFormat, CorpusSettings, Problem, Split, Transcripts,
};
use idealect::text::{Corpus, Vocabulary};

fn lines(corpus: &Corpus) -> Vec<String> {
    corpus
        .sentences()
        .map(|words| corpus.vocabulary().spell(words))
        .collect()
}

fn read_with(text: &str, settings: CorpusSettings) -> Result<Vec<String>, Problem> {
    Ok(lines(&format::read_corpus(text, settings)?.value.corpus))
}

fn read(text: &str) -> Vec<String> {
    read_with(text, CorpusSettings::default()).unwrap()
}

fn refusal(text: &str) -> String {
    read_with(text, CorpusSettings::default())
        .unwrap_err()
        .summary()
}

#[test]
fn plain_text_is_read_however_it_was_saved() {
    for text in [
        "le café\nε\nà\n",
        "\u{feff}le\u{a0}cafe\u{301}\r\n\r\n ε \r\na\u{300}",
        "le\tcafé \rε\rà\r",
        "<s> le café </s>\n<s> </s>\nà </s>",
    ] {
        assert_eq!(read(text), ["le café", "ε", "à"], "{text}");
    }
    assert!(refusal("a\nb </s> c").starts_with("2:3: a sentence ends"));
}

#[test]
fn characters_keep_their_accents() {
    let settings = CorpusSettings {
        split: Some(Split::Characters),
        ..CorpusSettings::default()
    };
    assert_eq!(
        read_with("ab c\nɛ\u{303}ʃ\nε", settings).unwrap(),
        ["a b c", "ɛ\u{303} ʃ", "ε"]
    );
}

#[test]
fn counted_strings_are_written_out_and_shuffled_by_the_seed() {
    assert_eq!(read("ab\t2\n\t1\nc\t0\nb\t1\n"), ["a b", "a b", "ε", "b"]);
    assert_eq!(
        read("sentence\tcount\nit runs\t2\nno\t1"),
        ["it runs", "it runs", "no"]
    );
    let shuffled = |seed| {
        read_with(
            "a\t20\nb\t20",
            CorpusSettings {
                shuffle: Some(seed),
                ..CorpusSettings::default()
            },
        )
        .unwrap()
    };
    assert_eq!(shuffled(1), shuffled(1));
    assert_ne!(shuffled(1), shuffled(2));
    assert_eq!(shuffled(1).iter().filter(|line| *line == "a").count(), 20);
    assert!(refusal("a\t99999999999").contains("limit"));
    assert!(refusal(&("a\t1\n".repeat(30) + "b")).starts_with("31:1: this line has no count"));
}

#[test]
fn a_table_of_counts_is_never_read_as_sentences_in_silence() {
    for text in ["ab\t2.0\nb\t1E+00", "\"ab\"\t\"2\"\n\"b\"\t\"1\""] {
        assert_eq!(read(text), ["a b", "a b", "b"]);
    }
    assert!(refusal("My strings\nab\t2\nb\t1").starts_with("1:1: this line has no count"));
    assert!(refusal("ab\tn/a\nb\t1").starts_with("1:1: this line has no count"));
    assert!(refusal("ab\t1.000\nb\t1").contains("thousands"));
    assert!(refusal("string,count\nab,1,200\nb,1").starts_with("2:1: this line has no count"));
    assert!(refusal("ab\t2\nb\t1\nTotal\t3").contains("total"));
    let warnings = |text| {
        format::read_corpus(text, CorpusSettings::default())
            .unwrap()
            .warnings
    };
    for text in [
        "x,y\nab,2\nb,1",
        "2\tab\n1\tb",
        "ab\t2\tchecked\nb\t1\tchecked",
        "string\tcount\n\"1\"\t\"ab\"\t2\n\"2\"\t\"b\"\t1",
        "      5 it runs\n      2 no\n      1 yes",
        "ab;2\nb;1",
        "ab\t0.75\nb\t0.25",
        "S -> 'a' S | 'b'",
    ] {
        assert_eq!(warnings(text).len(), 1, "{text}");
    }
    assert_eq!(warnings("f ( 1 , 2\n1 , 2"), []);
}

#[test]
fn headings_name_the_columns_of_counted_strings() {
    for text in [
        "string,count\n\"no, \"\"it\"\"\",2\nyes,1\n,\n",
        "Freq;Type\n2;no, \"it\"\n1;yes",
        "\tsentence\tn\tnote\n0\tno, \"it\"\t2\t\n1\tyes\t1\tchecked",
        "\"string\"\t\"count\"\n\"no, \"\"it\"\"\"\t2\n\"yes\"\t1",
    ] {
        assert_eq!(read(text), ["no, \"it\"", "no, \"it\"", "yes"], "{text}");
    }
    assert_eq!(read("\" no \"\t1"), ["\" no \""]);
    assert_eq!(read("yes, count\nno, wait"), ["yes, count", "no, wait"]);
}

#[test]
fn competition_files_are_told_from_plain_digits() {
    assert_eq!(read("3 2\n2 0 1\n0\n1 1\n"), ["0 1", "ε", "1"]);
    let abbadingo = format::read_corpus("3 2\n1 2 a b\n0 1 b\n1 0\n", CorpusSettings::default())
        .unwrap()
        .value;
    assert_eq!(abbadingo.format, CorpusFormat::Abbadingo);
    assert_eq!(
        (lines(&abbadingo.corpus), lines(&abbadingo.rejected)),
        (vec!["a b".into(), "ε".into()], vec!["b".into()])
    );
    assert_eq!(read("0 1\n1 1\n0"), ["0 1", "1 1", "0"]);
    assert_eq!(read("1 0\n1 1"), ["1 0", "1 1"]);
    assert_eq!(read(&"1 1\n".repeat(40)).len(), 40);
    assert!(
        refusal(&("50 2\n".to_owned() + &"1 0\n".repeat(30)))
            .contains("promises 50 strings, but there are 30")
    );
}

#[test]
fn other_words_are_unknown_or_refused() {
    let corpus = format::read_corpus("a b\nc a", CorpusSettings::default())
        .unwrap()
        .value
        .corpus;
    let over =
        |words: &[&str]| format::corpus_over(&corpus, &Vocabulary::new(words.iter().copied()));
    assert_eq!(
        lines(&over(&["a", "b", "<unk>"]).unwrap()),
        ["a b", "<unk> a"]
    );
    assert!(
        over(&["a", "b"])
            .unwrap_err()
            .to_string()
            .contains("`c` in sentence 2")
    );
}

#[test]
fn nested_repetitions_in_a_transcript_do_not_multiply_without_limit() {
    let settings = ChatSettings {
        keep_retraces: true,
        ..ChatSettings::default()
    };
    let nested = format!("*MOT:\t{}a{}", "<".repeat(9), "> [x 90]".repeat(9));
    let warnings = Transcripts::new(&settings).add(nested.as_bytes(), encoding_rs::UTF_8);
    assert!(warnings.unwrap()[0].message.contains("left out"));
}

#[test]
fn bytes_are_unzipped_and_decoded() {
    let mut zipper = GzEncoder::new(Vec::new(), Compression::default());
    zipper.write_all(b"caf\xe9").unwrap();
    let zipped = zipper.finish().unwrap();
    assert!(format::read_bytes(&zipped[..zipped.len() - 6]).is_err());
    let latin = format::read_bytes(&zipped[..]).unwrap();
    assert_eq!(
        format::decode(&latin, encoding_rs::WINDOWS_1252).unwrap(),
        "café"
    );
    assert!(
        format::decode(&latin, encoding_rs::UTF_8)
            .unwrap_err()
            .to_string()
            .contains("--encoding latin1")
    );
    assert_eq!(
        format::decode(b"\xff\xfea\0\xe9\0", encoding_rs::UTF_8).unwrap(),
        "aé"
    );
    assert!(
        format::decode(b"a\0b\0", encoding_rs::UTF_8)
            .unwrap_err()
            .to_string()
            .contains("UTF-16")
    );
}
