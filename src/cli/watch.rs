//! `prespec run --watch`.

use super::fault::{Fault, Result};
use super::study_file::Which;

pub fn repeat(_: &Which, _: impl Fn() -> Result<()>) -> Result<()> {
    Err(Fault::new("not built yet"))
}
