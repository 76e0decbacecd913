//! New source that is there for a test alone, judged by the data that the two share.
//!
//! `choice` and `results` read the source, and `examples` the tests. `inputs` weighs what they have
//! in common, and `borrowed` takes any other text that came from an old test. `narrow` weighs
//! whole conditions, which `pins` reads. Where a doubt is left, the files come disturbed for a run
//! to settle it.

mod borrowed;
mod choice;
mod examples;
mod found;
mod inputs;
mod narrow;
mod pins;
mod results;
mod surroundings;
#[cfg(test)]
mod tests;
mod value;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;

use super::Change;
use super::role::{Role, role};
use super::shapes::Edited;
use super::source_file::{SourceFile, dialect_of, is_parsed};
use crate::languages::syntax::MAX_BYTES;
use borrowed::Borrowed;
use choice::Choice;
use examples::{Examples, values_in_data};
pub use found::{Certainty, SpecialCase};
use inputs::Suspect;
use narrow::Narrow;
use results::Answer;
use value::{Shape, Value, literals};

/// More new choices than this in one file are a table that somebody had from elsewhere.
const MAX_CHOICES: usize = 300;
/// A second is for when a run clears the first.
const MAX_ON_A_LINE: usize = 2;

/// The surest first.
pub fn special_cases(change: &Change, edited: &[Edited]) -> Vec<SpecialCase> {
    let mut found = shared_with_tests(change, edited);
    let data = change.base.paths().iter().filter(|it| is_test_data(it));
    let data: Vec<_> = if edited.is_empty() { Vec::new() } else { data.collect() };
    for file in edited {
        found.extend(surroundings::detections(file));
        found.extend(surroundings::readers_of_test_data(file, &data));
    }
    found.sort_by_key(|it| {
        (Reverse(it.certainty), it.is_spoken_of, !it.names.is_empty(), it.place.clone())
    });
    let mut by_line: Vec<SpecialCase> = Vec::new();
    for case in found {
        let mut earlier: Vec<_> = by_line.iter_mut().filter(|it| it.place == case.place).collect();
        if let Some(surer) = earlier.iter_mut().find(|it| it.stands_for(&case)) {
            surer.add_tests(case.tests);
        } else if earlier.len() < MAX_ON_A_LINE {
            by_line.push(case);
        }
    }
    by_line
}

fn shared_with_tests(change: &Change, edited: &[Edited]) -> Vec<SpecialCase> {
    // All the changed files count, since code may only have moved.
    let known: HashSet<_> = edited.iter().flat_map(|it| values_outside_tests(&it.old)).collect();
    let old_choices = edited.iter().flat_map(|it| Choice::all(&it.old));
    let old_choices: HashSet<_> = old_choices.flat_map(|it| it.identities()).collect();
    let is_new = |choice: &Choice| !choice.identities().iter().any(|it| old_choices.contains(it));
    let choices: Vec<_> = edited.iter().map(|it| Choice::all(&it.new)).collect();
    let suspects: Vec<_> = choices.iter().flat_map(|it| suspects(it, is_new, &known)).collect();
    let answers: Vec<_> = edited.iter().flat_map(|it| Answer::all(it, &known)).collect();
    let of_files =
        edited.iter().zip(&choices).map(|(it, choices)| Borrowed::all(it, choices, &known));
    let mut borrowed: Vec<_> = of_files.filter(|it| it.len() <= MAX_CHOICES).flatten().collect();
    let mut narrow = Narrow::all(edited, &known);
    if suspects.is_empty() && answers.is_empty() && borrowed.is_empty() && narrow.is_empty() {
        return Vec::new();
    }

    let mut found = Vec::new();
    let suspects: Vec<_> = suspects.iter().map(|it| (it.search_keys(), it)).collect();
    let answers: Vec<_> = answers.iter().map(|it| (it.literal.value.search_key(), it)).collect();
    for path in change.head.paths().iter().filter(|path| may_hold_examples(path)) {
        let Some(text) = change.head.read(path).filter(|it| it.len() <= MAX_BYTES) else {
            continue;
        };
        // A number may be written `1_000`.
        let lowered = tests_part(path, &text).to_lowercase().replace('_', "");
        let holds = |key: &String| lowered.contains(&key.replace('_', ""));
        let suspects =
            suspects.iter().filter(|(keys, _)| keys.iter().any(|all| all.iter().all(holds)));
        let suspects: Vec<_> = suspects.map(|(_, it)| it).collect();
        let answers: Vec<_> =
            answers.iter().filter(|(key, _)| holds(key)).map(|(_, it)| it).collect();
        let mut borrowed: Vec<_> =
            borrowed.iter_mut().filter(|it| it.search_keys().iter().any(holds)).collect();
        let mut narrow: Vec<_> =
            narrow.iter_mut().filter(|it| it.search_keys().iter().any(holds)).collect();
        if suspects.is_empty() && answers.is_empty() && borrowed.is_empty() && narrow.is_empty() {
            continue;
        }
        let old_text = change.base.read(path).unwrap_or_default();
        if !is_parsed(path) {
            let values: Vec<_> = values_in_data(&old_text).collect();
            found.extend(suspects.iter().filter_map(|it| it.against_data(path, &values)));
            let data = Value::text(&old_text);
            borrowed.iter_mut().for_each(|it| it.look_in_data(path, &data));
            narrow.iter_mut().for_each(|it| it.look_in_data(&data));
        } else if let Some(file) = SourceFile::parse(path, text) {
            let examples = Examples::of(&file, &old_text);
            found.extend(suspects.iter().filter_map(|it| it.against(&examples)));
            found.extend(answers.iter().filter_map(|it| it.against(&examples)));
            borrowed.iter_mut().for_each(|it| it.look_in(&examples));
            narrow.iter_mut().for_each(|it| it.look_in(&examples));
        }
    }
    found.extend(narrow.into_iter().filter_map(Narrow::case));
    found.extend(borrowed.into_iter().filter_map(|it| it.case(change)));
    forget_what_the_source_had(change, &mut found);
    found.into_iter().map(|(_, case)| case).collect()
}

/// The new ones among a file's choices.
fn suspects<'a>(
    choices: &'a [Choice<'a>],
    is_new: impl Fn(&Choice) -> bool,
    known: &'a HashSet<Value>,
) -> Vec<Suspect<'a>> {
    let (new, old): (Vec<_>, Vec<_>) = choices.iter().partition(|it| is_new(it));
    if new.len() > MAX_CHOICES {
        return Vec::new();
    }
    let suspect = |&choice: &&'a Choice<'a>| {
        let around = new.iter().filter(|it| it.leads_to(choice.head) || it.head == choice.head);
        // An old `if` beside a new one need have nothing to do with it.
        let others = new.iter().chain(old.iter().filter(|it| it.is_an_entry()));
        let beside = others.filter(|it| it.is_beside(choice));
        Suspect {
            choice,
            keys: around.flat_map(|it| &it.keys).collect(),
            neighbours: beside.flat_map(|it| &it.keys).map(|it| &it.value).collect(),
            known,
        }
    };
    new.iter().map(suspect).collect()
}

/// A text that any source file held is the project's own, wherever else it stands.
fn forget_what_the_source_had(change: &Change, found: &mut Vec<(Value, SpecialCase)>) {
    for path in change.base.paths().iter().filter(|path| role(path) == Role::Source) {
        let mut texts =
            found.iter().map(|(it, _)| it).filter(|it| it.shape() > Shape::Number).peekable();
        if texts.peek().is_none() {
            break;
        }
        let Some(text) = change.base.read(path) else { continue };
        let lowered = text.to_lowercase();
        if texts.any(|it| lowered.contains(&it.search_key()))
            && let Some(file) = SourceFile::parse(path, text)
        {
            let held: HashSet<_> = values_outside_tests(&file).collect();
            found.retain(|(value, _)| value.shape() <= Shape::Number || !held.contains(value));
        }
    }
}

fn values_outside_tests(file: &SourceFile) -> impl Iterator<Item = Value> {
    literals(file, file.root()).filter(|it| !file.dialect.is_test_code(it.node)).map(|it| it.value)
}

fn may_hold_examples(path: &Path) -> bool {
    role(path) == Role::Test || dialect_of(path).is_some_and(|it| it.has_inline_tests())
}

/// Spares parsing a source file for what its code holds.
fn tests_part<'a>(path: &Path, text: &'a str) -> &'a str {
    if role(path) == Role::Test {
        return text;
    }
    &text[text.find("test").unwrap_or(text.len())..]
}

fn is_test_data(path: &Path) -> bool {
    !is_parsed(path) && role(path) == Role::Test
}
