//! The files of the fitted models.

use super::Plan;
use crate::engine::{FINGERPRINT, Failure, Ref, Run};
use crate::lang::OutcomeRule;
use crate::learn::Fit;
use crate::tasks::{About, ModelFile, Named};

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
        let named = |name: &str, label: Option<&String>| Named {
            name: name.to_owned(),
            label: label.map_or(name, String::as_str).to_owned(),
        };
        let about = About {
            model: named(name, study.models[name].label.as_ref()),
            outcome: named(&study.outcome.name, study.outcome.label.as_ref()),
            horizon: if let OutcomeRule::TimeToEvent { horizon, .. } = study.outcome.rule {
                Some(horizon)
            } else {
                None
            },
            predictors: setup.predictors.iter().map(|name| named(name, self.checked.labels.get(name))).collect(),
            finish: predictor.finishing.read(run)?,
        };
        Ok((about, predictor.fit))
    }
}
