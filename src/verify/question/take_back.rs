//! A tree without what an agent did in some stretches of its work.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::base::error::Result;
use crate::git::{Leaf, Oid, Repo};
use crate::languages::Files;
use crate::replay::Tree;
use crate::session::authorship::PersonsEdit;

/// Larger files are not searched for the marks of a conflict.
const MAX_CONFLICT_BYTES: u64 = 1 << 20;

/// From one tree to another, with no pull and no change of branch between them.
pub(super) struct Stretch {
    pub from: Oid,
    pub to: Oid,
    /// The only files whose changes are the agent's, if that is known.
    pub written: Option<BTreeSet<PathBuf>>,
}

/// `stretches` are in the order in which they happened.
pub(super) fn without(repo: &Repo, tree: Oid, stretches: &[Stretch]) -> Result<Oid> {
    stretches.iter().rev().try_fold(tree, |tree, stretch| take_back(repo, tree, stretch))
}

/// `tree` with a person's edits, but for those that build on lines which it lacks.
pub(super) fn with_edits(repo: &Repo, mut tree: Oid, edits: &[PersonsEdit]) -> Result<Oid> {
    let is_at_hand = |leaf: Option<Leaf>| leaf.is_none_or(|it| repo.has(it.id));
    for look in edits.chunk_by(|one, next| one.seen_at == next.seen_at) {
        let (mut old_files, mut new_files) = (Vec::new(), Vec::new());
        for PersonsEdit { path, old, new, .. } in look {
            if new.is_none() {
                new_files.push((path.clone(), None));
            } else if is_at_hand(*old) && is_at_hand(*new) {
                old_files.push((path.clone(), *old));
                new_files.push((path.clone(), *new));
            }
        }
        // Making an edit is taking back its opposite.
        let (from, to) = (repo.with_leaves(tree, &new_files)?, repo.with_leaves(tree, &old_files)?);
        tree = take_back(repo, tree, &Stretch { from, to, written: None })?;
    }
    Ok(tree)
}

fn take_back(repo: &Repo, tree: Oid, Stretch { from, to, written }: &Stretch) -> Result<Oid> {
    let mut restored = Vec::new();
    let mut edited_since = Vec::new();
    for change in repo.changed_leaves(*from, *to)? {
        // No look at a command shows what it did to a file whose content git lacks.
        let is_unseen = change.new.and_then(Leaf::file).is_some_and(|it| repo.is_stand_in(it));
        // Nothing can be measured against a file that is half merged, so its resolution stays.
        if written.as_ref().is_some_and(|it| !it.contains(&change.path) && !is_unseen)
            || (has_conflict(repo, change.old) && !has_conflict(repo, change.new))
        {
            continue;
        }
        if repo.leaf(tree, &change.path)? == change.new {
            restored.push((change.path, change.old));
        } else {
            edited_since.push(change.path);
        }
    }
    let mut merged = Vec::new();
    if !edited_since.is_empty() {
        let found = Tree::load(repo, *from)?;
        let left = Tree::load(repo, *to)?;
        let now = Tree::load(repo, tree)?;
        for path in &edited_since {
            if let Some(file) = now.file(path)
                && let Some(text) = take_back_lines(path, &found, &left, &now)?
            {
                merged.push(repo.rewritten(file, &text)?);
            }
        }
    }
    repo.edited_tree(repo.with_leaves(tree, &restored)?, &[], &merged)
}

fn has_conflict(repo: &Repo, leaf: Option<Leaf>) -> bool {
    let is_small = |blob: &Oid| repo.stored_size(*blob).is_some_and(|it| it <= MAX_CONFLICT_BYTES);
    let text = leaf.and_then(Leaf::file).filter(is_small).and_then(|blob| repo.text_of(blob));
    text.is_some_and(|text| {
        ["<<<<<<< ", ">>>>>>> "].iter().all(|mark| text.lines().any(|line| line.starts_with(mark)))
    })
}

/// Where someone has since changed the same lines, theirs stay. `None` unless all three are text.
fn take_back_lines(path: &Path, found: &Tree, left: &Tree, now: &Tree) -> Result<Option<String>> {
    let (Some(found_text), Some(left_text), Some(text_now)) =
        (found.read(path), left.read(path), now.read(path))
    else {
        return Ok(None);
    };
    let found_lines = lines(&found_text);
    let lines_now = lines(&text_now);
    let later = now.repo.replacements(left.id, now.id, path)?;
    let mut undoing = now.repo.replacements(left.id, found.id, path)?;
    undoing.retain(|undo| !later.iter().any(|edit| overlap(&edit.old, &undo.old)));

    // Both kinds of hunk apply to the text that the turn left.
    let mut hunks = Vec::new();
    hunks.extend(undoing.into_iter().map(|hunk| (hunk.old, found_lines.get(hunk.new))));
    hunks.extend(later.into_iter().map(|hunk| (hunk.old, lines_now.get(hunk.new))));
    hunks.sort_by_key(|(range, _)| (range.start, range.end));
    let mut merged = lines(&left_text);
    for (range, replacement) in hunks.into_iter().rev() {
        let Some(replacement) = replacement else { return Ok(None) };
        if range.end > merged.len() {
            return Ok(None);
        }
        merged.splice(range, replacement.iter().copied());
    }
    Ok(Some(merged.concat()))
}

fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// Two insertions at one place overlap too.
fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one == other || (one.start < other.end && other.start < one.end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    /// The lines of every file in the next turn's base, once the agent has written the file `a` and
    /// a person has had their go. Both are shell scripts.
    fn base_after(agent: &str, person: &str, is_interrupted: bool) -> String {
        let project = Project::new("seq 5 > a; echo b > b");
        let repo = project.repo();
        let tree_after = |script| {
            project.sh(script);
            repo.snapshot().unwrap().tree
        };
        let (from, left, now) = (tree_after("true"), tree_after(agent), tree_after(person));
        let stretch = if is_interrupted {
            Stretch { from, to: now, written: Some(BTreeSet::from(["a".into()])) }
        } else {
            Stretch { from, to: left, written: None }
        };
        let base = without(&repo, now, &[stretch]).unwrap();
        project.sh(&format!("git grep -h . {base} | xargs")).trim().to_owned()
    }

    #[test]
    fn the_agents_lines_are_taken_back_and_a_persons_stay() {
        let agent = r"printf '1\nagent\n3\n4\n5\n' > a";
        for (person, base) in [
            ("true", "1 2 3 4 5 b"),
            ("echo person > b", "1 2 3 4 5 person"),
            ("echo person >> a", "1 2 3 4 5 person b"),
            (r"printf '1\nperson\n3\n4\n5\n' > a", "1 person 3 4 5 b"),
            ("rm a", "b"),
        ] {
            assert_eq!(base_after(agent, person, false), base, "{person}");
        }
    }

    #[test]
    fn after_an_interrupted_turn_all_changes_to_its_files_are_taken_for_its_own() {
        let person = "echo person >> a; echo person > b";
        assert_eq!(base_after("echo agent >> a", person, true), "1 2 3 4 5 person");
    }
}
