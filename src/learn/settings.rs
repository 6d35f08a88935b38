//! The settings of `procedure`.

use crate::schema::Fallback::{Absent, Number, Required, Word};
use crate::schema::{Declaration, Kind, Setting};

pub const PROCEDURE: &[Setting] = &[
    Setting::new("impute", Kind::Call(IMPUTE), Word("median_mode"), "how missing predictors are filled in"),
    Setting::new(
        "select",
        Kind::List(&Kind::Call(SELECT)),
        Absent,
        "the steps that choose among the predictors, in order",
    ),
    Setting::new("tuning", Kind::Call(TUNING), Word("cv"), "how candidates of `tune` and `best` are scored"),
    Setting::new(
        "calibrate",
        Kind::Call(CALIBRATE),
        Word("none"),
        "how scores are turned into calibrated probabilities",
    ),
    Setting::new(
        "threshold",
        Kind::Either(&[Kind::Between(0.0, 1.0), Kind::Call(THRESHOLD)]),
        Absent,
        "the probability from which a row is flagged, or the rule that chooses it",
    ),
    Setting::new(
        "outer_folds",
        Kind::Whole(2, 1000),
        Absent,
        "the number of folds that validate the whole procedure where there is no test partition, 10 unless set",
    ),
];

const IMPUTE: &[Declaration] = &[
    Declaration { name: "median_mode", summary: "the median of a number, or the most common level", settings: &[] },
    Declaration {
        name: "multiple",
        summary: "multiple imputation by chained equations",
        settings: &[
            Setting::new("m", Kind::Whole(2, 500), Number(20.0), "the number of imputations"),
            Setting::new(
                "rounds",
                Kind::Whole(1, 100),
                Number(10.0),
                "the number of passes over the incomplete predictors",
            ),
        ],
    },
];

const SIGNIFICANCE: &[Setting] =
    &[Setting::new("p", Kind::Between(0.0, 1.0), Number(0.05), "the p-value that a term must fall below")];

const SELECT: &[Declaration] = &[
    Declaration { name: "univariable", summary: "a score test of each term alone", settings: SIGNIFICANCE },
    Declaration {
        name: "missing_below",
        summary: "a limit on missing values",
        settings: &[Setting::new(
            "share",
            Kind::Above(0.0, 1.0),
            Required,
            "the share missing that a term must stay below",
        )],
    },
    Declaration { name: "forward", summary: "forward selection by score tests", settings: SIGNIFICANCE },
];

const TUNING: &[Declaration] = &[Declaration {
    name: "cv",
    summary: "cross-validation stratified by outcome",
    settings: &[
        Setting::new("folds", Kind::Whole(2, 1000), Number(5.0), "the number of folds"),
        Setting::new(
            "metric",
            Kind::Word(&["auc", "average_precision", "brier", "c_index", "uno_c"]),
            Word("auc"),
            "the measure whose mean over the folds decides",
        ),
        Setting::new("repeats", Kind::Whole(1, 1000), Number(1.0), "how often the folds are drawn afresh"),
    ],
}];

const CALIBRATE: &[Declaration] = &[
    Declaration { name: "none", summary: "the learner's own probabilities", settings: &[] },
    Declaration { name: "sigmoid", summary: "a logistic regression of the outcome on the score", settings: &[] },
];

const ON: Setting = Setting::new(
    "on",
    Kind::Word(&["held_out", "fit"]),
    Word("held_out"),
    "the predictions that choose it: those of rows that the model did not learn from, or of its own rows",
);

const TARGET: &[Setting] = &[Setting::new("at_least", Kind::Above(0.0, 1.0), Required, "the share to reach"), ON];

const THRESHOLD: &[Declaration] = &[
    Declaration { name: "sensitivity", summary: "the highest threshold that reaches a sensitivity", settings: TARGET },
    Declaration { name: "specificity", summary: "the lowest threshold that reaches a specificity", settings: TARGET },
    Declaration {
        name: "youden",
        summary: "the threshold with the largest sum of sensitivity and specificity",
        settings: &[ON],
    },
];
