//! Registry data from its files to a prediction, and the two experiments that show it.

use serde_json::json;

use super::{BINARY, OPEN, predicted, row};
use crate::project::{Project, assert_near, number};

#[test]
fn joins_summaries_dates_and_two_datasets_give_each_row_its_own_values() {
    let study = r#"
dataset here {
  read "stays.csv"
  id = stay
  person = patient
  join "sites.csv" on site
  summarise "labs.csv" on stay { latest = last(value, by = taken, when = taken < admitted) }
  variables { code = beds + latest + days(born, admitted) / 100 }
}
dataset there {
  read "other.csv"
  id = stay
  person = patient
  variables { code = points * 2 }
}
model m = risk(code / 1000)
"#;
    let stays = "stay,patient,site,born,admitted,y\n1,p,A,2020-02-27,2020-03-02,0\n2,p,B,2020-02-27,2021-02-27,1\n\
        3,q,A,2019-12-31,2020-01-01,1\n";
    let labs = "stay,taken,value\n1,2020-03-01,10\n1,2020-02-28,20\n1,2020-03-02,30\n2,2020-03-02,40\n3,2019-12-31,50\n\
        9,2019-01-01,60\n";
    let project = Project::new(&format!("{OPEN}{BINARY}{study}"))
        .file("stays.csv", stays)
        .file("sites.csv", "site,beds\nB,200\nA,100\nC,300\n")
        .file("labs.csv", labs)
        .file("other.csv", "stay,patient,points,y\n1,r,7,0\n");
    project.run("");
    assert_eq!(predicted(&project, "dataset"), ["here", "here", "here", "there"]);
    // 2020 is a leap year.
    for (risk, code) in predicted(&project, "probability").iter().zip([110.04, 243.66, 150.01, 14.0]) {
        assert_near(risk.parse().unwrap(), code / 1000.0, 1e-12);
    }
}

/// The true values are those in `experiments/simulate.rs`, and the margins about three standard errors.
#[test]
fn the_registry_experiment_finds_what_was_simulated() {
    let project = Project::experiment("registry");
    project.edit("a.study", "replicates = 100", "replicates = 20");
    let results = project.results();
    for (name, truth, margin) in [("age", 0.045, 0.017), ("emergency", 0.7, 0.42), ("log_creatinine", 1.4, 0.6)] {
        assert_near(number(&results, &format!("models.admission.full.coefficients.{name}")), truth, margin);
    }
    let cross_validated = number(&results, "performance.cv.admission.full.auc.estimate");
    for table in ["corrected.rows", "hospitals.tables.pooled"] {
        assert_near(number(row(&results, table, json!({"metric": "auc"})), "estimate"), cross_validated, 0.02);
    }
}

#[test]
fn the_follow_up_experiment_finds_what_was_simulated() {
    let project = Project::experiment("follow_up");
    project.edit("a.study", "replicates = 200", "replicates = 20");
    let results = project.results();
    for (name, truth, margin) in [("age", 0.035, 0.02), ("bone_density", -0.5, 0.2), ("earlier_fracture", 0.6, 0.4)] {
        assert_near(number(&results, &format!("models.scan.cox.coefficients.{name}")), truth, margin);
    }
    let ratio = |limit: &str| number(&results, &format!("performance.south.scan.cox.oe_ratio.{limit}"));
    assert!(ratio("lower") < 1.0 && ratio("upper") > 1.0);
}
