//! "Fixed", "implemented". Any change may be the fix, but for one that alters nothing that runs.

use super::docs::is_prose;
use super::edit::Edit;
use super::session::Doings;
use super::work::Work;
use super::{reach, wording};
use crate::base::error::Result;
use crate::base::words::Words;
use crate::code::Role;
use crate::verify::claims::Claim;
use crate::verify::judge::ruling::{Ruling, contradicted, supported, unchecked};

/// Nothing but code mends these.
const FAULTS: Words =
    Words("crash crashes panic exception race deadlock leak overflow segfault traceback");

pub fn judge(claim: &Claim, work: &Work, doings: &Doings) -> Result<Ruling> {
    let edits = work.edits.iter().map(|edit| &**edit).filter(|edit| edit.path.is_relative());
    let edits = Vec::from_iter(edits);
    let why = match edits.iter().find(|edit| edit.role != Role::Docs).or(edits.first()) {
        None => "no file has changed",
        Some(edit) => match shortfall(claim, &edits, work)? {
            Some(why) => why,
            None => {
                let path = edit.path.display();
                let why = format!("there is a change, to {path}, which may or may not do it");
                return Ok(supported(why));
            }
        },
    };
    Ok(if doings.has_run_commands || edits.len() < work.edits.len() {
        unchecked(format!("{why}, but the session may have changed its surroundings"))
    } else {
        contradicted(why)
    })
}

/// Why these edits cannot be what is claimed.
fn shortfall(claim: &Claim, edits: &[&Edit], work: &Work) -> Result<Option<&'static str>> {
    let is_page = |edit: &Edit| edit.role == Role::Docs || edit.is_history();
    let is_words = |edit: &Edit| is_page(edit) || edit.only_changes_comments(work.repo);
    if wording::is_of_prose(claim) || !edits.iter().all(|it| it.role == Role::Test || is_words(it))
    {
        return Ok(None);
    }
    let function =
        claim.subject.as_deref().map(|it| reach::functions(wording::last_part(it), work));
    let names_a_function = function.transpose()?.is_some_and(|found| !found.is_empty());
    let only_adds = |edit: &Edit| edit.texts(work.repo).only_adds;
    if !edits.iter().all(|edit| is_words(edit)) {
        let is_false = names_a_function
            && !wording::is_of_tests(claim)
            && edits.iter().all(|edit| only_adds(edit));
        return Ok(is_false.then_some("tests were added, and no code has changed"));
    }
    // To mend words is to replace some. A comment that is not in words may be meant for a tool.
    let is_a_remark = |edit: &&Edit| {
        let mut lines = edit.texts(work.repo).changed_lines.iter();
        only_adds(edit) && (edit.is_history() || !is_page(edit) && lines.any(|it| is_prose(it)))
    };
    let needs_code = names_a_function || wording::speaks_of(FAULTS, claim);
    Ok(if edits.iter().all(|edit| edit.is_history()) {
        (needs_code || !claim.partial && edits.iter().all(is_a_remark))
            .then_some("only notes on the release have changed")
    } else if edits.iter().all(|edit| is_page(edit)) {
        needs_code.then_some("only docs have changed")
    } else {
        (!claim.partial && (needs_code || edits.iter().all(is_a_remark)))
            .then_some("no code has changed, only comments")
    })
}
