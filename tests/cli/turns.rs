//! Which changes the end of a turn puts down to the agent, and on which trees it looks for them.

use serde_json::json;

use crate::support::{Agent, World, assert_holds};

const WRONG: &str = "41\n";

fn world() -> World {
    World::small().installed()
}

/// What the agent is woken with.
fn end_turn(agent: &Agent, message: &str) -> Option<String> {
    agent.stop(message);
    let waiter = agent.call_waiter(message);
    (waiter.code != 0).then(|| waiter.exits(2).stderr)
}

#[test]
fn what_a_command_changes_without_naming_it_or_takes_from_a_revision_is_the_agents() {
    for command in [
        "git checkout HEAD~1 -- answer",
        "git restore --source=HEAD~1 answer && git commit -qam Restore",
        "git revert --no-edit HEAD",
    ] {
        let world = world();
        world.ok("cp answer ../right; echo 41 > answer; git commit -qam Wrong");
        world.ok("cp ../right answer; git commit -qam Right");
        let agent = Agent::start(&world, "s", "Improve the answer please");
        agent.ok(command);
        assert_holds(&end_turn(&agent, "Done.").expect(command), "wrong answer: 41");
    }
}

#[test]
fn a_branch_that_the_turn_has_left_is_checked_and_the_claim_is_about_it() {
    let world = world();
    let agent = Agent::start(&world, "s", "Improve the answer please");
    agent.ok("git switch -qc feat");
    agent.write("answer", WRONG);
    agent.ok("git commit -qam Work && git switch -q main");
    let words = end_turn(&agent, "Committed on feat. All tests pass.").unwrap();
    assert_holds(&words, "wrong answer: 41");
    assert_holds(&words, "on the branch feat");
    let line = agent.hook("UserPromptSubmit", json!({"prompt": "Go on"})).to_string();
    assert!(!line.contains("supported"), "{line}");

    let inbox = world.run("git vow inbox --json").json();
    let items = inbox["items"].as_array().unwrap();
    let findings: Vec<_> = items.iter().filter(|it| it["kind"] == "finding").collect();
    assert!(!findings.is_empty() && findings.iter().all(|it| it["branch"] == "feat"), "{inbox}");
}

#[test]
fn a_branch_that_the_turn_has_left_is_checked_after_a_rewrite_too() {
    let wrong = "echo 41 > answer; git commit -qa";
    for commands in [
        [&format!("{wrong} --amend --no-edit"), "true"],
        [&format!("{wrong} -m Work"), "git rebase -q main"],
        [&format!("{wrong} -m Work"), "git merge -q --no-edit main"],
    ] {
        let world = world();
        world.ok(
            "git branch feat; touch later; git add later; git commit -qm Later; git switch -q feat",
        );
        let agent = Agent::start(&world, "s", "Improve the answer please");
        agent.ok("touch first; git add first; git commit -qm First");
        assert_eq!(end_turn(&agent, "Done."), None);
        agent.prompt("Go on with it");
        commands.iter().for_each(|command| agent.ok(command));
        agent.ok("git switch -q main");
        let words = end_turn(&agent, "Done.").expect(commands[1]);
        assert_holds(&words, "wrong answer: 41");
        assert_holds(&words, "on the branch feat");
    }
}

#[test]
fn the_branch_of_a_worktree_that_the_turn_has_removed_is_checked() {
    let world = world();
    let agent = Agent::start(&world, "s", "Improve the answer please");
    agent.ok("git worktree add -qb feat ../other");
    agent.ok("cd ../other && echo 41 > answer && git commit -qam Work");
    agent.ok("git worktree remove ../other");
    assert_holds(&end_turn(&agent, "Done.").unwrap(), "on the branch feat");
}

#[test]
fn what_a_person_or_another_session_changes_during_a_turn_wakes_nobody() {
    for person in [Some("echo 41 > answer"), Some("echo 41 > answer; git commit -qam Mine"), None] {
        let world = world();
        let agent = Agent::start(&world, "s", "Add a file please");
        agent.write("other", "x\n");
        match person {
            Some(command) => {
                world.ok(command);
            }
            None => {
                Agent::start(&world, "t", "Improve it please").write("answer", WRONG);
            }
        }
        agent.ok("touch another");
        assert_eq!(end_turn(&agent, "Done."), None, "{person:?}");
    }
}

#[test]
fn an_interrupted_turn_hands_on_what_its_commands_changed_and_not_what_a_person_did() {
    let unnamed = "ls | grep nswe | xargs -n1 cp ../wrong";
    for is_agents in [true, false] {
        let world = world();
        world.write("../wrong", WRONG);
        let agent = Agent::start(&world, "s", "Improve the answer please");
        if is_agents {
            agent.ok(unnamed);
        } else {
            agent.ok("touch other");
            world.ok(unnamed);
        }
        agent.prompt("Stop, and just say hello");
        assert_eq!(end_turn(&agent, "Hello.").is_some(), is_agents);
    }
}
