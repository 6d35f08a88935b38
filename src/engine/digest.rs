//! Hashes of content, and the keys made from them.

use serde::{Deserialize, Serialize};

/// A hash of the source of the computing layers and of their dependencies' versions.
pub const FINGERPRINT: &str = env!("PRESPEC_FINGERPRINT");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Digest(pub [u8; blake3::OUT_LEN]);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        blake3::hash(bytes).into()
    }

    /// Each part is preceded by its length, so that no two lists run together into the same bytes.
    pub fn of_parts<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut hasher = blake3::Hasher::new_derive_key("prespec parts");
        for part in parts {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
        }
        hasher.finalize().into()
    }

    pub fn key(kind: &str, settings: &[u8], inputs: &[Digest]) -> Self {
        let own = [FINGERPRINT.as_bytes(), kind.as_bytes(), settings];
        Self::of_parts(own.into_iter().chain(inputs.iter().map(|input| &input.0[..])))
    }

    pub fn to_hex(self) -> String {
        blake3::Hash::from(self.0).to_hex().to_string()
    }

    pub fn from_hex(text: &str) -> Option<Self> {
        blake3::Hash::from_hex(text).ok().map(Self::from)
    }
}

impl From<blake3::Hash> for Digest {
    fn from(hash: blake3::Hash) -> Self {
        Self(hash.into())
    }
}
