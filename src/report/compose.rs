//! Templates, prose, tables and figures, joined into one numbered and cross-referenced document.

use indexmap::{IndexMap, IndexSet};

use super::checklist::checklist;
use super::document::{Block, Span, Style, visit};
use super::error::{Error, suggestion};
use super::exhibits::Exhibits;
use super::manuscript::{KEYS, asks};
use super::{Input, markdown, prose, templates};

pub fn compose<'a>(input: &Input, exhibits: &'a Exhibits) -> Result<Vec<Block<'a>>, Error> {
    let results = serde_json::to_value(input.results).expect("results are plain data");
    let checklist = checklist(input.results, input.manuscript);
    let in_prose = |key: &str, cause| Error::Prose { key: key.to_owned(), cause: Box::new(cause) };
    let written = |key: &str, text: &str, level: usize| {
        let cited = prose::cite(text, &results, &input.results.study);
        cited.and_then(|text| markdown::parse(&text, level, None)).map_err(|cause| in_prose(key, cause))
    };
    let prose = |key: &str, level: usize| {
        let asks = asks(key).ok_or_else(|| unknown("prose", key, KEYS.iter().map(|(key, _)| *key)))?;
        let awaited = key == "authors" || checklist.iter().any(|item| item.awaits.contains(&key));
        match input.manuscript.get(key) {
            Some(text) => written(key, text, level),
            None => Ok(awaited.then(|| gap(key, asks)).into_iter().collect()),
        }
    };
    let tables = exhibits.tables.keys().map(|name| ("table", name.as_str()));
    let all: Vec<_> = tables.chain(exhibits.figures.keys().map(|name| ("figure", name.as_str()))).collect();
    let place = |kind: &str, name: &str, level: usize, remaining: &[(&'a str, &'a str)]| {
        let names = |all: &[(&'a str, &'a str)], kind: &str| -> Vec<&str> {
            all.iter().filter(|one| one.0 == kind).map(|one| one.1).collect()
        };
        match kind {
            "table" | "figure" => exhibit(exhibits, kind, name)
                .map(|block| vec![block])
                .ok_or_else(|| unknown(kind, name, names(&all, kind))),
            "remaining" if ["table", "figure"].contains(&name) => {
                Ok(names(remaining, name).into_iter().filter_map(|one| exhibit(exhibits, name, one)).collect())
            }
            "remaining" => Err(unknown(kind, name, ["table", "figure"])),
            _ => name.split(' ').map(|key| prose(key, level)).collect::<Result<_, _>>().map(run_together),
        }
    };
    let text = templates::expand(input, &results, exhibits, &checklist)?;
    // Only a first reading can tell which tables and figures no template places.
    let mut draft = markdown::parse(&text, 0, Some(&|kind, name, level| place(kind, name, level, &[])))?;
    let remaining = unplaced(&mut draft, &all);
    let mut blocks = markdown::parse(&text, 0, Some(&|kind, name, level| place(kind, name, level, &remaining)))?;
    let targets = number(&mut blocks);

    // All the prose is checked, whether or not a template shows it.
    for (key, text) in input.manuscript.entries() {
        if let Some(anchor) =
            resolve(&mut written(key, text, 0)?, &targets).filter(|_| !prose::is_partial(&input.results.study))
        {
            return Err(in_prose(
                key,
                Error::NoAnchor { nearest: suggestion(&anchor, targets.keys().map(String::as_str)), anchor },
            ));
        }
    }
    resolve(&mut blocks, &targets);
    Ok(blocks)
}

fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    Error::UnknownPart { kind: kind.to_owned(), name: name.to_owned(), nearest: suggestion(name, known) }
}

/// Texts of one paragraph each become one paragraph, as a sentence or two on each topic would read badly apart.
fn run_together(texts: Vec<Vec<Block>>) -> Vec<Block> {
    let (mut blocks, mut is_open) = (Vec::new(), false);
    for mut text in texts.into_iter().filter(|text| !text.is_empty()) {
        match (blocks.last_mut(), &mut text[..]) {
            (Some(Block::Paragraph(last)), [Block::Paragraph(next)]) if is_open => {
                last.push(Span::plain(" "));
                last.append(next);
            }
            _ => {
                is_open = text.len() == 1;
                blocks.extend(text);
            }
        }
    }
    blocks
}

fn exhibit<'a>(exhibits: &'a Exhibits, kind: &str, name: &str) -> Option<Block<'a>> {
    match kind {
        "table" => Some(Block::Table(String::new(), exhibits.tables.get(name)?)),
        _ => Some(Block::Figure(String::new(), exhibits.figures.get(name)?)),
    }
}

/// Of these kinds and names, those that the blocks lack, in the order in which the text first cites them.
fn unplaced<'a>(blocks: &mut [Block], all: &[(&'a str, &'a str)]) -> Vec<(&'a str, &'a str)> {
    let (mut placed, mut cited) = (IndexSet::new(), IndexSet::new());
    visit(blocks, &mut |block| {
        placed.extend(block.target().map(|(anchor, _)| format!("#{anchor}")));
        cited.extend(block.spans().into_iter().filter_map(|span| span.link.clone()));
    });
    let link = |(kind, name): &(&str, &str)| format!("#{kind}-{name}");
    let mut remaining: Vec<_> = all.iter().copied().filter(|one| !placed.contains(&link(one))).collect();
    remaining.sort_by_key(|one| cited.get_index_of(&link(one)).unwrap_or(usize::MAX));
    remaining
}

fn gap<'a>(key: &str, asks: &str) -> Block<'a> {
    let (bold, code) = (Style { bold: true, ..Style::default() }, Style { code: true, ..Style::default() });
    Block::Gap(vec![Span::new("Awaiting the author.", bold), Span::plain(format!(" {asks} ")), Span::new(key, code)])
}

/// Numbers the tables and figures, afresh in the appendix. Returns what a link to each anchor says.
fn number(blocks: &mut [Block]) -> IndexMap<String, String> {
    let mut targets = IndexMap::new();
    let (mut prefix, mut tables, mut figures) = ("", 0, 0);
    visit(blocks, &mut |block| {
        match block {
            Block::Heading { anchor: Some(anchor), .. } if anchor == "appendix" => {
                (prefix, tables, figures) = ("S", 0, 0)
            }
            Block::Table(label, _) => {
                tables += 1;
                *label = format!("Table {prefix}{tables}");
            }
            Block::Figure(label, _) => {
                figures += 1;
                *label = format!("Figure {prefix}{figures}");
            }
            _ => {}
        }
        if let Some((anchor, text)) = block.target() {
            targets.entry(anchor).or_insert(text);
        }
    });
    targets.entry("title".to_owned()).and_modify(|text| *text = "Title".to_owned());
    targets
}

/// Words the links that have no text, and unlinks those with no target. Returns the first anchor that is missing.
fn resolve(blocks: &mut [Block], targets: &IndexMap<String, String>) -> Option<String> {
    let mut missing = None;
    visit(blocks, &mut |block| {
        for span in block.spans() {
            let Some(link) = span.link.clone() else { continue };
            let target = link.strip_prefix('#').map_or(Some(&link), |anchor| targets.get(anchor));
            if span.text.is_empty() {
                span.text = target.map_or("[not in this report]", String::as_str).to_owned();
                span.style.whole =
                    target.is_some() && ["#table-", "#figure-"].iter().any(|kind| link.starts_with(kind));
            }
            if target.is_none() {
                span.link = None;
                missing.get_or_insert(link[1..].to_owned());
            }
        }
    });
    missing
}
