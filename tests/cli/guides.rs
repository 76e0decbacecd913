//! The first commands in the guides of agentvow, gitvow and vow, with `git vow` for their name.

use crate::hooks::{AGENTS_COMMIT, COMMIT_HOOKS, install_spy, started_by};
use crate::support::{Agent, World, assert_claim, assert_holds};

#[test]
fn agentvows_commands_take_their_repository_from_elsewhere() {
    let world = World::small();
    world.write("../message", "All tests pass.");
    let from_home = |command: &str| world.run(&format!("cd ~; git vow {command}"));
    let _ = from_home("init --repo project --agent claude --yes").exits(0);
    assert_holds(&from_home("doctor --repo project").exits(0).stdout, "git-vow is live here");
    assert_holds(&from_home("capture --repo project").exits(0).stdout, "tree ");
    let check = "check --repo project --transcript message --run-tests --json";
    assert_claim(&from_home(check).exits(0).json(), "supported", "");
    world.write("answer", "41\n");
    assert_claim(&from_home(check).exits(1).json(), "contradicted", "");
    from_home(&format!("{check} --python nowhere/python")).fails_with(3, "is not a program");
    let _ = from_home("uninstall project -y").exits(0);
    world.ok("! test -e .git/vow-install && ! test -e .claude");
}

#[test]
fn run_tests_runs_them_where_nothing_else_would() {
    let world = World::small();
    world.write("README.md", "Words.\n");
    for (option, status) in [("", "insufficient_evidence"), ("--run-tests", "no_contradiction")] {
        assert_eq!(world.verify("Done.", option)["status"], status);
    }
}

#[test]
fn a_new_test_that_fails_asks_for_review_only_if_told_to_and_then_stands() {
    let world = World::small();
    let check = "#!/bin/sh\n\
        echo \"<testsuite name='s'><testcase name='old'/>$(cat cases)</testsuite>\" > $GIT_VOW_JUNIT\n\
        ! grep -q failure cases\n";
    world.commit(&[("check", check), ("cases", "")]);
    let world = world.installed();
    let agent = Agent::start(&world, "one", "Add a test");
    agent.write("cases", "<testcase name='new'><failure>OSError: no route</failure></testcase>");
    let verify =
        |options| agent.run_unseen(&format!("echo All tests pass | git vow verify {options}"));
    let _ = verify("--new-test-failures unknown").exits(2);
    assert_holds(&verify("--new-test-failures review").exits(1).stdout, "new is new and fails");
    assert_holds(&verify("").exits(1).stdout, "still open from earlier");
    agent.write("cases", "<testcase name='new'/>");
    let _ = verify("--new-test-failures review").exits(0);
}

#[test]
fn gitvows_check_installs_and_then_tests_itself() {
    let world = World::new();
    world.run("git vow install --user --check").fails_with(3, "run it again with -y");
    let said = world.ok("git vow install --user --check -y --agent claude");
    let (_, afterwards) = said.split_once("Installed.").unwrap();
    assert_holds(afterwards, "a force push is denied");
    assert_holds(afterwards, "Every check passed.");
    world.ok("git vow install --user --agent claude --dry-run --exit-code");

    let broken = world.run("GIT_VOW_SANDBOX=no-such git vow install --check --agent claude");
    assert_holds(&broken.exits(1).stdout, "A check failed");
}

/// With commands running in `~/bare.git`.
fn bare_world() -> World {
    let mut world = World::small();
    world.ok("git clone -q --bare . ../bare.git");
    world.project = world.home.join("bare.git");
    world
}

#[test]
fn a_bare_repositorys_hooks_serve_the_worktrees_that_come_later() {
    for setup in ["", "git config core.hooksPath .githooks"] {
        let world = bare_world();
        world.write("hooks/pre-receive", "#!/bin/sh\necho refused; exit 1\n");
        world.write(".githooks/pre-receive", "#!/bin/sh\necho refused; exit 1\n");
        world.ok(setup);
        let state = "cat config; cksum hooks/*; ls -d vow-install 2>/dev/null || true";
        let before = world.ok(state);
        world.run("git vow install --claude -y").fails_with(3, "add a worktree");
        world.run("git vow install --worktree -y").fails_with(3, "needs a work tree");
        install_spy(&world, "--all");
        assert_holds(&world.ok("git vow status"), "it is bare");
        world.ok("git worktree add -q ../linked");
        assert_eq!(started_by(&world, &format!("cd ../linked; {AGENTS_COMMIT}")), COMMIT_HOOKS);
        world.run("git -C ../project push ../bare.git main:other").fails_with(1, "refused");
        assert_holds(&world.ok("cd ~; git vow uninstall -y"), "bare.git vow uninstall --repo");
        world.ok("git vow uninstall -y");
        assert_eq!(world.ok(state), before);
    }
}

#[test]
fn a_bare_repositorys_worktrees_get_the_agents_hooks() {
    let mut world = bare_world();
    world.configure(serde_json::json!({"review": {"when": []}}));
    world.ok("git worktree add -q ../one; git worktree add -q ../two; git vow install --all -y");
    for worktree in ["one", "two"] {
        world.project = world.home.join(worktree);
        assert_holds(&world.read(".claude/settings.local.json"), "hook claude");
        assert_eq!(world.ok("git status --short"), "");
    }
    // The scripted client reads only the user's settings.
    let settings = world.read(".claude/settings.local.json").replace("GIT_VOW_SCOPE=local ", "");
    world.write("../.claude/settings.json", &settings);
    let agent = Agent::start(&world, "one", "Change the answer");
    agent.write("answer", "43\n");
    agent.ok("git commit -qam Answer");
    world.ok("cd ../bare.git; git push -q ../project two");
    assert_holds(&world.ok("cd ../project; git vow show two"), "claude");
    world.ok(
        "cd ../bare.git; git vow uninstall -y; ! ls -d ../one/.claude && ! ls -d ../two/.claude",
    );
}

#[test]
fn a_hook_manager_gets_an_offer_only_where_our_hooks_path_is_what_stops_it() {
    for (setup, site, is_offered) in [
        ("", "--user", true),
        ("", "--repo", false),
        ("git vow install --user -y", "--repo", true),
        ("git config core.hooksPath mine", "--repo", false),
        ("git config --global core.hooksPath /mine", "--user", false),
        ("mv lefthook.yml lefthook.md", "--worktree", false),
    ] {
        let world = World::with(&[("lefthook.yml", "")]);
        world.ok(setup);
        let said = world.ok(&format!("git vow install {site} -y --agent claude"));
        for words in [said, world.ok("git vow status")] {
            assert_eq!(
                words.contains("`lefthook install` does not work"),
                is_offered,
                "{setup}\n{words}"
            );
        }
    }
}
