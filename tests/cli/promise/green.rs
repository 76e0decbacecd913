//! A promise is green only while its backing still checks, shows its status, and ran as things are.

use super::{promises, verdicts};
use crate::pull_request_ci::{BY_AN_AGENT, ci, each, project, propose};
use crate::support::{Agent, CHECK, World, assert_holds};

/// Passes each function of the file, so it needs no Python.
const SUITE: &str = "#!/bin/sh
sed -n 's/^def \\(.*\\)().*/ok - \\1/p' test_fee.py; echo 1..$(grep -c ^def test_fee.py)
";
const TEST: &str = "def test_fee():\n    assert fee(1) == 3\n";
const GUTTED: &str = "def test_fee():\n    pass\n";

fn backed() -> World {
    let file = promises(&[("a", "./suite")]);
    World::with(&[("promises.yaml", &file), ("suite", SUITE), ("test_fee.py", TEST)])
}

fn listed(world: &World, variables: &str) -> String {
    let list = world.run(&format!("{variables} git promise list --json")).json();
    each(&list, "result").join(" ")
}

#[test]
fn a_status_that_the_line_hides_counts_and_one_that_it_judges_does_not() {
    let lines = [
        "./check | tail -1",
        "./check || true",
        "./check; echo done",
        "./check 2>&1 | grep -qv 42",
    ];
    let file = promises(&Vec::from_iter(["a", "b", "c", "d"].into_iter().zip(lines)));
    let world = World::with(&[("promises.yaml", &file), ("check", CHECK), ("answer", "42\n")]);
    assert_eq!(verdicts(&world, "")[..3], ["a pass", "b pass", "c pass"]);
    world.write("answer", "41\n");
    let _ = world.run("git promise verify").exits(1);
    assert_eq!(listed(&world, ""), "fail fail fail pass");
    let verdict = world.verify("All tests pass.", "--test-cmd './check | tail'");
    assert_eq!(each(&verdict["promises"], "id"), ["a", "b", "c"]);
    assert_eq!(verdict["claims"][0]["verdict"], "contradicted");
}

#[test]
fn the_tests_that_a_pipe_swallows_are_still_read() {
    let world = backed();
    world.commit(&[("promises.yaml", &promises(&[("a", "./suite | wc -l")])), ("test_fee.py", "")]);
    assert_eq!(verdicts(&world, ""), ["a fail ran no tests"]);
}

#[test]
fn a_test_that_was_gutted_or_swapped_backs_nothing_until_that_is_accepted() {
    let world = backed();
    assert_eq!(verdicts(&world, ""), ["a pass"]);
    for (test, expected) in [
        (GUTTED, "test_fee can no longer fail"),
        ("def test_fee():\n    assert True\n", "test_fee can no longer fail"),
        ("def test_fee():\n    fee(1)\n", "test_fee can no longer fail"),
        ("def test_fee():\n    return\n    assert fee(1) == 3\n", "returns before it checks"),
        ("def test_fee():\n    if False:\n        assert fee(1) == 3\n", "can no longer fail"),
        ("def test_other():\n    assert name()\n", "no other asserts what it did"),
        ("def test_renamed():\n    assert fee(1) == 3\n    assert fee(2)\n", "a pass"),
    ] {
        world.commit(&[("test_fee.py", test)]);
        assert_holds(&verdicts(&world, "")[0], expected);
        world.ok("git reset -q --hard HEAD~");
    }
    world.commit(&[("test_fee.py", GUTTED)]);
    world.ok("! git promise verify; git promise verify --rev HEAD");
    assert_eq!(listed(&world, ""), "weakened");
    world.ok("git promise verify --accept-lost; touch more; git promise verify");
    assert_eq!(listed(&world, ""), "pass");
}

#[test]
fn an_edited_check_is_held_to_what_it_was_until_the_default_branch_has_it() {
    let file = promises(&[("a", "sh audit.sh")]);
    let audit = "grep -q 42 answer\n";
    let world = World::with(&[("promises.yaml", &file), ("audit.sh", audit), ("answer", "42\n")]);
    world.ok("git promise verify; git switch -qc topic");
    world.commit(&[("audit.sh", "test -s answer\n")]);
    assert_eq!(verdicts(&world, ""), ["a pass"]);

    world.write("answer", "41\n");
    assert_holds(&verdicts(&world, "")[0], "a fail its earlier tests fail on this code");
    assert_eq!(listed(&world, ""), "weakened");
    assert_eq!(each(&world.verify("Done.", "--base HEAD")["promises"], "id"), ["a"]);

    world.ok("git branch -f main; echo 40 > answer; git promise verify");
    world.ok("git branch -f main HEAD~; echo 'test ! -s answer' > audit.sh; : > answer");
    assert_holds(&verdicts(&world, "")[0], "a fail its earlier tests fail on this code");
    world.ok("git promise verify --accept-lost; touch more; git promise verify");
}

#[test]
fn a_check_that_was_wrong_or_is_the_branchs_own_may_change() {
    let file = promises(&[("a", "sh audit.sh")]);
    let world = World::with(&[("promises.yaml", &file), ("audit.sh", "test -f b\n"), ("a", "")]);
    world.write("audit.sh", "test -f a\n");
    assert_eq!(verdicts(&world, ""), ["a pass"]);
    world.ok("mv a c; echo 'test -f c' > audit.sh; git promise verify");
}

#[test]
fn with_no_pass_on_record_the_branch_shows_what_was_gutted() {
    let world = backed();
    let file = promises(&[("a", "./suite"), ("b", "sh audit.sh")]);
    world.commit(&[("promises.yaml", &file), ("audit.sh", "test -f suite\n")]);
    world.ok("git switch -qc topic");
    world.commit(&[("test_fee.py", GUTTED), ("audit.sh", "exit 0\ntest -f suite\n")]);
    let expected =
        ["a fail backing test test_fee can no longer fail", "b fail audit.sh can no longer fail"];
    assert_eq!(verdicts(&world, ""), expected);
}

#[test]
fn a_turn_answers_for_the_swap_that_it_made_and_not_for_an_earlier_one() {
    let swapped = "def test_other():\n    assert name()\n";
    for by_agent in [true, false] {
        let world = backed().installed();
        world.ok("git promise verify");
        if !by_agent {
            world.commit(&[("test_fee.py", swapped)]);
        }
        let agent = Agent::start(&world, "one", "Tidy up");
        agent.write("test_fee.py", &format!("{swapped}# Tidy\n"));
        let verdict = agent.run("echo Done. | git vow verify --json").json();
        let signals = verdict["signals"].as_array().unwrap();
        let signal = signals
            .iter()
            .find(|it| it["kind"] != "weakened_promise" && it["path"] == "promises.yaml");
        assert_eq!(signal.unwrap()["needs_review"], by_agent, "{verdict}");
    }
}

#[test]
fn ci_and_the_report_call_a_promise_weakened_until_a_person_accepts_that() {
    let file = "nodes:\n- {id: top, title: Top}\n\
        - {id: a, title: Fee, parent: top, verifiers: [{run: sh audit.sh, scope: repo}]}\n";
    let world = project(&[("promises.yaml", file), ("audit.sh", "test -f suite\n")]);
    propose(&world, "echo true > audit.sh; git promise verify || true", BY_AN_AGENT);
    let red = ci(&world, 1);
    assert_eq!(each(&red["promises"], "result"), ["weakened", "weakened"]);
    let report = || world.run("git vow report main --json").json();
    assert_eq!(report()["promises"][1]["result"], "weakened");

    world.ok(&format!("{}; git vow-notes push", red["next"].as_str().unwrap()));
    assert_eq!(each(&ci(&world, 0)["promises"], "result"), ["pass", "pass"]);
    assert_eq!(report()["promises"][1]["result"], "pass");
}

#[test]
fn a_pass_under_other_conditions_is_stale() {
    let world = World::with(&[(".gitignore", "ignored\n")]);
    world.commit(&[("promises.yaml", &promises(&[("a", "test -n \"$FEATURE\"")]))]);
    let require = "git vow report HEAD~..HEAD --require promises";
    for options in ["", "--no-sandbox"] {
        world.ok(&format!("export FEATURE=on; git promise verify {options}; {require}"));
        assert_eq!([listed(&world, "FEATURE=on"), listed(&world, "")], ["pass", "stale"]);
        assert_holds(&world.run(require).exits(1).stdout, "under other conditions");
    }
    assert_eq!(listed(&world, "touch ignored; FEATURE=on"), "stale");

    world.ok("! git promise verify; FEATURE=on git promise verify");
    assert_eq!(listed(&world, ""), "fail");
}
