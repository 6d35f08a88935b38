//! Pieces of SVG, and their assembly into sheets that fit a page. Lengths are CSS pixels, 96 to the inch.
//!
//! The svg crate would save no line: it neither rounds coordinates nor removes the characters that XML forbids.

use std::fmt::Write;

use super::style::{INK, Look};
use crate::report::{Font, escape};

pub type Point = (f64, f64);

/// What fits an A4 or US Letter page above a caption.
const TALLEST: f64 = 790.0;
const MARGIN: f64 = 6.0;

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// A strip of a figure, as wide as the figure.
#[derive(Default, Clone)]
pub struct Canvas {
    svg: String,
    pub height: f64,
}

impl Canvas {
    pub fn new(height: f64) -> Self {
        Self { svg: String::new(), height }
    }

    fn element(&mut self, element: std::fmt::Arguments) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.svg, "{element}");
    }

    /// Draws another canvas on this one, which grows to hold it.
    pub fn place(&mut self, other: &Canvas, (x, y): Point) {
        if !other.svg.is_empty() {
            self.element(format_args!("<g transform=\"translate({x:.1} {y:.1})\">\n{}</g>", other.svg));
        }
        self.height = self.height.max(y + other.height);
    }

    /// One line of text, with its middle at the height `y`.
    pub fn text(&mut self, text: &str, (x, y): Point, font: Font, anchor: Anchor, colour: &str) {
        let anchor = ["", " text-anchor=\"middle\"", " text-anchor=\"end\""][anchor as usize];
        let weight = if font.bold { " font-weight=\"bold\"" } else { "" };
        let (y, size, text) = (y + 0.35 * font.size, font.size, escape(text));
        self.element(format_args!(
            r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}"{weight}{anchor} fill="{colour}">{text}</text>"#
        ));
    }

    /// Wrapped text, from the height `top` down. Returns its height.
    pub fn paragraph(&mut self, text: &str, (x, top): Point, width: f64, font: Font, anchor: Anchor) -> f64 {
        let lines = font.wrap(text, width);
        for (index, line) in lines.iter().enumerate() {
            self.text(line, (x, top + (index as f64 + 0.5) * font.leading()), font, anchor, INK);
        }
        lines.len() as f64 * font.leading()
    }

    /// Wrapped text that reads upwards, centred on the height `middle`.
    pub fn upright(&mut self, text: &str, (left, middle): Point, length: f64, font: Font) {
        self.element(format_args!(r#"<g transform="translate({left:.1} {middle:.1}) rotate(-90)">"#));
        self.paragraph(text, (0.0, 0.0), length, font, Anchor::Middle);
        self.element(format_args!("</g>"));
    }

    pub fn line(&mut self, points: &[Point], colour: &str, width: f64, dash: &str) {
        let dash = if dash.is_empty() { String::new() } else { format!(" stroke-dasharray=\"{dash}\"") };
        let points = coordinates(points);
        self.element(format_args!(
            r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}"{dash}/>"#
        ));
    }

    pub fn area(&mut self, points: &[Point], colour: &str, opacity: f64) {
        let points = coordinates(points);
        self.element(format_args!(r#"<polygon points="{points}" fill="{colour}" fill-opacity="{opacity}"/>"#));
    }

    pub fn rectangle(&mut self, (x, y): Point, (width, height): Point, fill: &str, stroke: Option<&str>) {
        let stroke = stroke.map_or_else(String::new, |colour| format!(" rx=\"3\" stroke=\"{colour}\""));
        self.element(format_args!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{fill}"{stroke}/>"#
        ));
    }

    pub fn dot(&mut self, (x, y): Point, radius: f64, colour: &str) {
        self.element(format_args!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{colour}"/>"#));
    }

    pub fn marker(&mut self, (x, y): Point, radius: f64, look: Look) {
        let fill = if look.hollow { "#fff" } else { look.colour };
        let paint = format!(r#"fill="{fill}" stroke="{}" stroke-width="1.2""#, look.colour);
        if look.shape.is_empty() {
            self.element(format_args!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" {paint}/>"#));
        } else {
            let corners: Vec<Point> = look.shape.iter().map(|(dx, dy)| (x + radius * dx, y + radius * dy)).collect();
            self.element(format_args!(r#"<polygon points="{}" {paint}/>"#, coordinates(&corners)));
        }
    }
}

fn coordinates(points: &[Point]) -> String {
    points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}

/// A figure as strips. Where it runs over a page, each sheet repeats the head, the foot and the current heading.
#[derive(Default)]
pub struct Layout {
    pub head: Canvas,
    /// Each heading with its strips.
    pub sections: Vec<(Canvas, Vec<Canvas>)>,
    pub foot: Canvas,
    /// Vertical lines behind the strips: position, colour and dashes.
    pub rules: Vec<(f64, &'static str, &'static str)>,
}

pub struct Sheet {
    pub svg: String,
    pub width: f64,
    pub height: f64,
}

impl Layout {
    pub fn of(strips: Vec<Canvas>) -> Self {
        Self { sections: vec![(Canvas::default(), strips)], ..Self::default() }
    }

    pub fn sheets(&self, width: f64, description: &str) -> Vec<Sheet> {
        let room = TALLEST - self.head.height - self.foot.height;
        let mut bodies = Vec::new();
        let mut body = Canvas::default();
        for (heading, strips) in &self.sections {
            let whole = heading.height + strips.iter().map(|strip| strip.height).sum::<f64>();
            for (index, strip) in strips.iter().enumerate() {
                // A section that fits a sheet of its own is not split.
                let needed = match index {
                    0 if whole <= room => whole,
                    0 => heading.height + strip.height,
                    _ => strip.height,
                };
                if body.height > 0.0 && body.height + needed > room {
                    bodies.push(std::mem::take(&mut body));
                }
                if index == 0 || body.height == 0.0 {
                    body.place(heading, (0.0, body.height));
                }
                body.place(strip, (0.0, body.height));
            }
        }
        bodies.push(body);
        bodies.iter().map(|body| self.sheet(body, width, description)).collect()
    }

    fn sheet(&self, body: &Canvas, width: f64, description: &str) -> Sheet {
        let mut canvas = Canvas::default();
        canvas.place(&self.head, (0.0, MARGIN));
        let top = canvas.height;
        for &(x, colour, dash) in &self.rules {
            canvas.line(&[(x, top), (x, top + body.height)], colour, 1.0, dash);
        }
        canvas.place(body, (0.0, top));
        canvas.place(&self.foot, (0.0, canvas.height));
        let height = (canvas.height + MARGIN).ceil();
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             role=\"img\" aria-label=\"{}\" font-family=\"'DejaVu Sans Condensed', Arial, Helvetica, sans-serif\" \
             stroke-linejoin=\"round\" style=\"background: #fff\">\n{}</svg>\n",
            escape(description),
            canvas.svg
        );
        Sheet { svg, width, height }
    }
}
