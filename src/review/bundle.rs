//! A bundle: one zip archive with everything that a journal needs, and no participant rows.
//!
//! It comes from a stranger, so it is only ever unpacked into memory, within limits.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Cursor, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipArchive, ZipWriter};

use super::error::{Error, check_version};
use crate::data::read::{self, sha256};
use crate::results::Results;

const VERSION: u32 = 1;
const MANIFEST: &str = "bundle.json";
pub const RESULTS: &str = Results::FILE;
pub const MANUSCRIPT: &str = "manuscript.yaml";
pub const CLAIMS: &str = "claims.yaml";
pub const TEMPLATES: &str = "templates/";

const MOST_BYTES: u64 = 256 << 20;
const MOST_FILES: usize = 10_000;

#[derive(Default)]
pub struct Bundle {
    /// The name of the study's file.
    pub study: String,
    pub files: BTreeMap<String, Vec<u8>>,
    /// The files that are not as the archive's own list has them.
    pub altered: Vec<String>,
    bytes: u64,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    format_version: u32,
    study: String,
    /// Each file's SHA-256. It shows damage and careless edits; a forger can recompute it.
    files: BTreeMap<String, String>,
}

impl Bundle {
    /// Takes in a file, whatever `size` it claims to have, unless that passes a limit.
    pub(super) fn add(&mut self, name: &str, size: u64, content: impl Read) -> Result<(), Error> {
        let (room, mut bytes) = (MOST_BYTES - self.bytes, Vec::new());
        if size <= room {
            content.take(room + 1).read_to_end(&mut bytes).map_err(Error::after(format!("cannot read {name:?}")))?;
        }
        if size.max(bytes.len() as u64) > room {
            return Err(Error(format!("with {name:?}, it unpacks to more than {} MB", MOST_BYTES >> 20)));
        }
        self.bytes += bytes.len() as u64;
        self.files.insert(name.to_owned(), bytes);
        check_count(self.files.len())
    }

    pub fn open(path: &Path) -> Result<Self, Error> {
        // A device or a pipe might never end.
        if !path.metadata().map_err(Error::after("it cannot be read"))?.is_file() {
            return Err(Error("it is not an ordinary file".to_owned()));
        }
        let file = File::open(path).map_err(Error::after("it cannot be read"))?;
        let mut archive = ZipArchive::new(file).map_err(Error::after("it is no archive from `prespec bundle`"))?;
        check_count(archive.len())?;
        let mut bundle = Self::default();
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(Error::after("the archive is damaged"))?;
            let name = entry.name().to_owned();
            if !is_inside(name.strip_suffix('/').unwrap_or(&name)) {
                return Err(Error(format!("its entry {name:?} points outside the bundle")));
            }
            if entry.is_symlink() {
                return Err(Error(format!("its entry {name:?} is a link")));
            }
            if !entry.is_dir() {
                bundle.add(&name, entry.size(), entry)?;
            }
        }
        let listed = bundle.files.remove(MANIFEST);
        let listed =
            listed.ok_or_else(|| Error(format!("it has no {MANIFEST}, so `prespec bundle` did not make it")))?;
        let manifest: Manifest =
            serde_json::from_slice(&listed).map_err(Error::after(format!("its {MANIFEST} is damaged")))?;
        check_version("it", manifest.format_version, VERSION)?;
        if let Some(name) = manifest.files.keys().chain([&manifest.study]).find(|name| !is_inside(name)) {
            return Err(Error(format!("its {MANIFEST} names {name:?}, which points outside the bundle")));
        }
        let (found, mut names) = (bundle.hashes(), Vec::from_iter(manifest.files.keys()));
        names.extend(found.keys().filter(|name| !manifest.files.contains_key(*name)));
        bundle.altered =
            names.into_iter().filter(|name| found.get(*name) != manifest.files.get(*name)).cloned().collect();
        Ok(Self { study: manifest.study, ..bundle })
    }

    fn hashes(&self) -> BTreeMap<String, String> {
        self.files.iter().map(|(name, bytes)| (name.clone(), sha256(bytes))).collect()
    }

    /// The same files give the same bytes: the archive holds no time, owner or system.
    pub fn to_zip(&self) -> zip::result::ZipResult<Vec<u8>> {
        let manifest = Manifest { format_version: VERSION, study: self.study.clone(), files: self.hashes() };
        let manifest = serde_json::to_vec_pretty(&manifest).expect("it is all text");
        let options = SimpleFileOptions::default().last_modified_time(DateTime::DEFAULT).system(zip::System::Dos);
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in [(&MANIFEST.to_owned(), &manifest)].into_iter().chain(&self.files) {
            archive.start_file(name.as_str(), options)?;
            archive.write_all(bytes)?;
        }
        Ok(archive.finish()?.into_inner())
    }

    /// A file that a person typed.
    pub fn text(&self, name: &str) -> Option<String> {
        self.files.get(name).map(|bytes| read::text(bytes))
    }

    pub(super) fn frozen_name(&self) -> String {
        super::FrozenPlan::path(Path::new(&self.study)).to_string_lossy().into_owned()
    }
}

fn check_count(files: usize) -> Result<(), Error> {
    if files > MOST_FILES { Err(Error(format!("it holds more than {MOST_FILES} files"))) } else { Ok(()) }
}

/// On every system.
pub(super) fn is_inside(name: &str) -> bool {
    !name.contains(['\\', ':', '\0']) && name.split('/').all(|part| !matches!(part, "" | "." | ".."))
}
