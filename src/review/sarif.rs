//! Findings as SARIF 2.1.0, which code hosts and editors show beside the study's lines.

use std::path::Path;

use serde_json::{Value, json};

use super::Policy;
use crate::audit::{Finding, RULES};
use crate::lang::{Level, Span, Study};

/// The rule under which errors of the language or the data are reported.
const INVALID: &str = "invalid_study";

pub fn sarif(findings: &[Finding], study: Option<&Study>, path: &Path, text: &str) -> Value {
    let uri = uri(path);
    let place = |span: Span| {
        let (line, column) = span.line_and_column(text);
        let (end_line, end_column) = Span { start: span.end.max(span.start), ..span }.line_and_column(text);
        let region = json!({ "startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column });
        json!({ "artifactLocation": { "uri": uri }, "region": region })
    };
    let result = |Finding { diagnostic, waived, variant }: &Finding| {
        let name = diagnostic.name.unwrap_or(INVALID);
        let related = diagnostic.related.iter().enumerate().map(
            |(id, (span, words))| json!({ "id": id, "physicalLocation": place(*span), "message": message(words) }),
        );
        let waivers = study.iter().flat_map(|study| &study.waivers).filter(|own| *waived && own.finding.value == name);
        let variant = variant.as_ref().map(|name| format!("in the variant `{name}`, ")).unwrap_or_default();
        let hint = diagnostic.hint.as_ref().map(|hint| format!(". Hint: {hint}")).unwrap_or_default();
        json!({
            "ruleId": name,
            "level": level(diagnostic.level),
            "message": message(&format!("{variant}{}{hint}", diagnostic.message)),
            "locations": [{ "physicalLocation": place(diagnostic.span.unwrap_or_default()) }],
            "relatedLocations": Vec::from_iter(related),
            "suppressions": Vec::from_iter(waivers.map(|own| json!({ "kind": "inSource", "justification": own.reason }))),
        })
    };
    let rules = RULES.iter().map(|rule| {
        json!({
            "id": rule.name,
            "shortDescription": message(rule.summary),
            "fullDescription": message(rule.what),
            "help": message(&format!("{} {}", rule.why, rule.mend)),
            "defaultConfiguration": { "level": level(rule.level) },
        })
    });
    let others =
        [(INVALID, "The study or its data cannot be used"), (Policy::FINDING, "A demand of the policy is not met")]
            .map(|(id, summary)| json!({ "id": id, "shortDescription": { "text": summary } }));
    json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "prespec", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules.chain(others)),
            } },
            "columnKind": "unicodeCodePoints",
            "results": Vec::from_iter(findings.iter().map(result)),
        }],
    })
}

/// In a SARIF message, braces make a placeholder and `](` a link, which a study's text must not.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace("](", "] (") })
}

fn level(level: Level) -> &'static str {
    match level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "note",
    }
}

fn uri(path: &Path) -> String {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let encode = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let encoded: String = text.trim_start_matches('/').bytes().map(encode).collect();
    if path.is_absolute() { format!("file:///{encoded}") } else { encoded }
}
