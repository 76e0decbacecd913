//! The steps by which a project makes what its tests load, such as generated code. Without them, a
//! replay would test whatever those steps last left in the checkout.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::further::is_same;
use super::source::Source;
use super::test_names::identifiers;
use super::{Call, Check, Fallback, FallbackKind, Project, Purpose};
use crate::base::files;
use crate::base::text::shell_word;
use crate::base::words::Words;
use crate::languages::declared::{ROOT, UNKNOWN};
use crate::languages::{self, commands, paths};
use crate::shell::{Invocation, MakeStep, Script, WriteKind, statements};

const GENERATING: Words = Words("gen generate codegen");
const IMPORTING: Words = Words("import from require require_relative include use load");
/// How deep tasks and scripts are followed, and how many steps of each.
const MAX_DEPTH: usize = 4;
const MAX_STEPS: usize = 100;

struct Step {
    /// From the repository's root.
    folder: PathBuf,
    text: String,
    script: Script,
}

/// Puts them before the check where the checkout holds their output, and else among its fallbacks.
pub(super) fn add_to(check: &mut Check, sources: &[&Source], root: &Project) {
    let folder = PathBuf::from(&check.folder);
    let own = Source::follow(&check.command, &folder, root).invocations;
    let search = Search { check, own, project: Project { folder: &folder, ..*root }, root };
    // A task may count on what the job that starts it has made.
    let files = sources.chunk_by(|one, other| one.origin == other.origin);
    let firsts = files.filter_map(|file| Some((&file[0].origin, search.makers_in(file)?)));
    let Some((origin, steps)) = firsts.min_by_key(|(_, steps)| Reverse(steps.len())) else {
        return;
    };
    if steps.iter().all(Step::makes_a_folder) {
        return;
    }
    let has_output = search.loads_ignored_files();

    let line = Vec::from_iter(steps.iter().map(|step| step.typed_in(&folder))).join(" && ");
    let mut prepared = check.after(&line);
    prepared.origin = origin.clone();
    if !has_output {
        prepared.fallbacks.clear();
        check.fallbacks.push(Fallback { check: prepared, kind: FallbackKind::Prepared });
        return;
    }
    for fallback in &mut prepared.fallbacks {
        fallback.check = fallback.check.after(&line);
    }
    // The steps may want a tool that this machine lacks.
    let plainer = std::mem::take(&mut check.fallbacks).into_iter();
    prepared.fallbacks.push(Fallback { check: check.clone(), kind: FallbackKind::Plainer });
    prepared.fallbacks.extend(plainer.filter(|it| it.kind == FallbackKind::Plainer));
    *check = prepared;
}

struct Search<'a> {
    check: &'a Check,
    /// What the check starts by itself.
    own: Vec<Invocation>,
    project: Project<'a>,
    root: &'a Project<'a>,
}

impl Search<'_> {
    /// Those of the first of a file's jobs that starts the suite.
    fn makers_in(&self, file: &[&Source]) -> Option<Vec<Step>> {
        let index = file.iter().position(|it| self.starts_the_suite(&it.script))?;
        let job = file[..=index].iter().filter(|it| it.is_in_the_job_of(file[index]));
        let mut steps =
            self.before_the_suite(job.flat_map(|it| self.steps(&it.line, &it.folder)), 0);
        let installs = |step: &Step| step.script.invocations.iter().any(commands::manages_packages);
        if let Some(at) = steps.iter().position(installs) {
            let scripts =
                languages::all().flat_map(|it| (it.tools.declared.after_installing)(&self.project));
            steps.splice(at..at, scripts.map(|line| self.step(&line, self.project.folder)));
        }
        steps.retain(|step| self.may_make_files(step));
        Some(steps)
    }

    fn starts_the_suite(&self, script: &Script) -> bool {
        let Some(runner) = self.check.runner else {
            let own = self.own.first();
            return script.invocations.iter().any(|it| own.is_some_and(|own| is_same(it, own)));
        };
        let calls = Call::all_for(self.check, script, &self.project);
        let installers = runner.language().tools.declared.installers;
        calls.iter().any(|call| call.folder.starts_with(self.project.folder))
            || script
                .invocations
                .iter()
                .any(|it| installers.contains(&it.program) && !commands::manages_packages(it))
    }

    fn step(&self, text: &str, folder: &Path) -> Step {
        let script = Source::follow(text, folder, self.root);
        Step { folder: folder.into(), text: text.into(), script }
    }

    fn steps(&self, line: &str, folder: &Path) -> Vec<Step> {
        let (mut steps, mut folder) = (Vec::new(), folder.to_owned());
        for text in statements(line).into_iter().take(MAX_STEPS) {
            steps.push(self.step(text, &folder));
            // To see where it leaves the shell.
            let next = Source::follow(&format!("{text}\nls"), &folder, self.root).invocations.pop();
            if let Some(inside) =
                next.as_ref().and_then(|it| it.cwd.as_deref()?.strip_prefix(ROOT).ok())
            {
                folder = inside.to_owned();
            }
        }
        steps
    }

    fn before_the_suite(&self, steps: impl IntoIterator<Item = Step>, depth: usize) -> Vec<Step> {
        let mut before = Vec::new();
        for step in steps {
            if self.starts_the_suite(&step.script) {
                if depth < MAX_DEPTH {
                    let inner = self.inside(&step).unwrap_or_default();
                    before.extend(self.before_the_suite(inner, depth + 1));
                }
                break;
            }
            before.push(step);
        }
        before
    }

    /// The steps of the task or the shell script that it starts.
    fn inside(&self, step: &Step) -> Option<Vec<Step>> {
        let first = step.script.invocations.first()?;
        if let Some(file) = first.shell_file.as_ref().or(first.file.as_ref()) {
            return Some(self.steps(&self.root.read(file.strip_prefix(ROOT).ok()?)?, &step.folder));
        }
        let (_, makefile) =
            Project { folder: &step.folder, ..*self.root }.makefile(&first.program)?;
        let goals = first.args.iter().flat_map(|goal| makefile.steps(goal.as_str()));
        let steps = goals.take(MAX_STEPS).flat_map(|inner| match inner {
            MakeStep::Goal(goal) => {
                vec![self.step(&format!("{} {}", first.program, shell_word(&goal)), &step.folder)]
            }
            MakeStep::Line(line) => self.steps(&line, &step.folder),
        });
        Some(steps.collect())
    }

    fn may_make_files(&self, step: &Step) -> bool {
        let invocations = &step.script.invocations;
        let is_for_more = |it: &Invocation| {
            let checks = commands::classify(&it.words());
            it.remote
                || commands::manages_packages(it)
                || checks.iter().any(|it| it.is_sure && it.purpose != Purpose::Build)
                || self.own.iter().any(|own| is_same(own, it))
        };
        let is_plain = ![ROOT, UNKNOWN, "<<"].iter().any(|it| step.text.contains(it));
        // Its rules may be more than we can follow.
        let is_a_task = invocations.first().is_some_and(|it| {
            Project { folder: &step.folder, ..*self.root }.makefile(&it.program).is_some()
        });
        is_plain
            && !invocations.iter().any(is_for_more)
            && (is_a_task || invocations.iter().any(|it| self.may_write(it)))
    }

    fn may_write(&self, invocation: &Invocation) -> bool {
        let is_in_tree = |path: &Path| path.strip_prefix(ROOT).is_ok_and(|it| self.root.has(it));
        let named = invocation.args.iter().filter_map(|arg| invocation.path_of(arg));
        let works_on_the_tree = named.chain(invocation.file.clone()).any(|it| is_in_tree(&it));
        let writes = invocation.writes.iter().any(|it| {
            it.path.starts_with(ROOT) && matches!(it.change, WriteKind::Edit | WriteKind::Replace)
        });
        let words = invocation.words();
        // A toolchain that runs the tests builds them too.
        let builds = commands::classify(&words).iter().any(|it| it.purpose == Purpose::Build)
            && !self.check.runner.is_some_and(|it| it.language().is_compiled());
        let generates =
            words.iter().flat_map(|it| identifiers(it)).any(|it| GENERATING.contains(it));
        let reads = invocation.only_reads() || !invocation.writes.is_empty();
        writes || (!reads && (works_on_the_tree || builds || generates))
    }

    /// Whether an ignored path is source, or has a name that the project's code imports or opens.
    fn loads_ignored_files(&self) -> bool {
        let is_installed = |path: &Path| {
            languages::package_folder(path).is_some()
                || languages::is_environment(&self.root.checkout.join(path))
                || paths::is_third_party(&path.join("_"))
        };
        let ignored = self.root.ignored.iter().filter(|it| it.starts_with(self.project.folder));
        let ignored: Vec<_> =
            ignored.filter(|path| !bare_name(path).is_empty() && !is_installed(path)).collect();
        let is_loaded_by = |file: &Path| {
            let text = self.project.read(file).unwrap_or_default();
            let mut imported = text.lines().filter(|line| may_import(line)).flat_map(identifiers);
            let mut named = text.split(['"', '\'', '/']);
            // Settings name every folder of output, so only a test's word counts for one.
            let is_a_test = paths::is_among_tests(file)
                || languages::all().any(|it| it.tools.test_files.matches(files::name(file)));
            imported.any(|word| ignored.iter().any(|it| bare_name(it) == word))
                || named.any(|name| {
                    (is_a_test || name.contains('.'))
                        && ignored.iter().any(|it| files::name(it) == name)
                })
        };
        let mut code = self.project.files().filter(|file| languages::of_file(file).is_some());
        ignored.iter().any(|path| languages::of_file(path).is_some())
            || (!ignored.is_empty() && code.any(is_loaded_by))
    }
}

impl Step {
    fn makes_a_folder(&self) -> bool {
        self.text.starts_with("mkdir ")
    }

    fn typed_in(&self, folder: &Path) -> String {
        // It is written for a checkout that has no output yet.
        let text = if self.makes_a_folder() {
            self.text.replacen("mkdir", "mkdir -p", 1)
        } else {
            self.text.clone()
        };
        let up = "../".repeat(folder.iter().count());
        match (self.folder == folder, text.contains(['|', '&', '\n'])) {
            (true, false) => text,
            (true, true) => format!("({text})"),
            (false, _) => {
                let place = shell_word(&format!("./{up}{}", self.folder.display()));
                format!("(cd {place} && {text})")
            }
        }
    }
}

/// A quoted path alone is one of a list of imports.
fn may_import(line: &str) -> bool {
    let line = line.trim_start_matches("#include").trim();
    let is_quoted = line.starts_with(['"', '<']) && line.contains('/') && !line.contains(' ');
    let is_code = line.starts_with(|c: char| c.is_alphabetic() || c == '}');
    is_quoted || (is_code && identifiers(line).take(4).any(|word| IMPORTING.contains(word)))
}

/// `calc` for `lib/calc.cpython-312.so`.
fn bare_name(path: &Path) -> &str {
    files::name(path).split('.').next().unwrap_or_default()
}
