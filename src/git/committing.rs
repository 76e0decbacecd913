//! The commit that git is making now.

use std::path::Path;

use bstr::ByteSlice;

use super::{Commit, Oid, Repo, items};
use crate::env::Env;
use crate::error::{Context, Result};
use crate::process::ancestry;
use crate::{files, text};

impl Repo {
    /// The empty tree before the first commit.
    pub fn head_tree(&self) -> Result<Oid> {
        Ok(self.head()?.map_or(self.empty_tree(), |head| head.tree))
    }

    /// The trees that a merge, rebase or cherry-pick in progress takes its changes from.
    pub fn incoming_trees(&self) -> Result<Vec<Oid>> {
        let mut trees = Vec::new();
        for name in ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD"] {
            // Git can leave REBASE_HEAD behind when the rebase is over.
            if let Some(id) = self.reference(name)?
                && (name != "REBASE_HEAD" || self.is_replaying_commits()?)
            {
                trees.push(self.commit(id)?.tree);
            }
        }
        Ok(trees)
    }

    /// What a tree holds at a path.
    pub fn entry_at(&self, tree: Oid, path: &Path) -> Result<Option<Oid>> {
        let action = || format!("find {} in tree {tree}", path.display());
        let tree = self.objects.find_tree(tree.0).trying_to(action())?;
        Ok(tree.lookup_entry_by_path(path).trying_to(action())?.map(|it| Oid(it.object_id())))
    }

    /// The lines that a change adds to its text files, but for very large ones.
    pub fn added_text(&self, from: Oid, to: Oid) -> Result<String> {
        let mut diff = self.git(["-c", "core.bigFileThreshold=256k", "diff-tree", "-p", "-U0"]);
        diff.args(["--find-renames", "--no-ext-diff", "--output-indicator-new=>"]);
        let patch = diff.args([from.to_string(), to.to_string()]).bytes()?;
        let added = patch.lines_with_terminator().filter_map(|line| line.strip_prefix(b">"));
        Ok(text::decode(&bstr::concat(added)))
    }

    /// The commits before and at `HEAD` that have a line starting so, newest first. With a
    /// `depth`, only among that many.
    pub fn commits_saying(&self, start: &str, depth: Option<usize>) -> Result<Vec<Commit>> {
        let Some(head) = self.head()? else { return Ok(Vec::new()) };
        let mut log = self.git(["log", "-z", "--format=%H", "--no-show-signature", "--no-notes"]);
        log.args(["--basic-regexp".into(), format!("--grep=^{start}")]);
        match depth {
            // A count beside a pattern would count the matches, and so walk all of history.
            Some(depth) => {
                let mut recent = self.git(["rev-list", &format!("--max-count={depth}")]);
                log.args(["--no-walk=unsorted", "--stdin"]);
                log.input(recent.args([head.id.to_string()]).bytes()?)
            }
            None => log.args([head.id.to_string()]),
        };
        items(&log.bytes()?).map(|id| self.commit(Oid::parse(id)?)).collect()
    }
}

/// The git commands that a hook runs under, nearest first, each from its subcommand on.
pub struct Caller(Vec<Vec<String>>);

impl Caller {
    pub fn of_hook(env: &Env) -> Self {
        let gits = ancestry::ancestors(env).map(|it| it.words);
        let gits =
            gits.filter(|words| words.first().is_some_and(|it| files::name(it.as_ref()) == "git"));
        Self(gits.map(from_subcommand).collect())
    }

    /// A `git commit` of someone's own, and not a step of a rebase or the like.
    pub fn is_plain_commit(&self) -> bool {
        self.0.first().is_some_and(|words| names(words, "commit"))
            && !self.0.iter().any(|words| names(words, "rebase cherry-pick am pull"))
    }

    pub fn amends(&self) -> bool {
        self.0.first().is_some_and(|words| is_amend(words.iter().map(String::as_str)))
    }

    /// Whether git made the content by itself, with no conflict for anyone to resolve.
    pub fn is_mechanical(&self) -> bool {
        let is_resumed = |words: &[String]| words.iter().any(|word| word == "--continue");
        self.0.iter().any(|words| names(words, "merge pull revert") && !is_resumed(words))
    }
}

fn names(words: &[String], subcommands: &str) -> bool {
    words.first().is_some_and(|word| text::lists(subcommands, word))
}

fn from_subcommand(words: Vec<String>) -> Vec<String> {
    let mut words = words.into_iter().skip(1).peekable();
    while let Some(option) = words.next_if(|word| word.starts_with('-')) {
        words.next_if(|_| {
            text::lists("-C -c --git-dir --work-tree --namespace --config-env", &option)
        });
    }
    words.collect()
}

/// Whether these arguments of `git commit` amend. Its hooks are not told.
pub fn is_amend<'a>(mut words: impl Iterator<Item = &'a str>) -> bool {
    while let Some(word) = words.next().filter(|word| *word != "--") {
        let is_bundle = word.starts_with('-') && word[1..].chars().all(char::is_alphabetic);
        if word.len() >= "--am".len() && "--amend".starts_with(word) {
            return true;
        } else if word == "--message" || (is_bundle && word.ends_with('m')) {
            words.next();
        }
    }
    false
}
