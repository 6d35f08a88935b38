//! Figures as SVG and PNG. Text is measured and wrapped, so nothing overlaps or is cut off.
//!
//! plotters 0.3 wraps no text. kuva 0.6 wraps by a count of characters, and its forest plot has no column of figures,
//! no sections and no pooled diamond. Neither splits a tall figure between pages.

mod canvas;
pub mod cells;
pub mod flow;
mod layout;
pub mod panels;
pub mod raster;
pub mod rows;
mod scale;
mod style;

pub use canvas::{Anchor, Canvas};
pub use layout::{Layout, Sheet};
pub use style::{INK, Look, MUTED, WASH};

/// 169 mm, the width of a journal's page.
const PAGE: f64 = 640.0;
const PHONE: f64 = 360.0;

pub struct Figure {
    pub name: String,
    pub caption: String,
    /// For a reader who cannot see it.
    pub description: String,
    /// More than one where the figure is taller than a page.
    pub sheets: Vec<Sheet>,
    /// The same, laid out for a phone.
    pub narrow: Vec<Sheet>,
}

impl Figure {
    pub fn new(name: &str, caption: String, description: String, draw: impl Fn(f64) -> Layout) -> Self {
        let [sheets, narrow] = [PAGE, PHONE].map(|width| draw(width).sheets(width, &description));
        Self { name: name.to_owned(), caption, description, sheets, narrow }
    }

    /// Each sheet with its path, less the extension.
    pub fn files(&self) -> impl Iterator<Item = (String, &Sheet)> {
        self.sheets.iter().enumerate().map(|(index, sheet)| match index {
            0 => (format!("figures/{}", self.name), sheet),
            _ => (format!("figures/{}.part{}", self.name, index + 1), sheet),
        })
    }
}
