//! The report in its three formats: from made-up results, from real runs, and in a browser.

mod agreement;
mod contents;
mod faults;
mod fixture;
mod manuscripts;
mod methods;
mod pages;
mod reading;
mod rounding;
mod templates;
