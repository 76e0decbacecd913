//! Laying one file over the settings so far. Anyone may tighten them; loosening takes trust.

use std::fmt;
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use super::layer::{self, Layer, ReviewAt};
use super::rules::Action;
use super::settings::{Decisions, Review, Settings};
use crate::config::Grants;

/// A setting that relaxes the gate, or has it run a program outside the sandbox.
#[derive(Clone, Debug, Serialize)]
pub struct Loosening {
    pub key: &'static str,
    pub value: Value,
}

impl Loosening {
    /// What it lets out of the machine.
    pub fn exposure(&self) -> Option<&'static str> {
        match self.key {
            "intent.trailer" => Some("the first line of your prompts, in commit messages"),
            "intent.from_prompt" => Some("the first line of your prompts, where you share intents"),
            "verify.sandbox" if self.value["network"] == true => {
                Some("whatever a replayed test can read, over the network")
            }
            "verify.sandbox" if self.value["ports"].is_array() => {
                Some("whatever a replayed test can read, if a service on those ports sends it on")
            }
            "providers" | "llm_classifier" => {
                Some("the agent's commands and edits, if that program sends them on")
            }
            _ => None,
        }
    }
}

impl fmt::Display for Loosening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.key, self.value)
    }
}

/// `may_loosen` is asked only if the layer would.
pub fn apply(
    layer: &Layer,
    settings: &mut Settings,
    may_loosen: impl FnOnce(&[Loosening]) -> bool,
) {
    let mut wary = Merge { is_trusted: false, withheld: Vec::new() };
    let mut tightened = settings.clone();
    wary.layer(layer, &mut tightened);
    if !wary.withheld.is_empty() && may_loosen(&wary.withheld) {
        Merge { is_trusted: true, withheld: Vec::new() }.layer(layer, settings);
    } else {
        *settings = tightened;
    }
}

struct Merge {
    is_trusted: bool,
    withheld: Vec<Loosening>,
}

impl Merge {
    fn layer(&mut self, layer: &Layer, to: &mut Settings) {
        if !layer.disable.is_empty() && self.permits("disable", &layer.disable) {
            to.disabled.extend(layer.disable.iter().map(|id| (id.clone(), to.depth)));
        }
        if !layer.providers.is_empty() && self.permits("providers", &layer.providers) {
            to.providers.extend_from_slice(&layer.providers);
        }
        self.set("llm_classifier", &mut to.classifier, layer.llm_classifier.choice(), Option::eq);
        self.decisions(&layer.decisions, &mut to.decisions);
        self.review(&layer.review, &mut to.review);
        self.intent(&layer.intent, to);
        self.snapshots(&layer.snapshots, to);
        self.verify(&layer.verify, to);
        to.pricing.extend(layer.pricing.0.clone());
        to.depth += 1;
    }

    fn decisions(&mut self, from: &layer::Decisions, to: &mut Decisions) {
        let threshold = from.rule_threshold.map(usize::from);
        let days = from.rule_decay_days.map(u32::from);
        self.set("decisions.mode", &mut to.mode, from.mode, PartialOrd::ge);
        self.set("decisions.authorities", &mut to.authorities, from.authorities.clone(), Vec::eq);
        self.set("decisions.rule_threshold", &mut to.rule_threshold, threshold, usize::ge);
        self.set("decisions.rule_decay_days", &mut to.rule_decay_days, days, u32::le);
        self.set(
            "decisions.session_scope",
            &mut to.session_scope,
            from.session_scope,
            turns_nothing_on,
        );
        if let Some(indirect) = from.indirect_commands {
            // Trust is bound to the file's own spelling, which is gitvow's.
            let when = indirect.when();
            let action = when.map(Action::from);
            if action >= to.indirect_commands || self.permits("decisions.indirect_commands", &when)
            {
                to.indirect_commands = action;
            }
        }
        let branches = from.production_branches.as_deref();
        self.list("decisions.production_branches", &mut to.production_branches, branches);
    }

    fn review(&mut self, from: &layer::Review, to: &mut Review) {
        let mut when = Vec::new();
        if to.at_commit {
            when.push(ReviewAt::Commit);
        }
        if to.at_stop {
            when.push(ReviewAt::Stop);
        }
        self.list("review.when", &mut when, from.when.as_deref());
        to.at_commit = when.contains(&ReviewAt::Commit);
        to.at_stop = when.contains(&ReviewAt::Stop);
    }

    /// Here the stricter setting is the one that publishes less.
    fn intent(&mut self, from: &layer::Intent, to: &mut Settings) {
        let intent = &mut to.intent;
        self.set("intent.trailer", &mut to.intent_trailer, from.trailer, turns_nothing_on);
        self.set("intent.from_prompt", &mut intent.from_prompt, from.from_prompt, turns_nothing_on);
    }

    fn snapshots(&mut self, from: &layer::Snapshots, to: &mut Settings) {
        let to = &mut to.snapshots;
        let most = from.max_per_session;
        self.set("snapshots.enabled", &mut to.enabled, from.enabled, turns_nothing_off);
        self.set("snapshots.max_per_session", &mut to.max_per_session, most, usize::ge);
        to.exclude.extend_from_slice(&from.exclude);
    }

    fn verify(&mut self, from: &layer::Verify, to: &mut Settings) {
        let grants = from.sandbox.as_ref().map(|layer::Sandbox { network, ports, env, read }| {
            Grants { network: *network, ports: ports.clone(), env: env.clone(), read: read.clone() }
        });
        self.set("verify.sandbox", &mut to.grants, grants, |new, old| json!(new) == json!(old));
        self.set("verify.background", &mut to.background, from.background, bool::eq);
        self.set("verify.feedback", &mut to.feedback, from.feedback, turns_nothing_off);
        let mut seconds = to.budget.as_secs();
        self.set("verify.budget", &mut seconds, from.budget, u64::ge);
        to.budget = Duration::from_secs(seconds);
        // These run only in the sandbox.
        to.commands.extend(from.commands.clone());
    }

    /// Takes the file's `value` if it is as strict as the `setting` so far, or is trusted.
    fn set<T: Serialize>(
        &mut self,
        key: &'static str,
        setting: &mut T,
        value: Option<T>,
        is_as_strict: impl Fn(&T, &T) -> bool,
    ) {
        let Some(value) = value else { return };
        if is_as_strict(&value, setting) || self.permits(key, &value) {
            *setting = value;
        }
    }

    /// A list to which anyone may add.
    fn list<T>(&mut self, key: &'static str, setting: &mut Vec<T>, value: Option<&[T]>)
    where
        T: Clone + PartialEq + Serialize,
    {
        let Some(value) = value else { return };
        setting.retain(|it| !value.contains(it));
        if !setting.is_empty() && self.permits(key, &value) {
            setting.clear();
        }
        setting.extend_from_slice(value);
    }

    /// Whether a loosening counts. If not, it is noted as withheld.
    fn permits(&mut self, key: &'static str, value: &impl Serialize) -> bool {
        if !self.is_trusted {
            self.withheld.push(Loosening { key, value: json!(value) });
        }
        self.is_trusted
    }
}

fn turns_nothing_on(new: &bool, old: &bool) -> bool {
    !new || *old
}

fn turns_nothing_off(new: &bool, old: &bool) -> bool {
    *new || !old
}
