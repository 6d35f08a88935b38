use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::folder::{asking, build, generate, refusal};

const ROWS: &str = "y,x,z,word,day 1,4,1,b,2015-01-31 0,0,,a,2016-02-29 1,,3,, 0,-2.5,2,b,2015-03-01";

fn study(expression: &str) -> String {
    format!("variables {{ v = {expression} }}{}", asking("v"))
}

#[track_caller]
fn assert_values(cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        assert_eq!(build(&study(expression), &[("a.csv", ROWS)]).values("v"), *expected, "{expression}");
    }
}

#[test]
fn arithmetic_passes_missing_values_on() {
    assert_values(&[
        ("x + z * 2", "6 - - 1.5"),
        ("10 - x / 4", "9 10 - 10.625"),
        ("-x", "-4 0 - 2.5"),
        ("x ^ 0", "1 1 - 1"),
        ("1 ^ x", "1 1 - 1"),
        ("(x > 0) + 1", "2 1 - 1"),
        ("round(x) + floor(x) + abs(x)", "12 0 - -3.5"),
        ("expit(0 * x)", "0.5 0.5 - 0.5"),
    ]);
}

#[test]
fn comparisons_with_a_missing_value_are_unknown() {
    assert_values(&[
        ("x >= 0", "true true - false"),
        ("x != z", "true - - true"),
        ("x in [0, 4]", "true true - false"),
        ("word == \"b\"", "true false - true"),
        ("word in [\"a\"]", "false true - false"),
        ("day >= \"2015-03-01\"", "false true - true"),
        ("(x > 0) == 1", "true false - false"),
        ("missing(x)", "false false true false"),
        ("complete([x, z])", "true false false true"),
    ]);
}

#[test]
fn a_cut_off_equals_what_single_precision_made_of_it() {
    // 6.1 as Stata, R and Python export it from a float, and then two numbers that really are lower.
    let rows = "y,x 1,6.0999999 0,6.09999990463257 1,6.099999904632568 0,6.099999 1,6.09999995";
    for expression in ["x >= 6.1", "not (x < 6.1)", "x == 6.1", "x in [5, 6.1]", "bands(x, [6.1]) == \"6.1 or more\""] {
        assert_eq!(build(&study(expression), &[("a.csv", rows)]).values("v"), "true true true false false");
    }
    let rows = "y,x 1,0.30000001 0,123457000 1,123456999";
    assert_eq!(build(&study("x > 0.3 and x != 123457000"), &[("a.csv", rows)]).values("v"), "false false true");
}

#[test]
fn row_summaries_need_every_argument_unless_told() {
    assert_values(&[
        ("min(x, z)", "1 - - -2.5"),
        ("max(x, z, at_least = 1)", "4 0 3 2"),
        ("sum(x, z, 1, at_least = 2)", "6 1 4 0.5"),
        ("mean(x, z, at_least = 1)", "2.5 0 3 -0.25"),
        ("count(x > 0, z > 1)", "1 - - 1"),
        ("count(x > 0, z > 1, at_least = 1)", "1 0 1 1"),
        ("first_known(z, x)", "1 0 3 2"),
    ]);
}

#[test]
fn a_choice_stops_at_an_unknown_condition() {
    assert_values(&[
        ("if z > 1 then x else 7", "7 - - -2.5"),
        ("case { x == 0: 1, z == 3: 2, else: 3 }", "3 1 - 3"),
        ("case { x > 0: true }", "true - - -"),
        ("if x > 0 then unknown else word", "- a - b"),
    ]);
}

#[test]
fn dates_give_days_and_years() {
    assert_values(&[
        ("days(date(\"2015-01-01\"), day)", "30 424 - 59"),
        ("year(max(day, date(\"2015-12-31\")))", "2015 2016 - 2015"),
    ]);
}

#[test]
fn levels_keep_their_written_order() {
    let cases = [
        ("case { x > 0: \"up\", x == 0: \"level\", else: \"down\" }", "up level - down", &["up", "level", "down"][..]),
        ("levels(z, { 3: \"high\", 1: \"low\", 2: \"low\", 4: \"top\" })", "low - high low", &["high", "low", "top"]),
        ("bands(x, [0, 4])", "4 or more 0 to under 4 - under 0", &["under 0", "0 to under 4", "4 or more"]),
        ("category(x)", "4 0 - -2.5", &["-2.5", "0", "4"]),
    ];
    for (expression, values, levels) in cases {
        let built = build(&study(expression), &[("a.csv", ROWS)]);
        assert_eq!(built.values("v"), values);
        assert_eq!(built.levels("v"), levels);
    }
    assert_values(&[("category(z) == 3", "false - true false")]);
}

#[test]
fn an_undefined_value_is_an_error_with_its_rows() {
    let refused = |expression| refusal(&study(expression), &[("a.csv", ROWS)]);
    assert_eq!(refused("ln(x)"), "`ln(x)` is undefined or infinite in 2 rows, first in data row 2 of a.csv");
    assert_eq!(refused("1 + 1 / x"), "`1 / x` is undefined or infinite in data row 2 of a.csv");
    assert_eq!(
        refused("levels(z, { 1: \"a\", 2: \"b\" })"),
        "`z` has a code that `levels` does not list, such as `3`, in data row 3 of a.csv"
    );
    for hidden in ["missing(ln(x))", "first_known(ln(x), 0)", "mean(ln(x), 1, at_least = 1)", "ln(x) > 0 or y == 1"] {
        assert!(refused(hidden).starts_with("`ln(x)` is undefined"), "{hidden}");
    }
}

#[test]
fn an_undefined_value_that_nothing_uses_is_no_error() {
    assert_values(&[
        ("if x > 0 then sqrt(x) else 0", "2 0 - 0"),
        ("x > 0 and ln(x) > 1", "true false - false"),
        ("case { x <= 0: 0, ln(x) > 1: 1 }", "1 0 - 0"),
        ("first_known(x, ln(x))", "4 0 - -2.5"),
    ]);
    let own = "dataset a { read \"a.csv\", variables { root = sqrt(x) } }".to_owned() + &asking("root");
    assert!(refusal(&own, &[("a.csv", ROWS)]).contains("in data row 4 of a.csv"));
    assert_eq!(build(&(own + "cohort { exclude when x < 0 }"), &[("a.csv", ROWS)]).values("root"), "2 0 -");
}

#[test]
fn a_chain_of_variables_is_evaluated_once() {
    let chain: String = (1..=90).map(|link| format!("v{link} = (v{0} + v{0}) / 2\n", link - 1)).collect();
    let built = build(&format!("variables {{ v0 = x\n{chain} }}{}", asking("v90")), &[("a.csv", ROWS)]);
    assert_eq!(built.values("v90"), "4 0 - -2.5");
}

/// A formula over `a`, `b` and `c`, with its value in each of their 27 combinations. Kleene's truth tables are the
/// minimum, the maximum and the reflection of false (0) < unknown (1) < true (2).
fn formulas() -> impl Strategy<Value = (String, Vec<usize>)> {
    let column = (0..3_usize).prop_map(|place| {
        (format!("{} == 1", ["a", "b", "c"][place]), (0..27).map(|row| row / [1, 3, 9][place] % 3).collect())
    });
    let constant = any::<bool>().prop_map(|value| (value.to_string(), vec![2 * usize::from(value); 27]));
    prop_oneof![5 => column, 1 => constant].prop_recursive(4, 24, 3, |inner| {
        (0..5, inner.clone(), inner.clone(), inner).prop_map(
            |(kind, (p, x), (q, y), (r, z)): (_, (String, Vec<usize>), _, _)| {
                let each = |value: &dyn Fn(usize) -> usize| (0..27).map(value).collect();
                match kind {
                    0 => (format!("not ({p})"), each(&|row| 2 - x[row])),
                    1 => (format!("({p}) and ({q})"), each(&|row| x[row].min(y[row]))),
                    2 => (format!("({p}) or ({q})"), each(&|row| x[row].max(y[row]))),
                    3 => (format!("missing({p})"), each(&|row| 2 * usize::from(x[row] == 1))),
                    _ => (format!("if ({p}) then ({q}) else ({r})"), each(&|row| [z[row], 1, y[row]][x[row]])),
                }
            },
        )
    })
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn logic_equals_its_truth_tables((formula, expected) in formulas()) {
        let cell = |value: usize| ["0", "", "1"][value % 3];
        let rows = generate("y,a,b,c", 27, |row| format!("{},{},{},{}", row % 2, cell(row), cell(row / 3), cell(row / 9)));
        let expected: Vec<&str> = expected.iter().map(|&value| ["false", "-", "true"][value]).collect();
        prop_assert_eq!(build(&study(&formula), &[("a.csv", &rows)]).values("v"), expected.join(" "));
    }
}
