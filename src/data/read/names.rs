//! Matching a file's header to the names that the caller has for its columns.

use std::collections::{BTreeSet, HashMap};

use super::{Cause, Error, Request, Result};
use crate::lang::folded;
use crate::words::list;

impl Request<'_> {
    /// The header as the caller spells it. A name matches exactly, or else the one column that differs only in letter
    /// case. Names that themselves differ only in case match exactly, so no column is ever read under two names.
    pub(super) fn respelled(&self, header: &[String]) -> Result<Vec<String>> {
        let (known, written) = (by_case(self.wanted.spellings.iter().chain(&self.options.text)), by_case(header));
        let respell = |own: &String| {
            let key = folded(own);
            let only = known.get(&key).filter(|names| names.len() == 1).and_then(|names| names.first().copied());
            match (only, &written[&key]) {
                (Some(name), columns) if columns.len() == 1 => Ok(name.clone()),
                (Some(name), columns) if !columns.contains(name) => {
                    let columns = list(columns.iter().map(|column| format!("{column:?}")).collect(), "and");
                    Err(Error::from(Cause::UnclearCase(columns)).in_column(name))
                }
                _ => Ok(own.clone()),
            }
        };
        header.iter().map(respell).collect()
    }
}

fn by_case<'a>(names: impl IntoIterator<Item = &'a String>) -> HashMap<String, BTreeSet<&'a String>> {
    let mut groups: HashMap<_, BTreeSet<_>> = HashMap::new();
    for name in names {
        groups.entry(folded(name)).or_default().insert(name);
    }
    groups
}
