//! A tree of promises, each backed by verifiers or by the promises beneath it.
//!
//! - A [`PromiseFile`] is parsed into [`Promises`], which `edit` and `yaml` change.
//! - A [`PromiseVerification`] has `replay` run each verifier at the site that `sites` chooses,
//!   and `judge` makes an [`VerifierOutcome`] of each run. A [`PromiseReport`] rolls those up the tree.
//! - `status`, `impact`, `affected` and `weakening` run nothing: they read trees and records.

mod affected;
mod backing;
mod cached_pass;
mod changes;
mod choice;
mod circumstances;
mod dependencies;
pub mod edit;
mod evidence;
mod file;
mod gutted;
pub mod impact;
mod judge;
mod model;
mod old_tests;
mod outcome;
mod past;
mod problems;
mod proposal;
mod recorded;
mod repo_context;
mod report;
mod sites;
mod status;
mod token;
mod tree;
mod verification;
mod weakening;
mod yaml;

pub use affected::Affected;
pub use cached_pass::CachedPass;
pub use choice::{Choice, Shard};
pub use circumstances::Circumstances;
pub use dependencies::Dependencies;
pub use file::{Location, PromiseFile};
pub use model::{Promise, Verifier, VerifierScope};
pub use outcome::{PromiseOutcome, VerifierOutcome};
pub use problems::check;
pub use proposal::Proposal;
pub use repo_context::RepoContext;
pub use report::{PromiseReport, PromiseResult};
pub use sites::Allowed;
pub use status::{Present, PromiseState, PromiseStatus, known_broken, results};
pub use tree::{Problem, Promises};
pub use verification::{Progress, PromiseVerification, default_workers};
pub use weakening::{Weakening, weakened};

use crate::base::error::Result;
use crate::git::Repo;

/// For agents: how to work in a repository that has promises.
pub const SKILL: &str = include_str!("skill.md");

/// The commands of the checkout's promises that would run outside the sandbox.
pub fn needing_trust(repo: &Repo) -> Result<Vec<String>> {
    let Some(file) = PromiseFile::of_checkout(repo)? else { return Ok(Vec::new()) };
    Ok(file.promises()?.needing_trust())
}
