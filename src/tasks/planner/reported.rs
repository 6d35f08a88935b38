//! Predictions for the partitions whose performance is reported: the test partitions, or else `cv`.

use super::{Choice, Entry, Learning, Planner, Population, Selection, Setup, Which};
use crate::data::{Partition, Role};
use crate::engine::{Note, Ref};
use crate::lang::{Diagnostic, ModelKind};
use crate::learn::folds;
use crate::stats::Predictions;
use crate::tasks::evaluating::Pool;
use crate::tasks::finishing::Predict;
use crate::tasks::fitting::{Score, Unseen};
use crate::tasks::{Chosen, Evaluate, Evaluation, Finishing, Observed, Predictor, convert};

const USUAL_OUTER_FOLDS: usize = 10;

#[derive(Clone, Copy)]
pub struct Reported<'a> {
    pub population: Population<'a>,
    /// A test partition's name, or `cv`.
    pub name: &'a str,
    /// For `cv`, the fit partition.
    pub partition: &'a Partition,
}

/// How many folds validate the whole procedure. Each must hold a case and a non-case if it can.
pub fn outer_folds(population: Population) -> usize {
    let subjects = convert::subjects(population.cohort, &population.development(Role::Fit).rows);
    let stated = population.study.models.values().find_map(|model| model.procedure.optional_number("outer_folds"));
    let smaller_class = subjects.outcome.events().min(subjects.rows() - subjects.outcome.events());
    // The report states the number of folds, which must not be a count that it withholds.
    let is_secret = smaller_class < population.study.least_shown();
    let usual =
        if is_secret && smaller_class < USUAL_OUTER_FOLDS { 2 } else { smaller_class.clamp(2, USUAL_OUTER_FOLDS) };
    stated.map_or(usual, |folds| folds as usize).min(folds::units(&subjects).1)
}

impl Reported<'_> {
    pub fn is_cross_validated(&self) -> bool {
        self.partition.role != Role::Test
    }

    fn label(&self) -> String {
        format!("{}{}", self.name, self.population.suffix())
    }

    fn folds(&self) -> Vec<(Selection, Selection)> {
        Learning::whole(self.population).fit.folds("outer", outer_folds(self.population), 0)
    }
}

impl<'a> Planner<'a> {
    /// Empty in a blind run with test partitions.
    pub fn reported(&self, population: Population<'a>) -> Vec<Reported<'a>> {
        if !population.study.is_tested() {
            return vec![Reported { population, name: "cv", partition: population.development(Role::Fit) }];
        }
        let tests = population.cohort.test_partitions().filter(|_| !self.blind);
        tests.map(|partition| Reported { population, name: &partition.name, partition }).collect()
    }

    pub fn observed(&mut self, reported: Reported<'a>) -> Result<Ref<Observed>, Diagnostic> {
        let Population { variant, study, cohort } = reported.population;
        if let Some(&observed) = self.constants.observed.get(&(variant, reported.name)) {
            return Ok(observed);
        }
        let subjects = convert::subjects(cohort, &reported.partition.rows);
        let resampling = convert::design_resampling(study, cohort, &reported.partition.rows)?;
        let observed = Observed { outcome: subjects.outcome, weight: subjects.weight, resampling };
        let observed = self.graph.constant(format!("the outcomes and intervals of {}", reported.label()), observed);
        self.constants.observed.insert((variant, reported.name), observed);
        Ok(observed)
    }

    /// An entry's tuning on the base study's whole fit partition.
    pub fn choice(&mut self, entry: &Entry) -> Choice {
        self.choose(&Setup::new(self.base, &entry.scenario, &[]), &Learning::whole(self.base).fit, entry)
    }

    /// The name of an entry's model. For `best` it is the winner on the whole fit partition.
    pub fn name(&mut self, entry: &Entry) -> Chosen<String> {
        match &entry.model {
            Which::Named(name) => Chosen::only(name.clone()),
            Which::Best => self.choice(entry).model,
        }
    }

    /// The final predictor of a fitted or saved entry, with the predictors that it takes.
    pub fn predictor(&mut self, entry: &Entry) -> Option<(Setup<'a>, Chosen<Predictor>)> {
        self.predictor_for(entry, self.base, &[])
    }

    fn predictor_for(
        &mut self,
        entry: &Entry,
        population: Population<'a>,
        without: &[String],
    ) -> Option<(Setup<'a>, Chosen<Predictor>)> {
        if !entry.is_given() {
            let setup = Setup::new(population, &entry.scenario, without);
            let predictor =
                self.choice(entry).recipe.map(|recipe| self.develop(&setup, &Learning::whole(population), recipe));
            return Some((setup, predictor));
        }
        let Which::Named(name) = &entry.model else { return None };
        let file = self.saved.get(name)?;
        let predictors = file.about.predictors.iter().map(|predictor| predictor.name.clone()).collect();
        let own_threshold = file
            .about
            .finish
            .threshold
            .map(|threshold| self.graph.constant(format!("the threshold of {name}"), threshold));
        let finishing = Finishing {
            sigmoid: file
                .about
                .finish
                .sigmoid
                .map(|sigmoid| self.graph.constant(format!("the calibration of {name}"), sigmoid)),
            threshold: self.fixed_threshold(&population.study.models[name].procedure).or(own_threshold),
        };
        let fit = self.graph.shared_constant(format!("the file of {name}"), file.fit.clone());
        Some((
            Setup { population, predictors, terms: Vec::new(), label: name.clone() },
            Chosen::only(Predictor { fit, finishing }),
        ))
    }

    /// In the order of the partition's rows. Under a variant, the base study's tuned settings are refitted.
    pub fn predictions(&mut self, entry: &Entry, reported: Reported<'a>) -> Ref<Predictions> {
        self.plan_predictions(entry, reported, &[], true)
    }

    /// Before calibration. A learner that gives no probability gives only a ranking here.
    pub fn raw_predictions(&mut self, entry: &Entry, reported: Reported<'a>) -> Ref<Predictions> {
        self.plan_predictions(entry, reported, &[], false)
    }

    /// Refitted and recalibrated without some predictors, with the tuned settings kept.
    pub fn predictions_without(
        &mut self,
        entry: &Entry,
        reported: Reported<'a>,
        without: &[String],
    ) -> Ref<Predictions> {
        self.plan_predictions(entry, reported, without, true)
    }

    pub fn evaluation(
        &mut self,
        label: &str,
        predictions: Ref<Predictions>,
        reported: Reported<'a>,
    ) -> Result<Ref<Evaluation>, Diagnostic> {
        let observed = self.observed(reported)?;
        let rows = reported.partition.rows.len();
        let seconds = (rows * reported.population.study.intervals.replicates) as f64 * 5e-9;
        let note =
            Note::new(format!("performance of {label} in {}", reported.label())).cost(seconds, rows as u64 * 200);
        Ok(self.graph.add(Evaluate { predictions, observed }, note))
    }

    fn plan_predictions(
        &mut self,
        entry: &Entry,
        reported: Reported<'a>,
        without: &[String],
        finished: bool,
    ) -> Ref<Predictions> {
        if reported.is_cross_validated() && !entry.is_given() {
            return self.cross_validated(entry, reported, without, finished);
        }
        let Some((setup, predictors)) = self.predictor_for(entry, reported.population, without) else {
            return self.stated(entry, reported);
        };
        let frame = self.frame(&setup, reported.partition);
        let label = format!("{} on {}", setup.entry_name(entry), reported.name);
        let predictions = predictors.map(|&Predictor { fit, finishing }| {
            let note =
                Note::new(format!("scores of {label}")).cost(setup.cells(reported.partition.rows.len()) * 1e-7, 0);
            let scores = self.graph.add(Score { fit, rows: Unseen::Any(frame) }, note);
            let (finishing, kind) =
                if finished { (finishing, "predictions") } else { (Finishing::default(), "raw predictions") };
            self.graph.add(Predict { scores, position: 0, finishing }, Note::new(format!("{kind} of {label}")))
        });
        self.pick(predictions, format!("the winning predictions of {label}"))
    }

    fn cross_validated(
        &mut self,
        entry: &Entry,
        reported: Reported<'a>,
        without: &[String],
        finished: bool,
    ) -> Ref<Predictions> {
        let population = reported.population;
        let (setup, whole) = (Setup::new(population, &entry.scenario, without), Learning::whole(population));
        let tuned_on = Setup::new(self.base, &entry.scenario, &[]);
        let fold = |(training, held_out): (Selection, Selection)| {
            // A variant's folds are not the base study's, so it takes the final settings.
            let choice = if population.variant.is_some() {
                self.choice(entry)
            } else {
                self.choose(&tuned_on, &training, entry)
            };
            let rows = self.rows(population, &held_out);
            (self.resample_chosen(&setup, &whole.on(training), &choice, &[held_out], finished)[0], rows)
        };
        let folds = reported.folds().into_iter().map(fold).collect();
        let raw = if finished { "" } else { "raw " };
        self.graph
            .add(Pool { folds }, Note::new(format!("cross-validated {raw}predictions of {}", setup.entry_name(entry))))
    }

    /// The values of a `risk` or a `score`.
    fn stated(&mut self, entry: &Entry, reported: Reported<'a>) -> Ref<Predictions> {
        let Which::Named(name) = &entry.model else { unreachable!("only fitted models compete for `best`") };
        let model = &reported.population.study.models[name];
        let (ModelKind::Risk(column) | ModelKind::Score(column)) = &model.kind else {
            unreachable!("every other model has a predictor")
        };
        let values = convert::feature(&reported.population.cohort.columns[column], &reported.partition.rows).values;
        let stated = Predictions { values, probabilities: matches!(model.kind, ModelKind::Risk(_)), flagged: None };
        let scores = self.graph.constant(format!("the values of {name} in {}", reported.label()), vec![stated]);
        let finishing = Finishing { sigmoid: None, threshold: self.fixed_threshold(&model.procedure) };
        self.graph.add(
            Predict { scores, position: 0, finishing },
            Note::new(format!("predictions of {name} on {}", reported.label())),
        )
    }
}

impl Setup<'_> {
    fn entry_name(&self, entry: &Entry) -> String {
        match &entry.model {
            Which::Named(name) if entry.is_given() => name.clone(),
            Which::Named(name) => format!("{name} in {}", self.label),
            Which::Best => format!("the best model in {}", self.label),
        }
    }
}
