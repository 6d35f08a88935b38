//! `NAME.frozen`: a study as it stood when its digest went to a registry.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::error::{Error, check_version};
use crate::lang::Study;
use crate::plan;

const VERSION: u32 = 1;

/// It holds no date, as nothing here could prove one.
#[derive(Serialize, Deserialize)]
pub struct FrozenPlan {
    format_version: u32,
    pub digest: String,
    /// The constants that `--set` overrode.
    overrides: Vec<(String, String)>,
    /// The study's text.
    study: Vec<String>,
}

impl FrozenPlan {
    pub const ENDING: &str = "frozen";

    pub fn path(study_file: &Path) -> PathBuf {
        study_file.with_extension(Self::ENDING)
    }

    pub fn new(text: &str, study: &Study) -> Self {
        Self {
            format_version: VERSION,
            digest: super::digest(study),
            overrides: study.overrides.clone().into_iter().collect(),
            study: text.lines().map(str::to_owned).collect(),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("it is all text") + "\n"
    }

    /// The study in the file, provided that it still has the digest that stands beside it.
    pub fn read(json: &str) -> Result<Study, Error> {
        let plan: Self = serde_json::from_str(json).map_err(Error::after("the frozen plan is damaged"))?;
        check_version("the frozen plan", plan.format_version, VERSION)?;
        let study = plan::compile(&plan.study.join("\n"), &plan.overrides)
            .map_err(|problems| Error(format!("the frozen plan holds no valid study: {}", problems[0].message)))?;
        if super::digest(&study) != plan.digest {
            return Err(Error("the frozen plan was edited: its study no longer has its digest".to_owned()));
        }
        Ok(study)
    }
}
