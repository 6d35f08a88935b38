//! Diagnostics as text, with the study's lines underlined.

use annotate_snippets::{AnnotationKind, Group, Renderer, Snippet};

use super::{Diagnostic, Level, Span};

pub fn render(diagnostics: &[Diagnostic], file_name: &str, text: &str, colour: bool) -> String {
    // A lone carriage return ends a line in a study, but not for the renderer. Every byte keeps its place.
    let lines: Vec<_> = text.split("\r\n").map(|line| line.replace('\r', "\n")).collect();
    let lines = lines.join("\r\n");
    let shown = lines.trim_start_matches('\u{FEFF}');
    let place = |offset: usize| shown.floor_char_boundary(offset.saturating_sub(lines.len() - shown.len()));
    let range = |span: Span| place(span.start)..place(span.end.max(span.start));
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    let one = |diagnostic: &Diagnostic| {
        let level = match diagnostic.level {
            Level::Error => annotate_snippets::Level::ERROR,
            Level::Warning => annotate_snippets::Level::WARNING,
            Level::Note => annotate_snippets::Level::NOTE,
        };
        let mut title = level.primary_title(diagnostic.message.as_str());
        if let Some(name) = diagnostic.name {
            title = title.id(name);
        }
        let primary = diagnostic.span.map(|span| AnnotationKind::Primary.span(range(span)));
        let related =
            diagnostic.related.iter().map(|(span, words)| AnnotationKind::Context.span(range(*span)).label(words));
        let annotations: Vec<_> = primary.into_iter().chain(related).collect();
        let snippet =
            (!annotations.is_empty()).then(|| Snippet::source(shown).path(file_name).annotations(annotations));
        // A hint may quote the data, whose control characters must not reach a terminal.
        let hint = diagnostic
            .hint
            .as_ref()
            .map(|hint| hint.replace(|letter: char| letter.is_control() && letter != '\n', "\u{FFFD}"));
        let hint = hint.map(|hint| annotate_snippets::Level::HELP.with_name("hint").message(hint));
        renderer.render(&[Group::with_title(title).elements(snippet).elements(hint)]) + "\n"
    };
    diagnostics.iter().map(one).collect::<Vec<_>>().join("\n")
}
