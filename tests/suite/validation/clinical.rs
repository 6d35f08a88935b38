//! The two clinical studies in `../shared/design`, as they are written, against R.

use serde_json::json;

use super::row;
use crate::project::{Project, assert_near, at, expected, number, shared};

fn design(name: &str) -> Project {
    let project = Project::new(&std::fs::read_to_string(shared(&format!("design/{name}.study"))).unwrap());
    project.edit("a.study", "../data/clinical", shared("data/clinical").to_str().unwrap());
    project
}

#[test]
#[ignore = "needs ../shared"]
fn gusto_equals_r() {
    let (results, expected) = (design("heart_attack").results(), &expected()["gusto"]);
    let found = at(&results, "models.admission.full.coefficients").as_object().unwrap();
    assert_eq!(found.len(), expected["coefficients"].as_object().unwrap().len());
    for (name, value) in found {
        let in_r = match name.as_str() {
            "intercept" => "(Intercept)".to_owned(),
            "low_pressure" => "pmin(sysbp, 120)".to_owned(),
            "fast_pulse" => "pmax(pulse - 50, 0)".to_owned(),
            other => other.replace('=', ""),
        };
        assert_near(value.as_f64().unwrap(), number(&expected["coefficients"], &in_r), 1e-5);
    }
    for metric in ["auc", "brier"] {
        let apparent = number(row(&results, "corrected.rows", json!({"metric": metric})), "apparent");
        assert_near(apparent, number(expected, &format!("apparent_{metric}")), 1e-6);
    }
    for (region, auc) in expected["leave_one_region_out_auc"].as_object().unwrap() {
        let found = row(&results, "regions.rows", json!({"level": region, "metric": "auc"}));
        assert_near(number(found, "estimate"), auc.as_f64().unwrap(), 1e-6);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_first_region_of_gusto_is_corrected_as_in_r() {
    let project = design("heart_attack");
    let study = project.read("a.study");
    let rest = "cohort { include \"region 1\" when regl == 1 }\nmodel m = logistic()\nanalysis o = optimism(replicates = 200)\n\
        scenario all = [spline(age, knots = 4), sysbp, pulse, sho, hig, dia, hyp, hrt, ttr, sex]";
    project.write("a.study", format!("{}{rest}", study.split_once("scenario").unwrap().0));
    let (results, expected) = (project.results(), &expected()["gusto"]["region_1"]);
    ["n", "events"].iter().for_each(|count| assert_eq!(results["cohort"][count], expected[count]));
    let [auc, slope] = ["auc", "slope"].map(|metric| row(&results, "o.rows", json!({"metric": metric})));
    for knot in 0..4 {
        let found = number(&results, &format!("models.all.m.knots.age.{knot}"));
        assert_near(found, number(expected, &format!("knots.{knot}")), 1e-6);
    }
    assert_near(number(auc, "apparent"), number(expected, "apparent_auc"), 1e-6);
    assert_near(number(auc, "estimate"), number(expected, "corrected_auc"), 0.005);
    assert_near(number(slope, "estimate"), number(expected, "corrected_slope"), 0.02);
}

#[test]
#[ignore = "needs ../shared"]
fn rotterdam_to_gbsg_equals_r() {
    let (results, expected) = (design("breast_cancer").results(), &expected()["breast_cancer"]);
    let names = [
        ("tumour=medium", "size_20_50"),
        ("tumour=large", "size_over_50"),
        ("grade_3", "grade_3"),
        ("log_nodes", "log_nodes"),
    ];
    for (name, in_r) in names {
        let found = number(&results, &format!("models.clinical.cox.coefficients.{name}"));
        assert_near(found, number(&expected["coefficients"], in_r), 1e-5);
    }
    for (metric, in_r, tolerance) in [
        ("slope", "slope", 1e-5),
        ("c_index", "harrell_c", 1e-3),
        ("uno_c", "uno_c", 1e-3),
        ("oe_ratio", "oe_ratio", 1e-3),
    ] {
        let found = number(&results, &format!("performance.external.clinical.cox.{metric}.estimate"));
        assert_near(found, number(expected, in_r), tolerance);
    }
}
