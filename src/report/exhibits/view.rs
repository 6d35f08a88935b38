//! Tidy rows and a view of them, as a printed table.

use indexmap::{IndexMap, IndexSet};

use super::context;
use super::pattern::{self, fields, fill, is_complete};
use crate::report::document::{Span, Style, Table, plain_text};
use crate::report::grid::{self, Cell, Column, Grid};
use crate::report::labels::turn;
use crate::report::number::{UNDEFINED, WITHHELD};
use crate::report::text::{curled, sentence};
use crate::results::{self, Description, Heading, Row, View};

/// The rows behind one printed row, by their text `across`.
type Line<'a> = IndexMap<String, &'a Row>;

pub fn table(name: &str, view: &View, rows: &[Row], study: &Description) -> Table {
    let mut across = IndexSet::new();
    let mut sections: IndexMap<String, IndexMap<Vec<String>, Vec<Line>>> = IndexMap::new();
    let mut filled: IndexMap<(String, Vec<String>, String), usize> = IndexMap::new();
    let mut ordered: Vec<&Row> = rows.iter().collect();
    ordered.sort_by_key(|row| results::text(row, "partition").map_or(usize::MAX, turn));
    for row in ordered {
        let section = pattern::title(view.section.as_ref(), row, study);
        let side = pattern::title(view.across.as_ref(), row, study);
        let keys: Vec<String> = view.keys.iter().map(|key| key_text(key, row, study)).collect();
        // Rows that print alike are still different rows, so none may replace another.
        let repeat = filled.entry((section.clone(), keys.clone(), side.clone())).or_default();
        let lines = sections.entry(section).or_default().entry(keys).or_default();
        lines.resize_with(lines.len().max(*repeat + 1), Line::new);
        lines[*repeat].insert(side.clone(), row);
        *repeat += 1;
        across.insert(side);
    }

    let mut grid = Grid::default();
    grid.columns.extend(view.keys.iter().map(|key| column("", &key.text, key)));
    for (side, value) in across.iter().flat_map(|side| view.values.iter().map(move |value| (side, value))) {
        let lone = view.values.len() == 1 && !side.is_empty();
        grid.columns.push(if lone { column(&value.text, side, value) } else { column(side, &value.text, value) });
    }
    let mut reasons = IndexSet::new();
    for (section, lines) in &sections {
        let mut section = Some(section.clone()).filter(|section| !section.is_empty());
        let mut above: &[String] = &[];
        for (keys, line) in lines.iter().flat_map(|(keys, lines)| lines.iter().map(move |line| (keys, line))) {
            let repeated =
                keys.iter().zip(above).take(keys.len().saturating_sub(1)).take_while(|(a, b)| a == b).count();
            let mut cells: Vec<Cell> =
                (keys.iter().zip(&view.keys).enumerate())
                    .map(|(index, (text, key))| {
                        if index < repeated && !is_numeric(&view.keys[repeated]) {
                            Cell::new()
                        } else {
                            spans(text, key)
                        }
                    })
                    .collect();
            for side in &across {
                let cell = |value| line.get(side).map_or_else(Cell::new, |row| cell(value, row, study, &mut reasons));
                cells.extend(view.values.iter().map(cell));
            }
            grid.rows.push(grid::Row { section: section.take(), cells });
            above = keys;
        }
    }

    let used = |index: &usize| grid.rows.iter().any(|row| !row.cells[*index].is_empty());
    let kept: Vec<usize> = (0..grid.columns.len()).filter(used).collect();
    let keys = kept.iter().filter(|index| **index < view.keys.len()).count();
    let caption = context::caption(&view.caption, rows, study);
    let headings = kept.iter().flat_map(|&index| [&*grid.columns[index].group, &*grid.columns[index].heading]);
    let stubs = sections.values().flat_map(IndexMap::keys).flatten().map(String::as_str);
    let glossary = context::glossary(headings.chain(stubs).chain([&*view.caption]));
    let general: Vec<String> = view.note.iter().map(|note| curled(note)).chain(glossary).collect();
    let mut notes: Vec<Cell> =
        (!general.is_empty()).then(|| vec![Span::plain(general.join(" "))]).into_iter().collect();
    if grid.rows.iter().flat_map(|row| &row.cells).any(|cell| plain_text(cell).contains(WITHHELD)) {
        notes.push(vec![Span::plain(match study.blind {
            true => {
                "Withheld: a count that would tell of the test outcomes, a small count, or one that would reveal it."
            }
            false => "Withheld: a small count, or one from which a small count could be worked out.",
        })]);
    }
    notes
        .extend(reasons.iter().enumerate().map(|(index, reason)| vec![mark(index), Span::plain(format!(" {reason}"))]));
    let parts = if kept.is_empty() { Vec::new() } else { grid.only(&kept).fitted(keys) };
    Table { name: name.to_owned(), caption, parts, notes }
}

fn is_numeric(heading: &Heading) -> bool {
    heading.patterns.iter().flat_map(|pattern| fields(pattern)).any(|(_, format)| !matches!(format, "" | "code"))
}

fn column(group: &str, text: &str, heading: &Heading) -> Column {
    Column { group: group.to_owned(), heading: text.to_owned(), numeric: is_numeric(heading) }
}

fn key_text(key: &Heading, row: &Row, study: &Description) -> String {
    let complete = key.patterns.iter().find(|pattern| is_complete(pattern, row));
    let counted = || key.patterns.iter().find(|pattern| lacks_count(pattern, row));
    complete.or_else(counted).map_or_else(String::new, |pattern| fill(pattern, row, study))
}

fn lacks_count(pattern: &str, row: &Row) -> bool {
    fields(pattern).any(|(name, format)| format == "count" && row.get(name).is_some_and(|value| value.is_null()))
}

fn cell(heading: &Heading, row: &Row, study: &Description, reasons: &mut IndexSet<String>) -> Cell {
    let reason = results::text(row, "reason");
    let patterns = || heading.patterns.iter().map(String::as_str);
    let named = |pattern: &&str| fields(pattern).all(|(name, _)| row.contains_key(name));
    // An estimate is still shown where only what follows it in brackets is undefined.
    let lead =
        |pattern: &'_ str| pattern.split(" (").next().filter(|lead| fields(lead).next().is_some()).map(str::to_owned);
    let (text, explained) = if let Some(pattern) = patterns().find(|pattern| is_complete(pattern, row)) {
        let skipped = patterns().take_while(|earlier| *earlier != pattern).any(|earlier| named(&earlier));
        (fill(pattern, row, study), !skipped || pattern.contains("{reason}"))
    } else if let Some(lead) = patterns().filter_map(lead).find(|lead| is_complete(lead, row)) {
        (fill(&lead, row, study), false)
    } else if let Some(pattern) = patterns().find(|pattern| lacks_count(pattern, row)) {
        let known = fields(pattern).any(|(name, _)| row.get(name).is_some_and(|value| !value.is_null()));
        (if known { fill(pattern, row, study) } else { WITHHELD.to_owned() }, true)
    } else if is_numeric(heading) && (reason.is_some() || patterns().any(|pattern| named(&pattern))) {
        (UNDEFINED.to_owned(), false)
    } else {
        (String::new(), true)
    };
    let mut cell = spans(&text, heading);
    cell.extend(reason.filter(|_| !explained).map(|reason| mark(reasons.insert_full(sentence(reason)).0)));
    cell
}

fn spans(text: &str, heading: &Heading) -> Cell {
    let code = heading.patterns.iter().any(|pattern| pattern.ends_with(":code}"));
    match text.find(" (").filter(|start| is_numeric(heading) && text.len() - start < 32) {
        _ if text.is_empty() => Cell::new(),
        Some(start) => {
            vec![Span::plain(&text[..=start]), Span::new(&text[start + 1..], Style { whole: true, ..Style::default() })]
        }
        None => {
            vec![Span::new(text, Style { code, whole: is_numeric(heading) && text.len() < 16, ..Style::default() })]
        }
    }
}

/// a to z, then aa to zz, and so on.
fn mark(index: usize) -> Span {
    let letter = char::from(b'a' + (index % 26) as u8);
    Span::new(letter.to_string().repeat(1 + index / 26), Style { raised: true, ..Style::default() })
}
