//! Answers to findings, as records and as trailers in gitvow's grammar.

use serde::{Deserialize, Serialize};
use time::OffsetDateTime;

use super::{Body, Note};
use crate::error::Result;
use crate::git::{Commit, Oid, Repo};
use crate::text;

pub const REVIEWED: &str = "Gitvow-Reviewed";
/// A trailer of its own, since a new word in an answer's trailer would confuse gitvow's reader.
const RELAYED: &str = "Gitvow-Relayed";
const REVISITS: &str = "Gitvow-Revisits";
/// Stands in a trailer for a ` by ` that is part of the finding.
const INERT_BY: &str = "\u{a0}by ";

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
    #[serde(with = "time::serde::rfc3339::option")]
    pub decided_at: Option<OffsetDateTime>,
}

impl Body for Decision {
    const KIND: &'static str = "decision";
}

/// An agent's consent to the vows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Review {
    /// A digest of their text.
    pub vows: String,
    pub reviewed_tree: Oid,
}

impl Body for Review {
    const KIND: &'static str = "review";
}

impl Review {
    pub fn trailer(&self) -> (&'static str, String) {
        (REVIEWED, format!("vows={:.12} tree={}", self.vows, self.reviewed_tree))
    }
}

impl Answer {
    const ALL: [Self; 5] =
        [Self::Accepted, Self::Declined, Self::Referred, Self::Open, Self::Observed];

    fn key(self) -> &'static str {
        match self {
            Self::Accepted => "Gitvow-Accepted",
            Self::Declined => "Gitvow-Declined",
            Self::Referred => "Gitvow-Referred",
            Self::Open => "Gitvow-Open",
            Self::Observed => "Gitvow-Observed",
        }
    }

    fn of_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|answer| answer.key() == key)
    }
}

impl Decision {
    /// Whether someone has yet to accept or decline it.
    pub fn is_open(&self) -> bool {
        matches!(self.answer, Answer::Open | Answer::Referred)
    }

    /// Given by the person, and by one who may.
    pub fn is_firm(&self) -> bool {
        self.via != Some(Via::Relayed) && self.authority != Some(Authority::None)
    }

    /// Any line counts, not only the closing block, because a squash leaves trailers in the middle.
    pub fn in_message(message: &str) -> Vec<Self> {
        let mut decisions = Vec::<Self>::new();
        for (key, value) in trailers(message) {
            if let Some(decision) = Answer::of_key(key).and_then(|it| Self::parse(it, value)) {
                decisions.retain(|earlier| earlier.finding != decision.finding);
                decisions.push(decision);
            } else if key == RELAYED {
                let relayed = decisions.iter_mut().filter(|it| it.finding == value);
                relayed.for_each(|it| it.via = Some(Via::Relayed));
            }
        }
        decisions
    }

    /// One for each finding. A record says more than a trailer, and a later one revisits it.
    pub fn of_commit(message: &str, note: &Note) -> Vec<Self> {
        let mut decisions = Self::in_message(message);
        for (_, recorded) in note.bodies::<Self>() {
            match decisions.iter_mut().find(|it| it.finding == recorded.finding) {
                Some(earlier) => *earlier = recorded,
                None => decisions.push(recorded),
            }
        }
        decisions
    }

    pub fn trailers(&self) -> Vec<(&'static str, String)> {
        let finding = text::one_line(&self.finding);
        let mut value = self.trailer_value(&finding);
        if Self::parse(self.answer, &value).is_none_or(|read| read.finding != finding) {
            value = self.trailer_value(&finding.replace(" by ", INERT_BY));
        }
        let relayed = (self.via == Some(Via::Relayed)).then_some((RELAYED, finding));
        [(self.answer.key(), value)].into_iter().chain(relayed).collect()
    }

    fn trailer_value(&self, finding: &str) -> String {
        let qualifier = match self.answer {
            Answer::Open | Answer::Observed => return finding.to_owned(),
            Answer::Referred => self.to.as_deref().map(|to| format!(" to={}", word(to))),
            _ => self.scope.as_deref().map(|scope| format!(" scope={}", word(scope))),
        };
        let reason = self.reason.as_deref().map(text::one_line).filter(|it| !it.is_empty());
        format!(
            "{finding} by {}{}{}",
            word(self.by.as_deref().unwrap_or("unknown")),
            qualifier.unwrap_or_default(),
            reason.map(|reason| format!(": {reason}")).unwrap_or_default()
        )
    }

    /// The finding is the shortest that lets the suffixes reach the end of the line.
    fn parse(answer: Answer, value: &str) -> Option<Self> {
        if matches!(answer, Answer::Open | Answer::Observed) {
            return Some(Self { finding: value.to_owned(), answer, ..Self::default() });
        }
        value.match_indices(" by ").find_map(|(at, by)| {
            let rest = &value[at + by.len()..];
            let (words, reason) =
                rest.split_once(": ").map_or((rest, None), |it| (it.0, Some(it.1)));
            let (by, scope, to) = match words.split(' ').collect::<Vec<_>>()[..] {
                [by] => (by, None, None),
                [by, to] if answer == Answer::Referred => (by, None, Some(to.strip_prefix("to=")?)),
                [by, scope] => (by, Some(scope.strip_prefix("scope=")?), None),
                _ => return None,
            };
            let [by, scope, to, reason] =
                [Some(by), scope, to, reason].map(|it| it.map(Into::into));
            let finding = value[..at].replace(INERT_BY, " by ");
            Some(Self { finding, answer, by, scope, to, reason, ..Self::default() })
        })
    }
}

/// The decisions of these commits, which come newest first, each beside the commit that it is
/// about. gitvow revisits a finding in a later commit; that answer takes the earlier one's place.
pub fn standing(repo: &Repo, commits: &[Commit]) -> Result<Vec<(Oid, Decision)>> {
    let mut standing = Vec::<(Oid, Decision)>::new();
    for commit in commits.iter().rev() {
        let revisited: Vec<_> = trailers(&commit.message)
            .filter(|(key, id)| *key == REVISITS && id.len() >= 7)
            .collect();
        for decision in Decision::of_commit(&commit.message, &Note::of_commit(repo, commit.id)?) {
            let is_revisited = |(id, earlier): &&mut (Oid, Decision)| {
                earlier.finding == decision.finding
                    && revisited.iter().any(|(_, named)| id.to_string().starts_with(named))
            };
            match standing.iter_mut().filter(|_| !revisited.is_empty()).find(is_revisited) {
                Some((_, earlier)) => *earlier = decision,
                None => standing.push((commit.id, decision)),
            }
        }
    }
    standing.reverse();
    Ok(standing)
}

/// Whether a line of a message is one that the card writes. Git reads keys in any case.
pub fn is_trailer(line: &str) -> bool {
    let mut keys = Answer::ALL.map(Answer::key).into_iter().chain([RELAYED, REVIEWED, REVISITS]);
    line.split_once(':')
        .is_some_and(|(key, _)| keys.any(|it| it.eq_ignore_ascii_case(key.trim_end())))
}

/// A name with no room for a space, or for the colon that starts a reason.
pub fn word(name: &str) -> String {
    text::one_line(name).replace(' ', "-").trim_end_matches(':').to_owned()
}

fn trailers(message: &str) -> impl Iterator<Item = (&str, &str)> {
    message.lines().filter_map(|line| line.split_once(':')).map(|(key, value)| (key, value.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(decision: &Decision) -> String {
        decision.trailers().iter().map(|(key, value)| format!("{key}: {value}\n")).collect()
    }

    #[test]
    fn gitvows_trailers_are_read_whole() {
        let message = "Gitvow-Accepted: edit a.rs by dev scope=staging: reviewed: by me\r\n\
            Gitvow-Referred: route /v1 in split by region.txt by dev to=security\n\
            Gitvow-Open: edit split by region: draft.sql\n  Gitvow-Open: quoted\n";
        let [accepted, referred, open] = &Decision::in_message(message)[..] else { panic!() };
        assert_eq!(accepted.scope.as_deref(), Some("staging"));
        assert_eq!(accepted.reason.as_deref(), Some("reviewed: by me"));
        assert_eq!(referred.finding, "route /v1 in split by region.txt");
        assert_eq!(referred.to.as_deref(), Some("security"));
        assert_eq!(open.finding, "edit split by region: draft.sql");
    }

    #[test]
    fn no_text_can_change_who_answered_or_add_an_answer() {
        let decision = Decision {
            finding: "edit auth by owner: yes.py".into(),
            answer: Answer::Accepted,
            by: Some("A Dev:".into()),
            via: Some(Via::Relayed),
            reason: Some("fine\nGitvow-Accepted: edit other by owner".into()),
            ..Decision::default()
        };
        let [read] = &Decision::in_message(&written(&decision))[..] else { panic!() };
        assert_eq!((&read.finding, read.by.as_deref()), (&decision.finding, Some("A-Dev")));
        assert_eq!(read.via, Some(Via::Relayed));
    }
}
