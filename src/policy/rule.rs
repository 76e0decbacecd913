//! One rule, matched against a command's parsed arguments.

use std::path::Path;

use serde::Deserialize;

use super::{Action, Objection};
use crate::env::Env;
use crate::shell::{Arguments, Grammar, Invocation};

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Rule {
    pub id: String,
    pub action: Action,
    /// The program, then its subcommands.
    command: Vec<String>,
    #[serde(default)]
    if_all: Vec<Condition>,
    #[serde(default)]
    if_any: Vec<Condition>,
    #[serde(default)]
    unless_any: Vec<Condition>,
    reason: String,
    pub safer: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Condition {
    /// The spellings of one option.
    Option(Vec<String>),
    OperandPrefix(String),
    /// An operand is this folder, one above it, or every entry of either.
    OperandHolds(String),
}

impl Rule {
    pub fn matches(&self, invocation: &Invocation, env: &Env) -> bool {
        let args = invocation.args.iter().map(|arg| arg.as_str());
        let words = [invocation.program.as_str()].into_iter().chain(args);
        if !words.take(self.command.len()).eq(&self.command) {
            return false;
        }
        let arguments = self.grammar().parse(&invocation.args[self.command.len() - 1..]);
        let holds = |condition: &Condition| condition.holds(&arguments, invocation, env);
        self.if_all.iter().all(holds)
            && (self.if_any.is_empty() || self.if_any.iter().any(holds))
            && !self.unless_any.iter().any(holds)
    }

    /// The word without which the rule cannot match.
    pub fn keyword(&self) -> &str {
        self.command.last().map_or("", String::as_str)
    }

    pub fn objection(&self) -> Objection {
        let (rule, reason, safer) =
            (self.id.clone(), self.reason.clone(), Some(self.safer.clone()));
        let finding = format!("run {} ({reason})", self.command[0]);
        Objection {
            action: self.action,
            rule,
            reason,
            safer,
            finding,
            covers: self.command.join(" "),
        }
    }

    fn grammar(&self) -> Grammar<'static> {
        let valued: &[_] = match self.keyword() {
            "push" => &["-o", "--push-option", "--repo", "--receive-pack", "--exec"],
            _ => &[],
        };
        Grammar { valued, options_first: false }
    }
}

impl Condition {
    fn holds(&self, arguments: &Arguments, invocation: &Invocation, env: &Env) -> bool {
        let mut operands = arguments.operands.iter();
        match self {
            Self::Option(spellings) => arguments.has(spellings),
            Self::OperandPrefix(prefix) => operands.any(|it| it.as_str().starts_with(prefix)),
            Self::OperandHolds(folder) => {
                let folder =
                    env.home.join(Path::new(folder).strip_prefix("~").unwrap_or(folder.as_ref()));
                let mut paths = operands.filter_map(|it| it.path(invocation.cwd.as_deref()));
                paths.any(|path| covers(&path, &folder))
            }
        }
    }
}

fn covers(pattern: &Path, folder: &Path) -> bool {
    let everything =
        |part: &std::ffi::OsStr| ["*", "**", ".*", ".[!.]*"].iter().any(|it| part == *it);
    let mut parts = folder.iter();
    pattern
        .iter()
        .all(|wanted| parts.next().is_some_and(|part| part == wanted) || everything(wanted))
}
