//! "Did you mean".

use super::Diagnostic;
use super::print::written;
use crate::words::nearest;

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
