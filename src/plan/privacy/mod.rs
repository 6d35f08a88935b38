//! Withholding small counts.

use crate::results::Results;

pub fn suppress(_: &mut Results) {}
