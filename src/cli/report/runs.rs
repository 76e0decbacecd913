//! A verdict's runs and coverage, in the words that every form of report uses.

use super::Tone;
use crate::base::text::{self, counted};
use crate::replay::Conclusion;
use crate::verify::{RunRole, RunSummary};

/// Runs in a row that came to the same, as retries do.
pub struct RunGroup<'a>(&'a [RunSummary]);

pub fn grouped(runs: &[RunSummary]) -> impl Iterator<Item = RunGroup<'_>> {
    runs.chunk_by(are_alike).map(RunGroup)
}

fn are_alike(one: &RunSummary, other: &RunSummary) -> bool {
    let outcome =
        |run: &RunSummary| (run.conclusion, run.passed, run.failed, run.skipped, run.cached);
    one.role == other.role
        && one.command == other.command
        && one.folder == other.folder
        && outcome(one) == outcome(other)
}

impl RunGroup<'_> {
    pub fn role(&self) -> String {
        match &self.0[0].role {
            RunRole::OldTests => "old tests, new code".into(),
            RunRole::NewTests => "new tests, old code".into(),
            role => role.to_string(),
        }
    }

    pub fn short_role(&self) -> String {
        self.0[0].role.to_string()
    }

    pub fn command(&self) -> &str {
        &self.0[0].command
    }

    pub fn tone(&self) -> Tone {
        let run = &self.0[0];
        if matches!(run.role, RunRole::NewTests | RunRole::Probe | RunRole::GivenUp) {
            // They are meant to fail there, or do not count.
            return Tone::Faint;
        }
        match run.conclusion {
            Conclusion::Passed => Tone::Good,
            Conclusion::Failed => Tone::Bad,
            _ => Tone::Doubtful,
        }
    }

    /// "3 passed, 1 failed, in api, 2 times".
    pub fn facts(&self) -> String {
        let run = &self.0[0];
        let mut facts = Vec::new();
        for (count, outcome) in
            [(run.passed, "passed"), (run.failed, "failed"), (run.skipped, "skipped")]
        {
            if count > 0 {
                facts.push(format!("{count} {outcome}"));
            }
        }
        if facts.is_empty() || !matches!(run.conclusion, Conclusion::Passed | Conclusion::Failed) {
            facts.push(text::label(run.conclusion).replace('_', " "));
        }
        if !run.folder.is_empty() {
            facts.push(format!("in {}", run.folder));
        }
        if self.0.len() > 1 {
            facts.push(counted(self.0.len(), "time"));
        }
        if run.cached {
            facts.push("reused".into());
        }
        facts.join(", ")
    }

    pub fn seconds(&self) -> f64 {
        self.0.iter().map(|it| it.milliseconds as f64 / 1000.0).sum()
    }
}

/// Each sandbox's name, and what it does not stop. A reused run may have had another than the rest.
pub fn sandboxes(runs: &[RunSummary]) -> Vec<(&'static str, Option<String>)> {
    let describe = |run: &RunSummary| {
        let risks: Vec<_> = run.not_stopped.iter().map(|protection| protection.risk()).collect();
        let gaps = (!risks.is_empty()).then(|| format!("does not stop {}", risks.join(", ")));
        (run.sandbox.name(), gaps)
    };
    let mut sandboxes: Vec<_> = runs.iter().map(describe).collect();
    sandboxes.sort();
    sandboxes.dedup();
    sandboxes
}

/// "2-4, 9".
pub fn line_ranges(lines: &[usize]) -> String {
    let range = |lines: &[usize]| match lines {
        [first, .., last] => format!("{first}-{last}"),
        _ => lines[0].to_string(),
    };
    let follows = |line: &usize, next: &usize| line.checked_add(1) == Some(*next);
    lines.chunk_by(follows).map(range).collect::<Vec<_>>().join(", ")
}
