//! Results in, documents out. It computes no statistic.
//!
//! `exhibits` makes the tables and figures, `templates` the text, `compose` joins them into one `document`, and
//! `write` spells that document in each format.

mod checklist;
mod compose;
mod document;
mod draw;
mod error;
mod escape;
mod exhibits;
mod facts;
mod font;
mod grid;
mod labels;
mod manuscript;
mod markdown;
pub mod number;
mod path;
mod prose;
mod spreadsheet;
mod templates;
mod text;
mod write;

use indexmap::IndexMap;
use rayon::prelude::*;

pub use checklist::{Item, State, checklist};
pub use draw::{Anchor, Canvas, INK, MUTED, WASH};
pub use error::Error;
pub use escape::escape;
pub use font::Font;
pub use manuscript::Manuscript;
pub use path::{field, lookup};
pub use prose::filled;
pub use templates::TEMPLATES;
pub use write::html_head;

use crate::results::Results;

/// The report in each of its formats.
pub const DOCUMENTS: [&str; 3] = ["report.html", "report.docx", "report.md"];

pub struct Input<'a> {
    pub results: &'a Results,
    /// The study file's name, with no folder.
    pub study_name: &'a str,
    pub study_text: &'a str,
    pub study_sha256: &'a str,
    pub manuscript: &'a Manuscript,
    /// The study's own versions of any of `TEMPLATES`, by file name.
    pub templates: &'a IndexMap<String, String>,
}

/// Given a PNG's path and the SVG that it is to show, the PNG, if the caller has it from an earlier run.
pub type Drawn<'a> = &'a (dyn Fn(&str, &str) -> Option<Vec<u8>> + Sync);

/// Every file of the report, by its relative path. The same input gives the same bytes.
pub fn render(input: &Input, drawn: Drawn) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let exhibits = exhibits::Exhibits::new(input.results);
    let blocks = compose::compose(input, &exhibits)?;
    let failed =
        |file: &str, cause: &dyn std::fmt::Display| Error::Encoding { file: file.to_owned(), cause: cause.to_string() };

    let private = exhibits::Exhibits::private(input.results);
    let folders = [("", &exhibits), ("private/", &private)];
    let sheets = folders.iter().flat_map(|(folder, exhibits)| {
        let files = exhibits.figures.values().flat_map(draw::Figure::files);
        files.map(move |(stem, sheet)| (format!("{folder}{stem}"), sheet))
    });
    let sheets: Vec<_> = sheets.collect();
    let pictures = sheets.par_iter().with_max_len(1).map(|(stem, sheet)| {
        let path = format!("{stem}.png");
        let png = drawn(&path, &sheet.svg).map_or_else(|| draw::raster::png(&sheet.svg), Ok);
        Ok((path.clone(), png.map_err(|cause| failed(&path, &cause))?))
    });
    let pictures: IndexMap<String, Vec<u8>> = pictures.collect::<Result<Vec<_>, Error>>()?.into_iter().collect();

    let title = input.results.study.title.as_deref().unwrap_or(input.study_name);
    let word = write::word(&blocks, title, &pictures).map_err(|cause| failed("report.docx", &cause))?;
    let documents = [write::html(&blocks, title).into_bytes(), word, write::markdown(&blocks).into_bytes()];
    let mut files = Vec::from_iter(DOCUMENTS.map(str::to_owned).into_iter().zip(documents));
    files.extend(sheets.iter().map(|(stem, sheet)| (format!("{stem}.svg"), sheet.svg.clone().into_bytes())));
    files.extend(pictures);
    for (folder, exhibits) in folders {
        for (name, rows) in &exhibits.data {
            let path = format!("{folder}tables/{name}.csv");
            files.push((path.clone(), spreadsheet::write(rows).map_err(|cause| failed(&path, &cause))?));
        }
    }
    Ok(files)
}
