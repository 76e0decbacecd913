//! Around a run of a check: what makes its runners report, and what they then reported.

use std::path::Path;

use super::recognise::all_runners;
use super::{Check, Control, Launch, Purpose, RunOutput, caches, summary};
use crate::base::env::Vars;
use crate::base::text;
use crate::languages::reports::{Results, tap};
use crate::languages::{self, commands};
use crate::shell::status::{PIPED_FILE, STATUS_FILE};

impl Check {
    /// Sets the variables for a run. Without `overlays`, the user's caches are read-only.
    pub fn prepare(&self, vars: &mut Vars, output_folder: &Path, overlays: bool) {
        let mut launch = Launch { check: self, vars, output_folder, overlays };
        for language in languages::all() {
            (language.tools.prepare)(&mut launch);
        }
        caches::switch_off(&mut launch);
        if self.purpose != Purpose::Test {
            return;
        }
        // Where we know the suite's language, any other runner is one that a test starts for itself.
        let language = self.reporting_runner().map(|runner| runner.language());
        for runner in all_runners() {
            if language.is_none_or(|language| language == runner.language()) {
                runner.prepare(&mut launch);
            }
        }
        launch.set("GIT_VOW_JUNIT", output_folder.join("junit.xml"));
        if self.measures {
            launch.set("GIT_VOW_COVERAGE", output_folder.join("coverage.out"));
        }
    }

    /// The line that really runs, in which the runner names every test and no status is hidden.
    pub fn instrumented(&self, output_folder: &Path) -> String {
        let line = caches::bypassed(&self.reporting(output_folder));
        let line = commands::revealed(&line, output_folder).unwrap_or(line);
        if self.variables.is_empty() {
            return line;
        }
        format!("export {}; {line}", self.variables.assignments(&self.folder))
    }

    /// The status of a command that failed, though its line did not.
    pub fn hidden_exit(run_output: &RunOutput) -> Option<i32> {
        run_output.reports(STATUS_FILE).pop()?.trim().parse().ok()
    }

    fn reporting(&self, output_folder: &Path) -> String {
        let Some(runner) = self.runner else { return self.command.clone() };
        if self.control != Control::None {
            return runner.instrument(self, output_folder);
        }
        let mut line = self.command.clone();
        // Last to first, since a rewrite may put quoted text before the line, which stops others.
        for language in languages::all().rev() {
            line = (language.tools.instrument_line)(&line);
        }
        line
    }

    pub fn results(&self, run_output: &RunOutput) -> Option<Results> {
        if self.purpose != Purpose::Test {
            return None;
        }
        // What a pipe lets through may be only a part of the report.
        let piped = run_output.reports(PIPED_FILE).pop().map(|output| text::sanitize(&output));
        let whole = piped
            .and_then(|output| self.read(&RunOutput { output: &output, ..run_output.clone() }));
        whole.or_else(|| self.read(run_output))
    }

    /// For a command that exited with 0 and left no results. A runner that we know must leave them.
    pub fn closing_count(&self, run_output: &RunOutput) -> Option<Results> {
        let may_count =
            self.purpose == Purpose::Test && !self.reports_tests() && !self.hides_status;
        if may_count { summary::closing_count(run_output.output) } else { None }
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        match self.reporting_runner() {
            Some(runner) if runner.prints_tap() => of_tap(run_output),
            Some(runner) if !runner.is_replaceable() => runner.read(run_output),
            _ => of_known_runners(run_output).or_else(|| of_any_runner(run_output)),
        }
    }
}

fn of_known_runners(run_output: &RunOutput) -> Option<Results> {
    all_runners().filter_map(|runner| runner.read(run_output)).reduce(Results::merge)
}

/// Only in the absence of a runner that we know, which may write these as well.
fn of_any_runner(run_output: &RunOutput) -> Option<Results> {
    run_output.junit(|_, _| true, |name| run_output.portable(name)).or_else(|| of_tap(run_output))
}

fn of_tap(run_output: &RunOutput) -> Option<Results> {
    tap::read(&run_output.portable(run_output.output))
}
