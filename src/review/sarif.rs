//! Findings as SARIF 2.1.0, which code hosts and editors show beside the study's lines.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Policy;
use crate::audit::{Finding, RULES};
use crate::lang::{Span, Study};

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
            "level": diagnostic.level.word(),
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
            "defaultConfiguration": { "level": rule.level.word() },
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

fn uri(path: &Path) -> String {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');
    let encoded = utf8_percent_encode(text.trim_start_matches('/'), ESCAPED).to_string();
    if path.is_absolute() { format!("file:///{encoded}") } else { encoded }
}
