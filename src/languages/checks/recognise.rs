//! Finds a test runner in a command's words.

use std::path::Path;

use super::Runner;
use crate::base::env::Env;
use crate::languages::{self, commands};
use crate::shell::{Invocation, Script};

/// A runner, and the words after its name.
pub struct RunnerCall {
    pub runner: &'static dyn Runner,
    pub args: Vec<String>,
}

impl RunnerCall {
    pub fn by(invocation: &Invocation) -> Option<Self> {
        let args: Vec<_> = invocation.args.iter().map(|arg| arg.as_str()).collect();
        let names = args.iter().map(|arg| arg.rsplit('/').next().unwrap_or_default());
        let mut words = vec![commands::without_version(&invocation.program)];
        words.extend(names);
        for start in 0..commands::launched_words(&words) {
            if let Some(runner) = all_runners().find(|it| it.is_started_by(&words[start..])) {
                let args = args[start..].iter().map(|arg| arg.to_string()).collect();
                return Some(Self { runner, args });
            }
        }
        None
    }

    pub fn in_line(line: &str, env: &Env) -> Vec<Self> {
        Script::read(line, Path::new("/"), env).invocations.iter().filter_map(Self::by).collect()
    }

    /// Whether an option leaves tests out in some other way than by their names.
    pub fn has_narrowing_option(&self) -> bool {
        let options = self.runner.suite_options();
        options.is_some_and(|options| self.args.iter().any(|arg| options.may_narrow(arg)))
    }

    pub fn wakes_skipped_tests(&self) -> bool {
        self.args.iter().any(|arg| self.runner.arguments().waking.matches(arg))
    }

    /// The names and paths by which it chooses tests.
    pub fn selectors(&self) -> Vec<String> {
        self.runner.arguments().selectors(&self.args)
    }
}

pub(super) fn all_runners() -> impl Iterator<Item = &'static dyn Runner> {
    languages::all().flat_map(|language| language.tools.runners).copied()
}
