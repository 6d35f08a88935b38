//! From sources to a cohort.

mod design;
mod expressions;
mod flow;
pub mod folder;
mod loading;
mod splits;
pub mod studies;
