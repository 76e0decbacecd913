//! A session's tokens, and what they cost.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Spending {
    pub by_model: BTreeMap<String, Tokens>,
    /// Of the models that have a price. `None` if none has.
    pub cost_usd: Option<f64>,
    pub unpriced: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tokens {
    pub requests: u64,
    pub input: u64,
    pub output: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    pub reasoning: u64,
}

impl Spending {
    pub fn summary(&self) -> String {
        let total = |count: fn(&Tokens) -> u64| self.by_model.values().map(count).sum::<u64>();
        let mut parts = vec![
            format!("{} tokens in", total(|it| it.input + it.cache_write)),
            format!("{} from cache", total(|it| it.cache_read)),
            format!("{} out", total(|it| it.output)),
        ];
        parts.extend(self.cost_usd.map(|cost| format!("about ${cost:.2}")));
        parts.extend(self.unpriced.iter().map(|model| format!("no price for {model}")));
        parts.join(", ")
    }
}
