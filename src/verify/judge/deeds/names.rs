//! "Added `refund()`", "removed `label()`", "`total` now rounds".

use super::edit::{Edit, Texts};
use super::reach::{self, Reach};
use super::wording;
use super::work::Work;
use crate::base::error::Result;
use crate::code::Role;
use crate::languages::checks::test_names::identifiers;
use crate::verify::claims::{Act, Claim};
use crate::verify::judge::ruling::{Ruling, contradicted, supported, unchecked};

pub fn judge(claim: &Claim, written: &str, work: &Work) -> Result<Ruling> {
    let name = wording::last_part(written);
    let is_flag = written.starts_with('-');
    let is_function = wording::is_of_a_function(claim, name);
    let is_of_prose = wording::is_of_prose(claim);
    let is_behaviour = claim.act == Some(Act::Changed) && wording::is_of_behaviour(claim);
    // A comment can tell of work that was never done.
    let is_of_code =
        !is_of_prose && (is_behaviour || is_function && claim.act != Some(Act::Changed));
    let needs_code = is_of_code && !claim.partial;

    let key = folded(name);
    // `total` is no part of `total_one`, but `--force` may be of `force_flag`.
    let is_one_word = !is_flag && name.chars().all(char::is_lowercase);
    let spells = |text: &str| {
        folded(text).contains(&key)
            && (!is_one_word || identifiers(text).any(|word| folded(word) == key))
    };
    let is_on_a_line = |texts: &Texts| texts.changed_lines.iter().any(|line| spells(line));
    let is_changed = |&(edit, texts): &(&Edit, &Texts)| {
        // A new test of a function does not change it.
        let only_tests_it = edit.role == Role::Test
            && is_behaviour
            && texts.only_adds
            && !wording::is_of_tests(claim);
        !only_tests_it
            && (!is_behaviour && spells(&edit.path.to_string_lossy())
                || is_on_a_line(texts) && (!needs_code || is_on_a_line(edit.code(work.repo))))
    };
    let (pages, others): (Vec<_>, Vec<_>) =
        work.with_texts().partition(|it| it.0.role == Role::Docs || it.0.is_history());
    let changed = others.iter().copied().find(is_changed);

    let may_be_a_use = changed.is_some() && !wording::is_of_a_definition(claim, name);
    if claim.act == Some(Act::Removed)
        && !is_of_prose
        && !may_be_a_use
        && !work.has_unread_code()
        && reach::has_survived(name, work)?
    {
        return Ok(contradicted(format!("{name} is still defined")));
    }
    if let Some((edit, _)) = changed {
        return Ok(if edit.path.is_absolute() {
            unchecked("the session wrote it outside git's view")
        } else {
            supported(format!("{name} is on a changed line of {}", edit.path.display()))
        });
    }

    let places = work.repo.find_word(work.tree, name)?;
    let is_in_code = |edit: &Edit| spells(&edit.code(work.repo).new);
    let place = places.iter().find(|(path, _)| {
        let edit = others.iter().find(|it| it.0.path == *path);
        !pages.iter().any(|it| it.0.path == *path) && edit.is_none_or(|it| is_in_code(it.0))
    });
    // So can a page, though a flag that only a page gains may be another program's.
    let has_source = others.iter().any(|it| it.0.role == Role::Source);
    let is_new_code = claim.act == Some(Act::Added)
        && place.is_none()
        && !is_of_prose
        && (is_function || is_flag && has_source);
    let must_be_in_code = is_new_code || (is_behaviour && needs_code);
    if !must_be_in_code && pages.iter().any(is_changed) {
        return Ok(unchecked("only docs that name it changed"));
    }
    if work.has_unread_code() {
        return Ok(unchecked("some of the change could not be read"));
    }
    Ok(match (claim.act, place) {
        (Some(Act::Removed | Act::Moved), None) => unchecked(format!("git never had {name}")),
        (Some(Act::Changed) | None, Some(_)) => match reach::of(name, work, !needs_code)? {
            Reach::Itself => supported(format!("the change edits {name}")),
            Reach::Through(other) => supported(format!("{name} depends on {other}, which changed")),
            Reach::Unknown => {
                unchecked(format!("whether the change reaches {name} cannot be told"))
            }
            Reach::None => {
                contradicted(format!("neither {name} nor anything that it uses has changed"))
            }
        },
        (Some(Act::Removed), Some((path, line))) if !is_of_prose => {
            contradicted(format!("{name} is still at {}:{line}", path.display()))
        }
        (Some(Act::Added), Some((path, _)))
            if needs_code && matches!(reach::of(name, work, false)?, Reach::None) =>
        {
            contradicted(format!("{name} was already in {}, and has not changed", path.display()))
        }
        _ if others.iter().any(|(edit, texts)| spells(&texts.new) && is_in_code(edit)) => {
            unchecked(format!("{name} is in a changed file, on no changed line"))
        }
        // What behaves anew may be another project's.
        (_, None) if is_behaviour => unchecked(format!("{name} is not in the code")),
        (_, None) => contradicted(format!("{name} is nowhere in the code")),
        (act, Some((path, line))) => {
            let state = if act == Some(Act::Added) { "was already" } else { "is still" };
            let place = format!("{}:{line}", path.display());
            contradicted(format!("{name} {state} at {place}, and no changed file names it"))
        }
    })
}

/// Code spells `--dry-run` as `dry_run` or `DryRun`, and Markdown may escape an underscore.
pub fn folded(text: &str) -> String {
    text.replace(['-', '_', '\\'], "").to_lowercase()
}
