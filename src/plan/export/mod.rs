//! The files of the fitted models.

mod inputs;

use super::Plan;
use crate::engine::{FINGERPRINT, Failure, Ref, Run};
use crate::lang::OutcomeRule;
use crate::learn::Fit;
use crate::tasks::ModelFile;
use crate::tasks::model_file::{About, FollowUp, Named};

impl Plan<'_> {
    /// The model of this scenario and name, which was fitted here.
    pub fn export(&self, run: &Run, scenario: &str, name: &str) -> Result<ModelFile, Failure> {
        let (about, fit) = self.parts(run, scenario, name)?;
        Ok(ModelFile { about, fit: run.get(fit)? })
    }

    /// A text that changes whenever the exported file would.
    pub fn export_origin(&self, run: &Run, scenario: &str, name: &str) -> Result<String, Failure> {
        let (about, fit) = self.parts(run, scenario, name)?;
        Ok(blake3::hash(&postcard::to_stdvec(&(FINGERPRINT, about, run.hash(fit)?))?).to_string())
    }

    fn parts(&self, run: &Run, scenario: &str, name: &str) -> Result<(About, Ref<Fit>), Failure> {
        let planned = self.models.iter().find(|planned| planned.scenario == scenario && planned.name == name);
        let (setup, predictor) = planned.and_then(|planned| planned.predictor.as_ref()).expect("the model was fitted");
        let study = &self.checked.study;
        let named = |name: &str, label: &Option<String>| Named {
            name: name.to_owned(),
            label: label.as_deref().unwrap_or(name).to_owned(),
        };
        let follow_up = match &study.outcome.rule {
            OutcomeRule::Binary { .. } => None,
            OutcomeRule::TimeToEvent { time, horizon, .. } => {
                let rule = time.to_string();
                Some(FollowUp { horizon: *horizon, time: self.checked.labels.get(&rule).cloned().unwrap_or(rule) })
            }
        };

        let about = About {
            written_by: env!("CARGO_PKG_VERSION").to_owned(),
            study: study.title.clone(),
            scenario: named(scenario, &study.scenarios[scenario].label),
            model: named(name, &study.models[name].label),
            outcome: named(&study.outcome.name, &study.outcome.label),
            follow_up,
            criteria: study.cohort.iter().map(|line| (line.include, line.title())).collect(),
            ids: study.datasets.iter().filter_map(|dataset| Some(dataset.id.as_ref()?.value.clone())).collect(),
            predictors: inputs::describe(self.checked, &setup.predictors),
            finish: predictor.finishing.get(run)?,
        };
        Ok((about, predictor.fit))
    }
}
