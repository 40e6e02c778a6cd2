use approx::assert_abs_diff_eq;
use idealect::evaluate::Estimate;
use idealect::report::{Axis, Page, Plot, Series, Table, interval, number, shell_command};
use idealect::spreadsheet::{protect, unprotect};

const HOSTILE: &str = "<script>\"&'\u{1}";

fn labels(plot: &Plot) -> Vec<String> {
    let svg = plot.svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = document.descendants().filter(|it| it.has_tag_name("text"));
    texts
        .filter_map(|it| it.text().map(str::to_owned))
        .collect()
}

#[test]
fn words_stay_text_in_plots_and_pages() {
    let mut plot = Plot::new(HOSTILE, Axis::log(HOSTILE), Axis::linear(HOSTILE));
    plot.add(Series::line(HOSTILE, [(1.0, 1.0)]))
        .mark(1.0, HOSTILE);
    let shown = labels(&plot)
        .into_iter()
        .filter(|it| it.starts_with("<script>\"&'"));
    assert_eq!(shown.count(), 5);

    let mut table = Table::new([HOSTILE]);
    table.row([HOSTILE]);
    let mut page = Page::new(HOSTILE);
    page.heading(HOSTILE)
        .subheading(HOSTILE)
        .paragraph(HOSTILE)
        .list([HOSTILE]);
    page.table(&table)
        .figure("plot", &plot, HOSTILE)
        .listing(HOSTILE, HOSTILE);
    assert!(!page.folded(HOSTILE, |_| ()).to_string().contains("<script"));
}

#[test]
fn any_values_give_a_well_formed_plot() {
    let awkward = [
        0.0,
        -1.0,
        1e-300,
        1.0,
        1.0 + 1e-15,
        1e300,
        f64::INFINITY,
        f64::NAN,
    ];
    for axis in [Axis::linear("value"), Axis::log("value")] {
        for (first, second) in awkward.iter().flat_map(|&a| awkward.map(|b| (a, b))) {
            let mut plot = Plot::new("", axis.clone(), axis.clone());
            plot.add(Series::mean(
                "line",
                [(first, [first, 2.0]), (second, [second, second])],
            ));
            assert!(labels(&plot).len() < 30);
            assert!(!plot.svg().contains("NaN") && !plot.svg().contains("inf"));
        }
    }
}

#[test]
fn ticks_are_round() {
    let mut plot = Plot::new("", Axis::log(""), Axis::linear(""));
    plot.add(Series::line("", [(1.0, 0.0), (20_000.0, 0.93)]));
    let expected = [
        "1", "10", "100", "1,000", "10,000", "0", "0.2", "0.4", "0.6", "0.8",
    ];
    assert_eq!(labels(&plot), expected);
}

#[test]
fn numbers_keep_three_digits() {
    let values = [0.0, 0.01234, -1.234, 99.99, 12345.6, 1.26e-7, f64::INFINITY];
    assert_eq!(
        values.map(number),
        ["0", "0.0123", "−1.23", "100", "12,346", "1.3e-7", "∞"]
    );
}

#[test]
fn margins_follow_students_t() {
    // t(0.975, 3) = 3.182446, and the standard error is √(5/12).
    let margin = Estimate::of([1.0, 2.0, 3.0, 4.0]).unwrap().margin.unwrap();
    assert_abs_diff_eq!(margin, 2.054260, epsilon = 1e-5);
    assert_eq!(Estimate::of([1.0]).unwrap().margin, None);
}

#[test]
fn formulas_are_protected_reversibly() {
    let words = ["=1+1", "-ed", "'=1", "'s", "+", "dog"];
    assert_eq!(
        words.map(protect),
        ["'=1+1", "'-ed", "''=1", "'s", "+", "dog"]
    );
    for word in words {
        assert_eq!(unprotect(&protect(word)), word);
    }
}

#[test]
fn commands_quote_what_a_shell_would_read() {
    let command = shell_command(["run", "--probe", "it's $HOME", ""]);
    assert_eq!(command, r"run --probe 'it'\''s $HOME' ''");
    assert_eq!(shell_command(["'1' '0'"]), "\"'1' '0'\"");
}

#[test]
fn a_margin_has_no_digit_that_its_mean_lacks() {
    assert_eq!(interval([1.0, 2.0, 3.0, 4.0]), "2.50 ± 2.05");
    assert_eq!(interval([501.0, 502.0, 503.0, 504.0]), "503 ± 2");
    assert_eq!(interval([508.0, 508.01]), "508");
    assert_eq!(interval([0.0, 0.0]), "0");
    assert_eq!(interval([0.99999]), "1.00");
    assert_eq!(interval([]), "–");
}
