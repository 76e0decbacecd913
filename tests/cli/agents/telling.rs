//! How a verdict reaches the person in the two clients that no test can start: Cursor, by its
//! documentation, and Copilot in VS Code, by its source.

use serde_json::{Value, json};

use crate::support::{Ran, World, assert_holds};

/// Its test passes while `answer` holds 42.
fn project() -> World {
    let world = World::small();
    world.configure(json!({"verify": {"commands": {"test": "grep -q 42 answer"}}}));
    world
}

fn with(mut payload: Value, fields: Value) -> String {
    payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    payload.to_string()
}

/// Runs the command that `install` wrote.
fn cursor(world: &World, event: &str, fields: Value) -> Ran {
    let envelope = json!({
        "conversation_id": "c", "cursor_version": "3", "workspace_roots": [world.project],
        "transcript_path": world.home.join("c.jsonl"),
    });
    let settings: Value = world.read(world.home.join(".cursor/hooks.json")).parse().unwrap();
    world.feed(settings["hooks"][event][0]["command"].as_str().unwrap(), with(envelope, fields))
}

fn shell(tool: &str, command: &str) -> Value {
    json!({"tool_name": tool, "tool_input": {"command": command}, "tool_use_id": command})
}

fn cursor_runs(world: &World, command: &str) -> Value {
    let _ = cursor(world, "preToolUse", shell("Shell", command)).exits(1);
    world.ok(command);
    cursor(world, "postToolUse", shell("Shell", command)).exits(0).json()
}

#[test]
fn cursor_never_gets_an_empty_success_or_an_allow() {
    let world = World::small();
    world.ok("git vow install -y --agent cursor --agent claude");
    let passed = cursor(&world, "preToolUse", shell("Shell", "ls")).exits(1);
    assert_eq!([passed.stdout, passed.stderr], ["", ""]);
    let denied = cursor(&world, "preToolUse", shell("Shell", "git push --force")).exits(0);
    assert_eq!(denied.json()["permission"], "deny");
    let prompt = cursor(&world, "beforeSubmitPrompt", json!({"prompt": "Go"})).exits(0);
    assert_eq!(prompt.json(), json!({"continue": true}));
    for event in ["sessionStart", "afterAgentResponse", "stop", "sessionEnd"] {
        assert_eq!(cursor(&world, event, json!({})).exits(0).json(), json!({}), "{event}");
    }
    // It runs Claude Code's hooks as well.
    let envelope = json!({"conversation_id": "c", "cursor_version": "3", "cwd": world.project});
    let twice = world.feed("git-vow hook claude PreToolUse", with(envelope, shell("Shell", "ls")));
    assert_eq!(twice.exits(1).stdout, "");
}

#[test]
fn cursors_line_waits_for_an_answer_that_the_agent_reads() {
    let world = project();
    world.ok("git vow install -y --agent cursor");
    let prompt = || cursor(&world, "beforeSubmitPrompt", json!({"prompt": "Add a note"})).json();
    prompt();
    cursor_runs(&world, "echo more >> answer");
    let _ = cursor(&world, "stop", json!({"status": "completed", "loop_count": 0})).exits(0);
    let _ = world.run("git vow verdict --wait");
    assert_eq!(prompt(), json!({"continue": true}));
    let told = cursor_runs(&world, "ls");
    assert_holds(&told["additional_context"], "Quote it in your next message:\\ngit-vow: ");
    assert_eq!(cursor_runs(&world, "pwd"), json!({}));
}

#[test]
fn a_headless_cursor_has_its_prompt_and_its_claims_from_the_transcript() {
    let world = project();
    world.ok("git vow install -y --agent cursor");
    let line = |role, text| json!({"role": role, "message": {"content": [{"text": text}]}});
    let asked = line("user", "<user_query>\nChange the answer\n</user_query>");
    world.write(world.home.join("c.jsonl"), &format!("{asked}\n"));
    cursor_runs(&world, "echo 43 > answer");
    cursor_runs(&world, "ls");
    let said = line("assistant", "All tests pass");
    world.write(world.home.join("c.jsonl"), &format!("{asked}\n{said}\n"));
    let _ = cursor(&world, "sessionEnd", json!({"reason": "completed"})).exits(0);
    let verdict = world.run("git vow verdict --wait").exits(1).stdout;
    assert_holds(&verdict, "All tests pass");
    let session = world.run("git vow sessions show --json").json();
    assert_eq!([&session["intent"], &session["turns"]], [&json!("Change the answer"), &json!(1)]);
}

#[test]
fn vs_code_shows_the_line_and_is_sent_back_through_either_clients_hooks() {
    for (hook, events) in [
        ("claude", ["UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"]),
        ("copilot", ["userPromptSubmitted", "preToolUse", "postToolUse", "agentStop"]),
    ] {
        let world = project();
        let log = world.home.join("transcripts/s.jsonl");
        let [prompt, before, after, stop] = events;
        let send = |event: &str, fields: Value| {
            let envelope = json!({
                "timestamp": "2026-01-01T00:00:00.000Z", "session_id": "s", "transcript_path": log,
                "cwd": world.project,
            });
            let ran = world.feed(&format!("git-vow hook {hook} {event}"), with(envelope, fields));
            // It reads all that is printed as one object.
            if ran.stdout.is_empty() { Value::Null } else { ran.json() }
        };
        send(prompt, json!({"prompt": "Change the answer"}));
        let call = shell("run_in_terminal", "echo 43 > answer");
        send(before, call.clone());
        world.ok("echo 43 > answer");
        send(after, call);
        let said = json!({"type": "assistant.message", "data": {"content": "All tests pass"}});
        world.write(&log, &format!("{said}\n"));
        // Whether the replay is over by the first is a matter of time.
        let first = send(stop, json!({"stop_hook_active": false}));
        let _ = world.run("git vow verdict --wait");
        let second = send(stop, json!({"stop_hook_active": false}));
        let last = send(stop, json!({"stop_hook_active": true}));
        let answers = [first, second, last];
        let is_block = |it: &Value| it["hookSpecificOutput"]["decision"] == "block";
        assert_eq!(answers.iter().filter(|it| is_block(it)).count(), 1, "{answers:?}");
        assert_holds(&json!(answers.map(|mut it| it["systemMessage"].take())), "new finding");
    }
}
