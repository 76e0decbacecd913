//! The suite of a project in which detection finds none, from a line that it or a session ran.

use super::{Call, Check, Origin, Project, RunnerCall, Variables};
use crate::base::text::shell_word;
use crate::languages::declared::ROOT;
use crate::languages::{self, commands};
use crate::shell::{Invocation, Script, Word};

/// A runner that we can start ourselves, or else a task or a script of the tree that stands for all
/// the tests of its line.
pub(super) fn suite(script: &Script, origin: &Origin, root: &Project) -> Option<Check> {
    let invocations = &script.invocations;
    let installs =
        |it: &Invocation| languages::is_listed(&it.program, |it| it.tools.declared.installers);
    if invocations.iter().any(installs) {
        return None;
    }
    let mut tests = invocations.iter().filter(|it| commands::is_a_test_run(it));
    let (invocation, mut check) = loop {
        let invocation = tests.next()?;
        match restated(invocation, origin, root).or_else(|| as_written(invocation, origin, root)) {
            Some(check) => break (invocation, check),
            None if invocation.starts_others => {}
            None => return None,
        }
    };
    check.origin = origin.clone();
    check.is_tentative = true;
    (invocation.starts_others || tests.next().is_none()).then_some(check)
}

fn restated(invocation: &Invocation, origin: &Origin, root: &Project) -> Option<Check> {
    let call = Call::of(invocation, RunnerCall::by(invocation)?)?;
    let is_at_root = call.folder.as_os_str().is_empty();
    // A session may have run it on another branch.
    if !is_at_root || *origin == Origin::Session {
        return None;
    }
    let mut check = (call.runner.language().tools.declared.restate)(root, &call)?;
    check.add(call.arguments(root).iter());
    check.variables = call.variables;
    Some(check)
}

fn as_written(invocation: &Invocation, origin: &Origin, root: &Project) -> Option<Check> {
    let folder = invocation.cwd.as_deref()?.strip_prefix(ROOT).ok()?;
    let program = match &invocation.file {
        Some(file) => {
            let file = file.strip_prefix(ROOT).ok().filter(|it| root.has(it))?;
            format!("./{}", file.strip_prefix(folder).ok()?.to_str()?)
        }
        None => {
            let is_a_task = matches!(origin, Origin::Declared(_))
                && commands::is_general_task_runner(&invocation.program)
                && root.env.which(&invocation.program).is_some();
            is_a_task.then(|| invocation.program.clone())?
        }
    };
    if invocation.remote || !invocation.args.iter().all(Word::is_known) {
        return None;
    }
    let words = [program.as_str()].into_iter().chain(invocation.args.iter().map(Word::as_str));
    let line = Vec::from_iter(words.map(shell_word)).join(" ");
    let mut check = Check::given(&line, root.env).within(folder.to_str()?.to_owned());
    check.variables = Variables::of(&invocation.settings).widest();
    Some(check)
}
