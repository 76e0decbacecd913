//! What a document says about a verdict, in order and in words. Markdown and HTML only lay it out.
//!
//! Any `String` here may hold an agent's or a repository's text, and is still to be escaped.

use super::finding::{self, ShownFinding};
use super::verdict::{
    UNVERIFIED, VerdictReport, is_an_open_finding, standing_of_claim, tally_of_deeds,
    tone_and_label,
};
use super::words::{MAX_CHARS, line, shown_output, visible};
use super::{Tone, environment, probes, runs};
use crate::base::text::{self, counted};
use crate::record::WITHHELD;
use crate::replay::setup::Pack;
use crate::verify::ci::{CheckRun, Ci, CiState};
use crate::verify::{Failure, JudgedClaim, Judgement, SignalKind, TestFate, Verdict};

const STALE: &str = "Stale: the work tree has changed since this verdict.";
const RUNNING: &str = "A replay that will replace this verdict is running.";
const SCOPE: &str = "A verdict covers only the claims and runs that it lists. It does not say \
    that the change is safe.";

pub struct DocumentOutline {
    /// What kind of document it is.
    pub name: &'static str,
    /// The command that prints whatever does not fit.
    pub more: &'static str,
    pub scope: &'static str,
    pub tone: Tone,
    pub status: String,
    /// For the status, the heaviest first.
    pub reasons: Vec<String>,
    /// What was judged.
    pub context: String,
    pub cautions: Vec<&'static str>,
    /// The gravest first.
    pub open: Vec<ShownFinding>,
    /// The command for all of those, if there are several.
    pub accept_all: Option<String>,
    /// What else the reader came for.
    pub findings: Vec<Section>,
    pub failures: Vec<Failed>,
    /// What the verdict rests on.
    pub grounds: Vec<Section>,
}

pub struct Section {
    pub title: &'static str,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub tone: Tone,
    pub label: String,
    pub subject: String,
    /// The subject is a command, a path or a name, and no sentence.
    pub is_code: bool,
    pub detail: String,
    /// Plain enough to need no escaping.
    pub link: Option<String>,
}

pub struct Failed {
    pub heading: Row,
    pub output: String,
    pub reproduce: String,
}

impl DocumentOutline {
    pub fn of(report: &VerdictReport) -> Self {
        let verdict = &report.verdict;
        let words = verdict.status.words();
        let open = finding::of_verdict(verdict);
        let verified = report.seal.is_verified();
        let (first, rest) = words.split_at(1);
        Self {
            name: "verdict",
            more: "git vow verdict --json",
            scope: SCOPE,
            tone: report.tone(),
            status: first.to_uppercase() + rest + if verified { "" } else { " (unverified)" },
            reasons: reasons(verdict, &open),
            context: String::new(),
            cautions: cautions(report),
            accept_all: if open.len() > 1 { finding::accepting_all(verdict) } else { None },
            open,
            findings: sections([
                ("Claims", claims(verdict)),
                ("Signals", signals(verdict)),
                (probes::TITLE, probed(verdict)),
            ]),
            failures: finding::other_failures(verdict).into_iter().map(failed).collect(),
            grounds: sections([
                ("Changed tests", tests(verdict)),
                ("Coverage of changed lines", coverage(verdict)),
                ("CI", verdict.ci.iter().flat_map(|it| ci(it, verdict)).collect()),
                ("Runs", runs::grouped(&verdict.runs).map(run).collect()),
                ("Environment", report.pack.iter().flat_map(pack).collect()),
                ("Scope", scope(report)),
            ]),
        }
    }
}

/// A finding is told once, and so it is only counted here.
fn reasons(verdict: &Verdict, open: &[ShownFinding]) -> Vec<String> {
    let Some(tally) = SignalKind::tally(open.iter().map(|it| &it.kind)) else {
        let headline = verdict.headline();
        let reason = headline.trim_start_matches(verdict.status.words()).trim_start_matches(':');
        return Vec::from_iter(Some(line(reason)).filter(|reason| !reason.is_empty()));
    };
    let is_false = |it: &&JudgedClaim| it.judgement == Judgement::Contradicted && !it.accepted;
    let claim = verdict.claims.iter().filter(is_false).find(|it| it.finding.is_none());
    claim.map(JudgedClaim::summary).into_iter().chain([tally]).map(|it| line(&it)).collect()
}

fn cautions(report: &VerdictReport) -> Vec<&'static str> {
    let mut cautions = Vec::new();
    if !report.seal.is_verified() {
        cautions.push(UNVERIFIED);
    }
    if report.stale {
        cautions.push(STALE);
    }
    if report.running {
        cautions.push(RUNNING);
    }
    cautions
}

impl Row {
    pub fn prose(tone: Tone, label: &str, subject: &str, detail: &str) -> Self {
        Self {
            tone,
            label: line(label),
            subject: line(subject),
            is_code: false,
            detail: line(detail),
            link: None,
        }
    }

    pub fn code(tone: Tone, label: &str, subject: &str, detail: &str) -> Self {
        Self { is_code: true, ..Self::prose(tone, label, subject, detail) }
    }
}

pub fn sections<const N: usize>(all: [(&'static str, Vec<Row>); N]) -> Vec<Section> {
    let filled = all.into_iter().filter(|(_, rows)| !rows.is_empty());
    filled.map(|(title, rows)| Section { title, rows }).collect()
}

/// So that a list that is cut short loses what matters least.
pub fn worst_first(rows: impl Iterator<Item = Row>) -> Vec<Row> {
    let mut rows: Vec<_> = rows.collect();
    rows.sort_by_key(|row| (row.tone != Tone::Bad, row.tone != Tone::Doubtful));
    rows
}

fn claims(verdict: &Verdict) -> Vec<Row> {
    if verdict.claims.is_empty() {
        return vec![Row::prose(Tone::Faint, "none", "The message makes no claim we know", "")];
    }
    let listed = verdict.claims.iter().filter(|it| !is_an_open_finding(it) && !it.is_routine());
    let deeds = tally_of_deeds(verdict).map(|tally| Row::prose(Tone::Faint, "deeds", &tally, ""));
    worst_first(listed.map(claim).chain(deeds))
}

pub fn claim(judged: &JudgedClaim) -> Row {
    let (tone, label, why) = standing_of_claim(judged);
    match judged.claim.text.as_str() {
        WITHHELD => Row::prose(tone, &label, &judged.kind(), ""),
        text => Row::prose(tone, &label, &format!("“{text}”"), &why),
    }
}

fn signals(verdict: &Verdict) -> Vec<Row> {
    worst_first(finding::other_signals(verdict).into_iter().map(|(signal, words)| {
        let (tone, label) = tone_and_label(signal.weight);
        Row::prose(tone, label, &words, signal.path.as_deref().unwrap_or_default())
    }))
}

pub fn probed(verdict: &Verdict) -> Vec<Row> {
    let row = |it: probes::ProbeRow| match it.places.as_str() {
        "" => Row::prose(it.tone, it.label, &it.words, ""),
        places => Row::code(it.tone, it.label, places, &it.words),
    };
    verdict.probes.iter().flat_map(probes::rows).map(row).collect()
}

fn failed(failure: &Failure) -> Failed {
    let detail = failure.excuse.as_deref().or(failure.history()).unwrap_or_default();
    let tone = if failure.is_certain() { Tone::Bad } else { Tone::Doubtful };
    Failed {
        heading: Row::code(tone, "failed", failure.name(), detail),
        output: shown_output(&failure.output),
        reproduce: visible(&text::sanitize(&failure.reproduce)),
    }
}

fn tests(verdict: &Verdict) -> Vec<Row> {
    worst_first(verdict.tests.iter().map(|test| {
        let tone = match test.change {
            TestFate::Added => Tone::Good,
            TestFate::Removed | TestFate::Skipped => Tone::Doubtful,
            _ => Tone::Faint,
        };
        Row::code(tone, &text::label(&test.change), &test.name, &test.path)
    }))
}

fn coverage(verdict: &Verdict) -> Vec<Row> {
    let Some(files) = &verdict.coverage else { return Vec::new() };
    if files.is_empty() {
        return vec![Row::prose(Tone::Faint, "none", "No changed line holds code", "")];
    }
    worst_first(files.iter().map(|file| {
        let label = format!("{} of {} run", file.run.len(), file.run.len() + file.unrun.len());
        if file.unrun.is_empty() {
            return Row::code(Tone::Good, &label, &file.path, "");
        }
        let unrun = format!("not run: {}", runs::line_ranges(&file.unrun));
        Row::code(Tone::Doubtful, &label, &file.path, &unrun)
    }))
}

fn ci(ci: &Ci, verdict: &Verdict) -> Vec<Row> {
    let which = if ci.tree == Some(verdict.tree) { "" } else { ", which may not be this tree" };
    let commit = format!("for commit {:.10}{which}", ci.sha);
    let mut rows = vec![Row::prose(tone_of_ci(ci.state), &text::label(ci.state), &ci.why, &commit)];
    rows.extend(worst_first(ci.runs.iter().map(check_run)));
    rows
}

fn check_run(run: &CheckRun) -> Row {
    let purposes: Vec<_> = run.purposes().into_iter().map(text::label).collect();
    let guess = if purposes.is_empty() {
        String::new()
    } else {
        format!("looks like {}", purposes.join(", "))
    };
    let row = Row::code(tone_of_ci(run.state()), &run.outcome(), &run.name, &guess);
    Row { link: run.url.clone().filter(|url| is_plain_link(url)), ..row }
}

fn tone_of_ci(state: CiState) -> Tone {
    match state {
        CiState::Passed => Tone::Good,
        CiState::Failed => Tone::Bad,
        CiState::Pending | CiState::Unavailable => Tone::Doubtful,
        CiState::None => Tone::Faint,
    }
}

fn is_plain_link(url: &str) -> bool {
    let plain = |c: char| c.is_ascii_alphanumeric() || "-._/?=".contains(c);
    url.len() <= MAX_CHARS && url.strip_prefix("https://").is_some_and(|it| it.chars().all(plain))
}

fn run(group: runs::RunGroup) -> Row {
    let facts = format!("{}, {:.1} s", group.facts(), group.seconds());
    Row::code(group.tone(), &group.role(), group.command(), &facts)
}

fn pack(pack: &Pack) -> Vec<Row> {
    let mut rows = Vec::new();
    for part in environment::parts_of(pack) {
        rows.push(Row::prose(part.tone, part.topic, &part.heading, &part.remarks.join(" ")));
        let facts = part.facts.iter();
        rows.extend(facts.map(|(tone, label, fact)| Row::code(*tone, label, fact, "")));
    }
    rows
}

fn scope(VerdictReport { verdict, seal, .. }: &VerdictReport) -> Vec<Row> {
    let base = verdict.base.map_or("none".into(), |id| id.short());
    let unexamined = format!("{} not examined", counted(verdict.unexamined, "statement"));
    let mut rows = vec![
        Row::code(Tone::Plain, "tree", &verdict.tree.short(), ""),
        Row::code(Tone::Plain, "base", &base, &verdict.base_reason),
        Row::prose(Tone::Plain, "message", &verdict.source, &unexamined),
        Row::prose(Tone::Plain, "evidence", &seal.to_string(), ""),
    ];
    rows.extend(runs::sandboxes(&verdict.runs).into_iter().map(|(name, gaps)| {
        let gaps = gaps.as_deref().unwrap_or("stopped everything that the probe tried");
        Row::prose(Tone::Plain, "sandbox", name, gaps)
    }));
    rows
}
