use std::path::{Path, PathBuf};
use std::time::Duration;

use super::options::ci::CiOptions;
use super::options::documents::Documents;
use super::options::message::{Message, MessageOptions};
use super::options::repository::RepositoryOption;
use super::options::reproduce::SetupOptions;
use crate::agents::{self, Agent};
use crate::base::env::Env;
use crate::base::error::{Error, Result};
use crate::base::{paths, process};
use crate::cli::report::verdict::VerdictReport;
use crate::cli::ui;
use crate::config::Config;
use crate::findings;
use crate::languages::named_python;
use crate::record::own_seal;
use crate::session::{Ledger, Session};
use crate::verify::{
    self, Base, CoverageSource, Effort, Question, SessionTests, Verification, Waiting, background,
    claims,
};

/// Check a message's claims by replaying the tests in a sandbox
///
/// The message comes from stdin or a file. With neither, it is the agent's last turn if the work
/// tree is still as that turn left it, and otherwise the message of HEAD.
///
/// Exits with 0 for no contradiction found, 1 for review required, 2 for insufficient evidence,
/// and 3 for an error.
#[derive(clap::Args)]
#[command(after_long_help = "Example:\n  echo \"All tests pass\" | git vow verify")]
pub struct Args {
    #[command(flatten)]
    message: MessageOptions,
    #[command(flatten)]
    repository: RepositoryOption,
    /// Measure the change against this commit
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Run this shell line at the repository's root in place of the detected tests; may be repeated.
    /// {py} in it stands for the Python
    #[arg(long, value_name = "COMMAND", value_parser = not_blank)]
    test_cmd: Vec<String>,
    /// Run Python's tests with this interpreter, in place of the project's own
    #[arg(long, value_name = "PROGRAM")]
    python: Option<PathBuf>,
    /// Run the tests even if no claim needs them and only docs changed
    #[arg(long, conflicts_with = "no_run")]
    run_tests: bool,
    /// What a failing test that the base lacks leads to
    #[arg(long, value_name = "HOW", default_value = "unknown")]
    new_test_failures: NewTestFailures,
    /// Stop a run after this long
    #[arg(long, value_name = "SECONDS", default_value_t = verify::DEFAULT_TIMEOUT_SECONDS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    test_timeout: u64,
    /// Run nothing; use only passes that are on record for this tree
    #[arg(long, conflicts_with = "fresh")]
    no_run: bool,
    /// Run the tests even if they have passed on this tree before
    #[arg(long)]
    fresh: bool,
    /// Show which changed lines no test ran, measured in a further run or read from an lcov or
    /// Cobertura file
    #[arg(long, value_name = "FILE")]
    changed_coverage: Option<Option<PathBuf>>,
    /// Take parts of the change out, one at a time, and show those that no test notices
    #[arg(long, conflicts_with = "no_run")]
    probe: bool,
    #[command(flatten)]
    environment: SetupOptions,
    /// Also report coverage, the captured environment, the set-up, and what the session left
    /// undeclared
    #[arg(long)]
    evidence_pack: bool,
    #[command(flatten)]
    ci: CiOptions,
    #[command(flatten)]
    documents: Documents,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum NewTestFailures {
    /// It contradicts a claim only if something shows that the code is to blame
    Unknown,
    /// It asks for review, with or without a claim, and even if the sandbox may be to blame
    Review,
}

impl Args {
    pub fn run(self, env: &Env) -> Result<u8> {
        let env = &match &self.python {
            Some(program) => named_python::name(program, env)?,
            None => env.clone(),
        };
        let repo = self.repository.open(env)?.even_if_read_only()?;
        let root = repo.work_tree()?;
        let message = self.message.read()?;
        let config = Config::load(env, Some(root));
        let settings = config.checked_settings()?;
        if agents::inherited_session(env).is_none() {
            // Before the snapshot, which would write every file of a repository with no commits.
            repo.resolve("HEAD")?;
        }
        let checkout = repo.snapshot_without(&settings.exclusions())?;
        let usual = Verification::new(&repo, &config, &checkout)?;
        let question = self.question(message, &usual)?;
        let ci = self.ci.read(&repo)?;
        let plan = self.environment.plan(&repo, checkout.tree)?;
        if plan.preparation.is_some() && self.python.is_some() {
            return Err(Error::new(
                "--python does not go with a clean environment, which has its own",
            )
            .hint("leave out --python, or else --setup auto, --recipe or --from-capsule"));
        }
        let given: Vec<_> =
            self.test_cmd.iter().map(|it| named_python::filled_in(it, env)).collect();

        let interrupted = process::interruption()?;
        let verification = Verification {
            test_commands: plan.test_commands(&given),
            always_tests: self.run_tests,
            reviews_new_failures: self.new_test_failures == NewTestFailures::Review,
            preparation: plan.preparation.as_ref(),
            ci: ci.as_ref(),
            timeout: Duration::from_secs(self.test_timeout),
            effort: self.effort(),
            waiting: Waiting::Person,
            coverage: self.coverage(),
            probes: self.probe,
            cancelled: &interrupted,
            progress: &ui::progress,
            ..usual
        };
        if let Some(look) = verification.first_look(&question)? {
            ui::aside(&format!("{}; the whole suite follows", look.regression.why));
        }
        let verdict = findings::verify(&verification, &question)?.verdict;
        let pack = if self.evidence_pack {
            Some(plan.pack(verification.store, checkout.tree, self.message.session.as_deref())?)
        } else {
            None
        };
        let report = VerdictReport {
            verdict,
            pack,
            stale: false,
            running: false,
            seal: own_seal(env),
            is_fresh: true,
        };
        self.documents.report(&repo, &config, &report, self.json, VerdictReport::page)?;
        Ok(report.verdict.status.exit_code())
    }

    fn effort(&self) -> Effort {
        if self.no_run {
            Effort::Recall
        } else if self.fresh {
            Effort::Rerun
        } else {
            Effort::Run
        }
    }

    fn coverage(&self) -> Option<CoverageSource<'_>> {
        match &self.changed_coverage {
            Some(Some(file)) => Some(CoverageSource::File(file)),
            Some(None) => Some(CoverageSource::Run),
            None => self.evidence_pack.then_some(CoverageSource::Run),
        }
    }

    fn question(&self, message: Option<Message>, verification: &Verification) -> Result<Question> {
        let repo = verification.store.repo;
        let base = match &self.base {
            Some(revision) => Some(Base::named(repo, revision)?),
            None => None,
        };
        let last_turn = background::question_about(repo, verification.checkout.tree);
        let last_session = last_turn.as_ref().and_then(|turn| turn.session.clone());
        let is_of_head = message.is_none();
        let Message { text, source } = match (message, last_turn) {
            (Some(message), _) => message,
            (None, Some(turn)) => return Ok(Question { base: base.unwrap_or(turn.base), ..turn }),
            (None, None) => Message::of_head(repo)?,
        };
        let session = self.session(last_session, repo.env())?;
        let reading = claims::read(&text);
        let mut question = Question::new(verification, reading, &source, session.as_ref(), base)?;
        if is_of_head {
            question.message_of = question.head;
        }
        if let Some(transcript) = &self.message.session
            && !session.is_some_and(|session| has_transcript(&session, transcript))
        {
            let activity = Agent::of_transcript(transcript)?.read_activity(transcript)?;
            question.session_tests = SessionTests::of_activity(&activity, repo.env());
        }
        Ok(question)
    }

    /// The one that this command runs in. Or else the one whose last turn left the work tree as it
    /// is, if `--session` names its transcript.
    fn session(&self, left_the_tree: Option<String>, env: &Env) -> Result<Option<Session>> {
        if let Some(id) = agents::inherited_session(env) {
            return Ledger::of(id, env).read().map(Some);
        }
        let (Some(id), Some(transcript)) = (left_the_tree, &self.message.session) else {
            return Ok(None);
        };
        // Without its ledger, the transcript still says what the session did.
        let session = Ledger::of(&id, env).read().ok();
        Ok(session.filter(|session| has_transcript(session, transcript)))
    }
}

fn has_transcript(session: &Session, file: &Path) -> bool {
    let Ok(file) = std::path::absolute(file) else { return false };
    session.transcript_path.as_ref().is_some_and(|own| paths::resolve(own) == paths::resolve(&file))
}

fn not_blank(command: &str) -> Result<String, &'static str> {
    if command.trim().is_empty() { Err("it is empty") } else { Ok(command.to_owned()) }
}
