//! Installing, forwarding to the hooks that ran before, and uninstalling.

use serde_json::json;

use crate::support::{Agent, World, assert_holds};

const HOME_STATE: &str = "cd ~; find . -path ./project -prune -o -print | sort; find . -path ./project -prune -o -type f -exec cat {} +";

/// Logs its name, arguments and stdin, and fails if a file tells it to.
const LOGGER: &str =
    "#!/bin/sh\necho \"${0##*/} $# $(wc -l)\" >> ~/log\n! [ -e ~/fail-${0##*/} ]\n";

#[test]
fn uninstall_restores_every_byte() {
    let homes: [&[(&str, &str)]; 3] = [
        &[],
        &[(
            "../.claude/settings.json",
            "{\n\t\"model\": \"x\",\n\t\"hooks\": {\n\t\t\"Stop\": [\n\t\t\t{\"hooks\": []}\n\t\t]\n\t}\n}\n",
        )],
        &[(
            "../.gitconfig",
            "# mine\n[core]\n\thooksPath = ~/hooks\n\teditor = vi\n[notes]\n\trewriteRef = refs/notes/x\n",
        )],
    ];
    for files in homes {
        let world = World::new();
        files.iter().for_each(|(path, content)| world.write(path, content));
        let before = world.ok(HOME_STATE);
        world.ok("git vow install --dry-run --agent claude");
        world.run("git vow install").fails_with(3, "run it again with -y");
        assert_eq!(world.ok(HOME_STATE), before);

        let world = world.installed();
        assert!(world.ok("git config --global core.hooksPath").ends_with("git-vow/hooks"));
        assert_holds(&world.ok("git vow install -y --agent claude"), "already installed");
        world.ok("git vow uninstall -y");
        assert_eq!(world.ok(HOME_STATE), before);
        assert_holds(&world.ok("git vow uninstall -y"), "not installed");
    }
}

#[test]
fn uninstall_keeps_the_users_later_changes() {
    let world = World::new().installed();
    world.ok("git config --global core.editor vi");
    let settings = world.read("../.claude/settings.json");
    world.write("../.claude/settings.json", &settings.replacen('{', "{\"model\": \"x\",", 1));
    world.ok("git vow uninstall -y");
    assert_eq!(world.ok("git config --global --get-regexp '^(core|notes)'"), "core.editor vi");
    assert_eq!(world.ok("tr -d ' \n' < ~/.claude/settings.json"), r#"{"model":"x"}"#);
}

#[test]
fn a_broken_settings_file_stops_the_install_before_any_change() {
    let world = World::new();
    world.write("../.claude/settings.json", "{\"model\": ");
    let before = world.ok(HOME_STATE);
    world.run("git vow install -y").fails_with(3, "settings.json cannot be read");
    assert_eq!(world.ok(HOME_STATE), before);
}

#[test]
fn every_hook_that_ran_before_runs_as_before() {
    let day = "git commit -q --allow-empty -m One; git commit -q --amend --allow-empty -m Two
        git worktree add -q ../linked; (cd ../linked; touch new; git add new; git commit -qm Three)
        git merge -q --no-ff -m Merge linked; git push -q ../remote.git main; cat ~/log";
    let names = "pre-commit prepare-commit-msg commit-msg post-commit post-rewrite post-checkout pre-merge-commit \
        post-merge pre-push reference-transaction post-index-change pre-receive update post-receive post-update";
    let log = |install: bool| {
        let world = World::small();
        world.ok("git init -q --bare ../remote.git");
        for name in names.split_whitespace() {
            world.write(format!(".git/hooks/{name}"), LOGGER);
            world.write(format!("../remote.git/hooks/{name}"), LOGGER);
        }
        // How often git refreshes the index depends on timing.
        let log = (if install { world.installed() } else { world }).ok(day);
        assert!(names.split_whitespace().all(|name| log.contains(name)), "{log}");
        log.lines()
            .filter(|line| !line.starts_with("post-index"))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    assert_eq!(log(true), log(false));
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
    world.ok("echo theirs > \"$(git rev-parse --git-path hooks)/pre-commit\"");
    assert_holds(&agent.hook("SessionStart", json!({})), "another tool replaced");
    world.ok("git config core.hooksPath .husky");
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
