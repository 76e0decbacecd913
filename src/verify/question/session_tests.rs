//! What a session itself shows about its testing, at once and without a replay.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::agents::Activity;
use crate::base::env::Env;
use crate::base::{files, text};
use crate::code::{self, Role};
use crate::git::Oid;
use crate::languages::checks::{Purpose, RunnerCall};
use crate::languages::commands;
use crate::redact::Redactor;
use crate::session::{Session, TestOutcome};
use crate::shell::{Invocation, Script};
use crate::verify::{Signal, SignalKind};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SessionTests {
    pub signals: Vec<Signal>,
    /// The session ran every test on this very tree, and saw them pass.
    pub saw_it_pass: bool,
    /// Its last run of tests was on this very tree, and failed.
    #[serde(default)]
    pub saw_it_fail: bool,
}

/// How a shell command ran the tests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TestRun {
    pub filtered: bool,
    pub status_hidden: bool,
}

impl TestRun {
    /// `None` if it did not.
    pub fn in_command(command: &str, cwd: &Path, env: &Env) -> Option<Self> {
        let script = Script::read(command, cwd, env);
        script.invocations.iter().filter_map(Self::of).min_by_key(|run| run.filtered)
    }

    /// Whether its exit status speaks for the whole suite.
    pub fn is_conclusive(self) -> bool {
        !self.filtered && !self.status_hidden
    }

    fn of(invocation: &Invocation) -> Option<Self> {
        if !commands::is_a_test_run(invocation) {
            return None;
        }
        let filtered = match RunnerCall::by(invocation) {
            Some(started) => {
                started.has_narrowing_option()
                    || started.selectors().iter().any(|it| !is_everything(it))
            }
            None => invocation.words().contains(&"--"),
        };
        Some(Self { filtered, status_hidden: invocation.status_hidden })
    }
}

fn is_everything(selector: &str) -> bool {
    matches!(selector.trim_start_matches("./").trim_end_matches('/'), "test" | "tests" | "spec")
}

/// A step of the session that ran tests.
struct TestStep<'a> {
    run: TestRun,
    command: &'a str,
    failed: bool,
}

impl<'a> TestStep<'a> {
    fn of(step: &'a Activity, env: &Env) -> Option<Self> {
        let Activity::Shell { command, cwd, failed } = step else { return None };
        Some(Self { run: TestRun::in_command(command, cwd, env)?, command, failed: *failed })
    }

    /// The last one, with its index.
    fn last_in(activity: &'a [Activity], env: &Env) -> Option<(usize, Self)> {
        let mut latest_first = activity.iter().enumerate().rev();
        latest_first.find_map(|(index, step)| Some((index, Self::of(step, env)?)))
    }

    fn signal(&self, kind: SignalKind, what: &str) -> Signal {
        let command = text::one_line(self.command.lines().next().unwrap_or_default());
        Signal::note(kind, format!("the session's last test run {what}: {command}"))
    }
}

impl SessionTests {
    pub fn of_session(session: &Session, tree: Oid, env: &Env) -> Self {
        let activity = session.recent_activity().unwrap_or_default();
        let Some(tested) = &session.last_tested else { return Self::of_activity(&activity, env) };
        // The trees know of edits that a transcript cannot show, such as a shell command's.
        let mut signals = signals(&activity, Some(tested.tree != tree), env);
        // The run may lie before the part of the transcript that was read.
        signals.retain(|signal| signal.kind != SignalKind::TestsNotRun);
        let saw_it_fail = tested.tree == tree && tested.outcome == TestOutcome::Failed;
        Self { signals, saw_it_pass: tested.tree == tree && tested.passed, saw_it_fail }
    }

    /// From a transcript alone.
    pub fn of_activity(activity: &[Activity], env: &Env) -> Self {
        Self { signals: signals(activity, None, env), ..Self::default() }
    }

    pub fn redacted(mut self, redactor: &Redactor) -> Self {
        for signal in &mut self.signals {
            signal.why = redactor.text(&signal.why);
        }
        self
    }
}

/// `changed_since` is given if it is known whether the tree changed after the last run.
fn signals(activity: &[Activity], changed_since: Option<bool>, env: &Env) -> Vec<Signal> {
    if activity.is_empty() {
        return Vec::new();
    }
    let Some((index, last)) = TestStep::last_in(activity, env) else {
        let never = Signal::note(SignalKind::TestsNotRun, "the session never ran the tests");
        return if activity.iter().any(|it| may_test(it, env)) { Vec::new() } else { vec![never] };
    };
    let since_last_edit = activity[..=index].iter().rev().take_while(|step| !edits_code(step));
    let ran_all =
        since_last_edit.filter_map(|step| TestStep::of(step, env)).any(|step| !step.run.filtered);

    let mut signals = Vec::new();
    if last.failed {
        signals.push(last.signal(SignalKind::LastRunFailed, "failed"));
    }
    if !ran_all {
        signals.push(last.signal(SignalKind::TestsFiltered, "ran only some of the tests"));
    }
    if last.run.status_hidden {
        signals.push(last.signal(SignalKind::StatusHidden, "hid its exit status"));
    }
    if changed_since.unwrap_or_else(|| activity[index..].iter().any(edits_code)) {
        signals.push(last.signal(SignalKind::EditedAfterTests, "came before its last edits"));
    }
    signals
}

/// Whether its words hint at tests, as those of `python tests/all.py` do.
fn may_test(step: &Activity, env: &Env) -> bool {
    let Activity::Shell { command, cwd, .. } = step else { return false };
    let script = Script::read(command, cwd, env);
    let unknown = script.invocations.iter().filter(|it| !commands::only_looks(it));
    let mut checks = unknown.flat_map(|it| commands::classify(&it.words()));
    checks.any(|it| it.purpose == Purpose::Test && !it.is_sure)
}

fn edits_code(step: &Activity) -> bool {
    matches!(step, Activity::Edit(path) if code::role(Path::new(files::name(path))) != Role::Docs)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kinds(steps: &[&str]) -> Vec<String> {
        let env = Env::of_process().unwrap().newcomer(Path::new("/home/dev"));
        let activity = |step: &&str| match step.strip_prefix("edit ") {
            Some(path) => Activity::Edit(path.into()),
            None => Activity::Shell {
                command: step.to_string(),
                cwd: "/".into(),
                failed: step.ends_with("# fails"),
            },
        };
        let activity: Vec<_> = steps.iter().map(activity).collect();
        let signals = SessionTests::of_activity(&activity, &env).signals;
        signals.into_iter().map(|signal| text::label(signal.kind)).collect()
    }

    #[test]
    fn each_shortcut_is_seen_and_sound_testing_is_not() {
        let cases: &[(&[&str], &[&str])] = &[
            (&["edit a.py", "echo pytest", "pip install pytest"], &["tests_not_run"]),
            (&["edit a.py", "uv run pytest -q tests/", "edit README.md"], &[]),
            (&["cargo test", "cargo test parser"], &[]),
            (&["set -o pipefail; make test 2>&1 | tail"], &[]),
            (&["pytest || exit 1"], &[]),
            (&["cd test && npx mocha b.js"], &["tests_filtered"]),
            (&["pytest", "edit a.py", "pytest -k login"], &["tests_filtered"]),
            (&["pytest --version", "pytest --co -q", "cargo test --no-run"], &["tests_not_run"]),
            (&["pytest --lf"], &["tests_filtered"]),
            (&["go test -short ./..."], &["tests_filtered"]),
            (&["./mvnw test"], &[]),
            (&["python runtests.py", "edit a.py"], &["edited_after_tests"]),
            (&["edit a.py", "python tests/all.py"], &[]),
            (&["edit a.py", "cat runtests.py"], &["tests_not_run"]),
            (&["cargo test 2>&1 | tail -5"], &["status_hidden"]),
            (&["cd api && pytest || true"], &["status_hidden"]),
            (&["npm test", "edit a.js"], &["edited_after_tests"]),
            (&["pytest # fails"], &["last_run_failed"]),
        ];
        for (steps, expected) in cases {
            assert_eq!(kinds(steps), *expected, "{steps:?}");
        }
    }
}
