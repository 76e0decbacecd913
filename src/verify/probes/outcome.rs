//! What a run without some code says, beside the same run with it.

use crate::languages::reports::{Outcome, TestResult};
use crate::replay::{Conclusion, Run};
use crate::verify::ProbeOutcome::{self, Broken, Noticed, Unnoticed};
use crate::verify::runs::{TestIndex, load_error};

/// For a run that came to its end.
pub fn of(run: &Run, usual: &Run) -> ProbeOutcome {
    let before = TestIndex::of([usual]);
    let has_failed = |test: &&TestResult| test.outcome == Outcome::Failed;
    let is_new = |test: &&TestResult| before.outcome_of(test) != Some(Outcome::Failed);
    let failures: Vec<_> = run.tests().iter().filter(has_failed).filter(is_new).collect();
    // A file that does not load fails under a name of its own, which no test had before.
    let has_run = |test: &&TestResult| {
        (before.outcome_of(test).is_some() || !before.names_a_pass)
            && !load_error::does_not_load(&test.output)
    };
    if !failures.is_empty() {
        return if failures.iter().any(has_run) { Noticed } else { Broken };
    }
    let unless_broken = if load_error::does_not_load(&run.output) { Broken } else { Noticed };
    match (&run.results, &usual.results) {
        // The code took its runner down with it.
        (Some(now), _) if now.cut_short => unless_broken,
        // A closing count is read only from a run that passed.
        (None, Some(then)) if then.is_a_closing_count && run.conclusion == Conclusion::Failed => {
            unless_broken
        }
        // Whatever the exit code, which may be about coverage.
        (Some(now), Some(then)) if now.passed >= then.passed => Unnoticed,
        (Some(now), _) if now.passed > 0 && run.conclusion == Conclusion::Failed => unless_broken,
        (None, None) if run.conclusion == Conclusion::Passed => Unnoticed,
        (None, None) => unless_broken,
        _ => Broken,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verify::testing::{run_of, run_that};

    #[test]
    fn only_a_test_that_passed_before_can_notice() {
        for (usual, now, expected) in [
            ("+a +b", "+a -b", Noticed),
            ("+a +b", "+a +b", Unnoticed),
            ("+a -b", "+a -b", Unnoticed),
            ("+a -b", "-a -b", Noticed),
            ("+a +b", "-test_file.py", Broken),
            ("+a +b", "+a ~b", Broken),
        ] {
            assert_eq!(of(&run_of(now), &run_of(usual)), expected, "{usual}, then {now}");
        }
    }

    #[test]
    fn code_that_does_not_build_says_nothing() {
        let failed = |output: &str| Run { output: output.into(), ..run_that(Conclusion::Failed) };
        let plain_pass = run_that(Conclusion::Passed);
        assert_eq!(of(&failed("1 != 2"), &plain_pass), Noticed);
        assert_eq!(of(&failed("error: could not compile `a`"), &plain_pass), Broken);
        assert_eq!(of(&failed("a.c:1: error: expected ';'"), &run_of("+a")), Broken);
    }
}
