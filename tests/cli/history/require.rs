//! `report --require` is not met by less than it says, and is met by honest work.

use serde_json::{Value, json};

use super::{BILLING_RULE, CO_AUTHOR, commit, each, json};
use crate::faults::COMMIT;
use crate::support::{Agent, World, assert_holds};

const SUITE: &str = "#!/bin/sh
echo 1..2; echo 'ok 1 - other'
grep -qx 42 answer && echo 'ok 2 - answer' || { echo 'not ok 2 - answer'; exit 1; }
";
const USE_SUITE: &str = r#"{"verify": {"commands": {"test": "./suite"}}}"#;
const PROMISES: &str = "nodes:
- {id: a, title: There is an answer, verifiers: [{run: test -s answer, scope: repo}]}
";

fn topic(files: &[(&str, &str)]) -> World {
    let usual = [("answer", "42\n"), ("suite", SUITE), (".gitvow/policy.json", USE_SUITE)];
    let world = World::with(&[&usual, files].concat());
    world.ok("git checkout -qb topic");
    world
}

fn agent_commits(world: &World, change: &str) {
    world.ok(&format!("{change}; git add -A; git commit -qm Change -m '{CO_AUTHOR}'"));
}

#[track_caller]
fn assert_unmet(world: &World, requirement: &str, why: &str) -> Value {
    let command = format!("git vow report main --json --require {requirement}");
    let report = world.run(&command).exits(1).json();
    assert_holds(&report["requirements"][0]["why"], why);
    assert_eq!(report["status"], "review_required");
    report
}

#[track_caller]
fn assert_green(world: &World, requirements: &str) -> Value {
    let report = json(world, &format!("report main --require {requirements}"));
    assert_eq!(report["status"], "no_contradiction", "{}", report["reasons"]);
    report
}

#[test]
fn a_verdict_counts_only_if_it_ran_the_whole_suite() {
    let world = topic(&[]);
    agent_commits(&world, "echo x > code.py");
    assert_eq!(json(&world, "report main")["status"], "insufficient_evidence");
    world.verify("No new dependencies.", "--no-run --base main");
    assert_unmet(&world, "verdict", "whole suite");
    world.verify("All tests pass.", "--base main --test-cmd 'echo 1..1; echo ok 1 - other'");
    assert_unmet(&world, "verdict", "whole suite");
    world.verify("All tests pass.", "--base main");
    assert_green(&world, "verdict");
    world.verify("No new dependencies.", "--no-run --base main");
    assert_green(&world, "verdict");
}

#[test]
fn a_contradiction_stands_until_a_person_accepts_it_with_the_command_that_is_printed() {
    let world = topic(&[]);
    agent_commits(&world, "echo 41 > answer");
    world.verify("All tests pass.", "--base main");
    world.verify("All tests pass.", "--base main --test-cmd 'echo 1..1; echo ok 1 - other'");
    let report = assert_unmet(&world, "verdict", "1 open finding");
    let open = &report["open"][0];
    assert_eq!((&open["kind"], &open["test"]), (&json!("regression"), &json!("answer")));
    assert_holds(&open["evidence"], "reproduce: ./suite");

    world.ok(open["next"].as_str().unwrap());
    let report = assert_green(&world, "verdict,decisions");
    assert_eq!(each(&report["accepted"], "id"), json!([open["id"]]));
}

#[test]
fn a_contradiction_is_not_left_behind_by_a_commit_or_by_a_lost_seal() {
    let world = topic(&[]);
    agent_commits(&world, "echo 41 > answer");
    world.verify("All tests pass.", "--base main");
    world.ok("git clone -q --mirror . ../bare.git");
    let elsewhere = "cd ../bare.git; mkdir ~/other; HOME=~/other git vow report main..topic --json";
    let report = world.run(elsewhere).exits(0).json();
    assert_eq!(report["verdict"]["seal"], "unverified");
    assert_eq!(report["status"], "review_required");

    agent_commits(&world, "echo x > code.py");
    assert_eq!(each(&json(&world, "report main")["open"], "unchecked"), json!([true]));
    agent_commits(&world, "echo 42 > answer");
    world.verify("All tests pass.", "--base main");
    assert_green(&world, "verdict");
}

#[test]
fn a_failure_that_a_verdicts_own_base_had_too_may_be_the_ranges() {
    let world = topic(&[]);
    agent_commits(&world, "echo 41 > answer");
    agent_commits(&world, "echo x > code.py");
    assert_eq!(world.verify("Done.", "--base HEAD~")["status"], "no_contradiction");
    assert_unmet(&world, "verdict", "answer fails, and was not compared with the merge base");
}

#[test]
fn docs_need_no_verdict_and_an_empty_range_is_said() {
    let world = topic(&[]);
    let empty = world.ok("git vow report main --require records");
    assert_holds(&empty, "NO COMMITS TO JUDGE\nthe range is empty");
    assert_unmet(&world, "verdict", "has no verdict");
    agent_commits(&world, "echo Words > README.md");
    let report = assert_green(&world, "verdict,decisions");
    assert_eq!(report["requirements"][1]["waived"], "only docs changed");
    agent_commits(&world, "rm README.md");
    assert_eq!(
        assert_green(&world, "verdict")["requirements"][0]["waived"],
        "the commits cancel out"
    );
}

#[test]
fn docs_that_a_test_reads_need_a_verdict() {
    let world = topic(&[("tone.md", "kind\n"), ("tests/test_tone.sh", "grep -q kind tone.md\n")]);
    agent_commits(&world, "echo very kind > tone.md");
    assert_unmet(&world, "verdict", "has no verdict");
    world.verify("Done.", "--base main");
    assert_eq!(assert_green(&world, "verdict")["requirements"][0]["waived"], Value::Null);
    agent_commits(&world, "echo rude > tone.md");
    assert_unmet(&world, "verdict", "no verdict covers");
}

#[test]
fn promises_are_not_kept_by_deleting_or_weakening_them() {
    let world = topic(&[("promises.yaml", PROMISES)]);
    let weaken = "sed 's/test -s answer/test -e ./' promises.yaml > new; mv new promises.yaml";
    for change in ["rm promises.yaml", "echo 'nodes: []' > promises.yaml", weaken] {
        world.ok(&format!("git reset -q --hard main; {change}; git commit -qam Less"));
        let _ = world.run("git promise verify");
        assert_unmet(&world, "promises", "1 promise weakened or deleted");
    }
    world.ok("git reset -q --hard main");
    agent_commits(&world, "echo Words > README.md");
    assert_unmet(&world, "promises", "1 promise not known to hold");
    world.ok("git promise verify");
    assert_green(&world, "promises");
}

#[test]
fn the_policy_is_the_bases() {
    let world = World::with(&[BILLING_RULE]);
    world.ok("git checkout -qb topic; echo {} > .gitvow/policy.json; git commit -qam Loosen");
    commit(&world, "billing/a", &format!("Change\n\n{CO_AUTHOR}"));
    let report = assert_unmet(&world, "decisions", "1 open finding");
    assert_eq!(each(&report["open"], "finding"), json!(["edit billing/a"]));
    assert_eq!(each(&report["shown"], "finding"), json!(["edit .gitvow/policy.json"]));
}

#[test]
fn a_relayed_answer_is_the_agents_report_and_a_command_is_never_open() {
    let world = World::with(&[BILLING_RULE]);
    world.ok("git checkout -qb topic");
    let commands = "Gitvow-Open: run helm (deploys)\n\
        Gitvow-Accepted: run git (pushes) by dev scope=session";
    commit(&world, "README.md", &format!("Ship\n\n{commands}\n{CO_AUTHOR}"));
    assert_green(&world, "decisions");

    let relayed = "Gitvow-Accepted: edit billing/a by dev\nGitvow-Relayed: edit billing/a";
    commit(&world, "billing/a", &format!("Change\n\n{relayed}\n{CO_AUTHOR}"));
    let open = assert_unmet(&world, "decisions", "1 open finding")["open"][0].take();
    assert_eq!(open["obstacle"], "relayed");
    assert_holds(&world.ok("git vow report main"), "the agent reports that dev accepted it");
    world.ok(open["next"].as_str().unwrap());
    world.ok("git vow report main --require decisions");
}

#[test]
fn show_prints_a_commits_findings_and_their_answers() {
    let world = topic(&[]).installed();
    let agent = Agent::start(&world, "s-1", "Change the answer");
    agent.write("answer", "41\n");
    let _ = agent.run("echo Done. | git vow verify").exits(1);
    world.ok(COMMIT);
    let found = json(&world, "show")["findings"][0].take();
    let accept = found["next"].as_str().unwrap();
    let shown = world.ok("git vow show");
    assert_holds(&shown, "regression: answer passes on the base and fails now");
    assert_holds(&shown, accept);

    world.ok(accept);
    let shown = world.ok("git vow show");
    assert_holds(&shown, "by dev, in a terminal");
    assert!(!shown.contains(accept), "{shown}");
    assert_green(&world, "verdict");
}

#[test]
fn a_review_of_another_patch_does_not_count() {
    let world = topic(&[]).installed_with_vows();
    let agent = Agent::start(&world, "s-1", "Write the notes down");
    agent.write("one", "text\n");
    let card = agent.run(COMMIT).exits(1).stderr;
    let consent = card.lines().find(|line| line.starts_with("git vow consent")).unwrap();
    agent.ok(&format!("{consent} && {COMMIT}"));
    world.ok("git vow report main --require review; git tag reviewed");

    let unhooked = "git add -A; git -c core.hooksPath=/dev/null commit -q";
    let reverts =
        format!("-m Undo -m \"This reverts commit $(git rev-parse @).\" -m '{CO_AUTHOR}'");
    for how in ["--amend --no-edit", "-C reviewed", &reverts] {
        world.ok(&format!("git reset -q --hard reviewed; echo more > two; {unhooked} {how}"));
        let head = world.ok("git rev-parse HEAD");
        assert_unmet(&world, "review", &format!("no self-review of {head:.10}"));
    }
}

#[test]
fn verdicts_have_to_cover_the_range_one_after_another_but_for_docs() {
    let world = topic(&[]);
    agent_commits(&world, "echo x > code.py");
    let first = world.ok("git rev-parse HEAD");
    agent_commits(&world, "echo Words > README.md");
    agent_commits(&world, "echo y > code.py");
    world.verify("All tests pass.", "--base HEAD~");
    let why = format!("no verdict covers {first:.10}; check the whole range with: git vow ci");
    assert_unmet(&world, "verdict", &why);

    world.ok("git checkout -q topic~2");
    world.verify("All tests pass.", "--base main");
    world.ok("git checkout -q topic");
    assert_green(&world, "verdict");
    agent_commits(&world, "echo More > README.md");
    assert_green(&world, "verdict");
    agent_commits(&world, "echo z > code.py");
    let last = world.ok("git rev-parse HEAD");
    assert_unmet(&world, "verdict", &format!("no verdict covers {last:.10};"));
}

#[test]
fn a_typed_trailer_answers_neither_for_a_test_nor_beside_our_records() {
    let world = topic(&[("test_a.py", "def test_a():\n    assert f()\n")]).installed();
    let typed = "Gitvow-Accepted: test test_a in test_a.py by dev";
    let unhooked = "git -c core.hooksPath=/dev/null commit -q";
    world.ok(&format!("git rm -q test_a.py; {unhooked} -m Less -m '{typed}\n{CO_AUTHOR}'"));
    assert_unmet(&world, "decisions", "1 open finding");

    world.ok("git reset -q --hard main");
    Agent::start(&world, "s-1", "Write it down").write("one", "text\n");
    world.ok(COMMIT);
    world.ok(&format!(
        "git tag recorded; echo x > auth.py; git add -A
        {unhooked} -m Login -m 'Gitvow-Accepted: edit auth.py by dev\n{CO_AUTHOR}'"
    ));
    world.ok("git vow report main --require decisions");
    world.ok("git reset -q --soft recorded~
        git -c core.hooksPath=/dev/null commit -q -C ORIG_HEAD
        git notes --ref vow copy recorded HEAD");
    assert_unmet(&world, "decisions", "1 open finding");
}

#[test]
fn a_secret_in_a_commits_message_is_never_printed() {
    let world = topic(&[]);
    let token = ["ghp_", "aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3z5A"].concat();
    let trailers = format!(
        "Gitvow-Session: s\nGitvow-Intent: use {token}\n\
        Gitvow-Accepted: edit auth.py by dev: has {token}\n\
        Gitvow-Open: route /hook/{token}\nGitvow-Open: run curl (sends) @ {token}"
    );
    commit(&world, "auth.py", &format!("Use {token}\n\n{trailers}"));
    world.ok("git init -q --bare ~/origin.git; git remote add origin ~/origin.git");
    world.ok("git push -q origin main");
    let reports = ["", "--json", "--markdown", "--html"].map(|it| format!("report main {it}"));
    let is_masked = |command: &str| {
        let ran = world.run(&format!("git vow {command}"));
        let printed = ran.stdout + &ran.stderr;
        assert!(printed.contains("REDACTED") && !printed.contains(&token), "{command}: {printed}");
    };
    let lists = ["decisions", "decisions --json", "inbox", "inbox --json", "revisit @ accept"];
    reports.iter().map(String::as_str).chain(["show", "show --json"]).for_each(is_masked);
    lists.into_iter().for_each(is_masked);
    let open = json(&world, "report main")["open"].take();
    let open = open.as_array().unwrap().last().unwrap();
    assert_holds(&open["finding"], "route /hook/[REDACTED");

    world.ok("git push -q origin topic:main; git branch -f main; git switch -q main");
    lists.into_iter().for_each(is_masked);
    is_masked(&format!("decide {} accept", open["id"].as_str().unwrap()));
    assert!(!world.ok("git vow decisions").contains("route"));
}
