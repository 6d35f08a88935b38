//! The engine, tested with toy tasks whose results are plain arithmetic.

mod caching;
mod preview;
mod scheduling;
#[cfg(unix)]
mod slurm;
mod store;
mod toys;
