//! Tinted cells: heat maps and confusion matrices.

use indexmap::{IndexMap, IndexSet};

use super::canvas::{Anchor, Canvas, Point};
use super::layout::Layout;
use super::rows::heading;
use super::style::{BODY, INK, MUTED, SMALL, TITLE, tint};
use crate::report::number::{Format, UNDEFINED};
use crate::results::{Confusion, Description};

/// By section, row and column.
pub type Shares = IndexMap<String, IndexMap<String, IndexMap<String, Option<f64>>>>;

pub fn heat_map(sections: &Shares, title: &str, study: &Description, width: f64) -> Layout {
    let percent = |share, decimals| Format::Percent(decimals).figure(share, study);
    let rows = || sections.values().flatten();
    let greatest =
        rows().flat_map(|(_, cells)| cells.values().flatten()).fold(0.01, |most: f64, share| most.max(*share));
    let labels = BODY.widest(rows().map(|(label, _)| label.as_str())).min(0.36 * width);
    let (left, room) = (labels + 14.0, width - labels - 20.0);
    let mut layout = Layout::default();
    for (section, rows) in sections {
        let columns: IndexSet<&String> = rows.values().flat_map(IndexMap::keys).collect();
        let columns: Vec<&String> = columns.into_iter().collect();
        let narrowest = SMALL.widest(columns.iter().flat_map(|column| column.split(' '))).clamp(31.0, 80.0) + 4.0;
        let blocks = columns.len().div_ceil(((room / narrowest) as usize).max(1));
        let across = columns.len().div_ceil(blocks);
        let cell = (room / across as f64).min(110.0);
        for columns in columns.chunks(across) {
            let middle = |index: usize| left + (index as f64 + 0.5) * cell;
            let mut head = heading(section, width);
            let names = columns.iter().map(|column| SMALL.height(column, cell - 4.0));
            head.height += names.fold(0.0, f64::max) + 10.0;
            for (index, column) in columns.iter().enumerate() {
                let top = head.height - 3.0 - SMALL.height(column, cell - 4.0);
                head.paragraph(column, (middle(index), top), cell - 4.0, SMALL, Anchor::Middle);
            }
            let strips = rows.iter().map(|(label, cells)| {
                let mut strip = Canvas::new(BODY.height(label, labels).max(BODY.leading()) + 8.0);
                strip.paragraph(label, (left - 8.0, 4.0), labels, BODY, Anchor::End);
                for (index, column) in columns.iter().enumerate() {
                    let centre = (middle(index), strip.height / 2.0);
                    let Some(share) = cells.get(*column).copied().flatten() else {
                        strip.text(UNDEFINED, centre, SMALL, Anchor::Middle, MUTED);
                        continue;
                    };
                    let ink = tinted(&mut strip, centre, (cell, 2.0 * centre.1), share / greatest);
                    strip.text(&percent(share, usize::from(share < 0.9995)), centre, SMALL, Anchor::Middle, ink);
                }
                strip
            });
            layout.sections.push((head, strips.collect()));
        }
    }
    let key = format!("{title}, shaded from 0 to {}", percent(greatest, 1));
    layout.foot.height = 8.0 + layout.foot.paragraph(&key, (left, 8.0), room, SMALL, Anchor::Start);
    layout
}

/// Fills a cell, and returns the colour for its text.
fn tinted(canvas: &mut Canvas, (x, y): Point, (width, height): Point, share: f64) -> &'static str {
    let (fill, ink) = tint(share);
    canvas.rectangle((x - width / 2.0 + 0.7, y - height / 2.0 + 0.7), (width - 1.4, height - 1.4), &fill, None);
    ink
}

pub fn confusion(matrices: &[(String, &Confusion)], study: &Description, width: f64) -> Layout {
    const LABELS: f64 = 52.0;
    const ROW: f64 = 42.0;
    let columns = if width < 500.0 || matrices.len() == 4 { 2 } else { 3 }.min(matrices.len());
    let panel = (width / columns as f64).min(280.0);
    let cell = (panel - LABELS - 8.0) / 2.0;
    let strips = matrices.chunks(columns).map(|row| {
        let mut strip = Canvas::default();
        let top = row.iter().map(|(title, _)| TITLE.height(title, panel - 16.0)).fold(0.0, f64::max) + 20.0;
        for (column, (title, shares)) in row.iter().enumerate() {
            let mut canvas = Canvas::new(top + 2.0 * ROW + 14.0);
            canvas.paragraph(title, (panel / 2.0, 0.0), panel - 16.0, TITLE, Anchor::Middle);
            let cells = [
                [(shares.true_positive, "true +"), (shares.false_negative, "false −")],
                [(shares.false_positive, "false +"), (shares.true_negative, "true −")],
            ];
            let middle = |index: usize| LABELS + (index as f64 + 0.5) * cell;
            for (index, (flag, outcome)) in [("Positive", "Event"), ("Negative", "No event")].into_iter().enumerate() {
                let y = top + (index as f64 + 0.5) * ROW;
                canvas.text(flag, (middle(index), top - 9.0), SMALL, Anchor::Middle, INK);
                canvas.text(outcome, (LABELS - 4.0, y), SMALL, Anchor::End, INK);
                for (across, (share, name)) in cells[index].into_iter().enumerate() {
                    let ink = tinted(&mut canvas, (middle(across), y), (cell, ROW), share);
                    canvas.text(
                        &Format::Percent(1).figure(share, study),
                        (middle(across), y - 7.0),
                        TITLE,
                        Anchor::Middle,
                        ink,
                    );
                    canvas.text(name, (middle(across), y + 8.0), SMALL, Anchor::Middle, ink);
                }
            }
            strip.place(&canvas, ((width - columns as f64 * panel) / 2.0 + column as f64 * panel, 0.0));
        }
        strip
    });
    Layout::of(strips.collect())
}
