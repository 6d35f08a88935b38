//! The task graph as SVG: one row for each stage, joined by rails as in a history of commits.
//!
//! It is a table with rails beside it. A graph-drawing crate places boxes freely, and would not keep the rows.

use super::stages::{Stage, stages};
use crate::cli::units;
use crate::engine::{Prospect, State};
use crate::report::{Font, escape};
use crate::words::thousands;

const STATES: [(State, &str, &str); 3] = [
    (State::Cached, "cached", "#b4bcc6"),
    (State::MayRun, "may run", "#e69f00"),
    (State::WillRun, "will run", "#0072b2"),
];
const INK: &str = "#1c2430";
const MUTED: &str = "#5b6673";
const BODY: Font = Font { size: 12.0, bold: false };
const TITLE: Font = Font { size: 13.0, bold: true };

const MARGIN: f64 = 20.0;
const TOP: f64 = 96.0;
const ROW: f64 = 40.0;
const RAIL: f64 = 16.0;
const WORDS: f64 = 560.0;
const BAR: f64 = 110.0;
const FIGURE: f64 = 60.0;

pub fn draw(title: &str, summary: &str, tasks: &[Prospect]) -> String {
    let stages = stages(tasks);
    let rails = rails(&stages);
    let left = rail_x(rails.iter().max().map_or(0, |rail| rail + 1)) + 4.0;
    let (width, height) = (left + WORDS + BAR + 4.0 * FIGURE + MARGIN, TOP + ROW * stages.len() as f64 + MARGIN);
    let mut parts = vec![
        format!(r##"<rect width="{width}" height="{height}" fill="#fff"/>"##),
        text(title, (MARGIN, 30.0), Font { size: 16.0, ..TITLE }, INK, "start"),
        text(summary, (MARGIN, 50.0), BODY, MUTED, "start"),
        text("Each stage reads those above it that its lines lead from.", (MARGIN, TOP - 10.0), BODY, MUTED, "start"),
    ];
    for (position, (_, name, colour)) in STATES.iter().enumerate() {
        let x = left + WORDS + 90.0 * position as f64;
        parts.extend([block(x, 40.0, 12.0, colour), text(name, (x + 17.0, 50.0), BODY, INK, "start")]);
    }
    parts.extend(figures(["tasks", "fits", "to compute"].map(str::to_owned), left, TOP - 10.0));
    for (row, stage) in stages.iter().enumerate() {
        let (top, stripe) = (row_y(row) - ROW / 2.0, if row % 2 == 0 { "#f1f4f8" } else { "none" });
        parts.push(format!(r#"<rect y="{top}" width="{width}" height="{ROW}" fill="{stripe}"/>"#));
        parts.extend(describe(stage, left, row_y(row)));
    }
    for (row, stage) in stages.iter().enumerate() {
        parts.extend(
            stage
                .inputs
                .iter()
                .map(|&input| link((rail_x(rails[input]), row_y(input)), (rail_x(rails[row]), row_y(row)))),
        );
    }
    for (row, &rail) in rails.iter().enumerate() {
        parts.push(format!(
            r##"<circle cx="{}" cy="{}" r="5" fill="{INK}" stroke="#fff"/>"##,
            rail_x(rail),
            row_y(row)
        ));
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"'DejaVu Sans Condensed', Arial, Helvetica, sans-serif\">\n{}\n</svg>\n",
        parts.join("\n")
    )
}

/// A stage holds its rail down to the last stage that reads it, so that no line runs through another's dot.
fn rails(stages: &[Stage]) -> Vec<usize> {
    let mut held_until: Vec<usize> = Vec::new();
    let mut place = |row: usize| {
        let last_reader = stages.iter().rposition(|stage| stage.inputs.contains(&row)).unwrap_or(row);
        let rail = held_until.iter().position(|&until| until <= row).unwrap_or(held_until.len());
        held_until.resize(held_until.len().max(rail + 1), 0);
        held_until[rail] = last_reader;
        rail
    };
    (0..stages.len()).map(&mut place).collect()
}

fn rail_x(rail: usize) -> f64 {
    MARGIN + 5.0 + RAIL * rail as f64
}

fn row_y(row: usize) -> f64 {
    TOP + ROW * (row as f64 + 0.5)
}

/// Down its own rail, and across within the reader's row.
fn link((from_x, from_y): (f64, f64), (to_x, to_y): (f64, f64)) -> String {
    let bend = to_y - 0.6 * ROW;
    format!(
        r#"<path d="M{from_x} {from_y}V{bend}Q{from_x} {to_y} {to_x} {to_y}" fill="none" stroke="{MUTED}" stroke-width="1.5"/>"#
    )
}

fn describe(stage: &Stage, left: f64, y: f64) -> Vec<String> {
    let stale = || stage.tasks.iter().filter(|task| task.state != State::Cached);
    let example = stale().min_by_key(|task| task.state != State::WillRun).unwrap_or(&stage.tasks[0]);
    let more = if stage.tasks.len() > 1 { format!(", and {} more", stage.tasks.len() - 1) } else { String::new() };
    let label = fit(&example.label, WORDS - 12.0 - BODY.width(&more)) + &more;
    let reason_at = TITLE.width(example.kind) + 12.0;
    let mut parts = vec![
        text(example.kind, (left, y - 3.0), TITLE, INK, "start"),
        text(&fit(&example.reason, WORDS - 12.0 - reason_at), (left + reason_at, y - 3.0), BODY, MUTED, "start"),
        text(&label, (left, y + 13.0), BODY, INK, "start"),
    ];
    let mut x = left + WORDS;
    for (state, _, colour) in STATES {
        let share = stage.tasks.iter().filter(|task| task.state == state).count() as f64 / stage.tasks.len() as f64;
        // One stale task among thousands must still show.
        let width = if share > 0.0 { (BAR * share).max(3.0) } else { continue };
        parts.push(block(x, y - 6.0, width, colour));
        x += width;
    }
    let number = |number: usize| if number == 0 { String::new() } else { thousands(number) };
    let time = match stale().map(|task| task.seconds).sum::<f64>() {
        ..1.0 => String::new(),
        seconds => units::roughly(seconds).to_string(),
    };
    parts.extend(figures(
        [number(stage.tasks.len()), number(stale().map(|task| task.fits).sum()), time],
        left,
        y + 4.0,
    ));
    parts
}

fn figures(figures: [String; 3], left: f64, y: f64) -> impl Iterator<Item = String> {
    let place = move |(figure, column): (String, f64)| {
        text(&figure, (left + WORDS + BAR + FIGURE * column, y), BODY, INK, "end")
    };
    figures.into_iter().zip([1.0, 2.0, 4.0]).map(place)
}

/// Cut short where it is wider than `width`.
fn fit(words: &str, width: f64) -> String {
    match &BODY.wrap(words, width - BODY.width("…"))[..] {
        [first, _, ..] => format!("{first}…"),
        _ => words.to_owned(),
    }
}

fn block(x: f64, y: f64, width: f64, colour: &str) -> String {
    format!(r#"<rect x="{x:.1}" y="{y}" width="{width:.1}" height="12" fill="{colour}"/>"#)
}

fn text(words: &str, (x, y): (f64, f64), Font { size, bold }: Font, colour: &str, anchor: &str) -> String {
    let (weight, words) = (if bold { "bold" } else { "normal" }, escape(words));
    format!(
        r#"<text x="{x:.1}" y="{y}" font-size="{size}" font-weight="{weight}" text-anchor="{anchor}" fill="{colour}">{words}</text>"#
    )
}
