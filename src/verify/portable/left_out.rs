//! The files and the bumps of submodules that the last commit left out, where it was the agent's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::ignored_sources::missing_from_commit;
use super::memory::Memory;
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
pub(super) fn suspect(
    store: Store,
    checkout: &CheckoutState,
    session: Option<&str>,
    memory: &Memory,
) -> Result<Option<Suspect>> {
    let repo = store.repo;
    let Some(head) = repo.head()?.filter(|head| head.tree != checkout.tree) else {
        return Ok(None);
    };
    let root = repo.work_tree()?;
    let was_needed = |path: &Path| memory.was_left_out(path);
    let mut written = BTreeSet::new();
    if let Some(session) = session
        && has_made(repo, session, &head)?
    {
        written = written_by(repo, session, checkout)?;
        written.extend(memory.needed.iter().map(|path| root.join(path)));
    }
    let (docs, mut changed): (Vec<_>, Vec<_>) = repo
        .changed_leaves(head.tree, checkout.tree)?
        .into_iter()
        .partition(|it| is_docs(&it.path));
    // By hand, a checkout with no change to a tracked file stands for its commit.
    let speaks_for_commit = session.is_none()
        && checkout.tracked == head.tree
        && changed.iter().any(|it| code::role(&it.path) == Role::Source);
    // For a submodule, any file inside it.
    let is_written = |path: PathBuf| {
        written.range(path.clone()..).next().is_some_and(|it| it.starts_with(&path))
    };
    changed.retain(|ChangedLeaf { path, .. }| {
        speaks_for_commit || was_needed(path) || is_written(root.join(path))
    });
    if changed.is_empty() {
        return Ok(None);
    }

    let parent = repo.parent_tree(&head)?;
    let imported = missing_from_commit(store, checkout, parent, head.tree)?;
    let is_later =
        |it: &ChangedLeaf| it.old.is_some() && follows_commit(repo, &root.join(&it.path));
    let is_missed_bump =
        |path: &Path| changed.iter().any(|it| it.path == path && is_a_bump(it) && !is_later(it));
    let is_likely = |path: &Path| {
        was_needed(path) || is_missed_bump(path) || imported.iter().any(|(it, _)| it == path)
    };
    // Then what is uncommitted is another piece of work.
    let stands_apart = changed.iter().any(is_later)
        || repo.changed_leaves(parent, head.tree)?.iter().all(|it| is_docs(&it.path));
    let mut left: Vec<_> = changed.iter().map(|it| it.path.as_path()).collect();
    left.retain(|path| !stands_apart || is_likely(path));
    // The first gives the finding its name.
    left.sort_by_key(|path| {
        (!was_needed(path), !is_likely(path), code::role(path) != Role::Source)
    });
    let name = |path: &&Path| match changed.iter().find(|it| it.path == *path) {
        Some(it) if is_a_bump(it) => format!("the bump of the submodule {}", path.display()),
        _ => path.display().to_string(),
    };
    let Some(names) = some_of(left.iter().map(name)) else { return Ok(None) };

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

fn is_a_bump(change: &ChangedLeaf) -> bool {
    change.old.is_some() && change.new.is_some_and(|it| it.is_submodule())
}

fn has_made(repo: &Repo, session: &str, commit: &Commit) -> Result<bool> {
    Ok(Journal::open(repo, session)?.steps.iter().any(|step| step.commit == Some(commit.id)))
}

/// With the submodules that it has committed in, or that this turn has moved.
fn written_by(repo: &Repo, session: &str, checkout: &CheckoutState) -> Result<BTreeSet<PathBuf>> {
    let root = repo.work_tree()?;
    let ledger = Ledger::of(session, repo.env()).near(root);
    let mut written = Vec::new();
    if let Some(&start) = ledger.read()?.bases.get(root).filter(|&&tree| repo.has(tree)) {
        let bumps = repo.changed_leaves(start, checkout.tree)?.into_iter().filter(is_a_bump);
        written.extend(bumps.map(|it| root.join(it.path)));
    }
    for dated in ledger.entries()? {
        match dated.entry {
            LedgerEntry::Call(call) => {
                written.extend(call.edited.into_iter().chain(call.commits_in))
            }
            LedgerEntry::Wrote { files } => written.extend(files),
            _ => {}
        }
    }
    Ok(written.iter().map(|it| paths::resolve(it)).collect())
}

/// Git's own times are in whole seconds, but it writes this file for each commit.
fn follows_commit(repo: &Repo, file: &Path) -> bool {
    let time = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
    let changed = match paths::git_dir_at(file) {
        // A submodule changes when its `HEAD` moves.
        Some(git_dir) => time(&git_dir.join("HEAD")).max(time(&git_dir.join("logs/HEAD"))),
        None => time(file),
    };
    changed > time(&repo.git_dir().join("COMMIT_EDITMSG"))
}
