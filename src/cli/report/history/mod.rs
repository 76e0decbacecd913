//! Many commits: a history as a chart, and an import.

pub mod costs;
pub mod scan;

use super::{Page, Tone};
use crate::base::text::counted;
use crate::notes::history::gitvow::Imported;

pub fn imported(&Imported { commits, records, orphaned, damaged }: &Imported) -> Page {
    let commits_words = counted(commits, "commit");
    let mut page = match (commits, records) {
        (0, _) => Page::of(Tone::Plain, "No commit here has a note of gitvow's"),
        (_, 0) => Page::of(Tone::Plain, format!("Nothing new in the notes of {commits_words}")),
        _ => Page::of(
            Tone::Good,
            format!("Imported {} on {commits_words}", counted(records, "record")),
        ),
    };
    if commits == 0 {
        page.fact("next", "git fetch origin 'refs/notes/gitvow/*:refs/notes/gitvow/*'");
    }
    for (count, why) in [(orphaned, "on commits that are not here"), (damaged, "could not be read")]
    {
        if count > 0 {
            page.row(Tone::Doubtful, "left", format!("{}: {why}", counted(count, "note")));
        }
    }
    page
}
