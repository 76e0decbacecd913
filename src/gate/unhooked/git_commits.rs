//! The commits that git makes in a call.

use super::card::{Coming, Unseen};
use super::hindsight::Hindsight;
use super::reach::{self, Hooks};
use super::{Line, staging};
use crate::card::{Desk, Passed};
use crate::error::Result;
use crate::gate::{Occasion, commit};
use crate::git::{Move, Oid, Repo, is_amend};
use crate::install::{self, Reach};
use crate::record::{Note, Store};
use crate::session::Call;
use crate::shell::Invocation;
use crate::{rewrite, text};

/// How far back the reflog is searched for the commits of one command.
const MAX_MOVES: usize = 100;
const REPLAYING: &str = "rebase cherry-pick";
/// All that the reflog says when jj moves `HEAD`.
const MOVED_BY_JJ: &str = "export from jj";

/// Whether it makes a commit out of what someone has staged.
pub fn commits(invocation: &Invocation) -> bool {
    if invocation.program != "git" {
        return false;
    }
    match invocation.subcommand() {
        "commit" => !invocation.arguments().has(&["--dry-run", "--help", "-h"]),
        "merge" | "revert" | "rebase" | "cherry-pick" => {
            invocation.arguments().has(&["--continue"])
        }
        _ => false,
    }
}

/// `None` if the line makes no commit here, or git's hook will show the card.
pub fn foresee(line: Line, repo: &Repo, at: &Occasion) -> Result<Option<Coming>> {
    let Some(last) = line.commands().filter(|(it, _)| commits(it)).last() else { return Ok(None) };
    let hooks = reach::of_hook("prepare-commit-msg", last, line, repo, at)?;
    if hooks == Hooks::On {
        return Ok(None);
    }
    let (command, (tree, unseen)) = (last.0, staging::foresee(last, line, repo)?);
    Ok(Some(Coming {
        tree,
        head: repo.head()?,
        amends: is_amend(command.args.iter().map(|word| word.as_str())),
        is_replayed: text::lists(REPLAYING, command.subcommand()),
        unseen: if hooks == Hooks::Off { unseen } else { Unseen::default() },
        is_elsewhere: false,
    }))
}

/// Records those that git's hooks did not. `runs_jj` says that jj's are seen to elsewhere.
pub fn record(
    hindsight: &Hindsight,
    call: &Call,
    runs_jj: bool,
    at: &Occasion,
) -> Result<Vec<String>> {
    let (Hindsight { repo, session, since, reviewed }, mut news) = (*hindsight, Vec::new());
    let before = call.checkouts.get(repo.work_tree()?).copied().flatten();
    let is_named = call.commits_in.is_some() || reviewed.is_some();
    if is_named {
        commit::catch_up(repo, session)?;
    } else if repo.target_of("HEAD")? == before {
        return Ok(news);
    }
    let moves = moves_of_head(repo, before)?;
    let during = count_since(&moves, since, before);
    let are_hooks_off = || -> Result<bool> {
        Ok(reviewed.is_some()
            || !at.agent.runs_git_hooks()
            || install::reach_of(repo, "post-commit")? == Reach::None)
    };
    for index in (0..during).rev() {
        let step = &moves[index];
        let is_jjs = step.reason == MOVED_BY_JJ && !runs_jj;
        let is_new =
            step.is_new_commit() || (is_jjs && repo.stamp_of(step.to)?.committed_at >= since);
        if !is_new || commit::is_recorded(repo, session, step.to)? {
            continue;
        }
        let (made, amended) = (repo.commit(step.to)?, commit::amended(repo, &moves[index..])?);
        if is_named && are_hooks_off()? {
            let replaced = amended.as_ref().map(|it| it.id);
            news.extend(hindsight.record(&made, amended)?);
            if let Some(old) = replaced {
                rewrite::after_amend(repo, &[(old, made.id)])?;
            }
        } else {
            // A person may commit while an agent's command runs.
            commit::record_by_unknown(repo, &made, amended.as_ref())?;
        }
    }
    if reviewed.is_some() {
        record_replayed(repo, &moves[..during])?;
    }
    if let Some(picked) = moves[..during].iter().find(|it| it.is_pick())
        && Note::of_commit(repo, picked.to)?.records.is_empty()
        && are_hooks_off()?
    {
        rewrite::carry(repo, Some(picked.to))?;
    }
    Ok(news)
}

/// The latest first. Where git keeps no reflog, only the last can be told.
fn moves_of_head(repo: &Repo, before: Option<Oid>) -> Result<Vec<Move>> {
    let mut moves = repo.moves_of("HEAD", MAX_MOVES)?;
    if moves.is_empty()
        && let Some(to) = repo.target_of("HEAD")?.filter(|&id| Some(id) != before)
    {
        moves.push(Move { to, at: repo.stamp_of(to)?.committed_at, reason: "commit".into() });
    }
    Ok(moves)
}

/// How many of the moves came after a call began with `HEAD` at `before`.
fn count_since(moves: &[Move], since: i64, before: Option<Oid>) -> usize {
    let during = moves.iter().take_while(|it| it.at >= since).count();
    // The reflog counts in seconds, so the start of the second may belong to an earlier command.
    let is_start = |it: &Move| it.at == since && Some(it.to) == before;
    moves[..during].iter().rposition(is_start).unwrap_or(during)
}

/// The findings in files that were added while a rebase or a cherry-pick was stopped.
fn record_replayed(repo: &Repo, moves: &[Move]) -> Result<()> {
    let desk = Desk::in_repo(repo);
    let Some(passed) = Passed::kept(&desk)? else { return Ok(()) };
    for step in moves.iter().rev() {
        let made = repo.commit(step.to)?;
        if made.tree == passed.tree {
            return passed.record(&made, Store { repo, redactor: &desk.redactor()? }, &desk);
        }
    }
    Ok(())
}
