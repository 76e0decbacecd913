//! Answering findings: those on the card, and those that a commit left open.
//!
//! The arguments are declared here because the gate reads them out of an agent's command too.

use std::str::FromStr;

use super::desk::Desk;
use super::finding::{Finding, Stage};
use crate::config::Decisions;
use crate::error::{Error, Result};
use crate::git::{Commit, Repo};
use crate::record::decision::{self, Answer, Authority, Decision, Via};
use crate::record::{Note, Store};
use crate::{env, text};

#[derive(Debug, clap::Parser)]
pub enum Request {
    Decide(Decide),
    Revisit(Revisit),
}

/// Answer a finding on the card
///
/// The answer holds for the content that the card showed, and goes into the commit of that content.
#[derive(Debug, clap::Args)]
#[command(
    after_long_help = "Examples:\n  git vow decide 1 accept --reason 'checked the expiry'\n  \
    git vow decide all refer --to security"
)]
pub struct Decide {
    /// A number from the card, or `all`
    #[arg(value_name = "N|all")]
    finding: Which,
    #[command(flatten)]
    pub reply: Reply,
}

/// Answer a finding that a commit left open
///
/// The answer goes into that commit's note. `git vow decisions` lists what is open.
#[derive(Debug, clap::Args)]
#[command(after_long_help = "Example:\n  git vow revisit 1a2b3c4 accept --reason 'fine after all'")]
pub struct Revisit {
    /// The commit
    rev: String,
    #[command(flatten)]
    pub reply: Reply,
    /// Which of the commit's findings, if several are open
    #[arg(long, value_name = "N|all")]
    finding: Option<Which>,
}

#[derive(Debug, clap::Args)]
pub struct Reply {
    answer: Verb,
    /// Why
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Where it holds, such as a branch or `staging` [default: everywhere]
    #[arg(long)]
    scope: Option<String>,
    /// Whom to refer it to
    #[arg(long, value_name = "WHO")]
    to: Option<String>,
    /// Whose answer it is [default: git's user]
    #[arg(long, value_name = "WHO")]
    by: Option<String>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Verb {
    Accept,
    Decline,
    Refer,
}

#[derive(Clone, Copy, Debug)]
enum Which {
    All,
    Number(u32),
}

impl FromStr for Which {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        match word {
            "all" => Ok(Self::All),
            _ => word.parse().map(Self::Number).or(Err("give a finding's number, or `all`")),
        }
    }
}

/// A request, with what it turned out to be about.
pub struct Resolved<'a> {
    reply: &'a Reply,
    desk: &'a Desk<'a>,
    about: About,
}

enum About {
    Card(Vec<Finding>),
    Commit(Commit, Vec<Decision>),
}

impl Request {
    pub fn reply(&self) -> &Reply {
        match self {
            Self::Decide(Decide { reply, .. }) | Self::Revisit(Revisit { reply, .. }) => reply,
        }
    }

    pub fn resolve<'a>(&'a self, desk: &'a Desk) -> Result<Resolved<'a>> {
        let about = match self {
            Self::Decide(decide) => decide.find(desk)?,
            Self::Revisit(revisit) => revisit.find(checkout(desk)?)?,
        };
        Ok(Resolved { reply: self.reply(), desk, about })
    }
}

impl Decide {
    fn find(&self, desk: &Desk) -> Result<About> {
        let mut listed = desk.listed()?;
        if listed.iter().all(|it| it.decision.as_ref().is_some_and(Decision::is_firm)) {
            listed = desk.current()?;
        }
        match self.finding {
            Which::Number(number) => listed.retain(|it| it.number == Some(number)),
            Which::All => {
                narrow(&mut listed, |it| it.decision.as_ref().is_none_or(|it| !it.is_firm()));
                // A yes to a commit's card is no yes to a command that was refused earlier.
                narrow(&mut listed, |it| it.stage() != Some(Stage::Waiting));
                narrow(&mut listed, |it| {
                    it.decision.is_none() || it.answer() == self.reply.answer()
                });
            }
        }
        match (listed.is_empty(), self.finding) {
            (false, _) => Ok(About::Card(listed)),
            (true, Which::All) => Err(Error::new("no finding is waiting for an answer")),
            (true, Which::Number(number)) => {
                Err(Error::new(format!("there is no finding {number}")))
            }
        }
        .map_err(|error| error.hint("list the findings with: git vow decisions"))
    }
}

/// Keeps those that are preferred, if any is.
fn narrow<T>(items: &mut Vec<T>, is_preferred: impl Fn(&T) -> bool) {
    if items.iter().any(&is_preferred) {
        items.retain(is_preferred);
    }
}

impl Revisit {
    fn find(&self, repo: &Repo) -> Result<About> {
        let commit = repo.resolve(&self.rev)?;
        let mut decisions =
            Decision::of_commit(&commit.message, &Note::of_commit(repo, commit.id)?);
        let menu =
            (1..).zip(&decisions).map(|(number, it)| format!("{number}. {}: {it}", it.finding));
        let menu = menu.collect::<Vec<_>>().join("\n");
        if let Some(Which::Number(number)) = self.finding {
            decisions = (1..).zip(decisions).filter(|it| it.0 == number).map(|it| it.1).collect();
        } else {
            decisions.retain(|it| it.answer != Answer::Observed);
            narrow(&mut decisions, Decision::is_open);
        }
        let name = commit.id.short();
        match (decisions.len(), self.finding) {
            (0, _) if menu.is_empty() => Err(Error::new(format!("{name} has no findings"))
                .hint("list the open ones with: git vow decisions")),
            (1, _) | (2.., Some(_)) => Ok(About::Commit(commit, decisions)),
            _ => Err(Error::new(format!("say which finding of {name} this answers"))
                .because(menu)
                .hint("add: --finding N")),
        }
    }
}

impl Resolved<'_> {
    /// One line for each finding, as a dialog shows them.
    pub fn questions(&self) -> Vec<String> {
        match &self.about {
            About::Card(findings) => {
                let line = |it: &Finding| {
                    let earlier: Vec<_> =
                        it.decision.iter().map(|old| format!("so far {old}")).collect();
                    [&[it.text.clone(), it.reason.clone()], &it.evidence[..], &earlier[..]].concat()
                };
                findings.iter().map(|it| text::one_line(&line(it).join("; "))).collect()
            }
            About::Commit(commit, decisions) => decisions
                .iter()
                .map(|it| format!("{} in {}", it.finding, commit.id.short()))
                .collect(),
        }
    }

    /// The answer as it would be recorded, with its name, scope and reason.
    pub fn wording(&self, via: Via) -> Result<String> {
        let answer = Decision { answer: self.reply.answer(), ..Decision::default() };
        Ok(self.reply.signer(self.desk, via)?.sign(answer).to_string())
    }

    /// Equal only for the same answer to the same content.
    pub fn digest(&self) -> String {
        let contents = match &self.about {
            About::Card(findings) => findings.iter().map(Finding::identity).collect(),
            About::Commit(..) => self.questions(),
        };
        text::digest(format!("{:?}", (&self.desk.path, self.reply, contents)))
    }

    /// Returns the decisions as they now stand.
    pub fn record(&self, via: Via) -> Result<Vec<Decision>> {
        let signer = self.reply.signer(self.desk, via)?;
        match &self.about {
            About::Card(findings) => self.desk.change(|papers| {
                let answer = |finding: &Finding| {
                    let known = papers.add(finding.clone());
                    let new = signer.sign(known.answered(self.reply.answer()));
                    let standing = prevailing(known.decision.as_ref(), new)?;
                    Ok(known.decision.insert(standing).clone())
                };
                findings.iter().map(answer).collect()
            })?,
            About::Commit(commit, decisions) => {
                let (repo, redactor) = (checkout(self.desk)?, &self.desk.redactor()?);
                let answer = |old: &Decision| {
                    let new = signer.sign(Decision { answer: self.reply.answer(), ..old.clone() });
                    let standing = prevailing(Some(old).filter(|it| !it.is_open()), new)?;
                    if standing != *old {
                        Store { repo, redactor }.add_to_commit(commit, &standing, Vec::new())?;
                    }
                    Ok(standing)
                };
                decisions.iter().map(answer).collect()
            }
        }
    }
}

/// A repeated answer changes nothing, and an agent's word never replaces the person's own.
fn prevailing(old: Option<&Decision>, new: Decision) -> Result<Decision> {
    match old {
        Some(old) if Decision { decided_at: new.decided_at, ..old.clone() } == new => {
            Ok(old.clone())
        }
        Some(old) if new.via == Some(Via::Relayed) && old.via != new.via => {
            let refusal = || {
                Error::new(format!("{} was already {old}", old.finding))
                    .hint("only the person can change that, in their own terminal")
            };
            (old.answer == new.answer).then(|| old.clone()).ok_or_else(refusal)
        }
        _ => Ok(new),
    }
}

/// Everything of a decision but its finding and answer.
pub(super) struct Signer(Decision);

impl Signer {
    pub fn sign(&self, Decision { finding, answer, path, blob, .. }: Decision) -> Decision {
        Decision { finding, answer, path, blob, ..self.0.clone() }
    }
}

impl Reply {
    pub(super) fn for_the_session() -> Self {
        let scope = Some("session".into());
        Self { answer: Verb::Accept, reason: None, scope, to: None, by: None, json: false }
    }

    pub fn answer(&self) -> Answer {
        match self.answer {
            Verb::Accept => Answer::Accepted,
            Verb::Decline => Answer::Declined,
            Verb::Refer => Answer::Referred,
        }
    }

    pub(super) fn signer(&self, desk: &Desk, via: Via) -> Result<Signer> {
        if self.to.is_some() && self.answer != Verb::Refer {
            return Err(Error::new("--to goes only with `refer`"));
        }
        let names = match (&self.by, desk.repo) {
            (Some(by), _) => vec![by.clone()],
            (None, Some(repo)) => {
                repo.setting("user.email")?.into_iter().chain(repo.setting("user.name")?).collect()
            }
            (None, None) => Vec::new(),
        };
        let redactor = desk.redactor()?;
        let masked =
            |text: &Option<String>| text.as_deref().map(|it| text::one_line(&redactor.text(it)));
        Ok(Signer(Decision {
            by: Some(
                names.first().map_or("unknown".into(), |name| decision::word(local_part(name))),
            ),
            via: Some(via),
            authority: Some(authority(&names, &desk.rules())),
            scope: masked(&self.scope),
            to: masked(&self.to),
            reason: masked(&self.reason),
            decided_at: Some(env::now()),
            ..Decision::default()
        }))
    }
}

fn local_part(name: &str) -> &str {
    name.split('@').find(|part| !part.is_empty()).unwrap_or(name)
}

fn authority(names: &[String], rules: &Decisions) -> Authority {
    if rules.authorities.is_empty() {
        Authority::CommitAccess
    } else if names.iter().any(|name| rules.is_authority(name)) {
        Authority::Policy
    } else {
        Authority::None
    }
}

fn checkout<'a>(desk: &Desk<'a>) -> Result<&'a Repo> {
    desk.repo.ok_or_else(|| Error::new("this needs a work tree").hint("run it in a checkout"))
}
