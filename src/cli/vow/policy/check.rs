use serde_json::json;

use crate::agent::{ToolAction, ToolCall};
use crate::env::Env;
use crate::error::Result;
use crate::policy::{self, Action};
use crate::{text, ui};

/// Ask the gate about a shell command, without running it
///
/// Prints ALLOW and exits with 0, or prints CONFIRM or DENY with the reason and exits with 2.
#[derive(clap::Args)]
#[command(after_long_help = "Example:\n  git vow check -- 'make && git push -f'")]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// One argument is a shell script; several are one command's words
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

impl Args {
    pub fn run(self, env: &Env) -> Result<u8> {
        let script = match &self.command[..] {
            [script] => script.clone(),
            words => words.iter().map(|word| text::shell_word(word)).collect::<Vec<_>>().join(" "),
        };
        let objection = {
            let call = ToolCall {
                id: String::new(),
                tool: "Bash".into(),
                input: json!({"command": script}),
                action: ToolAction::Shell(script),
            };
            policy::judge(&call, &env.cwd, env).objections.into_iter().next()
        };
        let decision = match objection.as_ref().map(|objection| objection.action) {
            None | Some(Action::Observe | Action::AskAtCommit) => "allow",
            Some(Action::Ask) => "confirm",
            Some(Action::Deny) => "deny",
        };
        if self.json {
            let (rule, reason) = objection.as_ref().map(|it| (&it.rule, &it.reason)).unzip();
            let safer = objection.as_ref().and_then(|it| it.safer.as_ref());
            ui::json(
                &json!({"decision": decision, "rule": rule, "reason": reason, "safer": safer}),
            )?;
        } else {
            ui::say(
                objection
                    .iter()
                    .fold(decision.to_uppercase(), |line, it| format!("{line}: {}", it.reason)),
            )?;
        }
        Ok(if objection.is_some() { 2 } else { 0 })
    }
}
