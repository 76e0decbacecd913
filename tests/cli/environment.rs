//! Capsules, recipes and the audit, as far as they need no package client.

use serde_json::json;

use crate::support::{Agent, World, assert_claim, assert_holds};

const CLAIM: &str = "All tests pass";
const OPTION: &str = "--recipe ../recipe.json";

fn write_recipe(world: &World, mut recipe: serde_json::Value) {
    recipe["schema"] = "git-vow-recipe/1".into();
    world.write("../recipe.json", &recipe.to_string());
}

#[test]
fn a_recipe_replays_with_what_it_makes_and_nothing_of_the_checkouts() {
    let mut world = World::with(&[(".gitignore", "leftover\n")]);
    world.write("leftover", "");
    world.set("UNDECLARED", "1");
    let test = r#"test ! -e leftover -a -z "$UNDECLARED" -a "$(cat made/it)" = "$MODE""#;
    let mut recipe = json!({"setup": ["mkdir made", "echo $MODE > made/it"], "test": test, "env": {"MODE": "a"}});
    write_recipe(&world, recipe.clone());
    assert_claim(&world.verify(CLAIM, OPTION), "supported", "");
    assert_eq!(world.ok("git status --porcelain"), "");

    assert_eq!(world.verify(CLAIM, OPTION)["runs"][0]["cached"], true);
    recipe["env"]["MODE"] = "b".into();
    write_recipe(&world, recipe);
    let verdict = world.verify(CLAIM, &format!("{OPTION} --evidence-pack"));
    assert_eq!(verdict["runs"][0]["cached"], false);
    assert_eq!(verdict["pack"]["preparation"]["variables"], json!(["MODE"]));
}

#[test]
fn a_set_up_that_fails_contradicts_nothing() {
    let world = World::small();
    world.write("answer", "41\n");
    write_recipe(&world, json!({"setup": ["echo no $((1 + 1)); exit 7"], "test": "./check"}));
    assert_claim(&world.verify(CLAIM, OPTION), "unknown", "exited with 7");
    assert_claim(&world.verify(CLAIM, OPTION), "unknown", "no 2");
    write_recipe(&world, json!({"prepare": ["echo 42 > answer"], "test": "./check"}));
    assert_claim(&world.verify(CLAIM, OPTION), "unknown", "changed answer");
}

#[test]
fn a_capsule_holds_names_and_no_values() {
    let mut world = World::with(&[("go.mod", "module m\nrequire a.example/x v1.2.3\n")]);
    world.feed("git vow verify --from-capsule", CLAIM).fails_with(3, "git vow capture");
    world.set("TEST_MODE", "private");
    let capsule = world.run("git vow capture --json --export ../capsule.json").exits(0).json();
    assert_eq!(capsule["projects"][0]["packages"][0]["version"], "v1.2.3");
    let note = world.ok("git notes --ref vow-evidence show 'HEAD^{tree}'");
    for kept in [note, world.read("../capsule.json")] {
        assert!(kept.contains("TEST_MODE") && !kept.contains("private"), "{kept}");
    }
}

#[test]
fn the_latest_session_in_this_repository_is_audited() {
    let world = World::small().installed();
    world.run("git vow audit-env").fails_with(3, "no session");
    let agent = Agent::start(&world, "session", "Make the tests pass");
    let command = "export MODE=private; pip install left-pad";
    let call =
        json!({"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": command}});
    agent.log("assistant", call);
    agent.log("user", json!({"type": "tool_result", "tool_use_id": "1", "content": ""}));

    let report = world.run("git vow audit-env").exits(1).stdout;
    assert_holds(&report, "left-pad (pip install)");
    assert!(report.contains("MODE") && !report.contains("private"), "{report}");
    world.write("requirements.txt", "left_pad\n");
    write_recipe(&world, json!({"test": "./check", "env": {"MODE": "a"}}));
    world.ok(&format!("git vow audit-env {OPTION}"));
}
