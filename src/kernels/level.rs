//! Which vector instructions to use. It is chosen at run time, so a plain `cargo install` gets the fast path.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU8, Ordering};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Portable,
    /// x86-64-v3.
    Avx2,
    /// x86-64-v4.
    Avx512,
}

static LIMIT: AtomicU8 = AtomicU8::new(Level::Avx512 as u8);

static DETECTED: LazyLock<Level> = LazyLock::new(|| {
    #[cfg(target_arch = "x86_64")]
    if pulp::x86::V4::is_available() {
        return Level::Avx512;
    } else if pulp::x86::V3::is_available() {
        return Level::Avx2;
    }
    Level::Portable
});

pub fn level() -> Level {
    [Level::Portable, Level::Avx2, Level::Avx512][usize::from(LIMIT.load(Ordering::Relaxed))].min(*DETECTED)
}

/// Holds the whole process to a level, so that tests can compare the kernels with their portable twins.
pub fn limit_level(level: Level) {
    LIMIT.store(level as u8, Ordering::Relaxed);
}
