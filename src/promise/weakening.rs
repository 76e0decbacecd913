//! What a change takes away from promises, found by reading two trees and running nothing.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::exclusions::Exclusion;
use super::{Book, Dependencies, Promise, Promises, Verifier};
use crate::error::Result;
use crate::evidence::Tree;
use crate::evidence::names::leaf;
use crate::git::{Oid, Repo};
use crate::source::{self, Assertions, Change, Role, TestChange, TestChangeKind, Weakness};
use crate::{files, text};

#[derive(Clone, Debug, Serialize)]
pub struct Weakening {
    /// A short name that stays the same for the same weakening.
    pub finding: String,
    pub path: PathBuf,
    pub reason: String,
    /// The titles of the promise and of its ancestors, nearest first.
    pub breaks: Vec<String>,
}

pub fn weakened(repo: &Repo, from: Oid, to: Oid) -> Result<Vec<Weakening>> {
    let Some(Ok(old)) = Book::of_tree(repo, from)?.map(|it| it.promises()) else {
        return Ok(Vec::new());
    };
    let new =
        Book::of_tree(repo, to)?.map(|it| it.promises().and_then(Promises::sound)).transpose();
    let mut found = match new {
        Ok(new) => in_file(&old, new.as_ref()),
        Err(error) => vec![Weakening {
            finding: "promises unreadable".into(),
            path: old.name.clone().into(),
            reason: error.to_string(),
            breaks: old
                .all
                .iter()
                .filter(|it| it.parent.is_none())
                .map(|it| it.title.clone())
                .collect(),
        }],
    };
    found.extend(in_backing(repo, &old, from, to)?);
    Ok(found)
}

fn weakening(
    promises: &Promises,
    index: usize,
    what: &str,
    path: &Path,
    reason: String,
) -> Weakening {
    let title = &promises.all[index].title;
    Weakening {
        finding: format!("promise {what}: {}", text::one_line(title)),
        path: path.to_owned(),
        reason,
        breaks: [title.clone()].into_iter().chain(promises.breaks(index)).collect(),
    }
}

fn in_file(old: &Promises, new: Option<&Promises>) -> Vec<Weakening> {
    let all = || new.iter().flat_map(|it| it.all.iter().enumerate());
    let by_id: HashMap<_, _> = all().map(|(index, it)| (&it.id, index)).collect();
    let by_title: HashMap<_, _> = all().map(|(index, it)| (&it.title, index)).collect();
    let fate = |(index, promise): (usize, &Promise)| {
        let successor = by_id.get(&promise.id).or_else(|| by_title.get(&promise.title));
        let (what, reason) = match new.zip(successor) {
            None => ("deleted", format!("\"{}\" is no longer promised", promise.title)),
            Some((new, &it)) => ("weakened", loss(old, index, new, it)?),
        };
        Some(weakening(old, index, what, Path::new(&old.name), reason))
    };
    old.all.iter().enumerate().filter_map(fate).collect()
}

/// What a promise has lost between two versions of it.
fn loss(old: &Promises, before: usize, new: &Promises, after: usize) -> Option<String> {
    let (was, now) = (&old.all[before].verifiers, &new.all[after].verifiers);
    let fault = |verifier: &Verifier| {
        let run = verifier.run.trim();
        let mut same = now.iter().filter(|it| it.run.trim() == run || only_adds_to(run, &it.run));
        let fault = |it: &Verifier| match () {
            () if verifier.blocking && !it.blocking => Some("no longer blocks"),
            () if !verifier.scope.is_worldly() && it.scope.is_worldly() => {
                Some("no longer checks the tree")
            }
            () if old.folder_of(verifier) != new.folder_of(it) => {
                Some("now runs in another folder")
            }
            () => None,
        };
        let what = match (same.clone().next(), now.iter().find(|it| !was.contains(it))) {
            (Some(first), _) => fault(first).filter(|_| same.all(|it| fault(it).is_some()))?.into(),
            (None, Some(other)) => format!("became `{}`", other.run.trim()),
            (None, None) => "was removed".to_owned(),
        };
        Some(format!("its verifier `{run}` {what}"))
    };
    let is_bereft = new.is_unbacked(after) && !old.is_unbacked(before);
    was.iter().find_map(fault).or_else(|| is_bereft.then(|| "nothing backs it any more".into()))
}

/// Whether a command is the old one with further conditions.
fn only_adds_to(old: &str, new: &str) -> bool {
    let added = new.strip_prefix(old).and_then(|it| it.strip_prefix(" && "));
    added.is_some_and(|it| !it.trim_end().replace("&&", "").contains(['|', ';', '&', '\n']))
}

fn in_backing(repo: &Repo, promises: &Promises, from: Oid, to: Oid) -> Result<Vec<Weakening>> {
    let paths = repo.changed_paths(from, to)?;
    let learned = Dependencies::new(promises, repo, from, repo.head()?)?;
    let head = Tree::load(repo, to)?;
    let tests = source::test_changes(&Change { base: &learned.tree, head: &head, paths: &paths });
    let exclusions = Exclusion::all_added(&paths, &learned.tree, &head);
    let mut found = Vec::new();
    for (index, promise) in promises.all.iter().enumerate() {
        let harms = promise.verifiers.iter().flat_map(|verifier| {
            let mut harms = harmed_tests(verifier, &tests, &learned);
            if harms.is_empty() {
                harms.extend(harmed_script(verifier, &paths, &learned, &head));
            }
            harms.extend(exclusions.iter().filter_map(|it| it.harm(verifier, &learned)));
            harms
        });
        let mut by_path = BTreeMap::<_, Vec<_>>::new();
        harms.for_each(|(path, harm)| by_path.entry(path).or_default().push(harm));
        for (path, mut harms) in by_path {
            harms.dedup();
            found.push(weakening(promises, index, "weakened", &path, harms.join("; ")));
        }
    }
    Ok(found)
}

fn harmed_tests(
    verifier: &Verifier,
    tests: &[TestChange],
    learned: &Dependencies,
) -> Vec<(PathBuf, String)> {
    if tests.is_empty() {
        return Vec::new();
    }
    let (selection, named) = (learned.selection(verifier), learned.named(verifier));
    let (folder, last_pass) = (learned.promises.folder_of(verifier), learned.last_pass(verifier));
    let backs = |path: &Path, name: &str| match selection.has_runner() {
        true => (path.starts_with(&folder) || named.contains(path)) && selection.covers(path, name),
        // A script or a Makefile starts the runner, so only a run has shown which tests it takes.
        false => {
            let mut passed = last_pass.iter().flat_map(|it| &it.attempt.tests);
            named.contains(path) || passed.any(|it| leaf(it) == leaf(name))
        }
    };
    let harm = |test: &TestChange| {
        let (path, mut name) = (&test.place.path, &test.name);
        let what = match &test.kind {
            TestChangeKind::Added => return None,
            TestChangeKind::Removed => "was deleted",
            TestChangeKind::Skipped => "is skipped",
            TestChangeKind::Renamed { from }
                if !selection.covers(path, name) && selection.has_runner() =>
            {
                name = from;
                "was renamed, so it is no longer chosen"
            }
            _ if test.cannot_fail.is_some_and(|it| it != Weakness::Smoke) => "can no longer fail",
            TestChangeKind::Edited { assertions: Assertions::Fewer } => "lost an assertion",
            TestChangeKind::Edited { assertions: Assertions::Changed } => "asserts something else",
            _ => return None,
        };
        backs(path, name).then(|| (path.clone(), format!("its backing test {name} {what}")))
    };
    tests.iter().filter_map(harm).collect()
}

/// A file that the command names is gone, or is a check whose insides we cannot judge.
fn harmed_script(
    verifier: &Verifier,
    changed: &[PathBuf],
    learned: &Dependencies,
    head: &Tree,
) -> Option<(PathBuf, String)> {
    learned.named(verifier).into_iter().filter(|it| changed.contains(it)).find_map(|path| {
        let name = files::name(&path).to_lowercase();
        let is_check = source::role(&path) == Role::Test
            || ["check", "verify", "test"].iter().any(|it| name.contains(it))
            || verifier
                .run
                .split_whitespace()
                .next()
                .is_some_and(|it| path.ends_with(it.trim_start_matches("./")))
            || ["sh ", "bash "]
                .iter()
                .any(|it| verifier.run.starts_with(it) && name.ends_with(".sh"));
        let what = match head.file(&path) {
            None => "was deleted",
            Some(_) if is_check && !learned.selection(verifier).has_runner() => "was changed",
            Some(_) => return None,
        };
        let reason = format!("{}, which its verifier uses, {what}", path.display());
        Some((path, reason))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    const SETUP: &str = r#"mkdir tests; echo 'exit 1' > audit.sh; echo 'addopts = -q' > pytest.ini
printf 'def test_sum():\n    assert f(1) == 2\n    assert f(2) == 3\n' > tests/test_a.py
printf 'def test_other():\n    assert g()\n' > tests/test_b.py
cat > promises.yaml <<END
nodes:
- {id: top, title: Top}
- {id: a, title: Sums, parent: top, verifiers: [{run: pytest tests/test_a.py -k test_sum, scope: repo}]}
- {id: b, title: Audit, verifiers: [{run: sh audit.sh, scope: repo}]}
END"#;

    #[test]
    fn each_way_to_weaken_a_promise_is_named_and_other_edits_are_not() {
        let project = Project::new(SETUP);
        let found = |file: &str, edit: &str| {
            project.sh(&format!("git checkout -q .; sed -e '{edit}' {file} > new; mv new {file}"));
            let repo = project.repo();
            let (from, to) = (repo.resolve("HEAD").unwrap().tree, repo.snapshot().unwrap().tree);
            let row = |it: &Weakening| format!("{}: {}\n", it.breaks.join(" < "), it.reason);
            weakened(&repo, from, to).unwrap().iter().map(row).collect::<String>()
        };
        let (file, test) = ("promises.yaml", "tests/test_a.py");
        for (file, edit, expected) in [
            (file, "/Audit/d", "Audit: \"Audit\" is no longer promised"),
            (file, "s/sh audit.sh/& || true/", "became `sh audit.sh || true`"),
            (file, "/Audit/s/repo/repo, blocking: no/", "no longer blocks"),
            (file, "/Audit/s/verifiers/notes/", "was removed"),
            (file, "s/parent: top, //", "Top: nothing backs it any more"),
            (file, "s/parent: top/parent: a/", "its own ancestor"),
            (test, "d", "Sums < Top: its backing test test_sum was deleted"),
            (test, "s/^def/@pytest.mark.skip\\\n&/", "is skipped"),
            (test, "$d", "lost an assertion"),
            (test, "s/test_sum/test_total/", "no longer chosen"),
            (test, "s/assert .*/assert True/", "can no longer fail"),
            ("pytest.ini", "s/-q/-k other/", "Sums < Top: pytest.ini gained `-k`"),
            ("audit.sh", "s/1/0/", "audit.sh, which its verifier uses, was changed"),
        ] {
            let found = found(file, edit);
            assert!(found.contains(expected), "{edit}: {found}");
        }
        for (file, edit) in [
            (file, "s/Sums/Adds up/"),
            (file, "s/sh audit.sh/& \\&\\& sh more.sh/"),
            (test, "s/== 3/&; assert f(3)/"),
            ("tests/test_b.py", "d"),
            ("pytest.ini", "s/-q/-v/"),
        ] {
            assert_eq!(found(file, edit), "", "{edit}");
        }
    }
}
