//! The card for an agent whose shell turns git's hooks off. It is for the work tree, since nothing
//! tells what will be staged, and the commit gets a note but no trailers.

use super::{Occasion, watched};
use crate::card::{Attempt, Committing, Desk, Outcome, Ticket};
use crate::config::Settings;
use crate::error::Result;
use crate::git::is_amend;
use crate::record::Store;
use crate::shell::{Invocation, Script};

/// The card, if it stops a commit in this script.
pub fn before_commit(
    script: &Script,
    ticket: &mut Ticket,
    at: &Occasion,
) -> Result<Option<String>> {
    let commit = script.invocations.iter().find(|it| !at.agent.runs_git_hooks() && commits(it));
    let Some(commit) = commit else { return Ok(None) };
    let Some(repo) = watched(commit.cwd.as_deref().unwrap_or(&at.cwd), at.env) else {
        return Ok(None);
    };
    let (checkout, head, tree) =
        (repo.work_tree()?.to_owned(), repo.head()?, repo.snapshot()?.tree);
    let amends = is_amend(commit.args.iter().map(|word| word.as_str()));
    let settings = &Settings::load(at.env, Some(&checkout))?;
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
    let Some(repo) = &watched(&before.checkout, at.env) else { return Ok(()) };
    let desk = Desk::of(Some(repo), at.env);
    // A hook from git's config may have run after all.
    let is_unrecorded = |id| Some(id) != before.head && desk.last_recorded() != Some(id);
    let Some(made) = repo.head()?.filter(|made| is_unrecorded(made.id)) else { return Ok(()) };
    let attempt = Attempt {
        repo,
        settings: &Settings::load(at.env, Some(&before.checkout))?,
        session: Some(&at.ledger.read()?),
        tree: made.tree,
        head: before.head.map(|id| repo.commit(id)).transpose()?,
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
