//! An open finding, as every form of a verdict and of a pull request's report shows it.

use super::words::{line, shown_output, visible};
use super::{Page, Tone};
use crate::base::text;
use crate::findings::OpenReason;
use crate::languages::checks::test_names::leaf;
use crate::pull_request::ListedFinding;
use crate::record::WITHHELD;
use crate::record::decision::FindingId;
use crate::verify::{Failure, Judgement, Line, Signal, SignalKind, TestFate, Verdict, Weight};

const UNCHECKED: &str = "a replay showed it on an earlier tree, and none has looked since";

const MAX_EVIDENCE: usize = 5;
/// The rest take one line each.
pub const IN_FULL: usize = 5;
const IN_A_TERMINAL: usize = 100;

/// Any `String` here is still to be escaped.
pub struct ShownFinding {
    pub id: String,
    pub kind: SignalKind,
    pub summary: String,
    pub place: Option<String>,
    /// The same place, for a program. The path is as it was found.
    pub path: Option<String>,
    pub line: Option<Line>,
    /// How it stands, unless it is simply unanswered.
    pub state: Vec<String>,
    /// A line each.
    pub evidence: Vec<String>,
    /// Of a test that fails.
    pub output: String,
    /// Each with what it is for. The last one accepts the finding.
    pub commands: Vec<(&'static str, String)>,
}

impl ShownFinding {
    fn new(id: &FindingId, kind: &SignalKind, summary: &str, accept: &str) -> Self {
        // It follows its kind, which has said that already.
        let said = if kind.words().starts_with("old test") { "old test " } else { "" };
        let summary = summary.strip_prefix(said).unwrap_or(summary);
        Self {
            id: line(&id.to_string()),
            kind: kind.clone(),
            summary: line(summary),
            place: None,
            path: None,
            line: None,
            state: Vec::new(),
            evidence: Vec::new(),
            output: String::new(),
            commands: vec![("to accept", line(accept))],
        }
    }

    /// `verdict` is that of the tree that it stands on.
    pub fn of_listed(listed: &ListedFinding, verdict: Option<&Verdict>) -> Self {
        let accept = listed.next.as_deref().unwrap_or_default();
        let mut shown = Self::new(&listed.id, &listed.kind, listed.summary_after_kind(), accept)
            .at(listed.place.as_deref());
        (shown.path, shown.line) = (listed.path.clone(), listed.line);
        if !matches!(listed.obstacle, Some(OpenReason::Open | OpenReason::Undecided)) {
            let reason = listed.answer.as_ref().and_then(|answer| answer.reason.as_ref());
            let state = reason.map_or(listed.why.clone(), |it| format!("{}: {it}", listed.why));
            shown.state.push(line(&state));
        }
        if listed.unchecked {
            shown.state.push(UNCHECKED.into());
        }
        if let Some(verdict) = verdict {
            shown.add_fate(verdict, listed.test.as_deref(), listed.path.as_deref());
        }
        let has_run = listed.evidence.iter().any(|it| it.starts_with("reproduce: "));
        for fact in &listed.evidence {
            if let Some(command) = fact.strip_prefix("reproduce: ") {
                let is_old = listed.kind.is_about_a_changed_test();
                shown.add_command(if is_old { "with old test" } else { "reproduce" }, command);
            } else if fact.contains('\n') || (has_run && shown.output.is_empty()) {
                shown.add_output(fact);
            } else {
                shown.add_evidence(fact);
            }
        }
        shown
    }

    /// That an old test fails does not tell why nobody sees it fail any more.
    fn add_fate(&mut self, verdict: &Verdict, test: Option<&str>, path: Option<&str>) {
        if !matches!(self.kind, SignalKind::OldTestFails | SignalKind::OldTestStillFails) {
            return;
        }
        let mut in_file = verdict.tests.iter().filter(|it| Some(it.path.as_str()) == path);
        let changed = in_file.find(|it| Some(leaf(&it.name)) == test.map(leaf));
        match changed.map(|it| &it.change) {
            Some(TestFate::Skipped) => self.add_evidence("the change skips this test"),
            Some(TestFate::Removed) => self.add_evidence("the change deletes this test"),
            Some(TestFate::Edited) => self.add_evidence("the change edits this test"),
            _ => {}
        }
    }

    pub fn label(&self) -> String {
        line(&self.kind.words())
    }

    fn at(self, place: Option<&str>) -> Self {
        Self { place: place.map(line), ..self }
    }

    fn add_evidence(&mut self, fact: &str) {
        let fact = line(fact);
        let is_said = self.summary.contains(&fact) || fact.ends_with(&self.summary);
        let is_new = !is_said && !self.evidence.contains(&fact);
        if is_new && fact != WITHHELD && self.evidence.len() < MAX_EVIDENCE {
            self.evidence.push(fact);
        }
    }

    fn add_output(&mut self, output: &str) {
        if output != WITHHELD {
            self.output = shown_output(output);
        }
    }

    /// It comes before the one that accepts the finding.
    fn add_command(&mut self, purpose: &'static str, command: &str) {
        if command != WITHHELD {
            let command = visible(&text::sanitize(command));
            self.commands.insert(self.commands.len() - 1, (purpose, command));
        }
    }

    fn add_heading(&self, page: &mut Page) {
        page.margin(Tone::Bad, format!("{}  {}: ", self.id, self.label()), &self.summary);
    }

    pub fn add_to(&self, page: &mut Page) {
        self.add_heading(page.gap());
        page.fact("at", self.place.as_deref().unwrap_or_default());
        page.row(Tone::Doubtful, "state", self.state.join("\n"));
        page.fact("evidence", self.evidence.join("\n")).quote(&self.output);
        for (purpose, command) in &self.commands {
            page.fact(purpose, command);
        }
    }
}

/// `more` is the command that lists them all.
pub fn add_all(page: &mut Page, open: &[ShownFinding], accept_all: Option<&str>, more: &str) {
    for finding in open.iter().take(IN_FULL) {
        finding.add_to(page);
    }
    page.gap();
    for finding in open.iter().take(IN_A_TERMINAL).skip(IN_FULL) {
        finding.add_heading(page);
    }
    if open.len() > IN_A_TERMINAL {
        page.fact("", format!("{} more: {more}", open.len() - IN_A_TERMINAL));
    }
    if let Some(command) = accept_all {
        page.gap().margin(Tone::Strong, "To accept them all: ".into(), command);
    }
}

/// Each once, the gravest first.
pub fn of_verdict(verdict: &Verdict) -> Vec<ShownFinding> {
    let mut found = Vec::new();
    for (id, signal) in open_signals(verdict) {
        if found.iter().all(|(_, known, _)| *known != id) {
            found.push((signal.kind.rank(), id, of_signal(verdict, id, signal)));
        }
    }
    for judged in &verdict.claims {
        let Some(id) = &judged.finding else { continue };
        let is_new = found.iter().all(|(_, known, _)| *known != id);
        if is_new && judged.judgement == Judgement::Contradicted && !judged.accepted {
            let kind = SignalKind::FalseClaim;
            let accept = FindingId::accepting([id], None);
            let mut summary = judged.summary();
            let same = verdict.claims.iter().filter(|it| it.finding == judged.finding).skip(1);
            for further in same.filter(|it| it.claim.kind.is_deed() && it.why != WITHHELD) {
                summary += &format!("; {}", further.why);
            }
            found.push((kind.rank(), id, ShownFinding::new(id, &kind, &summary, &accept)));
        }
    }
    found.sort_by_key(|(rank, ..)| *rank);
    found.into_iter().map(|(.., shown)| shown).collect()
}

/// The command that accepts all of a verdict's findings.
pub fn accepting_all(verdict: &Verdict) -> Option<String> {
    let ids: Vec<FindingId> = of_verdict(verdict).iter().flat_map(|it| it.id.parse()).collect();
    (!ids.is_empty()).then(|| FindingId::accepting(&ids, None))
}

/// Those that no open finding shows.
pub fn other_failures(verdict: &Verdict) -> Vec<&Failure> {
    let signals = open_signals(verdict);
    let is_shown = |failure: &Failure| signals.iter().any(|(_, it)| is_about(it, failure));
    verdict.failures.iter().filter(|failure| !is_shown(failure)).collect()
}

/// Those of no open finding, each with its words. One that was settled is named by its id, once.
pub fn other_signals(verdict: &Verdict) -> Vec<(&Signal, String)> {
    let mut settled = Vec::new();
    let mut others = Vec::new();
    for signal in &verdict.signals {
        match &signal.finding {
            // It is shown among the probes.
            None if signal.kind == SignalKind::UnnoticedChange => {}
            None => others.push((signal, signal.why.clone())),
            Some(id) if signal.weight != Weight::Review && !settled.contains(&id) => {
                settled.push(id);
                others.push((signal, format!("{id} {}", signal.why)));
            }
            Some(_) => {}
        }
    }
    others
}

fn open_signals(verdict: &Verdict) -> Vec<(&FindingId, &Signal)> {
    let open = verdict.signals.iter().filter(|signal| signal.weight == Weight::Review);
    let mut open: Vec<_> = open.filter_map(|it| Some((it.finding.as_ref()?, it))).collect();
    open.sort_by_key(|(_, signal)| signal.kind.rank());
    open
}

fn of_signal(verdict: &Verdict, id: &FindingId, gravest: &Signal) -> ShownFinding {
    let own: Vec<_> = verdict.signals.iter().filter(|it| it.finding.as_ref() == Some(id)).collect();
    let accept = FindingId::accepting([id], None);
    let spot = own.iter().find_map(|signal| {
        Some((signal.path.as_ref().filter(|path| *path != WITHHELD)?, signal.line))
    });
    let place =
        spot.map(|(path, line)| line.map_or(path.clone(), |it| format!("{path}:{}", it.number)));
    let mut shown =
        ShownFinding::new(id, &gravest.kind, &gravest.why, &accept).at(place.as_deref());
    if let Some((path, line)) = spot {
        (shown.path, shown.line) = (Some(path.clone()), line);
    }
    for signal in &own {
        shown.add_evidence(&signal.why);
    }
    shown.add_fate(verdict, gravest.test.as_deref(), gravest.path.as_deref());
    let is_own = |failure: &&Failure| own.iter().any(|signal| is_about(signal, failure));
    if let Some(failure) = verdict.failures.iter().find(is_own) {
        shown.add_output(&failure.output);
        if let Some(tree) = failure.old_tests_tree {
            shown.add_command(
                "old tests",
                &format!("git diff {} {}", verdict.tree.short(), tree.short()),
            );
            shown.add_command("with them", &failure.reproduce);
        } else {
            shown.add_command("reproduce", &failure.reproduce);
        }
    }
    shown
}

/// A command that fails as a whole names no test, and nor do most signals.
fn is_about(signal: &Signal, failure: &Failure) -> bool {
    let is_of_its_run = match signal.kind {
        SignalKind::Regression | SignalKind::NewTestFails => failure.old_tests_tree.is_none(),
        SignalKind::OldTestFails | SignalKind::OldTestStillFails => {
            failure.old_tests_tree.is_some()
        }
        _ => signal.test.is_some() && failure.old_tests_tree.is_some(),
    };
    is_of_its_run && signal.test == failure.test
}
