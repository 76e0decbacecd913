//! Whose work a finding is, where a commit holds both an agent's and a person's.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::finding::{Between, Finding};
use crate::base::error::Result;
use crate::base::text;
use crate::git::{Commit, Oid};
use crate::record::{Body, Note, Store};
use crate::redact::Redactor;
use crate::verify::{SignalKind, by_hand};

/// The parts of a change that a person made alone: whole files, and what single findings are about.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct ByHand {
    /// Each is a digest of its name and of its content on both sides, so that it stays true
    /// wherever a rewrite carries the record.
    changes: BTreeSet<String>,
}

impl Body for ByHand {
    const KIND: &'static str = "by_hand";
}

impl ByHand {
    /// By what the hooks have seen in this checkout.
    pub fn seen_in(change: Between, redactor: &Redactor) -> Result<Self> {
        let Between { repo, base, tree } = change;
        let middle = by_hand::with_hand_edits(repo, base, tree)?;
        let mut changes = BTreeSet::new();
        if middle == base {
            return Ok(Self { changes });
        }
        for file in repo.changed_leaves(base, middle)? {
            if repo.leaf(tree, &file.path)? == file.new {
                changes.insert(of_file(change, &file.path)?);
            }
        }
        let persons = Between { tree: middle, ..change };
        let mut own = persons.in_the_diff(redactor)?;
        for signal in by_hand::about_changed_tests(repo, base, middle)? {
            let finding = persons.of_signal(&signal)?;
            if finding.content_in(repo, tree)? == finding.content {
                own.push(finding);
            }
        }
        let rest = Between { base: middle, ..change }.in_the_diff(redactor)?;
        for finding in own.iter().filter(|it| rest.iter().all(|other| other.id != it.id)) {
            changes.insert(of_finding(change, finding)?);
        }
        Ok(Self { changes })
    }

    pub fn noted_in(note: &Note) -> Self {
        Self { changes: note.bodies::<Self>().flat_map(|(_, it)| it.changes).collect() }
    }

    /// Whoever wrote a secret, it is the commit that gives it away.
    pub fn covers(&self, finding: &Finding, change: Between) -> Result<bool> {
        let Some(path) = &finding.path else { return Ok(false) };
        if self.changes.is_empty() || finding.kind == SignalKind::Secret || finding.is_a_breakage()
        {
            return Ok(false);
        }
        Ok(self.changes.contains(&of_file(change, path.as_ref())?)
            || self.changes.contains(&of_finding(change, finding)?))
    }
}

fn of_file(Between { repo, base, tree }: Between, path: &Path) -> Result<String> {
    let content = |tree| repo.entry_at(tree, path).map(|it| it.map(String::from));
    digest(&path.to_string_lossy(), [base, tree], content)
}

fn of_finding(Between { repo, base, tree }: Between, finding: &Finding) -> Result<String> {
    digest(&finding.id.to_string(), [base, tree], |tree| finding.content_in(repo, tree))
}

fn digest(
    name: &str,
    [base, tree]: [Oid; 2],
    content_in: impl Fn(Oid) -> Result<Option<String>>,
) -> Result<String> {
    let (before, after) = (content_in(base)?, content_in(tree)?);
    Ok(text::digest(format!("{name} {} {}", before.unwrap_or_default(), after.unwrap_or_default())))
}

/// Records a person's share of a new commit that has an agent's work too.
pub fn note_hand_edits(store: Store, commit: &Commit) -> Result<()> {
    let repo = store.repo;
    let change = Between { repo, base: repo.parent_tree(commit)?, tree: commit.tree };
    let by_hand = ByHand::seen_in(change, store.redactor)?;
    if by_hand.changes.is_empty() {
        return Ok(());
    }
    store.add_to_commit(commit, &by_hand, Vec::new()).map(drop)
}
