//! Lines and points on two numeric axes, in panels that share their scales.

use indexmap::IndexMap;

use super::canvas::{Anchor, Canvas, Point};
use super::layout::Layout;
use super::scale::{Scale, extent};
use super::style::{BODY, GRID, INK, Look, MUTED, SMALL, TITLE};

#[derive(Default)]
pub struct Plot {
    pub panels: IndexMap<String, Vec<Series>>,
    pub x_title: String,
    pub y_title: String,
    pub joined: bool,
    /// Each point is an estimate of its own, and so has a marker.
    pub marked: bool,
    /// Both axes have one scale, with the line of equality.
    pub diagonal: bool,
    /// Both axes run from 0 to 1.
    pub unit: bool,
    pub floor: Option<f64>,
}

pub struct Series {
    pub label: String,
    /// A figure beside the label, which makes the legend the panel's own.
    pub note: String,
    pub look: Look,
    pub points: Vec<Datum>,
}

pub struct Datum {
    pub x: f64,
    /// Null breaks the line.
    pub y: Option<f64>,
    pub interval: Option<(f64, f64)>,
}

const SWATCH: f64 = 34.0;

impl Plot {
    fn series(&self) -> impl Iterator<Item = &Series> {
        self.panels.values().flatten()
    }

    fn extents(&self) -> [(f64, f64); 2] {
        let points = || self.series().flat_map(|series| &series.points);
        let xs = || points().map(|point| point.x);
        let ys = || {
            points().flat_map(|point| [point.y, point.interval.map(|to| to.0), point.interval.map(|to| to.1)]).flatten()
        };
        if self.unit {
            [(0.0, 1.0); 2]
        } else if self.diagonal {
            [extent(xs().chain(ys()).chain([0.0])); 2]
        } else {
            [extent(xs()), extent(ys().map(|y| y.max(self.floor.unwrap_or(f64::MIN))))]
        }
    }

    /// For a legend that all panels share. An entry that comes in several colours is shown in ink.
    fn entries(&self) -> Vec<Series> {
        let mut entries: Vec<Series> = Vec::new();
        for Series { label, note, look, .. } in self.series().filter(|series| !series.label.is_empty()) {
            let is_alike =
                |entry: &&mut Series| entry.label == *label && Look { colour: look.colour, ..entry.look } == *look;
            match entries.iter_mut().find(is_alike) {
                Some(entry) if entry.look != *look => entry.look.colour = INK,
                Some(_) => {}
                None => {
                    entries.push(Series { label: label.clone(), note: note.clone(), look: *look, points: Vec::new() })
                }
            }
        }
        entries
    }

    pub fn draw(&self, width: f64) -> Layout {
        let (count, wide) = (self.panels.len(), width > 500.0);
        let sparse = self.panels.values().all(|series| series.len() <= 2);
        let columns = if sparse && count > 2 && (count != 4 || !wide) { 2 } else { 1 } + usize::from(wide && count > 1);
        let own_legends = self.series().any(|series| !series.note.is_empty());
        let entries = self.entries();

        let alone = count == 1 && wide;
        let cell = if alone { 390.0 } else { width / columns as f64 };
        let panels: Vec<_> = self.panels.iter().collect();
        let strips = panels.chunks(columns).map(|row| {
            let mut strip = Canvas::default();
            let title_height = row.iter().map(|(title, _)| TITLE.height(title, cell - 56.0)).fold(0.0, f64::max);
            for (column, (title, series)) in row.iter().enumerate() {
                let mut panel = self.panel(title, title_height, series, cell);
                if alone {
                    panel.place(&self.legend(&entries, width - cell - 8.0), (cell + 4.0, title_height + 8.0));
                } else if own_legends {
                    panel.place(&self.legend(series, cell - 54.0), (40.0, panel.height));
                }
                let left = if alone && entries.is_empty() { (width - cell) / 2.0 } else { column as f64 * cell };
                strip.place(&panel, (left, 0.0));
            }
            strip.height += 14.0;
            strip
        });
        let mut layout = Layout::of(strips.collect());
        if !alone && !own_legends {
            let widest = BODY.widest(entries.iter().map(|entry| entry.label.as_str())) + SWATCH + 20.0;
            let across = (((width - 48.0) / widest) as usize).max(1 + usize::from(wide));
            let each = widest.min((width - 48.0) / across as f64);
            for (column, entries) in entries.chunks(entries.len().div_ceil(across).max(1)).enumerate() {
                layout.foot.place(&self.legend(entries, each - 10.0), (40.0 + column as f64 * each, 0.0));
            }
        }
        layout
    }

    fn panel(&self, title: &str, title_height: f64, series: &[Series], width: f64) -> Canvas {
        let [x_extent, y_extent] = self.extents();
        let square = self.unit || self.diagonal;
        let height = (width - 62.0) * if square { 1.0 } else { 0.8 };
        let (top, bottom) = (title_height + 8.0, title_height + 8.0 + height);
        let mut y = Scale::linear(y_extent, (bottom, top));
        let left = BODY.height(&self.y_title, height) + y.widest_label() + 14.0;
        let mut x = Scale::linear(x_extent, (left, width - 14.0));
        let right = width - (x.widest_label() / 2.0 + 4.0).max(14.0);
        x = x.over((left, right));
        if square {
            y = x.over((bottom, top));
        }

        let mut canvas = Canvas::default();
        canvas.paragraph(title, (left.min(50.0), 0.0), width - 56.0, TITLE, Anchor::Start);
        canvas.upright(&self.y_title, (2.0, (top + bottom) / 2.0), height, BODY);
        for (value, label) in &y.ticks {
            canvas.line(&[(left, y.at(*value)), (right, y.at(*value))], GRID, 1.0, "");
            canvas.text(label, (left - 6.0, y.at(*value)), SMALL, Anchor::End, MUTED);
        }
        for (value, _) in &x.ticks {
            canvas.line(&[(x.at(*value), top), (x.at(*value), bottom)], GRID, 1.0, "");
        }
        let below = x.draw_below(&mut canvas, bottom);
        let title = canvas.paragraph(&self.x_title, ((left + right) / 2.0, below), right - left, BODY, Anchor::Middle);
        canvas.height = below + title + 6.0;
        if self.diagonal {
            canvas.line(&[(left, bottom), (right, top)], MUTED, 0.8, "3 3");
        }
        for (index, one) in series.iter().enumerate() {
            self.trace(&mut canvas, one, (index as f64 + 0.5) / series.len() as f64, &x, &y);
        }
        canvas
    }

    /// `phase` staggers the markers of lines that run together.
    fn trace(&self, canvas: &mut Canvas, series: &Series, phase: f64, x: &Scale, y: &Scale) {
        let look = series.look;
        let limits = series.points.iter().filter_map(|point| point.interval.map(|interval| (x.at(point.x), interval)));
        let whiskers: Vec<[Point; 2]> = limits.map(|(at, (low, high))| [(at, y.at(low)), (at, y.at(high))]).collect();
        if self.marked {
            whiskers.iter().for_each(|ends| canvas.line(ends, look.colour, 1.0, ""));
        } else if !whiskers.is_empty() {
            let outline = whiskers.iter().map(|ends| ends[0]).chain(whiskers.iter().rev().map(|ends| ends[1]));
            canvas.area(&outline.collect::<Vec<_>>(), look.colour, 0.13);
        }
        for run in runs(&series.points, y.low) {
            let run: Vec<Point> = run.into_iter().map(|point| (x.at(point.0), y.at(point.1))).collect();
            if self.joined {
                canvas.line(&run, look.colour, if self.marked { 1.0 } else { 1.6 }, look.dash);
            }
            if self.marked || run.len() == 1 {
                run.iter().for_each(|point| canvas.marker(*point, 2.8, look));
            } else if !look.bare {
                along(&run, 110.0, phase).into_iter().for_each(|point| canvas.marker(point, 2.8, look));
            }
        }
    }

    fn legend(&self, entries: &[Series], width: f64) -> Canvas {
        let mut canvas = Canvas::default();
        let notes = BODY.widest(entries.iter().map(|entry| entry.note.as_str()));
        let labels = BODY.widest(entries.iter().map(|entry| entry.label.as_str())).min(width - SWATCH - notes - 8.0);
        for entry in entries {
            let (top, middle) = (canvas.height, canvas.height + BODY.leading() / 2.0);
            if self.joined {
                canvas.line(&[(0.0, middle), (SWATCH - 6.0, middle)], entry.look.colour, 1.6, entry.look.dash);
            }
            if self.marked || !entry.look.bare {
                canvas.marker((SWATCH / 2.0 - 3.0, middle), 3.0, entry.look);
            }
            if !entry.note.is_empty() {
                canvas.text(&entry.note, (SWATCH + labels + 8.0 + notes, middle), BODY, Anchor::End, MUTED);
            }
            canvas.height += canvas.paragraph(&entry.label, (SWATCH, top), labels, BODY, Anchor::Start) + 2.0;
        }
        canvas
    }
}

/// The unbroken stretches of a line, cut where it crosses the floor.
fn runs(points: &[Datum], floor: f64) -> Vec<Vec<Point>> {
    let mut runs = vec![Vec::new()];
    let mut previous: Option<Point> = None;
    for point in points {
        let current = point.y.map(|y| (point.x, y));
        let run = runs.last_mut().expect("there is always a run");
        if let (Some(from), Some(to)) = (previous, current)
            && (from.1 < floor) != (to.1 < floor)
        {
            run.push((from.0 + (to.0 - from.0) * (floor - from.1) / (to.1 - from.1), floor));
        }
        match current.filter(|point| point.1 >= floor) {
            Some(point) => run.push(point),
            None => runs.push(Vec::new()),
        }
        previous = current;
    }
    runs.retain(|run| !run.is_empty());
    runs
}

/// Places at even distances along a line.
fn along(line: &[Point], spacing: f64, phase: f64) -> Vec<Point> {
    let mut places = Vec::new();
    let mut ahead = phase * spacing;
    for pair in line.windows(2) {
        let (dx, dy) = (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1);
        let length = (dx * dx + dy * dy).sqrt();
        while ahead < length {
            places.push((pair[0].0 + dx * ahead / length, pair[0].1 + dy * ahead / length));
            ahead += spacing;
        }
        ahead -= length;
    }
    places
}
