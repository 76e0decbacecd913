//! New tests that are switched off, or expected to fail, from the start.

use super::found::Hollow;
use crate::base::words::Words;
use crate::code::shapes::words;
use crate::code::source_file::SourceFile;
use crate::code::{Change, only_comments_changed};
use crate::languages::syntax::Test;

/// By these, a reason or a test's name says that the test works, and is run another way.
const RUN_ELSEWHERE: Words = Words(
    "slow expensive long manual manually hand requires require needs network internet online live \
    integration e2e bench benchmark perf stress fuzz docker database hardware gpu root \
    credentials ignored only generate regenerate",
);

/// Of a test that the change added. The replay tells of any other skip, in a note.
pub(super) fn born_skipped(change: &Change, file: &SourceFile, test: &Test) -> Option<Hollow> {
    let marker = file.dialect.standing_skip(test)?;
    let reasons = marker.descendants().filter(|it| it.is(file.dialect.kinds().strings));
    let said = reasons.map(|it| it.text()).chain([test.own_name]);
    let is_run_elsewhere = said.flat_map(words).any(|it| RUN_ELSEWHERE.contains(&it));
    // It joins others that are run in some way of the project's own.
    let is_the_custom = change.base.read(&file.path).is_some_and(|it| it.contains(marker.text()));
    // With no change to the code, it only puts a known fault on record.
    let has_code = || change.sources().any(|it| only_comments_changed(change, it) != Some(true));
    let what = "is skipped or expected to fail from the start";
    (!is_run_elsewhere && !is_the_custom && has_code()).then(|| Hollow::test(test, what.to_owned()))
}
