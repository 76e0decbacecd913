//! The formats, on verdicts that are made up. `tests/cli/external/forges.rs` holds them against
//! their schemas.

use serde_json::{Value, json};

use super::{Results, annotations, code_quality, junit, sarif};
use crate::cli::report::verdict::VerdictReport;
use crate::record::Seal;

const HOSTILE: &str = "a%0A,b: <c> ]]> &amp; [d](e) {0}\n::error::f\r\x1b[2J\u{202e}\u{ffff}\0";

fn report(status: &str, signals: Value) -> VerdictReport {
    let verdict = json!({
        "status": status, "tree": "1".repeat(40), "base_reason": "", "source": "", "claims": [],
        "signals": signals, "failures": [], "runs": [], "unexamined": 0,
    });
    VerdictReport {
        verdict: serde_json::from_value(verdict).unwrap(),
        stale: false,
        running: false,
        pack: None,
        seal: Seal::Sealed,
        is_fresh: false,
    }
}

fn finding(number: usize, words: &str, path: &str) -> Value {
    json!({
        "kind": "stub", "why": words, "path": path, "line": 4, "needs_review": true,
        "finding": format!("{number:08}"),
    })
}

fn with_findings(signals: impl IntoIterator<Item = Value>) -> Results {
    Results::of_verdict(&report("review_required", Value::from_iter(signals)))
}

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

/// What each case holds.
fn outcomes(results: &Results) -> Vec<String> {
    let xml = junit::render(results).unwrap();
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases = document.descendants().filter(|it| it.has_tag_name("testcase"));
    cases.map(|it| it.first_element_child().unwrap().tag_name().name().to_owned()).collect()
}

#[test]
fn a_finding_has_its_id_its_line_and_its_answer() {
    let results = with_findings([finding(1, "pay() is a stub", "src/pay.py")]);
    insta::assert_snapshot!(annotations::render(&results), @"::error title=git-vow%3A stub 00000001,file=src/pay.py,line=4,endLine=4::pay() is a stub%0Aat: src/pay.py:4%0Ato accept: git vow decide 00000001 accept");
    let issue = json!({
        "type": "issue", "engine_name": "git-vow", "check_name": "stub",
        "description": "stub 00000001: pay() is a stub", "fingerprint": "00000001",
        "severity": "critical", "location": {"path": "src/pay.py", "lines": {"begin": 4, "end": 4}},
    });
    assert_eq!(parsed(&code_quality::render(&results)), json!([issue]));
    let run = &parsed(&sarif::render(&results))["runs"][0];
    let result = &run["results"][0];
    assert_eq!(result["ruleId"], run["tool"]["driver"]["rules"][0]["id"]);
    assert_eq!(result["partialFingerprints"]["primaryLocationLineHash"], "00000001");
    assert_eq!(result["locations"][0]["physicalLocation"]["region"]["startLine"], 4);
    assert_eq!(outcomes(&results), ["failure", "failure"]);
}

#[test]
fn a_line_of_the_base_is_not_marked_in_the_head() {
    let mut deleted = finding(1, "gone", "test_a.py");
    deleted["in_base"] = true.into();
    assert!(annotations::render(&with_findings([deleted])).contains(",file=test_a.py::gone"));
}

#[test]
fn only_a_clean_verdict_gives_clean_reports() {
    let clean = Results::of_verdict(&report("no_contradiction", json!([])));
    assert_eq!(annotations::render(&clean) + &code_quality::render(&clean), "[]\n");
    assert_eq!(parsed(&sarif::render(&clean))["runs"][0]["results"], json!([]));
    assert_eq!(outcomes(&clean), ["system-out"]);

    let signal =
        json!({"kind": "not_replayed", "why": "no", "needs_review": false, "inconclusive": true});
    let unknown = report("insufficient_evidence", json!([signal]));
    let forged = VerdictReport { seal: Seal::Unverified, ..report("no_contradiction", json!([])) };
    for results in [unknown, forged].iter().map(Results::of_verdict) {
        assert!(annotations::render(&results).starts_with("::warning title="));
        assert_eq!(
            parsed(&code_quality::render(&results))[0]["check_name"],
            "insufficient_evidence"
        );
        let run = &parsed(&sarif::render(&results))["runs"][0];
        assert_eq!(run["invocations"][0]["executionSuccessful"], false);
        assert_eq!(outcomes(&results), ["error"]);
    }
}

#[test]
fn notes_and_unnoticed_changes_have_their_lines_and_fail_nothing() {
    let note = |line| json!({"kind": "suppression", "why": "noqa", "path": "a.py", "line": line, "needs_review": false});
    let mut report = report("no_contradiction", json!([note(1), note(2)]));
    let probe = json!({
        "path": "a.py", "line": 5, "end_line": 9, "kind": "reverted", "outcome": "unnoticed",
        "commands": [], "passed": 1, "whole_suite": true,
    });
    report.verdict.probes =
        serde_json::from_value(json!({"parts": [probe], "unlisted": 0, "milliseconds": 1}))
            .unwrap();
    let results = Results::of_verdict(&report);
    insta::assert_snapshot!(annotations::render(&results), @r"
    ::warning title=git-vow%3A unnoticed change,file=a.py,line=5,endLine=9::no test notices when this change is taken back
    ::notice title=git-vow%3A suppression,file=a.py,line=1,endLine=1::noqa
    ::notice title=git-vow%3A suppression,file=a.py,line=2,endLine=2::noqa
    ");
    assert_eq!(outcomes(&results), ["system-out", "skipped", "skipped", "skipped"]);
    let issues = parsed(&code_quality::render(&results));
    assert_ne!(issues[1]["fingerprint"], issues[2]["fingerprint"]);
}

#[test]
fn annotations_say_what_github_has_no_room_for() {
    let of =
        |count| annotations::render(&with_findings((0..count).map(|it| finding(it, "x", "a"))));
    assert_eq!((of(10).lines().count(), of(25).lines().count()), (10, 10));
    assert!(!of(10).contains("more") && of(25).ends_with("::16 more are in the report\n"));
}

#[test]
fn text_stays_text() {
    let results = with_findings([finding(1, HOSTILE, HOSTILE)]);
    let commands = annotations::render(&results);
    let command = commands.strip_suffix('\n').unwrap();
    assert!(!command.contains(char::is_control), "{command}");
    let (properties, _) = command[2..].split_once("::").unwrap();
    assert_eq!(properties.split(',').count(), 4, "{command}");
    assert!(properties.contains("file=a%250A%2Cb%3A <c>"), "{command}");

    assert_eq!(outcomes(&results), ["failure", "failure"]);
    let result = &parsed(&sarif::render(&results))["runs"][0]["results"][0];
    assert!(result["message"]["text"].as_str().unwrap().contains(r"\[d\](e) {{0}}"));
    let uri = &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    assert!(uri.as_str().unwrap().starts_with("a%250A%2Cb%3A%20%3Cc%3E"), "{uri}");
}
