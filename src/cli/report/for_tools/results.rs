//! A status, and each thing that was found with its place.
//!
//! Any `String` here may hold an agent's or a repository's text, and is still to be escaped.

use std::collections::HashMap;

use crate::base::text;
use crate::cli::report::finding::{self, ShownFinding};
use crate::cli::report::outline::DocumentOutline;
use crate::cli::report::pull_request;
use crate::cli::report::verdict::VerdictReport;
use crate::cli::report::words::{line, visible};
use crate::pull_request::PullRequest;
use crate::record::WITHHELD;
use crate::verify::{Line, ProbeOutcome, SignalKind, Status, Verdict};

/// Where a format wants a place for what has none: the top of the repository.
pub(super) const NOWHERE: &str = ".";

pub struct Results {
    pub(super) status: Status,
    /// The status in words, with its reasons.
    pub(super) overall: Entry,
    /// The gravest first.
    pub(super) entries: Vec<Entry>,
}

pub(super) struct Entry {
    pub level: Level,
    /// A finding's kind as JSON names it, or the status.
    pub rule: String,
    /// The same in every run that finds it, and no other entry's.
    pub fingerprint: String,
    /// The kind in words, and a finding's id.
    pub title: String,
    pub summary: String,
    /// Further lines.
    pub details: Vec<String>,
    pub path: Option<String>,
    /// The first and the last, in the head's file.
    pub lines: Option<(usize, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    /// It asks for review.
    Open,
    /// Something could not be checked, or no test notices it.
    Doubt,
    /// It is shown, and needs no answer.
    Note,
    /// It was accepted, or nothing is wrong.
    Settled,
}

impl Results {
    pub fn of_verdict(report: &VerdictReport) -> Self {
        let outline = DocumentOutline::of(report);
        let open = outline.open.iter().map(|it| Entry::of_finding(it, Level::Open));
        let entries = open.chain(notes(&report.verdict)).collect();
        Self::new(report.status(), &outline, entries)
    }

    pub fn of_pull_request(report: &PullRequest) -> Self {
        let outline = pull_request::outline(report);
        let verdict = report.verdict.as_ref().map(|head| &head.verdict);
        let entry = |it, level| Entry::of_finding(&ShownFinding::of_listed(it, verdict), level);
        let open = outline.open.iter().map(|it| Entry::of_finding(it, Level::Open));
        let shown = report.shown.iter().map(|it| entry(it, Level::Note));
        let accepted = report.accepted.iter().map(|it| entry(it, Level::Settled));
        let notes = verdict.into_iter().flat_map(notes);
        Self::new(report.status, &outline, open.chain(shown).chain(notes).chain(accepted).collect())
    }

    fn new(status: Status, outline: &DocumentOutline, mut entries: Vec<Entry>) -> Self {
        entries.sort_by_key(|entry| entry.level);
        // GitLab keeps only one of those that share a fingerprint.
        let mut seen = HashMap::<String, usize>::new();
        for entry in &mut entries {
            let count = seen.entry(entry.fingerprint.clone()).or_default();
            *count += 1;
            if *count > 1 {
                entry.fingerprint += &format!("-{count}");
            }
        }
        Self { status, overall: Entry::of_status(status, outline), entries }
    }

    /// For the formats that only list what is wrong. An empty list would pass for a clean result, so
    /// a status that no finding explains is listed too.
    pub(super) fn problems(&self) -> impl Iterator<Item = &Entry> {
        let is_explained = self.entries.iter().any(|entry| entry.level == Level::Open);
        let all = (!is_explained).then_some(&self.overall).into_iter().chain(&self.entries);
        all.filter(|entry| entry.level != Level::Settled)
    }
}

impl Entry {
    /// The summary and the details.
    pub fn message(&self) -> String {
        let details: String = self.details.iter().map(|it| format!("\n{it}")).collect();
        format!("{}{details}", self.summary)
    }

    fn of_status(status: Status, outline: &DocumentOutline) -> Self {
        let cautions = outline.cautions.iter().map(|&caution| caution.to_owned());
        let mut details: Vec<_> = outline.reasons.iter().cloned().chain(cautions).collect();
        let summary = if details.is_empty() { outline.status.clone() } else { details.remove(0) };
        details.extend(outline.accept_all.iter().map(|it| format!("to accept them all: {it}")));
        Self {
            level: match status {
                Status::ReviewRequired => Level::Open,
                Status::InsufficientEvidence => Level::Doubt,
                Status::NoContradiction => Level::Settled,
            },
            rule: text::label(status),
            fingerprint: text::digest(format!("{} {summary}", outline.status)),
            title: outline.status.clone(),
            summary,
            details,
            path: None,
            lines: None,
        }
    }

    fn of_finding(shown: &ShownFinding, level: Level) -> Self {
        let mut details = Vec::from_iter(shown.place.iter().map(|place| format!("at: {place}")));
        details.extend(shown.state.iter().map(|state| format!("state: {state}")));
        details.extend(shown.evidence.iter().map(|fact| format!("evidence: {fact}")));
        if level == Level::Open {
            details.extend(shown.commands.iter().map(|(purpose, it)| format!("{purpose}: {it}")));
        }
        // Last, where a forge that cuts a message short loses least.
        details.extend(shown.output.lines().map(|it| format!("│ {it}")));
        Self {
            title: format!("{} {}", shown.label(), shown.id),
            fingerprint: shown.id.clone(),
            details,
            ..Self::placed(level, &shown.kind, &shown.summary, shown.path.as_deref(), shown.line)
        }
    }

    fn placed(
        level: Level,
        kind: &SignalKind,
        summary: &str,
        path: Option<&str>,
        at: Option<Line>,
    ) -> Self {
        let path = path.filter(|path| !path.is_empty() && *path != WITHHELD);
        // A line of the base's file would mark whatever has moved there since.
        let at = at.filter(|it| path.is_some() && !it.in_base && it.number > 0);
        Self {
            level,
            rule: line(&text::label(kind)),
            fingerprint: text::digest(format!("{} {}", kind.words(), path.unwrap_or_default())),
            title: line(&kind.words()),
            summary: line(summary),
            details: Vec::new(),
            path: path.map(visible),
            lines: at.map(|it| (it.number, it.number)),
        }
    }
}

/// What is no finding, and still has a place in the code.
fn notes(verdict: &Verdict) -> Vec<Entry> {
    let mut notes = Vec::new();
    for probe in verdict.probes.iter().flat_map(|it| it.with_outcome(ProbeOutcome::Unnoticed)) {
        let (kind, at) = (SignalKind::UnnoticedChange, Some(Line::of_head(probe.line)));
        let mut entry =
            Entry::placed(Level::Doubt, &kind, &probe.survival(), Some(&probe.path), at);
        entry.lines = entry.lines.map(|(first, _)| (first, probe.end_line.max(first)));
        notes.push(entry);
    }
    for (signal, why) in finding::other_signals(verdict) {
        if signal.finding.is_none() && why != WITHHELD {
            let path = signal.path.as_deref();
            notes.push(Entry::placed(Level::Note, &signal.kind, &why, path, signal.line));
        }
    }
    notes.retain(|entry| entry.path.is_some());
    notes
}
