//! Promises and their results, for a terminal.

pub mod json;
pub mod junit;

use super::{Page, Tone};
use crate::base::text::{self, counted};
use crate::promise::impact::{Impact, LinkKind, Match};
use crate::promise::{
    Problem, PromiseOutcome, PromiseReport, PromiseState, PromiseStatus, Promises, Proposal,
};

const SHOWN_MATCHES: usize = 5;
/// Deeper promises are not indented further.
const MAX_INDENT: usize = 30;

pub fn problems(problems: &[Problem], promises: usize) -> Page {
    let mut page = Page::default();
    for Problem { id, kind, message, line } in problems {
        let kind = text::label(kind);
        page.line(Tone::Plain, format!("{id:.8}  [{kind}] {message} (line {line})"));
    }
    if problems.is_empty() {
        page.line(Tone::Good, format!("{}, no problems", counted(promises, "promise")));
    }
    page
}

/// `statuses` has one for every promise, in file order.
pub fn tree(promises: &Promises, top: Option<usize>, statuses: &[PromiseStatus]) -> Page {
    let mut page = Page::default();
    for (index, depth) in promises.outline(top) {
        let PromiseStatus { id, title, result, detail, .. } = &statuses[index];
        let indent = "  ".repeat(depth.min(MAX_INDENT));
        let mut row = format!("{:8.8}  {indent}{}", text::one_line(id), text::one_line(title));
        if !detail.is_empty() {
            row += &format!("\n{:10}{indent}  {}", "", text::one_line(detail));
        }
        let tone = match result {
            PromiseState::Pass => Tone::Good,
            PromiseState::Fail | PromiseState::Weakened => Tone::Bad,
            PromiseState::Unbacked | PromiseState::Unverified | PromiseState::Stale => {
                Tone::Doubtful
            }
            PromiseState::NotRun => Tone::Faint,
        };
        page.row(tone, result.words(), row);
    }
    if statuses.is_empty() {
        page.line(Tone::Plain, "No promises yet. Start with: git promise init");
    }
    page
}

/// `file` is where they are kept, or would be.
pub fn proposal(proposal: &Proposal, file: &str, is_written: bool) -> Page {
    let count = counted(proposal.promises.len(), "promise");
    let verb = if is_written { "Wrote" } else { "Would write" };
    let mut page = Page::of(Tone::Strong, format!("{verb} {count} to {file}"));
    page.gap();
    for promise in &proposal.promises {
        let indent = if promise.parent.is_some() { "    " } else { "  " };
        page.line(Tone::Plain, format!("{indent}{}", promise.title));
        for verifier in &promise.verifiers {
            let folder = verifier.cwd.as_ref().map(|it| format!(" (in {it})")).unwrap_or_default();
            page.line(Tone::Faint, format!("{indent}  $ {}{folder}", verifier.run));
        }
    }
    page.gap();
    for (command, why) in &proposal.left_out {
        page.row(Tone::Doubtful, "left out", format!("`{command}`, since {why}"));
    }
    if is_written {
        page.fact("next", "None has been run yet. To see that they hold, run: git promise verify");
        page.fact("then", "Say what users count on: git promise add TITLE --verify COMMAND");
    }
    page
}

/// `why_skipped` completes "not checked, …".
pub fn verification(report: &PromiseReport, why_skipped: &str) -> Page {
    let summary = &report.summary;
    let counts = &summary.counts;
    let (word, tone) = match (summary.verdict, summary.exit) {
        (PromiseOutcome::Fail, 0) => ("FAIL", Tone::Doubtful),
        (PromiseOutcome::Fail, _) => ("FAIL", Tone::Bad),
        (PromiseOutcome::Skipped, _) => ("SKIPPED", Tone::Doubtful),
        _ if counts.skipped > 0 => ("PARTIAL", Tone::Good),
        _ => ("PASS", Tone::Good),
    };
    let total = counts.pass + counts.fail + counts.skipped;
    let mut page = Page::of(
        tone,
        format!("{word}  exit={}  {}/{total} promises green", summary.exit, counts.pass),
    );
    if counts.skipped > 0 {
        page.line(Tone::Faint, format!("{} not checked, {why_skipped}", counts.skipped));
    }
    if report.reused > 0 {
        let reused = counted(report.reused, "result");
        page.line(
            Tone::Faint,
            format!("{reused} reused from this tree; to run again, pass --fresh"),
        );
    }
    for (node, detail) in report.causes() {
        let blocks = node.failures().any(|it| it.blocking);
        let (tone, remark) =
            if blocks { (Tone::Bad, "") } else { (Tone::Doubtful, " (not blocking)") };
        page.gap().line(tone, format!("{:.8}  {}{remark}", node.id, node.title));
        if !node.broken_titles.is_empty() {
            page.fact("breaks", node.broken_titles.join(" -> "));
        }
        if node.verifiers.is_empty() {
            page.fact("why", detail);
        }
        for failure in node.failures() {
            page.fact("verifier", &failure.run).fact("why", &failure.detail);
            if let Some(hint) = failure.hint {
                page.row(Tone::Strong, "next", hint);
            }
        }
    }
    page
}

/// `subject` is what was asked about.
pub fn impact(impacts: &[Impact], subject: &str) -> Page {
    let mut page = Page::default();
    for Impact { id, title, why, .. } in impacts {
        page.line(Tone::Strong, format!("{id:.8}  {title}"));
        for Match { how, matched, query } in why.iter().take(SHOWN_MATCHES) {
            let explained = match how {
                LinkKind::Import => format!("{matched}, which its verifier's code loads"),
                LinkKind::Read => format!("{matched}, which its last pass read"),
                LinkKind::Build => format!("{matched}, in a project that its last pass built"),
                LinkKind::Affects | LinkKind::Run | LinkKind::Cwd | LinkKind::Glob => {
                    let is_obvious = query == matched || query == subject;
                    if is_obvious { matched.clone() } else { format!("{matched}, for {query}") }
                }
            };
            page.fact(&text::label(how), explained);
        }
        if why.len() > SHOWN_MATCHES {
            page.fact("", format!("{} more; see them all with --json", why.len() - SHOWN_MATCHES));
        }
    }
    if impacts.is_empty() {
        page.line(Tone::Plain, format!("No promise is known to depend on {subject}"));
    }
    page
}
