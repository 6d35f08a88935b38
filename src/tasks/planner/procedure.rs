//! The second half of the procedure: preparation, fit, calibration and threshold, on any rows.

use super::{Entry, Learning, Planner, Recipe, Selection, Setup};
use crate::engine::{Note, Ref};
use crate::learn::learners;
use crate::schema::{Call, Settings, Value};
use crate::stats::Predictions;
use crate::tasks::finishing::{Calibrate, Predict, Threshold};
use crate::tasks::fitting::{FitModel, Holdout, Prepare, Prepared, Score, ScoreOwn, Unseen};
use crate::tasks::{Choice, Finishing, Predictor, Scored};

/// Which of a fit's own scores its calibration and threshold need.
struct Needs<'a> {
    calibration_rows: Option<&'a Selection>,
    own_rows: bool,
}

fn threshold_rule(procedure: &Settings) -> Option<&Call> {
    procedure.get("threshold").and_then(Value::call)
}

fn needs<'a>(procedure: &Settings, recipe: &Recipe, learning: &'a Learning) -> Needs<'a> {
    let on = threshold_rule(procedure).map(|rule| rule.settings.text("on"));
    let held_out = learners::is_calibrated(&recipe.candidates, procedure) || on == Some("held_out");
    Needs { calibration_rows: learning.calibration.as_ref().filter(|_| held_out), own_rows: on == Some("fit") }
}

impl<'a> Setup<'a> {
    fn procedure(&self, recipe: &Recipe) -> &'a Settings {
        &self.population.study.models[&recipe.model].procedure
    }

    /// For the names of tasks.
    pub fn name(&self, recipe: &Recipe) -> String {
        format!("{} in {}", recipe.label, self.label)
    }

    /// Roughly the number of cells in the matrix of these rows.
    pub fn cells(&self, rows: usize) -> f64 {
        (rows * (self.terms.len() + 2)) as f64
    }

    /// The note of a task that fits a recipe to these rows once, and holds the whole model.
    pub fn fit_note(&self, recipe: &Recipe, rows: &Selection) -> Note {
        // The model, its encoding, and the room in which that grows.
        self.note_with_copies(recipe, rows, 3.0)
    }

    fn note_with_copies(&self, recipe: &Recipe, rows: &Selection, copies: f64) -> Note {
        let tables = self.procedure(recipe).call("impute").settings.optional_number("m").unwrap_or(1.0);
        let (mut nanoseconds, mut bytes) = (0.0, 0.0_f64);
        for candidate in &recipe.candidates {
            let demand = learners::demand(candidate, rows.size as f64, self.cells(1));
            nanoseconds += demand.nanoseconds * tables / recipe.candidates.len() as f64;
            bytes = bytes.max(demand.working_bytes + demand.model_bytes * tables * copies);
        }
        Note::new(format!("fit of {}{}", self.name(recipe), rows.label))
            .fits(1)
            .cost(nanoseconds * 1e-9, (self.cells(rows.size) * 16.0 + bytes) as u64)
    }
}

impl<'a> Planner<'a> {
    /// Learns imputation, encoding and selection from these rows.
    pub fn prepare(&mut self, setup: &Setup<'a>, recipe: &Recipe, rows: &Selection) -> Prepared {
        let (sample, procedure) = (self.sample(setup, rows), setup.procedure(recipe));
        let impute = procedure.call("impute").clone();
        let passes = impute.settings.0.values().filter_map(Value::number).product::<f64>();
        let select = procedure.list("select").iter().filter_map(Value::call).cloned().collect();
        let task = Prepare {
            sample: sample.clone(),
            terms: setup.terms.clone(),
            impute,
            select,
            seed: rows.seed.derive("preparation", 0),
        };
        let cells = setup.cells(rows.size);
        let note = Note::new(format!("preparation of {}{}", setup.label, rows.label))
            .cost(cells * passes * 1e-8, cells as u64);
        Prepared { sample, preparation: self.graph.add(task, note), seed: rows.seed.derive("fit", 0).0 }
    }

    /// The rest of the procedure once the settings are chosen, keeping the fit.
    pub fn develop(&mut self, setup: &Setup<'a>, learning: &Learning, recipe: &Recipe) -> Predictor {
        let rows = self.prepare(setup, recipe, &learning.fit);
        let note = setup.fit_note(recipe, &learning.fit);
        let fit = self.graph.add(FitModel { rows: rows.clone(), learner: recipe.learner }, note);
        let needs = needs(setup.procedure(recipe), recipe, learning);
        let note = |what: &str| {
            Note::new(format!("scores of {} on {what}", setup.name(recipe)))
                .cost(setup.cells(learning.fit.size) * 1e-7, 0)
        };
        let calibration = needs.calibration_rows.map(|selection| {
            let sample = self.sample(setup, selection);
            let from =
                self.graph.add(Score { fit, rows: Unseen::Development(sample.clone()) }, note("the calibration rows"));
            Scored { from, position: 0, rows: sample.rows }
        });
        let own = needs.own_rows.then(|| Scored {
            rows: rows.sample.rows.clone(),
            from: self.graph.add(ScoreOwn { fit, rows }, note("its own rows")),
            position: 0,
        });
        Predictor { fit, finishing: self.finishing(setup, learning, recipe, calibration, own) }
    }

    /// The whole procedure of a fitted entry on `learning`, and its predictions for each target. No fit is kept.
    pub fn resample(
        &mut self,
        setup: &Setup<'a>,
        learning: &Learning,
        entry: &Entry,
        targets: &[Selection],
    ) -> Vec<Ref<Predictions>> {
        let choice = self.choose(setup, &learning.fit, entry);
        self.resample_chosen(setup, learning, &choice, targets, true)
    }

    /// As `resample`, with the settings already chosen. Unless `finished`, the predictions are the learner's raw scores.
    pub fn resample_chosen(
        &mut self,
        setup: &Setup<'a>,
        learning: &Learning,
        choice: &Choice,
        targets: &[Selection],
        finished: bool,
    ) -> Vec<Ref<Predictions>> {
        let by_recipe = choice.recipe.map(|recipe| {
            let needs = needs(setup.procedure(recipe), recipe, learning);
            let mut wanted: Vec<Option<&Selection>> = targets.iter().map(Some).collect();
            wanted.extend(needs.calibration_rows.map(Some));
            wanted.extend(needs.own_rows.then_some(None));
            let mut scored = self.holdouts(setup, &learning.fit, std::slice::from_ref(recipe), &wanted).remove(0);
            let own = needs.own_rows.then(|| scored.remove(scored.len() - 1));
            let calibration = needs.calibration_rows.and_then(|_| scored.pop());
            let finishing =
                if finished { self.finishing(setup, learning, recipe, calibration, own) } else { Finishing::default() };
            let predict = |Scored { from, position, .. }| {
                let label = format!("predictions {} of {}{}", position + 1, setup.name(recipe), learning.fit.label);
                self.graph.add(Predict { scores: from, position, finishing }, Note::new(label))
            };
            scored.into_iter().map(predict).collect::<Vec<_>>()
        });
        let label = format!("predictions of best({}){}", setup.label, learning.fit.label);
        (0..targets.len())
            .map(|target| self.pick(by_recipe.map(|predictions| predictions[target]), label.clone()))
            .collect()
    }

    /// For each recipe, its held-out scores in each tuning fold of one repeat. The recipes share a procedure.
    pub(super) fn out_of_fold(
        &mut self,
        setup: &Setup<'a>,
        rows: &Selection,
        recipes: &[Recipe],
        repeat: usize,
    ) -> Vec<Vec<Scored>> {
        let folds = setup.procedure(&recipes[0]).call("tuning").settings.whole("folds");
        let mut by_recipe = vec![Vec::new(); recipes.len()];
        for (training, held_out) in rows.folds("tuning", folds, repeat) {
            let scored = self.holdouts(setup, &training, recipes, &[Some(&held_out)]);
            by_recipe.iter_mut().zip(scored).for_each(|(folds, scored)| folds.extend(scored));
        }
        by_recipe
    }

    /// For each recipe, its scores of each target. `None` stands for the rows that are learned from.
    fn holdouts(
        &mut self,
        setup: &Setup<'a>,
        training: &Selection,
        recipes: &[Recipe],
        targets: &[Option<&Selection>],
    ) -> Vec<Vec<Scored>> {
        let rows = self.prepare(setup, &recipes[0], training);
        let targets: Vec<_> =
            targets.iter().map(|target| target.map(|selection| self.sample(setup, selection))).collect();
        let holdout = |recipe: &Recipe| {
            // Only a fit that scores its own rows is held whole.
            let mut note = setup.note_with_copies(recipe, training, f64::from(targets.iter().any(Option::is_none)));
            if let [candidate] = &recipe.candidates[..] {
                note = note.siblings((&rows, &targets, &candidate.name, learners::sharing(candidate)));
            }
            let from =
                self.graph.add(Holdout { rows: rows.clone(), learner: recipe.learner, targets: targets.clone() }, note);
            let scored = |(position, target): (usize, &Option<_>)| Scored {
                from,
                position,
                rows: target.as_ref().unwrap_or(&rows.sample).rows.clone(),
            };
            targets.iter().enumerate().map(scored).collect()
        };
        recipes.iter().map(holdout).collect()
    }

    /// Calibration and threshold use the calibration rows, or else out-of-fold scores.
    fn finishing(
        &mut self,
        setup: &Setup<'a>,
        learning: &Learning,
        recipe: &Recipe,
        calibration: Option<Scored>,
        own: Option<Scored>,
    ) -> Finishing {
        let procedure = setup.procedure(recipe);
        let note = |what: &str| Note::new(format!("{what} of {}{}", setup.name(recipe), learning.fit.label));
        let held_out = |planner: &mut Self| match &calibration {
            Some(scored) => vec![scored.clone()],
            None => planner.out_of_fold(setup, &learning.fit, std::slice::from_ref(recipe), 0).remove(0),
        };
        let sigmoid = learners::is_calibrated(&recipe.candidates, procedure).then(|| {
            let held_out = held_out(self);
            self.graph.add(Calibrate { held_out }, note("calibration"))
        });
        let chosen = threshold_rule(procedure).map(|rule| {
            let scored = own.map_or_else(|| held_out(self), |own| vec![own]);
            self.graph.add(Threshold { scored, sigmoid, rule: rule.clone() }, note("threshold"))
        });
        Finishing { sigmoid, threshold: chosen.or_else(|| self.fixed_threshold(procedure)) }
    }

    pub(super) fn fixed_threshold(&mut self, procedure: &Settings) -> Option<Ref<f64>> {
        procedure.optional_number("threshold").map(|threshold| self.graph.constant("the threshold", threshold))
    }
}
