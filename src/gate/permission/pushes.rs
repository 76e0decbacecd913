//! The two ways in which a yes to a plain push outlasts one run.

use super::branch::Branch;
use crate::config::Config;
use crate::error::Result;
use crate::gate::Occasion;
use crate::git::Repo;
use crate::policy::{Grant, PUSH_RULE, PlainPush};
use crate::session::{Lasts, Permit};

const MAX_NAMED_OPEN: usize = 5;

pub struct Pushing<'a> {
    push: &'a PlainPush,
    /// What is open on its branches, a line each.
    pub open: Vec<String>,
    /// An earlier yes that covers it.
    pub covering: Option<Permit>,
    /// How long a person's yes to it would last.
    pub offered: Lasts,
}

impl<'a> Pushing<'a> {
    /// Where the branch cannot be checked, it takes a yes like any other command.
    pub fn of(push: &'a PlainPush, rule: &str, at: &Occasion) -> Self {
        Self::checked(push, rule, at).unwrap_or_else(|error| {
            let hint = error.hint.as_ref().map(|it| format!("; {it}")).unwrap_or_default();
            let open = vec![format!("a check that failed: {error}{hint}")];
            Self { push, open, covering: None, offered: Lasts::OneRun }
        })
    }

    fn checked(push: &'a PlainPush, rule: &str, at: &Occasion) -> Result<Self> {
        let repo = &Repo::containing(&push.checkout, at.env)?;
        let rules = Config::load(at.env, Some(&push.checkout)).settings.decisions;
        let branches = push.routes.iter().map(|route| Branch::of(repo, push, route, &rules));
        let branches = branches.collect::<Result<Vec<_>>>()?;
        let mut open = Vec::new();
        for branch in &branches {
            open.extend(branch.open()?);
        }
        // A rule of the user's own singles these pushes out, so it asks in every session.
        let may_last = rule == PUSH_RULE && branches.iter().all(|it| it.is_working);
        let offered = match (rules.session_scope, may_last) {
            (false, _) => Lasts::OneRun,
            (true, false) => Lasts::Session,
            (true, true) => Lasts::UntilRevoked,
        };
        let mut pushing = Self { push, open, covering: None, offered };
        if !rules.session_scope || !pushing.open.is_empty() {
            return Ok(pushing);
        }

        let mut grants = Grant::all(repo)?;
        grants.retain(|it| it.address == push.address && it.permit.rule == rule);
        for (route, branch) in push.routes.iter().zip(&branches) {
            let is_agents = branch.is_working && branch.has_agents_commit()?;
            let covers = |grant: &&Grant| {
                (grant.session == at.ledger.id() && grant.routes.contains(route))
                    || (grant.is_lasting() && is_agents)
            };
            pushing.covering = grants.iter().find(covers).map(|it| it.permit.clone());
            if pushing.covering.is_none() {
                break;
            }
        }
        Ok(pushing)
    }

    /// What the person should know before they answer.
    pub fn terms(&self, has_dialog: bool) -> Vec<String> {
        let named = self.open.iter().take(MAX_NAMED_OPEN);
        let mut terms: Vec<_> = named.map(|it| format!("Open on this branch: {it}")).collect();
        if self.open.len() > MAX_NAMED_OPEN {
            terms.push(format!("And {} more.", self.open.len() - MAX_NAMED_OPEN));
        }
        let (remote, own) =
            (&self.push.remote, if has_dialog { "" } else { " in the person's own terminal" });
        if self.offered >= Lasts::Session {
            terms.push(
                "A yes also covers this session's later pushes of this branch to this place, while \
                 nothing on it is open."
                    .into(),
            );
        }
        if self.offered == Lasts::UntilRevoked {
            terms.push(format!(
                "A yes{own} also covers pushes to {remote}, in any session, of working branches on \
                 which an agent has committed and nothing is open. To take that back: git vow revoke"
            ));
        }
        terms
    }
}
