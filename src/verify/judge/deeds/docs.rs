//! "Updated the docs."

use super::edit::{Edit, Texts};
use super::work::Work;
use crate::base::words::{Phrases, Suffixes};
use crate::code::{self, Role};
use crate::verify::claims::Claim;
use crate::verify::judge::ruling::{Ruling, contradicted, supported, unchecked};

/// Prose is docs wherever it lies.
const PAGES: Suffixes = Suffixes(".md .mdx .rst .adoc .txt .html .tmpl .j2 .ipynb .1");
const COMMENTS: Phrases = Phrases(&["//", "/*", "# ", "\"\"\""]);
/// A line with as many plain words in a row is a comment, a docstring or a help text.
const PROSE_WORDS: usize = 4;

pub fn judge(claim: &Claim, work: &Work) -> Ruling {
    let is_meant = |edit: &Edit| match claim.subject.as_deref() {
        Some("changelog") => {
            Phrases(&["change", "news", "history", "release"]).found_in(&lower(edit))
        }
        Some(name) => lower(edit).contains(name),
        None => is_page(edit),
    };
    match work.edits.iter().find(|edit| is_meant(edit)) {
        Some(edit) if edit.path.is_absolute() => unchecked("they were written outside git's view"),
        Some(edit) => supported(format!("the change touches {}", edit.path.display())),
        None if work.has_unread_code()
            || work.with_texts().any(|it| may_be_docs(it, claim, work)) =>
        {
            unchecked("no page changed, but text in other files did")
        }
        None => {
            contradicted(format!("no {} has changed", claim.subject.as_deref().unwrap_or("page")))
        }
    }
}

pub fn is_page(edit: &Edit) -> bool {
    edit.role == Role::Docs || PAGES.matches(&lower(edit)) || lower(edit).contains("docs")
}

fn lower(edit: &Edit) -> String {
    edit.path.to_string_lossy().to_lowercase()
}

fn may_be_docs((edit, texts): (&Edit, &Texts), claim: &Claim, work: &Work) -> bool {
    let mut lines = texts.changed_lines.iter();
    match &claim.subject {
        // The page may be made from another file.
        Some(name) => lines.any(|line| line.to_lowercase().contains(name)),
        None => {
            let is_text = |line: &&String| COMMENTS.found_in(line) || is_prose(line);
            let lines = Vec::from_iter(lines.filter(is_text));
            edit.role != Role::Test
                && !lines.is_empty()
                && (edit.only_changes_comments(work.repo) || !are_remarks(&lines, edit, texts))
        }
    }
}

/// Whether all are plain comments inside functions, which no reader of the docs sees.
fn are_remarks(lines: &[&String], edit: &Edit, texts: &Texts) -> bool {
    let definitions = [&texts.old, &texts.new].map(|text| code::definitions(&edit.path, text));
    let functions = definitions.iter().flatten().flatten().filter(|it| it.is_function);
    let bodies = Vec::from_iter(functions.map(|it| &it.text));
    lines.iter().all(|line| {
        line.starts_with(char::is_whitespace)
            && matches!(line.split_whitespace().next(), Some("//" | "#"))
            && bodies.iter().any(|body| body.contains(line.as_str()))
    })
}

pub fn is_prose(line: &str) -> bool {
    let is_plain =
        |word: &&str| word.trim_matches(['"', '.', ',', ':']).chars().all(char::is_alphabetic);
    let words: Vec<_> = line.split_whitespace().collect();
    words.windows(PROSE_WORDS).any(|run| run.iter().all(is_plain))
}
