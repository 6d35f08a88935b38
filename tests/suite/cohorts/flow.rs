use prespec::data::Cohort;
use prespec::stats::Outcome;
use prespec::stats::Status::{Censored, Competing, Event};

use super::folder::{asking, build, refusal};

/// Each step's removed, unknown, incomplete and remaining rows.
fn counts(cohort: &Cohort) -> Vec<[usize; 4]> {
    cohort.flow.steps.iter().map(|step| [step.removed, step.unknown, step.incomplete, step.remaining]).collect()
}

#[test]
fn include_drops_unknown_rows_and_exclude_keeps_them() {
    let study = "cohort {\ninclude \"adult\" when age >= 18\nexclude when pregnant == 1\n}";
    let built = build(study, &[("a.csv", "y,age,pregnant 1,10,0 1,,0 1,20,1 0,30, 1,40,0")]);
    assert_eq!(counts(&built.cohort), [[2, 1, 1, 3], [1, 1, 0, 2]]);
    assert_eq!(built.cohort.flow.steps.iter().map(|step| &step.label).collect::<Vec<_>>(), ["adult", "pregnant == 1"]);
    assert_eq!(built.cohort.source_rows, [3, 4]);
}

#[test]
fn a_row_is_incomplete_only_if_nothing_else_removes_it() {
    let rows = [("a.csv", "y,age,x 1,10, 1,10,1 1,20, 0,30,1")];
    for line in ["include when age >= 18 and complete([x])", "exclude when age < 18 or missing(x)"] {
        assert_eq!(counts(&build(&format!("cohort {{ {line} }}"), &rows).cohort), [[3, 0, 1, 1]], "{line}");
    }
}

#[test]
fn rows_of_neither_outcome_leave_as_a_step() {
    let rows = [("a.csv", "g,told 8,0 ,1 5,0 6.5,0 ,0 5,")];
    let built = build("outcome d { positive = g >= 7 or told == 1, negative = g < 6 and told == 0 }", &rows);
    assert_eq!(counts(&built.cohort), [[3, 2, 2, 3]]);
    assert!(matches!(&built.cohort.outcome, Outcome::Binary(cases) if cases == &[true, true, false]));
    assert!(built.cohort.unknown_outcome.is_none());

    let unknown = build("outcome d { positive = g >= 7 or told == 1 }", &rows).cohort.unknown_outcome.unwrap();
    assert_eq!((unknown.rows, unknown.columns), (2, vec![("g".to_owned(), 1), ("told".to_owned(), 1)]));
    assert_eq!(
        refusal("outcome d { positive = g >= 6, negative = g < 7 }", &rows),
        "the outcome is both `positive` and `negative` in data row 4 of a.csv"
    );
}

#[test]
fn follow_up_is_cut_at_the_horizon() {
    let study = "outcome d { time = t, event = s == 1, competing = s == 2, horizon = 5 }";
    let built = build(study, &[("a.csv", "t,s 2,1 5,1 6,1 3,2 7,2 1,0 9,")]);
    let Outcome::TimeToEvent { time, status, .. } = &built.cohort.outcome else { panic!("a binary outcome") };
    assert_eq!(time, &[2.0, 5.0, 5.0, 3.0, 5.0, 1.0, 5.0]);
    assert_eq!(status, &[Event, Event, Censored, Competing, Censored, Censored, Censored]);

    let refused = |study, rows| refusal(study, &[("a.csv", rows)]);
    assert_eq!(refused(study, "t,s 2,1 ,1"), "the outcome's `time` is missing in data row 2 of a.csv");
    assert_eq!(refused(study, "t,s 2,1 -1,1"), "the outcome's `time` is negative in data row 2 of a.csv");
    let plain = "outcome d { time = t, event = s == 1, horizon = 5 }";
    assert_eq!(refused(plain, "t,s 2,1 3,"), "the outcome's `event` is unknown in data row 2 of a.csv");
    let both = "outcome d { time = t, event = s == 1, competing = s > 0, horizon = 5 }";
    assert_eq!(refused(both, "t,s 2,1"), "`event` and `competing` are both true in data row 1 of a.csv");
}

#[test]
fn a_weight_matters_only_on_a_cohort_row() {
    let rows = [("a.csv", "y,w 1,2 0, 0,-1 1,0")];
    assert_eq!(refusal("survey { weight = w }", &rows), "the survey's `weight` is negative in data row 3 of a.csv");
    assert_eq!(build("survey { weight = w }\ncohort { exclude when w < 0 }", &rows).cohort.weight, [2.0, 0.0, 0.0]);
}

#[test]
fn there_must_be_something_to_learn_from() {
    let refused = |study: &str| refusal(&(study.to_owned() + &asking("x")), &[("a.csv", "y,x 1,1 0,2 0,3 1,0")]);
    assert_eq!(
        refused("cohort { include when x > 5 }"),
        "the cohort is empty: this step removes all 4 rows that reach it"
    );
    assert_eq!(refused("split { test late = x > 5 }"), "the partition `late` is empty");
    assert_eq!(refused("split { test late = x < 5 }"), "the `split` lines take every row, and leave none to fit on");
    assert_eq!(
        refused("split { test late = x < 2 }"),
        "the partition `fit` has no case, so no model can learn from it"
    );
    assert_eq!(
        refused("survey { weight = max(x - 1, 0) }"),
        "the partition `fit` has no case with a positive weight, so no model can learn from it"
    );
}

#[test]
fn given_models_need_no_fit_rows() {
    let cohort = build("split { test all = y >= 0 }", &[("a.csv", "y 1 0")]).cohort;
    assert_eq!(cohort.partitions.iter().map(|partition| &partition.name).collect::<Vec<_>>(), ["all"]);
}
