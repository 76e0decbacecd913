//! "Fixed", "implemented". Any change may be the fix, but for one that alters nothing that runs.

use std::path::Path;

use super::docs::is_prose;
use super::edit::{Edit, Texts};
use super::session::Doings;
use super::work::Work;
use super::{reach, wording};
use crate::base::error::Result;
use crate::base::files;
use crate::base::words::Words;
use crate::code::{self, Role};
use crate::languages::checks::test_names::identifiers;
use crate::verify::claims::Claim;
use crate::verify::judge::ruling::{Ruling, contradicted, supported, unchecked};

/// Nothing but code mends these.
const FAULTS: Words =
    Words("crash crashes panic exception race deadlock leak overflow segfault traceback");
/// These tell what the code does since the fix.
const OUTCOMES: Words = Words("so longer bug regression");
/// Fewer may be words that were missing.
const SHORTEST_REMARK: usize = 4;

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
    let names_code = function.transpose()?.is_some_and(|found| !found.is_empty())
        || names_untouched_code(claim, work);
    let only_adds = |edit: &Edit| edit.texts(work.repo).only_adds;
    if !edits.iter().all(|edit| is_words(edit)) {
        let is_false =
            names_code && !wording::is_of_tests(claim) && edits.iter().all(|edit| only_adds(edit));
        return Ok(is_false.then_some("tests were added, and no code has changed"));
    }
    // To mend words is to replace some. A comment that is not in words may be meant for a tool.
    let is_of_behaviour = wording::speaks_of(OUTCOMES, claim);
    let is_a_remark = |edit: &&Edit| {
        let texts = edit.texts(work.repo);
        (is_of_behaviour || texts.only_adds || only_adds_words(texts))
            && (edit.is_history()
                || !is_page(edit) && texts.changed_lines.iter().any(|it| is_prose(it)))
    };
    let needs_code = names_code || wording::speaks_of(FAULTS, claim);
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

/// Whether the fix is said to be "in" a source file that the work neither edits nor writes of.
fn names_untouched_code(claim: &Claim, work: &Work) -> bool {
    let words = Vec::from_iter(claim.text.split_whitespace());
    let places = words.windows(2).filter(|pair| pair[0] == "in");
    let paths = places.filter_map(|pair| pair[1].trim_matches(['`', '.', ',']).split(':').next());
    paths.map(Path::new).filter(|path| code::role(path) == Role::Source).any(|path| {
        let name = files::name(path);
        // A product, such as Node.js, has a capital and no folder.
        let is_a_file = path.iter().count() > 1 || !name.starts_with(char::is_uppercase);
        is_a_file
            && crate::languages::of_file(path).is_some()
            && work
                .with_texts()
                .all(|(edit, texts)| files::name(&edit.path) != name && !texts.new.contains(name))
    })
}

/// Whether a remark was added and no word went, however the lines were wrapped anew.
fn only_adds_words(texts: &Texts) -> bool {
    let mut new = identifiers(&texts.new);
    identifiers(&texts.old).all(|word| new.any(|it| it == word))
        && identifiers(&texts.old).count() + SHORTEST_REMARK <= identifiers(&texts.new).count()
}
