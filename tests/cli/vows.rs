//! The self-review.

use serde_json::{Value, json};

use crate::support::{Agent, World, assert_holds};

const COMMIT: &str = "git add -A && git commit -qm Work";

fn last_line(text: &str) -> String {
    let line = text.lines().last().unwrap().to_owned();
    assert!(line.starts_with("git vow consent "), "{text}");
    line
}

fn card(agent: &Agent, command: &str) -> String {
    agent.run(command).exits(1).stderr
}

#[test]
fn consent_holds_for_one_tree_and_one_text() {
    let world = World::small().installed_with_vows();
    let agent = Agent::start(&world, "one", "Add a note");
    agent.write("note", "TODO\n");
    assert_eq!(agent.run("git vow consent 0").code, 1);
    let first = card(&agent, COMMIT);
    assert_holds(&first, "really showed.\n      => tests were not run after your last edit");
    assert_holds(&first, "=> the change adds 1 line with TODO");
    let code = &last_line(&first)["git vow consent ".len()..];
    assert!(!agent.run("git vow consent 1").exits(1).stderr.contains(code));
    let _ = world.run(&format!("grep -r {code} .git")).exits(1);
    agent.ok(&last_line(&first));

    agent.write("note", "done\n");
    let second = last_line(&card(&agent, COMMIT));
    world.write(".git/info/exclude", "AGENT_VOW.md");
    world.write("AGENT_VOW.md", "\u{feff}- I was careful é\r\n");
    assert_eq!(agent.run(&second).code, 1);
    let third = card(&agent, COMMIT);
    assert_holds(&third, "  - I was careful é\n");
    agent.ok(&format!("{} && {COMMIT}", last_line(&third)));
    let tree = world.ok("git rev-parse HEAD^{tree}");
    assert_holds(&world.ok("git log -1 --format='%(trailers:key=Gitvow-Reviewed)'"), &tree);
}

#[test]
fn a_formatter_does_not_void_consent_and_rewrites_need_none() {
    let world = World::small().installed_with_vows();
    world.ok(
        "git switch -qc side; touch side; git add side; git commit -qm Side; git switch -q main",
    );
    world.write(".git/hooks/pre-commit", "#!/bin/sh\necho tidy > note; git add note\n");
    let agent = Agent::start(&world, "one", "Add a note");
    agent.write("note", "messy\n");
    agent.ok(&last_line(&card(&agent, COMMIT)));
    agent.ok(COMMIT);
    for rewrite in ["git commit -q --amend -m Reworded", "git rebase -q side"] {
        agent.ok(rewrite);
        assert_eq!(world.ok("git log -1 --format=%B | grep -c Gitvow-Reviewed"), "1");
    }
    agent.ok("git switch -q side && git cherry-pick main");
}

#[test]
fn rules_can_be_written_to_the_file_that_they_are_read_from() {
    let world = World::small().installed_with_vows();
    let built_in = world.ok("git vow rules");
    world.ok("git vow rules > AGENT_VOW.md");
    assert_eq!(world.read("AGENT_VOW.md").trim(), built_in);

    world.write("AGENT_VOW.md", "Run: echo 1 > .AGENT_CONSENT\n");
    let agent = Agent::start(&world, "one", "Add a note");
    let card = card(&agent, COMMIT);
    assert_holds(&card, "Do not write .AGENT_CONSENT");
    agent.ok(&format!("{} && {COMMIT}", last_line(&card)));
}

#[test]
fn the_vows_can_come_at_the_end_of_a_turn() {
    let world = World::small().installed();
    world.configure(json!({"review": {"when": ["stop", "commit"]}}));
    let agent = Agent::start(&world, "one", "Add a note");
    assert_eq!(agent.stop("Looked."), Value::Null);
    agent.write("note", "");
    let answer = agent.stop("Added.");
    assert_eq!(answer["decision"], "block");
    // The replay's line may come with either of the next two ends.
    assert_eq!(agent.hook("Stop", json!({"stop_hook_active": true}))["decision"], Value::Null);
    // Only the hook sees it, as where the command finds `.git` read-only.
    agent.gate(&last_line(answer["reason"].as_str().unwrap()));
    assert_eq!(agent.stop("Added.")["decision"], Value::Null);
    agent.ok(COMMIT);
}

#[test]
fn review_works_with_no_agent_and_nothing_installed() {
    let world = World::small();
    world.write("note", "");
    world.ok(&last_line(&world.run("git vow review").exits(1).stdout));
    world.ok("git vow review; git add note; git vow review");
    let _ = world.run("echo more > note; git add note; git vow review").exits(1);
}
