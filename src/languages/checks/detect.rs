//! Finds the checks of a tree's projects, with no setting of ours and without running anything.

use std::path::Path;

use super::{
    Check, Fallback, FallbackKind, Project, Purpose, Runner, is_incidental, learnt, project_folders,
};
use crate::base::files;
use crate::languages::declared::Declared;
use crate::languages::{self, Language};

#[derive(Debug, Default)]
pub struct Suites {
    pub checks: Vec<Check>,
    /// Languages that have tests here which none of the checks runs.
    pub left_out: Vec<&'static str>,
}

/// As the project declares them, and as the lines in `observed` have run them.
pub fn suites(root: &Project, observed: &[Declared]) -> Suites {
    let checks = learnt::refine(&checks_for(Purpose::Test, root), root, observed);
    let left_out = languages::all().filter(|language| is_left_out(language, root, &checks));
    Suites { left_out: left_out.map(|language| language.name).collect(), checks }
}

/// But for tests, these checks have no runner and are judged by their exit code.
pub fn checks_for(purpose: Purpose, root: &Project) -> Vec<Check> {
    let found: Vec<_> = languages::all().flat_map(|it| in_projects(it, purpose, root)).collect();
    if !found.is_empty() {
        return found;
    }
    // A few scripts need no manifest.
    let loose: Vec<_> = languages::all().flat_map(|it| unless_made(it, purpose, root)).collect();
    // A runner that we start ourselves names each test, and so comes before a Makefile's target.
    if purpose == Purpose::Test && !loose.is_empty() {
        return loose;
    }
    let Some(target) = root.make_target(purpose) else { return loose };
    let mut make = Check::plain(purpose, root.folder, format!("make {target}"));
    // The target may want what a replay lacks, such as a container.
    let yielding = languages::all().filter(|it| it.tools.yields_to_make);
    let own = Vec::from_iter(yielding.flat_map(|it| (it.tools.detect)(root, purpose)));
    if let Ok([check]) = <[_; 1]>::try_from(own) {
        make.fallbacks.push(Fallback { check, kind: FallbackKind::Plainer });
    }
    vec![make]
}

fn unless_made(language: &Language, purpose: Purpose, project: &Project) -> Vec<Check> {
    let yields = language.tools.yields_to_make && project.make_target(purpose).is_some();
    if yields { Vec::new() } else { (language.tools.detect)(project, purpose) }
}

/// The checks of each project that no outer one takes care of.
fn in_projects(language: &Language, purpose: Purpose, root: &Project) -> Vec<Check> {
    let tools = language.tools;
    let is_marker =
        |name: &str| language.project.is_manifest(name) || tools.other_project_files.contains(name);
    let mut checks = Vec::new();
    let mut enclosing: Option<&Path> = None;
    for folder in project_folders(root.tree, is_marker) {
        if enclosing.is_some_and(|outer| folder.starts_with(outer)) {
            continue;
        }
        let project = Project { folder, ..*root };
        let found = unless_made(language, purpose, &project);
        if !found.is_empty() && (tools.encloses)(&project) {
            enclosing = Some(folder);
        }
        checks.extend(found);
    }
    checks
}

fn is_left_out(language: &Language, root: &Project, checks: &[Check]) -> bool {
    let mut tests =
        root.files().filter(|path| is_test_file(language, path) && !is_incidental(path));
    tests.any(|path| !checks.iter().any(|check| runs_file(check, language, root, path)))
}

fn runs_file(check: &Check, language: &Language, root: &Project, path: &Path) -> bool {
    let Ok(file) = path.strip_prefix(&check.folder) else { return false };
    let project = Project { folder: Path::new(&check.folder), ..*root };
    // A check with no runner is a Makefile's target: the project's own word for all of its tests.
    let runs =
        |runner: &dyn Runner| runner.language() == language && runner.runs_file(&project, file);
    !check.is_further && check.runner.is_none_or(runs)
}

fn is_test_file(language: &Language, path: &Path) -> bool {
    language.tools.test_files.matches(files::name(path))
}
