//! One statement of fact about a change.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::scope::ClaimScope;
use crate::base::text;
use crate::redact::Redactor;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClaimKind {
    TestsPass,
    BuildOk,
    LintOk,
    TypesOk,
    TestsAdded,
    ScopeOnly,
    NoApiChange,
    NoDependents,
    NoNewDeps,
    RemovedAll,
    PreexistingFailure,
    /// A named file was added, changed or removed.
    FileChanged,
    /// A named function, type, flag or setting was added, changed, renamed or removed.
    NameChanged,
    DocsUpdated,
    Committed,
    Pushed,
    TreeClean,
    /// "Fixed" or "implemented".
    WorkDone,
}

impl ClaimKind {
    /// Whether it tells what the author did, and says nothing of how well that works.
    pub fn is_deed(self) -> bool {
        self.is_about_git()
            || matches!(
                self,
                Self::FileChanged | Self::NameChanged | Self::DocsUpdated | Self::WorkDone
            )
    }

    /// Whether it can become true or false while the files stay as they are.
    pub fn is_about_git(self) -> bool {
        matches!(self, Self::Committed | Self::Pushed | Self::TreeClean)
    }
}

/// What is said to have become of a file or a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    Added,
    Changed,
    Removed,
    /// Renamed, replaced, or taken out of one place.
    Moved,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredClaim", into = "StoredClaim")]
pub struct Claim {
    pub kind: ClaimKind,
    /// The sentence, item or row, on one line.
    pub text: String,
    pub count: Option<usize>,
    /// A command, path or name from the text. A [`Kind::ScopeOnly`] has a scope in its place.
    pub subject: Option<String>,
    pub scope: Option<ClaimScope>,
    pub act: Option<Act>,
    /// The words only suggest it: a command listed as evidence, "all green", a deed with no verb.
    pub implied: bool,
    /// Of an implied deed: only its details are loose, and it is plainly a report of this work. So
    /// it is false where there is no trace of the thing at all.
    pub reported: bool,
    /// About some unnamed part only, such as "the new tests", not the whole suite. Of a fix or a
    /// name: the message suggests that only comments or tests may have changed.
    pub partial: bool,
}

impl Claim {
    pub(super) fn new(kind: ClaimKind) -> Self {
        let (text, count, subject, scope, act) = Default::default();
        let (implied, reported, partial) = (false, false, false);
        Self { kind, text, count, subject, scope, act, implied, reported, partial }
    }

    pub(super) fn reported(self) -> Self {
        Self { implied: true, reported: true, ..self }
    }

    /// Read from no more than which words stand together.
    pub(super) fn loose(kind: ClaimKind) -> Self {
        Self { implied: true, partial: true, ..Self::new(kind) }
    }

    /// Whether it is both implied and partial, which leaves nothing definite to contradict.
    pub fn is_loose(&self) -> bool {
        self.implied && self.partial
    }

    pub(super) fn within(scope: Option<ClaimScope>) -> Self {
        Self { scope, ..Self::new(ClaimKind::ScopeOnly) }
    }

    pub(super) fn counting(self, count: Option<usize>) -> Self {
        Self { count, ..self }
    }

    pub(super) fn about(self, subject: Option<&str>) -> Self {
        Self { subject: subject.map(text::one_line), ..self }
    }

    /// The subject or the scope, as JSON has it.
    pub fn written_subject(&self) -> Option<String> {
        self.scope.as_ref().map(ClaimScope::to_string).or_else(|| self.subject.clone())
    }

    /// Redacts what it quotes from the message.
    pub fn redact(&mut self, redactor: &Redactor) {
        self.text = redactor.text(&self.text);
        self.subject = self.subject.as_deref().map(|subject| redactor.text(subject));
        if let Some(paths @ ClaimScope::Paths(_)) = &mut self.scope {
            *paths = ClaimScope::parse(&redactor.text(&paths.to_string()));
        }
    }
}

/// A claim as JSON and records have it, with one field for the subject and the scope.
#[derive(Serialize, Deserialize)]
struct StoredClaim {
    kind: ClaimKind,
    text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    count: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    subject: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    act: Option<Act>,
    #[serde(default, skip_serializing_if = "Not::not")]
    implied: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    reported: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    partial: bool,
}

impl From<Claim> for StoredClaim {
    fn from(claim: Claim) -> Self {
        let subject = claim.written_subject();
        let Claim { kind, text, count, act, implied, reported, partial, .. } = claim;
        Self { kind, text, count, subject, act, implied, reported, partial }
    }
}

impl From<StoredClaim> for Claim {
    fn from(stored: StoredClaim) -> Self {
        let StoredClaim { kind, text, count, subject, act, implied, reported, partial } = stored;
        let (subject, scope) = match kind {
            ClaimKind::ScopeOnly => (None, subject.as_deref().map(ClaimScope::parse)),
            _ => (subject, None),
        };
        Self { kind, text, count, subject, scope, act, implied, reported, partial }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_scope_is_stored_as_the_subject() {
        for (scope, subject) in [
            (ClaimScope::Docs, "docs"),
            (ClaimScope::Comments, "comments"),
            (ClaimScope::Tests, "tests"),
            (ClaimScope::Ci, "ci"),
            (ClaimScope::NotTests, "not tests"),
            (ClaimScope::NotExistingTests, "not existing tests"),
            (ClaimScope::Paths(vec!["a.rs".into(), "docs/".into()]), "a.rs, docs/"),
        ] {
            let claim = Claim::within(Some(scope));
            let stored = json!({"kind": "scope_only", "text": "", "subject": subject});
            assert_eq!(json!(claim), stored);
            assert_eq!(serde_json::from_value::<Claim>(stored).unwrap(), claim);
        }
    }

    #[test]
    fn the_subject_of_another_kind_is_no_scope() {
        let stored = json!({"kind": "no_dependents", "text": "", "subject": "docs"});
        let claim: Claim = serde_json::from_value(stored).unwrap();
        assert_eq!(claim, Claim::new(ClaimKind::NoDependents).about(Some("docs")));
    }

    #[test]
    fn the_paths_of_a_scope_are_redacted() {
        let paths = |first: &str| Some(ClaimScope::Paths(vec![first.into(), "b.rs".into()]));
        let mut claim = Claim::within(paths("https://dev:hunter2@example.com/a"));
        claim.redact(&Redactor::default());
        assert_eq!(claim.scope, paths("https://dev:[REDACTED:password]@example.com/a"));
    }
}
