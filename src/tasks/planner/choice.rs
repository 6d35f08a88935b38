//! The first half of the procedure: choosing a model's settings, or the best model, by cross-validation.

use super::{Entry, Planner, Selection, Setup};
use crate::engine::{Note, Ref};
use crate::learn::learners;
use crate::schema::{Call, Settings};
use crate::stats::Metric;
use crate::tasks::choosing::{Pick, Pickable, TuningScore, Winner};
use crate::tasks::{Chosen, Scored};

/// A learner whose settings are chosen.
#[derive(Clone)]
pub struct Recipe {
    /// The model whose procedure applies.
    pub model: String,
    /// For the names of its tasks.
    pub label: String,
    pub learner: Ref<Call>,
    /// What the learner may turn out to be.
    pub candidates: Vec<Call>,
}

/// One model's tuning.
pub struct Tuned {
    pub recipe: Recipe,
    /// Each candidate's score, where the model was cross-validated.
    pub scores: Option<Chosen<Ref<f64>>>,
}

/// What an entry came to on some rows.
#[derive(Clone)]
pub struct Choice {
    pub model: Chosen<String>,
    pub recipe: Chosen<Recipe>,
}

pub(super) fn tuning_metric(procedure: &Settings) -> Metric {
    Metric::from_name(procedure.call("tuning").settings.text("metric")).expect("the declared metrics exist")
}

impl<'a> Planner<'a> {
    /// An untuned model is cross-validated only if it must be `scored`.
    pub fn tune(&mut self, setup: &Setup<'a>, rows: &Selection, model: &str, scored: bool) -> Tuned {
        let study = setup.population.study;
        let (_, call) = Entry::named("", model).learners(study)[0];
        let procedure = &study.models[model].procedure;
        let (candidates, label) = (call.candidates(), format!("{model} in {}", setup.label));
        let single = |planner: &mut Self, candidate: &Call| {
            let searched = candidate.settings.0.iter().filter(|(name, value)| call.settings.get(name) != Some(value));
            let searched: Settings = searched.map(|(name, value)| (name, value.clone())).collect();
            let which = if searched.0.is_empty() { String::new() } else { format!(" ({searched})") };
            let learner = planner.graph.constant(format!("the settings of {model}{which}"), candidate.clone());
            Recipe {
                model: model.to_owned(),
                label: format!("{model}{which}"),
                learner,
                candidates: vec![candidate.clone()],
            }
        };
        let singles: Vec<Recipe> = candidates.iter().map(|candidate| single(self, candidate)).collect();
        if candidates.len() == 1 && !scored {
            return Tuned { recipe: singles[0].clone(), scores: None };
        }
        let metric = tuning_metric(procedure);
        let repeats = procedure.call("tuning").settings.whole("repeats");
        let mut folds: Vec<Vec<Scored>> = vec![Vec::new(); singles.len()];
        for repeat in 0..repeats {
            folds
                .iter_mut()
                .zip(self.out_of_fold(setup, rows, &singles, repeat))
                .for_each(|(folds, more)| folds.extend(more));
        }
        let score = |(folds, single): (_, &Recipe)| {
            self.graph.add(
                TuningScore { folds, metric },
                Note::new(format!("tuning score of {}{}", setup.name(single), rows.label)),
            )
        };
        let options: Vec<Ref<f64>> = folds.into_iter().zip(&singles).map(score).collect();
        let winner = self.winner(options.clone(), metric, format!("tuning of {label}{}", rows.label));
        let learners = Chosen { winner, options: singles.iter().map(|single| single.learner).collect() };
        let learner = self.pick(learners, format!("the tuned settings of {label}{}", rows.label));
        Tuned {
            recipe: Recipe { model: model.to_owned(), label: model.to_owned(), learner, candidates },
            scores: Some(Chosen { winner, options }),
        }
    }

    /// Tunes a fitted entry on these rows and, for `best`, finds the winner there.
    pub fn choose(&mut self, setup: &Setup<'a>, rows: &Selection, entry: &Entry) -> Choice {
        let study = setup.population.study;
        let models: Vec<String> = entry.learners(study).into_iter().map(|(name, _)| name.clone()).collect();
        if let [model] = &models[..] {
            return Choice {
                recipe: Chosen::only(self.tune(setup, rows, model, false).recipe),
                model: Chosen::only(model.clone()),
            };
        }
        let tuned: Vec<Tuned> = models.iter().map(|model| self.tune(setup, rows, model, true)).collect();
        let (metric, label) = (tuning_metric(&study.models[&models[0]].procedure), format!("best({})", setup.label));
        let top = |tuned: &Tuned| {
            let scores = tuned.scores.clone().expect("every model was scored");
            self.pick(scores, format!("the best tuning score of {}{}", setup.name(&tuned.recipe), rows.label))
        };
        let scores: Vec<Ref<f64>> = tuned.iter().map(top).collect();
        let winner = self.winner(scores.clone(), metric, format!("{label}{}", rows.label));

        // Models with the same procedure share one recipe, so that later analyses fit only its winner.
        let kinds: Vec<_> = tuned.iter().map(|tuned| self.procedure_kind(&tuned.recipe)).collect();
        let shared = |kind| {
            let alike: Vec<usize> = (0..kinds.len()).filter(|&other| &kinds[other] == kind).collect();
            let name = if alike.len() == kinds.len() {
                "the best model".to_owned()
            } else {
                format!("the best model like {}", models[alike[0]])
            };
            let label = format!("{name} in {}", setup.label);
            let winner = self.winner(
                alike.iter().map(|&model| scores[model]).collect(),
                metric,
                format!("{label}{}", rows.label),
            );
            let learners = Chosen { winner, options: alike.iter().map(|&model| tuned[model].recipe.learner).collect() };
            let candidates = alike.iter().flat_map(|&model| tuned[model].recipe.candidates.clone()).collect();
            Recipe {
                model: models[alike[0]].clone(),
                learner: self.pick(learners, format!("the settings of {label}{}", rows.label)),
                label: name,
                candidates,
            }
        };
        let mut options: Vec<Recipe> = kinds.iter().map(shared).collect();
        let recipe = if kinds.iter().all(|kind| *kind == kinds[0]) {
            Chosen::only(options.remove(0))
        } else {
            Chosen { winner, options }
        };
        Choice { model: Chosen { winner, options: models }, recipe }
    }

    /// What shapes a recipe's tasks, in the base study and in each variant.
    fn procedure_kind(&self, recipe: &Recipe) -> Vec<(Settings, bool)> {
        let procedures = [&self.base]
            .into_iter()
            .chain(self.variants.values())
            .map(|population| &population.study.models[&recipe.model].procedure);
        procedures
            .map(|procedure| (procedure.clone(), learners::is_calibrated(&recipe.candidates, procedure)))
            .collect()
    }

    fn winner(&mut self, scores: Vec<Ref<f64>>, metric: Metric, label: String) -> Option<Ref<usize>> {
        (scores.len() > 1).then(|| self.graph.add(Winner { scores, metric }, Note::new(label)))
    }

    pub(super) fn pick<T: Pickable>(&mut self, chosen: Chosen<Ref<T>>, label: String) -> Ref<T> {
        if chosen.winner.is_none() { chosen.options[0] } else { self.graph.add(Pick(chosen), Note::new(label)) }
    }
}
