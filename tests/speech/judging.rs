//! Minimal pairs: reading them, spelling them and judging them.

use approx::assert_relative_eq;
use idealect::evaluate::{Judgment, Stimuli, Unigram};
use idealect::format::{read_pairs, read_source};
use idealect::language::Model;
use idealect::learn::context::ContextModel;
use idealect::text::{MinimalPair, Vocabulary, Word, sentences};
use serde_json::Value;

use crate::support::Desk;
use crate::texts::{agreement, bits, numbered, zipf_text};

const GRAMMAR: &str = "S -> 'dogs' 'run' [1] | 'dog' 'runs' [1] | 'dog' 'sleeps' [2]";

fn pair(paradigm: &str, good: &str, bad: &str) -> MinimalPair {
    let [paradigm, good, bad] = [paradigm, good, bad].map(str::to_owned);
    MinimalPair {
        paradigm,
        good,
        bad,
    }
}

#[test]
fn pairs_read_the_same_as_spreadsheets_and_people_save_them() {
    let expected = [pair("p", "a, b", "\"c\" d"), pair("p", "e", "f")];
    for text in [
        "a, b\t\"c\" d\ne\tf",
        "\u{feff}# a comment\r\nGood\tBad\r\n\"a, b\"\t\"\"\"c\"\" d\"\t\t\r\n\t\t\r\n e \t f \r\n",
        "id,bad,good\n1,\"\"\"c\"\" d\",\"a, b\"\n,,\n2,f,e\n",
        "\"a, b\",\"\"\"c\"\" d\"\ne,f\n",
        "a, b;\"c\" d\ne;f\n",
        "Sentence good;Sentence bad;UID\na, b;\"c\" d;p\ngood;bad\ne;f\n",
        "My pairs\t\n\ngood\tbad\na, b\t\"c\" d\ne\tf",
        "sep=;\ngood;bad\na, b;\"c\" d\ne;f",
        "{\"sentence_good\": \"a, b\", \"sentence_bad\": \"\\\"c\\\" d\", \"UID\": \"p\", \"pairID\": 0}\n\n{\"good\": \"e\", \"bad\": \"f\"}",
    ] {
        assert_eq!(read_pairs(text, "p").unwrap(), expected, "{text}");
    }
    assert_eq!(
        read_pairs("paradigm\tgood\tbad\nq\ta\tb", "p").unwrap(),
        [pair("q", "a", "b")]
    );
}

#[test]
fn a_file_that_is_not_pairs_is_refused_at_its_line() {
    for (text, opening) in [
        (
            "a\tb\nc    d\n",
            "2:1: this line does not have two sentences",
        ),
        ("1\ta\tb\n", "1:1: this line has 3 cells"),
        (
            "{\"sentence_good\": \"a\"}",
            "1:1: this is not a pair: missing field `sentence_bad`",
        ),
        ("bad\tfine\na\tb\n", "1:1: this line heads only one"),
        ("good\tbad\n", "there are no pairs"),
        ("", "there are no pairs"),
        ("[\n  {\n", "1:1: this is not a pair"),
    ] {
        let message = read_pairs(text, "p").unwrap_err().summary();
        assert!(message.starts_with(opening), "{message}");
    }
}

#[test]
fn prose_is_respelled_only_where_the_vocabulary_needs_it() {
    let vocabulary = Vocabulary::new(["Ada", "the", "dogs'", "isn't", "Mr.", "?", "<unk>"]);
    let pairs = vec![pair("p", "The dogs’ Ada isn’t, “Mr. Bo”?", "ε")];
    let stimuli = Stimuli::new(pairs, &vocabulary).unwrap();
    let [good, bad] = stimuli.pairs()[0]
        .sentences()
        .map(|words| vocabulary.spell(words.unwrap()));
    assert_eq!(
        [good, bad],
        ["the dogs' Ada isn't Mr. <unk> ? </s>", "</s>"]
    );
    let respelling = stimuli.respelling();
    assert_eq!(
        [
            respelling.lowercased,
            respelling.punctuation_dropped,
            respelling.unknown
        ],
        [1, 3, 1]
    );
    assert_eq!(respelling.commonest_unknown, ["Bo"]);
}

#[test]
fn ties_unknown_words_and_the_control_are_counted_by_paradigm() {
    let source = read_source(GRAMMAR).unwrap();
    let pairs = vec![
        pair("number", "dogs run", "dog run"),
        pair("odd", "dog runs", "dogs run"),
        pair("odd", "cat runs", "dog run"),
        pair("odd", "dog runs", "dog sleeps"),
        pair("number", "dog runs", "dogs runs"),
    ];
    let stimuli = Stimuli::new(pairs, source.vocabulary()).unwrap();
    let control = Unigram::of_source(&source, 1).unwrap();
    let judgment = Judgment::new(&source, &control, &stimuli, &|_| ());
    assert_eq!(judgment.overall.accuracy, 0.6);
    let [number, odd] = [0, 1].map(|index| &judgment.paradigms[index].score);
    assert_eq!(
        (number.accuracy, number.unigram_accuracy, number.pairs),
        (1.0, 0.5, 2)
    );
    // Wilson's interval for 2 of 2 begins at 2 / (2 + 1.96²).
    assert_relative_eq!(number.interval[..], [0.342_380, 1.0], epsilon = 1e-6);
    assert_eq!(
        (odd.ties, odd.impossible, odd.unknown, odd.known_accuracy),
        (2, 1, 1, Some(0.25))
    );
}

#[test]
fn sharing_beginnings_gives_the_bits_of_each_sentence_alone() {
    let (vocabulary, text) = (numbered(4), zipf_text(4, 4_000, 1));
    let mut model = ContextModel::new(&vocabulary);
    bits(&mut model, &text[..300]);
    let all: Vec<&[Word]> = sentences(&text).collect();
    let pairs = all
        .chunks_exact(2)
        .map(|two| pair("p", &vocabulary.spell(two[0]), &vocabulary.spell(two[1])));
    let stimuli = Stimuli::new(pairs.collect(), &vocabulary).unwrap();
    let judgment = Judgment::new(&model, &Unigram::of_text(5, &text), &stimuli, &|_| ());
    let scored = judgment
        .verdicts
        .iter()
        .flat_map(|verdict| [verdict.good_bits, verdict.bad_bits]);
    for (bits, sentence) in scored.zip(all) {
        assert_eq!(bits, model.reader().observe_sentence(sentence));
    }
}

#[test]
fn judge_reads_a_folder_and_writes_each_verdict() {
    let desk = Desk::new();
    desk.write("dogs.pcfg", GRAMMAR);
    desk.write("number.tsv", "Dogs run.\tDog run.\n=1+1\tdog runs\n");
    let [result, notes] = desk.run("judge dogs.pcfg . --json --trace verdicts.out", 0);
    let result: Value = serde_json::from_str(&result).unwrap();
    assert_eq!(result["accuracy"], 0.5);
    assert_eq!(result["paradigms"][0]["paradigm"], "number");
    assert!(
        notes.contains("lower case") && notes.contains("impossible: =1+1"),
        "{notes}"
    );
    let verdicts = desk.read("verdicts.out");
    let expected = [
        "number,Dogs run.,Dog run.,2.0,inf,1.0,false",
        "number,'=1+1,dog runs,inf,2.0,0.0,true",
    ];
    assert!(verdicts.lines().skip(1).eq(expected), "{verdicts}");
    assert!(desk.output("judge dogs.pcfg number.tsv").contains("50.0%"));
    desk.says("judge dogs.pcfg dogs.pcfg", 1, "dogs.pcfg:1:1");
}

#[test]
fn learn_judges_at_checkpoints_without_changing_what_it_learns() {
    let desk = Desk::new();
    desk.write("text.txt", agreement(100, 1));
    desk.write(
        "pairs.tsv",
        "paradigm\tgood\tbad\n<script>\tthe cat by the dog runs\tcat the by the dog runs\n=order\tthe owls by the dog run\tthe owls run by the dog\n",
    );
    let learn = "learn text.txt --learner ngram --out";
    desk.json(&format!("{learn} plain.json"));
    let result = desk.json(&format!(
        "{learn} judged.json --judge pairs.tsv --checkpoints 3 --report curves"
    ));
    assert_eq!(desk.read("plain.json"), desk.read("judged.json"));

    // Sentences are 7 words long, and each checkpoint waits for the end of one.
    let judgments = result["judgments"].as_array().unwrap();
    assert_eq!(
        judgments.iter().map(|at| &at["words"]).collect::<Vec<_>>(),
        [7, 49, 700]
    );
    assert_eq!(judgments[2]["accuracy"], 1.0);
    assert_eq!(
        judgments[2]["paradigms"],
        desk.json("judge judged.json pairs.tsv")["paradigms"]
    );
    let (page, curves) = (
        desk.read("curves/report.html"),
        desk.read("curves/acquisition.csv"),
    );
    assert!(
        page.matches("<svg").count() == 3
            && page.contains("&lt;script&gt;")
            && !page.contains("<script>")
    );
    assert!(
        curves.lines().count() == 7 && curves.contains("\n700,'=order,1,1.0,"),
        "{curves}"
    );
}
