//! Waivers, variants, privacy, blinding and the manual.

use std::{env, fs};

use prespec::audit::{self, Finding};
use prespec::lang::Level;

use super::{audit_built, messages, raised};
use crate::cohorts::folder::{asking, build, compile, completed, generate};
use crate::cohorts::studies::shared;

/// The variants that raise a finding, with "base" for the study itself.
fn places<'a>(findings: &'a [Finding], name: &str) -> Vec<&'a str> {
    let named = findings.iter().filter(|finding| finding.diagnostic.name == Some(name));
    named.map(|finding| finding.variant.as_deref().unwrap_or("base")).collect()
}

#[test]
fn a_waiver_must_name_a_finding() {
    let findings = audit::of_study(&compile(&completed("waive zero_weights because \"It is published.\"")));
    assert_eq!(findings[0].diagnostic.message, "there is no finding `zero_weights` to waive");
    assert_eq!(findings[0].diagnostic.hint.as_deref(), Some("did you mean `zero_weight`?"));
    assert!(findings[0].blocks());
}

#[test]
fn variants_repeat_only_what_is_waived() {
    let study = "survey { weight = w }\nvariant same { cohort { include when y >= 0 } }\nvariant mended { cohort { include when w > 0 } }\n";
    let audit = |study: &str| audit_built(&build(study, &[("a.csv", "y,w 1,0 0,1 1,1")]), false);
    assert_eq!(places(&audit(study), "zero_weight"), ["base"]);
    let waived = audit(&format!("{study}waive zero_weight because \"It is published.\""));
    assert_eq!(places(&waived, "zero_weight"), ["base", "same"]);
    assert_eq!(places(&waived, "few_test_events"), ["base"]);
    assert!(!waived.iter().any(Finding::blocks));
}

#[test]
fn small_counts_are_withheld() {
    let message = |zeros: usize| {
        let rows = generate("y,w", 1200, |row| format!("{},{}", row % 2, usize::from(row >= zeros)));
        raised("zero_weight", "survey { weight = w }", &rows)[0].replace("the survey weight is zero or missing in ", "")
    };
    assert_eq!(message(9), "fewer than 10 cohort rows");
    assert_eq!(message(10), "10 of 1,200 cohort rows (0.8%)");
    assert_eq!(message(1191), "all but fewer than 10 of 1,200 cohort rows");

    // Three of the 20 rows with no `x` are non-cases, and one test row has a word of its own.
    let line = |row: usize| match row {
        0..20 => format!("{},{row},,common", usize::from(row >= 3)),
        _ => format!("{},{row},{row},{}", row % 2, if row == 199 { "rare" } else { "common" }),
    };
    let (study, rows) =
        (format!("split {{ test late = n >= 190 }}{}", asking("x, word")), generate("y,n,x,word", 200, line));
    assert!(raised("informative_missingness", &study, &rows)[0].ends_with("by 0.30 or more"));
    assert_eq!(
        raised("unseen_level", &study, &rows),
        ["in fewer than 10 rows of `late`, `word` has a level that the development rows lack"]
    );
    assert_eq!(
        raised("few_test_events", &study, &rows),
        ["`late` has fewer than 10 events, and validation needs at least 100"]
    );
}

#[test]
fn a_small_step_cannot_be_worked_out_from_a_finding() {
    let rows = generate("y,n,x", 200, |row| format!("{},{row},{}", row % 2, if row >= 150 { "" } else { "1" }));
    let message = |first: usize| {
        let study = format!("cohort {{\ninclude when n >= {first}\ninclude \"known\" when complete([x])\n}}");
        raised("complete_case_loss", &study, &rows).remove(0)
    };
    assert_eq!(message(3), "the step \"known\" removes over 10% of its rows for missing values");
    assert_eq!(message(10), "the step \"known\" removes 50 of 190 rows (26%) for missing values");
}

#[test]
fn a_blind_audit_is_the_same_whatever_the_test_outcomes() {
    let study = format!(
        "study {{ data = public }}\nsurvey {{ weight = w }}\nsplit {{ test late = n >= 100 }}{}",
        asking("a, b, c")
    );
    let audit = |flip: usize, blind| {
        let line = |row: usize| {
            format!(
                "{},{row},{},{2},{2},{2}",
                (row + flip * (row / 100)) % 2,
                usize::from(row < 150 || row.is_multiple_of(2)),
                row % 100
            )
        };
        audit_built(&build(&study, &[("a.csv", &generate("y,n,w,a,b,c", 199, line))]), blind)
    };
    assert_ne!(audit(0, false), audit(1, false));
    assert_eq!(audit(0, true), audit(1, true));
}

#[test]
fn the_manual_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/findings.md");
    if env::var_os("PRESPEC_UPDATE").is_some() {
        fs::write(path, audit::manual()).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == audit::manual(), "run the tests with PRESPEC_UPDATE=1");
}

fn of_shared(name: &str) -> Vec<Finding> {
    let built = shared(name);
    [audit::of_study(&built.study), audit_built(&built, false)].concat()
}

fn errors(findings: &[Finding]) -> Vec<&str> {
    let errors = findings.iter().filter(|finding| finding.diagnostic.level == Level::Error);
    let mut names: Vec<&str> = errors.filter_map(|finding| finding.diagnostic.name).collect();
    names.dedup();
    names
}

#[test]
#[ignore = "needs ../shared"]
fn the_temporal_study_raises_what_is_known_of_it() {
    let findings = of_shared("diabetes_temporal");
    assert_eq!(errors(&findings), ["zero_weight"]);
    assert_eq!(places(&findings, "zero_weight"), ["base", "fasting", "recent"]);
    assert!(messages(&findings, "zero_weight")[0].ends_with("175 of 31,772 cohort rows (0.6%), all of them cases"));
    assert!(
        messages(&findings, "informative_missingness")
            .iter()
            .any(|message| message.starts_with("`hdl`") && message.contains("63%"))
    );
    assert_eq!(places(&findings, "ignored_design"), ["base"]);
    assert_eq!(places(&findings, "complete_case_loss"), ["fasting"]);
}

#[test]
#[ignore = "needs ../shared"]
fn the_screening_study_raises_what_is_known_of_it() {
    let mut findings = of_shared("diabetes_screening");
    assert_eq!(errors(&findings), ["uncalibrated_resampling"]);
    findings.retain(|finding| finding.variant.is_none());
    assert_eq!(places(&findings, "uncalibrated_resampling").len(), 3);
    let losses = messages(&findings, "complete_case_loss");
    assert!(losses.len() == 2 && losses[0].contains("(11%)") && losses[1].contains("(23%)"), "{losses:?}");
    for name in [
        "ignored_design",
        "borderline_excluded",
        "threshold_on_fit",
        "unadjusted_multiplicity",
        "dichotomised_predictor",
    ] {
        assert_eq!(places(&findings, name), ["base"], "{name}");
    }
}
