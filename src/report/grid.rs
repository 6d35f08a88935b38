//! A table's cells, and how its columns share a page.

use super::document::{Span, plain_text};
use super::font::Font;

pub type Cell = Vec<Span>;

#[derive(Debug, Clone, Default)]
pub struct Grid {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, Default)]
pub struct Column {
    /// A heading that neighbours share. It may be empty.
    pub group: String,
    pub heading: String,
    pub numeric: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Row {
    /// A subheading that stands above this row.
    pub section: Option<String>,
    pub cells: Vec<Cell>,
}

/// The width of the text on an A4 page, in points.
pub const PAGE: f64 = 482.0;
/// On each side of a cell.
pub const PADDING: f64 = 3.5;
const BODY: Font = Font { size: 8.0, bold: false };
const HEAD: Font = Font { size: 8.0, bold: true };
/// A longer word, such as a hash, may be broken.
const LONGEST_WORD: f64 = 110.0;

impl Grid {
    /// Each group's heading with its number of columns. It is empty where no column has a group.
    pub fn groups(&self) -> Vec<(&str, usize)> {
        let groups = self.columns.chunk_by(|a, b| a.group == b.group).map(|run| (run[0].group.as_str(), run.len()));
        if self.columns.iter().all(|column| column.group.is_empty()) { Vec::new() } else { groups.collect() }
    }

    /// The least width at which a column reads well, and the width at which nothing in it wraps.
    fn needs(&self, index: usize) -> (f64, f64) {
        let column = &self.columns[index];
        let mut least = HEAD.widest(column.heading.split(' '));
        let mut most: f64 = 0.0;
        for cell in self.rows.iter().filter_map(|row| row.cells.get(index)) {
            let mut line = 0.0;
            for span in cell {
                let width = |text: &str| match span.style.code {
                    true => 0.58 * BODY.size * text.chars().count() as f64,
                    false => BODY.width(text),
                };
                let word =
                    span.text.split(|character| character == ' ' && !span.style.whole).map(width).fold(0.0, f64::max);
                least = least.max(word + if cell.iter().any(|span| span.style.raised) { 4.0 } else { 0.0 });
                line += width(&span.text);
            }
            most = most.max(line);
        }
        // A long label gets room to stand on two or three lines.
        let label = most.min((0.45 * most).clamp(72.0, 130.0));
        let least = least.min(LONGEST_WORD).max(if column.numeric { 0.0 } else { label });
        let most = most.max(least).max(HEAD.width(&column.heading).min(100.0));
        (least + 2.0 * PADDING, most + 2.0 * PADDING)
    }

    /// In points. They add up to the page.
    pub fn widths(&self) -> Vec<f64> {
        let needs: Vec<(f64, f64)> = (0..self.columns.len()).map(|index| self.needs(index)).collect();
        // Columns grow together up to a common ceiling, so short ones stop wrapping before long ones take the rest.
        let under = |ceiling: f64| needs.iter().map(move |&(least, most)| ceiling.clamp(least, most));
        let ceiling = (0..PAGE as u32).rev().map(f64::from).find(|ceiling| under(*ceiling).sum::<f64>() <= PAGE);
        let widths = under(ceiling.unwrap_or(0.0));
        let total: f64 = widths.clone().sum();
        widths.map(|width| width * PAGE / total).collect()
    }

    /// Roughly, in points, with columns of these widths.
    pub fn height(&self, widths: &[f64]) -> f64 {
        let row = |row: &Row| {
            let cells = row.cells.iter().zip(widths);
            let text = cells.map(|(cell, width)| BODY.height(&plain_text(cell), width - 2.0 * PADDING));
            text.fold(0.0, f64::max) + PADDING + row.section.as_ref().map_or(0.0, |_| HEAD.leading() + PADDING)
        };
        self.rows.iter().map(row).sum()
    }

    /// As several grids that each fit the page and repeat the first `keys` columns.
    pub fn fitted(self, keys: usize) -> Vec<Self> {
        let least: Vec<f64> = (0..self.columns.len()).map(|index| self.needs(index).0).collect();
        let room = PAGE - least[..keys].iter().sum::<f64>();
        let width = |columns: &[usize]| columns.iter().map(|&index| least[index]).sum::<f64>();
        let values: Vec<usize> = (keys..least.len()).collect();
        if values.is_empty() || width(&values) <= room {
            return vec![self];
        }
        let groups = values.chunk_by(|&a, &b| self.columns[a].group == self.columns[b].group);
        let units: Vec<&[usize]> =
            groups.flat_map(|group| group.chunks(if width(group) <= room { group.len() } else { 1 })).collect();
        let pack = |most: usize| {
            let mut parts: Vec<Vec<usize>> = Vec::new();
            for unit in &units {
                match parts.last_mut() {
                    Some(part) if part.len() < most && width(part) + width(unit) <= room => part.extend(*unit),
                    _ => parts.push(unit.to_vec()),
                }
            }
            parts
        };
        let even = values.len().div_ceil(pack(usize::MAX).len());
        pack(even).into_iter().map(|part| self.only(&(0..keys).chain(part).collect::<Vec<_>>())).collect()
    }

    pub fn only(&self, columns: &[usize]) -> Self {
        let row = |row: &Row| Row {
            section: row.section.clone(),
            cells: columns.iter().map(|&index| row.cells[index].clone()).collect(),
        };
        Self {
            columns: columns.iter().map(|&index| self.columns[index].clone()).collect(),
            rows: self.rows.iter().map(row).collect(),
        }
    }
}
