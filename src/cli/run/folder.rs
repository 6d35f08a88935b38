//! The output folder. It only ever replaces files that prespec wrote and nobody has changed since.
//!
//! A run first moves the last outputs into `outdated/`, so that they cannot pass for its own if it fails or is killed.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cli::fault::{Fault, Result};
use crate::cli::terminal::tell;
use crate::report::DOCUMENTS;
use crate::results::Results;

const LEDGER: &str = ".prespec-outputs.json";
const LOCK: &str = ".prespec-outputs.lock";
const OUTDATED: &str = "outdated";
const PRIVATE: &str = "private";

/// For each relative path, what prespec wrote there: two versions while one replaces the other.
type Ledger = BTreeMap<String, Vec<Written>>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Written {
    hash: String,
    /// What it was made from, where that is known.
    origin: Option<String>,
}

pub struct Output {
    pub path: String,
    /// `None` keeps the last run's file.
    pub bytes: Option<Vec<u8>>,
    pub origin: Option<String>,
}

impl Output {
    pub fn new(path: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self { path: path.into(), bytes: Some(bytes), origin: None }
    }
}

pub struct Folder {
    root: PathBuf,
    /// The files in `outdated/`, as prespec wrote them.
    outdated: BTreeMap<String, Written>,
    /// The system lets go of it when the process ends, however that happens.
    _lock: File,
}

fn hash_of(path: &Path) -> Option<String> {
    let file = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file).and_then(|_| File::open(path).ok())?;
    Some(blake3::Hasher::new().update_reader(file).ok()?.finalize().to_string())
}

impl Folder {
    /// Whether a run has written here before.
    pub fn exists(root: &Path) -> bool {
        root.join(LEDGER).exists()
    }

    pub fn open(root: &Path) -> Result<Self> {
        fs::create_dir_all(root).map_err(Fault::at("create", root))?;
        let lock =
            File::options().create(true).append(true).open(root.join(LOCK)).map_err(Fault::at("write to", root))?;
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            tell(format!("waiting for another run that writes to {}", root.display()));
            lock.lock().map_err(Fault::at("lock", root))?;
        }
        let ledger: Ledger =
            fs::read(root.join(LEDGER)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        let mut folder = Self { root: root.to_owned(), outdated: BTreeMap::new(), _lock: lock };
        let inside = ledger
            .into_par_iter()
            .filter(|(path, _)| Path::new(path).components().all(|part| matches!(part, Component::Normal(_))));
        let retired: Vec<_> = inside
            .map(|(path, versions)| Ok(folder.retire(&path, &versions)?.map(|written| (path, written))))
            .collect::<Result<_>>()?;
        folder.outdated = retired.into_iter().flatten().collect();
        // These stand in every run's way, so say so before any work is done.
        [Results::FILE].into_iter().chain(DOCUMENTS).try_for_each(|path| folder.must_be_free(path))?;
        Ok(folder)
    }

    fn old(&self, path: &str) -> PathBuf {
        self.root.join(OUTDATED).join(path)
    }

    /// Moves a file to `outdated/` if it is still ours, and says what of ours lies there now.
    fn retire(&self, path: &str, versions: &[Written]) -> Result<Option<Written>> {
        let ours =
            |file: &Path| hash_of(file).and_then(|hash| versions.iter().rfind(|version| version.hash == hash).cloned());
        let (current, old) = (self.root.join(path), self.old(path));
        let Some(written) = ours(&current) else { return Ok(ours(&old)) };
        if old.exists() && ours(&old).is_none() {
            fs::remove_file(&current).map_err(Fault::at("remove", &current))?;
            return Ok(None);
        }
        make_parent(&self.root.join(OUTDATED), path)
            .and_then(|()| fs::rename(&current, &old))
            .map_err(Fault::at("move", &current))?;
        Ok(Some(written))
    }

    fn must_be_free(&self, path: &str) -> Result<()> {
        let path = self.root.join(path);
        if fs::symlink_metadata(&path).is_err() {
            return Ok(());
        }
        Err(Fault::new(format!(
            "{} is not as prespec wrote it, so it will not be overwritten; rename or delete it, or name another folder with `--out`",
            path.display()
        )))
    }

    /// The last run's file.
    pub fn last(&self, path: &str) -> Option<Vec<u8>> {
        self.outdated.get(path).and_then(|_| fs::read(self.old(path)).ok())
    }

    /// Whether the last run's file was made from the same thing.
    pub fn has(&self, path: &str, origin: &str) -> bool {
        self.outdated.get(path).is_some_and(|written| written.origin.as_deref() == Some(origin))
    }

    /// Files appear in the order given, so the reports should come last.
    pub fn write(self, outputs: &[Output]) -> Result<()> {
        outputs.iter().try_for_each(|output| self.must_be_free(&output.path))?;
        let written = |output: &Output| match &output.bytes {
            Some(bytes) => Written { hash: blake3::hash(bytes).to_string(), origin: output.origin.clone() },
            None => self.outdated[&output.path].clone(),
        };
        let new: Vec<Written> = outputs.par_iter().map(written).collect();
        let current: Ledger =
            outputs.iter().zip(&new).map(|(output, written)| (output.path.clone(), vec![written.clone()])).collect();
        let mut both = current.clone();
        self.outdated
            .iter()
            .for_each(|(path, written)| both.entry(path.clone()).or_default().insert(0, written.clone()));
        self.put(LEDGER, &serde_json::to_vec(&both)?)?;
        for (output, written) in outputs.iter().zip(&new) {
            let target = self.root.join(&output.path);
            match &output.bytes {
                Some(bytes) if self.outdated.get(&output.path).is_none_or(|old| old.hash != written.hash) => {
                    self.put(&output.path, bytes)?
                }
                _ => make_parent(&self.root, &output.path)
                    .and_then(|()| fs::rename(self.old(&output.path), &target))
                    .map_err(Fault::at("write", &target))?,
            }
        }
        for old in self.outdated.keys().map(|path| self.old(path)) {
            // Most have moved back, and a folder that holds anything else stays.
            let _ = fs::remove_file(&old);
            let _ = old.ancestors().skip(1).take_while(|folder| *folder != self.root).try_for_each(fs::remove_dir);
        }
        self.put(LEDGER, &serde_json::to_vec(&current)?)
    }

    fn put(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let target = self.root.join(path);
        let write = || -> io::Result<()> {
            make_parent(&self.root, path)?;
            let mut builder = tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if path.starts_with(PRIVATE) {
                0o600
            } else {
                0o666
            }));
            let mut file = builder.tempfile_in(target.parent().unwrap_or(&self.root))?;
            file.write_all(bytes)?;
            file.persist(&target)?;
            Ok(())
        };
        write().map_err(Fault::at("write", &target))
    }
}

/// `private/` is its owner's alone.
fn make_parent(root: &Path, path: &str) -> io::Result<()> {
    fs::create_dir_all(root.join(path).parent().unwrap_or(root))?;
    #[cfg(unix)]
    if path.starts_with(PRIVATE) {
        fs::set_permissions(root.join(PRIVATE), std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    }
    Ok(())
}
