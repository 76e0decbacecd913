//! The checks that a tree of this repository has, with no configuration.

mod observed;
#[cfg(test)]
mod tests;

use std::path::Path;

use super::Tree;
use crate::base::error::Result;
use crate::git::{CheckoutState, Oid, Repo};
use crate::languages::checks::{self, Check, Project, Purpose, Suites};
pub use observed::Observed;

/// By what the tree holds and declares.
pub fn detect(repo: &Repo, tree: Oid, checkout: &CheckoutState) -> Result<Suites> {
    Ok(checks::suites(&root_of(&Tree::load(repo, tree)?, checkout)?, &[]))
}

/// Also by how this repository's sessions have run them.
pub fn detect_as_run(repo: &Repo, tree: Oid, checkout: &CheckoutState) -> Result<Suites> {
    let observed = Observed::read(repo).lines();
    Ok(checks::suites(&root_of(&Tree::load(repo, tree)?, checkout)?, &observed))
}

pub fn detect_for(
    purpose: Purpose,
    repo: &Repo,
    tree: Oid,
    checkout: &CheckoutState,
) -> Result<Vec<Check>> {
    Ok(checks::checks_for(purpose, &root_of(&Tree::load(repo, tree)?, checkout)?))
}

fn root_of<'a>(tree: &'a Tree, checkout: &'a CheckoutState) -> Result<Project<'a>> {
    Ok(Project {
        tree,
        folder: Path::new(""),
        checkout: tree.repo.work_tree()?,
        ignored: &checkout.ignored_paths,
        env: tree.repo.env(),
    })
}
