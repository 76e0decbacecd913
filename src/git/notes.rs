//! Notes as sets of lines, in a ref that many processes can change without losing each other's work.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use gix::note::plumbing::State;

use super::{Leaf, Oid, Repo};
use crate::base::error::{Context, Error, Result};
use crate::base::{files, state, text};

/// Only a writer that ignores our lock makes an attempt fail: git copying notes, or `git gc`.
const ATTEMPTS: u32 = 20;
const READ: &str = "read the notes";
const WRITE: &str = "write the notes";

/// A notes ref.
pub struct Notes<'a> {
    repo: &'a Repo,
    name: &'a str,
}

/// The notes of one commit of such a ref, with any edits so far. Only the folders on the way to a
/// note are read or written, so the number of other notes hardly matters.
pub struct NotesTree<'a> {
    repo: &'a Repo,
    pub tip: Option<Oid>,
    tree: Oid,
    state: RefCell<State>,
    keeps_history: bool,
}

impl Repo {
    pub fn notes<'a>(&'a self, name: &'a str) -> Notes<'a> {
        Notes { repo: self, name }
    }

    pub fn notes_at(&self, tip: Option<Oid>) -> Result<NotesTree<'_>> {
        let tree = match tip {
            Some(tip) => self.commit(tip)?.tree,
            None => self.empty_tree(),
        };
        if self.may_lack_trees() {
            // Has git fetch any that the clone left out.
            self.git(["ls-tree", "-r", "-d", &tree.to_string()]).run()?;
        }
        let state = RefCell::new(State::new(tree.0, &self.objects).trying_to(READ)?);
        Ok(NotesTree { repo: self, tip, tree, state, keeps_history: true })
    }

    fn may_lack_trees(&self) -> bool {
        let filter = |remote| self.own_setting(&format!("remote.{remote}.partialCloneFilter"));
        self.objects.remote_names().into_iter().filter_map(filter).any(|it| it.contains("tree"))
    }
}

impl<'a> Notes<'a> {
    pub fn open(&self) -> Result<NotesTree<'a>> {
        self.repo.notes_at(self.repo.target_of(self.name)?)
    }

    /// Makes any number of changes in one step. `change` runs again if another writer gets in first.
    pub fn edit<T>(
        &self,
        message: &str,
        mut change: impl FnMut(&mut NotesTree) -> Result<T>,
    ) -> Result<T> {
        let _lock = files::take_lock(&state::NOTES_LOCK.path(self.repo), self.repo.env())?;
        let mut refusal = String::new();
        for attempt in 0..ATTEMPTS {
            let mut notes = self.open()?;
            let outcome = change(&mut notes)?;
            match self.save(&mut notes, message) {
                Ok(()) => return Ok(outcome),
                Err(error) => refusal = error.why.unwrap_or(error.what),
            }
            std::thread::sleep(Duration::from_millis(2) * attempt);
        }
        Err(Error::new(format!("could not update {}", self.name))
            .because(refusal)
            .hint("once that is mended, add what was missed with: git vow-notes repair"))
    }

    /// Fails if the ref has moved since `notes` were opened.
    fn save(&self, notes: &mut NotesTree, message: &str) -> Result<()> {
        if self.repo.is_read_only() {
            return Ok(());
        }
        let Some(commit) = notes.commit(message)? else { return Ok(()) };
        let expected = notes.tip.map(String::from).unwrap_or_default();
        let mut swap = self.repo.git(["update-ref", "--create-reflog", "-m", message, self.name]);
        swap.args([commit.to_string(), expected]).run()?;
        if !notes.keeps_history {
            // Fails for a ref that has no reflog, which is as good.
            self.repo.git(["reflog", "expire", "--expire=all", self.name]).answer()?;
        }
        Ok(())
    }
}

impl NotesTree<'_> {
    pub fn blob(&self, object: Oid) -> Result<Option<Oid>> {
        Ok(self.state.borrow_mut().get(&object.0, &self.repo.objects).trying_to(READ)?.map(Oid))
    }

    fn read(&self, object: Oid) -> Result<Vec<u8>> {
        self.blob(object)?.map_or(Ok(Vec::new()), |blob| self.repo.blob(blob))
    }

    /// Without blank lines and repeats.
    pub fn lines(&self, object: Oid) -> Result<Vec<String>> {
        let note = text::decode(&self.read(object)?);
        let mut seen = HashSet::new();
        let lines = note.lines().map(str::trim).filter(|it| !it.is_empty() && seen.insert(*it));
        Ok(lines.map(str::to_owned).collect())
    }

    /// Adds the lines that are not there yet, and counts them.
    pub fn add(&mut self, object: Oid, lines: impl IntoIterator<Item = String>) -> Result<usize> {
        let mut present: HashSet<_> = self.lines(object)?.into_iter().collect();
        let new: Vec<_> = lines.into_iter().filter(|line| present.insert(line.clone())).collect();
        if !new.is_empty() {
            let mut note = self.read(object)?;
            if note.last().is_some_and(|&byte| byte != b'\n') {
                note.push(b'\n');
            }
            note.extend(joined(&new));
            self.write(object, &note)?;
        }
        Ok(new.len())
    }

    /// With no lines, the note goes.
    pub fn set(&mut self, object: Oid, lines: &[String]) -> Result<()> {
        if lines.is_empty() { self.link(object, None) } else { self.write(object, &joined(lines)) }
    }

    fn write(&mut self, object: Oid, note: &[u8]) -> Result<()> {
        self.link(object, Some(self.repo.store_blob(note)?))
    }

    pub fn link(&mut self, object: Oid, blob: Option<Oid>) -> Result<()> {
        // An edit that changes nothing could still change the fan-out, and so make a commit.
        if self.blob(object)? != blob {
            let blob = blob.map(|it| it.0);
            self.state.get_mut().edit(object.0, blob, &self.repo.objects).trying_to(WRITE)?;
        }
        Ok(())
    }

    /// The next commit will have no parent, so that what was taken out can no longer be reached.
    pub fn drop_history(&mut self) {
        self.keeps_history = false;
    }

    /// `None` if there is nothing to commit. Moves no ref.
    pub fn commit(&mut self, message: &str) -> Result<Option<Oid>> {
        let tree = self.state.get_mut().write(&self.repo.objects).trying_to(WRITE)?;
        if tree == self.tree.0 && (self.keeps_history || self.tip.is_none()) {
            return Ok(None);
        }
        let parent = if self.keeps_history { self.tip } else { None };
        self.repo.store_commit(Oid(tree), parent, message).map(Some)
    }

    /// Each annotated object with its note's id, as they were before any edit.
    pub fn blobs(&self) -> Result<BTreeMap<Oid, Oid>> {
        self.blobs_beyond(None)
    }

    /// Those of `blobs` that `other` does not have in the same place.
    pub fn blobs_unlike(&self, other: &NotesTree) -> Result<BTreeMap<Oid, Oid>> {
        self.blobs_beyond(Some(other.tree))
    }

    /// A note's path is its object's id, of which each folder takes two digits.
    fn blobs_beyond(&self, other: Option<Oid>) -> Result<BTreeMap<Oid, Oid>> {
        let mut found = BTreeMap::new();
        let mut seen = HashSet::new();
        let mut folders = vec![(Vec::new(), self.tree, other)];
        while let Some((prefix, folder, other)) = folders.pop() {
            let others = self.repo.nodes(other)?;
            for (name, node) in self.repo.nodes(Some(folder))? {
                let other = others.get(&name).copied();
                if other == Some(node) {
                    continue;
                }
                let digits = [&prefix[..], &name[..]].concat();
                if let Some(blob) = node.file() {
                    let object = Oid::parse(digits).ok().filter(|it| it.0.kind() == blob.0.kind());
                    found.extend(object.map(|object| (object, blob)));
                // No two real folders are alike, and a few that are can spell out every id there is.
                } else if node.is_folder() && name.len() == 2 && seen.insert(node.id) {
                    folders.push((digits, node.id, other.filter(Leaf::is_folder).map(|it| it.id)));
                }
            }
        }
        Ok(found)
    }
}

fn joined(lines: &[String]) -> Vec<u8> {
    lines.iter().flat_map(|line| line.bytes().chain([b'\n'])).collect()
}

#[cfg(test)]
mod tests {
    use crate::testing::Project;

    #[test]
    fn a_tree_that_repeats_itself_is_walked_once_and_only_files_are_notes() {
        let project = Project::new("");
        project.sh(r#"blob=$(echo note | git hash-object -w --stdin)
            tree=$(printf "100644 blob $blob\t00\n120000 blob $blob\t01\n" | git mktree)
            for level in $(seq 19); do
                tree=$(printf "040000 tree $tree\t%s\n" 00 01 02 03 | git mktree)
            done
            git update-ref refs/notes/vast $(git commit-tree -m Vast $tree)"#);
        let repo = project.repo();
        assert_eq!(repo.notes("refs/notes/vast").open().unwrap().blobs().unwrap().len(), 1);
    }
}
