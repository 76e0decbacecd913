//! The verdict in one short line, which a client may cut off at its end.

use super::verdict::VerdictReport;
use super::{Page, Tone};
use crate::base::error::Error;
use crate::base::text;
use crate::verify::Status;

const MAX_CHARACTERS: usize = 120;

pub fn page(report: Option<&VerdictReport>, is_running: bool) -> Page {
    let is_red = |it: &VerdictReport| it.verdict.status == Status::ReviewRequired;
    match report {
        // What the static checks found is worth showing while the replay runs.
        _ if is_running && report.is_none_or(|it| it.stale || !is_red(it)) => {
            line(Tone::Doubtful, "replaying the tests")
        }
        None => line(Tone::Faint, "no verdict yet"),
        Some(report) => {
            let tone = if report.stale && !is_red(report) { Tone::Faint } else { report.tone() };
            let status = report.verdict.status.words();
            let headline = report.verdict.headline();
            let reason = headline.strip_prefix(status).unwrap_or_default();
            line(tone, &format!("{status}{}{reason}", report.reservations()))
        }
    }
}

pub fn of_error(error: &Error) -> Page {
    line(Tone::Doubtful, &error.to_string())
}

fn line(tone: Tone, words: &str) -> Page {
    Page::of(tone, text::head(&format!("git-vow: {}", text::one_line(words)), MAX_CHARACTERS))
}
