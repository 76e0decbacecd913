//! The records of an answer to a finding, and of consent to the vows.

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};
use time::OffsetDateTime;

use super::id::FindingId;
use crate::base::text;
use crate::git::Oid;
use crate::record::Body;
use crate::redact::Redactor;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Accepted,
    Declined,
    Referred,
    /// Committed with no answer.
    #[default]
    Open,
    /// It needed none.
    Observed,
}

/// How an answer arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Via {
    /// The person ran the command, outside any agent.
    Terminal,
    /// The person confirmed it in the agent's client.
    Dialog,
    /// An agent said that the person had.
    Relayed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Authority {
    /// The policy names the person.
    Policy,
    /// The policy names nobody.
    CommitAccess,
    /// The policy names others.
    None,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Decision {
    pub finding: String,
    pub answer: Answer,
    pub by: Option<String>,
    /// `None` where only a trailer tells of the answer.
    pub via: Option<Via>,
    pub authority: Option<Authority>,
    pub scope: Option<String>,
    /// Whom it was referred to.
    pub to: Option<String>,
    pub reason: Option<String>,
    pub path: Option<String>,
    /// The content of `path` that the answer is about; `None` for a deletion.
    pub blob: Option<Oid>,
    /// For a finding of a verdict, in place of `blob`: a digest of the text that the answer is about,
    /// or empty if that is gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
    /// It is about the loss of a test that would still have passed, and lapses once that would fail.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub while_it_held: bool,
    /// Of `finding` and `path` as they were before redaction, for a finding about a file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finding_digest: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path_digest: Option<String>,
    #[serde(with = "time::serde::rfc3339::option")]
    pub decided_at: Option<OffsetDateTime>,
}

impl Body for Decision {
    const KIND: &'static str = "decision";
}

/// What a finding is about, as far as its text tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FindingText<'a> {
    /// `edit PATH`, or any finding that is stored with its path.
    File {
        path: &'a str,
    },
    /// `run PROGRAM SUBCOMMAND (REASON)`, perhaps with ` @ TARGET`.
    Command {
        reason: Option<&'a str>,
    },
    Other,
}

impl<'a> FindingText<'a> {
    /// What comes before the files that a command would lose.
    pub const FILES: &'static str = " @ files=";

    pub fn without_files(finding: &str) -> &str {
        finding.split_once(Self::FILES).map_or(finding, |(command, _)| command)
    }

    /// Whether an answer to the `earlier` is a precedent for the `later`, whatever files each was
    /// about. Earlier releases named the program alone.
    pub fn is_same_command(earlier: &str, later: &str) -> bool {
        let parts = |finding| Self::without_files(finding).strip_prefix("run ")?.split_once(" (");
        let (Some((earlier, earlier_rest)), Some((later, rest))) = (parts(earlier), parts(later))
        else {
            return false;
        };
        earlier_rest == rest && (earlier == later || later.split(' ').next() == Some(earlier))
    }

    /// From those two fields of a decision.
    pub fn parse(finding: &'a str, path: Option<&'a str>) -> Self {
        if let Some(path) = path.or(finding.strip_prefix("edit ")) {
            return Self::File { path };
        }
        let Some(command) = finding.strip_prefix("run ") else { return Self::Other };
        let without_target = command.split_once(") @ ").map_or(command, |(start, _)| start);
        let reason = without_target.rsplit_once(" (").map(|(_, end)| end.trim_end_matches(')'));
        Self::Command { reason }
    }
}

/// An agent's consent to the vows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Review {
    /// A digest of their text.
    pub vows: String,
    pub reviewed_tree: Oid,
    /// What the card warned of beside the vows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The findings that the card showed, and that no person had accepted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub open_findings: Vec<FindingId>,
}

impl Review {
    /// Whether the two are of the same vows and the same tree.
    pub fn is_same(&self, other: &Self) -> bool {
        self.vows == other.vows && self.reviewed_tree == other.reviewed_tree
    }
}

impl Body for Review {
    const KIND: &'static str = "review";
}

impl Decision {
    /// Equal for decisions on the same finding, however redaction has changed its text.
    pub fn identity(&self) -> String {
        self.finding_digest.clone().unwrap_or_else(|| text::digest(&self.finding))
    }

    pub fn id(&self) -> FindingId {
        FindingId::of_digest(&self.identity())
    }

    /// Equal for decisions on the same finding and the same content.
    pub fn question(&self) -> String {
        let content = self.content.clone().or(self.blob.map(String::from)).unwrap_or_default();
        text::digest(format!("{} {content}", self.identity()))
    }

    pub fn is_about(&self, finding: &str) -> bool {
        self.identity() == text::digest(finding)
    }

    pub fn is_about_a_command(&self) -> bool {
        let text = FindingText::parse(&self.finding, self.path.as_deref());
        matches!(text, FindingText::Command { .. })
    }

    /// Whether someone has yet to accept or decline it.
    pub fn is_open(&self) -> bool {
        matches!(self.answer, Answer::Open | Answer::Referred)
    }

    /// Given by the person, and by one who may.
    pub fn is_firm(&self) -> bool {
        self.via != Some(Via::Relayed) && self.authority != Some(Authority::None)
    }

    /// Whether it says no more than a trailer can, which anyone can type.
    pub fn is_a_bare_acceptance(&self) -> bool {
        self.answer == Answer::Accepted
            && self.via.is_none()
            && self.decided_at.is_none()
            && self.content.is_none()
            && self.blob.is_none()
    }

    /// For printing: one from a trailer has not passed the redactor. It keeps its id.
    pub fn mask(&mut self, redactor: &Redactor) {
        let finding = redactor.text(&self.finding);
        if finding != self.finding {
            self.finding_digest = Some(self.identity());
            self.finding = finding;
        }
        for text in [&mut self.by, &mut self.scope, &mut self.to, &mut self.reason] {
            *text = text.as_deref().map(|it| redactor.text(it));
        }
    }

    pub fn last_for_each_finding(decisions: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut latest = Latest::default();
        for decision in decisions {
            latest.push(decision);
        }
        latest.decisions
    }
}

/// Everything but the finding.
impl Display for Decision {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&text::label(self.answer))?;
        if let Some(by) = &self.by {
            write!(f, " by {by}")?;
        }
        if self.answer == Answer::Referred
            && let Some(to) = &self.to
        {
            write!(f, " to {to}")?;
        }
        if let Some(scope) = &self.scope {
            write!(f, " for {scope}")?;
        }
        if self.via == Some(Via::Relayed) {
            f.write_str(", as relayed by an agent")?;
        }
        if self.authority == Some(Authority::None) {
            f.write_str(", who is not one of the policy's authorities")?;
        }
        if let Some(reason) = &self.reason {
            write!(f, ": {reason}")?;
        }
        Ok(())
    }
}

/// The last decision on each finding, in the place of the first.
#[derive(Default)]
pub(super) struct Latest {
    pub decisions: Vec<Decision>,
    places: HashMap<String, usize>,
}

impl Latest {
    pub fn push(&mut self, decision: Decision) {
        let place = *self.places.entry(decision.identity()).or_insert(self.decisions.len());
        match self.decisions.get_mut(place) {
            Some(earlier) => *earlier = decision,
            None => self.decisions.push(decision),
        }
    }

    pub fn about(&mut self, finding: &str) -> Option<&mut Decision> {
        self.decisions.get_mut(*self.places.get(&text::digest(finding))?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_to_a_program_is_a_precedent_for_its_subcommands() {
        let later = "run git reset --hard (loses work) @ files=a.py";
        for (earlier, expected) in [
            ("run git (loses work)", true),
            ("run git reset --hard (loses work) @ files=b.py", true),
            ("run git clean -f (loses work)", false),
            ("run git (publishes)", false),
            ("run git (loses work) @ remote=origin", false),
            ("edit git (loses work)", false),
        ] {
            assert_eq!(FindingText::is_same_command(earlier, later), expected, "{earlier}");
        }
    }

    #[test]
    fn a_findings_text_says_what_it_is_about() {
        use FindingText::{Command, File, Other};
        for (finding, path, expected) in [
            ("edit a (b).rs", None, File { path: "a (b).rs" }),
            ("route /v1 in app.py", Some("app.py"), File { path: "app.py" }),
            ("run helm (deploys) @ context=eu (1)", None, Command { reason: Some("deploys") }),
            ("run eval $(x) (hides it)", None, Command { reason: Some("hides it") }),
            ("run a command that cannot be read", None, Command { reason: None }),
            ("weaken the promise a", None, Other),
        ] {
            assert_eq!(FindingText::parse(finding, path), expected, "{finding}");
        }
    }
}
