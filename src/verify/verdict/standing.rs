//! Of several verdicts on one tree the gravest stands, unless its checks were made again.

use super::{JudgedClaim, Judgement, RunRole, RunSummary, Signal, SignalKind, Status};
use super::{SuiteRun, Verdict, Weight};
use crate::record::Seal;

impl Verdict {
    /// Among one tree's, oldest first. An unverified one outranks the others only if it asks for
    /// review. Of equally grave ones it is one that ran the whole suite, then the latest.
    pub fn standing(mut all: Vec<(Self, Seal)>) -> Option<(Self, Seal)> {
        let is_cleared = |index: usize| {
            let (earlier, mut later) = (&all[index].0, all[index + 1..].iter());
            later.any(|(verdict, seal)| seal.is_verified() && verdict.replaces(earlier))
        };
        let index = (0..all.len()).filter(|&index| !is_cleared(index)).max_by_key(|&index| {
            let (verdict, seal) = &all[index];
            let is_red = verdict.status == Status::ReviewRequired;
            (is_red, seal.is_verified(), verdict.gravity(), verdict.suite == Some(SuiteRun::Whole))
        })?;
        Some(all.swap_remove(index))
    }

    /// Having nothing to check is no doubt about the tree.
    fn gravity(&self) -> u8 {
        match self.status {
            Status::ReviewRequired => 3,
            Status::InsufficientEvidence if self.is_open() => 2,
            Status::NoContradiction => 1,
            Status::InsufficientEvidence => 0,
        }
    }

    /// Whether it speaks for all that an earlier verdict held against the tree.
    fn replaces(&self, earlier: &Self) -> bool {
        if earlier.gravity() == 2 && earlier.runs.is_empty() && self.suite == Some(SuiteRun::Whole)
        {
            // It was only waiting for a run.
            return true;
        }
        let is_against = |it: &&JudgedClaim| {
            matches!(it.judgement, Judgement::Contradicted | Judgement::Unknown)
        };
        let claims = || earlier.claims.iter().filter(is_against);
        let signals = || earlier.signals.iter().filter(|it| it.weight != Weight::Note);
        let has_rerun = self.has_rerun(earlier);
        let speaks_for_claim = |judged: &JudgedClaim| {
            has_rerun && self.claims.iter().any(|it| it.claim.kind == judged.claim.kind)
        };
        let speaks_for_signal = |signal: &Signal| {
            use SignalKind::{NotReplayed, OverBudget, Regression};
            let passes_now = matches!(signal.kind, Regression | NotReplayed | OverBudget)
                && self.suite == Some(SuiteRun::Whole)
                && self.failures.iter().all(|failure| failure.flaky);
            let settles = |it: &Signal| it.finding == signal.finding && it.weight == Weight::Note;
            (signal.finding.is_some() && self.signals.iter().any(settles))
                || (has_rerun && (self.base_tree == earlier.base_tree || passes_now))
        };
        earlier.gravity() > 1 && claims().all(speaks_for_claim) && signals().all(speaks_for_signal)
    }

    fn has_rerun(&self, earlier: &Self) -> bool {
        let is_repeated = |run: &RunSummary| {
            self.head_runs().any(|it| (&it.command, &it.folder) == (&run.command, &run.folder))
        };
        let is_wider =
            self.suite == Some(SuiteRun::Whole) && earlier.suite == Some(SuiteRun::Related);
        is_wider || earlier.head_runs().all(is_repeated)
    }

    fn head_runs(&self) -> impl Iterator<Item = &RunSummary> {
        self.runs.iter().filter(|run| run.role == RunRole::Head)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::replay::Run;
    use crate::verify::testing::run_of;

    /// From `source claim judgement command`, where a command of `-` is none.
    fn verdict(words: &str) -> (Verdict, Seal) {
        let [source, kind, judgement, command] = Vec::from_iter(words.split(' '))[..] else {
            panic!("{words}")
        };
        let run = Run { command: command.into(), ..run_of("+a") };
        let runs = Vec::from_iter((command != "-").then(|| RunSummary::of(&run, RunRole::Head)));
        let mut verdict: Verdict = serde_json::from_value(json!({
            "status": "no_contradiction", "tree": "1".repeat(40), "base_reason": "",
            "source": source, "signals": [], "runs": runs, "failures": [], "unexamined": 0,
            "suite": if command == "all" { "whole" } else { "not_run" },
            "claims": [{"kind": kind, "text": "", "verdict": judgement, "why": ""}],
        }))
        .unwrap();
        verdict.conclude();
        (verdict, if source == "forged" { Seal::Unverified } else { Seal::Sealed })
    }

    #[test]
    fn only_the_same_check_clears_a_graver_verdict() {
        let red = "first tests_pass contradicted all";
        for (first, later, expected) in [
            (red, "later no_new_deps supported -", "first"),
            (red, "later tests_pass supported some", "first"),
            (red, "later tests_pass unknown -", "first"),
            (red, "forged tests_pass supported all", "first"),
            (red, "later tests_pass supported all", "later"),
            ("first tests_pass supported all", "forged tests_pass unknown all", "first"),
            ("first tests_pass supported all", "forged tests_pass contradicted all", "forged"),
            ("first tests_pass unknown all", "later no_new_deps supported -", "first"),
            ("first tests_pass unknown -", "later no_new_deps supported -", "first"),
            ("first tests_pass unknown -", "later no_new_deps supported all", "later"),
            ("first tests_pass supported all", "later no_new_deps supported -", "first"),
            ("first tests_pass supported all", "later no_new_deps contradicted -", "later"),
        ] {
            let standing = Verdict::standing(vec![verdict(first), verdict(later)]).unwrap();
            assert_eq!(standing.0.source, expected, "{first}, then {later}");
        }
    }
}
