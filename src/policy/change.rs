//! What in a change between two trees waits for the card, however the files got there.

use std::path::Path;

use super::names::{self, Subject};
use super::providers::{Panel, Routes};
use super::{Action, Concern, Policy, guard};
use crate::error::Result;
use crate::git::{Oid, Repo};

impl Policy {
    /// One for each finding. A file that was moved counts under both names.
    pub fn concerns(&self, repo: &Repo, from: Oid, to: Oid) -> Result<Vec<Concern>> {
        let mut panel = Panel::new(self, "Edit");
        let mut concerns = Vec::new();
        for path in repo.changed_paths(from, to)? {
            let mut own = self.concerns_of(&path)?;
            if !panel.is_empty() {
                let text = |tree| repo.read_file(tree, &path).map(Option::unwrap_or_default);
                own.extend(panel.ask(&path, &Routes::between(&text(from)?, &text(to)?)));
            }
            concerns.extend(merged(own));
        }
        Ok(concerns)
    }

    /// The strictest tier that a change to this file, named from the root, falls under.
    pub fn path_action(&self, path: &Path) -> Option<Action> {
        let strictest = |concerns: Vec<Concern>| concerns.iter().map(|it| it.action).max();
        self.concerns_of(path).map_or(Some(Action::Ask), strictest)
    }

    fn concerns_of(&self, path: &Path) -> Result<Vec<Concern>> {
        let subject = Subject::new(path.to_owned(), &self.root().join(path));
        let mut concerns = Vec::new();
        for source in self.all_sources() {
            concerns.extend(names::path(source, &subject)?.map(|(_, concern)| concern));
        }
        concerns.extend(guard::tracked(path).filter(|_| self.is_guarded()));
        Ok(concerns)
    }
}

/// Of those with the same finding, the strictest stays, with the evidence of all.
fn merged(mut concerns: Vec<Concern>) -> Vec<Concern> {
    concerns.sort_by_key(|it| std::cmp::Reverse(it.action));
    let mut kept: Vec<Concern> = Vec::new();
    for concern in concerns {
        match kept.iter_mut().find(|it| it.finding == concern.finding) {
            Some(first) => first.evidence.extend(concern.evidence),
            None => kept.push(concern),
        }
    }
    kept
}

impl Concern {
    pub(super) fn edit(action: Action, path: &Path, reason: &str, evidence: Vec<String>) -> Self {
        let finding = format!("edit {}", path.display());
        Self { action, finding, path: path.to_owned(), reason: reason.to_owned(), evidence }
    }
}
