//! The card for an agent whose shell turns git's hooks off. It is for the work tree, since nothing
//! tells what will be staged, and the commit gets a note but no trailers.

use super::Occasion;
use super::checkpoint::settings_for_commit;
use crate::card::{Attempt, Committing, Desk, Outcome, Ticket};
use crate::config::Settings;
use crate::error::Result;
use crate::git::is_amend;
use crate::record::Store;
use crate::session::Journal;
use crate::shell::{Invocation, Script};

/// The card, if it stops a commit in this script.
pub fn before_commit(
    script: &Script,
    ticket: &mut Ticket,
    at: &Occasion,
) -> Result<Option<String>> {
    let commit = script.invocations.iter().find(|it| !at.agent.runs_git_hooks() && commits(it));
    let Some(commit) = commit else { return Ok(None) };
    let Some(repo) = at.watched(commit.cwd.as_deref().unwrap_or(&at.cwd)) else {
        return Ok(None);
    };
    let (checkout, head, tree) =
        (repo.work_tree()?.to_owned(), repo.head()?, repo.snapshot()?.tree);
    let amends = is_amend(commit.args.iter().map(|word| word.as_str()));
    let settings = &settings_for_commit(&repo)?;
    ticket.commit =
        Some(Committing { checkout, head: head.as_ref().map(|it| it.id), tree, amends });
    let session = Some(&at.ledger.read()?);
    let attempt =
        Attempt { repo: &repo, settings, session, tree, head, amends, is_mechanical: false };
    Ok(match attempt.examine()? {
        Outcome::Stopped(card) => Some(format!("git-vow stopped this commit.\n\n{card}")),
        Outcome::Passed(_) => None,
    })
}

pub fn after_commit(ticket: &Ticket, at: &Occasion) -> Result<()> {
    let Some(before) = &ticket.commit else { return Ok(()) };
    let Some(repo) = at.watched(&before.checkout) else { return Ok(()) };
    let (repo, desk) = (&*repo, Desk::in_repo(&repo));
    let head = before.head.map(|id| repo.commit(id)).transpose()?;
    let parent = match &head {
        Some(head) if before.amends => head.parents.first().copied(),
        _ => before.head,
    };
    // Not `HEAD`, which the command may have moved on.
    let last =
        Journal::open(repo, at.ledger.id())?.committed().next_back().and_then(|it| it.commit);
    // A hook from git's config may have run after all.
    let last = last.filter(|&id| Some(id) != before.head && desk.last_recorded() != Some(id));
    let made = last.map(|id| repo.commit(id)).transpose()?;
    let Some(made) = made.filter(|it| it.parents.first().copied() == parent) else { return Ok(()) };
    let attempt = Attempt {
        repo,
        settings: &Settings::load(at.env, Some(&before.checkout))?,
        session: Some(&at.ledger.read()?),
        tree: made.tree,
        head,
        amends: before.amends,
        is_mechanical: false,
    };
    let store = Store { repo, redactor: &desk.redactor()? };
    attempt.in_hindsight(before.tree)?.record(&made, store, &desk)
}

fn commits(invocation: &Invocation) -> bool {
    let mut words = invocation.args.iter().map(|word| word.as_str());
    invocation.program == "git"
        && words.next() == Some("commit")
        && !words.any(|word| ["--dry-run", "--help", "-h"].contains(&word))
}
