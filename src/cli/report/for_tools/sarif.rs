//! SARIF 2.1.0, with what GitHub's code scanning asks for beyond the standard.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::results::{Entry, Level, NOWHERE, Results};
use crate::verify::Status;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
const HELP: &str = "Mend the code, or run the command in the message to accept the finding. \
    A warning or a note needs no answer. For the whole report, run: git vow ci";

pub fn render(results: &Results) -> String {
    let rules: BTreeSet<_> = results.problems().map(|entry| &entry.rule).collect();
    let overall = &results.overall;
    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "git-vow",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": Value::from_iter(rules.into_iter().map(|id| rule(id))),
            }},
            "invocations": [{
                // What a run that was cut short does not list may still be there.
                "executionSuccessful": results.status != Status::InsufficientEvidence,
                "toolExecutionNotifications": [{"level": level(overall), "message": message(overall)}],
            }],
            "results": Value::from_iter(results.problems().map(result)),
        }],
    });
    format!("{log:#}\n")
}

fn rule(id: &str) -> Value {
    let words = plain(&id.replace('_', " "));
    json!({
        "id": id,
        "shortDescription": {"text": words},
        "fullDescription": {"text": format!("git-vow reports: {words}")},
        "help": {"text": HELP},
    })
}

fn result(entry: &Entry) -> Value {
    let (first, last) = entry.lines.unwrap_or((1, 1));
    json!({
        "ruleId": entry.rule,
        "level": level(entry),
        "message": message(entry),
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri(entry.path.as_deref().unwrap_or(NOWHERE))},
            "region": {"startLine": first, "endLine": last},
        }}],
        // GitHub matches alerts between runs by this key alone.
        "partialFingerprints": {"primaryLocationLineHash": entry.fingerprint},
    })
}

fn level(entry: &Entry) -> &'static str {
    match entry.level {
        Level::Open => "error",
        Level::Doubt => "warning",
        Level::Note | Level::Settled => "note",
    }
}

fn message(entry: &Entry) -> Value {
    json!({"text": plain(&format!("{}: {}", entry.title, entry.message()))})
}

/// Even in SARIF's plain text, brackets make a link and braces a placeholder.
fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '\\' | '[' | ']' => escaped.push('\\'),
            '{' | '}' => escaped.push(c),
            _ => {}
        }
        escaped.push(c);
    }
    escaped
}

fn uri(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte);
    let encoded =
        |byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") };
    path.bytes().map(encoded).collect()
}
