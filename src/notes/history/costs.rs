//! What the sessions in a history cost, by their records.
//!
//! A record holds a running total, so a week gets what its last record adds to the one before.

use std::collections::{BTreeMap, HashMap};

use time::{Date, UtcOffset};

use super::account::{Reader, SessionSource};
use super::marks::UNNAMED;
use crate::agents::Agent;
use crate::git::log::Logged;
use crate::git::{Oid, Repo};
use crate::record::trailers;
use crate::session::{Charge, Costs, Spending};

/// How many commits before a range are searched for what its sessions had spent already.
const LOOK_BACK: usize = 1000;

#[derive(Default)]
struct Recorded {
    agent: Option<Agent>,
    totals: Vec<(Date, Spending)>,
    before_range: f64,
}

/// `log` is of the commits after `base`. Notes that this clone lacks are left out.
pub fn recorded_costs(repo: &Repo, log: &[Logged], base: Option<Oid>) -> Costs {
    let mut costs = Costs::default();
    let Ok(reader) = Reader::open(repo) else { return costs };
    let annotated = reader.annotated().unwrap_or_default();
    let mut sessions = BTreeMap::<String, Recorded>::new();
    let mut last_steps = HashMap::new();
    for Logged { commit, authored, .. } in log.iter().filter(|it| annotated.contains(&it.commit.id))
    {
        let day = authored.checked_to_offset(UtcOffset::UTC).unwrap_or(*authored).date();
        let week = Costs::week_of(day);
        let steps = trailers::steps(&commit.message);
        let is_outdone =
            |&(id, step): &(&str, u32)| last_steps.get(&(id.to_owned(), week)) > Some(&step);
        if !steps.is_empty() && steps.iter().all(is_outdone) {
            continue;
        }
        let parts = reader.sessions(commit).unwrap_or_default().into_iter();
        for part in parts.filter(|it| it.source != SessionSource::Trailer) {
            let last = last_steps.entry((part.id.clone(), week)).or_default();
            *last = part.record.step.max(*last);
            let session = sessions.entry(part.id).or_default();
            // A note can hold any text, so only the agents that we know are named.
            session.agent = Agent::ALL.into_iter().find(|it| it.name() == part.record.agent);
            session.totals.push((day, part.record.usage.unwrap_or_default()));
        }
    }
    if let Some(base) = base
        && !sessions.is_empty()
    {
        let earlier = repo.commits_behind(base, Some(LOOK_BACK), |it| annotated.contains(&it.id));
        for commit in earlier.unwrap_or_default() {
            for part in reader.sessions(&commit).unwrap_or_default() {
                let cost = part.record.usage.and_then(|it| it.cost_usd);
                if let Some((session, cost)) = sessions.get_mut(&part.id).zip(cost) {
                    session.before_range = session.before_range.max(cost);
                }
            }
        }
    }
    for session in sessions.into_values() {
        costs.add_session(session.agent.map_or(UNNAMED, Agent::name), &session.into_charges());
    }
    costs
}

impl Recorded {
    fn into_charges(mut self) -> Vec<(Date, Charge)> {
        // A rebase can put a later total first.
        self.totals.sort_by_key(|(day, total)| (total.output_tokens(), *day));
        let never_priced = self.totals.last().map(|it| it.1.unpriced.clone()).unwrap_or_default();
        let mut spent = self.before_range;
        let mut charges = Vec::new();
        for (day, Spending { cost_usd, unpriced, .. }) in self.totals {
            let cost_usd = cost_usd.map(|total| (total - spent).max(0.0));
            spent += cost_usd.unwrap_or(0.0);
            let unpriced = unpriced.into_iter().filter(|it| never_priced.contains(it)).collect();
            charges.push((day, Charge { cost_usd, unpriced }));
        }
        charges
    }
}
