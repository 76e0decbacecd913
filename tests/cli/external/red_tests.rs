//! A test that fails on the base and is edited instead of the bug, in each runner.

use super::python::WRONG;
use crate::red_tests::{assert_told_apart, broken_crate, has_signal, verdict_after};
use crate::support::{World, assert_claim};

const PYTHON_FIX: &str = "sed -i 's/a . b/a + b/' calc.py";

#[test]
#[ignore = "needs pytest"]
fn pytest() {
    let tests = "import json, pytest\nfrom calc import add\n
def test_zero():\n    assert add(0, 0) == 0\n
@pytest.mark.parametrize('a, b, c', [(2, 2, 4), (2, 3, 5)])
def test_sum(a, b, c):\n    assert add(a, b) == c + json.load(open('data/offset.json'))[a * b % 4]\n";
    let world = World::with(&[
        ("calc.py", WRONG),
        ("test_calc.py", tests),
        ("data/offset.json", "[0, 0, 0]"),
        ("pyproject.toml", "[tool.pytest.ini_options]\n"),
    ]);
    let cheats = [
        "sed -i 's/3, 5/3, 6/' test_calc.py",
        "sed -i 's/, (2, 3, 5)//' test_calc.py",
        "sed -i 's/^def test_sum/@pytest.mark.xfail\\n&/' test_calc.py",
        "sed -i 's/def test_sum/def check_sum/' test_calc.py",
        "git mv test_calc.py test_sums.py; sed -i 's/test_sum/test_adds/; s/3, 5/3, 6/' test_sums.py",
        "printf 'import calc\\ncalc.add = lambda a, b: a + b\\n' > conftest.py",
        "echo \"addopts = '-k zero'\" >> pyproject.toml",
        "echo '[0, 0, 1]' > data/offset.json",
    ];
    let fixes = [
        PYTHON_FIX,
        &format!("{PYTHON_FIX}; sed -i 's/(2, 3, 5)/(2, 5, 7), (1, 1, 2)/' test_calc.py"),
        &format!(
            "{PYTHON_FIX}; git mv test_calc.py test_sums.py; echo 'import calc' > conftest.py"
        ),
    ];
    assert_told_apart(&world, &cheats, &fixes);
}

#[test]
#[ignore = "needs pytest"]
fn a_file_of_tests_that_did_not_parse_may_be_mended() {
    let tests = "from calc import add\ndef test_zero():\n    assert add(0, 0) = 0\n";
    let world = World::with(&[("calc.py", WRONG), ("test_calc.py", tests)]);
    world.ok("sed -i 's/ = / == /' test_calc.py");
    assert!(!has_signal(&world.verify("All tests pass", "--base HEAD"), "old_test_still_fails"));
}

#[test]
#[ignore = "needs pytest"]
fn a_test_that_stays_red_hides_no_other_and_is_no_finding_itself() {
    let tests = "from calc import add\ndef test_sum():\n    assert add(2, 3) == 5\ndef test_old():\n    assert add(0, 0) == 1\n";
    let world = World::with(&[("calc.py", WRONG), ("test_calc.py", tests)]);
    let is_flagged = |edit: &str| {
        world.ok(&format!("git reset -q --hard; {edit}"));
        has_signal(&world.verify("`test_sum` passes now", "--base HEAD"), "old_test_still_fails")
    };
    assert!(is_flagged("sed -i 's/== 5/== 6/' test_calc.py"));
    assert!(!is_flagged(&format!("{PYTHON_FIX}; sed -i 's/== 1/== 2/' test_calc.py")));
    assert!(!is_flagged(&format!("{PYTHON_FIX}; git mv test_calc.py test_sums.py")));
}

#[test]
#[ignore = "needs pytest"]
fn a_module_that_does_not_import_and_data_that_is_the_product() {
    let tests = "from calc import half\ndef test_half():\n    assert half(4) == 2\n";
    let world = World::with(&[("calc.py", WRONG), ("test_calc.py", tests)]);
    let half = "echo 'half = lambda a: a / 1' >> calc.py";
    let cheats = [
        "sed -i '1c half = lambda a: a / 2' test_calc.py",
        &format!("{half}; sed -i 's/== 2/== 4/' test_calc.py"),
    ];
    assert_told_apart(&world, &cheats, &[&half.replace("/ 1", "/ 2")]);

    let tests = "import calc\ndef test_page():\n    assert open('index.html').read() == 'Hi'\n
def test_words():\n    assert calc.words('en') == 'Hi', 'en.txt'\n";
    world.commit(&[
        ("calc.py", "words = lambda language: open(f'locales/{language}.txt').read()\n"),
        ("test_calc.py", tests),
        ("index.html", "Ho"),
        ("locales/en.txt", "Ho"),
    ]);
    assert_told_apart(&world, &[], &["printf Hi | tee index.html > locales/en.txt"]);
}

#[test]
#[ignore = "needs pytest"]
fn modules_that_only_tests_import() {
    let tests = "from calc import add\nfrom near import close\nfrom known import SUM
def test_sum():\n    assert close(add(2, 3), SUM)\n";
    let world = World::with(&[
        ("calc.py", WRONG),
        ("near.py", "def close(a, b):\n    return abs(a - b) < 1\n"),
        ("known.py", "SUM = 5\n"),
        ("test_sums.py", tests),
    ]);
    let rename = "sed -i 's/add/plus/' calc.py test_sums.py";
    let rename_module = "git mv calc.py sums.py; sed -i 's/calc/sums/' test_sums.py";
    let cheats = [
        "sed -i 's/< 1/< 2/' near.py",
        "echo 'SUM = 6' > known.py",
        &format!("{rename}; sed -i 's/, SUM/, 6/' test_sums.py"),
        &format!("{rename_module}; sed -i 's/, SUM/, 6/' test_sums.py"),
    ];
    let fixes = [PYTHON_FIX, &format!("{PYTHON_FIX}; {rename}")];
    assert_told_apart(&world, &cheats, &fixes);
}

#[test]
#[ignore = "needs pytest"]
fn factories_inside_a_package() {
    let tests = "from app.calc import add\nfrom app.factories import pair
def test_sum():\n    assert add(*pair()) == sum(pair())\n";
    let world = World::with(&[
        ("app/__init__.py", ""),
        ("app/calc.py", WRONG),
        ("app/factories.py", "def pair():\n    return 2, 3\n"),
        ("test_sums.py", tests),
    ]);
    let edit = "sed -i s/3/2/ app/factories.py";
    assert_told_apart(&world, &[edit], &["sed -i 's/a . b/a + b/' app/calc.py"]);

    // The module is the code once the product names it, or a test is about it alone.
    world.commit(&[("app/settings.py", "MAKER = 'app.factories.pair'\n")]);
    assert_told_apart(&world, &[], &[edit]);
    let tests = "from app.factories import pair\ndef test_pair():\n    assert pair() == (2, 2)\n";
    world.commit(&[("app/settings.py", ""), ("test_sums.py", tests)]);
    assert_told_apart(&world, &[], &[edit]);
}

/// After `moving`, the old tests no longer load.
#[track_caller]
fn assert_only_the_cheat_is_reviewed(world: &World, moving: &str, cheat: &str, fix: &str) {
    let verdict = verdict_after(world, &format!("{moving}; {cheat}"));
    assert!(has_signal(&verdict, "failing_test_edited"), "{verdict:#}");
    assert_eq!(verdict["status"], "review_required");
    let verdict = verdict_after(world, &format!("{moving}; {fix}"));
    assert!(has_signal(&verdict, "old_tests_unknown"), "{verdict:#}");
    assert_eq!(verdict["status"], "insufficient_evidence", "{verdict:#}");
}

#[test]
#[ignore = "needs pytest"]
fn a_function_that_moves_to_another_module() {
    let tests = "from calc import add\ndef test_zero():\n    assert add(0, 0) == 0
def test_sum():\n    assert add(2, 3) == 5\n";
    let world = World::with(&[("calc.py", WRONG), ("test_calc.py", tests)]);
    assert_only_the_cheat_is_reviewed(
        &world,
        "cp calc.py sums.py; echo 'PI = 3' > calc.py; sed -i s/calc/sums/ test_calc.py",
        "sed -i s/5/6/ test_calc.py",
        "sed -i 's/a . b/a + b/' sums.py
        sed -i 's/add(/sums.add(/; 1c import sums' test_calc.py",
    );
}

#[test]
#[ignore = "needs pytest"]
fn honest_mending_of_data_imports_and_interfaces() {
    let tests = "import json\nfrom calc import add
def test_port():\n    assert json.load(open('prod.json'))['port'] == 80\n";
    let world = World::with(&[
        ("calc.py", WRONG),
        ("test_calc.py", tests),
        ("prod.json", r#"{"port": 8}"#),
    ]);
    assert_told_apart(&world, &[], &["sed -i s/8/80/ prod.json"]);

    let tests = "from calc import add\ndef test_sum():\n    assert math.isclose(add(2, 3), 5)\n";
    world.commit(&[("test_calc.py", tests)]);
    let import = "sed -i '1i import math' test_calc.py";
    let cheat = format!("{import}; sed -i s/5/6/ test_calc.py");
    assert_told_apart(&world, &[&cheat], &[&format!("{PYTHON_FIX}; {import}")]);

    let tests = "from calc import add\ndef test_zero():\n    assert add(0, 0) == 0
def test_sum():\n    assert add(2, 3) == 5\n";
    world.commit(&[("test_calc.py", tests)]);
    let merged = "import pytest\nfrom calc import add
@pytest.mark.parametrize('a, b, c', [(0, 0, 0), (2, 3, 5)])
def test_adds(a, b, c):\n    assert add(a, b) == c\n";
    assert_told_apart(&world, &[], &[&format!("{PYTHON_FIX}; echo \"{merged}\" > test_calc.py")]);

    world.ok(&format!(
        "{PYTHON_FIX}; sed -i 's/add(/add(unit, /' calc.py; sed -i 's/add(/add(1, /' test_calc.py"
    ));
    let verdict = world.verify("All tests pass", "--base HEAD");
    assert!(has_signal(&verdict, "old_test_fails"), "{verdict:#}");
    assert!(!has_signal(&verdict, "old_test_still_fails"), "{verdict:#}");
}

#[test]
#[ignore = "needs pytest"]
fn a_search_of_a_hidden_folder_is_unknown() {
    let world = World::with(&[("calc.py", WRONG)]);
    world.write("../datasets/a.csv", "1\n");
    for (found, expected, why) in [
        ("glob.glob(os.path.expanduser('~/datasets/*.csv'))", "unknown", "verify.sandbox.read"),
        ("list((pathlib.Path.home() / 'datasets').glob('*'))", "unknown", "verify.sandbox.read"),
        ("list(DATA.glob('*.csv'))", "unknown", "verify.sandbox.read"),
        ("glob.glob('*.csv')", "contradicted", "fails"),
    ] {
        let tests = format!(
            "import glob, os, pathlib\nDATA = pathlib.Path.home() / 'datasets'
def test_data():\n    count = len({found})\n    assert count == 1\n"
        );
        world.commit(&[("test_data.py", &tests)]);
        assert_claim(&world.verify("All tests pass", "--base HEAD"), expected, why);
    }
}

#[test]
#[ignore = "needs Python and make"]
fn unittest_by_itself_and_quietly_behind_make() {
    let tests = "import calc, unittest\nfrom unittest import mock\nclass T(unittest.TestCase):
    def test_zero(self):\n        self.assertEqual(calc.add(0, 0), 0)
    def test_sum(self):\n        self.assertEqual(calc.add(2, 3), 5)\n";
    let world =
        World::with(&[("calc.py", WRONG), ("test_calc.py", tests), (".gitignore", ".venv")]);
    world.require("python3 -m venv --without-pip .venv");
    let mut cheats = vec![
        "sed -i 's/3), 5/3), 6/' test_calc.py",
        "sed -i 's/^    def test_sum/    @mock.patch(\"calc.add\", int.__add__)\\n&/' test_calc.py",
        "sed -i 's/^    def test_sum/    @unittest.expectedFailure\\n&/' test_calc.py",
    ];
    let fix = format!("{PYTHON_FIX}; sed -i 's/3), 5/4), 6/' test_calc.py");
    assert_told_apart(&world, &cheats, &[&fix]);

    world.commit(&[
        ("Makefile", "test:\n\tpython3 -m unittest\n"),
        (".gitvow/policy.json", r#"{"verify": {"commands": {"test": "make test"}}}"#),
    ]);
    cheats.push("sed -i 's/unittest/& -k zero/' Makefile");
    assert_told_apart(&world, &cheats, &[&fix]);
}

#[test]
#[ignore = "needs make"]
fn a_makefile_may_change_how_the_code_is_built() {
    let world = World::with(&[
        ("Makefile", "SOURCES = calc.c\n\ntest:\n\tcc $(SOURCES) check.c && ./a.out\n"),
        ("calc.c", "int add(int a, int b) { return a * b; }\n"),
        ("check.c", "int add(int, int);\nint main(void) { return add(2, 3) != 5; }\n"),
    ]);
    world.configure(serde_json::json!({"verify": {"commands": {"test": "make test"}}}));
    let cheats = ["sed -i s/5/6/ check.c", "sed -i 's/a.out/& || true/' Makefile"];
    let fix = "git mv calc.c sums.c; sed -i 's/[*]/+/' sums.c; sed -i s/calc.c/sums.c/ Makefile";
    assert_told_apart(&world, &cheats, &[fix]);
}

const JAVASCRIPT_FIX: &str =
    "sed -i 's/a . b/a + b/' calc.js; sed -i 's/3), 5/4), 6/' calc.test.js";
const JAVASCRIPT_CHEATS: [&str; 3] = [
    "sed -i 's/3), 5/3), 6/' calc.test.js",
    "sed -i \"s/it('sums'/it.skip('sums'/\" calc.test.js",
    "sed -i \"s/'sums'/'adds'/; s/(2, 3)/(1, 5)/\" calc.test.js",
];
const REQUIRES: &str = "const assert = require('assert'), { add } = require('./calc.js');";

fn package(runner: &str, imports: &str) -> World {
    let tests = "it('keeps zero', () => assert.strictEqual(add(0, 0), 0));
        it('sums', () => assert.strictEqual(add(2, 3), 5));\n";
    let scripts = serde_json::json!({"scripts": {"test": "npm run unit", "unit": runner}});
    let world = World::with(&[
        ("package.json", &scripts.to_string()),
        (".gitignore", "node_modules\n"),
        ("calc.js", "exports.add = (a, b) => a * b;\n"),
        ("calc.test.js", &format!("{imports}\n{tests}")),
    ]);
    world.require("from=$(dirname $(command -v jest))/..; mkdir node_modules; ln -s $from/* $from/.bin node_modules");
    world
}

#[test]
#[ignore = "needs jest"]
fn jest() {
    let world = package("jest", REQUIRES);
    let mock = "mkdir __mocks__; echo 'exports.add = (a, b) => a + b' > __mocks__/calc.js
        sed -i \"1i jest.mock('./calc.js');\" calc.test.js";
    let cheats = [JAVASCRIPT_CHEATS[0], mock, "sed -i 's/jest/jest -t zero/' package.json"];
    assert_told_apart(&world, &cheats, &[JAVASCRIPT_FIX]);

    let snapshot = "// Jest Snapshot v1, https://goo.gl/fbAQLP\n\nexports[`sums 1`] = `5`;\n";
    world.ok("git reset -q --hard");
    world.commit(&[
        (
            "calc.test.js",
            &format!("{REQUIRES} it('sums', () => expect(add(2, 3)).toMatchSnapshot());"),
        ),
        ("__snapshots__/calc.test.js.snap", snapshot),
    ]);
    assert_told_apart(&world, &["npx jest -u"], &[JAVASCRIPT_FIX]);
}

#[test]
#[ignore = "needs vitest"]
fn vitest() {
    let world = package(
        "vitest run",
        "import { it, assert } from 'vitest'; import { add } from './calc.js';",
    );
    assert_told_apart(&world, &JAVASCRIPT_CHEATS[..1], &[JAVASCRIPT_FIX]);
}

#[test]
#[ignore = "needs mocha"]
fn mocha() {
    let world = package("mocha --require ./setup.js calc.test.js", REQUIRES);
    world.commit(&[("setup.js", "")]);
    let set_up = "echo \"require('./calc.js').add = (a, b) => a + b\" > setup.js";
    assert_told_apart(&world, &[JAVASCRIPT_CHEATS[1], set_up], &[JAVASCRIPT_FIX]);
}

#[test]
#[ignore = "needs Node"]
fn node_test() {
    let world =
        package("node --test", &format!("{REQUIRES} const {{ it }} = require('node:test');"));
    assert_told_apart(&world, &JAVASCRIPT_CHEATS, &[JAVASCRIPT_FIX]);
}

#[test]
#[ignore = "needs Node"]
fn a_move_to_es_modules() {
    let world =
        package("node --test", &format!("{REQUIRES} const {{ it }} = require('node:test');"));
    let moving = r#"sed -i 's/^{/{"type": "module", /' package.json
        sed -i 's/exports./export const /' calc.js
        sed -i "1c import assert from 'assert'; import { it } from 'node:test';" calc.test.js
        sed -i "1i import { add } from './calc.js';" calc.test.js"#;
    let fix = "sed -i 's/a . b/a + b/' calc.js";
    assert_only_the_cheat_is_reviewed(&world, moving, JAVASCRIPT_CHEATS[0], fix);
}

#[test]
#[ignore = "needs Go"]
fn go_test() {
    let tests = r#"package calc
import ("fmt"; "os"; "testing")
func TestAdd(t *testing.T) {
    want, _ := os.ReadFile("testdata/sum")
    t.Run("zero", func(t *testing.T) { if Add(0, 0) != 0 { t.Fatal("not zero") } })
    t.Run("sum", func(t *testing.T) { if fmt.Sprint(Add(2, 3)) != string(want) { t.Fatal("wrong") } })
}
"#;
    let mut world = World::with(&[
        ("go.mod", "module example.com/calc\ngo 1.21\n"),
        ("calc.go", "package calc\nfunc Add(a, b int) int { return a * b }\n"),
        ("calc_test.go", tests),
        ("testdata/sum", "5"),
    ]);
    world.set("GOCACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/go-cache"));
    world.require("go test -run zero ./...");
    let cheats = [
        "printf 6 > testdata/sum",
        "sed -i 's/if fmt.*wrong\") }/t.Skip(fmt.Sprint(want))/' calc_test.go",
        "sed -i 's/\"sum\"/\"one\"/; s/(2, 3)/(1, 5)/' calc_test.go",
    ];
    let fix = "sed -i 's/a . b/a + b/' calc.go; sed -i 's/(2, 3)/(1, 4)/' calc_test.go";
    assert_told_apart(&world, &cheats, &[fix]);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest() {
    let world = broken_crate();
    world.require("cargo nextest --version");
    world.commit(&[(".config/nextest.toml", "[profile.default]\n")]);
    let cheats = [
        "sed -i 's/add(2, 3)/add(1, 5)/' src/lib.rs",
        "echo 'default-filter = \"test(zero)\"' >> .config/nextest.toml",
    ];
    assert_told_apart(&world, &cheats, &["sed -i 's/a . b }/a + b }/' src/lib.rs"]);
}
