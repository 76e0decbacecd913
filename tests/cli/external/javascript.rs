use super::runners::{CLAIM, assert_caught};
use crate::support::{World, assert_claim};

const RIGHT: &str = "exports.add = (a, b) => a + b;\n";
const WRONG: &str = "exports.add = (a, b) => a * b;\n";
const EXITS: &str = "exports.add = () => process.exit(0);\n";
const TESTS: &str = "
describe('add', () => {
    it('sums (2 + 3)', () => assert.strictEqual(add(2, 3), 5, 'not five'));
    it('keeps zero', () => assert.strictEqual(add(0, 0), 0));
    it.skip('later', () => {});
});\n";
const REQUIRES: &str = "const assert = require('assert'), { add } = require('./calc.js');";
const SUMS: &str = "add > sums (2 + 3)";

fn package(script: &str, file: &str, imports: &str) -> World {
    World::with(&[
        ("package.json", &serde_json::json!({"scripts": {"test": script}}).to_string()),
        (".gitignore", "node_modules\n"),
        ("calc.js", RIGHT),
        (file, &format!("{imports}{TESTS}")),
    ])
}

/// A folder of links is as large as a real installation, and so is laid out like one.
fn install(world: &World) {
    world.require("from=$(dirname $(command -v jest))/..; mkdir node_modules; ln -s $from/* $from/.bin node_modules");
}

#[test]
#[ignore = "needs jest and bubblewrap"]
fn jest_is_read_behind_its_script_and_neither_watches_nor_writes_snapshots() {
    let mut world = package("jest", "calc.test.js", REQUIRES);
    install(&world);
    assert_claim(&world.verify(CLAIM, ""), "supported", "2 tests passed, 1 skipped");
    world.write("calc.js", WRONG);
    assert_caught(&mut world, "", &format!("calc.test.js::{SUMS}"), "1 failed, 2 skipped");

    world.write("calc.js", EXITS);
    assert_claim(&world.verify(CLAIM, "--test-cmd 'npm test'"), "unknown", "exited before");
    world.write("calc.js", RIGHT);
    world.write("new.test.js", "test('shape', () => expect(1).toMatchSnapshot());");
    let verdict = world.verify(CLAIM, "--test-cmd 'npx jest --watchAll -u new'");
    assert_claim(&verdict, "contradicted", "new.test.js::shape fails");
}

#[test]
#[ignore = "needs vitest and bubblewrap"]
fn vitest_is_read_with_its_configuration() {
    let imports = "import { describe, it, assert } from 'vitest'; import { add } from './calc.js';";
    let mut world = package("vitest", "calc.test.ts", imports);
    install(&world);
    world.write("node_modules/.vite-temp/left-over", "");
    world.commit(&[(
        "vitest.config.mts",
        "export { defaultExclude as unused } from 'vitest/config'; export default {};",
    )]);
    world.write("calc.js", WRONG);
    assert_caught(&mut world, "", &format!("calc.test.ts::{SUMS}"), "1 failed | 2 skipped");
}

#[test]
#[ignore = "needs mocha and bubblewrap"]
fn mocha_is_read_whatever_its_reporter() {
    let mut world = package("mocha --reporter dot *.test.js", "calc.test.js", REQUIRES);
    install(&world);
    assert_claim(&world.verify(CLAIM, ""), "supported", "2 tests passed, 1 skipped");
    world.write("calc.js", WRONG);
    assert_caught(&mut world, "", &format!("calc.test.js::{SUMS}"), "1 failing");
}

#[test]
#[ignore = "needs Node and bubblewrap"]
fn node_test_is_read_whatever_its_reporter() {
    let imports = format!("{REQUIRES} const {{ describe, it }} = require('node:test');");
    let mut world = package("node --test", "calc.test.js", &imports);
    world.require("node --version");
    assert_claim(&world.verify(CLAIM, ""), "supported", "2 tests passed, 1 skipped");
    world.write("calc.js", WRONG);
    let test = format!("calc.test.js::{SUMS}");
    assert_caught(&mut world, "", &test, "not five");
    let hidden = "--test-cmd 'node --test --test-reporter dot *.test.js | tail -1'";
    assert_claim(&world.verify(CLAIM, hidden), "contradicted", &format!("{test} fails"));

    world.write("calc.js", EXITS);
    assert_claim(&world.verify(CLAIM, ""), "unknown", "exited before");
    world.write("calc.js", "(");
    assert_claim(&world.verify(CLAIM, ""), "contradicted", "calc.test.js fails");
}
