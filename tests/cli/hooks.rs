//! The git hooks: forwarding to those that ran before, and starting git-vow once when it has work.

use serde_json::json;

use crate::support::{Agent, World, assert_holds};

/// Logs its name, arguments and stdin, and fails if a file tells it to.
const LOGGER: &str =
    "#!/bin/sh\necho \"${0##*/} $# $(wc -l)\" >> ~/log\n! [ -e ~/fail-${0##*/} ]\n";

/// A stand-in for the program, which logs each hook that starts it to `~/started`.
pub const SPY: &str =
    "#!/bin/sh\n[ \"$1\" = hook ] || exec git-vow \"$@\"\necho \"$3 $(wc -l)\" >> ~/started\n";

/// Installs the spy in place of the program.
pub fn install_spy(world: &World, options: &str) {
    world.ok(&format!(
        "ln \"$(command -v git-vow)\" ~/git-vow || cp \"$(command -v git-vow)\" ~/git-vow
        ~/git-vow install -y {options}; rm ~/git-vow"
    ));
    world.write("../git-vow", SPY);
}

/// The hooks that start the spy during a script, with the lines of input that each got.
pub fn started_by(world: &World, script: &str) -> String {
    world.ok(&format!(": > ~/started; {{ {script}\n}} >&2; paste -sd, ~/started"))
}

pub const AGENTS_COMMIT: &str = "date +%N >> answer; CLAUDECODE=1 git commit -qam Next";
pub const COMMIT_HOOKS: &str = "prepare-commit-msg 0,commit-msg 0,post-commit 0";

#[test]
fn every_hook_that_ran_before_runs_as_before() {
    let day = "git commit -q --allow-empty -m One; git commit -q --amend --allow-empty -m Two
        git worktree add -q ../linked; (cd ../linked; touch new; git add new; git commit -qm Three)
        git merge -q --no-ff -m Merge linked; git push -q ../remote.git main; cat ~/log";
    let names = "pre-commit prepare-commit-msg commit-msg post-commit post-rewrite post-checkout pre-merge-commit \
        post-merge pre-push reference-transaction post-index-change pre-receive update post-receive post-update";
    let log = |install: Option<&str>| {
        let world = World::small();
        world.ok("git init -q --bare ../remote.git");
        for name in names.split_whitespace() {
            world.write(format!(".git/hooks/{name}"), LOGGER);
            world.write(format!("../remote.git/hooks/{name}"), LOGGER);
        }
        if let Some(options) = install {
            world.ok(&format!("git vow install -y {options}"));
        }
        // The remote's costly hooks are found by its first ordinary one.
        world.ok("git push -q ../remote.git main:first; rm ~/log; mkdir -p .git/vow");
        let log = world.ok(day);
        // How often git refreshes the index depends on timing.
        assert!(names.split_whitespace().all(|name| log.contains(name)), "{log}");
        log.lines()
            .filter(|line| !line.starts_with("post-index"))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let expected = log(None);
    for options in ["--user", "--repo", "--worktree"] {
        assert_eq!(log(Some(options)), expected, "{options}");
    }
}

#[test]
fn a_forwarded_hook_can_still_refuse() {
    let world = World::small().installed();
    for name in ["pre-commit", "commit-msg"] {
        world.write(format!(".git/hooks/{name}"), LOGGER);
        let _ = world.run(&format!("touch ~/fail-{name}; git commit --allow-empty -m No")).exits(1);
        world.ok(&format!("rm ~/fail-{name}; git commit --allow-empty -m Yes"));
    }
    world.ok("printf 'echo no shebang; exit 1' > .git/hooks/pre-commit");
    world.run("git commit --allow-empty -m No").fails_with(1, "no shebang");
}

#[test]
fn an_earlier_global_path_is_forwarded_to_in_place_of_the_repositorys() {
    for (setting, folder) in [("~/my hooks", "../my hooks"), (".githooks", ".githooks")] {
        let world = World::small();
        world.write(format!("{folder}/pre-commit"), "#!/bin/sh\necho earlier\n");
        world.write(".git/hooks/pre-commit", "#!/bin/sh\necho own\n");
        world.ok(&format!("git config --global core.hooksPath '{setting}'"));
        let world = world.installed().installed();
        assert_eq!(world.run("git commit -q --allow-empty -m One").exits(0).stderr, "earlier\n");
    }
}

#[test]
fn a_path_that_an_include_sets_for_some_repositories_is_forwarded_to_there() {
    let world = World::small();
    world.write("../work-hooks/pre-commit", "#!/bin/sh\necho work\n");
    world.write("../work.inc", "[core]\nhooksPath = ~/work-hooks\n");
    world.ok(
        "git config --global 'includeIf.gitdir:~/project/.path' work.inc; git init -q ../other",
    );
    let world = world.installed();
    assert_eq!(world.run("git commit -q --allow-empty -m One").exits(0).stderr, "work\n");
    assert_eq!(world.run("git -C ../other commit -q --allow-empty -m One").exits(0).stderr, "");
}

#[test]
fn displaced_hooks_are_reported_at_the_start_of_a_session_and_never_deleted() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", "Look around a bit");
    world.ok("cd \"$(git rev-parse --git-path hooks)\"; rm -f pre-commit; echo theirs > pre-commit; chmod +x pre-commit");
    assert_holds(&agent.hook("SessionStart", json!({})), "another tool replaced");
    world.ok("git config core.hooksPath .husky; git config hook.git-vow-post-commit.enabled false");
    assert_holds(&agent.hook("SessionStart", json!({})), "will not be recorded");
    world.ok("git vow install -y; XDG_DATA_HOME=/moved git vow uninstall -y");
    assert_eq!(
        world.ok("cat ~/.local/share/git-vow/hooks/*; git config --global core.hooksPath || true"),
        "theirs"
    );
}

#[test]
fn a_push_to_a_checked_out_branch_still_updates_its_work_tree() {
    let world = World::small().installed();
    world.ok("git init -q ../live; git -C ../live config receive.denyCurrentBranch updateInstead");
    // Which brings in the folder that has a push-to-checkout.
    world.write("../live/.git/hooks/reference-transaction", "#!/bin/sh\n");
    world.ok("git push -q ../live main; echo 43 > answer; git commit -qam Next; git push -q ../live main");
    assert_eq!(world.read("../live/answer"), "43\n");
    world
        .run("echo dirty > ../live/answer; git push -f ../live main~:main")
        .fails_with(1, "push-to-checkout");
    assert_eq!(world.read("../live/answer"), "dirty\n");
}

#[test]
fn a_missing_executable_never_blocks_a_commit() {
    let mut world = World::small();
    world.ok("cp \"$(command -v git-vow)\" ~/git-vow; ~/git-vow install -y; rm ~/git-vow");
    world.set("CLAUDE_CODE_SESSION_ID", "s");
    assert_eq!(world.run("git commit -q --allow-empty -m One").exits(0).stderr, "");
}

#[test]
fn the_program_starts_only_where_it_may_have_work() {
    for options in ["--user", "--repo", "--worktree"] {
        let world = World::with(&[("answer", "42\n")]);
        install_spy(&world, options);
        let commit = "git commit -q --allow-empty -m Mine";
        assert_eq!(started_by(&world, commit), "", "{options}");
        assert_eq!(started_by(&world, AGENTS_COMMIT), COMMIT_HOOKS, "{options}");
        for sign in [".git/vow/x", ".gitvow/x", "../.config/git-vow/policy.json"] {
            world.write(sign, "");
            assert_eq!(started_by(&world, commit), COMMIT_HOOKS, "{options} {sign}");
            world.ok(&format!("rm -r $(dirname {sign})"));
        }
        let push = "git init -q --bare ../remote.git; git push -q ../remote.git main main:other";
        assert_eq!(started_by(&world, push), "pre-push 2", "{options}");
    }
}

#[test]
fn each_event_starts_the_program_once_however_many_installations_there_are() {
    for second in ["--repo", "--worktree"] {
        let world = World::small();
        world.write(".git/hooks/post-commit", LOGGER);
        install_spy(&world, "--user");
        world.ok("rm ~/git-vow");
        install_spy(&world, second);
        assert_eq!(started_by(&world, AGENTS_COMMIT), COMMIT_HOOKS, "{second}");
        assert_eq!(world.ok("wc -l < ~/log").trim(), "1");
    }
}

#[test]
fn one_worktree_can_have_the_hooks_alone() {
    let mut world = World::small();
    world.ok("git worktree add -qb a '../a [1]'; git worktree add -q ../b");
    let main = std::mem::replace(&mut world.project, world.home.join("a [1]"));
    install_spy(&world, "--worktree");
    assert_eq!(started_by(&world, AGENTS_COMMIT), COMMIT_HOOKS);
    assert_eq!(started_by(&world, &format!("cd ../b; {AGENTS_COMMIT}")), "");
    assert_eq!(started_by(&world, &format!("cd {}; {AGENTS_COMMIT}", main.display())), "");
    world.ok("git vow uninstall -y");
    assert_eq!(started_by(&world, AGENTS_COMMIT), "");
}

#[test]
fn costly_hooks_are_forwarded_only_for_a_repository_that_has_them() {
    let world = World::small().installed();
    let is_forwarded = "test -e \"$(git rev-parse --git-path hooks/reference-transaction)\"";
    let _ = world.run(is_forwarded).exits(1);
    world.ok("git init -q '../we[i]rd *'; git init -q ../other");
    world.write("../we[i]rd */.git/hooks/reference-transaction", "#!/bin/sh\nexit 1\n");
    world.ok("cd ../we*; git commit -q --allow-empty -m 'Missed, and found'");
    world.run("cd ../we*; git branch refused").fails_with(128, "aborted by");
    let _ = world.run(&format!("cd ../other; {is_forwarded}")).exits(1);
}

#[test]
fn a_repository_that_is_moved_keeps_its_own_hooks() {
    let world = World::small();
    world.write(".githooks/pre-commit", "#!/bin/sh\necho own\n");
    world.ok("git config core.hooksPath .githooks; git vow install --repo -y --agent claude");
    let commit = "cp -R . ../copy; cd ../copy; git commit -q --allow-empty -m One";
    assert_eq!(world.run(commit).exits(0).stderr, "own\n");
    world.ok("cd ../copy; git vow uninstall --repo -y; ! grep vow .git/config");
    assert_holds(&world.read(".claude/settings.local.json"), "hook claude");
}

#[test]
fn a_hook_may_leave_unread_more_input_than_a_pipe_holds() {
    for options in ["--user", "--repo"] {
        let world = World::small();
        world.write(".git/hooks/pre-push", "#!/usr/bin/env -S bash -o pipefail\necho own\n");
        install_spy(&world, options);
        let push = "seq 100000 | \"$(git rev-parse --git-path hooks/pre-push)\" origin url 2>&1";
        assert_eq!(world.ok(push), "own", "{options}");
        assert_eq!(started_by(&world, push), "pre-push 100000", "{options}");
    }
}
