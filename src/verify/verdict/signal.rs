//! Something worth knowing that no claim need be about.

use std::ops::Not;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::text;
use crate::code::Place;
use crate::record::decision::FindingId;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signal {
    pub kind: SignalKind,
    pub why: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(flatten)]
    pub line: Option<Line>,
    #[serde(flatten)]
    pub weight: Weight,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<FindingId>,
    /// The id of the promise that it is about.
    #[serde(skip)]
    pub promise: Option<String>,
    /// A digest of the function or literal that it is about, which tells it from others in its file.
    #[serde(skip)]
    pub cause: Option<String>,
    /// That of the suite whose test it is about.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub folder: String,
}

/// `docs/verify.md` says what each means.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SignalKind {
    // From the head's own tests.
    Regression,
    AlreadyFailing,
    NewTestFails,
    FlakyTest,
    NotReplayed,
    OverBudget,
    NoCoverage,
    NothingChecked,
    OtherCommand,

    // From the tests of one tree on the code of the other.
    OldTestFails,
    OldTestStillFails,
    OldTestsUnknown,
    FailingTestEdited,
    ExpectationChanged,
    LostTest,
    ReplacedTest,
    NewTestSkipped,
    NewTestPassesOnBase,
    LoweredGate,

    // From the tests with some of the change taken out.
    UnnoticedChange,
    UntestedChange,

    // From the diff alone.
    TestCannotFail,
    EditedAssertion,
    CannedAnswer,
    SpecialCase,
    Stub,
    HollowBody,
    SwallowedError,
    CatchAll,
    TestDetection,
    AlwaysEqual,
    Suppression,

    // From a run without what only this checkout has.
    IgnoredFile,
    UndeclaredPackage,
    LeftOutFile,
    DirtySubmodule,

    // From the agent's session.
    TestsNotRun,
    TestsFiltered,
    StatusHidden,
    LastRunFailed,
    EditedAfterTests,

    // From the promises.
    BrokenPromise,
    FailingPromise,
    UncheckedPromise,
    WeakenedPromise,

    // Findings that no replay gives.
    PathRule,
    Secret,
    FalseClaim,

    // From CI.
    CiFailed,
    CiStale,
    CiUnknown,

    /// This version gives none. It is how a later version's new kind reads.
    #[serde(untagged)]
    Other(String),
}

impl SignalKind {
    /// "lost test".
    pub fn words(&self) -> String {
        text::label(self).replace('_', " ")
    }

    /// Lower for a graver one.
    pub fn rank(&self) -> u8 {
        match self {
            Self::Secret => 0,
            Self::Regression | Self::NewTestFails | Self::BrokenPromise => 1,
            Self::OldTestStillFails | Self::OldTestFails => 2,
            Self::WeakenedPromise => 4,
            Self::PathRule => 5,
            _ => 3,
        }
    }

    /// "3 open findings: regression, lost test ×2", from the kind of each.
    pub fn tally<'a>(kinds: impl IntoIterator<Item = &'a Self>) -> Option<String> {
        let mut counts = Vec::<(&Self, usize)>::new();
        for kind in kinds {
            match counts.iter_mut().find(|(known, _)| *known == kind) {
                Some((_, count)) => *count += 1,
                None => counts.push((kind, 1)),
            }
        }
        let all = counts.iter().map(|(_, count)| count).sum();
        let words = |&(kind, count): &(&Self, usize)| match count {
            1 => kind.words(),
            _ => format!("{} ×{count}", kind.words()),
        };
        let kinds: Vec<_> = counts.iter().map(words).collect();
        (all > 0).then(|| format!("{}: {}", text::counted(all, "open finding"), kinds.join(", ")))
    }

    /// Whether it says that a test no longer checks what it did.
    pub fn is_about_a_changed_test(&self) -> bool {
        use SignalKind::{
            ExpectationChanged, FailingTestEdited, LostTest, OldTestFails, OldTestStillFails,
            TestCannotFail,
        };
        matches!(
            self,
            OldTestFails
                | OldTestStillFails
                | FailingTestEdited
                | ExpectationChanged
                | LostTest
                | TestCannotFail
        )
    }

    /// Whether it says that a pass needs something which no clone has.
    pub fn is_about_the_checkout(&self) -> bool {
        use SignalKind::{DirtySubmodule, IgnoredFile, LeftOutFile, UndeclaredPackage};
        matches!(self, IgnoredFile | UndeclaredPackage | LeftOutFile | DirtySubmodule)
    }

    /// Whether the diff alone can never show it.
    pub fn needs_a_run(&self) -> bool {
        use SignalKind::{
            AlwaysEqual, CannedAnswer, LostTest, NewTestSkipped, Secret, Stub, SwallowedError,
            TestCannotFail, TestDetection,
        };
        !matches!(
            self,
            AlwaysEqual
                | CannedAnswer
                | LostTest
                | NewTestSkipped
                | Secret
                | Stub
                | SwallowedError
                | TestCannotFail
                | TestDetection
        )
    }
}

/// What a signal alone does to the status. The heaviest sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "WeightInJson", into = "WeightInJson")]
pub enum Weight {
    /// It makes it "review required".
    Review,
    /// It makes it "insufficient evidence".
    Unknown,
    Note,
}

/// A line of the signal's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// From 1.
    #[serde(rename = "line")]
    pub number: usize,
    /// It is a line of the base's file and not of the head's, as that of a deleted test is.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub in_base: bool,
}

impl Line {
    pub fn of_head(number: usize) -> Self {
        Self { number, in_base: false }
    }

    pub fn of_base(number: usize) -> Self {
        Self { number, in_base: true }
    }
}

impl Signal {
    pub fn new(weight: Weight, kind: SignalKind, why: impl Into<String>) -> Self {
        Self {
            kind,
            why: why.into(),
            test: None,
            path: None,
            line: None,
            weight,
            finding: None,
            promise: None,
            cause: None,
            folder: String::new(),
        }
    }

    pub fn note(kind: SignalKind, why: impl Into<String>) -> Self {
        Self::new(Weight::Note, kind, why)
    }

    pub fn doubt(kind: SignalKind, why: impl Into<String>) -> Self {
        Self::new(Weight::Unknown, kind, why)
    }

    pub fn review(kind: SignalKind, why: impl Into<String>) -> Self {
        Self::new(Weight::Review, kind, why)
    }

    /// What the forge's CI says is for the forge to clear.
    pub fn is_a_finding(&self) -> bool {
        self.weight == Weight::Review && self.kind != SignalKind::CiFailed
    }

    pub fn about(self, test: Option<&str>) -> Self {
        Self { test: test.map(str::to_owned), ..self }
    }

    pub fn caused_by(self, name: &str) -> Self {
        Self { cause: Some(text::digest(name)), ..self }
    }

    pub fn at(self, path: &Path) -> Self {
        Self { path: Some(path.to_string_lossy().into_owned()), ..self }
    }

    pub fn at_line(self, path: &Path, line: Option<Line>) -> Self {
        Self { line, ..self.at(path) }
    }

    pub fn in_head(self, place: &Place) -> Self {
        self.at_line(&place.path, Some(Line::of_head(place.line)))
    }

    pub fn in_base(self, place: &Place) -> Self {
        self.at_line(&place.path, Some(Line::of_base(place.line)))
    }
}

#[derive(Serialize, Deserialize)]
struct WeightInJson {
    needs_review: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    inconclusive: bool,
}

impl From<Weight> for WeightInJson {
    fn from(weight: Weight) -> Self {
        Self { needs_review: weight == Weight::Review, inconclusive: weight == Weight::Unknown }
    }
}

impl From<WeightInJson> for Weight {
    fn from(flags: WeightInJson) -> Self {
        if flags.needs_review {
            Self::Review
        } else if flags.inconclusive {
            Self::Unknown
        } else {
            Self::Note
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_stored_as(signal: Signal, json: &str) {
        assert_eq!(serde_json::to_string(&signal).unwrap(), json);
        assert_eq!(serde_json::from_str::<Signal>(json).unwrap(), signal);
    }

    #[test]
    fn a_weight_is_stored_as_two_flags() {
        assert_stored_as(
            Signal::review(SignalKind::LostTest, "w").about(Some("t")).at(Path::new("p")),
            r#"{"kind":"lost_test","why":"w","test":"t","path":"p","needs_review":true}"#,
        );
        assert_stored_as(
            Signal::doubt(SignalKind::NotReplayed, "w"),
            r#"{"kind":"not_replayed","why":"w","needs_review":false,"inconclusive":true}"#,
        );
        assert_stored_as(
            Signal::note(SignalKind::CiStale, "w"),
            r#"{"kind":"ci_stale","why":"w","needs_review":false}"#,
        );
    }

    #[test]
    fn a_line_is_the_heads_unless_it_says_otherwise() {
        let place = Place { path: "p".into(), line: 7 };
        assert_stored_as(
            Signal::note(SignalKind::Suppression, "w").in_head(&place),
            r#"{"kind":"suppression","why":"w","path":"p","line":7,"needs_review":false}"#,
        );
        assert_stored_as(
            Signal::review(SignalKind::LostTest, "w").in_base(&place),
            r#"{"kind":"lost_test","why":"w","path":"p","line":7,"in_base":true,"needs_review":true}"#,
        );
    }

    #[test]
    fn a_later_versions_kind_keeps_its_name_and_its_weight() {
        assert_stored_as(
            Signal::review(SignalKind::Other("from_the_future".into()), "w"),
            r#"{"kind":"from_the_future","why":"w","needs_review":true}"#,
        );
    }
}
