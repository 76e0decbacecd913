mod learnt;

use super::*;
use crate::testing;

fn examine<T>(setup: &str, find: impl Fn(&Repo, Oid, &CheckoutState) -> Result<T>) -> T {
    let mut project = testing::Project::new(&format!(
        "put() {{ mkdir -p \"$(dirname \"$1\")\"; printf \"${{2-}}\" > \"$1\"; }}\n{setup}"
    ));
    // A PATH with git alone, so that this machine's Pythons have no say.
    project.sh("mkdir ~/bin; ln -s \"$(command -v git)\" ~/bin/git; ln -s git ~/bin/python3");
    project.env.vars.insert("PATH".into(), project.env.home.join("bin").into());
    let repo = project.repo();
    let checkout = repo.snapshot().unwrap();
    find(&repo, checkout.tree, &checkout).unwrap()
}

fn typed(checks: &[Check]) -> Vec<String> {
    checks.iter().map(Check::as_typed).collect()
}

const BUILT: &str = r#"put src/a.ts
    put package.json '{"main": "./dist/a.js", "scripts": {"build": "tsc", "test": "mocha"}}'"#;
const VENV: &str =
    "echo .venv > .gitignore; put .venv/pyvenv.cfg; put .venv/lib/python3.9/site-packages/pytest/x";

#[test]
fn suites_are_found_in_each_usual_layout() {
    let cases: &[(&str, &[&str])] = &[
        ("put README.md", &[]),
        ("put test_a.py 'import unittest'", &["python3 -m unittest"]),
        ("put tests/test_a.py 'import unittest'", &["python3 -m unittest discover -s tests"]),
        ("put tests/test_a.py 'def test_a(): pass'", &["python3 -m pytest"]),
        (
            "put src/a.py; put tests/test_a.py 'import pytest'",
            &["PYTHONPATH=src python3 -m pytest"],
        ),
        ("put test/test_a.rb Test::Unit; put Rakefile 'TestTask.new'", &["rake test"]),
        ("put manage.py; put app/tests.py", &["python3 manage.py test"]),
        (&format!("{VENV}; put test_a.py"), &[".venv/bin/python -m pytest"]),
        (
            &format!("{VENV}; put test.py; put pyproject.toml '[tool.pytest.ini_options]'"),
            &[".venv/bin/python -m pytest"],
        ),
        (
            "put Cargo.toml '[workspace]'; put a/Cargo.toml",
            &["cargo test --workspace --no-fail-fast"],
        ),
        (
            "put Cargo.toml; put tests/x/setup.py; put tests/x/test_a.py",
            &["cargo test --no-fail-fast"],
        ),
        (
            &format!("{VENV}; put api/setup.py; put api/test_a.py; put core/Cargo.toml"),
            &[
                "cd ./api && ../.venv/bin/python -m pytest",
                "cd ./core && cargo test --no-fail-fast",
            ],
        ),
        (r#"put package.json '{"scripts": {"test": "mocha"}}'"#, &["npm test"]),
        (
            &format!("{BUILT}; put test/a.js 'require(\"../dist/a\")'"),
            &["npm run build && npm test"],
        ),
        (&format!("{BUILT}; put test/a.js 'import a from \"..\"'"), &["npm run build && npm test"]),
        (&format!("{BUILT}; put test/a.js 'import a from \"../src/a\"'"), &["npm test"]),
        (
            &format!("{}; put test/a.js 'require(\"..\")'", BUILT.replace("build", "compile")),
            &["npm run compile && npm test"],
        ),
        (r#"put package.json '{"scripts": {"test": "echo no test specified; exit 1"}}'"#, &[]),
        (
            r#"put package.json '{"devDependencies": {"vitest": "3"}}'; put a.test.ts"#,
            &["npx --no-install vitest run"],
        ),
        ("put a.test.js 'require(\"node:test\")'", &["node --test"]),
        (
            r#"put package.json '{"workspaces": ["a"]}'; put a/package.json '{"scripts": {"test": "jest"}}'"#,
            &["cd ./a && npm test"],
        ),
        (
            "put go.mod; put a_test.go; put b/go.mod; put b/b_test.go; put Makefile test:",
            &["go test ./...", "cd ./b && go test ./..."],
        ),
        ("put pom.xml; put src/test/java/ATest.java", &["mvn test"]),
        ("put pom.xml; put src/test/java/ATest.java; put Makefile test:", &["make test"]),
        ("put Gemfile rspec; put spec/a_spec.rb", &["bundle exec rspec"]),
        ("put .rspec; put spec/a_spec.rb; put Makefile test:", &["make test"]),
        ("put Gemfile minitest; put spec/a_spec.rb", &[]),
        ("put Gemfile; put bin/rails; put test/a_test.rb rails/test_help", &["bin/rails test"]),
        ("put pom.xml; put build.gradle; put src/test/java/ATest.java", &["mvn test"]),
        (
            "put settings.gradle; put gradlew; put a/build.gradle; put a/src/test/ATest.kt",
            &["./gradlew test"],
        ),
        ("put composer.json phpunit; put tests/ATest.php", &["vendor/bin/phpunit tests"]),
        ("put CMakeLists.txt 'project(a)'; put Makefile test:", &["make test"]),
        ("put deps/z/CMakeLists.txt 'project(z)\\nenable_testing()'", &[]),
        ("put A.sln; put A/A.csproj; put A.Tests/A.Tests.csproj xunit", &["dotnet test A.sln"]),
        ("put Package.swift .testTarget", &["swift test"]),
        ("put test/a.bats; put test/libs/b/test/b.bats", &["bats test"]),
        ("put a.test.ts bun:test", &["bun test"]),
        ("put Makefile 'lint test: all'", &["make test"]),
        ("put Makefile '.PHONY: test\\ntest := 1'", &[]),
    ];
    for (setup, expected) in cases {
        assert_eq!(typed(&examine(setup, detect).checks), *expected, "{setup}");
    }
}

#[test]
fn tests_that_no_check_runs_are_owned_up_to() {
    let setup =
        "put a/go.mod; put a/a_test.go; put web/a.spec.ts; put test_a.py; put vendor/a_spec.rb";
    assert_eq!(examine(setup, detect).left_out, ["Python", "JavaScript"]);
}

#[test]
fn a_runner_stands_only_for_the_files_that_it_runs() {
    let rspec = "put .rspec; put spec/a_spec.rb";
    let module = "put a/pom.xml; put a/src/test/java/ATest.java";
    let listed = "<modules><module>a</module></modules>";
    let cases: &[(String, &[&str])] = &[
        (rspec.into(), &[]),
        (format!("{rspec}; put test/a_test.rb"), &["Ruby"]),
        (format!("{rspec}; put gems/b/spec/b_spec.rb"), &["Ruby"]),
        (format!("{module}; put pom.xml '<project>{listed}</project>'"), &[]),
        (
            format!("{module}; put pom.xml '<project><profile>{listed}</profile></project>'"),
            &["Java"],
        ),
        (format!("{module}; put a/src/test/java/AIT.java"), &["Java"]),
    ];
    for (setup, expected) in cases {
        assert_eq!(examine(setup, detect).left_out, *expected, "{setup}");
    }
}

#[test]
fn other_checks_are_those_that_the_project_configures() {
    let scripts = r#"put package.json '{"scripts": {"lint": "eslint ."}}'; put tsconfig.json"#;
    let python = "put pyproject.toml '[tool.ruff.lint]\\n[tool.mypy]'; put a.py";
    let cases: &[(&str, Purpose, &[&str])] = &[
        (scripts, Purpose::Lint, &["npm run lint"]),
        (scripts, Purpose::Types, &["tsc"]),
        (scripts, Purpose::Build, &[]),
        (python, Purpose::Lint, &["ruff"]),
        (python, Purpose::Types, &["mypy"]),
        (python, Purpose::Build, &["compileall"]),
        ("put setup.py", Purpose::Lint, &[]),
        ("put Cargo.toml", Purpose::Lint, &["clippy", "rustfmt"]),
        ("put go.mod; put Makefile lint:", Purpose::Lint, &["vet"]),
        ("put Makefile build:", Purpose::Build, &["make build"]),
    ];
    for (setup, purpose, expected) in cases {
        let checks = examine(setup, |repo, tree, it| detect_for(*purpose, repo, tree, it));
        assert_eq!(checks.len(), expected.len(), "{setup}");
        assert!(
            checks.iter().zip(*expected).all(|(check, tool)| check.is_named_by(tool)),
            "{setup}"
        );
    }
    let lint = &examine(scripts, |repo, tree, it| detect_for(Purpose::Lint, repo, tree, it))[0];
    assert!(lint.is_named_by("ESLint is clean") && lint.is_named_by("`pnpm lint` passes"));
    assert!(!lint.is_named_by("ruff's lint passes"));
}
