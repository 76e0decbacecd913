//! A restore gives the very bytes, takes nothing that it cannot give back, and is all or nothing.

use serde_json::json;

use super::{latest, project};
use crate::support::{Agent, World};

/// Returns the number that undoes it.
fn restore(world: &World, snapshot: impl std::fmt::Display) -> u64 {
    world.run(&format!("git vow restore {snapshot} --json")).exits(0).json()["undo"]
        .as_u64()
        .unwrap()
}

#[test]
fn what_a_filter_drops_comes_back_and_stays_out_of_the_objects() {
    let world = World::with(&[("d/.gitattributes", "*.nb filter=strip\n")]).installed();
    world.ok("git config filter.strip.clean 'sed /^output/d'; git config filter.strip.smudge cat");
    world.commit(&[("d/a.nb", "code 1\noutput 1\n")]);
    let agent = Agent::start(&world, "A", "Change the notebook");
    agent.ok("for f in $(echo d/a.nb | rev | rev); do echo code 2 > $f; done");
    world.ok("echo output 2 >> d/a.nb");

    let undo = restore(&world, 1);
    assert_eq!(world.read("d/a.nb"), "code 1\noutput 1\n");
    restore(&world, undo);
    assert_eq!(world.read("d/a.nb"), "code 2\noutput 2\n");
    assert!(!world.ok("git cat-file --batch-all-objects --batch").contains("output"));
}

#[test]
fn line_endings_and_modes_come_back_as_they_were() {
    for setup in [
        "echo '* text=auto' > .gitattributes",
        "echo 'f eol=crlf' > .gitattributes",
        "git config core.autocrlf true",
    ] {
        for content in ["one\r\ntwo\n", "one\ntwo\n"] {
            let world = project();
            world.ok(&format!("{setup}; chmod 600 f"));
            world.write("f", content);
            Agent::start(&world, "A", "Change the file").write("f", "other\n");
            let undo = restore(&world, 1);
            assert_eq!(world.read("f"), content, "{setup}");
            restore(&world, undo);
            assert_eq!(world.ok("stat -c %a f; cat -A f"), "600\nother$", "{setup}");
        }
    }
}

#[test]
fn a_file_is_made_by_the_attributes_that_the_snapshot_had() {
    let world = project();
    Agent::start(&world, "A", "Go over to DOS")
        .ok("echo '* eol=crlf' > .gitattributes; echo new > f");
    restore(&world, 1);
    assert_eq!(world.read("f"), "old\n");
}

#[test]
fn a_file_that_either_side_ignores_is_never_removed() {
    let world = project();
    let agent = Agent::start(&world, "A", "Add a database");
    agent.write(".gitignore", "data/\n");
    world.write("data/customers", "a week's work\n");
    world.write("x.log", "ignored at first\n");
    let undo = restore(&world, 1);
    let undone = world.run(&format!("git vow restore {undo} --json")).exits(0).json();
    assert_eq!(undone["ignored"], json!(["data/customers"]));
    assert_eq!(world.ok("cat data/customers x.log"), "a week's work\nignored at first");
}

#[test]
fn files_and_folders_change_places_unless_an_ignored_file_is_in_the_way() {
    let world = project();
    Agent::start(&world, "A", "Turn it all round").ok("mv d e; mv f d; mv e f");
    world.write("f/x.log", "mine\n");
    let partly = world.run("git vow restore 1 --json").exits(1).json();
    assert_eq!(partly["left_alone"], json!(["f"]));
    world.ok("rm f/x.log; git vow restore 1");
    assert_eq!(world.ok("git status --short --ignored"), "");
}

#[test]
fn a_restore_that_cannot_finish_changes_nothing() {
    let world =
        World::with(&[(".gitattributes", "z filter=broken\n"), ("a", "old\n"), ("z", "old\n")])
            .installed();
    let agent = Agent::start(&world, "A", "Change everything");
    agent.ok("echo new | tee a added z");
    // Without its copies, as version 0.1 took it, a snapshot needs the filter.
    world.ok("sed -i 's/,\"copies\":\"[0-9a-f]*\"//' .git/vow/snapshots.jsonl
        git config filter.broken.clean cat; git config filter.broken.smudge false; git config filter.broken.required true");
    world.run("git vow restore 1").fails_with(3, "every file is as it was");
    assert_eq!(
        world.ok("ls -A | xargs; cat a added z"),
        ".git .gitattributes a added z\nnew\nnew\nnew"
    );
}

#[test]
fn another_worktrees_snapshot_is_refused_unless_told() {
    let world = project();
    Agent::start(&world, "A", "Change the file").write("f", "new\n");
    let id = latest(&world);
    world.ok("git worktree add -q ../other");
    let check = || {
        world.run(&format!("cd ../other; git vow restore {id}")).fails_with(3, "--other-worktree");
        assert_eq!(world.read("../other/f"), "old\n");
    };
    check();
    // As version 0.1 logged it.
    world.ok(r#"sed -i 's/,"worktree".*/}/' .git/vow/snapshots.jsonl"#);
    check();
    assert_eq!(
        world.ok(&format!("cd ../other; git vow restore {id} --other-worktree >/dev/null; cat f")),
        "new"
    );
    assert_eq!(
        world.ok("cd ..; mv project moved; cd moved; git vow restore 1 >/dev/null; cat f"),
        "old"
    );
}
