//! pytest's JUnit report, with names turned back into the node ids that pytest accepts.

use std::collections::HashMap;

use roxmltree::{Document, Node};

use crate::languages::checks::test_names::leaf;
use crate::languages::reports::{self, IN_FILE, Outcome, Results, TestResult, junit};

/// No path has more parts than this, and each one costs a look at the disk.
const MAX_PATH_PARTS: usize = 64;
const MAX_PREFIX_PARTS: usize = 4;

/// `is_file` says whether a path exists, counting from where pytest ran. `None` if it never did.
pub fn read(reports: &[String], output: &str, is_file: impl Fn(&str) -> bool) -> Option<Results> {
    let mut runs: Vec<_> = reports.iter().filter_map(|xml| read_report(xml, &is_file)).collect();
    let summarised = summary_failures(output);
    if runs.is_empty() && summarised.is_empty() {
        // The command may have sent the report elsewhere, so only a missing end is a fault.
        let started = output.contains("= test session starts =");
        let cut_short = started.then(|| Results { cut_short: true, ..Results::default() });
        return output.lines().rev().find_map(totals).or(cut_short);
    }
    // The reports' own names are random.
    runs.sort_by_cached_key(|tests| tests.first().map(|it| it.name.clone()));
    let mut tests = runs.concat();
    // In a script or a Makefile, only the last pytest leaves its report.
    if tests.iter().all(|test| test.outcome != Outcome::Failed) {
        tests.extend(summarised);
    }
    let mut results = Results::default();
    for test in tests {
        results.add(test);
    }
    Some(results)
}

/// The report calls a test skipped if one of its subtests was, and the closing line counts it as
/// passed. Where the tests that have subtests make up the difference, each passed but for a case.
pub fn tell_subtests_apart(
    results: &mut Results,
    output: &str,
    source_of: impl Fn(&str) -> Option<String>,
) {
    let Some(closing) = output.lines().rev().find_map(totals) else { return };
    let uncounted = closing.passed.saturating_sub(results.passed);
    if uncounted == 0 {
        return;
    }
    let mut parents: Vec<_> = results.tests.iter_mut().collect();
    parents.retain(|it| it.outcome == Outcome::Skipped && has_subtests(&it.name, &source_of));
    if parents.len() != uncounted {
        return;
    }
    let mut cases = Vec::new();
    for parent in parents {
        parent.outcome = Outcome::Passed;
        cases.push(TestResult::new(format!("{}[subtest]", parent.name), Outcome::Skipped));
    }
    results.passed += uncounted;
    results.tests.extend(cases);
}

fn has_subtests(test: &str, source_of: impl Fn(&str) -> Option<String>) -> bool {
    let source = test.split(IN_FILE).next().and_then(source_of).unwrap_or_default();
    let mut bodies = source.split("def test").skip(1);
    let start = format!("{}(", leaf(test).strip_prefix("test").unwrap_or_default());
    bodies.any(|body| body.starts_with(&start) && body.to_lowercase().contains("subtest"))
}

fn read_report(xml: &str, is_file: impl Fn(&str) -> bool) -> Option<Vec<TestResult>> {
    let document = Document::parse(xml).ok()?;
    let is_case = |node: &Node| node.has_tag_name("testcase") && node.has_attribute("name");
    let mut tests: Vec<TestResult> = Vec::new();
    let mut indices: HashMap<String, usize> = HashMap::new();
    for test in document.descendants().filter(is_case).map(|case| read_case(case, &is_file)) {
        match indices.get(&test.name) {
            // A test whose tear-down fails too is listed twice.
            Some(&index) if test.outcome == Outcome::Failed => {
                tests[index].outcome = Outcome::Failed;
                tests[index].output += &test.output;
            }
            Some(_) => {}
            None => {
                indices.insert(test.name.clone(), tests.len());
                tests.push(test);
            }
        }
    }
    Some(tests)
}

fn read_case(case: Node, is_file: impl Fn(&str) -> bool) -> TestResult {
    let class = case.attribute("classname").unwrap_or_default();
    let name = case.attribute("name").unwrap_or_default();
    junit::result(case, node_id(class, name, is_file))
}

/// pytest writes `a/b.py::C::t` as class `a.b.C` and name `t`, and a file that could not be
/// collected as name `a.b` alone. Only the files tell where the path ends.
fn node_id(class: &str, name: &str, is_file: impl Fn(&str) -> bool) -> String {
    let (dotted, name) = if class.is_empty() { (name, None) } else { (class, Some(name)) };
    let parts: Vec<_> = dotted.split('.').collect();
    // `--junit-prefix` comes before the path, and is all the class that an uncollected file has.
    let mut starts = 0..parts.len().min(MAX_PREFIX_PARTS + 1);
    let found = starts.find_map(|start| split_at_file(&parts[start..], &is_file));
    if found.is_none()
        && let Some(name) = name
        && let Some((file, [])) = split_at_file(&Vec::from_iter(name.split('.')), &is_file)
    {
        return file;
    }
    let (file, classes) = found.unwrap_or((dotted.to_owned(), &[]));
    let parts = [file.as_str()].into_iter().chain(classes.iter().copied()).chain(name);
    parts.collect::<Vec<_>>().join(IN_FILE)
}

/// The longest start of these parts that is a file, and the parts after it.
fn split_at_file<'a>(
    parts: &'a [&'a str],
    is_file: impl Fn(&str) -> bool,
) -> Option<(String, &'a [&'a str])> {
    for length in (1..=parts.len().min(MAX_PATH_PARTS)).rev() {
        let (path, classes) = parts.split_at(length);
        let module = path.join("/") + ".py";
        let other_file = format!("{}.{}", path[..length - 1].join("/"), path[length - 1]);
        if let Some(file) = [module, other_file].into_iter().find(|file| is_file(file)) {
            return Some((file, classes));
        }
    }
    None
}

/// Reads the closing line: `== 1 failed, 3 passed, 2 warnings in 0.12s ==`.
fn totals(line: &str) -> Option<Results> {
    let (counts, duration) = line.trim_matches(['=', ' ']).split_once(" in ")?;
    duration.split_once('s')?.0.parse::<f64>().ok()?;
    let mut results = Results::default();
    for total in counts.split(", ") {
        let (count, label) = total.split_once(' ')?;
        let count = reports::count(count)?;
        match label {
            "passed" | "xpassed" => results.passed += count,
            "failed" | "error" | "errors" => results.failed += count,
            "skipped" | "xfailed" => results.skipped += count,
            _ => {}
        }
    }
    (results != Results::default()).then_some(results)
}

fn summary_failures(output: &str) -> Vec<TestResult> {
    let summaries = output.split("= short test summary info =").skip(1);
    let lines = summaries.flat_map(|it| it.lines().skip(1).take_while(|it| !it.starts_with('=')));
    let failures = lines.filter_map(|it| it.strip_prefix("FAILED ").or(it.strip_prefix("ERROR ")));
    failures
        .map(|line| {
            let (id, reason) = line.split_once(" - ").unwrap_or((line, ""));
            TestResult { output: reason.to_owned(), ..TestResult::new(id, Outcome::Failed) }
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::reports::outline;

    #[test]
    fn junit_names_become_node_ids() {
        let xml = r#"<testsuites><testsuite>
            <testcase classname="tests.test_a.TestX" name="test_p[1.5-a]"/>
            <testcase classname="tests.test_a" name="test_f"><failure>a &lt; b</failure></testcase>
            <testcase classname="tests.test_a" name="test_f"><error>; tear-down</error></testcase>
            <testcase classname="docs.use.rst" name="use.rst"><skipped/></testcase>
            <testcase classname="" name="tests.test_b"><error message="collection failure"/></testcase>
        </testsuite></testsuites>"#;
        let files = ["tests/test_a.py", "tests/test_b.py", "docs/use.rst"];
        let results = read(&[xml.into()], "", |path| files.contains(&path)).unwrap();
        let expected = [
            "Passed tests/test_a.py::TestX::test_p[1.5-a]",
            "Failed tests/test_a.py::test_f",
            "Skipped docs/use.rst::use.rst",
            "Failed tests/test_b.py",
        ];
        assert_eq!(outline(&results), expected);
        assert_eq!(results.tests[1].output, "a < b; tear-down");
    }

    #[test]
    fn a_prefix_is_no_part_of_a_name() {
        let is_file = |path: &str| path == "tests/test_a.py";
        assert_eq!(node_id("ci.unit.tests.test_a.T", "t", is_file), "tests/test_a.py::T::t");
        assert_eq!(node_id("ci.unit", "tests.test_a", is_file), "tests/test_a.py");
    }

    #[test]
    fn a_skipped_subtest_leaves_its_parent_passed() {
        let xml = r#"<testsuite><testcase classname="a" name="test_rows"><skipped/></testcase>
            <testcase classname="a" name="test_later"><skipped/></testcase></testsuite>"#;
        let source = "def test_later(): skip()\ndef test_rows(subtests): pass";
        let mut results = read(&[xml.into()], "", |path| path == "a.py").unwrap();
        tell_subtests_apart(&mut results, "= 1 passed, 2 skipped in 0.1s =", |_| {
            Some(source.into())
        });
        let expected = [
            "Passed a.py::test_rows",
            "Skipped a.py::test_later",
            "Skipped a.py::test_rows[subtest]",
        ];
        assert_eq!(outline(&results), expected);
    }

    #[test]
    fn a_failure_whose_report_was_overwritten_still_counts() {
        let output = "=== short test summary info ===\nFAILED a.py::t - assert 0\n=== 1 failed ===";
        let xml = r#"<testsuite><testcase classname="b" name="t"/></testsuite>"#;
        let results = read(&[xml.into()], output, |path| path == "b.py").unwrap();
        assert_eq!(outline(&results), ["Passed b.py::t", "Failed a.py::t"]);
    }
}
