//! Installing and uninstalling.

use crate::support::{World, assert_holds};

const HOME_STATE: &str =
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
        let _ = world.run("git vow install --repo --agent claude --check").exits(1);
        world.ok("git vow install --repo -y --agent claude");
        world.ok("git vow install --repo --agent claude --check");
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
    world.ok("! test -e ~/.gemini/settings.json; git vow install --check --agent claude");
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
