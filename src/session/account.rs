//! A session as `git vow sessions` tells it.

use std::collections::BTreeMap;

use serde::Serialize;
use time::OffsetDateTime;

use super::{Charge, Costs, Journal, Ledger, Permit, Refusal, Session, Spending};

use crate::base::error::Result;
use crate::config::{Configs, Price};
use crate::git::Oid;

#[derive(Debug, Serialize)]
pub struct SessionOutline {
    pub id: String,
    pub agent: &'static str,
    #[serde(with = "time::serde::rfc3339::option")]
    pub started: Option<OffsetDateTime>,
    #[serde(with = "time::serde::rfc3339::option")]
    pub last_active: Option<OffsetDateTime>,
    pub intent: Option<String>,
    pub turns: usize,
    pub tools: BTreeMap<String, usize>,
    pub checkouts: Vec<String>,
}

/// Every session on this machine, the last active first.
#[derive(Debug, Default, Serialize)]
pub struct SessionList {
    pub sessions: Vec<ListedSession>,
    pub cost: Costs,
}

#[derive(Debug, Serialize)]
pub struct ListedSession {
    #[serde(flatten)]
    pub outline: SessionOutline,
    #[serde(flatten)]
    pub charge: Charge,
}

#[derive(Debug, Serialize)]
pub struct SessionAccount {
    #[serde(flatten)]
    pub outline: SessionOutline,
    pub usage: Option<Spending>,
    pub commits: Vec<StepMade>,
    pub permits: Vec<Permit>,
    pub refusals: Vec<Refusal>,
    pub transcript: Option<String>,
}

/// A step, with the commit that it last was before any rebase.
#[derive(Debug, Serialize)]
pub struct StepMade {
    pub step: u32,
    pub commit: Oid,
    pub subject: Option<String>,
    pub intent: Option<String>,
}

impl SessionOutline {
    pub fn of(session: &Session) -> Self {
        Self {
            id: session.id.clone(),
            agent: session.agent_name(),
            started: session.started,
            last_active: session.last_active,
            intent: session.intents.overall().map(String::from),
            turns: session.intents.len(),
            tools: session.tools.clone(),
            checkouts: session.checkouts().iter().map(|it| it.display().to_string()).collect(),
        }
    }
}

impl SessionList {
    pub fn new(configs: &Configs) -> Self {
        let mut list = Self::default();
        for (_, session) in Ledger::sessions(configs.env()) {
            let days = Spending::by_day(&session, &prices_for(&session, configs), configs.env());
            if !session.is_idle() {
                list.cost.add_session(session.agent_name(), &days);
            }
            let charge = Charge::sum(days.iter().map(|(_, charge)| charge));
            list.sessions.push(ListedSession { outline: SessionOutline::of(&session), charge });
        }
        list
    }
}

/// Those of the first checkout that it worked in.
fn prices_for(session: &Session, configs: &Configs) -> BTreeMap<String, Price> {
    configs.of(session.checkouts().first().copied()).prices()
}

impl SessionAccount {
    pub fn new(session: &Session, configs: &Configs) -> Result<Self> {
        let env = configs.env();
        let mut commits = BTreeMap::new();
        for repo in session.repositories(env) {
            let config = configs.of_repo(&repo);
            let redactor = config.lenient_redactor()?;
            for step in Journal::open(&repo, &session.id)?.steps {
                let Some(commit) = step.commit else { continue };
                let subject = repo.find_commit(commit)?.map(|it| redactor.text(it.subject()));
                let made = StepMade { step: step.number, commit, subject, intent: step.intent };
                commits.insert(step.number, made);
            }
        }
        Ok(Self {
            outline: SessionOutline::of(session),
            usage: Spending::of(session, &prices_for(session, configs), env),
            commits: commits.into_values().collect(),
            permits: Permit::all_of(session, env)?,
            refusals: Refusal::all_of(&Ledger::of(&session.id, env), session)?,
            transcript: session.transcript_path.as_ref().map(|it| it.display().to_string()),
        })
    }
}
