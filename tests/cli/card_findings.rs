//! What is open on a tree comes on its card, and goes on record with its commit.

use serde_json::{Value, json};

use crate::support::{Agent, World, assert_holds};

const COMMIT: &str = "git add -A && git commit -qm Work";
const TESTS: &str = "def test_fee():\n    assert fee(1) == 2\n";
const SKIPPED: &str =
    "import pytest\n\n@pytest.mark.skip\ndef test_fee():\n    assert fee(1) == 2\n";
const SUITE: &str = "#!/bin/sh\necho 1..1\nif [ \"$(cat answer)\" = 42 ]; then echo 'ok 1 - answer'; \
    echo '# pass 1'; else echo 'not ok 1 - answer'; echo '# fail 1'; exit 1; fi\n";

fn world() -> World {
    let policy = r#"{"verify": {"commands": {"test": "./check"}}}"#;
    let files = [
        ("answer", "42\n"),
        ("check", SUITE),
        ("test_fee.py", TESTS),
        (".gitvow/policy.json", policy),
    ];
    let world = World::with(&files);
    world.ok("git switch -qc topic");
    world
}

/// In halves, so that this file holds none.
fn token() -> String {
    ["ghp_", "q8Zr3VnK0xLw7TbY", "m2HdJ5sGfC9aPe6UiO4R"].concat()
}

fn records(world: &World, kind: &str) -> Vec<Value> {
    let records = world.run("git vow-notes show --json").json();
    records.as_array().unwrap().iter().filter(|it| it["kind"] == kind).cloned().collect()
}

fn card(agent: &Agent) -> String {
    agent.run(COMMIT).exits(1).stderr
}

fn consent(agent: &Agent, card: &str) {
    agent.ok(card.trim_end().lines().last().unwrap());
}

fn id_on(card: &str) -> &str {
    &card.split_once("id: ").unwrap().1[..8]
}

#[test]
fn a_skipped_test_and_a_secret_stop_one_commit_and_are_recorded_without_a_trailer() {
    let world = world().installed();
    let agent = Agent::start(&world, "one", "Finish it");
    agent.write("test_fee.py", SKIPPED);
    agent.write("deploy.py", &format!("import os\nTOKEN = '{}'\n", token()));
    let shown = card(&agent);
    assert_holds(&shown, "1. secret in deploy.py");
    assert_holds(&shown, "place: deploy.py:2");
    assert_holds(&shown, "line 2: TOKEN = '[REDACTED:github-token]");
    assert_holds(&shown, "2. test test_fee in test_fee.py");
    agent.ok(COMMIT);

    assert_eq!(records(&world, "finding").len(), 2);
    let message = world.ok("git log -1 --format=%B");
    assert!(!message.contains("deploy.py") && !message.contains("test_fee"), "{message}");
    let kept = world.ok("git vow-notes show --json; cat .git/vow/*.json");
    assert!(!format!("{shown}{kept}").contains(&token()[4..12]));

    agent.write("other", "1");
    agent.ok(COMMIT);
    agent.write("auth.py", "allow = True\n");
    let later = card(&agent);
    assert_holds(&later, "1. edit auth.py");
    assert_holds(&later, &format!("STILL OPEN ON THIS BRANCH\n\n  {}  deploy.py:2", id_on(&shown)));
}

#[test]
fn an_amend_that_takes_a_secret_out_mends_it_and_a_later_commit_does_not() {
    for (mend, stands) in [("--amend --no-edit", false), ("-m Mend", true)] {
        let world = world().installed();
        let agent = Agent::start(&world, "one", "Finish it");
        agent.write("deploy.py", &format!("TOKEN = '{}'\n", token()));
        card(&agent);
        agent.ok(COMMIT);
        agent.write("deploy.py", "TOKEN = None\n");
        agent.ok(&format!("git commit -qa {mend}"));
        agent.write("auth.py", "allow = True\n");
        let shown = card(&agent);
        assert_eq!(shown.contains("looks like a secret"), stands, "{mend}");
        if stands {
            let commit = &world.ok("git rev-parse HEAD~")[..10];
            let advice = format!("remains in the history, in commit {commit}: rewrite that commit");
            assert_holds(&shown, &advice);
            assert_holds(&world.run("git vow inbox").stdout, &advice);
        }
    }
}

#[test]
fn a_push_does_not_ask_about_a_secret_that_was_squashed_away() {
    let world = crate::answers::shop();
    let agent = Agent::start(&world, "one", "Finish it");
    for content in [format!("TOKEN = '{}'\n", token()), "TOKEN = None\n".into()] {
        agent.write("deploy.py", &content);
        crate::answers::commit(&agent);
        crate::replay::verdict_after(&world, &agent, "Done.");
    }
    let push = "git push origin topic";
    assert_holds(&agent.gate(push).1, "secret");
    agent.ok("git reset -q --soft main; git commit -qm Work");
    assert!(!agent.gate(push).1.contains("secret"));
}

#[test]
fn what_a_replay_found_is_on_the_card_and_says_when_the_tree_has_moved_on() {
    let world = world().installed();
    let agent = Agent::start(&world, "one", "Change the answer");
    agent.write("answer", "41\n");
    let _ = agent.run("git vow verify </dev/null").exits(1);
    agent.write("other", "1");
    let shown = card(&agent);
    assert_holds(&shown, "1. failure of answer");
    assert_holds(&shown, "unchecked: seen on an earlier tree");
    agent.ok(COMMIT);
    assert_eq!(records(&world, "finding")[0]["finding"]["id"], id_on(&shown));
}

#[test]
fn what_may_be_mended_is_left_to_the_next_replay_and_stands_until_then() {
    let world = world().installed();
    world.commit(&[("Makefile", "test:\n\t@./check\n")]);
    let agent = Agent::start(&world, "one", "Change the answer");
    agent.write("answer", "41\n");
    let _ = agent.run("git vow verify </dev/null").exits(1);
    agent.write("answer", "42");
    agent.ok("make test");
    agent.ok(COMMIT);
    let heard = agent.hook("UserPromptSubmit", json!({"prompt": "Go on"}));
    assert!(!heard.to_string().contains("open finding"), "{heard}");
    assert_holds(&world.run("git vow inbox").exits(1).stdout, "changed since it was found");
}

#[test]
fn a_failing_test_that_is_taken_out_of_the_run_is_said_to_be() {
    let skipped = "echo 1..1; echo 'ok 1 - answer # SKIP'";
    let dropped = "echo 1..1; echo 'ok 1 - other'";
    for (suite, fate) in [(skipped, "is now skipped"), (dropped, "was removed from the run")] {
        let policy = r#"{"verify": {"commands": {"test": "sh tests/all.sh"}}}"#;
        let files = [("answer", "42\n"), ("tests/all.sh", SUITE), (".gitvow/policy.json", policy)];
        let world = World::with(&files).installed_with_vows();
        let agent = Agent::start(&world, "one", "Change the answer");
        agent.write("answer", "41\n");
        agent.write("tests/all.sh", &format!("{suite}; echo '# pass 1'\n"));
        let _ = agent.run("git vow verify </dev/null").exits(1);
        let shown = card(&agent);
        assert_holds(&shown, &format!("old test answer {fate}, and would fail if it ran"));
        assert!(!shown.contains("passed in a replay"), "{shown}");
    }
}

#[test]
fn the_person_hears_of_a_new_test_that_fails() {
    let world = world().installed();
    let agent = Agent::start(&world, "one", "Add a test");
    let suite = "#!/bin/sh\necho 1..2; echo 'ok 1 - answer'; echo 'not ok 2 - tax'\n\
        echo '# pass 1'; echo '# fail 1'; exit 1\n";
    agent.write("check", suite);
    agent.stop("Done.");
    let _ = world.run("git vow verdict --wait");
    let heard = agent.hook("UserPromptSubmit", json!({"prompt": "Go on"}));
    let line = "1 passed, 1 failed; tax is new and fails, so `git vow ci` will fail on it";
    assert_holds(&heard["systemMessage"], line);
}

#[test]
fn strict_mode_waits_for_an_answer_by_number_or_by_id() {
    for by_id in [false, true] {
        let world = world().installed();
        world.configure(json!({"decisions": {"mode": "strict"}}));
        let agent = Agent::start(&world, "one", "Finish it");
        agent.write("test_fee.py", SKIPPED);
        let shown = card(&agent);
        let name = if by_id { id_on(&shown) } else { "1" };
        assert_holds(&card(&agent), "DECISIONS REQUIRED");
        world.ok(&format!("git vow decide {name} decline"));
        assert_holds(&card(&agent), "answer: declined by dev");
        world.ok(&format!("git vow decide {name} accept"));
        agent.ok(COMMIT);
        assert_eq!(records(&world, "decision").last().unwrap()["answer"], "accepted");
        agent.write("other", "1");
        agent.ok(COMMIT);
    }
}

#[test]
fn a_test_that_the_agent_has_just_committed_is_its_own_to_drop() {
    let world = world().installed();
    let agent = Agent::start(&world, "one", "Finish it");
    agent.write("test_tax.py", &TESTS.replace("fee", "tax"));
    agent.ok(COMMIT);
    agent.write("test_tax.py", "");
    agent.ok(COMMIT);
}

#[test]
fn where_gits_hooks_do_not_run_the_finding_is_shown_and_recorded_too() {
    let world = world().installed();
    let agent = Agent::start(&world, "one", "Finish it");
    world.ok("git config core.hooksPath .hooks
        git config hook.git-vow-prepare-commit-msg.enabled false");
    agent.write("test_fee.py", SKIPPED);
    assert_holds(&agent.gate(COMMIT).1, "1. test test_fee in test_fee.py");
    agent.ok(COMMIT);
    assert_eq!(records(&world, "finding").len(), 1);
}

#[test]
fn the_review_keeps_what_was_consented_over() {
    let world = world().installed_with_vows();
    let agent = Agent::start(&world, "one", "Finish it");
    agent.write("test_fee.py", SKIPPED);
    let shown = card(&agent);
    consent(&agent, &shown);
    agent.ok(COMMIT);
    let review = &records(&world, "review")[0];
    assert_eq!(review["open_findings"], json!([id_on(&shown)]));
    assert_holds(&review["warnings"], "tests were not run after your last edit");
    let printed = world.ok("git vow show");
    assert_holds(&printed, "tests were not run after your last edit");
    assert_holds(&printed, &format!("finding {} was open", id_on(&shown)));
}

#[test]
fn the_card_says_what_it_knows_of_the_tests() {
    let world = world().installed_with_vows();
    world.commit(&[("Makefile", "test:\n\t@./check\n")]);
    let agent = Agent::start(&world, "one", "Finish it");
    let after = |command: &str| {
        let _ = agent.run(command);
        let shown = card(&agent);
        let fact = shown.split_once("really showed.\n").unwrap().1.lines().next().unwrap();
        fact.trim().strip_prefix("=> ").unwrap_or_default().to_owned()
    };
    assert_eq!(after("echo words > README.md"), "");
    assert_holds(
        &after("echo 1 > code.py; make test | tail -1"),
        "shows a pass, on this very tree",
    );
    assert_holds(&after("echo more > README.md"), "only docs have changed since");
    assert_holds(&after("echo 2 > code.py"), "tests were not run after your last edit");
    assert_holds(&after("make test | wc -l"), "hid its exit status, and showed no summary");
    assert_holds(&after("git vow verify </dev/null"), "passed in a replay");
    assert_eq!(after("echo 41 > answer; make test 2>&1 | tail"), "your last test run failed");
}

#[test]
fn a_card_that_stops_a_commit_does_not_fail_the_tests_before_it() {
    let world = world().installed_with_vows();
    world.commit(&[("Makefile", "test:\n\t@./check\n")]);
    let agent = Agent::start(&world, "one", "Finish it");
    agent.write("code.py", "1");
    agent.run(&format!("make test && {COMMIT}")).fails_with(1, "has just run the tests");
    assert_holds(&card(&agent), "shows a pass, on this very tree");
}

#[test]
fn the_card_of_an_earlier_release_keeps_its_number_and_its_answer() {
    let world = world().installed();
    let agent = Agent::start(&world, "one", "Finish it");
    agent.write("auth.py", "allow = True\n");
    let subject = json!({"kind": "change", "path": "auth.py", "from": null,
        "to": world.ok("git hash-object auth.py")});
    let item = json!({"number": 4, "finding": "edit auth.py", "reason": "", "evidence": [],
        "subject": subject, "has_stopped": true, "decision": null});
    world.write(".git/vow/card.json", &json!({"findings": [item]}).to_string());
    world.ok("git vow decide 4 accept");
    agent.ok(COMMIT);
    assert_holds(&world.ok("git log -1 --format=%B"), "Gitvow-Accepted: edit auth.py by dev");
}

#[test]
fn answers_in_a_package_become_precedent_until_one_is_declined() {
    let world = World::with(&[("jwt/api.py", "")]).installed();
    let agent = Agent::start(&world, "one", "Finish it");
    for name in ["a", "b", "c"] {
        agent.write(&format!("jwt/{name}.py"), name);
        card(&agent);
        world.ok("git vow decide all accept");
        agent.ok(COMMIT);
    }
    world.ok("git switch -qc topic");
    agent.write("jwt/inner/d.py", "d");
    agent.ok(COMMIT);
    assert_holds(&world.ok("git log -1 --format=%B"), "Gitvow-Observed: edit jwt/inner/d.py");

    for asked in ["auth/a.py", "jwt/.gitlab-ci.yml"] {
        agent.write(asked, "1");
        let shown = card(&agent);
        assert_holds(&shown, &format!(". edit {asked}"));
        assert!(!shown.contains("jwt/inner"), "{shown}");
        agent.ok(COMMIT);
    }
    world.ok("git vow revisit main decline");
    agent.write("jwt/e.py", "e");
    assert_holds(&card(&agent), ". edit jwt/e.py");
}

#[test]
fn too_few_answers_and_a_rule_of_ones_own_make_no_precedent() {
    let world = World::with(&[("jwt/api.py", "")]).installed();
    world.ok("for name in a b c; do echo $name > jwt/$name.py; done; git vow decide all accept");
    world.ok(COMMIT);
    let agent = Agent::start(&world, "one", "Finish it");
    agent.write("jwt/d.py", "d");
    agent.ok(COMMIT);
    world.configure(json!({"decisions": {"rule_threshold": 4}}));
    agent.write("jwt/e.py", "e");
    card(&agent);
    world.configure(json!({"path_confirm": [{"pattern": "^jwt/", "reason": "ours"}]}));
    agent.write("jwt/e.py", "f");
    assert_holds(&card(&agent), ". edit jwt/e.py");
}

#[test]
fn a_commands_finding_names_its_subcommand_and_the_files_at_stake() {
    let world = world().installed();
    let mut agent = Agent::start(&world, "one", "Start over");
    agent.attended = false;
    world.write("answer", "mine\n");
    let refusal = agent.gate("git reset --hard").1;
    assert_holds(&refusal, ": run git reset --hard (");
    assert_holds(&refusal, ") @ files=answer.");
}
