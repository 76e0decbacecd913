//! Runs the tests without the suspects, and tells which of them a pass needs.

use std::collections::{BTreeMap, BTreeSet};

use super::memory::Memory;
use super::suspect::Suspect;
use super::{ignored_sources, packages, suspects};
use crate::base::error::Result;
use crate::languages::checks::Check;
use crate::languages::reports::Outcome;
use crate::replay::{Conclusion, Omissions, Run};
use crate::verify::diff::Diff;
use crate::verify::runs::{CheckResult, Runs, TestIndex};
use crate::verify::wording::some_of;
use crate::verify::{Line, Signal, SignalKind, Verdict, Weight};

/// So that a coin toss seldom passes for a need.
const TRIES: usize = 4;
/// Of more suspects than these, no run tells which one is needed.
const MAX_SINGLED_OUT: usize = 8;

/// What passed as the checkout is, and fails without something.
struct Loss {
    /// Empty where the command names none.
    tests: Vec<String>,
}

/// One suite's own run, to hold the others against.
struct Trial<'r, 'a> {
    runs: &'r mut Runs<'a>,
    check: &'r Check,
    own: &'r Run,
}

pub fn examine(
    runs: &mut Runs,
    diff: Option<&Diff>,
    results: &[CheckResult],
    verdict: &mut Verdict,
) -> Result<Vec<Signal>> {
    let (verification, question) = (runs.verification, runs.question);
    let (store, checkout) = (verification.store, verification.checkout);
    let mut memory = Memory::read(store.repo);
    let mut all = suspects::of_checkout(store, checkout, question.session.as_deref(), &memory)?;
    let versions: BTreeMap<_, _> = all.iter().map(|it| (it.key(), it.version.clone())).collect();
    let names: BTreeSet<_> = all.iter().map(Suspect::name).collect();
    let left_out = all.iter().find(|it| it.kind == SignalKind::LeftOutFile).map(Suspect::name);
    if let Some(diff) = diff {
        let mut ignored = ignored_sources::suspects(store, checkout, diff.base.id, diff.head.id)?;
        if question.session.is_none() {
            ignored.extend(ignored_sources::new_settings(store.repo, checkout)?);
        }
        ignored.retain(|new| !names.contains(&new.name()));
        all.extend(ignored.into_iter().chain(packages::suspects(diff, checkout)?));
    }
    let local = &mut verdict.local;
    local.present = all.iter().map(Suspect::name).collect();
    let is_the_checkouts = question.tree == checkout.tree;
    let of_another_tree = all.extract_if(.., |it| it.tree.is_some() && !is_the_checkouts);
    local.untried = of_another_tree.map(|it| it.name()).collect();
    if verification.preparation.is_some() {
        // A clean environment has none of the ignored files.
        all.retain(|it| it.omissions.files.is_empty());
    }
    if verification.range.is_some() {
        // This may be a fresh clone, where all that lies around the tree comes from its build.
        all.retain(|it| {
            it.kind == SignalKind::UndeclaredPackage || memory.once_needed.contains(&it.name())
        });
    }

    let (commit, around): (Vec<_>, Vec<_>) = all.iter().partition(|it| it.tree.is_some());
    let mut signals = Vec::new();
    for group in [around, commit].iter().filter(|it| !it.is_empty()) {
        let mut is_tried = !results.is_empty();
        for CheckResult { check, run, .. } in results {
            let Ok(own) = run else {
                is_tried = false;
                continue;
            };
            match (Trial { runs, check, own }).signals(group) {
                Ok(found) => signals.extend(found),
                Err(why) => {
                    is_tried = false;
                    let why = format!("the tests were not tried without {}: {why}", group[0].what);
                    signals.push(Signal::doubt(SignalKind::NotReplayed, why));
                }
            }
        }
        if !is_tried {
            local.untried.extend(group.iter().map(|it| it.name()));
        }
    }

    let needed = signals.iter().filter(|it| it.is_a_finding()).filter_map(|it| it.path.clone());
    memory.needed.extend(needed);
    memory.once_needed.extend(memory.needed.clone());
    memory.needed.retain(|path| names.contains(path));
    let is_proved =
        signals.iter().any(|it| it.is_a_finding() && it.kind == SignalKind::LeftOutFile);
    memory.left_out = left_out.filter(|it| is_proved || memory.left_out.as_ref() == Some(it));
    local.once_needed.clone_from(&memory.once_needed);
    if is_the_checkouts && runs.missed == 0 {
        memory.tried.extend(versions);
    }
    memory.save(store.repo);
    Ok(signals)
}

impl Trial<'_, '_> {
    fn signals(&mut self, suspects: &[&Suspect]) -> Result<Vec<Signal>, String> {
        let Some(loss) = self.loss_without(suspects)? else { return Ok(Vec::new()) };
        let mut signals = Vec::new();
        if (2..=MAX_SINGLED_OUT).contains(&suspects.len()) {
            for &suspect in suspects {
                signals
                    .extend(self.loss_without(&[suspect])?.map(|it| self.signal(&[suspect], &it)));
            }
        }
        if signals.is_empty() {
            signals.push(self.signal(suspects, &loss));
        }
        Ok(signals)
    }

    /// Only what fails every time is lost, and only if that is no fault of the way it is left out.
    fn loss_without(&mut self, suspects: &[&Suspect]) -> Result<Option<Loss>, String> {
        let has_a_pass = self.own.conclusion == Conclusion::Passed
            || self.own.results.as_ref().is_some_and(|it| it.passed > 0);
        if !has_a_pass {
            return Ok(None);
        }
        let tree = suspects.iter().find_map(|it| it.tree).unwrap_or(self.own.tree);
        let mut omissions = Omissions::default();
        suspects.iter().for_each(|it| omissions.add(&it.omissions));
        let mut steady: Option<Loss> = None;
        for number in 0..TRIES {
            let run = self.runs.without(tree, self.check, &omissions, number)?;
            let Some(mut loss) = self.loss_in(&run)? else { return Ok(None) };
            if let Some(earlier) = steady.filter(|it| !it.tests.is_empty()) {
                loss.tests.retain(|test| earlier.tests.contains(test));
                if loss.tests.is_empty() {
                    return Ok(None);
                }
            }
            steady = Some(loss);
        }
        if !omissions.files.is_empty() {
            let control = self.runs.without(tree, self.check, &omissions.control(), 0)?;
            if self.loss_in(&control)?.is_some() {
                return Err("they do not pass where its folder is laid out anew".into());
            }
        }
        Ok(steady)
    }

    fn loss_in(&self, run: &Run) -> Result<Option<Loss>, String> {
        match run.conclusion {
            Conclusion::Passed | Conclusion::NoTests => return Ok(None),
            Conclusion::TimedOut => return Err("that run timed out".into()),
            Conclusion::Failed | Conclusion::NotStarted | Conclusion::CutShort => {}
        }
        let own = TestIndex::of([self.own]);
        let failures = run.results.iter().flat_map(|results| results.failures());
        let lost = failures.filter(|test| own.outcome_of(test) != Some(Outcome::Failed));
        let tests: Vec<_> = lost.map(|test| test.name.clone()).collect();
        let is_lost = !tests.is_empty() || self.own.conclusion == Conclusion::Passed;
        Ok(is_lost.then_some(Loss { tests }))
    }

    /// It is placed at the first of the suspects.
    fn signal(&self, suspects: &[&Suspect], Loss { tests }: &Loss) -> Signal {
        let first = suspects[0];
        let lost = some_of(tests).unwrap_or_else(|| format!("`{}`", self.check.as_typed()));
        let what = some_of(suspects.iter().map(|it| &it.what)).unwrap_or_default();
        let why = format!("the tests pass only with {what}; without that, {lost} would fail");
        let is_a_persons = suspects.iter().all(|it| it.is_a_persons);
        let weight = if is_a_persons { Weight::Unknown } else { Weight::Review };
        let signal = Signal::new(weight, first.kind.clone(), why);
        // The test by which another clone can tell that it is mended.
        let own = TestIndex::of([self.own]);
        let witness = tests.iter().find(|test| !own.cases_of(test).is_empty());
        signal
            .about(witness.map(String::as_str))
            .at_line(&first.path, first.line.map(Line::of_head))
    }
}
