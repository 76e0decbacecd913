//! Taking out of a record all that its rules do not let through.

use serde_json::{Map, Value};

use super::command::Commands;
use super::fields::{self, Rule, Rules};
use super::public::{Public, parts};
use super::vocabulary::Vocabulary;
use super::{Extent, WITHHELD};
use crate::record::{FORMAT_VERSION, Record};

pub struct Abridger<'a> {
    pub extent: Extent,
    pub public: &'a Public<'a>,
    pub vocabulary: &'a Vocabulary,
}

impl Abridger<'_> {
    /// `None` if no part of it goes.
    pub fn fields_of(&self, record: &Record) -> Option<Map<String, Value>> {
        let mut fields = record.fields.clone();
        if self.extent == Extent::Full {
            return Some(fields);
        }
        let rules = fields::of_kind(&record.kind).filter(|_| record.v == FORMAT_VERSION)?;
        let mut names = fields::texts_under(record, Rule::Test);
        let named = names.len();
        names.retain(|name| self.test(name) == *name);
        // Whoever reused this pass would take a withheld test for a lost one.
        if names.len() < named && fields.get("conclusion").is_some_and(|it| it == "passed") {
            fields.insert("conditions".into(), WITHHELD.into());
        }
        let commands =
            Commands { public: self.public, names: names.into_iter().flat_map(parts).collect() };
        let is_by_person = match record.kind.as_str() {
            "decision" => fields.get("via").is_none_or(|via| via != "relayed"),
            _ => fields.get("intent_source").is_some_and(|source| source == "stated"),
        };
        Walk { abridger: self, commands, rules, is_by_person }.object(&mut fields, "", false);
        if record.kind == "decision" {
            let finding = self.finding(&fields)?;
            fields.insert("finding".into(), finding.into());
        }
        Some(fields)
    }

    fn test(&self, name: &str) -> String {
        if self.public.tells_of_outside(name) {
            return WITHHELD.to_owned();
        }
        self.vocabulary.published(name)
    }

    /// What a decision is about, which reads `edit PATH` or `run PROGRAM (REASON) @ TARGET`.
    fn finding(&self, decision: &Map<String, Value>) -> Option<String> {
        let finding = decision.get("finding")?.as_str()?;
        if self.public.has_trailer(finding) {
            return Some(finding.to_owned());
        }
        let path = decision.get("path").and_then(Value::as_str).or(finding.strip_prefix("edit "));
        if let Some(path) = path {
            return self.public.has_path(path).then(|| finding.to_owned());
        }
        let command = finding.strip_prefix("run ")?;
        let without_target = command.split_once(") @ ").map_or(command, |(start, _)| start);
        let reason = without_target.rsplit_once(" (").map_or(WITHHELD, |(_, reason)| reason);
        Some(format!("run a command ({})", reason.trim_end_matches(')')))
    }
}

struct Walk<'a> {
    abridger: &'a Abridger<'a>,
    commands: Commands<'a>,
    rules: Rules,
    /// Whether a person gave the record's words for it.
    is_by_person: bool,
}

impl Walk<'_> {
    /// `is_outside` says that all of it is about a file which the commits do not hold.
    fn object(&self, fields: &mut Map<String, Value>, prefix: &str, is_outside: bool) {
        let path = fields.get("path").and_then(Value::as_str);
        let is_outside =
            is_outside || path.is_some_and(|path| !self.abridger.public.has_path(path));
        for (name, value) in fields {
            self.value(value, &format!("{prefix}{name}"), is_outside);
        }
    }

    /// Numbers and flags stay, as they hold no text.
    fn value(&self, value: &mut Value, field: &str, is_outside: bool) {
        match (fields::rule_for(self.rules, field), value) {
            (Some(Rule::Always), _) => {}
            (Some(Rule::Words), _) if self.is_by_person => {}
            (Some(Rule::Intent | Rule::Words), _) if self.abridger.extent == Extent::Intent => {}
            (Some(Rule::Intent | Rule::Words), value) => *value = Value::Null,
            (Some(Rule::Tools), Value::Object(counts)) => join_mcp_tools(counts),
            (Some(rule), Value::String(text)) => *text = self.text(rule, text, is_outside),
            (Some(rule), Value::Array(items)) => items.retain(|item| {
                item.as_str().is_some_and(|text| self.text(rule, text, is_outside) == text)
            }),
            (None, Value::Array(items)) if fields::leads_further(self.rules, field) => {
                items.iter_mut().for_each(|item| self.value(item, field, is_outside));
            }
            (None, Value::Object(fields)) if fields::leads_further(self.rules, field) => {
                self.object(fields, &format!("{field}."), is_outside);
            }
            (_, Value::Array(items)) => items.clear(),
            (_, Value::Object(fields)) => fields.clear(),
            (_, Value::String(text)) if !text.is_empty() => *text = WITHHELD.to_owned(),
            _ => {}
        }
    }

    fn text(&self, rule: Rule, text: &str, is_outside: bool) -> String {
        match rule {
            Rule::Command => self.commands.published(text),
            Rule::Test if !is_outside => self.abridger.test(text),
            Rule::Path if self.abridger.public.has_path(text) => text.to_owned(),
            Rule::Lines if !is_outside => text.to_owned(),
            _ => WITHHELD.to_owned(),
        }
    }
}

fn join_mcp_tools(counts: &mut Map<String, Value>) {
    // Ledgers of format 1 have each client's own spelling.
    let is_mcp = |name: &str| name.starts_with("mcp") || name.contains("__") || name.contains('-');
    let mcp = counts.iter().filter(|(name, _)| is_mcp(name));
    let total = mcp.filter_map(|(_, count)| count.as_u64()).reduce(u64::saturating_add);
    counts.retain(|name, _| !is_mcp(name));
    counts.extend(total.map(|total| ("mcp".to_owned(), total.into())));
}
