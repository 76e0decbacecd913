//! A session in one line: its branch, commits, verdict and cost.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Serialize;
use time::OffsetDateTime;

use super::item::Item;
use super::repository::Survey;
use crate::base::error::Result;
use crate::config::Configs;
use crate::git::Oid;
use crate::record::Note;
use crate::session::{Journal, Ledger, Session, Spending};
use crate::verify::{Status, Verdict, turns};

#[derive(Serialize)]
pub struct SessionRow {
    pub id: String,
    /// As long as it takes to tell it from the others on this machine.
    pub short_id: String,
    pub agent: &'static str,
    pub intent: Option<String>,
    #[serde(with = "time::serde::rfc3339::option")]
    pub last_active: Option<OffsetDateTime>,
    pub repository: Option<String>,
    pub worktree: Option<String>,
    pub branch: Option<String>,
    pub commits: usize,
    /// On the tree that its last checked turn left.
    pub verdict: Option<Status>,
    /// The findings that the verdict asked a review of are no longer open.
    pub settled: bool,
    pub cost_usd: Option<f64>,
}

impl SessionRow {
    pub(super) fn of(
        ledger: &Ledger,
        session: &Session,
        short_id: String,
        surveys: &[Survey],
        items: &[Item],
        configs: &Configs,
    ) -> Result<Self> {
        let left = turns::last_left(ledger)?;
        let root = left.as_ref().map(|it| &*it.0).or(session.checkouts().first().copied());
        let surveys: Vec<_> = surveys.iter().filter(|it| it.has_had(session)).collect();
        let home =
            surveys.iter().find(|it| root.is_some_and(|root| it.worktree_at(root).is_some()));
        let home = home.or(surveys.first());
        let place = home.map(|it| it.place_of_checkout(root.unwrap_or("".as_ref())));

        let mut commits = BTreeSet::new();
        for survey in &surveys {
            commits
                .extend(Journal::open(survey.repo, &session.id)?.committed().map(|it| it.number));
        }
        // Its checkout may be on another branch by now.
        let current = place.as_ref().and_then(|it| it.branch.clone());
        let branch = match home.and_then(|it| it.branches_of.get(&session.id)) {
            Some(all) if current.as_ref().is_none_or(|it| !all.contains(it)) => {
                all.first().cloned()
            }
            _ => current,
        };
        let verdict = match (home, &left) {
            (Some(survey), Some((_, tree))) => verdict_on(*tree, survey)?,
            _ => None,
        };
        let prices = configs.of(place.as_ref().and_then(|it| it.worktree.as_deref())).prices();
        let shown = |path: &PathBuf| path.display().to_string();
        Ok(Self {
            id: session.id.clone(),
            short_id,
            agent: session.agent_name(),
            intent: session.intents.overall().map(String::from),
            last_active: session.last_active,
            repository: place.as_ref().and_then(|it| it.repository.as_ref()).map(shown),
            worktree: place.as_ref().and_then(|it| it.worktree.as_ref()).map(shown),
            branch,
            commits: commits.len(),
            verdict: verdict.as_ref().map(|it| it.status),
            settled: verdict.is_some_and(|it| is_settled(&it, items)),
            cost_usd: Spending::of(session, &prices, configs.env()).and_then(|it| it.cost_usd),
        })
    }
}

/// `None` also for a turn that had nothing to check.
fn verdict_on(tree: Oid, survey: &Survey) -> Result<Option<Verdict>> {
    let note = Note::of_tree(survey.repo, tree)?;
    let all = note.bodies().map(|(record, verdict)| (verdict, record.seal.clone()));
    let standing = Verdict::standing(all.filter(|(_, seal)| seal.is_verified()).collect());
    Ok(standing.map(|it| it.0).filter(|it| it.has_something_to_say() || !it.runs.is_empty()))
}

/// Whether it has findings, and none of them is among the open ones.
fn is_settled(verdict: &Verdict, items: &[Item]) -> bool {
    let of_signals = verdict.signals.iter().map(|it| &it.finding);
    let ids = of_signals.chain(verdict.claims.iter().map(|it| &it.finding)).flatten();
    let ids: Vec<_> = ids.map(|id| Some(id.to_string())).collect();
    verdict.status == Status::ReviewRequired
        && !ids.is_empty()
        && !items.iter().any(|item| ids.contains(&item.id))
}
