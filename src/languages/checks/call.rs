//! How a line that was followed comes to start a runner.

use std::path::{Path, PathBuf};

use super::{Check, Project, Runner, RunnerCall, Variables};
use crate::base::files;
use crate::languages::declared::ROOT;
use crate::shell::{Invocation, Script, Word};

#[derive(Clone)]
pub struct Call {
    pub runner: &'static dyn Runner,
    /// The whole command. The program has its path, if it was named by one.
    pub words: Vec<String>,
    /// Those after the runner's name.
    pub args: Vec<String>,
    /// The file that it starts, if that was named by its path. It may lead to an environment.
    pub program: Option<PathBuf>,
    /// From the repository's root.
    pub folder: PathBuf,
    pub variables: Variables,
}

impl Call {
    /// Those that may stand for a detected check, in order.
    pub fn all_for(check: &Check, script: &Script, project: &Project) -> Vec<Self> {
        let Some(runner) = check.runner else { return Vec::new() };
        // A project's own script is no runner that we know by name.
        let script_name = check.command.split(' ').find(|word| project.has(word));
        let mut calls = Vec::new();
        for (index, invocation) in script.invocations.iter().enumerate() {
            let started = RunnerCall::by(invocation).or_else(|| {
                let name = files::name(Path::new(script_name?));
                let mut words = invocation.words().into_iter();
                let is_named = words.any(|word| files::name(Path::new(word)) == name);
                let is_a_test = is_named && Path::new(name).extension().is_some();
                (is_a_test && name.contains("test"))
                    .then(|| RunnerCall { runner, args: Vec::new() })
            });
            // A launcher's own options may name the runner too, as in `--with`.
            let is_a_launcher = invocation.starts_others
                && invocation.file.is_none()
                && script.invocations.get(index + 1).and_then(RunnerCall::by).is_some_and(|next| {
                    started.as_ref().is_some_and(|it| it.args.len() > next.args.len())
                });
            if !is_a_launcher && let Some(started) = started {
                calls.extend(Self::of(invocation, started));
            }
        }
        calls.retain(|call| call.runner.language() == runner.language());
        calls
    }

    /// `None` unless it surely runs, on this machine and in the tree.
    pub fn of(invocation: &Invocation, RunnerCall { runner, args }: RunnerCall) -> Option<Self> {
        if invocation.remote || invocation.is_guessed || invocation.is_alternative {
            return None;
        }
        let folder = invocation.cwd.as_deref()?.strip_prefix(ROOT).ok()?.to_owned();
        let mut words: Vec<_> = invocation.words().into_iter().map(str::to_owned).collect();
        if let Some(file) = &invocation.file {
            words[0] = file.to_string_lossy().into_owned();
        }
        let variables = Variables::of(&invocation.settings);
        Some(Self { runner, words, args, program: invocation.file.clone(), folder, variables })
    }

    /// Whether its arguments are this runner's.
    pub fn starts(&self, runner: &dyn Runner) -> bool {
        let names: Vec<_> = self.words.iter().map(|word| files::name(Path::new(word))).collect();
        (0..names.len()).any(|start| runner.is_started_by(&names[start..]))
    }

    /// The file or folder of the project that a word names, from the project's folder.
    pub fn path_in(&self, project: &Project, word: &str) -> Option<PathBuf> {
        let named = Word::from(word).path(Some(&Path::new(ROOT).join(&self.folder)))?;
        let in_tree = named.strip_prefix(ROOT).ok()?;
        let own = in_tree.strip_prefix(project.folder).ok()?;
        (!project.tree.under(in_tree).is_empty()).then(|| own.to_owned())
    }
}
