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

/// What SplitMix64 adds to its state at each step.
const STEP: u64 = 0x9E37_79B9_7F4A_7C15;

/// One step of SplitMix64, a bijection in which every input bit moves every output bit.
#[inline]
pub fn mix(bits: u64) -> u64 {
    let bits = mix_high(bits);
    bits ^ bits >> 31
}

/// All but the last round of `mix`, which leaves the highest 31 bits as they are.
#[inline(always)]
fn mix_high(bits: u64) -> u64 {
    let bits = bits.wrapping_add(STEP);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB)
}

/// Draws by SplitMix64. A tree takes thousands in microseconds, which ChaCha would slow down.
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: Seed) -> Self {
        Self(seed.0)
    }

    #[inline(always)]
    pub fn below(&mut self, limit: usize) -> usize {
        let mixed = mix_high(self.0);
        self.0 = self.0.wrapping_add(STEP);
        ((u128::from(mixed) * limit as u128) >> 64) as usize
    }
}
