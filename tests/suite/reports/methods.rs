//! The methods text follows the study: changing any one setting changes it.

use prespec::data::read::Sources;
use prespec::engine::{self, Store};
use prespec::plan::{self, Checked, Plan};

use super::fixture::Report;
use crate::project::{Project, simulated};

/// In this process, since the binary would also draw each run's PNGs.
fn methods(project: &Project, text: &str) -> String {
    let cache = project.path("cache");
    let sources = Sources::local(&project.path("a.study"), &cache).unwrap();
    let checked = plan::compile(text, &[]).and_then(|study| Checked::new(&study, &sources, false));
    let checked = checked.unwrap_or_else(|problems| panic!("{text}\n{problems:?}"));
    let plan = Plan::new(&checked).unwrap_or_else(|problems| panic!("{text}\n{problems:?}"));
    let run = engine::run(&plan.graph, &Store::open(&cache).unwrap(), &Default::default(), &()).unwrap();
    let report = Report::of(&serde_json::to_value(plan.collect(&run).unwrap().results).unwrap());
    let text = report.text("report.md");
    text[text.find("\n## Methods\n").unwrap()..text.find("\n## Results\n").unwrap()].to_owned()
}

/// Each `«a¦b»` is a setting that is `a`, and in one run `b`.
fn assert_each_change_shows(study: &str) {
    let project = Project::new("").file("data.csv", simulated(300));
    let version = |changed: usize| -> String {
        let pieces = study.split(['«', '»']).enumerate();
        pieces.map(|(index, piece)| piece.split('¦').nth(usize::from(index == changed)).unwrap()).collect()
    };
    let base = methods(&project, &version(usize::MAX));
    let changes = study.split(['«', '»']).enumerate().skip(1).step_by(2);
    let unseen: Vec<_> = changes.filter(|(index, _)| methods(&project, &version(*index)) == base).collect();
    assert!(unseen.is_empty(), "the methods do not show {unseen:?} in {study}");
}

const START: &str = r#"
dataset people { read "data.csv", id = id }
outcome ill { positive = y == 1 }
scenario all = [x1, x2, colour]
intervals = bootstrap(replicates = 20)
"#;

#[test]
fn the_data_and_the_design() {
    assert_each_change_shows(
        r#"
        study "S" { seed = «1¦2», suppress_below = «10¦5» }
        dataset people { read "data.csv", id = id«¦, person = id»«¦, missing [4] in [x1]» }
        survey { weight = «weight¦x3», strata = «colour¦site»«¦, cluster = id» }
        cohort { «include¦exclude» "some" when x3 > «2.5¦2» }
        outcome ill { positive = «y == 1¦y == 0»«¦, negative = y == 0» }
        scenario all = [«x1¦x3», spline(x2, knots = «3¦4»)«¦, interaction(x1, colour)»]
        split { test later = wave == «4¦3», calibration = random(«0.3¦0.4»«¦, by = [ill]») }
        intervals = rao_wu(replicates = «20¦30»)
        procedure { calibrate = sigmoid }
        model m = logistic()
        "#,
    );
    assert_each_change_shows(
        r#"
        dataset people { read "data.csv", id = id }
        outcome ill { time = «x3¦weight», event = y == «1¦0», horizon = «3¦2»«¦, competing = y == 0 and site == 1» }
        scenario all = [x1, x2]
        «¦survey { cluster = site }»
        study "S" { data = «private¦public» }
        procedure { outer_folds = «2¦3» }
        model m = cox(«¦c = 1»)
        "#,
    );
}

#[test]
fn the_procedure() {
    assert_each_change_shows(&format!(
        "{START}
        split {{ test later = wave == 4 }}
        procedure {{
          impute = multiple(m = «2¦3», rounds = «1¦2»)
          select = [missing_below(«0.5¦0.6»), univariable(p = «0.5¦0.6»), forward(p = «0.5¦0.6»)]
          tuning = cv(folds = «2¦3», metric = «auc¦brier», repeats = «1¦2»)
          calibrate = «none¦sigmoid»
          threshold = «sensitivity¦specificity»(«0.8¦0.7», on = «held_out¦fit»)
        }}
        model a = logistic(c = tune(0.1, «1¦2»)«¦, l1 = 0.5»)
        model b = «lda()¦naive_bayes()» {{ impute = «median_mode¦multiple(m = 2)», threshold = «0.2¦youden» }}
        model c = «risk¦score»(x1 / 5)
        model d = risk(x1 / «5¦6»)"
    ));
}

#[test]
fn every_setting_of_every_learner() {
    let models = [
        "svm(c = «1¦2», gamma = «0.1¦0.2»)",
        "forest(trees = «2¦3», depth = «2¦none», min_leaf = «5¦6», features = «1¦sqrt»)",
        "boosting(trees = «2¦3», depth = «2¦3», rate = «0.1¦0.2», l2 = «1¦2», min_weight = «1¦2», rows = «1¦0.5», columns = «1¦0.5»)",
        "symmetric_boosting(trees = «2¦3», depth = «2¦3», rate = «0.1¦0.2», l2 = «1¦2»)",
        "mlp(layers = «[2]¦[2, 2]», l2 = «0.1¦0.2», rate = «0.01¦0.02», epochs = «1¦2», batch = «64¦32»)",
        "easy_ensemble(logistic(c = «1¦2»), members = «2¦3»)",
    ];
    for model in models {
        assert_each_change_shows(&format!("{START}split {{ test later = wave == 4 }}\nmodel m = {model}"));
    }
}

#[test]
fn every_setting_of_every_analysis() {
    let analyses = [
        "characteristics(by = «wave¦site», variables = [«x1¦x2»])",
        "missingness(by = «wave¦site», variables = [«x1¦x2»])",
        "odds_ratios(«all¦less», on = wave < «4¦3»)",
        "compare(against = «m¦less», test = «bootstrap¦delong», adjust = «holm¦none»)",
        "compare(pairs = [«[m, e]¦[e, m]»])",
        "calibration(«m¦e», width = «0.2¦0.25», min_rows = «10¦12», raw = «false¦true», scenario = «all¦less»)",
        "decision_curve([«m¦e»], from = «0.1¦0.2», to = «0.4¦0.5»)",
        "subgroups(«m¦e», by = [«colour¦site»])",
        "refit(«m¦e», under = [«v¦w»])",
        "ablation(«m¦e», drop = { «a¦b»: [«x1¦x2»] }, scenario = all)",
        "shap(«m¦e», background = «2¦3», explain = «2¦3», permutations = «1¦2»)",
        "sample_size(m, expected_auc = «0.7¦0.8»«¦, prevalence = 0.2»)",
        "sample_size(m, expected_r_squared = «0.1¦0.2»)",
        "fairness(«m¦r», by = [colour«¦, site»], reference = { colour: «\"red\"¦\"blue\"» })",
        "recalibration(«r¦m», folds = «2¦3»)",
        "optimism(m, replicates = «20¦21», scenario = «all¦less»)",
        "instability(m, replicates = «20¦21», scenario = «all¦less»)",
        "leave_one_out(m, by = «site¦wave», scenario = «all¦less»)",
        "cross_validation(folds = «2¦3», repeats = «1¦2»)",
        "ensemble_size([e], up_to = «2¦3», folds = «2¦3», repeats = «1¦2»)",
    ];
    let models = "scenario less = [x1]\nsplit { test later = wave == 4 }\nmodel m = logistic()\nmodel r = risk(x1 / 5)\n\
                  model e = easy_ensemble(lda(), members = 2)\n\
                  variant v { cohort { include when id > 9 } }\nvariant w { cohort { include when id > 19 } }";
    for declaration in plan::registry().analyses {
        assert!(analyses.iter().any(|call| call.starts_with(declaration.name)), "add `{}`", declaration.name);
    }
    for analysis in analyses {
        assert_each_change_shows(&format!("{START}{models}\nanalysis a = {analysis}"));
    }
}
