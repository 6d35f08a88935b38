//! A saved model, in words for the methods section.

use indexmap::IndexMap;

use crate::learn::Filler;
use crate::tasks::ModelFile;
use crate::words::{list, rounded};

/// What the model is, as a noun phrase for the methods section.
pub fn method(name: &str, file: &ModelFile) -> String {
    let labels = list(file.about.predictors.iter().map(|input| input.label.clone()).collect(), "and");
    let inputs = if file.about.predictors.is_empty() { "no predictor" } else { &labels };
    format!("a model that another study exported as {name}, applied unchanged to {inputs}")
}

/// The steps that the file brings with it, in sentences for the methods section.
pub fn sentences(file: &ModelFile) -> IndexMap<String, String> {
    let filler = match file.fit.encoder.filler {
        Filler::Typical(_) => "its median or most common level in the data",
        Filler::Conditional(_) => {
            "its expected value given the participant's other predictors, as learned from the data"
        }
    };
    let impute = format!("A missing predictor was replaced by {filler} on which the existing model was developed.");
    let threshold = file.about.finish.threshold.map(|threshold| {
        let rounded = rounded(threshold, 4);
        format!(
            "A participant was classed as positive when their predicted risk was at or above {rounded}, \
             the threshold that came with the existing model."
        )
    });
    let steps = [("impute", Some(impute)), ("threshold", threshold)];
    steps.into_iter().filter_map(|(step, sentence)| Some((step.to_owned(), sentence?))).collect()
}
