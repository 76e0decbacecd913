//! `git vow ci` with real runners.

use serde_json::Value;

use crate::pull_request_ci::{BY_AN_AGENT, ci, each, on_topic, propose, pushed, report};
use crate::support::{World, assert_holds};

const LINK_PACKAGES: &str = "from=$(dirname $(command -v jest))/..; mkdir node_modules
    ln -s $from/* $from/.bin node_modules";

/// Of three shards: how many tests each passed on the head, and the ids of what all found.
fn sharded(world: &World, set_up: &str, codes: [i32; 3]) -> (Vec<u64>, Vec<String>) {
    let (mut passed, mut found) = (Vec::new(), Vec::new());
    for (number, code) in (1..).zip(codes) {
        let shard = report(world, &(on_topic() + set_up), &format!("--shard {number}/3"), code);
        let runs = shard["verdict"]["runs"].as_array().unwrap().iter();
        let passes = |run: &Value| run["passed"].as_u64().unwrap();
        passed.push(runs.filter(|run| run["role"] == "head").map(passes).sum());
        found.extend(each(&shard["open"], "id").into_iter().map(str::to_owned));
    }
    (passed, found)
}

#[test]
#[ignore = "needs pytest"]
fn pytest_runs_each_file_once_and_finds_what_a_whole_run_does() {
    let test =
        |name: &str| format!("from app import *\ndef test_{name}():\n    assert {name} == 1\n");
    let world = World::with(&[
        ("pytest.ini", "[pytest]\ntestpaths = tests\n"),
        ("app.py", "a = b = c = d = e = f = 1\n"),
        ("manual/test_slow.py", "def test_slow():\n    assert False\n"),
    ]);
    for name in ["a", "b", "c", "d", "e", "f"] {
        world.write(format!("tests/test_{name}.py"), &test(name));
    }
    world.commit(&[]);
    world.require("python3 -m pytest --version");
    let world = pushed(world);
    let change = "echo 'b = 2' >> app.py; cat tests/test_e.py >> tests/test_z.py
        git rm -q tests/test_e.py tests/test_f.py";
    propose(&world, change, BY_AN_AGENT);

    let (passed, mut found) = sharded(&world, "", [1, 0, 1]);
    assert_eq!(passed, [2, 2, 0]);
    let whole = report(&world, &on_topic(), "", 1);
    assert_eq!(each(&whole["open"], "kind"), ["regression", "lost_test"]);
    found.reverse();
    assert_eq!(found, each(&whole["open"], "id"));
}

#[test]
#[ignore = "needs pytest"]
fn shards_find_what_a_whole_run_does_when_a_suite_goes_or_a_test_moves_between_two() {
    let test = |name| format!("from app import *\ndef test_{name}():\n    assert fee == 3\n");
    for (change, code) in [
        ("echo 'fee = 4' > a/app.py; git rm -q a/pyproject.toml", 1),
        ("git rm -rq a", 1),
        ("cat b/test_b.py >> a/test_a.py; echo 'def test_c(): assert dir(1)' > b/test_b.py", 0),
    ] {
        let world = World::with(&[]);
        for name in ["a", "b"] {
            world.write(format!("{name}/pyproject.toml"), "[tool.pytest.ini_options]\n");
            world.write(format!("{name}/app.py"), "fee = 3\n");
            world.write(format!("{name}/test_{name}.py"), &test(name));
        }
        world.commit(&[]);
        let world = pushed(world);
        propose(&world, change, BY_AN_AGENT);
        let whole = ci(&world, code);
        assert_eq!(sharded(&world, "", [code, 0, 0]).1, each(&whole["open"], "id"), "{change}");
    }
}

#[test]
#[ignore = "needs jest, vitest and bubblewrap"]
fn jest_and_vitest_run_each_file_once() {
    for (script, header) in [("jest", ""), ("vitest", "import { it } from 'vitest';")] {
        let package = serde_json::json!({"scripts": {"test": script}}).to_string();
        let world = World::with(&[("package.json", &package), (".gitignore", "node_modules\n")]);
        for name in ["a", "aa", "lib/b", "lib/c"] {
            let test = format!("{header} it('{name}', () => {{ if (!'{name}') throw 1; }});");
            world.write(format!("{name}.test.js"), &test);
        }
        world.commit(&[]);
        let world = pushed(world);
        propose(&world, "echo 'exports.a = 1;' > app.js", BY_AN_AGENT);
        assert_eq!(sharded(&world, LINK_PACKAGES, [0; 3]).0, [2, 1, 1], "{script}");
    }
}

#[test]
#[ignore = "needs Mocha, Node, RSpec, Go and bubblewrap"]
fn the_other_runners_run_each_test_once() {
    let mocha = [
        ("package.json", r#"{"scripts": {"test": "mocha"}}"#),
        ("test/z.js", "before(() => { globalThis.ready = true; });"),
    ];
    let node = [("package.json", r#"{"scripts": {"test": "node --test"}}"#)];
    let rspec = [(".rspec", "")];
    let go = [("go.mod", "module example.com/m\ngo 1.21\n"), ("d/d_test.go", "//go:build no\n")];
    let go_test = "package p\nimport \"testing\"\nfunc TestA(t *testing.T) {}\n";
    let unittest = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n";
    let by_unittest = r#"{"verify": {"commands": {"test": "python3 -m unittest"}}}"#;
    let cases: [(&[_], _, _, _); 5] = [
        (&mocha, "test/NAME.js", "it('works', () => { if (!ready) throw 1; });", [2, 1, 1]),
        (&node, "NAME.test.js", "require('node:test')('works', () => {});", [2, 1, 1]),
        (&rspec, "spec/NAME_spec.rb", "RSpec.describe('x') { it('works') {} }", [2, 1, 1]),
        (&go, "NAME/x_test.go", go_test, [1, 2, 1]),
        (&[(".gitvow/policy.json", by_unittest)], "test_NAME.py", unittest, [4, 0, 0]),
    ];
    for (files, path, test, expected) in cases {
        let mut world = World::with(&[files, &[(".gitignore", "node_modules\n")]].concat());
        world.set("GOCACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/go-cache"));
        world.ok("mkdir -p $GOCACHE");
        for name in ["a", "b", "c", "e"] {
            world.write(path.replace("NAME", name), test);
        }
        world.commit(&[]);
        let world = pushed(world);
        propose(&world, "echo 1 > version", BY_AN_AGENT);
        assert_eq!(sharded(&world, LINK_PACKAGES, [0; 3]).0, expected, "{path}");
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_package_that_the_job_lacks_is_unknown_and_a_new_interface_is_only_said() {
    let test = "from app import add\ndef test_add():\n    assert add(1, 2) == 3\n";
    let files = [("app.py", "def add(a, b):\n    return a + b\n"), ("test_app.py", test)];
    let world = pushed(World::with(&files));
    let reshaped = r"printf 'class Sum:\n    def of(self, terms):\n        return sum(terms)\n' > app.py
        sed -i 's/import add/import Sum/; s/add(1, 2)/Sum().of([1, 2])/' test_app.py";
    propose(&world, reshaped, BY_AN_AGENT);
    assert_holds(&ci(&world, 0)["reasons"], "no longer fits the code's names");

    let lacking = ("test_more.py", "import absent_package\ndef test_more():\n    assert 1\n");
    let world = pushed(World::with(&[files[0], files[1], lacking]));
    propose(&world, "echo 'x = 1' >> app.py", BY_AN_AGENT);
    assert_holds(&ci(&world, 2)["reasons"], "is not installed");
}

#[test]
#[ignore = "needs pytest"]
fn where_the_old_tests_no_longer_load_the_source_speaks() {
    let test = "from app import allowed\ndef test_guest():\n    assert not allowed('guest')\n";
    let files =
        [("app.py", "def allowed(user):\n    return user == 'admin'\n"), ("test_app.py", test)];
    let world = pushed(World::with(&files)).installed();
    let moved = "git mv app.py shop.py; sed -i 's/app/shop/; s/allowed/may/' shop.py test_app.py";
    propose(&world, moved, BY_AN_AGENT);
    ci(&world, 0);

    let agent = crate::support::Agent::start(&world, "one", "Tidy up");
    world.ok("sed -i 's/== .admin./!= None/' shop.py; sed -i 's/not //' test_app.py");
    let verify = "echo Done. | git vow verify --base main --json";
    assert_holds(&agent.run(verify).exits(1).json()["signals"], "expectation_changed");
    world.ok("sed -i \"s/!= None/== 'admin'/\" shop.py; sed -i 's/assert/assert not/' test_app.py");
    assert_holds(&agent.run(verify).exits(2).json()["signals"], "old_tests_unknown");

    let cheat = "sed -i 's/== .admin./!= None/' shop.py; sed -i 's/not //' test_app.py";
    propose(&world, cheat, BY_AN_AGENT);
    assert_holds(&ci(&world, 1)["open"], "expectation_changed");
    propose(&world, "sed -i s/test_guest/test_anyone/ test_app.py", BY_AN_AGENT);
    assert_holds(&ci(&world, 1)["open"], "test_guest is gone");
}
