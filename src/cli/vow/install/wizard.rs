//! The questions that `install` asks on a terminal.

use std::path::PathBuf;

use crate::agents::Agent;
use crate::base::env::Env;
use crate::base::error::{Error, Result};
use crate::cli::ui::{self, prompt};
use crate::git::Repo;
use crate::install::BlockedManagers;

pub fn wants_only_this_repository(env: &Env) -> Result<bool> {
    if Repo::current(env).is_err() {
        return Ok(false);
    }
    let question = "Install git-vow for all of your repositories, or only this one? (all, this)";
    ask_until_understood(question, "all", |answer| match answer {
        "a" | "all" => Ok(false),
        "t" | "this" => Ok(true),
        _ => Err(Error::new("the answer is `all` or `this`")),
    })
}

pub fn choose_agents(found: &[Agent], env: &Env) -> Result<Vec<Agent>> {
    let names = |agents: &[Agent]| Vec::from_iter(agents.iter().map(|it| it.name())).join(" ");
    let default = if found.is_empty() { "none".into() } else { names(found) };
    ask_until_understood(&format!("Which agents? ({})", names(&Agent::ALL)), &default, |answer| {
        let named = answer.split([' ', ',']).filter(|name| !matches!(*name, "" | "none"));
        named.map(|name| Agent::named(name, env)).collect()
    })
}

pub fn wants_to_take_over(predecessors: &[PathBuf]) -> Result<bool> {
    if predecessors.is_empty() {
        return Ok(false);
    }
    ui::say(offer(predecessors))?;
    Ok(prompt::confirm("Take over from it? Its policy, rules and records stay.") == Some(true))
}

pub fn wants_config_hooks(blocked: &BlockedManagers) -> Result<bool> {
    ui::say(format!("{}.", blocked.why()))?;
    let question = "Use hooks in git's config in its place? A git older than 2.54 ignores them.";
    Ok(prompt::confirm(question) == Some(true))
}

pub fn wants_to_share_intents() -> bool {
    let question = "Publish with each commit the first line of the prompt that led to it, and the \
        agent's plan?";
    prompt::confirm(question) == Some(true)
}

pub fn offer(predecessors: &[PathBuf]) -> String {
    let places: Vec<_> = predecessors.iter().map(|path| path.display().to_string()).collect();
    format!("vow or gitvow is installed too, in {}.", places.join(", "))
}

fn ask_until_understood<T>(
    question: &str,
    default: &str,
    read: impl Fn(&str) -> Result<T>,
) -> Result<T> {
    loop {
        let answer = prompt::ask(question, default).ok_or(Error::new("nothing was changed"))?;
        match read(&answer.to_lowercase()) {
            Ok(choice) => return Ok(choice),
            Err(error) => ui::error(&error),
        }
    }
}
