use serde_json::json;

use super::verdicts;
use crate::support::{World, assert_holds};

#[test]
fn the_first_promises_are_the_projects_own_checks() {
    let world = World::small();
    world.commit(&[("Makefile", "lint:\n\ttest -s answer\n")]);
    world.configure(json!({"verify": {"commands": {"types": "absent-checker --strict"}}}));
    assert_holds(&world.ok("git promise init --dry-run"), "Would write 3 promises");
    assert_eq!(world.ok("git status --porcelain"), "");

    insta::assert_snapshot!(world.ok("git promise init"), @r"
    Wrote 3 promises to promises.yaml

      project keeps working
        The tests pass
          $ ./check
        The code keeps to its lint rules
          $ make lint

      left out      `absent-checker --strict`, since absent-checker is not installed
      next          None has been run yet. To see that they hold, run: git promise verify
      then          Say what users count on: git promise add TITLE --verify COMMAND
    ");
    assert_holds(&world.ok("git promise check; git promise verify"), "3/3 promises green");
    world.write("answer", "41\n");
    assert_holds(&world.run("git promise verify").exits(1).stdout, "The tests pass");

    let written = world.read("promises.yaml");
    world.run("git promise init").fails_with(2, "already holds promises");
    assert_eq!(world.read("promises.yaml"), written);
}

#[test]
fn a_project_without_checks_gets_no_file_and_the_scope_need_not_be_typed() {
    let world = World::with(&[("notes.txt", "")]);
    world.run("git promise init").fails_with(2, "no suite or check was found");
    assert_eq!(world.ok("git status --porcelain"), "");

    world.ok("git promise add 'There are notes' --verify 'test -e notes.txt'");
    assert_holds(&world.read("promises.yaml"), "scope: repo");
    assert!(verdicts(&world, "")[0].ends_with(" pass"));
}

#[test]
fn a_toolchains_linter_is_proposed_only_if_the_project_runs_it() {
    let world = World::with(&[
        ("core/Cargo.toml", "[package]\nname = \"core\"\nversion = \"0.1.0\"\n"),
        ("core/src/lib.rs", "#[test] fn holds() {}\n"),
    ]);
    let proposed = world.ok("git promise init --dry-run");
    assert_holds(&proposed, "The tests in core pass");
    assert_holds(&proposed, "warnings`, since nothing in the project runs it");

    world.write(".github/workflows/lint.yml", "run: cargo clippy\n");
    assert_holds(&world.ok("git promise init"), "The code in core keeps to its lint rules");
    assert_holds(&world.read("promises.yaml"), "cwd: core");
}
