//! The end of a turn: a verdict at once from what is known, then a replay in the background.

use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::agent::Reply;
use crate::claim::{self, Base, Conduct, Effort, Question, Status, Verdict, Verifier, background};
use crate::config::{self, Settings};
use crate::env::Env;
use crate::error::Result;
use crate::git::{Oid, Repo, Snapshot};
use crate::process::Cancelled;
use crate::record::{Body, Store};
use crate::session::{self, Journal, Ledger, News, Session};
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
    ledger: &Ledger,
    env: &Env,
) -> Result<Reply> {
    let session = &ledger.read()?;
    let message = message.or_else(|| session.transcript().last_text).unwrap_or_default();
    let mut reading = message::read(&message);
    let checkout = session.checkout_worked_in(cwd).filter(|_| !reading.claims.is_empty());
    let Some(repo) = checkout.and_then(|root| super::watched(root, env)) else {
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
    let question = Question {
        reading,
        source: "the agent's last message".into(),
        tree: checkout.tree,
        base,
        conduct: Conduct::of_session(session, checkout.tree, env).redacted(&redactor),
        session: Some(session.id.clone()),
    };
    let store = Store { repo: &repo, redactor: &redactor };
    link_last_commit(store, session, checkout.tree)?;

    let elsewhere = format!(" -C {}", text::shell_word(&root.to_string_lossy()));
    let details = format!("git{} vow verdict", if cwd.starts_with(root) { "" } else { &elsewhere });
    let posed = background::pose(&repo, &question)?;
    let mut verdict = verify(store, &settings, &checkout, &question, Effort::Recall, &|| false)?;
    if verdict.is_open() && settings.background {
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
            return Ok(Reply::Notice(format!(
                "git-vow is checking the claims; see: {details} --wait"
            )));
        }
        verdict = Verdict::latest(&repo)?
            .filter(|(_, seal)| seal.is_verified())
            .map_or(verdict, |it| it.0);
        // It is told below, and need not be told again.
        ledger.take_news();
    }
    // A turn that was already sent back may end, or a claim that stays false would never let it.
    let send_back = settings.feedback && !continued && verdict.status == Status::ReviewRequired;
    let line = notice(&verdict);
    Ok(if send_back {
        Reply::SendBack(format!("{line}. For the details, run: {details}"))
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
    let verdict = verify(store, &settings, &repo.snapshot()?, &question, Effort::Run, &superseded)?;
    let for_agent = settings.feedback && verdict.status == Status::ReviewRequired;
    let news = News { line: notice(&verdict), for_agent };
    question.session.map_or(Ok(()), |session| Ledger::of(&session, env).post(&news))
}

fn notice(verdict: &Verdict) -> String {
    format!("git-vow: {}", text::one_line(&verdict.headline()))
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
        preparation: None,
        ci: None,
        timeout,
        effort,
        thorough: false,
        coverage: None,
        cancelled,
        progress: &|_| (),
    }
    .verify(question)
}

fn link_last_commit(store: Store, session: &Session, tested_tree: Oid) -> Result<()> {
    let Some(head) = store.repo.head()?.filter(|head| head.tree != tested_tree) else {
        return Ok(());
    };
    let steps = Journal::open(store.repo, &session.id)?.steps;
    if steps.iter().any(|step| step.commit == Some(head.id) && step.turns == session.intents.len())
    {
        let differing = session::listed(store.repo.changed_paths(head.tree, tested_tree)?);
        store.add_to_commit(&head, &Tested { tested_tree, differing }, Vec::new())?;
    }
    Ok(())
}
