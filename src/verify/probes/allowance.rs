//! The time that probes may take: that of two more runs of the suite.

use std::time::Duration;

/// Two runs of a suite that does little but start would leave room for two probes.
const AT_LEAST: Duration = Duration::from_secs(5);
/// For the first probe that has to be compiled.
const TO_BUILD: Duration = Duration::from_secs(60);
/// Beside half as long again as the tests usually take, before they count as stuck.
const GRACE: Duration = Duration::from_secs(1);

pub struct Allowance {
    total: Duration,
    /// What a turn's budget has left.
    ceiling: Duration,
    spent: Duration,
    /// What compiling a probe adds to a run, once that is known.
    build: Option<Duration>,
}

/// The time for one run.
#[derive(Debug, PartialEq)]
pub struct Limit {
    pub time: Duration,
    /// Whether a run that takes longer must be stuck.
    pub is_ample: bool,
}

impl Allowance {
    pub fn new(suite_time: Duration, ceiling: Duration, spent: Duration) -> Self {
        Self { total: (2 * suite_time).max(AT_LEAST), ceiling, spent, build: None }
    }

    pub fn is_hurried(&self) -> bool {
        self.ceiling < self.total
    }

    pub fn spent(&self) -> Duration {
        self.spent
    }

    pub fn left(&self) -> Duration {
        self.total.min(self.ceiling).saturating_sub(self.spent)
    }

    /// For tests that `usually` take so long. `None` if there is no room for them.
    pub fn limit(&self, usually: Duration, compiles: bool) -> Option<Limit> {
        let build = if compiles { self.build } else { Some(Duration::ZERO) };
        let expected = usually + build.unwrap_or_default();
        let ample = expected.mul_f64(1.5) + GRACE;
        let time = match build {
            Some(_) => ample.min(self.left()),
            None => self.left().max(TO_BUILD).min(self.ceiling.saturating_sub(self.spent)),
        };
        (self.left() >= expected.max(GRACE / 10)).then_some(Limit { time, is_ample: time >= ample })
    }

    pub fn spend(&mut self, time: Duration) {
        self.spent += time;
    }

    /// The suite's own run may have found everything built, as no run after an edit does. So a run
    /// of the suite counts as no quicker than a probe that was compiled and ran to its end.
    pub fn note_build(&mut self, usually: Duration, took: Duration) {
        if self.build.is_none() {
            self.total = self.total.max(2 * took);
        }
        self.build = self.build.max(Some(took.saturating_sub(usually)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    /// How many runs are made that each take `took`, and their time together.
    fn used(mut allowance: Allowance, usually: u64, took: u64, compiles: bool) -> (usize, u64) {
        let mut count = 0;
        while let Some(limit) = allowance.limit(seconds(usually), compiles) {
            allowance.spend(limit.time.min(seconds(took)));
            if compiles && seconds(took) <= limit.time {
                allowance.note_build(seconds(usually), seconds(took));
            }
            count += 1;
        }
        (count, allowance.spent().as_secs())
    }

    #[test]
    fn the_runs_take_no_longer_than_two_of_the_suite() {
        let of_suite = |time| Allowance::new(seconds(time), Duration::MAX, Duration::ZERO);
        assert_eq!(used(of_suite(100), 100, 100, false), (2, 200));
        assert_eq!(used(of_suite(100), 30, 30, false), (6, 180));
        assert_eq!(used(of_suite(100), 100, 9999, false), (1, 151));
        assert_eq!(used(of_suite(1), 1, 1, false), (5, 5));
        assert_eq!(used(of_suite(1), 1, 20, true), (2, 40));
        assert_eq!(used(of_suite(1), 1, 9999, true), (1, 60));
    }

    #[test]
    fn a_turns_budget_is_never_passed() {
        let of_turn = || Allowance::new(seconds(10), seconds(12), Duration::ZERO);
        assert_eq!(used(of_turn(), 5, 5, false), (2, 10));
        assert_eq!(used(of_turn(), 5, 9999, true), (1, 12));
        let limit = Limit { time: seconds(12), is_ample: false };
        assert_eq!(of_turn().limit(seconds(10), false), Some(limit));
    }
}
