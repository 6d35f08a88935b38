//! The flow diagram.

use super::canvas::{Anchor, Canvas, Point};
use super::layout::Layout;
use super::style::{BODY, MUTED, TITLE, WASH};

/// A box: a bold line, then plain ones.
pub type Card = Vec<String>;

pub struct Flow {
    pub source: Card,
    /// What each step removed, and what remained.
    pub steps: Vec<(Card, Card)>,
    pub partitions: Vec<Card>,
}

const PADDING: f64 = 7.0;
const EMPHASIS: &str = "#e3eff8";

impl Flow {
    pub fn draw(&self, width: f64) -> Layout {
        let main = (0.6 * width).min(230.0);
        let cell = width / self.partitions.len() as f64;
        let spine = match (self.steps.is_empty() && cell >= 150.0, width < 500.0) {
            (true, _) => width / 2.0,
            (_, true) => 4.0 + main / 2.0,
            _ => 0.32 * width,
        };
        let side = spine + if width < 500.0 { 24.0 } else { 70.0 };
        let centred = |lines: &Card, fill: &str| {
            let mut strip = Canvas::default();
            strip.place(&card(lines, (main, 0.0), fill), (spine - main / 2.0, 0.0));
            strip
        };
        let branch = |lines: &Card, fill: &str| {
            let mut strip = Canvas::default();
            let card = card(lines, (width - side - 4.0, 0.0), fill);
            let y = 8.0 + card.height / 2.0;
            strip.place(&card, (side, 8.0));
            arrow(&mut strip, (spine, y), (side, y));
            (strip, y)
        };

        let mut strips = vec![centred(&self.source, WASH)];
        for (removed, remaining) in &self.steps {
            let (mut strip, _) = branch(removed, "#fff");
            let top = strip.height + 8.0;
            arrow(&mut strip, (spine, 0.0), (spine, top));
            strip.place(&centred(remaining, WASH), (0.0, top));
            strips.push(strip);
        }

        if let [only] = &self.partitions[..] {
            let mut strip = Canvas::default();
            arrow(&mut strip, (spine, 0.0), (spine, 24.0));
            strip.place(&centred(only, EMPHASIS), (0.0, 24.0));
            strips.push(strip);
        } else if self.partitions.len() > 1 && cell >= 150.0 {
            let mut strip = Canvas::default();
            let heights = self.partitions.iter().map(|lines| card(lines, (cell - 12.0, 0.0), EMPHASIS).height);
            let tallest = heights.fold(0.0, f64::max);
            let middle = |index: usize| (index as f64 + 0.5) * cell;
            strip.line(&[(spine, 0.0), (spine, 16.0)], MUTED, 1.2, "");
            strip.line(&[(middle(0), 16.0), (middle(self.partitions.len() - 1), 16.0)], MUTED, 1.2, "");
            for (index, lines) in self.partitions.iter().enumerate() {
                arrow(&mut strip, (middle(index), 16.0), (middle(index), 34.0));
                strip.place(&card(lines, (cell - 12.0, tallest), EMPHASIS), (index as f64 * cell + 6.0, 34.0));
            }
            strips.push(strip);
        } else {
            for (index, lines) in self.partitions.iter().enumerate() {
                let (mut strip, y) = branch(lines, EMPHASIS);
                let end = if index + 1 == self.partitions.len() { y } else { strip.height };
                strip.line(&[(spine, 0.0), (spine, end)], MUTED, 1.2, "");
                strips.push(strip);
            }
        }
        Layout::of(strips)
    }
}

/// At least as high as `least`.
fn card(lines: &Card, (width, least): Point, fill: &str) -> Canvas {
    let mut text = Canvas::default();
    for (index, line) in lines.iter().enumerate() {
        let font = if index == 0 { TITLE } else { BODY };
        text.height += text.paragraph(line, (width / 2.0, text.height), width - 2.0 * PADDING, font, Anchor::Middle);
    }
    let mut canvas = Canvas::new(least.max(text.height + 2.0 * PADDING));
    canvas.rectangle((0.0, 0.0), (width, canvas.height), fill, Some(MUTED));
    canvas.place(&text, (0.0, (canvas.height - text.height) / 2.0));
    canvas
}

/// Downwards or to the right.
fn arrow(canvas: &mut Canvas, from: Point, (x, y): Point) {
    let (dx, dy) = if from.0 < x { (1.0, 0.0) } else { (0.0, 1.0) };
    let neck = (x - 7.0 * dx, y - 7.0 * dy);
    canvas.line(&[from, neck], MUTED, 1.2, "");
    canvas.area(&[(x, y), (neck.0 + 3.5 * dy, neck.1 + 3.5 * dx), (neck.0 - 3.5 * dy, neck.1 - 3.5 * dx)], MUTED, 1.0);
}
