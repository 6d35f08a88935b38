//! Seeds that derive from one another by role, so that no draw depends on the order of work.

use rand::SeedableRng;
use serde::{Deserialize, Serialize};

pub type Random = rand_chacha::ChaCha8Rng;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seed(pub u64);

impl Seed {
    /// The seed of the `index`th thing with this role, such as the third "fold".
    pub fn derive(self, role: &str, index: usize) -> Seed {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&self.0.to_le_bytes()).update(&(index as u64).to_le_bytes()).update(role.as_bytes());
        let mut bytes = [0; 8];
        hasher.finalize_xof().fill(&mut bytes);
        Seed(u64::from_le_bytes(bytes))
    }

    pub fn random(self) -> Random {
        Random::seed_from_u64(self.0)
    }
}

/// One step of SplitMix64, a bijection in which every input bit moves every output bit.
#[inline(always)]
pub fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
