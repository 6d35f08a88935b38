//! Claims as manuscripts print them.

use prespec::review::parse_claims;
use serde_json::{Value, json};

fn results() -> Value {
    json!({
        "n": 10098, "auc": { "estimate": 0.8049, "lower": 0.7651 }, "half": 0.125, "loss": -0.02714, "p": 0.000123,
        "best": { "lab": "forest" }, "gone": { "estimate": null, "reason": "there are no cases" },
        "analyses": { "gain": { "rows": [
            { "model": "a", "year": 2015, "estimate": 0.01, "p": 0.5 }, { "model": "b", "year": 2015, "estimate": 0.02, "p": 0.04 },
        ] } },
    })
}

fn check(fields: &str) -> (bool, String) {
    let claims = parse_claims(&format!("- {{ says: here, {fields} }}")).unwrap();
    let checked = claims[0].check(&results());
    (checked.matches, checked.found)
}

#[test]
fn a_claim_matches_at_its_printed_precision() {
    let cases: [(&str, &[&str], &[&str]); 6] = [
        (
            "auc",
            &["0.805", "0.80", "0.8", ".805", "0·805", "80.5%", "\"80.5 %\""],
            &["0.804", "0.800", "0.81", "80.4%", "80.5", "1", "\"0,805\""],
        ),
        ("auc.lower", &["0.765"], &["0.805"]),
        ("n", &["10098", "\"10,098\"", "10 098"], &["10097", "\"10,09,8\"", "10.098", "\"8,057\""]),
        ("half", &["0.12", "0.13"], &["0.11", "0.14", "0", "0e1"]),
        ("loss", &["−0.027", "-0.0271"], &["0.027", "-0.0272"]),
        ("p", &["<0.001", "\"< .001\"", "1.2e-4", "0.00012", "0"], &["<0.0001", "\">0.001\"", "1.3e-4", "nan", "."]),
    ];
    for (path, right, wrong) in cases {
        for (value, expected) in right.iter().map(|value| (value, true)).chain(wrong.iter().map(|value| (value, false)))
        {
            assert_eq!(check(&format!("path: {path}, value: {value}")).0, expected, "{path}: {value}");
        }
    }
    assert!(check("path: best.lab, value: forest").0 && !check("path: best.lab, value: svm").0);
}

#[test]
fn within_is_in_the_unit_of_the_value() {
    assert!(check("path: auc, value: 0.800, within: 0.005").0 && !check("path: auc, value: 0.800, within: 0.004").0);
    assert!(check("path: auc, value: 80.0%, within: 0.5").0 && !check("path: auc, value: 80.0%, within: 0.4%").0);
}

#[test]
fn where_picks_a_row_and_field_its_column() {
    assert!(check("path: analyses.gain, where: { model: b, year: 2015 }, value: 0.02").0);
    assert!(check("path: analyses.gain, where: { model: b }, field: p, value: 0.04").0);
    for (fields, words) in [
        ("path: analyses.gain, where: { year: 2015 }, value: 0.01", "choose also by `model`"),
        ("path: analyses.gain, where: { model: c }, value: 0.01", "no row"),
        ("path: analyses.gian, value: 0.01", "did you mean `gain`"),
        ("path: analyses.gain, value: 0.01", "several values"),
        ("path: gone, value: 0", "there are no cases"),
    ] {
        let (matches, found) = check(fields);
        assert!(!matches && found.contains(words), "{fields}: {found}");
    }
}

#[test]
fn a_claims_file_that_checks_nothing_is_refused() {
    assert_eq!(parse_claims("version: 1\nclaims:\n- { says: a, path: n, value: 1 }").unwrap().len(), 1);
    for (text, words) in [
        ("", "holds no claim"),
        ("# to do\n[]", "holds no claim"),
        ("says: a", "no list of claims"),
        ("version: 2\nclaims: []", "version 2"),
        ("- { says: a, path: n }", "value"),
        ("- { says: a, path: n, value: 1, withn: 2 }", "withn"),
        ("- { says: a, path: n, value: 1, within: -2 }", "from 0 up"),
        ("- { says: a, path: n, value: 1, within: inf% }", "from 0 up"),
        ("- { says: a, path: n, value: 1, within: 5% }", "unit of `value`"),
    ] {
        let error = parse_claims(text).unwrap_err().to_string();
        assert!(error.contains(words), "{text}: {error}");
    }
}
