//! Each format read back by a parser that is not ours, as the text and the tables that a reader would see.

use std::io::{Cursor, Read};

use pulldown_cmark::{Options, Parser, html};
use roxmltree::{Document, Node};

use super::fixture::Report;

pub struct Reading {
    pub format: &'static str,
    /// Paragraphs, headings and cells, a line each. The text inside figures is left out.
    pub text: String,
    /// By table and row, the cells.
    pub tables: Vec<Vec<Vec<String>>>,
}

impl Reading {
    #[track_caller]
    pub fn shows(&self, words: &str) {
        assert!(self.text.contains(words), "{} lacks `{words}`:\n{}", self.format, self.text);
    }

    /// From one heading up to another.
    pub fn between(&self, from: &str, to: &str) -> &str {
        let start = self.text.find(&format!("\n{from}\n")).unwrap_or_else(|| panic!("no heading `{from}`"));
        &self.text[start..][..self.text[start..].find(&format!("\n{to}\n")).unwrap()]
    }
}

impl Report {
    pub fn readings(&self) -> [Reading; 3] {
        let page = self.text("report.html");
        let main = &page[page.find("<main>").unwrap()..page.find("</body>").unwrap()];
        let parts = self.word_parts();
        let (_, word) = parts.iter().find(|(name, _)| name == "word/document.xml").unwrap();
        [read("HTML", &main.replace("<br>", "<br/>")), read("Word", word), self.markdown()]
    }

    pub fn markdown(&self) -> Reading {
        let mut page = String::new();
        html::push_html(&mut page, Parser::new_ext(self.text("report.md"), Options::ENABLE_TABLES));
        read("Markdown", &format!("<main>{page}</main>"))
    }

    #[track_caller]
    pub fn shows(&self, words: &str) {
        self.readings().iter().for_each(|reading| reading.shows(words));
    }

    /// The name and the text of each XML part of the Word file.
    pub fn word_parts(&self) -> Vec<(String, String)> {
        let mut archive = zip::ZipArchive::new(Cursor::new(&self.0["report.docx"])).unwrap();
        let count = archive.len();
        let part = |index: usize| {
            let (mut file, mut text) = (archive.by_index(index).unwrap(), String::new());
            let name = Some(file.name().to_owned()).filter(|name| !name.ends_with(".png"))?;
            file.read_to_string(&mut text).unwrap();
            Some((name, text))
        };
        (0..count).filter_map(part).collect()
    }
}

fn is(node: &Node, names: &[&str]) -> bool {
    names.contains(&node.tag_name().name())
}

fn words(node: Node) -> String {
    let texts = node.descendants().filter(Node::is_text).filter_map(|text| text.text());
    texts.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn read(format: &'static str, xml: &str) -> Reading {
    const BLOCKS: &[&str] = &["p", "li", "h1", "h2", "h3", "h4", "td", "th", "pre", "figcaption"];
    let document = Document::parse(xml).unwrap_or_else(|error| panic!("{format}: {error}"));
    let mut text = String::new();
    let mut last = None;
    for node in document.descendants().filter(Node::is_text) {
        let block = node.ancestors().find(|above| is(above, BLOCKS));
        if block.is_some() {
            text += if block == last { "" } else { "\n" };
            text += &node.text().unwrap().replace('\u{a0}', " ");
            last = block;
        }
    }
    let cells = |row: Node| row.children().filter(|cell| is(cell, &["td", "th", "tc"])).map(words).collect();
    let rows = |table: Node| table.descendants().filter(|row| is(row, &["tr"])).map(cells).collect();
    let tables = document.descendants().filter(|node| is(node, &["table", "tbl"])).map(rows).collect();
    Reading { format, text, tables }
}

/// The text of a figure, with its wrapped lines joined again.
pub fn figure_text(svg: &str) -> String {
    let document = Document::parse(svg).unwrap();
    document.descendants().filter(|node| is(node, &["text"])).map(words).collect::<Vec<_>>().join(" ")
}
