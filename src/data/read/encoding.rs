//! From a file's bytes to text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use unicode_normalization::UnicodeNormalization;

pub fn likely_encoding(texts: &[&[u8]]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for text in texts.iter().filter(|text| !text.is_ascii()).take(1000) {
        detector.feed(&[b" ", *text, b" "].concat(), false);
    }
    // A Western domain settles weak evidence, such as a lone `µ`, for Windows-1252.
    detector.guess(Some(b"fr"), Utf8Detection::Allow)
}

/// Texts from one file, without their padding.
pub fn decode(texts: &[&[u8]], encoding: Option<&'static Encoding>) -> Vec<String> {
    let encoding = encoding.unwrap_or_else(|| likely_encoding(texts));
    let padding = |letter: char| letter.is_whitespace() || matches!(letter, '\0' | '\u{200b}' | '\u{feff}');
    let tidy = |text: &str| match text.trim_matches(padding).replace("\r\n", "\n") {
        // A Mac may store an accent apart from its letter.
        text if !text.is_ascii() => text.nfc().collect(),
        text => text,
    };
    texts.iter().map(|text| tidy(&encoding.decode_without_bom_handling(text).0)).collect()
}

/// For text that a library has already decoded.
pub const DECODED: Option<&Encoding> = Some(UTF_8);
