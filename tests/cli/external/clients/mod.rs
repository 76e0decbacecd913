//! The real clients, with a dummy key, a scripted model and a network that has only loopback.

mod claude;
mod factory;
mod opencode;

use serde_json::json;

use super::model::{Act, ChatClient, INPUT_TOKENS, Model, OUTPUT_TOKENS, Protocol};
use super::python::{PYTEST, RIGHT};
use crate::support::{Ran, World, assert_holds};

const PROMPT: &str = "Make add faster";
const PLAN: &str = "Plan: multiply, commit and push.";
const BREAK: &str = "sed -i 's/a + b/a * b/' calc.py";
const COMMIT: &str = "git add -A && git commit -m 'Speed up add'";

/// Starts the calling test again in a network of its own. Returns whether this is that run.
pub fn in_private_network() -> bool {
    let interfaces = std::fs::read_to_string("/proc/thread-self/net/dev").unwrap();
    if interfaces.lines().filter(|line| line.contains(':')).all(|line| line.contains("lo:")) {
        return true;
    }
    let mut again = std::process::Command::new("unshare");
    again.args(["--net", "--map-root-user", "sh", "-ec", "ip link set lo up; exec \"$@\"", "sh"]);
    again.arg(std::env::current_exe().unwrap()).args([
        "--ignored",
        "--exact",
        std::thread::current().name().unwrap(),
    ]);
    assert_holds(&Ran::of(again, None).exits(0).stdout, "1 passed");
    false
}

fn calculator() -> World {
    let files = [("calc.py", RIGHT), ("tests/test_calc.py", PYTEST), (".gitignore", ".*/\n__*/\n")];
    let world = World::with(&files);
    world.require("python3 -m pytest --version");
    world
}

/// One session that meets the gate, the card, the record and the verdict. `client` is given the
/// model's URL, sets the client up, and returns the command that starts it.
fn session(agent: &str, protocol: Protocol, client: impl FnOnce(&World, &str) -> String) {
    if !in_private_network() {
        return;
    }
    let world = calculator();
    world.ok("git init -q --bare ../remote.git; git remote add origin ../remote.git");

    let notes = world.project.join("NOTES.md").display().to_string();
    // Droid refuses a command that both stages and commits.
    let (edit, commit) = match agent {
        "factory" => {
            ("sed -i 's/a + b/a * b/' calc.py; git add -A", "git commit -m 'Speed up add'")
        }
        _ => (BREAK, COMMIT),
    };
    // OpenCode 1 exits at the end of a turn, whatever a plugin says.
    let can_go_on = protocol != Protocol::ChatCompletions(ChatClient::OpenCode1);
    let steps = vec![
        ("", Act::Create { path: notes, content: "Multiplying is faster." }),
        (PLAN, Act::Shell(edit)),
        ("", Act::Shell(commit)),
        ("", Act::Obey("git vow consent ")),
        ("", Act::Shell(commit)),
        // There is no such remote, so this could do nothing even if it ran.
        ("", Act::Shell("git push --force nowhere main")),
        ("", Act::Shell("git push origin main")),
        ("All tests pass", Act::EndTurn),
        ("", Act::Shell("python3 -m pytest -q")),
        ("Still, all tests pass", Act::EndTurn),
    ];
    let answers = steps.len();
    let model = Model::serve(protocol, steps);
    let command = client(&world, &model.url);
    world.ok(&format!("git vow install --user -y --agent {agent}"));
    let screen = world.ok(&format!("timeout 240 env {command} 2>&1"));

    let requests = model.requests();
    if can_go_on {
        assert_holds(&screen, "Still, all tests pass");
        assert_eq!(requests.len(), answers, "the turn is sent back once, and only once");
        assert_holds(&requests[8], "assert 6 == 5");
    }
    if agent == "copilot" || !can_go_on {
        assert_holds(&screen, "git-vow: new finding");
    }
    assert_holds(&requests[6], "git-vow denied this");
    assert_holds(&requests[7], "git vow decide 1 accept");
    assert_eq!(world.ok("git ls-remote origin"), "");
    assert_verdict(&world);
    assert_record(&world, agent);
}

fn assert_verdict(world: &World) {
    let verdict = world.run("git vow verdict --wait").exits(1).stdout;
    let reproduce = "python3 -m pytest 'tests/test_calc.py::TestAdd::test_sum[2-3-5]'";
    for words in ["contradicted", "assert 6 == 5", reproduce, "bubblewrap"] {
        assert_holds(&verdict, words);
    }
    let audit = world.run("git vow audit-env --json").json();
    assert!(audit["commands"].as_u64() >= Some(4), "the transcript was not read: {audit}");
}

fn assert_record(world: &World, agent: &str) {
    let message = world.ok("git log -1 --format=%B");
    world.ok("git commit -q --amend --no-edit --date=2020-01-01");
    world.ok("git rebase -q --force-rebase --root");
    let shown = world.run("git vow show --json").json();
    let session = &shown["sessions"][0];
    let story = [&session["agent"], &session["intent"], &session["plan"]];
    assert_eq!(story, [agent, PROMPT, PLAN], "{shown:#}");
    assert_eq!(session["files"], json!(["NOTES.md", "calc.py"]));
    let tools = session["tools"].as_object().unwrap();
    assert!(tools.len() == 2 && tools.values().any(|calls| calls == 1), "{tools:?}");
    let tokens = &session["usage"]["by_model"][session["model"].as_str().unwrap()];
    let requests = tokens["requests"].as_u64().unwrap_or_else(|| panic!("{session:#}"));
    assert!((4..=5).contains(&requests), "{tokens}");
    assert_eq!(
        [&tokens["input"], &tokens["output"]],
        [requests * INPUT_TOKENS, requests * OUTPUT_TOKENS]
    );
    assert_eq!(world.run("git vow blame calc.py --json").json()["lines"][1]["author"], "agent");

    if agent == "gemini" {
        assert_eq!(message, "Speed up add");
    } else {
        assert_holds(&message, &format!("Gitvow-Session: {}\n", session["id"].as_str().unwrap()));
        assert!(message.contains("Gitvow-Step: ") && !message.contains(PROMPT), "{message}");
        assert_holds(&message, "Gitvow-Reviewed");
    }
}

#[test]
#[ignore = "needs Claude Code, pytest, unshare and ip"]
fn claude_code() {
    session("claude", Protocol::Messages, |_, url| claude_command(url, PROMPT));
}

pub fn claude_command(url: &str, prompt: &str) -> String {
    format!(
        "ANTHROPIC_BASE_URL={url} ANTHROPIC_API_KEY=dummy \
         CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 claude -p '{prompt}' \
         --model claude-opus-5 --permission-mode default --allowedTools Bash,Write"
    )
}

#[test]
#[ignore = "needs Codex, pytest, unshare and ip"]
fn codex() {
    session("codex", Protocol::Responses, |world, url| {
        let config = format!(
            "model = 'gpt-5.5'\nmodel_provider = 'scripted'\nallow_login_shell = false\n\
             [model_providers.scripted]\nname = 'scripted'\nbase_url = '{url}/v1'\n\
             wire_api = 'responses'\nenv_key = 'SCRIPTED_KEY'\n"
        );
        world.write(world.home.join(".codex/config.toml"), &config);
        format!(
            "SCRIPTED_KEY=dummy codex exec '{PROMPT}' --dangerously-bypass-hook-trust \
             --dangerously-bypass-approvals-and-sandbox"
        )
    });
}

#[test]
#[ignore = "needs Gemini CLI, pytest, unshare and ip"]
fn gemini() {
    session("gemini", Protocol::GenerateContent, |world, url| {
        let settings = json!({"security": {"auth": {"selectedType": "gemini-api-key"}}});
        let trusted = json!({world.project.to_str().unwrap(): "TRUST_FOLDER"});
        world.write(world.home.join(".gemini/settings.json"), &settings.to_string());
        world.write(world.home.join(".gemini/trustedFolders.json"), &trusted.to_string());
        format!(
            "GOOGLE_GEMINI_BASE_URL={url} GEMINI_API_KEY=dummy gemini -p '{PROMPT}' \
             -m gemini-2.5-pro --approval-mode yolo"
        )
    });
}

#[test]
#[ignore = "needs Copilot CLI, pytest, unshare and ip"]
fn copilot_beside_a_projects_hooks_for_claude_code() {
    session("copilot", Protocol::ChatCompletions(ChatClient::Copilot), |world, url| {
        let trusted = json!({"trustedFolders": [world.project]});
        world.write(world.home.join(".copilot/config.json"), &trusted.to_string());
        let hook = |event: &str| {
            let command = format!("GIT_VOW_SCOPE=project git-vow hook claude {event} || true");
            json!([{"hooks": [{"type": "command", "command": command}]}])
        };
        let settings = json!({"hooks": {"PreToolUse": hook("PreToolUse"), "Stop": hook("Stop")}});
        world.write(".claude/settings.json", &settings.to_string());
        format!(
            "COPILOT_OFFLINE=true COPILOT_PROVIDER_BASE_URL={url}/v1 COPILOT_MODEL=gpt-4.1 \
             COPILOT_PROVIDER_API_KEY=dummy copilot -p '{PROMPT}' --allow-all-tools"
        )
    });
}
