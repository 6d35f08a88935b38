//! The evidence for each question of PROBAST+AI (Moons et al., BMJ 2025;388:e082505). The questions are paraphrases,
//! and the judgement is the reviewer's: nothing here rates a risk of bias.

use serde::Serialize;
use serde_json::Value;

use super::evidence::Fact::{self, *};
use crate::report::{self, Manuscript};
use crate::results::{Finding, Frozen, Results};
use crate::words::shorten;

#[derive(Serialize)]
pub struct Question {
    /// D is for development and E for evaluation.
    pub number: &'static str,
    pub asks: &'static str,
    /// `mechanically`, `partly` or `human`: how far the study and its results settle it.
    pub answerable: &'static str,
    pub facts: Vec<String>,
    /// The names of the findings that bear on it.
    pub raised: Vec<&'static str>,
    pub not_raised: Vec<&'static str>,
    pub author: Vec<Quotation>,
}

#[derive(Serialize)]
pub struct Quotation {
    /// A key of the manuscript.
    pub key: &'static str,
    pub text: Option<String>,
}

/// Number, question, how answerable, facts, and then findings and keys of the manuscript, parted by spaces.
type Entry = (&'static str, &'static str, &'static str, &'static [Fact], &'static str, &'static str);

#[rustfmt::skip]
const QUESTIONS: &[Entry] = &[
    ("D1.1", "Do the data sources suit the purpose?", "human", &[Sources], "", "data_sources"),
    ("D1.2", "Does the design suit the purpose?", "partly", &[Design], "ignored_design subsample_weight zero_weight unweighted_learner", "setting"),
    ("D1.3", "Do those who remain after selection represent the target population?", "partly", &[Flow], "complete_case_loss borderline_excluded", ""),
    ("D2.1", "Does each predictor mean the same, measured the same way, for everyone?", "partly", &[Preparation], "", "predictor_measurement"),
    ("D2.2", "Were everyone's predictors prepared alike?", "partly", &[Says("One set of expressions and one procedure apply to all rows of a dataset. Work done before the files were read is unseen.")], "sentinel_codes", ""),
    ("D2.3", "Were predictors measured blind to the outcome?", "human", &[], "near_perfect_predictor informative_missingness", "predictor_measurement"),
    ("D2.4", "Will each predictor be known at the moment of use?", "human", &[Predictors], "design_predictor", "intended_use"),
    ("D3.1", "Is the outcome soundly defined and measured?", "human", &[Outcome, Variants], "outcome_unknown borderline_excluded", "outcome_assessment"),
    ("D3.2", "Is it defined and measured alike for everyone?", "partly", &[Says("One rule applies to all rows. D2.1 lists what was renamed or absent in a part of the data.")], "outcome_unknown", ""),
    ("D3.3", "Was the outcome settled independently of the predictors?", "partly", &[Says("D2.4 gives the predictors' source columns, and D3.1 the outcome's rule.")], "outcome_leakage", "outcome_blinding"),
    ("D3.4", "Is the gap between predictors and outcome sensible?", "human", &[Horizon], "", "outcome_assessment"),
    ("D4.1", "Are there enough rows and events?", "partly", &[DevelopmentRows, Says("Riley's minimum is meant for regression; flexible learners may need more.")], "small_sample", "sample_size"),
    ("D4.2", "Are numbers and categories treated soundly?", "partly", &[Step("encode"), Terms], "dichotomised_predictor separation", ""),
    ("D4.3", "Are missing values and censoring treated soundly?", "partly", &[Step("impute"), Censoring], "complete_case_loss informative_missingness mostly_imputed", ""),
    ("D4.4", "Was any class rebalancing followed by recalibration?", "mechanically", &[Rebalancing], "uncalibrated_resampling", ""),
    ("D4.5", "Was overfitting guarded against?", "partly", &[Models, Step("tuning"), Step("select"), Analyses(&["optimism", "instability", "cross_validation"])], "stepwise_selection grid_edge", ""),
    ("E1.1", "Do the evaluation data suit the purpose?", "human", &[Tests], "", "data_sources"),
    ("E1.2", "Does the evaluation design suit the purpose?", "partly", &[Tests, Intervals], "ignored_design", ""),
    ("E1.3", "Do the evaluated people represent the target population?", "partly", &[Says("The steps in D1.3 apply to every partition. The report's first table describes each.")], "complete_case_loss borderline_excluded", ""),
    ("E2.1", "Does each predictor mean the same, measured the same way, for everyone?", "partly", &[Says("As D2.1. The report's first table gives the predictors in each partition.")], "", "data_differences"),
    ("E2.2", "Were everyone's predictors prepared alike?", "partly", &[Says("Test rows pass through the imputation and encoding that were learned in development.")], "unseen_level sentinel_codes", ""),
    ("E2.3", "Were predictors measured blind to the outcome?", "human", &[], "", "predictor_measurement"),
    ("E2.4", "Will each predictor be known at the moment of use?", "human", &[Says("As D2.4."), Given], "design_predictor", ""),
    ("E3.1", "Is the outcome soundly defined and measured?", "human", &[Says("As D3.1.")], "", ""),
    ("E3.2", "Is it defined and measured alike for everyone?", "partly", &[Says("As D3.2."), Rates], "", ""),
    ("E3.3", "Was the outcome settled independently of the predictors?", "partly", &[Says("As D3.3.")], "outcome_leakage", ""),
    ("E3.4", "Is the gap between predictors and outcome sensible?", "human", &[Horizon, Censoring], "", ""),
    ("E4.1", "Is performance measured on rows that the model did not learn from?", "mechanically", &[Tests, Given], "", ""),
    ("E4.2", "Are there enough test rows and events?", "partly", &[TestRows, Range("auc")], "few_test_events", ""),
    ("E4.3", "Are missing values and censoring treated soundly?", "partly", &[Says("As D4.3. The report's first table counts the missing values in each partition.")], "complete_case_loss mostly_imputed", ""),
    ("E4.4", "Did the test rows keep their natural class balance?", "mechanically", &[Says("prespec rebalances only inside a fit, never in a test partition."), Rates], "", ""),
    ("E4.5", "Did the split keep test information out of training?", "partly", &[Says("Test rows cannot reach a fit. Earlier looks at the data are unseen."), Plan], "partition_overlap duplicate_rows", ""),
    ("E4.6", "Did each resample repeat the whole of model building?", "mechanically", &[Says("Each resample that validates a model reruns its whole procedure."), KeptSettings], "", ""),
    ("E4.7", "Were discrimination, calibration and clinical usefulness assessed soundly?", "partly", &[Range("auc"), Range("citl"), Range("slope"), Range("oe_ratio"), Analyses(&["decision_curve"])], "miscalibration collapsed_probabilities threshold_on_fit unadjusted_multiplicity", ""),
];

pub fn questions(
    results: &Results,
    findings: &[Finding],
    frozen: Option<&Frozen>,
    manuscript: &Manuscript,
    json: &Value,
) -> Vec<Question> {
    // A citation that leads nowhere stands as the author wrote it.
    let cited = |text: &str| report::filled(text, json, &results.study).unwrap_or_else(|_| text.to_owned());
    let question = |&(number, asks, answerable, facts, names, keys): &Entry| {
        let (raised, not_raised) =
            names.split_whitespace().partition(|name| findings.iter().any(|own| own.name == *name));
        let quote = |key| Quotation { key, text: manuscript.get(key).map(|text| shorten(cited(text).trim(), 500)) };
        Question {
            number,
            asks,
            answerable,
            facts: facts.iter().flat_map(|fact| fact.sentences(results, frozen)).collect(),
            raised,
            not_raised,
            author: keys.split_whitespace().map(quote).collect(),
        }
    };
    QUESTIONS.iter().map(question).collect()
}
