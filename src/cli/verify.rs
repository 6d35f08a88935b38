//! `prespec verify`.

use super::fault::{Fault, Result};

#[derive(clap::Args)]
pub struct Arguments {}

pub fn main(_: &Arguments) -> Result<()> {
    Err(Fault::Usage("`verify` is not built yet".to_owned()))
}
