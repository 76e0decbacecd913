//! A session's tokens, and what they cost.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use time::Date;

use super::{Charge, Ledger, Session, prices};
use crate::agents::{Tokens, Usage};
use crate::base::env::{self, Env};
use crate::base::files;
use crate::config::Price;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Spending {
    pub by_model: BTreeMap<String, Tokens>,
    /// Of the models that have a price. `None` if none has.
    pub cost_usd: Option<f64>,
    pub unpriced: Vec<String>,
}

impl Spending {
    /// So far. `None` if the transcript says nothing of it.
    pub fn of(session: &Session, prices: &BTreeMap<String, Price>, env: &Env) -> Option<Self> {
        let usage = Self::count_tokens(session, env)?;
        (!usage.by_model.is_empty()).then(|| Self::priced(usage, prices))
    }

    /// Reads what is new in the transcript, and saves the sum for the next count.
    pub fn count_tokens(session: &Session, env: &Env) -> Option<Usage> {
        let (agent, transcript) = session.agent.zip(session.transcript_path.as_deref())?;
        let path = Ledger::of(&session.id, env).beside("usage");
        let earlier: Usage = files::json_if_readable(&path).unwrap_or_default();
        let mut usage = earlier.clone();
        // What was counted before stands if the transcript has gone, and a git hook inside an
        // agent's sandbox cannot save its count.
        if agent.tally_usage(transcript, &mut usage).is_ok() && usage != earlier {
            let _ = files::save_json(&path, &usage);
        }
        Some(usage)
    }

    /// What it has spent on each day. Tokens with no date count for the day it was last active.
    pub(super) fn by_day(
        session: &Session,
        prices: &BTreeMap<String, Price>,
        env: &Env,
    ) -> Vec<(Date, Charge)> {
        let last_day = session.last_active.unwrap_or_else(env::now).date();
        let usage = Self::count_tokens(session, env).unwrap_or_default();
        let mut days: Vec<_> =
            charges(&usage, prices).map(|(day, it)| (day.unwrap_or(last_day), it)).collect();
        if days.is_empty() {
            days.push((last_day, Charge::default()));
        }
        days
    }

    fn priced(usage: Usage, prices: &BTreeMap<String, Price>) -> Self {
        let charges: Vec<_> = charges(&usage, prices).map(|(_, charge)| charge).collect();
        let Charge { cost_usd, unpriced } = Charge::sum(&charges);
        Self { by_model: usage.by_model, cost_usd, unpriced: unpriced.into_iter().collect() }
    }

    /// Tells which of a session's running totals is the later.
    pub fn output_tokens(&self) -> u128 {
        self.by_model.values().map(|tokens| u128::from(tokens.output)).sum()
    }

    pub fn summary(&self) -> String {
        let total = |count: fn(&Tokens) -> u64| {
            self.by_model.values().map(count).fold(0, u64::saturating_add)
        };
        let mut parts = vec![
            format!("{} tokens in", total(|it| it.input.saturating_add(it.cache_write))),
            format!("{} from cache", total(|it| it.cache_read)),
            format!("{} out", total(|it| it.output)),
        ];
        parts.extend(self.cost_usd.map(|cost| format!("about ${cost:.2}")));
        parts.extend(self.unpriced.iter().map(|model| format!("no price for {model}")));
        parts.join(", ")
    }
}

fn charges(
    usage: &Usage,
    prices: &BTreeMap<String, Price>,
) -> impl Iterator<Item = (Option<Date>, Charge)> {
    usage.lots().into_iter().map(|(lot, tokens)| {
        let cost_usd = prices::cost(&lot, &tokens, prices);
        let unpriced = cost_usd.is_none().then_some(lot.model).into_iter().collect();
        (lot.day, Charge { cost_usd, unpriced })
    })
}
