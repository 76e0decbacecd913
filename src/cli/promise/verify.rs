use std::path::PathBuf;
use std::time::Instant;

use time::OffsetDateTime;

use super::context::{PromiseContext, base_of_change, no_repository};
use super::options::positive;
use crate::base::error::{Context as _, Error, Result};
use crate::base::{env, files, process};
use crate::cli::report::promise::{json, junit, verification};
use crate::cli::ui;
use crate::cli::ui::meter::Meter;
use crate::config::Grants;
use crate::git::{Commit, Oid};
use crate::promise::{
    self, Affected, Allowed, CachedPass, Choice, Dependencies, PromiseFile, PromiseReport,
    PromiseVerification, Promises, RepoContext, Shard,
};
use crate::replay::Subject;

/// Run the verifiers, and roll their results up the tree
///
/// Those of scope repo and artifact run in the sandbox, on a copy of the tree. The others run
/// outside it, and only in a trusted repository.
///
/// Exits with 1 if a blocking verifier fails.
#[derive(clap::Args)]
#[command(after_long_help = "Examples:
  git promise verify --changed
  git bisect run git promise verify 'half to even'")]
pub struct Args {
    /// Only this promise and those beneath it
    #[arg(value_name = "REF")]
    promise: Option<String>,
    /// Check this commit, and leave the checkout alone
    #[arg(long, value_name = "REV")]
    rev: Option<String>,
    /// Run only what the current change can affect
    #[arg(long)]
    changed: bool,
    /// Run only the Ith of N parts, counting from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run verifiers even if they have passed on this tree before
    #[arg(long)]
    fresh: bool,
    /// This once, run the verifiers of scope repo and artifact outside the sandbox
    #[arg(long)]
    no_sandbox: bool,
    /// This once, run the verifiers of the other scopes as if the repository were trusted
    #[arg(long)]
    trust: bool,
    /// Accept that tests which backed an earlier pass are gone
    #[arg(long)]
    accept_lost: bool,
    /// Which failures exit with 1
    #[arg(long, value_name = "WHICH", default_value = "blocking")]
    fail_on: FailOn,
    /// How many verifiers run at once [default: twice the cores, 8 at most]
    #[arg(long, value_name = "N", value_parser = positive::<usize>)]
    workers: Option<usize>,
    /// Also write JUnit XML to this file
    #[arg(long, value_name = "PATH")]
    junit: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// With --json: every promise and verifier, and not only the failures
    #[arg(long, requires = "json")]
    full: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum FailOn {
    Blocking,
    Any,
}

/// A report, and what it is about.
struct Answer {
    report: PromiseReport,
    root: Option<String>,
    tree: Option<Oid>,
    why_skipped: Vec<String>,
}

impl Args {
    pub(super) fn run(self, context: &PromiseContext) -> Result<u8> {
        let started = Instant::now();
        let started_at = env::now();
        let commit = match &self.rev {
            Some(rev) => Some(context.repo.ok_or_else(|| no_repository("--rev"))?.resolve(rev)?),
            None => None,
        };
        let file = match &commit {
            Some(commit) => file_for(commit, context)?,
            None => context.file()?,
        };
        let grants = &context.config().checked_settings()?.grants;

        let cached_pass = match context.repo {
            Some(repo) if self.is_plain() => CachedPass::scan(repo, &file, grants)?,
            _ => None,
        };
        let answer = match cached_pass.as_ref().and_then(CachedPass::recall) {
            Some(report) => Answer { report, root: None, tree: None, why_skipped: Vec::new() },
            None => self.verify(context, &file, commit, grants, cached_pass)?,
        };
        self.print(&answer, started_at)?;
        if let Some(path) = &self.junit {
            let path = context.env.cwd.join(path);
            let xml = junit::render(&answer.report, started_at, started.elapsed())?;
            files::create_parent(&path)?;
            std::fs::write(&path, xml).writing(&path)?;
        }
        Ok(answer.report.summary.exit)
    }

    /// Whether it asks only if all promises hold on the checkout, in the usual way.
    fn is_plain(&self) -> bool {
        let narrows =
            self.promise.is_some() || self.rev.is_some() || self.changed || self.shard.is_some();
        !(narrows || self.fresh || self.no_sandbox || self.full || self.junit.is_some())
    }

    fn verify(
        &self,
        context: &PromiseContext,
        file: &PromiseFile,
        commit: Option<Commit>,
        grants: &Grants,
        cached_pass: Option<CachedPass>,
    ) -> Result<Answer> {
        let promises = &file.sound_promises()?;
        if promises.all.is_empty() {
            return Err(Error::new(format!("{} holds no promises", promises.name))
                .hint("make one with: git promise add TITLE"));
        }
        let top = self.promise.as_ref().map(|reference| promises.find(reference)).transpose()?;
        let checkout = context.checkout()?;
        let subject = checkout.as_ref().map(|(repo, checkout)| {
            let tree = commit.as_ref().map_or(checkout.tree, |commit| commit.tree);
            Subject { repo, checkout, tree }
        });
        let is_checkout = commit.is_none();

        let indices = promises.subtree(top);
        let mut choices = Choice::all(promises, &indices, self.shard);
        let mut why_skipped = Vec::new();
        if self.shard.is_some() {
            why_skipped.push("left to other shards".to_owned());
        }
        if self.changed {
            let subject = subject.ok_or_else(|| no_repository("--changed"))?;
            why_skipped.push(keep_affected(&mut choices, promises, subject, commit)?);
        }

        let meter = Meter::new(context.env);
        let verification = PromiseVerification {
            promises,
            env: context.env,
            redactor: context.config().redactor()?,
            repo: subject.map(|subject| RepoContext { subject, grants, is_checkout }),
            allowed: Allowed { trust: self.trust, no_sandbox: self.no_sandbox },
            fresh: self.fresh,
            enough_failures: None,
            accept_lost: self.accept_lost,
            workers: self.workers.unwrap_or_else(promise::default_workers),
            cancelled: &process::interruption()?,
            progress: &|progress| meter.show(progress.done, progress.failed, progress.total),
        };
        let outcomes = verification.run_wanted(&choices)?;
        let report = PromiseReport::of(promises, &indices, outcomes, self.fail_on == FailOn::Any);
        if let (Some(cached_pass), Some(subject)) = (cached_pass, subject) {
            cached_pass.keep(&report, subject.checkout)?;
        }
        Ok(Answer {
            report,
            root: top.map(|index| promises.all[index].id.clone()),
            tree: subject.map(|subject| subject.tree),
            why_skipped,
        })
    }

    fn print(&self, answer: &Answer, started_at: OffsetDateTime) -> Result<()> {
        let Answer { report, root, tree, why_skipped } = answer;
        if self.full {
            ui::json(&json::full(report, root.as_deref(), *tree, started_at))
        } else if self.json {
            ui::json(&json::brief(report))
        } else {
            ui::show(&verification(report, &why_skipped.join(", or ")))
        }
    }
}

/// A commit is held to its own promises; one from before there were any, to today's.
fn file_for(commit: &Commit, context: &PromiseContext) -> Result<PromiseFile> {
    if let Some(repo) = context.repo
        && !context.is_chosen
    {
        if let Some(file) = context.location.open_in(repo, commit.tree)? {
            return Ok(file);
        }
        if let Some(file) = PromiseFile::of_tree(repo, commit.tree)? {
            return Ok(file);
        }
    }
    context.file()
}

/// Returns why the others are not checked.
fn keep_affected(
    choices: &mut [Choice],
    promises: &Promises,
    Subject { repo, checkout, tree }: Subject,
    commit: Option<Commit>,
) -> Result<String> {
    let (base, reason) = match &commit {
        Some(commit) => (repo.parent_tree(commit)?, "its parent".into()),
        None => base_of_change(repo, checkout)?,
    };
    let dependencies = Dependencies::new(promises, repo, tree, commit.or(repo.head()?))?;
    let affected = Affected::since(base, &dependencies, checkout)?;
    for choice in choices.iter_mut().filter(|choice| choice.is_wanted) {
        choice.is_wanted = affected.includes(choice.promise, choice.verifier);
    }
    Ok(format!("out of the change's reach (base: {reason})"))
}
