//! Where each verifier may run, by its scope and by what the user has allowed.

use std::cell::OnceCell;
use std::path::Path;
use std::time::Duration;

use super::{Promises, RepoContext, Verifier, VerifierScope};
use crate::base::env::Env;
use crate::base::error::Result;
use crate::config::trust;
use crate::languages::checks::Check;
use crate::replay::sandbox::{Protection, Sandbox};
use crate::replay::{self, Conditions, RunSite, Subject, Task};

const NO_SANDBOX: &str = "to run it outside the sandbox, pass --no-sandbox";
const NOT_TRUSTED: &str =
    "it would run outside the sandbox, and is not trusted; pass --trust, or run: git vow trust";

/// A verifier that may run, as a task for the engine.
pub struct VerifierTask<'a> {
    pub verifier: &'a Verifier,
    /// What its outcomes are recorded under.
    pub key: String,
    pub task: Task,
    pub site: RunSite<'a>,
}

impl<'a> VerifierTask<'a> {
    /// Where it runs, if it may be run on other trees too. One that reaches outside may not.
    pub fn copy(&self) -> Option<(Subject<'a>, &'a Sandbox<'a>)> {
        match self.site {
            RunSite::Copy(subject, sandbox) if !self.verifier.scope.needs_trust() => {
                Some((subject, sandbox))
            }
            _ => None,
        }
    }
}

/// What the user allows for one invocation.
#[derive(Clone, Copy, Default)]
pub struct Allowed {
    /// As if the repository were trusted.
    pub trust: bool,
    pub no_sandbox: bool,
}

/// The sandbox is probed, and trust looked up, only once some verifier needs it.
pub struct Sites<'a> {
    promises: &'a Promises,
    env: &'a Env,
    repo: Option<RepoContext<'a>>,
    allowed: Allowed,
    is_trusted: OnceCell<bool>,
    no_sandbox: Sandbox<'a>,
    sandbox: OnceCell<Result<(Sandbox<'a>, Conditions)>>,
    suites: OnceCell<Vec<Check>>,
}

impl<'a> Sites<'a> {
    pub fn new(
        promises: &'a Promises,
        env: &'a Env,
        repo: Option<RepoContext<'a>>,
        allowed: Allowed,
    ) -> Self {
        Self {
            promises,
            env,
            repo,
            allowed,
            is_trusted: OnceCell::new(),
            no_sandbox: Sandbox::none(env),
            sandbox: OnceCell::new(),
            suites: OnceCell::new(),
        }
    }

    /// Or why it may not run.
    pub fn job<'s>(&'s self, verifier: &'s Verifier) -> Result<VerifierTask<'s>, String> {
        let folder = self.promises.folder_of(verifier);
        let (site, conditions) = self.site(verifier.scope, &folder)?;
        let mut check =
            Check::given(&verifier.run, self.env).within(folder.to_string_lossy().into());
        // Outside the sandbox, a repository's variables could run anything.
        if conditions.is_some() {
            check = check.among(self.suites());
        }
        let conditions = match conditions {
            Some(shared) if verifier.scope == VerifierScope::Repo => {
                Some(shared.digest_for(&check, self.env))
            }
            _ => None,
        };
        let timeout = Duration::from_secs(verifier.timeout);
        let task = Task { check, timeout, stderr_apart: true, conditions };
        Ok(VerifierTask { verifier, key: self.promises.key_of(verifier), task, site })
    }

    /// Those of the sandbox, if any job is in it.
    pub fn protections(&self) -> &[Protection] {
        match self.sandbox.get() {
            Some(Ok((sandbox, _))) => &sandbox.protections,
            _ => &[],
        }
    }

    /// Only in the sandbox do we know the conditions: outside, a command can depend on anything.
    fn site(
        &self,
        scope: VerifierScope,
        folder: &Path,
    ) -> Result<(RunSite<'_>, Option<&Conditions>), String> {
        if scope.needs_trust() && !self.is_trusted() {
            return Err(NOT_TRUSTED.into());
        }
        let may_leave_sandbox = scope.needs_trust() || self.allowed.no_sandbox;
        let in_place = RunSite::InPlace(&self.promises.root, self.env);
        let repo = match self.repo {
            Some(repo) if folder.is_relative() => repo,
            _ if may_leave_sandbox => return Ok((in_place, None)),
            _ => return Err(format!("its folder is not inside the repository; {NO_SANDBOX}")),
        };
        if scope.needs_trust() && repo.is_checkout {
            return Ok((in_place, None));
        }
        if may_leave_sandbox {
            return Ok((RunSite::Copy(repo.subject, &self.no_sandbox), None));
        }
        match self.sandbox.get_or_init(|| self.admit(repo)) {
            Ok((sandbox, conditions)) => {
                Ok((RunSite::Copy(repo.subject, sandbox), Some(conditions)))
            }
            Err(error) => Err(format!("{error}; {NO_SANDBOX}")),
        }
    }

    /// As the project declares them. A tree that cannot be read fails its verifiers anyway.
    fn suites(&self) -> &[Check] {
        self.suites.get_or_init(|| {
            let Some(RepoContext { subject, .. }) = self.repo else { return Vec::new() };
            replay::detect(subject.repo, subject.tree, subject.checkout).unwrap_or_default().checks
        })
    }

    fn is_trusted(&self) -> bool {
        let look_up = || {
            let digest = trust::digest(&self.promises.needing_trust());
            trust::is_trusted(self.env, &self.promises.root, trust::PROMISES, &digest)
        };
        self.allowed.trust || (self.repo.is_some() && *self.is_trusted.get_or_init(look_up))
    }

    fn admit(&self, context: RepoContext<'a>) -> Result<(Sandbox<'a>, Conditions)> {
        let Subject { repo, checkout, .. } = context.subject;
        let sandbox = Sandbox::admit(self.env, context.grants)?;
        let conditions = Conditions::of(repo, checkout, &sandbox, None)?;
        Ok((sandbox, conditions))
    }
}
