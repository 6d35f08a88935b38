//! Labelled rows against one numeric axis: forest plots, bars, waterfalls and beeswarms.

use indexmap::IndexMap;

use super::canvas::{Anchor, Canvas};
use super::layout::Layout;
use super::scale::{Scale, extent};
use super::style::{BODY, GRID, INK, Look, MUTED, SMALL, TITLE, WASH, shade};

#[derive(Default)]
pub struct Rows {
    pub sections: IndexMap<String, Vec<Row>>,
    pub title: String,
    pub reference: Option<f64>,
    pub logarithmic: bool,
    /// What the colour of a swarm's points means.
    pub shade_title: Option<String>,
}

pub struct Row {
    pub label: String,
    /// Its figures, printed to the right.
    pub figures: String,
    pub look: Look,
    pub shape: Shape,
}

pub enum Shape {
    Nothing,
    Interval {
        estimate: f64,
        limits: Option<(f64, f64)>,
        summary: bool,
    },
    Bar {
        from: f64,
        to: f64,
    },
    Arrow {
        from: f64,
        to: f64,
    },
    /// Positions, each with its shade.
    Swarm(Vec<(f64, Option<f64>)>),
}

impl Shape {
    fn values(&self) -> Vec<f64> {
        match self {
            Self::Nothing => Vec::new(),
            Self::Interval { estimate, limits, .. } => limits.map_or(vec![*estimate], |to| vec![to.0, *estimate, to.1]),
            Self::Bar { from, to } | Self::Arrow { from, to } => vec![*from, *to],
            Self::Swarm(points) => points.iter().map(|point| point.0).collect(),
        }
    }
}

const EDGE: f64 = 6.0;
const GAP: f64 = 18.0;
const UNSHADED: &str = "#9aa3ad";

impl Rows {
    pub fn draw(&self, width: f64) -> Layout {
        let rows = || self.sections.values().flatten();
        let figures = BODY.widest(rows().map(|row| row.figures.as_str())).min(0.45 * width);
        // Where three columns would leave the plot no room, each row's text stands above its mark.
        let stacked = width < 500.0;
        let labels = match stacked {
            true => width - 2.0 * EDGE - figures - 8.0,
            false => BODY.widest(rows().map(|row| row.label.as_str())).min(0.45 * (width - figures)),
        };
        let span = if stacked { (24.0, width - 24.0) } else { (EDGE + labels + GAP, width - EDGE - figures - GAP) };
        let values = rows().flat_map(|row| row.shape.values()).chain(self.reference);
        let scale = match self.logarithmic {
            true => Scale::logarithmic(extent(values.filter(|value| *value > 1e-290).chain([1.0])), span),
            false => Scale::linear(extent(values), span),
        };

        let mut layout = Layout::default();
        layout.rules.extend(scale.ticks.iter().map(|(value, _)| (scale.at(*value), GRID, "")));
        layout.rules.extend(self.reference.map(|value| (scale.at(value), MUTED, "3 3")));
        for (title, rows) in &self.sections {
            let strips = rows.iter().map(|row| {
                let text = BODY.height(&row.label, labels).max(BODY.height(&row.figures, figures));
                let mark = if matches!(row.shape, Shape::Swarm(_)) { 28.0 } else { 20.0 };
                let mut strip = Canvas::new(if stacked { text + mark } else { mark.max(text + 6.0) });
                let height = strip.height;
                let top = |text: &str, width| if stacked { 2.0 } else { (height - BODY.height(text, width)) / 2.0 };
                if stacked {
                    strip.rectangle((0.0, 0.0), (width, text + 3.0), "#fff", None);
                }
                strip.paragraph(&row.label, (EDGE, top(&row.label, labels)), labels, BODY, Anchor::Start);
                strip.paragraph(&row.figures, (width - EDGE, top(&row.figures, figures)), figures, BODY, Anchor::End);
                let middle = if stacked { text + 1.0 + mark / 2.0 } else { strip.height / 2.0 };
                row.mark(&mut strip, &scale, middle);
                strip
            });
            layout.sections.push((heading(title, width), strips.collect()));
        }
        let foot = &mut layout.foot;
        let (middle, below) = ((span.0 + span.1) / 2.0, scale.draw_below(foot, 0.0));
        let room = 2.0 * middle.min(width - middle) - 2.0 * EDGE;
        foot.height = below + foot.paragraph(&self.title, (middle, below), room, BODY, Anchor::Middle);
        if let Some(title) = &self.shade_title {
            let unshaded =
                |row: &Row| matches!(&row.shape, Shape::Swarm(points) if points.iter().any(|point| point.1.is_none()));
            let title =
                if rows().any(unshaded) { format!("{title} (grey where it has no order)") } else { title.clone() };
            foot.place(&shade_key(&title, room), (middle, foot.height + 10.0));
        }
        layout
    }
}

/// A band across the figure that names a section.
pub fn heading(title: &str, width: f64) -> Canvas {
    if title.is_empty() {
        return Canvas::default();
    }
    let mut canvas = Canvas::new(TITLE.height(title, width - 2.0 * EDGE) + 12.0);
    canvas.rectangle((0.0, 0.0), (width, canvas.height - 4.0), WASH, None);
    canvas.paragraph(title, (EDGE, 4.0), width - 2.0 * EDGE, TITLE, Anchor::Start);
    canvas
}

/// Centred on zero.
fn shade_key(title: &str, room: f64) -> Canvas {
    let mut canvas = Canvas::default();
    for step in 0..=10 {
        canvas.dot((10.0 * f64::from(step - 5), 6.0), 4.0, &shade(f64::from(step) / 10.0));
    }
    canvas.text("Low", (-60.0, 6.0), SMALL, Anchor::End, INK);
    canvas.text("High", (60.0, 6.0), SMALL, Anchor::Start, INK);
    canvas.height = 14.0 + canvas.paragraph(title, (0.0, 14.0), room, SMALL, Anchor::Middle);
    canvas
}

impl Row {
    fn mark(&self, canvas: &mut Canvas, scale: &Scale, y: f64) {
        let colour = self.look.colour;
        match self.shape {
            Shape::Nothing => {}
            Shape::Interval { estimate, limits: Some((lower, upper)), summary: true } => {
                let middle = scale.at(estimate);
                canvas.area(
                    &[(scale.at(lower), y), (middle, y - 6.0), (scale.at(upper), y), (middle, y + 6.0)],
                    colour,
                    1.0,
                );
            }
            Shape::Interval { estimate, limits, .. } => {
                if let Some((lower, upper)) = limits {
                    canvas.line(&[(scale.at(lower), y), (scale.at(upper), y)], colour, 1.6, "");
                }
                canvas.marker((scale.at(estimate), y), 3.6, self.look);
            }
            Shape::Bar { from, to } => {
                let (from, to) = (scale.at(from), scale.at(to));
                canvas.rectangle((from.min(to), y - 6.0), ((to - from).abs().max(0.6), 12.0), colour, None);
            }
            Shape::Arrow { from, to } => {
                let (from, to) = (scale.at(from), scale.at(to));
                let neck = to - (to - from).clamp(-5.0, 5.0);
                let outline =
                    [(from, y - 6.0), (neck, y - 6.0), (to, y), (neck, y + 6.0), (from, y + 6.0), (from, y - 6.0)];
                canvas.area(&outline, colour, if to < from { 0.25 } else { 1.0 });
                canvas.line(&outline, colour, 1.0, "");
            }
            Shape::Swarm(ref points) => {
                let mut columns: IndexMap<i64, Vec<(f64, Option<f64>)>> = IndexMap::new();
                for &(value, share) in points {
                    columns.entry((scale.at(value) / 3.0) as i64).or_default().push((scale.at(value), share));
                }
                for column in columns.values() {
                    let step = (22.0 / column.len() as f64).min(2.8);
                    for (rank, &(x, share)) in column.iter().enumerate() {
                        let offset = rank.div_ceil(2) as f64 * if rank % 2 == 0 { step } else { -step };
                        canvas.dot((x, y + offset), 1.8, &share.map_or_else(|| UNSHADED.to_owned(), shade));
                    }
                }
            }
        }
    }
}
