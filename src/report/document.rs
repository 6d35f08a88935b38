//! The report between its templates and its three formats. All of its text is plain text.

use super::draw::Figure;
use super::grid::Grid;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Span {
    /// A line feed in it is a line break.
    pub text: String,
    pub style: Style,
    /// A web or mail address, or `#` and an anchor.
    pub link: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Style {
    pub bold: bool,
    pub italic: bool,
    pub code: bool,
    /// The mark of a table's note.
    pub raised: bool,
    /// Kept on one line.
    pub whole: bool,
}

impl Span {
    pub fn new(text: impl Into<String>, style: Style) -> Self {
        Self { text: text.into(), style, link: None }
    }

    pub fn plain(text: impl Into<String>) -> Self {
        Self::new(text, Style::default())
    }
}

pub fn plain_text(spans: &[Span]) -> String {
    spans.iter().map(|span| span.text.as_str()).collect()
}

pub struct Table {
    pub name: String,
    pub caption: String,
    /// More than one where the table is wider than a page.
    pub parts: Vec<Grid>,
    pub notes: Vec<Vec<Span>>,
}

pub enum Block<'a> {
    Heading {
        level: usize,
        anchor: Option<String>,
        text: Vec<Span>,
    },
    Paragraph(Vec<Span>),
    /// Stands where the author has yet to write.
    Gap(Vec<Span>),
    List {
        start: Option<u64>,
        items: Vec<Vec<Block<'a>>>,
    },
    Quote(Vec<Block<'a>>),
    Code(String),
    Rule,
    Grid(Grid),
    /// With its label, such as "Table 2".
    Table(String, &'a Table),
    Figure(String, &'a Figure),
}

impl Block<'_> {
    /// Where a link can point at it, and what the link then says.
    pub fn target(&self) -> Option<(String, String)> {
        match self {
            Self::Heading { anchor, text, .. } => Some((anchor.clone()?, plain_text(text))),
            Self::Table(label, table) => Some((format!("table-{}", table.name), label.clone())),
            Self::Figure(label, figure) => Some((format!("figure-{}", figure.name), label.clone())),
            _ => None,
        }
    }

    /// The spans that it holds itself, and not through other blocks.
    pub fn spans(&mut self) -> Vec<&mut Span> {
        match self {
            Self::Heading { text, .. } | Self::Paragraph(text) => text.iter_mut().collect(),
            Self::Grid(grid) => grid.rows.iter_mut().flat_map(|row| row.cells.iter_mut().flatten()).collect(),
            _ => Vec::new(),
        }
    }
}

/// Every block in reading order, nested ones too.
pub fn visit<'a>(blocks: &mut [Block<'a>], action: &mut impl FnMut(&mut Block<'a>)) {
    for block in blocks {
        action(block);
        match block {
            Block::List { items, .. } => items.iter_mut().for_each(|item| visit(item, action)),
            Block::Quote(inner) => visit(inner, action),
            _ => {}
        }
    }
}
