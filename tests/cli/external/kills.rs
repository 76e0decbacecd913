//! Killed at one write after another, or with the disk full from that write on.

use crate::faults::{COMMIT, assert_recorded};
use crate::support::{Agent, World};

const FAULTS: [&str; 2] = ["signal=KILL:when=N", "error=ENOSPC:when=N+"];

/// Runs `script` with each `step`th write as the first to go wrong, until none is left to.
/// `$FAULTY` goes before the program that is to suffer.
fn at_each_write(world: &World, step: usize, script: impl Fn(&str)) {
    world.require("strace -V");
    for fault in FAULTS {
        let mut faults = 0;
        for nth in (1..).step_by(step) {
            let fault = fault.replace("=N", &format!("={nth}"));
            script(&format!("FAULTY='strace -o ../trace -e trace=write -e inject=write:{fault}'"));
            if !["SIGKILL", "INJECTED"].iter().any(|mark| world.read("../trace").contains(mark)) {
                break;
            }
            faults += 1;
        }
        assert!(faults > 1, "only {faults} writes went wrong");
    }
}

#[test]
#[ignore = "needs strace"]
fn a_record_that_was_being_written_is_repaired() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "one", "Add some lines");
    let hook = "$(git config core.hooksPath)/post-commit";
    world.ok(&format!("rm {hook}"));
    at_each_write(&world, 2, |faulty| {
        let record = "{ $FAULTY git-vow hook git post-commit || true; }";
        let call = agent.begin("Bash", serde_json::json!({"command": COMMIT}));
        let _ =
            agent.run_unseen(&format!("{faulty}; date +%N >> file; {COMMIT}; {record}")).exits(0);
        agent.hook("PostToolUse", call);
        world.ok("git vow-notes repair");
        assert_recorded(&world, "HEAD", "one");
    });
}

#[test]
#[ignore = "needs strace"]
fn half_an_installation_leaves_git_working_and_can_be_undone() {
    let world = World::small();
    let before = world.read("../.gitconfig");
    at_each_write(&world, 13, |faulty| {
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
    at_each_write(&world, 2, |faulty| {
        let work = world.ok("date +%N | tee answer");
        world.ok(&format!("{faulty}; $FAULTY git-vow restore 1 || true; git fsck --no-dangling"));
        world.ok(&format!("grep -q {work} answer || git grep -q {work} refs/vow/snapshots"));
        world.ok("git vow restore 1; grep -q 42 answer");
    });
}
