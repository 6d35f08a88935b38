//! The one visual style. Colour never stands alone: a dash and a marker repeat what it says.

use super::canvas::Point;
use crate::report::font::Font;

pub const INK: &str = "#1c2430";
pub const MUTED: &str = "#6b7683";
pub const GRID: &str = "#e4e8ed";
pub const WASH: &str = "#f1f4f8";

pub const BODY: Font = Font { size: 11.5, bold: false };
pub const SMALL: Font = Font { size: 10.5, bold: false };
pub const TITLE: Font = Font { size: 11.5, bold: true };

/// From the colour-blind-safe palettes of Okabe and Ito, and of Paul Tol.
const COLOURS: [&str; 12] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#332288", "#e69f00", "#56b4e9", "#882255", "#999933", "#117733",
    "#aa4499", "#000000",
];
const DASHES: [&str; 6] = ["", "7 3", "2 2", "9 3 2 3", "4 2", "13 3"];
/// Corners around the origin. The first is a circle.
const SHAPES: [&[Point]; 6] = [
    &[],
    &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    &[(0.0, -1.2), (1.1, 0.8), (-1.1, 0.8)],
    &[(0.0, -1.3), (1.1, 0.0), (0.0, 1.3), (-1.1, 0.0)],
    &[(0.0, 1.2), (1.1, -0.8), (-1.1, -0.8)],
    &[(1.2, 0.0), (-0.8, 1.1), (-0.8, -1.1)],
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Look {
    pub colour: &'static str,
    pub dash: &'static str,
    pub shape: &'static [Point],
    pub hollow: bool,
    /// A line of reference, which needs no markers along it.
    pub bare: bool,
}

impl Look {
    /// The look of the model at this index. Where it has several series in one panel, `repeat` tells them apart.
    pub fn of(index: usize, repeat: usize) -> Self {
        let round = index / SHAPES.len();
        Self {
            colour: COLOURS[index % COLOURS.len()],
            dash: DASHES[(index + round + repeat) % DASHES.len()],
            shape: SHAPES[(index + round / 2 + repeat / 2) % SHAPES.len()],
            hollow: (round + repeat) % 2 == 1,
            bare: false,
        }
    }

    /// For what belongs to no model.
    pub fn neutral(index: usize) -> Self {
        Self { colour: ["#46505c", "#8b95a1"][index % 2], bare: true, ..Self::of(index, 0) }
    }
}

type Rgb = [f64; 3];

fn blend(stops: &[Rgb], share: f64) -> String {
    let position = share.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
    let index = (position as usize).min(stops.len() - 2);
    let [red, green, blue] = std::array::from_fn(|channel| {
        let (from, to) = (stops[index][channel], stops[index + 1][channel]);
        (from + (to - from) * (position - index as f64)).round() as u8
    });
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// A cell's fill for a share from 0 to 1, and the colour of text that can be read on it.
pub fn tint(share: f64) -> (String, &'static str) {
    let fill = blend(&[[243.0, 247.0, 251.0], [126.0, 178.0, 216.0], [8.0, 62.0, 120.0]], share);
    (fill, if share > 0.68 { "#fff" } else { INK })
}

/// A point's colour for a share from 0 to 1. It darkens steadily, so it reads in grey too.
pub fn shade(share: f64) -> String {
    blend(&[[245.0, 185.0, 66.0], [200.0, 80.0, 110.0], [40.0, 30.0, 120.0]], share)
}
