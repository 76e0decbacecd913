//! One commit's account, for a terminal.

use serde::Serialize;

use super::finding::ShownFinding;
use super::{Page, Tone};
use crate::base::text::{self, counted};
use crate::notes::history::{Answered, CommitAccount, Evidence, SessionPart, SessionSource};
use crate::pull_request::ListedFinding;
use crate::record::Seal;
use crate::record::decision::{Answer, Authority, Decision, FindingId, Via};
use crate::session::authorship::MAX_FOLLOWED_FILES;
use crate::session::{Attribution, Author, Committer};
use crate::verify::Status;

pub(super) const UNRECORDED: &str =
    "Records that are missing may be on the remote. Get them with: git vow-notes fetch";

#[derive(Serialize)]
pub struct ShownCommit {
    #[serde(flatten)]
    pub account: CommitAccount,
    pub findings: Vec<ListedFinding>,
    /// Some of its records are still on the commits that it was made of.
    pub found_by_content: bool,
    /// The pull request that it came from, if none of that one's records were found.
    pub request: Option<u64>,
}

pub fn page(shown: &ShownCommit) -> Page {
    let ShownCommit { account, findings, .. } = shown;
    let mut page =
        Page::of(Tone::Strong, format!("{} {}", account.commit.short(), account.subject));
    for part in &account.sessions {
        add_session(page.gap(), part);
    }
    page.gap();
    if account.sessions.is_empty() {
        page.fact("session", "none on record");
    }
    add_missing_records(&mut page, shown);
    if account.damaged_lines > 0 {
        let lines = counted(account.damaged_lines, "line");
        page.row(Tone::Doubtful, "damaged", format!("{lines} of the note could not be read"));
    }
    for listed in findings {
        if let (None, Some(answer)) = (listed.obstacle, &listed.answer) {
            page.row(
                Tone::Good,
                "accepted",
                format!("{} {}", listed.id, text::one_line(&listed.summary)),
            );
            page.fact("", circumstances(answer)).fact("", listed.caveat().unwrap_or_default());
        } else {
            ShownFinding::of_listed(listed, None).add_to(&mut page);
            page.gap();
        }
    }
    for answered in &account.decisions {
        if findings.iter().all(|listed| listed.id != answered.decision.id()) {
            add_decision(&mut page, answered);
        }
    }
    if let Some(review) = &account.review {
        if review.stale {
            page.row(Tone::Faint, "self-review", "stale: the agent took the vows for another tree");
        } else {
            page.row(Tone::Good, "self-review", "the agent took the vows for this tree");
        }
        for warning in &review.warnings {
            page.row(Tone::Doubtful, "warned", warning);
        }
        for id in &review.open_findings {
            page.row(Tone::Doubtful, "warned", format!("finding {id} was open"));
        }
    }
    for (key, value) in &account.gitvow_trailers {
        page.fact("gitvow", format!("{}: {value}", key.trim_start_matches("Gitvow-")));
    }
    for evidence in &account.evidence {
        add_evidence(&mut page, evidence);
    }
    page
}

fn add_missing_records(page: &mut Page, shown: &ShownCommit) {
    let commit = shown.account.commit.short();
    if shown.found_by_content {
        page.fact("records", "found by content, on the commits that this one was made of");
        page.fact("to keep them", format!("git vow-notes carry {commit} && git vow-notes push"));
    }
    if let Some(number) = shown.request {
        let why = format!("Any records of pull request {number} may be on the remote");
        page.fact("next", format!("{why}. Get them with: git vow-notes carry --fetch {commit}"));
    } else if !shown.account.unrecorded.is_empty() {
        page.fact("next", UNRECORDED);
    }
}

fn add_session(page: &mut Page, SessionPart { id, source, record }: &SessionPart) {
    let step = if record.step > 0 { format!(", step {}", record.step) } else { String::new() };
    let session = text::one_line(&format!("{id}{step}"));
    let intent = record.intent.as_deref().unwrap_or_default();
    match source {
        SessionSource::Record => page.fact("session", session),
        SessionSource::Gitvow => page.fact("session", session + ", from gitvow's note"),
        SessionSource::Trailer => {
            let missing = "is named by a trailer, but its record is not on this commit";
            page.row(Tone::Doubtful, "session", format!("{session} {missing}"))
                .fact("intent", intent);
            return;
        }
    };
    let tool = |(tool, &calls): (&String, _)| match calls {
        0 => tool.clone(),
        _ => format!("{tool} ×{calls}"),
    };
    let committer = match record.committed_by {
        Committer::Agent => "",
        Committer::OtherAgent => "another session",
        Committer::Person => "a person",
        Committer::Unknown => "someone unknown",
    };
    let files: Vec<_> = record.files.iter().map(|path| text::one_line(path)).collect();
    page.fact("agent", agent(&record.agent, record.model.as_deref()))
        .fact("committed by", committer)
        .fact("intent", intent)
        .fact("plan", record.plan.as_deref().unwrap_or_default())
        .fact("tools", record.tools.iter().map(tool).collect::<Vec<_>>().join(", "))
        .fact("files", files.join("\n"))
        .fact("lines", record.attribution.as_ref().map(|it| it.summary()).unwrap_or_default())
        .fact("", record.attribution.as_ref().map(unfollowed).unwrap_or_default())
        .fact("spent so far", record.usage.as_ref().map(|it| it.summary()).unwrap_or_default());
    for permit in &record.permits {
        page.fact("allowed", permit.to_string());
    }
}

/// Unknown lines that no range accounts for were never followed.
fn unfollowed(attribution: &Attribution) -> String {
    let ranges = attribution.files.iter().flat_map(|file| &file.ranges);
    let unknown = ranges.filter(|it| it.author == Author::Unknown);
    let placed: usize =
        unknown.map(|it| it.to.saturating_sub(it.from) + 1).fold(0, usize::saturating_add);
    if placed >= attribution.unknown {
        return String::new();
    }
    format!("lines are not followed in a change to over {MAX_FOLLOWED_FILES} files")
}

fn add_decision(page: &mut Page, Answered { decision, stale, .. }: &Answered) {
    let id = decision.id();
    let finding = text::one_line(&format!("{id} {}", decision.finding));
    page.row(tone_of_answer(decision.answer), &text::label(decision.answer), finding);
    page.fact("", circumstances(decision));
    if *stale {
        page.row(Tone::Doubtful, "stale", "that answer was about other content");
    }
    if (decision.is_open() || !decision.is_firm()) && !decision.is_about_a_command() {
        page.fact("to accept", FindingId::accepting([&id], None));
    }
}

fn add_evidence(page: &mut Page, evidence: &Evidence) {
    let gist = &evidence.gist;
    let (tone, label) = weight(evidence);
    page.row(tone, label, format!("tree {}: {}", evidence.tree.short(), gist.summary));
    page.fact("differs in", evidence.differing.join(", ")).fact("seal", gist.seal.to_string());
    if gist.seal.is_verified() && evidence.unverified_records > 0 {
        let records = counted(evidence.unverified_records, "record");
        page.row(Tone::Doubtful, "unverified", format!("{records} on this tree, ignored"));
    }
}

pub(super) fn agent(name: &str, model: Option<&str>) -> String {
    model.map_or_else(|| name.to_owned(), |model| format!("{name} ({model})"))
}

fn weight(evidence: &Evidence) -> (Tone, &'static str) {
    if matches!(evidence.gist.seal, Seal::Unverified) {
        let is_red = !evidence.stale && evidence.gist.status == Some(Status::ReviewRequired);
        (if is_red { Tone::Bad } else { Tone::Doubtful }, "unverified")
    } else if evidence.stale {
        (Tone::Faint, "stale")
    } else {
        (evidence.gist.status.map_or(Tone::Faint, super::verdict::tone_of), "evidence")
    }
}

fn tone_of_answer(answer: Answer) -> Tone {
    match answer {
        Answer::Accepted => Tone::Good,
        Answer::Declined => Tone::Bad,
        Answer::Referred | Answer::Open => Tone::Doubtful,
        Answer::Observed => Tone::Faint,
    }
}

/// Who answered, how and why.
pub(super) fn circumstances(decision: &Decision) -> String {
    let via = decision.via.map(|via| match via {
        Via::Terminal => "in a terminal",
        Via::Dialog => "in the agent's dialog",
        Via::Relayed => "as relayed by the agent",
    });
    let outsider = decision.by.is_some() && decision.authority == Some(Authority::None);
    let parts = [
        decision.by.as_ref().map(|by| format!("by {by}")),
        outsider.then(|| "whom the policy does not name".into()),
        via.map(Into::into),
        decision.to.as_ref().map(|to| format!("to {to}")),
        decision.scope.as_ref().map(|scope| format!("for {scope} only")),
    ];
    let who = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    match &decision.reason {
        Some(reason) => text::one_line(&format!("{who}: {reason}")),
        None => text::one_line(&who),
    }
}
