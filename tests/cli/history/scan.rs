use serde_json::{Value, json};

use super::{BILLING_RULE, CO_AUTHOR, commit, json};
use crate::support::{World, assert_holds};

const LISTING: &str = "find ~ -type f -exec cksum {} + | sort";

fn counts(scan: &Value) -> Value {
    json!(["commits", "agent_commits", "consequential", "with_decision"].map(|key| &scan[key]))
}

/// Seven commits: four by agents, of which three are consequential and one is decided.
fn mixed_history(world: World) -> World {
    world.commit(&[BILLING_RULE]);
    commit(&world, "billing/a\nb -é", &format!("Open\n\nGitvow-Open: edit x\n{CO_AUTHOR}"));
    commit(&world, "billing/b", "By hand\n\nCo-authored-by: Claude <claude@example.com>");
    commit(
        &world,
        "billing/c",
        "Agreed\n\nGitvow-Session: s\nGitvow-Accepted: edit billing/c by dev",
    );
    commit(&world, "readme", "Checkpoint\n\nEntire-Checkpoint: a3b2c4d5e6f7");
    commit(&world, "other", "Noted, but a person's");
    world.ok(r"printf -- '---\n{}' | git notes --ref ai add -F -");
    commit(&world, "billing/d", "Noted");
    world.ok(r"printf 'billing/d\n  abc 1\n---\n{}' | git notes --ref ai add -F -");
    world
}

fn repository(options: &str) -> World {
    let world = World::new();
    world.ok(&format!("git init -q {options}"));
    world
}

#[test]
fn a_scan_counts_marks_consequence_and_decisions_and_writes_nothing() {
    let world = mixed_history(repository(""));
    world.ok("git config log.showSignature true; git config log.showRoot false");
    let before = world.ok(LISTING);
    let scan = world.run("cd billing && git vow scan --json").exits(0).json();
    assert_eq!(counts(&scan), json!([7, 4, 3, 1]));
    assert_eq!(scan["marks"], json!({"co_author": 1, "record": 1, "entire": 1, "git_ai": 1}));
    assert_eq!(counts(&json(&world, "scan HEAD~2..")), json!([2, 1, 1, 0]));
    let text = world.ok("git vow scan");
    assert_holds(&text, "4 (57%) carry an agent's mark");
    assert_holds(&text, "█░");
    assert_eq!(world.ok(LISTING), before);
}

#[test]
fn a_scan_works_with_no_commits_and_in_sha_256() {
    let world = repository("--object-format=sha256");
    assert_eq!(counts(&json(&world, "scan")), json!([0, 0, 0, 0]));
    let world = mixed_history(world);
    assert_eq!(counts(&json(&world, "scan")), json!([7, 4, 3, 1]));
    world.run("git vow scan nowhere").fails_with(3, "no commit called nowhere");
}

#[test]
fn a_clone_that_lacks_something_says_so_and_fetches_nothing() {
    let world = mixed_history(repository(""));

    world.ok("git config uploadpack.allowFilter true");
    for (options, expected, unexamined) in [
        ("--bare", [7, 3, 2, 1], 0),
        ("--depth 4", [4, 2, 0, 0], 1),
        ("--sparse", [7, 3, 2, 1], 0),
        ("--filter=blob:none", [7, 3, 2, 1], 0),
        ("--bare --filter=tree:0", [7, 3, 0, 0], 3),
        ("--bare --filter=tree:1", [7, 3, 0, 0], 3),
    ] {
        world.ok(&format!("rm -rf ../clone; git clone -q {options} \"file://$PWD\" ../clone"));
        let before = world.ok(LISTING);
        let scan = world.run("cd ../clone && git vow scan --json").exits(0).json();
        assert_eq!(counts(&scan), json!(expected), "{options}");
        assert_eq!(scan["unexamined"], unexamined, "{options}");
        assert_eq!(world.ok(LISTING), before, "{options}");
    }
}
