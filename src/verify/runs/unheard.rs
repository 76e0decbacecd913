//! Whether one more line of a runner may reach tests that no run has reported.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{CheckResult, Runs, TestIndex};
use crate::base::files;
use crate::code;
use crate::languages::Files;
use crate::languages::checks::Check;
use crate::languages::checks::test_names::{family, leaf};
use crate::languages::reports::Outcome;
use crate::replay::Tree;

impl Runs<'_> {
    /// The base's tests count too, or deleting those of that line would switch it off.
    pub(super) fn may_add_tests(&self, line: &Check, so_far: &[CheckResult]) -> bool {
        let repo = self.verification.store.repo;
        let heard = TestIndex::of(so_far.iter().flat_map(|result| &result.run));
        [self.question.tree].into_iter().chain(self.base).any(|tree| {
            let Ok(tree) = Tree::load(repo, tree) else { return true };
            let paths = self.focus.as_ref().map_or(tree.paths(), |focus| &focus.files);
            reaches_unheard(line, &tree, paths, &heard)
        })
    }
}

/// A line of whose tests we can see none may have any.
fn reaches_unheard(line: &Check, tree: &Tree, paths: &[PathBuf], heard: &TestIndex) -> bool {
    let (env, folder) = (tree.repo.env(), Path::new(&line.folder));
    let is_folder = |word: &str| {
        let (files, path): (&dyn Files, _) = (tree, folder.join(word.trim_start_matches("./")));
        !files.holds(&path) && !files.under(&path).is_empty()
    };
    let selection = line.selection(env, is_folder);
    let paths = Vec::from_iter(paths.iter().filter(|path| line.may_be_about(path)).cloned());
    let written = code::tests_in(tree, &paths);
    let mut namesakes: HashMap<&str, usize> = HashMap::new();
    for (name, _) in &written {
        *namesakes.entry(leaf(name)).or_default() += 1;
    }

    let wakes = line.wakes_skipped_tests(env);
    let is_heard = |name: &str| {
        let reports = heard.namesakes_of(name).iter();
        let reports = reports.filter(|it| !wakes || it.outcome != Outcome::Skipped);
        let mut tests: Vec<_> = reports.map(|it| (family(&it.name), &it.target)).collect();
        tests.dedup();
        tests.len() >= namesakes[leaf(name)]
    };
    let is_reached =
        |path: &Path, name: &str| !selection.has_runner() || selection.covers(path, name);
    let reached: Vec<_> = written.iter().filter(|(name, at)| is_reached(&at.path, name)).collect();
    if line.chooses_within_files(env) {
        return reached.is_empty() || reached.iter().any(|(name, _)| !is_heard(name));
    }
    // A file may hold tests for other systems, or skip itself as a whole.
    let is_named = |path: &Path| heard.all.iter().any(|it| it.name.ends_with(files::name(path)));
    let mut files = reached.chunk_by(|one, other| one.1.path == other.1.path);
    reached.is_empty()
        || files.any(|tests| !tests.iter().any(|it| is_heard(&it.0)) && !is_named(&tests[0].1.path))
}
