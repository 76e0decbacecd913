//! A failure counts against the code only on positive evidence. Any other gets an excuse.

use super::blame::Blame;
use super::sandbox_failure::{Excuse, SandboxLimits, not_installed};
use crate::languages::checks::{Check, Purpose};
use crate::languages::reports::TestResult;
use crate::verify::{OnBase, SessionTests};

/// What is known around the failures of one run.
pub(super) struct Circumstances<'a> {
    pub check: &'a Check,
    pub limits: SandboxLimits<'a>,
    pub blame: Blame<'a>,
    /// Only if the run is of the tests, on the session's own tree.
    pub session: Option<&'a SessionTests>,
    /// Whether the run told of any test.
    pub has_results: bool,
}

impl Circumstances<'_> {
    /// `test` is `None` for the command as a whole.
    pub fn excuse(
        &self,
        test: Option<&TestResult>,
        output: &str,
        on_base: OnBase,
    ) -> Option<Excuse> {
        let Self { check, limits, blame, .. } = self;
        let is_suite = check.purpose == Purpose::Test;
        let saw_it_pass = self.session.is_some_and(|it| it.saw_it_pass);

        if let Some(excuse) = limits.proven(output) {
            return Some(excuse);
        }
        // A launcher may refuse to start until what the change declares is installed.
        if blame.changes_a_manifest
            && !self.has_results
            && let Some(excuse) = not_installed(output)
        {
            return Some(excuse);
        }
        if on_base == OnBase::Passes {
            // The change may be what first makes it need a service or a variable.
            return if saw_it_pass { limits.likely(output, true) } else { None };
        }
        if let Some(excuse) = limits.likely(output, on_base == OnBase::Absent) {
            return Some(excuse);
        }
        if !saw_it_pass && blame.does_not_build(output, on_base) {
            return None;
        }
        let is_asserted = test.is_some_and(|test| blame.fails_an_assertion(test));
        if on_base == OnBase::Absent && is_asserted {
            return None;
        }
        if let Some(excuse) = not_installed(output) {
            return Some(excuse);
        }
        let saw_it_fail = self.session.is_some_and(|it| it.saw_it_fail);
        if !saw_it_fail && let Some(excuse) = limits.named_by_code(output) {
            return Some(excuse);
        }
        if saw_it_pass {
            return Some(limits.seen_passing());
        }
        let is_shown =
            is_asserted || saw_it_fail || (!is_suite && blame.finds_fault_with_a_file(output));
        let has_started = self.has_results || !check.reports_tests();
        (!is_shown).then(|| limits.unexplained(output, has_started))
    }
}
