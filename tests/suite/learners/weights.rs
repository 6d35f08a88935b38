//! What a row's weight means.

use prespec::learn::learners::traits;

use super::{EVERY, Table, call, greatest_difference};
use crate::project::{Project, assert_all_near};

#[test]
fn a_row_of_zero_weight_adds_nothing() {
    let (mut table, unseen) = (Table::simulated(400, 7, 1), Table::simulated(100, 7, 2));
    for row in (0..400).step_by(4) {
        (table.weight[row], table.x[(row, 0)]) = (0.0, 1e6);
    }
    let kept: Vec<u32> = (0..400).filter(|row| row % 4 != 0).collect();
    for model in EVERY {
        let (stored, _, own) = table.everything(model, &unseen.x);
        let (stored_without, left_out, own_without) = table.rows(&kept).everything(model, &table.x);
        assert!(stored == stored_without, "{model}");
        let mut expected = left_out;
        kept.iter().zip(own_without).for_each(|(&row, score)| expected[row as usize] = score);
        assert!(own == expected, "{model}");
    }
}

#[test]
fn weights_count_just_where_a_learner_says_so() {
    let table = Table::simulated(300, 7, 1);
    for model in EVERY {
        let change = greatest_difference(&table.scores(model, &table.x), &table.unweighted().scores(model, &table.x));
        assert!(if traits(&call(model)).uses_weights { change > 0.01 } else { change == 0.0 }, "{model}: {change}");
    }
}

/// Left out: what draws rows or ignores weights; and Cox, since Efron's rule takes a repeated event for a tie.
#[test]
fn a_whole_weight_acts_as_repeated_rows() {
    let mut table = Table::simulated(600, 8, 4);
    table.weight = (0..600).map(|row| f64::from(1 + row % 4)).collect();
    let rows: Vec<u32> = (0..600).flat_map(|row| vec![row; 1 + row as usize % 4]).collect();
    let repeated = table.rows(&rows).unweighted();
    for (model, tolerance) in [
        ("logistic()", 1e-9),
        ("logistic(c = 0.1)", 1e-9),
        ("logistic(c = 0.1, l1 = 0.5)", 1e-9),
        ("lda()", 1e-12),
        // Each fit stops within 0.001 of the conditions for the optimum.
        ("svm()", 5e-3),
        ("boosting(trees = 50)", 0.0),
        ("symmetric_boosting(trees = 50)", 0.0),
        ("mlp(layers = [9], l2 = 1, epochs = 20, rate = 0.01, batch = 2000)", 1e-5),
    ] {
        let change = greatest_difference(&table.scores(model, &table.x), &repeated.scores(model, &table.x));
        assert!(change <= tolerance, "{model}: {change}");
    }
}

/// Through the whole program, since it is the procedure that scales the weights.
#[test]
fn the_unit_of_the_weights_changes_no_prediction() {
    for timed in [false, true] {
        let suits = |model: &&str| traits(&call(model)).uses_weights && traits(&call(model)).time_to_event == timed;
        let line = |(index, model)| format!("model m{index} = {model}\n");
        let models: String = EVERY.into_iter().filter(suits).enumerate().map(line).collect();
        let predictions = |unit: f64| {
            let lines = format!(
                "survey {{ weight = weight * {unit} }}\nsplit {{ test later = wave == 4 }}\n\
                 procedure {{ calibrate = sigmoid }}\n{models}"
            );
            let project = Project::simulated(500, &lines);
            if timed {
                project.edit("a.study", "positive = y == 1", "time = x3, event = y == 1, horizon = 3");
                project.edit("a.study", "x3, colour]", "colour]");
                project.edit("a.study", "procedure { calibrate = sigmoid }", "");
            }
            project.run("");
            let text = project.read("out/private/predictions.csv");
            let place = text.lines().next().unwrap().split(',').position(|name| name == "probability").unwrap();
            text.lines().skip(1).map(|line| line.split(',').nth(place).unwrap().parse().unwrap()).collect::<Vec<f64>>()
        };
        let (small, large) = (predictions(0.003), predictions(7000.0));
        assert!(small.len() >= 125 * models.lines().count());
        assert_all_near(&small, &large, 1e-6);
    }
}
