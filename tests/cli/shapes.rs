//! The whole path, in each shape of repository.

use crate::support::{Agent, CHECK, World, assert_claim};

/// `make` turns `../origin` into the project, from an empty folder.
pub fn whole_path(make: &str) {
    let mut world = World::small();
    world.commit(&[
        (
            "check",
            &format!("{CHECK}git log -1 >/dev/null && test -z \"$(git ls-files -m -- answer)\""),
        ),
        ("far/away", ""),
    ]);
    world.commit(&[("answer", "forty-two\n")]);
    world.commit(&[("answer", "42\n"), ("near/by", "")]);
    world.ok("git config uploadpack.allowFilter true; cd ..; mv project origin; mkdir project");
    world.ok(make);
    world = world.installed();

    let agent = Agent::start(&world, "s", "Improve the answer please");
    agent.write("answer", "41\n");
    agent.ok("cd near; git commit -qam Improve");
    agent.stop("All tests pass");
    let verdict = world.run("cd near; git vow verdict --wait --json").exits(1).json();
    assert_claim(&verdict, "contradicted", "./check fails");
    assert_eq!(verdict["failures"][0]["on_base"], "passes");
    assert_eq!(verdict["tree"], world.ok("git rev-parse HEAD^{tree}"));

    // A partial clone has yet to fetch this base.
    assert_eq!(world.verify("All tests pass", "--base HEAD~2")["failures"][0]["on_base"], "fails");

    world.ok("git commit -q --amend -m Amended");
    let shown = world.run("git vow show --json").json();
    assert_eq!(shown["found_by_content"], false, "the records are not on the commit itself");
    assert_eq!(shown["sessions"][0]["files"][0], "answer");
    assert_eq!(shown["evidence"][0]["stale"], false);
    let kinds = r#"git notes --ref vow show | cut -d '"' -f 10 | sort"#;
    let left = world.ok(&format!("{kinds}; git status --short; git fsck --no-dangling"));
    assert_eq!(left, "finding\nsession");
}

#[test]
fn plain() {
    whole_path("git clone -q ../origin .");
}

#[test]
fn linked_worktree() {
    whole_path("git -C ../origin worktree add -q ../project");
}

#[test]
fn sha256() {
    whole_path(
        "git init -q --object-format=sha256; git -C ../origin fast-export main | git fast-import --quiet; git reset -q --hard",
    );
}

#[test]
fn sparse_index() {
    whole_path(
        "git clone -q ../origin .; git sparse-checkout set --sparse-index near .gitvow; test ! -e far",
    );
}

#[test]
fn split_index() {
    whole_path("git clone -q -c core.splitIndex=true ../origin .; git update-index --split-index");
}

#[test]
fn blobless_and_sparse() {
    whole_path(
        "git clone -q --filter=blob:none --sparse file://$HOME/origin .; git sparse-checkout set near .gitvow",
    );
}

#[test]
fn treeless() {
    whole_path("git clone -q --filter=tree:0 file://$HOME/origin .");
}

#[test]
fn shallow() {
    whole_path("git clone -q --depth 2 file://$HOME/origin .");
}

#[test]
fn a_sparse_checkout_replays_the_whole_tree() {
    let world = World::with(&[("far/away", ""), ("near/by", "")]);
    world.ok("git sparse-checkout set near");
    assert_claim(&world.verify("All tests pass", "--test-cmd 'test -e far/away'"), "supported", "");
}
