//! Which rows an `easy_ensemble`'s members learn from, and how their scores combine.

use prespec::kernels::Matrix;
use prespec::learn::{Error, Fitted, Sigmoid};

use super::Table;
use crate::project::assert_all_near;

/// The rows of each member's sample, which a nearest-neighbour member stores.
fn samples(cases: impl Fn(usize) -> bool, person: Option<Vec<u32>>) -> Vec<Vec<usize>> {
    let table = Table::new(Matrix::from_fn(120, 1, |row, _| row as f64), (0..120).map(cases).collect());
    let stored = serde_json::to_value(Table { person, ..table }.model("easy_ensemble(knn(), members = 60)")).unwrap();
    let rows = |member: &serde_json::Value| {
        member["model"]["knn"]["rows"].as_array().unwrap().iter().map(|row| row.as_f64().unwrap() as usize).collect()
    };
    stored["easy_ensemble"]["members"].as_array().unwrap().iter().map(rows).collect()
}

#[test]
fn a_member_has_all_of_the_rarer_class_and_as_many_of_the_other() {
    for cases_are_rarer in [true, false] {
        let samples = samples(|row| (row < 20) == cases_are_rarer, None);
        assert!(samples.iter().all(|rows| rows.len() == 40 && rows[19] == 19 && rows.is_sorted_by(|a, b| a < b)));
        assert!((20..120).all(|row| samples.iter().any(|rows| rows.contains(&row))));
    }
}

#[test]
fn a_member_has_whole_persons() {
    for rows in samples(|row| row < 30 && row % 3 == 0, Some((0..120).map(|row| 900 - row / 3).collect())) {
        assert!(rows.len() == 60 && rows[29] == 29);
        assert!(rows.chunks(3).all(|rows| rows[0] % 3 == 0 && rows[2] == rows[0] + 2));
    }
}

#[test]
fn the_score_is_the_mean_of_the_members() {
    let table = Table::simulated(300, 4, 1);
    for model in ["easy_ensemble(lda(), members = 5)", "easy_ensemble(svm(), members = 5)"] {
        let model = table.model(model);
        let members = model.member_scores(&table.x).unwrap();
        assert!(members.len() == 5 && members[0] != members[1]);
        let mean = |row: usize| members.iter().map(|scores| scores[row]).sum::<f64>() / 5.0;
        assert_all_near(&model.scores(&table.x), &(0..300).map(mean).collect::<Vec<_>>(), 1e-15);
    }
}

/// With balanced classes, a member's sample is every row.
#[test]
fn an_svm_member_is_calibrated_on_its_own_sample() {
    let (table, unseen) = (Table::simulated(400, 4, 1), Table::simulated(100, 4, 2));
    let of = |class| (0..400).filter(|&row| table.cases()[row as usize] == class).take(100).collect::<Vec<u32>>();
    let table = table.rows(&[of(true), of(false)].concat());
    let machine = table.model("svm()");
    let sigmoid = Sigmoid::fit(&machine.scores(&table.x), table.cases(), &table.weight).unwrap();
    let mut expected = machine.scores(&unseen.x);
    sigmoid.apply(&mut expected);
    assert_all_near(&table.scores("easy_ensemble(svm(), members = 1)", &unseen.x), &expected, 1e-12);
}

#[test]
fn forest_members_score_their_own_rows_out_of_bag() {
    let mut table = Table::simulated(1000, 8, 1).unweighted();
    table.x = Table::simulated(1000, 8, 2).x;
    let model = table.model("easy_ensemble(forest(trees = 50), members = 4)");
    let of_cases = |scores: Vec<f64>| {
        scores.iter().zip(table.cases()).map(|(score, &case)| score * f64::from(case)).sum::<f64>()
            / table.outcome.events() as f64
    };
    assert!(of_cases(model.scores(&table.x)) > 0.75);
    assert_all_near(&[of_cases(model.own_scores(&table.training()))], &[0.5], 0.04);
}

#[test]
fn an_ensemble_of_ensembles_is_refused() {
    let refusal = Table::simulated(100, 4, 1).try_model("easy_ensemble(easy_ensemble(lda()))");
    assert!(matches!(refusal, Err(Error::Unfit { learner: "easy_ensemble", .. })));
}
