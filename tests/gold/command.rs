//! `gold` through the binary.

use serde_json::json;

use crate::support::{Desk, QUICK};

#[test]
fn it_reports_mind_changes_and_an_exact_verdict() {
    let result = Desk::new().json("gold even-a --learner reversible --text ordered");
    assert_eq!(result["mind_changes_at"], json!([2, 3, 6]));
    assert_eq!(
        (&result["mind_changes"], &result["last_mind_change"]),
        (&json!(3), &json!(6))
    );
    assert_eq!(
        (&result["identified"], &result["checked"]),
        (&json!(true), &json!({"kind": "exact"}))
    );
}

#[test]
fn a_wrong_guess_has_its_witness_and_can_be_saved() {
    let desk = Desk::new();
    let result = desk.json("gold nested --learner testable --guess guess.pcfg");
    assert_eq!(
        (&result["identified"], &result["overgenerated"]),
        (&json!(false), &json!("a a b"))
    );
    assert_eq!(
        desk.json("gold guess.pcfg --learner testable")["identified"],
        true
    );
}

#[test]
fn a_withheld_construction_changes_a_mind_only_when_it_comes() {
    let desk = Desk::new();
    desk.write("g.pcfg", "S -> 'a' S [1] | 'a' [2] | 'b' [1] @rare");
    for text in ["random", "ordered"] {
        let call = format!("gold g.pcfg --learner testable --text {text} --withhold rare");
        assert_eq!(desk.json(&call)["undergenerated"], "b");
        let result = desk.json(&format!("{call} --until 150"));
        assert_eq!(result["identified"], true);
        assert!((151..250).contains(&result["last_mind_change"].as_u64().unwrap()));
    }
}

#[test]
fn a_file_can_star_its_ungrammatical_examples() {
    let desk = Desk::new();
    desk.write(
        "text.txt",
        "\u{feff}ε\r\n*a\r\nb\r\n\r\n* a b\r\na a\r\n*b a\r\na b a\r\n",
    );
    let result = desk.json("gold even-a --learner rpni --text text.txt --trace 2-3");
    assert_eq!(
        (&result["sentences"], &result["identified"]),
        (&json!(7), &json!(true))
    );
    assert_eq!(
        (
            &result["trace"][0]["heard"],
            &result["trace"][0]["grammatical"]
        ),
        (&json!("a"), &json!(false))
    );
    desk.write("wrong.txt", "a a\na\n");
    desk.says(
        "gold even-a --learner memorizer --text wrong.txt",
        0,
        "disagrees with 1 of the examples",
    );
    desk.write("strange.txt", "a a\na c\n");
    desk.says(
        "gold even-a --learner memorizer --text strange.txt",
        1,
        "in `a c`: `c` is not in",
    );
}

#[test]
fn a_listed_family_gets_its_tell_tales() {
    let call = "gold regex:a --learner enumeration --hypothesis regex:a+ --hypothesis regex:a";
    let result = Desk::new().json(call);
    assert_eq!(result["identified"], false);
    assert_eq!(result["tell_tales"][0]["sentences"], json!(["a a"]));
    assert_eq!(result["tell_tales"][1]["hidden_by"], "regex:a+");
}

#[test]
fn the_trace_of_mdl_has_posteriors() {
    let result = Desk::new().json(&format!("gold even-a -n 800 --trace 800-800 {QUICK}"));
    let step = &result["trace"][0];
    assert_eq!(
        (&step["guess"], &step["rivals"][0][0]),
        (&json!("a regular set of 2 states"), &json!("automata"))
    );
}

#[test]
fn wrong_calls_name_their_remedy() {
    let desk = Desk::new();
    for (call, remedy) in [
        ("even-a --learner rpni", "--text informant"),
        ("even-a --learner enumeration", "--hypothesis"),
        ("even-a --learner testable -k 0", "-k 1"),
        (
            "even-a --learner memorizer -k 1",
            "only `testable` and `reversible`",
        ),
        ("even-a --text riged", "rigged or a file"),
        ("even-a --until 5", "--withhold"),
        ("even-a --budget -1", "budget"),
        ("even-a --guess -", "name a file"),
        (
            "english --text rigged --withhold complement",
            "random or an ordered text",
        ),
    ] {
        desk.says(&format!("gold {call}"), 2, remedy);
    }
}
