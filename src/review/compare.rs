//! The author's results beside recomputed ones.

use serde::Serialize;
use serde_json::Value;

use crate::words::shorten;

/// Two numbers are equal where they differ by no more than this share of the larger.
pub const TOLERANCE: f64 = 1e-9;
/// A difference this small is rounding about zero, whatever the numbers.
const NEGLIGIBLE: f64 = 1e-15;

#[derive(Debug, Serialize)]
pub struct Difference {
    pub path: String,
    pub submitted: String,
    pub recomputed: String,
}

#[derive(Default)]
pub struct Comparison {
    pub numbers: usize,
    pub differences: Vec<Difference>,
    /// A later release may reword a sentence and add a field, but never change a number.
    across_releases: bool,
}

impl Comparison {
    pub fn new(submitted: &Value, recomputed: &Value) -> Self {
        let mut comparison =
            Self { across_releases: submitted["software"] != recomputed["software"], ..Self::default() };
        comparison.visit("", Some(submitted), Some(recomputed));
        comparison
    }

    fn visit(&mut self, path: &str, submitted: Option<&Value>, recomputed: Option<&Value>) {
        let below =
            |step: &dyn std::fmt::Display| if path.is_empty() { step.to_string() } else { format!("{path}.{step}") };
        let is_equal = match (submitted, recomputed) {
            (Some(Value::Object(theirs)), Some(Value::Object(ours))) => {
                let may_lack = self.across_releases && !lists_parts(path);
                let added = ours.keys().filter(|key| !theirs.contains_key(*key) && !may_lack);
                for key in theirs.keys().chain(Vec::from_iter(added)) {
                    self.visit(&below(key), theirs.get(key), ours.get(key));
                }
                true
            }
            (Some(Value::Array(theirs)), Some(Value::Array(ours))) => {
                (0..theirs.len().max(ours.len())).for_each(|at| self.visit(&below(&at), theirs.get(at), ours.get(at)));
                true
            }
            (Some(Value::Number(theirs)), Some(Value::Number(ours))) => {
                self.numbers += 1;
                let [theirs, ours] = [theirs, ours].map(|number| number.as_f64().unwrap_or(f64::NAN));
                (theirs - ours).abs() <= NEGLIGIBLE.max(TOLERANCE * theirs.abs().max(ours.abs()))
            }
            (Some(Value::String(theirs)), Some(Value::String(ours))) if self.across_releases => {
                theirs == ours || path == "software" || theirs.contains(' ') && ours.contains(' ')
            }
            _ => submitted == recomputed,
        };
        if !is_equal {
            self.differences.push(Difference {
                path: path.to_owned(),
                submitted: brief(submitted),
                recomputed: brief(recomputed),
            });
        }
    }
}

/// Whether the keys here are the study's own partitions, scenarios, models or analyses, which no release adds.
fn lists_parts(path: &str) -> bool {
    matches!(
        Vec::from_iter(path.split('.'))[..],
        ["analyses" | "partitions" | "models" | "performance"] | ["models" | "performance", _] | ["performance", _, _]
    )
}

fn brief(value: Option<&Value>) -> String {
    shorten(&value.map_or("nothing".to_owned(), Value::to_string), 160)
}
