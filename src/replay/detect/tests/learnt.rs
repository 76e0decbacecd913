//! What a project declares and what its sessions ran, laid over detection.

use super::*;
use crate::redact::Redactor;

const PYTEST: &str = ".venv/bin/python -m pytest";
const GO: &str = "put go.mod; put a_test.go";

fn python() -> String {
    format!(
        "{VENV}; put .venv/bin/python; put tests/unit/test_a.py; put tests/slow/test_b.py; put bench/a.py"
    )
}

fn with_file(setup: &str, file: &str, text: &str) -> String {
    format!("{setup}; put {file}; cat > {file} <<'END'\n{text}\nEND\n:")
}

/// The one check, after these commands of a session.
fn learnt(setup: &str, commands: &[&str]) -> Check {
    let mut checks = examine(setup, |repo, tree, checkout| {
        for command in commands {
            Observed::read(repo).note(repo, command, repo.work_tree()?, &Redactor::default())?;
        }
        Ok(detect_as_run(repo, tree, checkout)?.checks)
    });
    assert_eq!(checks.len(), 1, "{setup}");
    checks.remove(0)
}

#[test]
fn each_kind_of_file_gives_its_variables_and_options() {
    let cases = [
        (
            "tox.ini",
            "[base]\nsetenv = A = 1\n[testenv]\nsetenv =\n  {[base]setenv}\n  pypy: B=2\n  \
            C={envtmpdir}\ncommands =\n  lint: ruff .\n  !lint: coverage run -m pytest -v \\\n  \
            --basetemp={envtmpdir} --cov a --slow {posargs}",
        ),
        (
            "pyproject.toml",
            "[tool.tox.env_run_base]\nset_env = { A = '1' }\n\
            commands = [['pytest', '--slow', { replace = 'posargs', default = [] }]]",
        ),
        (
            "noxfile.py",
            "def lint(s):\n    s.run('pytest', '--no')\ndef tests(s):\n    s.install('pytest')\n    \
            s.run('pytest', '--slow', *s.posargs, env={'A': '1', 'B': f'{s.name}'})",
        ),
        (
            "hatch.toml",
            "[envs.default]\nenv-vars = { A = '1' }\n\
            scripts = { base = 'pytest -q', test = 'base --slow {args}' }",
        ),
        (
            "pyproject.toml",
            "[tool.pdm.scripts]\ntest = { cmd = ['pytest', '--slow'], env = { A = '1' } }",
        ),
        ("pyproject.toml", "[tool.poe]\nenv = { A = '1' }\ntasks = { test = 'pytest --slow' }"),
        (
            "justfile",
            "export A := \"1\"\n@test *args:\n  uv run --with pytest pytest --slow {{args}}",
        ),
        ("Makefile", "test: lint\n\tA=1 poetry run pytest -n auto --slow $(ARGS)"),
        (
            "Taskfile.yml",
            "vars: {FLAG: --slow}\ntasks:\n  test: [{task: unit}]\n  unit:\n    env: {A: 1}\n    \
            cmds: ['pytest {{.FLAG}} {{.CLI_ARGS}}']",
        ),
        (
            ".gitlab-ci.yml",
            "test:\n  variables: {A: '1'}\n  script: [pip install ., pytest --slow]",
        ),
        (
            ".gitlab-ci.yml",
            ".base:\n  variables: {A: '0'}\n  script: [pytest --slow]\ntest:\n  extends: .base\n  variables: {A: '1'}",
        ),
        (
            ".github/workflows/ci.yml",
            "on: [push]\nenv: {FORCE_COLOR: 1}\njobs:\n  db:\n    services: {pg: {image: pg}}\n    \
            steps: [{run: DB=pg pytest}]\n  linux:\n    steps:\n    - run: pip install pytest\n    \
            - {if: always(), run: pytest --no}\n    - env: {A: 1, KEY: '${{ secrets.KEY }}'}\n      \
            run: python -m pytest --db=${{ matrix.db }} --slow",
        ),
    ];
    for (file, text) in cases {
        let check = learnt(&with_file(&python(), file, text), &[]);
        assert_eq!(check.as_typed(), format!("A=1 {PYTEST} --slow"), "{text}");
        assert_eq!(check.origin.to_string(), format!("from {file}"));
        assert_eq!(check.fallbacks.last().unwrap().check.as_typed(), PYTEST);
    }
}

#[test]
fn what_would_narrow_the_suite_comes_last() {
    let cases: [(&str, &[&str]); 6] = [
        ("pytest tests --ignore bench", &[" --ignore bench tests", ""]),
        ("pytest tests/unit", &["", " tests/unit"]),
        ("pytest --ignore=tests/slow", &["", " --ignore=tests/slow"]),
        ("pytest -m 'not db' -W error", &[" -W error", "", " -m 'not db' -W error"]),
        ("pytest --snapshot-update -x", &[""]),
        ("docker run app pytest --slow", &[""]),
    ];
    for (line, expected) in cases {
        let check = learnt(&with_file(&python(), "Makefile", &format!("test:\n\t{line}")), &[]);
        let all = [&check].into_iter().chain(check.fallbacks.iter().map(|it| &it.check));
        let added: Vec<_> = all.map(|it| it.as_typed().replace(PYTEST, "")).collect();
        assert_eq!(added, expected, "{line}");
    }
}

#[test]
fn every_language_gets_what_its_tests_need() {
    let npm = r#"put package.json '{"scripts": {"test": "NODE_ENV=test jest"}}'"#;
    let django = "put tests/test_a.py 'import unittest'";
    for (setup, line, expected) in [
        (GO, "GOOS=js DB=mem go test -v -tags db -cover .", "DB=mem go test ./... -tags db"),
        (
            "put Cargo.toml",
            "RUSTFLAGS=-Dwarnings cargo +beta test --all-features -v -- --nocapture",
            "cargo test --no-fail-fast --all-features",
        ),
        (npm, "TZ=UTC npm test", "TZ=UTC npm test"),
        (npm, "npm test", "npm test"),
        (GO, "DATA=$$PWD/data SKIP_DB=1 go test", "DATA=\"$PWD\"/data go test ./..."),
        (django, "django-admin test --settings=a.b", "python3 -m django test --settings=a.b"),
        (
            &format!("{django}; put runtests.py django"),
            "A=1 ./runtests.py",
            "A=1 python3 runtests.py",
        ),
    ] {
        let check = learnt(&with_file(setup, "Makefile", &format!("test:\n\t{line}")), &[]);
        assert_eq!(check.as_typed(), expected);
    }
}

#[test]
fn a_task_is_a_suite_where_nothing_else_is() {
    let setup = with_file("put t/run-tests.sh", "justfile", "test:\n  A=1 t/run-tests.sh all");
    let check = learnt(&setup, &[]);
    assert_eq!(check.as_typed(), "A=1 ./t/run-tests.sh all");
    assert!(check.is_tentative && !check.is_vouched_for());
    for line in ["tox", "npm test", "./a-test.sh; ./b-test.sh"] {
        let setup =
            with_file("put a-test.sh; put b-test.sh", "justfile", &format!("test:\n  {line}"));
        assert!(examine(&setup, detect).checks.is_empty(), "{line}");
    }
}

#[test]
fn a_session_adds_to_what_is_declared_and_takes_nothing_from_it() {
    let tox = with_file(&python(), "tox.ini", "[testenv]\nsetenv = A=1\ncommands = pytest --slow");
    let cases: [(&[&str], &str); 6] = [
        (&["A=0 B=2 pytest -q --db tests | tail"], "A=1 B=2 … --db --slow"),
        (&["export B=2; cd tests/..; pytest", "pytest -k a"], "A=1 B=2 … --slow"),
        (&["B=2 pytest", "pytest"], "A=1 … --slow"),
        (&["B=2 pytest tests/unit"], "A=1 … --slow"),
        (&["API_TOKEN=hunter2 SKIP_SLOW=1 PYTEST_ADDOPTS=-x pytest"], "A=1 … --slow"),
        (&["cd /; B=2 pytest"], "A=1 … --slow"),
    ];
    for (commands, expected) in cases {
        assert_eq!(
            learnt(&tox, commands).as_typed().replace(PYTEST, "…"),
            expected,
            "{commands:?}"
        );
    }
}

#[test]
fn an_environment_is_found_where_a_session_or_a_manager_keeps_it() {
    let make = "env() { put $1/pyvenv.cfg; put $1/bin/python; put $1/lib/python3.9/site-packages/pytest/x; }
        put test_a.py 'def test_a(): pass'; put pyproject.toml; printf '.tox\\n.pdm-python' > .gitignore";
    let mark = "$(printf %s \"$PWD\" | sha256sum | cut -c-12 | tr a-f A-F | basenc -d --base16 | basenc --base64url)";
    let cases: [(String, &[&str], &str); 6] = [
        ("env ~/a".into(), &["~/a/bin/python -m pytest"], "/a"),
        ("env ~/a".into(), &["source ~/a/bin/activate && python -m pytest"], "/a"),
        ("env ~/a; echo ~/a/bin/python > .pdm-python".into(), &[], "/a"),
        (format!("env ~/.cache/pypoetry/virtualenvs/a-{mark}-py3.9"), &[], "-py3.9"),
        (format!("env ~/.local/share/hatch/env/virtual/a/{mark}/test"), &[], "/test"),
        ("env .tox/lint; env .tox/py39".into(), &[], "/.tox/py39"),
    ];
    for (setup, commands, ending) in cases {
        let command = learnt(&format!("{make}\n{setup}"), commands).command;
        assert!(command.ends_with(&format!("{ending}/bin/python -m pytest")), "{setup}: {command}");
    }
}

/// The steps of each.
type Jobs<'a> = &'a [&'a [&'a str]];

fn with_steps(setup: &str, jobs: Jobs) -> String {
    let mut text = String::from("on: push\njobs:\n");
    for (steps, number) in jobs.iter().zip(1..) {
        text += &format!("  job{number}:\n    steps:\n");
        text.extend(steps.iter().flat_map(|step| ["    - run: ", step, "\n"]));
    }
    with_file(setup, ".github/workflows/ci.yml", &text)
}

#[test]
fn the_widest_line_counts_and_the_first_stands_behind_it() {
    let cases: [(&[&str], &[&str]); 3] = [
        (
            &["--lib --no-default-features", "--all-features"],
            &[" --all-features", "", " --lib --no-default-features"],
        ),
        (&["-F a", "--all-features", "-F a,b"], &[" --all-features", " -F a", ""]),
        (&["", "--some-option"], &[""]),
    ];
    for (options, expected) in cases {
        let steps: Vec<_> = options.iter().map(|it| format!("cargo test {it}")).collect();
        let steps: Vec<_> = steps.iter().map(String::as_str).collect();
        let check = learnt(&with_steps("put Cargo.toml", &[&steps]), &[]);
        let all = [&check].into_iter().chain(check.fallbacks.iter().map(|it| &it.check));
        let added: Vec<_> =
            all.map(|it| it.command.replace("cargo test --no-fail-fast", "")).collect();
        assert_eq!(added, expected);
    }
}

#[test]
fn tests_that_a_job_runs_beside_the_suite_are_run_too() {
    let setup = format!(
        r#"{GO}; put test/cli.sh; put e2e/run.sh; put test/setup.sh; put readme-test; put test/a.bats
        put test.sh 'go test ./...'
        put Makefile 'all-tests:\n\tgo test\n\tdocker run -w /a $(shell_image) ./readme-test'"#
    );
    let cases: [(&[&[&str]], &[&str]); 6] = [
        (&[&["./test/setup.sh", "go test", "./test/cli.sh a"]], &["./test/cli.sh a"]),
        (
            &[&["./test.sh", "bash test/cli.sh"], &["go test", "bash test/cli.sh"]],
            &["bash test/cli.sh"],
        ),
        (&[&["go test", "bats test"]], &["bats test"]),
        (&[&["make all-tests"]], &["./readme-test"]),
        (&[&["go test"], &["./test/cli.sh", "e2e/run.sh"]], &["./test/cli.sh", "./e2e/run.sh"]),
        (&[&["go test", "./missing-test.sh"]], &[]),
    ];
    for (jobs, expected) in cases {
        let checks = examine(&with_steps(&setup, jobs), detect).checks;
        assert_eq!(typed(&checks[1..]), expected, "{jobs:?}");
    }

    let bats = r"put test/a.bats; put readme-test; put names 'image=bats/bats:1'
        put Makefile 'include names\nci:\n\tdocker run $(image) test\n\t./readme-test'";
    let checks = examine(&with_steps(bats, &[&["make ci"]]), detect).checks;
    assert_eq!(typed(&checks), ["bats test", "./readme-test"]);

    let npm = r#"put package.json '{"scripts": {"test": "jest", "test:api": "mocha api",
        "test:cov": "jest --coverage"}}'"#;
    let jobs: &[&[&str]] = &[&["npm test", "npm run test:api"], &["npm run test:cov"]];
    let checks = examine(&with_steps(npm, jobs), detect).checks;
    assert_eq!(typed(&checks), ["npm test", "npm run test:api"]);
}

#[test]
fn a_file_is_named_only_if_the_command_owes_it_something() {
    let npm = r#"put package.json '{"scripts": {"test": "uvu"}}'"#;
    for (setup, line) in
        [(npm, "pnpm test"), (&python(), "python -m unittest"), (GO, "go test -race")]
    {
        assert_eq!(learnt(&with_steps(setup, &[&[line]]), &[]).origin.to_string(), "detected");
    }
    let downstream = "on: push\njobs:\n  test:\n    steps:\n    \
        - {uses: actions/checkout@v4, with: {repository: other/project}}\n    - run: A=1 pytest";
    let check = learnt(&with_file(&python(), ".github/workflows/a.yml", downstream), &[]);
    assert_eq!(check.as_typed(), PYTEST);
}

#[test]
fn a_switch_that_a_job_gives_cmake_turns_the_tests_on() {
    let setup = "put CMakeLists.txt 'project(a)\\nenable_testing()'";
    let check = learnt(&with_steps(setup, &[&["cmake -B b -DA_BUILD_TESTS=1 -DB=1"]]), &[]);
    assert!(check.command.starts_with("cmake -B build -DA_BUILD_TESTS=ON &&"), "{}", check.command);
}

#[test]
fn a_declared_script_gives_its_variables_and_stands_behind_the_runner() {
    let setup = format!("{}; put runtests.py", python());
    let tox = "[testenv]\nsetenv = A=1\ncommands = python runtests.py {posargs}";
    let check = learnt(&with_file(&setup, "tox.ini", tox), &[]);
    assert_eq!(check.as_typed(), format!("A=1 {PYTEST}"));
    assert_eq!(
        check.fallbacks.last().unwrap().check.as_typed(),
        "A=1 .venv/bin/python runtests.py"
    );
}

#[test]
fn a_scripts_file_of_variables_is_read() {
    let setup = format!(r#"{}; put a.env '# B=1\nexport A="1" # one'"#, python());
    let pdm = "[tool.pdm.scripts]\n_.env_file = 'a.env'\ntest = 'pytest'";
    assert_eq!(
        learnt(&with_file(&setup, "pyproject.toml", pdm), &[]).as_typed(),
        format!("A=1 {PYTEST}")
    );
}

#[test]
fn a_makefile_gives_the_variables_that_it_exports() {
    for exports in [
        "export PYTHONPATH := $(CURDIR)/lib",
        "export PYTHONPATH := $(shell pwd)/lib:$(PYTHONPATH)",
        "PYTHONPATH = $(PWD)/lib\nexport PYTHONPATH",
    ] {
        let makefile = format!("{exports}\ncheck:\n\tpytest");
        let line = learnt(&with_file(&python(), "Makefile", &makefile), &[]).as_typed();
        assert!(line.starts_with("PYTHONPATH=\"$PWD\"/lib\"${PYTHONPATH:+"), "{exports}: {line}");
    }
}

#[test]
fn other_lines_of_a_runner_stand_beside_its_suite() {
    let python = format!("{}; put it/test_c.py; put it.ini", python());
    let npm = r#"put it/a.js; put package.json '{"scripts": {"test": "mocha", "it": "mocha it"}}'"#;
    let cases: [(&str, Jobs, &[&str]); 8] = [
        (&python, &[&["pytest", "pytest -q --cov it"], &["pytest -v it $MORE"]], &["… it"]),
        (
            &python,
            &[&["pytest"], &["pytest -m slow", "pytest -c it.ini"]],
            &["… -m slow", "… -c it.ini"],
        ),
        (
            &python,
            &[&["pytest -m 'not db' --cov=bench", "pytest bench", "pytest it tests"]],
            &["… it tests"],
        ),
        (npm, &[&["npm test"], &["npm run it"]], &["npm run it"]),
        (npm, &[&["npx mocha it"]], &["npx mocha it"]),
        (npm, &[&["npm test", "yarn test"]], &[]),
        (
            "put Cargo.toml",
            &[&["cargo test --lib", "cargo test -- --ignored"]],
            &["cargo test -- --ignored"],
        ),
        (GO, &[&["go test -race ./...", "go test -run TestA"]], &[]),
    ];
    for (setup, jobs, expected) in cases {
        let lines = typed(&learnt(&with_steps(setup, jobs), &[]).other_lines);
        let lines: Vec<_> = lines.iter().map(|it| it.replace(PYTEST, "…")).collect();
        assert_eq!(lines, expected, "{jobs:?}");
    }
}

#[test]
fn the_steps_that_make_ignored_code_come_first() {
    let tree = format!("{}; put a.in; put tools/g.py; put a.py 'import made'", python());
    let made = |name: &str| format!("{tree}; echo 'made*' >> .gitignore; put {name}");
    let noise = "pip install -r a.in; ruff check a.py; cat a.in; rm -f a.in";
    let cases = [
        (with_steps(&made("made.py"), &[&[noise, "cp a.in made.py", "pytest"]]), "cp a.in made.py"),
        (
            with_steps(&made("made.abi3.so"), &[&["mkdir b; cython a.in && pytest"]]),
            "mkdir -p b && cython a.in",
        ),
        (
            with_steps(&made("made/x.py"), &[&["cd tools; python g.py", "pytest"]]),
            "(cd ./tools && python g.py)",
        ),
        (
            with_file(
                &made("made.py"),
                "Makefile",
                "test: made.py\n\tpytest\n%.py: a.in\n\tm4 $< > $@",
            ),
            "make made.py",
        ),
        (
            with_file(&made("made.py"), "justfile", "test:\n  m4 a.in > made.py\n  pytest"),
            "m4 a.in > made.py",
        ),
        (
            with_steps(
                &format!("{}; put t.sh 'm4 a.in > made.py\\npytest'", made("made.py")),
                &[&["sh t.sh"]],
            ),
            "m4 a.in > made.py",
        ),
    ];
    for (setup, steps) in cases {
        let check = learnt(&setup, &[]);
        assert_eq!(check.as_typed(), format!("{steps} && {PYTEST}"));
        assert_eq!(check.fallbacks.last().unwrap().check.as_typed(), PYTEST);
    }

    let unmade = learnt(&with_steps(&tree, &[&["cp a.in made.py", "pytest"]]), &[]);
    assert_eq!(unmade.as_typed(), PYTEST);
    assert_eq!(unmade.fallbacks[0].check.as_typed(), format!("cp a.in made.py && {PYTEST}"));
    let elsewhere = with_steps(&made("made.py"), &[&["cp a.in made.py"], &["pytest"]]);
    assert_eq!(learnt(&elsewhere, &[]).as_typed(), PYTEST);
}

#[test]
fn a_line_counts_for_its_variable_its_folder_or_its_environment() {
    let tree = format!("{}; put it/test_c.py; put a.py 'environ.get(\"PURE\")'", python());
    let steps = |steps: &[&str]| with_steps(&tree, &[steps]);
    let tox = "[testenv]\ncommands = pytest\n[testenv:db]\ncommands = pytest {posargs:it}\n";
    let nox = "def db(s):\n    s.run('pytest', 'it')\ndef tests(s):\n    s.run('pytest')";
    let cases: [(String, &[&str]); 8] = [
        (steps(&["pytest", "PURE=1 pytest", "UNREAD=1 pytest"]), &["PURE=1 …"]),
        (steps(&["pytest", "PURE=1 pytest it"]), &["PURE=1 … it"]),
        (steps(&["PURE=1 pytest"]), &[]),
        (steps(&["pytest", "cd it && pytest"]), &["cd ./it && pytest"]),
        (with_file(&tree, "tox.ini", &format!("{tox}[tox]\nenvlist = py312, db")), &["… it"]),
        (with_file(&steps(&["tox -e db"]), "tox.ini", tox), &["… it"]),
        (with_file(&tree, "tox.ini", tox), &[]),
        (with_file(&steps(&["nox -s tests db"]), "noxfile.py", nox), &["… it"]),
    ];
    for (setup, expected) in cases {
        let lines = typed(&learnt(&setup, &[]).other_lines);
        let lines: Vec<_> = lines.iter().map(|it| it.replace(PYTEST, "…")).collect();
        assert_eq!(lines, expected, "{setup}");
    }
}

#[test]
fn a_program_or_a_library_that_the_tests_open_is_built_first() {
    let tree = format!("{}; printf 'build\\n*.so' >> .gitignore; put a.c", python());
    let makefile = "all: liba.so\nbuild/a liba.so: a.c\n\t$(CC) -o $@ $<\n";
    let program = format!("{tree}; put build/a; put test_c.py 'run(\"build/a\")'");
    let program = with_file(&program, "Makefile", &format!("{makefile}test: build/a\n\tpytest"));
    assert_eq!(learnt(&program, &[]).as_typed(), format!("make build/a && {PYTEST}"));
    let library = format!("{tree}; put liba.so; put a.py 'CDLL(\"./liba.so\")'");
    let library = with_steps(&with_file(&library, "Makefile", makefile), &[&["make", "pytest"]]);
    assert_eq!(learnt(&library, &[]).as_typed(), format!("make && {PYTEST}"));

    let package = r#"put test/a.js 'require("..")'
        put package.json '{"main": "lib/a.js", "scripts": {"prepare": "tsc", "test": "mocha"}}'"#;
    assert_eq!(learnt(package, &[]).as_typed(), "npm run prepare && npm test");
}

#[test]
fn a_step_counts_wherever_it_stands_before_the_tests() {
    let tree = format!("{}; echo made.py >> .gitignore; put made.py; put g.py", python());
    let makefile = with_file(&tree, "Makefile", "code:\n\tpython g.py\ntest:\n\tpytest");
    let tox = |more| with_file(&tree, "tox.ini", &format!("[testenv]\ncommands = pytest\n{more}"));
    for (setup, step) in [
        (with_steps(&makefile, &[&["make code", "make test"]]), "make code"),
        (with_steps(&tox(""), &[&["pip install tox", "python g.py", "tox"]]), "python g.py"),
        (tox("commands_pre = python g.py"), "python g.py"),
    ] {
        assert_eq!(learnt(&setup, &[]).as_typed(), format!("{step} && {PYTEST}"));
    }

    let npm = r#"echo made.js > .gitignore; put made.js; put g.js
        put package.json '{"scripts": {"postinstall": "node g.js", "test": "mocha"}}'"#;
    let check = learnt(&with_steps(npm, &[&["npm ci", "npm test"]]), &[]);
    assert_eq!(check.as_typed(), "npm run postinstall && npm test");

    let go = format!("{GO}; echo bin > .gitignore; put bin/a; put test/cli.sh ./bin/a");
    let go = with_file(&go, "Makefile", "build:\n\tgo build -o bin/a\ne2e: build\n\ttest/cli.sh");
    let checks = examine(&with_steps(&go, &[&["go test ./...", "make e2e"]]), detect).checks;
    assert_eq!(typed(&checks), ["go test ./...", "make build && ./test/cli.sh"]);
}

#[test]
fn a_module_among_the_tests_is_run_and_a_release_is_not() {
    let nested = format!("{GO}; put tests/go.mod; put tests/b_test.go");
    let check =
        learnt(&with_steps(&nested, &[&["go test ./...", "cd tests && go test ./..."]]), &[]);
    assert_eq!(typed(&check.other_lines), ["cd ./tests && go test ./..."]);
    let release = "on: {push: {tags: ['v*']}}\njobs:\n  test:\n    steps: [{run: A=1 pytest}]";
    let check = learnt(&with_file(&python(), ".github/workflows/a.yml", release), &[]);
    assert_eq!(check.as_typed(), PYTEST);
}
