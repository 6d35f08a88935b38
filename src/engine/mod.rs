//! Content keys, the store, the scheduler and its executors. It knows no statistics.
//!
//! Tasks, outputs and constants are written with postcard, which does not describe itself: their types cannot use
//! serde's `untagged`, `tag`, `flatten` or `skip_serializing_if`.

mod difference;
mod digest;
mod error;
mod graph;
mod manifest;
mod nodes;
mod preview;
mod projection;
mod queue;
mod reference;
mod run;
mod schedule;
mod slurm;
mod store;
mod tally;
mod task;
mod upkeep;
mod values;

pub use digest::FINGERPRINT;
pub use error::{Error, Failure};
pub use graph::{Graph, Note};
pub use manifest::Manifest;
pub use preview::{Prospect, State, preview};
pub use projection::{Timed, peak_memory, project};
pub use reference::Ref;
pub use run::{Executor, Observer, Options, Run, run};
pub use slurm::{Site, interrupt, work};
pub use store::Store;
pub use tally::{Measured, Progress, Summary};
pub use task::{Inputs, Kind, Task};
pub use upkeep::Usage;
