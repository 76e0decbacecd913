//! "Added logging to `put.py`."

use std::path::{Component, Path};

use super::session::Doings;
use super::work::Work;
use crate::base::error::Result;
use crate::base::{files, paths};
use crate::code::Role;
use crate::verify::claims::{Act, Claim};
use crate::verify::judge::extent::names;
use crate::verify::judge::ruling::{Ruling, contradicted, supported, unchecked};

pub fn judge(claim: &Claim, written: &str, work: &Work, doings: &Doings) -> Result<Ruling> {
    let repo = work.repo;
    let root = repo.work_tree().ok();
    let resolved = paths::resolve(Path::new(written));
    let inside = root.and_then(|root| resolved.strip_prefix(root).ok()?.to_str());
    let written = if written.starts_with('/') { inside.unwrap_or(written) } else { written };
    let edits = work.edits.iter().filter(|edit| names(written, &edit.path));
    // To edit a file is not to remove it.
    let mut edits = edits.filter(|edit| claim.act != Some(Act::Removed) || edit.new.is_none());
    if let Some(edit) = edits.next() {
        let verb = match (edit.old, edit.new) {
            (None, None) => return Ok(unchecked("the session wrote it outside git's view")),
            (None, _) => "adds",
            (_, None) => "removes",
            _ => "edits",
        };
        return Ok(supported(format!("the change {verb} {}", edit.path.display())));
    }
    let path = Path::new(written);
    let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if !path.components().all(is_plain) || root.is_some() && repo.ignores(path)? {
        return Ok(unchecked("git does not track that place"));
    }
    let held = repo.files(work.tree)?.into_iter().find(|file| names(written, &file.path));
    if let Some(why) = other_meaning(claim, path, held.is_some(), work, doings) {
        return Ok(unchecked(why));
    }
    Ok(match (held, claim.act) {
        (Some(file), Some(Act::Removed | Act::Moved)) => {
            contradicted(format!("{} is still there", file.path.display()))
        }
        (Some(file), _) => contradicted(format!("{} has not changed", file.path.display())),
        (None, Some(Act::Removed | Act::Moved)) => unchecked("git never had that file"),
        (None, _) if may_be_elsewhere(path, work, doings)? => {
            unchecked("it may be a file outside git's view")
        }
        (None, _) => contradicted(format!("there is no {written}")),
    })
}

fn other_meaning(
    claim: &Claim,
    path: &Path,
    is_held: bool,
    work: &Work,
    doings: &Doings,
) -> Option<&'static str> {
    let name = files::name(path);
    let written = path.to_str()?;
    let is_in_the_lines = || {
        let mut edits = work.with_texts();
        edits.any(|(edit, texts)| {
            // A page can describe a file that was never written.
            let counts = edit.role != Role::Docs || claim.act != Some(Act::Added) || is_held;
            counts && texts.changed_lines.iter().any(|line| line.contains(name))
                || edit.role == Role::Source && !is_code(path) && texts.new.contains(name)
        })
    };
    if written.contains(['{', '…']) {
        Some("it stands for several paths")
    } else if claim.act != Some(Act::Removed) && doings.written.iter().any(|it| names(written, it))
    {
        Some("the session wrote it, and it is as it was")
    } else if is_in_the_lines() || work.has_unread_code() {
        Some("it may be a file that the changed code works on")
    } else {
        None
    }
}

fn is_code(path: &Path) -> bool {
    crate::languages::of_file(path).is_some()
}

/// Of a file that the tree lacks.
fn may_be_elsewhere(path: &Path, work: &Work, doings: &Doings) -> Result<bool> {
    let name = files::name(path);
    let is_bare = path.components().count() == 1;
    let is_misspelt =
        work.edits.iter().any(|edit| files::name(&edit.path).eq_ignore_ascii_case(name));
    let is_on_disk = work.repo.work_tree().is_ok_and(|root| root.join(path).exists());
    // The project may know it as a file that it makes, or as one of its users'.
    let is_known = || {
        // Code in another folder may well have the same name.
        let whole = if is_code(path) { path.to_str() } else { None };
        let places = work.repo.find_word(work.tree, whole.unwrap_or(name))?;
        Ok(places.iter().any(|(place, _)| !work.touches(place)))
    };
    if is_misspelt || is_on_disk || doings.has_other_checkouts || is_bare && doings.has_run_commands
    {
        return Ok(true);
    }
    is_known()
}
