//! Axes with round ticks that do not touch.
//!
//! plotters and kuva choose ticks by a count, and not by the widths of their labels.

use super::canvas::{Anchor, Canvas};
use super::style::{MUTED, SMALL};
use crate::report::number::Format;

pub struct Scale {
    pub low: f64,
    pub high: f64,
    logarithmic: bool,
    /// Where `low` and `high` are drawn.
    span: (f64, f64),
    pub ticks: Vec<(f64, String)>,
}

/// The least and the greatest of the finite values, moved apart where they are equal.
pub fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|value| value.abs() < 1e300);
    let (low, high) = finite.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    let size = low.abs().max(high.abs());
    if low > high || size < 1e-300 {
        (0.0, 1.0)
    } else if high - low <= 1e-9 * size {
        (low - 0.05 * size, high + 0.05 * size)
    } else {
        (low, high)
    }
}

impl Scale {
    /// Runs from a tick to a tick. A span that runs backwards is a vertical axis.
    pub fn linear((low, high): (f64, f64), span: (f64, f64)) -> Self {
        let power = libm::floor(libm::log10((high - low) / 10.0)) as i32;
        let mut scales =
            (power..power + 3).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| (digit, power))).map(|(digit, power)| {
                let step = digit * libm::pow(10.0, f64::from(power));
                let (first, last) = ((low / step + 1e-6).floor() as i64, (high / step - 1e-6).ceil() as i64);
                let format = match power {
                    -6..0 => Format::Fixed(-power as usize),
                    0..6 => Format::Fixed(0),
                    _ => Format::Significant(11),
                };
                let ticks = (first..=last).map(|index| index as f64 * step).map(|at| (at, format.apply(at))).collect();
                Self { low: first as f64 * step, high: last as f64 * step, logarithmic: false, span, ticks }
            });
        let fitting = scales.find(|scale| scale.ticks.len() <= 9 && scale.has_room());
        fitting.unwrap_or(Self { low, high, logarithmic: false, span, ticks: Vec::new() })
    }

    pub fn logarithmic((low, high): (f64, f64), span: (f64, f64)) -> Self {
        let powers = libm::floor(libm::log10(low)) as i32..=libm::ceil(libm::log10(high)) as i32;
        let ladders: [&[f64]; 4] = [&[1.0, 1.5, 2.0, 3.0, 5.0, 7.0], &[1.0, 2.0, 5.0], &[1.0, 3.0], &[1.0]];
        let thinned = ladders.into_iter().map(|digits| (digits, 1)).chain((2..600).map(|stride| (ladders[3], stride)));
        let mut scales = thinned.map(|(digits, stride)| {
            let decades =
                powers.clone().filter(|power| power % stride == 0).map(|power| libm::pow(10.0, f64::from(power)));
            let all: Vec<f64> = decades.flat_map(|decade| digits.iter().map(move |digit| digit * decade)).collect();
            let low = all.iter().rev().copied().find(|at| *at <= low).unwrap_or(low);
            let high = all.iter().copied().find(|at| *at >= high).unwrap_or(high);
            let ticks = all.into_iter().filter(|at| (low..=high).contains(at));
            Self {
                low,
                high,
                logarithmic: true,
                span,
                ticks: ticks.map(|at| (at, Format::Significant(2).apply(at))).collect(),
            }
        });
        scales.find(Self::has_room).unwrap_or(Self { low, high, logarithmic: true, span, ticks: Vec::new() })
    }

    fn has_room(&self) -> bool {
        self.ticks.windows(2).all(|pair| {
            let labels = (SMALL.width(&pair[0].1) + SMALL.width(&pair[1].1)) / 2.0;
            let needed = if self.span.0 < self.span.1 { labels + 10.0 } else { 26.0 };
            (self.at(pair[1].0) - self.at(pair[0].0)).abs() >= needed
        })
    }

    /// The same ticks over another span.
    pub fn over(&self, span: (f64, f64)) -> Self {
        Self { span, ticks: self.ticks.clone(), ..*self }
    }

    /// A value beyond the scale is drawn at its end.
    pub fn at(&self, value: f64) -> f64 {
        let warp = |value: f64| if self.logarithmic { libm::log(value) } else { value };
        let share = (warp(value.clamp(self.low, self.high)) - warp(self.low)) / (warp(self.high) - warp(self.low));
        self.span.0 + share * (self.span.1 - self.span.0)
    }

    pub fn widest_label(&self) -> f64 {
        SMALL.widest(self.ticks.iter().map(|(_, label)| label.as_str()))
    }

    /// Draws a horizontal axis at the height `y`, and returns the height below its labels.
    pub fn draw_below(&self, canvas: &mut Canvas, y: f64) -> f64 {
        canvas.line(&[(self.span.0, y), (self.span.1, y)], MUTED, 1.0, "");
        for (value, label) in &self.ticks {
            let x = self.at(*value);
            canvas.line(&[(x, y), (x, y + 4.0)], MUTED, 1.0, "");
            canvas.text(label, (x, y + 13.0), SMALL, Anchor::Middle, MUTED);
        }
        y + 22.0
    }
}
