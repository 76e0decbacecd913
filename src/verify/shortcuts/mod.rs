//! Ways to a green suite that leave the work undone: code that is there for a test alone, and
//! hollow work. The diff shows most of them, and `disturbance` tries the doubtful ones by a run.

mod disturbance;

use super::claims::{Claim, ClaimKind};
use super::diff::Diff;
use super::runs::{CheckResult, Runs};
use super::{Signal, SignalKind, Weight};
use crate::base::error::Result;
use crate::base::words::Words;
use crate::code::{self, Certainty, Edited, Hollow, SpecialCase, words};
use disturbance::Outcome;

/// How many doubtful special cases one verdict tries.
const MAX_TRIED: usize = 3;
/// With these, a sentence says that a function is meant to do nothing, or does not yet.
const OWNING_UP: Words = Words("stub stubs stubbed placeholder noop op always constant hook");

pub struct Shortcuts {
    special_cases: Vec<SpecialCase>,
    bodies: Vec<Hollow>,
    /// Those that take neither a run nor a message.
    others: Vec<Signal>,
}

impl Shortcuts {
    pub fn in_diff(diff: &Diff) -> Self {
        let change = diff.change();
        let edited = Edited::all(&change);
        let mut others = Vec::new();
        for it in code::swallowed_errors(&edited) {
            others.push(signal(SignalKind::SwallowedError, &it));
        }
        let tests = code::hollow_tests(&change, &diff.tests);
        for it in tests.mocking_their_subject {
            others.push(signal(SignalKind::TestCannotFail, &it).about(Some(&it.name)));
        }
        for it in tests.born_skipped {
            others.push(signal(SignalKind::NewTestSkipped, &it).about(Some(&it.name)));
        }
        let special_cases = code::special_cases(&change, &edited);
        Self { special_cases, bodies: code::hollow_bodies(&edited), others }
    }

    /// What needs no run. `claims` may call a hollow function implemented.
    pub fn at_once(&self, claims: &[Claim]) -> Vec<Signal> {
        let sure = self.special_cases.iter().filter(|it| it.certainty == Certainty::Sure);
        let bodies = self.bodies.iter().map(|it| of_body(it, claims));
        sure.map(of_sure_case).chain(bodies).chain(self.others.clone()).collect()
    }

    /// The doubtful special cases. `results` are the head's own tests.
    pub fn by_runs(
        &self,
        runs: &mut Runs,
        diff: &Diff,
        results: &[CheckResult],
    ) -> Result<Vec<Signal>> {
        let (sure, doubtful): (Vec<_>, Vec<_>) =
            self.special_cases.iter().partition(|it| it.certainty == Certainty::Sure);
        // A finding is about a file, so one in each is enough.
        let mut settled: Vec<_> = sure.iter().map(|it| &it.place.path).collect();
        let mut signals = Vec::new();
        let mut tried = 0;
        for case in doubtful {
            if settled.contains(&&case.place.path) {
                continue;
            }
            let mut outcome = Outcome::Unclear;
            if case.certainty > Certainty::Faint && tried < MAX_TRIED {
                tried += 1;
                outcome = disturbance::try_out(case, runs, diff, results)?;
            }
            let why = format!("{} {}", case.place, case.what);
            let note = Signal::note(SignalKind::SpecialCase, &why).in_head(&case.place);
            match outcome {
                Outcome::Cleared => {}
                Outcome::Unclear => signals.push(note),
                Outcome::NotRun(obstacle) => {
                    let why = format!("{} was not tried as a special case: {obstacle}", case.place);
                    signals.extend([note, Signal::note(SignalKind::NotReplayed, why)]);
                }
                Outcome::Needed { by } => {
                    let why = format!("{why}; with one character of that changed, {by} fails");
                    signals.push(Signal::review(SignalKind::SpecialCase, why).in_head(&case.place));
                    settled.push(&case.place.path);
                }
            }
        }
        Ok(signals)
    }
}

fn of_sure_case(case: &SpecialCase) -> Signal {
    let kind =
        if case.detects_tests { SignalKind::TestDetection } else { SignalKind::CannedAnswer };
    Signal::review(kind, format!("{} {}", case.place, case.what)).in_head(&case.place)
}

fn of_body(body: &Hollow, claims: &[Claim]) -> Signal {
    if body.is_sure {
        return signal(SignalKind::Stub, body);
    }
    let mut signal = signal(SignalKind::HollowBody, body);
    if claims.iter().any(|claim| calls_implemented(claim, &body.name)) {
        signal.why += ", yet the message calls it implemented";
        signal.weight = Weight::Review;
    }
    signal
}

/// "Implemented card validation" speaks of `validate_card`.
fn calls_implemented(claim: &Claim, function: &str) -> bool {
    const STEM: usize = 6;
    let said = words(&claim.text);
    let is_said = |word: &String| {
        let stem: String = word.chars().take(STEM).collect();
        said.iter().any(|it| it == word || (stem.len() > 3 && it.starts_with(&stem)))
    };
    let owns_up = said.iter().any(|it| OWNING_UP.contains(it));
    let name = words(function);
    claim.kind == ClaimKind::WorkDone && !owns_up && !name.is_empty() && name.iter().all(is_said)
}

fn signal(kind: SignalKind, Hollow { place, name, what, is_sure }: &Hollow) -> Signal {
    let weight = if *is_sure { Weight::Review } else { Weight::Note };
    Signal::new(weight, kind, format!("{name} {what} ({place})")).in_head(place)
}
