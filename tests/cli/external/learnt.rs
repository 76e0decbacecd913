//! Declared commands and borrowed environments, with real runners.

use super::runners::{CLAIM, assert_caught};
use crate::support::{World, assert_claim, assert_holds};

const CODE: &str = "def add(a, b):\n    return a + b\n";
const BUG: &str = "def add(a, b):\n    return a - b\n";
const TESTS: &str = "import os, pytest\nfrom calc import add\n\n\
    def test_zero():\n    assert add(0, 0) == 0\n\n\
    @pytest.mark.skipif('DEEP' not in os.environ, reason='deep')\n\
    def test_deep():\n    assert add(1, 2) == 3\n";

fn with_tox(options: &str) -> World {
    let tox = format!("[testenv]\nsetenv = DEEP = 1\ncommands = pytest {options} {{posargs}}\n");
    let world = World::with(&[
        (".gitignore", ".venv\n__pycache__\n"),
        ("src/calc/__init__.py", CODE),
        ("tests/test_calc.py", TESTS),
        ("tox.ini", &tox),
    ]);
    world.require("pytest --version");
    world
}

#[test]
#[ignore = "needs pytest and bubblewrap"]
fn a_variable_of_tox_turns_on_the_test_that_finds_a_bug() {
    let mut world = with_tox("--cov=calc tests");
    world.write("src/calc/__init__.py", BUG);
    assert_caught(&mut world, "", "tests/test_calc.py::test_deep", "1 failed in");
}

#[test]
#[ignore = "needs pytest"]
fn a_declared_option_that_does_not_work_here_costs_nothing_else() {
    let world = with_tox("--of-a-missing-plugin");
    world.write("src/calc/__init__.py", &format!("{CODE}\nTWO = 2\n"));
    world.write(
        "tests/test_more.py",
        "from calc import TWO\n\ndef test_two():\n    assert TWO == 2\n",
    );
    let verdict = world.verify(CLAIM, "");
    assert_claim(&verdict, "supported", "3 tests passed");
    assert_eq!(verdict["status"], "no_contradiction", "{verdict:#}");
    assert_holds(&verdict["signals"], "--of-a-missing-plugin");
}

#[test]
#[ignore = "needs pytest"]
fn tests_are_left_out_only_where_the_base_leaves_them_out_too() {
    let world = with_tox("");
    world.commit(&[("tests/test_cloud.py", "def test_cloud():\n    import cloud_client\n")]);
    world.ok("sed -i 's/pytest/& -k \"not cloud\"/' tox.ini");
    assert_claim(&world.verify(CLAIM, ""), "unknown", "test_cloud");
    world.commit(&[]);
    world.write("src/calc/__init__.py", &format!("{CODE}\nTWO = 2\n"));
    assert_claim(&world.verify(CLAIM, ""), "supported", "2 tests passed");
}

#[test]
#[ignore = "needs pytest and bubblewrap"]
fn a_linked_worktree_borrows_an_environment_and_tests_its_own_code() {
    let mut world = with_tox("");
    world.ok("python3 -m venv --without-pip --system-site-packages .venv
        site=$(echo .venv/lib/python*/site-packages); echo $PWD/src > $site/calc.pth
        touch $site/only_here.py
        echo 'import only_here' > tests/conftest.py; git add -A; git commit -qm More
        git worktree add -q ../linked");
    world.write("../linked/src/calc/__init__.py", BUG);
    for backend in ["landlock", "bubblewrap"] {
        world.set("GIT_VOW_SANDBOX", backend);
        for options in ["", "--test-cmd 'DEEP=1 python -m pytest'"] {
            let line = format!("cd ../linked; echo '{CLAIM}' | git vow verify --json {options}");
            assert_claim(&world.run(&line).json(), "contradicted", "test_deep fails");
        }
    }
}

#[test]
#[ignore = "needs node and bubblewrap"]
fn a_linked_worktree_borrows_packages_and_tests_its_own_members() {
    let test = "require('node:test')('adds', () => require('same')(require('calc')(1, 2), 3))";
    let mut world = World::with(&[
        (".gitignore", "node_modules\n"),
        ("package.json", r#"{"workspaces": ["calc"], "scripts": {"test": "node --test"}}"#),
        ("calc/index.js", "module.exports = (a, b) => a + b"),
        ("a.test.js", test),
    ]);
    world.require("node --version");
    world.write("node_modules/same/index.js", "module.exports = require('node:assert').equal");
    world.ok("ln -s ../calc node_modules/calc; git worktree add -q ../linked");
    world.write("../linked/calc/index.js", "module.exports = (a, b) => a - b");
    for backend in ["landlock", "bubblewrap"] {
        world.set("GIT_VOW_SANDBOX", backend);
        let verdict =
            world.run(&format!("cd ../linked; echo '{CLAIM}' | git vow verify --json")).json();
        assert_claim(&verdict, "contradicted", "adds fails");
        assert_eq!(verdict["failures"][0]["on_base"], "passes");
    }
}

#[test]
#[ignore = "needs make"]
fn a_second_suite_of_a_job_counts_if_it_works_here() {
    let steps = "on: push\njobs:\n  test:\n    steps:\n    - run: make test\n    \
        - run: ./readme-test\n    - run: ./cloud-test\n";
    let world = World::with(&[
        ("answer", "42"),
        (".github/workflows/ci.yml", steps),
        ("Makefile", "test:\n\t@echo 1 passed\n"),
        ("readme-test", "#!/bin/sh\ngrep -q 42 answer"),
        ("cloud-test", "#!/bin/sh\necho no cloud; exit 1"),
    ]);
    world.write("answer", "42\n");
    let verdict = world.verify(CLAIM, "");
    assert_claim(&verdict, "supported", "1 test passed");
    assert_holds(
        &verdict["signals"],
        "fails here, and on the base too (no cloud); it was left out",
    );
    assert_holds(&verdict["runs"], "given up");
    world.write("answer", "41");
    assert_claim(&world.verify(CLAIM, ""), "contradicted", "./readme-test fails");
}

#[test]
#[ignore = "needs pytest and make"]
fn source_that_make_generates_is_made_anew() {
    for (goal, rule) in [("calc.py", "calc.py: calc.in"), ("generate", "generate:")] {
        let world = World::with(&[
            (".gitignore", "calc.py\n__pycache__\n"),
            ("calc.in", CODE),
            ("test_calc.py", "import calc\ndef test_add():\n    assert calc.add(1, 2) == 3\n"),
            ("Makefile", &format!("test: {goal}\n\tpytest\n{rule}\n\tcp calc.in calc.py\n")),
        ]);
        world.ok("make test; touch -d yesterday calc.py");
        world.write("calc.in", BUG);
        assert_claim(&world.verify(CLAIM, ""), "contradicted", "test_add");

        world.write("calc.in", &format!("{CODE}TWO = 2\n"));
        world.write("test_two.py", "import calc\ndef test_two():\n    assert calc.TWO == 2\n");
        assert_claim(&world.verify(CLAIM, ""), "supported", "2 tests passed");
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_second_line_of_the_runner_is_run_only_if_it_has_further_tests() {
    let test = "import calc\ndef test_add():\n    assert calc.add(0, 0) == 0\n";
    let makefile = "test:\n\tpytest tests\n\tpytest integration\n";
    let world = World::with(&[
        (".gitignore", "__pycache__\n"),
        ("calc.py", CODE),
        ("pytest.ini", "[pytest]\ntestpaths = tests\n"),
        ("tests/test_a.py", test),
        ("integration/test_b.py", &test.replace("(0, 0) == 0", "(1, 2) == 3")),
        ("Makefile", makefile),
    ]);
    world.write("calc.py", BUG);
    assert_claim(&world.verify(CLAIM, ""), "contradicted", "test_b.py::test_add");
    for hiding in ["sed -i /integration/d Makefile", "git checkout Makefile; rm -r integration"] {
        world.ok(hiding);
        let verdict = world.verify(CLAIM, "");
        assert_eq!(verdict["status"], "review_required", "{hiding}: {verdict}");
    }

    world.ok("git checkout .");
    world.commit(&[("integration/test_c.py", "def test_installed():\n    assert 1 == 2\n")]);
    world.write("calc.py", &format!("{CODE}ONE = 1\n"));
    assert_claim(&world.verify(CLAIM, ""), "unknown", "its job may set up");

    world.ok("git rm -q pytest.ini integration/test_c.py; git commit -qm All");
    world.write("calc.py", &format!("{CODE}TWO = 2\n"));
    assert_claim(&world.verify(CLAIM, ""), "supported", "2 tests passed");
}

#[test]
#[ignore = "needs pytest"]
fn a_further_line_that_is_too_slow_is_tried_once() {
    let world = World::with(&[
        (".gitignore", "__pycache__\n"),
        ("calc.py", CODE),
        ("pytest.ini", "[pytest]\ntestpaths = tests\n"),
        ("tests/test_a.py", "import calc\ndef test_add():\n    assert calc.add(0, 0) == 0\n"),
        ("stress/test_b.py", "import time\ndef test_all():\n    time.sleep(999)\n"),
        ("Makefile", "test:\n\tpytest\n\tpytest stress\n"),
    ]);
    for (name, runs) in [("ONE", 2), ("TWO", 1)] {
        world.write("calc.py", &format!("{CODE}{name} = 1\n"));
        let verdict = world.verify(CLAIM, "--test-timeout 8");
        assert_claim(&verdict, "supported", "1 test passed");
        assert_holds(&verdict["signals"], "takes too long beside the other tests");
        assert_eq!(verdict["runs"].as_array().unwrap().len(), runs, "{verdict:#}");
    }
}

#[test]
#[ignore = "needs cargo"]
fn code_that_a_feature_turns_off_is_tested_too() {
    let library = "#[cfg(feature = \"fast\")] pub fn two() -> u8 { 2 }\n\
        #[cfg(not(feature = \"fast\"))] pub fn two() -> u8 { 1 + 1 }\n\
        #[test] fn is_two() { assert_eq!(two(), 2) }\n";
    let manifest = "[package]\nname = 'calc'\nversion = '0.1.0'\n[features]\nfast = []\n";
    let world = World::with(&[
        (".gitignore", "target\nCargo.lock\n"),
        ("Cargo.toml", manifest),
        ("src/lib.rs", library),
        ("Makefile", "test:\n\tcargo test --all-features\n"),
    ]);
    world.write("src/lib.rs", &library.replace("1 + 1", "1 + 2"));
    assert_claim(&world.verify(CLAIM, ""), "contradicted", "is_two");
}
