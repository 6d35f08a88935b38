//! What stops a review, as against what a review finds.

use std::fmt::Display;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

impl Error {
    /// For `map_err`: the cause, after words that say what failed.
    pub(super) fn after<Cause: Display>(words: impl Display) -> impl FnOnce(Cause) -> Self {
        move |cause| Self(format!("{words}: {cause}"))
    }
}

pub(super) fn check_version(what: &str, found: u32, known: u32) -> Result<(), Error> {
    if found == known {
        return Ok(());
    }
    Err(Error(format!("{what} has format version {found}, and this prespec reads version {known}")))
}

/// Reads YAML that a person typed. A word such as `no` stays a word.
pub(super) fn from_yaml<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, Error> {
    serde_saphyr::from_str_with_options(text, serde_saphyr::options! { strict_booleans: true })
        .map_err(|error| Error(error.to_string()))
}
