//! What a verdict is reached with, whether by hand, at the end of a turn or in the background.

use std::path::Path;
use std::time::Duration;

use super::ci::Ci;
use super::made::Made;
use crate::base::error::Result;
use crate::base::process::Cancelled;
use crate::config::{Config, Settings};
use crate::git::{CheckoutState, Oid, Repo};
use crate::promise::Shard;
use crate::record::Store;
use crate::replay::Preparation;

pub const DEFAULT_TIMEOUT_SECONDS: u64 = 600;

/// Made by [`Verification::new`]. The fields after `checkout` are options to lay over that.
pub struct Verification<'a> {
    pub store: Store<'a>,
    pub settings: &'a Settings,
    pub checkout: &'a CheckoutState,
    /// In place of the configured or detected ones.
    pub test_commands: &'a [String],
    /// Whether to run them even where no claim needs them and the change cannot break them.
    pub always_tests: bool,
    /// Whether a failing test that the base lacks asks for review, whatever is to blame.
    pub reviews_new_failures: bool,
    /// How to build a clean environment, in place of the checkout's own.
    pub preparation: Option<&'a Preparation>,
    pub ci: Option<&'a Ci>,
    pub timeout: Duration,
    /// Set for the end of a turn, which also takes failures from the record.
    pub budget: Option<Duration>,
    pub effort: Effort,
    pub waiting: Waiting,
    /// Set where a pull request is replayed as a whole.
    pub range: Option<RangeReplay>,
    pub coverage: Option<CoverageSource<'a>>,
    /// Whether to take parts of the change out, and see if a test notices.
    pub probes: bool,
    pub cancelled: Cancelled<'a>,
    /// Told what is about to run.
    pub progress: &'a dyn Fn(&str),
    pub made: Made,
}

#[derive(Clone, Copy, Debug)]
pub struct RangeReplay {
    /// The trees at its two ends.
    pub base: Oid,
    pub head: Oid,
    /// The share that this machine runs, or else all of it.
    pub shard: Option<Shard>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Run nothing; use passes that are on record.
    Recall,
    /// Run only the tests that are nearest to the change, however few.
    Glance,
    Run,
    /// Run even what has passed before.
    Rerun,
}

/// Who waits for the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waiting {
    /// Runs go side by side, and the new tests are always tried on the base's code.
    Person,
    AgentOrNobody,
}

#[derive(Clone, Copy, Debug)]
pub enum CoverageSource<'a> {
    /// A run of its own, since measuring can change what tests do.
    Run,
    /// An lcov or Cobertura report.
    File(&'a Path),
}

impl<'a> Verification<'a> {
    /// One that quietly runs what the change and the claims need, with the project's own commands.
    pub fn new(repo: &'a Repo, config: &'a Config, checkout: &'a CheckoutState) -> Result<Self> {
        Ok(Self {
            settings: config.checked_settings()?,
            store: Store { repo, redactor: config.redactor()? },
            checkout,
            test_commands: &[],
            always_tests: false,
            reviews_new_failures: false,
            preparation: None,
            ci: None,
            timeout: Duration::from_secs(DEFAULT_TIMEOUT_SECONDS),
            budget: None,
            effort: Effort::Run,
            waiting: Waiting::AgentOrNobody,
            range: None,
            coverage: None,
            probes: false,
            cancelled: &|| false,
            progress: &|_| (),
            made: Made::default(),
        })
    }

    /// For the end of an agent's turn, at once or in the background.
    pub fn of_turn(
        repo: &'a Repo,
        config: &'a Config,
        checkout: &'a CheckoutState,
    ) -> Result<Self> {
        let usual = Self::new(repo, config, checkout)?;
        Ok(Self { budget: Some(usual.settings.budget), ..usual })
    }
}
