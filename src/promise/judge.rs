//! What a run means for its verifier. A pass on record is judged as a new run is.

use std::cell::OnceCell;

use super::gutted::Backing;
use super::old_tests::{OldTests, Trial};
use super::past::Past;
use super::sites::VerifierTask;
use super::{Promises, RepoContext, VerifierOutcome, backing};
use crate::base::env::Env;
use crate::base::process::Cancelled;
use crate::redact::Redactor;
use crate::replay::sandbox::Backend;
use crate::replay::{Run, Subject};

const MAY_NEED_MORE: &str = "if it needs what the sandbox withholds, such as the network or a \
    path that verify.sandbox.read does not name, pass --no-sandbox";
const MAY_BE_MEANT: &str = "if that is meant, say so once with --accept-lost";

pub struct Judge<'a> {
    promises: &'a Promises,
    env: &'a Env,
    redactor: &'a Redactor,
    repo: Option<RepoContext<'a>>,
    /// Whether a test that backed an earlier pass may be gone.
    accept_lost: bool,
    past: OnceCell<Option<Past<'a>>>,
    old_tests: OldTests<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(
        promises: &'a Promises,
        env: &'a Env,
        redactor: &'a Redactor,
        repo: Option<RepoContext<'a>>,
        accept_lost: bool,
        cancelled: Cancelled<'a>,
    ) -> Self {
        let old_tests = OldTests::new(redactor, cancelled);
        Self { promises, env, redactor, repo, accept_lost, past: OnceCell::new(), old_tests }
    }

    /// Also takes out of the run's results what only looks like a test.
    pub fn outcome(&self, job: &VerifierTask, run: &mut Run) -> VerifierOutcome {
        let VerifierTask { verifier, task, key, .. } = job;
        let folder = self.promises.root.join(&task.check.folder);
        backing::drop_hollow_files(run, |name| {
            let Subject { repo, tree, .. } = self.repo?.subject;
            repo.read_file(tree, &self.promises.locate(&folder.join(name))).ok()?
        });
        let failed = |detail, hint| VerifierOutcome {
            hint,
            ..VerifierOutcome::failed(verifier, run, detail)
        };

        if let Some(detail) = backing::failure(run, verifier.timeout, self.redactor) {
            let may_be_withheld = run.sandbox != Backend::None
                && (backing::may_need_more(run)
                    || backing::misses_a_file(run, &self.promises.root, &self.env.home));
            return failed(detail, may_be_withheld.then_some(MAY_NEED_MORE));
        }
        let selection = &task.check.selection(self.env, |path| folder.join(path).is_dir());
        let results = run.results.as_ref();
        if let Some(detail) = results.and_then(|it| backing::missing_test(it, selection)) {
            return failed(detail, None);
        }
        let Some(past) = self.past() else { return VerifierOutcome::passed(verifier, run) };
        if let Some(detail) = results.and_then(|it| backing::lost_test(it, selection, key, past)) {
            return failed(detail, Some(MAY_BE_MEANT));
        }
        let passed = &backing::passed_tests(run.tests());
        let backing = Backing { job, selection, passed, past };
        let weakened = |detail, fails_on| VerifierOutcome {
            is_weakened: true,
            fails_on,
            ..failed(detail, Some(MAY_BE_MEANT))
        };
        if let Some(detail) = backing.gutted_or_swapped() {
            return weakened(detail, None);
        }
        match self.old_tests.trial(&backing) {
            Ok(Trial::Passed { held_to }) => {
                VerifierOutcome { held_to, ..VerifierOutcome::passed(verifier, run) }
            }
            Ok(Trial::Failed { tree, detail }) => weakened(detail, Some(tree)),
            Err(error) => {
                let detail = format!("could not run its earlier tests: {error}");
                VerifierOutcome::not_started(verifier, detail)
            }
        }
    }

    /// `None` if no test counts as lost.
    fn past(&self) -> Option<&Past<'a>> {
        let find = || {
            let context = self.repo?;
            if self.accept_lost || !context.compares_with_past() {
                return None;
            }
            let Subject { repo, tree, .. } = context.subject;
            Some(Past::before(repo, tree, repo.head().ok().flatten()))
        };
        self.past.get_or_init(find).as_ref()
    }
}
