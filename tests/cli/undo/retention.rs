//! What stays when snapshots have to go, and how much room they take.

use serde_json::json;

use super::{project, snapshots};
use crate::support::{Agent, World};

#[test]
fn a_persons_work_outlives_any_number_of_edits() {
    let world = project();
    world.configure(json!({"review": {"when": []}, "snapshots": {"max_per_session": 2}}));
    world.write("f", "before the session\n");
    let agent = Agent::start(&world, "A", "Rewrite it all");
    agent.write("f", "gone\n");
    world.write("d/g", "saved in mid-turn\n");
    let call = agent.begin("Bash", json!({"command": "generate"}));
    world.write("d/g", "generated\n");
    agent.hook("PostToolUse", call);
    (0..6).for_each(|count| agent.write("other", &count.to_string()));
    Agent::start(&world, "B", "Let the old ones go");
    world.ok("git gc -q --prune=now");

    let kept = snapshots(&world);
    let work: Vec<_> = kept.iter().map(|it| it["work"].as_str().unwrap()).collect();
    assert_eq!(work, ["person", "person", "unknown", "agent", "agent"]);
    world.ok(&format!("git vow restore {} f; git vow restore {} d", kept[0]["id"], kept[1]["id"]));
    assert_eq!(world.ok("cat f d/g"), "before the session\nsaved in mid-turn");
}

/// Rewrites a file of 17 MiB, and returns how many times that much `.git` then holds.
fn copies_after_rewrites(world: &World) -> usize {
    world.ok("head -c 17M /dev/urandom > data.db; cp data.db ../first");
    let agent = Agent::start(world, "A", "Migrate the data");
    for round in 0..4 {
        agent.ok(&format!("echo {round} >> data.db"));
        agent.prompt("Once more, please");
    }
    world.ok("git vow capture >/dev/null");
    world.ok("du -sm .git | cut -f1").parse::<usize>().unwrap() / 17
}

#[test]
fn of_a_large_file_the_persons_version_and_the_latest_are_kept() {
    let world = project();
    assert_eq!(copies_after_rewrites(&world), 2);
    let between = world.run("git vow restore 2 --json").exits(1).json();
    assert_eq!(between["not_kept"], json!(["data.db"]));
    world.ok("cp data.db ../last");
    let undo = &world.run("git vow restore 1 --json").exits(0).json()["undo"];
    world.ok(&format!("cmp data.db ../first; git vow restore {undo}; cmp data.db ../last"));
}

#[test]
fn a_large_file_that_an_agent_overwrote_outlives_later_saves() {
    let world = project();
    world.configure(json!({"review": {"when": []}, "snapshots": {"max_per_session": 1}}));
    world.ok("head -c 17M /dev/urandom > art; cp art ../first");
    let agent = Agent::start(&world, "A", "Draw it again");
    agent.ok("head -c 17M /dev/zero > art");
    for round in 0..2 {
        world.ok(&format!("echo {round} >> art"));
        agent.prompt("Once more, please");
        agent.write("f", &round.to_string());
    }
    Agent::start(&world, "B", "Let the old ones go");
    world.ok("git vow restore 1 art; cmp art ../first");
}

#[test]
fn with_snapshots_off_a_large_file_takes_no_room() {
    let world = project();
    world.configure(json!({"review": {"when": []}, "snapshots": {"enabled": false}}));
    assert_eq!(copies_after_rewrites(&world), 0);
}

#[test]
fn the_hooks_pack_what_they_leave_behind() {
    let world = project();
    let agent = Agent::start(&world, "A", "Make many files");
    agent.ok("mkdir many; seq 2600 | split -l1 -a3 - many/");
    assert_eq!(world.ok("ls .git/objects/pack | grep -c keep"), "1");
    assert!(world.ok("git count-objects | cut -d' ' -f1").parse::<u32>().unwrap() < 20);

    world.ok("git update-ref -d refs/vow/snapshots");
    agent.hook("SessionStart", json!({}));
    assert_eq!(world.ok("ls .git/objects/pack | grep -c keep || true"), "0");
}
