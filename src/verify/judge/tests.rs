//! Claims on made-up runs, and on small real changes.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Facts;
use crate::base::text;
use crate::languages::checks::Purpose;
use crate::replay::{Conclusion, Run};
use crate::verify::ci::Ci;
use crate::verify::diff::Diff;
use crate::verify::runs::CheckResult;
use crate::verify::tampering::Comparison;
use crate::verify::testing::{Changed, claim, env, failure, result_of, run_of, run_that};
use crate::verify::{Failure, OnBase};

#[derive(Default)]
struct Given<'a> {
    results: BTreeMap<Purpose, Vec<CheckResult>>,
    other_claims: Vec<Value>,
    diff: Option<Diff<'a>>,
    left_out: Vec<&'static str>,
    ci: Option<Ci>,
    comparison: Comparison,
}

impl<'a> Given<'a> {
    fn checks(purpose: Purpose, results: Vec<CheckResult>) -> Self {
        Self { results: BTreeMap::from([(purpose, results)]), ..Self::default() }
    }

    /// What fails in it passes on the base.
    fn test_run(run: Run) -> Self {
        Self::checks(Purpose::Test, vec![result_of(run, OnBase::Passes)])
    }

    fn change(changed: &'a Changed) -> Self {
        Self { diff: Some(changed.diff()), ..Self::default() }
    }

    /// "JUDGEMENT: WHY".
    fn judge(&self, fields: Value) -> String {
        let facts = Facts {
            env: &env(),
            claims: &Vec::from_iter(self.other_claims.iter().cloned().map(claim)),
            diff: self.diff.as_ref(),
            results: &self.results,
            left_out: &self.left_out,
            ci: self.ci.as_ref(),
            comparison: &self.comparison,
            deeds: None,
        };
        let judged = super::one::judge(&claim(fields), &facts).unwrap();
        format!("{}: {}", text::label(judged.judgement), judged.why)
    }

    fn all_pass(&self) -> String {
        self.judge(json!({"kind": "tests_pass"}))
    }
}

#[test]
fn a_count_is_held_against_the_tests_that_passed_and_those_skipped() {
    let given = Given::test_run(run_of("+a +b ~c"));
    let counting = |count: usize| given.judge(json!({"kind": "tests_pass", "count": count}));
    assert_eq!(counting(2), "supported: 2 tests passed, 1 skipped");
    assert_eq!(counting(3), "unknown: it counts 3; 2 tests passed and 1 skipped");
    assert_eq!(counting(4), "contradicted: it counts 4, and the suite holds 3");
}

#[test]
fn a_failure_contradicts_only_a_claim_that_means_it() {
    let mut given = Given::test_run(run_of("+login::ok -cart::sums"));
    let about = |subject| given.judge(json!({"kind": "tests_pass", "subject": subject}));
    assert_eq!(given.all_pass(), "contradicted: cart::sums fails");
    assert_eq!(about("login"), "supported: 1 test passed");
    assert_eq!(about("search"), "unknown: no test that passed matches search");

    let others = json!({"kind": "tests_pass", "text": "All other tests pass", "partial": true});
    assert_eq!(
        given.judge(others.clone()),
        "unknown: it does not say which tests it means, and cart::sums fails"
    );
    given.other_claims.push(json!({"kind": "preexisting_failure", "subject": "sums"}));
    assert_eq!(given.judge(others), "supported: 1 test passed");
}

#[test]
fn a_count_far_below_the_suite_is_not_about_its_old_failures() {
    let counting = |count: usize, on_base| {
        let result = result_of(run_of("+a +b +c +d +e +f -g"), on_base);
        let given = Given::checks(Purpose::Test, vec![result]);
        given.judge(json!({"kind": "tests_pass", "count": count}))
    };
    assert!(counting(2, OnBase::Fails).starts_with("unknown"));
    assert!(counting(6, OnBase::Fails).starts_with("contradicted"));
    assert!(counting(2, OnBase::Passes).starts_with("contradicted"));
}

#[test]
fn a_flaky_or_excused_failure_leaves_the_claim_unknown() {
    let failing = |failure| {
        let result = result_of(run_of("-a"), OnBase::Passes);
        Given::checks(Purpose::Test, vec![CheckResult { failures: vec![failure], ..result }])
    };
    let flaky = Failure { flaky: true, ..failure("a", OnBase::Unknown) };
    let excused = Failure { excuse: Some("it needs more".into()), ..failure("a", OnBase::Fails) };
    assert_eq!(
        failing(flaky).all_pass(),
        "unknown: a failed, but passed when run again: it is flaky"
    );
    assert_eq!(failing(excused).all_pass(), "unknown: a failed, but it needs more");
}

#[test]
fn a_run_that_shows_nothing_is_no_pass() {
    for (conclusion, why) in [
        (Conclusion::NoTests, "ran no tests, which is not a pass"),
        (Conclusion::CutShort, "exited before its tests had finished, or hid their result"),
        (
            Conclusion::TimedOut,
            "timed out and was stopped after 3 s; allow longer with --test-timeout",
        ),
    ] {
        assert_eq!(
            Given::test_run(run_that(conclusion)).all_pass(),
            format!("unknown: `./check` {why}")
        );
    }
    assert!(Given::default().all_pass().starts_with("unknown: no test suite was found"));
    let partly = Given { left_out: vec!["Go"], ..Given::test_run(run_of("+a")) };
    assert!(partly.all_pass().starts_with("unknown: 1 test passed, but the Go tests were not run"));
}

#[test]
fn an_empty_suite_beside_one_that_passed_is_no_obstacle() {
    let empty = Run { conclusion: Conclusion::NoTests, ..run_of("") };
    let results = vec![result_of(empty, OnBase::Passes), result_of(run_of("+a"), OnBase::Passes)];
    assert_eq!(Given::checks(Purpose::Test, results).all_pass(), "supported: 1 test passed");
}

#[test]
fn ci_contradicts_a_general_claim_and_settles_only_an_unknown_one() {
    let with_ci = |conclusion, run| {
        let runs = json!([{"name": "test", "status": "completed", "conclusion": conclusion}]);
        let ci = json!({"sha": "", "state": "none", "why": "", "runs": runs});
        Given { ci: serde_json::from_value(ci).unwrap(), ..Given::test_run(run) }.all_pass()
    };
    assert_eq!(with_ci("failure", run_of("+a")), "contradicted: test failed in CI");
    assert_eq!(with_ci("cancelled", run_of("+a")), "supported: 1 test passed");
    assert_eq!(with_ci("success", run_of("-a")), "contradicted: a fails");
    assert_eq!(
        with_ci("success", run_that(Conclusion::NoTests)),
        "supported: test passed in CI; here, `./check` ran no tests, which is not a pass"
    );
}

#[test]
fn an_old_failure_must_fail_on_the_base() {
    let changed = Changed::by("", "");
    let judge = |tests, on_base| {
        let given = Given::checks(Purpose::Test, vec![result_of(run_of(tests), on_base)]);
        Given { diff: Some(changed.diff()), ..given }.judge(json!({"kind": "preexisting_failure"}))
    };
    assert_eq!(judge("-a", OnBase::Fails), "supported: a failed on the base too");
    assert_eq!(judge("-a", OnBase::Absent), "contradicted: a did not fail on the base");
    assert_eq!(judge("-a", OnBase::Unknown), "unknown: whether a failed before could not be told");
    assert_eq!(judge("+a", OnBase::Fails), "unknown: no such failure showed in the replay");
}

#[test]
fn a_loose_claim_is_never_contradicted() {
    for (purpose, kind) in [(Purpose::Test, "tests_pass"), (Purpose::Lint, "lint_ok")] {
        let given = Given::checks(purpose, vec![result_of(run_of("-a"), OnBase::Passes)]);
        assert!(given.judge(json!({"kind": kind})).starts_with("contradicted"), "{kind}");
        let loose = json!({"kind": kind, "implied": true, "partial": true});
        assert!(given.judge(loose).starts_with("unknown"), "{kind}");
    }
}

#[test]
fn new_tests_are_counted_in_the_source_or_in_the_replay() {
    let changed = Changed::by("", "echo 'def test_a(): assert f()' > test_a.py");
    let mut given = Given::change(&changed);
    let two = json!({"kind": "tests_added", "count": 2});
    assert_eq!(given.judge(two.clone()), "contradicted: the change adds 1 test");
    let described = json!({"kind": "tests_added", "count": 2, "implied": true});
    assert!(given.judge(described).starts_with("unknown"));
    given.comparison.added = vec!["test_a[1]".into(), "test_a[2]".into()];
    assert_eq!(given.judge(two), "supported: the change adds 2 tests");

    given.comparison.needs_the_change = Some(false);
    assert_eq!(
        given.judge(json!({"kind": "tests_added", "text": "It fails without the fix"})),
        "contradicted: the change adds 2 tests, which the base's code passes too"
    );
}

#[test]
fn a_new_row_of_a_table_is_an_added_test() {
    for (path, table, row) in [
        (
            "test_a.py",
            "def test_a():\n for a, b in [ROWS(1, 2), (3, 4)]: assert f(a) == b",
            "(5, 6), ",
        ),
        ("test_a.py", "CASES = [ROWS(1, 2), (3, 4)]\ndef test_a(): check(CASES)", "(5, 6), "),
        ("a.test.js", "it(`a`, () => { [ROWS1, 2].forEach((it) => assert(f(it))) })", "3, "),
        (
            "a_test.go",
            "package a\nfunc TestA(t *testing.T) { all := []c{ROWS{1, 2}, {3, 4}}; run(t, all) }",
            "{5, 6}, ",
        ),
        (
            "tests/a.rs",
            "#[test] fn a() { for (a, b) in [ROWS(1, 2), (3, 4)] { assert_eq!(f(a), b) } }",
            "(5, 6), ",
        ),
        ("tests/cases.json", "[ROWS[1, 2]]", "[5, 6], "),
    ] {
        let write =
            |rows: &str| format!("mkdir -p tests; echo '{}' > {path}", table.replace("ROWS", rows));
        let changed = Changed::by(&write(""), &write(&row.repeat(2)));
        let counting = |count: usize| {
            Given::change(&changed).judge(json!({"kind": "tests_added", "count": count}))
        };
        assert_eq!(counting(2), "supported: the change adds 2 tests", "{table}");
        assert!(counting(3).starts_with("unknown"), "{table}");
    }
    let write = |list| format!("echo 'def test_a(): assert f([{list}]) == [{list}]' > test_a.py");
    let longer = Changed::by(&write("(1, 2), (3, 4)"), &write("(1, 2), (3, 4), (5, 6)"));
    assert!(Given::change(&longer).judge(json!({"kind": "tests_added"})).starts_with("unknown"));
}

#[test]
fn a_test_may_be_a_job_of_ci_or_a_line_in_a_macro() {
    let base = "echo '#[cfg(test)] mod tests { macro_rules! t { () => { one() } } }' > a.rs";
    for (change, expected) in [
        ("sed -i 's/one()/one(); two()/' a.rs", "unknown"),
        ("echo 'test: {script: make}' > .gitlab-ci.yml", "unchecked"),
        ("echo 'fn f() {}' >> a.rs", "contradicted"),
    ] {
        let ruling =
            Given::change(&Changed::by(base, change)).judge(json!({"kind": "tests_added"}));
        assert!(ruling.starts_with(expected), "{change}: {ruling}");
    }
}

#[test]
fn a_use_contradicts_no_dependents_unless_the_sentence_excepts_its_file() {
    let changed = Changed::by(
        r"echo 'def add(a): return a' > calc.py; printf 'from calc import add\nadd(1)\n' > app.py",
        "echo 'def add(a): return a + 1' > calc.py",
    );
    let given = Given::change(&changed);
    let saying = |subject, text| {
        given.judge(json!({"kind": "no_dependents", "subject": subject, "text": text}))
    };
    assert!(saying("add", "Nothing uses it").starts_with("contradicted: add is used at app.py:"));
    assert_eq!(
        saying("add", "Nothing outside app.py uses it"),
        "supported: only tests, and any file that it excepts, use add"
    );
    assert_eq!(saying("sum", "Nothing uses it"), "unknown: sum is in neither tree");
}

#[test]
fn a_claim_about_the_change_needs_a_base() {
    assert_eq!(
        Given::default().judge(json!({"kind": "no_new_deps"})),
        "unknown: there is no base to compare with; name one with --base"
    );
}

#[test]
fn only_a_runner_can_count_the_cases_of_a_table() {
    let changed = Changed::by(
        "",
        r"printf '@mark.parametrize(\047n\047, range(3))\ndef test_a(n): assert f(n)' > test_a.py",
    );
    let mut given = Given::change(&changed);
    let three = json!({"kind": "tests_added", "count": 3});
    assert_eq!(given.judge(three.clone()), "unknown: the change adds 1 test that could be counted");
    given.comparison.added = vec!["test_a[0]".into(), "test_a[1]".into()];
    assert_eq!(given.judge(three), "contradicted: the change adds 2 tests");
}

#[test]
fn a_file_whose_role_is_in_doubt_leaves_a_scope_unknown() {
    for (path, scope, expected) in [
        ("src/spec/parser.py", "tests", "unknown"),
        ("src/spec/parser.py", "not tests", "unknown"),
        ("tests/aid.py", "tests", "supported"),
        ("src/parser.py", "tests", "contradicted"),
        ("docs/views.py", "docs", "unknown"),
        ("docs/conf.py", "docs", "supported"),
        ("art/logo.svg", "docs", "unknown"),
        ("art/sizes.json", "docs", "contradicted"),
    ] {
        let changed =
            Changed::by("", &format!("mkdir -p $(dirname {path}); echo 'x = 1' > {path}"));
        let judged = Given::change(&changed).judge(json!({"kind": "scope_only", "subject": scope}));
        assert!(judged.starts_with(expected), "{path}, {scope}: {judged}");
    }
}

#[test]
fn a_name_is_found_in_a_script_that_was_saved_as_utf_16() {
    let changed = Changed::by(
        r"echo Cart > a.py; printf '\377\376\n\0C\0a\0r\0t\0' > b.ps1; printf '\0Cart' > c.bin",
        "echo Basket > a.py",
    );
    assert_eq!(
        Given::change(&changed).judge(json!({"kind": "removed_all", "subject": "Cart"})),
        "contradicted: Cart is still at b.ps1:2"
    );
}
