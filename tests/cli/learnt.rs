//! Commands that nobody configured: from the project's own files, and from its sessions.

use crate::support::{Agent, World, assert_claim, assert_holds};

const CLAIM: &str = "All tests pass";

/// Its one test is skipped unless `DEEP` is set.
const SUITE: &str = r#"#!/bin/sh
echo 1..2; echo ok 1 - starts
if [ -z "$DEEP" ]; then echo 'ok 2 - answers # SKIP'
elif grep -q 42 answer; then echo ok 2 - answers
else echo not ok 2 - answers; exit 1; fi"#;

fn world(more: &[(&str, &str)]) -> World {
    World::with(&[&[("answer", "42"), ("run-tests.sh", SUITE)], more].concat())
}

const WORKFLOW: (&str, &str) = (
    ".github/workflows/ci.yml",
    "on: push\njobs:\n  test:\n    steps:\n    - env: {DEEP: 1}\n      run: ./run-tests.sh\n",
);

#[test]
fn a_declared_variable_finds_the_bug_even_once_the_change_removes_it() {
    let world = world(&[WORKFLOW]);
    assert_holds(
        &world.run("git vow status").stdout,
        "tests: `DEEP=1 ./run-tests.sh`, from .github/workflows/ci.yml",
    );
    world.write("answer", "41");
    let verdict = world.verify(CLAIM, "");
    assert_claim(&verdict, "contradicted", "answers fails");
    assert_eq!(verdict["failures"][0]["reproduce"], "DEEP=1 ./run-tests.sh");

    world.write(WORKFLOW.0, &WORKFLOW.1.replace("DEEP", "OTHER"));
    assert_holds(&world.verify(CLAIM, "")["signals"], "old_test_fails");
}

#[test]
fn a_verifier_gets_the_declared_variables() {
    let promises = "nodes:\n- id: deep\n  title: It runs deep\n  verifiers:\n  - {run: test \"$DEEP\" = 1, scope: repo}\n";
    let world = world(&[WORKFLOW, ("promises.yaml", promises)]);
    world.ok("git promise verify");
    world.ok("git rm -qr .github");
    assert_eq!(world.run("git promise verify").code, 1);
}

#[test]
fn a_sessions_whole_run_is_learnt_without_its_secrets() {
    let world = world(&[]).installed();
    let agent = Agent::start(&world, "one", "Look around");
    agent.ok("DEEP=1 API_TOKEN=planted42 ./run-tests.sh");
    assert_holds(&world.ok("git vow status"), "`DEEP=1 ./run-tests.sh`, as a session ran it");
    assert!(!world.read(".git/vow/test-commands.json").contains("planted42"));
    world.write("answer", "41");
    assert_claim(&world.verify(CLAIM, ""), "contradicted", "answers fails");
}

#[test]
fn a_script_that_needs_another_machine_is_no_suite() {
    let world = world(&[WORKFLOW, ("run-tests.sh", "#!/bin/sh\nno-such-container-tool run")]);
    world.write("answer", "41");
    let verdict = world.verify(CLAIM, "");
    assert_claim(&verdict, "unknown", "no test suite was found");
    assert_holds(&verdict["signals"], "other_command");
}

#[test]
fn an_exit_code_supports_a_claim_only_for_a_command_that_a_person_gave() {
    let world = world(&[WORKFLOW, ("run-tests.sh", "#!/bin/sh\necho a demo")]);
    world.write("answer", "41");
    assert_claim(&world.verify(CLAIM, ""), "unknown", "verify.commands.test");
    assert_claim(&world.verify(CLAIM, "--test-cmd ./run-tests.sh"), "supported", "exited with 0");
}

#[test]
fn no_task_runner_answers_from_its_cache() {
    let world =
        World::with(&[("bazel", "#!/bin/sh\n[ \"$*\" = 'test --nocache_test_results //...' ]")]);
    let line = "test $TURBO_FORCE = true && test $NX_SKIP_NX_CACHE = true && ./bazel test //...";
    assert_claim(
        &world.verify(CLAIM, &format!("--test-cmd '{line}'")),
        "supported",
        "exited with 0",
    );
}

#[test]
fn a_closing_count_supports_a_claim_and_a_failure_in_it_does_not() {
    let suite =
        "#!/bin/sh\ngrep -q 42 answer && echo 2 passed, 0 failed || echo 1 passed, 1 failed";
    let world = world(&[WORKFLOW, ("run-tests.sh", suite)]);
    assert_claim(&world.verify(CLAIM, ""), "supported", "2 tests passed");
    assert_claim(&world.verify("All 9 tests pass", ""), "unknown", "could not be counted");
    world.write("answer", "41");
    assert_claim(&world.verify(CLAIM, ""), "contradicted", "fails");
}
