use prespec::audit;

use super::{SILENT, messages};
use crate::cohorts::folder::{asking, build, compile, completed};

fn raised(name: &str, study: &str) -> Vec<String> {
    messages(&audit::of_study(&compile(&completed(study))), name)
}

#[test]
fn outcome_leakage_shows_its_chain() {
    let study =
        "let capped(v) = min(v, 15)\nvariables { a = capped(b), b = LBXGH * 2 }\noutcome d { positive = LBXGH >= 6.5 }";
    let study = completed(&(study.to_owned() + &asking("age, a")));
    let findings = audit::of_study(&compile(&study));
    assert_eq!(
        messages(&findings, "outcome_leakage"),
        ["the predictor `a` reads `LBXGH`, which defines the outcome: a → capped(…) → b → LBXGH"]
    );
    let places: Vec<&str> =
        findings[0].diagnostic.related.iter().map(|(span, _)| &study[span.start..span.end]).collect();
    assert_eq!(places, ["a", "capped(b)", "b", "LBXGH", "LBXGH"]);
    assert!(findings[0].blocks());
}

#[test]
fn two_spellings_are_one_column_unless_the_data_have_both() {
    let study = format!("dataset a {{ read \"a.csv\", id = id }}{}", asking("Y, ID"));
    let built = build(&study, &[("a.csv", "id,ID,y,Y 1,5,1,7 2,6,0,8")]);
    for rule in ["outcome_leakage", "design_predictor"] {
        assert_eq!(raised(rule, &study).len(), 1);
        assert!(messages(&audit::of_study(&built.study), rule).is_empty());
    }
}

#[test]
fn outcome_leakage_follows_every_route() {
    let leaks = [
        asking("y"),
        format!("variables {{ v = if missing(y) then 0 else age }}{}", asking("interaction(age, v)")),
        format!("dataset a {{ read \"a.csv\", variables {{ v = y + 1 }} }}{}", asking("v")),
        format!(
            "dataset a {{ read \"a.csv\", summarise \"b.csv\" on key {{ v = count(when = y == 1) }} }}{}",
            asking("v")
        ),
        format!("outcome d {{ positive = y == 1, negative = z == 0 }}{}", asking("z")),
        "model old = score(age + y)".to_owned(),
        format!("variant other {{ outcome event {{ positive = z > 1 }} }}{}", asking("z")),
    ];
    for study in leaks {
        assert_eq!(raised("outcome_leakage", &study).len(), 1, "{study}");
    }
    let shared = "cohort { include when y >= 0 and age > 18 }\nvariables { unused = y }";
    assert_eq!(raised("outcome_leakage", &(shared.to_owned() + &asking("age"))), SILENT);
}

#[test]
fn design_predictor() {
    let study = "dataset a { read \"a.csv\", id = SEQN }\nvariables { late = SEQN > 100, w = WT / (if cycle < 2015 then 4 else 2) }\n\
                 survey { weight = w, strata = S, cluster = C }";
    let raised = |names| raised("design_predictor", &(study.to_owned() + &asking(names)));
    assert_eq!(raised("late"), ["the predictor `late` derives from `SEQN`, which gives the `id`"]);
    assert_eq!(raised("WT, w, S, C").len(), 4);
    assert_eq!(raised("cycle, age"), SILENT);
}

const SCENARIO: &str = "scenario s = [age]\n";

#[test]
fn uncalibrated_resampling() {
    let study = format!("{SCENARIO}model easy = easy_ensemble(svm(), members = 3)");
    assert_eq!(
        raised("uncalibrated_resampling", &study),
        ["`easy` learns from rebalanced classes and is not calibrated, so its risks are too high"]
    );
    assert_eq!(raised("uncalibrated_resampling", &(study + " { calibrate = sigmoid }\nmodel plain = svm()")), SILENT);
}

#[test]
fn unweighted_learner() {
    let study = format!("{SCENARIO}model near = knn()\nmodel easy = easy_ensemble(near)\nmodel plain = logistic()\n");
    assert_eq!(raised("unweighted_learner", &study), SILENT);
    let raised = raised("unweighted_learner", &(study + "survey { weight = w }"));
    assert_eq!(raised.iter().map(|message| &message[..6]).collect::<Vec<_>>(), ["`near`", "`easy`"]);
}

#[test]
fn stepwise_selection() {
    let study = |select| format!("{SCENARIO}model plain = logistic(l1 = 1)\nprocedure {{ select = [{select}] }}");
    for select in ["forward(p = 0.05)", "missing_below(0.1), univariable(p = 0.2)"] {
        assert_eq!(
            raised("stepwise_selection", &study(select)),
            ["significance tests select the predictors of `plain`"]
        );
    }
    assert_eq!(raised("stepwise_selection", &study("missing_below(0.1)")), SILENT);
}

#[test]
fn threshold_on_fit() {
    let study = |threshold| format!("{}procedure {{ threshold = {threshold} }}", asking("age"));
    assert_eq!(
        raised("threshold_on_fit", &study("youden(on = fit)")),
        ["the threshold of `plain` is chosen on the rows that the model learned from"]
    );
    assert_eq!(raised("threshold_on_fit", &study("youden()")), SILENT);
    assert_eq!(raised("threshold_on_fit", &study("0.2")), SILENT);
}

#[test]
fn unadjusted_multiplicity() {
    let models = format!("{SCENARIO}model a = logistic()\nmodel b = logistic(c = 1)\nmodel c = logistic(c = 2)\n");
    let raised = |more: &str| raised("unadjusted_multiplicity", &format!("{models}{more}"));
    let (against, second) = ("analysis gain = compare(against = a, adjust = none)\n", "scenario t = [age, sex]\n");
    assert_eq!(raised(against), SILENT);
    assert_eq!(raised(&format!("{against}{second}")), ["`gain` gives 4 p-values with no adjustment for their number"]);
    assert_eq!(raised(&format!("{against}{second}").replace("none", "holm")), SILENT);
    assert_eq!(raised(&format!("{second}analysis gain = compare(against = s, adjust = none)")).len(), 1);
    // In each scenario, `a` meets `b`, `c` and the given model.
    let given = raised(&format!("{against}{second}model d = score(age)"));
    assert_eq!(given, ["`gain` gives 6 p-values with no adjustment for their number"]);
    let pairs = "analysis gain = compare(pairs = [[a, b], [a, c]], adjust = none)\n";
    assert_eq!(raised(pairs), SILENT);
    assert_eq!(raised(&format!("{pairs}split {{ test one = x == 1, test two = x == 2 }}")).len(), 1);
}
