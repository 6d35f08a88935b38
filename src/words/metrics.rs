//! The metrics' names, each with its label.

/// In the order of the tables.
pub const DISCRIMINATION: &[(&str, &str)] = &[
    ("auc", "AUC"),
    ("c_index", "Harrell's C"),
    ("uno_c", "Uno's C"),
    ("average_precision", "Average precision"),
    ("brier", "Brier score"),
];
pub const CALIBRATION: &[(&str, &str)] = &[("citl", "CITL"), ("slope", "Calibration slope"), ("oe_ratio", "O:E ratio")];
pub const CLASSIFICATION: &[(&str, &str)] = &[
    ("sensitivity", "Sensitivity"),
    ("specificity", "Specificity"),
    ("ppv", "PPV"),
    ("npv", "NPV"),
    ("accuracy", "Accuracy"),
    ("f1", "F1 score"),
    ("mcc", "MCC"),
];

pub fn metric_label(name: &str) -> Option<&'static str> {
    let mut all = [DISCRIMINATION, CALIBRATION, CLASSIFICATION].into_iter().flatten();
    all.find(|(own, _)| *own == name).map(|(_, label)| *label)
}
