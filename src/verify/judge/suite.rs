//! Judges "added N tests" and "that was already failing".

use std::path::Path;

use super::ruling::{Ruling, contradicted, supported, unchecked, unknown};
use crate::base::text::counted;
use crate::base::words::{Phrases, Words};
use crate::code::{self, Role, TestChangeKind};
use crate::languages::Files;
use crate::languages::checks::test_names::selects;
use crate::verify::claims::{Claim, words};
use crate::verify::diff::Diff;
use crate::verify::runs::CheckResult;
use crate::verify::tampering::Comparison;
use crate::verify::wording::some_of;
use crate::verify::{Failure, Judgement, OnBase};

/// By these, a message says that its new tests need its change.
const NEEDS_THE_CHANGE: Phrases = Phrases(&[
    "fails without",
    "fail without",
    "failed without",
    "fails before",
    "fail before",
    "failed before",
]);

const CASES: Words = Words("cases scenarios assertions examples");

pub(super) fn added(claim: &Claim, diff: &Diff, comparison: &Comparison) -> Ruling {
    let (judgement, adds) = count_added(claim, diff, &comparison.added);
    // "It is covered by tests" may well mean the old ones.
    if claim.is_loose() && judgement != Judgement::Supported {
        return unchecked(adds);
    }
    if judgement != Judgement::Supported || !NEEDS_THE_CHANGE.found_in(&claim.text.to_lowercase()) {
        return (judgement, adds);
    }
    match comparison.needs_the_change {
        Some(true) => supported(format!("{adds}, which the base's code does not pass")),
        Some(false) if claim.is_loose() => supported(adds),
        Some(false) => contradicted(format!("{adds}, which the base's code passes too")),
        None => unknown(format!("{adds}, which could not be tried on the base's code")),
    }
}

/// Macros and tables hide tests from the source, and a runner counts each case, so whichever
/// count is higher gets the benefit of the doubt. A new row of a table is a test too.
fn count_added(claim: &Claim, diff: &Diff, replayed: &[String]) -> Ruling {
    let tests = diff.added_tests().map(|it| format!("{}::{}", it.place.path.display(), it.name));
    let written: Vec<_> = tests.chain(code::added_rows(&diff.change())).collect();
    let count_meant = |tests: &[String]| tests.iter().filter(|test| means(claim, test)).count();
    let found = count_meant(&written).max(count_meant(replayed));
    let in_all = written.len().max(replayed.len());
    let claimed = claim.count.unwrap_or(1);

    let edits_tests = diff.tests.iter().any(|it| matches!(it.kind, TestChangeKind::Edited { .. }))
        || (in_all == 0 && diff.in_role(Role::Source).any(|path| edits_inline_tests(diff, path)));
    // A row of a table or a file of data may be a test, which only the runner can tell.
    let may_hide_some = diff.added_tests().any(|test| test.may_have_cases)
        || diff.in_role(Role::Test).any(|path| diff.tests.iter().all(|it| it.place.path != *path));
    let counts_cases = words(&claim.text).any(|word| CASES.contains(&word));
    let adds = format!("the change adds {}", counted(found, "test"));
    if found >= claimed {
        supported(adds)
    } else if in_all >= claimed {
        unknown(format!("{adds} by that name, of {in_all} in all"))
    } else if edits_tests {
        unknown(format!("{adds}, and edits others, which may hold new cases"))
    } else if may_hide_some && replayed.is_empty() {
        unknown(format!("{adds} that could be counted"))
    } else if counts_cases && found > 0 {
        unknown(format!("{adds}, which may check several cases"))
    } else if in_all == 0 && diff.in_role(Role::Ci).next().is_some() {
        unchecked(format!("{adds}, and the message may speak of a job of CI"))
    } else if claim.implied {
        unknown(format!("{adds}, and the message may speak of older ones"))
    } else {
        contradicted(adds)
    }
}

/// As with a macro that writes them.
fn edits_inline_tests(diff: &Diff, path: &Path) -> bool {
    let versions = diff.head.read(path).zip(diff.base.read(path));
    code::is_parsed(path)
        && versions.is_some_and(|(new, old)| code::with_test_parts(path, &new, &old).is_some())
}

pub(super) fn already_failing(claim: &Claim, results: &[CheckResult]) -> Ruling {
    let mut failures: Vec<_> = results.iter().flat_map(|result| &result.failures).collect();
    failures.retain(|failure| failure.test.as_deref().is_none_or(|test| means(claim, test)));

    // A claim that counts the old failures is not about any new ones beside them.
    let old = failures.iter().filter(|failure| failure.on_base == OnBase::Fails).count();
    if claim.count.is_none_or(|count| old < count)
        && let Some(new) = names_of_new(&failures)
    {
        return contradicted(format!("{new} did not fail on the base"));
    }
    // The message itself says that they fail outside the sandbox.
    let is_old = |it: &&&Failure| it.on_base == OnBase::Fails && !it.flaky;
    let steady = failures.iter().filter(is_old).filter(|it| it.known_excuse().is_none());
    if let Some(old) = some_of(steady.map(|failure| failure.name())) {
        return supported(format!("{old} failed on the base too"));
    }
    if let Some(failure) = failures.first() {
        return unknown(format!("whether {} failed before could not be told", failure.name()));
    }
    let obstacle = results.iter().find_map(CheckResult::obstacle);
    unknown(obstacle.as_deref().unwrap_or("no such failure showed in the replay"))
}

fn names_of_new(failures: &[&Failure]) -> Option<String> {
    let new = failures.iter().filter(|it| matches!(it.on_base, OnBase::Passes | OnBase::Absent));
    let certain = new.filter(|it| it.is_certain());
    some_of(certain.map(|failure| failure.name()))
}

fn means(claim: &Claim, test: &str) -> bool {
    claim.subject.as_deref().is_none_or(|subject| selects(subject, test))
}
