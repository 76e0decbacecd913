//! What of the evidence may leave this machine.

use std::collections::BTreeSet;

use serde_json::Value;

use super::seal::Key;
use super::{FORMAT_VERSION, Record, Records, Seal};
use crate::error::Result;
use crate::git::Oid;

/// The kinds that are published, and of each the text that is: commands, test names and verdicts.
/// A kind or a field that is not named here stays local.
const ALLOWED: &[(&str, &str)] = &[
    (
        "run",
        "command folder sandbox protections conditions conclusion results.tests.name \
         results.tests.target results.tests.outcome",
    ),
    (
        "verdict",
        "status base claims.kind claims.verdict signals.kind signals.test signals.path \
         failures.test failures.reproduce failures.on_base failures.old_tests_tree runs.role \
         runs.command runs.folder runs.tree runs.sandbox runs.not_stopped runs.conclusion \
         tests.name tests.path tests.change coverage.path coverage.run coverage.unrun ci.sha \
         ci.tree ci.state ci.runs.name ci.runs.status ci.runs.conclusion",
    ),
    (
        "promises",
        "protections results.verifier results.run results.conditions results.sandbox \
         results.tests results.reads",
    ),
    ("signature", "records proof signature"),
];

/// Stands in for text, so that a reader finds every field that it expects.
pub const WITHHELD: &str = "[withheld]";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Abridged,
    /// With test output, message text and captured environments.
    Full,
}

/// Which evidence is to be published.
pub struct Outgoing {
    pub extent: Extent,
    /// The trees of the commits, and any that were tested in their place.
    pub current: BTreeSet<Oid>,
    /// The trees that they had before a rewrite. Only the verdicts on those go: their runs name
    /// every test, also those of a branch that the commits have since left.
    pub earlier: BTreeSet<Oid>,
}

impl Outgoing {
    pub fn trees(&self) -> impl Iterator<Item = Oid> {
        self.current.union(&self.earlier).copied()
    }
}

impl Records<'_> {
    /// The evidence about a tree in the form that is published, and so is signed.
    pub fn published_evidence(&self, tree: Oid, outgoing: &Outgoing) -> Result<Vec<Record>> {
        let mut records = self.of_tree(tree)?.records;
        records.retain(|record| record.tree == Some(tree) && !self.forgotten.covers(record));
        if !outgoing.current.contains(&tree) {
            records.retain(|record| record.kind == "verdict" || record.is_signature());
        }
        if outgoing.extent == Extent::Full || records.is_empty() {
            return Ok(records);
        }
        let key = Key::read(self.repo.env())?;
        Ok(records.into_iter().filter_map(|record| record.abridge(key.as_ref())).collect())
    }
}

impl Record {
    /// The same every time, so that pushing twice sends and signs it once.
    fn abridge(self, key: Option<&Key>) -> Option<Self> {
        let (_, allowed) =
            ALLOWED.iter().find(|(kind, _)| *kind == self.kind && self.v == FORMAT_VERSION)?;
        let allowed: Vec<_> = allowed.split_whitespace().collect();
        let mut fields = self.fields.clone();
        fields.iter_mut().for_each(|(name, value)| withhold(value, name, &allowed));
        if fields == self.fields {
            return Some(self);
        }
        let key = key.filter(|_| self.seal == Seal::Sealed);
        let copy = Self {
            fields,
            abridged: true,
            hmac: None,
            read_from: None,
            seal: Seal::Unverified,
            ..self
        };
        Some(match key {
            Some(key) => key.seal(copy),
            None => copy,
        })
    }
}

/// Numbers and flags stay, as they hold no text.
fn withhold(value: &mut Value, path: &str, allowed: &[&str]) {
    let leads_to_allowed =
        allowed.iter().any(|it| it.strip_prefix(path).is_some_and(|rest| rest.starts_with('.')));
    match value {
        _ if allowed.contains(&path) => {}
        Value::Array(items) if leads_to_allowed => {
            items.iter_mut().for_each(|item| withhold(item, path, allowed));
        }
        Value::Object(fields) if leads_to_allowed => {
            fields
                .iter_mut()
                .for_each(|(name, it)| withhold(it, &format!("{path}.{name}"), allowed));
        }
        Value::Array(items) => items.clear(),
        Value::Object(fields) => fields.clear(),
        Value::String(text) if !text.is_empty() => *text = WITHHELD.to_owned(),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn abridged(mut record: Value) -> Option<Record> {
        record["id"] = json!("x");
        Record::parse(&record.to_string()).unwrap().abridge(None)
    }

    #[test]
    fn a_field_that_is_not_allowed_is_withheld_at_any_depth() {
        let test = json!({"name": "a", "output": "SECRET", "new": {"SECRET": 1}});
        let results = json!({"failed": 1, "tests": [test], "new": ["SECRET"]});
        let run =
            json!({"v": 1, "kind": "run", "command": "make", "results": results, "new": "SECRET"});
        let copy = abridged(run).unwrap();

        assert!(copy.abridged && !copy.line().contains("SECRET"), "{}", copy.line());
        assert_eq!(copy.fields["command"], "make");
        assert_eq!(copy.fields["results"]["failed"], 1);
        assert_eq!(copy.fields["results"]["tests"][0]["name"], "a");
        assert_eq!(copy.clone().abridge(None).unwrap().line(), copy.line());
    }

    #[test]
    fn a_kind_or_version_that_is_not_allowed_stays_local() {
        for (version, kind) in [(1, "capsule"), (1, "new"), (2, "run")] {
            assert!(abridged(json!({"v": version, "kind": kind})).is_none(), "{kind}");
        }
    }
}
