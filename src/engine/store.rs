//! The cache on disk: one file a key, written whole by a rename, and checked on every read. It takes no lock.
//!
//! A file is a seal followed by the output's bytes. The seal is a hash of the key and of those bytes, so damage shows,
//! even from a power cut, and nothing needs to be synced.

use std::{
    fs::{self, DirBuilder, File},
    io::{self, ErrorKind, Read, Write},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use super::{Error, digest::Digest};

const OBJECTS: &str = "objects";
const JOBS: &str = "jobs";
const IGNORE: &str = ".gitignore";
const DOWNLOADS: &str = "downloads";
pub(super) const PARTIAL: &str = ".partial";

/// A file's time of change stands for its last use, to this precision.
const USE_PRECISION: Duration = Duration::from_secs(60);

#[derive(Clone, Debug)]
pub struct Store {
    root: PathBuf,
}

/// Where an output is kept, and what it must hash to. A constant's key is its hash.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) struct Address {
    pub key: Digest,
    pub hash: Digest,
}

impl Address {
    fn seal(&self) -> [u8; blake3::OUT_LEN] {
        Digest::of_parts([&self.key.0[..], &self.hash.0[..]]).0
    }
}

impl Store {
    pub fn open(root: &Path) -> Result<Self, Error> {
        let store = Self { root: std::path::absolute(root).map_err(Error::writing(root))? };
        store.prepare().map_err(Error::writing(root))?;
        Ok(store)
    }

    pub fn path(&self) -> &Path {
        &self.root
    }

    fn prepare(&self) -> io::Result<()> {
        private_folder(&self.objects())?;
        // A folder that also holds the user's files is not ours to hide from Git or from colleagues.
        let ours =
            |entry: fs::DirEntry| [OBJECTS, JOBS, IGNORE, DOWNLOADS].iter().any(|name| entry.file_name() == *name);
        if fs::read_dir(&self.root)?.flatten().all(ours) {
            // This fails in a folder that another user owns, where our own subfolders are private all the same.
            #[cfg(unix)]
            let _ = fs::set_permissions(&self.root, std::os::unix::fs::PermissionsExt::from_mode(0o700));
            hide_from_git(&self.root)?;
        }
        hide_from_git(&self.objects())
    }

    pub(super) fn objects(&self) -> PathBuf {
        self.root.join(OBJECTS)
    }

    pub(super) fn jobs(&self) -> PathBuf {
        self.root.join(JOBS)
    }

    pub(super) fn file(&self, key: Digest) -> PathBuf {
        let name = key.to_hex();
        self.objects().join(&name[..2]).join(name)
    }

    /// The address of a key's output, if that is there and whole.
    pub(super) fn find(&self, key: Digest) -> Option<Address> {
        self.verify(key, &mut self.open_to_use(key)?)
    }

    pub(super) fn verify(&self, key: Digest, file: &mut File) -> Option<Address> {
        let seal = read_seal(file)?;
        let mut hasher = blake3::Hasher::new();
        io::copy(&mut io::BufReader::with_capacity(64 << 10, file), &mut hasher).ok()?;
        Some(Address { key, hash: hasher.finalize().into() }).filter(|address| address.seal() == seal)
    }

    /// A key's output with its hash, if that is there and whole.
    pub(super) fn read(&self, key: Digest) -> Option<(Digest, Vec<u8>)> {
        let mut file = self.open_to_use(key)?;
        let seal = read_seal(&mut file)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok()?;
        let hash = Digest::of(&bytes);
        (Address { key, hash }.seal() == seal).then_some((hash, bytes))
    }

    pub(super) fn read_exactly(&self, address: Address) -> Option<Vec<u8>> {
        self.read(address.key).and_then(|(hash, bytes)| (hash == address.hash).then_some(bytes))
    }

    fn open_to_use(&self, key: Digest) -> Option<File> {
        let path = self.file(key);
        let file = File::open(&path).ok()?;
        if file.metadata().ok()?.modified().ok()?.elapsed().is_ok_and(|age| age > USE_PRECISION) {
            // A cache that cannot be written can still be read.
            let _ = File::options().write(true).open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        }
        Some(file)
    }

    pub(super) fn write(&self, key: Digest, bytes: &[u8]) -> Result<Address, Error> {
        let address = Address { key, hash: Digest::of(bytes) };
        self.write_with(address, |file| file.write_all(bytes)).map(|()| address)
    }

    pub(super) fn write_with(
        &self,
        address: Address,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let path = self.file(address.key);
        let written = replace(&path, |file| {
            let mut file = io::BufWriter::new(file);
            file.write_all(&address.seal())?;
            fill(&mut file)?;
            file.flush()
        });
        // Windows may refuse to replace a file that another run has just written and is reading.
        written.or_else(|cause| match self.find(address.key) {
            Some(found) if found == address => Ok(()),
            _ => Err(Error::Write { path, cause }),
        })
    }
}

fn read_seal(file: &mut File) -> Option<[u8; blake3::OUT_LEN]> {
    let mut seal = [0; blake3::OUT_LEN];
    file.read_exact(&mut seal).ok().map(|()| seal)
}

/// Writes an owner-only file that others see whole or not at all.
pub(super) fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
        return Err(ErrorKind::InvalidFilename.into());
    };
    let create = || tempfile::Builder::new().prefix(name).suffix(PARTIAL).tempfile_in(folder);
    let mut file = create().or_else(|_| private_folder(folder).and_then(|()| create()))?;
    fill(file.as_file_mut())?;
    file.persist(path)?;
    Ok(())
}

pub(super) fn private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

pub(super) fn hide_from_git(folder: &Path) -> io::Result<()> {
    let path = folder.join(IGNORE);
    // An empty one was left by a run that was killed here.
    if fs::metadata(&path).is_ok_and(|file| file.len() > 0) { Ok(()) } else { fs::write(path, "*\n") }
}
