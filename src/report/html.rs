//! A verdict as one page that needs no script, no network and no other file.

use askama::Template;

use super::Tone;
use super::diff::{Diff, Line};
use super::outline::{Outline, SCOPE};
use super::verdict::Standing;
use crate::error::{Context, Result};
use crate::git::Repo;
use crate::redact::Redactor;

const STYLE: &str = include_str!("verdict.css");
const MAX_ROWS: usize = 200;
const MAX_FAILURES: usize = 50;
const OPEN_FAILURES: usize = 3;

#[derive(Template)]
#[template(path = "verdict.html", config = "src/report/askama.toml")]
struct Document {
    outline: Outline,
    diff: Diff,
}

pub fn render(standing: &Standing, repo: &Repo, redactor: &Redactor) -> Result<String> {
    let diff = Diff::of(&standing.verdict, repo, redactor);
    let page = Document { outline: Outline::of(standing), diff }.render();
    Ok(page.trying_to("render the page")? + "\n")
}

impl Tone {
    fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Doubtful => "doubtful",
            Self::Bad => "bad",
            Self::Faint => "faint",
            Self::Plain | Self::Strong => "plain",
        }
    }
}

impl Line {
    fn class(&self) -> &'static str {
        match (self.old, self.new) {
            (None, _) => "added",
            (_, None) => "removed",
            _ => "kept",
        }
    }
}
