//! The sessions that made a range's commits.

use std::collections::HashMap;

use serde::Serialize;

use crate::git::Oid;
use crate::notes::history::{CommitChange, SessionPart};
use crate::session::{SessionRecord, Spending};

#[derive(Default, Serialize)]
pub struct SessionSummary {
    pub id: String,
    pub agent: String,
    pub model: Option<String>,
    pub intents: Vec<String>,
    pub commits: Vec<Oid>,
    /// That its commits here add.
    pub agent_lines: Option<usize>,
    /// Of the whole session, up to the last of these commits.
    pub usage: Option<Spending>,
}

/// In the order of the sessions' first commits.
pub(super) fn summaries(changes: &[CommitChange]) -> Vec<SessionSummary> {
    let mut summaries = Vec::new();
    let mut places = HashMap::new();
    for CommitChange { account, .. } in changes {
        for part in &account.sessions {
            let place = *places.entry(&part.id).or_insert_with(|| {
                summaries.push(SessionSummary { id: part.id.clone(), ..SessionSummary::default() });
                summaries.len() - 1
            });
            summaries[place].add(account.commit, part);
        }
    }
    summaries
}

impl SessionSummary {
    fn add(&mut self, commit: Oid, SessionPart { record, .. }: &SessionPart) {
        let SessionRecord { agent, model, intent, attribution, usage, .. } = record;
        if self.agent.is_empty() || agent != "unknown" {
            self.agent.clone_from(agent);
        }
        if model.is_some() {
            self.model.clone_from(model);
        }
        if let Some(intent) = intent
            && !self.intents.contains(intent)
        {
            self.intents.push(intent.clone());
        }
        if self.commits.last() != Some(&commit) {
            self.commits.push(commit);
        }
        if let Some(attribution) = attribution {
            self.agent_lines =
                Some(attribution.agent.saturating_add(self.agent_lines.unwrap_or(0)));
        }
        // Each is a running total, and a rebase can put a later one first.
        self.usage =
            self.usage.take().into_iter().chain(usage.clone()).max_by_key(Spending::output_tokens);
    }
}
