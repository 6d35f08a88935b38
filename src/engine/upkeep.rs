//! Measuring, checking and trimming a store. Only files that bear the store's own names are ever touched.

use std::{
    fs::{self, File},
    io::ErrorKind,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::{Error, Store, digest::Digest, slurm, store::PARTIAL};

/// A half-written file of this age has lost its writer.
const ABANDONED: Duration = Duration::from_secs(60 * 60);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub objects: usize,
    pub bytes: u64,
}

struct Entry {
    path: PathBuf,
    role: Role,
    bytes: u64,
    used: SystemTime,
}

#[derive(PartialEq)]
enum Role {
    Object(Digest),
    Partial,
    Job,
}

impl Usage {
    fn add(&mut self, entry: &Entry) {
        self.objects += usize::from(matches!(entry.role, Role::Object(_)));
        self.bytes += entry.bytes;
    }
}

impl Store {
    pub fn size(&self) -> Result<Usage, Error> {
        let mut usage = Usage::default();
        self.entries().try_for_each(|entry| entry.map(|entry| usage.add(&entry)))?;
        Ok(usage)
    }

    /// The damaged objects. A run that needs one computes it again.
    pub fn check(&self) -> Result<Vec<PathBuf>, Error> {
        let entries: Vec<_> = self.entries().collect::<Result<_, _>>()?;
        let is_damaged = |entry: &Entry| match (&entry.role, File::open(&entry.path)) {
            (&Role::Object(key), Ok(mut file)) => self.verify(key, &mut file).is_none(),
            (Role::Object(_), Err(error)) => error.kind() != ErrorKind::NotFound,
            _ => false,
        };
        let mut damaged: Vec<_> = entries.into_par_iter().filter(is_damaged).map(|entry| entry.path).collect();
        damaged.sort();
        Ok(damaged)
    }

    /// Removes what has not been used for `max_age`, then the least recently used until `max_bytes` remain, and
    /// says how much went. A running study computes again whatever it still needed.
    pub fn collect(&self, max_bytes: Option<u64>, max_age: Option<Duration>) -> Result<Usage, Error> {
        let mut entries: Vec<_> = self.entries().collect::<Result<_, _>>()?;
        entries.sort_by_key(|entry| entry.used);
        let total: u64 = entries.iter().map(|entry| entry.bytes).sum();
        let mut removed = Usage::default();
        for entry in &entries {
            let age = entry.used.elapsed().unwrap_or_default();
            let unwanted =
                max_age.is_some_and(|most| age >= most) || max_bytes.is_some_and(|most| total - removed.bytes > most);
            let goes = match entry.role {
                Role::Object(_) => unwanted,
                Role::Partial => age > ABANDONED,
                Role::Job => unwanted && age > slurm::FORGOTTEN,
            };
            if goes {
                match fs::remove_file(&entry.path) {
                    Err(error) if error.kind() == ErrorKind::NotFound => {}
                    result => result.map_err(Error::writing(&entry.path))?,
                }
                removed.add(entry);
            }
        }
        Ok(removed)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries().next().is_none()
    }

    fn entries(&self) -> impl Iterator<Item = Result<Entry, Error>> {
        let files = [self.objects(), self.jobs()].into_iter().flat_map(|folder| WalkDir::new(folder).max_depth(2));
        files.filter_map(|file| match file {
            Ok(file) => {
                let role = self.role(file.path())?;
                let metadata = file.metadata().ok().filter(walkdir::Metadata::is_file)?;
                Some(Ok(Entry { role, bytes: metadata.len(), used: metadata.modified().ok()?, path: file.into_path() }))
            }
            Err(error) => {
                let cause = std::io::Error::from(error);
                (cause.kind() != ErrorKind::NotFound).then(|| Err(Error::reading(self.path())(cause)))
            }
        })
    }

    fn role(&self, path: &Path) -> Option<Role> {
        let (hex, rest) = path.file_name()?.to_str()?.split_at_checked(2 * blake3::OUT_LEN)?;
        let key = Digest::from_hex(hex)?;
        if path.parent()? == self.jobs() {
            Some(Role::Job)
        } else if path.with_file_name(hex) != self.file(key) {
            None
        } else if rest.is_empty() {
            Some(Role::Object(key))
        } else {
            rest.ends_with(PARTIAL).then_some(Role::Partial)
        }
    }
}
