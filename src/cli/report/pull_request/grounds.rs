//! What a pull request's status rests on, in brief.

use crate::base::text::{self, counted};
use crate::cli::report::outline::{self, Row, Section, sections, worst_first};
use crate::cli::report::runs::RunGroup;
use crate::cli::report::verdict::tone_and_label;
use crate::cli::report::{Tone, commit, probes, runs};
use crate::notes::history::CommitChange;
use crate::promise::{PromiseState, PromiseStatus};
use crate::pull_request::{HeadVerdict, Placed, PullRequest, RequirementResult, SessionSummary};
use crate::record::WITHHELD;
use crate::verify::{Judgement, RunRole, SignalKind};

pub(super) fn of(report: &PullRequest) -> Vec<Section> {
    let head = report.verdict.iter();
    sections([
        ("Requirements", requirements(&report.requirements)),
        ("Claims", head.clone().flat_map(claims).collect()),
        (probes::TITLE, head.clone().flat_map(|head| outline::probed(&head.verdict)).collect()),
        ("What was run", head.flat_map(|head| what_was_run(head, report)).collect()),
        ("Promises", promises(&report.promises)),
        ("Other decisions", other_decisions(report)),
        ("Sessions", report.sessions.iter().map(session).collect()),
        ("Commits", report.commits.iter().map(change).collect()),
    ])
}

/// Why one is not met is among the reasons for the status.
fn requirements(results: &[RequirementResult]) -> Vec<Row> {
    let name = |it: &RequirementResult| match it.waived {
        Some(why) => format!("{} ({why})", text::label(it.requirement)),
        None => text::label(it.requirement),
    };
    let mut rows = Vec::new();
    for (met, tone, label) in [(false, Tone::Bad, "not met"), (true, Tone::Good, "met")] {
        let names: Vec<_> = results.iter().filter(|it| it.met == met).map(name).collect();
        if !names.is_empty() {
            rows.push(Row::prose(tone, label, &names.join(", "), ""));
        }
    }
    rows
}

/// One that is a finding is listed with those. A published verdict has lost the agent's words.
fn claims(head: &HeadVerdict) -> Vec<Row> {
    let claims = head.verdict.claims.iter().filter(|it| it.finding.is_none() && !it.is_routine());
    let told =
        claims.filter(|it| it.claim.text != WITHHELD || it.judgement != Judgement::Supported);
    worst_first(told.map(outline::claim))
}

fn what_was_run(head: &HeadVerdict, report: &PullRequest) -> Vec<Row> {
    let verdict = &head.verdict;
    let telling: Vec<_> =
        verdict.runs.iter().filter(|it| it.role != RunRole::Retry).cloned().collect();
    let mut rows: Vec<_> = runs::grouped(&telling).map(run).collect();
    if report.open.is_empty() {
        // What failed is accounted for, above or below.
        rows.iter_mut().filter(|row| row.tone == Tone::Bad).for_each(|row| row.tone = Tone::Faint);
    }
    for signal in verdict.signals.iter().filter(|it| it.finding.is_none() && it.why != WITHHELD) {
        let is_told = signal.kind == SignalKind::UnnoticedChange
            || report.reasons.iter().any(|reason| reason.why.contains(&signal.why));
        if !is_told {
            let (tone, label) = tone_and_label(signal.weight);
            rows.push(Row::prose(tone, label, &signal.why, ""));
        }
    }
    let tone = if head.seal.is_verified() { Tone::Plain } else { Tone::Doubtful };
    let base = format!("measured from {}", verdict.base_reason);
    let base = if verdict.base_reason == WITHHELD { "" } else { &base };
    rows.push(Row::prose(tone, "verdict", &head.seal.to_string(), base));
    rows
}

fn run(group: RunGroup) -> Row {
    Row::code(group.tone(), &group.short_role(), group.command(), &group.facts())
}

/// Those that hold are only counted.
fn promises(all: &[PromiseStatus]) -> Vec<Row> {
    let (kept, others): (Vec<_>, Vec<_>) =
        all.iter().partition(|it| it.result == PromiseState::Pass);
    let mut rows = worst_first(others.into_iter().map(|status| {
        let tone = if status.result == PromiseState::Fail { Tone::Bad } else { Tone::Doubtful };
        Row::prose(tone, status.result.words(), &status.title, &status.detail)
    }));
    if !kept.is_empty() {
        let share = format!("{} of {}", kept.len(), counted(all.len(), "promise"));
        rows.push(Row::prose(Tone::Good, "pass", &share, ""));
    }
    rows
}

/// Those on commands, and on findings that have been mended.
fn other_decisions(report: &PullRequest) -> Vec<Row> {
    let listed = || report.open.iter().chain(&report.accepted).chain(&report.shown);
    let is_other = |it: &&Placed| listed().all(|finding| finding.id != it.decision.id());
    let row = |Placed { commit, decision }: &Placed| {
        let detail = format!("{} {}", commit.short(), commit::circumstances(decision));
        Row::code(Tone::Faint, &text::label(decision.answer), &decision.finding, &detail)
    };
    report.decisions.iter().filter(is_other).filter(|it| !it.decision.is_open()).map(row).collect()
}

fn session(session: &SessionSummary) -> Row {
    let mut facts = Vec::new();
    let agent = commit::agent(&session.agent, session.model.as_deref());
    if agent != "unknown" {
        facts.push(agent);
    }
    facts.push(counted(session.commits.len(), "commit"));
    facts.extend(session.agent_lines.map(|lines| counted(lines, "line")));
    facts.extend(session.usage.as_ref().map(|usage| usage.summary()));
    let facts = format!("{}: {}", session.id, facts.join(", "));
    let intents: Vec<_> = session.intents.iter().filter(|it| *it != WITHHELD).cloned().collect();
    if intents.is_empty() {
        Row::prose(Tone::Faint, "session", &facts, "")
    } else {
        Row::prose(Tone::Faint, "session", &intents.join("; "), &facts)
    }
}

fn change(CommitChange { account, by_agent, .. }: &CommitChange) -> Row {
    let (tone, label) = match (by_agent, account.is_recorded()) {
        (false, _) => (Tone::Faint, "person"),
        (true, true) => (Tone::Plain, "agent"),
        (true, false) => (Tone::Doubtful, "no record"),
    };
    let review = match &account.review {
        Some(review) if review.same_patch => " (self-reviewed)",
        Some(_) => " (changed since its self-review)",
        None => "",
    };
    Row::prose(tone, label, &format!("{} {}{review}", account.commit.short(), account.subject), "")
}
