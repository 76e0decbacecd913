//! JUnit XML, as any runner writes it.

use roxmltree::Node;

use super::{IN_FILE, Outcome, Results, TestResult, count, xml};
use crate::base::words::Words;

const SUITES: Words = Words("testsuites testsuite");
/// The values of `status` and `result`, by which some runners tell what became of a test.
const NOT_RUN: Words = Words("notrun disabled skipped suppressed ignored pending");
const FAILED: Words = Words("fail failed failure error");
/// Some runners count these among a suite's failures.
const EXCUSED: Words = Words("skipped flakyFailure flakyError");

/// `portable` takes this machine's paths out of a name. `None` if it is damaged or some other XML.
pub fn read(xml: &str, portable: impl Fn(&str) -> String) -> Option<Results> {
    let xml = xml::repaired(xml);
    let document = xml::parse(&xml)?;
    if !is_suite(document.root_element()) {
        return None;
    }
    let mut tests = Vec::new();
    for node in document.descendants() {
        // A suite has a failure of its own when its set-up fails.
        if node.has_tag_name("testcase") || (is_suite(node) && failure(node).is_some()) {
            tests.push(result(node, portable(&name(node))));
        }
    }
    let counts_failures = |suite: Node| {
        let counts = ["failures", "errors"].map(|it| suite.attribute(it).and_then(count));
        is_suite(suite) && counts.iter().any(|count| *count > Some(0))
    };
    let explains = |node: Node| is_failure(node) || EXCUSED.contains(node.tag_name().name());
    let hides_a_failure = document.descendants().any(counts_failures)
        && !document.descendants().any(explains)
        && tests.iter().all(|test| test.outcome != Outcome::Failed);
    (!hides_a_failure).then(|| tests.into_iter().collect())
}

/// The files of one run, each with its path. `None` if none of them is meant for a report.
pub fn read_all<'a>(
    files: impl Iterator<Item = (&'a str, &'a str)>,
    portable: impl Fn(&str) -> String,
) -> Option<Results> {
    let reports = files.filter_map(|(path, xml)| {
        read(xml, &portable).or_else(|| is_meant(path, xml).then(|| Results::unreadable(path)))
    });
    reports.reduce(Results::merge).map(Results::renumbered)
}

/// Whether a file that could not be read starts as a report does, or is named as one and empty.
fn is_meant(path: &str, xml: &str) -> bool {
    let mut tags = xml.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!']));
    let name = path.rsplit('/').next().unwrap_or(path);
    match tags.next() {
        Some(root) => root.starts_with("testsuite"),
        None => name.starts_with("TEST-") || name.contains("junit"),
    }
}

fn is_suite(node: Node) -> bool {
    SUITES.contains(node.tag_name().name())
}

fn is_failure(node: Node) -> bool {
    node.has_tag_name("failure") || node.has_tag_name("error")
}

/// PHPUnit reports an error for a test that passes without asserting anything.
fn failure<'a, 'x>(node: Node<'a, 'x>) -> Option<Node<'a, 'x>> {
    let is_risky = |it: Node| it.attribute("type").is_some_and(|kind| kind.contains("Risky"));
    node.children().find(|it| is_failure(*it) && !is_risky(*it))
}

fn name(case: Node) -> String {
    let class = case.attribute("classname").or_else(|| case.parent()?.attribute("name"));
    let parts = [case.attribute("file"), class, case.attribute("name")];
    let mut parts: Vec<_> = parts.into_iter().flatten().filter(|it| !it.is_empty()).collect();
    parts.dedup();
    parts.join(IN_FILE)
}

pub fn result(case: Node, name: String) -> TestResult {
    let says = |words: Words| {
        let mut values = ["status", "result"].into_iter().filter_map(|it| case.attribute(it));
        values.any(|value| words.contains_in_any_case(value))
    };
    if let Some(failure) = failure(case) {
        let output = failure.text().or(failure.attribute("message")).unwrap_or_default();
        TestResult::with_output(name, Outcome::Failed, output)
    } else if says(NOT_RUN) || case.children().any(|it| it.has_tag_name("skipped")) {
        let reason = case.children().find_map(|it| it.attribute("message"));
        TestResult::with_output(name, Outcome::Skipped, reason.unwrap_or_default())
    } else {
        TestResult::new(name, if says(FAILED) { Outcome::Failed } else { Outcome::Passed })
    }
}

#[cfg(test)]
mod tests {
    use super::super::outline;
    use super::*;

    #[test]
    fn namesakes_stay_apart_and_other_xml_is_no_report() {
        let xml = r#"<testsuite name="S"><testcase name="a"/><testcase name="a"><error/></testcase>
            <testcase file="/tree/b.rb" classname="B" name="b"><skipped/></testcase></testsuite>"#;
        let results = read(xml, |name| name.replace("/tree/", "")).unwrap();
        assert_eq!(outline(&results), ["Passed S::a", "Failed S::a", "Skipped b.rb::B::b"]);
        assert!(!results.tests[0].is_same_test(&results.tests[1]));
        assert_eq!(read("<coverage/>", str::to_owned), None);
    }

    #[test]
    fn a_report_is_read_as_tools_write_it() {
        for (inside, expected) in [
            ("<testcase name='a'><failure>\x1b[31mno\0</failure></testcase>", "Failed S::a"),
            ("<testcase name='&#27;[1m&#97;&#x0;&#xD800;'><error/></testcase>", "Failed S::a"),
            ("<testcase name='a' status='notrun' result='suppressed'/>", "Skipped S::a"),
            ("<testcase name='a' status='fail'/>", "Failed S::a"),
            ("<testcase name='a'><error type='RiskyTestError'/></testcase>", "Passed S::a"),
            ("<error message='set-up failed'/>", "Failed S"),
        ] {
            let xml = format!("<!DOCTYPE testsuite><testsuite name='S'>{inside}</testsuite>");
            assert_eq!(outline(&read(&xml, str::to_owned).unwrap()), [expected], "{inside}");
        }
    }

    #[test]
    fn a_report_that_cannot_be_read_is_named() {
        let files = [
            ("good.xml", "<testsuite><testcase name='a'/></testsuite>"),
            ("cut.xml", "<?xml version='1.0'?><testsuite><testcase name='b'>"),
            ("out/TEST-empty.xml", ""),
            ("count.xml", "<testsuite errors='1'><testcase name='c'/></testsuite>"),
            ("page.xml", "<html><testsuite>"),
        ];
        let results = read_all(files.into_iter(), str::to_owned).unwrap();
        assert_eq!(results.unreadable, ["cut.xml", "out/TEST-empty.xml", "count.xml"]);
        assert!(results.cut_short && results.passed == 1);
    }
}
