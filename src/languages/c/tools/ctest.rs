//! CTest, read from what it prints. Its log has the output of each test.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use regex_lite::Regex;

use super::googletest;
use crate::base::words::{Prefixes, Words};
use crate::languages::Language;
use crate::languages::c::C;
use crate::languages::checks::{Check, Operands, RunOutput, Runner, RunnerArguments};
use crate::languages::reports::{IN_FILE, Outcome, Results, TestResult};

const LISTS: Words = Words("-N --show-only --version --help --print-labels");
/// Starts a line, and each run.
const START: &str = "Test project /";
const RESULT: &str = r"(?m)^\s*(?:\d+/\d+ +)?Test +#(\d+): (.+?) \.{2,}[ *]*(.*)$";
const INVERTED: &str = r#"(?i)set_tests_properties\((?:\[=*\[|")?(.+?)(?:\]=*\]|")? PROPERTIES .*WILL_FAIL "(?:true|on|yes|y|1)""#;

#[derive(Debug)]
pub struct CTest;

impl Runner for CTest {
    fn language(&self) -> &'static Language {
        &C
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        words[0] == "ctest" && !words.iter().any(|word| LISTS.contains(word))
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            filters: Words("-R --tests-regex -L --label-regex"),
            widening: Prefixes("-C --build-config"),
            operands: Operands::Tasks,
            ..RunnerArguments::PLAIN
        }
    }

    fn reports_in_tree(&self) -> bool {
        true
    }

    fn select(&self, _: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        let mut names = BTreeSet::new();
        for TestResult { name, .. } in tests {
            // Its own name may hold what we put between a program and a case.
            let name = name.rsplit_once(IN_FILE).map(|it| it.0).into_iter().chain([&**name]);
            names.extend(name.flat_map(|it| [it.to_owned(), googletest::unbracketed(it)]));
        }
        let names: Vec<_> = names.iter().map(|name| regex_lite::escape(name)).collect();
        Some(vec!["-R".into(), format!("^({})$", names.join("|"))])
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        if !run_output.output.contains(START) {
            return None;
        }
        let all = |wanted| -> String {
            run_output.written(|name| name == wanted).into_iter().map(|(_, text)| text).collect()
        };
        read(run_output.output, &all("LastTest.log"), &all("CTestTestfile.cmake"))
    }
}

/// `listing` is what CMake wrote down of the tests.
fn read(output: &str, log: &str, listing: &str) -> Option<Results> {
    let outputs = outputs(log);
    let inverted = Regex::new(INVERTED).expect("tested");
    let inverted = inverted.captures_iter(listing).filter_map(|it| Some(it.get(1)?.as_str()));
    let inverted = Vec::from_iter(inverted);
    let start = Regex::new(&format!("(?m)^{START}")).expect("tested");
    let runs = start.split(output).skip(1).map(|run| read_run(run, &outputs, &inverted));
    runs.reduce(Results::merge).map(Results::renumbered)
}

fn read_run(run: &str, outputs: &HashMap<&str, &str>, inverted: &[&str]) -> Results {
    let mut cut_short = !run.contains("% tests passed") && !run.contains("No tests were found");
    // By number, so that the last try of a repeated test counts.
    let mut tests = BTreeMap::new();
    for found in Regex::new(RESULT).expect("tested").captures_iter(run) {
        let (name, status) = (&found[2], &found[3]);
        let outcome = match status.split(' ').next() {
            // As with any runner, a failure that was expected is no pass.
            Some("Passed") if inverted.contains(&name) => Outcome::Skipped,
            Some("Passed") => Outcome::Passed,
            Some("Skipped" | "Not") => Outcome::Skipped,
            _ => Outcome::Failed,
        };
        // Its program or its fixture is missing.
        cut_short |= status.starts_with("Not Run") && !status.contains("Disabled");
        let output = outputs.get(name).copied().unwrap_or_default();
        let test = TestResult::with_output(googletest::bracketed(name), outcome, output);
        tests.insert(found[1].parse::<u64>().ok(), googletest::with_cases(test, output));
    }
    Results { cut_short, ..tests.into_values().flatten().collect() }
}

fn outputs(log: &str) -> HashMap<&str, &str> {
    let tests = log.split("<end of output>").filter_map(|test| {
        let (head, output) = test.split_once("\nOutput:\n")?;
        let name = head.split_once(" Test: ")?.1.lines().next()?;
        Some((name, output.trim_start_matches('-').trim_start_matches('\n')))
    });
    tests.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::reports::outline;

    #[test]
    fn each_status_and_the_cases_inside_a_program_are_read() {
        let output = "Test project /b
1/5 Test #1: I/P.p/2 ..........................   Passed    0.00 sec
2/5 Test #2: all of it ........................***Exception: SegFault  0.00 sec
3/5 Test #3: A.x ..............................***Not Run (Disabled)   0.00 sec
4/5 Test #4: slow .............................***Timeout   9.00 sec
5/5 Test #5: A.sk .............................***Skipped   0.01 sec
33% tests passed, 2 tests failed out of 3";
        let log = "2/5 Test: all of it\nOutput:\n---\n[ RUN      ] A.a\n[       OK ] A.a (0 ms)\n\
            [ RUN      ] A.b\nboom\n<end of output>";
        let results = read(output, log, "").unwrap();
        let expected = [
            "Passed I/P.p[2]",
            "Passed all of it::A.a",
            "Failed all of it::A.b",
            "Skipped A.x",
            "Failed slow",
            "Skipped A.sk",
        ];
        assert_eq!(outline(&results), expected);
        assert!(!results.cut_short && results.tests[2].output == "boom\n");
        assert!(read(&output.replace(" (Disabled)", ""), "", "").unwrap().cut_short);
        let listing = r#"set_tests_properties([=[I/P.p/2]=] PROPERTIES  WILL_FAIL "TRUE" A "b")"#;
        assert_eq!(outline(&read(output, log, listing).unwrap())[0], "Skipped I/P.p[2]");
    }
}
