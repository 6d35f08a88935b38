//! The rows that Riley's criteria ask for, beside those that the study has.

use indexmap::IndexSet;

use super::shared::words::{self, when};
use super::shared::{Fields, MODELS, SCENARIO, entries};
use super::{Analysis, Collect, Request};
use crate::data::{Cohort, Column, Partition, Role};
use crate::lang::{Diagnostic, Study};
use crate::learn::Term;
use crate::results::{self, Heading, Row, View};
use crate::schema::{Declaration, Kind, Setting, Settings};
use crate::stats::Outcome;
use crate::stats::sample_size::{self, Error, Expected, Frequency, SampleSize};
use crate::tasks::{Entry, Planner, Population, Setup};

pub const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "sample_size",
        summary: "Riley's minimum sample sizes for development and for validation",
        settings: &[
            MODELS,
            Setting::optional(
                "expected_auc",
                Kind::Between(0.5, 1.0),
                "the AUC that earlier work leads one to expect, or Harrell's C for a time to event",
            ),
            Setting::optional(
                "expected_r_squared",
                Kind::Between(0.0, 0.9),
                "the Cox–Snell R² expected in development, in place of the one that follows from the AUC",
            ),
            Setting::optional(
                "prevalence",
                Kind::Between(0.0, 1.0),
                "the share of cases that was planned for, or else each partition's own",
            ),
            SCENARIO,
        ],
    },
    tasks: &[],
    blind: true,
    check,
    plan,
};

/// What Riley and colleagues suggest when nothing is known.
pub const UNINFORMED: Expected = Expected::ShareOfMaximum(0.15);

/// How often the outcome happens in these rows of the cohort.
pub fn frequency(cohort: &Cohort, rows: &[u32]) -> Frequency {
    let (count, events) = (rows.len() as f64, cohort.outcome.events_in(rows) as f64);
    match &cohort.outcome {
        Outcome::Binary(_) => Frequency::Binary { prevalence: events / count },
        Outcome::TimeToEvent { time, horizon, .. } => {
            let follow_up: f64 = rows.iter().map(|&row| time[row as usize]).sum();
            Frequency::TimeToEvent { rate: events / follow_up, mean_follow_up: follow_up / count, horizon: *horizon }
        }
    }
}

/// The coefficients that a predictor takes on these rows.
pub fn width(column: &Column, rows: &[u32]) -> usize {
    if column.levels().is_some() { column.select(rows).distinct().saturating_sub(1) } else { 1 }
}

/// A scenario's candidate parameters on these rows, before any selection and without the intercept.
pub fn parameters(population: Population, scenario: &str, rows: &[u32]) -> usize {
    let Setup { predictors, terms, .. } = Setup::new(population, scenario, &[]);
    let width = |feature: usize| width(&population.cohort.columns[&predictors[feature]], rows);
    let count = |term: &Term| match *term {
        Term::Plain(feature) => width(feature),
        Term::Spline { knots, .. } => knots - 1,
        Term::Interaction(first, second) => width(first) * width(second),
    };
    terms.iter().map(count).sum()
}

fn check(settings: &Settings, study: &Study) -> Result<(), Diagnostic> {
    let refuse = |message: &str, hint: &str| Err(Diagnostic::error(None, message).hint(hint));
    let only_validates = entries(settings, study, |_| None)?.iter().all(Entry::is_given);
    if study.has_time() && settings.get("prevalence").is_some() {
        refuse("a time to event has a rate, which is taken from the data, and no prevalence", "remove `prevalence`")
    } else if only_validates && study.has_time() {
        refuse("there is no formula for the size of a validation with a time to event", "remove the analysis")
    } else if only_validates && settings.get("expected_r_squared").is_some() {
        refuse("no model is developed here, so `expected_r_squared` has no use", "give `expected_auc` alone")
    } else if only_validates && settings.get("expected_auc").is_none() {
        refuse("the size of a validation depends on the model's AUC", "write, for example, `expected_auc = 0.75`")
    } else if settings.get("expected_r_squared").and(settings.get("expected_auc")).is_some()
        && (study.has_time() || !study.is_tested())
    {
        refuse("`expected_auc` would have no use beside `expected_r_squared`", "give one of them")
    } else {
        Ok(())
    }
}

fn plan<'a>(Request { settings, .. }: Request<'a>, planner: &mut Planner<'a>) -> Result<Collect<'a>, Diagnostic> {
    let base @ Population { study, cohort, .. } = planner.base;
    let (entries, auc) = (entries(settings, study, |_| None)?, settings.optional_number("expected_auc"));
    let r_squared = settings.optional_number("expected_r_squared").map(Expected::CoxSnell);
    let expected = r_squared.or(auc.map(Expected::Auc)).unwrap_or(UNINFORMED);
    let frequency = |partition: &Partition| {
        let stated = settings.optional_number("prevalence").map(|prevalence| Frequency::Binary { prevalence });
        stated.unwrap_or_else(|| frequency(cohort, &partition.rows))
    };
    let start = |purpose: &str, name: &str, partition: &Partition| {
        let row = Row::new().with("purpose", purpose).with("partition", name).with("n", partition.rows.len());
        row.with("events", cohort.outcome.events_in(&partition.rows))
    };
    let mut rows = Vec::new();
    let scenarios: IndexSet<&str> =
        entries.iter().filter(|entry| !entry.is_given()).map(|entry| entry.scenario.as_str()).collect();
    for (&scenario, fit) in scenarios.iter().filter_map(|scenario| Some((scenario, base.partition(Role::Fit)?))) {
        let parameters = parameters(base, scenario, &fit.rows);
        let size = sample_size::development(frequency(fit), parameters, expected);
        if let Err(error @ Error::RSquared { .. }) = size {
            return Err(Diagnostic::error(None, error.to_string()).hint("expect a lower performance"));
        }
        let row = start("development", "fit", fit).with("scenario", scenario).with("parameters", parameters);
        rows.extend(criteria(row, fit, size));
    }
    // Cross-validation has no rows of its own, but it is where a given model is validated if nothing is held out.
    let has_given = entries.iter().any(Entry::is_given);
    for reported in planner.reported(base).into_iter().filter(|reported| has_given || !reported.is_cross_validated()) {
        if let (Some(auc), Frequency::Binary { prevalence }) = (auc, frequency(reported.partition)) {
            let row = start("validation", reported.name, reported.partition);
            rows.extend(criteria(row, reported.partition, sample_size::validation(prevalence, auc)));
        }
    }
    let method = method(settings, study, expected, &rows, has_given);
    Ok(Box::new(move |_| Ok(present(rows.clone(), method.clone()))))
}

/// A row for each criterion, and one for all of them.
fn criteria(row: Row, partition: &Partition, size: Result<SampleSize, Error>) -> Vec<Row> {
    const ALL: &str = "All criteria";
    let size = match size {
        Ok(size) => size,
        Err(error) => {
            return vec![row.with("criterion", ALL).with("needed", None::<u64>).with("reason", error.to_string())];
        }
    };
    let each = size.criteria.iter().map(|&(criterion, needed)| (criterion.label(), needed)).chain([(ALL, size.rows)]);
    let criterion = |(label, needed): (&str, u64)| {
        let met = if needed <= partition.rows.len() as u64 { "yes" } else { "no" };
        let row = row.clone().with("r_squared", size.r_squared).with("criterion", label).with("needed", needed);
        row.with("met", met).with("reason", None::<String>)
    };
    each.map(criterion).collect()
}

fn method(settings: &Settings, study: &Study, expected: Expected, rows: &[Row], has_given: bool) -> String {
    let has = |purpose: &str| rows.iter().any(|row| row["purpose"] == purpose);
    let assumed = match expected {
        Expected::CoxSnell(r_squared) => format!("a Cox–Snell R² of {r_squared}"),
        Expected::ShareOfMaximum(share) => format!("a Cox–Snell R² of {share} times the greatest possible"),
        Expected::Auc(c) if study.has_time() => format!("the Cox–Snell R² that goes with a Harrell's C of {c}"),
        Expected::Auc(auc) => format!("the Cox–Snell R² that goes with an AUC of {auc}"),
    };
    let development = format!(
        "We found the minimum sample size for development by the criteria of Riley and colleagues, counting every \
         candidate parameter and assuming {assumed}. The criteria are for regression; flexible learners need more."
    );
    let validation = format!(
        "The minimum for validation is the size at which the O:E ratio, the calibration slope and the AUC are all \
         estimated precisely, for a calibrated model with an AUC of {}.",
        settings.optional_number("expected_auc").unwrap_or_default()
    );
    let frequency = match settings.optional_number("prevalence") {
        Some(prevalence) => format!("We assumed a prevalence of {prevalence}."),
        None => "The frequency of the outcome was the one observed.".to_owned(),
    };

    words::paragraph([
        when(has("development"), &development),
        when(has("validation"), &validation),
        when(!has("validation") && (has_given || study.is_tested()), "No minimum was computed for validation."),
        &frequency,
        when(
            !words::is_simple(study),
            "The formulas take records as independent and of equal weight, so this study needs more than they say.",
        ),
    ])
}

fn present(rows: Vec<Row>, method: String) -> results::Analysis {
    let view = |purpose: &str, section: &str| View {
        caption: format!("Minimum sample size for {purpose}"),
        table: Some(purpose.to_owned()),
        section: Some(section.to_owned()),
        keys: vec![Heading::new("Criterion", "{criterion}")],
        values: vec![
            Heading::new("Participants needed", "{needed:0}"),
            Heading::new("Available", "{n:count}"),
            Heading::new("Met", "{met}"),
        ],
        ..View::default()
    };
    let mut analysis = results::Analysis { title: "Sample size".to_owned(), method, ..Default::default() };
    for (purpose, section) in [("development", "{scenario}: {parameters} parameters"), ("validation", "{partition}")] {
        let own: Vec<Row> = rows.iter().filter(|row| row["purpose"] == purpose).cloned().collect();
        if !own.is_empty() {
            analysis.tables.insert(purpose.to_owned(), own);
            analysis.views.push(view(purpose, section));
        }
    }
    results::Analysis { rows, ..analysis }
}
