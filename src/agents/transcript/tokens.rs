//! The tokens of one request to a model.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use time::Date;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tokens {
    pub requests: u64,
    /// Without what was read from or written to the cache.
    pub input: u64,
    pub output: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    /// The part of `cache_write` that is kept for an hour.
    #[serde(skip_serializing_if = "is_zero")]
    pub cache_write_1h: u64,
    /// The part of `output` that was thought.
    pub reasoning: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelRequest {
    pub(super) id: String,
    pub(super) model: String,
    pub(super) tokens: Tokens,
    #[serde(default)]
    pub(super) day: Option<Date>,
}

impl ModelRequest {
    pub fn new(id: &Value, model: &Value, tokens: Tokens) -> Self {
        Self {
            id: id.as_str().unwrap_or_default().to_owned(),
            model: model.as_str().unwrap_or("unknown").to_owned(),
            tokens: Tokens { requests: 1, ..tokens },
            day: None,
        }
    }
}

pub fn count(number: &Value) -> u64 {
    number.as_u64().unwrap_or_default()
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Tokens {
    /// All that was sent, whether or not the cache had it.
    pub(super) fn prompt(&self) -> u64 {
        self.input.saturating_add(self.cache_read).saturating_add(self.cache_write)
    }

    /// For the clients whose count of input includes the cache's.
    pub(in crate::agents) fn without_cached_input(self) -> Self {
        let cached = self.cache_read.saturating_add(self.cache_write);
        Self { input: self.input.saturating_sub(cached), ..self }
    }

    pub(super) fn combined(self, other: Self, with: fn(u64, u64) -> u64) -> Self {
        Self {
            requests: with(self.requests, other.requests),
            input: with(self.input, other.input),
            output: with(self.output, other.output),
            cache_read: with(self.cache_read, other.cache_read),
            cache_write: with(self.cache_write, other.cache_write),
            cache_write_1h: with(self.cache_write_1h, other.cache_write_1h),
            reasoning: with(self.reasoning, other.reasoning),
        }
    }
}
