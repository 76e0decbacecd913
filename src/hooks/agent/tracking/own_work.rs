//! What tells a turn's own changes from the rest: the tree that it found in each checkout, and
//! what its pulls, merges, stashes and changes of branch did.

use std::collections::BTreeSet;
use std::path::Path;

use crate::base::error::Result;
use crate::base::paths;
use crate::base::words::{Prefixes, Words};
use crate::git::{Commit, Oid, Repo};
use crate::hooks::agent::context::HookContext;
use crate::session::{Call, LedgerEntry};
use crate::shell::{Invocation, Script};
use crate::verify::turns;

/// These can leave others' work in the files with no commit that holds it.
const APPLYING: Words = Words("am cherry-pick merge pull rebase");
/// How the reflog's entries begin for the commits that are the agent's own doing.
const OWN_COMMITS: Prefixes = Prefixes("commit revert");
const MAX_MOVES: usize = 50;

/// Before a turn first writes in a checkout other than its prompt's. If that fails, the turn is
/// measured from the history there.
pub fn note_base(repo: &Repo, ctx: &HookContext) {
    let _ = try_to_note_base(repo, ctx);
}

fn try_to_note_base(repo: &Repo, ctx: &HookContext) -> Result<()> {
    let checkout = repo.work_tree()?.to_owned();
    if !ctx.ledger.lacks_base_in(&checkout)? {
        return Ok(());
    }
    let tree = repo.snapshot_without(&ctx.config(repo).settings.exclusions())?.tree;
    ctx.ledger.append(&LedgerEntry::Base { checkout, tree })
}

/// After a call that took the checkout from one tree to another. `command` is its text, if any.
pub fn note_imports(
    repo: &Repo,
    call: &Call,
    command: &str,
    (from, to): (Oid, Oid),
    ctx: &HookContext,
) -> Result<()> {
    let root = repo.work_tree()?;
    let Some(&old_head) = call.checkouts.get(root) else { return Ok(()) };
    if from == to {
        return Ok(());
    }
    let head = repo.head()?;
    let has_moved = has_left(repo, old_head, head.as_ref())?;
    if !has_moved && !call.imports {
        return Ok(());
    }
    let script = Script::read(command, &ctx.cwd, ctx.env);
    let merges = script.invocations.iter().any(|it| applies(it, call));
    if merges && let Some(old_head) = old_head {
        turns::note_merge(repo, &ctx.ledger, old_head)?;
    }
    let is_applying = merges || shifts_the_stash(&script);
    if !has_moved && !is_applying {
        return Ok(());
    }

    // The same line may also edit files. Those edits are left to what follows the import.
    let others = script.invocations.iter().filter(|it| !matches!(&*it.program, "git" | "jj"));
    let named: BTreeSet<_> =
        others.flat_map(|it| &it.writes).map(|write| paths::resolve(&write.path)).collect();
    let old_head = old_head.map(|id| repo.find_commit(id)).transpose()?.flatten();
    let leaf_in = |commit: &Option<Commit>, path: &Path| match commit {
        Some(commit) => repo.leaf(commit.tree, path),
        None => Ok(None),
    };
    let mut before_edits = Vec::new();
    for change in repo.changed_leaves(from, to)? {
        let is_named = named.contains(&root.join(&change.path));
        if is_applying && !is_named {
            continue;
        }
        let committed = leaf_in(&head, &change.path)?;
        if change.new != committed && change.old == leaf_in(&old_head, &change.path)? {
            before_edits.push((change.path, committed));
        } else if is_named {
            before_edits.push((change.path, change.old));
        }
    }
    turns::note_import(repo, &ctx.ledger, from, repo.with_leaves(to, &before_edits)?)
}

fn applies(invocation: &Invocation, call: &Call) -> bool {
    invocation.git_subcommand().is_some_and(|it| APPLYING.contains(it))
        || (invocation.program == "jj" && call.imports)
}

/// A line that puts work away and takes it out again has brought nothing in.
fn shifts_the_stash(script: &Script) -> bool {
    let stashing = script.invocations.iter().filter(|it| it.git_subcommand() == Some("stash"));
    let shift = |invocation: &Invocation| match invocation.args.get(1).map(|it| it.as_str()) {
        Some("list" | "show" | "drop" | "clear") => 0,
        Some("pop" | "apply" | "branch") => -1,
        _ => 1,
    };
    stashing.map(shift).sum::<i32>() != 0
}

/// Whether `HEAD` has moved by anything but new commits, whichever program moved it.
fn has_left(repo: &Repo, old: Option<Oid>, head: Option<&Commit>) -> Result<bool> {
    let Some(head) = head.filter(|head| Some(head.id) != old) else { return Ok(false) };
    let moves = repo.moves_of("HEAD", MAX_MOVES)?;
    if moves.is_empty() {
        return Ok(head.parents != old.as_slice());
    }
    let mut since = moves.iter().take_while(|it| Some(it.to) != old);
    Ok(since.any(|it| !OWN_COMMITS.matches(&it.reason)))
}
