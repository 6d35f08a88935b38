//! Between a study's bytes and the protocol's lines and UTF-16 units.

use std::path::PathBuf;

use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString, Position, Range, Uri};

use super::document::Document;
use crate::lang::{Diagnostic, Level, Span};

pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let ends = text.match_indices(['\r', '\n']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        Self { text, starts: [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect() }
    }

    fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        Position::new(line as u32, self.text[self.starts[line]..offset].encode_utf16().count() as u32)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// A position past the end of its line is that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let mut units = 0;
        let is_reached = |letter: char| {
            units += letter.len_utf16();
            units > position.character as usize || matches!(letter, '\r' | '\n')
        };
        self.text[start..].find(is_reached).map_or(self.text.len(), |distance| start + distance)
    }
}

/// `None` for a study that has not been saved to a file. `url` does this too, but brings Unicode's tables of host names.
pub fn path(address: &Uri) -> Option<PathBuf> {
    address.scheme().filter(|scheme| scheme.as_str().eq_ignore_ascii_case("file"))?;
    let path = address.path().as_estr().decode().into_string_lossy();
    // On Windows, `file:///c:/study` names a drive and `file://server/study` a share.
    Some(match address.authority().map_or("", |authority| authority.as_str()) {
        "" if cfg!(windows) => path.trim_start_matches('/').into(),
        server if cfg!(windows) => format!("//{server}{path}").into(),
        _ => path.into_owned().into(),
    })
}

pub fn diagnostics(diagnostics: &[Diagnostic], document: &Document) -> Vec<lsp_types::Diagnostic> {
    let lines = Lines::new(&document.text);
    let related = |(span, words): &(Span, String)| DiagnosticRelatedInformation {
        location: Location::new(document.address.clone(), lines.range(*span)),
        message: words.clone(),
    };
    let convert = |diagnostic: &Diagnostic| lsp_types::Diagnostic {
        range: lines.range(diagnostic.span.unwrap_or_default()),
        severity: Some(match diagnostic.level {
            Level::Error => DiagnosticSeverity::ERROR,
            Level::Warning => DiagnosticSeverity::WARNING,
            Level::Note => DiagnosticSeverity::INFORMATION,
        }),
        code: diagnostic.name.map(|name| NumberOrString::String(name.to_owned())),
        source: Some("prespec".to_owned()),
        message: diagnostic.hint.iter().fold(diagnostic.message.clone(), |text, hint| format!("{text}\nhint: {hint}")),
        related_information: Some(diagnostic.related.iter().map(related).collect()),
        ..lsp_types::Diagnostic::default()
    };
    diagnostics.iter().map(convert).collect()
}
