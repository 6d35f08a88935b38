//! The findings' messages. `audit` keeps small counts out of them, but cannot know which large ones are withheld.

use std::collections::HashSet;

use super::censor::{Censor, Change};
use super::key::Dimension;
use super::ledger::Rank;
use crate::audit::{self, Needs};
use crate::results::Finding;

const OF_THE_FLOW: [&str; 3] = ["borderline_excluded", "complete_case_loss", "outcome_unknown"];

pub fn visit(findings: &mut [Finding], censor: &mut Censor) {
    censor.visit("the findings", Rank::Analysis);
    let withheld: Vec<_> = (0..censor.cells.len())
        .filter(|&cell| censor.cells[cell].rank < Rank::Implied && !censor.allows(&[cell]))
        .collect();
    let any_at = |rank: Rank| withheld.iter().any(|&cell| censor.cells[cell].rank == rank);
    let (in_sizes, in_flow) = (any_at(Rank::Size), any_at(Rank::Flow));
    let dimensions: HashSet<Dimension> =
        withheld.iter().flat_map(|&cell| censor.key(cell).dimensions()).cloned().collect();
    let bound = format!("fewer than {}", censor.limit);
    for finding in findings {
        let Some(rule) = audit::rule(&finding.name).filter(|rule| rule.needs() != Needs::Study) else { continue };
        let pieces: Vec<&str> = finding.message.split('`').collect();
        let names: Vec<&str> = pieces.iter().skip(1).step_by(2).copied().collect();
        let words = pieces.iter().step_by(2).copied().collect::<String>().replace(&bound, "");
        let is_of_withheld = names.iter().any(|&name| dimensions.contains(&Dimension::Column(name.to_owned())));
        // A variable's level stands in quotation marks, and may be a rare one.
        let has_figures =
            words.contains(|letter: char| letter.is_ascii_digit()) || (is_of_withheld && words.contains('"'));
        let is_of_flow = OF_THE_FLOW.contains(&rule.name);
        // A variant's figures may differ from the base study's by a few.
        if has_figures && (in_sizes || is_of_withheld || (in_flow && is_of_flow) || finding.variant.is_some()) {
            let step = words.split('"').nth(1).filter(|_| is_of_flow).map(|label| format!("\"{label}\""));
            let names: Vec<String> = names.iter().map(|name| format!("`{name}`")).chain(step).collect();
            let about = if names.is_empty() { String::new() } else { format!(": {}", names.join(", ")) };
            finding.message = format!("{}{about} (its figures are withheld)", rule.summary);
            censor.note(Change::Figures);
        }
    }
}
