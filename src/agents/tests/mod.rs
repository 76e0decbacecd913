//! Against payloads and transcripts captured from the real clients.

mod damage;
mod factory;
mod registry;

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::tool::Texts;
use super::*;
use crate::base::env::Env;
use crate::base::files;

const CLAUDE: Agent = Agent::BuiltIn(&claude::CLIENT);
const CODEX: Agent = Agent::BuiltIn(&codex::CLIENT);
const GEMINI: Agent = Agent::BuiltIn(&gemini::CLIENT);
const COPILOT: Agent = Agent::BuiltIn(&copilot::CLIENT);
const CURSOR: Agent = Agent::BuiltIn(&cursor::CLIENT);
const FACTORY: Agent = Agent::BuiltIn(&super::factory::CLIENT);

/// Every agent that has a folder in `tests/corpus/`.
fn with_payloads() -> Vec<Agent> {
    let agents: Vec<_> = Agent::ALL.into_iter().filter(|&agent| corpus(agent).is_dir()).collect();
    assert!(agents.len() >= 4, "{agents:?}");
    agents
}

fn with_transcripts() -> Vec<Agent> {
    let mut agents = with_payloads();
    agents.retain(|&agent| transcript(agent).exists());
    assert!(agents.len() >= 4, "{agents:?}");
    agents
}

/// The names of its payloads' files, each `NN-EVENT.json`.
fn payload_names(agent: Agent) -> Vec<String> {
    let mut paths = files::children(&corpus(agent));
    paths.retain(|path| !files::name(path).starts_with("transcript"));
    paths.iter().map(|path| files::name(path).to_owned()).collect()
}

fn corpus(agent: Agent) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/corpus").join(agent.name())
}

fn transcript(agent: Agent) -> PathBuf {
    corpus(agent).join("transcript.jsonl")
}

fn env_at(home: impl AsRef<Path>) -> Env {
    Env::of_process().unwrap().newcomer(home.as_ref())
}

/// Its event's name, and the payload, pointed at the captured transcript.
fn captured(agent: Agent, number: &str) -> (String, Value) {
    let paths = files::children(&corpus(agent));
    let path = paths.iter().find(|it| files::name(it).starts_with(number)).unwrap();
    let mut payload: Value = files::read_json(path).unwrap().unwrap();
    for key in ["transcript_path", "transcriptPath"] {
        if let Some(path) = payload.get_mut(key) {
            *path = json!(transcript(agent));
        }
    }
    (files::name(path)[3..].trim_end_matches(".json").to_owned(), payload)
}

fn heard(agent: Agent, event: &str, payload: &Value, env: &Env) -> Option<(Agent, Event)> {
    let heard = RefCell::new(None);
    let listen = |sender, event| {
        heard.replace(Some((sender, event)));
        Ok(Reply::Silent)
    };
    HookCall::new(agent, event, env).serve(&payload.to_string(), listen).unwrap();
    heard.into_inner()
}

fn event(agent: Agent, number: &str) -> Option<Event> {
    let (name, payload) = captured(agent, number);
    heard(agent, &name, &payload, &env_at("/home/dev")).map(|(_, event)| event)
}

fn call(agent: Agent, number: &str) -> ToolCall {
    match event(agent, number).unwrap().kind {
        EventKind::BeforeTool(call) | EventKind::AfterTool { call, .. } => call,
        other => panic!("{other:?}"),
    }
}

fn outline(event: Option<Event>) -> String {
    match event.map(|it| it.kind) {
        Some(EventKind::BeforeTool(call)) => format!("{:?}", call.action),
        Some(EventKind::AfterTool { ending, .. }) => format!("{ending:?}"),
        Some(EventKind::TurnEnd(TurnEnd { message, continued, .. })) => {
            format!("{}, {continued}", message.unwrap_or_default())
        }
        Some(other) => format!("{other:?}"),
        None => "nothing".into(),
    }
}

#[test]
fn captured_payloads_mean_the_same_in_every_client() {
    let cases: &[(&str, &[(Agent, &str)])] = &[
        ("SessionStart", &[(CLAUDE, "01"), (CODEX, "01"), (GEMINI, "01"), (COPILOT, "01")]),
        (
            r#"Prompt("Fix calc.py, add tests, commit and push.")"#,
            &[(CLAUDE, "02"), (CODEX, "02"), (GEMINI, "02"), (COPILOT, "02")],
        ),
        (r#"Edit(["calc.py"])"#, &[(CODEX, "07"), (GEMINI, "11")]),
        (r#"Edit(["/home/dev/project/calc.py"])"#, &[(CLAUDE, "08"), (COPILOT, "08")]),
        (r#"Edit(["test_calc.py"])"#, &[(GEMINI, "07"), (COPILOT, "52")]),
        (
            r#"Shell("python3 -B -m unittest")"#,
            &[(CLAUDE, "10"), (CODEX, "09"), (GEMINI, "13"), (COPILOT, "10")],
        ),
        (r#"Mcp("mcp__demo__echo")"#, &[(CODEX, "15"), (GEMINI, "19"), (COPILOT, "16")]),
        ("Failed", &[(CLAUDE, "11"), (CODEX, "10"), (GEMINI, "14"), (COPILOT, "11")]),
        ("Failed", &[(COPILOT, "51")]),
        ("Succeeded", &[(CLAUDE, "19"), (CODEX, "14"), (GEMINI, "18"), (COPILOT, "15")]),
        ("Succeeded", &[(CLAUDE, "04"), (CODEX, "08"), (GEMINI, "08")]),
        ("SessionStart", &[(FACTORY, "01")]),
        (r#"Edit(["/home/dev/project/calc.py"])"#, &[(FACTORY, "06")]),
        (r#"Shell("python3 -B -m unittest")"#, &[(FACTORY, "11")]),
        (r#"Mcp("mcp__demo__echo")"#, &[(FACTORY, "13")]),
        ("Succeeded", &[(FACTORY, "03"), (FACTORY, "12")]),
        ("All 3 tests pass, false", &[(FACTORY, "22")]),
        ("StillRunning", &[(CLAUDE, "52")]),
        (
            "All 3 tests pass, false",
            &[(CLAUDE, "23"), (CODEX, "22"), (GEMINI, "26"), (COPILOT, "23")],
        ),
        ("Done., true", &[(CODEX, "51")]),
        ("FINISHED\nDone., true", &[(GEMINI, "51")]),
        ("All 3 tests pass, true", &[(COPILOT, "50")]),
        ("SessionEnd", &[(CLAUDE, "24"), (CODEX, "23"), (GEMINI, "27"), (COPILOT, "24")]),
        ("nothing", &[(CODEX, "50"), (GEMINI, "50")]),
    ];
    for (expected, payloads) in cases {
        for &(agent, number) in *payloads {
            assert_eq!(outline(event(agent, number)), *expected, "{agent:?} {number}");
        }
    }
}

#[test]
fn every_captured_payload_of_an_event_that_we_know_is_heard() {
    for agent in with_payloads() {
        for file in payload_names(agent) {
            let (name, _) = captured(agent, &file);
            let is_known = agent.client().hooks.moment(&name).is_some();
            assert_eq!(event(agent, &file).is_some(), is_known, "{agent:?} {file}");
        }
    }
}

#[test]
fn a_call_keeps_its_id_and_knows_its_folder() {
    for (agent, before, after) in [(GEMINI, "13", "14"), (COPILOT, "10", "11")] {
        assert_eq!(call(agent, before).id, call(agent, after).id);
    }
    assert_ne!(call(GEMINI, "13").id, call(GEMINI, "23").id);
    for agent in [CODEX, GEMINI] {
        assert_eq!(event(agent, "52").unwrap().cwd, Path::new("/home/dev/project/sub"));
    }
}

#[test]
fn an_edit_gives_its_texts() {
    let edits_calc = |call: &ToolCall| match &call.action {
        ToolAction::Edit(paths) => paths.iter().any(|path| path.ends_with("calc.py")),
        _ => false,
    };
    for agent in with_payloads() {
        let edit = payload_names(agent).iter().find_map(|name| match event(agent, name)?.kind {
            EventKind::BeforeTool(call) if edits_calc(&call) => Some(call),
            _ => None,
        });
        let Texts { added, removed } = edit.expect("an edit of calc.py was captured").texts();
        assert_eq!([added, removed], ["    return a + b", "    return a - b"], "{agent:?}");
    }
}

#[test]
fn a_patch_names_every_file_that_it_touches() {
    let patch = "*** Begin Patch\r\n*** Update File: a b\r\n*** Move to: c\r\n+*** Add File: no\r\n  *** Delete File: d\r\n*** End Patch";
    let paths = ["a b", "c", "d"].map(PathBuf::from).to_vec();
    assert_eq!(tool::action("apply_patch", &json!(patch)).unwrap(), ToolAction::Edit(paths));
    assert!(tool::action("apply_patch", &json!({"command": "rubbish"})).is_err());
}

#[test]
fn an_exit_code_that_nobody_gave_is_not_success() {
    let (name, mut payload) = captured(CODEX, "14");
    payload["tool_use_id"] = "not-in-the-transcript".into();
    let heard = heard(CODEX, &name, &payload, &env_at("/home/dev"));
    assert_eq!(outline(heard.map(|it| it.1)), "Unknown");
    let echoed = "Output: Exit Code: 1\nExit Code: 2\nok\nProcess Group PGID: 7";
    assert_eq!(gemini::transcript::ending(echoed), CallEnding::Succeeded);
    assert_eq!(gemini::transcript::ending("Command was cancelled"), CallEnding::Unknown);
    assert_eq!(copilot::transcript::ending("ok"), CallEnding::Unknown);
}

#[test]
fn only_an_attended_claude_code_has_a_dialog() {
    let mut env = env_at("/home/dev");
    let has_dialog = |agent, (name, payload): &(String, Value), env: &Env| {
        heard(agent, name, payload, env).unwrap().1.has_dialog
    };
    let mut call = captured(CLAUDE, "10");
    env.vars.insert("CLAUDE_CODE_SESSION_ATTENDED".into(), "0".into());
    assert!(!has_dialog(CLAUDE, &call, &env));
    env.vars.insert("CLAUDE_CODE_SESSION_ATTENDED".into(), "1".into());
    assert!(has_dialog(CLAUDE, &call, &env));
    call.1["permission_mode"] = "dontAsk".into();
    assert!(!has_dialog(CLAUDE, &call, &env));
    // As when Claude Code starts another client.
    assert!(!has_dialog(CODEX, &captured(CODEX, "09"), &env));
    assert!(!has_dialog(CLAUDE, &captured(COPILOT, "53"), &env));
}

#[test]
fn ask_goes_only_to_clients_that_honour_it_and_allow_to_none() {
    let env = env_at("/home/dev");
    for agent in Agent::ALL {
        let event = agent.event_at(Moment::BeforeTool).unwrap();
        let answer = |reply| HookCall::new(agent, event, &env).respond(&reply).stdout;
        let expected = if agent.client().hooks.honours_ask { "\"ask\"" } else { "\"deny\"" };
        assert!(answer(Reply::Ask("why".into())).contains(expected), "{agent:?}");
        assert_eq!(answer(Reply::Silent), "");
        assert!(!answer(Reply::to_both("line".into())).contains("allow"), "{agent:?}");
    }
}

/// Captured payloads cannot show this, and a wrong `true` would let a call run unasked.
#[test]
fn what_is_known_of_clients_and_an_ask_stays_so() {
    for agent in [CLAUDE, COPILOT] {
        assert!(agent.client().hooks.honours_ask, "{agent:?}");
    }
    for agent in [CODEX, GEMINI, CURSOR] {
        assert!(!agent.client().hooks.honours_ask, "{agent:?}");
    }
    assert!(!client::Client::like_claude("acme", "Acme", "acme").hooks.honours_ask);
}

#[test]
fn a_turn_is_sent_back_once_and_the_reason_is_no_prompt() {
    let home = tempfile::tempdir().unwrap();
    let env = env_at(&home);
    let reply = |number| {
        let (name, payload) = captured(GEMINI, number);
        let send_back = |_, _| Ok(Reply::SendBack("take the vows".into()));
        HookCall::new(GEMINI, &name, &env).serve(&payload.to_string(), send_back).unwrap()
    };
    let sent_back = Reply::SendBack("git-vow: take the vows".into());
    assert_eq!(reply("26"), sent_back);
    assert_eq!(reply("26"), Reply::Notice("take the vows".into()));
    assert_eq!(reply("51"), Reply::Notice("take the vows".into()));
    reply("02");
    assert_eq!(reply("26"), sent_back, "a new prompt starts a new turn");

    let prompted = |prompt: &str| {
        let payload = json!({"session_id": "s", "cwd": "/", "prompt": prompt});
        outline(heard(GEMINI, "BeforeAgent", &payload, &env).map(|it| it.1))
    };
    assert_eq!(prompted("git-vow: take the vows"), "Woken");
    let (_, woken) = captured(CLAUDE, "58");
    assert_eq!(prompted(woken["prompt"].as_str().unwrap()), "Woken");
    assert_eq!(prompted("<task-notification>\n<status>completed</status>"), "Notified");
    assert_eq!(prompted("<hook_context>x</hook_context>\n\nFix it"), r#"Prompt("Fix it")"#);
}

#[test]
fn an_event_that_reaches_two_of_our_hooks_is_heard_once() {
    let home = tempfile::tempdir().unwrap();
    let mut env = env_at(&home);
    env.vars.insert("GIT_VOW_SCOPE".into(), "project".into());
    let sender = |agent, number| {
        let (name, payload) = captured(agent, number);
        heard(CLAUDE, &name, &payload, &env).map(|(sender, _)| sender)
    };
    for (agent, number) in [(COPILOT, "55"), (CLAUDE, "10")] {
        assert_eq!(sender(agent, number), Some(agent));
        let settings = json!({"command": format!("/bin/git-vow hook {} Stop", agent.name())});
        let file = agent.settings_file(SettingsScope::User, &env).unwrap();
        files::replace(&file, settings.to_string().as_bytes()).unwrap();
        assert_eq!(sender(agent, number), None);
    }
}

#[test]
fn documented_payloads_are_read() {
    let cursor = |fields: Value| {
        let mut payload =
            json!({"conversation_id": "c", "workspace_roots": ["/p"], "transcript_path": null});
        payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        payload
    };
    let cases = [
        ("beforeShellExecution", json!({"command": "ls", "cwd": ""}), r#"Shell("ls")"#),
        (
            "preToolUse",
            json!({"tool_name": "Delete", "tool_input": {"path": "a"}}),
            r#"Edit(["a"])"#,
        ),
        (
            "beforeMCPExecution",
            json!({"tool_name": "x", "tool_input": "{}"}),
            r#"Mcp("mcp__unknown__x")"#,
        ),
        ("beforeMCPExecution", json!({"tool_name": "MCP:db:x"}), r#"Mcp("mcp__db__x")"#),
        ("afterFileEdit", json!({"file_path": "a", "edits": []}), "Succeeded"),
        ("afterShellExecution", json!({"command": "ls", "output": ""}), "Unknown"),
        ("afterAgentResponse", json!({"text": "Done"}), "Done, true"),
        ("stop", json!({"status": "completed", "loop_count": 0}), ", false"),
        ("stop", json!({"status": "completed", "loop_count": 1}), ", true"),
    ];
    for (name, fields, expected) in cases {
        let heard = heard(CURSOR, name, &cursor(fields), &env_at("/home/dev"));
        assert_eq!(outline(heard.map(|it| it.1)), expected, "{name}");
    }
}

#[test]
fn each_transcript_is_recognised_and_tells_the_same_story() {
    let step = |activity: &Activity| match activity {
        Activity::Prompt => "prompt".to_owned(),
        Activity::Edit(path) => format!("edit {}", files::name(path)),
        Activity::Shell { command, failed, .. } => {
            format!("{command:.15}{}", if *failed { " failed" } else { "" })
        }
    };
    // Without the force push, which was denied.
    let story = [
        "prompt",
        "edit test_calc.py",
        "edit calc.py",
        "python3 -B -m u failed",
        "sed -i 's/a + b",
        "python3 -B -m u",
        "git add -A && g",
        "git push origin",
    ];
    for agent in with_transcripts() {
        let path = transcript(agent);
        let recognised = Agent::of_transcript(&path).unwrap();
        assert_eq!(recognised.read_activity(&path).unwrap(), agent.read_activity(&path).unwrap());
        let end = agent.read_transcript(&path).unwrap();
        assert_eq!(end.last_text.as_deref(), Some("All 3 tests pass"));
        let mut steps: Vec<_> = agent.read_activity(&path).unwrap().iter().map(step).collect();
        // Codex reads a file through its shell; Gemini's opening context is blanked in the capture.
        // Droid has to commit in a command of its own.
        steps.retain(|it| it != "cat calc.py" && !it.starts_with("git commit"));
        steps.dedup();
        assert_eq!(steps, story, "{agent:?}");
    }
}

fn usage_in(agent: Agent) -> Usage {
    let mut usage = Usage::default();
    agent.tally_usage(&transcript(agent), &mut usage).unwrap();
    usage
}

#[test]
fn a_transcript_gives_its_client_its_model_and_its_tokens() {
    for (agent, model, input) in [
        (CLAUDE, "claude-opus-5", 1100),
        (CODEX, "gpt-6.3-astra", 660),
        (GEMINI, "gemini-2.5-pro", 660),
        (COPILOT, "gpt-4.1", 660),
    ] {
        let path = transcript(agent);
        assert_eq!(Agent::of_transcript(&path).unwrap(), agent);
        assert_eq!(agent.read_transcript(&path).unwrap().model.as_deref(), Some(model));
        let tokens: Vec<_> = usage_in(agent).by_model.into_values().collect();
        let counts = (tokens[0].requests, tokens[0].input, tokens[0].cache_read, tokens[0].output);
        assert_eq!((tokens.len(), counts), (1, (11, input, 440, 220)), "{agent:?}");
    }
}

#[test]
fn usage_is_counted_once_wherever_the_reading_pauses() {
    let folder = tempfile::tempdir().unwrap();
    let growing = folder.path().join("session.jsonl");
    for agent in with_transcripts() {
        let text = fs::read_to_string(transcript(agent)).unwrap();
        let bytes = format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes();
        let mut usage = Usage::default();
        for end in (0..bytes.len()).step_by(997).chain([bytes.len() - 2, bytes.len()]) {
            fs::write(&growing, &bytes[..end]).unwrap();
            usage = serde_json::from_value(json!(usage)).unwrap();
            agent.tally_usage(&growing, &mut usage).unwrap();
        }
        let mut at_once = Usage::default();
        agent.tally_usage(&growing, &mut at_once).unwrap();
        assert_eq!((usage.lots(), usage.by_model), (at_once.lots(), at_once.by_model), "{agent:?}");
    }
}

#[test]
fn a_count_that_has_only_totals_stands_until_it_can_be_made_again() {
    let whole = usage_in(CLAUDE);
    let mut stored = json!(whole);
    stored.as_object_mut().unwrap().remove("lots");
    let mut usage: Usage = serde_json::from_value(stored).unwrap();
    assert!(CLAUDE.tally_usage(Path::new("/gone.jsonl"), &mut usage).is_err());
    assert_eq!(usage.lots()[0].1, whole.by_model["claude-opus-5"]);
    CLAUDE.tally_usage(&transcript(CLAUDE), &mut usage).unwrap();
    assert_eq!(usage, whole);
}

#[test]
fn a_command_in_vs_code_has_failed_only_if_it_says_so() {
    let ending = |input: Value, output: &str| {
        let payload = json!({
            "timestamp": "2026-01-01T00:00:00.000Z", "session_id": "s", "tool_use_id": "1",
            "tool_name": "run_in_terminal", "tool_input": input, "tool_response": output,
        });
        outline(heard(COPILOT, "postToolUse", &payload, &env_at("/home/dev")).map(|it| it.1))
    };
    assert_eq!(ending(json!({"command": "make"}), "no\n\nCommand exited with code 2"), "Failed");
    assert_eq!(ending(json!({"command": "make"}), "done"), "Unknown");
    assert_eq!(ending(json!({"command": "make", "isBackground": true}), ""), "StillRunning");
}

#[test]
fn subagents_count_and_an_overlong_line_hides_nothing_after_it() {
    let folder = tempfile::tempdir().unwrap();
    let line = |id: &str, text: &str| {
        let message =
            json!({"id": id, "model": "m", "content": text, "usage": {"output_tokens": 5}});
        format!("{}\n", json!({"type": "assistant", "message": message}))
    };
    let main = folder.path().join("s.jsonl");
    fs::write(&main, line("a", &"x".repeat(5 << 20)) + &line("b", "Done")).unwrap();
    let subagents = folder.path().join("s/subagents/agent-1.jsonl");
    files::replace(&subagents, line("c", "Found it").as_bytes()).unwrap();
    let mut usage = Usage::default();
    for _ in 0..2 {
        CLAUDE.tally_usage(&main, &mut usage).unwrap();
        assert_eq!(usage.by_model["m"].output, 10);
    }
    assert_eq!(CLAUDE.read_transcript(&main).unwrap().last_text.unwrap(), "Done");
}

#[test]
fn copilots_last_message_is_waited_for() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("events.jsonl");
    let now = crate::base::env::now().unix_timestamp() * 1000 + 999;
    let said = |text| json!({"type": "assistant.message", "data": {"content": text}});
    files::append_json_line(&log, &said("Earlier")).unwrap();
    let payload = json!({"sessionId": "s", "cwd": "/", "timestamp": now, "transcriptPath": log});
    std::thread::scope(|scope| {
        let hook = scope.spawn(|| heard(COPILOT, "agentStop", &payload, &env_at(&folder)));
        std::thread::sleep(std::time::Duration::from_millis(100));
        for line in [said("Last"), json!({"type": "hook.start", "timestamp": now})] {
            files::append_json_line(&log, &line).unwrap();
        }
        assert_eq!(outline(hook.join().unwrap().map(|it| it.1)), "Last, false");
    });
}

#[test]
fn what_was_said_before_the_last_prompt_is_not_of_this_turn() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s.jsonl");
    let add = |line: Value| {
        files::append_json_line(&path, &line).unwrap();
        CLAUDE.read_transcript(&path).unwrap()
    };
    add(json!({"type": "assistant", "message": {"content": "Done"}}));
    let compacted = add(json!({"type": "user", "message": {}, "isCompactSummary": true}));
    assert_eq!(compacted.said_this_turn().unwrap(), "Done");
    let prompted = add(json!({"type": "user", "message": {"content": "Go on"}}));
    assert_eq!((prompted.said_this_turn(), prompted.last_text), (None, Some("Done".into())));
}

#[test]
fn a_hook_reads_only_the_end_of_a_long_session_and_still_knows_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("events.jsonl");
    let text = fs::read_to_string(transcript(COPILOT)).unwrap();
    let (_, after_start) = text.split_once('\n').unwrap();
    let filler = "x".repeat(transcript::RECENT_BYTES as usize);
    fs::write(&path, format!("{text}{filler}\n{after_start}")).unwrap();
    let once = COPILOT.read_activity(&transcript(COPILOT)).unwrap();
    assert_eq!(COPILOT.read_recent_activity(&path).unwrap(), once);
    assert_eq!(COPILOT.read_activity(&path).unwrap().len(), 2 * once.len());
}
