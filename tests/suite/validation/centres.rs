//! `leave_one_out`.

use prespec::stats::{Estimate, Metric, pool_metric};
use serde_json::json;

use super::{BINARY, COMPETING, OPEN, from_r, row, visits};
use crate::project::{Project, assert_near, at, number, numbers};

const LEFT_OUT: &str = "analysis c = leave_one_out(by = centre)\n";

#[test]
fn each_centre_equals_r_without_the_persons_who_visited_it() {
    for (kind, outcome, model) in [("binary", BINARY, "logistic"), ("competing", COMPETING, "cox")] {
        let results = visits(&format!("{outcome}model m = {model}()\n{LEFT_OUT}")).results();
        for (centre, expected) in (1..).zip(from_r("left_out").as_array().unwrap()) {
            for (metric, expected) in expected[kind].as_object().unwrap() {
                let found = row(&results, "c.rows", json!({"level": format!("{centre}"), "metric": metric}));
                assert_near(number(found, "estimate"), expected.as_f64().unwrap(), 1e-5);
            }
        }
        let pooled = row(&results, "c.tables.pooled", json!({"metric": "oe_ratio", "groups": 5}));
        let limits = ["prediction_lower", "lower", "estimate", "upper", "prediction_upper"];
        assert!(limits.map(|field| number(pooled, field)).is_sorted(), "{pooled}");
        assert_eq!(at(&results, "analyses.c.tables.auc").as_array().unwrap().len(), 5 + 2);
    }
}

#[test]
fn each_metric_is_pooled_on_its_own_scale_as_in_metafor() {
    for (metric, expected) in from_r("pooling").as_object().unwrap() {
        let pairs = numbers(&expected["estimate"]).into_iter().zip(numbers(&expected["se"]));
        let mut centres: Vec<Estimate> = pairs.map(|(estimate, se)| Estimate::new(estimate, se, None)).collect();
        centres.push(Estimate::new(1.0, 0.0, None));
        let (used, pooled) = pool_metric(Metric::from_name(metric).unwrap(), &centres);
        let (mean, [low, high]) = pooled.map(|pooled| (pooled.mean, pooled.prediction)).unwrap();
        assert_eq!(used, centres.len() - 1);
        let found = [mean.estimate.unwrap(), mean.lower.unwrap(), mean.upper.unwrap(), low, high];
        found.into_iter().zip(numbers(&expected["pooled"])).for_each(|(found, value)| assert_near(found, value, 1e-5));
    }
}

#[test]
fn a_centre_that_is_one_cluster_still_has_intervals() {
    let results = visits(&format!("{BINARY}survey {{ cluster = centre }}\nmodel m = logistic()\n{LEFT_OUT}")).results();
    assert_eq!(row(&results, "c.tables.pooled", json!({"metric": "auc"}))["groups"], 5);
}

#[test]
fn a_centres_calibration_rows_do_not_calibrate_its_model() {
    let brier = |outcome: &str| {
        let lines = "split { calibration = person > 200 }\nprocedure { calibrate = sigmoid }\nmodel m = logistic()\n";
        let results = visits(&format!("outcome ill {{ positive = {outcome} }}\n{lines}{LEFT_OUT}")).results();
        ["1", "2"].map(|level| number(row(&results, "c.rows", json!({"level": level, "metric": "brier"})), "estimate"))
    };
    let (before, after) = (brier("y == 1"), brier("y == 1 or (centre == 1 and person > 200)"));
    assert!(before[0] == after[0] && before[1] != after[1], "{before:?} {after:?}");
}

#[test]
fn centres_that_cannot_be_left_out_are_refused() {
    let project = visits(&format!("{BINARY}model m = logistic()\nanalysis c = leave_one_out(by = sex)"));
    project.edit("a.study", "noise]", "sex]");
    project.refuse("run", "`sex` is a predictor");
    project.edit("a.study", "by = sex", "by = id > 0");
    project.refuse("run", "only one group");
}

/// Centres with so many cases and non-cases.
fn centres_of(sizes: &[(usize, usize)]) -> Project {
    let centre = |(centre, (cases, others)): (usize, (usize, usize))| {
        (0..cases + others).map(move |row| {
            let y = usize::from(row < cases);
            format!("{centre},{},{y}\n", (7 * row + centre) % 10 + 3 * y)
        })
    };
    let rows: String = sizes.iter().copied().enumerate().flat_map(centre).collect();
    let lines = "dataset d { read \"data.csv\" }\nscenario all = [x]\nmodel m = logistic()\n";
    Project::new(&format!("{OPEN}{BINARY}{lines}{LEFT_OUT}")).file("data.csv", format!("centre,x,y\n{rows}"))
}

/// 205 of the 1,266 rows are cases, so a centre needs 62 rows to expect ten.
#[test]
fn a_centre_with_a_handful_of_events_is_not_pooled() {
    let project = centres_of(&[(60, 240), (60, 240), (60, 240), (22, 22), (3, 297), (0, 10), (0, 12)]);
    let results = project.results();
    let (contrasted, large) = ([0, 1, 2, 3], [0, 1, 2, 4]);
    for (metric, centres) in
        [(Metric::Auc, contrasted), (Metric::Slope, contrasted), (Metric::Brier, large), (Metric::OeRatio, large)]
    {
        let own = |centre: usize| {
            let row = row(&results, "c.rows", json!({"level": centre.to_string(), "metric": metric.name()}));
            Estimate::new(number(row, "estimate"), number(row, "se"), None)
        };
        let expected = pool_metric(metric, &centres.map(own)).1.unwrap();
        let pooled = row(&results, "c.tables.pooled", json!({"metric": metric.name(), "groups": 4}));
        assert_near(number(pooled, "estimate"), expected.mean.estimate.unwrap(), 1e-12);
    }
    let report = project.read("out/report.md");
    assert!(report.contains("The pooled estimate, from 4 of the 7 groups, was"), "{report}");
    assert_eq!(row(&results, "c.tables.auc", json!({"summary": true}))["level"], "Pooled (4 of 7)");
    let captions: Vec<_> = report.lines().filter(|line| line.contains("when it was left out")).collect();
    assert!(!captions.is_empty() && captions.iter().all(|line| !line.contains("cross-validation")), "{captions:?}");
}

/// One row in ten is a case, in the large centres and in the small ones together, so the true O:E ratio is near 1.
/// Of the small centres, only the three with 2.5 times that risk have 20 cases.
#[test]
fn small_centres_are_not_pooled_for_having_many_events() {
    let results = centres_of(&[&[(20, 180); 3][..], &[(20, 60); 3], &[(4, 76); 9]].concat()).results();
    let pooled = row(&results, "c.tables.pooled", json!({"metric": "oe_ratio", "groups": 3}));
    assert_near(number(pooled, "estimate"), 1.0, 0.05);
}
