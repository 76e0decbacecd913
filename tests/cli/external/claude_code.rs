//! The plugin and the status line, in the real Claude Code.

use std::time::{Duration, Instant};

use serde_json::json;

use super::clients::{claude_command, in_private_network};
use super::model::{Act, Model, Protocol};
use crate::support::{World, assert_holds};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
const BREAK: &str = "echo 41 > answer";
const PATIENCE: Duration = Duration::from_secs(240);

/// From a marketplace with only the plugin's files, as a sparse checkout has.
fn with_plugin() -> World {
    let mut world = World::small();
    world.set("CHECKOUT", CHECKOUT);
    world.set("ANTHROPIC_API_KEY", "dummy");
    // Or each command for plugins waits a quarter of a minute for the real one.
    world.set("ANTHROPIC_BASE_URL", Model::serve(Protocol::Messages, Vec::new()).url);
    world.set("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    world.require("command -v claude");
    world.ok(r#"mkdir -p ~/market/integrations; cd "$CHECKOUT"
        cp -R .claude-plugin ~/market; cp -R integrations/claude-code ~/market/integrations; cd ~
        claude plugin marketplace add ./market; claude plugin install git-vow@git-vow"#);
    world
}

/// Returns the model's requests.
fn session(world: &World, folder: &str, steps: Vec<(&'static str, Act)>) -> Vec<String> {
    let model = Model::serve(Protocol::Messages, steps);
    world.ok(&format!("cd {folder}; timeout 240 env {}", claude_command(&model.url, "Go on")));
    model.requests()
}

#[test]
#[ignore = "needs Claude Code, unshare and ip"]
fn the_plugin_alone_gates_sends_back_and_brings_the_skill() {
    if !in_private_network() {
        return;
    }
    let world = with_plugin();
    for part in ["~/market", "~/market/integrations/claude-code"] {
        world.ok(&format!("claude plugin validate --strict {part}"));
    }
    let steps = vec![
        // There is no such remote, so this could do nothing even if it ran.
        ("", Act::Shell("git push --force nowhere main")),
        ("", Act::Shell(BREAK)),
        ("All tests pass", Act::EndTurn),
        ("They do not", Act::EndTurn),
    ];
    let requests = session(&world, ".", steps);
    assert_holds(&requests[0], "git-vow:git-promise");
    assert_holds(&requests[1], "git-vow denied this");
    assert_holds(&requests[3], "wrong answer: 41");
    assert_holds(&world.run("git vow status").stdout, "claude: our plugin is on");
    world.ok("claude plugin disable git-vow@git-vow");
    assert_holds(&world.run("git vow status").stdout, "claude: has no hooks of ours");
}

#[test]
#[ignore = "needs Claude Code, unshare and ip"]
fn beside_the_plugin_each_event_is_handled_once() {
    if !in_private_network() {
        return;
    }
    for (options, folder) in [
        ("--user", "."),
        ("--scope local", "."),
        ("--scope local", "sub"),
        ("--scope local", "../linked"),
        ("--scope project", "."),
        // The client does not load the project's file there, so the plugin has to act.
        ("--scope project", "sub"),
    ] {
        let world = with_plugin();
        world.ok("mkdir sub; git worktree add -q ../linked");
        world.ok(&format!("git vow install -y --agent claude {options}"));
        session(&world, folder, vec![("", Act::Shell("touch once")), ("Done", Act::EndTurn)]);
        let ledger = world.ok("cat ~/.local/share/git-vow/sessions/*.jsonl");
        for event in ["start", "prompt", "call"] {
            let count = ledger.matches(&format!(r#""event":"{event}""#)).count();
            assert_eq!(count, 1, "{event}, with {options} in {folder}: {ledger}");
        }
    }
}

#[test]
#[ignore = "needs Claude Code, tmux, unshare and ip"]
fn the_screen_shows_the_verdict_below_the_users_line_and_a_missing_program() {
    if !in_private_network() {
        return;
    }
    let world = with_plugin();
    world.require("command -v tmux");
    let state = json!({
        "hasCompletedOnboarding": true,
        "customApiKeyResponses": {"approved": ["dummy"]},
        "projects": {world.project.to_str().unwrap(): {"hasTrustDialogAccepted": true}},
    });
    world.write("../.claude.json", &state.to_string());
    {
        let terminal = Terminal::start(&world, "PATH=${PATH#*:}", Vec::new());
        terminal.wait_for("git-vow: the program is not on PATH");
    }

    let mut settings: serde_json::Value =
        serde_json::from_str(&world.read("../.claude/settings.json")).unwrap();
    let own = r#"printf "it's %s" "$(grep -o 'Opus 5')""#;
    settings["statusLine"] = json!({"type": "command", "command": own});
    world.write("../.claude/settings.json", &settings.to_string());
    world.ok("git vow install -y --agent claude");
    let steps = vec![("", Act::Shell("echo 1 > other")), ("All tests pass", Act::EndTurn)];
    let terminal = Terminal::start(&world, "", steps);
    terminal.wait_for("it's Opus 5\ngit-vow: no contradiction found");
    // With no word from the model or the person.
    world.ok(BREAK);
    terminal.wait_for("it's Opus 5\ngit-vow: no contradiction found (stale)");
}

/// The interactive client, in a tmux of its own.
struct Terminal<'a>(&'a World);

impl<'a> Terminal<'a> {
    fn start(world: &'a World, variables: &str, steps: Vec<(&'static str, Act)>) -> Self {
        let model = Model::serve(Protocol::Messages, steps);
        let client = claude_command(&model.url, "Go on").replace(" -p ", " ");
        world.ok(&format!(
            "tmux -S $TMPDIR/tmux new-session -d -x 200 -y 50 env {variables} {client}"
        ));
        Self(world)
    }

    fn wait_for(&self, words: &str) {
        let started = Instant::now();
        loop {
            let screen = self.0.ok("tmux -S $TMPDIR/tmux capture-pane -p");
            let screen = screen.lines().map(str::trim).collect::<Vec<_>>().join("\n");
            if screen.contains(words) {
                return;
            }
            assert!(started.elapsed() < PATIENCE, "no {words:?} in:\n{screen}");
            std::thread::sleep(Duration::from_millis(200));
        }
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        let _ = self.0.run("tmux -S $TMPDIR/tmux kill-server; rm -f $TMPDIR/tmux");
    }
}
