//! The files that the last commit left out, where it was the agent's.

use std::path::{Path, PathBuf};

use super::suspect::Suspect;
use crate::base::error::Result;
use crate::base::paths;
use crate::base::state::GitDirs;
use crate::code::{self, Role};
use crate::git::{CheckoutState, Commit, Repo};
use crate::session::{Journal, Ledger, LedgerEntry};
use crate::verify::SignalKind;
use crate::verify::wording::some_of;

/// One for all of the files, since only the commit itself is worth a run. `was_needed` says of a
/// file whether a run has shown so before.
pub(super) fn suspect(
    repo: &Repo,
    checkout: &CheckoutState,
    session: Option<&str>,
    was_needed: impl Fn(&Path) -> bool,
) -> Result<Option<Suspect>> {
    let Some(head) = repo.head()?.filter(|head| head.tree != checkout.tree) else {
        return Ok(None);
    };
    let root = repo.work_tree()?;
    let written = match session {
        Some(session) if has_made(repo, session, &head)? => written_by(repo, session)?,
        _ => Vec::new(),
    };
    // By hand, a checkout with no change to a tracked file stands for its commit.
    let speaks_for_commit = session.is_none() && checkout.tracked == head.tree;
    let mut left = Vec::new();
    for changed in repo.changed_leaves(head.tree, checkout.tree)? {
        let (path, is_new) = (changed.path, changed.old.is_none());
        let role = code::role(&path);
        let is_the_agents = written.contains(&root.join(&path))
            && role != Role::Docs
            && (is_new || predates_commit(repo, &root.join(&path)));
        if was_needed(&path) || is_the_agents || (speaks_for_commit && role == Role::Source) {
            left.push((!was_needed(&path), role != Role::Source, !is_new, path));
        }
    }
    // The likeliest cause comes first, and gives the finding its name.
    left.sort();
    let files = || left.iter().map(|(.., path)| path);
    let (Some(first), Some(names)) = (files().next(), some_of(files().map(|it| it.display())))
    else {
        return Ok(None);
    };
    let committed = repo.changed_paths(repo.parent_tree(&head)?, head.tree)?;
    if !was_needed(first) && committed.iter().all(|path| code::role(path) == Role::Docs) {
        return Ok(None);
    }
    let what = format!("{names}, which commit {} leaves out", head.id.short());
    Ok(Some(Suspect {
        tree: Some(head.tree),
        ..Suspect::new(SignalKind::LeftOutFile, first, what)
    }))
}

pub(super) fn has_made(repo: &Repo, session: &str, commit: &Commit) -> Result<bool> {
    Ok(Journal::open(repo, session)?.steps.iter().any(|step| step.commit == Some(commit.id)))
}

fn written_by(repo: &Repo, session: &str) -> Result<Vec<PathBuf>> {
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

/// An edit that came after the commit is the next piece of work.
fn predates_commit(repo: &Repo, file: &Path) -> bool {
    let time = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
    let committed = time(&repo.git_dir().join("COMMIT_EDITMSG"));
    time(file).zip(committed).is_some_and(|(written, committed)| written <= committed)
}
