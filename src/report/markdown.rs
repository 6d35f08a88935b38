//! Markdown to blocks.
//!
//! A value from the study or the results enters the Markdown masked: its punctuation and spaces are moved to private-use
//! characters, which mean nothing to the parser, and are moved back afterwards. Unlike a backslash, that works in code too.

use std::iter::Peekable;

use pulldown_cmark::{Alignment, CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::document::{Block, Span, Style, plain_text};
use super::error::Error;
use super::grid::{Column, Grid, Row};

const MASK: u32 = 0x10_FF00;
const DEEPEST: usize = 24;
/// The language of a fenced block that stands for a table, a figure or the author's prose.
const DIRECTIVE: &str = "place";

pub fn mask(text: &str) -> String {
    let masked = |character: char| {
        char::from_u32(MASK + u32::from(character))
            .filter(|_| character.is_ascii() && !character.is_ascii_alphanumeric())
    };
    text.chars().map(|character| masked(character).unwrap_or(character)).collect()
}

pub fn unmask(text: &str) -> String {
    let plain =
        |character: char| u32::from(character).checked_sub(MASK).filter(|code| *code < 128).and_then(char::from_u32);
    text.chars().map(|character| plain(character).unwrap_or(character)).collect()
}

pub fn directive(kind: &str, name: &str) -> String {
    format!("\n\n```{DIRECTIVE}\n{kind} {}\n```\n\n", mask(name))
}

/// Gives the blocks for a directive's kind and name, under a heading of some level.
pub type Place<'a, 'f> = &'f dyn Fn(&str, &str, usize) -> Result<Vec<Block<'a>>, Error>;

/// Without `place`, the text is the author's: it has no directives, and its headings go below the level `under`.
pub fn parse<'a>(text: &str, under: usize, place: Option<Place<'a, '_>>) -> Result<Vec<Block<'a>>, Error> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_HEADING_ATTRIBUTES;
    Reader { events: Parser::new_ext(text, options).peekable(), place, under, level: under }.blocks(0)
}

struct Reader<'t, 'a, 'f> {
    events: Peekable<Parser<'t>>,
    place: Option<Place<'a, 'f>>,
    under: usize,
    /// Of the last heading.
    level: usize,
}

fn is_inline(event: &Event) -> bool {
    match event {
        Event::Start(tag) => is_inline(&Event::End(tag.to_end())),
        Event::End(tag) => matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image),
        other => *other != Event::Rule,
    }
}

impl<'a> Reader<'_, 'a, '_> {
    /// Up to the end of the enclosing block.
    fn blocks(&mut self, depth: usize) -> Result<Vec<Block<'a>>, Error> {
        if depth > DEEPEST {
            return Err(Error::TooDeep(DEEPEST));
        }
        let mut blocks = Vec::new();
        loop {
            if self.events.peek().is_some_and(is_inline) {
                blocks.push(Block::Paragraph(self.spans()));
            }
            match self.events.next() {
                None | Some(Event::End(_)) => return Ok(blocks),
                Some(Event::Start(Tag::Heading { level, id, .. })) => {
                    self.level = (level as usize + self.under).min(6);
                    blocks.push(Block::Heading {
                        level: self.level,
                        anchor: id.map(|id| unmask(&id)),
                        text: self.line(),
                    });
                }
                Some(Event::Start(Tag::BlockQuote(_))) => blocks.push(Block::Quote(self.blocks(depth + 1)?)),
                Some(Event::Start(Tag::List(start))) => {
                    let mut items = Vec::new();
                    while let Some(Event::Start(Tag::Item)) = self.events.next() {
                        items.push(self.blocks(depth + 1)?);
                    }
                    blocks.push(Block::List { start, items });
                }
                Some(Event::Start(Tag::CodeBlock(kind))) => {
                    let mut code = String::new();
                    while let Some(Event::Text(text)) = self.events.next() {
                        code += &unmask(&text);
                    }
                    let code = code.trim_end();
                    match (self.place, code.split_once(' ')) {
                        (Some(place), Some((what, name))) if kind == CodeBlockKind::Fenced(DIRECTIVE.into()) => {
                            blocks.extend(place(what, name, self.level)?);
                        }
                        _ => blocks.push(Block::Code(code.to_owned())),
                    }
                }
                Some(Event::Start(Tag::Table(alignments))) => blocks.push(Block::Grid(self.grid(&alignments))),
                // A paragraph, or raw HTML, which is only ever text.
                Some(Event::Start(_)) => blocks.push(Block::Paragraph(self.line())),
                Some(_) => blocks.push(Block::Rule),
            }
        }
    }

    fn grid(&mut self, alignments: &[Alignment]) -> Grid {
        let mut rows = Vec::new();
        while let Some(Event::Start(_)) = self.events.next() {
            let mut cells = Vec::new();
            while let Some(Event::Start(_)) = self.events.next() {
                cells.push(self.line());
            }
            rows.push(Row { section: None, cells });
        }
        let column = |(cell, alignment): (&Vec<Span>, &Alignment)| Column {
            group: String::new(),
            heading: plain_text(cell),
            numeric: *alignment == Alignment::Right,
        };
        Grid { columns: rows.remove(0).cells.iter().zip(alignments).map(column).collect(), rows }
    }

    /// The spans of a block, and its end.
    fn line(&mut self) -> Vec<Span> {
        let spans = self.spans();
        self.events.next();
        spans
    }

    fn spans(&mut self) -> Vec<Span> {
        let mut spans: Vec<Span> = Vec::new();
        let (mut bold, mut italic) = (0, 0);
        // Each open link or image: whether it may be followed, and its address.
        let mut links: Vec<(bool, String)> = Vec::new();
        while let Some(event) = self.events.next_if(is_inline) {
            let code = matches!(event, Event::Code(_));
            let text = match event {
                Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                    unmask(&text).replace(['\n', '\r'], " ")
                }
                Event::SoftBreak => " ".to_owned(),
                Event::HardBreak => "\n".to_owned(),
                Event::End(TagEnd::Link | TagEnd::Image) => match links.pop() {
                    Some((false, address)) => format!(" ({address})"),
                    _ => continue,
                },
                Event::Start(Tag::Link { dest_url, .. }) => {
                    let address = unmask(&dest_url);
                    links.push((
                        ["#", "https://", "http://", "mailto:"].iter().any(|start| address.starts_with(start)),
                        address,
                    ));
                    String::new()
                }
                other => {
                    match other {
                        Event::Start(Tag::Image { dest_url, .. }) => links.push((false, unmask(&dest_url))),
                        Event::Start(Tag::Strong) => bold += 1,
                        Event::End(TagEnd::Strong) => bold -= 1,
                        Event::Start(Tag::Emphasis) => italic += 1,
                        Event::End(TagEnd::Emphasis) => italic -= 1,
                        _ => {}
                    }
                    continue;
                }
            };
            let style = Style { bold: bold > 0, italic: italic > 0, code, ..Style::default() };
            let link = links.last().filter(|(followed, _)| *followed).map(|(_, address)| address.clone());
            match spans.last_mut() {
                Some(last) if last.link == link && (last.style == style || last.text.is_empty()) => {
                    last.text += &text;
                    last.style = style;
                }
                _ => spans.push(Span { text, style, link }),
            }
        }
        spans
    }
}
