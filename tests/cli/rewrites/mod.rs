//! Records stay on their commits when history is rewritten.

pub mod rows;
pub mod table;

use std::path::Path;

use serde_json::json;

use crate::support::{Agent, World};

fn stored_steps(world: &World, rev: &str) -> Vec<String> {
    table::steps(&world.ok(&format!("git notes --ref vow show {rev}")))
}

#[test]
fn each_rewrite_leaves_the_records_where_they_belong() {
    rows::check(None);
}

#[test]
fn a_run_of_fixups_writes_each_record_down_only_a_few_times() {
    const COMMITS: usize = 12;
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", "Write the notes down");
    for number in 0..COMMITS {
        agent.ok(&format!("echo {number} > f{number}; git add -A; git commit -qm F{number}"));
    }
    let logged = || world.ok("cat .git/vow/records.jsonl").lines().count();
    let before = logged();
    let editor = "GIT_SEQUENCE_EDITOR=\"sed -i '1!s/^pick/fixup/'\"";
    world.ok(&format!("{editor} git rebase -qi HEAD~{COMMITS}"));
    assert_eq!(stored_steps(&world, "HEAD").len(), COMMITS);
    assert!(logged() <= 5 * before, "{before} lines grew to {}", logged());
}

#[test]
fn three_amends_leave_one_record_and_kinds_that_we_do_not_know() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", "Write the notes down");
    agent.ok("echo 0 > notes; git add -A; git commit -qm Notes");
    let foreign = json!({"v": 9, "id": "x", "kind": "future", "z": 1, "a": 2}).to_string();
    world.ok(&format!("git notes --ref vow append -m '{foreign}'"));
    for how in ["--no-edit", "-m Reworded", "--no-edit"] {
        agent.ok(&format!("echo more >> notes; git commit -qa --amend {how}"));
    }
    assert_eq!(stored_steps(&world, "HEAD").len(), 1);
    assert_eq!(world.ok("git notes --ref vow show").lines().filter(|it| *it == foreign).count(), 1);
}

#[test]
fn evidence_survives_a_reword_and_is_stale_on_another_tree() {
    let world = World::small().installed();
    Agent::start(&world, "s", "Write the notes down")
        .ok("echo 0 > notes; git add -A; git commit -qm Notes");
    world.verify("All tests pass", "");
    let is_stale_after = |script| {
        world.ok(script);
        crate::seals::evidence(&world)["stale"].clone()
    };
    assert_eq!(is_stale_after("git commit -q --amend -m Reworded"), false);
    assert_eq!(is_stale_after("echo 1 > notes; git commit -qa --amend --no-edit"), true);
}

#[test]
fn worktrees_that_amend_at_once_lose_nothing() {
    racing_amends(None);
}

/// Git's own copying takes no lock, and the last to write wins.
pub fn racing_amends(git: Option<&Path>) {
    let world = table::world_with(git);
    world.ok("git init -q; git config core.filesRefLockTimeout 10000; git commit -q --allow-empty -m Base");
    table::agent_commits(
        &world,
        &[("A", "touch a"), ("B", "touch b"), ("C", "touch c"), ("D", "touch d")],
    );
    world.ok(
        "for n in 0 1 2 3; do git worktree add -qb w$n ../w$n @~$n; done
        for n in 0 1 2 3; do (for m in 1 2 3; do git -C ../w$n commit -q --amend -m $n.$m; done) & done; wait",
    );
    let steps = ["w3", "w2", "w1", "w0"].map(|branch| stored_steps(&world, branch).join(","));
    assert_eq!(steps, ["1", "2", "3", "4"]);
}

#[test]
fn a_write_that_gits_copy_overwrote_is_put_back() {
    let world = table::world_with(None);
    world.ok("git init -q");
    table::agent_commits(&world, &[("A", "touch a"), ("B", "touch b")]);
    // As if git had read the notes before B's were written.
    world.ok(r#"git update-ref -m "notes: Notes added by 'git commit --amend'" refs/notes/vow \
            $(git log --format=%H refs/notes/vow | tail -n 1)
        git switch -qd @~; git commit -q --amend -m C"#);
    assert_eq!(["HEAD", "main"].map(|rev| stored_steps(&world, rev).join(",")), ["1", "2"]);
}

#[test]
fn prune_drops_only_what_is_about_something_gone() {
    let world = table::world_with(None);
    world.ok("git init -q");
    table::agent_commits(&world, &[("A", "touch a"), ("B", "touch b")]);
    let prune =
        || world.run("git vow-notes prune --json").exits(0).json()["notes"]["commits"].take();
    world.ok("git reset -q --hard @~");
    assert_eq!(prune(), 0);
    world.ok("rm .git/ORIG_HEAD; git reflog expire --expire=all --all; git gc -q --prune=now");
    assert_eq!(prune(), 1);
    assert_eq!(world.run("git vow-notes repair --json").json(), json!([]));
    assert_eq!(world.ok("git vow-notes list").lines().count(), 1);
    assert_eq!(stored_steps(&world, "HEAD"), ["1"]);
}
