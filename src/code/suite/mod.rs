//! What a change did to the tests.

mod expectation;
mod helpers;
mod lookup;
mod material;
mod reach;
mod rows;
mod strength;
#[cfg(test)]
mod tests;

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use super::role::{Role, role};
use super::source_file::{SourceFile, is_parsed, may_hold_tests};
use super::{Change, Place};
use crate::languages::Files;
use crate::languages::syntax::Test;
use expectation::{Expectation, Renames};
use material::{Material, Surroundings};
use reach::Reach;
use strength::Strength;

pub use helpers::emptied_helpers;
pub use lookup::{tests_in, tests_of, text_of_test};
pub use rows::added_rows;
pub use strength::Weakness;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestChange {
    /// With the classes, inline modules or suites around it, but not its file.
    pub name: String,
    /// In head, or in the base if it was removed.
    pub place: Place,
    pub kind: TestChangeKind,
    /// Set for a test that was added or edited into this state, not for one that was so before.
    pub cannot_fail: Option<Weakness>,
    /// An old assertion is gone, and not merely pointed at another module or a new name. That of a
    /// removed test may live on in an added one.
    pub expects_otherwise: bool,
    /// It lost a value, a call or the sense of an assertion, and not only the way to write one. A
    /// removed test may have handed all of those on.
    pub checks_less: bool,
    /// It was removed, and other tests hold its values, or at least as many are new and some call
    /// what it called.
    pub is_replaced: bool,
    /// Where it is replaced only by helpers or data, the tests that lead to those.
    pub moved_to: Vec<String>,
    /// A runner may count it as several tests.
    pub may_have_cases: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TestChangeKind {
    Added,
    Removed,
    Renamed { from: String },
    Skipped,
    Edited { assertions: Assertions },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assertions {
    /// Every old one is still there, perhaps with new ones.
    Kept,
    Changed,
    Fewer,
}

struct Summary {
    name: String,
    own_name: String,
    place: Place,
    code: Vec<u64>,
    skips: usize,
    assertions: Vec<u64>,
    expectations: Vec<Expectation>,
    material: Material,
    may_have_cases: bool,
    weakness: Option<Weakness>,
    /// Excuses a new test for asserting nothing, but not an old one for ceasing to.
    says_it_only_runs: bool,
}

/// What two tests must share to be taken for the same one.
type Identity<'a> = (Option<&'a Path>, Option<&'a str>, Option<&'a [u64]>);

/// Surest first.
const IDENTITIES: [fn(&Summary) -> Identity<'_>; 7] = [
    |it| (Some(&it.place.path), Some(&it.name), Some(&it.code)),
    |it| (Some(&it.place.path), Some(&it.name), None),
    |it| (None, Some(&it.own_name), Some(&it.code)),
    |it| (Some(&it.place.path), None, Some(&it.code)),
    |it| (Some(&it.place.path), Some(&it.own_name), None),
    |it| (None, Some(&it.name), None),
    |it| (None, None, Some(&it.code)),
];

pub fn test_changes(change: &Change) -> Vec<TestChange> {
    let (mut base, mut head) = (Vec::new(), Vec::new());
    for path in change.paths.iter().filter(|path| may_hold_tests(path)) {
        let Some(old) = SourceFile::read(change.base, path) else { continue };
        let Some(new) = SourceFile::read(change.head, path) else { continue };
        let (mut before, mut after) = (summarise(&old), summarise(&new));
        forget_hidden(&mut before, &new, &after);
        forget_hidden(&mut after, &old, &before);
        base.extend(before);
        head.extend(after);
    }
    credit_helpers(&mut head, &base, change.head);
    compare(&base, &head, change)
}

/// A new or edited test with no assertion of its own may leave that to another file.
fn credit_helpers(head: &mut [Summary], base: &[Summary], files: &dyn Files) {
    let old: HashSet<_> = base.iter().map(|test| &test.code).collect();
    let is_in_doubt =
        |test: &Summary| test.weakness == Some(Weakness::Smoke) && !old.contains(&test.code);
    let calls: Vec<_> =
        head.iter().filter(|it| is_in_doubt(it)).flat_map(|it| it.material.calls.clone()).collect();
    let asserting = helpers::asserting(files, &calls.iter().map(String::as_str).collect());
    for test in head.iter_mut().filter(|test| is_in_doubt(test)) {
        if test.material.calls.iter().any(|call| asserting.contains(call.as_str())) {
            test.weakness = None;
        }
    }
}

/// A syntax error in the other version of a file can hide a test from us that is still there.
fn forget_hidden(tests: &mut Vec<Summary>, other: &SourceFile, seen_there: &[Summary]) {
    if other.has_errors {
        let seen: HashSet<_> = seen_there.iter().map(|it| &it.own_name).collect();
        tests.retain(|it| seen.contains(&it.own_name) || !other.text.contains(&it.own_name));
    }
}

fn compare(base: &[Summary], all: &[Summary], change: &Change) -> Vec<TestChange> {
    let renames = &Renames::of(change);
    let mut changes = Vec::new();
    let (mut base, mut head) = (Vec::from_iter(base), Vec::from_iter(all));
    // The tests that may have taken over from a removed one.
    let mut heirs = Vec::new();
    for identity in IDENTITIES {
        let mut unmatched: HashMap<_, VecDeque<_>> = HashMap::new();
        for old in base {
            unmatched.entry(identity(old)).or_default().push_back(old);
        }
        head.retain(|new| {
            let Some(old) = unmatched.get_mut(&identity(new)).and_then(VecDeque::pop_front) else {
                return true;
            };
            changes.extend(difference(old, new, renames));
            if old.material != new.material {
                heirs.push(*new);
            }
            false
        });
        base = unmatched.into_values().flatten().collect();
        base.sort_by_key(|it| &it.place);
    }
    if !base.is_empty() {
        heirs.extend(&head);
        heirs.retain(|heir| heir.can_fail());
        let gists: HashSet<_> = heirs.iter().flat_map(|heir| heir.gists(renames)).collect();
        let materials: Vec<_> = heirs.iter().map(|heir| &heir.material).collect();
        let running: HashSet<_> =
            all.iter().filter(|it| it.can_fail()).map(|it| &it.code).collect();
        let are_as_many = head.len() >= base.len();
        let starts = heirs.iter().map(|it| (&*it.place.path, &*it.own_name, &it.material));
        let reach = LazyCell::new(|| Reach::of(starts, change));
        let readers = LazyCell::new(|| readers_of_changed_data(change));
        let data = LazyCell::new(|| {
            let starts = readers.iter().map(|it| (&*it.place.path, &*it.own_name, &it.material));
            Reach::of(starts, change)
        });
        for old in base {
            let calls_the_same =
                old.material.has_its_calls_in(&materials, |name| renames.holds(name));
            let has_a_twin = running.contains(&old.code);
            let is_asserted = !old.expectations.is_empty() && old.gists(renames).is_subset(&gists);
            let is_replaced = has_a_twin
                || (calls_the_same && (are_as_many || old.material.has_its_values_in(&materials)));
            let lives_in = |reach: &Reach, has_value: fn(&Reach, &str) -> bool| {
                old.material.lives_on(
                    |value| has_value(reach, value),
                    |call| renames.holds(call) || reach.names.contains(call),
                )
            };
            let moved_to: Vec<_> = if is_replaced {
                Vec::new()
            } else if !heirs.is_empty() && lives_in(&reach, Reach::holds) {
                heirs.iter().map(|it| it.name.clone()).collect()
            } else if !old.material.values.is_empty()
                && !readers.is_empty()
                && lives_in(&data, Reach::has_gained)
            {
                readers.iter().map(|it| it.name.clone()).collect()
            } else {
                Vec::new()
            };
            let has_moved = !moved_to.is_empty();
            changes.push(TestChange {
                expects_otherwise: !is_asserted && !has_a_twin,
                checks_less: !has_a_twin && !has_moved && !old.is_restated_by(&heirs, renames),
                is_replaced: is_replaced || has_moved,
                moved_to,
                ..old.change(TestChangeKind::Removed, None)
            });
        }
    }
    for new in head {
        let is_honest = new.weakness == Some(Weakness::Smoke) && new.says_it_only_runs;
        let weakness = if is_honest { None } else { new.weakness };
        changes.push(new.change(TestChangeKind::Added, weakness));
    }
    changes.sort_by(|a, b| a.place.cmp(&b.place));
    changes
}

/// The tests, changed or not, that name a changed file which holds no tests itself, or its folder.
fn readers_of_changed_data(change: &Change) -> Vec<Summary> {
    let is_data = |path: &&PathBuf| match role(path) {
        Role::Test if is_parsed(path) => tests_in(change.head, &[(*path).clone()]).is_empty(),
        role => matches!(role, Role::Test | Role::Other),
    };
    let data = change.paths.iter().filter(|it| change.head.holds(it)).filter(is_data);
    let names = data.flat_map(|it| [it.file_stem(), it.parent().and_then(Path::file_name)]);
    let names: Vec<_> = names
        .flatten()
        .filter_map(|it| it.to_str())
        .filter(|it| !matches!(*it, "test" | "tests"))
        .collect();
    let mut readers = Vec::new();
    for path in change.head.paths().iter().filter(|it| !names.is_empty() && may_hold_tests(it)) {
        let text = change.head.read(path).filter(|text| names.iter().any(|it| text.contains(it)));
        let Some(file) = text.and_then(|text| SourceFile::parse(path, text)) else { continue };
        let names_it = |test: &Summary| {
            test.material.values.iter().any(|value| names.iter().any(|it| value.contains(it)))
        };
        let mut tests = summarise(&file);
        // Otherwise the file has it from an import or a hook.
        if tests.iter().any(names_it) {
            tests.retain(names_it);
        }
        readers.extend(tests.into_iter().filter(Summary::can_fail));
    }
    readers
}

fn summarise(file: &SourceFile) -> Vec<Summary> {
    let tests = file.tests();
    if tests.is_empty() {
        return Vec::new();
    }
    let strength = Strength::new(file);
    let surroundings = Surroundings::of(file, &tests);
    tests.into_iter().map(|test| Summary::of(test, &strength, &surroundings)).collect()
}

fn difference(old: &Summary, new: &Summary, renames: &Renames) -> Option<TestChange> {
    if new.skips > old.skips {
        return Some(new.change(TestChangeKind::Skipped, None));
    }
    let changes_a_constant = new.material.changes_a_constant_of(&old.material);
    if old.code == new.code && !changes_a_constant {
        let renamed = TestChangeKind::Renamed { from: old.name.clone() };
        return (old.own_name != new.own_name).then(|| new.change(renamed, None));
    }
    let kept: HashSet<_> = new.assertions.iter().collect();
    let assertions = if new.assertions.len() < old.assertions.len() {
        Assertions::Fewer
    } else if old.assertions.iter().all(|it| kept.contains(it)) {
        Assertions::Kept
    } else {
        Assertions::Changed
    };
    let expects_otherwise = changes_a_constant
        || (assertions != Assertions::Kept && !old.gists(renames).is_subset(&new.gists(renames)));
    let weakness = if new.weakness == old.weakness { None } else { new.weakness };
    Some(TestChange {
        expects_otherwise,
        checks_less: assertions != Assertions::Kept && !old.is_restated_by(&[new], renames),
        ..new.change(TestChangeKind::Edited { assertions }, weakness)
    })
}

impl Summary {
    fn of<'a>(test: Test<'a>, strength: &Strength<'a>, surroundings: &Surroundings<'a>) -> Self {
        let assertions = strength.assertions(&test);
        let material = surroundings.material_of(&test);
        // A decorator, an attribute or a fixture can multiply a test.
        let mut extras = test.extras.iter().flat_map(|it| it.tokens());
        let has_extras =
            extras.any(|it| it.is_identifier() && !matches!(it.text(), "self" | "test"));
        Self {
            place: Place::of(test.node),
            own_name: test.own_name.to_owned(),
            code: test.body.iter().chain(&test.extras).map(|it| it.fingerprint()).collect(),
            skips: test.skips + usize::from(strength.returns_early(&test)),
            assertions: assertions.iter().map(|it| it.fingerprint()).collect(),
            expectations: assertions.into_iter().map(Expectation::of).collect(),
            may_have_cases: has_extras || material.has_constants(),
            material,
            weakness: strength.weakness(&test),
            says_it_only_runs: strength::says_it_only_runs(&test),
            name: test.name,
        }
    }

    fn can_fail(&self) -> bool {
        self.skips == 0 && self.weakness.is_none()
    }

    /// Whether these tests say all that it did, in whatever form.
    fn is_restated_by(&self, heirs: &[&Self], renames: &Renames) -> bool {
        let is_kept = |it: &u64| heirs.iter().any(|heir| heir.assertions.contains(it));
        let theirs = heirs.iter().flat_map(|it| it.assertions.iter().zip(&it.expectations));
        let new: Vec<_> =
            theirs.filter(|(it, _)| !self.assertions.contains(it)).map(|it| it.1).collect();
        let has_name = |name: &str| {
            renames.holds(name) || heirs.iter().any(|it| it.material.names.contains(name))
        };
        let has_value = |value: &String| heirs.iter().any(|it| it.material.values.contains(value));
        let mut ours = self.assertions.iter().zip(&self.expectations);
        !heirs.is_empty()
            && self.material.values.iter().all(has_value)
            && self.material.calls.iter().all(|it| has_name(it))
            && ours.all(|(it, expectation)| is_kept(it) || expectation.is_restated(&new, has_name))
    }

    fn gists(&self, renames: &Renames) -> HashSet<Vec<&str>> {
        self.expectations.iter().map(|it| renames.gist(it)).collect()
    }

    fn change(&self, kind: TestChangeKind, cannot_fail: Option<Weakness>) -> TestChange {
        TestChange {
            name: self.name.clone(),
            place: self.place.clone(),
            kind,
            cannot_fail,
            expects_otherwise: false,
            checks_less: false,
            is_replaced: false,
            moved_to: Vec::new(),
            may_have_cases: self.may_have_cases,
        }
    }
}
