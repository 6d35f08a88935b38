//! `prespec schema`.

use super::fault::Result;
use super::terminal::say;
use crate::results::Results;

/// Print the JSON Schema of results.json
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prespec schema > results.schema.json")]
pub struct Arguments {}

pub fn main(_: &Arguments) -> Result<()> {
    // As written, a field that may be null is still always there.
    let generator = schemars::generate::SchemaSettings::draft2020_12().for_serialize().into_generator();
    say(serde_json::to_string_pretty(&generator.into_root_schema_for::<Results>())?)
}
