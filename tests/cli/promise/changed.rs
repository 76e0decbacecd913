use super::{promises, verdicts};
use crate::support::{World, assert_holds};

/// Its one promise has passed, and does not look at `notes/a.txt`.
fn passed(script: &str) -> World {
    let world = World::with(&[
        ("promises.yaml", &promises(&[("a", "sh look.sh")])),
        ("look.sh", script),
        (".gitignore", "installed\n"),
        ("installed/lib/code", "1"),
        ("notes/a.txt", ""),
        ("notes/yarn.lock", ""),
        ("notes/requirements-dev.txt", ""),
        ("web/bundle", ""),
    ]);
    world.ok("git promise verify");
    world
}

#[test]
fn what_was_skipped_is_never_called_a_pass() {
    let world = passed("true");
    world.write("notes/a.txt", "more");
    let shown = world.ok("git promise verify --changed");
    assert!(shown.starts_with("SKIPPED  exit=0  0/1 promises green\n1 not checked"), "{shown}");
    let brief = world.run("git promise verify --changed --json").exits(0).json();
    assert_eq!((&brief["verdict"], &brief["skipped"][0]), (&"skipped".into(), &"a".into()));

    world.ok("git promise add Other --verify true");
    assert_holds(&world.ok("git promise verify --changed"), "PARTIAL  exit=0  1/2");
}

#[test]
fn nothing_is_skipped_once_packages_or_surroundings_have_changed() {
    for change in [
        "echo 2 > notes/yarn.lock",
        "echo a==2 > notes/requirements-dev.txt",
        "echo 2 > notes/yarn.lock; git commit -qam Bump; echo 2 > notes/a.txt",
        "echo 22 > installed/lib/code; echo 2 > notes/a.txt",
    ] {
        let world = passed("true");
        world.ok(change);
        assert_eq!(verdicts(&world, "--changed"), ["a pass"], "{change}");
    }
}

#[test]
fn a_file_can_matter_without_being_opened() {
    for script in ["test -z \"$(find web -type f -size +1)\"", "test ! -s web/bundle"] {
        let world = passed(script);
        world.write("web/bundle", &"x".repeat(2000));
        assert!(verdicts(&world, "--changed")[0].starts_with("a fail"), "{script}");
    }
}
