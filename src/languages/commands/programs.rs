//! A language's programs, by how they take their arguments.

use crate::base::words::Words;
use crate::languages::checks::Purpose;

pub struct Programs {
    /// These four are checks by themselves.
    pub test: Words,
    pub lint: Words,
    pub types: Words,
    pub build: Words,
    /// They run each task that is named: `make lint test`.
    pub task_runners: Words,
    /// They take one verb or script: `npm run lint`.
    pub package_managers: Words,
    /// They start a tool from a project's environment: `uv run pytest`.
    pub launchers: Words,
    /// Their verbs are checks, and only a runner can tell whether one runs tests: `cargo build`.
    pub toolchains: Words,
    /// They run whatever they are given, which can only hint at a check: `bash test.sh`.
    pub hosts: Words,
    /// A program and a verb whose words mislead. `None` is no check at all.
    pub subcommands: &'static [(&'static str, Option<Purpose>)],
    /// A task runner and an option whose value is a task to leave out.
    pub task_skipping_options: &'static [&'static str],
    /// A tool and an option whose value names the tasks that it runs in place of its own.
    pub task_choosing_options: &'static [&'static str],
    /// The first words of a command, and what people call it instead.
    pub other_names: &'static [(&'static str, &'static [&'static str])],
    /// Package managers that run the same scripts, so that people name one for another.
    pub interchangeable: Words,
}

impl Programs {
    pub const NONE: Self = Self {
        test: Words(""),
        lint: Words(""),
        types: Words(""),
        build: Words(""),
        task_runners: Words(""),
        package_managers: Words(""),
        launchers: Words(""),
        toolchains: Words(""),
        hosts: Words(""),
        subcommands: &[],
        task_skipping_options: &[],
        task_choosing_options: &[],
        other_names: &[],
        interchangeable: Words(""),
    };

    pub(super) fn purpose_of(&self, program: &str) -> Option<Purpose> {
        let tools = [
            (Purpose::Test, self.test),
            (Purpose::Lint, self.lint),
            (Purpose::Types, self.types),
            (Purpose::Build, self.build),
        ];
        tools.into_iter().find(|(_, tools)| tools.contains(program)).map(|(purpose, _)| purpose)
    }

    pub(super) fn takes_a_check(&self, program: &str) -> bool {
        [self.task_runners, self.package_managers, self.launchers, self.toolchains, self.hosts]
            .iter()
            .any(|programs| programs.contains(program))
    }

    pub(super) fn chooses_tasks(&self, program: &str, option: &str) -> bool {
        self.task_choosing_options.iter().any(|it| it.split_once(' ') == Some((program, option)))
    }

    pub(super) fn skips_a_task(&self, program: &str, option: &str) -> bool {
        self.task_skipping_options
            .iter()
            .any(|words| words.split_once(' ') == Some((program, option)))
    }
}
