use super::{promises, verdicts};
use crate::support::{World, assert_holds};

/// Each verifier passes on `before`, and fails with these words on `after`.
fn goes_red(world: World, file: &str, [before, after]: [&str; 2], verifiers: &[(&str, &str)]) {
    let ids: Vec<_> = verifiers.iter().map(|(run, _)| (*run, *run)).collect();
    world.commit(&[("promises.yaml", &promises(&ids)), (file, before)]);
    world.ok("git promise verify");
    world.write(file, after);
    for (row, (run, words)) in verdicts(&world, "").iter().zip(verifiers) {
        assert!(row.starts_with(&format!("{run} {words}")), "{row}");
    }
}

#[test]
#[ignore = "needs pytest"]
fn pytest_tests_that_are_deleted_or_skipped() {
    let before = "def test_a(): pass\ndef test_b(): pass\ndef test_c(): pass\n";
    let after = "import pytest\ndef test_a(): pass\n@pytest.mark.skip\ndef test_b(): pass\n";
    let skipped = "fail backing test test_x.py::test_b was skipped";
    let verifiers = [
        ("pytest -q test_x.py::test_a", "pass"),
        ("pytest -q test_x.py", skipped),
        ("pytest", skipped),
        ("pytest -k test_b", "fail ran no tests"),
        ("pytest -k test_c || true", "fail ran no tests"),
        ("pytest -k 'test_a or test_c'", "fail no test ran for test_c"),
        ("pytest -k 'not test_b'", "fail backing test test_x.py::test_c no longer runs"),
    ];
    goes_red(World::with(&[]), "test_x.py", [before, after], &verifiers);
}

#[test]
#[ignore = "needs Python"]
fn with_no_pass_on_record_the_last_commit_shows_what_is_lost() {
    let suite = |rest| {
        format!("import unittest\nclass T(unittest.TestCase):\n def test_a(self): pass\n{rest}")
    };
    let file = promises(&[("a", "python3 -m unittest")]);
    let world =
        World::with(&[("promises.yaml", &file), ("test_x.py", &suite(" def test_b(self): pass"))]);
    for (rest, words) in
        [("", "no longer runs"), (" @unittest.skip('x')\n def test_b(self): pass", "was skipped")]
    {
        world.write("test_x.py", &suite(rest));
        assert_holds(&verdicts(&world, "")[0], &format!("test_b {words}"));
    }
}

#[test]
#[ignore = "needs Node.js"]
fn node_tests_that_are_deleted_or_skipped() {
    let [before, after] =
        ["test('b', () => {}); test('cc', () => {});", "test.skip('b', () => {});"].map(|rest| {
            format!("const test = require('node:test'); test('only', () => {{}}); {rest}")
        });
    let verifiers = [
        ("node --test --test-name-pattern=only x.test.js", "pass"),
        ("node --test x.test.js", "fail backing test x.test.js::b was skipped"),
        ("node --test --test-name-pattern=cc x.test.js", "fail ran no tests"),
    ];
    goes_red(World::with(&[]), "x.test.js", [&before, &after], &verifiers);
}

#[test]
#[ignore = "needs Node.js"]
fn a_node_file_that_lost_its_only_test_is_not_one_itself() {
    let before = "const test = require('node:test'); test('only', () => {});";
    let world = World::with(&[("script.js", "require('assert').ok(true)")]);
    let verifiers =
        [("node --test x.test.js", "fail ran no tests"), ("node --test script.js", "pass")];
    goes_red(world, "x.test.js", [before, "const test = require('node:test');"], &verifiers);
}

#[test]
#[ignore = "needs the time to build a crate several times"]
fn cargo_tests_that_are_deleted_or_ignored() {
    let manifest = "[package]\nname = \"x\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";
    let before = "#[test] fn adds() {}\n#[test] fn divides() {}\n#[test] fn rounds() {}\n";
    let after = "#[test] fn adds() {}\n#[test] #[ignore] fn divides() {}\n";
    let verifiers = [
        ("cargo test --lib adds", "pass"),
        ("cargo test --lib rounds", "fail ran no tests"),
        ("cargo test -q --lib -- adds divides", "fail skipped 1 backing test"),
        ("cargo test --lib -- adds rounds", "fail no test ran for rounds"),
    ];
    goes_red(World::with(&[("Cargo.toml", manifest)]), "src/lib.rs", [before, after], &verifiers);
}

#[test]
#[ignore = "needs Python"]
fn an_edited_test_is_judged_by_a_run_of_the_old_one() {
    const ADDS: &str = "self.assertEqual(calc.add(1, 2), 3)";
    const NEGATIVE: &str = "\n def test_negative(self):\n  self.assertEqual(calc.add(-1, -2), -3)";
    let suite = |body: &str| {
        format!(
            "import calc, unittest\nfrom unittest import mock\n\
            class T(unittest.TestCase):\n def test_add(self):\n  {body}\n"
        )
    };
    let with_helper = "import calc, unittest\nfrom helpers import same\n\
        class T(unittest.TestCase):\n def test_add(self):\n  same(calc.add(1, 2), 3)\n";
    let mocked = format!("with mock.patch('calc.add', return_value=3): {ADDS}{NEGATIVE}");
    let edits = [
        (format!("got = calc.add(a=1, b=2)\n  assert got == 3, 'sum'{NEGATIVE}"), "pass"),
        (
            "for a, b, c in [(1, 2, 3), (-1, -2, -3)]: self.assertEqual(calc.add(a, b), c)".into(),
            "pass",
        ),
        (format!("self.assertIsNotNone(calc.add(1, 2)){NEGATIVE}"), "pass"),
        (mocked, "with a mock"),
    ];
    let world = World::with(&[
        ("promises.yaml", &promises(&[("a", "python3 -m unittest test_a")])),
        ("calc.py", "def add(a, b):\n return a + b\n"),
        ("helpers.py", "def same(a, b):\n assert a == b\n"),
        ("test_a.py", &suite(&format!("{ADDS}{NEGATIVE}"))),
    ]);
    world.ok("git promise verify");
    for (body, expected) in &edits {
        world.commit(&[("test_a.py", &suite(body))]);
        assert_holds(&verdicts(&world, "")[0], expected);
        world.ok("git reset -q --hard HEAD~");
    }

    world.write("test_a.py", &suite(&edits[2].0));
    world.write("calc.py", "def add(a, b):\n return -3\n");
    assert_holds(&verdicts(&world, "")[0], "fail on this code: test_a.T.test_add failed");

    world.ok("git reset -q --hard");
    world.commit(&[("test_a.py", with_helper)]);
    world.ok("git promise verify --accept-lost");
    world.write("helpers.py", "def same(a, b):\n pass\n");
    assert_holds(&verdicts(&world, "")[0], "`same`, which no longer checks anything");
}
