//! A tree's submodules, where the checkout has them otherwise.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Omissions, Subject};
use crate::base::error::{Context, Error, Result};
use crate::base::paths;
use crate::config::Config;
use crate::git::{CheckoutState, Oid, Repo};

/// One that is checked out.
pub struct Submodule {
    repo: Repo,
}

impl Submodule {
    /// `path` is one of the checkout's ignored paths.
    pub fn at(repo: &Repo, checkout: &CheckoutState, path: &Path) -> Result<Option<Self>> {
        let root = repo.work_tree()?.join(path);
        if paths::git_dir_at(&root).is_none() || commit_of(repo, checkout.tree, path)?.is_none() {
            return Ok(None);
        }
        Ok(Some(Self { repo: Repo::containing(&root, repo.env())? }))
    }

    /// Whether it has changes that none of its commits holds.
    pub fn is_dirty(&self) -> Result<bool> {
        Ok(!self.repo.dirty()?.is_empty())
    }

    /// Lays out one of its commits, with those that this has of its own submodules. Returns the
    /// ignored paths to put around it, from its root.
    fn export(&self, commit: Oid, into: &Path) -> Result<Vec<PathBuf>> {
        let repo = &self.repo;
        let root = repo.work_tree()?;
        let tree = repo.find_commit(commit)?.map(|it| it.tree).ok_or_else(|| {
            let folder = root.display();
            Error::new(format!("the submodule {folder} lacks its commit {}", commit.short()))
                .hint(format!("get it with: git -C {folder} fetch origin {commit}"))
        })?;
        let checkout = repo.snapshot_without(&Config::of_repo(repo).settings.exclusions())?;
        repo.export(tree, &checkout, into, false)?;
        fs::remove_dir_all(into.join(".git")).writing(into)?;
        let mut ignored = Vec::new();
        for path in &checkout.ignored_paths {
            match (Self::at(repo, &checkout, path)?, commit_of(repo, tree, path)?) {
                (Some(inner), Some(commit)) => {
                    let theirs = inner.export(commit, &into.join(path))?;
                    ignored.extend(theirs.iter().map(|it| path.join(it)));
                }
                (Some(_), None) => {}
                (None, _) => ignored.push(path.clone()),
            }
        }
        Ok(ignored)
    }
}

/// Lays out the submodule at one of the checkout's ignored paths, if the subject's tree has it at
/// another commit or it is to be as committed. Returns the ignored paths that are left to add.
pub(super) fn export_if_other(
    subject: Subject,
    path: &Path,
    omissions: &Omissions,
    into: &Path,
) -> Result<Vec<PathBuf>> {
    let Subject { repo, checkout, tree } = subject;
    let Some(submodule) = Submodule::at(repo, checkout, path)? else {
        return Ok(vec![path.to_owned()]);
    };
    let Some(commit) = commit_of(repo, tree, path)? else { return Ok(Vec::new()) };
    let is_checked_out = commit_of(repo, checkout.tree, path)? == Some(commit);
    if is_checked_out && !omissions.submodules.contains(path) {
        return Ok(vec![path.to_owned()]);
    }
    Ok(submodule.export(commit, into)?.iter().map(|it| path.join(it)).collect())
}

/// `None` unless the tree has a submodule there.
fn commit_of(repo: &Repo, tree: Oid, path: &Path) -> Result<Option<Oid>> {
    Ok(repo.leaf(tree, path)?.filter(|it| it.is_submodule()).map(|it| it.id))
}
