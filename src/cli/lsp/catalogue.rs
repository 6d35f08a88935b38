//! The columns that a study's datasets offer.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use crate::cli::files::{self, Stamp};
use crate::cli::profile::{self, Profile};
use crate::data::read::{LOCK_FILE, Sources, Wanted};
use crate::plan::rules;
use crate::{data, lang};

/// Of a larger file only the names are read, as all of its columns may not fit in memory.
const LARGEST_PROFILED: u64 = 64 << 20;

#[derive(Default)]
pub struct Catalogue {
    /// The text that it was made from.
    pub declarations: String,
    /// Every name that the study may use, unless the datasets could not be loaded.
    pub header: Option<Vec<String>>,
    /// Each column of the files as the first of them has it, with that file's name.
    pub columns: IndexMap<String, (String, Option<Profile>)>,
    paths: Vec<PathBuf>,
    stamps: Vec<Stamp>,
}

/// The `dataset` and `let` declarations, which are enough to find the columns while the rest is unfinished.
pub fn data_declarations(text: &str) -> String {
    let symbols = lang::outline(text).into_iter().filter(|symbol| matches!(symbol.kind, "dataset" | "let"));
    symbols.map(|symbol| text[symbol.span.start..symbol.span.end].to_owned() + "\n").collect()
}

impl Catalogue {
    /// A new one, unless this is still current or the datasets' text has errors.
    pub fn refreshed(&self, text: &str, path: &Path, sources: &Sources) -> Option<Self> {
        let declarations = data_declarations(text);
        if declarations == self.declarations && files::stamps(&self.paths) == self.stamps {
            return None;
        }
        let study = rules::least_study(&declarations).ok()?;
        let files = study.sources().map(|source| source.location.as_str());
        // The lock file changes when a run has downloaded something.
        let paths: Vec<_> = files.chain([LOCK_FILE]).map(|file| path.with_file_name("").join(file)).collect();
        let stamps = files::stamps(&paths);
        let (mut columns, mut seen) = (IndexMap::new(), HashSet::new());
        for (source, stamp) in study.sources().zip(&stamps).filter(|(source, _)| seen.insert(&source.location)) {
            let is_large = stamp.is_some_and(|(_, bytes)| bytes > LARGEST_PROFILED);
            let wanted = Wanted { columns: is_large.then(Vec::new), ..profile::everything() };
            let Ok((mut sheet, record)) = sources.read(&source.location, &source.options, &wanted) else { continue };
            sheet.header.retain(|name| !columns.contains_key(name));
            let entry =
                |profile: Profile| (profile.name.clone(), (record.name.clone(), (!is_large).then_some(profile)));
            columns.extend(profile::profiles(&sheet).into_iter().map(entry));
        }
        let header = data::load(&study, sources).ok().map(|table| table.header().to_vec());
        Some(Self { declarations, header, columns, paths, stamps })
    }
}
