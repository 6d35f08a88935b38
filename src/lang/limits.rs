//! The stated limits, each well above real use. `docs/limits.md` lists them.

/// Bytes in a study.
pub const STUDY_BYTES: usize = 1_000_000;
/// Brackets and `if`s inside one another.
pub const NESTING: usize = 50;
/// Operators and calls inside one another, which a chain such as `a + b + …` is too.
pub const DEPTH: usize = 250;
/// Variables that are each defined by the one before.
pub const DERIVATION: usize = 100;
/// Steps to fill in every constant, function, scenario, stack and variant.
pub const EXPANSION: usize = 1_000_000;
/// Bytes in a string, with its constants filled in.
pub const TEXT_BYTES: usize = 10_000;
/// Bytes in a name that becomes part of a file's name.
pub const NAME_BYTES: usize = 100;
/// Files read, with `stack` and `for` unrolled.
pub const SOURCES: usize = 10_000;
/// Candidates in one model's tuning grid.
pub const GRID: usize = 10_000;
/// Declarations in a study.
pub const DECLARATIONS: usize = 2_000;
/// Errors reported at once.
pub const ERRORS: usize = 100;
