//! `git vow undo`.

use serde_json::json;

use super::project;
use crate::support::{Agent, assert_holds};

#[test]
fn it_takes_back_the_last_turn_alone_and_can_be_undone() {
    let world = project();
    world.run("git vow undo -y").fails_with(3, "no agent's turn");
    let agent = Agent::start(&world, "A", "Do the first part");
    agent.write("first", "stays\n");
    agent.stop("Done.");
    world.write("f", "mine, uncommitted\n");
    agent.prompt("Do the second part");
    agent.write("f", "one\n");
    world.write("saved", "in mid-turn\n");
    agent.stop("Done.");
    agent.ok("echo two >> f; mkdir e; mv d/g e/h");
    let call = agent.begin("Bash", json!({"command": "generate"}));
    world.write("generated", "text\n");
    agent.hook("PostToolUse", call);
    agent.prompt("What did you do?");
    agent.stop("Little.");

    insta::assert_snapshot!(world.run("git vow undo").exits(1).stdout, @r"
    The last turn (session A) made these changes

      added         e/h
                    generated (while a command ran)
      changed       f
      removed       d/g
    Nothing was changed. To take these back, run: git vow undo -y
    ");
    let undone = world.run("git vow undo -y --json").exits(0).json();
    assert_eq!(
        world.ok("git status --short; cat f"),
        " M f\n?? first\n?? saved\nmine, uncommitted"
    );
    assert_holds(&world.ok("git vow undo -y"), "Nothing of the last turn");
    world.ok(&format!("git vow restore {}", undone["undo"]));
    assert_eq!(world.ok("cat f e/h generated"), "one\ntwo\nold\ntext");
}

#[test]
fn a_file_that_someone_else_has_changed_is_left_and_named() {
    let world = project();
    let agent = Agent::start(&world, "A", "Write three files");
    for file in ["since", "between", "own"] {
        agent.write(file, "agent\n");
    }
    world.ok("echo mine >> between");
    agent.ok("echo more >> between");
    let call = agent.begin("Bash", json!({"command": "pytest"}));
    world.write("during", "mine\n");
    agent.hook("PostToolUse", call);
    agent.stop("Done.");
    world.ok("echo mine >> since");

    let undone = world.run("git vow undo -y --json").exits(1).json();
    assert_eq!(
        [&undone["removed"], &undone["changed_since"], &undone["shared"]],
        [&json!(["own"]), &json!(["since"]), &json!(["between", "during"])]
    );
}

#[test]
fn discarded_work_comes_back_but_commits_and_a_change_of_branch_stay() {
    let world = project();
    world.configure(json!({"review": {"when": []}, "disable": ["discard-work"]}));
    world.ok("export GIT_COMMITTER_DATE='2020-01-01T00:00:00Z'
        git switch -qc topic; echo topic > t; git add t; git commit -qm Topic; git switch -q main");
    world.write("f", "mine\n");
    let agent = Agent::start(&world, "A", "Work on the topic");
    agent.ok("git reset -q --hard; git clean -qfd .; git switch -q topic");
    agent.ok("echo new > d/g; git commit -qam New");
    world.ok("git vow undo -y");
    assert_eq!(world.ok("git log -1 --format=%s; cat f d/g t"), "New\nmine\nold\ntopic");
}
