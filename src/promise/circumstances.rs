//! Whether a pass that this clone made still speaks for it as it is now.

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};

use super::Verifier;
use crate::base::error::Result;
use crate::base::text;
use crate::config::Config;
use crate::git::{CheckoutState, Repo};
use crate::languages::checks::Check;
use crate::replay::Surroundings;

/// Where a verifier ran, and among what. Both are digests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    clone: String,
    /// The variables, tools, installed packages and ignored files.
    host: String,
}

pub struct Circumstances<'a> {
    repo: &'a Repo,
    checkout: Option<&'a CheckoutState>,
    surroundings: OnceCell<Option<Surroundings>>,
}

impl<'a> Circumstances<'a> {
    /// Without a `checkout`, it takes a snapshot if it comes to need one.
    pub fn new(repo: &'a Repo, checkout: Option<&'a CheckoutState>) -> Self {
        Self { repo, checkout, surroundings: OnceCell::new() }
    }

    /// `None` for a verifier that looks at the world outside, of which we know nothing.
    pub(super) fn stamp(&self, verifier: &Verifier) -> Option<Stamp> {
        if verifier.scope.needs_trust() {
            return None;
        }
        let env = self.repo.env();
        let surroundings = self.surroundings.get_or_init(|| self.look().ok()).as_ref()?;
        let host = text::digest(surroundings.digest_for(&Check::given(&verifier.run, env), env));
        Some(Stamp { clone: self.clone_digest(), host })
    }

    /// Another clone's pass is never in our conditions, and counts by its seal or its signature.
    pub(super) fn have_changed(&self, since: &Stamp, verifier: &Verifier) -> bool {
        since.clone == self.clone_digest() && self.stamp(verifier).is_some_and(|now| now != *since)
    }

    /// Every job of a CI service has its clone at one path, so the folder's age counts too.
    fn clone_digest(&self) -> String {
        let folder = self.repo.common_dir();
        let made = folder.metadata().and_then(|it| it.created()).ok();
        text::digest(format!("{:?} {made:?}", folder.canonicalize().ok()))
    }

    /// By the clone's own settings, whichever policy the asking command goes by.
    fn look(&self) -> Result<Surroundings> {
        let settings = Config::of_repo(self.repo).settings;
        let checkout = match self.checkout {
            Some(checkout) => checkout,
            None => &self.repo.snapshot_without(&settings.exclusions())?,
        };
        Surroundings::of(self.repo, checkout, &settings.grants)
    }
}
