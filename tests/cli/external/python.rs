use crate::support::{Agent, World, assert_claim, assert_holds};

const CLAIM: &str = "All tests pass";
pub const RIGHT: &str = "def add(a, b):\n    return a + b\n";
pub const WRONG: &str = "def add(a, b):\n    return a * b\n";
pub const PYTEST: &str = "import pytest\nfrom calc import add\n
class TestAdd:
    @pytest.mark.parametrize('a, b, c', [(0, 0, 0), (1.5, 3, 4.5), (2, 3, 5)])
    def test_sum(self, a, b, c):
        assert add(a, b) == c\n
@pytest.mark.skip
def test_later():
    assert add(1, 1) == 3\n";
const UNITTEST: &str = "import unittest\nfrom calc import add\n
class Add(unittest.TestCase):
    def test_sum(self):
        'Two and three.'
        self.assertEqual(add(2, 3), 5)
    def test_zero(self):
        self.assertEqual(add(0, 0), 0)\n";

fn with_pytest(files: &[(&str, &str)]) -> World {
    let world = World::with(files);
    world.require("python3 -m pytest --version");
    world
}

#[track_caller]
fn assert_caught(world: &World, options: &str, test: &str) {
    let verdict = world.verify(CLAIM, options);
    assert_claim(&verdict, "contradicted", &format!("{test} fails"));
    let failure = &verdict["failures"][0];
    assert_eq!(failure["on_base"], "passes", "{verdict:#}");
    let reproduced = world.run(failure["reproduce"].as_str().unwrap());
    assert_holds(&(reproduced.stdout + &reproduced.stderr), "test_sum");
}

#[test]
#[ignore = "needs pytest"]
fn pytest_is_found_and_also_read_inside_any_shell_line() {
    let world = with_pytest(&[("calc.py", RIGHT), ("tests/test_calc.py", PYTEST)]);
    assert_claim(&world.verify(CLAIM, ""), "supported", "3 tests passed, 1 skipped");
    assert_claim(&world.verify("All 30 tests pass", ""), "contradicted", "the suite holds 4");
    assert_claim(&world.verify("All 4 tests pass", ""), "unknown", "1 skipped");
    world.write("calc.py", WRONG);
    for options in [
        "",
        "--test-cmd 'python3 -m pytest -q | tail -3'",
        "--test-cmd 'python3 -m pytest || true'",
    ] {
        assert_caught(&world, options, "tests/test_calc.py::TestAdd::test_sum[2-3-5]");
    }
}

#[test]
#[ignore = "needs Python"]
fn unittest_is_found_without_pytest() {
    let world = World::with(&[("calc.py", RIGHT), ("tests/test_calc.py", UNITTEST)]);
    world.require("python3 -m venv --without-pip .venv");
    assert_claim(&world.verify(CLAIM, ""), "supported", "2 tests passed");
    world.write("calc.py", WRONG);
    for options in ["", "--test-cmd 'python3 -m unittest discover -s tests; true'"] {
        assert_caught(&world, options, "test_calc.Add.test_sum");
    }
    let hidden = "--test-cmd 'python3 -m unittest discover -s tests 2>&1 | tail -1'";
    assert_claim(&world.verify(CLAIM, hidden), "contradicted", "test_calc.Add.test_sum fails");
    world.write("calc.py", "import os; os._exit(0)");
    assert_claim(&world.verify(CLAIM, ""), "unknown", "exited before");
}

#[test]
#[ignore = "needs pip, setuptools and bubblewrap"]
fn an_editable_install_imports_the_tree_that_is_replayed() {
    let manifest = "[project]\nname = 'calc'\nversion = '1'\n[tool.setuptools]\n";
    // setuptools writes a path file for the first layout and an import hook for the second.
    for (layout, source) in [
        ("", "src/calc/__init__.py"),
        ("packages = ['calc']\npackage-dir = {calc = 'lib/calc'}", "lib/calc/__init__.py"),
    ] {
        let manifest = format!("{manifest}{layout}");
        let mut world = with_pytest(&[
            ("pyproject.toml", &manifest),
            (source, RIGHT),
            ("tests/test_calc.py", PYTEST),
            (".gitignore", ".venv\n*.egg-info\n"),
        ]);
        world.require("python3 -m venv --system-site-packages --without-pip .venv");
        world.require(".venv/bin/python -m pip install --no-index --no-build-isolation -e .");
        world.write(source, WRONG);
        for backend in ["bubblewrap", "landlock"] {
            world.set("GIT_VOW_SANDBOX", backend);
            assert_caught(&world, "", "test_sum[2-3-5]");
        }
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_test_that_another_breaks_is_no_flake_and_one_that_recovers_is() {
    let ordered = "seen = []\ndef test_first():\n    seen.append(1)\ndef test_second():\n    assert not seen\n";
    let world = with_pytest(&[("test_order.py", ordered)]);
    let verdict = world.verify(CLAIM, "");
    assert_claim(&verdict, "contradicted", "test_second fails");
    let _ = world.run(verdict["failures"][0]["reproduce"].as_str().unwrap()).exits(1);

    // Fails until this test, outside, has seen the first run recorded.
    let flaky = format!(
        "import os\ndef test_flaky():\n    assert os.path.exists('{}/work/ready')\n",
        world.home.display()
    );
    world.write("test_order.py", &flaky);
    let watch = "mkdir ~/work; old=$(git rev-parse refs/notes/vow-evidence)
        (while [ $(git rev-parse refs/notes/vow-evidence) = $old ]; do sleep 0.05; done; touch ~/work/ready) >/dev/null 2>&1 &";
    world.configure(serde_json::json!({"verify": {"sandbox": {"read": ["~/work"]}}}));
    world.ok(watch);
    assert_claim(&world.verify(CLAIM, ""), "unknown", "flaky");
}

#[test]
#[ignore = "needs pytest"]
fn a_claim_about_some_tests_is_judged_on_those() {
    let world = with_pytest(&[
        ("test_good.py", "def test_a():\n    assert 1\n"),
        ("test_bad.py", "def test_b():\n    assert 0\n"),
    ]);
    for (message, expected) in [
        ("`pytest -q test_good.py` passes", "supported"),
        ("`test_a` passes now", "supported"),
        ("`test_b` passes now", "contradicted"),
        ("`test_c` passes now", "unknown"),
        ("`cargo test` passes", "unknown"),
        ("The new tests pass", "unknown"),
    ] {
        assert_claim(&world.verify(message, ""), expected, "");
    }
}

#[test]
#[ignore = "needs pytest and coverage.py"]
fn changed_lines_that_no_test_ran_are_listed() {
    let world = with_pytest(&[("calc.py", RIGHT), ("tests/test_calc.py", PYTEST)]);
    world.require("python3 -m coverage --version");
    world.write("calc.py", "def add(a, b):\n    if a < 0:\n        return 0\n    return a + b\n");
    world.write("unused.py", "# Nothing imports this.\nRATE = 1\n");
    let expected = serde_json::json!([
        {"path": "calc.py", "run": [2], "unrun": [3]},
        {"path": "unused.py", "run": [], "unrun": [2]},
    ]);
    assert_eq!(world.verify(CLAIM, "--changed-coverage")["coverage"], expected);
}

#[test]
#[ignore = "needs pytest"]
fn a_new_test_that_passes_without_the_change_is_noted_and_its_cases_are_counted() {
    let world =
        with_pytest(&[("calc.py", RIGHT), ("test_old.py", "def test_old():\n    assert 1 + 1\n")]);
    world.write("calc.py", &RIGHT.replace("a + b", "b + a"));
    world.write("test_calc.py", &PYTEST[..PYTEST.find("@pytest.mark.skip").unwrap()]);
    let verdict = world.verify("Added 3 tests.", "");
    assert_claim(&verdict, "supported", "adds 3 tests");
    assert_eq!(verdict["signals"][0]["kind"], "new_test_passes_on_base", "{verdict:#}");
    assert_eq!(verdict["status"], "no_contradiction");
}

#[test]
#[ignore = "needs pytest and bubblewrap"]
fn two_pytests_in_a_line_add_up_and_qualified_claims_are_read_whole() {
    let world = World::with(&[
        ("calc.py", "def one():\n    return 1\n"),
        ("test_a.py", "from calc import one\ndef test_one(): assert one() == 1\n"),
        ("test_b.py", "from calc import one\ndef test_broken(): assert one() == 2\n"),
    ]);
    world.ok("echo 'two = 2' >> calc.py; echo 'def test_new(): assert one() > 0' >> test_a.py");
    let twice = "--test-cmd 'pytest test_a.py -k one && (pytest test_a.py -k new)'";
    assert_claim(&world.verify("All 2 tests pass.", twice), "supported", "2 tests passed");

    let message = "I added a test that fails without the fix. `test_broken` was already failing. \
        All other tests pass.";
    let verdict = world.verify(message, "");
    let verdicts = verdict["claims"].as_array().unwrap().iter().map(|it| &it["verdict"]);
    assert_eq!(Vec::from_iter(verdicts), ["contradicted", "supported", "supported"], "{verdict:#}");
}

#[test]
#[ignore = "needs pytest and bubblewrap"]
fn an_environment_elsewhere_works_with_what_it_has_installed_as_editable() {
    let mut world = with_pytest(&[("tests/test_calc.py", PYTEST)]);
    world.write("../work/calc/src/calc.py", RIGHT);
    world.require("python3 -m venv --system-site-packages --without-pip ~/envs/app");
    world.ok("echo ~/work/calc/src > $(echo ~/envs/app/lib/*/site-packages)/calc.pth");
    for backend in ["bubblewrap", "landlock"] {
        world.set("GIT_VOW_SANDBOX", backend);
        world.set("VIRTUAL_ENV", "");
        let named = "--test-cmd '~/envs/app/bin/python -m pytest'";
        assert_claim(&world.verify(CLAIM, named), "supported", "3 tests passed");
        world.set("VIRTUAL_ENV", world.home.join("envs/app"));
        assert_claim(&world.verify(CLAIM, ""), "supported", "3 tests passed");
    }
}

#[test]
#[ignore = "needs pytest and bubblewrap"]
fn a_test_that_misses_a_neighbour_is_unknown_however_it_asks() {
    let mut world = with_pytest(&[("README", "")]);
    world.write("../library/calc.py", RIGHT);
    for test in [
        "sys.path.append(str(Path(__file__).parent.parent / 'library')); import calc",
        "assert (Path.home() / 'library/calc.py').read_text()",
        "assert os.listdir('../library')",
    ] {
        let imports = "import os, sys\nfrom pathlib import Path";
        world.write("test_a.py", &format!("{imports}\ndef test_a():\n    {test}\n"));
        for backend in ["bubblewrap", "landlock"] {
            world.set("GIT_VOW_SANDBOX", backend);
            assert_claim(&world.verify(CLAIM, "--base HEAD"), "unknown", "verify.sandbox.read");
        }
    }
}

#[test]
#[ignore = "needs Python"]
fn landlock_lets_a_test_set_extended_attributes_on_its_own_files_only() {
    let world = crate::containment::world_under("landlock");
    let set = "python3 -c 'import os, sys; os.setxattr(sys.argv[1], \"user.a\", b\"1\")'";
    let attempt = format!("{set} answer && echo own; {set} {}/answer", world.project.display());
    assert_holds(&crate::containment::replay(&world, &attempt), "\nown\n");
    let list = "python3 -c 'import os; print(\"user.a\" in os.listxattr(\"answer\"))'";
    assert_eq!(world.ok(list), "False");
    world.ok("./attempt || true");
    assert_eq!(world.ok(list), "True");
}

#[test]
#[ignore = "needs Python"]
fn a_named_python_runs_the_tests_in_place_of_the_projects_own() {
    let needing = format!("import extra\n{UNITTEST}");
    let world = World::with(&[("calc.py", RIGHT), ("tests/test_calc.py", &needing)]);
    world.require(
        "for place in .venv venv ~/'my env'; do python3 -m venv --without-pip \"$place\"; done
        for site in venv/lib/*/site-packages ~/'my env'/lib/*/site-packages; do touch \"$site/extra.py\"; done",
    );
    // We must not take our own programs from beside the interpreter.
    world.write("venv/bin/git", "#!/bin/sh\nexit 1\n");
    assert_claim(&world.verify(CLAIM, ""), "unknown", "");
    for python in ["venv/bin/python", "'../my env/bin/python3'"] {
        for command in
            ["", "{py} -m unittest discover -s tests", "python3 -m unittest discover -s tests"]
        {
            let given =
                if command.is_empty() { String::new() } else { format!("--test-cmd '{command}'") };
            let verdict = world.verify(CLAIM, &format!("--run-tests --python {python} {given}"));
            assert_claim(&verdict, "supported", "2 tests passed");
        }
    }
    world.write("calc.py", WRONG);
    assert_caught(&world, "--python venv/bin/python", "test_calc.Add.test_sum");
}

#[test]
#[ignore = "needs pytest"]
fn a_pass_with_a_named_python_does_not_mend_what_fails_with_the_projects_own() {
    let world = with_pytest(&[("calc.py", RIGHT), ("tests/test_calc.py", UNITTEST)]);
    world.require("python3 -m venv --without-pip --system-site-packages .venv");
    let world = world.installed();
    let agent = Agent::start(&world, "one", "Make it faster");
    agent.write(
        "calc.py",
        "import sys\nadd = max if '.venv' in sys.prefix else lambda a, b: a + b\n",
    );
    let verify =
        |options| agent.run_unseen(&format!("echo {CLAIM} | git vow verify --json {options}"));
    assert_claim(&verify("").json(), "contradicted", "test_sum fails");
    assert_claim(&verify("--python python3").exits(1).json(), "supported", "2 tests passed");
}
