//! Readers: one file in, the wanted columns out.

use indexmap::IndexMap;

use super::Column;

/// Which columns to decode.
#[derive(Debug, Clone, Default)]
pub struct Wanted {
    /// `None` asks for all. A name that the file lacks is passed over.
    pub columns: Option<Vec<String>>,
    /// Keys, which keep their spelling: in a text file `042` is not `42`.
    pub keys: Vec<String>,
    /// Cells that the study declares missing in a column, so that they do not decide its type.
    pub missing: IndexMap<String, Vec<String>>,
}

/// What was read from one file.
#[derive(Debug, Clone)]
pub struct Sheet {
    pub rows: usize,
    /// Every column's name, decoded or not.
    pub header: Vec<String>,
    pub columns: IndexMap<String, Column>,
    /// Variable labels, where the format has them.
    pub labels: IndexMap<String, String>,
}
