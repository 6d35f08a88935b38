//! Measuring, wrapping and escaping text.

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

/// Text for HTML or XML, in an element or a quoted attribute.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\r' => {}
            // XML cannot hold these at all.
            '\0'..='\u{8}' | '\u{b}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// "a, b and c", with semicolons where an item has a comma of its own.
pub fn series(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        None => String::new(),
        Some((last, [])) => (*last).to_owned(),
        Some((last, rest @ [_, _, ..])) if items.iter().any(|item| item.contains(", ")) => {
            format!("{}; and {last}", rest.join("; "))
        }
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// With a capital first letter and a full stop.
pub fn sentence(text: &str) -> String {
    let mut text = capitalised(text.trim());
    if !text.is_empty() && !text.ends_with(['.', '?', '!']) {
        text.push('.');
    }
    text
}

/// A title as it reads inside a sentence. An abbreviation keeps its capitals.
pub fn uncapitalised(text: &str) -> String {
    let mut characters = text.chars();
    match (characters.next(), characters.clone().next()) {
        (Some(first), Some(second)) if second.is_lowercase() => first.to_lowercase().chain(characters).collect(),
        _ => text.to_owned(),
    }
}

/// With a printer's apostrophe in each possessive.
pub fn curled(text: &str) -> String {
    [" ", ",", "."].iter().fold(text.to_owned(), |text, end| text.replace(&format!("'s{end}"), &format!("’s{end}")))
}

/// A name made safe for a file or an anchor. It has no hyphen or full stop, so those can join names without a clash.
pub fn file_name(name: &str) -> String {
    let safe = |character: char| match character {
        '_' => "_".to_owned(),
        _ if character.is_alphanumeric() => character.to_string(),
        _ => format!("_{:x}_", u32::from(character)),
    };
    name.chars().map(safe).collect()
}
