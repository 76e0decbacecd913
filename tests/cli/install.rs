//! Installing and uninstalling.

use crate::support::{World, assert_holds};

pub const HOME_STATE: &str =
    "cd ~; find . | sort; find . -type f | sort | tr '\\n' '\\0' | xargs -0 cksum";

#[test]
fn uninstall_restores_every_byte() {
    let homes: [&[(&str, &str)]; 5] = [
        &[],
        &[("../.claude/settings.json", "\u{feff}{\"hooks\": {}}"), ("../.manpath", "# no end")],
        &[("../.claude/settings.json", ""), ("../.gitconfig", "[core]\r\n[notes] ; x\r\n[a]\r\nb")],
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

        world.ok("git vow install --user -y --agent claude");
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
fn uninstall_restores_every_byte_of_a_repository() {
    let repositories: [&[(&str, &str)]; 4] = [
        &[],
        &[(".git/hooks/pre-push", "#!/usr/bin/env bash\ntrue"), ("lefthook.yml", "")],
        &[(".git/hooks/commit-msg", "#!/usr/bin/perl\n")],
        &[(".claude/settings.local.json", "{ /* mine */ }"), ("package.json", "{\"husky\": {}}")],
    ];
    for files in repositories {
        let world = World::small();
        files.iter().for_each(|(path, content)| world.write(path, content));
        let (status, before) =
            (world.ok("git --no-optional-locks status -s"), world.ok(HOME_STATE));
        let _ = world.run("git vow install --repo --agent claude --dry-run --exit-code").exits(1);
        world.ok("git vow install --repo -y --agent claude");
        world.ok("git vow install --repo --agent claude --dry-run --exit-code");
        assert_eq!(world.ok("git --no-optional-locks status -s"), status);
        world.ok("git vow uninstall --repo -y");
        assert_eq!(world.ok(HOME_STATE), before, "{files:?}");
    }
}

#[test]
fn a_dry_run_shows_the_lines_that_would_change() {
    let world = World::new();
    world.ok("git config --global core.hooksPath /mine");
    let shown = world.ok("git vow install --dry-run --agent claude");
    for words in ["-    hooksPath = /mine", "git-vow/hooks\n", "hook claude Stop", "vow.pushNotes"]
    {
        assert_holds(&shown, words);
    }
}

#[test]
fn uninstall_keeps_later_lines_of_a_hook_and_a_file_that_was_committed() {
    let world = World::small();
    world.ok("git vow install -y --scope project --agent claude");
    world.ok("echo 'echo mine' >> .git/hooks/post-commit; git add .claude; git commit -qm Share");
    world.ok("git vow uninstall --repo -y");
    assert_eq!(world.read(".git/hooks/post-commit"), "#!/bin/sh\necho mine\n");
    assert_eq!(world.read(".claude/settings.json"), "{}\n");
}

#[test]
fn one_agent_can_be_taken_out_alone() {
    let world = World::small();
    world.ok(
        "git vow install -y --agent claude --agent gemini; git vow uninstall -y --agent gemini",
    );
    world.ok(
        "! test -e ~/.gemini/settings.json; git vow install --dry-run --exit-code --agent claude",
    );
}

#[test]
fn vows_options_name_the_parts_of_a_repository() {
    let has = "ls -d .git/hooks/post-commit .claude/* ~/.claude 2>/dev/null || true";
    let (git, claude) = (".git/hooks/post-commit", ".claude/settings.local.json");
    let both = format!("{claude}\n{git}");
    for (option, expected) in
        [("--git", git), ("--husky", git), ("--claude", claude), ("--all", &both)]
    {
        let world = World::small();
        world.ok(&format!("git vow {option} -y"));
        assert_holds(&world.ok(has), expected);
        assert_eq!(world.ok(has).lines().count(), expected.lines().count());
        world.ok("git vow --uninstall --yes");
        assert_eq!(world.ok(has), "");
    }
}

#[test]
fn taking_over_from_vow_and_gitvow_is_offered_and_can_be_undone() {
    let world = World::small();
    let hook = |command| {
        format!(r#"{{"hooks": {{"Stop": [{{"hooks": [{{"command": "{command}"}}]}}]}}}}"#)
    };
    world.write("../.claude/settings.json", &hook("/bin/gitvow hook Stop"));
    world.write("../.gitvow/git-hooks/pre-commit", "#!/bin/sh\necho gitvow\n");
    world.write(".claude/settings.local.json", &hook("npx @probelabs/vow check --hook"));
    world.write(".git/hooks/pre-commit", "#!/bin/sh\necho own\n./.git/hooks/pre-commit-vow\n");
    world.ok("git config --global core.hooksPath ~/.gitvow/git-hooks");
    let before = world.ok(HOME_STATE);
    let pre_commit = || world.run("git hook run pre-commit").exits(0).stderr;

    for first in ["--force", ""] {
        let said = world.ok(&format!("git vow install -y {first}"));
        if first.is_empty() {
            assert_holds(&said, "To take over, run: git vow install --user --force");
            assert_eq!(pre_commit(), "gitvow\n");
            world.ok("git vow install -y --force");
        }
        assert_eq!(pre_commit(), "own\n");
        world.ok("! grep -e 'gitvow hook' -e probelabs ~/.claude/* .claude/*");
        world.ok("git vow uninstall -y");
        assert_eq!(world.ok(HOME_STATE), before);
    }
}

#[test]
fn an_installation_of_the_first_release_is_upgraded_or_undone() {
    for upgrade in ["git vow install -y; ! test -e $hooks/reference-transaction", ""] {
        let world = World::new();
        world.ok("git config --global core.hooksPath /mine");
        let before = world.ok(HOME_STATE);
        world.ok(&format!(
            r#"hooks=~/.local/share/git-vow/hooks; mkdir -p $hooks ~/.claude
            for name in pre-commit reference-transaction; do
                echo '# Written by `git vow install`, which overwrites edits. `git vow uninstall` removes it.' > $hooks/$name
            done
            echo '{{"hooks": {{"Stop": [{{"hooks": [{{"command": "/old/git-vow hook claude Stop"}}]}}]}}}}' > ~/.claude/settings.json
            printf '{{"replaced_hooks_path": "/mine", "earlier_hooks": "/mine", "created": ["%s", "%s", "%s", "%s", "%s"]}}' \
                ~/.claude ~/.claude/settings.json ~/.local ~/.local/share ~/.local/share/git-vow > $hooks/../install.json
            git config --global core.hooksPath $hooks; git config --global notes.rewriteRef 'refs/notes/vow*'
            {upgrade}
            git vow uninstall -y"#
        ));
        assert_eq!(world.ok(HOME_STATE), before, "{upgrade}");
    }
}

fn pre_commit_says(world: &World) -> String {
    world.run("git hook run pre-commit").exits(0).stderr
}

#[test]
fn a_hooks_path_from_an_included_file_is_overridden_and_forwarded_to() {
    for own_setting in ["editor = vi", "hooksPath = /overridden"] {
        let world = World::small();
        world.write("../hooks/pre-commit", "#!/bin/sh\necho included\n");
        world.write("../local.inc", "[core]\nhooksPath = ~/hooks\n");
        world
            .write("../.gitconfig", &format!("[core]\n{own_setting}\n[include]\npath = local.inc"));
        let before = world.ok(HOME_STATE);
        world.ok("git vow install -y; git vow install --dry-run --exit-code");
        assert!(world.ok("git config core.hooksPath").ends_with("git-vow/hooks"));
        assert_eq!(pre_commit_says(&world), "included\n");
        world.ok("git vow uninstall -y");
        assert_eq!(world.ok(HOME_STATE), before);
    }
}

#[test]
fn entries_from_another_machine_are_not_taken_for_the_users_own() {
    for home in ["/home/elsewhere", "~"] {
        let world = World::small();
        world.write(".git/hooks/pre-commit", "#!/bin/sh\necho own\n");
        let before = world.read("../.gitconfig");
        world.ok("git vow install -y; rm -rf ~/.local");
        let synced = world.read("../.gitconfig").replace(world.home.to_str().unwrap(), home);
        world.write("../.gitconfig", &synced);
        world.ok("git vow install -y");
        assert_eq!(world.read("../.gitconfig") == synced, home == "~");
        assert_eq!(pre_commit_says(&world), "own\n");
        world.ok("git vow uninstall -y");
        assert_eq!(world.read("../.gitconfig"), before);
    }
}

#[test]
fn an_installation_follows_its_home() {
    let world = World::small();
    world.write("../hooks/pre-commit", "#!/bin/sh\necho earlier\n");
    world.ok("git config --global core.hooksPath '~/hooks'");
    let before = world.ok(HOME_STATE);
    let said = world.ok(r#"git vow install -y --agent claude >&2
        old=$HOME; mv ~ "${old%/*}/moved"; export HOME=${old%/*}/moved; cd ~/project
        git vow install -y >&2; git hook run pre-commit 2>&1; git vow uninstall -y >&2
        mv ~ "$old""#);
    assert_eq!(said, "earlier");
    assert_eq!(world.ok(HOME_STATE), before);
}

#[test]
fn our_entries_leave_the_xdg_config_though_a_gitconfig_has_appeared() {
    let world = World::new();
    world.ok("mkdir -p ~/.config/git; mv ~/.gitconfig ~/.config/git/config");
    let before = world.read("../.config/git/config");
    world.ok("git vow install -y; touch ~/.gitconfig; git vow install --dry-run --exit-code");
    world.ok("git vow uninstall -y");
    assert_eq!(world.read("../.config/git/config"), before);
}

#[test]
fn a_manpath_that_hides_the_pages_is_pointed_out() {
    let world = World::new();
    for (list, is_hidden) in [("/usr/share/man", true), ("/usr/share/man:", false)] {
        let said = world.ok(&format!("MANPATH={list} git vow install --dry-run"));
        assert_eq!(said.contains("MANPATH hides"), is_hidden);
    }
}

#[test]
fn a_repositorys_other_worktree_is_told_to_install_there_and_not_for_the_user() {
    let world = World::small();
    world.ok("mkdir ~/.claude; git vow install --repo -y; git worktree add -q ../linked");
    let said = world.run("cd ../linked; git vow status").exits(1).stdout;
    assert_holds(&said, "git vow install --repo -y --agent claude");
}

#[test]
fn a_shell_that_turns_hooks_off_does_not_turn_them_off_for_good() {
    let world = World::small();
    world.write(".git/hooks/pre-commit", "#!/bin/sh\necho own\n");
    world.ok(
        "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0= git vow install -y",
    );
    assert_eq!(pre_commit_says(&world), "own\n");
}

#[test]
fn uninstalling_names_the_installations_that_remain() {
    let world = World::small().installed();
    world.ok("git init -q '../an other'; git -C '../an other' vow install --repo -y --agent claude
        git worktree add -q ../linked; git -C ../linked vow install --worktree -y --agent claude");
    for _ in ["installed", "not installed any more"] {
        let said = world.ok("cd ~; git vow uninstall -y");
        assert_holds(&said, "an other' vow uninstall --repo");
        assert_holds(&said, "linked vow uninstall --worktree");
    }
    let said = world.ok("git vow uninstall -y");
    for command in said.lines().filter(|line| line.trim().starts_with("git -C")) {
        world.ok(&format!("{command} -y"));
    }
    assert_eq!(world.ok("git vow uninstall -y"), "git-vow is not installed.");
}

#[test]
fn pages_that_a_package_has_put_over_ours_outlast_us() {
    let world = World::new();
    let pages = "~/.local/share/man/man1";
    let packaged = concat!(env!("CARGO_MANIFEST_DIR"), "/man/git-vow.1");
    for again in ["true", "git vow install -y"] {
        world.ok(&format!(
            "rm -rf {pages}; git vow install -y; cp {packaged} {pages}; {again}; git vow uninstall -y"
        ));
        assert_eq!(world.ok(&format!("ls {pages}")), "git-vow.1");
    }
}

#[test]
fn the_plugin_alone_is_live_and_is_told_what_it_lacks() {
    let world = World::with(&[("file", "")]);
    world.ok(r#"mkdir -p ~/.claude
        echo '{"enabledPlugins": {"git-vow@git-vow": true}}' > ~/.claude/settings.json"#);
    let status = world.run("git vow status").exits(0).stdout;
    assert!(status.contains("git vow install") && !status.contains("FAILED"), "{status}");
}
