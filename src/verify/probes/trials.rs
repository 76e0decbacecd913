//! Runs the tests with one part of the change taken out, and then with the next.
//!
//! Each part meets its nearest tests first, since most are noticed there for little. The time that
//! is then left goes to trying the survivors on the rest.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use super::allowance::Allowance;
use super::nearest::Nearest;
use super::outcome;
use crate::base::error::Result;
use crate::code::Alteration;
use crate::git::Oid;
use crate::languages::checks::Check;
use crate::languages::{self, Files};
use crate::replay::{Conclusion, Run};
use crate::verify::ProbeOutcome::{self, Broken, NoTests, Noticed, OverLimit, Unnoticed};
use crate::verify::diff::Diff;
use crate::verify::runs::Runs;
use crate::verify::{Probe, Probes};

const MAX_PROBES: usize = 7;
const MAX_LISTED: usize = 100;
/// A quicker suite spends its time on starting, which fewer tests do not spare it.
const WORTH_NARROWING: Duration = Duration::from_millis(1500);

/// Some tests, and what they do with the whole change.
pub struct Baseline {
    pub check: Check,
    pub run: Run,
}

impl Baseline {
    pub fn time(&self) -> Duration {
        Duration::from_millis(self.run.milliseconds)
    }

    fn passed(&self) -> usize {
        self.run.results.as_ref().map_or(0, |results| results.passed)
    }

    fn can_notice(&self) -> bool {
        self.run.conclusion == Conclusion::Passed
            || (self.run.conclusion == Conclusion::Failed && self.passed() > 0)
    }
}

pub struct Trials<'a, 'v> {
    runs: &'a Runs<'v>,
    diff: &'a Diff<'a>,
    suites: Vec<Rc<Baseline>>,
    /// Whether those are all of the project's tests.
    is_whole: bool,
    allowance: Allowance,
    nearest: Option<Nearest<'a>>,
    /// By their commands.
    narrowed: HashMap<String, Option<Rc<Baseline>>>,
}

impl<'a, 'v> Trials<'a, 'v> {
    pub fn new(
        runs: &'a Runs<'v>,
        diff: &'a Diff<'a>,
        mut suites: Vec<Baseline>,
        is_whole: bool,
        allowance: Allowance,
    ) -> Self {
        suites.retain(|suite| suite.run.conclusion != Conclusion::NoTests);
        let is_whole = is_whole && suites.iter().all(Baseline::can_notice);
        let suites = suites.into_iter().filter(Baseline::can_notice).map(Rc::new).collect();
        Self { runs, diff, suites, is_whole, allowance, nearest: None, narrowed: HashMap::new() }
    }

    pub fn of(mut self, all: &[Alteration]) -> Result<Probes> {
        let listed = &all[..all.len().min(MAX_LISTED)];
        let mut parts: Vec<_> = listed.iter().map(Probe::untried).collect();
        let mut tried = 0;
        for (index, alteration) in listed.iter().enumerate() {
            if tried == MAX_PROBES || is_in_a_survivor(index, listed, &parts) {
                continue;
            }
            match self.first_tests(&alteration.path, all)? {
                Some(tests) => {
                    let outcome = self.run(alteration, &tests)?;
                    note(&mut parts[index], outcome, &tests);
                    tried += usize::from(outcome != OverLimit);
                }
                None => parts[index].outcome = NoTests,
            }
        }
        for (alteration, probe) in listed.iter().zip(&mut parts) {
            if probe.outcome == Unnoticed {
                self.try_on_the_rest(alteration, probe)?;
            }
        }

        let is_implied: Vec<_> =
            (0..listed.len()).map(|index| is_in_a_survivor(index, listed, &parts)).collect();
        let told = parts.into_iter().zip(is_implied).filter(|(_, is_implied)| !is_implied);
        Ok(Probes {
            parts: told.map(|(probe, _)| probe).collect(),
            unlisted: all.len() - listed.len(),
            milliseconds: u64::try_from(self.allowance.spent().as_millis()).unwrap_or(u64::MAX),
        })
    }

    /// `None` if the file has no suite.
    fn first_tests(&mut self, path: &Path, all: &[Alteration]) -> Result<Option<Rc<Baseline>>> {
        let own = self.suites.iter().find(|suite| suite.check.may_be_about(path));
        let Some(suite) = own.cloned() else { return Ok(None) };
        let probes = u32::try_from(all.len().min(MAX_PROBES)).unwrap_or(u32::MAX);
        let has_room_for_all = suite.time() * probes <= self.allowance.left();
        if has_room_for_all || suite.time() < WORTH_NARROWING {
            return Ok(Some(suite));
        }
        let nearest = match &mut self.nearest {
            Some(nearest) => nearest,
            unknown => unknown.insert(Nearest::to(self.diff)?),
        };
        let narrowed = nearest.narrow(&suite.check, path, all);
        Ok(narrowed.and_then(|check| self.baseline(check, &suite)).or(Some(suite)))
    }

    /// Tests that are picked out may fail alone, or take nearly as long as all of them.
    fn baseline(&mut self, check: Check, suite: &Baseline) -> Option<Rc<Baseline>> {
        if let Some(known) = self.narrowed.get(&check.as_typed()) {
            return known.clone();
        }
        let command = check.as_typed();
        let limit = (suite.time() / 2).min(self.allowance.left());
        let run = self.runs.trial(self.diff.head.id, &check, limit).ok()?;
        let baseline = Baseline { check, run };
        self.allowance.spend(baseline.time());
        let usable = baseline.can_notice().then(|| Rc::new(baseline));
        self.narrowed.insert(command, usable.clone());
        usable
    }

    fn try_on_the_rest(&mut self, alteration: &Alteration, probe: &mut Probe) -> Result<()> {
        let (done, rest): (Vec<_>, Vec<_>) = (self.suites.iter().cloned())
            .partition(|suite| probe.commands.contains(&suite.check.as_typed()));
        let mut widened = if done.is_empty() { Probe::untried(alteration) } else { probe.clone() };
        for suite in rest {
            match self.run(alteration, &suite)? {
                Unnoticed => note(&mut widened, Unnoticed, &suite),
                Noticed => {
                    *probe = Probe { outcome: Noticed, ..Probe::untried(alteration) };
                    return Ok(());
                }
                _ => return Ok(()),
            }
        }
        *probe = Probe { whole_suite: self.is_whole, ..widened };
        Ok(())
    }

    fn run(&mut self, alteration: &Alteration, tests: &Baseline) -> Result<ProbeOutcome> {
        let compiles = languages::is_compiled(&alteration.path);
        let Some(limit) = self.allowance.limit(tests.time(), compiles) else {
            return Ok(OverLimit);
        };
        let Some(tree) = self.tree_with(alteration)? else { return Ok(Broken) };
        let mut check = tests.check.clone();
        // A test that fails anyway would stop the run too soon.
        check.stops_early = tests.run.conclusion == Conclusion::Passed;
        let place = Probe::untried(alteration).place();
        (self.runs.verification.progress)(&format!("probe of {place}: {}", check.as_typed()));
        let Ok(run) = self.runs.trial(tree, &check, limit.time) else { return Ok(NoTests) };
        let took = Duration::from_millis(run.milliseconds);
        self.allowance.spend(took);
        if run.conclusion == Conclusion::TimedOut {
            let has_begun = !compiles || run.results.is_some();
            return Ok(if limit.is_ample && has_begun { Noticed } else { OverLimit });
        }
        let outcome = outcome::of(&run, &tests.run);
        if compiles && outcome != Broken {
            self.allowance.note_build(tests.time(), took);
        }
        Ok(outcome)
    }

    fn tree_with(&self, alteration: &Alteration) -> Result<Option<Oid>> {
        let Diff { repo, head, .. } = self.diff;
        let path = &alteration.path;
        let Some((file, text)) = head.file(path).zip(head.read(path)) else { return Ok(None) };
        let altered = repo.rewritten(file, &alteration.applied_to(&text))?;
        repo.edited_tree(head.id, &[], &[altered]).map(Some)
    }
}

fn note(probe: &mut Probe, outcome: ProbeOutcome, tests: &Baseline) {
    probe.outcome = outcome;
    if outcome == Unnoticed {
        probe.commands.push(tests.check.as_typed());
        probe.passed += tests.passed();
    }
}

/// Tests that do not miss a function will not miss a part of it.
fn is_in_a_survivor(index: usize, all: &[Alteration], parts: &[Probe]) -> bool {
    let mut earlier = all.iter().zip(parts).take(index);
    earlier.any(|(outer, probe)| probe.outcome == Unnoticed && outer.encloses(&all[index]))
}
