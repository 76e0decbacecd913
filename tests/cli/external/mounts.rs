//! A disk that really is full, and a `.git` that really is read-only, even for root.

use std::process::Command;

use serde_json::json;

use crate::faults::{COMMIT, assert_recorded};
use crate::support::{Agent, Ran, World, assert_holds};
use crate::unhooked::{answer, assert_checked};

const ON_OWN_DISK: &str = "GIT_VOW_TEST_OWN_DISK";
const PAGE_BYTES: usize = 4096;

/// Starts the calling test again with mounts of its own, and with its temporary folder on a small
/// disk. Returns whether this is that run.
#[expect(clippy::disallowed_methods, reason = "the mark comes from the first run")]
fn on_own_disk() -> bool {
    if std::env::var_os(ON_OWN_DISK).is_some() {
        return true;
    }
    let disk = tempfile::tempdir().unwrap();
    let mount = "mount -t tmpfs -o size=8m tmpfs \"$TMPDIR\"; exec \"$@\"";
    let mut again = Command::new("unshare");
    again.args(["--mount", "--map-root-user", "sh", "-ec", mount, "sh"]);
    again.arg(std::env::current_exe().unwrap());
    again.args(["--ignored", "--exact", std::thread::current().name().unwrap()]);
    again.env("TMPDIR", disk.path()).env(ON_OWN_DISK, "1");
    assert_holds(&Ran::of(again, None).exits(0).stdout, "1 passed");
    false
}

fn fill_disk(world: &World, pages_left: usize) {
    let room = pages_left * PAGE_BYTES;
    world.ok(&format!("! head -c 9m /dev/zero > ~/filler; truncate -s -{room} ~/filler"));
}

fn assert_gate_still_stops(agent: &Agent) {
    assert_eq!(agent.gate("git push --force").0, "deny");
    assert_eq!(agent.gate("git push").0, "ask");
}

/// With more room each time, so that every write of a commit is once the first to fail.
#[test]
#[ignore = "needs unshare and mount"]
fn a_commit_that_fits_on_the_disk_is_made_and_its_record_is_not_lost() {
    if !on_own_disk() {
        return;
    }
    let world = World::small().installed();
    let agent = Agent::start(&world, "one", "Add some lines");
    fill_disk(&world, 0);
    assert_gate_still_stops(&agent);
    world.ok("rm ~/filler");

    let mut warnings = 0;
    for pages_left in 0.. {
        agent.write("file", &format!("{pages_left}\n"));
        let call = agent.begin("Bash", json!({"command": COMMIT}));
        fill_disk(&world, pages_left);
        let ran = agent.run_unseen(COMMIT);
        agent.hook("PostToolUse", call);
        world.ok("rm ~/filler; git vow-notes repair; git fsck --no-dangling");
        if ran.code != 0 {
            let starts = ["fatal: ", "error: ", "git-vow could not check this commit"];
            let says_why = |line: &str| starts.iter().any(|it| line.starts_with(it));
            assert!(ran.stderr.lines().any(says_why), "{}", ran.stderr);
            continue;
        }
        assert_recorded(&world, "HEAD", "one");
        if ran.stderr.is_empty() {
            break;
        }
        warnings += 1;
    }
    assert!(warnings > 0, "git-vow never ran out of room");
}

#[test]
#[ignore = "needs unshare and mount"]
fn a_full_data_folder_costs_a_commit_neither_its_card_nor_its_record() {
    if !on_own_disk() {
        return;
    }
    let world = World::small().installed_with_vows();
    let agent = Agent::start(&world, "one", "Let everyone in");
    world.ok("full=~/.local/share/git-vow/sessions; mkdir -p $full
        mount -t tmpfs -o size=8k tmpfs $full; ! head -c 9k /dev/zero > $full/filler");
    agent.write("auth.py", "allow = True\n");
    let card = agent.run(COMMIT).exits(1).stderr;
    answer(&world, &agent, &card);
    agent.ok(COMMIT);
    assert_checked(&world, "HEAD");
    world.ok("umount ~/.local/share/git-vow/sessions");
}

fn make_read_only(world: &World, folder: &str) {
    world.ok(&format!("mount --bind {folder} {folder}; mount -o remount,bind,ro {folder}"));
}

#[test]
#[ignore = "needs unshare and mount"]
fn a_read_only_git_folder_can_be_read_and_stops_neither_an_edit_nor_the_gate() {
    if !on_own_disk() {
        return;
    }
    let world = World::small().installed();
    let agent = Agent::start(&world, "one", "Add some lines");
    agent.write("first", "one\n");
    agent.ok(COMMIT);

    make_read_only(&world, ".git");
    assert_gate_still_stops(&agent);
    let (call, answer) = agent.propose("Write", json!({"file_path": world.project.join("second")}));
    assert!(answer["hookSpecificOutput"]["permissionDecision"].is_null(), "{answer}");
    world.write("second", "two\n");
    agent.hook("PostToolUse", call);
    assert_recorded(&world, "HEAD", "one");
    world.ok("git vow scan; git vow report HEAD~; git vow snapshots; git vow-notes list");
    assert_holds(&world.ok("git vow blame first"), "1 agent");
    world.run("git vow restore 1").fails_with(3, "could not write");
    assert_eq!(world.read("second"), "two\n");

    world.ok("umount .git");
    agent.ok(COMMIT);
    assert_recorded(&world, "HEAD", "one");
}

#[test]
#[ignore = "needs unshare and mount"]
fn where_only_our_part_is_read_only_a_commit_goes_ahead_with_a_warning() {
    if !on_own_disk() {
        return;
    }
    let world = World::small().installed();
    let agent = Agent::start(&world, "one", "Add some lines");
    agent.ok(&format!("echo one > first; {COMMIT}"));

    make_read_only(&world, ".git/refs/notes");
    assert_holds(&agent.run(&format!("echo two > second; {COMMIT}")).exits(0).stderr, "repair");
    world.ok("umount .git/refs/notes; git vow-notes repair");
    assert_recorded(&world, "HEAD", "one");

    agent.write("third", "three\n");
    make_read_only(&world, ".git/vow");
    assert_holds(&world.run(COMMIT).exits(0).stderr, "Read-only file system");
}
