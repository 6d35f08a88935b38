//! `prespec cache`.

use std::path::PathBuf;
use std::time::Duration;

use indicatif::HumanBytes;

use super::fault::{Fault, Result};
use super::files::{default_cache, locate, shared_cache};
use super::terminal::say;
use super::units;
use crate::engine::{Store, Usage};
use crate::words::counted;

/// Look after the cache
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prespec cache size my_study
  prespec cache gc my_study --max-size 2G
  prespec cache gc --cache /scratch/prespec --max-age 30d")]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Say how much it holds
    Size(Place),
    /// List the damaged objects. A run computes them again
    Check(Place),
    /// Remove the objects that were used longest ago. It is safe beside a running study
    Gc {
        #[command(flatten)]
        place: Place,
        /// The size to shrink to, such as 2G. 0 empties the cache
        #[arg(long, value_name = "SIZE", value_parser = units::size)]
        max_size: Option<u64>,
        /// Remove what was not used for this long, such as 12h [default: 30d, unless a size is given]
        #[arg(long, value_name = "AGE", value_parser = units::age)]
        max_age: Option<Duration>,
    },
}

#[derive(clap::Args)]
struct Place {
    /// The study whose cache is meant
    #[arg(default_value = ".")]
    study: PathBuf,
    /// The cache folder [default: $PRESPEC_CACHE, or else .prespec beside the study]
    #[arg(long, value_name = "DIR", conflicts_with = "study")]
    cache: Option<PathBuf>,
}

impl Place {
    fn open(&self) -> Result<Store> {
        let folder = match self.cache.clone().or_else(shared_cache) {
            Some(folder) => folder,
            None => default_cache(&locate(&self.study)?),
        };
        if !folder.is_dir() {
            return Err(Fault::new(format!("there is no cache at {}", folder.display())));
        }
        Ok(Store::open(&folder)?)
    }
}

fn amount(Usage { objects, bytes }: Usage) -> String {
    format!("{} ({})", counted(objects, "object"), HumanBytes(bytes))
}

pub fn main(arguments: &Arguments) -> Result<()> {
    const USUAL_AGE: Duration = Duration::from_secs(30 * 24 * 3600);
    match &arguments.action {
        Action::Size(place) => say(amount(place.open()?.size()?)),
        Action::Check(place) => {
            let damaged = place.open()?.check()?;
            damaged.iter().try_for_each(|path| say(format!("damaged: {}", path.display())))?;
            match damaged.len() {
                0 => say("No object is damaged."),
                found => Err(Fault::new(format!(
                    "found {}; a run computes again those that it needs",
                    counted(found, "damaged object")
                ))),
            }
        }
        Action::Gc { place, max_size, max_age } => {
            let max_age = max_age.or(max_size.is_none().then_some(USUAL_AGE));
            say(format!("Removed {}.", amount(place.open()?.collect(*max_size, max_age)?)))
        }
    }
}
