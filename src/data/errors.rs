//! All of a study's errors at once.

use crate::lang::Diagnostic;

pub type Errors = Vec<Diagnostic>;

/// Every value, or else every distinct error.
pub fn all<T>(results: impl IntoIterator<Item = Result<T, Errors>>) -> Result<Vec<T>, Errors> {
    let (mut values, mut errors) = (Vec::new(), Errors::new());
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(new) => new.into_iter().for_each(|error| errors.extend((!errors.contains(&error)).then_some(error))),
        }
    }
    if errors.is_empty() { Ok(values) } else { Err(errors) }
}
