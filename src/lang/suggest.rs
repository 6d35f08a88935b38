//! "Did you mean".

use super::Diagnostic;
use super::print::written;

/// The candidate that `name` most likely misspells.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = name.chars().count();
    if length > 64 {
        return None;
    }
    let (lower, allowed) = (name.to_lowercase(), (length / 3).min(3));
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= 2 * allowed)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// What the spellings of a column's name in every letter case have in common.
pub fn folded(name: &str) -> String {
    name.to_lowercase()
}

impl Diagnostic {
    /// Replaces the hint by "did you mean", if a candidate is close to `name`.
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(name, candidates.into_iter().filter(|candidate| *candidate != name)) {
            Some(near) if near.contains(|letter: char| !letter.is_alphanumeric()) && written(near) != near => {
                self.hint(format!("did you mean {}, with the backticks?", written(near)))
            }
            Some(near) => self.hint(format!("did you mean `{near}`?")),
            None => self,
        }
    }
}
