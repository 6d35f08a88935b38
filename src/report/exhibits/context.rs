//! What lets a table or a figure stand alone: whose results it shows, and what its abbreviations mean.

use indexmap::IndexSet;

use crate::report::labels::{label, named, place};
use crate::report::text::{curled, sentence};
use crate::results::{self, Description, Row};

/// Ends the caption of a figure with gaps, which could otherwise pass for the whole picture.
pub const GAPS: &str = " Values that are withheld or undefined are not drawn.";

pub fn lacks_estimate(row: &Row) -> bool {
    row.get("estimate").is_some_and(|estimate| estimate.is_null())
}

const ABBREVIATIONS: &[(&str, &str)] = &[
    ("AUC", "area under the receiver operating characteristic curve"),
    ("CI", "confidence interval"),
    ("CITL", "calibration-in-the-large"),
    ("MCC", "Matthews correlation coefficient"),
    ("NPV", "negative predictive value"),
    ("O:E", "observed to expected events"),
    ("PPV", "positive predictive value"),
    ("SD", "standard deviation"),
    ("SHAP", "Shapley additive explanations"),
];

/// The caption, and then the model, the predictor set and the data that all of these rows share.
pub fn caption(text: &str, rows: &[Row], study: &Description) -> String {
    let shared = |field: &str| {
        let names: IndexSet<&str> = rows.iter().filter_map(|row| results::text(row, field)).collect();
        names.first().copied().filter(|_| names.len() == 1)
    };
    let model = shared("model").filter(|_| study.models.len() > 1).map(|name| named(study, name));
    let scenario = shared("scenario").filter(|name| study.scenarios.len() > 1 && study.scenarios.contains_key(*name));
    let scenario = scenario.map(|name| format!("the predictor set “{}”", label(study, "scenario", name)));
    let subject = [model, scenario].into_iter().flatten().collect::<Vec<_>>().join(" with ");
    // With nothing held out, "the training set" says nothing, and makes a validation read as apparent performance.
    let is_placed = |name: &&str| rows[0].contains_key("model") && !(*name == "fit" && study.splits.is_empty());
    let partition = shared("partition").filter(is_placed).map(|name| place(study, name));
    sentence(&curled(text))
        + &match (subject.as_str(), partition) {
            ("", None) => String::new(),
            ("", Some(partition)) => format!(" Results are from {partition}."),
            (_, None) => format!(" Results are for {subject}."),
            (_, Some(partition)) => format!(" Results are for {subject}, in {partition}."),
        }
}

/// A note that spells out the abbreviations in these texts.
pub fn glossary<'a>(texts: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let apart = |character: char| !character.is_alphanumeric() && character != ':';
    let words: IndexSet<&str> = texts.into_iter().flat_map(|text| text.split(apart)).collect();
    let used = ABBREVIATIONS.iter().filter(|(short, _)| words.contains(short));
    let used: Vec<String> = used.map(|(short, long)| format!("{short}, {long}")).collect();
    (!used.is_empty()).then(|| used.join("; ") + ".")
}
