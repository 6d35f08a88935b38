//! `optimism` and `instability`.

use std::fmt::Write;

use prespec::kernels::{Seed, every_row};
use prespec::learn::{Feature, Frame, Lesson, Preparation, Scale, Subjects, Term, View};
use rand::RngExt;
use serde_json::json;

use super::{BINARY, OPEN, from_r, row, visits};
use crate::project::{Project, assert_near, at, number};

const FEW: &str = "cohort { include \"the first\" when id <= 120 }\n";

#[test]
fn optimism_equals_a_bootstrap_of_persons_in_r() {
    let follow_up = "outcome ill { time = time, event = status == 1, horizon = 5 }\nmodel m = cox()\n";
    for (kind, lines) in [("binary", format!("{BINARY}model m = logistic()\n")), ("cox", follow_up.to_owned())] {
        let results = visits(&format!("{FEW}{lines}analysis o = optimism(replicates = 500)")).results();
        for (metric, expected) in from_r(&format!("bootstrap.{kind}")).as_object().unwrap() {
            let found = row(&results, "o.rows", json!({"metric": metric}));
            assert_near(number(found, "apparent"), number(expected, "apparent"), 1e-6);
            // The two programs draw other samples.
            let error = number(found, "simulation_se").hypot(number(expected, "se"));
            assert_near(number(found, "optimism"), number(expected, "optimism"), 3.0 * error);
            assert_near(number(found, "simulation_se") / number(expected, "se"), 2.0_f64.sqrt(), 0.2);
            assert_near(number(found, "estimate"), number(found, "apparent") - number(found, "optimism"), 1e-9);
        }
    }
}

#[test]
fn instability_equals_r_and_shares_the_fits_of_optimism() {
    let lines = "procedure { threshold = 0.3 }\nmodel m = logistic()\nanalysis o = optimism(replicates = 500)\n";
    let project = visits(&format!("{FEW}{BINARY}{lines}"));
    assert!(number(&project.run(""), "fits") > 500.0);
    project.edit("a.study", "analysis o", "analysis i = instability(replicates = 500)\nanalysis o");
    assert_eq!(project.run("")["fits"], 0);
    let results = project.results();
    for (field, expected) in from_r("bootstrap.instability").as_object().unwrap() {
        assert_near(number(row(&results, "i.rows", json!({})), field) / expected.as_f64().unwrap(), 1.0, 0.06);
    }
    let groups = at(&results, "analyses.i.tables.groups").as_array().unwrap();
    assert_eq!(groups.iter().map(|group| number(group, "n")).collect::<Vec<_>>(), [20.0; 6]);
    project.edit("a.study", "replicates = 500", "replicates = 510");
    assert_eq!(project.run("")["fits"], 10);
}

fn noise(lines: &str) -> Project {
    let mut random = Seed(1).random();
    let mut table = "x0,x1,x2,x3,x4,x5,x6,x7,x8,x9,y\n".to_owned();
    for _ in 0..2000 {
        (0..10).for_each(|_| write!(table, "{:.4},", random.random::<f64>()).unwrap());
        writeln!(table, "{}", u8::from(random.random_bool(0.5))).unwrap();
    }
    let start = "dataset noise { read \"data.csv\" }\nscenario all = columns(except = [y])\n";
    Project::new(&format!("{OPEN}{start}{BINARY}{lines}")).file("data.csv", table)
}

#[test]
fn noise_is_validated_as_noise() {
    let forest = noise("model m = forest(trees = 30, depth = tune(4, 12))").results();
    assert_near(number(&forest, "performance.cv.all.m.auc.estimate"), 0.5, 0.05);

    let selected =
        noise("procedure { select = [forward(p = 0.5)] }\nmodel m = logistic()\nanalysis o = optimism()").results();
    let auc = row(&selected, "o.rows", json!({"metric": "auc"}));
    assert!(number(auc, "optimism") > 0.01, "{auc}");
    assert_near(number(auc, "estimate"), 0.5, 0.05);
}

#[test]
fn optimism_refuses_whatever_may_memorise() {
    for (models, named) in [
        ("model m = forest()", "m"),
        ("model m = tree(depth = tune(2, 12))", "m"),
        ("model m = easy_ensemble(svm())", "m"),
        ("model m = boosting()\nmodel plain = logistic()", "best(all)"),
    ] {
        let project = visits(&format!("{BINARY}{models}\nanalysis o = optimism({named})"));
        project.refuse("check --no-data", "`m` can memorise its rows");
        project.refuse("run", "cross_validation(m)");
    }
}

#[test]
fn scores_that_differ_only_in_their_last_bits_are_still_ranked() {
    // The higher half are the cases, and come first.
    let scores: Vec<f64> = (0..100).rev().map(|step| f64::from_bits(0.5_f64.to_bits() + step)).collect();
    let cases: Vec<bool> = (0..100).map(|row| row < 50).collect();
    assert_eq!(prespec::stats::auc(&cases, &scores, &[1.0; 100]), Some(1.0));
}

#[test]
fn merged_copies_meet_the_same_penalty() {
    // A table that repeats rows has nothing to merge, while a view that repeats them has.
    let text =
        "dataset d { read \"d.csv\" }\noutcome o { positive = y == 1 }\nscenario s = [x]\nmodel m = logistic(c = 0.1)";
    let study = prespec::lang::compile(text, &prespec::plan::registry(), &[]).unwrap();
    let prespec::lang::ModelKind::Learner(learner) = &study.models["m"].kind else { panic!("it is not fitted") };
    let impute = study.models["m"].procedure.call("impute");
    let frame =
        Frame { rows: 6, features: vec![Feature { scale: Scale::Number, values: (0..6).map(f64::from).collect() }] };
    let outcome = prespec::stats::Outcome::Binary(vec![false, true, false, false, true, true]);
    let drawn = [0, 0, 0, 1, 2, 2, 4, 5, 5];
    let subjects = &Subjects { outcome, weight: vec![10.0, 20.0, 30.0, 10.0, 50.0, 20.0], person: None }.select(&drawn);
    let scores = |view: View| {
        let preparation = &Preparation::learn(view, subjects, &[Term::Plain(0)], impute, &[], Seed(1)).unwrap();
        Lesson { view, subjects, preparation, seed: Seed(1) }.fit(learner).unwrap().scores(view).values
    };
    let merged = scores(View { frame: &frame, rows: &drawn });
    let copied = Frame { rows: drawn.len(), features: vec![frame.features[0].compact(&drawn)] };
    let repeated = scores(View { frame: &copied, rows: &every_row(drawn.len()) });
    merged.into_iter().zip(repeated).for_each(|(merged, repeated)| assert_near(merged, repeated, 1e-9));
}
