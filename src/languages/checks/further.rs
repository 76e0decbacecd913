//! The tests that a project's tasks and jobs run, and that no detected suite would.

use std::path::{Path, PathBuf};

use super::source::Source;
use super::{Check, Project, Purpose, RunnerCall, Variables, is_incidental, operand};
use crate::base::files;
use crate::base::text::shell_word;
use crate::base::words::Words;
use crate::languages::declared::ROOT;
use crate::languages::{self, commands, paths};
use crate::shell::{Invocation, Word};

const INTERPRETERS: Words = Words("python python3 node ruby perl php");
/// A script's name starts or ends with one of these, unless it lies among the tests.
const TESTING: Words = Words("test tests doctest doctests selftest runtests e2e integration");
/// A script with one of these in its name only serves the tests.
const SERVING: Words = Words(
    "setup install prepare build gen generate make create download fetch start stop clean cleanup \
    teardown update upload report coverage deps env lint bench",
);

/// `sources` are in the order of their files, with the steps of one job together.
pub(super) fn suites(checks: &[Check], sources: &[Source], root: &Project) -> Vec<Check> {
    let scripts = checks.iter().map(|it| Source::follow(&it.command, Path::new(&it.folder), root));
    let known = Known { checks, started: scripts.flat_map(|it| it.invocations).collect(), root };
    let mut further: Vec<Check> = Vec::new();
    for job in sources.chunk_by(Source::is_in_the_job_of) {
        let all: Vec<_> = job.iter().flat_map(|source| &source.script.invocations).collect();
        for invocation in &all {
            let others = Vec::from_iter(checks.iter().chain(&further));
            if let Some(mut check) = known.further(invocation, &all)
                && !others.iter().any(|it| is_started_by(it, &check, root))
            {
                check.origin = job[0].origin.clone();
                (check.is_tentative, check.is_further) = (true, true);
                further.push(check);
            }
        }
    }
    further
}

/// Whether running `outer` runs `check` too.
fn is_started_by(outer: &Check, check: &Check, root: &Project) -> bool {
    let follow = |it: &Check| Source::follow(&it.command, Path::new(&it.folder), root).invocations;
    follow(check).first().is_some_and(|own| follow(outer).iter().any(|it| is_same(it, own)))
}

pub(super) fn is_same(one: &Invocation, other: &Invocation) -> bool {
    one.cwd == other.cwd && one.words() == other.words()
}

struct Known<'a> {
    checks: &'a [Check],
    /// All that the checks start.
    started: Vec<Invocation>,
    root: &'a Project<'a>,
}

impl Known<'_> {
    fn has_started(&self, invocation: &Invocation) -> bool {
        self.started.iter().any(|it| is_same(it, invocation))
    }

    /// Whether a check stands for it.
    fn is_a_suite(&self, invocation: &Invocation) -> bool {
        let mut languages = self.checks.iter().filter_map(|it| Some(it.runner?.language()));
        RunnerCall::by(invocation)
            .is_some_and(|call| languages.any(|it| it == call.runner.language()))
            || (commands::is_a_test_run(invocation) && self.has_started(invocation))
    }

    fn further(&self, invocation: &Invocation, job: &[&Invocation]) -> Option<Check> {
        let is_sure = !invocation.is_guessed
            && !invocation.is_alternative
            && !invocation.output_is_used
            && invocation.args.iter().all(|it| it.is_known() && !it.as_str().contains(ROOT));
        if !is_sure || self.is_a_suite(invocation) || self.has_started(invocation) {
            return None;
        }
        // A container is taken to work in a copy of the tree.
        let cwd = invocation.cwd.as_deref()?;
        let folder = if invocation.remote { Path::new("") } else { cwd.strip_prefix(ROOT).ok()? };
        let line_of = |program: &str| {
            let args = invocation.args.iter().map(Word::as_str);
            Vec::from_iter([program].into_iter().chain(args).map(shell_word)).join(" ")
        };
        let starts = |line: &str| Source::follow(line, folder, self.root).invocations;

        let line = if let Some(script) = test_script(invocation, folder, self.root) {
            let line = match &invocation.file {
                Some(_) => line_of(&format!("./{}", script.to_str()?)),
                None if invocation.shell_file.is_some() => {
                    format!("bash {}", line_of(&operand(script.to_str()?)))
                }
                None => line_of(&invocation.program),
            };
            let installs = |it: &Invocation| {
                languages::is_listed(&it.program, |it| it.tools.declared.installers)
            };
            // We cannot follow a script in a suite's language, which may be how its job starts that suite.
            let may_start_one = !job.iter().any(|it| self.is_a_suite(it))
                && self
                    .checks
                    .iter()
                    .any(|it| it.runner.is_some() && it.may_be_about(&folder.join(&script)))
                && languages::of_file(&script).is_some();
            let is_a_wrapper =
                may_start_one || starts(&line).iter().any(|it| self.is_a_suite(it) || installs(it));
            (!is_a_wrapper).then_some(line)?
        } else if invocation.remote {
            return None;
        } else if RunnerCall::by(invocation).is_some() {
            let is_bare = invocation.file.is_none() && commands::is_a_test_run(invocation);
            is_bare.then(|| line_of(&invocation.program))?
        } else {
            let line = line_of(&invocation.program);
            self.is_a_second_task(invocation, &starts(&line), job).then_some(line)?
        };
        if is_incidental(&folder.join("_")) {
            return None;
        }
        let mut check = Check::given(&line, self.root.env).within(folder.to_str()?.to_owned());
        check.variables = Variables::of(&invocation.settings).widest();
        Some(check)
    }

    /// As `npm run test:api` is beside `npm test`. In its place, it may run the same tests.
    fn is_a_second_task(
        &self,
        task: &Invocation,
        inside: &[Invocation],
        job: &[&Invocation],
    ) -> bool {
        let is_a_test_task = matches!(task.words()[1..], ["run", name] if commands::task(name) == Some(Purpose::Test));
        let is_the_first = |it: &Invocation| {
            it.program == task.program
                && it.cwd == task.cwd
                && RunnerCall::by(it).is_some_and(|call| !call.runner.names_tests())
        };
        is_a_test_task
            && job.iter().any(|it| is_the_first(it))
            && !inside.iter().any(is_the_first)
            && inside.iter().any(|it| RunnerCall::by(it).is_some() && !self.has_started(it))
    }
}

/// The script of the tree that it starts, from `folder`, if its name or place says that it tests.
pub(super) fn test_script(
    invocation: &Invocation,
    folder: &Path,
    root: &Project,
) -> Option<PathBuf> {
    let file = match invocation.file.as_ref().or(invocation.shell_file.as_ref()) {
        Some(file) => file.clone(),
        None if INTERPRETERS.contains(&invocation.program) => {
            invocation.path_of(invocation.args.first()?)?
        }
        None => return None,
    };
    let script = file.strip_prefix(invocation.cwd.as_deref()?).ok()?;
    let parts: Vec<_> = script.file_stem()?.to_str()?.split(['-', '_', '.']).collect();
    let says_so = [parts.first()?, parts.last()?].iter().any(|it| TESTING.contains(it))
        || TESTING.contains(files::name(paths::folder(script)));
    let is_collected = languages::all().any(|it| it.tools.test_files.matches(files::name(script)));
    let serves = parts.iter().any(|it| SERVING.contains(it));
    (says_so && !serves && !is_collected && root.has(folder.join(script)))
        .then(|| script.to_owned())
}
