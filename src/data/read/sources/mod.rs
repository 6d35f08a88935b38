//! Where a study's files come from, and the proof that they are the same files as before.

mod download;
mod lock;

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Cause, Error, Extent, Input, Result, Sheet, Wanted, formats};
use crate::schema::Settings;
pub use download::Progress;
pub use lock::LOCK_FILE;
use lock::Lock;

/// A source as the results list it.
#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    /// The file's name, without its folder.
    pub name: String,
    pub url: Option<String>,
    /// Of the unpacked bytes.
    pub sha256: String,
    pub rows: usize,
}

pub struct Sources {
    origin: Origin,
    downloads: PathBuf,
    offline: bool,
    progress: Box<dyn Fn(Progress) + Send + Sync>,
}

enum Origin {
    Author { folder: PathBuf, mirror: Option<PathBuf>, lock: Lock },
    Journal { files: Vec<PathBuf>, expected: Vec<(String, String)>, allow_download: bool },
}

/// What was made of a source's bytes.
struct Decoded<T> {
    value: T,
    rows: usize,
    /// False where the bytes hold nothing that was asked for, as a server's error text would not.
    is_data: bool,
}

type Decoder<'a, T> = &'a dyn Fn(&mut Input) -> Result<Decoded<T>>;

impl Sources {
    /// An author's sources: paths start at the study's folder, and addresses are pinned in `study.lock` there.
    pub fn local(study_file: &Path, cache: &Path) -> Result<Self> {
        let mirror = env::var_os("PRESPEC_MIRROR").filter(|mirror| !mirror.is_empty());
        Self::mirrored(study_file, cache, mirror.map(PathBuf::from))
    }

    /// The same, where the files of `mirror` stand in for downloads.
    pub fn mirrored(study_file: &Path, cache: &Path, mirror: Option<PathBuf>) -> Result<Self> {
        let folder = study_file.parent().unwrap_or(Path::new("")).to_owned();
        Ok(Self::new(Origin::Author { lock: Lock::open(&folder)?, folder, mirror }, cache))
    }

    /// A journal's sources, found under `data_folder` by name and hash alone. `expected` pairs a file's name with
    /// its SHA-256. Where two sources share a name, their whole locations stand in its place.
    pub fn by_hash(
        data_folder: Option<&Path>,
        expected: Vec<(String, String)>,
        allow_download: bool,
        cache: &Path,
    ) -> Self {
        // Links are neither followed nor taken for files.
        let entries = data_folder.into_iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name()).flatten();
        let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect();
        Self::new(Origin::Journal { files, expected, allow_download }, cache)
    }

    fn new(origin: Origin, cache: &Path) -> Self {
        Self { origin, downloads: cache.join("downloads"), offline: false, progress: Box::new(|_| ()) }
    }

    /// Reports each download as it advances.
    pub fn with_progress(self, progress: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { progress: Box::new(progress), ..self }
    }

    /// Reads addresses from the cache or a mirror alone.
    pub fn offline(self) -> Self {
        Self { offline: true, ..self }
    }

    /// Whether reading this may put a file in the cache. The caller then makes the cache, so that it is private.
    pub fn may_download(&self, location: &str) -> bool {
        is_url(location) && !self.offline && !matches!(self.origin, Origin::Author { mirror: Some(_), .. })
    }

    pub fn read(&self, location: &str, settings: &Settings, wanted: &Wanted) -> Result<(Sheet, Record)> {
        self.fetch(location, &|input| {
            let sheet = formats::read(input, file_name(location), settings, wanted, Extent::Whole)?;
            let is_data = !sheet.columns.is_empty() || wanted.columns.as_ref().is_some_and(Vec::is_empty);
            Ok(Decoded { rows: sheet.rows, value: sheet, is_data })
        })
    }

    /// A source that is no table, such as a saved model.
    pub fn bytes(&self, location: &str) -> Result<(Vec<u8>, Record)> {
        self.fetch(location, &|input| {
            formats::refuse_web_page(input.start())?;
            let value = input.whole()?;
            Ok(Decoded { rows: 0, is_data: !value.is_empty(), value })
        })
    }

    /// Adds the addresses first read since `local` to the lock file.
    pub fn save_lock(&self) -> Result<()> {
        match &self.origin {
            Origin::Author { lock, .. } => lock.save(&self.downloads),
            Origin::Journal { .. } => Ok(()),
        }
    }

    fn fetch<T>(&self, location: &str, decode: Decoder<T>) -> Result<(T, Record)> {
        let (decoded, sha256) = self.find(location, decode).map_err(|error| error.in_file(location))?;
        let url = is_url(location).then(|| location.to_owned());
        Ok((decoded.value, Record { name: file_name(location).to_owned(), url, sha256, rows: decoded.rows }))
    }

    fn find<T>(&self, location: &str, decode: Decoder<T>) -> Result<(Decoded<T>, String)> {
        let name = file_name(location);
        match &self.origin {
            Origin::Author { folder, .. } if !is_url(location) => {
                // `new` makes the study's folder beside the data, and a path is then easily typed as from outside it.
                open(&folder.join(location), None, decode).map_err(|error| match *error.cause {
                    Cause::NotFound if folder.join("..").join(location).is_file() => Cause::FolderAbove.into(),
                    _ => error,
                })
            }
            Origin::Author { mirror, lock, .. } => {
                download::check(location)?;
                let pinned = lock.pinned(location);
                let (decoded, sha256) = match mirror {
                    Some(mirror) => open(&in_mirror(mirror, name)?, pinned.as_deref(), decode)?,
                    None => self.download(location, pinned.as_deref(), decode)?,
                };
                if decoded.is_data {
                    lock.pin(location, &sha256)?;
                }
                Ok((decoded, sha256))
            }
            Origin::Journal { files, expected, allow_download } => {
                let sha256 = expected_hash(expected, location)?;
                let mut fault = Error::from(Cause::Absent { downloadable: is_url(location) });
                let unpacked = |name: &str| name.trim_end_matches(".gz").to_owned();
                let is_named = |path: &&PathBuf| unpacked(file_name(&path.to_string_lossy())) == unpacked(name);
                for path in files.iter().filter(is_named) {
                    // No reader sees a file before its hash is known to be right.
                    match open(path, Some(sha256), &|_| Ok(Decoded { value: (), rows: 0, is_data: true })) {
                        Ok(_) => return open(path, Some(sha256), decode).map_err(against_author),
                        Err(error) => fault = error,
                    }
                }
                if *allow_download && matches!(*fault.cause, Cause::Absent { downloadable: true }) {
                    return self.download(location, Some(sha256), decode).map_err(against_author);
                }
                Err(against_author(fault))
            }
        }
    }

    /// Reads the cached copy, or else a fresh one, which is cached only once it has been read as data.
    fn download<T>(&self, url: &str, pinned: Option<&str>, decode: Decoder<T>) -> Result<(Decoded<T>, String)> {
        if let Some(sha256) = pinned
            && let Ok(mut input) = Input::hashed(&self.downloads.join(sha256))
            && let decoded = decode(&mut input)
            && input.sha256().is_ok_and(|found| found == sha256)
        {
            return Ok((decoded?, sha256.to_owned()));
        }
        if self.offline {
            return Err(Cause::NotDownloaded.into());
        }
        let file = download::fetch(url, &self.downloads, pinned.is_some(), &*self.progress)?;
        let (decoded, sha256) = open(file.path(), pinned, decode)?;
        if decoded.is_data || pinned.is_some() {
            file.persist(self.downloads.join(&sha256)).map_err(|failure| failure.error)?;
        }
        Ok((decoded, sha256))
    }
}

/// Decodes and hashes in one pass. Changed bytes are the error that matters, whatever a reader made of them.
fn open<T>(path: &Path, pinned: Option<&str>, decode: Decoder<T>) -> Result<(Decoded<T>, String)> {
    let mut input = Input::hashed(path)?;
    let decoded = match decode(&mut input) {
        Err(error) if pinned.is_none() || *error.cause == Cause::WebPage => return Err(error),
        decoded => decoded,
    };
    let found = input.sha256()?;
    match pinned {
        Some(pinned) if pinned != found => Err(Cause::Changed { pinned: pinned.to_owned(), found }.into()),
        _ => Ok((decoded?, found)),
    }
}

fn against_author(error: Error) -> Error {
    match *error.cause {
        Cause::Changed { pinned, found } => Cause::Differs { expected: pinned, found }.into(),
        _ => error,
    }
}

fn expected_hash<'a>(expected: &'a [(String, String)], location: &str) -> Result<&'a str> {
    let under = |key: &str| expected.iter().filter(|entry| entry.0 == key).map(|entry| &*entry.1).collect();
    let hashes: BTreeSet<&str> =
        Some(under(location)).filter(|all: &BTreeSet<_>| !all.is_empty()).unwrap_or_else(|| under(file_name(location)));
    hashes.first().copied().filter(|hash| hashes.len() == 1 && is_sha256(hash)).ok_or(Cause::Unlisted.into())
}

fn in_mirror(mirror: &Path, name: &str) -> Result<PathBuf> {
    let copies = [name.to_owned(), format!("{name}.gz")].map(|name| mirror.join(name));
    copies
        .into_iter()
        .find(|copy| copy.is_file())
        .ok_or_else(|| Cause::NotInMirror(mirror.display().to_string()).into())
}

/// A hash names a file in the cache, so it must be nothing else.
fn is_sha256(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

fn is_url(location: &str) -> bool {
    location.split_once("://").is_some_and(|(scheme, _)| scheme.len() > 1 && scheme.chars().all(char::is_alphabetic))
}

/// The last part of a path or an address.
pub fn file_name(location: &str) -> &str {
    let path = if is_url(location) { location.split(['?', '#']).next().unwrap_or(location) } else { location };
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
