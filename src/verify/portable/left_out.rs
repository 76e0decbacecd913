//! The files that the last commit left out, where it was the agent's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::ignored_sources::missing_from_commit;
use super::suspect::Suspect;
use crate::base::error::Result;
use crate::base::paths;
use crate::base::state::GitDirs;
use crate::code::{self, Role};
use crate::git::{ChangedLeaf, CheckoutState, Commit, Repo};
use crate::record::Store;
use crate::session::{Journal, Ledger, LedgerEntry};
use crate::verify::SignalKind;
use crate::verify::wording::some_of;

/// One for all of the files. Its tree is the commit's, with what a person has changed since.
/// `was_needed` says of a file whether a run has shown so before.
pub(super) fn suspect(
    store: Store,
    checkout: &CheckoutState,
    session: Option<&str>,
    was_needed: impl Fn(&Path) -> bool,
) -> Result<Option<Suspect>> {
    let repo = store.repo;
    let Some(head) = repo.head()?.filter(|head| head.tree != checkout.tree) else {
        return Ok(None);
    };
    let root = repo.work_tree()?;
    let written = match session {
        Some(session) if has_made(repo, session, &head)? => written_by(repo, session)?,
        _ => BTreeSet::new(),
    };
    let (docs, mut changed): (Vec<_>, Vec<_>) = repo
        .changed_leaves(head.tree, checkout.tree)?
        .into_iter()
        .partition(|it| is_docs(&it.path));
    // By hand, a checkout with no change to a tracked file stands for its commit.
    let speaks_for_commit = session.is_none()
        && checkout.tracked == head.tree
        && changed.iter().any(|it| code::role(&it.path) == Role::Source);
    changed.retain(|ChangedLeaf { path, .. }| {
        speaks_for_commit || was_needed(path) || written.contains(&root.join(path))
    });
    if changed.is_empty() {
        return Ok(None);
    }

    let parent = repo.parent_tree(&head)?;
    let imported = missing_from_commit(store, checkout, parent, head.tree)?;
    let is_likely = |path: &Path| was_needed(path) || imported.iter().any(|(it, _)| it == path);
    let is_later =
        |it: &ChangedLeaf| it.old.is_some() && follows_commit(repo, &root.join(&it.path));
    // Then what is uncommitted is another piece of work.
    let stands_apart = changed.iter().any(is_later)
        || repo.changed_leaves(parent, head.tree)?.iter().all(|it| is_docs(&it.path));
    let mut left: Vec<_> = changed.iter().map(|it| it.path.as_path()).collect();
    left.retain(|path| !stands_apart || is_likely(path));
    // The first gives the finding its name.
    left.sort_by_key(|path| {
        (!was_needed(path), !is_likely(path), code::role(path) != Role::Source)
    });
    let Some(names) = some_of(left.iter().map(|it| it.display())) else { return Ok(None) };

    let what = format!("{names}, which commit {} leaves out", head.id.short());
    let as_committed = changed.iter().chain(&docs).map(|it| (it.path.clone(), it.old));
    Ok(Some(Suspect {
        tree: Some(repo.with_leaves(checkout.tree, &Vec::from_iter(as_committed))?),
        version: head.id.to_string(),
        ..Suspect::new(SignalKind::LeftOutFile, left[0], what)
    }))
}

fn is_docs(path: &Path) -> bool {
    code::role(path) == Role::Docs
}

fn has_made(repo: &Repo, session: &str, commit: &Commit) -> Result<bool> {
    Ok(Journal::open(repo, session)?.steps.iter().any(|step| step.commit == Some(commit.id)))
}

fn written_by(repo: &Repo, session: &str) -> Result<BTreeSet<PathBuf>> {
    let mut written = Vec::new();
    for dated in Ledger::of(session, repo.env()).near(repo.work_tree()?).entries()? {
        match dated.entry {
            LedgerEntry::Call(call) => written.extend(call.edited),
            LedgerEntry::Wrote { files } => written.extend(files),
            _ => {}
        }
    }
    Ok(written.iter().map(|it| paths::resolve(it)).collect())
}

/// Git's own times are in whole seconds, but it writes this file for each commit.
fn follows_commit(repo: &Repo, file: &Path) -> bool {
    let time = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
    time(file) > time(&repo.git_dir().join("COMMIT_EDITMSG"))
}
