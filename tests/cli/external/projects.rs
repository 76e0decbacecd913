//! Several projects in one repository.

use serde_json::Value;

use crate::support::World;

const TESTS: &str = "const { test } = require('node:test');\nconst assert = require('assert');\n\
    test('fee', () => assert.equal(require('./fee.js')(7), 21));\n";

fn two_projects() -> World {
    let world = World::with(&[]);
    world.require("node --version");
    for folder in ["a", "b"] {
        let manifest = r#"{"scripts": {"test": "node --test"}}"#;
        world.write(format!("{folder}/package.json"), manifest);
        world.write(format!("{folder}/fee.js"), "module.exports = (n) => n * 3;\n");
        world.write(format!("{folder}/fee.test.js"), TESTS);
    }
    world.commit(&[]);
    world
}

/// The kind and the file of each.
fn findings(verdict: &Value) -> Vec<String> {
    let signals = verdict["signals"].as_array().unwrap().iter();
    let findings = signals.filter(|signal| signal["needs_review"] == true);
    findings.map(|it| format!("{} {}", it["kind"], it["path"]).replace('"', "")).collect()
}

#[test]
#[ignore = "needs Node.js"]
fn namesakes_are_findings_of_their_own() {
    let world = two_projects();
    world.ok("sed -i s/3/4/ a/fee.js b/fee.js");
    let verdict = world.verify("Done.", "");
    assert_eq!(findings(&verdict), ["regression a/fee.test.js", "regression b/fee.test.js"]);
    assert_ne!(verdict["signals"][0]["finding"], verdict["signals"][1]["finding"]);
}

#[test]
#[ignore = "needs Node.js"]
fn a_project_that_moves_is_held_to_its_old_tests() {
    let world = two_projects();
    world.ok("mkdir packages && git mv a packages/a");
    assert_eq!(world.verify("Done.", "")["status"], "no_contradiction");
    world.ok("sed -i s/3/4/ packages/a/fee.js");
    assert_eq!(findings(&world.verify("Done.", "")), ["regression packages/a/fee.test.js"]);
    world.ok("sed -i s/21/28/ packages/a/fee.test.js");
    assert_eq!(findings(&world.verify("Done.", "")), ["old_test_fails packages/a/fee.test.js"]);
}

#[test]
#[ignore = "needs Node.js"]
fn a_test_that_is_dropped_in_a_move_has_the_id_that_it_has_after_it() {
    let world = two_projects();
    world.ok("echo \"test('type', () => assert.ok(require('./fee.js')))\" >> a/fee.test.js");
    world.commit(&[]);
    world.ok("git mv a c && git commit -qm Move && sed -i /21/d c/fee.test.js");
    let [after, with] =
        ["HEAD", "HEAD~1"].map(|base| world.verify("Done.", &format!("--base {base}")));
    assert_eq!(findings(&with), ["lost_test c/fee.test.js"]);
    assert_eq!(with["signals"][0]["finding"], after["signals"][0]["finding"]);
}

#[test]
#[ignore = "needs Node.js"]
fn a_new_file_with_its_new_test_is_no_part_of_the_last_commit() {
    let world = two_projects();
    world.write("a/tax.js", "module.exports = (n) => n + n + n;\n");
    world.write("a/tax.test.js", &TESTS.replace("fee", "tax"));
    assert_eq!(findings(&world.verify("Done.", "--base HEAD")), [""; 0]);
}
