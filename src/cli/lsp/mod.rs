//! `prespec lsp`.

use super::fault::{Fault, Result};

#[derive(clap::Args)]
pub struct Arguments {}

pub fn main(_: &Arguments) -> Result<()> {
    Err(Fault::Usage("`lsp` is not built yet".to_owned()))
}
