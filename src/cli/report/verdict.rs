//! A verdict for the terminal.

use serde::Serialize;

use super::{Page, Tone, environment, finding, probes, runs};
use crate::base::text::{self, counted};
use crate::git::Oid;
use crate::record::Seal;
use crate::replay::setup::Pack;
use crate::verify::{Failure, JudgedClaim, Judgement, Status, Verdict, Weight};

pub const UNVERIFIED: &str = "Unverified: it is neither sealed here nor signed by an allowed \
    signer, so anyone could have written it. To check the tree yourself, run: git vow verify";
const STALE: &str = "Stale: the work tree has changed since. To check it now, run: git vow verify";
const RUNNING: &str = "A replay is running. For its result, run: git vow verdict --wait";

const SHOWN_FAILURES: usize = 5;
const SHOWN_SIGNALS: usize = 20;
const SHOWN_TESTS: usize = 20;
const SHOWN_OUTPUT_LINES: usize = 25;

/// A verdict, and how it stands now.
#[derive(Serialize)]
pub struct VerdictReport {
    #[serde(flatten)]
    pub verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pack: Option<Pack>,
    /// The work tree is no longer the tree that it is about.
    pub stale: bool,
    /// A replay that will replace it is under way.
    pub running: bool,
    #[serde(flatten)]
    pub seal: Seal,
    /// This very command gave it, so its reader needs no seal.
    #[serde(skip)]
    pub is_fresh: bool,
}

impl VerdictReport {
    fn is_in_doubt(&self) -> bool {
        !self.is_fresh && !self.seal.is_verified()
    }

    /// Each after a space, and in brackets.
    pub(super) fn reservations(&self) -> String {
        let all = [
            (self.is_in_doubt(), " (unverified)"),
            (self.stale, " (stale)"),
            (self.running, " (replay running)"),
        ];
        all.into_iter().filter(|(holds, _)| *holds).map(|(_, words)| words).collect()
    }

    /// That of the exit code.
    pub fn status(&self) -> Status {
        if self.is_in_doubt() { Status::InsufficientEvidence } else { self.verdict.status }
    }

    pub fn one_line(&self) -> Page {
        let mut line = self.verdict.headline() + &self.reservations();
        if let Some(command) = finding::accepting_all(&self.verdict) {
            line += &format!("; to accept: {command}");
        }
        Page::of(self.tone(), line)
    }

    /// Anyone could have written an unverified pass.
    pub(super) fn tone(&self) -> Tone {
        match tone_of(self.verdict.status) {
            Tone::Good if self.is_in_doubt() => Tone::Doubtful,
            tone => tone,
        }
    }

    pub fn page(&self) -> Page {
        let verdict = &self.verdict;
        let mut page = Page::of(self.tone(), verdict.status.words().to_uppercase());
        if self.is_in_doubt() {
            page.line(Tone::Doubtful, UNVERIFIED);
        }
        if self.stale {
            page.line(Tone::Doubtful, STALE);
        }
        if self.running {
            page.line(Tone::Doubtful, RUNNING);
        }
        page.gap();
        add_claims(&mut page, verdict);
        add_findings(&mut page, verdict);
        add_signals(page.gap(), verdict);
        add_probes(page.gap(), verdict);
        add_tests(page.gap(), verdict);
        add_coverage(page.gap(), verdict);
        let failures = finding::other_failures(verdict);
        for failure in failures.iter().take(SHOWN_FAILURES) {
            add_failure(page.gap(), failure, verdict.tree);
        }
        add_rest(page.gap(), failures.len(), SHOWN_FAILURES, "failure");
        add_basis(page.gap(), verdict);
        for part in self.pack.iter().flat_map(environment::parts_of) {
            part.add_to(page.gap());
        }
        page
    }
}

pub fn tone_of(status: Status) -> Tone {
    match status {
        Status::NoContradiction => Tone::Good,
        Status::ReviewRequired => Tone::Bad,
        Status::InsufficientEvidence => Tone::Doubtful,
    }
}

/// Such a claim is shown among the findings.
pub(super) fn is_an_open_finding(judged: &JudgedClaim) -> bool {
    judged.finding.is_some() && judged.judgement == Judgement::Contradicted && !judged.accepted
}

/// Its tone, its label and the reason.
pub(super) fn standing_of_claim(judged: &JudgedClaim) -> (Tone, String, String) {
    if judged.accepted {
        let id = judged.finding.as_ref().map(|id| format!("{id} ")).unwrap_or_default();
        let why = format!("{id}is not so, and a person has accepted that: {}", judged.why);
        return (Tone::Faint, "accepted".into(), why);
    }
    let tone = match judged.judgement {
        Judgement::Supported => Tone::Good,
        Judgement::Contradicted => Tone::Bad,
        Judgement::Unknown => Tone::Doubtful,
        Judgement::Unchecked => Tone::Faint,
    };
    (tone, text::label(judged.judgement), judged.why.clone())
}

pub(super) fn tone_and_label(weight: Weight) -> (Tone, &'static str) {
    match weight {
        Weight::Review => (Tone::Bad, "review"),
        Weight::Unknown => (Tone::Doubtful, "unknown"),
        Weight::Note => (Tone::Faint, "note"),
    }
}

fn add_claims(page: &mut Page, verdict: &Verdict) {
    if verdict.claims.is_empty() {
        page.fact("claims", "none found");
    }
    for judged in verdict.claims.iter().filter(|it| !is_an_open_finding(it) && !it.is_routine()) {
        let claim = &judged.claim;
        // One sentence can make several claims.
        let shown = verdict.claims.iter().filter(|it| !it.is_routine());
        let is_shared = shown.filter(|it| it.claim.text == claim.text).count() > 1;
        let kind = if is_shared { format!(" ({})", judged.kind()) } else { String::new() };
        let (tone, label, why) = standing_of_claim(judged);
        page.row(tone, &label, format!("\"{}\"{kind}\n{why}", claim.text));
    }
    if let Some(tally) = tally_of_deeds(verdict) {
        page.fact("deeds", tally);
    }
}

/// Of those that are not false.
pub(super) fn tally_of_deeds(verdict: &Verdict) -> Option<String> {
    let mut parts = Vec::new();
    for (judgement, words) in
        [(Judgement::Supported, "borne out"), (Judgement::Unchecked, "could not be told")]
    {
        let deeds = verdict.claims.iter().filter(|it| it.is_routine() && it.judgement == judgement);
        parts.extend(Some(deeds.count()).filter(|&it| it > 0).map(|it| format!("{it} {words}")));
    }
    (!parts.is_empty()).then(|| format!("of what it says was done, {}", parts.join(", ")))
}

fn add_findings(page: &mut Page, verdict: &Verdict) {
    let open = finding::of_verdict(verdict);
    let accept_all = if open.len() > 1 { finding::accepting_all(verdict) } else { None };
    finding::add_all(page, &open, accept_all.as_deref(), "git vow verdict --json");
}

fn add_signals(page: &mut Page, verdict: &Verdict) {
    let signals = finding::other_signals(verdict);
    for (signal, words) in signals.iter().take(SHOWN_SIGNALS) {
        let (tone, label) = tone_and_label(signal.weight);
        page.row(tone, label, words);
    }
    add_rest(page, signals.len(), SHOWN_SIGNALS, "signal");
}

fn add_probes(page: &mut Page, verdict: &Verdict) {
    for row in verdict.probes.iter().flat_map(probes::rows) {
        let between = if row.places.is_empty() { "" } else { ": " };
        page.row(row.tone, row.label, format!("{}{between}{}", row.places, row.words));
    }
}

fn add_tests(page: &mut Page, verdict: &Verdict) {
    for test in verdict.tests.iter().take(SHOWN_TESTS) {
        page.fact(
            &format!("test {}", text::label(&test.change)),
            format!("{} ({})", test.name, test.path),
        );
    }
    add_rest(page, verdict.tests.len(), SHOWN_TESTS, "changed test");
}

fn add_coverage(page: &mut Page, verdict: &Verdict) {
    let Some(files) = &verdict.coverage else { return };
    let run: usize = files.iter().map(|file| file.run.len()).sum();
    let unrun: usize = files.iter().map(|file| file.unrun.len()).sum();
    page.fact("coverage", format!("{run} of {} ran", counted(run + unrun, "changed line")));
    for file in files.iter().filter(|file| !file.unrun.is_empty()) {
        let lines = runs::line_ranges(&file.unrun);
        page.row(Tone::Doubtful, "not run", format!("{}: {lines}", file.path));
    }
}

fn add_rest(page: &mut Page, all: usize, shown: usize, noun: &str) {
    if all > shown {
        let rest = counted(all - shown, noun);
        page.fact("", format!("{rest} more; see them all with: git vow verdict --json"));
    }
}

fn add_failure(page: &mut Page, failure: &Failure, head: Oid) {
    let history = failure.history().map(|it| format!(" ({it})")).unwrap_or_default();
    page.line(Tone::Strong, format!("{}{history}", failure.name()));
    page.quote(&text::last_lines(&failure.output, SHOWN_OUTPUT_LINES));
    match failure.old_tests_tree {
        Some(tree) => {
            let restore = format!("git diff {} {}", head.short(), tree.short());
            page.fact("old tests", restore).fact("with them", &failure.reproduce)
        }
        None => page.fact("reproduce", &failure.reproduce),
    };
}

fn add_basis(page: &mut Page, verdict: &Verdict) {
    let base = verdict.base.map_or("none".into(), |id| id.short());
    page.fact("tree", verdict.tree.short())
        .fact("base", format!("{base} ({})", verdict.base_reason));
    page.fact(
        "message",
        format!("{}; {} not examined", verdict.source, counted(verdict.unexamined, "statement")),
    );
    for group in runs::grouped(&verdict.runs) {
        page.fact("run", format!("{}: {} ({})", group.role(), group.command(), group.facts()));
    }
    page.fact("CI", verdict.ci.as_ref().map(ToString::to_string).unwrap_or_default());
    for (name, gaps) in runs::sandboxes(&verdict.runs) {
        page.fact("sandbox", gaps.map_or(name.to_owned(), |gaps| format!("{name}, which {gaps}")));
    }
}
