//! `study.lock`: the SHA-256 that each address had when it was first read.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Deserialize;

use crate::data::read::{Cause, Error, Result};

pub const LOCK_FILE: &str = "study.lock";
const VERSION: u32 = 1;

type Pins = BTreeMap<String, String>;

#[derive(Deserialize)]
struct Stored {
    version: u32,
    #[serde(default)]
    sources: Option<Pins>,
}

pub struct Lock {
    path: PathBuf,
    saved: Pins,
    fresh: Mutex<Pins>,
}

impl Lock {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(LOCK_FILE);
        let saved = load(&path).map_err(|error| error.in_file(&path.display().to_string()))?;
        Ok(Self { path, saved, fresh: Mutex::default() })
    }

    fn fresh(&self) -> MutexGuard<'_, Pins> {
        self.fresh.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn pinned(&self, url: &str) -> Option<String> {
        self.saved.get(url).cloned().or_else(|| self.fresh().get(url).cloned())
    }

    pub fn pin(&self, url: &str, sha256: &str) -> Result<()> {
        if self.saved.contains_key(url) { Ok(()) } else { add(&mut self.fresh(), url, sha256) }
    }

    /// Merges with the file as it now stands, since another run may have added to it.
    pub fn save(&self, spare_folder: &Path) -> Result<()> {
        let fresh = self.fresh();
        if fresh.is_empty() {
            return Ok(());
        }
        let named = |error: Error| error.in_file(&self.path.display().to_string());
        let folder = self.path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let _turn = take_turn(folder, spare_folder);
        let mut pins = load(&self.path).map_err(named)?;
        let before = pins.len();
        for (url, sha256) in fresh.iter() {
            add(&mut pins, url, sha256).map_err(|error| error.in_file(url))?;
        }
        if pins.len() == before {
            Ok(())
        } else {
            store(&pins, folder, &self.path).map_err(|error| named(error.into()))
        }
    }
}

fn add(pins: &mut Pins, url: &str, sha256: &str) -> Result<()> {
    match pins.entry(url.to_owned()).or_insert_with(|| sha256.to_owned()) {
        pinned if pinned != sha256 => Err(Cause::Changed { pinned: pinned.clone(), found: sha256.to_owned() }.into()),
        _ => Ok(()),
    }
}

/// Waits for other writers. The system frees this lock when its process dies. Windows and some network
/// file systems cannot lock a folder, and there a file in the cache stands in.
fn take_turn(folder: &Path, spare_folder: &Path) -> Option<File> {
    let locked = |file: io::Result<File>| file.ok().filter(|file| file.lock().is_ok());
    locked(File::open(folder)).or_else(|| {
        fs::create_dir_all(spare_folder).ok()?;
        locked(File::create(spare_folder.join("turn")))
    })
}

fn load(path: &Path) -> Result<Pins> {
    let bad = |reason: String| Error::from(Cause::BadLock(reason));
    if !path.is_file() {
        return Ok(Pins::new());
    }
    let text = fs::read_to_string(path).map_err(|error| bad(error.to_string()))?;
    let stored: Stored = serde_saphyr::from_str(&text)
        .map_err(|error| bad(error.to_string().lines().next().unwrap_or_default().to_owned()))?;
    if stored.version != VERSION {
        return Err(bad(format!("it has version {}, and this program reads version {VERSION}", stored.version)));
    }
    let pins = stored.sources.unwrap_or_default();
    match pins.iter().find(|(_, sha256)| !super::is_sha256(sha256)) {
        Some((url, _)) => Err(bad(format!("the entry for {url} is no SHA-256"))),
        None => Ok(pins),
    }
}

fn store(pins: &Pins, folder: &Path, path: &Path) -> io::Result<()> {
    let mut text =
        String::from("# Written by prespec: the SHA-256 of each downloaded source. Keep it with the study.\n");
    text += &format!("version: {VERSION}\nsources:\n");
    for (url, sha256) in pins {
        // A JSON string is a YAML string. YAML marks a key of over 1,024 characters with `?`.
        let key = serde_json::Value::from(url.as_str()).to_string();
        let key = if key.len() > 1000 { format!("? {key}\n  ") } else { key };
        text += &format!("  {key}: \"{sha256}\"\n");
    }
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.tempfile_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
