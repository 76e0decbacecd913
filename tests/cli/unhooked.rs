//! An agent's commit where git's hooks do not reach us, or our own files fail.

use serde_json::{Value, json};

use crate::faults::{COMMIT, assert_recorded};
use crate::support::{Agent, World, assert_holds};

/// The second keeps a new git from running our hook from its config.
pub const DISPLACE: &str =
    "git config core.hooksPath .hooks; git config hook.git-vow-prepare-commit-msg.enabled false
    git config hook.git-vow-post-commit.enabled false; git config hook.git-vow-pre-push.enabled false";
const LEDGERS: &str = "~/.local/share/git-vow/sessions";

/// The person accepts the card's findings, and the agent takes its vows.
#[track_caller]
pub fn answer(world: &World, agent: &Agent, card: &str) {
    assert_holds(card, "edit auth.py");
    world.ok("git vow decide all accept");
    agent.ok(card.lines().find(|line| line.starts_with("git vow consent")).unwrap());
}

#[track_caller]
pub fn commit_past_card(world: &World, agent: &Agent, command: &str) {
    let (decision, card) = agent.gate(command);
    assert_eq!(decision, "deny", "{command}");
    answer(world, agent, &card);
    agent.ok(command);
}

pub fn shown(world: &World, revision: &str) -> Value {
    let shown = world.run(&format!("git vow show --json {revision}")).json();
    assert_eq!(shown["found_by_content"], false, "the records are not on the commit itself");
    shown
}

/// That it is the session's own, with the answer and the review of its very content.
#[track_caller]
pub fn assert_checked(world: &World, revision: &str) {
    assert_recorded(world, revision, "one");
    let shown = shown(world, revision);
    assert_eq!(shown["sessions"][0]["committed_by"], "agent", "{shown:#}");
    assert_eq!(shown["sessions"][0]["agent"], "claude", "{shown:#}");
    assert_eq!(shown["decisions"][0]["answer"], "accepted", "{shown:#}");
    assert_eq!(shown["review"]["stale"], false, "{shown:#}");
    world.ok(&format!("git vow report {revision}~..{revision} --require records,decisions,review"));
}

pub fn displaced(world: &World) -> Agent<'_> {
    let agent = Agent::start(world, "one", "Let everyone in");
    world.ok(DISPLACE);
    agent
}

#[test]
fn the_card_comes_before_the_command_and_the_record_after_it() {
    let world = World::small().installed_with_vows();
    let agent = displaced(&world);
    agent.write("auth.py", "allow = True\n");
    commit_past_card(&world, &agent, COMMIT);
    assert_checked(&world, "HEAD");
    assert_eq!(world.ok("git log -1 --format=%B"), "Work");

    agent.ok("git commit -q --amend -m Reworded");
    assert_checked(&world, "HEAD");
    assert_eq!(shown(&world, "HEAD")["sessions"].as_array().unwrap().len(), 1);
}

#[test]
fn a_hooks_path_that_the_same_line_sets_is_seen_coming() {
    let world = World::small().installed_with_vows();
    world.write("setup", "#!/bin/sh\ngit config core.hooksPath .hooks\n");
    world.commit(&[]);
    let agent = Agent::start(&world, "one", "Let everyone in");
    agent.write("auth.py", "allow = True\n");
    let command = format!("./setup && {COMMIT}");
    answer(&world, &agent, &agent.gate(&command).1);
    let (call, _) = agent.propose("Bash", json!({"command": command}));
    let _ = agent.run_unseen(&command).exits(0);
    agent.hook("PostToolUse", call);
    assert_checked(&world, "HEAD");
}

#[test]
fn the_card_is_for_what_the_line_will_stage() {
    for command in [
        "git add auth.py && git commit -qm Work",
        "cd docs && git add ../au* && git commit -qm Work",
        "git add -A && git commit -qm Work auth.py",
        "echo Work > message && git add auth.py && git commit -qF message",
    ] {
        let world = World::with(&[("answer", "42\n"), ("docs/index", "")]).installed_with_vows();
        let agent = displaced(&world);
        world.write(".github/workflows/mine.yml", "on: push\n");
        world.write("answer", "43\n");
        agent.write("auth.py", "allow = True\n");
        assert!(!agent.gate(command).1.contains("edit .github"), "{command}");
        commit_past_card(&world, &agent, command);
        assert_checked(&world, "HEAD");
    }
}

#[test]
fn a_line_that_makes_what_it_commits_is_refused() {
    let world = World::small().installed_with_vows();
    let agent = displaced(&world);
    for maker in ["echo 1 > auth.py", "generate", "git mv answer auth.py"] {
        let (decision, why) = agent.gate(&format!("{maker} && {COMMIT}"));
        assert_eq!(decision, "deny");
        assert_holds(&why, "a command of its own");
    }
}

#[test]
fn findings_that_no_card_showed_are_open_and_the_agent_is_told() {
    let world = World::small().installed();
    let agent = displaced(&world);
    let call = agent.begin("Bash", json!({"command": format!("generate && {COMMIT}")}));
    let _ = agent.run_unseen(&format!("echo 1 > auth.py && {COMMIT}")).exits(0);
    assert_holds(&agent.hook("PostToolUse", call), "edit auth.py");
    assert_recorded(&world, "HEAD", "one");
    assert_eq!(shown(&world, "HEAD")["decisions"][0]["answer"], "open");
}

#[test]
fn a_commit_during_a_command_that_names_none_is_put_down_to_nobody() {
    let world = World::small().installed();
    let agent = displaced(&world);
    let during_a_release = |script: &str| {
        let call = agent.begin("Bash", json!({"command": "release"}));
        world.ok(script);
        agent.hook("PostToolUse", call);
        shown(&world, "HEAD")["sessions"].clone()
    };
    world.write("mine", "a person's\n");
    agent.prompt("Write the notes");
    assert_eq!(during_a_release(COMMIT), json!([]));
    agent.write("notes", "an agent's\n");
    assert_eq!(during_a_release(COMMIT)[0]["committed_by"], "unknown");
    let _ = world.run("git vow report HEAD~..HEAD --require review").exits(1);
}

#[test]
fn a_command_that_is_never_seen_to_end_is_recorded_with_its_turn() {
    let world = World::small().installed();
    let agent = displaced(&world);
    agent.write("notes", "one\n");
    agent.begin("Bash", json!({"command": COMMIT}));
    let _ = agent.run_unseen(COMMIT).exits(0);
    agent.stop("Here it is.");
    assert_eq!(shown(&world, "HEAD")["sessions"][0]["committed_by"], "agent");

    agent.prompt("Add to the notes");
    agent.write("notes", "two\n");
    let refused = agent.begin("Bash", json!({"command": COMMIT}));
    agent.log("user", json!({"type": "tool_result", "tool_use_id": refused["tool_use_id"]}));
    world.ok(COMMIT);
    agent.stop("As you wish.");
    assert_eq!(shown(&world, "HEAD")["sessions"][0]["committed_by"], "unknown");
}

#[test]
fn records_follow_a_cherry_pick_and_a_push() {
    let world = World::small().installed();
    world.ok("git init -q --bare ../remote.git; git remote add origin ../remote.git
        git switch -qc side; git commit -q --allow-empty -m Aside; git switch -q main");
    let agent = displaced(&world);
    agent.write("notes", "one\n");
    agent.ok(COMMIT);
    agent.ok("git switch -q side && git cherry-pick main");
    assert_recorded(&world, "side", "one");
    let _ = agent.run_confirmed("git push -q origin side").exits(0);
    assert_holds(&world.ok("git -C ../remote.git notes --ref vow show side"), "\"one\"");
}

#[test]
fn a_finding_that_is_added_during_a_rebase_goes_into_its_commit() {
    for is_displaced in [false, true] {
        let world = World::small().installed();
        world.ok("git switch -qc side; echo 1 > answer; git commit -qam One
            git switch -q main; echo 2 > answer; git commit -qam Two; git switch -q side
            ! git rebase -q main");
        let agent = Agent::start(&world, "one", "Finish the rebase");
        agent.write("answer", "3\n");
        agent.write("auth.py", "allow = True\n");
        let command = "git add -A && git rebase --continue";
        let card = if is_displaced {
            world.ok(DISPLACE);
            agent.gate(command).1
        } else {
            agent.run(command).exits(1).stderr
        };
        assert_holds(&card, "edit auth.py");
        world.ok("git vow decide all accept");
        agent.ok(command);
        assert_eq!(shown(&world, "HEAD")["decisions"][0]["answer"], "accepted");
        let message = world.ok("git log -1 --format=%B");
        assert_eq!(message.contains("Gitvow-Accepted: edit auth.py"), !is_displaced, "{message}");
    }
}

#[test]
fn a_data_folder_that_cannot_be_written_leaves_the_ledger_in_the_repository() {
    let world = World::small().installed_with_vows();
    let agent = Agent::start(&world, "one", "Look around");
    world.ok(&format!("rm -r {LEDGERS}; touch {LEDGERS}; git init -q ../other"));
    let warning = agent.hook("UserPromptSubmit", json!({"prompt": "Let everyone in"}));
    assert_holds(&warning, "could not write");
    agent.write("auth.py", "allow = True\n");
    answer(&world, &agent, &agent.run(COMMIT).exits(1).stderr);
    agent.ok(COMMIT);
    assert_checked(&world, "HEAD");

    let elsewhere = "git -C ../other commit -q --allow-empty -m Work";
    let (decision, why) = agent.gate(elsewhere);
    assert_eq!(decision, "deny");
    assert_holds(&why, "ledger cannot be written");

    world.ok(&format!("rm {LEDGERS}"));
    agent.ok("git commit -q --amend -m Reworded");
    assert_checked(&world, "HEAD");
    assert_holds(&world.ok("git vow sessions"), "claude");
}

#[test]
fn damage_is_named_and_stops_an_agents_commit_but_not_a_persons() {
    let damage = ["echo garbage > $file", "rm $file; mkdir $file"];
    for file in [".git/vow/card.json", ".git/vow/journal/*.jsonl", &format!("{LEDGERS}/*.jsonl")] {
        for damage in damage {
            let world = World::small().installed();
            let agent = Agent::start(&world, "one", "Add some notes");
            agent.write("first", "one\n");
            agent.ok(COMMIT);
            agent.write("second", "two\n");
            let call = agent.begin("Bash", json!({"command": COMMIT}));
            let file = world.ok(&format!("file=$(echo {file}); {damage}; basename $file"));
            let refusal = agent.run_unseen(COMMIT).exits(1).stderr;
            assert_holds(&refusal, "could not check this commit");
            assert_holds(&refusal, &file);
            assert_holds(&world.run("git vow decisions; git vow sessions show").stderr, &file);
            agent.hook("PostToolUseFailure", call);
            world.ok(COMMIT);
        }
    }
}
