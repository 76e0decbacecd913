//! Evidence that this machine did not seal. Signatures are tested in `external`.

use serde_json::Value;

use crate::support::{World, assert_claim, assert_holds};

pub const CLAIM: &str = "All tests pass";
pub const NOTES: &str = "git notes --ref vow-evidence";

pub fn evidence(world: &World) -> Value {
    world.run("git vow show --json").json()["evidence"][0].take()
}

/// Rewrites the note on HEAD's tree with a `sed` script.
pub fn edit_evidence(world: &World, script: &str) {
    world.ok(&format!(
        "{NOTES} show HEAD^{{tree}} | sed '{script}' > ~/note; {NOTES} add -f -F ~/note HEAD^{{tree}}"
    ));
}

fn assert_unverified_and_not_reused(world: &World) {
    assert_eq!(evidence(world)["seal"], "unverified");
    assert_holds(&world.ok("git vow show"), "unverified    tree");
    assert_claim(&world.verify(CLAIM, "--no-run"), "unknown", "not been replayed");
}

#[test]
fn an_edited_record_is_unverified() {
    let world = World::small();
    world.commit(&[("answer", "41\n")]);
    assert_eq!(world.verify(CLAIM, "")["seal"], "sealed");
    assert_eq!(evidence(&world)["seal"], "sealed");

    edit_evidence(&world, r#"s/:"failed"/:"passed"/g; s/review_required/no_contradiction/"#);
    assert_eq!(world.run("git vow verdict --json").exits(2).json()["seal"], "unverified");
    for form in ["", "--short", "--markdown", "--html"] {
        assert_holds(&world.run(&format!("git vow verdict {form}")).exits(2).stdout, "nverified");
    }
    assert_unverified_and_not_reused(&world);
    assert_holds(&world.ok("git vow show"), "records on this tree, ignored");
}

#[test]
fn a_record_moved_to_another_tree_is_unverified() {
    for relabel in [false, true] {
        let world = World::small();
        assert_claim(&world.verify(CLAIM, ""), "supported", "");
        world.commit(&[("answer", "41\n")]);
        let [old, new] = ["HEAD~", "HEAD"].map(|it| world.ok(&format!("git rev-parse {it}:")));
        world.ok(&format!("{NOTES} copy {old} {new}"));
        if relabel {
            edit_evidence(&world, &format!("s/{old}/{new}/g"));
        }
        assert_unverified_and_not_reused(&world);
    }
}

#[test]
fn a_record_sealed_with_another_machines_key_is_unverified() {
    let (world, elsewhere) = (World::small(), World::small());
    for machine in [&world, &elsewhere] {
        machine.verify(CLAIM, "");
    }
    assert_claim(&world.verify(CLAIM, "--no-run"), "supported", "");
    let key = "../.local/share/git-vow/seal.key";
    world.write(key, &elsewhere.read(key));
    assert_unverified_and_not_reused(&world);
}

#[test]
fn a_replay_cannot_read_the_key() {
    let world = World::small();
    world.verify(CLAIM, "");
    let key = world.home.join(".local/share/git-vow/seal.key");
    assert!(key.exists());
    let verdict = world.verify(CLAIM, &format!("--test-cmd '! cat {}'", key.display()));
    assert_claim(&verdict, "supported", "");
}
