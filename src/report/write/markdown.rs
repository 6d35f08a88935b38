//! CommonMark with pipe tables, which shows its figures from `figures/`.

use percent_encoding::{AsciiSet, utf8_percent_encode};

use crate::report::document::{Block, Span};
use crate::report::escape::{self, NOT_IN_URI};
use crate::report::grid::Grid;

/// A bracket could end the address.
const NOT_IN_LINK: &AsciiSet = &NOT_IN_URI.add(b'(').add(b')');

pub fn markdown(blocks: &[Block]) -> String {
    blocks.iter().map(one).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn one(block: &Block) -> String {
    let anchor = block
        .target()
        .map_or_else(String::new, |(anchor, _)| format!("<a id=\"{}\"></a>\n\n", escape::escape(&anchor)));
    let caption = |label: &str, text: &str| format!("**{label}.** {}", escape(text));
    let body = match block {
        Block::Heading { level, text, .. } => format!("{} {}", "#".repeat(*level), spans(text).replace("\\\n", " ")),
        Block::Paragraph(text) => paragraph(text),
        Block::Gap(text) => format!("> {}", spans(text)),
        Block::List { start, items } => {
            let item = |(index, item): (usize, &Vec<Block>)| {
                let marker = start.map_or("- ".to_owned(), |start| format!("{}. ", start + index as u64));
                marker.clone() + indent(&markdown(item), &" ".repeat(marker.len())).trim_start()
            };
            items.iter().enumerate().map(item).collect::<Vec<_>>().join("\n")
        }
        Block::Quote(inner) => indent(&markdown(inner), "> "),
        Block::Code(code) => format!("{0}\n{code}\n{0}", fence(code, 3)),
        Block::Rule => "***".to_owned(),
        Block::Grid(cells) => grid(cells),
        Block::Table(label, table) => {
            let parts = table.parts.iter().map(grid).chain(table.notes.iter().map(|note| paragraph(note)));
            [caption(label, &table.caption)].into_iter().chain(parts).collect::<Vec<_>>().join("\n\n")
        }
        Block::Figure(label, figure) => {
            let images = figure.files().map(|(stem, _)| format!("![{}]({stem}.svg)\n\n", escape(&figure.description)));
            images.collect::<String>() + &caption(label, &figure.caption)
        }
    };
    anchor + &body
}

fn indent(text: &str, prefix: &str) -> String {
    text.lines().map(|line| format!("{prefix}{line}").trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

/// More backticks than the code has in a row.
fn fence(code: &str, least: usize) -> String {
    let longest = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn grid(grid: &Grid) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let cell = |text: String| text.replace("\\\n", " ").replace('|', "\\|");
    let headings = grid.columns.iter().map(|column| match (column.group.as_str(), column.heading.as_str()) {
        ("", text) | (text, "") => cell(escape(text)),
        (group, heading) => cell(escape(&format!("{group}: {heading}"))),
    });
    let rules = grid.columns.iter().map(|column| if column.numeric { "---:" } else { "---" }.to_owned());
    let mut lines = vec![line(headings.collect()), line(rules.collect())];
    for row in &grid.rows {
        if let Some(section) = &row.section {
            let mut cells = vec![String::new(); grid.columns.len()];
            cells[0] = cell(emphasise(escape(section), "**"));
            lines.push(line(cells));
        }
        lines.push(line(row.cells.iter().map(|text| cell(spans(text))).collect()));
    }
    lines.join("\n")
}

/// With a backslash before whatever would start another kind of block.
fn paragraph(text: &[Span]) -> String {
    let line = |line: &str| {
        let line = line.trim_start();
        let (digits, rest) =
            line.split_at(line.len() - line.trim_start_matches(|character: char| character.is_ascii_digit()).len());
        let starts = match digits {
            "" => rest.starts_with(['-', '+', '>', '=', '|', ':']),
            _ => rest.starts_with(['.', ')']) && rest[1..].chars().next().is_none_or(char::is_whitespace),
        };
        format!("{digits}{}{rest}", if starts { "\\" } else { "" })
    };
    spans(text).lines().map(line).collect::<Vec<_>>().join("\n")
}

fn spans(spans: &[Span]) -> String {
    let emphasis = |span: &Span| usize::from(span.style.italic) + 2 * usize::from(span.style.bold);
    let runs = spans.chunk_by(|a, b| emphasis(a) == emphasis(b));
    runs.map(|run| emphasise(run.iter().map(span).collect(), &"*".repeat(emphasis(&run[0])))).collect()
}

/// The marks must touch the words, so spaces stay outside them.
fn emphasise(text: String, marks: &str) -> String {
    if text.trim().is_empty() { text } else { text.replacen(text.trim(), &format!("{marks}{}{marks}", text.trim()), 1) }
}

fn span(Span { text, style, link }: &Span) -> String {
    let text = if style.code {
        let padding = if text.starts_with('`') || text.ends_with('`') { " " } else { "" };
        format!("{0}{padding}{text}{padding}{0}", fence(text, 1))
    } else if style.raised {
        format!("<sup>{text}</sup>")
    } else {
        text.split('\n').map(escape).collect::<Vec<_>>().join("\\\n")
    };
    link.as_ref().map_or(text.clone(), |link| format!("[{text}]({})", utf8_percent_encode(link, NOT_IN_LINK)))
}

/// Only what could be markup is escaped, so that the file reads well as it stands.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut before = ' ';
    let mut characters =
        text.chars().map(|character| if matches!(character, '\n' | '\r') { ' ' } else { character }).peekable();
    let (closes, has_entity) = (text.contains('>'), text.contains(';'));
    while let Some(character) = characters.next() {
        let after = characters.peek().copied();
        let is_markup = match character {
            '\\' | '`' | '*' | '[' | ']' | '~' | '$' | '#' => true,
            '_' => !(before.is_alphanumeric() && after.is_some_and(char::is_alphanumeric)),
            '<' => closes || !after.is_some_and(|after| after.is_ascii_digit() || matches!(after, ' ' | '=')),
            '&' => has_entity && after != Some(' '),
            '!' => after.is_none(),
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\').into_iter().chain([character]));
        before = character;
    }
    escaped
}
