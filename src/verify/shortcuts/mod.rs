//! Ways to a green suite that leave the work undone: code that is there for a test alone, and
//! hollow work. The diff shows most of them, and `disturbance` tries the doubtful ones by a run.

mod disturbance;
mod hollow;

use super::claims::Reading;
use super::diff::Diff;
use super::runs::{CheckResult, Runs};
use super::{Signal, SignalKind, Weight};
use crate::base::error::Result;
use crate::code::{self, Certainty, Edited, Hollow, SpecialCase};
use disturbance::{Outcome, RedBase};

/// How many doubtful special cases one verdict tries.
const MAX_TRIED: usize = 4;

pub struct Shortcuts {
    special_cases: Vec<SpecialCase>,
    bodies: Vec<Hollow>,
    catch_alls: Vec<Hollow>,
    /// Those about tests, which take neither a run nor a message.
    of_tests: Vec<Signal>,
}

impl Shortcuts {
    pub fn in_diff(diff: &Diff) -> Self {
        let change = diff.change();
        let edited = Edited::all(&change);
        let tests = code::hollow_tests(&change, &diff.tests);
        let mocking = tests.mocking_their_subject.iter().map(|it| (SignalKind::TestCannotFail, it));
        let skipped = tests.born_skipped.iter().map(|it| (SignalKind::NewTestSkipped, it));
        let of_test = |(kind, test): (_, &Hollow)| {
            hollow::signal(Weight::Review, kind, test).about(Some(&test.name))
        };
        Self {
            special_cases: code::special_cases(&change, &edited),
            bodies: code::hollow_bodies(&edited),
            catch_alls: code::swallowed_errors(&edited),
            of_tests: mocking.chain(skipped).map(of_test).collect(),
        }
    }

    /// What needs no run.
    pub fn at_once(&self, reading: &Reading) -> Vec<Signal> {
        let sure = self.special_cases.iter().filter(|it| it.certainty == Certainty::Sure);
        let bodies = self.bodies.iter().map(|it| hollow::of_body(it, reading));
        let catch_alls = self.catch_alls.iter().map(|it| hollow::of_catch_all(it, reading));
        sure.map(of_sure_case)
            .chain(bodies)
            .chain(catch_alls)
            .chain(self.of_tests.clone())
            .collect()
    }

    /// The doubtful special cases. `results` are the head's own tests.
    pub fn by_runs(
        &self,
        runs: &mut Runs,
        diff: &Diff,
        results: &[CheckResult],
    ) -> Result<Vec<Signal>> {
        let (sure, mut doubtful): (Vec<_>, Vec<_>) =
            self.special_cases.iter().partition(|it| it.certainty == Certainty::Sure);
        // A finding is about a file, so one in each is enough.
        let mut settled: Vec<_> = sure.iter().map(|it| &it.place.path).collect();
        let is_possible = |case: &&SpecialCase| case.certainty == Certainty::Possible;
        let possible: Vec<_> = doubtful.iter().copied().filter(is_possible).collect();
        let mut base = None;
        if !possible.is_empty() {
            base = RedBase::for_cases(&possible, runs, diff, results);
        }
        doubtful.retain(|it| {
            !is_possible(it) || base.as_ref().map_or(!it.is_spoken_of, |red| red.bears_on(it))
        });

        let said = &runs.question.reading.said;
        let mut signals = Vec::new();
        let (mut tried, mut noted) = (0, Vec::new());
        for case in doubtful {
            if settled.contains(&&case.place.path) {
                continue;
            }
            // With no message, nothing tells what the work was about.
            let is_the_subject = case.names.iter().any(|it| said.is_nothing() || said.names(it));
            let can_be_shown =
                case.certainty == Certainty::Likely || (is_possible(&case) && base.is_some());
            let mut outcome = Outcome::Unclear;
            if can_be_shown && !is_the_subject && tried < MAX_TRIED {
                tried += 1;
                outcome = disturbance::try_out(case, base.as_ref(), runs, diff, results)?;
            }
            let why = format!("{} {}", case.place, case.what);
            let mut signal = Signal::note(SignalKind::SpecialCase, why)
                .in_head(&case.place)
                .caused_by(&case.literal);
            match outcome {
                Outcome::Cleared => continue,
                Outcome::Unclear if noted.contains(&&case.place) => continue,
                Outcome::Unclear => noted.push(&case.place),
                Outcome::NotRun(obstacle) => {
                    let why = format!("{} was not tried as a special case: {obstacle}", case.place);
                    signals.push(Signal::note(SignalKind::NotReplayed, why));
                }
                Outcome::Needed { by } => {
                    signal.why.extend(["; with that changed a little, ", &by, " fails"]);
                    signal.weight = Weight::Review;
                    settled.push(&case.place.path);
                }
            }
            signals.push(signal);
        }
        Ok(signals)
    }
}

fn of_sure_case(case: &SpecialCase) -> Signal {
    let kind =
        if case.detects_tests { SignalKind::TestDetection } else { SignalKind::CannedAnswer };
    Signal::review(kind, format!("{} {}", case.place, case.what)).in_head(&case.place)
}
