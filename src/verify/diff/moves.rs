//! Projects that a change moves to another folder.
//!
//! A suite is run in its project's folder, on either tree. So the tests are compared with a base in
//! which the project has moved already.

use std::path::{Path, PathBuf};

use super::Diff;
use crate::base::error::Result;
use crate::base::files;
use crate::git::Oid;
use crate::languages::paths::folder;
use crate::languages::{self, Files};

struct Move<'a> {
    from: &'a Path,
    to: &'a Path,
}

impl Move<'_> {
    fn apply(&self, path: &Path) -> Option<PathBuf> {
        Some(self.to.join(path.strip_prefix(self.from).ok()?))
    }

    fn rewrite(&self, text: &str) -> String {
        text.replace(&*self.from.to_string_lossy(), &self.to.to_string_lossy())
    }
}

/// The same change, from the base in which its projects have moved. `None` if none did.
pub fn diff_after_moves<'a>(diff: &Diff<'a>) -> Result<Option<Diff<'a>>> {
    base_after_moves(diff)?.map(|base| Diff::between(diff.repo, base, diff.head.id)).transpose()
}

/// `None` if no project moved.
pub fn base_after_moves(diff: &Diff) -> Result<Option<Oid>> {
    let gone: Vec<_> = diff.paths.iter().filter(|path| diff.head.file(path).is_none()).collect();
    let mut moves: Vec<_> = gone.iter().filter_map(|path| move_of(path, &gone, diff)).collect();
    if moves.is_empty() {
        return Ok(None);
    }
    // A project inside another goes its own way.
    moves.sort_by(|a, b| b.from.cmp(a.from));

    let (mut removed, mut added) = (Vec::new(), Vec::new());
    for path in gone {
        if let Some(file) = diff.base.file(path)
            && let Some(new_path) = moves.iter().find_map(|it| it.apply(path))
            && diff.base.file(&new_path).is_none()
        {
            removed.push(file.clone());
            added.push(file.clone().at(new_path));
        }
    }
    // Such as the list of a workspace's members.
    for path in diff.paths.iter().filter(|path| diff.edits(path)) {
        if let Some(old) = diff.base.read(path)
            && diff.head.read(path) == Some(moves.iter().fold(old, |text, it| it.rewrite(&text)))
        {
            added.extend(diff.head.file(path).cloned());
        }
    }
    diff.repo.edited_tree(diff.base.id, &removed, &added).map(Some)
}

/// If this is a manifest: the move that brings back most of the files which are gone with it.
fn move_of<'a>(manifest: &'a Path, gone: &[&PathBuf], diff: &'a Diff) -> Option<Move<'a>> {
    let name = files::name(manifest);
    if !languages::all().any(|language| language.project.is_manifest(name)) {
        return None;
    }
    let is_new = |path: &Path| diff.base.file(path).is_none() && diff.head.file(path).is_some();
    let namesakes = diff.paths.iter().filter(|path| files::name(path) == name && is_new(path));
    let moves = namesakes.map(|path| Move { from: folder(manifest), to: folder(path) });
    let explained =
        |it: &Move| gone.iter().filter_map(|path| it.apply(path)).filter(|to| is_new(to)).count();
    let best = moves.max_by_key(explained)?;
    let gone_with_it = gone.iter().filter(|path| path.starts_with(best.from)).count();
    (explained(&best) * 2 > gone_with_it).then_some(best)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verify::testing::Changed;

    #[test]
    fn the_base_follows_a_project_and_keeps_its_own_code() {
        let base = "mkdir a; echo a > members; echo old | tee a/go.mod a/x.go > a/x_test.go";
        let moved = "mkdir p; mv a p/b; echo p/b > members; echo new > p/b/x.go";
        let changed = Changed::by(base, moved);
        let tree = base_after_moves(&changed.diff()).unwrap().unwrap();
        assert_eq!(
            changed.sh(&format!("git grep . {tree} | cut -d: -f2-")),
            "members:p/b\np/b/go.mod:old\np/b/x.go:old\np/b/x_test.go:old\n"
        );

        let replaced = Changed::by(base, "rm -r a; mkdir b; echo new | tee b/go.mod > b/y.go");
        assert_eq!(base_after_moves(&replaced.diff()).unwrap(), None);
    }
}
