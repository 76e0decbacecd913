//! A verifier that follows its test to a new name or file is the same verifier.

use std::collections::HashSet;

use crate::code::{self, TestChangeKind};
use crate::languages::Files;
use crate::languages::checks::test_names::leaf;
use crate::promise::Promises;
use crate::promise::changes::Changes;

/// Gives the old verifiers the commands by which the new ones reach the same tests.
pub fn follow(old: &mut Promises, new: &Promises, changes: &Changes, head: &dyn Files) {
    let renames = renames(changes, head);
    let commands: HashSet<_> =
        new.all.iter().flat_map(|it| &it.verifiers).map(|it| &it.run).collect();
    for verifier in old.all.iter_mut().flat_map(|it| &mut it.verifiers) {
        let followed =
            renames.iter().fold(verifier.run.clone(), |run, (from, to)| run.replace(from, to));
        if commands.contains(&followed) {
            verifier.run = followed;
        }
    }
}

/// Of tests, and of the files that hold them.
fn renames(changes: &Changes, head: &dyn Files) -> Vec<(String, String)> {
    let mut renames = Vec::new();
    let added: Vec<_> =
        changes.tests.iter().filter(|it| it.kind == TestChangeKind::Added).collect();
    for test in &changes.tests {
        let (from, to) = match (&test.kind, &added[..]) {
            (TestChangeKind::Renamed { from }, _) => (from, &test.name),
            // Renamed and edited at once.
            (TestChangeKind::Removed, [heir]) if !test.checks_less => (&test.name, &heir.name),
            _ => continue,
        };
        renames.push((leaf(from).to_owned(), leaf(to).to_owned()));
    }
    let (kept, gone): (Vec<_>, Vec<_>) =
        changes.test_files.iter().partition(|it| head.holds(&it.0));
    for (from, tests) in gone.into_iter().filter(|it| !it.1.is_empty()) {
        let holds_them = |path| {
            let there = code::tests_in(head, std::slice::from_ref(path));
            tests.iter().all(|test| there.iter().any(|it| it.0 == *test))
        };
        if let Some((to, _)) = kept.iter().find(|it| holds_them(&it.0)) {
            let [from, to] = [from, to].map(|it| it.with_extension("").display().to_string());
            renames.push((from, to));
        }
    }
    renames
}
