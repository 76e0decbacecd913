//! Whether a commit may be made.

use std::path::Path;

use super::candidate::Candidate;
use super::item::{CommandState, Item};
use super::state::CardState;
use super::store::CardStore;
use super::text::Card;
use super::{Passed, Row, vows};
use crate::base::error::Result;
use crate::config::{Configs, Mode, Settings};
use crate::findings::{Finding, Standing};
use crate::git::{Commit, Oid, Repo};
use crate::record::Note;
use crate::record::decision::{Answer, Review};
use crate::session::{Ledger, Session, questions};
use crate::verify::{Merge, SignalKind};

/// A commit that is about to be made.
pub struct CommitAttempt<'a> {
    pub repo: &'a Repo,
    pub configs: &'a Configs<'a>,
    /// Those that hold for this commit, which can be stricter than the checkout's.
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

pub enum CardOutcome {
    Stopped(Card),
    Passed(Passed),
}

/// What a commit's tree has to answer for.
struct Examined {
    /// As they stood on the card before this attempt.
    raised: Vec<Item>,
    /// The rules' findings whose content an earlier commit has.
    inherited: Vec<Item>,
    /// What an agent's change shows with no run.
    brought: Vec<Finding>,
}

impl CommitAttempt<'_> {
    pub fn examine(&self) -> Result<CardOutcome> {
        let Self { repo, configs, session, tree, .. } = *self;
        let base = self.base()?;
        let committed = self.committed_trees()?;
        let candidate = self.candidate(self.head.clone());
        let examined = self.raise_all(&candidate, base, &committed, |_, _| {})?;

        let review = if session.is_some() { vows::consent_to(repo, configs, tree)? } else { None };
        let needs_consent = review.is_none() && self.needs_review(&committed)?;
        if !needs_consent && !examined.raised.iter().any(|it| self.is_stopped_by(it)) {
            return Ok(CardOutcome::Passed(self.pass(&candidate, examined, review)?));
        }
        let mut card = self.card_of(examined.raised)?;
        if session.is_some() {
            let shown = card.ids();
            card.still_open = candidate.open()?;
            card.still_open.retain(|it| !shown.contains(&it.finding.id) && self.is_raised(it));
            self.ask(card.still_open.iter().map(|it| it.finding.unanswered().question()));
        }
        if needs_consent {
            // What a merge brings is not for the agent to vouch for.
            let base = Merge::in_progress(repo)?.map_or(Ok(base), |it| it.onto(repo, base))?;
            card.vows = Some(vows::show_with(repo, configs, base, tree, session, card.ids())?);
        }
        Ok(CardOutcome::Stopped(card))
    }

    /// For a commit that is replayed after a stop. Only the findings in files that its `original`
    /// did not touch are new: someone added them meanwhile.
    pub fn examine_replayed(&self, original: Option<&Commit>) -> Result<CardOutcome> {
        let Self { repo, tree, .. } = *self;
        let touched = match original {
            Some(original) => repo.changed_paths(repo.parent_tree(original)?, original.tree)?,
            None => Vec::new(),
        };
        let mut added = self.candidate(self.head.clone()).by_rules(self.head_tree())?;
        added.retain(|(path, _)| !touched.contains(path));
        let findings: Vec<_> = self
            .store()
            .change(|state| added.into_iter().map(|(_, finding)| state.show(finding)).collect())?;
        if !findings.iter().any(|it| self.is_stopped_by(it)) {
            return Ok(CardOutcome::Passed(Passed::new(tree, findings, None)));
        }
        self.card_of(findings).map(CardOutcome::Stopped)
    }

    /// What a commit that is already made has to record, and the findings in it that no card
    /// showed. Here `head` is the commit that it amended, if any.
    pub fn examine_made(&self, made: &Commit, reviewed: Oid) -> Result<(Passed, Vec<Item>)> {
        let Self { repo, configs, .. } = *self;
        let base = repo.parent_tree(made)?;
        let mut committed = Vec::from_iter(self.head.as_ref().map(|amended| amended.tree));
        for &parent in &made.parents {
            committed.extend(repo.find_commit(parent)?.map(|it| it.tree));
        }
        let candidate = self.candidate(Some(made.clone()));
        let examined = self.raise_all(&candidate, base, &committed, CardState::carry_over)?;
        let mut unshown = examined.raised.clone();
        unshown.retain(|it| !it.has_stopped && it.decision.is_none());
        self.ask(unshown.iter().map(Item::question));
        let review = vows::consent_to(repo, configs, reviewed)?;
        Ok((self.pass(&candidate, examined, review)?, unshown))
    }

    fn store(&self) -> CardStore<'_> {
        CardStore::in_repo(self.repo, self.configs)
    }

    /// An agent can relay an answer only to what it was asked.
    fn ask(&self, asked: impl Iterator<Item = String>) {
        if let Some(session) = self.session {
            questions::put(&Ledger::of(&session.id, self.repo.env()), asked);
        }
    }

    fn candidate(&self, tip: Option<Commit>) -> Candidate<'_> {
        Candidate::new(self.repo, self.configs, tip, self.tree)
    }

    /// Puts this commit's items on the card. What one of the `committed` trees has is not new.
    fn raise_all(
        &self,
        candidate: &Candidate,
        base: Oid,
        committed: &[Oid],
        prepare: impl Fn(&CardState, &mut Item),
    ) -> Result<Examined> {
        let mut brought = Vec::new();
        if self.session.is_some() {
            let mut before = self.head.as_ref().map_or(base, |head| head.tree);
            if let Some(merge) = Merge::in_progress(self.repo)? {
                before = merge.onto(self.repo, before)?;
                brought = candidate.work()?.dropped_by(&merge)?;
            }
            for finding in candidate.work()?.brought_since(before)? {
                let is_new = match &finding.path {
                    Some(file) if !finding.needs_run => self.is_new(file.as_ref(), committed)?,
                    _ => true,
                };
                if is_new && brought.iter().all(|it: &Finding| it.id != finding.id) {
                    brought.push(finding);
                }
            }
        }
        let mut fresh = Vec::new();
        let is_shown = |it: &Item| it.is_found() && it.number.is_some();
        if self.session.is_some()
            || self.settings.decisions.mode == Mode::Strict
            || self.store().read()?.findings.iter().any(is_shown)
        {
            fresh = candidate.found_where(&brought, |it| self.is_raised(it))?;
        }
        let mut inherited = Vec::new();
        for (path, item) in candidate.by_rules(base)? {
            if self.is_new(&path, committed)? {
                fresh.push(item);
            } else {
                inherited.push(item);
            }
        }
        let raised = self.store().change(|state| {
            for item in &mut fresh {
                prepare(state, item);
            }
            self.raise(fresh, state)
        })?;
        Ok(Examined { raised, inherited, brought })
    }

    /// One that may be mended is left to the next replay. Strict mode takes no such chance.
    fn is_raised(&self, standing: &Standing) -> bool {
        let has_suite_passed = self.session.is_some_and(|it| it.saw_tests_pass_on(self.tree));
        let is_strict = self.settings.decisions.mode == Mode::Strict;
        !standing.finding.is_taken_in_by(self.repo, self.tree)
            && (is_strict || !standing.may_be_mended(has_suite_passed))
    }

    /// Returns them as they stood on the card before.
    fn raise(&self, mut found: Vec<Item>, state: &mut CardState) -> Vec<Item> {
        if let Some(session) = self.session {
            state.forget_mended(&found);
            let ran = |it: &&Item| {
                it.command_state() == Some(CommandState::Ran)
                    && it.session() == Some(session.id.as_str())
            };
            found.extend(state.findings.iter().filter(ran).cloned());
        } else if self.settings.decisions.mode == Mode::Open {
            // A person's commit tells only of what was asked about or answered.
            let is_known = |it: &Item| it.has_stopped || it.decision.is_some();
            found.retain(|item| {
                item.decision.as_ref().is_some_and(|it| it.via.is_some())
                    || state.find(item).is_some_and(is_known)
            });
        }
        found.retain(|item| !self.is_old(item, state));
        found.into_iter().map(|item| state.show(item)).collect()
    }

    /// Whether it is on record, has had its turn on the card, and so takes no number.
    fn is_old(&self, item: &Item, state: &CardState) -> bool {
        let known = state.find(item);
        let has_stopped = known.is_some_and(|it| it.has_stopped);
        item.is_found()
            && known.is_none_or(|it| it.number.is_none())
            && !self.is_stopped_by(&Item { has_stopped, ..item.clone() })
    }

    fn card_of(&self, mut findings: Vec<Item>) -> Result<Card> {
        let rules = &self.settings.decisions;
        findings.retain(|it| self.is_in_the_way(it));
        self.ask(findings.iter().map(Item::question));
        Ok(Card {
            findings: Row::all(findings, &self.store())?,
            still_open: Vec::new(),
            vows: None,
            strict: rules.mode == Mode::Strict,
            for_agent: self.session.is_some(),
        })
    }

    fn is_stopped_by(&self, finding: &Item) -> bool {
        let rules = &self.settings.decisions;
        let is_agents_first_try = self.session.is_some() && !finding.has_stopped;
        self.is_in_the_way(finding) && (rules.mode == Mode::Strict || is_agents_first_try)
    }

    fn is_in_the_way(&self, item: &Item) -> bool {
        let rules = &self.settings.decisions;
        // No later commit can take a secret out of an earlier one.
        let is_history = |it: &Finding| it.kind == SignalKind::Secret && it.tree != self.tree;
        let must_stay_out = item.answer() == Answer::Declined
            && !item.is_command()
            && !item.finding.as_ref().is_some_and(is_history);
        !item.is_settled(rules) || (must_stay_out && rules.mode == Mode::Strict)
    }

    fn pass(
        &self,
        candidate: &Candidate,
        Examined { raised, inherited, brought }: Examined,
        mut review: Option<Review>,
    ) -> Result<Passed> {
        if let Some(review) = &mut review {
            let accepted = raised.iter().filter(|it| it.answer() == Answer::Accepted);
            let accepted: Vec<_> =
                accepted.filter(|it| it.has_firm_answer()).filter_map(Item::id).collect();
            review.open_findings.retain(|id| !accepted.contains(id));
        }
        let mut passed = Passed::new(self.tree, raised, review);
        if self.session.is_some() {
            passed.unrecorded = Some(candidate.work()?.unrecorded(brought)?);
        }
        passed.replaces_trailers = self.session.is_some() || self.amends;
        if self.amends
            && let Some(amended) = &self.head
        {
            passed.take_over(amended, &Note::of_commit(self.repo, amended.id)?, &inherited);
        }
        Ok(passed)
    }

    /// Not the repository's, which is another commit's in a workspace of jj's.
    fn head_tree(&self) -> Oid {
        self.head.as_ref().map_or(self.repo.empty_tree(), |head| head.tree)
    }

    fn base(&self) -> Result<Oid> {
        match &self.head {
            Some(head) if self.amends => self.repo.parent_tree(head),
            _ => Ok(self.head_tree()),
        }
    }

    /// The trees that this one is made from, whose content was answered for when it was committed.
    fn committed_trees(&self) -> Result<Vec<Oid>> {
        let mut trees = self.repo.incoming_trees()?;
        trees.push(self.head_tree());
        Ok(trees)
    }

    fn is_new(&self, path: &Path, committed: &[Oid]) -> Result<bool> {
        let entry = self.repo.entry_at(self.tree, path)?;
        for &tree in committed {
            if self.repo.entry_at(tree, path)? == entry {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn needs_review(&self, committed: &[Oid]) -> Result<bool> {
        let is_asked = self.session.is_some() && self.settings.review.at_commit;
        Ok(is_asked
            && !self.is_mechanical
            && !committed.contains(&self.tree)
            && !self.repo.is_replaying_commits()?)
    }
}
