//! `git vow status`.

use serde_json::Value;

use crate::support::{World, assert_holds};

fn failure(world: &World) -> Value {
    let status = world.run("git vow status --json").exits(1).json();
    status["checks"].as_array().unwrap().iter().find(|it| it["state"] == "failed").unwrap().clone()
}

#[test]
fn it_fires_our_hooks_and_none_of_the_users() {
    for options in ["--user", "--repo"] {
        let world = World::with(&[]);
        world.write(".git/hooks/post-commit", "#!/bin/sh\ntouch ~/ran\n");
        assert_holds(&failure(&world)["detail"], "not installed");
        world.ok(&format!("git vow install -y --agent claude {options}"));
        assert_holds(&world.ok("mkdir deep; cd deep; git vow doctor"), "git-vow is live here");
        assert!(!world.home.join("ran").exists());
    }
}

#[test]
fn the_line_that_it_prints_mends_each_failure() {
    let world = World::with(&[]).installed();
    for (damage, detail) in [
        ("chmod -x \"$(git config core.hooksPath)/pre-commit\"", "not executable"),
        ("git config --global --unset notes.rewriteRef", "notes.rewriteRef"),
        ("git config remote.o.fetch '+refs/notes/*:refs/notes/*'", "overwrites local records"),
        ("git config vow.enabled false", "vow.enabled"),
        ("echo '{}' > ~/.claude/settings.json", "no hooks of ours"),
        (
            "cp \"$(command -v git-vow)\" ~/git-vow; ~/git-vow install -y; rm ~/git-vow",
            "does not start",
        ),
        (
            "git config core.hooksPath .husky; git config hook.git-vow-post-commit.enabled false",
            ".husky",
        ),
    ] {
        world.ok(damage);
        let failure = failure(&world);
        assert_holds(&failure["detail"], detail);
        world.ok(failure["mend"].as_str().unwrap());
        assert_eq!(world.ok("git vow status > ~/said || cat ~/said"), "", "{damage}");
    }
}

#[test]
fn it_fails_on_what_only_a_person_can_mend() {
    let mut world = World::with(&[]).installed();
    for (file, content, check) in [
        (".claude/settings.local.json", r#"{"disableAllHooks": true}"#, "claude"),
        (".gitvow/policy.json", "{", "policy"),
        (".gitvow/policy.json", r#"{"verify": {"sandbox": {"network": true}}}"#, "trust"),
    ] {
        world.write(file, content);
        assert_eq!(failure(&world)["name"], check);
        world.write(file, "{}");
    }
    let settings = world.read("../.claude/settings.json");
    world.write("../.claude/settings.json", &format!("// mine\n{settings}"));
    assert_holds(&failure(&world)["detail"], "Claude Code cannot read");
    assert_holds(&world.ok("git vow install -y"), "The hooks for Claude Code will not run");
    world.write("../.claude/settings.json", &settings);

    world.set("GIT_VOW_SANDBOX", "none");
    assert_eq!(failure(&world)["name"], "sandbox");
}
