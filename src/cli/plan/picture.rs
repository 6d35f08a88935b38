//! The task graph as SVG: one row for each stage, joined by rails as in a history of commits.
//!
//! It is a table with rails beside it. A graph-drawing crate places boxes freely, and would not keep the rows.

use super::stages::{Stage, stages};
use crate::cli::units;
use crate::engine::{Prospect, State};
use crate::report::Anchor::{End, Start};
use crate::report::{Canvas, Font, INK, MUTED, WASH};
use crate::words::thousands;

const STATES: [(State, &str, &str); 3] = [
    (State::Cached, "cached", "#b4bcc6"),
    (State::MayRun, "may run", "#e69f00"),
    (State::WillRun, "will run", "#0072b2"),
];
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
    let mut canvas = Canvas::default();
    canvas.rectangle((0.0, 0.0), (width, height), "#fff", None);
    canvas.text(title, (MARGIN, 24.0), Font { size: 16.0, ..TITLE }, Start, INK);
    canvas.text(summary, (MARGIN, 46.0), BODY, Start, MUTED);
    canvas.text("Each stage reads those above it that its lines lead from.", (MARGIN, TOP - 14.0), BODY, Start, MUTED);
    for (position, (_, name, colour)) in STATES.iter().enumerate() {
        let x = left + WORDS + 90.0 * position as f64;
        canvas.rectangle((x, 40.0), (12.0, 12.0), colour, None);
        canvas.text(name, (x + 17.0, 46.0), BODY, Start, INK);
    }
    figures(&mut canvas, ["tasks", "fits", "to compute"].map(str::to_owned), left, TOP - 14.0);
    for (row, stage) in stages.iter().enumerate() {
        canvas.rectangle((0.0, row_y(row) - ROW / 2.0), (width, ROW), if row % 2 == 0 { WASH } else { "none" }, None);
        describe(&mut canvas, stage, left, row_y(row));
    }
    let stop = |row: usize| (rail_x(rails[row]), row_y(row));
    for (row, stage) in stages.iter().enumerate() {
        stage.inputs.iter().for_each(|&input| canvas.elbow(stop(input), row_y(row) - 0.6 * ROW, stop(row), MUTED));
    }
    (0..stages.len()).for_each(|row| canvas.dot(stop(row), 4.5, INK));
    canvas.document((width, height), summary)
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

fn describe(canvas: &mut Canvas, stage: &Stage, left: f64, y: f64) {
    let stale = || stage.tasks.iter().filter(|task| task.state != State::Cached);
    let example = stale().min_by_key(|task| task.state != State::WillRun).unwrap_or(&stage.tasks[0]);
    let more = if stage.tasks.len() > 1 { format!(", and {} more", stage.tasks.len() - 1) } else { String::new() };
    let label = fit(&example.label, WORDS - 12.0 - BODY.width(&more)) + &more;
    let reason_at = TITLE.width(example.kind) + 12.0;
    canvas.text(example.kind, (left, y - 7.5), TITLE, Start, INK);
    canvas.text(&fit(&example.reason, WORDS - 12.0 - reason_at), (left + reason_at, y - 7.2), BODY, Start, MUTED);
    canvas.text(&label, (left, y + 9.0), BODY, Start, INK);
    let mut x = left + WORDS;
    for (state, _, colour) in STATES {
        let share = stage.tasks.iter().filter(|task| task.state == state).count() as f64 / stage.tasks.len() as f64;
        // One stale task among thousands must still show.
        let width = if share > 0.0 { (BAR * share).max(3.0) } else { continue };
        canvas.rectangle((x, y - 6.0), (width, 12.0), colour, None);
        x += width;
    }
    let number = |number: usize| if number == 0 { String::new() } else { thousands(number) };
    let time = match stale().map(|task| task.seconds).sum::<f64>() {
        ..1.0 => String::new(),
        seconds => units::roughly(seconds).to_string(),
    };
    figures(canvas, [number(stage.tasks.len()), number(stale().map(|task| task.fits).sum()), time], left, y);
}

fn figures(canvas: &mut Canvas, figures: [String; 3], left: f64, y: f64) {
    for (figure, column) in figures.iter().zip([1.0, 2.0, 4.0]) {
        canvas.text(figure, (left + WORDS + BAR + FIGURE * column, y), BODY, End, INK);
    }
}

/// Cut short where it is wider than `width`.
fn fit(words: &str, width: f64) -> String {
    match &BODY.wrap(words, width - BODY.width("…"))[..] {
        [first, _, ..] => format!("{first}…"),
        _ => words.to_owned(),
    }
}
