//! `dims` and `query`, through the binary.

use serde_json::{Value, json};

use crate::support::Desk;

const FAIRNESS: &str = "HOA: v1 Start: 0 AP: 2 \"request\" \"grant\" Acceptance: 2 Fin(0) | Inf(1)
--BODY-- State: 0 0 0 {0} 0 {1} 0 {0 1} --END--";

/// The texts of a drawing, which must be well formed.
fn texts(desk: &Desk, name: &str) -> Vec<String> {
    let svg = desk.read(name);
    assert!(!svg.contains("NaN"));
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = document
        .descendants()
        .filter(|node| node.has_tag_name("text"));
    texts
        .filter_map(|node| node.text().map(str::to_owned))
        .collect()
}

fn fields(data: &Value, names: &str) -> Value {
    names.split(' ').map(|name| data[name].clone()).collect()
}

#[test]
fn dims_gives_the_same_values_from_any_source() {
    let desk = Desk::with(&[
        (
            "class.json",
            r#"{"domain": ["a", "b", "c"], "concepts": [["a"], ["b"], ["c"], ["a"]]}"#,
        ),
        ("class.csv", "a,b,c\n1,0,0\n0,1,0\n0,0,1\n"),
        ("wider.csv", "c,b,a\n1,0,0\n0,1,0\n0,0,1\n0,0,0\n"),
    ]);
    let values = |line: &str| {
        fields(
            &desk.json(line),
            "ldim vc c sc consistency_threshold lc_eq lc_eq_mq",
        )
    };
    for class in ["class.json", "class.csv", "singletons:3"] {
        assert_eq!(
            values(&format!("dims {class}")),
            json!([1, 1, 3, 3, 3, 3, 3])
        );
    }
    for hypotheses in ["wider.csv", "H2"] {
        assert_eq!(
            values(&format!("dims class.csv --hypotheses {hypotheses}")),
            json!([1, 1, 2, 2, 3, 2, 2])
        );
    }
    assert_eq!(
        values("dims class.csv --hypotheses all"),
        json!([1, 1, 1, 1, 3, 2, 2])
    );
    assert_eq!(desk.json("dims class.csv")["h_m"]["added"], json!([[]]));
    assert!(desk.run("dims class.json", 0)[1].contains("leaves 3 of the 4"));
    assert!(
        desk.run("dims wider.csv --hypotheses class.csv", 1)[1]
            .contains("{} is not among the hypotheses")
    );
    desk.command("dims -")
        .write_stdin(desk.read("class.csv"))
        .assert()
        .success();
    assert_eq!(
        desk.json("dims dyck nested regex:a* --max-length 6")["concepts"],
        3
    );
}

#[test]
fn dims_prints_values_bounds_and_witnesses() {
    insta::assert_snapshot!(Desk::with(&[]).run("dims example-2.18", 0)[0]);
}

#[test]
fn what_is_out_of_reach_is_marked() {
    let desk = Desk::with(&[]);
    let data = desk.json("dims dfa:3 --budget 0.01");
    assert_eq!(
        (&data["lc_eq"], &data["ranges"]["lc_eq"]["exact"]),
        (&Value::Null, &json!(false))
    );
    let [text, warnings] = desk.run("dims dfa:5", 0);
    assert!(
        text.contains("3,762,374")
            && text.contains("proven bounds only")
            && warnings.contains("too large")
    );
    for class in [
        "powerset:99",
        "tree:9999999999,9999999999",
        "intervals:18446744073709551615",
        "dfa:200",
        "fdfa:9,9",
    ] {
        assert!(
            desk.run(&format!("dims {class}"), 1)[1].contains("above the limit"),
            "{class}"
        );
    }
}

#[test]
fn a_learned_dfa_is_written_drawn_and_read_back() {
    let desk = Desk::with(&[]);
    let data = desk.json("query regex:(ab)* --out ab.dot --svg ab.svg");
    assert_eq!(fields(&data, "states max_length"), json!([3, null]));
    let dot = desk.read("ab.dot");
    assert!(
        dot.contains("__start0 -> s0")
            && dot.contains("doublecircle")
            && dot.matches(" -> s").count() == 7
    );
    assert!(texts(&desk, "ab.svg").contains(&"a b".to_owned()));
    assert_eq!(desk.json("query ab.dot"), data);
    for learner in ["sifting", "lstar", "halving"] {
        desk.run(
            &format!("query ab.dot --learner {learner} --teacher long --out again.dot"),
            0,
        );
        assert_eq!(desk.read("again.dot"), dot);
    }
}

#[test]
fn a_language_that_is_not_regular_is_cut_off_openly() {
    let desk = Desk::with(&[("empty.dot", "digraph { __start0 -> s; s -> s [label=a] }")]);
    let [text, warnings] = desk.run("query dyck --quiet", 0);
    assert!(text.contains("at most 10 words") && warnings.contains("not regular"));
    assert_eq!(
        fields(&desk.json("query nested --max-length 4"), "max_length"),
        json!([4])
    );
    let length = desk.json("query reduplication")["max_length"].as_u64();
    assert!(
        length.is_some_and(|length| length < 10),
        "the default gives way"
    );
    assert_eq!(desk.json("query empty.dot")["states"], 1);
}

#[test]
fn the_dialogue_is_printed_with_the_bounds() {
    insta::assert_snapshot!(
        Desk::with(&[]).run("query tree:3,2 --teacher adversarial --dialogue", 0)[0]
    );
}

#[test]
fn queries_are_plotted_against_length() {
    let desk = Desk::with(&[]);
    let data = desk.json("query regex:(b*ab*ab*a)*b* --learner halving --plot lengths.svg");
    assert_eq!(fields(&data, "class_size"), json!([1_054]));
    assert_eq!(data["study"]["bound"], 91);
    assert!(texts(&desk, "lengths.svg").contains(&"L*".to_owned()));
}

#[test]
fn infinite_words_are_learned_from_hoa() {
    let desk = Desk::with(&[("fair.hoa", FAIRNESS)]);
    let data = desk.json("query fair.hoa --out fair.dot --svg fair.svg");
    assert_eq!(
        fields(&data, "leading_states progress_states translation_bound"),
        json!([1, [3], [1, 3]])
    );
    assert!(desk.read("fair.dot").contains("label=\"$\""));
    assert!(texts(&desk, "fair.svg").contains(&"Progress automaton of u0".to_owned()));
    desk.command("query - --translation")
        .write_stdin(FAIRNESS)
        .assert()
        .success();
}

#[test]
fn names_stay_text_in_drawings() {
    let desk = Desk::with(&[
        ("class.csv", "<script>,\"\"\"&\"\n1,0\n0,1\n"),
        ("tags.pcfg", "S -> '<b>' S | '&'"),
    ]);
    desk.run("dims class.csv --svg tree.svg", 0);
    assert!(texts(&desk, "tree.svg").contains(&"<script>?".to_owned()));
    desk.run("query tags.pcfg --svg tags.svg", 0);
    assert!(texts(&desk, "tags.svg").contains(&"<b>".to_owned()));
}

#[test]
fn wrong_calls_name_the_remedy() {
    let desk = Desk::with(&[("fair.hoa", FAIRNESS)]);
    let cases = [
        ("dims thresholds", 2, "thresholds:N"),
        ("dims dyck", 2, "several grammars"),
        ("query reber --learner covering", 2, "use guessing"),
        ("query singletons:3 --out x.dot", 2, "--out does not apply"),
        ("query singletons:3 --concept {1,2}", 2, "as in '{3}'"),
        ("query singletons:3 --learner 2.23", 1, "at most 2"),
        (
            "query regex:(ab)* --learner halving --states 2",
            1,
            "needs --states 3",
        ),
        ("query reber --learner halving", 1, "too many automata"),
        ("query fair.hoa --learner lstar", 2, "use guessing"),
        ("query fair.hoa --out fair.hoa", 2, "would overwrite"),
        ("query reber --out x --svg x", 2, "would overwrite"),
        ("dims singletons:3 --svg -", 2, "name a file"),
        ("query noisy-commands", 1, "noise makes"),
    ];
    for (line, code, expected) in cases {
        desk.says(line, code, expected);
    }
}
