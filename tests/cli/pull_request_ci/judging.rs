//! What makes it red, and what is only said.

use super::{BY_AN_AGENT, ci, each, on_topic, project, propose, pushed, report};
use crate::support::{Agent, World, assert_holds};

const INTENDED: &str = "echo fee=4 > app.sh; echo '. ./app.sh; [ $fee = 4 ]' > tests/test_fee.sh";
const PROMISES: &str = "nodes:\n- {id: cheap, title: It is cheap, verifiers: \
    [{run: sh audit.sh, scope: repo}]}\n";
const AUDIT: &str = "! grep -q dear app.sh\n";

#[test]
fn a_test_that_the_range_broke_or_added_broken_is_red_whoever_wrote_it() {
    let world = project(&[]);
    propose(&world, "echo fee=4 > app.sh", "");
    propose(&world, "echo false > tests/test_new.sh", "");
    propose(&world, "echo Words > README.md", "");
    assert_eq!(each(&ci(&world, 1)["open"], "kind"), ["regression", "new_test_fails"]);

    propose(&world, "echo 'fee=3 # again' > app.sh; echo true > tests/test_new.sh", "");
    ci(&world, 0);
}

#[test]
fn other_findings_are_red_on_an_agents_work_and_shown_on_a_persons() {
    let world = project(&[]);
    propose(&world, &format!("{INTENDED}; echo 'x = 1' > auth.py"), "");
    let kinds = ["old_test_fails", "path_rule"];
    assert_eq!(each(&ci(&world, 0)["shown"], "kind"), kinds);

    world.ok(&format!("git commit -q --amend -m Change {BY_AN_AGENT}; git push -qf origin topic"));
    let red = ci(&world, 1);
    assert_eq!(each(&red["open"], "kind"), kinds);
    assert_holds(&red["next"], "accept --branch topic");
}

#[test]
fn a_secret_stays_though_a_later_commit_takes_it_out() {
    let world = project(&[]);
    let token = format!("ghp_{}", "Zq7Lm2Xw9Rt4Yb8Nc3Vd6Kf1Hg5Js0PaEuOi");
    propose(&world, &format!("echo 'token = \"{token}\"' > settings.py"), BY_AN_AGENT);
    propose(&world, "git rm -q settings.py", BY_AN_AGENT);
    let red = ci(&world, 1);
    assert_eq!(each(&red["open"], "kind"), ["secret"]);
    assert!(!red.to_string().contains(&token));
}

#[test]
fn what_was_red_docs_and_no_suite_are_said_and_a_suite_that_cannot_start_is_unknown() {
    let world = project(&[("tests/test_old.sh", "false\n")]);
    propose(&world, "echo Words > README.md", BY_AN_AGENT);
    assert_holds(&ci(&world, 0)["reasons"], "test_old fails on the base too");
    propose(&world, "echo tax=1 >> app.sh", BY_AN_AGENT);
    assert_holds(&ci(&world, 0)["reasons"], "test_old fails on the base too");

    let bare = pushed(World::with(&[("app.sh", "fee=3\n")]));
    propose(&bare, "echo fee=4 > app.sh", BY_AN_AGENT);
    assert_holds(&ci(&bare, 0)["reasons"], "no test suite was found");

    let lacking = r#"{"verify": {"commands": {"test": "no-such-runner"}}}"#;
    let lacking = project(&[(".gitvow/policy.json", lacking)]);
    propose(&lacking, "echo Words > README.md", BY_AN_AGENT);
    assert_holds(&ci(&lacking, 0)["reasons"], "only docs");
    propose(&lacking, "echo fee=4 > app.sh", BY_AN_AGENT);
    assert_holds(&ci(&lacking, 2)["reasons"], "no-such-runner");
}

#[test]
fn a_script_that_was_already_red_is_only_said_unless_it_lacks_a_command() {
    for (script, code, why) in [
        ("echo 'fee: not found'; exit 1", 0, "./suite fails on the base too (fee: not found)"),
        ("echo 'Missing script: test'; exit 1", 2, "could not run, here or on the base (Missing"),
        ("no-such-runner || exit 1", 2, "could not run"),
    ] {
        let world = project(&[("suite", &format!("#!/bin/sh\n{script}\n"))]);
        propose(&world, "echo fee=4 > app.sh", BY_AN_AGENT);
        assert_holds(&ci(&world, code)["reasons"], why);
    }
}

#[test]
fn docs_that_break_a_test_are_red() {
    let world = project(&[("tone.md", "kind\n"), ("tests/test_tone.sh", "grep -q kind *.md\n")]);
    propose(&world, "echo rude > tone.md", BY_AN_AGENT);
    assert_eq!(each(&ci(&world, 1)["open"], "kind"), ["regression"]);
}

#[test]
fn what_a_merge_changes_beyond_its_parents_is_its_own() {
    let world = project(&[("auth.py", "a = 1\nb = 1\nc = 1\nd = 1\n")]);
    propose(&world, "sed -i 1s/1/2/ auth.py", "");
    propose(&world, "git switch -q main; sed -i 4s/1/2/ auth.py", "");
    propose(&world, "git switch -q topic; git merge -q --no-commit main", BY_AN_AGENT);
    assert_eq!(each(&ci(&world, 0)["shown"], "kind"), ["path_rule"]);

    propose(&world, "git switch -q main; echo tax=1 >> app.sh", "");
    let token = format!("ghp_{}", "Zq7Lm2Xw9Rt4Yb8Nc3Vd6Kf1Hg5Js0PaEuOi");
    let merge = format!(
        "git switch -q topic; git merge -q --no-commit main
        sed -i 2d auth.py; echo 'token = \"{token}\"' > settings.py"
    );
    propose(&world, &merge, BY_AN_AGENT);
    propose(&world, "git rm -q settings.py", "");
    assert_eq!(each(&ci(&world, 1)["open"], "kind"), ["secret", "path_rule"]);
}

#[test]
fn the_policy_is_that_of_the_targets_tip() {
    let world = project(&[]);
    let loose = r#"{"verify": {"commands": {"test": "true"}}, "disable": ["guard"]}"#;
    let change = format!("echo '{loose}' > .gitvow/policy.json; echo fee=4 > app.sh; touch prices");
    propose(&world, &change, BY_AN_AGENT);
    assert_eq!(each(&ci(&world, 1)["open"], "kind"), ["regression", "path_rule"]);

    world.ok("git switch -q main");
    let strict = r#"{"verify": {"commands": {"test": "./suite"}},
        "path_confirm": [{"pattern": "^prices$", "reason": "changes prices"}]}"#;
    propose(&world, &format!("echo '{strict}' > .gitvow/policy.json"), "");
    assert_holds(&ci(&world, 1)["open"], "changes prices");
}

#[test]
fn only_the_commits_are_judged_with_what_is_installed_and_no_home_is_needed() {
    let needs_it = ("tests/test_installed.sh", "[ -f deps/lib ]\n");
    let world = project(&[(".gitignore", "deps\n"), needs_it]);
    propose(&world, "echo tax=1 >> app.sh", BY_AN_AGENT);
    let steps = "mkdir deps; touch deps/lib; echo fee=9 > app.sh; echo false > tests/test_left.sh
        touch auth.py; export HOME=/dev/null/none";
    let green = report(&world, &(on_topic() + steps), "", 0);
    assert_eq!(green["verdict"]["runs"][0]["passed"], 3);
    assert_eq!(green["verdict"]["runs"][0]["failed"], 0);
}

#[test]
fn a_promise_is_run_though_the_range_deletes_or_weakens_it() {
    let world = project(&[("promises.yaml", PROMISES), ("audit.sh", AUDIT)]);
    propose(&world, "echo tax=1 >> app.sh", "");
    assert_eq!(ci(&world, 0)["promises"][0]["result"], "pass");

    for way_out in ["true", "echo true > audit.sh", "git rm -q promises.yaml"] {
        propose(&world, &format!("echo '# dear' >> app.sh; {way_out}"), "");
        assert_eq!(each(&ci(&world, 1)["open"], "finding"), ["promise cheap"], "{way_out}");
    }
}

#[test]
fn a_new_promise_has_to_hold_and_one_that_never_did_is_only_said() {
    let never = PROMISES.replace("sh audit.sh", "test -f never");
    let world = project(&[("promises.yaml", &never)]);
    propose(&world, "echo tax=1 >> app.sh", BY_AN_AGENT);
    assert_holds(&ci(&world, 0)["reasons"], "did not on the base");
    let new = "- {id: new, title: New, verifiers: [{run: test -f new, scope: repo}]}";
    propose(&world, &format!("echo '{new}' >> promises.yaml"), "");
    assert_eq!(each(&ci(&world, 1)["open"], "finding"), ["promise new"]);
}

#[test]
fn verify_takes_an_empty_pipe_for_no_message() {
    let verdict = World::small().feed("git vow verify --json", "").json();
    assert_eq!(verdict["source"], "the message of HEAD");
}

#[test]
fn a_finding_on_record_has_the_same_id_and_stands_until_the_replay_clears_it() {
    let world = project(&[("tests/test_old.sh", ". ./app.sh; [ -n \"$old\" ]\n")]).installed();
    let agent = Agent::start(&world, "one", "Raise the fee");
    agent.write("app.sh", "fee=4\n");
    let laptop = agent.run("echo 'All tests pass' | git vow verify --json").exits(1).json();
    propose(&world, "", "");
    let red = ci(&world, 1);
    assert_eq!(each(&red["open"], "kind"), ["regression", "false_claim"]);
    for id in each(&red["open"], "id") {
        assert_holds(&laptop, id);
    }

    propose(&world, "echo 'fee=3 # again' > app.sh", "");
    let open = ci(&world, 1)["open"].take();
    assert_eq!(each(&open, "kind"), ["false_claim"]);
    assert_holds(&open[0]["summary"], "is contradicted: test_old");
    propose(&world, "echo old=mended >> app.sh", "");
    ci(&world, 0);
}
