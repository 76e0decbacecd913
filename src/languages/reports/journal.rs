//! What reporters of our own write: `start`, a `TestResult` in JSON on each line, and `end`.

use super::{Results, TestResult};

/// `portable` takes this machine's paths out of a name.
pub fn read(journal: &str, portable: impl Fn(&str) -> String) -> Results {
    let tests = journal.lines().filter_map(|line| serde_json::from_str(line).ok());
    let mut tests: Vec<_> = tests
        .map(|it: TestResult| TestResult::with_output(portable(&it.name), it.outcome, &it.output))
        .collect();
    // They run in a random order.
    tests.sort_by(|a, b| a.name.cmp(&b.name));
    let count = |word| journal.lines().filter(|line| *line == word).count();
    Results { cut_short: count("start") > count("end"), ..tests.into_iter().collect() }
}
