//! All that a checkout has beside its commits, and whether that has changed since it was tried.

use std::path::Path;

use super::memory::Memory;
use super::suspect::Suspect;
use super::{edits, left_out};
use crate::base::error::Result;
use crate::git::{CheckoutState, Repo};
use crate::record::Store;
use crate::replay::{HandEdit, Submodule};
use crate::session::{Journal, LIFETIME, Ledger, Session, Step};
use crate::verify::{SignalKind, Verdict};

/// Those that no diff shows. Another session's edit counts only once a pass has needed it.
pub(super) fn of_checkout(
    store: Store,
    checkout: &CheckoutState,
    session: Option<&str>,
    memory: &Memory,
) -> Result<Vec<Suspect>> {
    let repo = store.repo;
    let was_needed = |path: &Path| memory.needs(path);
    let mut suspects = Vec::new();
    for edit in HandEdit::all(repo) {
        let is_ignored = checkout.ignored_paths.iter().any(|it| edit.path.starts_with(it));
        if is_ignored && (session.is_none_or(|it| it == edit.session) || was_needed(&edit.path)) {
            suspects.extend(edits::suspect(store, checkout.tree, &edit)?);
        }
    }
    for path in &checkout.ignored_paths {
        if is_dirty_submodule(repo, checkout, path) {
            let what = format!("uncommitted changes in the submodule {}", path.display());
            let mut suspect = Suspect::new(SignalKind::DirtySubmodule, path, what);
            suspect.omissions.submodules.insert(path.clone());
            suspect.is_a_persons = !was_needed(path) && has_kept_out(repo, session, path)?;
            suspects.push(suspect);
        }
    }
    suspects.extend(left_out::suspect(store, checkout, session, memory)?);
    Ok(suspects)
}

/// One that git cannot read tells nothing.
fn is_dirty_submodule(repo: &Repo, checkout: &CheckoutState, path: &Path) -> bool {
    let submodule = Submodule::at(repo, checkout, path).ok().flatten();
    submodule.is_some_and(|it| it.is_dirty().unwrap_or(false))
}

fn has_kept_out(repo: &Repo, session: Option<&str>, submodule: &Path) -> Result<bool> {
    let Some(session) = session else { return Ok(false) };
    let root = repo.work_tree()?;
    let session = Ledger::of(session, repo.env()).near(root).read()?;
    Ok(!session.checkouts().iter().any(|it| it.starts_with(root.join(submodule))))
}

/// As `has_news`, with no look at the checkout: `false` only if it surely has none.
pub fn may_have_news(repo: &Repo, session: &Session) -> Result<bool> {
    let root = repo.work_tree()?;
    let is_of_turn = |step: &Step| step.commit.is_some() && step.turns == session.intents.len();
    Ok(!Memory::read(repo).needed.is_empty()
        || HandEdit::all(repo).iter().any(|it| it.session == session.id)
        || session.checkouts().iter().any(|it| it.starts_with(root) && *it != root)
        || Journal::open(repo, &session.id)?.steps.iter().any(is_of_turn))
}

/// Whether there is a suspect that no run has done without, or one that was needed is gone.
pub fn has_news(store: Store, checkout: &CheckoutState, session: &str) -> Result<bool> {
    let (repo, memory) = (store.repo, Memory::read(store.repo));
    for edit in HandEdit::all(repo) {
        let is_spent = edit.is_older(repo, LIFETIME) && !memory.needs(&edit.path);
        if is_spent || repo.holds(checkout.tree, &edit.path)? {
            edit.forget(repo);
        }
    }
    let suspects = of_checkout(store, checkout, Some(session), &memory)?;
    let is_gone = |path: &String| suspects.iter().all(|it| it.name() != *path);
    Ok(suspects.iter().any(|it| !it.is_a_persons && !memory.has_tried(it))
        || memory.needed.iter().any(is_gone))
}

/// Whether a verdict tells of something that the checkout no longer has, though its tree is the same.
pub fn is_outdated(verdict: &Verdict, store: Store, checkout: &CheckoutState) -> Result<bool> {
    use SignalKind::{DirtySubmodule, LeftOutFile};
    let edits = HandEdit::all(store.repo);
    let is_an_edit = |path: &str| edits.iter().any(|it| it.path == Path::new(path));
    let mut told = Vec::new();
    for signal in verdict.signals.iter().filter(|it| it.is_a_finding()) {
        let is_beside_tree = |path: &&String| match signal.kind {
            SignalKind::IgnoredFile => is_an_edit(path),
            _ => matches!(signal.kind, DirtySubmodule | LeftOutFile),
        };
        told.extend(signal.path.iter().filter(is_beside_tree));
    }
    if told.is_empty() {
        return Ok(false);
    }
    let suspects = of_checkout(store, checkout, None, &Memory::read(store.repo))?;
    Ok(told.iter().any(|path| suspects.iter().all(|it| it.name() != **path)))
}
