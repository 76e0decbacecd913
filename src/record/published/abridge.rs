//! Taking out of a record all that its rules do not let through.

use serde_json::{Map, Value};

use super::command::CommandAbridger;
use super::extent::Extent;
use super::fact;
use super::fields::{PublishRule, Rules};
use super::public::{PublicNames, parts};
use super::vocabulary::Vocabulary;
use crate::record::decision::FindingText;
use crate::record::key::Key;
use crate::record::line::FORMAT_VERSION;
use crate::record::{Record, Seal, WITHHELD};

type Fields = Map<String, Value>;

/// Makes the published copies of the records about one commit.
pub struct Abridger<'a> {
    pub extent: Extent,
    pub public: &'a PublicNames<'a>,
    pub vocabulary: &'a Vocabulary,
    pub key: Option<&'a Key>,
}

impl Abridger<'_> {
    pub fn all(&self, records: Vec<Record>) -> Vec<Record> {
        records.into_iter().filter_map(|record| self.record(record)).collect()
    }

    /// `None` if it stays here. A copy that lost something is sealed anew.
    pub fn record(&self, record: Record) -> Option<Record> {
        if self.extent == Extent::Full {
            return Some(record);
        }
        let fields = self.fields(&record)?;
        if fields == record.fields {
            return Some(record);
        }
        let was_sealed = record.seal == Seal::Sealed;
        let seal = Seal::Unverified;
        let copy = Record { fields, abridged: true, hmac: None, read_from: None, seal, ..record };
        match self.key {
            Some(key) if was_sealed => Some(key.seal(copy)),
            _ => Some(copy),
        }
    }

    fn fields(&self, record: &Record) -> Option<Fields> {
        if record.v != FORMAT_VERSION {
            return None;
        }
        // It holds a digest of the secret, which an amend may have taken out of the commit.
        if path_of_secret(record).is_some_and(|path| !self.public.has_secret_in(path)) {
            return None;
        }
        let rules = Rules::of(record)?;
        let mut fields = record.fields.clone();
        for field in rules.fields_under(PublishRule::Finding) {
            let finding = match (record.text("path"), record.text("content")) {
                // An answer is found by its digest, so it can go without the finding's name.
                (None, Some(_)) => WITHHELD.to_owned(),
                // A name that its file does not end is a runner's, whose words can be from anywhere.
                (Some(path), Some(_)) if !record.text(field)?.ends_with(path) => {
                    self.public.has_path(path).then(|| WITHHELD.to_owned())?
                }
                (path, _) => self.finding(record.text(field)?, path)?,
            };
            fields.insert(field.into(), finding.into());
        }
        let (shown_tests, withheld_tests): (Vec<_>, Vec<_>) = rules
            .texts_under(PublishRule::Test, record)
            .into_iter()
            .partition(|&name| self.test_name(name) == name);
        // Whoever reused this pass would take a withheld test for a lost one.
        if !withheld_tests.is_empty() && record.text("conclusion") == Some("passed") {
            fields.insert("conditions".into(), WITHHELD.into());
        }
        let test_words = shown_tests.into_iter().flat_map(parts).collect();
        let commands = CommandAbridger { public: self.public, test_words };
        FieldAbridger { abridger: self, record, rules, commands }.object(&mut fields, "", false);
        Some(fields)
    }

    fn test_name(&self, name: &str) -> String {
        if self.public.tells_of_outside(name) {
            return WITHHELD.to_owned();
        }
        self.vocabulary.published(name)
    }

    /// `None` if the commits tell nothing of what it is about.
    fn finding(&self, finding: &str, path: Option<&str>) -> Option<String> {
        if self.public.has_trailer(finding) {
            return Some(finding.to_owned());
        }
        match FindingText::parse(finding, path) {
            FindingText::File { path } if self.public.has_path(path) => Some(finding.to_owned()),
            FindingText::Command { reason } => {
                Some(format!("run a command ({})", reason.unwrap_or(WITHHELD)))
            }
            FindingText::File { .. } | FindingText::Other => None,
        }
    }
}

/// For the finding of a secret, and for an answer to one.
fn path_of_secret(record: &Record) -> Option<&str> {
    let name = match record.fields.get("finding")? {
        Value::Object(finding) => finding.get("finding")?,
        name => name,
    };
    name.as_str()?.strip_prefix("secret in ")
}

/// Applies one record's rules to each of its fields, at any depth.
struct FieldAbridger<'a> {
    abridger: &'a Abridger<'a>,
    record: &'a Record,
    rules: Rules,
    commands: CommandAbridger<'a>,
}

impl FieldAbridger<'_> {
    /// `is_outside` says that all of it is about a file which the commits do not hold.
    fn object(&self, fields: &mut Fields, prefix: &str, mut is_outside: bool) {
        if let Some(Value::String(path)) = fields.get("path") {
            is_outside = is_outside || !self.abridger.public.has_path(path);
        }
        for (name, value) in fields {
            self.value(value, &format!("{prefix}{name}"), is_outside);
        }
    }

    fn value(&self, value: &mut Value, field: &str, is_outside: bool) {
        if let Some(rule) = self.rules.rule_for(field) {
            return self.apply(rule, value, is_outside);
        }
        match value {
            Value::Array(items) if self.rules.reach_inside(field) => {
                for item in items {
                    self.value(item, field, is_outside);
                }
            }
            Value::Object(fields) if self.rules.reach_inside(field) => {
                self.object(fields, &format!("{field}."), is_outside);
            }
            _ => withhold(value),
        }
    }

    fn apply(&self, rule: PublishRule, value: &mut Value, is_outside: bool) {
        match (rule, value) {
            // A finding has been seen to already.
            (PublishRule::Always | PublishRule::Finding, _) => {}
            (PublishRule::Plan | PublishRule::Intent | PublishRule::Reason, value) => {
                if self.abridger.extent != Extent::Intent && !self.is_given_by_person(rule) {
                    *value = Value::Null;
                }
            }
            (PublishRule::Tools, Value::Object(counts)) => join_mcp_tools(counts),
            (_, Value::String(text)) => *text = self.text(rule, text, is_outside),
            (_, Value::Array(items)) => items.retain(|item| {
                item.as_str().is_some_and(|text| self.text(rule, text, is_outside) == text)
            }),
            (_, value) => withhold(value),
        }
    }

    /// Whether a person gave these words for the record to hold.
    fn is_given_by_person(&self, rule: PublishRule) -> bool {
        match rule {
            PublishRule::Intent => self.record.text("intent_source") == Some("stated"),
            PublishRule::Reason => self.record.text("via") != Some("relayed"),
            _ => false,
        }
    }

    fn text(&self, rule: PublishRule, text: &str, is_outside: bool) -> String {
        match rule {
            PublishRule::Command => self.commands.published(text),
            PublishRule::Fact => fact::published(text, self.abridger.public),
            PublishRule::Test if !is_outside => self.abridger.test_name(text),
            PublishRule::Path if self.abridger.public.has_path(text) => text.to_owned(),
            PublishRule::Lines if !is_outside => text.to_owned(),
            _ => WITHHELD.to_owned(),
        }
    }
}

/// Numbers and flags stay, as they hold no text.
fn withhold(value: &mut Value) {
    match value {
        Value::Array(items) => items.clear(),
        Value::Object(fields) => fields.clear(),
        Value::String(text) if !text.is_empty() => *text = WITHHELD.to_owned(),
        _ => {}
    }
}

/// Counts the calls of all MCP tools under the one name `mcp`.
fn join_mcp_tools(counts: &mut Fields) {
    let total = counts
        .iter()
        .filter(|(tool, _)| is_mcp_tool(tool))
        .filter_map(|(_, count)| count.as_u64())
        .reduce(u64::saturating_add);
    counts.retain(|tool, _| !is_mcp_tool(tool));
    if let Some(total) = total {
        counts.insert("mcp".into(), total.into());
    }
}

/// Ledgers of format 1 have each client's own spelling.
fn is_mcp_tool(name: &str) -> bool {
    name.starts_with("mcp") || name.contains("__") || name.contains('-')
}
