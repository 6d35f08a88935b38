//! Weights, designs and fits, in cases that can be worked out by hand.

use super::{finding, probabilities, study};
use crate::project::{assert_near, at, number};

const ILL: &str = "outcome ill { positive = y == 1 }\n";

#[test]
fn tuning_scores_are_weighted() {
    let lines = "survey { weight = w }\nsplit { test later = part == 2 }\nscenario first = [a]\nscenario second = [b]\n\
        model m = logistic(c = tune(1, 2))";
    let rows = "1,1,9,4,2\n1,1,1,1,4\n1,0,1,2,1\n1,0,1,3,3\n".repeat(500);
    let results = study(&format!("{ILL}{lines}"), format!("part,y,w,a,b\n{rows}2,1,1,1,1\n2,0,1,2,2\n")).results();
    // Unweighted, they would be 0.5 and 0.75. The folds hold the four kinds of row in nearly equal numbers.
    assert_near(number(&results, "models.first.m.tuning_score"), 0.9, 0.005);
    assert_near(number(&results, "models.second.m.tuning_score"), 0.55, 0.005);
}

#[test]
fn calibration_is_weighted_in_any_unit() {
    // Three copies of 500 cases of weight 1 and 500 non-cases of weight 3. `x` has nothing to do with `y`.
    let row = |row: usize| format!("{},{},{},{}\n", row / 1000, row % 2, 3 - row % 2 * 2, row % 1000 / 2 * 37 % 101);
    let data = format!("part,y,w,x\n{}", (0..3000).map(row).collect::<String>());
    for split in ["test later = part == 2, calibration = part == 1", "test later = part == 2"] {
        // The ensemble's members see as many cases as non-cases, so that only calibration can bring it to 0.25.
        let lines = "let unit = 1\nsurvey { weight = w * unit }\nscenario s = [x]\nprocedure { calibrate = sigmoid }\n\
            model plain = logistic()\nmodel easy = easy_ensemble(plain, members = 2)";
        let project = study(&format!("{ILL}split {{ {split} }}\n{lines}"), &data);
        let [once, scaled] = ["", "--set unit=1024"].map(|arguments| {
            project.run(arguments);
            ["plain", "easy"].map(|model| probabilities(&project, model))
        });
        assert!(once == scaled);
        for risks in once {
            assert_near(risks.chunks(2).map(|pair| 3.0 * pair[0] + pair[1]).sum::<f64>() / 2000.0, 0.25, 0.001);
        }
    }
}

#[test]
fn the_spelling_of_levels_does_not_choose_the_event() {
    for (case, other) in [("dead", "alive"), ("case", "control")] {
        let rows = format!(
            "status,p\n{case},0.9\n{case},0.7\n{case},0.2\n{other},0.6\n{other},0.3\n{other},0.2\n{other},0.1\n"
        );
        let lines = format!(
            "outcome ill {{ positive = status == \"{case}\" }}\nsplit {{ test all = p > 0 }}\nmodel m = risk(p) {{ threshold = 0.6 }}"
        );
        let results = study(&lines, rows).results();
        assert_near(number(&results, "performance.all.given.m.sensitivity.estimate"), 2.0 / 3.0, 1e-15);
        assert_near(number(&results, "performance.all.given.m.specificity.estimate"), 0.75, 1e-15);
    }
}

const SURVEY: &str = "survey { strata = s, cluster = c }\nsplit { test all = s > 0 }\nmodel m = risk(0.2)\n";

#[test]
fn a_stratum_with_one_cluster_is_named() {
    let project = study(&format!("{ILL}{SURVEY}"), "s,c,y\n11,1,1\n11,1,0\n11,2,0\n12,1,1\n12,1,0\n");
    for command in ["check", "run"] {
        project.refuse(command, "stratum 12");
    }
}

#[test]
fn a_domain_keeps_the_clusters_that_it_has_no_member_of() {
    let cluster = |(stratum, cluster, events): (u8, u8, u8)| {
        (0..4).map(move |row| format!("{stratum},{cluster},{}\n", u8::from(row < events)))
    };
    let rows: String = [(1, 1, 1), (1, 2, 3), (2, 1, 2), (2, 2, 0)].into_iter().flat_map(cluster).collect();
    let lines = format!("{ILL}{SURVEY}cohort {{ exclude when s == 2 and c == 2 }}");
    let results = study(&lines, format!("s,c,y\n{rows}")).results();
    let [estimate, se, lower, upper] = ["estimate", "se", "lower", "upper"]
        .map(|part| number(&results, &format!("performance.all.given.m.brier.{part}")));
    assert_near(estimate, 0.34, 1e-12);
    assert_near(se, 0.119, 0.005);
    assert_near((upper - estimate) / se, 4.303, 0.0005);
    assert_eq!((lower, number(&results, "partitions.all.design.degrees_of_freedom")), (0.0, 2.0));
}

#[test]
fn calibration_does_not_depend_on_the_scores_scale() {
    let (scores, cases) = ([-2.0, -1.0, 0.0, 1.0, 2.0], [false, true, false, true, true]);
    let [usual, others @ ..] = [1.0, 1e-9, 1e9].map(|scale| {
        let scores = scores.map(|score| score * scale);
        let sigmoid = prespec::learn::Sigmoid::fit(&scores, &cases, &[1.0; 5]).unwrap();
        let mut probabilities = scores;
        sigmoid.apply(&mut probabilities);
        probabilities
    });
    assert!(usual.is_sorted_by(|a, b| a < b));
    for risks in others {
        risks.iter().zip(usual).for_each(|(&found, expected)| assert_near(found, expected, 1e-6));
        assert_near(prespec::stats::auc(&cases, &risks, &[1.0; 5]).unwrap(), 5.0 / 6.0, 1e-15);
    }
}

#[test]
fn separation_never_passes_for_an_estimate() {
    let lines = "split { test later = part == 2 }\nscenario s = [dose]\nmodel bare = logistic()\n\
        model ridge = logistic(c = 1)\nanalysis odds = odds_ratios(s, on = part == 1)";
    let numbers = "1,0,1\n1,0,2\n1,0,3\n1,1,4\n1,1,5\n1,1,6\n2,0,2\n2,1,5\n";
    let levels = "1,0,low\n1,1,low\n1,0,low\n1,0,mid\n1,1,mid\n1,1,top\n1,1,top\n2,0,low\n2,1,top\n";
    for (rows, term) in [(numbers, "dose"), (levels, "dose=top")] {
        let results = study(&format!("{ILL}{lines}"), format!("part,y,dose\n{rows}")).results();
        assert!(finding(&results, "separation").unwrap().contains("dose"));
        assert!(at(&results, &format!("models.s.bare.coefficients.{term}")).is_null());
        assert!(number(&results, &format!("models.s.ridge.coefficients.{term}")).abs() < 2.0);
        let ratio = at(&results, "analyses.odds.rows").as_array().unwrap().last().unwrap();
        assert!(ratio["separated"] == true && ratio["estimate"].is_null(), "{ratio}");
    }
}
