//! The summary that a test runner prints for people, in output that may have been cut to a few lines.

use crate::base::words::{Openings, Words};
use crate::languages::reports::Results;

const PASSES: Words = Words("pass passed passing");
const FAILURES: Words = Words("fail failed failing failure failures error errors");
/// Where these are counted beside the failures, the rest passed.
const TOTALS: Words = Words("test tests run runs example examples");
const SKIPS: Words = Words("skip skipped pending todo ignored");
/// How many lines may follow the start of a closing count.
const CLOSING_LINES: usize = 12;
const GREEN_LINES: Openings = Openings(&["OK (", "Result: PASS", "BUILD SUCCESS"]);
const RED_LINES: Openings = Openings(&[
    "FAIL",
    "--- FAIL",
    "not ok",
    "Result: FAIL",
    "BUILD FAIL",
    "error: test failed",
    "error: could not compile",
    "make: ***",
]);

/// `None` if the output does not tell. Any sign of a failure outweighs those of a pass.
pub fn shows_pass(output: &str) -> Option<bool> {
    let output = without_colours(output);
    output.lines().filter_map(line_shows_pass).min()
}

/// The count with which any runner ends. It has to say how many passed, or how many of how many failed.
pub fn closing_count(output: &str) -> Option<Results> {
    let lines = output.lines().rev().filter(|line| !line.trim().is_empty()).take(CLOSING_LINES);
    let (mut passed, mut skipped, mut total, mut failed) = (None, None, None, 0);
    for line in lines.map(without_colours) {
        let counts = counts(line.trim());
        let sum_of = |names: Words| {
            let named = counts.iter().filter(|(name, _)| names.contains_in_any_case(name));
            named.map(|&(_, count)| count as usize).reduce(usize::saturating_add)
        };
        let [passes, failures, tests, skips] = [PASSES, FAILURES, TOTALS, SKIPS].map(sum_of);
        let rest =
            tests.zip(failures).map(|(all, red)| all.saturating_sub(red + skips.unwrap_or(0)));
        // By themselves, errors may be a linter's.
        if passes.or(tests).is_some() || line.to_lowercase().contains("fail") {
            failed = failed.max(failures.unwrap_or(0));
        }
        passed = passed.or(passes).or(rest);
        skipped = skipped.or(skips);
        total = total.or(sum_of(Words("total"))).or(tests);
    }
    let (passed, skipped) = (passed?, skipped.unwrap_or(0));
    let cut_short = total.is_some_and(|total| total > passed + failed + skipped);
    Some(Results {
        passed,
        failed,
        skipped,
        cut_short,
        is_a_closing_count: true,
        ..Results::default()
    })
}

fn line_shows_pass(line: &str) -> Option<bool> {
    let line = line.trim().trim_start_matches("[INFO] ").trim_start_matches("[ERROR] ");
    let opens_with = |openings: Openings| openings.0.iter().any(|it| line.starts_with(it));
    if opens_with(RED_LINES) {
        return Some(false);
    }
    // The second is Go's line for a package.
    if line == "OK" || line.starts_with("ok  \t") || opens_with(GREEN_LINES) {
        return Some(true);
    }
    let counts = counts(line);
    let count_of = |names: Words| {
        let named = counts.iter().filter(|(name, _)| names.contains_in_any_case(name));
        named.map(|&(_, count)| count).max()
    };
    match (count_of(FAILURES), count_of(PASSES), count_of(TOTALS)) {
        (Some(1..), ..) => Some(false),
        (_, Some(1..), _) | (Some(0), None, Some(1..)) => Some(true),
        _ => None,
    }
}

/// From `3 passed, 1 failed`, `Failures: 0, Errors: 2` or `# fail 1`.
fn counts(line: &str) -> Vec<(&str, u32)> {
    // These name one test, whose title may hold any words.
    if line.starts_with(['✓', '✔']) || line.starts_with("ok ") {
        return Vec::new();
    }
    let mut counts = Vec::new();
    for part in line.split([',', ';', '|']) {
        let words: Vec<_> = part.split_whitespace().collect();
        for (index, word) in words.iter().enumerate() {
            let Ok(count) = word.parse() else { continue };
            let before = index.checked_sub(1).map(|index| words[index]);
            let is_an_outcome = |word: &str| {
                [PASSES, FAILURES].iter().any(|it| it.contains(word.trim_end_matches(['.', '!'])))
            };
            let name = match words[index + 1..] {
                [next, ..] if next.ends_with(':') && before.is_some_and(|it| it.ends_with(':')) => {
                    before
                }
                ["test" | "tests", outcome, ..]
                    if is_an_outcome(outcome) && before != Some("of") =>
                {
                    Some(outcome)
                }
                [next, ..] => Some(next),
                [] => before,
            };
            counts.extend(name.map(|name| (name.trim_end_matches([':', '.', '!']), count)));
        }
    }
    counts
}

fn without_colours(output: &str) -> String {
    let mut parts = output.split("\x1b[");
    let start = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once('m').map_or(part, |(_, text)| text));
    std::iter::once(start).chain(rest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runners_summary_is_read() {
        for green in [
            "....\n===== 4 passed, 1 xfailed, 2 warnings in 0.12s =====",
            "\x1b[32m4 passed\x1b[0m in 0.12s",
            "Ran 3 tests in 0.001s\n\nOK",
            "test result: ok. 7 passed; 0 failed; 0 ignored\ntest result: ok. 0 passed; 0 failed",
            "ok  \texample.com/shop\t0.01s",
            "Tests:       5 passed, 5 total",
            "  ✓ shows 3 errors\n  12 passing (9ms)",
            "# tests 2\n# pass 2\n# fail 0",
            "9 examples, 0 failures",
            "[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 0",
        ] {
            assert_eq!(shows_pass(green), Some(true), "{green}");
        }
        for red in [
            "===== 1 failed, 3 passed in 0.12s =====",
            "3 passed, 1 error in 0.12s",
            "FAILED (failures=1)",
            "test result: ok. 7 passed; 0 failed\nerror: test failed, to rerun pass `--lib`",
            "ok  \texample.com/shop\t0.01s\nFAIL",
            " Tests  1 failed | 4 passed (5)",
            "  12 passing (9ms)\n  1 failing",
            "ℹ pass 1\nℹ fail 1",
            "Tests run: 4, Failures: 0, Errors: 2, Skipped: 0",
        ] {
            assert_eq!(shows_pass(red), Some(false), "{red}");
        }
        for silent in ["", "collected 40 items", "no tests ran in 0.01s", "ok 1 - adds", "0 passed"]
        {
            assert_eq!(shows_pass(silent), None, "{silent}");
        }
    }

    #[test]
    fn a_closing_count_is_read_whatever_the_runner() {
        let read = |output| {
            closing_count(output).map(|it| (it.passed, it.failed, it.skipped, it.cut_short))
        };
        for (output, expected) in [
            (
                "a (5 / 5)\n\n  Total:  9\n  Passed: 9\n  Skipped: 1\n  Duration: 3ms",
                (9, 0, 1, false),
            ),
            ("Total: 9 Passed: 7", (7, 0, 0, true)),
            ("  12 passing (9ms)\n  1 failing", (12, 1, 0, false)),
            ("3 passed, 0 failed\nlint: 2 errors", (3, 0, 0, false)),
            ("9 tests, 20 assertions, 1 failure, 2 errors, 1 skipped", (5, 3, 1, false)),
            ("All 4 tests passed!", (4, 0, 0, false)),
        ] {
            assert_eq!(read(output), Some(expected), "{output}");
        }
        let early = format!("3 passed\n{}", "more\n".repeat(CLOSING_LINES));
        for demo in
            ["a demo", "OK", "Total: 3\n0 errors", "running 3 tests", "3 of 5 tests passed", &early]
        {
            assert_eq!(read(demo), None, "{demo}");
        }
    }
}
