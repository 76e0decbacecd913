//! The tests that some runs named, to look up.

use std::collections::BTreeMap;

use crate::languages::checks::test_names::{family, leaf};
use crate::languages::reports::{Outcome, TestResult};
use crate::replay::Run;

type ByName<'a> = BTreeMap<&'a str, Vec<&'a TestResult>>;

#[derive(Default)]
pub struct TestIndex<'a> {
    pub all: Vec<&'a TestResult>,
    /// A quiet runner names only its failures.
    pub names_a_pass: bool,
    by_name: ByName<'a>,
    by_family: ByName<'a>,
    by_leaf: ByName<'a>,
    /// One test of each family that ran, by its suite's folder, its family and its target.
    families: BTreeMap<(&'a str, &'a str, Option<&'a str>), &'a TestResult>,
}

impl<'a> TestIndex<'a> {
    pub fn of(runs: impl IntoIterator<Item = &'a Run>) -> Self {
        let mut index = Self::default();
        let with_folder = |run: &'a Run| run.tests().iter().map(|test| (&*run.folder, test));
        for (folder, test) in runs.into_iter().flat_map(with_folder) {
            if test.outcome != Outcome::Skipped {
                index.families.insert((folder, family(&test.name), test.target.as_deref()), test);
            }
            index.all.push(test);
            index.names_a_pass |= test.outcome == Outcome::Passed;
            index.by_name.entry(&test.name).or_default().push(test);
            index.by_family.entry(family(&test.name)).or_default().push(test);
            index.by_leaf.entry(leaf(&test.name)).or_default().push(test);
        }
        index
    }

    /// If the test was run twice, a failure counts.
    pub fn outcome_of(&self, test: &TestResult) -> Option<Outcome> {
        let same = self.by_name.get(test.name.as_str())?.iter().filter(|it| it.is_same_test(test));
        same.map(|it| it.outcome).max_by_key(|outcome| *outcome == Outcome::Failed)
    }

    /// Namesakes are told apart by their order, which shifts when one comes or goes. Then all that
    /// shows is whether as many of them fail here as in `other`.
    pub fn fails_as_often_after_a_shift(&self, other: &TestIndex, name: &str) -> bool {
        let outcomes = |index: &TestIndex| {
            let namesakes = index.by_name.get(name).map_or(&[][..], Vec::as_slice);
            (namesakes.len(), namesakes.iter().filter(|it| it.outcome == Outcome::Failed).count())
        };
        let ((ours, our_failures), (theirs, their_failures)) = (outcomes(self), outcomes(other));
        ours != theirs && our_failures >= their_failures
    }

    /// Every case of the test with this name.
    pub fn cases_of(&self, name: &str) -> &[&'a TestResult] {
        self.by_family.get(family(name)).map_or(&[], Vec::as_slice)
    }

    /// Those with the same name of their own, in any file or group.
    pub fn namesakes_of(&self, name: &str) -> &[&'a TestResult] {
        self.by_leaf.get(leaf(name)).map_or(&[], Vec::as_slice)
    }

    /// As `namesakes_of`, or from a runner that names each assertion, those made by that test.
    pub fn results_of(&self, name: &str) -> Vec<&'a TestResult> {
        let is_within = |it: &&TestResult| it.name.split(" > ").any(|part| part == leaf(name));
        match self.namesakes_of(name) {
            [] => self.all.iter().copied().filter(is_within).collect(),
            namesakes => namesakes.to_vec(),
        }
    }

    /// Whether a test in this file, module or class passed.
    pub fn has_a_pass_in(&self, owner: &str) -> bool {
        for separator in ['.', ':'] {
            let start = format!("{owner}{separator}");
            let names: &ByName = &self.by_name;
            let inside = names.range(start.as_str()..).take_while(|(it, _)| it.starts_with(&start));
            if inside.flat_map(|(_, tests)| tests).any(|test| test.outcome == Outcome::Passed) {
                return true;
            }
        }
        false
    }

    /// That of the suite which ran this very result.
    pub fn folder_of(&self, test: &TestResult) -> &'a str {
        let mut families = self.families.iter();
        families.find(|(_, it)| std::ptr::eq(**it, test)).map_or("", |((folder, ..), _)| folder)
    }

    /// Those that were not skipped.
    pub fn ran(&self) -> impl Iterator<Item = &'a TestResult> {
        self.all.iter().copied().filter(|test| test.outcome != Outcome::Skipped)
    }

    /// One test of each family that runs here and not in `other`. A test that kept its own name in
    /// another file, class or module has only moved.
    pub fn missing_from(&self, other: &TestIndex) -> Vec<&'a TestResult> {
        let (ours, theirs) = (&self.families, &other.families);
        let mut moved: BTreeMap<&str, usize> = BTreeMap::new();
        for (_, name, _) in theirs.keys().filter(|key| !ours.contains_key(*key)) {
            *moved.entry(leaf(name)).or_default() += 1;
        }
        let mut missing = Vec::new();
        for ((_, name, _), test) in ours.iter().filter(|(key, _)| !theirs.contains_key(*key)) {
            match moved.get_mut(leaf(name)) {
                Some(left) if *left > 0 => *left -= 1,
                _ => missing.push(*test),
            }
        }
        missing
    }
}
