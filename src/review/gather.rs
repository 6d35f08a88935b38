//! Taking a bundle's files from a study's folder and its output folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::bundle::{Bundle, CLAIMS, MANUSCRIPT, RESULTS, TEMPLATES, is_inside};
use super::error::Error;
use super::spelling::portable;
use crate::data::read::{LOCK_FILE, visible};
use crate::plan;
use crate::report::DOCUMENTS;

/// Whose folder it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    /// The user's own, whose links and paths lead where they should.
    User,
    /// A stranger's, in which no link is followed and no path leads out.
    Stranger,
}

struct Gatherer {
    bundle: Bundle,
    owner: Owner,
}

impl Bundle {
    pub fn gather(study_file: &Path, outputs: &Path, owner: Owner) -> Result<Self, Error> {
        let name = study_file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (folder, mut gatherer) = (study_file.with_file_name(""), Gatherer { bundle: Self::default(), owner });
        gatherer.bundle.study = name.clone();
        gatherer.refuse_link(outputs)?;
        for own in [&name, &gatherer.bundle.frozen_name(), LOCK_FILE, CLAIMS] {
            gatherer.take(&folder, own, own)?;
        }
        let Some(text) = gatherer.bundle.text(&name) else { return Err(Error("there is no such file".to_owned())) };
        for own in [RESULTS].into_iter().chain(DOCUMENTS) {
            gatherer.take(outputs, own, own)?;
        }
        if !gatherer.bundle.files.contains_key(RESULTS) {
            let place = outputs.display();
            return Err(Error(format!(
                "{place} holds no {RESULTS}; run the study, or name its folder with `--results`"
            )));
        }
        gatherer.take_all(&folder, TEMPLATES, &["md"])?;
        gatherer.take_all(outputs, "figures/", &["svg", "png"])?;
        gatherer.take_all(outputs, "tables/", &["csv"])?;
        let overrides = Vec::from_iter(gatherer.bundle.results()?.study.overrides);
        if let Some(path) = plan::compile(&text, &overrides).ok().and_then(|study| study.manuscript) {
            gatherer.take(&folder, &portable(&path.value), MANUSCRIPT)?;
        }
        Ok(gatherer.bundle)
    }
}

impl Gatherer {
    fn refuse_link(&self, path: &Path) -> Result<(), Error> {
        // A closing slash would make the system follow the link.
        if self.owner == Owner::Stranger && PathBuf::from_iter(path.components()).is_symlink() {
            return Err(Error(format!("{} is a link; ask the author for a bundle", path.display())));
        }
        Ok(())
    }

    /// Takes the file, if it exists.
    fn take(&mut self, folder: &Path, relative: &str, name: &str) -> Result<(), Error> {
        if self.owner == Owner::Stranger && !is_inside(relative) {
            return Err(Error(format!("{relative:?} points outside the study's folder; ask the author for a bundle")));
        }
        let mut within = folder.to_owned();
        for part in relative.split('/') {
            within.push(part);
            self.refuse_link(&within)?;
        }
        let path = folder.join(relative);
        let Some(metadata) = fs::metadata(&path).ok().filter(fs::Metadata::is_file) else { return Ok(()) };
        let file = File::open(&path).map_err(Error::after(format!("cannot read {}", path.display())))?;
        self.bundle.add(name, metadata.len(), file)
    }

    fn take_all(&mut self, folder: &Path, within: &str, endings: &[&str]) -> Result<(), Error> {
        self.refuse_link(&folder.join(within))?;
        for path in fs::read_dir(folder.join(within)).into_iter().flat_map(visible) {
            if path.extension().is_some_and(|ending| endings.iter().any(|own| ending == *own)) {
                let name = format!("{within}{}", path.file_name().unwrap_or_default().to_string_lossy());
                self.take(folder, &name, &name)?;
            }
        }
        Ok(())
    }
}
