//! Whether a change can have altered what a function does. It goes by names alone, and so errs
//! towards yes.

use std::collections::{BTreeSet, VecDeque};

use super::edit::{Edit, Texts};
use super::work::Work;
use crate::base::error::Result;
use crate::code::{self, Definition, Role};
use crate::languages::checks::test_names::identifiers;

/// Each takes a search of the tree.
const MOST_NAMES: usize = 12;
const MOST_FILES: usize = 12;

pub enum Reach {
    Itself,
    /// The changed definition that it depends on.
    Through(String),
    Unknown,
    None,
}

pub fn of(name: &str, work: &Work, do_comments_count: bool) -> Result<Reach> {
    let targets = functions(name, work)?;
    let mut changed = Vec::new();
    // Settings, data and code that we cannot read may be behind anything.
    let mut is_all_read = true;
    for (edit, texts) in work.with_texts() {
        if edit.role == Role::Docs || edit.is_history() {
            continue;
        }
        let texts = if do_comments_count { texts } else { edit.code(work.repo) };
        match code::changed_definitions(&edit.path, &texts.old, &texts.new) {
            Some(found) if edit.role == Role::Test => {
                changed.extend(found.definitions.into_iter().filter(|it| it.name == name));
            }
            Some(found) => {
                is_all_read &= !found.has_other_changes;
                changed.extend(found.definitions);
            }
            None => is_all_read &= edit.role == Role::Test,
        }
    }
    if changed.iter().any(|it| it.name == name || it.owner.as_deref() == Some(name)) {
        return Ok(Reach::Itself);
    }
    let is_used = |other: &str| targets.iter().any(|target| target.mentions(other));
    if let Some(used) = changed.iter().find(|it| is_used(&it.name)) {
        return Ok(Reach::Through(used.name.clone()));
    }
    // What is said of a function may be true of how it is called.
    if targets.is_empty() || !is_all_read || changed.iter().any(|it| it.mentions(name)) {
        return Ok(Reach::Unknown);
    }

    let mut seen = BTreeSet::new();
    let mut due: VecDeque<_> = changed.iter().flat_map(|it| with_cause(it, &it.name)).collect();
    while let Some((other, cause)) = due.pop_front() {
        if is_used(&other) {
            return Ok(Reach::Through(cause));
        }
        if seen.insert(other.clone()) {
            let users = if seen.len() <= MOST_NAMES { mentioning(&other, work)? } else { None };
            let Some(users) = users else { return Ok(Reach::Unknown) };
            due.extend(users.iter().flat_map(|user| with_cause(user, &cause)));
        }
    }
    Ok(Reach::None)
}

/// A method can be called without being named, by whoever uses its type.
fn with_cause(definition: &Definition, cause: &str) -> Vec<(String, String)> {
    let names = [&definition.name].into_iter().chain(&definition.owner);
    names.map(|name| (name.clone(), cause.to_owned())).collect()
}

/// Those of this name, outside the tests.
pub fn functions(name: &str, work: &Work) -> Result<Vec<Definition>> {
    let mut found = mentioning(name, work)?.unwrap_or_default();
    found.retain(|it| it.name == name && it.is_function);
    Ok(found)
}

/// Whether a function of this name is still defined, and no changed file has lost one or an import
/// of one.
pub fn has_survived(name: &str, work: &Work) -> Result<bool> {
    let keeps_it = |(edit, texts): (&Edit, &Texts)| {
        let count = |text: &str| {
            let all = code::definitions(&edit.path, text)?;
            Some(all.iter().filter(|it| it.name == name).count())
        };
        edit.role == Role::Docs
            || !identifiers(&texts.old).any(|word| word == name)
            || count(&texts.old).zip(count(&texts.new)).is_some_and(|(old, new)| old <= new)
    };
    Ok(work.with_texts().all(keeps_it) && !functions(name, work)?.is_empty())
}

/// `None` if there are too many, or if some cannot be read.
fn mentioning(name: &str, work: &Work) -> Result<Option<Vec<Definition>>> {
    let places = work.repo.find_word(work.tree, name)?.into_iter().map(|(path, _)| path);
    let paths: BTreeSet<_> = places.filter(|path| code::role(path) == Role::Source).collect();
    if paths.len() > MOST_FILES {
        return Ok(None);
    }
    let mut found = Vec::new();
    for path in paths {
        let text = work.repo.read_file(work.tree, &path)?.unwrap_or_default();
        let Some(all) = code::definitions(&path, &text) else { return Ok(None) };
        found.extend(all.into_iter().filter(|it| it.mentions(name)));
    }
    Ok(Some(found))
}
