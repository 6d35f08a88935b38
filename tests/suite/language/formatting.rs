//! The formatter, the printing of expressions, and the outline.

use prespec::lang::{self, Expression};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{FULL, SMALLEST, compile, meaning, try_compile, with};

#[test]
fn the_formatter_settles_spaces_and_keeps_comments() {
    let untidy = "\n\n  let a=-1#why  \n\n\n\nvariables{\n\n\t\tx\"A  b\"=min( a ,b- 1 )*-c+\n2\n      # last\n\n }\nlet m = {  }";
    let tidy = "let a = -1  #why\n\nvariables {\n  x \"A  b\" = min(a, b - 1) * -c +\n    2\n  # last\n}\nlet m = {}\n";
    assert_eq!(lang::format(untidy).unwrap(), tidy);
    assert_eq!(lang::format(tidy).unwrap(), tidy);
    assert!(lang::format("model m = (").is_err());
}

#[test]
fn the_formatter_restores_a_flattened_study() {
    let flat = FULL.lines().map(str::trim).collect::<Vec<_>>().join("\n").replace(" = ", "=").replace(", ", " ,");
    assert_eq!(meaning(&compile(&flat)), meaning(&compile(FULL)));
    assert_eq!(lang::format(&flat).unwrap(), FULL);
}

fn expression(text: &str) -> Expression {
    with(&format!("variables {{ x = {text} }}")).variables["x"].expression.clone()
}

#[test]
fn expressions_print_with_only_the_parentheses_that_they_need() {
    let cases = [
        ("((a + b)) + (c * d)", "a + b + c * d"),
        ("a - (b - c)", "a - (b - c)"),
        ("-(a ^ (b ^ c))", "-a ^ b ^ c"),
        ("(-2) ^ (-a)", "(-2) ^ -a"),
        ("(a ^ b) ^ c", "(a ^ b) ^ c"),
        ("(not (a > 1)) or (b and c)", "not a > 1 or b and c"),
        ("not (a or b)", "not (a or b)"),
        ("a not in [1, 2]", "not a in [1, 2]"),
        ("a / (if b then 0.50 else 1e3)", "a / (if b then 0.5 else 1000)"),
        ("`NA` + `a``b` + `c`", "`NA` + `a``b` + c"),
        ("a > date(\"1969-07-20\")", "a > date(\"1969-07-20\")"),
    ];
    for (written, printed) in cases {
        assert_eq!(expression(written).to_string(), printed);
    }
}

/// Text of an expression, with or without parentheses around each part.
fn any_expression() -> impl Strategy<Value = String> {
    let operators = ["or", "and", "==", "<", "+", "-", "*", "/", "^"];
    let leaf = prop::sample::select(vec!["a", "b", "c", "2", "-1", "`d e`"]).prop_map(str::to_owned);
    leaf.prop_recursive(4, 24, 3, move |inner| {
        let part =
            (inner, any::<bool>()).prop_map(|(text, bare)| if bare { text } else { format!("({text})") }).boxed();
        prop_oneof![
            4 => (part.clone(), prop::sample::select(operators.to_vec()), part.clone())
                .prop_map(|(left, operator, right)| format!("{left} {operator} {right}")),
            1 => part.clone().prop_map(|text| format!("-{text}")),
            1 => part.clone().prop_map(|text| format!("not {text}")),
            1 => (part.clone(), part).prop_map(|(then, otherwise)| format!("if a then {then} else {otherwise}")),
        ]
    })
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_printed_expression_reads_back_the_same(text in any_expression()) {
        if let Ok(study) = try_compile(&format!("{SMALLEST}variables {{ x = {text} }}")) {
            let first = &study.variables["x"].expression;
            let tree = |expression: &Expression| serde_json::to_string(expression).unwrap();
            prop_assert_eq!(tree(&expression(&first.to_string())), tree(first), "{}", first);
        }
    }
}

#[test]
fn the_outline_survives_syntax_errors() {
    let text =
        "dataset d \"Data\" {\n  read \"d.csv\n  variables { a = f(b = 1), c \"C\" = 2 }\nmodel m = (\nsplit {}\n";
    let symbols = lang::outline(text);
    let found: Vec<_> = symbols.iter().map(|symbol| (symbol.kind, symbol.name.as_deref())).collect();
    assert_eq!(found, [("dataset", Some("d")), ("model", Some("m")), ("split", None)]);
    assert_eq!(symbols[0].label.as_deref(), Some("Data"));
    let variables: Vec<_> =
        symbols[0].children.iter().map(|child| &text[child.name_span.start..child.name_span.end]).collect();
    assert_eq!(variables, ["a", "c"]);
    assert_eq!(&text[symbols[1].span.start..symbols[1].span.end], "model m = (");
}
