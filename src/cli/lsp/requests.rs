//! The answers to an editor's requests. Completion, hover and definition all come from the offers at a place.

use lsp_types::{Location, SymbolKind, TextEdit};
use serde_json::{Value, from_value, json};

use super::document::Document;
use super::offers::{self, Offer};
use super::protocol::Lines;
use crate::cli::fault::Result;
use crate::cli::fmt::formatted;
use crate::lang::{self, Cursor, Span, Symbol};

type Handler = fn(&Document, &Value) -> Result<Value>;

pub fn handler(method: &str) -> Option<Handler> {
    Some(match method.strip_prefix("textDocument/")? {
        "completion" => completion,
        "hover" => hover,
        "definition" => definition,
        "documentSymbol" => symbols,
        "formatting" => formatting,
        _ => return None,
    })
}

fn cursor(document: &Document, parameters: &Value) -> Result<Option<Cursor>> {
    let offset = Lines::new(&document.text).offset(from_value(parameters["position"].clone())?);
    Ok(lang::cursor(&document.text, offset))
}

/// Plain text, as it quotes the study and its data.
fn plain(offer: &Offer) -> String {
    [offer.detail.as_str(), &offer.help].join("\n\n").trim().to_owned()
}

fn completion(document: &Document, parameters: &Value) -> Result<Value> {
    let Some(cursor) = cursor(document, parameters)? else { return Ok(json!([])) };
    let range = Lines::new(&document.text).range(cursor.word);
    let in_backticks = document.text[cursor.word.start..cursor.word.end].starts_with('`');
    let item = |(place, offer): (usize, Offer)| {
        let filter = if in_backticks { &offer.text } else { offer.text.trim_matches(['`', '"']) };
        json!({
            "label": offer.text, "kind": offer.kind, "detail": offer.detail, "documentation": offer.help,
            "sortText": format!("{place:06}"), "filterText": filter,
            "textEdit": TextEdit::new(range, offer.text.clone() + offer.suffix),
        })
    };
    Ok(offers::at(&cursor, document).into_iter().enumerate().map(item).collect())
}

/// The word at a place, and what it stands for there.
fn meaning(document: &Document, parameters: &Value) -> Result<Option<(Span, Offer)>> {
    let Some(cursor) = cursor(document, parameters)? else { return Ok(None) };
    let (word, rest) = document.text[cursor.word.start..].split_at(cursor.word.end - cursor.word.start);
    let next = rest.trim_start_matches(' ');
    let suffix = match next.chars().next() {
        Some('(') => offers::CALL,
        Some('=') if !next.starts_with("==") => offers::SET,
        _ => "",
    };
    let mut named = offers::at(&cursor, document);
    named.extend(offers::declared_at(cursor.word, document));
    named.retain(|offer| offer.text == word);
    Ok(named.into_iter().min_by_key(|offer| offer.suffix != suffix).map(|offer| (cursor.word, offer)))
}

fn hover(document: &Document, parameters: &Value) -> Result<Value> {
    let meaning = meaning(document, parameters)?.filter(|(_, offer)| !plain(offer).is_empty());
    Ok(meaning.map_or(Value::Null, |(word, offer)| {
        json!({ "contents": { "kind": "plaintext", "value": plain(&offer) }, "range": Lines::new(&document.text).range(word) })
    }))
}

fn definition(document: &Document, parameters: &Value) -> Result<Value> {
    let span = meaning(document, parameters)?.and_then(|(_, offer)| offer.definition);
    Ok(json!(span.map(|span| Location::new(document.address.clone(), Lines::new(&document.text).range(span)))))
}

fn symbols(document: &Document, _: &Value) -> Result<Value> {
    fn convert(symbols: &[Symbol], lines: &Lines) -> Value {
        let one = |symbol: &Symbol| {
            let kind = if symbol.kind == "variable" { SymbolKind::VARIABLE } else { SymbolKind::STRUCT };
            json!({
                "name": symbol.name.as_ref().map_or(symbol.kind.to_owned(), |name| format!("{} {name}", symbol.kind)),
                "detail": symbol.label.as_deref().unwrap_or_default(), "kind": kind,
                "range": lines.range(symbol.span), "selectionRange": lines.range(symbol.name_span),
                "children": convert(&symbol.children, lines),
            })
        };
        symbols.iter().map(one).collect()
    }
    Ok(convert(&lang::outline(&document.text), &Lines::new(&document.text)))
}

fn formatting(document: &Document, _: &Value) -> Result<Value> {
    let whole = Lines::new(&document.text).range(Span { start: 0, end: document.text.len() });
    let tidy = formatted(&document.text).ok().filter(|tidy| *tidy != document.text);
    Ok(json!(Vec::from_iter(tidy.map(|tidy| TextEdit::new(whole, tidy)))))
}
