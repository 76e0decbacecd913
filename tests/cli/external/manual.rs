//! Man pages, completions and the wizard, in the real programs and on a terminal.

use crate::support::{World, assert_holds};

/// One promise, and one finding, whose number is 10.
const SCENE: &str = "git promise add 'Login works' >/dev/null; mkdir auth
    for n in 0 1 2 3 4 5 6 7 8 9; do touch auth/$n.py; done
    git vow decisions >/dev/null; rm auth/[0-8].py; git vow decisions >/dev/null";

#[test]
#[ignore = "needs mandoc"]
fn the_pages_are_clean() {
    let world = World::new().installed();
    assert_eq!(world.ok("mandoc -T lint ~/.local/share/man/man?/*"), "");
}

#[test]
#[ignore = "needs man-db"]
fn help_opens_the_page_whether_or_not_a_users_folder_is_on_the_path() {
    for path in ["", "mkdir -p ~/.cargo/bin; PATH=~/.cargo/bin:$PATH"] {
        let world = World::new();
        let shown = world.ok(&format!(
            "{path}\ngit vow install -y >/dev/null; git vow --help; man 5 git-vow-formats"
        ));
        assert_holds(&shown, "GIT-VOW(1)");
        assert_holds(&shown, "GIT-VOW-FORMATS(5)");
    }
}

const BASH_SETUP: &str = ". /usr/share/bash-completion/bash_completion; PS1='% '";
const ZSH_SETUP: &str = "fpath+=(~/.local/share/zsh/site-functions); autoload compinit; \
    compinit -u; bindkey -e; unsetopt prompt_sp; unset zle_bracketed_paste; PS1='%% '";

/// Types a line and a tab into an interactive shell, and returns the line as it then stands.
const TYPIST: &str = r#"#!/usr/bin/env python3
import os, pty, sys
shell, setup, lines = sys.argv[1].split(), sys.argv[2], sys.argv[3:]
pid, terminal = pty.fork()
if pid == 0:
    os.execvpe(shell[0], shell, {**os.environ, "TERM": "dumb"})
typed = "".join(f"{line}\t\x01printf '<%s>' >> ~/completed \n" for line in lines)
os.write(terminal, f"{setup}; echo RE''ADY\n".encode())
seen = b""
while b"READY" not in seen or not seen.endswith(b"% "):
    seen += os.read(terminal, 4096)
os.write(terminal, f"{typed}exit\n".encode())
try:
    while os.read(terminal, 4096):
        pass
except OSError:
    pass
"#;

#[test]
#[ignore = "needs bash-completion, zsh and python3"]
fn bash_and_zsh_complete_commands_options_titles_and_findings() {
    for (shell, setup) in [("bash --norc", BASH_SETUP), ("zsh -f", ZSH_SETUP)] {
        let world = World::with(&[]).installed();
        world.ok(SCENE);
        world.write("../typist", TYPIST);
        let lines = "'git vow unins' 'git-vow install --hooks c' 'git -C . vow status --j' \
            'git promise rm Log' 'git vow verify --transcript prom' \
            'git vow decide 1' 'git-vow decide 10 acc'";
        world.ok(&format!("timeout 60 ~/typist '{shell}' \"{setup}\" {lines}"));
        let expected = "<git><vow><uninstall><git-vow><install><--hooks><config>\
            <git><-C><.><vow><status><--json><git><promise><rm><Login works>\
            <git><vow><verify><--transcript><promises.yaml>\
            <git><vow><decide><10><git-vow><decide><10><accept>";
        assert_eq!(world.read("../completed"), expected, "{shell}");
    }
}

#[test]
#[ignore = "needs bash-completion, zsh and python3"]
fn a_completed_title_stays_text() {
    let title = "Log $(touch ran) `touch ran`; it's *";
    for (shell, setup) in [("bash --norc", BASH_SETUP), ("zsh -f", ZSH_SETUP)] {
        let mut world = World::with(&[]).installed();
        world.set("TITLE", title);
        world.ok("git promise add \"$TITLE\"");
        world.write("../typist", TYPIST);
        world.ok(&format!("timeout 60 ~/typist '{shell}' \"{setup}\" 'git promise rm Log'"));
        assert_eq!(world.read("../completed"), format!("<git><promise><rm><{title}>"), "{shell}");
        assert!(!world.project.join("ran").exists(), "{shell}");
    }
}

#[test]
#[ignore = "needs fish"]
fn fish_completes_commands_options_titles_and_findings() {
    let world = World::with(&[]).installed();
    world.ok(SCENE);
    for (line, expected) in [
        ("git vow unins", "uninstall"),
        ("git-vow install --hooks c", "config"),
        ("git promise rm Log", "Login works"),
        ("git vow decide ", "10\nall"),
    ] {
        assert_eq!(world.ok(&format!("fish -c 'complete -C \"{line}\"' | cut -f1")), expected);
    }
}

#[test]
#[ignore = "needs script(1)"]
fn a_bare_git_vow_on_a_terminal_asks_its_way_to_an_installation() {
    let world = World::with(&[]);
    let said = world.feed("script -qec 'git vow' /dev/null", "what\nthis\nclaude\nn\ny\n").exits(0);
    assert_holds(&said.stdout, "the answer is `all` or `this`");
    assert_holds(&said.stdout, "git vow uninstall --repo");
    world.ok("git vow install --repo --agent claude --dry-run --exit-code");
    assert_holds(&world.run("script -qec 'git vow' /dev/null").stdout, "Nothing waits");
}

#[test]
#[ignore = "needs script(1)"]
fn the_installer_asks_once_whether_to_share_intents() {
    let install = "script -qec 'git vow install --user --agent claude' /dev/null";
    for (answer, setting) in [("y", "intent"), ("", "")] {
        let world = World::with(&[]);
        world.ok("git vow install --user -y --agent claude; ! git config vow.pushNotes");
        let first = world.feed(install, format!("{answer}\ny\n")).exits(0);
        assert_holds(&first.stdout, "first line of the prompt");
        assert_eq!(world.run("git config --global vow.pushNotes").stdout.trim(), setting);
        assert!(!world.feed(install, "").exits(0).stdout.contains("line of the prompt"));
    }
}
