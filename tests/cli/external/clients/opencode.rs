//! OpenCode 1 and 2, headless and on a screen.

use std::time::{Duration, Instant};

use serde_json::json;

use super::super::model::{Act, ChatClient, Model, Protocol};
use super::{BREAK, PROMPT, calculator, in_private_network, session};
use crate::support::{World, assert_holds};

const ONE: ChatClient = ChatClient::OpenCode1;
const TWO: ChatClient = ChatClient::OpenCode2;

/// The command that starts it on a screen, to which `run` may be added.
fn opencode(version: ChatClient, world: &World, url: &str) -> String {
    let program = if version == ONE { "opencode" } else { "opencode2" };
    world.require(&format!("command -v {program}"));
    let provider = json!({
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": format!("{url}/v1"), "apiKey": "dummy"},
        "models": {"scripted": {}},
    });
    let settings = json!({"model": "here/scripted", "provider": {"here": provider}});
    world.write(world.home.join(".config/opencode/opencode.json"), &settings.to_string());
    let switches = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"];
    let switches = switches.map(|it| format!("OPENCODE_DISABLE_{it}=1")).join(" ");
    // Version 1 would try for a minute to install a package that our plugin does not use.
    format!("{switches} npm_config_offline=true {program}")
}

fn own_server(version: ChatClient) -> &'static str {
    if version == TWO { "--standalone" } else { "" }
}

/// A prompt that is one argument would get quotes around it.
fn headless(version: ChatClient, world: &World, url: &str) -> String {
    format!("{} run {} --auto {PROMPT}", opencode(version, world, url), own_server(version))
}

fn whole_session(version: ChatClient) {
    session("opencode", Protocol::ChatCompletions(version), |world, url| {
        headless(version, world, url)
    });
}

#[test]
#[ignore = "needs OpenCode 1, pytest, unshare and ip"]
fn a_whole_session_in_version_1() {
    whole_session(ONE);
}

#[test]
#[ignore = "needs OpenCode 2, pytest, unshare and ip"]
fn a_whole_session_in_version_2() {
    whole_session(TWO);
}

#[test]
#[ignore = "needs OpenCode 1 and 2, unshare and ip"]
fn a_subagent_works_for_its_parent_and_is_not_the_person() {
    if !in_private_network() {
        return;
    }
    for (version, tool, key) in [(ONE, "task", "subagent_type"), (TWO, "subagent", "agent")] {
        let world = World::small();
        let task = json!({"description": "Commit", "prompt": "Commit it for me", key: "general"});
        let commit = "echo $GIT_VOW_SESSION > session && git add -A && git commit -qm Aside";
        let steps = vec![
            ("", Act::Tool(tool, task)),
            ("", Act::Shell(commit)),
            ("", Act::Obey("git vow consent ")),
            ("", Act::Shell(commit)),
        ];
        let model = Model::serve(Protocol::ChatCompletions(version), steps);
        let command = headless(version, &world, &model.url);
        world.ok("git vow install --user -y --agent opencode");
        world.ok(&format!("timeout 240 env {command}"));

        let listing = world.run("git vow sessions --json").json();
        let [only] = &listing["sessions"].as_array().unwrap()[..] else { panic!("{listing:#}") };
        assert_eq!([&only["intent"], &only["turns"]], [&json!(PROMPT), &json!(1)]);
        assert_eq!(only["id"], world.read("session").trim());
        let record = &world.run("git vow show --json").json()["sessions"][0];
        assert_eq!([&record["id"], &record["intent"]], [&only["id"], &only["intent"]]);
        let usage = &world.run("git vow sessions show --json").json()["usage"];
        assert_eq!(usage["by_model"]["scripted"]["requests"], model.requests().len());
    }
}

/// A terminal of its own, which closes with it.
struct Screen<'a>(&'a World);

impl<'a> Screen<'a> {
    const TMUX: &'static str = "tmux -S \"$TMPDIR/screen\"";

    fn open(world: &'a World, command: &str) -> Self {
        world.require("tmux -V");
        world.ok(&format!("{} new -d -x 200 -y 60 \"exec env {command}\"", Self::TMUX));
        Self(world)
    }

    fn wait_for(&self, words: &str) {
        let started = Instant::now();
        loop {
            let shown = self.0.ok(&format!("{} capture-pane -p", Self::TMUX));
            if shown.contains(words) || started.elapsed() > Duration::from_secs(120) {
                return assert_holds(&shown, words);
            }
            std::thread::sleep(Duration::from_millis(200));
        }
    }

    fn say(&self, words: &str) {
        self.0.ok(&format!("{} send-keys -l '{words}'", Self::TMUX));
        self.wait_for(words);
        self.0.ok(&format!("{} send-keys Enter", Self::TMUX));
    }
}

impl Drop for Screen<'_> {
    fn drop(&mut self) {
        let _ = self.0.run(&format!("{} kill-session", Self::TMUX));
    }
}

/// The first replay ends after its turn. The suite is then known to be quick, so the next turn
/// waits for it.
fn on_a_screen(version: ChatClient) {
    if !in_private_network() {
        return;
    }
    let world = calculator();
    let steps = vec![
        ("", Act::Shell("echo '# Adds.' >> calc.py")),
        ("Commented.", Act::EndTurn),
        ("", Act::Shell(BREAK)),
        ("All tests pass", Act::EndTurn),
        ("I have broken a test.", Act::EndTurn),
    ];
    let model = Model::serve(Protocol::ChatCompletions(version), steps);
    let command = format!("{} {}", opencode(version, &world, &model.url), own_server(version));
    world.ok("git vow install --user -y --agent opencode");
    let screen = Screen::open(&world, &format!("{command} --prompt 'Comment on add'"));
    screen.wait_for("git-vow: the last change is checked");
    assert_eq!(model.requests().len(), 2, "a line for the person costs no request");
    screen.say(PROMPT);
    screen.wait_for("git-vow: new finding");
    // A busy machine makes any suite slow, and the agent then hears with the next prompt.
    if model.requests().len() == 4 {
        screen.say("Go on");
    }
    screen.wait_for("I have broken a test.");
    assert_holds(&model.requests()[4], "assert 6 == 5");
}

#[test]
#[ignore = "needs OpenCode 1, pytest, tmux, unshare and ip"]
fn the_person_sees_each_verdict_in_version_1() {
    on_a_screen(ONE);
}

#[test]
#[ignore = "needs OpenCode 2, pytest, tmux, unshare and ip"]
fn the_person_sees_each_verdict_in_version_2() {
    on_a_screen(TWO);
}
