//! GitLab's Code Quality report.

use serde_json::{Value, json};

use super::results::{Entry, Level, NOWHERE, Results};

pub fn render(results: &Results) -> String {
    format!("{:#}\n", Value::from_iter(results.problems().map(issue)))
}

fn issue(entry: &Entry) -> Value {
    let (begin, end) = entry.lines.unwrap_or((1, 1));
    json!({
        "type": "issue",
        "engine_name": "git-vow",
        "check_name": entry.rule,
        // The merge request shows nothing else, and a finding's id is what answers it.
        "description": format!("{}: {}", entry.title, entry.summary),
        "fingerprint": entry.fingerprint,
        "severity": match entry.level {
            Level::Open => "critical",
            Level::Doubt => "minor",
            Level::Note | Level::Settled => "info",
        },
        "location": {
            "path": entry.path.as_deref().unwrap_or(NOWHERE),
            "lines": {"begin": begin, "end": end},
        },
    })
}
