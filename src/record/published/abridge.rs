//! Taking out of a record all that its rules do not let through.

use serde_json::{Map, Value};

use super::command::Commands;
use super::fields::{self, Rule, Rules};
use super::public::{Public, parts};
use super::{Extent, WITHHELD};
use crate::record::{FORMAT_VERSION, Record};

pub struct Abridger<'a> {
    pub extent: Extent,
    pub public: &'a Public<'a>,
}

impl Abridger<'_> {
    /// `None` if no part of it goes.
    pub fn fields_of(&self, record: &Record) -> Option<Map<String, Value>> {
        let mut fields = record.fields.clone();
        if self.extent == Extent::Full {
            return Some(fields);
        }
        let rules = fields::of_kind(&record.kind).filter(|_| record.v == FORMAT_VERSION)?;
        let mut names = fields::texts_under(record, Rule::Content);
        names.retain(|name| !self.public.tells_of_outside(name));
        let commands =
            Commands { public: self.public, names: names.into_iter().flat_map(parts).collect() };
        let is_stated = fields.get("intent_source").is_some_and(|source| source == "stated");
        Walk { extent: self.extent, public: self.public, commands, rules, is_stated }.object(
            &mut fields,
            "",
            false,
        );
        if record.kind == "decision" {
            let finding = self.finding(&fields)?;
            fields.insert("finding".into(), finding.into());
        }
        Some(fields)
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
    extent: Extent,
    public: &'a Public<'a>,
    commands: Commands<'a>,
    rules: Rules,
    /// Whether the record's intent is a person's own statement.
    is_stated: bool,
}

impl Walk<'_> {
    /// `is_outside` says that all of it is about a file which the commits do not hold.
    fn object(&self, fields: &mut Map<String, Value>, prefix: &str, is_outside: bool) {
        let path = fields.get("path").and_then(Value::as_str);
        let is_outside = is_outside || path.is_some_and(|path| !self.public.has_path(path));
        for (name, value) in fields {
            self.value(value, &format!("{prefix}{name}"), is_outside);
        }
    }

    /// Numbers and flags stay, as they hold no text.
    fn value(&self, value: &mut Value, field: &str, is_outside: bool) {
        match (fields::rule_for(self.rules, field), value) {
            (Some(Rule::Always), _) => {}
            (Some(Rule::Intent), _) if self.extent == Extent::Intent => {}
            (Some(Rule::Intent), _) if self.is_stated && field == "intent" => {}
            (Some(Rule::Intent), value) => {
                *value = Value::Null;
            }
            (Some(Rule::Command), Value::String(text)) => *text = self.commands.published(text),
            (Some(rule), Value::String(text)) if self.allows(rule, text, is_outside) => {}
            (Some(rule), Value::Array(items)) => {
                items.retain(|it| it.as_str().is_some_and(|it| self.allows(rule, it, is_outside)));
            }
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

    fn allows(&self, rule: Rule, text: &str, is_outside: bool) -> bool {
        match rule {
            Rule::Path => self.public.has_path(text),
            Rule::Content => !is_outside && !self.public.tells_of_outside(text),
            Rule::Always | Rule::Intent | Rule::Command => false,
        }
    }
}
