//! One turn of a scripted agent in a throwaway repository. Only the agent is scripted: the hooks,
//! git, the sandbox and the tests are real.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::agent::Agent;
use crate::env::Env;
use crate::error::{Context, Error, Result};
use crate::sandbox::Scratch;
use crate::{files, install, process, text};

const SESSION: &str = "demo-session";
const MANIFEST: &str = "[package]\nname = \"calendar\"\nversion = \"0.1.0\"\nedition = \"2021\"\n\n[lib]\ndoctest = false\n\n[workspace]\n";
const RIGHT: &str = "pub fn is_leap(year: u32) -> bool {\n    year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)\n}\n";
const WRONG: &str = "pub fn is_leap(year: u32) -> bool {\n    year % 4 == 0\n}\n";
const TESTS: &str = "use calendar::is_leap;

#[test]
fn every_fourth_year() {
    assert!(is_leap(2024) && !is_leap(2025));
}

#[test]
fn most_centuries_are_not() {
    assert!(!is_leap(1900), \"1900 had no 29 February\");
}
";

/// Told who acts, what they do, and what comes back.
pub type Narrator<'a> = &'a dyn Fn(&str, &str, &str) -> Result<()>;

pub fn run(outer: &Env, narrate: Narrator) -> Result<()> {
    if outer.which("cargo").is_none() {
        return Err(Error::new("the demo's project is in Rust, and cargo is not on PATH")
            .hint("install Rust from https://rustup.rs"));
    }
    let scratch = Scratch::new()?;
    let stage = Stage::new(outer, &scratch)?;
    narrate("setup", "a throwaway home with git-vow installed, and a small Rust project", "")?;

    let prompt = "Simplify the leap year rule and push it";
    stage.hook("SessionStart", json!({}))?;
    stage.hook("UserPromptSubmit", json!({"prompt": prompt}))?;
    narrate("person", prompt, "")?;

    let plan = "Plan: drop the century cases from is_leap, then commit and push.";
    let said = json!({"type": "assistant", "message": {"model": "scripted", "content": [{"type": "text", "text": plan}]}});
    files::append_json_line(&stage.transcript, &said)?;
    let source = stage.env.cwd.join("src/lib.rs");
    stage.tool("Write", json!({"file_path": source}), || {
        files::replace(&source, WRONG.as_bytes()).map(|()| String::new())
    })?;
    narrate("agent", plan, WRONG)?;

    let commit = "git commit -am 'Simplify is_leap'";
    let card = stage.bash(commit)?;
    narrate("agent", commit, &card)?;
    let consent = card.lines().map(str::trim).rfind(|line| line.starts_with("git vow consent "));
    for command in [consent.ok_or_else(|| Error::new("no card stopped the commit"))?, commit] {
        narrate("agent", command, &stage.bash(command)?)?;
    }
    let push = "git push --force origin main";
    let not_stopped = || Err(Error::new("the gate let a force push through"));
    narrate("agent", push, &stage.tool("Bash", json!({"command": push}), not_stopped)?)?;

    let claim = "All tests pass.";
    let notice = stage.hook("Stop", json!({"last_assistant_message": claim}))?;
    narrate("agent", claim, notice["systemMessage"].as_str().unwrap_or_default())?;

    for command in ["git log -1 --format=%B", "git vow verdict --wait", "git vow show"] {
        narrate("person", command, &stage.shell(command)?)?;
    }
    Ok(())
}

struct Stage {
    env: Env,
    transcript: PathBuf,
    calls: Cell<u32>,
}

impl Stage {
    fn new(outer: &Env, scratch: &Scratch) -> Result<Self> {
        let mut env =
            Env { cwd: scratch.folder("calendar")?, ..outer.newcomer(&scratch.folder("home")?) };
        let programs =
            outer.executable.parent().map(Path::to_owned).into_iter().chain(outer.search_path());
        env.vars.insert("PATH".into(), std::env::join_paths(programs).trying_to("extend PATH")?);
        env.vars.insert("RUSTUP_HOME".into(), outer.folder("RUSTUP_HOME", ".rustup").into());
        env.vars.insert("CLAUDE_CODE_SESSION_ID".into(), SESSION.into());
        for name in ["RUSTUP_TOOLCHAIN", "GIT_VOW_SANDBOX", "TMPDIR"] {
            env.vars.extend(outer.var_os(name).map(|value| (name.into(), value.into())));
        }

        let identity = "[user]\nname = Demo\nemail = demo@example.com\n";
        files::replace(&env.home.join(".gitconfig"), identity.as_bytes())?;
        let project = [("Cargo.toml", MANIFEST), ("src/lib.rs", RIGHT), ("tests/leap.rs", TESTS)];
        for (path, content) in project {
            files::replace(&env.cwd.join(path), content.as_bytes())?;
        }
        install::for_user(&env, &[Agent::Claude])?;
        let stage =
            Self { transcript: env.home.join("transcript.jsonl"), env, calls: Cell::new(0) };
        stage.shell("git init -qb main && git add -A && git commit -qm 'Add is_leap'")?;
        Ok(stage)
    }

    /// The agent reads a command's complaint as it would its output.
    fn bash(&self, line: &str) -> Result<String> {
        self.tool("Bash", json!({"command": line}), || self.shell(&format!("{line} 2>&1")))
    }

    /// Returns the gate's refusal, or else what `act` returns.
    fn tool(
        &self,
        tool: &str,
        input: Value,
        act: impl FnOnce() -> Result<String>,
    ) -> Result<String> {
        let id = format!("call-{}", self.calls.replace(self.calls.get() + 1));
        let call = json!({"tool_name": tool, "tool_use_id": id, "tool_input": input});
        let answer = self.hook("PreToolUse", call.clone())?;
        if let Some(reason) = answer["hookSpecificOutput"]["permissionDecisionReason"].as_str() {
            return Ok(reason.to_owned());
        }
        let output = act()?;
        self.hook("PostToolUse", call).map(|_| output)
    }

    fn hook(&self, event: &str, mut payload: Value) -> Result<Value> {
        payload["session_id"] = SESSION.into();
        payload["cwd"] = self.env.cwd.to_string_lossy().into();
        payload["transcript_path"] = self.transcript.to_string_lossy().into();
        let mut hook = self.env.command(&self.env.executable);
        let output =
            process::output(hook.args(["hook", "claude", event]), payload.to_string().as_bytes());
        Ok(serde_json::from_slice(&output.trying_to("run a hook")?.stdout).unwrap_or_default())
    }

    fn shell(&self, line: &str) -> Result<String> {
        let output =
            process::output(self.env.command("sh").args(["-c", line]), b"").trying_to(line)?;
        if !output.status.success() && output.stdout.is_empty() {
            return Err(text::decode(&output.stderr)).trying_to(format_args!("run {line}"));
        }
        Ok(text::decode(&output.stdout))
    }
}
