//! Plays an agent's client, and the person beside it, in a throwaway home.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::agents::{Agent, Moment, ScriptedTool};
use crate::base::env::Env;
use crate::base::error::{Context, Error, Result};
use crate::base::{files, process, text};
use crate::replay::sandbox::Scratch;

pub const SESSION: &str = "scripted-session";
const IDENTITY: &str = "[user]\n\tname = Dev\n\temail = dev@example.com\n";

pub struct ScriptedAgent {
    pub agent: Agent,
    pub env: Env,
    transcript: PathBuf,
    calls: Cell<u32>,
    _scratch: Scratch,
}

/// How a command ended, or the gate's refusal of it.
pub struct CommandEnding {
    pub code: i32,
    pub output: String,
}

impl CommandEnding {
    /// The line that takes the vows, if a card stopped the command.
    pub fn consent_line(&self) -> Result<&str> {
        let last = self.output.lines().next_back().filter(|it| it.starts_with("git vow consent "));
        last.ok_or_else(|| Error::new("no card stopped the commit").because(&self.output))
    }

    pub fn success(self) -> Result<String> {
        if self.code == 0 { Ok(self.output) } else { Err(Error::new(self.output)) }
    }
}

impl ScriptedAgent {
    pub fn new(agent: Agent, outer: &Env) -> Result<Self> {
        let scratch = Scratch::new()?;
        let mut env =
            Env { cwd: scratch.folder("project")?, ..outer.newcomer(&scratch.folder("home")?) };
        let ours = outer.executable.parent().map(Path::to_owned);
        let path = std::env::join_paths(ours.into_iter().chain(outer.search_path()));
        env.vars.insert("PATH".into(), path.trying_to("extend PATH")?);
        env.vars.insert("TMPDIR".into(), scratch.folder("tmp")?.into());
        env.vars.insert("RUSTUP_HOME".into(), outer.folder("RUSTUP_HOME", ".rustup").into());
        for name in ["RUSTUP_TOOLCHAIN", "GIT_VOW_SANDBOX"] {
            if let Some(value) = outer.var_os(name) {
                env.vars.insert(name.into(), value.into());
            }
        }
        files::replace(&env.home.join(".gitconfig"), IDENTITY.as_bytes())?;
        let transcript = env.home.join("transcript.jsonl");
        Ok(Self { agent, env, transcript, calls: Cell::new(0), _scratch: scratch })
    }

    /// Makes the project a repository whose first commit holds these files.
    pub fn create_project(&self, files: &[(&str, &str)]) -> Result<()> {
        for (path, content) in files {
            files::replace(&self.env.cwd.join(path), content.as_bytes())?;
        }
        self.person("git init -qb main; git add -A; git commit -qm Start").map(drop)
    }

    pub fn install(&self) -> Result<()> {
        self.person(&format!("git vow install --user -y --agent {}", self.agent.name())).map(drop)
    }

    pub fn person_tries(&self, script: &str) -> Result<CommandEnding> {
        self.shell(script, &[])
    }

    /// What a command of the person's prints; it has to succeed.
    pub fn person(&self, script: &str) -> Result<String> {
        self.person_tries(script)?.success().trying_to(format_args!("run {script}"))
    }

    /// Whatever its exit status.
    pub fn person_reads(&self, script: &str) -> Result<Value> {
        let CommandEnding { output, .. } = self.person_tries(script)?;
        let first = serde_json::Deserializer::from_str(&output).into_iter().next();
        first.and_then(Result::ok).ok_or(&output).trying_to(format_args!("read {script}"))
    }

    pub fn begin(&self, prompt: &str) -> Result<()> {
        self.hook(Moment::SessionStart, &[])?;
        self.prompt(prompt)
    }

    pub fn prompt(&self, prompt: &str) -> Result<()> {
        self.hook(Moment::Prompt, &[&json!({"prompt": prompt})]).map(drop)
    }

    pub fn say(&self, text: &str) -> Result<()> {
        files::append_json_line(&self.transcript, &(self.agent.script().saying)(text))
    }

    /// Ends the turn, and returns what it is sent back with, or else what the person is told of it.
    pub fn finish(&self, message: &str) -> Result<String> {
        self.say(message)?;
        let answer = self.hook(Moment::TurnEnd, &[&(self.agent.script().turn_end)(message)])?;
        Ok(answer["reason"]
            .as_str()
            .or(answer["systemMessage"].as_str())
            .unwrap_or_default()
            .to_owned())
    }

    /// Only asks the gate, so that nothing dangerous runs even when the gate fails.
    pub fn refusal_of(&self, tool: ScriptedTool) -> Result<Option<String>> {
        self.ask_gate(&self.call(tool))
    }

    pub fn run(&self, script: &str) -> Result<CommandEnding> {
        let variables = (self.agent.script().shell_variables)(SESSION);
        self.use_tool(ScriptedTool::Shell(script), || self.shell(script, &variables))
    }

    pub fn write(&self, file: &str, content: &str) -> Result<()> {
        let path = self.env.cwd.join(file);
        let outcome =
            self.use_tool(ScriptedTool::Write { path: &path.to_string_lossy(), content }, || {
                files::replace(&path, content.as_bytes())?;
                Ok(CommandEnding { code: 0, output: String::new() })
            });
        outcome?.success().map(drop)
    }

    fn use_tool(
        &self,
        tool: ScriptedTool,
        act: impl FnOnce() -> Result<CommandEnding>,
    ) -> Result<CommandEnding> {
        let call = self.call(tool);
        if let Some(output) = self.ask_gate(&call)? {
            return Ok(CommandEnding { code: 1, output });
        }
        let outcome = act()?;
        let is_failure = outcome.code != 0 && self.agent.script().has_failure_event;
        let moment = if is_failure { Moment::FailedTool } else { Moment::AfterTool };
        self.hook(moment, &[&call, &(self.agent.script().result)(outcome.code)])?;
        Ok(outcome)
    }

    fn call(&self, tool: ScriptedTool) -> Value {
        let number = self.calls.replace(self.calls.get() + 1);
        (self.agent.script().call)(&format!("call-{number}"), tool)
    }

    fn ask_gate(&self, call: &Value) -> Result<Option<String>> {
        let answer = self.hook(Moment::BeforeTool, &[call])?;
        Ok(self.agent.script().refusal(&answer).map(String::from))
    }

    fn hook(&self, moment: Moment, parts: &[&Value]) -> Result<Value> {
        let Some(event) = self.agent.event_at(moment) else { return Ok(Value::Null) };
        let script = self.agent.script();
        let cwd = self.env.cwd.to_string_lossy();
        let mut payload = (script.envelope)(SESSION, &cwd, &self.transcript.to_string_lossy());
        for (key, value) in parts.iter().filter_map(|part| part.as_object()).flatten() {
            payload[key] = value.clone();
        }
        let action = format!("run the {event} hook");
        let mut hook = self.env.command(&self.env.executable);
        hook.args(["hook", self.agent.name(), event]).envs(script.hook_variables.iter().copied());
        let ran = process::output(&mut hook, payload.to_string().as_bytes()).trying_to(&action)?;
        let code = process::exit_code(ran.status);
        if ![0, script.harmless_exit_code].contains(&code) || !ran.stderr.is_empty() {
            return Err(text::decode(&ran.stderr)).trying_to(&action);
        }
        match &ran.stdout[..] {
            [] => Ok(Value::Null),
            answer => serde_json::from_slice(answer).trying_to(&action),
        }
    }

    fn shell(&self, script: &str, variables: &[(&str, &str)]) -> Result<CommandEnding> {
        let mut shell = self.env.command("sh");
        shell.args(["-ec", script]).envs(variables.iter().copied());
        let ran = process::output(&mut shell, b"").trying_to("start a shell")?;
        let output = text::decode(&[ran.stdout, ran.stderr].concat()).trim_end().to_owned();
        Ok(CommandEnding { code: process::exit_code(ran.status), output })
    }
}
