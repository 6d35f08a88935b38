//! Measuring and wrapping text in the embedded font.
//!
//! textwrap measures words, and breaks a long one, by columns of a terminal and not by the widths of glyphs.

use std::sync::LazyLock;

use ttf_parser::Face;

/// Regular, then bold. It is a little wider than Arial, so whatever fits here fits where Arial stands in.
pub const FONTS: [fn() -> &'static [u8]; 2] = [dejavu::sans_condensed::regular, dejavu::sans_condensed::bold];

struct Metrics {
    face: Face<'static>,
    ascii: [f64; 128],
}

static METRICS: LazyLock<[Metrics; 2]> = LazyLock::new(|| {
    FONTS.map(|bytes| {
        let face = Face::parse(bytes(), 0).expect("the embedded font is valid");
        Metrics { ascii: std::array::from_fn(|code| advance(&face, char::from(code as u8))), face }
    })
});

fn advance(face: &Face, character: char) -> f64 {
    let units = face.glyph_index(character).and_then(|glyph| face.glyph_hor_advance(glyph));
    units.map_or(1.0, |units| f64::from(units) / f64::from(face.units_per_em()))
}

#[derive(Debug, Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub bold: bool,
}

impl Font {
    fn advance(self, character: char) -> f64 {
        let metrics = &METRICS[usize::from(self.bold)];
        self.size * metrics.ascii.get(character as usize).copied().unwrap_or_else(|| advance(&metrics.face, character))
    }

    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|character| self.advance(character)).sum()
    }

    pub fn widest<'a>(self, texts: impl IntoIterator<Item = &'a str>) -> f64 {
        texts.into_iter().map(|text| self.width(text)).fold(0.0, f64::max)
    }

    pub fn leading(self) -> f64 {
        (1.25 * self.size).round()
    }

    /// The height of wrapped text.
    pub fn height(self, text: &str, limit: f64) -> f64 {
        self.wrap(text, limit).len() as f64 * self.leading()
    }

    /// Lines no wider than `limit`. A word is broken only if it is wider on its own.
    pub fn wrap(self, text: &str, limit: f64) -> Vec<String> {
        let limit = limit + 0.01;
        let mut lines: Vec<String> = Vec::new();
        let mut used = f64::INFINITY;
        for word in text.split_ascii_whitespace() {
            let fits = used + self.advance(' ') + self.width(word) <= limit;
            if !fits {
                used = f64::INFINITY;
            }
            for character in fits.then_some(' ').into_iter().chain(word.chars()) {
                used += self.advance(character);
                match lines.last_mut() {
                    Some(line) if used <= limit => line.push(character),
                    _ => {
                        lines.push(character.to_string());
                        used = self.advance(character);
                    }
                }
            }
        }
        lines
    }
}
