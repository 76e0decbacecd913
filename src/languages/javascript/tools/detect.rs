//! Finds a package's checks. None of them downloads anything.

use std::path::Path;

use super::built_copy::needed_build;
use super::bun::Bun;
use super::package::PackageJson;
use super::runners::{Jest, Mocha, NodeTest, TestScript, Vitest, is_test};
use super::tap::{Ava, NodeTap};
use crate::base::words::Prefixes;
use crate::languages::checks::{Check, Control, Project, Purpose, Runner, RunnerCall};
use crate::languages::javascript::JAVASCRIPT;
use crate::shell::Script;

const ESLINT_FILES: Prefixes = Prefixes("eslint.config. .eslintrc");

pub fn detect(project: &Project, purpose: Purpose) -> Vec<Check> {
    let package = PackageJson::of(project);
    let check = match purpose {
        Purpose::Test => test_script(project, &package).or_else(|| bare_runner(project, &package)),
        _ if project.has("package.json") => other_check(project, &package, purpose),
        _ => None,
    };
    Vec::from_iter(check)
}

pub fn after_installing(project: &Project) -> Vec<String> {
    let package = PackageJson::of(project);
    let scripts = ["postinstall", "prepare"].into_iter().filter(|it| package.script(it).is_some());
    scripts.map(|script| package.run(script, Purpose::Build).command).collect()
}

fn test_script(project: &Project, package: &PackageJson) -> Option<Check> {
    // What `npm init` writes is no suite.
    let script = package.script("test").filter(|script| !script.contains("no test specified"))?;
    let mut check = package.run("test", Purpose::Test);
    if let Some(script) = needed_build(project, package) {
        check = check.after(&package.run(script, Purpose::Build).command);
    }
    Some(match sole_runner(script, project) {
        Some(runner) => check.run_by(runner, Control::Full),
        None => check.run_by(&TestScript, Control::None),
    })
}

/// We can choose tests only if the script is the runner alone, and still open to options.
fn sole_runner(script: &str, project: &Project) -> Option<&'static dyn Runner> {
    let script = Script::read(script, Path::new("/"), project.env);
    let started = script.invocations.iter().find_map(RunnerCall::by)?;
    // Node takes whatever follows a file for another file.
    let is_closed =
        started.args.iter().any(|arg| arg == "--test") && !started.selectors().is_empty();
    let runner = started.runner;
    let is_ours = runner.names_tests() && runner.language() == &JAVASCRIPT;
    (script.is_one_command && is_ours && !is_closed).then_some(runner)
}

/// For a package that has test files and no script for them.
fn bare_runner(project: &Project, package: &PackageJson) -> Option<Check> {
    let tests: Vec<_> = project.files().filter(|path| is_test(path)).collect();
    // A workspace's members are asked for their own scripts.
    if tests.is_empty() || PackageJson::is_workspace(project) {
        return None;
    }
    let imports =
        |module| tests.iter().filter_map(|path| project.read(path)).any(|it| it.contains(module));
    let (runner, command): (&'static dyn Runner, _) = if package.depends_on("vitest") {
        (&Vitest, "npx --no-install vitest run")
    } else if package.depends_on("jest") {
        (&Jest, "npx --no-install jest")
    } else if package.depends_on("mocha") {
        (&Mocha, "npx --no-install mocha")
    } else if package.depends_on("ava") {
        (&Ava, "npx --no-install ava")
    } else if package.depends_on("tap") {
        (&NodeTap, "npx --no-install tap")
    } else if imports("bun:test") {
        (&Bun, "bun test")
    } else if imports("node:test") {
        (&NodeTest, "node --test")
    } else {
        return None;
    };
    Some(Check::detected(runner, project.folder, command.into()))
}

fn other_check(project: &Project, package: &PackageJson, purpose: Purpose) -> Option<Check> {
    if let Some(script) = purpose.script_names().iter().find(|it| package.script(it).is_some()) {
        return Some(package.run(script, purpose));
    }
    let command = match purpose {
        Purpose::Lint if configures_eslint(project, package) => {
            local_tool(project, "eslint") + " ."
        }
        Purpose::Types if project.has("tsconfig.json") => local_tool(project, "tsc") + " --noEmit",
        _ => return None,
    };
    Some(Check::plain(purpose, project.folder, command))
}

fn configures_eslint(project: &Project, package: &PackageJson) -> bool {
    package.has_key("eslintConfig")
        || project.files().filter_map(Path::to_str).any(|path| ESLINT_FILES.matches(path))
}

/// By its path, so that a tool which is not installed fails to start instead of being fetched.
fn local_tool(project: &Project, name: &str) -> String {
    let tool = format!("node_modules/.bin/{name}");
    let levels =
        project.folder.ancestors().position(|it| project.checkout.join(it).join(&tool).exists());
    "../".repeat(levels.unwrap_or(0)) + &tool
}
