//! The end of a turn: a verdict at once from what is known, then a replay in the background.

use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::agent::Reply;
use crate::claim::{
    self, Base, Effort, Judgement, Question, Status, Verdict, Verifier, background,
};
use crate::config::{self, Settings};
use crate::env::Env;
use crate::error::Result;
use crate::git::{Oid, Repo, Snapshot};
use crate::process::Cancelled;
use crate::record::{Body, Store};
use crate::session::{Journal, Session};
use crate::{message, text};

/// How long a turn waits for its replay when the result is to go back to the agent.
const FEEDBACK_WAIT: Duration = Duration::from_secs(90);

/// Links a commit to a tree that was tested in its place.
#[derive(Debug, Serialize, Deserialize)]
pub struct Tested {
    pub tested_tree: Oid,
    pub differing: Vec<String>,
}

impl Body for Tested {
    const KIND: &'static str = "tested";
}

pub(super) fn check_claims(
    message: Option<String>,
    continued: bool,
    cwd: &Path,
    session: &Session,
    env: &Env,
) -> Result<Reply> {
    let message = message.or_else(|| session.transcript().last_text).unwrap_or_default();
    let mut reading = message::read(&message);
    let Some(repo) = (!reading.claims.is_empty()).then(|| worked_in(cwd, session, env)).flatten()
    else {
        return Ok(Reply::Silent);
    };
    let root = repo.work_tree()?;
    let (settings, redactor) =
        (Settings::load(env, Some(root))?, config::redactor(env, Some(root))?);
    for claim in &mut reading.claims {
        claim.text = redactor.text(&claim.text);
        claim.subject = claim.subject.as_deref().map(|subject| redactor.text(subject));
    }
    let checkout = repo.snapshot()?;
    let base = Base::usual(&repo, &checkout, Some(session))?;
    let question =
        Question { reading, source: "the agent's last message".into(), tree: checkout.tree, base };
    let store = Store { repo: &repo, redactor: &redactor };
    link_last_commit(store, session, checkout.tree)?;

    let posed = background::pose(&repo, &question)?;
    let mut verdict = verify(store, &settings, &checkout, &question, Effort::Recall, &|| false)?;
    let undecided = verdict.claims.iter().any(|it| it.verdict == Judgement::Unknown);
    if undecided && settings.background {
        background::start(&repo, posed)?;
        let deadline = Instant::now() + FEEDBACK_WAIT;
        while settings.feedback
            && !continued
            && background::is_running(&repo)
            && Instant::now() < deadline
        {
            std::thread::sleep(Duration::from_millis(50));
        }
        if background::is_running(&repo) {
            return Ok(Reply::Notice(
                "git-vow is checking the claims; see: git vow verdict --wait".into(),
            ));
        }
        verdict = Verdict::latest(&repo)?.unwrap_or(verdict);
    }
    // A turn that was already sent back may end, or a claim that stays false would never let it.
    let send_back = settings.feedback && !continued && verdict.status == Status::ReviewRequired;
    let line = format!("git-vow: {}", text::one_line(&verdict.headline()));
    Ok(if send_back {
        Reply::SendBack(format!("{line}. For the details, run: git vow verdict"))
    } else {
        Reply::Notice(line)
    })
}

/// The worker that `background::start` starts.
pub fn replay_in_background(env: &Env) -> Result<()> {
    let question = background::receive()?;
    let repo = Repo::containing(&env.cwd, env)?;
    let root = repo.work_tree()?;
    let (settings, redactor) =
        (Settings::load(env, Some(root))?, config::redactor(env, Some(root))?);
    let store = Store { repo: &repo, redactor: &redactor };
    let superseded = || background::is_superseded(&repo, std::io::stdin());
    verify(store, &settings, &repo.snapshot()?, &question, Effort::Run, &superseded).map(drop)
}

fn verify(
    store: Store,
    settings: &Settings,
    checkout: &Snapshot,
    question: &Question,
    effort: Effort,
    cancelled: Cancelled,
) -> Result<Verdict> {
    let timeout = Duration::from_secs(claim::DEFAULT_TIMEOUT_SECONDS);
    Verifier {
        store,
        settings,
        checkout,
        test_commands: &[],
        timeout,
        effort,
        thorough: false,
        cancelled,
        progress: &|_| (),
    }
    .verify(question)
}

/// The agent's shell may have wandered out of the checkout by the end of its turn.
fn worked_in(cwd: &Path, session: &Session, env: &Env) -> Option<Repo> {
    let mut folders = [cwd].into_iter().chain(session.bases.keys().map(|root| root.as_path()));
    folders.find_map(|folder| super::watched(folder, env))
}

fn link_last_commit(store: Store, session: &Session, tested_tree: Oid) -> Result<()> {
    let Some(head) = store.repo.head()?.filter(|head| head.tree != tested_tree) else {
        return Ok(());
    };
    let steps = Journal::open(store.repo, &session.id)?.steps;
    if steps.iter().any(|step| step.commit == Some(head.id) && step.turns == session.intents.len())
    {
        let differing = super::commit::listed(store.repo.changed_paths(head.tree, tested_tree)?);
        store.add_to_commit(&head, &Tested { tested_tree, differing }, Vec::new())?;
    }
    Ok(())
}
