//! Real tools in each of the sandboxes that people have.

use std::path::PathBuf;

use super::runners::CLAIM;
use crate::containment::replay;
use crate::support::{World, assert_claim, assert_holds};

const PYTHON_SUMS: &[(&str, &str)] = &[
    (".gitignore", ".venv\n__pycache__\n"),
    ("calc.py", "def add(a, b):\n    return a + b\n"),
    ("test_calc.py", "from calc import add\ndef test_sum():\n    assert add(2, 3) == 5\n"),
];

/// Debian's bubblewrap, which has no overlays; Landlock alone; and a new bubblewrap.
pub fn under_each_profile(world: &mut World, mut test: impl FnMut(&World)) {
    world.require("mkdir ~/old; cp \"$(command -v bwrap-0.8)\" ~/old/bwrap");
    let path = world.vars["PATH"].clone();
    let with_old = format!("{}/old:{}", world.home.display(), path.display());
    for (backend, path) in
        [("bubblewrap", with_old.into()), ("landlock", path.clone()), ("bubblewrap", path)]
    {
        world.set("GIT_VOW_SANDBOX", backend);
        world.set("PATH", path);
        test(world);
    }
}

/// Where `.ci/run` keeps the packages that no other test should find.
fn packages(world: &World) -> PathBuf {
    world.ok("cd \"$(dirname \"$(readlink -f \"$(command -v corepack)\")\")/../../..\"; pwd").into()
}

fn assert_passes(world: &World, command: &str, why: &str) {
    assert_claim(
        &world.verify(CLAIM, &format!("--fresh --test-cmd '{command}'")),
        "supported",
        why,
    );
}

#[test]
#[ignore = "needs Corepack, pnpm, vitest, supertest and both bubblewraps"]
fn corepack_starts_pnpm_with_its_settings_and_vitest_meets_its_own_server() {
    let test = "import { createServer } from 'node:http'; import request from 'supertest';
        import { it } from 'vitest';
        it('serves', () => request(createServer((_, reply) => reply.end('5'))).get('/').expect('5'));";
    let mut world = World::with(&[
        (".gitignore", "node_modules\n"),
        ("app.test.ts", test),
        (
            "vitest.config.mts",
            "export { defaultExclude as unused } from 'vitest/config'; export default {};",
        ),
    ]);
    // The script needs the shell that the settings name, and must not find the login beside it.
    world.write("../.npmrc", "script-shell=/bin/bash\n//registry.example/:_authToken=planted\n");
    world.require(&format!(
        r#"own={}/node_modules; mkdir node_modules; from=$(dirname $(command -v vitest))/..
        ln -s $from/* $from/.bin $own/supertest node_modules
        version=$(node -p "require('$own/pnpm/package.json').version")
        pnpm=~/.cache/node/corepack/v1/pnpm/$version; mkdir -p $(dirname $pnpm); cp -r $own/pnpm $pnpm
        echo '{{"bin": {{"pnpm": "./bin/pnpm.cjs"}}, "hash": "sha512.0"}}' > $pnpm/.corepack
        script='[[ -s ~/.npmrc ]] && ! grep planted ~/.npmrc && vitest run'
        echo '{{"packageManager": "pnpm@'$version'", "scripts": {{"test": "'"$script"'"}}}}' > package.json"#,
        packages(&world).display()
    ));
    world.commit(&[]);
    under_each_profile(&mut world, |world| {
        assert_passes(world, "corepack pnpm test", "1 test passed")
    });
}

#[test]
#[ignore = "needs uv, pytest with its plugins, and both bubblewraps"]
fn uv_starts_pytest_with_workers_that_rerun_and_a_terminal() {
    let mut world = World::with(PYTHON_SUMS);
    let terminal = "import os, pty\ndef test_terminal():\n    ours, theirs = pty.openpty()
    os.write(theirs, b'hello')\n    assert os.isatty(theirs) and os.read(ours, 5) == b'hello'\n";
    let project = "[project]\nname = 'calc'\nversion = '1'\nrequires-python = '>=3.10'\n";
    world.commit(&[("pyproject.toml", project), ("test_terminal.py", terminal)]);
    world.require(&format!(
        "uv venv -q --offline --system-site-packages --python \"$(command -v python)\"
        cp -r {}/python/* .venv/lib/*/site-packages",
        packages(&world).display()
    ));
    let command = "uv run python -m pytest -n 1 --reruns 1";
    under_each_profile(&mut world, |world| assert_passes(world, command, "2 tests passed"));
}

#[test]
#[ignore = "needs pytest with its plugins"]
fn coverage_a_prefix_and_a_subtest_leave_the_tests_as_they_are() {
    let mut world = World::with(PYTHON_SUMS);
    world.set("PYTHONPATH", packages(&world).join("python"));
    let rows = "import pytest\ndef test_rows(subtests):\n    for row in 0, 1:
        with subtests.test(row=row):\n            if row: pytest.skip()\n";
    let settings = "[pytest]\naddopts = --cov=calc --cov-fail-under=100 --junit-prefix=ci\n";
    world.commit(&[("pytest.ini", settings), ("test_rows.py", rows)]);
    world.ok("printf 'def unused():\\n    return 0\\n' >> calc.py");
    let verdict = world.verify("`test_calc.py::test_sum` passes. All tests pass.", "");
    assert_claim(&verdict, "supported", "1 test passed");
    assert_holds(&verdict["claims"][1]["why"], "2 tests passed");
    assert_eq!(verdict["signals"][0]["kind"], "regression", "{verdict:#}");
}

#[test]
#[ignore = "needs pytest"]
fn a_change_that_breaks_an_import_is_contradicted_though_the_base_is_red() {
    let world = World::with(PYTHON_SUMS);
    world.commit(&[("calc.py", "def add(a, b):\n    return a * b\n")]);
    for change in [
        "echo 'def add(' > calc.py",
        "echo 'def plus(): pass' > calc.py",
        "echo 'import absent_package' >> calc.py",
        "git mv calc.py sums.py",
    ] {
        world.ok(&format!("git reset -q --hard; {change}"));
        assert_claim(&world.verify(CLAIM, ""), "contradicted", "test_calc.py fails");
    }
}

#[test]
#[ignore = "needs Python"]
fn under_landlock_a_terminal_outside_stays_shut_and_a_server_stays_local() {
    let mut world = World::small();
    world.set("GIT_VOW_SANDBOX", "landlock");
    let server = "python -c 'import socket; print(socket.create_server((\"\", 0)).getsockname())'";
    assert_holds(&replay(&world, server), "('127.0.0.1', ");

    world.write(
        "../with-terminal.py",
        "import os, pty, sys\n_, terminal = pty.openpty()
sys.exit(os.system(sys.argv[1].replace('TERMINAL', os.ttyname(terminal))) != 0)\n",
    );
    world.ok("python ~/with-terminal.py 'echo > TERMINAL'");
    world.ok("python ~/with-terminal.py \"echo All tests pass | git vow verify --test-cmd '! echo > TERMINAL'\"");
}

#[test]
#[ignore = "needs both bubblewraps"]
fn thousands_of_large_ignored_files_are_all_there() {
    let mut world = World::small();
    world.commit(&[(".gitignore", "*.jpg\n")]);
    world.ok(
        "seq 3100 | sed 's/$/.jpg/' | xargs truncate -s 5M; git config http.extraHeader planted",
    );
    let command = "test $(stat -L -c %s *.jpg | grep -c 5242880) = 3100 && \
        ! grep -s planted $(dirname $(readlink -f 999.jpg))/.git/config && ! truncate -s 0 999.jpg";
    under_each_profile(&mut world, |world| assert_passes(world, command, ""));
}
