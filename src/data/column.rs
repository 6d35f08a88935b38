//! One column of values.

#[derive(Debug, Clone)]
pub enum Column {
    /// NaN is missing. No value is infinite.
    Number(Vec<f64>),
    Logical(Vec<Option<bool>>),
    /// Its levels keep their written order.
    Category(Levels),
    /// Its levels are its distinct values, sorted.
    Text(Levels),
    /// Days since 1970-01-01, with the time of day as a fraction. NaN is missing.
    Date(Vec<f64>),
}

#[derive(Debug, Clone, Default)]
pub struct Levels {
    pub names: Vec<String>,
    /// Each level's number in the source file, where the levels are value labels.
    pub codes: Option<Vec<f64>>,
    /// For each row, a position in `names`, or `Levels::MISSING`.
    pub rows: Vec<u32>,
}

impl Levels {
    pub const MISSING: u32 = u32::MAX;
}
