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
    agent.prompt("What did you do?");
    agent.stop("Little.");

    insta::assert_snapshot!(world.run("git vow undo").exits(1).stdout, @r"
    The last turn (session A) made these changes

      added         e/h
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
    assert_eq!(world.ok("cat f e/h"), "one\ntwo\nold");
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

#[test]
fn what_came_during_a_command_that_did_not_name_it_goes_back_only_when_asked() {
    let world = project();
    let agent = Agent::start(&world, "A", "Install the packages");
    agent.write("own", "agent\n");
    let call = agent.begin("Bash", json!({"command": "npm install"}));
    world.ok("echo mine > essay; echo mine >> f; rm d/g; echo made > lock");
    agent.hook("PostToolUse", call);

    assert_holds(&world.run("git vow undo -y").exits(1).stdout, "git vow undo --all");
    assert_eq!(world.ok("git status --short"), " D d/g\n M f\n?? essay\n?? lock");
    assert_holds(&world.run("git vow undo --all lock").exits(1).stdout, "undo -y --all lock");
    world.ok("git vow undo -y --all lock; test ! -e lock; test -e essay; git vow undo -y --all");
    assert_eq!(world.ok("git status --short"), "");
}

#[test]
fn work_in_a_checkout_inside_this_one_is_kept_and_its_undoing_is_named() {
    for nest in [
        "git -c protocol.file.allow=always submodule add -q ../origin lib; git commit -qm Add",
        "git clone -q ../origin lib",
        "git worktree add -q lib; echo lib >> .git/info/exclude",
    ] {
        let world = project();
        world.ok(&format!("git clone -q . ../origin; {nest}"));
        let agent = Agent::start(&world, "A", "Change the library");
        agent.ok("echo an earlier turn > lib/d/g");
        world.ok("echo mine > lib/f; echo mine > lib/new");
        let unnamed = || {
            let call = agent.begin("Bash", json!({"command": "generate"}));
            world.ok("echo generated > lib/f");
            agent.hook("PostToolUse", call);
        };
        let by_edit = || agent.write("lib/f", "agent\n");
        let by_command = || agent.ok("echo agent > lib/f; rm lib/new");
        let mut ways: Vec<(&dyn Fn(), _)> = vec![(&by_edit, ""), (&by_command, "")];
        if !nest.contains("worktree") {
            ways.insert(0, (&unnamed, "--all"));
        }
        for (change, option) in ways {
            agent.prompt("Once more, please");
            change();
            assert_holds(&world.run("git vow undo -y").exits(1).stdout, "git -C lib vow undo");
            world.ok(&format!("git -C lib vow undo -y {option}"));
            assert_eq!(world.ok("cat lib/f lib/new lib/d/g"), "mine\nmine\nan earlier turn");
            assert_holds(&world.ok("git vow undo -y"), "Nothing of the last turn");
        }
    }
}

#[test]
fn private_files_and_folders_come_back_private() {
    let world = project();
    world.configure(json!({"review": {"when": []}, "disable": ["discard-work"]}));
    world.ok("mkdir -m 700 p; echo mine | tee p/in run replaced opened
        chmod 600 f p/in replaced opened; chmod 700 run");
    let agent = Agent::start(&world, "A", "Clear it all out");
    world.ok("chmod 644 opened");
    agent.ok("rm f p/in run replaced opened; rmdir p; echo new > replaced");
    world.ok("umask 022; git vow undo -y");
    assert_eq!(
        world.ok("ls -ld f opened p p/in replaced run | cut -c2-10 | xargs"),
        "rw------- rw-r--r-- rwx------ rw------- rw------- rwx------"
    );
}
