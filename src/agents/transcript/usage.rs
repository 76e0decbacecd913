//! The tokens that a session has used, counted once for each request to a model.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use time::format_description::well_known::Rfc3339;
use time::{Date, OffsetDateTime, UtcOffset};

use super::format::Format;
use super::lines::Lines;
use super::tokens::{ModelRequest, Tokens};
use crate::base::error::Result;
use crate::base::{files, text};

/// Clients write a request's usage again on the lines that follow it closely.
const REQUESTS_REMEMBERED: usize = 16;
/// Every size at which a maker's price changes is a multiple of this.
const PROMPT_STEP: u64 = 4000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    pub by_model: BTreeMap<String, Tokens>,
    /// The same tokens, divided further.
    lots: Vec<(Lot, Tokens)>,
    /// By the name of each transcript.
    read: BTreeMap<String, Progress>,
}

/// Requests that have the same price and count for the same day.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lot {
    pub model: String,
    /// In UTC.
    pub day: Option<Date>,
    /// The tokens in each prompt, rounded up. 0 if the client does not tell.
    pub prompt: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Progress {
    offset: u64,
    recent: VecDeque<ModelRequest>,
}

impl Usage {
    pub fn lots(&self) -> Vec<(Lot, Tokens)> {
        if !self.lots.is_empty() {
            return self.lots.clone();
        }
        let whole = |model: &String| Lot { model: model.clone(), ..Lot::default() };
        self.by_model.iter().map(|(model, tokens)| (whole(model), *tokens)).collect()
    }

    pub(in crate::agents) fn catch_up(&mut self, transcript: &Path, format: &Format) -> Result<()> {
        let offset = self.read.get(files::name(transcript)).map_or(0, |it| it.offset);
        let lacks_lots = self.lots.is_empty() && !self.by_model.is_empty();
        // A shorter one was written afresh.
        if transcript.metadata().is_ok_and(|it| it.len() < offset || lacks_lots) {
            *self = Self::default();
        }
        self.read_on(transcript, format)?;
        let subagents = files::children(&transcript.with_extension("").join("subagents"));
        for path in subagents.iter().filter(|it| files::name(it).ends_with(".jsonl")) {
            self.read_on(path, format)?;
        }
        if let Some(totals) = format.totals.and_then(|read| read(transcript)) {
            self.reach(totals, files::name(transcript));
        }
        Ok(())
    }

    /// What the totals have gained is taken to be of the latest request's model and day.
    fn reach(&mut self, totals: Tokens, transcript: &str) {
        let Some(latest) = self.read.get(transcript).and_then(|it| it.recent.front()) else {
            return;
        };
        let counted = self.by_model.values();
        let gained = counted.fold(totals, |rest, it| rest.combined(*it, u64::saturating_sub));
        self.apply(lot_of(latest), gained, u64::saturating_add);
    }

    fn read_on(&mut self, path: &Path, format: &Format) -> Result<()> {
        let name = files::name(path);
        let Progress { offset, mut recent } = self.read.get(name).cloned().unwrap_or_default();
        let mut lines = Lines::from(path, offset)?.holding(format.request_mark);
        for line in lines.by_ref() {
            let Some(mut request) = (format.request)(&line) else { continue };
            if request.id.is_empty() {
                request.id = text::digest(line.to_string());
            }
            request.day = day_of(&line);
            // The last word on a request stands, since its output grows as it streams.
            let earlier = recent.iter().position(|it| it.id == request.id);
            if let Some(earlier) = earlier.and_then(|index| recent.remove(index)) {
                self.apply(lot_of(&earlier), earlier.tokens, u64::saturating_sub);
            }
            self.apply(lot_of(&request), request.tokens, u64::saturating_add);
            recent.push_front(request);
            recent.truncate(REQUESTS_REMEMBERED);
        }
        self.read.insert(name.into(), Progress { offset: lines.offset(), recent });
        Ok(())
    }

    fn apply(&mut self, lot: Lot, tokens: Tokens, with: fn(u64, u64) -> u64) {
        let total = self.by_model.entry(lot.model.clone()).or_default();
        *total = total.combined(tokens, with);
        let known = self.lots.iter().rposition(|(it, _)| *it == lot);
        let before = known.map(|index| self.lots.remove(index).1).unwrap_or_default();
        let after = before.combined(tokens, with);
        if after != Tokens::default() {
            self.lots.push((lot, after));
        }
    }
}

fn lot_of(request: &ModelRequest) -> Lot {
    let prompt = request.tokens.prompt().div_ceil(PROMPT_STEP).saturating_mul(PROMPT_STEP);
    Lot { model: request.model.clone(), day: request.day, prompt }
}

fn day_of(line: &Value) -> Option<Date> {
    let time = OffsetDateTime::parse(line["timestamp"].as_str()?, &Rfc3339).ok()?;
    Some(time.checked_to_offset(UtcOffset::UTC)?.date())
}
