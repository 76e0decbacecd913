//! Judges "no breaking changes" and "nothing else depends on it" by reading the code.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::ruling::{Ruling, contradicted, supported, unknown};
use crate::base::error::Result;
use crate::base::files;
use crate::base::text::counted;
use crate::base::words::Words;
use crate::code::{self, Role, Use};
use crate::languages::Files;
use crate::languages::checks::test_names::{identifiers, selects};
use crate::verify::claims::Claim;
use crate::verify::diff::Diff;
use crate::verify::wording::some_of;

/// By these, a sentence allows for some uses.
const EXCEPTING: Words = Words("outside only except besides apart");

pub(super) fn interface(claim: &Claim, diff: &Diff) -> Ruling {
    let mut breaks = code::api_breaks(&diff.change());
    if let Some(subject) = &claim.subject {
        breaks
            .retain(|it| selects(subject, &format!("{}::{}", it.place.path.display(), it.symbol)));
    }
    let listed = |is_sure: bool| {
        let breaks = breaks.iter().filter(|it| it.is_sure == is_sure);
        some_of(breaks.map(|it| format!("{}: {} ({})", it.symbol, it.why, it.place)))
    };
    match (listed(true), listed(false)) {
        (Some(breaks), _) => contradicted(breaks),
        (None, Some(doubts)) => unknown(format!("callers may notice {doubts}")),
        (None, None) => {
            unless_unread(diff, "no public name, parameter or default is removed or changed")
        }
    }
}

pub(super) fn dependents(claim: &Claim, diff: &Diff) -> Result<Ruling> {
    match claim.subject.as_deref() {
        Some(subject) => dependents_of(subject, &claim.text, diff),
        None => dependents_of_change(diff),
    }
}

fn dependents_of(subject: &str, sentence: &str, diff: &Diff) -> Result<Ruling> {
    let (uses, doubts): (Vec<_>, Vec<_>) =
        uses_of(subject, diff).into_iter().partition(|it| it.is_sure);
    if let Some(ruling) = judge_uses(subject, sentence, &uses, diff) {
        return Ok(ruling);
    }
    if let Some(places) = some_of(doubts.iter().filter(|it| !it.in_test).map(|it| &it.place)) {
        return Ok(unknown(format!("the name at {places} may mean {subject}")));
    }
    // The code that we can read has no other use. The rest can only be searched as text.
    let word = word_for(subject, diff).unwrap_or(subject);
    let before = diff.repo.find_word(diff.base.id, word)?;
    let now = diff.repo.find_word_in_any_encoding(diff.head.id, word)?;
    let unread =
        now.iter().filter(|(path, _)| code::role(path) == Role::Source && !code::is_parsed(path));
    let unread = some_of(unread.map(|(path, line)| format!("{}:{line}", path.display())));
    Ok(if let Some(places) = unread {
        unknown(format!("{word} appears at {places}, in a language that is not read"))
    } else if before.is_empty() && now.is_empty() && word == subject {
        unknown(format!("{subject} is in neither tree"))
    } else if uses.is_empty() && doubts.is_empty() {
        supported(format!("nothing uses {subject}"))
    } else {
        supported(format!("only tests, and any file that it excepts, use {subject}"))
    })
}

/// Of several definitions with this name, the one that the change touched is meant.
fn uses_of(subject: &str, diff: &Diff) -> Vec<Use> {
    let mut touched = code::changed_symbols(&diff.change());
    touched.retain(|symbol| symbol.name == subject || symbol.to_string() == subject);
    if touched.is_empty() {
        return code::uses(&diff.head, subject);
    }
    code::uses_of(&diff.head, &touched).into_iter().map(|(_, found)| found).collect()
}

/// `None` if every use is in a test, or in a file that the sentence excepts.
fn judge_uses(subject: &str, sentence: &str, uses: &[Use], diff: &Diff) -> Option<Ruling> {
    let makes_exceptions =
        identifiers(sentence).any(|word| EXCEPTING.contains(&word.to_lowercase()));
    let is_named = |path: &Path| sentence.contains(files::name(path));
    let mut others = Vec::new();
    for Use { place, in_test, .. } in uses {
        let is_excepted = makes_exceptions && is_named(&place.path);
        if !in_test && !is_excepted {
            others.push(place);
        }
    }
    let places = some_of(&others)?;
    let are_in_one_file = others.iter().all(|place| place.path == others[0].path);
    let names_a_file = diff.head.paths().iter().any(|path| code::is_parsed(path) && is_named(path));
    Some(if makes_exceptions && are_in_one_file && !names_a_file {
        unknown(format!("{subject} is used at {places}, which may be the exception that it makes"))
    } else {
        contradicted(format!("{subject} is used at {places}"))
    })
}

/// By which other code would name a file or a symbol.
fn word_for<'a>(subject: &'a str, diff: &Diff) -> Option<&'a str> {
    let mut paths = diff.base.paths().iter().chain(diff.head.paths());
    if paths.any(|path| path.ends_with(subject)) {
        Path::new(subject).file_stem()?.to_str()
    } else {
        identifiers(subject).last()
    }
}

fn dependents_of_change(diff: &Diff) -> Result<Ruling> {
    let symbols = code::changed_symbols(&diff.change());
    let (mut dependents, mut doubts) = (Vec::new(), Vec::new());
    let mut added_lines = BTreeMap::<PathBuf, _>::new();
    for (symbol, Use { place, in_test, is_sure }) in code::uses_of(&diff.head, &symbols) {
        if in_test {
            continue;
        }
        if !added_lines.contains_key(&place.path) && diff.paths.contains(&place.path) {
            let lines = diff.repo.added_lines(diff.base.id, diff.head.id, &place.path)?;
            added_lines.insert(place.path.clone(), lines);
        }
        // A line that the change itself wrote is part of it, not something else.
        if added_lines.get(&place.path).is_some_and(|lines| lines.contains(&place.line)) {
            continue;
        }
        if is_sure {
            dependents.push(format!("{symbol} is used at {place}"));
        } else {
            doubts.push(format!("{symbol} may be used at {place}"));
        }
    }
    if let Some(dependents) = some_of(dependents) {
        return Ok(contradicted(dependents));
    }
    if let Some(doubts) = some_of(doubts) {
        return Ok(unknown(doubts));
    }
    let symbols = counted(symbols.len(), "symbol");
    Ok(unless_unread(diff, &format!("nothing else uses the {symbols} that it changes")))
}

/// Supported for this reason, unless some of the changed code could not be read.
fn unless_unread(diff: &Diff, why: &str) -> Ruling {
    match some_of(code::unread_sources(&diff.change()).iter().map(|path| path.display())) {
        Some(unread) => unknown(format!("{unread} could not be read as source code")),
        None => supported(why),
    }
}
