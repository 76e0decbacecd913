//! pytest's JUnit report, with names turned back into the node ids that pytest accepts.

use std::collections::HashMap;

use roxmltree::{Document, Node};

use super::{Outcome, Results, TestResult, junit};

/// `is_file` says whether a path exists, counting from where pytest ran. `None` if it never did.
pub fn read(report: Option<&str>, output: &str, is_file: impl Fn(&str) -> bool) -> Option<Results> {
    let summarised = summary_failures(output);
    let document = report.and_then(|xml| Document::parse(xml).ok());
    if document.is_none() && summarised.is_empty() {
        // The command may have sent the report elsewhere, so only a missing end is a fault.
        let started = output.contains("= test session starts =");
        let cut_short = started.then(|| Results { cut_short: true, ..Results::default() });
        return output.lines().rev().find_map(totals).or(cut_short);
    }
    let cases = document.iter().flat_map(Document::descendants);
    let mut tests: Vec<TestResult> = Vec::new();
    let mut indices = HashMap::new();
    for case in cases.filter(|node| node.has_tag_name("testcase") && node.has_attribute("name")) {
        // A test whose tear-down fails too is listed twice.
        let test = read_case(case, &is_file);
        match indices.get(&test.name) {
            Some(&index) => {
                let first: &mut TestResult = &mut tests[index];
                first.output += &test.output;
            }
            None => {
                indices.insert(test.name.clone(), tests.len());
                tests.push(test);
            }
        }
    }
    // Only the last pytest of a shell line leaves its report; the others leave their summaries.
    if tests.iter().all(|test| test.outcome != Outcome::Failed) {
        tests.extend(summarised);
    }
    let mut results = Results::default();
    tests.into_iter().for_each(|test| results.add(test));
    Some(results)
}

fn read_case(case: Node, is_file: impl Fn(&str) -> bool) -> TestResult {
    let [class, name] = ["classname", "name"].map(|it| case.attribute(it).unwrap_or_default());
    junit::result(case, node_id(class, name, is_file))
}

/// pytest writes `a/b.py::C::t` as class `a.b.C` and name `t`, and a file that could not be
/// collected as name `a.b` alone. Only the files tell where the path ends.
fn node_id(class: &str, name: &str, is_file: impl Fn(&str) -> bool) -> String {
    let (dotted, name) = if class.is_empty() { (name, None) } else { (class, Some(name)) };
    let parts: Vec<_> = dotted.split('.').collect();
    let (file, classes) = (1..=parts.len())
        .rev()
        .flat_map(|length| {
            let (path, classes) = parts.split_at(length);
            let other_ending = format!("{}.{}", path[..length - 1].join("/"), path[length - 1]);
            [(path.join("/") + ".py", classes), (other_ending, classes)]
        })
        .find(|(file, _)| is_file(file))
        .unwrap_or((dotted.to_owned(), &[]));
    classes.iter().copied().chain(name).fold(file, |id, part| format!("{id}::{part}"))
}

/// Reads the closing line: `== 1 failed, 3 passed, 2 warnings in 0.12s ==`.
fn totals(line: &str) -> Option<Results> {
    let (counts, duration) = line.trim_matches(['=', ' ']).split_once(" in ")?;
    duration.split_once('s')?.0.parse::<f64>().ok()?;
    let mut results = Results::default();
    for (count, label) in
        counts.split(", ").map(|it| it.split_once(' ')).collect::<Option<Vec<_>>>()?
    {
        let count: usize = count.parse().ok()?;
        match label {
            "passed" | "xpassed" => results.passed += count,
            "failed" | "error" | "errors" => results.failed += count,
            "skipped" | "xfailed" => results.skipped += count,
            _ => {}
        }
    }
    Some(results).filter(|results| *results != Results::default())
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
    use super::super::outline;
    use super::*;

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
        let results = read(Some(xml), "", |path| files.contains(&path)).unwrap();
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
    fn a_failure_whose_report_was_overwritten_still_counts() {
        let output = "=== short test summary info ===\nFAILED a.py::t - assert 0\n=== 1 failed ===";
        let xml = r#"<testsuite><testcase classname="b" name="t"/></testsuite>"#;
        let results = read(Some(xml), output, |path| path == "b.py").unwrap();
        assert_eq!(outline(&results), ["Passed b.py::t", "Failed a.py::t"]);
    }
}
