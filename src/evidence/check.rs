//! A command to run on a tree.

use std::path::Path;

use super::runner::{self, Runner};
use crate::env::Env;
use crate::formats::TestResult;
use crate::shell::Script;
use crate::text;

/// With more failures than this, naming them is no quicker than running everything.
const MAX_NAMED_TESTS: usize = 50;

const SUBCOMMANDS: &str = "test t discover run nextest";
const VALUED: &str = "-n -j -m -p -c -W -s --tb --cov --maxfail --features --package --test --jobs --manifest-path --exclude --test-threads";

#[derive(Clone, Debug)]
pub struct Check {
    /// A shell line, as a person would type it.
    pub command: String,
    /// From the repository's root; empty for the root itself.
    pub folder: String,
    pub(super) runner: Option<&'static dyn Runner>,
    pub(super) control: Control,
}

/// How far we can steer the runner by adding to the command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Control {
    /// We wrote it, so we can also choose its tests.
    Full,
    /// It ends in the runner's arguments.
    Options,
    None,
}

impl Check {
    pub(super) fn detected(runner: &'static dyn Runner, folder: &Path, command: String) -> Self {
        let folder = folder.to_string_lossy().into_owned();
        Self { command, folder, runner: Some(runner), control: Control::Full }
    }

    /// A person's or the configuration's own shell line, run at the repository's root.
    pub fn given(command: &str, env: &Env) -> Self {
        let script = Script::read(command, Path::new("/"), env);
        let runner =
            script.invocations.iter().find_map(runner::recognise).map(|(runner, _)| runner);
        let is_one_command = script.is_one_command && runner.is_some();
        let control = if is_one_command { Control::Options } else { Control::None };
        Self { command: command.trim().to_owned(), folder: String::new(), runner, control }
    }

    /// If `line` starts this check's runner: the names and paths by which it chooses tests.
    pub fn selectors_in(&self, line: &str, env: &Env) -> Option<Vec<String>> {
        let script = Script::read(line, Path::new("/"), env);
        let (runner, args) = script.invocations.iter().find_map(runner::recognise)?;
        let is_ours = self.runner.is_none_or(|ours| ours.language() == runner.language());
        // The value of an option chooses nothing, unless the option is a filter.
        let follows_option =
            |index: usize| index > 0 && VALUED.split(' ').any(|it| it == args[index - 1]);
        let chooses = |(index, arg): &(usize, &String)| {
            !arg.starts_with(['-', '+'])
                && !follows_option(*index)
                && !SUBCOMMANDS.split(' ').any(|it| it == *arg)
        };
        is_ours
            .then(|| args.iter().enumerate().filter(chooses).map(|(_, arg)| arg.clone()).collect())
    }

    pub fn starts_a_runner(&self) -> bool {
        self.runner.is_some()
    }

    /// Whether silence about tests means that something went wrong.
    pub(super) fn reports_tests(&self) -> bool {
        self.runner.is_some() && self.control != Control::None
    }

    /// The same check on these tests alone, where that can be said.
    pub fn only(&self, tests: &[&TestResult]) -> Option<Self> {
        let possible =
            self.control == Control::Full && (1..=MAX_NAMED_TESTS).contains(&tests.len());
        let arguments = self.runner.filter(|_| possible)?.select(tests)?;
        let command = with_arguments(&self.command, &arguments);
        Some(Self { command, control: Control::Options, ..self.clone() })
    }

    /// What to type at the repository's root.
    pub fn as_typed(&self) -> String {
        match self.folder.as_str() {
            "" => self.command.clone(),
            folder => {
                format!("cd {} && {}", text::shell_word(&format!("./{folder}")), self.command)
            }
        }
    }

    /// The line that really runs, with the options that make the runner name every test.
    pub(super) fn instrumented(&self, outbox: &Path) -> String {
        let runner = self.runner.filter(|_| self.control != Control::None);
        let options = runner.map(|runner| runner.report_options(&self.command, outbox));
        with_arguments(&self.command, &options.unwrap_or_default())
    }
}

fn with_arguments(command: &str, arguments: &[String]) -> String {
    arguments.iter().fold(command.to_owned(), |line, it| format!("{line} {}", text::shell_word(it)))
}
