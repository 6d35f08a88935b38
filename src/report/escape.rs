//! Keeping text from being taken for markup or a path.

use percent_encoding::{AsciiSet, CONTROLS};

/// What no URI may hold.
pub const NOT_IN_URI: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');

/// Text for HTML or XML, in an element or a quoted attribute.
pub fn escape(text: &str) -> String {
    // XML cannot hold these at all, and quick-xml lets them through.
    let is_forbidden = |character| matches!(character, '\0'..='\u{8}' | '\u{b}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}');
    quick_xml::escape::escape(text.replace('\r', "").replace(is_forbidden, "\u{fffd}")).into_owned()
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
