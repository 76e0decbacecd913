//! Killed at one write after another, or with the disk full from that write on.

use crate::faults::{COMMIT, assert_recorded};
use crate::support::{Agent, World};

const FAULTS: [&str; 2] = ["signal=KILL:when=N", "error=ENOSPC:when=N+"];

/// Runs `script` with each write in turn as the first to go wrong, until none is left to. It is
/// given a line of shell that sets `$FAULTY`, which goes before the program that is to suffer.
fn at_each_write(world: &World, script: impl Fn(&str)) {
    world.require("strace -V");
    for fault in FAULTS {
        let mut faults = 0;
        for nth in 1.. {
            let fault = fault.replace("=N", &format!("={nth}"));
            script(&format!("export FAULTY='strace -o ../trace -e write -e inject=write:{fault}'"));
            if !["SIGKILL", "INJECTED"].iter().any(|mark| world.read("../trace").contains(mark)) {
                break;
            }
            faults += 1;
        }
        assert!(faults > 0, "no write went wrong");
    }
}

/// As the installed hook does, this one lets git go on after a crash.
fn make_faulty(world: &World, hook: &str) {
    let script = format!("#!/bin/sh\n$FAULTY git-vow hook git {hook} \"$@\" || true\n");
    world.write(format!("{}/{hook}", world.ok("git config core.hooksPath")), &script);
}

#[test]
#[ignore = "needs strace"]
fn half_a_commit_hook_loses_neither_the_commit_nor_its_record() {
    for hook in ["prepare-commit-msg", "commit-msg", "post-commit"] {
        let world = World::small().installed();
        let agent = Agent::start(&world, "one", "Add some lines");
        make_faulty(&world, hook);
        at_each_write(&world, |faulty| {
            // With an editor, it is `commit-msg` that adds the trailers.
            let commit = if hook == "commit-msg" { format!("{COMMIT} -e") } else { COMMIT.into() };
            let call = agent.begin("Bash", serde_json::json!({"command": commit}));
            let _ = agent.run_unseen(&format!("{faulty}; date +%N >> file; {commit}")).exits(0);
            agent.hook("PostToolUse", call);
            assert_eq!(world.ok("git log -1 --format=%s; git vow-notes repair >&2"), "Work");
            assert_recorded(&world, "HEAD", "one");
        });
    }
}

#[test]
#[ignore = "needs strace"]
fn half_a_push_of_notes_lets_the_branch_through_and_is_caught_up() {
    let world = World::small().installed();
    world.ok("git init -q --bare ../remote.git; git remote add origin ../remote.git");
    world.ok("git config vow.pushNotes full");
    let agent = Agent::start(&world, "one", "Add some lines");
    make_faulty(&world, "pre-push");
    at_each_write(&world, |faulty| {
        agent.ok(&format!("date +%N >> file; {COMMIT}"));
        world.ok(&format!("{faulty}; git push -q origin main; git vow-notes push"));
        let there = "cd ../remote.git; git fsck --no-dangling; git notes --ref vow show main";
        assert_eq!(world.ok(there), world.ok("git notes --ref vow show main"));
        assert_recorded(&world, "HEAD", "one");
    });
}

#[test]
#[ignore = "needs strace"]
fn half_an_installation_leaves_git_working_and_can_be_undone() {
    let world = World::small();
    let before = world.read("../.gitconfig");
    at_each_write(&world, |faulty| {
        world.ok(&format!("{faulty}; $FAULTY git-vow install -y --agent claude || true"));
        world.commit(&[]);
        world.ok("git vow install -y --agent claude; git vow uninstall -y");
        assert_eq!(world.read("../.gitconfig"), before);
    });
}

#[test]
#[ignore = "needs strace"]
fn half_a_restore_loses_no_work() {
    let world = World::small().installed();
    Agent::start(&world, "one", "Change the answer").write("answer", "43\n");
    at_each_write(&world, |faulty| {
        let work = world.ok("date +%N | tee answer");
        world.ok(&format!("{faulty}; $FAULTY git-vow restore 1 || true; git fsck --no-dangling"));
        world.ok(&format!("grep -q {work} answer || git grep -q {work} refs/vow/snapshots"));
        world.ok("git vow restore 1; grep -q 42 answer");
    });
}
