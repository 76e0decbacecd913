//! The Test Anything Protocol, with its indented subtests.

use super::{IN_GROUP, MAX_NESTING, Outcome, Results, TestResult};
use crate::base::text;

/// Each level of subtests is indented by this much.
const INDENT: usize = 4;
/// A group's name is repeated in that of each test in it.
const MAX_GROUP_CHARS: usize = 500;

/// `None` without a version line or a plan: any program may print a line that starts with "ok".
pub fn read(output: &str) -> Option<Results> {
    let mut tests: Vec<(usize, TestResult)> = Vec::new();
    let has_headings = has_headings(output);
    let mut heading = None;
    let mut planned: Option<usize> = None;
    let mut seen = 0;
    let mut has_version = false;
    let mut bailed = false;
    let mut in_details = false;
    for line in output.lines() {
        let text = line.trim_start();
        let depth = (line.len() - text.len()).min(INDENT * MAX_NESTING);
        if in_details || (text == "---" && depth > 0) {
            in_details = text != "...";
            explain(&mut tests, text);
        } else if let Some(mut test) = test_point(text) {
            if let Some(heading) = &heading {
                test.name = format!("{heading}{IN_GROUP}{}", test.name);
            }
            seen += usize::from(depth == 0);
            add(&mut tests, depth, test);
        } else if let Some(count) = plan(line) {
            planned = Some(count.saturating_add(planned.unwrap_or(0)));
        } else if has_headings && line.starts_with("# ") {
            heading = line.strip_prefix("# ").map(|it| text::head(it, MAX_GROUP_CHARS));
        } else if text.starts_with("# ") && !is_a_count(text) {
            explain(&mut tests, text);
        } else {
            has_version |= line.starts_with("TAP version ");
            bailed |= text.starts_with("Bail out!");
        }
    }
    let results: Results = tests.into_iter().map(|(_, test)| test).collect();
    let cut_short = bailed || planned.is_none_or(|planned| seen < planned);
    (has_version || planned.is_some()).then_some(Results { cut_short, ..results })
}

/// tape reports assertions, under a comment that names their test. Elsewhere a comment explains
/// the failure before it.
fn has_headings(output: &str) -> bool {
    let first = output.lines().skip_while(|line| !line.starts_with("TAP version ")).nth(1);
    first.is_some_and(|line| line.starts_with("# ")) && !output.contains("# Subtest")
}

/// As in `# fail 1`, which closes a run and explains no test.
fn is_a_count(comment: &str) -> bool {
    let words: Vec<_> = comment.split_whitespace().collect();
    matches!(words[..], ["#", "tests" | "pass" | "fail" | "skip" | "todo", count] if count.parse::<u32>().is_ok())
}

fn plan(line: &str) -> Option<usize> {
    line.strip_prefix("1..")?.split(' ').next()?.parse().ok()
}

/// Reads `not ok 3 - adds # TODO later`.
fn test_point(line: &str) -> Option<TestResult> {
    let (rest, outcome) = match line.strip_prefix("not ") {
        Some(rest) => (rest, Outcome::Failed),
        None => (line, Outcome::Passed),
    };
    let rest = rest.strip_prefix("ok").filter(|it| it.is_empty() || it.starts_with(' '))?;
    let (description, directive) = rest.split_once(" # ").unwrap_or((rest, ""));
    let is_skipped = ["SKIP", "TODO"].iter().any(|it| directive.to_uppercase().starts_with(it));
    // The number moves whenever a test is added, so it is a name only for want of another.
    let title = description.trim().trim_start_matches(|c: char| c.is_ascii_digit());
    let title = title.trim_start().trim_start_matches("- ");
    let name = if title.is_empty() { description.trim() } else { title };
    Some(TestResult::new(name, if is_skipped { Outcome::Skipped } else { outcome }))
}

/// A parent follows its subtests. It gives them its name, and counts only if it alone failed.
fn add(tests: &mut Vec<(usize, TestResult)>, depth: usize, test: TestResult) {
    let mut has_children = false;
    let mut child_failed = false;
    let group = text::head(&test.name, MAX_GROUP_CHARS);
    for (level, child) in tests.iter_mut().rev().take_while(|(level, _)| *level > depth) {
        *level = depth;
        child.name = format!("{group}{IN_GROUP}{}", child.name);
        has_children = true;
        child_failed |= child.outcome == Outcome::Failed;
    }
    if !has_children || (test.outcome == Outcome::Failed && !child_failed) {
        tests.push((depth, test));
    }
}

fn explain(tests: &mut [(usize, TestResult)], line: &str) {
    if let Some((_, test)) = tests.last_mut().filter(|(_, it)| it.outcome == Outcome::Failed) {
        test.output.extend([line, "\n"]);
    }
}

#[cfg(test)]
mod tests {
    use super::super::outline;
    use super::*;

    #[test]
    fn subtests_directives_and_details_are_read() {
        let output = "TAP version 13
    ok 1 - zero
    not ok 2 - sum
      ---
      ok: 6 is not 5
      ...
    1..2
not ok 1 - add
not ok 2 later # TODO soon
ok 3
1..3";
        let results = read(output).unwrap();
        let expected = ["Passed add > zero", "Failed add > sum", "Skipped later", "Passed 3"];
        assert_eq!(outline(&results), expected);
        assert!(results.tests[1].output.contains("6 is not 5") && !results.cut_short);
    }

    #[test]
    fn tapes_assertions_are_named_after_their_test() {
        let results =
            read("TAP version 13\n# adds\nok 1 should be equal\n1..1\n# tests 1").unwrap();
        assert_eq!(outline(&results), ["Passed adds > should be equal"]);
    }

    #[test]
    fn an_unmet_plan_is_cut_short_and_a_stray_ok_is_no_test() {
        assert!(read("1..2\nok 1").unwrap().cut_short);
        assert!(read("TAP version 13\nok 1").unwrap().cut_short);
        assert_eq!(read("ok then"), None);
    }
}
