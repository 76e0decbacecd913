//! Changes to the tests, scripts and runner settings behind a verifier.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::exclusions::Exclusion;
use super::finding::Weakening;
use crate::base::error::Result;
use crate::base::files;
use crate::base::words::Phrases;
use crate::code::{self, Assertions, Change, Role, TestChange, TestChangeKind, Weakness};
use crate::git::{Oid, Repo};
use crate::languages::checks::Selection;
use crate::languages::checks::test_names::leaf;
use crate::promise::changes::Changes;
use crate::promise::{Dependencies, Promises, Verifier};
use crate::replay::Tree;
use crate::shell;

/// In a file's name.
const SIGNS_OF_A_CHECK: Phrases = Phrases(&["check", "verify", "test"]);

/// A changed file, and how the change weakens a verifier.
type Harm = (PathBuf, String);

/// One for each promise and file.
pub fn losses(
    repo: &Repo,
    promises: &Promises,
    changes: &Changes,
    from: Oid,
    to: Oid,
) -> Result<Vec<Weakening>> {
    let paths = &changes.paths;
    let dependencies = Dependencies::new(promises, repo, from, repo.head()?)?;
    let base = &dependencies.tree;
    let head = Tree::load(repo, to)?;
    let change = Change { base, head: &head, paths };
    let exclusions = Exclusion::all_added(paths, base, &head);

    let mut found = Vec::new();
    for (index, promise) in promises.all.iter().enumerate() {
        let mut by_path = BTreeMap::<_, Vec<_>>::new();
        for verifier in &promise.verifiers {
            let mut harms = harmed_tests(verifier, changes, &dependencies);
            if harms.is_empty() {
                harms.extend(harmed_script(verifier, &change, &dependencies));
            }
            harms.extend(exclusions.iter().filter_map(|it| it.harm(verifier, &dependencies)));
            for (path, reason) in harms {
                by_path.entry(path).or_default().push(reason);
            }
        }
        for (path, mut reasons) in by_path {
            reasons.dedup();
            found.push(Weakening::by_file(promises, index, &path, reasons.join("; ")));
        }
    }
    Ok(found)
}

fn harmed_tests(verifier: &Verifier, changes: &Changes, dependencies: &Dependencies) -> Vec<Harm> {
    if changes.tests.is_empty() && changes.hollowed.is_empty() {
        return Vec::new();
    }
    let selection = dependencies.selection(verifier);
    let named = dependencies.named(verifier);
    let folder = dependencies.promises.folder_of(verifier);
    let last_pass = dependencies.last_pass(verifier);
    let passed: HashSet<_> =
        last_pass.iter().flat_map(|pass| &pass.outcome.tests).map(|name| leaf(name)).collect();

    let is_backing = |path: &PathBuf, name: &str| {
        if selection.has_runner() {
            (path.starts_with(&folder) || named.contains(path)) && selection.covers(path, name)
        } else {
            // A script or a Makefile starts the runner, so only a run shows which tests it takes.
            named.contains(path) || passed.contains(leaf(name))
        }
    };

    let mut harms = Vec::new();
    for test in &changes.tests {
        if let Some((name, what)) = damage_to(test, &selection)
            && is_backing(&test.place.path, name)
        {
            harms.push((test.place.path.clone(), format!("its backing test {name} {what}")));
        }
    }
    for test in changes.hollowed.iter().filter(|it| is_backing(&it.path, &it.name)) {
        harms.push((test.cause.clone(), format!("its backing test {} {}", test.name, test.what)));
    }
    harms
}

/// The name by which a verifier knew the test, and what weakens it now.
fn damage_to<'a>(test: &'a TestChange, selection: &Selection) -> Option<(&'a str, &'static str)> {
    if let TestChangeKind::Renamed { from } = &test.kind
        && selection.has_runner()
        && !selection.covers(&test.place.path, &test.name)
    {
        return Some((from, "was renamed, so it is no longer chosen"));
    }
    let cannot_fail = test.cannot_fail.is_some_and(|weakness| weakness != Weakness::Smoke);
    let what = match (&test.kind, cannot_fail) {
        (TestChangeKind::Added, _) => return None,
        // A verifier that names it does not choose what took its place.
        (TestChangeKind::Removed, _)
            if test.checks_less
                || (selection.has_runner() && !selection.covers(&test.place.path, "")) =>
        {
            "was deleted"
        }
        (TestChangeKind::Skipped, _) => "is skipped",
        (_, true) => "can no longer fail",
        _ if !test.checks_less => return None,
        (TestChangeKind::Edited { assertions: Assertions::Fewer }, _) => "lost an assertion",
        (TestChangeKind::Edited { assertions: Assertions::Changed }, _) => "asserts something else",
        _ => return None,
    };
    Some((&test.name, what))
}

/// A file that the command names is gone, or is a check that has more than gained.
fn harmed_script(
    verifier: &Verifier,
    change: &Change,
    dependencies: &Dependencies,
) -> Option<Harm> {
    for path in dependencies.named(verifier).into_iter().filter(|path| change.paths.contains(path))
    {
        let what = if !change.head.holds(&path) {
            "was deleted"
        } else if is_a_check(&path, &verifier.run)
            && !dependencies.selection(verifier).has_runner()
            && !keeps_every_step(change, &path)
        {
            "was changed"
        } else {
            continue;
        };
        let reason = format!("{}, which its verifier uses, {what}", path.display());
        return Some((path, reason));
    }
    None
}

fn keeps_every_step(change: &Change, path: &Path) -> bool {
    let Some((old, new)) = change.base.read(path).zip(change.head.read(path)) else { return false };
    if is_shell(path, &old) {
        return shell::status::only_adds_steps(&old, &new);
    }
    code::keeps_every_step(change, path)
}

pub fn is_shell(path: &Path, text: &str) -> bool {
    let mut interpreter =
        text.lines().next().filter(|it| it.starts_with("#!")).unwrap_or_default().split(' ');
    files::name(path).ends_with(".sh") || interpreter.any(|it| it.ends_with("sh"))
}

/// Whether the command uses this file to check, and not as the thing that is checked.
pub fn is_a_check(path: &Path, command: &str) -> bool {
    let name = files::name(path).to_lowercase();
    let program = command.split_whitespace().next().unwrap_or_default();
    code::role(path) == Role::Test
        || SIGNS_OF_A_CHECK.found_in(&name)
        || path.ends_with(program.trim_start_matches("./"))
        || (matches!(program, "sh" | "bash") && name.ends_with(".sh"))
}
