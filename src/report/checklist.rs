//! TRIPOD+AI (Collins et al., BMJ 2024;385:e078378), item by item. The wording here is a paraphrase.

use serde::Serialize;

use super::Manuscript;
use crate::report::escape::file_name;
use crate::results::Results;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Item {
    /// As the statement numbers it, such as `12c`. The items of the abstract run from `A1` to `A13`.
    pub number: &'static str,
    pub asks: &'static str,
    pub state: State,
    /// The anchor of the report's section, where the item applies.
    pub section: String,
    /// The keys of the manuscript that it waits for.
    pub awaits: Vec<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Filled,
    Awaiting,
    NotApplicable,
}

/// When an item applies.
#[derive(Clone, Copy)]
enum When {
    Always,
    Developed,
    Tested,
    /// It needs test outcomes, which a blind run has not seen.
    Measured,
    Updated,
    Clustered,
}

use When::*;

/// Number, when it applies, section, the manuscript's keys, and what it asks.
type Entry = (&'static str, When, &'static str, &'static [&'static str], &'static str);

#[rustfmt::skip]
const ITEMS: &[Entry] = &[
    ("1", Always, "title", &[], "The title names the kind of study, the population and the outcome"),
    ("2", Always, "abstract", &[], "An abstract, by its own checklist"),
    ("3a", Always, "introduction", &["background"], "Clinical context, earlier models and the reason for the study"),
    ("3b", Always, "introduction", &["intended_use"], "Target population, users and place in care"),
    ("3c", Always, "introduction", &["inequalities"], "Known health inequalities"),
    ("4", Always, "objectives", &["objectives"], "Objectives, and whether a model is developed or evaluated"),
    ("5a", Always, "data", &["data_sources"], "Sources of data, their choice and whom they represent"),
    ("5b", Always, "data", &["dates"], "Dates of recruitment and follow-up"),
    ("6a", Always, "eligibility", &["setting"], "Setting, and the number and places of centres"),
    ("6b", Always, "eligibility", &[], "Eligibility"),
    ("6c", Always, "eligibility", &["treatments"], "Treatments, and their handling"),
    ("7", Always, "preparation", &["data_quality"], "Preparation of the data and checks of quality"),
    ("8a", Always, "outcome", &["outcome_assessment"], "The outcome, its horizon and its assessment"),
    ("8b", Always, "outcome", &["outcome_assessors"], "Assessors of a subjective outcome"),
    ("8c", Always, "outcome", &["outcome_blinding"], "Blinding of the outcome's assessment"),
    ("9a", Developed, "predictors", &["predictor_choice"], "Choice of candidate predictors"),
    ("9b", Always, "predictors", &["predictor_measurement"], "Definition, measurement and timing of predictors"),
    ("9c", Always, "predictors", &["predictor_assessors"], "Assessors of subjective predictors"),
    ("10", Always, "sample-size", &["sample_size"], "Sample size, and why it is enough"),
    ("11", Always, "missing-data", &[], "Missing data, and reasons for leaving data out"),
    ("12a", Developed, "partitions", &[], "The use of each part of the data"),
    ("12b", Developed, "models", &[], "Transformation, scaling and coding of predictors"),
    ("12c", Developed, "models", &["model_rationale"], "Types of model, their building, tuning and internal validation"),
    ("12d", Always, "heterogeneity", &[], "Handling of differences between clusters"),
    ("12e", Always, "measures", &[], "Measures and plots of performance, and comparisons"),
    ("12f", Updated, "updating", &[], "Updating of a model after its evaluation"),
    ("12g", Always, "models", &[], "How the evaluated predictions were computed"),
    ("13", Always, "imbalance", &["imbalance_rationale"], "Rebalancing of classes, and recalibration after it"),
    ("14", Always, "fairness", &["fairness"], "Approaches to fairness"),
    ("15", Developed, "output", &["threshold_rationale"], "The model's output, and any threshold"),
    ("16", Tested, "partitions", &["data_differences"], "Differences between development and evaluation data"),
    ("17", Always, "ethics", &["ethics"], "Ethical approval and consent"),
    ("18a", Always, "funding", &["funding"], "Funding, and the funders' role"),
    ("18b", Always, "conflicts", &["conflicts"], "Competing interests"),
    ("18c", Always, "protocol", &["protocol"], "Access to the protocol"),
    ("18d", Always, "registration", &["registration"], "Registration"),
    ("18e", Always, "availability", &["data_availability"], "Availability of the data"),
    ("18f", Always, "availability", &["code_availability"], "Availability of the code"),
    ("19", Always, "involvement", &["public_involvement"], "Involvement of patients and the public"),
    ("20a", Always, "participants", &[], "Flow of participants, outcomes and follow-up"),
    ("20b", Always, "participants", &["dates", "treatments"], "Characteristics of participants, with missing data"),
    ("20c", Tested, "participants", &["development_data"], "Evaluation data beside development data"),
    ("21", Always, "participants", &[], "Participants and events in each analysis"),
    ("22", Developed, "specification", &["model_availability"], "The whole model, and its terms of use"),
    ("23a", Measured, "performance", &[], "Performance with intervals, also in subgroups"),
    ("23b", Clustered, "analysis", &[], "Differences in performance between clusters"),
    ("24", Updated, "analysis", &[], "The updated model and its performance"),
    ("25", Always, "interpretation", &["interpretation"], "Interpretation, fairness included"),
    ("26", Always, "limitations", &["limitations"], "Limitations"),
    ("27a", Developed, "use", &["input_handling"], "Poor or absent inputs in practice"),
    ("27b", Developed, "use", &["user_expertise"], "What users must do and know"),
    ("27c", Always, "future-research", &["future_research"], "Next steps for research"),
    ("A1", Always, "title", &[], "Title"),
    ("A2", Always, "abstract", &["abstract_background"], "Context and motive"),
    ("A3", Always, "abstract", &["abstract_objectives"], "Objectives"),
    ("A4", Always, "abstract", &["abstract_data"], "Sources of data"),
    ("A5", Always, "abstract", &["abstract_setting"], "Eligibility and setting"),
    ("A6", Always, "abstract", &[], "The outcome and its horizon"),
    ("A7", Developed, "abstract", &[], "Types of model, their building and internal validation"),
    ("A8", Measured, "abstract", &[], "Measures of performance"),
    ("A9", Always, "abstract", &[], "Numbers of participants and events"),
    ("A10", Developed, "abstract", &[], "Predictors of the final model"),
    ("A11", Measured, "abstract", &[], "Performance with intervals"),
    ("A12", Always, "abstract", &["abstract_conclusion"], "Interpretation"),
    ("A13", Always, "abstract", &["registration"], "Registration"),
];

/// The 52 main items, then the 13 of the abstract.
pub fn checklist(results: &Results, manuscript: &Manuscript) -> Vec<Item> {
    let mut items: Vec<Item> = ITEMS.iter().map(|entry| item(entry, results, manuscript)).collect();
    if items.iter().any(|item| item.number.starts_with('A') && item.state == State::Awaiting) {
        items[1].state = State::Awaiting;
    }
    items
}

fn item(&(number, when, section, keys, asks): &Entry, results: &Results, manuscript: &Manuscript) -> Item {
    let study = &results.study;
    let kind = match when {
        Updated => "recalibration",
        _ => "leave_one_out",
    };
    let analysis = results.analyses.iter().find(|(_, analysis)| analysis.kind == kind).map(|(name, _)| name);
    let applies = match when {
        Always | Measured => true,
        Developed => study.models.values().any(|model| model.fitted),
        Tested => study.splits.values().any(|split| split.test) || study.models.values().any(|model| !model.fitted),
        Updated | Clustered => analysis.is_some(),
    };
    let section = match analysis {
        Some(name) if section == "analysis" => format!("analysis-{}", file_name(name)),
        _ => section.to_owned(),
    };
    let needed = |key: &str| match key {
        "imbalance_rationale" => study.models.values().any(|model| model.rebalances),
        "threshold_rationale" => study.models.values().any(|model| model.procedure.contains_key("threshold")),
        "development_data" => study.models.values().any(|model| !model.fitted),
        _ => true,
    };
    let awaits: Vec<_> =
        keys.iter().copied().filter(|key| applies && needed(key) && manuscript.get(key).is_none()).collect();
    let unfinished = matches!(when, Measured) && study.blind || section == "title" && study.title.is_none();
    let state = match (applies, unfinished || !awaits.is_empty()) {
        (false, _) => State::NotApplicable,
        (true, true) => State::Awaiting,
        (true, false) => State::Filled,
    };
    Item { number, asks, state, section, awaits }
}
