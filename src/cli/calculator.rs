//! `prespec calculator`.

use super::fault::{Fault, Result};

#[derive(clap::Args)]
pub struct Arguments {}

pub fn main(_: &Arguments) -> Result<()> {
    Err(Fault::Usage("`calculator` is not built yet".to_owned()))
}
