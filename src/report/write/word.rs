//! WordprocessingML, in which all formatting comes from named styles.
//!
//! docx-rs 0.4 can neither repeat a table's heading on each page nor give a picture its alternative text.

use indexmap::{IndexMap, IndexSet};

use super::package::Package;
use crate::report::document::{Block, Span, Style};
use crate::report::draw::Sheet;
use crate::report::escape::escape;
use crate::report::grid::{Grid, PAGE};

const KEEP: &str = "<w:keepNext/>";
/// A table of no more points is kept on one page.
const SHORT: f64 = 400.0;
/// In pixels. A taller picture is shrunk, or its foot would be cut off.
const TALLEST: f64 = 880.0;

pub fn word(blocks: &[Block], title: &str, pictures: &IndexMap<String, Vec<u8>>) -> zip::result::ZipResult<Vec<u8>> {
    let mut writer = Writer::default();
    writer.blocks(blocks, "BodyText", 0);
    writer.package.zip(title, pictures)
}

#[derive(Default)]
struct Writer {
    package: Package,
    /// Word limits the names of bookmarks, so each anchor goes by its position here.
    anchors: IndexSet<String>,
    /// The bookmarks and drawings so far, since each needs a number of its own.
    objects: usize,
    /// The numbering of a list's item, for its first paragraph.
    marker: Option<String>,
}

fn twips(points: f64) -> u32 {
    (20.0 * points) as u32
}

impl Writer {
    fn push(&mut self, xml: &str) {
        self.package.body += xml;
    }

    fn paragraph(&mut self, style: &str, properties: &str, runs: &str) {
        self.push(&format!("<w:p><w:pPr><w:pStyle w:val=\"{style}\"/>{properties}</w:pPr>{runs}</w:p>"));
    }

    fn text(&mut self, style: &str, properties: &str, text: &[Span]) {
        let runs = self.runs(text);
        self.paragraph(style, properties, &runs);
    }

    fn blocks(&mut self, blocks: &[Block], style: &str, depth: usize) {
        for block in blocks {
            let anchor = block.target().map(|(anchor, _)| anchor);
            match block {
                Block::Heading { level, text, .. } => {
                    let style = if *level == 1 { "Title".to_owned() } else { format!("Heading{}", level - 1) };
                    let fresh = matches!(anchor.as_deref(), Some("appendix" | "checklist"));
                    let runs = self.runs(text);
                    let runs = self.bookmark(anchor, runs);
                    self.paragraph(&style, if fresh { "<w:pageBreakBefore/>" } else { "" }, &runs);
                }
                Block::Paragraph(text) => {
                    let indent = (depth > 0).then(|| format!("<w:ind w:left=\"{}\"/>", 340 * depth));
                    let properties = self.marker.take().or(indent).unwrap_or_default();
                    self.text(style, &properties, text);
                }
                Block::Gap(text) => self.text("Gap", "", text),
                Block::List { start, items } => {
                    self.package.lists.push((*start, depth.min(8)));
                    let (level, list) = (depth.min(8), self.package.lists.len());
                    for item in items {
                        self.marker =
                            Some(format!("<w:numPr><w:ilvl w:val=\"{level}\"/><w:numId w:val=\"{list}\"/></w:numPr>"));
                        self.blocks(item, if style == "BodyText" { "ListParagraph" } else { style }, depth + 1);
                        self.marker = None;
                    }
                }
                Block::Quote(inner) => {
                    let width = twips(PAGE);
                    self.open_table("Panel", &[width]);
                    self.push(&format!("<w:tr><w:tc><w:tcPr><w:tcW w:w=\"{width}\" w:type=\"dxa\"/></w:tcPr>"));
                    self.blocks(inner, "Quote", 0);
                    self.paragraph("Spacer", "", "");
                    self.push("</w:tc></w:tr></w:tbl>");
                    self.paragraph("Spacer", "", "");
                }
                Block::Code(code) => self.text("Code", "", &[Span::plain(code)]),
                Block::Rule => self.paragraph("Spacer", "<w:pBdr><w:bottom w:val=\"single\" w:sz=\"4\"/></w:pBdr>", ""),
                Block::Grid(grid) => self.grid(grid, false),
                Block::Table(label, table) => {
                    self.caption(anchor, label, &table.caption, KEEP);
                    for (index, part) in table.parts.iter().enumerate() {
                        self.grid(part, index + 1 == table.parts.len() && !table.notes.is_empty());
                    }
                    table.notes.iter().for_each(|note| self.text("TableNote", "", note));
                }
                Block::Figure(label, figure) => {
                    figure
                        .files()
                        .for_each(|(stem, sheet)| self.picture(format!("{stem}.png"), sheet, &figure.description));
                    self.caption(anchor, label, &figure.caption, "<w:spacing w:before=\"60\" w:after=\"240\"/>");
                }
            }
        }
    }

    fn bookmark(&mut self, anchor: Option<String>, runs: String) -> String {
        let Some(anchor) = anchor else { return runs };
        self.objects += 1;
        let (id, name) = (self.objects, self.anchors.insert_full(anchor).0);
        format!("<w:bookmarkStart w:id=\"{id}\" w:name=\"_Ref{name}\"/>{runs}<w:bookmarkEnd w:id=\"{id}\"/>")
    }

    /// The number is a field, so that Word can list the captions and renumber them.
    fn caption(&mut self, anchor: Option<String>, label: &str, text: &str, properties: &str) {
        let (kind, number) = label.split_at(label.trim_end_matches(|character: char| character.is_ascii_digit()).len());
        let bold = |text: &str| run(&Span::new(text, Style { bold: true, ..Style::default() }));
        let sequence = kind.replace(' ', "");
        let label = format!(
            "{}<w:fldSimple w:instr=\" SEQ {sequence} \\* ARABIC \">{}</w:fldSimple>",
            bold(kind),
            bold(number)
        );
        let runs = self.bookmark(anchor, label) + &bold(". ") + &run(&Span::plain(text));
        self.paragraph("Caption", properties, &runs);
    }

    fn picture(&mut self, path: String, sheet: &Sheet, description: &str) {
        self.objects += 1;
        let (id, name, description) = (self.objects, escape(&path), escape(description));
        let picture = self.package.pictures.insert_full(path).0;
        let unit = 9525.0 * (TALLEST / sheet.height).min(1.0);
        let extent = format!("cx=\"{}\" cy=\"{}\"", (unit * sheet.width) as u64, (unit * sheet.height) as u64);
        let drawing = format!(
            "<w:r><w:drawing><wp:inline distT=\"0\" distB=\"0\" distL=\"0\" distR=\"0\"><wp:extent {extent}/>\
             <wp:docPr id=\"{id}\" name=\"{name}\" descr=\"{description}\"/>\
             <a:graphic><a:graphicData uri=\"http://schemas.openxmlformats.org/drawingml/2006/picture\"><pic:pic>\
             <pic:nvPicPr><pic:cNvPr id=\"{id}\" name=\"{name}\"/><pic:cNvPicPr/></pic:nvPicPr>\
             <pic:blipFill><a:blip r:embed=\"picture{picture}\"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>\
             <pic:spPr><a:xfrm><a:off x=\"0\" y=\"0\"/><a:ext {extent}/></a:xfrm><a:prstGeom prst=\"rect\"><a:avLst/></a:prstGeom></pic:spPr>\
             </pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
        );
        self.paragraph("Figure", "", &drawing);
    }

    fn open_table(&mut self, style: &str, widths: &[u32]) {
        let columns: String = widths.iter().map(|width| format!("<w:gridCol w:w=\"{width}\"/>")).collect();
        self.push(&format!(
            "<w:tbl><w:tblPr><w:tblStyle w:val=\"{style}\"/><w:tblW w:w=\"{}\" w:type=\"dxa\"/><w:tblLayout w:type=\"fixed\"/></w:tblPr>\
             <w:tblGrid>{columns}</w:tblGrid>",
            widths.iter().sum::<u32>()
        ));
    }

    fn cell(&mut self, widths: &[u32], look: &str, style: &str, properties: &str, text: &[Span]) {
        let (width, span) = (widths.iter().sum::<u32>(), widths.len());
        let span = if span > 1 { format!("<w:gridSpan w:val=\"{span}\"/>") } else { String::new() };
        self.push(&format!("<w:tc><w:tcPr><w:tcW w:w=\"{width}\" w:type=\"dxa\"/>{span}{look}</w:tcPr>"));
        self.text(style, properties, text);
        self.push("</w:tc>");
    }

    fn grid(&mut self, grid: &Grid, notes_follow: bool) {
        const HEAD: &str = "<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>";
        const ROW: &str = "<w:tr><w:trPr><w:cantSplit/></w:trPr>";
        const RULED: &str = "<w:tcBorders><w:bottom w:val=\"single\" w:sz=\"6\" w:color=\"1C2430\"/></w:tcBorders><w:vAlign w:val=\"bottom\"/>";
        const SHADED: &str = "<w:shd w:val=\"clear\" w:color=\"auto\" w:fill=\"F1F4F8\"/>";
        let widths = grid.widths();
        let is_short = grid.height(&widths) <= SHORT;
        let widths: Vec<u32> = widths.into_iter().map(twips).collect();
        let align = |index: usize| if grid.columns[index].numeric { "<w:jc w:val=\"right\"/>" } else { "" };
        self.open_table("Report", &widths);
        if !grid.groups().is_empty() {
            self.push(HEAD);
            let mut first = 0;
            for (text, count) in grid.groups() {
                self.cell(
                    &widths[first..first + count],
                    if text.is_empty() { "" } else { RULED },
                    "TableHeading",
                    "<w:jc w:val=\"center\"/>",
                    &[Span::plain(text)],
                );
                first += count;
            }
            self.push("</w:tr>");
        }
        self.push(HEAD);
        for (index, column) in grid.columns.iter().enumerate() {
            self.cell(&widths[index..=index], RULED, "TableHeading", align(index), &[Span::plain(&column.heading)]);
        }
        self.push("</w:tr>");
        for (position, row) in grid.rows.iter().enumerate() {
            if let Some(section) = &row.section {
                self.push(ROW);
                self.cell(&widths, SHADED, "TableHeading", "", &[Span::plain(section)]);
                self.push("</w:tr>");
            }
            let keep = if position + 1 == grid.rows.len() { notes_follow } else { is_short };
            self.push(ROW);
            for (index, cell) in row.cells.iter().enumerate() {
                self.cell(
                    &widths[index..=index],
                    "",
                    "TableText",
                    &format!("{}{}", if keep { KEEP } else { "" }, align(index)),
                    cell,
                );
            }
            self.push("</w:tr>");
        }
        self.push("</w:tbl>");
        if !notes_follow {
            self.paragraph("Spacer", "", "");
        }
    }

    fn runs(&mut self, spans: &[Span]) -> String {
        let linked = |span: &Span| {
            let target = match span.link.as_ref().map(|link| (link, link.strip_prefix('#'))) {
                None => return run(span),
                Some((_, Some(anchor))) => {
                    format!("w:anchor=\"_Ref{}\"", self.anchors.insert_full(anchor.to_owned()).0)
                }
                Some((address, None)) => format!("r:id=\"link{}\"", self.package.links.insert_full(address.clone()).0),
            };
            format!("<w:hyperlink {target}>{}</w:hyperlink>", run(span))
        };
        spans.iter().map(linked).collect()
    }
}

fn run(Span { text, style, link }: &Span) -> String {
    let properties = [
        (style.code, "<w:rStyle w:val=\"InlineCode\"/>"),
        (link.is_some() && !style.code, "<w:rStyle w:val=\"Hyperlink\"/>"),
        (style.bold, "<w:b/>"),
        (style.italic, "<w:i/>"),
        (style.raised, "<w:vertAlign w:val=\"superscript\"/>"),
    ];
    let properties: String = properties.into_iter().filter_map(|(on, xml)| on.then_some(xml)).collect();
    let properties = if properties.is_empty() { properties } else { format!("<w:rPr>{properties}</w:rPr>") };
    let text = if style.whole { escape(text).replace(' ', "\u{a0}") } else { escape(text) };
    let text = text.replace('\n', "</w:t><w:br/><w:t xml:space=\"preserve\">");
    format!("<w:r>{properties}<w:t xml:space=\"preserve\">{text}</w:t></w:r>")
}
