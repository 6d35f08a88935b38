//! `prespec explain`.

use super::fault::{Fault, Result};
use super::terminal::{emit, say};
use crate::audit::{self, RULES};

/// Say what a finding is, why it matters and how to mend it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prespec explain
  prespec explain outcome_leakage")]
pub struct Arguments {
    /// The finding's name [default: list them all]
    finding: Option<String>,
}

pub fn main(arguments: &Arguments) -> Result<()> {
    let Some(name) = &arguments.finding else {
        return RULES
            .iter()
            .try_for_each(|rule| say(format!("{:24} {:8} {}", rule.name, rule.level.word(), rule.summary)));
    };
    let rule = audit::rule(name).ok_or_else(|| {
        let hint = crate::words::nearest(name, RULES.iter().map(|rule| rule.name))
            .map_or("`prespec explain` lists them".to_owned(), |nearest| format!("did you mean `{nearest}`?"));
        Fault::Usage(format!("there is no finding `{name}`: {hint}"))
    })?;
    emit(rule.explain())
}
