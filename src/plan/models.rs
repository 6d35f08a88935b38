//! Each final model: its tasks and its entry in the results.

use indexmap::IndexMap;

use super::Checked;
use crate::engine::{Failure, Note, Ref, Run};
use crate::learn::{Coefficient, Encoded, Encoder, Factor, Filler, Scale, Term};
use crate::results;
use crate::schema::Settings;
use crate::tasks::{Entry, Learning, Planner, Predictor, Setup, Summarise, Summary, Tuned, json};

pub struct PlannedModel<'a> {
    pub scenario: String,
    pub name: String,
    /// A `risk` or a `score` has none.
    pub predictor: Option<(Setup<'a>, Predictor)>,
    fitted: Option<(Tuned, Ref<Summary>)>,
}

impl<'a> PlannedModel<'a> {
    /// A model that `competes` for `best` has a tuning score even if it is untuned.
    pub fn new(planner: &mut Planner<'a>, entry: &Entry, name: &str, competes: bool) -> Self {
        let predictor = planner.predictor(entry).map(|(setup, only)| (setup, only.options[0]));
        let fitted = predictor.as_ref().filter(|_| !entry.is_given()).map(|(setup, predictor)| {
            let rows = Learning::whole(planner.base).fit;
            let tuned = planner.tune(setup, &rows, name, competes);
            let task = Summarise { fit: predictor.fit, rows: planner.prepare(setup, &tuned.recipe, &rows) };
            (tuned, planner.graph.add(task, Note::new(format!("summary of {entry}"))))
        });
        Self { scenario: entry.scenario.clone(), name: name.to_owned(), predictor, fitted }
    }

    /// Its entry in the results, and the predictors that show signs of separation.
    pub fn result(&self, checked: &Checked, run: &Run) -> Result<(results::Model, Vec<String>), Failure> {
        let procedure = &checked.study.models[&self.name].procedure;
        let mut model = results::Model { threshold: procedure.optional_number("threshold"), ..Default::default() };
        let Some((setup, predictor)) = &self.predictor else { return Ok((model, Vec::new())) };
        let finish = predictor.finishing.get(run)?;
        model.threshold = finish.threshold;
        model.calibration =
            finish.sigmoid.map(|sigmoid| results::Calibration { intercept: sigmoid.intercept, slope: sigmoid.slope });
        let Some((tuned, summary)) = &self.fitted else { return Ok((model, Vec::new())) };

        let learner = run.get(tuned.recipe.learner)?;
        model.settings = as_json(&learner.settings, |_| true);
        (model.tuning_score, model.tuning) = tuning(tuned, run)?;
        let Summary { encoder, regression, holds_rows } = &*run.get(*summary)?;
        let folder = if *holds_rows && !checked.study.public { "private/models" } else { "models" };
        model.file = Some(format!("{folder}/{}.{}.model", self.scenario, self.name));

        let names = Names { predictors: &setup.predictors, encoder };
        (model.imputed, model.knots) = (names.imputed(), names.knots());
        model.selected = procedure.get("select").map(|_| names.terms(&setup.terms));
        let Some(regression) = regression else { return Ok((model, Vec::new())) };
        let by_name = |part: fn(&Coefficient) -> Option<f64>| -> IndexMap<String, Option<f64>> {
            let slopes = encoder
                .columns
                .iter()
                .zip(&regression.coefficients)
                .map(|(column, value)| (names.column(column), part(value)));
            [("intercept".to_owned(), part(&regression.intercept))].into_iter().chain(slopes).collect()
        };
        model.coefficients = Some(by_name(|coefficient| coefficient.estimate));
        // These standard errors hold only for independent rows of equal weight, and terms that were fixed beforehand.
        let survey = &checked.study.survey;
        let is_simple = survey.weight.is_none()
            && survey.cluster.is_none()
            && checked.cohort.person.is_none()
            && model.selected.is_none();
        let errors = by_name(|coefficient| coefficient.standard_error);
        model.standard_errors = Some(errors).filter(|errors| is_simple && errors.values().any(Option::is_some));
        Ok((model, regression.separated.iter().map(|&feature| setup.predictors[feature].clone()).collect()))
    }
}

fn as_json(settings: &Settings, keep: impl Fn(&str) -> bool) -> IndexMap<String, serde_json::Value> {
    settings.0.iter().filter(|(name, _)| keep(name)).map(|(name, value)| (name.clone(), json(value))).collect()
}

fn tuning(tuned: &Tuned, run: &Run) -> Result<(Option<f64>, Vec<results::Candidate>), Failure> {
    let Some(scores) = &tuned.scores else { return Ok((None, Vec::new())) };
    let candidates = &tuned.recipe.candidates;
    let is_searched = |name: &str| {
        candidates.iter().any(|candidate| candidate.settings.get(name) != candidates[0].settings.get(name))
    };
    let mut listed = Vec::new();
    for (candidate, &score) in candidates.iter().zip(&scores.options).filter(|_| candidates.len() > 1) {
        listed
            .push(results::Candidate { settings: as_json(&candidate.settings, is_searched), score: *run.get(score)? });
    }
    Ok((Some(*run.get(*scores.get(run)?)?), listed))
}

/// Puts the predictors' names back on what was learned by position.
struct Names<'a> {
    predictors: &'a [String],
    encoder: &'a Encoder,
}

impl Names<'_> {
    fn column(&self, column: &Encoded) -> String {
        let factor = |factor: &Factor| factor.key(self.predictors, &self.encoder.scales);
        column.factors.iter().map(factor).collect::<Vec<_>>().join(":")
    }

    fn terms(&self, terms: &[Term]) -> Vec<String> {
        let kept = terms
            .iter()
            .enumerate()
            .filter(|(position, _)| self.encoder.columns.iter().any(|column| column.term == *position));
        kept.map(|(_, term)| {
            term.features().iter().map(|&feature| self.predictors[feature].as_str()).collect::<Vec<_>>().join(":")
        })
        .collect()
    }

    fn knots(&self) -> IndexMap<String, Vec<f64>> {
        let knots = |factor: &Factor| match factor {
            Factor::Curve { feature, knots, .. } => Some((self.predictors[*feature].clone(), knots.clone())),
            _ => None,
        };
        self.encoder.columns.iter().flat_map(|column| &column.factors).filter_map(knots).collect()
    }

    fn imputed(&self) -> IndexMap<String, serde_json::Value> {
        let Filler::Typical(typical) = &self.encoder.filler else { return IndexMap::new() };
        let value = |(scale, &value): (&Scale, &f64)| match scale {
            Scale::Number => value.into(),
            Scale::Logical => (value == 1.0).into(),
            Scale::Category(levels) => levels.get(value as usize).cloned().into(),
        };
        self.predictors.iter().cloned().zip(self.encoder.scales.iter().zip(typical).map(value)).collect()
    }
}
