//! Rules on parsed commands, applied to everything that a script would run.

pub(super) mod built_in;
mod target;
mod unknown_tool;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;

use serde::Deserialize;

use super::rule::{Grounds, Rule, Scene};
use super::{Action, Objection};
use crate::env::Env;
use crate::git::{GlobalConfig, Repo};
use crate::shell::{Arguments, Guide, Invocation, Script, Word};
use crate::text;
pub use target::target;

/// The id of the objection to text that cannot be read.
const UNREADABLE: &str = "unreadable";
/// Such text asks if it holds one of these, or a word that a user's rule is about.
const ALARMING: &str = "rm rmtree rimraf push --hard -fd -fdx -xdf --no-verify destroy delete drop \
    truncate uninstall prune publish apply mkfs dd shred wipefs";
/// These are too common to be alarming without git.
const ALARMING_WITH_GIT: &str = "reset clean checkout restore stash";

/// Deserializes from the list under a policy's `rules`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Vec<Rule>")]
pub struct Rules {
    has_built_in: bool,
    /// The ids of the built-in rules that are off.
    disabled: Vec<String>,
    added: Vec<Rule>,
}

/// An objection, with what led to it.
#[derive(Debug)]
pub struct Match {
    pub objection: Objection,
    pub because: String,
}

/// Reads a command as the gate does, through scripts, aliases and the wrappers that are declared.
pub fn read(text: &str, cwd: &Path, env: &Env, wrappers: &[String]) -> Script {
    let git_alias = |folder: &Path, name: &str| {
        let key = format!("alias.{name}");
        match Repo::containing(folder, env) {
            Ok(repo) => repo.setting(&key).ok()?,
            Err(_) => GlobalConfig(env).values(&key).ok()?.pop(),
        }
    };
    Script::follow(text, cwd, env, Guide { wrappers, git_alias: &git_alias })
}

impl From<Vec<Rule>> for Rules {
    fn from(added: Vec<Rule>) -> Self {
        Self { added, ..Self::default() }
    }
}

impl Rules {
    pub fn built_in() -> Self {
        Self { has_built_in: true, ..Self::default() }
    }

    pub fn extend(&mut self, layer: Self) {
        self.has_built_in |= layer.has_built_in;
        self.added.extend(layer.added);
    }

    /// Turns rules off among those that it has so far.
    pub fn disable(&mut self, ids: &[String]) {
        self.disabled.extend_from_slice(ids);
        self.added.retain(|rule| !ids.contains(&rule.id));
    }

    pub fn ids(&self) -> Vec<String> {
        let built_in = self.enabled(built_in::all);
        let ids = built_in.iter().chain(&self.added).map(|rule| rule.id.clone());
        let in_code = [UNREADABLE, unknown_tool::ID].into_iter().filter(|_| self.has_built_in);
        ids.chain(in_code.map(str::to_owned)).collect()
    }

    /// The strictest first, and of equals the first in the policy.
    pub fn matches(&self, script: &Script, cwd: &Path, env: &Env) -> Vec<Match> {
        let scene = Scene::new(&script.invocations, cwd, env);
        let built_in = self.enabled(|| built_in::concerning(script));
        let commands = script.invocations.iter().map(|it| (it, it.arguments()));
        let commands: Vec<_> =
            commands.filter(|(it, arguments)| !wants_help(it, arguments)).collect();
        let switches = switches(script);

        let mut matches = Vec::new();
        for rule in built_in.iter().chain(&self.added) {
            let mut seen = HashSet::new();
            for (command, arguments) in &commands {
                if let Some(grounds) = rule.grounds(command, arguments, &scene)
                    && seen.insert((
                        grounds.because.clone(),
                        &command.cwd,
                        format!("{:?}", command.settings),
                    ))
                {
                    let target = switches.is_empty().then(|| target(command, env)).flatten();
                    if rule.aims_at(target.as_deref()) {
                        matches.push(Match::new(rule, command, grounds, target, &switches));
                    }
                }
            }
        }
        matches.extend(self.suspect(script));
        matches.sort_by_key(|it| Reverse(it.objection.action));
        matches
    }

    /// For a script that no rule has anything to say about.
    pub fn guesses(&self, script: &Script) -> Vec<Match> {
        let is_on = self.has_built_in && !self.disabled.iter().any(|it| it == unknown_tool::ID);
        script.invocations.iter().filter(|_| is_on).filter_map(unknown_tool::suspect).collect()
    }

    fn enabled(&self, built_in: impl FnOnce() -> Vec<Rule>) -> Vec<Rule> {
        let rules = self.has_built_in.then(built_in).unwrap_or_default();
        rules.into_iter().filter(|rule| !self.disabled.contains(&rule.id)).collect()
    }

    /// Unreadable text asks only if it names something that a rule is about.
    fn suspect(&self, script: &Script) -> Option<Match> {
        let names_git = script.unreadable.iter().any(|it| it.contains("git") || it.contains("GIT"));
        let is_listed = |word: &str| {
            text::lists(ALARMING, word) || (names_git && text::lists(ALARMING_WITH_GIT, word))
        };
        let is_alarming = |word: &str| {
            (self.has_built_in && is_listed(&word.to_lowercase()))
                || self.added.iter().flat_map(Rule::keywords).any(|it| it == word)
        };
        let is_boundary = |c: char| !c.is_alphanumeric() && !"_-".contains(c);
        let texts =
            script.unreadable.iter().filter(|_| !self.disabled.iter().any(|it| it == UNREADABLE));
        let word = texts.flat_map(|text| text.split(is_boundary)).find(|it| is_alarming(it))?;
        let unreadable = Word::from(script.unreadable.join("\n").as_str()).shown();
        let objection = Objection {
            action: Action::Ask,
            rule: UNREADABLE.into(),
            reason: format!("part of this command cannot be read, and it mentions `{word}`"),
            safer: None,
            finding: "run a command that cannot be read".into(),
            covers: format!("{UNREADABLE} {}", text::digest(&unreadable)),
        };
        let because = format!("`{}` cannot be read", text::head(&text::one_line(&unreadable), 200));
        Some(Match { objection, because })
    }
}

impl Match {
    fn new(
        rule: &Rule,
        command: &Invocation,
        grounds: Grounds,
        target: Option<String>,
        switches: &[String],
    ) -> Self {
        let Grounds { because, stake } = grounds;
        let aim = target.as_ref().map(|it| format!(" @ {it}")).unwrap_or_default();
        let covers = if command.program == "git" && target.is_some() {
            format!("{}{aim}", rule.id)
        } else {
            let Invocation { cwd, settings, input, writes, .. } = command;
            let rest = format!("{:?}", (cwd, settings, input, writes, stake, switches));
            format!("{}: {}{aim} {}", rule.id, command.line(), text::digest(rest))
        };
        let program = if command.program == ">" { "sh" } else { &command.program };
        let objection = Objection {
            action: rule.action,
            rule: rule.id.clone(),
            reason: rule.reason.clone(),
            safer: rule.safer.clone(),
            finding: text::one_line(&format!("run {program} ({}){aim}", rule.reason)),
            covers,
        };
        Self { objection, because }
    }
}

fn wants_help(command: &Invocation, arguments: &Arguments) -> bool {
    let ends_in_h = command.args.last().is_some_and(|it| it.as_str() == "-h");
    let is_spelled_out = command.args.iter().any(|it| text::lists("--help -help", it.as_str()));
    command.writes.is_empty()
        && ((ends_in_h && arguments.has(&["-h"]))
            || (is_spelled_out && arguments.has(&["--help", "-help"])))
}

/// The commands that change what later ones are aimed at, so that no target can be told now.
pub(super) fn switches(script: &Script) -> Vec<String> {
    let switches = |command: &&Invocation| {
        let mut args = command.args.iter().map(Word::as_str);
        match command.program.as_str() {
            "git" => text::lists("checkout switch remote", command.subcommand()),
            "kubectl" | "oc" | "terraform" | "tofu" => {
                args.any(|it| text::lists("use-context select", it))
            }
            other => other == "kubectx",
        }
    };
    let earlier = script.invocations.split_last().map_or(&[][..], |(_, earlier)| earlier);
    earlier.iter().filter(switches).map(Invocation::line).collect()
}
