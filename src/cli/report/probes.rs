//! The parts of a change that no test notices, in the words that every form of report uses.

use super::Tone;
use crate::base::text::counted;
use crate::verify::ProbeOutcome::{Broken, NoTests, Noticed, OverLimit, Unnoticed};
use crate::verify::{Probe, Probes};

pub const TITLE: &str = "Probes";
pub const UNNOTICED: &str = "unnoticed";
const NAMED_PLACES: usize = 3;

pub struct ProbeRow {
    pub tone: Tone,
    pub label: &'static str,
    /// Empty for the row that counts them.
    pub places: String,
    pub words: String,
}

pub fn rows(probes: &Probes) -> Vec<ProbeRow> {
    let row = |tone, label, places, words| ProbeRow { tone, label, places, words };
    let mut rows = vec![row(Tone::Plain, "probes", String::new(), tally(probes))];
    for probe in probes.with_outcome(Unnoticed) {
        rows.push(row(Tone::Doubtful, UNNOTICED, probe.place(), probe.survival()));
    }
    for (outcome, unlisted, why) in [
        (Broken, 0, "the code does not build or load without it"),
        (NoTests, 0, "no suite that passes is about it"),
        (OverLimit, probes.unlisted, "probes stop at seven, or at two runs of the suite"),
    ] {
        let all: Vec<_> = probes.with_outcome(outcome).map(Probe::place).collect();
        let (named, rest) = all.split_at(all.len().min(NAMED_PLACES));
        let places = match rest.len() + unlisted {
            0 => named.join(", "),
            more => format!("{} and {more} more", named.join(", ")),
        };
        if !named.is_empty() {
            rows.push(row(Tone::Faint, "not probed", places, why.into()));
        }
    }
    rows
}

fn tally(probes: &Probes) -> String {
    let noticed = probes.with_outcome(Noticed).count();
    match noticed + probes.with_outcome(Unnoticed).count() {
        0 if probes.parts.is_empty() => "the change has no code that could be taken out".into(),
        0 => "none could be made".into(),
        all => format!("a test notices {noticed} of {} taken out", counted(all, "part")),
    }
}
