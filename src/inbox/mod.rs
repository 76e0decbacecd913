//! What needs a person, over all worktrees and branches. It only reads.

mod branches;
mod checkout;
mod commands;
mod item;
mod look;
mod open_findings;
mod repository;
mod sessions;
mod since;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Serialize;
use time::{Duration, OffsetDateTime};

use crate::base::env;
use crate::config::Configs;
use crate::git::Repo;
use crate::git::tracked::Checkout;
use crate::session::{Ledger, Refusal, Session, ShortIds};
use item::Place;
pub use item::{Item, Kind};
use repository::Survey;
pub use sessions::SessionRow;
pub use since::parse as parse_since;

/// How far back commands, replays and sessions are shown by default: enough for a weekend.
const USUAL_SPAN: Duration = Duration::days(3);

#[derive(Default, Serialize)]
pub struct Inbox {
    /// The most pressing first.
    pub items: Vec<Item>,
    /// The last active first.
    pub sessions: Vec<SessionRow>,
    /// What was passed over, and needs nobody.
    pub remarks: Vec<String>,
}

impl Inbox {
    /// Of one repository, or else of all that sessions have worked in. `since` hides no finding.
    pub fn gather(
        here: Option<&Repo>,
        all: bool,
        since: Option<OffsetDateTime>,
        configs: &Configs,
    ) -> Self {
        let env = configs.env();
        let recent = since.unwrap_or(env::now() - USUAL_SPAN);
        let is_wide = all || here.is_none();
        let mut inbox = Self::default();
        let nowhere = Place::nowhere(env);

        let mut sessions = Vec::new();
        for read in Ledger::active_since(env, if is_wide { None } else { Some(recent) }) {
            match read {
                Ok(session) => sessions.push(session),
                Err(error) => inbox.items.push(nowhere.problem(&error)),
            }
        }
        let others =
            if is_wide { other_repositories(&sessions, here, configs) } else { Vec::new() };
        let repos: Vec<_> = here.into_iter().chain(&others).collect();
        let mut surveys = Vec::new();
        for repo in &repos {
            let mut survey = Survey::of(repo, env);
            inbox.items.append(&mut survey.items);
            inbox.remarks.append(&mut survey.remarks);
            surveys.push(survey);
        }

        sessions.retain(|(_, session)| session.last_active >= Some(recent) && !session.is_idle());
        let ids =
            if sessions.is_empty() { ShortIds::default() } else { ShortIds::on_this_machine(env) };
        let only = if all { None } else { here.map(Repo::common_dir) };
        for ((ledger, session), mut refusals) in sessions.iter().zip(Refusal::of_each(&sessions)) {
            refusals.retain(|it| only.is_none() || it.call.repository.as_deref() == only);
            if !is_wide && refusals.is_empty() && !surveys.iter().any(|it| it.has_had(session)) {
                continue;
            }
            let short_id = ids.of(&session.id);
            inbox.items.extend(commands::items(session, &short_id, &refusals, &surveys, configs));
            match SessionRow::of(ledger, session, short_id, &surveys, &inbox.items, configs) {
                Ok(row) => inbox.sessions.push(row),
                Err(error) => inbox.items.push(nowhere.problem(&error)),
            }
        }

        inbox.items.retain(|item| {
            let limit = match item.kind {
                Kind::Finding | Kind::Problem => None,
                Kind::Uncommitted | Kind::Unpushed => since,
                Kind::RefusedCommand | Kind::DeniedCommand | Kind::Replay => Some(recent),
            };
            item.at.is_none() || item.at >= limit
        });
        inbox.items.sort_by_key(|item| (item.kind, item.rank, std::cmp::Reverse(item.at)));
        let mut told = BTreeSet::new();
        inbox.items.retain(|item| item.kind != Kind::Problem || told.insert(item.why.clone()));
        inbox
    }
}

/// One checkout of each. Those that are gone, or where we are switched off, are left out.
fn other_repositories(
    sessions: &[(Ledger, Session)],
    here: Option<&Repo>,
    configs: &Configs,
) -> Vec<Repo> {
    let roots: BTreeSet<_> = sessions.iter().flat_map(|(_, it)| it.checkouts()).collect();
    let mut by_common_dir = BTreeMap::<PathBuf, Repo>::new();
    for checkout in roots.into_iter().filter_map(Checkout::at) {
        let common_dir = checkout.common_dir();
        if !by_common_dir.contains_key(&common_dir)
            && here.is_none_or(|it| it.common_dir() != common_dir)
            && let Ok(repo) = Repo::containing(&checkout.root, configs.env())
            && repo.is_enabled().unwrap_or(true)
        {
            by_common_dir.insert(common_dir, repo);
        }
    }
    by_common_dir.into_values().collect()
}
