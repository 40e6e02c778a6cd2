use std::fs;

use crate::support::{Desk, QUICK, number};

const DESIGN: &str = r#"
grammars = ["mine.pcfg"]
learners = ["mixture", "ngram"]
families = ["automata"]
budgets = [0, 0.05]
sizes = [50, 150]
noise = [0, 0.1]
label = "more"
weights = [0.2, 0.6]
seeds = 2
"#;
/// Three learners with their budgets, and two levels of four more factors.
const RUNS: usize = 48;

fn desk() -> Desk {
    let desk = Desk::new();
    fs::create_dir(desk.path("study")).unwrap();
    desk.write("study/mine.pcfg", "S -> 'a' 'b' S [0.5] @more | 'c' [0.5]");
    desk.write("study/design.toml", DESIGN);
    desk
}

#[test]
fn shards_in_any_order_give_the_results_of_one_process() {
    let desk = desk();
    assert_eq!(
        desk.json("sweep study/design.toml --threads 1")["made"],
        RUNS
    );
    for shard in [3, 1, 2] {
        assert_eq!(
            desk.json(&format!(
                "sweep study/design.toml --out shared --shard {shard}/3"
            ))["made"],
            RUNS / 3
        );
    }
    assert_eq!(
        desk.json("sweep study/design.toml --out shared")["skipped"],
        RUNS
    );
    for file in ["results.csv", "results.json", "report.html"] {
        assert_eq!(
            desk.read(&format!("shared/{file}")),
            desk.read(&format!("study/design-results/{file}"))
        );
    }
    assert_eq!(desk.read("shared/results.csv").lines().count(), RUNS + 1);
}

#[test]
fn any_row_can_be_repeated_with_run() {
    let desk = desk();
    let json = desk.json("sweep study/design.toml");
    let is_wanted = |run: &&serde_json::Value| {
        run["budget"] == 0.05 && run["noise"] == 0.1 && run["weight"] == 0.6
    };
    let row = json["runs"]
        .as_array()
        .unwrap()
        .iter()
        .rfind(is_wanted)
        .unwrap();
    let options = format!(
        "--noise 0.1 --weight more=0.6 --words 150 --seeds 1 --seed {}",
        row["seed"]
    );
    let alone = &desk.json(&format!(
        "run study/mine.pcfg --learner mixture {QUICK} {options}"
    ))["runs"][0];
    for sum in ["loss_bits", "overgeneralization"] {
        assert_eq!(number(&alone[sum]), number(&row[sum]));
    }
}

#[test]
fn options_change_the_grammar_as_they_do_in_run() {
    let desk = Desk::with(&[(
        "tree.pcfg",
        "S -> 'a' S S [1] @more | 'b' [2] | 'c' [1] @rare",
    )]);
    for (levels, options, weight) in [
        ("", "--withhold rare", ""),
        (
            "label = 'more'\nweights = [0.7]",
            "--max-length 6",
            "--weight more=0.7",
        ),
        (
            "label = 'more'\nweights = [0.9]",
            "--condition-on-termination",
            "--weight more=0.9",
        ),
    ] {
        let design = "grammars = ['tree.pcfg']\nlearners = ['ngram']\nsizes = [60]\nseeds = 1";
        desk.write("design.toml", format!("{design}\n{levels}"));
        let row = &desk.json(&format!("sweep design.toml {options}"))["runs"][0];
        let text = format!("--words 60 --seeds 1 --seed {}", row["seed"]);
        let run = format!("run tree.pcfg --learner ngram {text} {options} {weight}");
        let alone = &desk.json(&run)["runs"][0];
        for sum in ["loss_bits", "overgeneralization"] {
            assert_eq!(number(&alone[sum]), number(&row[sum]), "{options}");
        }
    }
    let page = desk.read("design-results/report.html");
    assert!(page.contains("--condition-on-termination"));
}

#[test]
fn learners_that_share_a_search_give_the_rows_that_they_would_alone() {
    let desk = Desk::new();
    let rows = |learners: &str, out: &str| {
        let design =
            "grammars = ['reber']\nfamilies = ['automata']\nbudgets = [0.05]\nsizes = [200]";
        desk.write(
            "design.toml",
            format!("{design}\nseeds = 2\nlearners = [{learners}]"),
        );
        desk.json(&format!("sweep design.toml --out {out}"))["runs"].clone()
    };
    rows("'ideal'", "singly");
    rows("'mdl'", "singly");
    let all = "'ideal', 'ngram', 'mixture', 'mdl'";
    assert_eq!(rows(all, "together"), rows(all, "singly"));
}

#[test]
fn only_missing_damaged_and_outdated_runs_are_made() {
    let desk = desk();
    let sweep = "sweep study/design.toml --out out";
    let first = desk.json(sweep);
    let damaged = fs::read_dir(desk.path("out/runs"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    fs::write(damaged.path(), "{\"format_ver").unwrap();
    let repaired = desk.json(sweep);
    assert_eq!(
        (&repaired["made"], &repaired["runs"]),
        (&1.into(), &first["runs"])
    );

    desk.write(
        "study/design.toml",
        DESIGN.replace("seeds = 2", "seeds = 3"),
    );
    desk.write(
        "study/mine.pcfg",
        "# A comment changes nothing.\nS -> 'a' 'b' S [0.5] @more | 'c' [0.5]",
    );
    assert_eq!(desk.json(sweep)["made"], RUNS / 2);

    desk.write("study/mine.pcfg", "S -> 'a' S [0.5] @more | 'c' [0.5]");
    desk.says(sweep, 0, "mine.pcfg has changed");
    assert_ne!(desk.json(sweep)["runs"][0], first["runs"][0]);
}

#[test]
fn a_failed_run_does_not_lose_the_rest() {
    let desk = Desk::new();
    desk.write(
        "design.toml",
        "grammars = ['missing.pcfg', 'dyck']\nlearners = ['ngram']\nsizes = [50]",
    );
    desk.says("sweep design.toml --out out", 1, "4 runs failed");
    assert_eq!(desk.read("out/results.csv").matches("dyck").count(), 4);
    assert!(desk.read("out/report.html").contains("missing.pcfg"));
    desk.says("run dyck --words 10 --out out", 1, "another experiment");
}

#[test]
fn a_wrong_design_is_refused_before_any_run() {
    let desk = Desk::new();
    for (line, expected) in [
        ("learner = ['ngram']", "unknown field `learner`"),
        ("learners = ['lstm']", "line 2"),
        ("sizes = [10, 10]", "`sizes` must list"),
        ("noise = [2]", "from 0 to 1"),
        ("weights = [0.5]", "`label` must"),
        ("seeds = 1000000000", "more than"),
    ] {
        desk.write("design.toml", format!("grammars = ['dyck']\n{line}"));
        desk.says("sweep design.toml", 1, expected);
    }
    desk.says("sweep design.toml --shard 0/2", 2, "from 1 to n");
    assert!(!desk.path("design-results").exists());
}
