//! Damage, stale locks and crowds: git's data stays sound, and no record is lost.

use std::fs;
use std::thread;

use serde_json::json;

use crate::support::{Agent, Ran, World, assert_holds};

pub const COMMIT: &str = "git add -A && git commit -qm Work";

#[track_caller]
pub fn assert_recorded(world: &World, revision: &str, session: &str) {
    let shown = world.run(&format!("git vow show --json {revision}")).json();
    assert_eq!(shown["found_by_content"], false, "the records are not on the commit itself");
    let first = &shown["sessions"][0];
    assert_eq!([&first["id"], &first["source"]], [session, "record"], "{shown:#}");
    world.ok("git fsck --no-dangling");
}

fn at_work(world: &World) -> Agent<'_> {
    let agent = Agent::start(world, "one", "Add some notes");
    agent.write("first", "one\n");
    agent.ok(COMMIT);
    agent
}

#[test]
fn a_stale_lock_on_the_notes_is_named_and_repair_catches_up() {
    let world = World::small().installed();
    let agent = at_work(&world);
    world.write(".git/refs/notes/vow.lock", "");
    agent.write("second", "two\n");
    assert_holds(&agent.run(COMMIT).exits(0).stderr, "vow.lock");
    world.ok("rm .git/refs/notes/vow.lock; git vow-notes repair");
    assert_recorded(&world, "HEAD", "one");
}

#[test]
fn a_record_that_the_commit_could_not_write_is_written_when_the_command_ends() {
    let world = World::small().installed();
    let agent = at_work(&world);
    agent.write("second", "two\n");
    let lock = ".git/refs/notes/vow.lock";
    world.write(lock, "");
    let call = agent.begin("Bash", json!({"command": COMMIT}));
    assert_holds(&agent.run_unseen(COMMIT).exits(0).stderr, "vow.lock");
    world.ok(&format!("rm {lock}"));
    agent.hook("PostToolUse", call);
    assert_recorded(&world, "HEAD", "one");
}

#[test]
fn torn_files_and_a_damaged_note_lose_no_record() {
    let world = World::small().installed();
    let agent = at_work(&world);
    for folder in [world.project.join(".git/vow"), world.home.join(".local/share/git-vow/sessions")]
    {
        for entry in walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap) {
            if let Ok(content) = fs::read(entry.path()) {
                fs::write(entry.path(), [&content[..], b"\n{\"torn\0\xff"].concat()).unwrap();
            }
        }
    }
    world.ok("git notes --ref vow add -f -m '{\"v\": 1, \"id' HEAD");
    agent.prompt("Add another note");
    agent.write("second", "two\n");
    agent.ok(COMMIT);
    world.ok("git vow-notes repair; git vow snapshots; git vow blame second");
    assert_recorded(&world, "HEAD~", "one");
    assert_recorded(&world, "HEAD", "one");
}

#[test]
fn with_nowhere_to_write_a_person_still_commits_and_the_gate_still_stops() {
    let world = World::small().installed();
    let agent = at_work(&world);
    world.ok(
        "for ours in .git/vow ~/.local/share/git-vow/sessions; do rm -r $ours; touch $ours; done",
    );
    world.commit(&[("second", "two\n")]);
    assert_eq!(agent.gate("git push --force").0, "deny");
    assert_eq!(agent.gate("git push").0, "ask");
}

#[test]
#[ignore = "waits for over a minute"]
fn external_a_gate_that_is_stuck_asks_before_the_client_gives_up() {
    let world = World::small().installed();
    let agent = at_work(&world);
    let held = fs::File::open(world.project.join(".git/vow/watch.lock")).unwrap();
    held.lock().unwrap();
    let (decision, reason) = agent.gate("git push");
    assert_eq!(decision, "ask");
    assert_holds(&reason, "still waiting");
}

#[test]
fn thirty_two_sessions_commit_at_once_while_git_collects_garbage() {
    let world = World::small().installed();
    let names: Vec<_> = (0..32).map(|number| format!("s{number}")).collect();
    world.ok(&format!("for name in {}; do git worktree add -q ../$name; done", names.join(" ")));
    let work = |name: &String| {
        let agent = Agent::start(&world, name, "Add a file of your own");
        let script = format!("cd ../{name} && echo {name} > own && {COMMIT}");
        let call = agent.begin("Bash", json!({"command": script}));
        let committed = commit_beside_the_collector(&agent, &script);
        agent.hook("PostToolUse", call);
        committed.stderr
    };
    let warnings: String = thread::scope(|scope| {
        let sessions: Vec<_> = names.iter().map(|name| scope.spawn(|| work(name))).collect();
        while !sessions.iter().all(|session| session.is_finished()) {
            // It may give up over a ref that is moving.
            let _ = world.run("git gc -q; sleep 1");
        }
        sessions.into_iter().map(|session| session.join().unwrap()).collect()
    });
    // Only a record that was said to be missing may need this.
    if warnings.contains("git vow-notes repair") {
        world.ok("git vow-notes repair");
    }
    for name in &names {
        assert_recorded(&world, name, name);
    }
}

/// Git's own commit can lose a race with its collector, and is then tried again. A commit that
/// our hook refused is not: git says nothing about that, and we give our name.
fn commit_beside_the_collector(agent: &Agent, script: &str) -> Ran {
    let mut complaints = String::new();
    for _ in 0..5 {
        let ran = agent.run_unseen(script);
        if ran.code == 0 {
            return ran;
        }
        let git_complains = ran.stderr.contains("fatal: ") || ran.stderr.contains("error: ");
        assert!(git_complains && !ran.stderr.contains("git-vow"), "not git's failure: {ran:#?}");
        complaints += &ran.stderr;
    }
    panic!("git lost five races:\n{complaints}");
}
