use std::fs;
use std::rc::Rc;
use std::time::Duration;

use tempfile::TempDir;

use super::options::documents::Documents;
use super::options::range::Revisions;
use super::options::reproduce::SetupOptions;
use crate::base::env::Env;
use crate::base::error::{Context, Result};
use crate::base::{process, state, text};
use crate::cli::ui;
use crate::config::Config;
use crate::gate::Policy;
use crate::git::Repo;
use crate::promise::Shard;
use crate::pull_request::ci::{Job, Share, Typed};
use crate::verify::{self, Verification};

/// A shard's command lists the files that it leaves out.
const MAX_PROGRESS_CHARS: usize = 200;

/// Check a pull request in one step: fetch its notes, replay its whole change, and report
///
/// Uses the network to fetch the base, the notes, and the history that a shallow clone lacks. The
/// policy is the base's, and only answers in the base repository's notes count.
///
/// Exits with 0 if nothing is open, 1 for a broken test or promise or a finding that no person has
/// accepted, 2 if something could not be run or fetched, and 3 for an error.
#[derive(clap::Args)]
#[command(after_long_help = "Example:\n  git vow ci --markdown \"$GITHUB_STEP_SUMMARY\"")]
pub struct Args {
    /// The commits; a BASE alone means BASE..HEAD [default: the pull request that the CI service
    /// names, or else all since the remote's default branch]
    #[arg(value_name = "BASE..HEAD")]
    range: Option<Revisions>,
    /// Run only the Ith of N shares of the suites and promises
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run nothing; report what N shards have published
    #[arg(long, value_name = "N", conflicts_with = "shard")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    gather: Option<u16>,
    /// Push the evidence about the head to the base repository's notes
    #[arg(long)]
    publish: bool,
    /// Stop a run after this long
    #[arg(long, value_name = "SECONDS", default_value_t = verify::DEFAULT_TIMEOUT_SECONDS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    test_timeout: u64,
    #[command(flatten)]
    environment: SetupOptions,
    #[command(flatten)]
    documents: Documents,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, env: &Env) -> Result<u8> {
        let (env, _data) = with_a_writable_data_folder(env)?;
        let repo = Repo::current(&env)?.even_if_read_only()?;
        let remotes = repo.remotes()?;
        let job = Job::fetch(&repo, &remotes, self.typed())?;
        let config = Rc::new(Config::of_commit(&repo, job.range.base.tree)?);
        let policy = Policy::of_config(&repo, config.clone())?;
        let checkout = repo.snapshot_without(&config.settings.exclusions())?;
        let plan = self.environment.plan(&repo, job.range.head.tree)?;

        let interrupted = process::interruption()?;
        let verification = Verification {
            test_commands: plan.test_commands(&[]),
            preparation: plan.preparation.as_ref(),
            timeout: Duration::from_secs(self.test_timeout),
            probes: true,
            cancelled: &interrupted,
            progress: &|line| ui::progress(&text::head(line, MAX_PROGRESS_CHARS)),
            ..Verification::new(&repo, &config, &checkout)?
        };
        let report = job.run(&verification, &policy, self.share())?;
        let published = if self.publish { job.publish(&verification) } else { Ok(()) };
        self.documents.pull_request(&repo, config.redactor()?, &report, self.json)?;
        published.map(|()| report.status.exit_code())
    }

    fn typed(&self) -> Typed<'_> {
        match &self.range {
            Some(Revisions::Range { base, head }) => Typed { base: Some(base), head: Some(head) },
            Some(Revisions::Single(base)) => Typed { base: Some(base), head: None },
            None => Typed::default(),
        }
    }

    fn share(&self) -> Share {
        match (self.shard, self.gather) {
            (Some(shard), _) => Share::Shard(shard),
            (None, Some(count)) => Share::Gather(count.into()),
            (None, None) => Share::All,
        }
    }
}

/// Evidence is sealed with a key in that folder. Where there is neither a key nor room for one, as
/// in a container with no home, one serves that lasts as long as the job.
fn with_a_writable_data_folder(env: &Env) -> Result<(Env, Option<TempDir>)> {
    let probe =
        fs::create_dir_all(&env.data_dir).and_then(|()| tempfile::tempfile_in(&env.data_dir));
    if probe.is_ok() || state::SEAL_KEY.path(env).exists() {
        return Ok((env.clone(), None));
    }
    let folder = tempfile::tempdir().trying_to("make a temporary folder")?;
    Ok((Env { data_dir: folder.path().to_owned(), ..env.clone() }, Some(folder)))
}
