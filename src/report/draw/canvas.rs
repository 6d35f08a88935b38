//! Pieces of SVG. Lengths are CSS pixels, 96 to the inch.
//!
//! The svg crate would save no line: it neither rounds coordinates nor removes the characters that XML forbids.

use std::fmt::Write;

use super::style::{INK, Look};
use crate::report::{Font, escape};

pub type Point = (f64, f64);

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

    pub fn document(&self, (width, height): Point, description: &str) -> String {
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             role=\"img\" aria-label=\"{}\" font-family=\"'DejaVu Sans Condensed', Arial, Helvetica, sans-serif\" \
             stroke-linejoin=\"round\" style=\"background: #fff\">\n{}</svg>\n",
            escape(description),
            self.svg
        )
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

    /// Down from one point, and at the height `bend` curving across to another.
    pub fn elbow(&mut self, (x, top): Point, bend: f64, (end, y): Point, colour: &str) {
        self.element(format_args!(
            r#"<path d="M{x:.1} {top:.1}V{bend:.1}Q{x:.1} {y:.1} {end:.1} {y:.1}" fill="none" stroke="{colour}" stroke-width="1.5"/>"#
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
