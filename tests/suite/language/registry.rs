//! Learners, analyses and settings of every kind, with no code behind them.

use prespec::schema::Fallback::{self, Absent, Number, Required};
use prespec::schema::Kind::{self, *};
use prespec::schema::{Declaration, Registry, Setting};

macro_rules! settings {
    ($($name:ident: $kind:expr, $fallback:expr);*) => {
        &[$(Setting { name: stringify!($name), kind: $kind, fallback: $fallback, help: "a setting" }),*]
    };
}

macro_rules! calls {
    ($($name:ident($($settings:tt)*))*) => {
        &[$(Declaration { name: stringify!($name), summary: "a call", settings: settings!($($settings)*) }),*]
    };
}

const POSITIVE: Kind = Between(0.0, f64::INFINITY);
const SHARE: Kind = Between(0.0, 1.0);
const COUNT: Kind = Whole(1, 100_000);
const MODELS: Kind = List(&Model);

const LEARNERS: &[Declaration] = calls! {
    logistic(c: POSITIVE, Absent; l1: Within(0.0, 1.0), Number(0.0))
    lda()
    cox(c: POSITIVE, Absent)
    svm(c: POSITIVE, Number(1.0); gamma: POSITIVE, Absent)
    forest(
        trees: COUNT, Number(500.0); depth: Either(&[COUNT, Word(&["none"])]), Fallback::Word("none");
        min_leaf: COUNT, Number(1.0); features: Either(&[SHARE, COUNT, Word(&["sqrt"])]), Fallback::Word("sqrt")
    )
    boosting(
        trees: COUNT, Number(100.0); depth: COUNT, Number(3.0); rate: SHARE, Number(0.1); l2: POSITIVE, Absent;
        min_weight: POSITIVE, Absent; rows: Above(0.0, 1.0), Absent; columns: Above(0.0, 1.0), Absent
    )
    symmetric_boosting(trees: COUNT, Absent; depth: COUNT, Absent; rate: SHARE, Absent; l2: POSITIVE, Absent)
    mlp(
        layers: List(&COUNT), Fallback::Numbers(&[32.0]); l2: POSITIVE, Absent; rate: SHARE, Absent;
        epochs: COUNT, Absent; batch: COUNT, Absent
    )
    easy_ensemble(model: Learner, Required; members: COUNT, Number(10.0))
};

const ANALYSES: &[Declaration] = calls! {
    compare(
        against: Either(&[Model, Scenario]), Absent; pairs: List(&MODELS), Absent;
        test: Word(&["bootstrap", "delong"]), Fallback::Word("bootstrap"); adjust: Word(&["holm", "none"]), Absent
    )
    missingness(by: Column, Absent)
    characteristics(by: Column, Absent)
    calibration(width: SHARE, Absent; min_rows: COUNT, Absent; raw: Logical, Fallback::Logical(false))
    subgroups(model: Model, Required; by: List(&Column), Required)
    ablation(model: Model, Required; drop: Map(&List(&Column)), Required)
    refit(model: Model, Required; under: List(&Variant), Required)
    shap(model: Model, Required; background: COUNT, Absent; explain: COUNT, Absent; permutations: COUNT, Absent)
    decision_curve(models: MODELS, Required; from: SHARE, Absent; to: SHARE, Absent)
    odds_ratios(scenario: Scenario, Required; on: Condition, Absent)
    cross_validation(folds: COUNT, Absent; repeats: COUNT, Absent)
    ensemble_size(models: MODELS, Required; up_to: COUNT, Absent)
    sample_size(model: Model, Required; expected_auc: SHARE, Absent)
    optimism(model: Model, Required; replicates: COUNT, Absent)
    instability(model: Model, Required; replicates: COUNT, Absent)
    leave_one_out(model: Model, Required; by: Column, Required)
};

const PROCEDURE: &[Setting] = settings! {
    impute: Call(calls!(median_mode() multiple(m: COUNT, Number(20.0)))), Fallback::Word("median_mode");
    select: List(&Call(calls!(univariable(p: SHARE, Number(0.05)) missing_below(share: SHARE, Required)))), Absent;
    tuning: Call(calls!(cv(folds: COUNT, Number(5.0); metric: Word(&["auc", "brier"]), Fallback::Word("auc")))),
        Fallback::Word("cv");
    calibrate: Call(calls!(none() sigmoid())), Fallback::Word("none");
    threshold: Either(&[SHARE, Call(calls!(youden(on: Word(&["fit"]), Absent) sensitivity(least: SHARE, Required)))]),
        Absent
};

const READ: &[Setting] = settings!(sheet: Either(&[COUNT, Text]), Absent; missing: List(&Text), Absent);

pub fn registry() -> Registry {
    Registry {
        learners: LEARNERS.iter().collect(),
        analyses: ANALYSES.iter().collect(),
        procedure: PROCEDURE,
        read: READ,
    }
}
