//! What sessions cost together: in all, by agent and by week.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use time::{Date, Duration};

use super::prices::MILLION;

/// An amount, and what it leaves out.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Charge {
    /// `None` if nothing has a price.
    pub cost_usd: Option<f64>,
    /// Models.
    pub unpriced: BTreeSet<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Total {
    pub sessions: usize,
    #[serde(flatten)]
    pub charge: Charge,
    /// The sessions whose client tells no tokens.
    pub without_usage: usize,
}

#[derive(Debug, Default, Serialize)]
pub struct Costs {
    #[serde(flatten)]
    pub total: Total,
    pub by_agent: BTreeMap<String, Total>,
    /// By each week's Monday. A session counts in every week in which it spent something.
    pub by_week: BTreeMap<String, Total>,
}

impl Charge {
    pub fn add(&mut self, other: &Self) {
        if let Some(cost) = other.cost_usd {
            self.cost_usd = Some(self.cost_usd.unwrap_or(0.0) + cost);
        }
        self.unpriced.extend(other.unpriced.iter().cloned());
    }

    /// To a millionth of a dollar.
    pub fn sum<'a>(charges: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut sum = Self::default();
        charges.into_iter().for_each(|it| sum.add(it));
        Self { cost_usd: sum.cost_usd.map(|cost| (cost * MILLION).round() / MILLION), ..sum }
    }
}

impl Total {
    pub fn add(&mut self, other: &Self) {
        self.sessions += other.sessions;
        self.without_usage += other.without_usage;
        self.charge = Charge::sum([&self.charge, &other.charge]);
    }

    fn of_session(charge: Charge) -> Self {
        let says_nothing = charge.cost_usd.is_none() && charge.unpriced.is_empty();
        Self { sessions: 1, charge, without_usage: usize::from(says_nothing) }
    }
}

impl Costs {
    /// With what it spent on each day. One that tells no tokens has an empty charge.
    pub fn add_session(&mut self, agent: &str, days: &[(Date, Charge)]) {
        let whole = Total::of_session(Charge::sum(days.iter().map(|(_, charge)| charge)));
        self.total.add(&whole);
        self.by_agent.entry(agent.to_owned()).or_default().add(&whole);
        let mut weeks = BTreeMap::<_, Charge>::new();
        for (day, charge) in days {
            weeks.entry(Self::week_of(*day)).or_default().add(charge);
        }
        for (monday, charge) in weeks {
            self.by_week.entry(monday.to_string()).or_default().add(&Total::of_session(charge));
        }
    }

    /// Its Monday.
    pub fn week_of(day: Date) -> Date {
        day.saturating_sub(Duration::days(day.weekday().number_days_from_monday().into()))
    }
}
