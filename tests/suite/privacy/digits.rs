//! Counts that only the last digits of a figure, or a model's file, would tell.

use serde_json::Value;

use crate::project::{Project, assert_near, at, number};

/// Whether no number in it has more than three decimals or three significant digits.
fn is_rounded(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.values().all(is_rounded),
        Value::Array(items) => items.iter().all(is_rounded),
        _ => value.as_f64().is_none_or(|x| [format!("{x:.3}"), format!("{x:.2e}")].iter().any(|s| s.parse() == Ok(x))),
    }
}

/// An exact pooled AUC and its interval give the rounded centre's exact AUC, whose denominator gives its size.
#[test]
fn a_pooled_figure_is_rounded_beside_a_small_centre() {
    let pooled = |first: usize, study: &str| {
        let lines = format!(
            "{study}\nvariables {{ centre = bands(id, [{first}, 300, 600]) }}\nintervals = bootstrap(replicates = 20)\n\
             model plain = logistic()\nanalysis centres = leave_one_out(by = centre)"
        );
        at(&Project::simulated(900, &lines).results(), "analyses.centres.tables.pooled").clone()
    };
    let (private, public) = (pooled(5, ""), pooled(5, "study { data = public }"));
    assert!(is_rounded(&private) && !is_rounded(&public) && !is_rounded(&pooled(150, "")));
    assert_near(number(&private, "0.estimate"), number(&public, "0.estimate"), 0.0005);
}

/// Of 600 rows, every third has the event. The last 300 are the test set.
fn followed(censored: &[usize], dead: &[usize]) -> Value {
    let line = |id: usize| {
        let (years, status) = match id % 3 {
            0 => (0.1 + (id % 47) as f64 / 10.0, "ill"),
            _ if censored.contains(&id) => (2.55, "left"),
            _ if dead.contains(&id) => (0.15 + (id % 40) as f64 / 10.0, "dead"),
            _ => (6.0, "left"),
        };
        format!("{id},{},{years},{status}\n", id % 11 + 3 * usize::from(status == "ill"))
    };
    let study = r#"
        dataset people { read "data.csv", id = id }
        outcome ill { time = years, event = status == "ill", competing = status == "dead", horizon = 5 }
        scenario all = [x]
        split { test later = id >= 300 }
        intervals = bootstrap(replicates = 20)
        procedure { threshold = 0.33 }
        model m = cox()
        analysis use = decision_curve(from = 0.2, to = 0.4)
        variables { part = bands(id, [400, 500]) }
        analysis groups = subgroups(by = [part])
        analysis table = characteristics(by = part)
        analysis bins = calibration()
    "#;
    let rows: String = (0..600).map(line).collect();
    Project::new(study).file("data.csv", format!("id,x,years,status\n{rows}")).results()
}

#[test]
fn a_risk_does_not_tell_that_one_row_was_censored() {
    let dead: Vec<usize> = (1..600).step_by(15).collect();
    let results = followed(&[302], &dead);
    assert!(at(&results, "partitions.later.follow_up.censored").is_null());
    // 100 of 300, and a little more for the weight of the censored row.
    assert_eq!(number(&results, "partitions.later.prevalence"), 0.334);
    let curves = ["roc", "precision_recall", "confusion"].map(|curve| format!("curves.later.all.m.{curve}"));
    for path in curves.iter().map(String::as_str).chain(["cohort.prevalence", "performance", "analyses.use.rows"]) {
        assert!(is_rounded(at(&results, path)), "{path}");
    }
    assert_eq!(at(&results, "models.all.m.file"), "models/all.m.model");
    assert_eq!(at(&results, "study.rounded"), true);
    assert_near(number(&followed(&[], &dead), "partitions.later.prevalence"), 1.0 / 3.0, 1e-12);
}

#[test]
fn a_model_with_a_step_for_each_of_a_few_competing_events_stays_private() {
    let dead: Vec<usize> = (241..600).step_by(15).collect();
    let results = followed(&[], &dead);
    assert!(at(&results, "partitions.fit.follow_up.competing").is_null());
    assert_eq!(at(&results, "models.all.m.file"), "private/models/all.m.model");
}

#[test]
fn a_subgroups_risk_does_not_tell_that_one_of_its_rows_was_censored() {
    // Of the test rows, one below 400 is censored, none up to 500, and 34 beyond.
    let censored = Vec::from_iter([302].into_iter().chain((500..600).step_by(2)));
    let results = followed(&censored, &Vec::from_iter((1..600).step_by(15)));
    assert_eq!(at(&results, "partitions.later.follow_up.censored"), 35);
    for (analysis, field, value) in [("groups", "metric", "oe_ratio"), ("table", "variable", "ill")] {
        let rows = at(&results, &format!("analyses.{analysis}.rows")).as_array().unwrap();
        let rounded: Vec<bool> = rows.iter().filter(|row| row[field] == value).map(is_rounded).collect();
        assert!(rounded[0] && !rounded[2], "{analysis}: {rounded:?}");
    }
    let bins = at(&results, "curves.later.all.m.calibration").as_array().unwrap();
    assert!(bins.iter().all(|bin| is_rounded(&bin["observed"])) && is_rounded(at(&results, "analyses.bins.rows")));
    assert!(!is_rounded(at(&results, "performance")) && !results.to_string().contains("_censored\""));
}
