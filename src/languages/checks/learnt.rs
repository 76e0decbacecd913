//! Lays what a project declares, and what its sessions ran, over the checks that were detected.
//!
//! Such a line is written for another machine or another moment. So only its interpreter, its
//! variables and the options that its tests need are taken, and the detected check stays behind it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::options::{Argument, Effect};
use super::source::Source;
use super::{
    Call, Check, Control, Fallback, FallbackKind, Origin, Project, Purpose, RunnerCall, Variables,
    further, other_lines, preparation, undetected,
};
use crate::base::files;
use crate::base::text::shell_word;
use crate::languages::commands::without_version;
use crate::languages::declared::{self, Declared, ROOT};
use crate::languages::{self, Language, paths};
use crate::shell::Invocation;

/// `observed` are the sessions' lines, the latest first.
pub(super) fn refine(detected: &[Check], root: &Project, observed: &[Declared]) -> Vec<Check> {
    let mut declared = BTreeMap::new();
    for folder in detected.iter().map(|check| check.folder.as_str()).chain([""]) {
        let project = Project { folder: Path::new(folder), ..*root };
        declared
            .entry(folder)
            .or_insert_with(|| Source::all(&declared::in_project(&project), root));
    }
    let observed = Source::all(observed, root);
    if detected.is_empty() {
        let mut sources = declared[""].iter().chain(&observed);
        return Vec::from_iter(
            sources.find_map(|it| undetected::suite(&it.script, &it.origin, root)),
        );
    }
    let learn = |check: &Check| {
        let project = Project { folder: Path::new(&check.folder), ..*root };
        let is_beside =
            |other: &&Check| other.folder == check.folder && language(other) == language(check);
        let is_alone = detected.iter().filter(is_beside).count() == 1;
        let suite = Suite { detected: check, project, is_alone };
        let nearest_first = declared[check.folder.as_str()].iter().chain(&declared[""]);
        let mut of_project = suite.usual_and_wider(nearest_first.clone());
        let script = if of_project.is_empty() { suite.script(nearest_first, root) } else { None };
        let (way, script) = script.unzip();
        of_project.extend(way);
        let of_session = suite.calls(observed.iter()).find(|way| !way.has(Effect::Narrowing));
        let mut check = suite.learnt(&of_project, of_session);
        check.fallbacks.extend(script.map(|check| Fallback { check, kind: FallbackKind::Script }));
        check
    };
    let mut checks: Vec<_> = detected.iter().map(learn).collect();
    for sources in declared.values() {
        checks.extend(further::suites(&checks, sources, root));
    }
    for sources in declared.values() {
        other_lines::add_to(&mut checks, sources, root);
    }
    let sources = Vec::from_iter(declared.values().rev().flatten());
    for check in &mut checks {
        let mut other_lines = std::mem::take(&mut check.other_lines);
        for each in other_lines.iter_mut().chain([&mut *check]) {
            preparation::add_to(each, &sources, root);
        }
        check.other_lines = other_lines;
    }
    checks
}

fn language(check: &Check) -> Option<&'static str> {
    check.runner.map(|runner| runner.language().name)
}

/// One way to run a suite.
#[derive(Clone)]
struct Way {
    origin: Origin,
    call: Call,
    arguments: Vec<Argument>,
}

impl Way {
    fn has(&self, effect: Effect) -> bool {
        self.arguments.iter().any(|argument| argument.effect == effect)
    }

    /// A session's way, with all that the project's own asks for.
    fn within(mut self, declared: Option<&Self>) -> Self {
        // Its runner's settings may name more places than the session did.
        for argument in self.arguments.iter_mut().filter(|it| it.effect == Effect::Place) {
            argument.effect = Effect::Narrowing;
        }
        self.call.variables = self.call.variables.widest();
        let Some(declared) = declared else { return self };
        self.arguments.retain(|it| it.effect == Effect::Needed && !declared.arguments.contains(it));
        if !self.call.starts(declared.call.runner) {
            self.arguments.clear();
        }
        let variables = self.call.variables.and(&declared.call.variables);
        let program = self.call.program.or(declared.call.program.clone());
        Self {
            origin: self.origin,
            call: Call { program, variables, ..declared.call.clone() },
            arguments: [self.arguments, declared.arguments.clone()].concat(),
        }
    }
}

struct Suite<'a> {
    detected: &'a Check,
    project: Project<'a>,
    /// Where a project takes several commands, one line's arguments fit none of them for sure.
    is_alone: bool,
}

impl Suite<'_> {
    fn calls<'s>(&'s self, sources: impl Iterator<Item = &'s Source>) -> impl Iterator<Item = Way> {
        sources.flat_map(move |source| {
            let calls = Call::all_for(self.detected, &source.script, &self.project);
            calls.into_iter().filter_map(move |call| {
                let inner = call.folder.strip_prefix(self.project.folder).ok()?;
                let is_in_place = inner.as_os_str().is_empty();
                if !is_in_place && !inner.to_str().is_some_and(|it| paths::TESTS.contains(it)) {
                    return None;
                }
                let arguments =
                    if is_in_place { call.arguments(&self.project) } else { Vec::new() };
                Some(Way { origin: source.origin.clone(), call, arguments })
            })
        })
    }

    /// The project's first line, and then the one whose options bring in the most tests, if another.
    fn usual_and_wider<'s>(&'s self, sources: impl Iterator<Item = &'s Source>) -> Vec<Way> {
        let width = |way: &Way| {
            if !self.detected.runner.is_some_and(|runner| way.call.starts(runner)) {
                return 0;
            }
            way.arguments.iter().map(|it| it.width).fold(0, usize::saturating_add)
        };
        let mut ways = self.calls(sources);
        let Some(usual) = ways.next() else { return Vec::new() };
        let wider = ways.filter(|it| width(it) > width(&usual)).min_by_key(|it| Reverse(width(it)));
        let wider = wider.map(|mut way| {
            way.call.variables = usual.call.variables.clone().and(&way.call.variables);
            way
        });
        [usual].into_iter().chain(wider).collect()
    }

    /// A script in the suite's language by which the project starts its tests: the way that has its
    /// variables, and the script itself.
    fn script<'s>(
        &self,
        mut sources: impl Iterator<Item = &'s Source>,
        root: &Project,
    ) -> Option<(Way, Check)> {
        let runner = self.detected.runner?;
        let starts = |invocation: &Invocation, origin: &Origin| {
            let call = Call::of(invocation, RunnerCall { runner, args: Vec::new() })?;
            let script = further::test_script(invocation, &call.folder, root)?;
            if call.folder != self.project.folder
                || languages::of_file(&script) != Some(runner.language())
            {
                return None;
            }
            let mut words = vec![match invocation.file {
                Some(_) => shell_word(&format!("./{}", script.to_str()?)),
                None => self.started_as(&invocation.program),
            }];
            let args =
                invocation.args.iter().filter(|it| it.is_known() && !it.as_str().contains(ROOT));
            words.extend(args.map(|it| shell_word(it.as_str())));
            let mut check = Check::plain(Purpose::Test, &call.folder, words.join(" "));
            (check.origin, check.variables) = (origin.clone(), call.variables.clone().widest());
            Some((Way { origin: origin.clone(), call, arguments: Vec::new() }, check))
        };
        sources.find_map(|source| {
            source.script.invocations.iter().find_map(|it| starts(it, &source.origin))
        })
    }

    /// An interpreter as the detected command starts it, which is from the project's environment.
    fn started_as(&self, program: &str) -> String {
        let words: Vec<_> = self.detected.command.split(' ').collect();
        let is_it =
            |word: &&str| without_version(files::name(Path::new(word))) == without_version(program);
        words.iter().position(is_it).map_or(program.to_owned(), |at| words[..=at].join(" "))
    }

    /// The widest check first. The project's own narrower one comes last, for where no other works.
    fn learnt(&self, of_project: &[Way], of_session: Option<Way>) -> Check {
        let of_session = of_session.map(|way| way.within(of_project.last()));
        let mut ways = Vec::from_iter(of_session.clone());
        for mut way in of_project.iter().rev().cloned() {
            // Whatever else of a session's line is given up, the tests need its environment.
            let program = of_session.as_ref().and_then(|it| it.call.program.clone());
            way.call.program = program.or(way.call.program);
            ways.push(way);
        }
        let Some(last) = ways.last() else { return self.detected.clone() };
        // An option may want a plug-in that is not installed, and a variable a service.
        let optionless = Way { arguments: Vec::new(), ..last.clone() };
        let mut bare = optionless.clone();
        bare.call.variables = Variables::default();

        let mut wide: Vec<_> =
            ways.iter().chain([&optionless, &bare]).map(|it| self.check(it, false)).collect();
        // Of several sources that come to the same command, the plainest is named.
        let as_declared = of_project.iter().rev().map(|way| self.check(way, true));
        let named = wide.iter().cloned().chain(as_declared).chain([self.detected.clone()]);
        let origins: BTreeMap<_, _> = named.map(|it| (it.as_typed(), it.origin)).collect();
        wide.push(self.detected.clone());

        let plain = if of_project.is_empty() { Some(&bare) } else { ways.get(1) };
        let control = of_session.as_ref().and(plain).map(|way| self.check(way, false).as_typed());
        let widens = ways.iter().flat_map(|way| &way.arguments).any(|it| it.width > 0);
        let hides_code = widens && may_turn_code_off(last.call.runner.language(), &self.project);
        let beside = hides_code.then(|| self.check(&optionless, false).as_typed());
        let wide = wide.into_iter().map(|check| {
            let kind = match Some(check.as_typed()) {
                typed if typed == control => FallbackKind::Control,
                typed if typed == beside => FallbackKind::Besides,
                _ => FallbackKind::Plainer,
            };
            Fallback { check, kind }
        });
        let narrow = self.check(of_session.as_ref().unwrap_or(last), true);
        let narrow = Fallback { check: narrow, kind: FallbackKind::Narrower };
        let (mut all, mut seen) = (Vec::new(), HashSet::new());
        for mut fallback in wide.chain([narrow]) {
            let typed = fallback.check.as_typed();
            if let Some(origin) = origins.get(&typed) {
                fallback.check.origin = origin.clone();
            }
            if seen.insert(typed) {
                all.push(fallback);
            }
        }
        let mut check = all.remove(0).check;
        check.fallbacks = [all, self.detected.fallbacks.clone()].concat();
        check
    }

    fn check(&self, way: &Way, may_narrow: bool) -> Check {
        let restate = way.call.runner.language().tools.declared.restate;
        let restated = if self.is_alone { restate(&self.project, &way.call) } else { None };
        let mut check = restated.unwrap_or_else(|| self.detected.clone());
        check.origin = way.origin.clone();
        let variables = way.call.variables.clone();
        check.variables = if may_narrow { variables } else { variables.widest() };
        let takes_arguments = self.is_alone
            && check.control == Control::Full
            && check.runner.is_some_and(|runner| way.call.starts(runner));
        if takes_arguments {
            let wanted =
                way.arguments.iter().filter(|it| may_narrow || it.effect != Effect::Narrowing);
            check.add(wanted);
        }
        check
    }
}

/// Whether an option that brings in more tests, such as `--all-features`, may also take code out.
fn may_turn_code_off(language: &Language, project: &Project) -> bool {
    let Some(sign) = language.tools.declared.unless_chosen else { return false };
    let mut sources = project.files().filter(|path| languages::of_file(path) == Some(language));
    sources.any(|path| project.read(path).is_some_and(|text| text.contains(sign)))
}
