//! The parts of a change, and whether a test notices each one's absence.

use serde::{Deserialize, Serialize};

use super::{Line, Signal, SignalKind};
use crate::code::{Alteration, AlterationKind};
use crate::record::WITHHELD;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Probes {
    /// In the order in which they are tried.
    pub parts: Vec<Probe>,
    /// How many more there are, none of which was tried.
    pub unlisted: usize,
    pub milliseconds: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Probe {
    pub path: String,
    /// In the checked tree, from 1.
    pub line: usize,
    pub end_line: usize,
    pub kind: AlterationKind,
    pub function: Option<String>,
    pub outcome: ProbeOutcome,
    /// For one that went unnoticed: the commands that passed, and how many tests they named.
    pub commands: Vec<String>,
    pub passed: usize,
    /// Whether those were all of the tests.
    pub whole_suite: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProbeOutcome {
    Noticed,
    Unnoticed,
    /// The code did not build or load, which says nothing of the tests.
    Broken,
    /// There was no time left for it, or seven others came first.
    OverLimit,
    /// No suite passes that it could be tried on.
    #[serde(other)]
    NoTests,
}

impl Probes {
    pub fn with_outcome(&self, outcome: ProbeOutcome) -> impl Iterator<Item = &Probe> {
        self.parts.iter().filter(move |probe| probe.outcome == outcome)
    }
}

impl Probe {
    pub(in crate::verify) fn untried(alteration: &Alteration) -> Self {
        Self {
            path: alteration.path.to_string_lossy().into_owned(),
            line: *alteration.lines.start(),
            end_line: *alteration.lines.end(),
            kind: alteration.kind,
            function: alteration.function.clone(),
            outcome: ProbeOutcome::OverLimit,
            commands: Vec::new(),
            passed: 0,
            whole_suite: false,
        }
    }

    /// "cart.py:3-9".
    pub fn place(&self) -> String {
        let Self { path, line, end_line, .. } = self;
        if line == end_line {
            format!("{path}:{line}")
        } else {
            format!("{path}:{line}-{end_line}")
        }
    }

    /// What is known of one that went unnoticed.
    pub fn survival(&self) -> String {
        let altered = match (self.kind, self.function.as_deref()) {
            (AlterationKind::Reverted, _) => "this change is taken back".into(),
            (_, None | Some(WITHHELD)) => "this function is emptied".into(),
            (_, Some(name)) => format!("`{name}` is emptied"),
        };
        if self.whole_suite {
            return format!("no test notices when {altered}");
        }
        let tests = match self.passed {
            0 => "the nearest tests".into(),
            count => format!("the nearest tests ({count})"),
        };
        format!("{tests} do not notice when {altered}; the others were not run")
    }

    pub(in crate::verify) fn signal(&self) -> Signal {
        let why = format!("{}: {}", self.place(), self.survival());
        Signal::note(SignalKind::UnnoticedChange, why)
            .at_line(self.path.as_ref(), Some(Line::of_head(self.line)))
    }
}
