//! The two shapes of `git promise verify --json`.

use serde::Serialize;
use time::OffsetDateTime;

use crate::git::Oid;
use crate::promise::{PromiseOutcome, PromiseReport};

#[derive(Serialize)]
pub struct Brief<'a> {
    verdict: PromiseOutcome,
    exit: u8,
    failed: Vec<Failed<'a>>,
    /// The ids of the promises that were not checked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skipped: Vec<&'a str>,
}

#[derive(Serialize)]
struct Failed<'a> {
    id: &'a str,
    title: &'a str,
    breaks: &'a [String],
    detail: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'static str>,
}

pub fn brief(report: &PromiseReport) -> Brief<'_> {
    let failed = report.causes().map(|(node, detail)| Failed {
        id: &node.id,
        title: &node.title,
        breaks: &node.broken_titles,
        detail,
        hint: node.failures().find_map(|it| it.hint),
    });
    let skipped = report.nodes.iter().filter(|node| node.verdict == PromiseOutcome::Skipped);
    Brief {
        verdict: report.summary.verdict,
        exit: report.summary.exit,
        failed: failed.collect(),
        skipped: skipped.map(|node| node.id.as_str()).collect(),
    }
}

#[derive(Serialize)]
pub struct Full<'a> {
    schema: &'static str,
    root: Option<&'a str>,
    ran_at: String,
    tree: Option<Oid>,
    #[serde(flatten)]
    report: &'a PromiseReport,
}

pub fn full<'a>(
    report: &'a PromiseReport,
    root: Option<&'a str>,
    tree: Option<Oid>,
    at: OffsetDateTime,
) -> Full<'a> {
    Full { schema: "promise.verify/v1", root, ran_at: timestamp(at), tree, report }
}

/// In whole seconds.
pub(super) fn timestamp(at: OffsetDateTime) -> String {
    let (hour, minute, second) = at.to_hms();
    format!("{}T{hour:02}:{minute:02}:{second:02}Z", at.date())
}
