//! Keeping text from being taken for markup.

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
