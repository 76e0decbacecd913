use std::fs::File;
use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::agents;
use crate::base::env::Env;
use crate::base::error::{Context, Error, Result};
use crate::base::text;
use crate::cli::{report, ui};
use crate::config::Configs;
use crate::session::{self, Ledger, Refusal, Session, SessionAccount, SessionList};

/// List agents' sessions on this machine, show one, or export it with its transcript
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  git vow sessions\n  git vow sessions export 3f2a > session.jsonl"
)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List them, the last active first, and total their cost by agent and by week (the default)
    List,
    /// Show a session's intent, tools, cost, commits and refused commands
    Show(Choice),
    /// Print a session's ledger and transcript as JSON Lines, redacted. Only a person can
    Export(Choice),
}

#[derive(clap::Args)]
struct Choice {
    /// The session's id, or the start of it [default: the last active]
    session: Option<String>,
}

impl Args {
    pub fn run(self, env: &Env) -> Result<()> {
        for error in Ledger::unreadable(env) {
            ui::warning(&error);
        }
        match self.action.unwrap_or(Action::List) {
            Action::List => {
                ui::report(&SessionList::new(&Configs::new(env)), self.json, report::work::sessions)
            }
            Action::Show(choice) => {
                let (ledger, session) = choice.find(env)?;
                let account = SessionAccount::new(&session, &Configs::new(env))?;
                ui::report(&account, self.json, report::work::session)?;
                if !account.refusals.is_empty() && !is_agents_shell(env) {
                    // Without the note, they only stay in the inbox a little longer.
                    let _ = Refusal::note_seen(&ledger);
                }
                Ok(())
            }
            Action::Export(choice) => export(&choice, env),
        }
    }
}

impl Choice {
    fn find(&self, env: &Env) -> Result<(Ledger, Session)> {
        let mut sessions = Ledger::sessions(env);
        let Some(start) = &self.session else {
            return sessions.next().ok_or_else(|| {
                Error::new("this machine has no session yet")
                    .hint("check the hooks with: git vow status")
            });
        };
        let mut found: Vec<_> = sessions.filter(|(_, it)| it.id.starts_with(start)).collect();
        let exact = found.iter().position(|(_, it)| it.id == *start);
        let trouble = match (exact, found.len()) {
            (Some(index), _) => return Ok(found.swap_remove(index)),
            (None, 1) => return Ok(found.swap_remove(0)),
            (None, 0) => format!("this machine has no session {start}"),
            (None, count) => format!("{count} sessions start with {start}"),
        };
        Err(Error::new(trouble).hint("list them with: git vow sessions"))
    }
}

fn is_agents_shell(env: &Env) -> bool {
    agents::is_in_shell(env) || session::inherited(env).is_some()
}

fn export(choice: &Choice, env: &Env) -> Result<()> {
    if is_agents_shell(env) {
        return Err(Error::new("only a person can export a session")
            .because(
                "this is an agent's shell, and a transcript holds all that another session saw",
            )
            .hint("run it in a terminal of your own"));
    }
    let (ledger, session) = choice.find(env)?;
    let checkouts = session.checkouts().into_iter().map(Some).chain([None]);
    let configs = Configs::new(env);
    let redactors =
        checkouts.map(|root| configs.of(root).redactor()).collect::<Result<Vec<_>>>()?;
    let print = |mut line: Value| {
        for redactor in &redactors {
            redactor.foreign_json(&mut line);
        }
        ui::json_line(&line)
    };
    print(json!({"session": SessionAccount::new(&session, &configs)?}))?;
    for entry in ledger.entries()? {
        print(json!({"ledger": entry}))?;
    }
    let Some(path) = session.transcript_path.as_deref().filter(|path| path.exists()) else {
        ui::aside("git-vow: the client has no transcript of this session");
        return Ok(());
    };
    for line in BufReader::new(File::open(path).reading(path)?).split(b'\n') {
        let line = text::decode(&line.reading(path)?);
        if !line.trim().is_empty() {
            let parsed: Option<Value> = serde_json::from_str(&line).ok();
            print(json!({"transcript": parsed.unwrap_or(line.into())}))?;
        }
    }
    Ok(())
}
