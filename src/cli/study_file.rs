//! Finding and reading a study, and the files that belong with it.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::fault::{self, Fault, Result, tell};
use crate::data::read::{self, Sources};
use crate::lang::{self, Diagnostic, Level, Study};
use crate::plan::{self, Checked};
use crate::report::{self, Manuscript};
use crate::review;

/// No study or manuscript is nearly this long, so a longer file was named by mistake.
const LONGEST_TEXT: u64 = 64 << 20;

/// The arguments that say which study is meant.
#[derive(clap::Args)]
pub struct Which {
    /// A `.study` file, or a folder with one
    #[arg(default_value = ".")]
    pub study: PathBuf,
    #[command(flatten)]
    pub overrides: Overrides,
    /// The cache folder [default: .prespec beside the study]
    #[arg(long, value_name = "DIR", env = "PRESPEC_CACHE")]
    pub cache: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Overrides {
    /// Override a `let` constant. The results record it
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
}

fn assignment(text: &str) -> std::result::Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned()))
        .ok_or("write NAME=VALUE")
}

pub struct StudyFile {
    pub path: PathBuf,
    pub text: String,
    pub sha256: String,
    pub overrides: Vec<(String, String)>,
    pub cache: PathBuf,
}

impl Which {
    pub fn open(&self) -> Result<StudyFile> {
        StudyFile::open(&self.study, &self.overrides.set, self.cache.as_deref())
    }
}

/// The file itself, or the only study in the folder.
pub fn locate(path: &Path) -> Result<PathBuf> {
    if !path.is_dir() {
        return Ok(path.to_owned());
    }
    let entries = visible(fs::read_dir(path).map_err(Fault::at("read", path))?);
    let mut studies: Vec<PathBuf> =
        entries.filter(|path| path.extension().is_some_and(|ending| ending == "study")).collect();
    studies.sort();
    match &studies[..] {
        [only] => Ok(only.strip_prefix(".").unwrap_or(only).to_owned()),
        [] => Err(Fault::new(format!(
            "{} holds no `.study` file; start one with `prespec new FOLDER --from DATA`",
            path.display()
        ))),
        several => {
            let names: Vec<String> = several.iter().map(|path| path.display().to_string()).collect();
            Err(Fault::new(format!("{} holds several studies; name one of {}", path.display(), names.join(", "))))
        }
    }
}

pub fn default_cache(study: &Path) -> PathBuf {
    study.with_file_name(".prespec")
}

pub fn default_output(study: &Path) -> PathBuf {
    study.with_file_name(format!("{}-results", study.file_stem().unwrap_or_default().to_string_lossy()))
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    // A pipe or a device has no length to ask for, and may never end.
    let mut bytes = Vec::new();
    let read = fs::File::open(path).and_then(|file| file.take(LONGEST_TEXT + 1).read_to_end(&mut bytes));
    if read.map_err(Fault::at("read", path))? as u64 > LONGEST_TEXT {
        return Err(Fault::new(format!(
            "{} is larger than {} MB, so it is no study or manuscript",
            path.display(),
            LONGEST_TEXT >> 20
        )));
    }
    Ok(bytes)
}

/// A file that a person typed, in whichever encoding their editor saved it.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(read::text(&read_bytes(path)?))
}

impl StudyFile {
    pub fn open(path: &Path, overrides: &[(String, String)], cache: Option<&Path>) -> Result<Self> {
        let path = locate(path)?;
        let bytes = read_bytes(&path)?;
        Ok(Self {
            text: read::text(&bytes),
            sha256: review::sha256(&bytes),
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
            tell(lang::render(diagnostics, &self.path.display().to_string(), &self.text, fault::has_colour()));
        }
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
        let problem =
            |error: read::Error| vec![Diagnostic { hint: error.hint(), ..Diagnostic::error(None, error.to_string()) }];
        let sources =
            Sources::local(&self.path, &self.cache).map_err(problem)?.with_progress(super::progress::downloads());
        let saved = study.saved_models().map(|path| &path.value);
        if study.sources().map(|source| &source.location).chain(saved).any(|location| sources.may_download(location)) {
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
        let entries = fs::read_dir(self.beside("templates")).into_iter().flat_map(visible);
        let read = |path: PathBuf| {
            Ok((path.file_name().unwrap_or_default().to_string_lossy().into_owned(), read_text(&path)?))
        };
        entries.filter(is_template).map(read).collect()
    }
}

/// macOS leaves a hidden `._NAME` beside each file on a shared drive, and editors hide their lock files.
fn visible(folder: fs::ReadDir) -> impl Iterator<Item = PathBuf> {
    folder.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')).map(|entry| entry.path())
}
