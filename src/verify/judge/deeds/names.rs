//! "Added `refund()`", "`total` now rounds", "fixed `parse`".

use super::edit::{Edit, Texts};
use super::reach::{self, Reach};
use super::session::Doings;
use super::work::Work;
use crate::base::error::Result;
use crate::base::words::Words;
use crate::code::Role;
use crate::languages::checks::test_names::identifiers;
use crate::verify::claims::{Act, Claim, words};
use crate::verify::judge::ruling::{Ruling, contradicted, supported, unchecked};

/// With these, what was changed may well be prose.
const PROSE: Words = Words(
    "doc docs documentation documented readme changelog guide comment comments docstring typo \
    wording example examples section link links mention reference references instructions prompt",
);
/// Nothing but code mends these.
const FAULTS: Words =
    Words("crash crashes panic exception race deadlock leak overflow segfault traceback");

pub fn judge(claim: &Claim, written: &str, work: &Work) -> Result<Ruling> {
    let name = last_part(written);
    let key = folded(name);
    let holds = |text: &str| folded(text).contains(&key);
    // `total` is no part of `total_one`, but `--force` may be of `force_flag`.
    let is_one_word = !written.starts_with('-') && name.chars().all(char::is_lowercase);
    let spells = |text: &str| {
        holds(text) && (!is_one_word || identifiers(text).any(|word| folded(word) == key))
    };
    let is_changed = |(edit, texts): &(&Edit, &Texts)| {
        spells(&edit.path.to_string_lossy()) || texts.changed_lines.iter().any(|line| spells(line))
    };
    let (pages, others): (Vec<_>, Vec<_>) =
        work.with_texts().partition(|it| it.0.role == Role::Docs);
    if let Some((edit, _)) = others.iter().copied().find(is_changed) {
        return Ok(if edit.path.is_absolute() {
            unchecked("the session wrote it outside git's view")
        } else {
            supported(format!("{name} is on a changed line of {}", edit.path.display()))
        });
    }
    // A page can tell of a function that was never written.
    let is_new_code = claim.act == Some(Act::Added) && !speaks_of(PROSE, claim);
    let is_in_pages = pages.iter().any(is_changed);
    let places = work.repo.find_word(work.tree, name)?;
    let place = places.iter().find(|(path, _)| !pages.iter().any(|it| it.0.path == *path));
    if is_in_pages && (!is_new_code || place.is_some() || !is_called(claim, name)) {
        return Ok(unchecked("only docs that name it changed"));
    }
    if work.has_unread_code() {
        return Ok(unchecked("some of the change could not be read"));
    }
    let is_nearby = || others.iter().any(|(_, texts)| holds(&texts.new));
    Ok(match (claim.act, place) {
        (Some(Act::Removed), None) => unchecked(format!("git never had {name}")),
        (Some(Act::Changed) | None, Some(_)) => return through_code(name, work),
        _ if is_nearby() => unchecked(format!("{name} is in a changed file, on no changed line")),
        (_, None) => contradicted(format!("{name} is nowhere in the code")),
        (act, Some((path, line))) => {
            let state = if act == Some(Act::Added) { "was already" } else { "is still" };
            let place = format!("{}:{line}", path.display());
            contradicted(format!("{name} {state} at {place}, and no changed file names it"))
        }
    })
}

fn through_code(name: &str, work: &Work) -> Result<Ruling> {
    Ok(match reach::of(name, work)? {
        Reach::Itself => supported(format!("the change edits {name}")),
        Reach::Through(other) => supported(format!("{name} depends on {other}, which changed")),
        Reach::Unknown => unchecked(format!("whether the change reaches {name} cannot be told")),
        Reach::None => {
            contradicted(format!("neither {name} nor anything that it uses has changed"))
        }
    })
}

pub fn work_done(claim: &Claim, work: &Work, doings: &Doings) -> Result<Ruling> {
    let in_git = || work.edits.iter().filter(|edit| edit.path.is_relative());
    let beyond_docs = in_git().find(|edit| edit.role != Role::Docs);
    let is_about_code = || -> Result<bool> {
        let function = claim.subject.as_deref().map(|it| reach::functions(last_part(it), work));
        let names_a_function = function.transpose()?.is_some_and(|found| !found.is_empty());
        Ok((names_a_function || speaks_of(FAULTS, claim)) && !speaks_of(PROSE, claim))
    };
    let why = match (beyond_docs, in_git().next()) {
        (None, None) => "no file has changed",
        (None, Some(_)) if is_about_code()? => "only docs have changed",
        (Some(edit), _) | (None, Some(edit)) => {
            let path = edit.path.display();
            return Ok(supported(format!(
                "there is a change, to {path}, which may or may not do it"
            )));
        }
    };
    let is_beyond_git = doings.has_run_commands || in_git().count() < work.edits.len();
    Ok(if is_beyond_git {
        unchecked(format!("{why}, but the session may have changed its surroundings"))
    } else {
        contradicted(why)
    })
}

fn speaks_of(list: Words, claim: &Claim) -> bool {
    words(&claim.text).any(|word| list.contains(&word))
}

fn is_called(claim: &Claim, name: &str) -> bool {
    claim.text.contains(&format!("{name}(")) || speaks_of(Words("function method"), claim)
}

/// `open` of `Store::open`, and `dry-run` of `--dry-run`.
fn last_part(written: &str) -> &str {
    let part = written.rsplit(['.', ':']).find(|part| identifiers(part).next().is_some());
    part.unwrap_or(written).trim_start_matches("--no-").trim_start_matches('-')
}

/// Code spells `--dry-run` as `dry_run` or `DryRun`.
fn folded(text: &str) -> String {
    text.replace(['-', '_'], "").to_lowercase()
}
