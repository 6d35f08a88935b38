//! An exported model: all that is needed to score new rows.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::learn::{Finish, Fit};

const MAGIC: &[u8] = b"prespec model 1\n";

#[derive(Serialize, Deserialize)]
pub struct ModelFile {
    pub about: About,
    pub fit: Arc<Fit>,
}

/// Everything but the fit, which may be large.
#[derive(Serialize, Deserialize)]
pub struct About {
    pub model: Named,
    pub outcome: Named,
    pub horizon: Option<f64>,
    /// In the order of the encoder's features.
    pub predictors: Vec<Named>,
    pub finish: Finish,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Named {
    pub name: String,
    pub label: String,
}

#[derive(Debug, thiserror::Error)]
pub enum ModelFileError {
    #[error("it is not a model file that this version of prespec can read")]
    Foreign,
    #[error("the model file is damaged")]
    Damaged,
}

impl ModelFile {
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_extend(self, MAGIC.to_vec()).expect("a model always serialises")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelFileError> {
        let body = bytes.strip_prefix(MAGIC).ok_or(ModelFileError::Foreign)?;
        let file: Self = postcard::from_bytes(body).map_err(|_| ModelFileError::Damaged)?;
        let is_sound = file.fit.is_sound() && file.about.predictors.len() == file.fit.encoder.scales.len();
        if is_sound { Ok(file) } else { Err(ModelFileError::Damaged) }
    }
}
