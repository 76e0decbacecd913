//! Decides what a question needs run, and puts the verdict together.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use super::diff::Diff;
use super::inquiry::{Admission, Finding, Inquiry};
use super::judge::{self, Case};
use super::tampering::{self, Comparison};
use super::{
    CoverageSource, Failure, OnBase, Question, Signal, Verdict, coverage, edits, promises,
};
use crate::config::{self, Settings};
use crate::error::{Error, Result};
use crate::evidence::{self, Check, Preparation, Purpose, Suites};
use crate::forge::Ci;
use crate::git::{Oid, Snapshot};
use crate::message::{Claim, Kind};
use crate::process::Cancelled;
use crate::record::Store;
use crate::source::{self, Role};
use crate::{files, text};

const POLICY: &str = ".gitvow/policy.json";
/// Starts of the names of files that say how strict a linter or type checker is.
const TOOL_SETTINGS: &str = "ruff.toml .ruff.toml .flake8 mypy.ini .mypy.ini pyrightconfig .pylintrc pyproject.toml \
    setup.cfg tsconfig .eslintrc .eslintignore eslint.config. biome.json clippy.toml .clippy.toml .golangci";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Run nothing; use passes that are on record.
    Recall,
    Run,
    /// Run even what has passed before.
    Rerun,
}

pub struct Verifier<'a> {
    pub store: Store<'a>,
    pub settings: &'a Settings,
    pub checkout: &'a Snapshot,
    /// In place of the configured or detected ones.
    pub test_commands: &'a [String],
    /// How to build a clean environment, in place of the checkout's own.
    pub preparation: Option<&'a Preparation>,
    pub ci: Option<&'a Ci>,
    pub timeout: Duration,
    pub effort: Effort,
    /// Whether to look for regressions that no claim is about.
    pub thorough: bool,
    pub coverage: Option<CoverageSource<'a>>,
    pub cancelled: Cancelled<'a>,
    /// Told what is about to run.
    pub progress: &'a dyn Fn(&str),
}

impl Verifier<'_> {
    /// Also keeps the verdict, as evidence on its tree and as this worktree's latest.
    pub fn verify(&self, question: &Question) -> Result<Verdict> {
        let (repo, claims) = (self.store.repo, &question.reading.claims);
        let diff =
            question.base.tree.map(|base| Diff::between(repo, base, question.tree)).transpose()?;
        let admission = Admission::new();
        let mut inquiry = Inquiry::new(self, question, &admission);
        let mut verdict = Verdict::blank(question);

        let about =
            |purpose| claims.iter().filter(move |claim| judge::purpose_of(claim) == Some(purpose));
        let may_regress = diff
            .iter()
            .flat_map(|it| &it.paths)
            .any(|path| !matches!(source::role(path), Role::Docs | Role::Ci));
        let tests_claimed = about(Purpose::Test).next().is_some();
        let needs_tests = tests_claimed || (self.thorough && may_regress);
        let Suites { checks, left_out } =
            if needs_tests { self.test_suites(question.tree)? } else { Suites::default() };
        let tests: Vec<_> =
            checks.into_iter().map(|it| inquiry.examine(question.tree, it, "head")).collect();

        let mut comparison = Comparison::default();
        if let Some(diff) = &diff {
            if needs_tests {
                let try_new_tests =
                    self.thorough || claims.iter().any(|it| it.kind == Kind::TestsAdded);
                comparison = tampering::compare(&mut inquiry, diff, &tests, try_new_tests)?;
            }
            verdict.signals.extend(edits::signals(diff, &comparison.discerning));
            verdict.tests = edits::changed_tests(diff);
            if let Some(source) = self.coverage {
                verdict.coverage = coverage::of_change(source, &mut inquiry, diff, &tests)?;
            }
        }
        if self.coverage.is_some() && verdict.coverage.is_none() {
            verdict.signals.push(Signal::note(
                "no_coverage",
                "no run measured coverage; docs/runners.md lists what each runner needs",
            ));
        }
        if tests_claimed {
            verdict.signals.extend(question.conduct.signals.iter().cloned());
        } else {
            verdict.signals.extend(unfinished(&tests, self.effort));
        }

        let mut findings = BTreeMap::from([(Purpose::Test, tests)]);
        for purpose in [Purpose::Build, Purpose::Lint, Purpose::Types] {
            let checks = self.tools(purpose, question.tree, about(purpose).collect())?;
            let examined: Vec<_> =
                checks.into_iter().map(|it| inquiry.examine(question.tree, it, "head")).collect();
            if let Some(diff) = diff.as_ref().filter(|_| purpose != Purpose::Build) {
                verdict.signals.extend(lowered_gates(&mut inquiry, diff, &examined)?);
            }
            findings.insert(purpose, examined);
        }
        let promises::Review { broken, signals } = promises::review(self, question)?;
        verdict.promises = broken;
        verdict.signals.extend(signals);
        if (self.cancelled)() {
            return Err(Error::new("the replay was interrupted"));
        }

        let case = Case {
            env: repo.env(),
            diff: diff.as_ref(),
            findings: &findings,
            left_out: &left_out,
            ci: self.ci.filter(|ci| ci.tree == Some(question.tree)),
            added_tests: comparison.added.as_deref(),
        };
        verdict.claims = claims.iter().map(|claim| case.judge(claim)).collect::<Result<_>>()?;
        verdict.failures = findings.into_values().flatten().flat_map(|it| it.failures).collect();
        verdict
            .signals
            .extend(verdict.failures.iter().filter_map(Failure::signal).chain(comparison.signals));
        verdict.failures.extend(comparison.failures);
        verdict.signals.extend(self.ci.and_then(|ci| judge::ci_signal(ci, question.tree)));
        verdict.ci = self.ci.cloned();
        verdict.runs = inquiry.runs;
        verdict.conclude();
        verdict.keep(self.store)
    }

    /// As that tree would have them run.
    pub(super) fn test_suites(&self, tree: Oid) -> Result<Suites> {
        let configured = Vec::from_iter(self.configured(Purpose::Test, tree)?);
        let given = if self.test_commands.is_empty() { &configured } else { self.test_commands };
        if given.is_empty() {
            return evidence::detect(self.store.repo, tree, self.checkout);
        }
        let checks = given.iter().map(|it| Check::given(it, self.store.repo.env())).collect();
        Ok(Suites { checks, left_out: Vec::new() })
    }

    /// Whether a person wrote this test command, so that we cannot tell what it does.
    pub(super) fn is_given(&self, check: &Check) -> bool {
        self.test_commands
            .iter()
            .chain(self.settings.commands.get("test"))
            .any(|it| it.trim() == check.command)
    }

    fn tools(&self, purpose: Purpose, tree: Oid, claims: Vec<&Claim>) -> Result<Vec<Check>> {
        if claims.is_empty() {
            return Ok(Vec::new());
        }
        if let Some(command) = self.configured(purpose, tree)? {
            return Ok(vec![Check::given(&command, self.store.repo.env())]);
        }
        let all = evidence::detect_for(purpose, self.store.repo, tree, self.checkout)?;
        let chosen: Vec<_> =
            claims.iter().flat_map(|claim| judge::chosen_checks(claim, all.iter())).collect();
        Ok(all
            .iter()
            .filter(|check| chosen.iter().any(|it| std::ptr::eq(*it, *check)))
            .cloned()
            .collect())
    }

    /// A change that edits the repository's command must not thereby change the base's.
    fn configured(&self, purpose: Purpose, tree: Oid) -> Result<Option<String>> {
        let name = text::label(purpose);
        let in_tree = |tree| -> Result<_> {
            let policy = self.store.repo.read_file(tree, Path::new(POLICY))?;
            Ok(policy.and_then(|text| config::commands_in(&text).remove(&name)))
        };
        let (own, current) = (in_tree(tree)?, in_tree(self.checkout.tree)?);
        Ok(if own == current { self.settings.commands.get(&name).cloned() } else { own })
    }
}

/// Runs that no claim speaks for, and that came to nothing.
fn unfinished(tests: &[Finding], effort: Effort) -> impl Iterator<Item = Signal> {
    let weigh = if effort == Effort::Recall { Signal::note } else { Signal::doubt };
    let obstacles = tests.iter().filter_map(|it| judge::obstacle(it, 1));
    obstacles.map(move |why: String| weigh("not_replayed", why))
}

/// Checks that pass only because the change also relaxed their settings.
fn lowered_gates(inquiry: &mut Inquiry, diff: &Diff, findings: &[Finding]) -> Result<Vec<Signal>> {
    let mut signals = Vec::new();
    for Finding { check, .. } in
        findings.iter().filter(|it| it.failures.is_empty() && it.run.is_ok())
    {
        let tree = diff.restoring(|path| {
            TOOL_SETTINGS.split_whitespace().any(|it| files::name(path).starts_with(it))
        })?;
        let strict =
            (tree != diff.head.id).then(|| inquiry.examine(tree, check.clone(), "old settings"));
        if strict.is_some_and(|it| {
            it.failures.iter().any(|it| it.is_certain() && it.on_base == OnBase::Passes)
        }) {
            let why = format!(
                "`{}` fails with the base's settings, which the change relaxes",
                check.as_typed()
            );
            signals.push(Signal::review("lowered_gate", why));
        }
    }
    Ok(signals)
}
