//! Notes go with branches, and nothing else does.

pub mod clones;
mod hostile;
mod private;
pub mod rows;

use std::path::Path;

use serde_json::{Value, json};

use crate::rewrites::table;
use crate::seals::{CLAIM, evidence};
use crate::support::{Agent, World, assert_holds};

/// Prints everything that can be reached from the notes of `../remote.git`.
const PUBLISHED: &str = "(cd ../remote.git; git rev-list --objects --no-object-names --glob='refs/notes/*' | git cat-file --batch)";
const ADD_REMOTE: &str = "git init -q --bare ../remote.git; git remote add origin ../remote.git";

#[test]
fn each_push_and_fetch_moves_the_records_that_it_should() {
    rows::check(None);
}

#[test]
fn eight_racing_clones_lose_nothing() {
    racing_clones(None);
}

pub fn racing_clones(git: Option<&Path>) {
    let world = table::world_with(git);
    world.ok(&format!(
        r#"git init -q; git commit -q --allow-empty -m Base; {ADD_REMOTE}; git push -q origin main
        race() {{
            for n in 1 2 3; do
                git commit -q --allow-empty -m $1$n
                git notes --ref vow add -m '{{"v":1,"id":"'$1$n'","kind":"session","step":'$1$n'}}'
                git push -q origin @:refs/heads/$1
            done
        }}
        for clone in 1 2 3 4 5 6 7 8; do git clone -q ../remote.git ../$clone; done
        for clone in 1 2 3 4 5 6 7 8; do (cd ../$clone; race $clone) & done; wait"#
    ));
    let notes = world.ok("git -C ../remote.git log --branches --notes=vow --format=%N");
    assert_eq!(table::steps(&notes).len(), 24);
}

/// A verdict and a failed run, with a word of output, of the message and of the environment.
fn with_evidence() -> World {
    let mut world = World::small().installed();
    world.set("TEST_PRIVATE", "1");
    world.commit(&[("answer", "whispered\n")]);
    world.verify("All tests pass, confidentially", "");
    world.ok(&format!("git vow capture; {ADD_REMOTE}"));
    world
}

fn published_trees(world: &World) -> String {
    world.ok("git -C ../remote.git notes --ref vow-evidence list | cut -d' ' -f2")
}

const PRIVATE: [&str; 3] = ["whispered", "confidentially", "TEST_PRIVATE"];

#[test]
fn output_messages_and_environments_stay_local_unless_asked_for() {
    let world = with_evidence();
    let before = world.ok("git vow-notes show --evidence");
    world.ok("git push -q origin main; git vow-notes fetch");
    let published = world.ok(PUBLISHED);
    for word in PRIVATE {
        assert!(before.contains(word) && !published.contains(word), "{word}");
    }
    assert_eq!(world.ok("git vow-notes show --evidence"), before);
    assert_eq!(
        world.run("git vow-notes push --json").json()[0]["records"],
        json!({"commits": 0, "evidence": 0})
    );

    let mut mate = World::new();
    mate.set("REMOTE", world.home.join("remote.git"));
    mate.ok("git clone -q $REMOTE .; git vow-notes fetch");
    assert_eq!(
        (&evidence(&mate)["status"], &evidence(&mate)["seal"]),
        (&json!("review_required"), &json!("unverified"))
    );
    assert_holds(&mate.ok("git vow-notes show --evidence"), r#""command":"./check""#);

    world.ok("git -c vow.pushNotes=full vow-notes push");
    let fetched = mate.ok("git vow-notes fetch >&2; git vow-notes show --evidence");
    assert_eq!(fetched, before);
}

#[test]
fn an_abridged_pass_is_still_sealed_and_reused() {
    let world = World::with(&[("check", "#!/bin/sh\n"), (".gitignore", "local\n"), ("local", "")])
        .installed();
    let verify =
        |options| world.verify(CLAIM, &format!("--test-cmd ./check {options}"))["status"].take();
    assert_eq!(verify(""), "no_contradiction");
    world.ok(&format!(
        "{ADD_REMOTE}; git push -q origin main; git update-ref -d refs/notes/vow-evidence"
    ));
    assert_eq!(evidence(&world)["seal"], "sealed");
    assert_eq!(verify("--no-run"), "no_contradiction");
}

#[test]
fn only_the_evidence_of_pushed_trees_goes() {
    let world = with_evidence();
    world.ok("git push -q origin @~:refs/heads/main");
    assert_eq!(published_trees(&world), world.ok("git rev-parse @~:"));
}

#[test]
fn a_verdict_from_before_a_rebase_goes_along_but_its_runs_do_not() {
    let world = World::small().installed();
    world.ok("git switch -qc topic");
    Agent::start(&world, "s", "Change the answer").ok("echo 41 > answer; git commit -qam Wrong");
    world.verify(CLAIM, "");
    let tested = world.ok("git rev-parse @:");
    world.ok(&format!(
        "git switch -q main; touch other; git add other; git commit -qm Other
        git rebase -q main topic; {ADD_REMOTE}; git push -q origin topic"
    ));
    let note = world.ok(&format!("git -C ../remote.git notes --ref vow-evidence show {tested}"));
    assert_holds(&note, "review_required");
    assert!(!note.contains(r#""kind":"run""#), "{note}");
}

#[test]
fn a_remote_cannot_hide_evidence_that_was_sealed_here() {
    let world = with_evidence();
    world.ok("git push -q origin main");
    let mut mate = World::new();
    mate.set("REMOTE", world.home.join("remote.git"));
    mate.ok("git clone -q $REMOTE .; git vow-notes forget --evidence HEAD --remote origin");
    world.ok("git vow-notes fetch; git vow-notes push");
    assert_eq!(evidence(&world)["status"], "review_required");
    assert!(!published_trees(&world).contains(&world.ok("git rev-parse @:")));
}

#[test]
fn a_forgotten_record_leaves_no_text_once_git_has_collected() {
    let world = World::small().installed();
    world.ok("git config core.logAllRefUpdates always; git config vow.pushNotes intent");
    let agent = Agent::start(&world, "s", "Write the notes down");
    agent.say("The door code is swordfish.");
    agent.ok("echo 1 > notes; git add -A; git commit -qm Notes");
    world.ok(&format!("{ADD_REMOTE}; git push -q origin main"));
    agent.ok("echo 2 > notes; git commit -qa --amend --no-edit");
    assert_holds(&world.ok(PUBLISHED), "swordfish");

    let forgot: Value =
        world.run("git vow-notes forget HEAD --remote origin --json").exits(0).json();
    assert_eq!((&forgot["remotes"], &forgot["still_on"]), (&json!(["origin"]), &json!([])));
    let left = world.ok("git vow-notes repair; for folder in .git ../remote.git; do
            git -C $folder gc -q --prune=now; git -C $folder cat-file --batch-all-objects --batch
        done; find .git/vow -type f -exec cat {} +");
    assert!(!left.contains("swordfish"));
    let _ = world.run("grep -r 'Write the notes down' .git/vow").exits(1);
}

#[test]
fn bad_arguments_get_a_way_on() {
    let world = World::small();
    world.run("git vow-notes push").fails_with(3, "git remote -v");
    world.run("git vow-notes fetch nowhere").fails_with(3, "could not read from nowhere");
    world.run("git vow-notes forget HEAD").fails_with(3, "git vow-notes show");
    world.run("git vow-notes carry nothing").fails_with(3, "no commit called nothing");
}
