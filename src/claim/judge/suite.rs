//! Judges "added N tests" and "that was already failing".

use super::{Ruling, contradicted, obstacle, some_of, supported, unknown};
use crate::claim::diff::Diff;
use crate::claim::inquiry::Finding;
use crate::claim::names::selects;
use crate::claim::{Failure, OnBase};
use crate::message::Claim;
use crate::source::{Role, TestChangeKind};
use crate::text::counted;

/// Macros and tables hide tests from the source, and a runner counts each case, so whichever
/// count is higher gets the benefit of the doubt.
pub(super) fn added(claim: &Claim, diff: &Diff, replayed: Option<&[String]>) -> Ruling {
    let written: Vec<_> = (diff.tests.iter().filter(|it| it.kind == TestChangeKind::Added))
        .map(|it| format!("{}::{}", it.place.path.display(), it.name))
        .collect();
    let lists = [&written[..], replayed.unwrap_or_default()];
    let meant =
        |test: &&String| claim.subject.as_deref().is_none_or(|subject| selects(subject, test));
    let most = |count: &dyn Fn(&[String]) -> usize| lists.map(count).into_iter().max().unwrap_or(0);
    let (found, in_all) = (most(&|it| it.iter().filter(meant).count()), most(&<[_]>::len));

    let edited = diff.tests.iter().any(|it| matches!(it.kind, TestChangeKind::Edited { .. }));
    let unread = diff.in_role(Role::Test).any(|path| crate::source::Language::of(path).is_none());
    let adds = format!("the change adds {}", counted(found, "test"));
    match claim.count.unwrap_or(1) {
        wanted if found >= wanted => supported(adds),
        wanted if in_all >= wanted => unknown(format!("{adds} by that name, of {in_all} in all")),
        _ if edited => unknown(format!("{adds}, and edits others, which may hold new cases")),
        _ if unread && replayed.is_none_or(<[_]>::is_empty) => {
            unknown(format!("{adds} that could be counted"))
        }
        _ => contradicted(adds),
    }
}

pub(super) fn already_failing(claim: &Claim, findings: &[Finding]) -> Ruling {
    let meant = |failure: &&Failure| {
        failure
            .test
            .as_deref()
            .zip(claim.subject.as_deref())
            .is_none_or(|(test, it)| selects(it, test))
    };
    let failures: Vec<_> = findings.iter().flat_map(|it| &it.failures).filter(meant).collect();
    let names = |wanted: &[OnBase]| {
        some_of(
            failures
                .iter()
                .filter(|it| it.is_certain() && wanted.contains(&it.on_base))
                .map(|it| it.name()),
        )
    };
    let old = failures.iter().filter(|it| it.on_base == OnBase::Fails).count();
    if claim.count.is_none_or(|count| old < count)
        && let Some(new) = names(&[OnBase::Passes, OnBase::Absent])
    {
        return contradicted(format!("{new} did not fail on the base"));
    }
    let obstacle = || findings.iter().find_map(|it| obstacle(it, 0));
    match (names(&[OnBase::Fails]), failures.first()) {
        (Some(old), _) => supported(format!("{old} failed on the base too")),
        (None, Some(failure)) => {
            unknown(format!("whether {} failed before could not be told", failure.name()))
        }
        (None, None) => {
            unknown(obstacle().unwrap_or("no such failure showed in the replay".into()))
        }
    }
}
