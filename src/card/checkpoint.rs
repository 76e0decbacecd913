//! Whether a commit may be made, and what it then records.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::desk::{Desk, Papers};
use super::finding::{Finding, Stage};
use super::{Card, Row, vows};
use crate::config::{Decisions, Mode, Settings};
use crate::error::Result;
use crate::git::{Commit, Oid, Repo};
use crate::promise;
use crate::record::decision::{self, Answer, Decision, Review};
use crate::record::{Note, Store};
use crate::session::Session;

/// A commit that is about to be made.
pub struct Attempt<'a> {
    pub repo: &'a Repo,
    pub settings: &'a Settings,
    /// `None` for a person's.
    pub session: Option<&'a Session>,
    pub tree: Oid,
    /// What `HEAD` is before it.
    pub head: Option<Commit>,
    pub amends: bool,
    /// Git made the content out of other commits, as in a clean merge or a revert.
    pub is_mechanical: bool,
}

pub enum Outcome {
    Stopped(Card),
    Passed(Passed),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passed {
    pub tree: Oid,
    /// Whether the trailers that the message came with must go: an agent may have typed or borrowed
    /// them, and an amend can outdate them.
    pub replaces_trailers: bool,
    findings: Vec<Finding>,
    review: Option<Review>,
    /// The trailers of an amended commit that still hold.
    kept: Vec<String>,
    /// The records of an amended commit that no longer do.
    outdated: Vec<String>,
}

impl Attempt<'_> {
    pub fn examine(&self) -> Result<Outcome> {
        let Self { repo, settings, session, tree, .. } = *self;
        let (desk, rules) = (Desk::of(Some(repo), repo.env()), &settings.decisions);
        let (base, sources) = (self.base()?, self.sources()?);
        let (mut fresh, mut inherited) = (Vec::new(), Vec::new());
        for finding in Finding::in_change(repo, base, tree)? {
            let path = finding.place().map_or("", |(path, _)| path);
            if self.is_new(path.as_ref(), &sources)? { &mut fresh } else { &mut inherited }
                .push(finding);
        }
        let findings = desk.change(|papers| self.raise(fresh, papers))?;

        let review = session.map(|_| vows::consent_to(repo, tree)).transpose()?.flatten();
        let needs_consent = review.is_none() && self.needs_review(&sources)?;
        let strict = rules.mode == Mode::Strict;
        let stops = |it: &Finding| is_in_the_way(it, rules) && (strict || !it.has_stopped);
        if !needs_consent && !(findings.iter().any(stops) && (strict || session.is_some())) {
            return Ok(Outcome::Passed(self.pass(findings, &inherited, review)?));
        }
        let shown = findings.into_iter().filter(|it| is_in_the_way(it, rules)).collect();
        Ok(Outcome::Stopped(Card {
            findings: Row::all(shown, &desk)?,
            broken_promises: promise::known_broken(repo, tree)?,
            vows: needs_consent.then(|| vows::show(repo, base, tree, session)).transpose()?,
            strict,
            for_agent: session.is_some(),
        }))
    }

    /// What a commit that is already made has to record, however it got past the card.
    pub fn in_hindsight(&self, reviewed: Oid) -> Result<Passed> {
        let found = Finding::in_change(self.repo, self.base()?, self.tree)?;
        let desk = Desk::of(Some(self.repo), self.repo.env());
        let findings = desk.change(|papers| self.raise(found, papers))?;
        self.pass(findings, &[], vows::consent_to(self.repo, reviewed)?)
    }

    /// Puts this commit's findings on the desk, and returns them as they stood there before.
    fn raise(&self, mut found: Vec<Finding>, papers: &mut Papers) -> Vec<Finding> {
        let session = self.session.map(|session| session.id.as_str());
        if session.is_none() && self.settings.decisions.mode == Mode::Open {
            // A person's commit tells only of what was asked about or answered.
            let is_known = |it: &mut Finding| it.has_stopped || it.decision.is_some();
            found.retain(|finding| papers.find(finding).is_some_and(is_known));
        }
        let ran = |it: &&Finding| it.stage() == Some(Stage::Ran) && it.session() == session;
        found.extend(papers.findings.iter().filter(ran).cloned());
        let raise = |finding: Finding| {
            if finding.answer() == Answer::Observed {
                return finding;
            }
            let listed = papers.list(finding);
            Finding {
                has_stopped: std::mem::replace(&mut listed.has_stopped, true),
                ..listed.clone()
            }
        };
        found.into_iter().map(raise).collect()
    }

    fn pass(
        &self,
        findings: Vec<Finding>,
        inherited: &[Finding],
        review: Option<Review>,
    ) -> Result<Passed> {
        let replaces_trailers = self.session.is_some() || self.amends;
        let (kept, outdated) = Default::default();
        let mut passed =
            Passed { tree: self.tree, replaces_trailers, findings, review, kept, outdated };
        let Some(amended) = self.head.as_ref().filter(|_| self.amends) else { return Ok(passed) };
        let holds = |decision: &Decision| {
            let is_about = |it: &Finding| it.text == decision.finding;
            let is_command = decision.path.is_none() && decision.finding.starts_with("run ");
            amended.tree == self.tree
                || inherited.iter().any(is_about)
                || (is_command && !passed.findings.iter().any(is_about))
        };
        let keeps_review = amended.tree == self.tree && passed.review.is_none();
        let lines = amended.message.lines().filter(|line| decision::is_trailer(line));
        let reviews = lines.filter(|line| keeps_review && line.starts_with(decision::REVIEWED));
        let decisions = Decision::in_message(&amended.message).into_iter().filter(holds);
        let trailers =
            decisions.flat_map(|it| it.trailers()).map(|(key, it)| format!("{key}: {it}"));
        passed.kept = trailers.chain(reviews.map(str::to_owned)).collect();

        let note = Note::of_commit(self.repo, amended.id)?;
        let decisions = note.bodies::<Decision>().filter(|(_, it)| !holds(it)).map(|it| it.0);
        let reviews = note.bodies::<Review>().filter(|_| !keeps_review).map(|it| it.0);
        passed.outdated = decisions.chain(reviews).map(|record| record.id.clone()).collect();
        Ok(passed)
    }

    fn base(&self) -> Result<Oid> {
        match &self.head {
            Some(head) if self.amends => self.repo.parent_tree(head),
            head => Ok(head.as_ref().map_or(self.repo.empty_tree(), |head| head.tree)),
        }
    }

    /// The trees whose content is already committed, and was answered for then.
    fn sources(&self) -> Result<Vec<Oid>> {
        let head = self.head.as_ref().map_or(self.repo.empty_tree(), |head| head.tree);
        Ok([vec![head], self.repo.incoming_trees()?].concat())
    }

    fn is_new(&self, path: &Path, sources: &[Oid]) -> Result<bool> {
        let entries = sources.iter().map(|&source| self.repo.entry_at(source, path));
        Ok(!entries.collect::<Result<Vec<_>>>()?.contains(&self.repo.entry_at(self.tree, path)?))
    }

    fn needs_review(&self, sources: &[Oid]) -> Result<bool> {
        let is_asked = self.session.is_some() && self.settings.review.at_commit;
        Ok(is_asked
            && !self.is_mechanical
            && !sources.contains(&self.tree)
            && !self.repo.is_replaying_commits()?)
    }
}

fn is_in_the_way(finding: &Finding, rules: &Decisions) -> bool {
    let must_stay_out = finding.answer() == Answer::Declined && finding.place().is_some();
    !finding.is_settled(rules) || (must_stay_out && rules.mode == Mode::Strict)
}

impl Passed {
    /// Leaves it for the hooks that follow.
    pub fn keep(self, desk: &Desk) -> Result<()> {
        desk.change(|papers| papers.passed = Some(self))
    }

    pub fn kept(desk: &Desk) -> Result<Option<Self>> {
        Ok(desk.read()?.passed)
    }

    pub fn withdraw(desk: &Desk) -> Result<()> {
        desk.change(|papers| papers.passed = None)
    }

    pub fn trailers(&self) -> Vec<(&str, String)> {
        let kept = self.kept.iter().filter_map(|line| line.split_once(": "));
        let mut new: Vec<_> = self.decisions().iter().flat_map(Decision::trailers).collect();
        new.extend(self.review.iter().map(Review::trailer));
        let kept: Vec<_> = kept.map(|(key, value)| (key, value.to_owned())).collect();
        [kept, new].concat()
    }

    /// Writes the commit's records, and takes its findings off the card.
    pub fn record(&self, commit: &Commit, store: Store, desk: &Desk) -> Result<()> {
        let mut outdated = self.outdated.clone();
        for decision in self.decisions() {
            store.add_to_commit(commit, &decision, std::mem::take(&mut outdated))?;
        }
        if let Some(review) = &self.review {
            store.add_to_commit(commit, review, outdated)?;
        }
        desk.change(|papers| {
            (papers.passed, papers.last_recorded) = (None, Some(commit.id));
            for finding in &self.findings {
                let known = papers.add(finding.clone());
                known.number = None;
                known.advance(Stage::Recorded);
            }
        })
    }

    fn decisions(&self) -> Vec<Decision> {
        let decision =
            |it: &Finding| it.decision.clone().unwrap_or_else(|| it.answered(Answer::Open));
        let mut decisions: Vec<_> = self.findings.iter().map(decision).collect();
        decisions.dedup_by(|a, b| (&a.finding, a.answer, a.via) == (&b.finding, b.answer, b.via));
        decisions
    }
}
