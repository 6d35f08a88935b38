//! The fingerprint of a study that a registry keeps.

use std::collections::BTreeMap;

use super::meaning::{Fact, Meaning};
use crate::data::read::sha256;
use crate::lang::Study;

const FORMAT: &str = "prespec study digest 1";

/// The SHA-256 of the study's meaning.
pub fn digest(study: &Study) -> String {
    let variants = study.variants.iter().map(|(name, variant)| (name.as_str(), &variant.study));
    let mut stored = BTreeMap::new();
    for (variant, version) in variants.chain([("", study)]) {
        for ((kind, name), facts) in Meaning::of(version).0 {
            for (key, fact) in facts {
                let lines = match fact {
                    Fact::Stated(text) => vec![text],
                    Fact::Lines(lines) => lines,
                    Fact::Default(_) => continue,
                };
                stored.insert((variant, kind.word(), name.clone(), key), lines);
            }
        }
    }
    sha256(&serde_json::to_vec(&(FORMAT, Vec::from_iter(stored))).expect("it is all text"))
}
