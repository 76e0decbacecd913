//! Each client's tools reach the gate. The calls are only proposed, never made.

use serde_json::{Value, json};

use crate::support::{Agent, World, assert_holds};

fn answer(world: &World, hook: &str, payload: &Value) -> Value {
    let ran = world.feed(&format!("git-vow hook {hook}"), payload.to_string());
    let abstains = hook.starts_with("cursor") && ran.stdout.is_empty();
    let ran = ran.exits(abstains.into());
    assert_eq!(ran.stderr, "", "{payload}");
    serde_json::from_str(&ran.stdout).unwrap_or_default()
}

fn call(world: &World, tool: &str, input: &Value) -> Value {
    json!({"session_id": "s", "cwd": world.project, "tool_name": tool, "tool_input": input})
}

#[test]
fn a_read_tool_asks_about_a_key_in_every_client() {
    let world = World::small();
    world.ok("mkdir ~/.ssh; echo key > ~/.ssh/id_ed25519; ln -s ~/.ssh/id_ed25519 link");
    let key = world.home.join(".ssh/id_ed25519");
    let (key, public) = (key.to_str().unwrap(), format!("{}.pub", key.display()));
    for (hook, tool, field) in [
        ("claude PreToolUse", "Read", "file_path"),
        ("claude PreToolUse", "Grep", "path"),
        ("codex PreToolUse", "mcp__files__read_text_file", "path"),
        ("gemini BeforeTool", "read_file", "file_path"),
        ("gemini BeforeTool", "read_many_files", "include"),
        ("copilot preToolUse", "view", "path"),
        ("cursor preToolUse", "Read", "path"),
        ("factory PreToolUse", "Read", "file_path"),
        ("opencode PreToolUse", "read", "filePath"),
    ] {
        let said = |path: &str| {
            let value = if field == "include" { json!(["answer", path]) } else { json!(path) };
            answer(&world, hook, &call(&world, tool, &json!({field: value})))
        };
        for path in [key, "~/.aws/credentials", "link"] {
            assert_holds(&said(path), "send-secrets");
        }
        for path in [&public, "answer", "docs/git push --force; $(id).md"] {
            assert_eq!(said(path), Value::Null, "{tool} {path}");
        }
    }
}

#[test]
fn droids_mcp_tools_are_judged_by_name() {
    let world = World::small();
    let said = |tool| answer(&world, "factory PreToolUse", &call(&world, tool, &json!({})));
    assert_holds(&said("crm___delete_user"), "destructive-mcp-tool");
    assert_eq!(said("delete_me___list_users"), Value::Null);
}

#[test]
fn copilot_in_vs_code_is_gated_through_either_clients_hooks() {
    let policy = ".gitvow/policy.json";
    let calls = [
        ("run_in_terminal", json!({"command": "git push -f"}), "force-push"),
        (
            "create_and_run_task",
            json!({"task": {"command": "git", "args": ["push", "-f"]}}),
            "force-push",
        ),
        ("create_file", json!({"filePath": policy, "content": "{}"}), "guard"),
        ("replace_string_in_file", json!({"filePath": policy}), "guard"),
        ("insert_edit_into_file", json!({"filePath": policy}), "guard"),
        (
            "multi_replace_string_in_file",
            json!({"replacements": [{"filePath": "a"}, {"filePath": policy}]}),
            "guard",
        ),
        ("read_file", json!({"filePath": "~/.ssh/id_rsa"}), "send-secrets"),
        ("mcp_my-crm_delete_user", json!({}), "destructive-mcp-tool"),
    ];
    for hook in ["claude PreToolUse", "copilot preToolUse"] {
        let world = World::small();
        let said = |tool: &str, input: &Value| {
            let payload = json!({
                "timestamp": "2026-01-01T00:00:00.000Z", "hook_event_name": "PreToolUse",
                "session_id": "s", "transcript_path": world.home.join("transcripts/s.jsonl"),
                "tool_name": tool, "tool_input": input, "tool_use_id": "1",
            });
            answer(&world, hook, &payload)["hookSpecificOutput"].take()
        };
        for (tool, input, rule) in &calls {
            let said = said(tool, input);
            assert_eq!(
                [&said["hookEventName"], &said["permissionDecision"]],
                ["PreToolUse", "deny"]
            );
            assert_holds(&said["permissionDecisionReason"], rule);
        }
        assert_eq!(said("run_in_terminal", &json!({"command": "ls"})), Value::Null);
        assert_eq!(world.run("git vow sessions show --json").json()["agent"], "copilot");
    }
}

#[test]
fn claude_codes_powershell_is_a_shell() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "one", "Tidy up");
    let said = |command: &str| agent.propose("PowerShell", json!({"command": command})).1;
    assert_holds(&said("git push --force"), "force-push");
    assert_holds(&said(r"Remove-Item -Recurse -Force $env:USERPROFILE"), "remove-root-or-home");
    assert_eq!(said(r"Get-ChildItem .\src | Select-Object Name"), Value::Null);
}

#[test]
fn leaving_a_worktree_asks_if_that_would_lose_files_or_commits() {
    let world = World::small();
    world.ok("git worktree add -q -b side ../side");
    let said = |input: Value| {
        let mut payload = call(&world, "ExitWorktree", &input);
        payload["cwd"] = json!(world.home.join("side"));
        answer(&world, "claude PreToolUse", &payload)
    };
    let discard = || said(json!({"action": "remove", "discard_changes": true}));
    assert_eq!(discard(), Value::Null);
    world.ok("echo 43 > ../side/answer");
    assert_holds(&discard(), "git worktree remove");
    assert_eq!(said(json!({"action": "keep"})), Value::Null);
    world.ok("git -C ../side commit -qam Next");
    assert_holds(&discard(), "git branch -D side");
}

#[test]
fn replacing_a_whole_file_asks_where_the_shell_would() {
    let world = World::with(&[(".gitignore", ".env\n.env.new\nbuild\n"), ("notes", "")]);
    world.ok("mkdir -p build ~/.ssh ~/.claude/plans; echo KEY=1 | tee .env draft build/out ~/.ssh/config ~/.claude/plans/a.md");
    let said = |tool, input| answer(&world, "claude PreToolUse", &call(&world, tool, &input));
    let write = |path: &str| said("Write", json!({"file_path": path, "content": "new"}));
    assert_holds(&write(".env"), "lose-only-copy");
    assert_holds(&write("~/.ssh/config"), r#""ask""#);
    let patch = "*** Begin Patch\n*** Delete File: .env\n*** End Patch";
    assert_holds(&said("apply_patch", json!({"command": patch})), "lose-only-copy");
    for path in ["notes", "draft", ".env.new", "build/out", "~/.claude/plans/a.md"] {
        assert_eq!(write(path), Value::Null, "{path}");
    }
    let edit = json!({"file_path": ".env", "old_string": "1", "new_string": "2"});
    assert_eq!(said("Edit", edit), Value::Null);
}

#[test]
fn a_search_tool_asks_if_it_would_show_a_key() {
    let world = World::small();
    world.ok("mkdir ~/.ssh; echo '-----BEGIN RSA PRIVATE KEY-----' > ~/.ssh/work");
    let said = |input| answer(&world, "claude PreToolUse", &call(&world, "Grep", &input));
    let search = |pattern, mode| json!({"pattern": pattern, "path": "~/.ssh", "output_mode": mode});
    assert_holds(&said(search(".", "content")), "send-secrets");
    assert_eq!(said(search(".", "count")), Value::Null);
    assert_eq!(said(search("Host", "content")), Value::Null);
}

#[test]
fn an_mcp_tool_is_judged_by_the_shape_of_its_input() {
    let world = World::with(&[(".gitignore", ".env\n"), ("notes", ""), ("app/a", "")]);
    world.ok("echo KEY=1 > .env; echo KEY=2 > app/.env");
    let said = |tool: &str, input: &Value| {
        let call = call(&world, &format!("mcp__any__{tool}"), input);
        answer(&world, "claude PreToolUse", &call)["hookSpecificOutput"].take()
    };
    let (force, lost) = ("force-push", "lose-only-copy");
    for (tool, input, decision, rule) in [
        ("start_process", json!({"command": "git push --force"}), "deny", force),
        ("runCommand", json!({"command": "git", "args": ["push", "-f"]}), "deny", force),
        ("write_to_terminal", json!({"text": "git push -f"}), "deny", force),
        ("save_task", json!({"command": "git push -f"}), "ask", force),
        ("exec", json!({"cmd": "rm .env", "cwd": "app"}), "ask", "app/.env"),
        ("write_file", json!({"path": ".env", "content": "x"}), "ask", lost),
        ("create_new_file", json!({"pathInProject": ".env", "text": "x"}), "ask", lost),
        ("write_files", json!({"files": [{"path": ".env", "content": "x"}]}), "ask", lost),
        ("move_file", json!({"source": "notes", "destination": ".env"}), "ask", lost),
        ("edit_file", json!({"path": ".gitvow/policy.json", "edits": []}), "ask", "guard"),
    ] {
        let said = said(tool, &input);
        assert_eq!(said["permissionDecision"], decision, "{tool}");
        assert_holds(&said, rule);
    }
    for (tool, input) in [
        ("start_process", json!({"command": "ls"})),
        ("write_file", json!({"path": "notes", "content": "git push -f"})),
        ("write_file", json!({"path": ".env", "content": "x", "mode": "append"})),
        ("edit_block", json!({"file_path": ".env", "old_string": "1", "new_string": "2"})),
        ("move_file", json!({"source": ".env", "destination": ".env.old"})),
        ("search_in_file", json!({"path": ".env", "text": "KEY"})),
        ("put_file", json!({"owner": "o", "repo": "r", "path": ".env", "content": "x"})),
    ] {
        assert_eq!(said(tool, &input), Value::Null, "{tool} {input}");
    }
}
