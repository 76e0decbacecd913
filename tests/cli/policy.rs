//! `check` and `trust`, and the policy as an agent's hook meets it.

use serde_json::json;

use crate::support::{Agent, World, assert_holds};

const POLICY: &str = ".gitvow/policy.json";

#[test]
fn check_prints_each_tier_with_its_exit_code_from_a_subfolder() {
    let policy =
        json!({"bash_confirm": [{"pattern": "^seed", "when": "observe", "reason": "seeds"}]});
    let world = World::with(&[(POLICY, &policy.to_string()), ("src/a", "")]);
    for (asked, code, line) in [
        ("-- ls -l", 0, "ALLOW"),
        ("-- seed", 0, "OBSERVE: seeds"),
        ("--path auth.py", 0, "CONFIRM AT COMMIT: changes authorisation code"),
        (
            "--path \"$(printf -- '-\\377\\n/auth.py')\"",
            0,
            "CONFIRM AT COMMIT: changes authorisation code",
        ),
        ("--path ../AGENT_VOW.md", 2, "CONFIRM: changes the vows"),
        ("--mcp mcp__db__dropTable", 2, "DENY: this MCP tool deletes or destroys something"),
    ] {
        let ran = world.run(&format!("cd src; git vow check {asked}")).exits(code);
        assert_eq!((ran.stdout.trim_end(), &*ran.stderr), (line, ""));
    }
    world.run("git vow check").fails_with(3, "required");
    world.run("git vow check --path a -- ls").fails_with(3, "cannot be used with");
}

#[test]
fn explain_shows_the_parse_and_the_rule() {
    let world =
        World::with(&[(POLICY, r#"{"bash_deny": [{"program": "shipit", "verbs": ["nuke"]}]}"#)]);
    let asked = "--explain -- 'verb=nuke; sudo shipit -r eu $verb'";
    let page = world.run(&format!("git vow check {asked}")).exits(2).stdout;
    assert!(page.starts_with("DENY: denied\n"), "{page}");
    assert_holds(&page, "shipit -r eu nuke");
    assert_holds(&page, &format!("bash_deny[0] of {}", world.project.join(POLICY).display()));

    let json = world.run(&format!("git vow check --json {asked}")).exits(2).json();
    assert_eq!((&json["decision"], &json["rule"]), (&json!("deny"), &json!("bash_deny[0]")));
    let last = json["commands"].as_array().unwrap().last().unwrap();
    assert_eq!(last["words"], json!(["shipit", "-r", "eu", "nuke"]));
}

#[test]
fn a_mistyped_key_is_a_warning() {
    let world = World::with(&[(POLICY, r#"{"decisions": {"mdoe": "strict"}}"#)]);
    world.run("git vow check -- ls").fails_with(0, "did you mean `mode`?");
}

#[test]
fn trust_puts_a_loosening_in_force_in_every_worktree_until_it_changes() {
    let world = World::with(&[(POLICY, r#"{"disable": ["ci-definition"]}"#)]);
    let check = "git vow check --path Jenkinsfile";
    world.run(check).fails_with(0, "git vow trust");
    assert_holds(&world.ok(check), "CONFIRM AT COMMIT");

    assert_holds(&world.ok("git vow trust"), r#"disable: ["ci-definition"]"#);
    assert_eq!(world.run("git vow trust --json").json()["changed"], false);
    assert_eq!(world.ok(&format!("git worktree add -q ../linked; cd ../linked; {check}")), "ALLOW");
    assert_holds(&world.ok(&format!("git clone -q . ../clone; cd ../clone; {check}")), "CONFIRM");

    world.write(POLICY, r#"{"disable": ["ci-definition", "guard"]}"#);
    assert_holds(&world.ok(check), "CONFIRM AT COMMIT");
}

#[test]
fn a_missing_policy_makes_the_hook_ask_even_about_the_command_that_mends_it() {
    let world = World::with(&[(POLICY, "{}")]).installed();
    let agent = Agent::start(&world, "s", "Tidy the project up");
    world.ok("rm -r .gitvow");
    for command in ["ls", "git restore .gitvow"] {
        let call = json!({"tool_name": "Bash", "tool_use_id": command,
            "permission_mode": "default", "tool_input": {"command": command}});
        assert_holds(&agent.hook("PreToolUse", call), "tracked, but missing");
    }
    world.ok("git restore .gitvow");
    agent.ok("ls");
}

#[test]
fn a_read_only_command_starts_no_git_with_a_policy_or_without() {
    let world = World::with(&[("a", "")]);
    world.write("../bin/git", "#!/bin/sh\n: > ../ran-git\n");
    let check = "PATH=$HOME/bin:$PATH git-vow check -- 'git status; cat a'; test ! -e ../ran-git";
    assert_eq!(world.ok(check), "ALLOW");
    world.write(POLICY, include_str!("../corpus/gitvow/policy-all-keys.json"));
    assert_eq!(world.ok(check), "ALLOW");
}

#[test]
fn a_rule_that_can_never_match_is_an_error_that_names_its_file() {
    let world = World::with(&[]);
    let files = [
        ("policy.json", r#"{"bash_deny": [{"pattern": "WORD"}]}"#, "git vow check -- tool"),
        ("redact-rules.json", r#"[{"pattern": "WORD"}]"#, "echo text | git vow redact"),
    ];
    for (name, rules, command) in files {
        for (word, cause) in [(r"M\374ller", "save it as UTF-8"), (r"\\bMuller", r"write \\b")] {
            let rules = rules.replace("WORD", word);
            world.ok(&format!("rm -rf .gitvow; mkdir .gitvow; printf '{rules}' > .gitvow/{name}"));
            let ran = world.run(command);
            assert_ne!(ran.code, 0);
            assert_holds(&(ran.stdout.clone() + &ran.stderr), name);
            assert_holds(&(ran.stdout + &ran.stderr), cause);
        }
    }
}

#[test]
fn status_fails_on_a_rule_that_never_matches_or_cannot_be_read() {
    let world = World::small().installed();
    for (commands, cause) in [(json!([]), "is empty"), (json!(["--force"]), "names no program")] {
        let rule = json!({"id": "a", "action": "deny", "reason": "a", "commands": commands});
        world.configure(json!({"rules": [rule]}));
        let shown = world.run("git vow status").exits(1).stdout;
        assert!(shown.contains("policy.json") && shown.contains(cause), "{shown}");
    }
}
