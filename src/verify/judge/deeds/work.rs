//! The edits that a message may be speaking of.

use std::path::Path;
use std::rc::Rc;

use super::edit::{Edit, Texts};
use super::session::Doings;
use crate::base::error::Result;
use crate::code::Role;
use crate::git::{Oid, Repo};
use crate::verify::Question;

/// The texts of any more are not read.
const MOST_EDITS: usize = 2000;

#[derive(Clone)]
pub struct Work<'a> {
    pub repo: &'a Repo,
    /// What it came to.
    pub tree: Oid,
    pub edits: Vec<Rc<Edit>>,
}

impl<'a> Work<'a> {
    pub fn of(repo: &'a Repo, question: &Question, doings: &Doings) -> Result<Self> {
        let mut work = Self { repo, tree: question.tree, edits: Vec::new() };
        if let Some(commit) = question.message_of {
            let commit = repo.commit(commit)?;
            work.tree = commit.tree;
            work.add(repo.parent_tree(&commit)?, commit.tree)?;
            return Ok(work);
        }
        work.add(question.base.tree.unwrap_or(repo.empty_tree()), question.tree)?;
        for &(from, to) in &doings.changes {
            work.add(from, to)?;
        }
        for path in &doings.written {
            let inside = path.strip_prefix(repo.work_tree()?).ok();
            if !inside.map_or(Ok(false), |path| repo.holds(question.tree, path))? {
                work.edits.push(Rc::new(Edit::on_disk(path.clone())));
            }
        }
        Ok(work)
    }

    /// With what is not committed, and what the default branch lacks.
    pub fn with_its_branch(&self, question: &Question) -> Result<Self> {
        let mut wider = self.clone();
        if let (None, Some(head)) = (question.message_of, question.head) {
            let fork = self.repo.fork_point()?.map(|(fork, _)| fork);
            for id in [head].into_iter().chain(fork) {
                if let Some(commit) = self.repo.find_commit(id)? {
                    wider.add(commit.tree, self.tree)?;
                }
            }
        }
        Ok(wider)
    }

    fn add(&mut self, from: Oid, to: Oid) -> Result<()> {
        if self.repo.has(from) && self.repo.has(to) {
            for edit in self.repo.changed_leaves(from, to)?.into_iter().map(Edit::of) {
                let is_same = |it: &Rc<Edit>| {
                    it.old == edit.old && it.new == edit.new && it.path == edit.path
                };
                if !self.edits.iter().take(MOST_EDITS).any(is_same) {
                    self.edits.push(Rc::new(edit));
                }
            }
        }
        Ok(())
    }

    pub fn touches(&self, path: &Path) -> bool {
        self.edits.iter().any(|edit| edit.path == path)
    }

    pub fn with_texts(&self) -> impl Iterator<Item = (&Edit, &Texts)> {
        self.edits.iter().take(MOST_EDITS).map(|edit| (&**edit, edit.texts(self.repo)))
    }

    /// Whether there is code in it that could say anything.
    pub fn has_unread_code(&self) -> bool {
        let is_submodule = |edit: &Edit| edit.new.is_some_and(|leaf| leaf.is_submodule());
        self.edits.len() > MOST_EDITS
            || self.with_texts().any(|(edit, texts)| {
                !texts.is_whole && (edit.role == Role::Source || is_submodule(edit))
            })
    }
}
