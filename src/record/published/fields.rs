//! The text that is published, field by field. A kind or a field that is not named stays here.

use serde_json::Value;

use crate::base::words::Words;
use crate::record::Record;
use PublishRule::{Always, Command, Fact, Finding, Intent, Lines, Path, Plan, Reason, Test, Tools};

/// When a field's text goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PublishRule {
    /// Our own words, ids and names.
    Always,
    /// The agent's words, which go where intents are shared.
    Plan,
    /// As `Plan`, but one that a person stated always goes.
    Intent,
    /// As `Plan`, but one that no agent relayed always goes.
    Reason,
    /// What a decision is about. Of a command only the reason goes. If it is a file outside the
    /// commits, the whole record stays here.
    Finding,
    /// A path, or a list of them. It goes if the commits hold it.
    Path,
    /// About the lines of the `path` beside it, and so it goes if that does.
    Lines,
    /// A test's name, which can come from any file.
    Test,
    /// Counts by a tool's name. An MCP server's name may be a customer's, or a cluster's.
    Tools,
    /// It goes without its values and targets.
    Command,
    /// Why a claim is false. Our own words go, with counts and the paths that the commits hold.
    Fact,
}

/// Those of one kind of record. A field is named from the record's top, looking through lists.
#[derive(Clone, Copy)]
pub struct Rules(&'static [(PublishRule, Words)]);

const SESSION: Rules = Rules(&[
    (Always, Words("session agent model intent_source committed_by usage")),
    (Tools, Words("tools")),
    (Intent, Words("intent")),
    (Plan, Words("plan")),
    (Path, Words("files attribution.files.path")),
    (Always, Words("attribution.files.blob attribution.files.ranges.author")),
    (Lines, Words("attribution.files.ranges.marks")),
    (Always, Words("permits.rule permits.reason permits.lasts")),
    (Always, Words("permits.by permits.via permits.at")),
]);

const DECISION: Rules = Rules(&[
    (Finding, Words("finding")),
    (Always, Words("finding_digest path path_digest blob content")),
    (Always, Words("answer by via authority scope to decided_at")),
    (Reason, Words("reason")),
]);

const OF_A_FINDING: Words = Words(
    "finding.id finding.finding_digest finding.kind finding.claim.kind finding.base finding.tree \
    finding.bound_to finding.content finding.commands finding.claim.act \
    finding.further_claims.kind finding.further_claims.act finding.replayed finding.cause",
);

const FINDING: Rules = Rules(&[
    (Always, Words("seen_at")),
    (Always, OF_A_FINDING),
    (Path, Words("finding.path")),
    (Test, Words("finding.test")),
    (Fact, Words("finding.fact")),
]);

const RUN: Rules = Rules(&[
    (Always, Words("sandbox protections conditions conclusion results.tests.outcome")),
    (Command, Words("command")),
    (Path, Words("folder")),
    (Test, Words("results.tests.name results.tests.target")),
]);

/// `reads` has no rule here or in `RUN`, since a list that lost a path would be wrong.
const RUNS: Rules = Rules(&[
    (Always, Words("sandbox protections runs.conditions runs.conclusion")),
    (Always, Words("runs.results.tests.outcome")),
    (Test, Words("runs.results.tests.name runs.results.tests.target")),
]);

const VERDICT: Rules = Rules(&[
    (Always, Words("status base claims.kind claims.verdict signals.kind tests.change")),
    (Always, Words("suite base_tree claims.act claims.finding signals.finding")),
    (Always, Words("failures.on_base failures.old_tests_tree coverage.run coverage.unrun")),
    (Always, Words("runs.role runs.tree runs.sandbox runs.not_stopped runs.conclusion")),
    (Always, Words("ci.sha ci.tree ci.state")),
    (Always, Words("ci.runs.name ci.runs.status ci.runs.conclusion")),
    (Command, Words("failures.reproduce runs.command")),
    (
        Path,
        Words("signals.path tests.path coverage.path runs.folder signals.folder failures.folder"),
    ),
    (Test, Words("signals.test failures.test tests.name")),
    (Always, Words("probes.parts.kind probes.parts.outcome")),
    (Command, Words("probes.parts.commands")),
    (Path, Words("probes.parts.path")),
    (Test, Words("probes.parts.function")),
    // A shard's result is a verdict with these besides.
    (Always, Words("shard policy cleared")),
    (Always, OF_A_FINDING),
    (Path, Words("finding.path")),
    (Test, Words("finding.test")),
    (Fact, Words("finding.fact")),
]);

const PROMISES: Rules = Rules(&[
    (Always, Words("protections results.verifier results.conditions results.sandbox")),
    (Always, Words("results.stamp.clone results.stamp.host")),
    (Command, Words("results.run")),
    (Path, Words("results.reads")),
    (Test, Words("results.tests")),
]);

impl Rules {
    pub fn of(record: &Record) -> Option<Self> {
        Some(match record.kind.as_str() {
            "session" => SESSION,
            "decision" => DECISION,
            "finding" => FINDING,
            "review" => Self(&[(Always, Words("vows reviewed_tree warnings open_findings"))]),
            "tested" => Self(&[(Always, Words("tested_tree")), (Path, Words("differing"))]),
            "by_hand" => Self(&[(Always, Words("changes"))]),
            "amended" => Self(&[]),
            "run" => RUN,
            "runs" => RUNS,
            "verdict" | "shard" => VERDICT,
            "promises" => PROMISES,
            "signature" => Self(&[(Always, Words("records proof signature"))]),
            _ => return None,
        })
    }

    pub fn rule_for(self, field: &str) -> Option<PublishRule> {
        self.0.iter().find(|(_, fields)| fields.contains(field)).map(|&(rule, _)| rule)
    }

    /// Whether any field inside this one has a rule.
    pub fn reach_inside(self, field: &str) -> bool {
        let mut named = self.0.iter().flat_map(|(_, fields)| fields.iter());
        named.any(|name| name.strip_prefix(field).is_some_and(|rest| rest.starts_with('.')))
    }

    pub fn fields_under(self, wanted: PublishRule) -> impl Iterator<Item = &'static str> {
        self.0.iter().filter(move |(rule, _)| *rule == wanted).flat_map(|(_, fields)| fields.iter())
    }

    /// Every text in the fields that come under one rule.
    pub fn texts_under(self, rule: PublishRule, record: &Record) -> Vec<&str> {
        let mut texts = Vec::new();
        for field in self.fields_under(rule) {
            let (first, rest) = field.split_once('.').unwrap_or((field, ""));
            if let Some(value) = record.fields.get(first) {
                collect_texts(value, rest, &mut texts);
            }
        }
        texts
    }
}

/// `field` is named from `value`, and is empty for `value` itself.
fn collect_texts<'a>(value: &'a Value, field: &str, texts: &mut Vec<&'a str>) {
    match value {
        Value::String(text) if field.is_empty() => texts.push(text),
        Value::Array(items) => {
            for item in items {
                collect_texts(item, field, texts);
            }
        }
        Value::Object(fields) => {
            let (first, rest) = field.split_once('.').unwrap_or((field, ""));
            if let Some(inner) = fields.get(first) {
                collect_texts(inner, rest, texts);
            }
        }
        _ => {}
    }
}
