//! What the replay at the end of a turn runs, in which order, and whom it blames.

use std::fs::File;

use serde_json::{Value, json};

use crate::support::{Agent, World, assert_claim, assert_holds};

/// One test for each file in `answers/`, which has to hold 42.
const SUITE: &str = "#!/bin/sh\nn=0\nfor f in answers/*; do n=$((n+1))\n\
    grep -qx 42 $f && echo \"ok $n - ${f#*/}\" || echo \"not ok $n - ${f#*/}\"; done\necho 1..$n\n";

fn world(verify: Value) -> World {
    let world = World::with(&[("check", SUITE), ("answers/a", "42\n"), ("answers/b", "42\n")]);
    let mut verify = verify;
    verify["commands"] = json!({"test": "./check"});
    verify["feedback"] = false.into();
    world.configure(json!({"verify": verify}));
    world.installed()
}

pub fn next_turn(agent: &Agent) {
    agent.hook("UserPromptSubmit", json!({"prompt": "Go on with it"}));
}

pub fn verdict_after(world: &World, agent: &Agent, message: &str) -> Value {
    agent.stop(message);
    world.run("git vow verdict --wait --json").json()
}

/// The reasons for which a verdict asks for review.
pub fn findings(verdict: &Value) -> Vec<&str> {
    let signals = verdict["signals"].as_array().unwrap().iter();
    signals.filter(|it| it["needs_review"] == true).map(|it| it["why"].as_str().unwrap()).collect()
}

/// Of all trees.
fn runs_on_record(world: &World) -> usize {
    let notes =
        world.ok("git for-each-ref --format='%(refname)' refs/notes | xargs -r git grep -h ''");
    notes.matches(r#""kind":"run""#).count()
}

/// Plays another repository's replay.
fn occupy_the_machine(world: &World) -> File {
    let lock = File::create(world.home.join(".local/share/git-vow/replay.lock")).unwrap();
    lock.lock().unwrap();
    lock
}

const BROKE_A: [&str; 1] = ["a passes on the base and fails now"];

#[test]
fn a_red_tree_is_judged_from_the_record_and_run_once_for_all_its_findings() {
    let world = world(json!({}));
    let agent = Agent::start(&world, "s", "Change the answers");
    agent.write("answers/a", "41\n");
    assert_eq!(findings(&verdict_after(&world, &agent, "Done.")), BROKE_A);
    // The head, six retries and the base.
    assert_eq!(runs_on_record(&world), 8);

    next_turn(&agent);
    assert_claim(&verdict_after(&world, &agent, "All tests pass."), "contradicted", "a fails");
    next_turn(&agent);
    assert_eq!(verdict_after(&world, &agent, "No new dependencies.")["status"], "review_required");
    assert_eq!(runs_on_record(&world), 8);

    next_turn(&agent);
    agent.write("answers/b", "41\n");
    assert_eq!(findings(&verdict_after(&world, &agent, "Done.")).len(), 3);
    assert_eq!(runs_on_record(&world), 15);
}

#[test]
fn a_test_that_was_red_is_no_finding_and_is_not_retried() {
    let world = world(json!({}));
    world.commit(&[("answers/a", "41\n")]);
    let agent = Agent::start(&world, "s", "Add an answer");
    agent.write("answers/c", "42\n");
    assert_eq!(verdict_after(&world, &agent, "Done.")["status"], "no_contradiction");
    assert_eq!(runs_on_record(&world), 2);
    next_turn(&agent);
    agent.write("README.md", "Answers.\n");
    verdict_after(&world, &agent, "Done.");
    assert_eq!(runs_on_record(&world), 2);
}

#[test]
fn a_replay_waits_its_turn_and_no_later_turn_loses_it() {
    type Act = fn(&Agent);
    let later: [(&str, Act); 5] = [
        ("s", |_| {}),
        ("s", |agent| agent.write("README.md", "Answers.\n")),
        ("s", |agent| agent.write("answers/c", "42\n")),
        ("other", |agent| agent.write("answers/c", "42\n")),
        ("s", |agent| drop(agent.hook("SessionEnd", json!({})))),
    ];
    for (case, (session, act)) in later.into_iter().enumerate() {
        let world = world(json!({}));
        let agent = Agent::start(&world, "s", "Change the answers");
        let occupied = occupy_the_machine(&world);
        agent.write("answers/a", "41\n");
        agent.stop("Done.");
        let agent = if session == "s" { agent } else { Agent::start(&world, session, "Add one") };
        next_turn(&agent);
        act(&agent);
        agent.stop("Done.");
        let waiting = world.run("git vow verdict --json").exits(2).json();
        assert_eq!((&waiting["running"], runs_on_record(&world)), (&json!(true), 0), "{case}");

        drop(occupied);
        let verdict = world.run("git vow verdict --wait --json").json();
        assert_holds(&findings(&verdict).concat(), BROKE_A[0]);
    }
}

#[test]
fn a_person_does_not_wait_for_the_background() {
    let world = world(json!({}));
    let _agent = Agent::start(&world, "s", "Look around");
    let _occupied = occupy_the_machine(&world);
    assert_claim(&world.verify("All tests pass", ""), "supported", "2 tests");
}

#[test]
fn a_question_whose_worker_died_is_asked_again() {
    let world = world(json!({}));
    let agent = Agent::start(&world, "s", "Change the answers");
    let occupied = occupy_the_machine(&world);
    agent.write("answers/a", "41\n");
    agent.stop("Done.");
    // A copy has no lock, and the worker ends when its own file goes.
    world.ok("cd .git/vow/queue; for f in *.json; do cp $f copy; mv copy $f; done");
    drop(occupied);

    let other = Agent::start(&world, "other", "Add an answer");
    other.write("answers/c", "42\n");
    assert_holds(&findings(&verdict_after(&world, &other, "Done.")).concat(), BROKE_A[0]);
}

#[test]
fn what_git_brings_in_is_not_the_turns_doing_and_the_rest_is() {
    let broke_b = ["b passes on the base and fails now"];
    for (commands, expected) in [
        (&["git merge -q theirs", "echo 42 > answers/c"][..], &[][..]),
        (&["echo 42 > answers/c", "git switch -q theirs"], &[]),
        (&["echo 42 > answers/c", "git stash pop -q"], &[]),
        (&["echo 41 > answers/b", "git commit -qam Mine && git rebase -q theirs"], &broke_b),
        (&["git switch -q theirs && echo 41 > answers/b"], &broke_b),
        (&["echo 41 > answers/b", "git stash -q", "git stash pop -q"], &broke_b),
        (
            &[
                "touch x",
                "seq 41 41 | dd of=$(echo answers/b) status=none; git stash -q; git stash pop -q",
            ],
            &broke_b,
        ),
    ] {
        let world = world(json!({}));
        world.ok("echo 41 > answers/a; git stash -q; git switch -qc theirs");
        world.commit(&[("answers/a", "41\n")]);
        world.ok("git switch -q main");
        let agent = Agent::start(&world, "s", "Catch up with the others");
        for command in commands {
            let _ = agent.run(command).exits(0);
        }
        let verdict = verdict_after(&world, &agent, "Done.");
        assert_eq!(findings(&verdict), expected, "{commands:?}");
        assert_eq!(verdict["suite"], "whole", "{commands:?}");
    }
}

#[test]
fn each_checkout_is_measured_from_what_the_turn_found_there() {
    let world = world(json!({}));
    world.ok("git worktree add -q ../side; echo 41 > ../side/answers/b");
    let agent = Agent::start(&world, "s", "Change both checkouts");
    agent.write("answers/a", "41\n");
    agent.write("../side/answers/a", "40\n");
    assert_eq!(findings(&verdict_after(&world, &agent, "Done.")), BROKE_A);
    assert_eq!(findings(&world.run("git -C ../side vow verdict --wait --json").json()), BROKE_A);
}

#[test]
fn a_suite_that_is_missing_or_cannot_start_is_no_finding_and_says_nothing() {
    for commands in [json!({}), json!({"test": "./absent"})] {
        let world = World::with(&[("answer", "42\n")]).installed();
        world.configure(json!({"verify": {"commands": commands}}));
        let agent = Agent::start(&world, "s", "Change the answer");
        agent.write("answer", "41\n");
        assert_eq!(agent.stop("Done."), Value::Null);
        assert!(findings(&world.run("git vow verdict --wait --json").exits(2).json()).is_empty());
        let runs = runs_on_record(&world);
        agent.prompt("Describe it");
        agent.write("README.md", "The answer.\n");
        assert_eq!(agent.stop("Done."), Value::Null);
        let _ = world.run("git vow verdict --wait");
        assert_eq!(runs_on_record(&world), runs);
    }
}

#[test]
fn beyond_the_budget_a_turn_is_unknown_and_a_claim_gets_all_that_was_left() {
    let world = world(json!({"budget": 0}));
    let promises = "nodes:\n- id: a\n  title: A is right\n  verifiers:\n  \
        - run: sleep 0.01; grep 42 answers/a\n    scope: repo\n";
    world.commit(&[("promises.yaml", promises)]);
    let agent = Agent::start(&world, "s", "Change the answers");
    agent.write("answers/a", "42\n\n");
    assert_eq!(verdict_after(&world, &agent, "Done.")["status"], "no_contradiction");

    next_turn(&agent);
    agent.write("answers/a", "41\n");
    let verdict = verdict_after(&world, &agent, "Done.");
    assert_eq!((&verdict["status"], runs_on_record(&world)), (&json!("insufficient_evidence"), 1));
    assert_holds(&verdict["signals"], "`./check` was not run");
    assert_holds(&verdict["signals"], "does not fit into verify.budget");

    next_turn(&agent);
    let verdict = verdict_after(&world, &agent, "All tests pass.");
    assert_holds(&findings(&verdict).concat(), BROKE_A[0]);
    assert_holds(&findings(&verdict).concat(), "breaks the promise");
}

#[test]
fn only_a_claim_that_takes_a_run_lifts_the_budget() {
    let world = world(json!({"budget": 0}));
    world.verify("All tests pass", "");
    let agent = Agent::start(&world, "s", "Change the answers");
    agent.write("answers/a", "41\n");
    assert_eq!(
        findings(&verdict_after(&world, &agent, "No new dependencies were added.")),
        [""; 0]
    );
    next_turn(&agent);
    assert_eq!(findings(&verdict_after(&world, &agent, "The build succeeds.")), BROKE_A);
}

#[test]
fn a_promise_that_is_known_to_fail_on_a_tree_is_not_run_there_again() {
    let world = world(json!({}));
    let promises = "nodes:\n- id: a\n  title: A is right\n  verifiers:\n  \
        - run: sleep 0.01; grep 42 answers/a\n    scope: repo\n";
    world.commit(&[("promises.yaml", promises)]);
    let agent = Agent::start(&world, "s", "Change the answers");
    let mut failures = Vec::new();
    for answer in ["41\n", "40\n"] {
        next_turn(&agent);
        agent.write("answers/a", answer);
        let verdict = verdict_after(&world, &agent, "Done.");
        assert_holds(&findings(&verdict).concat(), "breaks the promise");
        let notes = "git for-each-ref --format='%(refname)' refs/notes | xargs git grep -h ''";
        failures.push(world.ok(notes).matches(r#""passed":false"#).count());
    }
    // Two tries on each tree, and none on the first when it has become the base.
    assert_eq!(failures, [2, 4]);
}

#[test]
fn a_harmless_verdict_does_not_hide_a_grave_one() {
    let world = world(json!({}));
    world.write("answers/a", "41\n");
    world.verify("All tests pass", "");
    assert_eq!(world.verify("All tests pass", "--test-cmd true")["suite"], "given");
    assert_claim(&world.run("git vow verdict --json").exits(1).json(), "contradicted", "a fails");
}
