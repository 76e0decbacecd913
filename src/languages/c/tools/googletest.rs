//! The cases of a GoogleTest program, which its build tool takes for one test.

use crate::languages::reports::{IN_FILE, Outcome, TestResult};

/// The program's cases under its own name, or itself where they do not tell the whole story.
pub fn with_cases(program: TestResult, output: &str) -> Vec<TestResult> {
    let mut cases = cases(output);
    let has_a_failure = cases.iter().any(|case| case.outcome == Outcome::Failed);
    // A build tool that lists the cases starts the program for each.
    let is_one_case = matches!(&cases[..], [case]
        if output.contains(&format!("filter = {}\n", unbracketed(&case.name))));
    if cases.is_empty() || is_one_case || (has_a_failure && program.outcome != Outcome::Failed) {
        return vec![program];
    }
    for case in &mut cases {
        case.name = format!("{}{IN_FILE}{}", program.name, case.name);
    }
    if program.outcome == Outcome::Failed && !has_a_failure {
        cases.push(program);
    }
    cases
}

/// `Small/Sums.Adds/0` becomes `Small/Sums.Adds[0]`, as parameters are written elsewhere.
pub fn bracketed(name: &str) -> String {
    let parts = name.split_once('.').and_then(|(suite, rest)| Some((suite, rest.split_once('/')?)));
    match parts {
        Some((suite, (test, parameter))) => format!("{suite}.{test}[{parameter}]"),
        None => name.to_owned(),
    }
}

/// The reverse of `bracketed`.
pub fn unbracketed(name: &str) -> String {
    name.strip_suffix(']').map_or_else(|| name.to_owned(), |it| it.replacen('[', "/", 1))
}

fn cases(output: &str) -> Vec<TestResult> {
    let ends = [
        ("[       OK ] ", Outcome::Passed),
        ("[  SKIPPED ] ", Outcome::Skipped),
        ("[  FAILED  ] ", Outcome::Failed),
    ];
    let case = |text: &str| {
        let (name, rest) = text.split_once('\n').unwrap_or((text, ""));
        let end = |(mark, outcome)| Some((rest.find(&format!("{mark}{name}"))?, outcome));
        // One that never ends has crashed the program.
        let (length, outcome) =
            ends.into_iter().find_map(end).unwrap_or((rest.len(), Outcome::Failed));
        TestResult::with_output(bracketed(name), outcome, &rest[..length])
    };
    output.split("[ RUN      ] ").skip(1).map(case).collect()
}
