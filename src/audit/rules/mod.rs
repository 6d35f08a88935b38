//! The list of rules: errors, then warnings, then notes. Each is the file of its name.

pub use sentinel_codes::sentinels;

use super::Rule;

mod borderline_excluded;
mod collapsed_probabilities;
mod complete_case_loss;
mod design_predictor;
mod dichotomised_predictor;
mod duplicate_rows;
mod few_test_events;
mod grid_edge;
mod ignored_design;
mod informative_missingness;
mod miscalibration;
mod mostly_imputed;
mod near_perfect_predictor;
mod outcome_leakage;
mod outcome_unknown;
mod partition_overlap;
mod sentinel_codes;
mod separation;
mod small_sample;
mod stepwise_selection;
mod subsample_weight;
mod threshold_on_fit;
mod unadjusted_multiplicity;
mod uncalibrated_resampling;
mod unseen_level;
mod unweighted_learner;
mod zero_weight;

pub const RULES: &[&Rule] = &[
    &outcome_leakage::RULE,
    &design_predictor::RULE,
    &zero_weight::RULE,
    &uncalibrated_resampling::RULE,
    &partition_overlap::RULE,
    &outcome_unknown::RULE,
    &unweighted_learner::RULE,
    &ignored_design::RULE,
    &subsample_weight::RULE,
    &near_perfect_predictor::RULE,
    &informative_missingness::RULE,
    &sentinel_codes::RULE,
    &complete_case_loss::RULE,
    &borderline_excluded::RULE,
    &duplicate_rows::RULE,
    &unseen_level::RULE,
    &mostly_imputed::RULE,
    &small_sample::RULE,
    &few_test_events::RULE,
    &stepwise_selection::RULE,
    &threshold_on_fit::RULE,
    &unadjusted_multiplicity::RULE,
    &separation::RULE,
    &collapsed_probabilities::RULE,
    &miscalibration::RULE,
    &dichotomised_predictor::RULE,
    &grid_edge::RULE,
];
