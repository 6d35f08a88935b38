//! An exported model: all that is needed to score new rows.
//!
//! A file is a line with its version, the BLAKE3 hash of the rest, and then `About` and `Fit` in postcard. The files
//! in `tests/expected/models` pin version 1. A change to any type in it needs a new version, and a reader for this one.

mod about;

use std::sync::Arc;

use rayon::prelude::*;

pub use about::{About, FollowUp, Holds, Input, Named, Rule, Source};

use crate::kernels::every_row;
use crate::learn::learners::Model;
use crate::learn::{Factor, Filler, Fit, Frame, View};
use crate::stats::Predictions;

const NAME: &str = "prespec model ";
const VERSION: u32 = 1;
/// About how many encoded values a thread holds at once.
const CELLS: usize = 1 << 20;

pub struct ModelFile {
    pub about: About,
    pub fit: Arc<Fit>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ModelFileError {
    #[error("it is not a model file; a run writes those to `models/` in its output folder")]
    Foreign,
    #[error("it is a model file of version {0}, and this prespec reads version {VERSION}; install a later release")]
    Later(u32),
    #[error("the model file is damaged or cut short; copy it again, as a binary file")]
    Damaged,
}

impl ModelFile {
    pub fn to_bytes(&self) -> Vec<u8> {
        Self::seal(&postcard::to_stdvec(&(&self.about, &self.fit)).expect("a model always serialises"))
    }

    /// Puts the version and the checksum before a file's body.
    pub fn seal(body: &[u8]) -> Vec<u8> {
        [format!("{NAME}{VERSION}\n").as_bytes(), blake3::hash(body).as_bytes(), body].concat()
    }

    /// The body of a file whose version and checksum are right.
    pub fn unseal(bytes: &[u8]) -> Result<&[u8], ModelFileError> {
        let rest = bytes.strip_prefix(NAME.as_bytes()).ok_or(ModelFileError::Foreign)?;
        let mut parts = rest.splitn(2, |&byte| byte == b'\n');
        let version = parts.next().and_then(|digits| str::from_utf8(digits).ok()?.parse().ok());
        match (version, parts.next().and_then(<[u8]>::split_first_chunk::<32>)) {
            (Some(version), _) if version > VERSION => Err(ModelFileError::Later(version)),
            (Some(VERSION), Some((hash, body))) if blake3::hash(body) == *hash => Ok(body),
            _ => Err(ModelFileError::Damaged),
        }
    }

    /// A right checksum shows no accident, but anyone can write one, so the content is checked too.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelFileError> {
        let Ok(((mut about, mut fit), [])) = postcard::take_from_bytes::<(About, Fit)>(Self::unseal(bytes)?) else {
            return Err(ModelFileError::Damaged);
        };
        if !fit.is_sound() || !about.suits(&fit) {
            return Err(ModelFileError::Damaged);
        }
        drop_unused(&mut about, &mut fit);
        Ok(Self { about, fit: Arc::new(fit) })
    }

    /// The frame has one feature for each predictor.
    pub fn predict(&self, frame: &Frame) -> Predictions {
        let (encoder, rows) = (&self.fit.encoder, every_row(frame.rows));
        let share = (CELLS / (1 + encoder.columns.len() + encoder.scales.len())).clamp(1, 1 << 14);
        let values =
            rows.par_chunks(share).flat_map_iter(|rows| self.fit.scores(View { frame, rows }).values).collect();
        self.about.finish.apply(&Predictions { values, probabilities: self.fit.probabilities, flagged: None })
    }

    /// A model that learned from balanced samples gives no risks until it is calibrated.
    pub fn gives_risks(&self) -> bool {
        self.about.finish.sigmoid.is_some() || !matches!(self.fit.models[0], Model::EasyEnsemble(_))
    }
}

/// Nobody should be asked for a predictor that selection left out, unless it helps to impute the others.
fn drop_unused(about: &mut About, fit: &mut Fit) {
    let encoder = &mut fit.encoder;
    let Filler::Typical(typical) = &mut encoder.filler else { return };
    let mut used: Vec<usize> = encoder.columns.iter().flat_map(|column| &column.factors).map(Factor::feature).collect();
    used.sort_unstable();
    used.dedup();
    for factor in encoder.columns.iter_mut().flat_map(|column| &mut column.factors) {
        let (Factor::Value { feature } | Factor::Level { feature, .. } | Factor::Curve { feature, .. }) = factor;
        *feature = used.partition_point(|kept| kept < feature);
    }
    *typical = used.iter().map(|&feature| typical[feature]).collect();
    encoder.scales = used.iter().map(|&feature| encoder.scales[feature].clone()).collect();
    about.predictors = used.iter().map(|&feature| about.predictors[feature].clone()).collect();
}
