//! Agents other than Claude Code, external adapters, and the commands about agents.

mod telling;

use std::io::Write;

use serde_json::{Value, json};

use crate::support::{GIT_VOW, World, assert_holds};

const CORPUS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/corpus");

/// For an agent that sends `{"run": COMMAND}`, and takes exit code 7 as a refusal.
const ADAPTER: &str = r#"#!/bin/sh
case $1 in
info) echo '{"protocol": 1, "name": "acme", "events": ["run"], "install": {
    "user_file": "~/.acme/hooks.json", "repo_file": ".acme/hooks.json", "version_key": "schema",
    "entries": {"run": [{"exec": "__GITVOW__ hook --agent acme run"}]}}}' ;;
normalize) command=$(sed -n 's/.*"run":\("[^"]*"\).*/\1/p')
    echo '{"calls": [{"event": "PreToolUse", "payload": {"tool_name": "Read"}},
    {"event": "PreToolUse", "payload": {"tool_name": "Bash", "tool_input": {"command": '"$command"'}}}]}' ;;
respond) sed -e 's/"code":2/"exit_code":7/' -e 's/"message"/"stdout"/' ;;
esac
"#;

#[test]
fn selftest_passes_for_every_agent_and_touches_nothing() {
    let world = World::small();
    let files = || world.ok("find ~ \"$TMPDIR\" -type f -exec cksum {} + | sort");
    let before = files();
    let ran = world.run("git vow selftest --json").exits(0);
    assert_eq!(ran.json()["agents"].as_array().unwrap().len(), 7);
    assert_eq!(files(), before);
}

#[test]
fn selftest_fails_where_git_runs_no_hooks() {
    let mut world = World::new();
    let git = world.ok("command -v git");
    world.write("bin/git", &format!("#!/bin/sh\nexec '{git}' -c core.hooksPath= \"$@\"\n"));
    world.set("PATH", world.ok("echo \"$PWD/bin:$PATH\""));
    // Not through git, which would put itself first on PATH.
    let report = world.run("git-vow selftest --agent codex").exits(1).stdout;
    assert_holds(&report, "failed        the commit has its record");
    assert_holds(&report, "ok            a force push is denied");
}

#[test]
fn captured_payloads_deny_the_force_push_in_each_clients_shape_and_nothing_else() {
    let shapes = [
        ("codex", "/hookSpecificOutput/permissionDecision"),
        ("gemini", "/decision"),
        ("copilot", "/permissionDecision"),
        ("factory", "/hookSpecificOutput/permissionDecision"),
    ];
    for (agent, decision) in shapes {
        let world = World::small();
        world.ok("mkdir sub");
        let mut denied = Vec::new();
        for name in world.ok(&format!("cd '{CORPUS}/{agent}'; ls [0-2]*.json")).lines() {
            let payload = world.read(format!("{CORPUS}/{agent}/{name}"));
            let payload = payload.replace("/home/dev", world.home.to_str().unwrap());
            let event = name[3..].trim_end_matches(".json");
            let ran = world.feed(&format!("git-vow hook {agent} {event}"), &payload).exits(0);
            assert_eq!(ran.stderr, "", "{agent} {name}");
            let answer: Value = serde_json::from_str(&ran.stdout).unwrap_or_default();
            denied.extend(
                answer.pointer(decision).map(|it| (it.clone(), payload.contains("--force"))),
            );
        }
        assert_eq!(denied, [(json!("deny"), true)], "{agent}");
    }
}

#[test]
fn a_session_is_read_in_any_clients_format() {
    let world = World::small();
    for agent in ["claude", "codex", "gemini", "copilot", "factory"] {
        let session = format!("--json --session '{CORPUS}/{agent}/transcript.jsonl'");
        assert_eq!(world.run(&format!("git vow claims {session}")).json()["claims"][0]["count"], 3);
        let audit = world.run(&format!("git vow audit-env {session}")).json();
        assert!(audit["commands"].as_u64() >= Some(5), "{agent}: {audit}");
    }
}

#[test]
fn sessions_whose_ids_begin_with_a_time_are_shown_by_what_the_list_prints() {
    let world = World::small();
    let ids = ["ses_d2fffdb57ffe", "ses_d2fffd755ffe"];
    for id in ids {
        let payload = json!({"session_id": id, "cwd": world.project, "prompt": "Work"});
        let _ = world.feed("git-vow hook opencode UserPromptSubmit", payload.to_string()).exits(0);
    }
    let listing = world.ok("git vow sessions");
    for printed in listing.lines().take(2).map(|line| line.split(' ').next().unwrap()) {
        let shown = world.run(&format!("git vow sessions show {printed} --json")).json();
        assert!(ids.iter().any(|id| shown["id"] == *id && id.starts_with(printed)), "{shown}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_transcript_of_100_mb_is_read_in_under_50_mb() {
    let world = World::small();
    let mut file = std::fs::File::create(world.home.join("long.jsonl")).unwrap();
    let blob = format!("{}\n", json!({"type": "attachment", "text": "x".repeat(1 << 20)}));
    (0..100).for_each(|_| file.write_all(blob.as_bytes()).unwrap());
    file.write_all(world.read(format!("{CORPUS}/claude/transcript.jsonl")).as_bytes()).unwrap();
    let audit = world.run("ulimit -d 50000; git-vow audit-env --json --session ../long.jsonl");
    assert_eq!(audit.json()["commands"], 5);
}

#[test]
fn a_missing_binary_neither_blocks_a_tool_nor_holds_a_turn() {
    let world = World::new();
    world.ok(&format!("cp '{GIT_VOW}' .; ./git-vow install -y --agent gemini --agent copilot"));
    world.ok("rm git-vow");
    for (file, command) in [
        (".gemini/settings.json", "/hooks/AfterAgent/0/hooks/0/command"),
        (".copilot/hooks/git-vow.json", "/hooks/preToolUse/0/bash"),
    ] {
        let settings: Value = serde_json::from_str(&world.read(world.home.join(file))).unwrap();
        let ran = world.feed(settings.pointer(command).unwrap().as_str().unwrap(), "{}").exits(0);
        assert_eq!(ran.stdout, "");
        assert_holds(&ran.stderr, "git-vow");
    }
}

#[test]
fn an_external_adapter_is_installed_and_gates_its_agent() {
    let world = World::small();
    world.write(world.home.join(".gitvow/agents/gitvow-agent-acme"), ADAPTER);
    world.ok("git vow install --user -y --agent acme");
    let file = world.home.join(".acme/hooks.json");
    let settings: Value = serde_json::from_str(&world.read(&file)).unwrap();
    assert_eq!(settings["schema"], 1);

    let hook = settings["hooks"]["run"][0]["exec"].as_str().unwrap();
    assert_eq!(world.feed(hook, r#"{"run": "ls"}"#).exits(0).stdout, "");
    assert_holds(&world.feed(hook, r#"{"run": "git push -f"}"#).exits(7).stdout, "BLOCKED");
    // The adapter makes broken JSON of this one.
    assert_holds(&world.feed(hook, "{}").exits(7).stdout, "could not check this call");

    world.ok("git vow uninstall -y");
    assert!(!file.exists());
}

#[test]
fn a_broken_adapter_stops_a_call_but_not_the_end_of_a_turn() {
    let world = World::small();
    world.write(world.home.join(".gitvow/agents/gitvow-agent-acme"), "#!/bin/sh\nexit 3\n");
    world.feed("git-vow hook --agent acme run", "{}").fails_with(2, "gitvow-agent-acme");
    world.feed("git-vow hook --agent acme Stop", "{}").fails_with(0, "gitvow-agent-acme");
}

#[test]
fn instructions_are_printed_or_kept_between_markers() {
    let world = World::with(&[("AGENTS.md", "Mine\n"), ("sub/file", "")]);
    let block = world.ok("git vow agent-instructions");
    assert_holds(&block, "git vow review");
    world.ok("cd sub; git vow agent-instructions --write; git vow agent-instructions --write");
    assert_eq!(world.read("AGENTS.md"), format!("Mine\n\n{block}\n"));

    world.write("half.md", block.lines().next().unwrap());
    world.run("git vow agent-instructions --write half.md").fails_with(3, "mend the markers");
}
