//! `blame` on a history that git-ai watched.

use serde_json::{Value, json};

use crate::support::{Agent, World, assert_holds};

fn annotate(world: &World, attestations: &str) {
    let metadata = json!({
        "schema_version": "authorship/3.0.0",
        "prompts": {},
        "sessions": {"s_1234567": {"agent_id": {"tool": "cursor", "id": "one"}}},
    });
    world.write("../note", &format!("{attestations}\n---\n{metadata:#}"));
    world.ok("git notes --ref ai add -f -F ~/note");
}

/// Each line's author, with its source.
fn authors(world: &World, file: &str) -> Vec<String> {
    let blame = world.run(&format!("git vow blame --json {file}")).exits(0).json();
    let words = |line: &Value| {
        Vec::from_iter(["author", "source"].iter().filter_map(|key| line[key].as_str())).join(" ")
    };
    blame["lines"].as_array().unwrap().iter().map(words).collect()
}

#[test]
fn its_lines_are_followed_through_later_commits_and_marked_as_its_word() {
    let world = World::with(&[("old name", "first()\nsecond(a,b)\nthird()\n")]);
    annotate(&world, "\"old name\"\n  s_1234567::t_1 2\n  h_7654321 3");
    world.ok("git mv 'old name' new; git commit -qm Rename");
    world.commit(&[("new", "above()\nfirst()\nsecond(a, b)\nthird()\n")]);
    world.write("new", &format!("unsaved()\n{}", world.read("new")));
    let expected = ["unknown", "unknown", "unknown", "agent git_ai", "human git_ai"];
    assert_eq!(authors(&world, "new"), expected);
    let shown = world.ok("git vow blame new");
    for words in ["agent 1* 4", "human*   5", "cursor session one", "2 lines by the word of git-ai"]
    {
        assert_holds(&shown, words);
    }
}

#[test]
fn our_own_record_comes_first() {
    let world = World::with(&[("file", "before()\n")]);
    annotate(&world, "file\n  s_1234567::t_1 1");
    let world = world.installed();
    let agent = Agent::start(&world, "one", "Add a second call");
    agent.write("file", "before()\nafter()\n");
    agent.ok("git commit -qam Second");
    annotate(&world, "file\n  h_7654321 1-2");
    assert_eq!(authors(&world, "file"), ["agent git_ai", "agent"]);
    let shown = world.ok("git vow blame file");
    assert_holds(&shown, "claude session one");
    assert_holds(&shown, "cursor session one");
}

#[test]
fn a_note_that_cannot_be_read_costs_only_its_own_lines() {
    let world = World::with(&[("file", "first()\n")]);
    annotate(&world, "file\n  s_1234567::t_1 1");
    world.commit(&[("file", "first()\nsecond()\n")]);
    annotate(&world, "file\n  h_7654321 2");
    let head = world.ok("git rev-parse HEAD");
    for content in
        [r"printf '\377\0\n---\n{'", "cat ~/note; head -c 17000000 /dev/zero | tr '\\0' ' '"]
    {
        world.ok(&format!(
            "git notes --ref ai add -f -C $({{ {content}; }} | git hash-object -w --stdin)"
        ));
        assert_eq!(authors(&world, "file"), ["agent git_ai", "unknown"]);
        assert_eq!(world.run("git vow blame --json file").json()["unread_notes"], json!([head]));
    }
    world.ok("git update-ref refs/notes/ai HEAD:file");
    assert_eq!(authors(&world, "file"), ["unknown", "unknown"]);
    assert_holds(&world.ok("git vow blame file"), "git-ai's note on 2 commits");
}

#[test]
fn a_scan_names_the_agent_that_a_note_gives_lines_to() {
    let world = World::with(&[("file", "first()\n")]);
    annotate(&world, "file\n  s_1234567::t_1 1");
    assert_eq!(world.run("git vow scan --json").exits(0).json()["agents"], json!({"cursor": 1}));
}
