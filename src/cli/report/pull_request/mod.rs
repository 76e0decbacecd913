//! A pull request, for a terminal, a comment or a page: why it has its status, what is open, and then
//! what that rests on.

mod grounds;

use super::diff::{Change, Mark, ShownDiff};
use super::finding::{self, ShownFinding};
use super::outline::{DocumentOutline, Row, sections};
use super::verdict::tone_of;
use super::words::line;
use super::{Page, Tone, commit, html, markdown};
use crate::base::error::Result;
use crate::base::text::counted;
use crate::git::Repo;
use crate::pull_request::{ListedFinding, PullRequest, Source};
use crate::record::decision::Answer;
use crate::redact::Redactor;
use crate::verify::{Status, Weight};

const READ: &str = "A report repeats what the commits and their notes say. It ran nothing, and \
    anyone who can push can write a trailer.";
const REPLAYED: &str = "The checks were run for this report. Answers come from the commits and \
    their notes. It does not say that the change is safe.";

const SHOWN_ROWS: usize = 20;

pub fn page(report: &PullRequest) -> Page {
    let outline = outline(report);
    let mut page = Page::of(outline.tone, outline.status.to_uppercase());
    for reason in &outline.reasons {
        page.line(Tone::Plain, reason);
    }
    page.line(Tone::Faint, &outline.context);
    for caution in &outline.cautions {
        page.line(Tone::Doubtful, caution);
    }
    finding::add_all(&mut page, &outline.open, outline.accept_all.as_deref(), outline.more);
    for section in outline.findings.iter().chain(&outline.grounds) {
        page.gap().line(Tone::Strong, section.title);
        for row in section.rows.iter().take(SHOWN_ROWS) {
            page.row(row.tone, &row.label, &row.subject).fact("", &row.detail);
        }
        if section.rows.len() > SHOWN_ROWS {
            page.fact("", format!("{} more: {}", section.rows.len() - SHOWN_ROWS, outline.more));
        }
    }
    page
}

pub fn markdown(report: &PullRequest) -> String {
    markdown::lay_out(&outline(report))
}

pub fn html(report: &PullRequest, repo: &Repo, redactor: &Redactor) -> Result<String> {
    let lists =
        [(Tone::Bad, &report.open), (Tone::Good, &report.accepted), (Tone::Faint, &report.shown)];
    let mut marks = Vec::new();
    for (tone, findings) in lists {
        for it in findings {
            let place = it.path.as_deref().map(|path| (path, it.line));
            marks.extend(place.map(|place| Mark::new(place, tone, &it.kind, Some(&it.id))));
        }
    }
    let verdict = report.verdict.as_ref().map(|head| &head.verdict);
    let (base, tree) = report.trees;
    let change = Change { base, tree, marks, verdict };
    html::lay_out(outline(report), ShownDiff::of(&change, repo, redactor))
}

pub(super) fn outline(report: &PullRequest) -> DocumentOutline {
    let is_replayed = report.source == Source::Replay;
    let verdict = report.verdict.as_ref().map(|head| &head.verdict);
    let lacks_records = report.commits.iter().any(|it| !it.account.unrecorded.is_empty());
    DocumentOutline {
        name: if is_replayed { "ci" } else { "report" },
        more: if is_replayed { "git vow ci --json" } else { "git vow report BASE --json" },
        scope: if is_replayed { REPLAYED } else { READ },
        tone: tone_of(report.status),
        status: status(report),
        reasons: reasons(report),
        context: context(report),
        cautions: if lacks_records && !is_replayed { vec![commit::UNRECORDED] } else { Vec::new() },
        open: report.open.iter().map(|it| ShownFinding::of_listed(it, verdict)).collect(),
        accept_all: if report.open.len() > 1 { report.next.clone() } else { None },
        findings: sections([
            ("Accepted", report.accepted.iter().map(accepted).collect()),
            ("In a person's own work", report.shown.iter().map(shown).collect()),
        ]),
        failures: Vec::new(),
        grounds: grounds::of(report),
    }
}

fn status(report: &PullRequest) -> String {
    let words = match (report.status, report.source) {
        (Status::ReviewRequired, _) if report.open.is_empty() && !report.meets_requirements() => {
            "Requirements not met"
        }
        (Status::ReviewRequired, _) => "Review required",
        (Status::InsufficientEvidence, _) if report.commits.is_empty() => "No commits to judge",
        (Status::InsufficientEvidence, Source::Record) => "Not fully checked",
        (Status::InsufficientEvidence, Source::Replay) => "Insufficient evidence",
        (Status::NoContradiction, _) => "No open findings",
    };
    report.shard.as_ref().map_or(words.to_owned(), |shard| format!("{words} (shard {shard})"))
}

/// A report that is green says why, too.
fn reasons(report: &PullRequest) -> Vec<String> {
    let mut reasons: Vec<_> = report.reasons.iter().map(|reason| line(&reason.why)).collect();
    if report.reasons.iter().all(|reason| reason.weight == Weight::Note) {
        let passed = report.verdict.as_ref().map_or(0, |head| head.passed());
        let accepted = report.accepted.len();
        let facts = [
            (passed > 0).then(|| format!("{} passed on the head", counted(passed, "test"))),
            (accepted > 0).then(|| format!("{} accepted", counted(accepted, "finding"))),
        ];
        let facts: Vec<_> = facts.into_iter().flatten().collect();
        if !facts.is_empty() {
            reasons.insert(0, facts.join("; "));
        }
        if !report.shown.is_empty() {
            let findings = counted(report.shown.len(), "finding");
            reasons.push(format!("no answer is asked for {findings} in a person's own work"));
        }
    }
    reasons
}

fn context(report: &PullRequest) -> String {
    let by_agents = report.commits.iter().filter(|it| it.by_agent).count();
    let commits = counted(report.commits.len(), "commit");
    let head = report.head.short();
    line(&format!("{head} into {}: {commits}, {by_agents} with an agent's work", report.target))
}

fn accepted(listed: &ListedFinding) -> Row {
    let how = listed.answer.as_ref().map(|answer| match (answer.answer, answer.via) {
        (Answer::Observed, _) => answer.reason.clone().unwrap_or_else(|| "by precedent".into()),
        (_, None) => format!("{} (how is not on record)", commit::circumstances(answer)),
        _ => commit::circumstances(answer),
    });
    let caveat = listed.caveat().map(|it| format!(" ({it})")).unwrap_or_default();
    let detail = format!("{}: {}{caveat}", listed.id, how.unwrap_or_default());
    Row::prose(Tone::Good, &listed.kind.words(), listed.summary_after_kind(), &detail)
}

fn shown(listed: &ListedFinding) -> Row {
    let at = listed.place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
    Row::prose(
        Tone::Faint,
        &listed.kind.words(),
        listed.summary_after_kind(),
        &format!("{}{at}", listed.id),
    )
}
