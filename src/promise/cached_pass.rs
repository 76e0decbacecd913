//! Answers for an unchanged checkout after one scan of it: no snapshot, probe, YAML or note.
//!
//! It has no rule of its own. It keeps an answer only if the rule for reuse gave a pass for every
//! verifier, and repeats it only while all that the rule looks at is the same.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::report::Summary;
use super::{PromiseFile, PromiseOutcome, PromiseReport};
use crate::base::error::Result;
use crate::base::{files, state};
use crate::config::Grants;
use crate::git::{CheckoutState, Repo};
use crate::languages::checks::Check;
use crate::record::EVIDENCE_NOTES;
use crate::replay::sandbox::{self};
use crate::replay::{Fingerprint, Host, Surroundings};

pub struct CachedPass<'a> {
    repo: &'a Repo,
    file: &'a PromiseFile,
    grants: &'a Grants,
    checkout_digest: String,
}

#[derive(Serialize, Deserialize)]
struct Answer {
    checkout_digest: String,
    /// Of all else, with the `host` and the `tools` as they were.
    conditions: String,
    host: Host,
    tools: Vec<PathBuf>,
    summary: Summary,
    verifiers: usize,
}

impl<'a> CachedPass<'a> {
    /// Scans the checkout, so it must come before the snapshot. `None` if a scan cannot vouch for
    /// all of it.
    pub fn scan(repo: &'a Repo, file: &'a PromiseFile, grants: &'a Grants) -> Result<Option<Self>> {
        let digest = repo.checkout_digest()?;
        Ok(digest.map(|checkout_digest| Self { repo, file, grants, checkout_digest }))
    }

    /// The report has no nodes.
    pub fn recall(&self) -> Option<PromiseReport> {
        let answer: Answer = files::json_if_readable(&state::CACHED_PASS.path(self.repo))?;
        if answer.checkout_digest != self.checkout_digest {
            return None;
        }
        let surroundings = Surroundings::now(answer.host, self.repo, self.grants).ok()?;
        if answer.conditions != self.conditions(&surroundings, answer.tools).ok()? {
            return None;
        }
        Some(PromiseReport { summary: answer.summary, nodes: Vec::new(), reused: answer.verifiers })
    }

    /// For a report on all promises, on this snapshot.
    pub fn keep(self, report: &PromiseReport, checkout: &CheckoutState) -> Result<()> {
        let repo = self.repo;
        let outcomes: Vec<_> = report.nodes.iter().flat_map(|node| &node.verifiers).collect();
        if report.summary.verdict != PromiseOutcome::Pass
            || !outcomes.iter().all(|outcome| outcome.is_reusable)
            // No later run is in the same conditions.
            || !self.grants.ports.is_empty()
            // Passes are not compared with the past then, and so hold only for now.
            || repo.is_bisecting()
            || repo.checkout_digest()?.as_ref() != Some(&self.checkout_digest)
            || repo.overlooks_files()?
        {
            return Ok(());
        }
        let surroundings = Surroundings::of(repo, checkout, self.grants)?;
        let checks = outcomes.iter().map(|outcome| Check::given(&outcome.run, repo.env()));
        let tools = checks.flat_map(|check| surroundings.tools_of(&check, repo.env()));
        let tools = Vec::from_iter(BTreeSet::from_iter(tools));
        let answer = Answer {
            conditions: self.conditions(&surroundings, tools.clone())?,
            checkout_digest: self.checkout_digest,
            host: surroundings.host,
            tools,
            summary: report.summary.clone(),
            verifiers: outcomes.len(),
        };
        // JSON cannot hold a path that is not Unicode. Such a checkout takes the long way.
        let Ok(json) = serde_json::to_vec(&answer) else { return Ok(()) };
        files::replace(&state::CACHED_PASS.path(repo), &json)
    }

    fn conditions(&self, surroundings: &Surroundings, tools: Vec<PathBuf>) -> Result<String> {
        let env = self.repo.env();
        let mut fingerprint = Fingerprint::default();
        // The tasks, and their conditions.
        fingerprint.add(&self.file.text);
        fingerprint.add(&self.file.base);
        fingerprint.add(surroundings.digest_with(tools));
        fingerprint.add_list(env.var(sandbox::CHOICE_VARIABLE));
        // The records, and what reads them.
        fingerprint.add_list(self.repo.target_of(EVIDENCE_NOTES)?.map(String::from));
        fingerprint.add_files([state::SEAL_KEY.path(env), env.executable.clone()]);
        Ok(fingerprint.digest())
    }
}
