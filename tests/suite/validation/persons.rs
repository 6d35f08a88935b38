//! A person's rows stay together.

use std::collections::HashMap;
use std::fmt::Write;
use std::io::read_to_string;

use prespec::kernels::Seed;
use prespec::learn::{Subjects, folds};
use prespec::stats::Outcome;
use rand::RngExt;
use serde_json::json;

use super::{BINARY, OPEN, predicted, row};
use crate::project::{Project, assert_near, number, shared};

/// A coin decides each person's outcome, and the only predictor is who they are. So the nearest neighbour is right
/// exactly where a person is on both sides.
fn assert_apart(persons: &[u32], tolerance: f64) {
    let coin = |person: u32| Seed(1).derive("coin", person as usize).random().random_bool(0.5);
    let mut table = "visit,RANDID,who,turn,y\n".to_owned();
    for (visit, &person) in persons.iter().enumerate() {
        writeln!(table, "{visit},{person},{person},{},{}", visit % 4, u8::from(coin(person))).unwrap();
    }
    let study = "dataset visits { read \"data.csv\", id = visit, person = RANDID }\nscenario all = [who]\n\
        model m = knn(tune(1, 2))\nanalysis folds = cross_validation()\nanalysis turns = leave_one_out(by = turn)\n\
        intervals = bootstrap(replicates = 50)\n";
    let project = Project::new(&format!("{OPEN}{BINARY}{study}")).file("data.csv", table);
    let aucs = |partition: &str| {
        let results = project.results();
        [
            number(&results, &format!("performance.{partition}.all.m.auc.estimate")),
            number(&results, "models.all.m.tuning_score"),
            number(row(&results, "folds.rows", json!({"metric": "auc"})), "estimate"),
            number(row(&results, "turns.tables.pooled", json!({"metric": "auc"})), "estimate"),
        ]
    };
    aucs("cv").into_iter().for_each(|auc| assert_near(auc, 0.5, tolerance));

    project.edit("a.study", "scenario", "split { test some = random(0.3) }\nscenario");
    aucs("some").into_iter().for_each(|auc| assert_near(auc, 0.5, tolerance));
    let mut tested = vec![false; persons.len()];
    predicted(&project, "id").iter().for_each(|visit| tested[visit.parse::<usize>().unwrap()] = true);
    assert_same_within(persons, &tested);

    project.edit("a.study", ", person = RANDID", "");
    assert!(aucs("some").iter().all(|&auc| auc > 0.8), "without `person` the leak must show");

    project.edit("a.study", "id = visit", "id = visit, person = RANDID");
    project.edit("a.study", "random(0.3)", "turn == 0");
    project.refuse("run", "partition_overlap");

    let outcome = Outcome::Binary(persons.iter().map(|&person| coin(person)).collect());
    let subjects = Subjects { outcome, weight: vec![1.0; persons.len()], person: Some(persons.to_vec()) };
    for seed in (0..5).map(Seed) {
        assert_same_within(persons, &folds::folds(&subjects, 10, seed));
        let times = folds::bootstrap(&subjects, seed);
        assert!(times.contains(&0) && times.contains(&2));
        assert_same_within(persons, &times);
    }
}

fn assert_same_within<T: PartialEq>(persons: &[u32], values: &[T]) {
    let mut first = HashMap::new();
    assert!(persons.iter().zip(values).all(|(person, value)| *first.entry(person).or_insert(value) == value));
}

#[test]
fn a_sample_holds_each_row_as_often_as_it_was_drawn() {
    let expected = [vec![4; 2], vec![6; 11], vec![7], vec![9; 8]].concat();
    assert_eq!(folds::copies(&[4, 5, 6, 7, 8, 9, 10], &[2, 0, 11, 1, 0, 8, 0]), expected);
}

#[test]
fn no_person_is_on_both_sides() {
    let persons: Vec<u32> = (0..1200).flat_map(|person| vec![person; 2 + usize::from(person % 3 == 0)]).collect();
    assert_apart(&persons, 0.1);
}

#[test]
#[ignore = "needs ../shared"]
fn no_framingham_participant_is_on_both_sides() {
    let file = std::fs::File::open(shared("data/clinical/framingham_teaching.csv.gz")).unwrap();
    let text = read_to_string(flate2::read::GzDecoder::new(file)).unwrap();
    assert!(text.starts_with("\"RANDID\","));
    let persons: Vec<u32> = text.lines().skip(1).map(|line| line.split(',').next().unwrap().parse().unwrap()).collect();
    assert_apart(&persons, 0.05);
}
