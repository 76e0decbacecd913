//! The further lines with which a project starts a detected runner, such as `pytest integration`.
//! The runner's settings may keep their tests out of the detected command.

use std::path::Path;

use super::further::is_same;
use super::options::Effect;
use super::source::Source;
use super::test_names::identifiers;
use super::{Call, Check, Operands, Project, RunnerCall, is_incidental};
use crate::base::files;
use crate::base::text::shell_word;
use crate::languages::declared::ROOT;
use crate::languages::{self, commands};
use crate::shell::{Invocation, Word};

pub(super) fn add_to(checks: &mut [Check], sources: &[Source], root: &Project) {
    let follow = |it: &Check| Source::follow(&it.command, Path::new(&it.folder), root).invocations;
    let all = checks.iter().flat_map(|check| check.other_lines.iter().chain([check]));
    let mut started: Vec<_> = all.flat_map(follow).collect();
    for source in sources {
        let invocations = &source.script.invocations;
        for (index, invocation) in invocations.iter().enumerate() {
            let Some(call) = RunnerCall::by(invocation).and_then(|it| Call::of(invocation, it))
            else {
                continue;
            };
            let suites = checks.iter_mut().filter(|check| is_a_line_of(&call, check));
            let Some(suite) = suites.max_by_key(|check| check.folder.len()) else { continue };
            let project = Project { folder: Path::new(&suite.folder), ..*root };
            let is_started = started.iter().any(|it| is_same(it, invocation));
            let chooses = !is_started && chooses_tests(&call, suite, &project);
            let varies = changes_a_variable(&call, suite, &project);
            let line = match (chooses, varies) {
                _ if !commands::is_a_test_run(invocation) => None,
                (true, _) => {
                    restated(&call, &project).or_else(|| as_written(&invocations[..=index], root))
                }
                (false, true) => Some(suite.alone()),
                (false, false) => None,
            };
            let Some(mut line) = line else { continue };
            line.origin = source.origin.clone();
            line.variables = suite.variables.clone().and(&call.variables.widest());
            (line.is_tentative, line.is_further, line.is_a_variant) = (true, true, varies);
            let is_known =
                (!varies && suite.folder == line.folder && suite.command.contains(&line.command))
                    || suite.other_lines.iter().any(|it| it.as_typed() == line.as_typed());
            if !is_known {
                started.extend(follow(&line));
                suite.other_lines.push(line);
            }
        }
    }
}

fn is_a_line_of(call: &Call, check: &Check) -> bool {
    !check.is_further
        && check.runner.is_some_and(|it| it.language() == call.runner.language())
        && call.folder.starts_with(&check.folder)
        && !is_incidental(&call.folder.join("_"))
}

/// Whether it sets a variable that the project's code names, and that the suite has not so.
fn changes_a_variable(call: &Call, suite: &Check, project: &Project) -> bool {
    let variables = call.variables.clone().widest();
    let names: Vec<_> = variables.unlike(&suite.variables).collect();
    let is_code = |file: &&Path| languages::of_file(file) == Some(call.runner.language());
    let mut code = project.files().filter(is_code).filter_map(|file| project.read(file));
    !names.is_empty() && code.any(|text| identifiers(&text).any(|word| names.contains(&word)))
}

/// Whether an argument that the suite lacks names tests or settings, or turns tests on.
fn chooses_tests(call: &Call, suite: &Check, project: &Project) -> bool {
    let started = RunnerCall { runner: call.runner, args: call.args.clone() };
    let (grammar, selectors) = (call.runner.arguments(), started.selectors());
    let test_files = call.runner.language().tools.test_files;
    let names_tests = |arg: &String| {
        let is_an_operand = selectors.contains(arg) && grammar.operands == Operands::Paths;
        let Some(path) = call.path_in(project, arg.rsplit('=').next().unwrap_or(arg)) else {
            return is_an_operand && arg.contains('*');
        };
        let mut held = project.files().filter(|file| file.starts_with(&path));
        !is_incidental(&path.join("_"))
            && (is_an_operand || held.any(|it| it == path || test_files.matches(files::name(it))))
    };
    // A marker takes the place of the one in the runner's settings.
    let is_marked = grammar.operands == Operands::Paths
        && started.has_narrowing_option()
        && !call.args.iter().any(|arg| arg.starts_with("not "));
    let own: Vec<_> = suite.command.split(' ').collect();
    let mut added = call.args.iter().filter(|arg| !own.contains(&arg.trim_end_matches('/')));
    let may_reach =
        grammar.operands != Operands::Paths && (call.runner.language().tools.encloses)(project);
    let is_elsewhere = call.folder != project.folder && !may_reach;
    is_marked
        || is_elsewhere
        || started.wakes_skipped_tests()
        || added.any(|arg| grammar.widening.matches(arg) || names_tests(arg))
}

/// With the project's interpreter, and without the options that only report.
fn restated(call: &Call, project: &Project) -> Option<Check> {
    let mut check = (call.runner.language().tools.declared.restate)(project, call)?;
    let own = RunnerCall::in_line(&check.command, project.env).pop()?;
    if call.folder != project.folder || !call.starts(own.runner) || !own.args.is_empty() {
        return None;
    }
    let mut arguments = call.arguments(project);
    for path in arguments.iter_mut().filter(|it| !it.typed.starts_with('-')) {
        path.effect = Effect::Place;
    }
    check.add(arguments.iter());
    Some(check)
}

/// The last of these, by way of the launcher or the package's script that starts it.
fn as_written(invocations: &[Invocation], root: &Project) -> Option<Check> {
    let (own, before) = invocations.split_last()?;
    let launches = |it: &&Invocation| {
        commands::is_launcher(&it.program) || commands::is_package_manager(&it.program)
    };
    let starts_it = |check: &Check| {
        let script = Source::follow(&check.command, Path::new(&check.folder), root);
        script.invocations.iter().any(|it| is_same(it, own))
    };
    let launchers = before.iter().rev().filter(launches).take(1);
    let mut launched = launchers.filter_map(|it| typed(it, root));
    launched.find(starts_it).or_else(|| typed(own, root))
}

/// Without what only the project's tool could fill in.
fn typed(invocation: &Invocation, root: &Project) -> Option<Check> {
    let cwd = invocation.cwd.as_deref()?;
    let program = match invocation.file.as_ref().and_then(|file| file.strip_prefix(cwd).ok()) {
        Some(file) => format!("./{}", file.to_str()?),
        None => invocation.program.clone(),
    };
    let inside = format!("{}/", cwd.to_str()?);
    let args = invocation.args.iter().filter(|it| it.is_known()).map(Word::as_str);
    let args = args.map(|arg| shell_word(&arg.replace(&inside, "")));
    let line = Vec::from_iter([shell_word(&program)].into_iter().chain(args)).join(" ");
    Some(Check::given(&line, root.env).within(cwd.strip_prefix(ROOT).ok()?.to_str()?.into()))
}
