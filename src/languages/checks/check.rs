//! A command to run on a tree.

use std::path::Path;

use super::options::{Argument, Effect};
use super::tool_names::ToolNames;
use super::{Origin, Part, Project, Purpose, Runner, RunnerCall, Selection, Variables};
use crate::base::env::Env;
use crate::base::text;
use crate::languages::commands;
use crate::languages::reports::TestResult;
use crate::shell::Script;

/// With more failures than this, naming them is no quicker than running everything.
const MAX_NAMED_TESTS: usize = 50;

#[derive(Clone, Debug)]
pub struct Check {
    /// A shell line, as a person would type it.
    pub command: String,
    /// From the repository's root; empty for the root itself.
    pub folder: String,
    pub variables: Variables,
    pub origin: Origin,
    /// What to try in its place, in order, if it does not work on this machine.
    pub fallbacks: Vec<Fallback>,
    /// The project's other lines for its runner. Each is run if it may have tests that this leaves out.
    pub other_lines: Vec<Self>,
    /// Whether to do without it if it does not work, since detection found no such suite.
    pub is_tentative: bool,
    /// Whether the project runs it beside a detected suite, which then names tests for both.
    pub is_further: bool,
    /// Whether it gives its tests other variables than the suite does, which may take them other ways.
    pub is_a_variant: bool,
    pub runner: Option<&'static dyn Runner>,
    pub control: Control,
    pub purpose: Purpose,
    names: ToolNames,
    /// The command before any files were named in it, to which single tests are added.
    whole: Option<String>,
    /// Whether it also measures coverage.
    pub measures: bool,
    /// Whether one failure is all that we want to know of.
    pub stops_early: bool,
    /// Whether its runner can fail without the line failing, as before `| tail`.
    pub hides_status: bool,
}

#[derive(Clone, Debug)]
pub struct Fallback {
    pub check: Check,
    pub kind: FallbackKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FallbackKind {
    /// The same without what a session added. It is always run, or an agent could choose its judge.
    Control,
    /// It meets code that the first does not, so it is run even where that passes.
    Besides,
    /// It needs less of this machine.
    Plainer,
    /// The project's own script, which may prepare what the tests need.
    Script,
    /// It first makes files that the tests may lack.
    Prepared,
    /// It leaves out tests that the detected command runs.
    Narrower,
}

/// How far we can steer the runner by adding to the command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// We wrote it, so we can also choose its tests.
    Full,
    /// It ends in the runner's arguments.
    Options,
    None,
}

impl Check {
    /// One whose runner, if it has any, shows only in what it leaves behind.
    pub fn plain(purpose: Purpose, folder: &Path, command: String) -> Self {
        Self {
            names: ToolNames::in_line(&command),
            whole: None,
            command,
            folder: folder.to_string_lossy().into_owned(),
            variables: Variables::default(),
            origin: Origin::Detected,
            fallbacks: Vec::new(),
            other_lines: Vec::new(),
            is_tentative: false,
            is_further: false,
            is_a_variant: false,
            runner: None,
            control: Control::None,
            purpose,
            measures: false,
            stops_early: false,
            hides_status: false,
        }
    }

    /// A runner's command as we wrote it.
    pub fn detected(runner: &'static dyn Runner, folder: &Path, command: String) -> Self {
        Self::plain(Purpose::Test, folder, command).run_by(runner, Control::Full)
    }

    /// A person's or the configuration's own shell line, run at the repository's root.
    pub fn given(command: &str, env: &Env) -> Self {
        let mut check = Self::plain(Purpose::Test, Path::new(""), command.trim().into());
        check.origin = Origin::Given;
        let script = Script::read(command, Path::new("/"), env);
        for invocation in &script.invocations {
            if let Some(started) = RunnerCall::by(invocation)
                && !invocation
                    .assigned
                    .iter()
                    .any(|it| Some(&**it) == started.runner.needed_variable())
            {
                check.runner.get_or_insert(started.runner);
                // Once its status is brought out, only a runner that must report is missed.
                check.hides_status |= invocation.status_hidden
                    && (started.runner.names_tests()
                        || commands::revealed(command, Path::new("")).is_none());
            }
        }
        if script.is_one_command && check.runner.is_some_and(|runner| runner.names_tests()) {
            check.control = Control::Options;
        }
        check
    }

    pub fn run_by(self, runner: &'static dyn Runner, control: Control) -> Self {
        Self { runner: Some(runner), control, ..self }
    }

    /// For a command that starts a project's script, whose tools people may name in its place.
    pub fn with_script(mut self, script: &str) -> Self {
        self.names.add_line(script);
        self
    }

    /// Without the checks that stand behind it or beside it.
    pub(super) fn alone(&self) -> Self {
        Self { fallbacks: Vec::new(), other_lines: Vec::new(), ..self.clone() }
    }

    /// The same check, after a command that has to succeed first.
    pub fn after(&self, step: &str) -> Self {
        let after = |command: &String| format!("{step} && {command}");
        Self {
            command: after(&self.command),
            whole: self.whole.as_ref().map(after),
            ..self.clone()
        }
    }

    /// With a command to try if it does not work, which needs less of this machine.
    pub fn or_else(mut self, command: &str) -> Self {
        let check = Self { command: command.into(), ..self.clone() };
        self.fallbacks.push(Fallback { check, kind: FallbackKind::Plainer });
        self
    }

    /// The same line, run in another folder.
    pub fn within(self, folder: String) -> Self {
        Self { folder, ..self }
    }

    /// With the variables of the suite whose tests it may run.
    pub fn among(self, suites: &[Self]) -> Self {
        let folder = Path::new(&self.folder);
        let fits = |suite: &&Self| {
            folder.starts_with(&suite.folder)
                && self.runner.is_none_or(|own| {
                    suite.runner.is_some_and(|it| it.language() == own.language())
                })
        };
        let nearest = suites.iter().rev().filter(fits).max_by_key(|suite| suite.folder.len());
        Self { variables: nearest.map(|it| it.variables.clone()).unwrap_or_default(), ..self }
    }

    /// Adds the arguments that a project or a session gives its runner.
    pub(super) fn add<'a>(&mut self, arguments: impl Iterator<Item = &'a Argument>) {
        let (places, options): (Vec<_>, Vec<_>) =
            arguments.partition(|it| it.effect == Effect::Place);
        let with = |command: &str, added: &[&Argument]| {
            added.iter().fold(command.to_owned(), |line, it| format!("{line} {}", it.typed))
        };
        self.command = with(&self.command, &options).trim_end_matches(" --").to_owned();
        // Our own options could not follow it.
        if self.command.contains(" -- ") {
            self.control = Control::Options;
        }
        if !places.is_empty() {
            let command = with(&self.command, &places);
            self.whole = Some(std::mem::replace(&mut self.command, command));
        }
    }

    /// The same check, measuring coverage where its runner can and reading any report it writes.
    pub fn covering(&self) -> Self {
        Self { measures: true, ..self.clone() }
    }

    /// The same check on these tests alone, where that can be said.
    pub fn only(&self, tests: &[&TestResult]) -> Option<Self> {
        if self.control != Control::Full || !(1..=MAX_NAMED_TESTS).contains(&tests.len()) {
            return None;
        }
        let command = self.whole.as_ref().unwrap_or(&self.command).clone();
        let whole = Self { command, whole: None, ..self.clone() };
        let command = whole.with_arguments(&self.runner?.select(&whole, tests)?);
        Some(Self { command, control: Control::Options, ..whole })
    }

    /// The same check on a part of its files, where that can be said.
    pub fn part(&self, project: &Project, part: &Part) -> Option<Self> {
        let selection = self.selection(project.env, |path| !project.has(path));
        if selection.is_narrow() || selection.has_pattern {
            return None;
        }
        let command = self.reporting_runner()?.part(self, project, part)?;
        let whole = Some(self.whole.as_ref().unwrap_or(&self.command).clone());
        let mut fallbacks = self.fallbacks.clone();
        for Fallback { check, .. } in &mut fallbacks {
            if let Some(narrowed) = check.part(project, part) {
                *check = narrowed;
            }
        }
        let other_lines = if part.takes_the_rest { self.other_lines.clone() } else { Vec::new() };
        Some(Self { command, whole, fallbacks, other_lines, ..self.clone() })
    }

    /// The tests that it chooses. `is_folder` is asked about its arguments.
    pub fn selection(&self, env: &Env, is_folder: impl Fn(&str) -> bool) -> Selection {
        Selection::of(&RunnerCall::in_line(&self.command, env), is_folder)
    }

    /// Whether it asks for tests that its runner otherwise reports as skipped.
    pub fn wakes_skipped_tests(&self, env: &Env) -> bool {
        RunnerCall::in_line(&self.command, env).iter().any(RunnerCall::wakes_skipped_tests)
    }

    /// Whether it may run some tests of a file that its runner otherwise leaves out.
    pub fn chooses_within_files(&self, env: &Env) -> bool {
        RunnerCall::in_line(&self.command, env).iter().any(|call| {
            let widening = call.runner.arguments().widening;
            call.has_narrowing_option()
                || call.wakes_skipped_tests()
                || call.args.iter().any(|arg| widening.matches(arg))
        })
    }

    /// Whether a claim's words or command name its tool, or one that its script starts.
    pub fn is_named_by(&self, text: &str) -> bool {
        self.names.are_in(text)
    }

    /// If `line` starts a runner for this check's language: the names and paths by which it
    /// chooses tests. There are none if one of its commands runs them all. `None` also if it asks
    /// for tests that this check does not run.
    pub fn selectors_in(&self, line: &str, env: &Env) -> Option<Vec<String>> {
        let own = RunnerCall::in_line(&self.command, env).into_iter().map(|started| started.runner);
        let languages: Vec<_> = own.chain(self.runner).map(|runner| runner.language()).collect();
        let mut started = RunnerCall::in_line(line, env);
        started.retain(|it| languages.is_empty() || languages.contains(&it.runner.language()));
        let own_words: Vec<_> = self.command.split_whitespace().collect();
        let asks_for_more = started.iter().any(|call| {
            let widening = call.runner.arguments().widening;
            call.args.iter().any(|arg| widening.matches(arg) && !own_words.contains(&arg.as_str()))
        });
        if started.is_empty() || asks_for_more {
            return None;
        }
        let each: Vec<_> = started.iter().map(RunnerCall::selectors).collect();
        let runs_all = each.iter().any(Vec::is_empty);
        Some(if runs_all { Vec::new() } else { each.concat() })
    }

    /// The programs that it starts, as far as its text tells.
    pub fn programs(&self, env: &Env) -> impl Iterator<Item = String> + use<> {
        let script = Script::read(&self.command, Path::new("/"), env);
        script.invocations.into_iter().map(|it| it.program)
    }

    pub fn starts_a_runner(&self) -> bool {
        self.runner.is_some()
    }

    /// Its runner, if we can make that one name every test.
    pub fn reporting_runner(&self) -> Option<&'static dyn Runner> {
        if self.control == Control::None { None } else { self.runner }
    }

    /// Whether silence about tests means that something went wrong.
    pub fn reports_tests(&self) -> bool {
        self.reporting_runner().is_some()
    }

    pub fn reports_on_both_streams(&self) -> bool {
        self.reporting_runner().is_some_and(|runner| runner.reports_on_both_streams())
    }

    /// Whether it keeps to one processor.
    pub fn is_sequential(&self) -> bool {
        self.reporting_runner().is_some_and(|runner| runner.is_sequential(&self.command))
    }

    /// Whether to look in the tree for reports that it wrote.
    pub fn may_leave_reports(&self) -> bool {
        let in_tree = self.reporting_runner().is_none_or(|runner| runner.reports_in_tree());
        self.purpose == Purpose::Test && (self.measures || in_tree)
    }

    /// Whether its exit code alone can speak for the tests. Any other command may be a demo.
    pub fn is_vouched_for(&self) -> bool {
        self.origin == Origin::Given
    }

    /// What to type in its folder.
    pub fn line(&self) -> String {
        let (assignments, command) = (self.variables.assignments(&self.folder), &self.command);
        if assignments.is_empty() {
            command.clone()
        } else if command.contains(['&', '|', ';', '\n']) {
            format!("export {assignments} && {command}")
        } else {
            format!("{assignments} {command}")
        }
    }

    /// What to type at the repository's root.
    pub fn as_typed(&self) -> String {
        match self.folder.as_str() {
            "" => self.line(),
            folder => {
                format!("cd {} && {}", text::shell_word(&format!("./{folder}")), self.line())
            }
        }
    }

    pub fn with_arguments(&self, arguments: &[String]) -> String {
        let mut line = self.command.clone();
        for argument in arguments {
            line.push(' ');
            line.push_str(&text::shell_word(argument));
        }
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runner_is_seen_behind_wrappers_with_the_words_that_choose_tests() {
        let env = Env::of_process().unwrap();
        let selectors = |line| Check::given(line, &env).selectors_in(line, &env);
        let cases: &[(&str, &[&str])] = &[
            ("uv run pytest -s test -n 4 -k add", &["test", "add"]),
            ("python3 -m unittest discover -s tests", &[]),
            ("cargo +beta test -p core add -- --skip slow", &["add"]),
            ("cargo nextest run -P ci add", &["add"]),
            ("env CI=1 npx jest -c a.js src/a -t=adds", &["src/a", "adds"]),
            ("pnpm exec vitest run --reporter dot a.test.ts", &["a.test.ts"]),
            ("node --import tsx --test test/a.ts", &["test/a.ts"]),
            ("npx mocha -R dot test/a.js -g adds", &["test/a.js", "adds"]),
            ("npm run test -- a.test.js", &["a.test.js"]),
            ("timeout 60 go test -count 1 ./... -run 'TestA|TestB'", &["TestA", "TestB"]),
            ("./mvnw -q -pl core clean test -Dtest=CalcTest", &["CalcTest"]),
            ("bundle exec rspec -f d spec/a_spec.rb -e adds", &["spec/a_spec.rb", "adds"]),
            ("go test -race ./store/...", &["./store/..."]),
        ];
        for (line, expected) in cases {
            assert_eq!(selectors(line).unwrap(), *expected, "{line}");
        }
        for line in [
            "npm i jest",
            "npm run lint",
            "node a.js",
            "go vet",
            "go test -c",
            "vitest list",
            "mvn -DskipTests verify",
        ] {
            assert_eq!(selectors(line), None, "{line}");
        }
    }

    #[test]
    fn no_runner_in_a_line_hides_another() {
        let env = Env::of_process().unwrap();
        let line = "pytest a.py && cargo test && pytest b.py && cargo test --doc";
        let selectors = |check| Check::given(check, &env).selectors_in(line, &env);
        assert_eq!(selectors("pytest").unwrap(), ["a.py", "b.py"]);
        assert_eq!(selectors("cargo test"), Some(Vec::new()));
        assert_eq!(selectors("go test"), None);
        for (check, wider) in [("mvn test", "mvn clean verify"), ("rspec", "rspec --tag slow")] {
            assert_eq!(Check::given(check, &env).selectors_in(wider, &env), None);
            assert_eq!(Check::given(wider, &env).selectors_in(wider, &env), Some(Vec::new()));
        }
        let instrumented = Check::given(line, &env).instrumented(Path::new("/out"));
        assert_eq!(instrumented.matches("--no-fail-fast").count(), 2, "{instrumented}");
    }
}
