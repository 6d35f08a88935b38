//! A study's file, and the files that belong with it.

use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::fault::{Fault, Result};
use super::files::{default_cache, locate, read_bytes, read_text};
use super::terminal::tell;
use crate::audit::{self, Finding};
use crate::data::read::{self, Sources};
use crate::lang::{self, Diagnostic, Level, Study};
use crate::plan::{self, Checked};
use crate::report::{self, Manuscript};

pub struct StudyFile {
    pub path: PathBuf,
    pub text: String,
    pub sha256: String,
    overrides: Vec<(String, String)>,
    pub cache: PathBuf,
}

impl StudyFile {
    pub fn open(path: &Path, overrides: &[(String, String)], cache: Option<&Path>) -> Result<Self> {
        let path = locate(path)?;
        let bytes = read_bytes(&path)?;
        Ok(Self {
            text: read::text(&bytes),
            sha256: read::sha256(&bytes),
            overrides: overrides.to_vec(),
            cache: cache.map_or_else(|| default_cache(&path), Path::to_owned),
            path,
        })
    }

    /// With no folder.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// A path relative to the study.
    pub fn beside(&self, relative: &str) -> PathBuf {
        self.path.with_file_name("").join(relative)
    }

    pub fn show(&self, diagnostics: &[Diagnostic]) {
        if !diagnostics.is_empty() {
            tell(lang::render(
                diagnostics,
                &self.path.display().to_string(),
                &self.text,
                console::colors_enabled_stderr(),
            ));
        }
    }

    /// Shows those that are not waived, and stops if one is an error.
    pub fn show_findings(&self, findings: &[Finding]) -> Result<()> {
        self.show(&audit::unwaived(findings));
        if findings.iter().any(Finding::blocks) { Err(Fault::Told) } else { Ok(()) }
    }

    /// For `map_err`: shows the errors, and stops.
    pub fn stop(&self, diagnostics: Vec<Diagnostic>) -> Fault {
        self.show(&diagnostics);
        Fault::Told
    }

    pub fn compile(&self) -> std::result::Result<Study, Vec<Diagnostic>> {
        plan::compile(&self.text, &self.overrides)
    }

    /// Reads the study's data, and pins the addresses that were read for the first time.
    pub fn check(&self, study: &Study, blind: bool) -> std::result::Result<Checked, Vec<Diagnostic>> {
        let problem = |error: read::Error| vec![error.diagnostic(None)];
        let sources =
            Sources::local(&self.path, &self.cache).map_err(problem)?.with_progress(super::progress::downloads());
        if study.locations().any(|location| sources.may_download(location)) {
            // A download holds participants' rows, so the cache must be private and hidden from Git before it comes.
            crate::engine::Store::open(&self.cache)
                .map_err(|error| vec![Diagnostic::error(None, error.to_string())])?;
        }
        let checked = Checked::new(study, &sources, blind);
        sources.save_lock().map_err(problem)?;
        checked
    }

    /// The manuscript, and a note if the study names one that does not exist.
    pub fn manuscript(&self, study: &Study) -> std::result::Result<(Manuscript, Option<Diagnostic>), Diagnostic> {
        let Some(named) = &study.manuscript else { return Ok(Default::default()) };
        let path = self.beside(&named.value);
        if !path.exists() {
            let note = Diagnostic::error(
                named.span,
                format!("{} does not exist, so the report shows gaps for its prose", path.display()),
            );
            return Ok((Manuscript::default(), Some(Diagnostic { level: Level::Note, ..note })));
        }
        let problem = |cause: String| Diagnostic::error(named.span, cause);
        let text = read_text(&path).map_err(|fault| problem(fault.into_message()))?;
        Ok((Manuscript::parse(&text).map_err(|error| problem(format!("in {}: {error}", path.display())))?, None))
    }

    /// The study's own templates, from the folder `templates` beside it.
    pub fn templates(&self) -> Result<IndexMap<String, String>> {
        let is_template =
            |path: &PathBuf| report::TEMPLATES.iter().any(|(name, _)| Path::new(name).extension() == path.extension());
        let entries = fs::read_dir(self.beside("templates")).into_iter().flat_map(read::visible);
        let read = |path: PathBuf| {
            Ok((path.file_name().unwrap_or_default().to_string_lossy().into_owned(), read_text(&path)?))
        };
        entries.filter(is_template).map(read).collect()
    }
}
