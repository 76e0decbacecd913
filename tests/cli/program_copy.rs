//! Installing from a project's virtual environment, which stands for any place that may vanish.

use std::path::Path;

use crate::install::HOME_STATE;
use crate::support::{Agent, GIT_VOW, World, assert_holds};

const COPY: &str = ".local/share/git-vow/bin/git-vow";

/// `$VENV` lies outside the home and holds the executables. Of `PATH`, only `~/.local/bin` may.
fn world() -> World {
    let mut world = World::small();
    let built = Path::new(GIT_VOW).parent().unwrap();
    let others =
        std::env::split_paths(&world.vars["PATH"]).filter(|it| !it.join("git-vow").exists());
    let path = [world.home.join(".local/bin")].into_iter().chain(others);
    world.set("PATH", std::env::join_paths(path).unwrap());
    world.set("BUILT", built);
    world.set("VENV", world.root.join("venv"));
    world.ok("mkdir -p $VENV/bin; touch $VENV/pyvenv.cfg
        for name in git-vow git-promise git-vow-notes; do cp $BUILT/$name $VENV/bin; done");
    world
}

#[test]
fn the_hooks_outlive_the_environment_and_uninstall_leaves_nothing() {
    let world = world();
    let before = world.ok(HOME_STATE);
    world.ok("PATH=$VENV/bin:$PATH git vow install -y --agent claude; rm -r $VENV");
    assert_holds(&world.read("../.claude/settings.json"), COPY);
    world.ok("git vow status; git promise --version; git vow-notes --version");
    assert_holds(&world.ok("git vow install -y"), "already installed");
    world.ok("git vow uninstall -y");
    assert_eq!(world.ok(HOME_STATE), before);
}

#[test]
fn the_copy_replays_in_each_sandbox_though_it_lies_in_the_hidden_data_folder() {
    let mut world = world();
    world.ok("$VENV/bin/git-vow install -y --agent claude; rm -r $VENV");
    assert_eq!(world.verify("All tests pass", "")["status"], "no_contradiction");
    world.set("GIT_VOW_SANDBOX", "landlock");
    world.write("answer", "41\n");
    assert_eq!(world.verify("All tests pass", "")["status"], "review_required");
}

#[test]
fn the_copy_goes_with_the_last_installation_that_starts_it() {
    let world = world();
    world
        .ok("$VENV/bin/git-vow install -y; git vow install --repo -y; git vow uninstall --user -y");
    assert_holds(&world.ok("git vow install --repo -y"), "already installed");
    world.ok("git vow uninstall --repo -y");
    assert_eq!(world.ok("find ~/.local -type f"), "");
}

#[test]
fn a_lasting_program_takes_over_once_every_hook_is_rewritten() {
    let world = world();
    world.ok("$VENV/bin/git-vow install -y --agent claude --agent gemini");
    world.ok("PATH=$BUILT:$PATH git vow install -y --agent claude");
    assert!(world.home.join(COPY).exists(), "Gemini's hooks still start it");
    assert!(!world.home.join(".local/bin/git-vow").exists(), "it could hide the lasting one");
    world.ok("PATH=$BUILT:$PATH git vow install -y");
    assert!(!world.home.join(COPY).exists());
    world.ok(&format!("! grep -r {COPY} ~/.claude ~/.gemini ~/.local"));
}

#[test]
fn a_file_in_a_shortcuts_place_is_left_and_a_folder_off_the_path_is_named() {
    let world = world();
    world.write("../.local/bin/git-promise", "#!/bin/sh\necho mine\n");
    let off_path = "PATH=$VENV/bin:${PATH#*:}";
    for command in ["install -y --agent claude", "status"] {
        assert_holds(&world.ok(&format!("{off_path} git vow {command}")), "bin is not on PATH");
    }
    assert_eq!(world.ok("git promise; git vow uninstall -y >&2; git promise"), "mine\nmine");
}

#[test]
fn a_newer_program_replaces_the_copy_when_a_person_runs_it() {
    let world = world();
    world.ok("$VENV/bin/git-vow install -y --agent claude");
    world.ok(&format!("echo old > ~/{COPY}; echo 0.0.1 > ~/.local/share/git-vow/bin/version"));
    let _ = Agent::resume(&world, "s").run_unseen("$VENV/bin/git-vow rules").exits(0);
    world.ok("$VENV/bin/git-vow install --dry-run");
    assert_eq!(world.read(world.home.join(COPY)), "old\n");
    let said = || world.run("$VENV/bin/git-vow rules").exits(0).stderr;
    assert_holds(&said(), "in place of 0.0.1");
    assert_eq!(said(), "");
    world.ok(&format!("cmp ~/{COPY} $BUILT/git-vow"));
}
