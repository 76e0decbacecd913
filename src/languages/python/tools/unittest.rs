//! The text that Python's unittest prints. It names passing tests only under `-v`.

use std::collections::HashMap;

use crate::base::words::Words;
use crate::languages::reports::{self, Outcome, Results, TestResult};

const HEAVY_RULE: &str = "======================================================================\n";
const LIGHT_RULE: &str = "----------------------------------------------------------------------\n";

/// `None` unless a run reached its closing lines.
pub fn read(output: &str) -> Option<Results> {
    let mut runs = Vec::new();
    let mut start = 0;
    for (end, closing) in output.match_indices(&format!("{LIGHT_RULE}Ran ")) {
        if let Some(totals) = totals(&output[end + closing.len()..]) {
            runs.push(read_run(&output[start..end], totals));
            start = end + closing.len();
        }
    }
    runs.into_iter().reduce(Results::merge)
}

struct Totals {
    ran: usize,
    skipped: usize,
}

/// Reads `3 tests in 0.1s`, a blank line, and `FAILED (failures=1, skipped=1)`.
fn totals(closing: &str) -> Option<Totals> {
    let mut lines = closing.lines();
    let ran = reports::count(lines.next()?.split_once(" test")?.0)?;
    let details = lines.nth(1)?.split(['(', ',', ')']);
    let counts = details.filter_map(|detail| detail.trim().split_once('='));
    let skips = counts.filter(|(label, _)| matches!(*label, "skipped" | "expected failures"));
    Some(Totals { ran, skipped: skips.filter_map(|(_, count)| reports::count(count)).sum() })
}

fn read_run(text: &str, Totals { ran, skipped }: Totals) -> Results {
    let mut blocks = text.split(HEAVY_RULE);
    let mut tests = Tests::default();
    let mut current = None;
    let mut subtests = 0;
    for line in blocks.next().unwrap_or_default().lines() {
        current = test_id(line).map(|id| tests.index(id)).or(current);
        let status = line.rsplit(" ... ").next().unwrap_or(line);
        if !status.starts_with("skipped ") && status != "expected failure" {
            continue;
        }
        let subtest = subtest_id(line).map(|id| tests.index(id));
        subtests += usize::from(subtest.is_some());
        if let Some(index) = subtest.or(current) {
            tests.list[index].outcome = Outcome::Skipped;
        }
    }
    for block in blocks {
        // Unexpected successes share one block, which has no trace.
        let mut trace = block.split_once(LIGHT_RULE).map(|(_, trace)| trace);
        let headings = block.lines().take_while(|line| !LIGHT_RULE.starts_with(line));
        for (kind, description) in headings.filter_map(|line| line.split_once(": ")) {
            if matches!(kind, "FAIL" | "ERROR" | "UNEXPECTED SUCCESS") {
                let index = tests.index(test_id(description).unwrap_or(description.to_owned()));
                let test = &mut tests.list[index];
                test.outcome = Outcome::Failed;
                test.output += trace.take().unwrap_or(kind);
            }
        }
    }
    let failures = tests.list.iter().filter(|test| test.outcome == Outcome::Failed);
    // A fixture that fails is reported, but is not among the tests that ran.
    let fixtures = failures.clone().filter(|test| fixture_owner(&test.name).is_some()).count();
    let failed = failures.count();
    // Nor is a subtest that was skipped.
    let passed = (ran + fixtures + subtests).saturating_sub(failed + skipped);
    Results { passed, failed, skipped, tests: tests.list, ..Results::default() }
}

/// The class or module, if a failure is in its set-up or tear-down.
pub fn fixture_owner(id: &str) -> Option<&str> {
    let (owner, method) = id.rsplit_once('.')?;
    Words("setUpClass tearDownClass setUpModule tearDownModule").contains(method).then_some(owner)
}

/// From `method (module.Class.method)`, or `method (module.Class)` before Python 3.11.
fn test_id(line: &str) -> Option<String> {
    let (method, rest) = line.split_once(" (")?;
    let (path, _) = rest.split_once(')')?;
    let dotted = |it: &str| it.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '.');
    if method.is_empty() || !dotted(method) || !dotted(path) {
        return None;
    }
    Some(if path.starts_with("unittest.loader.") {
        method.to_owned()
    } else if path.ends_with(&format!(".{method}")) {
        path.to_owned()
    } else {
        format!("{path}.{method}")
    })
}

/// From `  method (module.Class.method) (i=1) ... skipped`, as a case of its test.
fn subtest_id(line: &str) -> Option<String> {
    let (description, _) = line.strip_prefix("  ")?.split_once(" ... ")?;
    let (_, case) = description.split_once(") ")?;
    Some(format!("{}[{}]", test_id(description)?, case.trim_matches(['(', ')', '[', ']'])))
}

#[derive(Default)]
struct Tests {
    list: Vec<TestResult>,
    indices: HashMap<String, usize>,
}

impl Tests {
    fn index(&mut self, id: String) -> usize {
        *self.indices.entry(id).or_insert_with_key(|id| {
            self.list.push(TestResult::new(id, Outcome::Passed));
            self.list.len() - 1
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::reports::outline;

    #[test]
    fn docstrings_prints_subtests_and_old_pythons_are_read() {
        let output = format!(
            "test_a (m.T.test_a)\nSays hello ... hello\nok
test_b (m.T) ... skipped 'later'
test_c (m.T.test_c) ... \n  test_c (m.T.test_c) (i=1) ... FAIL
broken (unittest.loader._FailedTest.broken) ... ERROR\n
{HEAVY_RULE}FAIL: test_c (m.T.test_c) (i=1)\n{LIGHT_RULE}AssertionError: 1\n
{HEAVY_RULE}FAIL: test_c (m.T.test_c) (i=2)\n{LIGHT_RULE}AssertionError: 2\n
{HEAVY_RULE}ERROR: broken (unittest.loader._FailedTest.broken)\n{LIGHT_RULE}ImportError\n
{LIGHT_RULE}Ran 4 tests in 0.001s\n\nFAILED (failures=2, errors=1, skipped=1)\n"
        );
        let results = read(&output).unwrap();
        let expected =
            ["Passed m.T.test_a", "Skipped m.T.test_b", "Failed m.T.test_c", "Failed broken"];
        assert_eq!(outline(&results), expected);
        assert_eq!((results.passed, results.failed, results.skipped), (1, 2, 1));
        assert_eq!(results.tests[2].output, "AssertionError: 1\n\nAssertionError: 2\n\n");
    }

    #[test]
    fn a_skipped_subtest_leaves_its_parent_passed() {
        let output = format!(
            "test_a (m.T.test_a) ... \n  test_a (m.T.test_a) (i=1) ... skipped 'later'\n
{LIGHT_RULE}Ran 1 test in 0.001s\n\nOK (skipped=1)\n"
        );
        let results = read(&output).unwrap();
        assert_eq!(outline(&results), ["Passed m.T.test_a", "Skipped m.T.test_a[i=1]"]);
        assert_eq!((results.passed, results.skipped), (1, 1));
    }

    #[test]
    fn a_quiet_run_is_counted_and_an_unfinished_one_is_not() {
        let quiet = format!("...\n{LIGHT_RULE}Ran 3 tests in 0.0s\n\nOK\n");
        assert_eq!(read(&quiet).unwrap().passed, 3);
        assert_eq!(read("test_a (m.T.test_a) ... ok\n"), None);
    }
}
