//! The files of tests that a change may have a bearing on.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::path::{Path, PathBuf};

use crate::base::error::Result;
use crate::base::files;
use crate::code::{self, Role};
use crate::languages::checks::is_incidental;
use crate::languages::{self, Files};
use crate::replay::Tree;
use crate::verify::diff::{Diff, docs};

/// Each costs a search of the tree.
const MAX_SEARCHED_NAMES: usize = 50;
const MAX_PARSED_FILES: usize = 20_000;
/// So many files are run whatever share of the suite they are.
const ALWAYS_RUN: usize = 20;

/// The changed ones, and then the nearest to the change, up to about this share of all.
pub fn test_files(diff: &Diff, share: f64) -> Result<BTreeSet<PathBuf>> {
    nearest(diff, share, ALWAYS_RUN)
}

pub fn nearest(diff: &Diff, share: f64, at_least: usize) -> Result<BTreeSet<PathBuf>> {
    let head = &diff.head;
    let all: BTreeSet<_> = head.paths().iter().filter(|path| holds_tests(head, path)).collect();
    let distances = distances(diff, &all)?;
    let mut reached: Vec<_> = all.iter().filter_map(|&it| Some((distances.get(it)?, it))).collect();
    let stem = |path| files::name(path).split('.').next().filter(|it| !it.is_empty());
    let stems: Vec<_> = diff.paths.iter().filter_map(|path| stem(path)).collect();
    let is_named_for_it = |test: &Path| stems.iter().any(|stem| files::name(test).contains(stem));
    reached.sort_by_cached_key(|&(distance, test)| (*distance, !is_named_for_it(test)));
    reached.truncate(at_least.max((all.len() as f64 * share) as usize));

    let mut related: BTreeSet<_> = reached.into_iter().map(|(_, path)| path.clone()).collect();
    for path in diff.paths.iter().filter(|it| all.contains(it) || holds_tests(&diff.base, it)) {
        related.insert(path.clone());
        // A runner that takes a path for a pattern would run these on the old tree alone.
        if head.file(path).is_none() {
            let namesakes = all.iter().filter(|it| files::name(it).ends_with(files::name(path)));
            related.extend(namesakes.map(|it| (*it).clone()));
        }
    }
    Ok(related)
}

fn holds_tests(tree: &Tree, path: &Path) -> bool {
    let Some(language) = languages::of_file(path) else { return false };
    let names = language.tools.test_files;
    // A language with no names for them keeps its tests among its code.
    let may_hold_some = code::role(path) == Role::Test || names.0.is_empty();
    tree.file(path).is_some()
        && !is_incidental(path)
        && (names.matches(files::name(path))
            || (may_hold_some && !code::tests_in(tree, &[path.to_owned()]).is_empty()))
}

/// For each file that reaches the change: through how many imports or mentions.
fn distances(diff: &Diff, tests: &BTreeSet<&PathBuf>) -> Result<BTreeMap<PathBuf, usize>> {
    let mut users = importers(&diff.head, tests);
    let opened = docs::named_by_code(diff.repo, diff.head.id, &diff.paths)?;
    let counts =
        |path: &&PathBuf| code::role(path) != Role::Docs || opened.contains(&path.as_path());
    let changed: Vec<_> = diff.paths.iter().filter(counts).collect();
    for &path in changed.iter().take(MAX_SEARCHED_NAMES) {
        let stem = files::name(path).split('.').next().unwrap_or_default();
        if stem.is_empty() || tests.contains(path) {
            continue;
        }
        // Code can name data, a script or a file that is gone, and a test can start a program.
        let is_imported = users.contains_key(path) && code::imports_tell_all(path);
        let mut holders = diff.repo.find_word(diff.head.id, stem)?;
        holders.retain(|(holder, _)| tests.contains(holder) || !is_imported);
        let named_after = tests.iter().filter(|test| files::name(test).contains(stem));
        let of_path = users.entry(path.clone()).or_default();
        of_path.extend(holders.into_iter().map(|(holder, _)| holder));
        of_path.extend(named_after.map(|test| (*test).clone()));
    }

    let mut distances = BTreeMap::new();
    let mut pending: VecDeque<_> = changed.into_iter().map(|path| (path.clone(), 0)).collect();
    while let Some((path, distance)) = pending.pop_front() {
        // Each file's users are taken once, when it is first reached.
        let next = users.remove(&path).unwrap_or_default();
        pending.extend(next.into_iter().map(|user| (user, distance + 1)));
        distances.entry(path).or_insert(distance);
    }
    Ok(distances)
}

/// The files that import each file which the tests reach.
fn importers(tree: &Tree, tests: &BTreeSet<&PathBuf>) -> HashMap<PathBuf, Vec<PathBuf>> {
    let mut importers = HashMap::<_, Vec<_>>::new();
    let mut pending: VecDeque<_> = tests.iter().map(|test| (*test).clone()).collect();
    let mut parsed = BTreeSet::new();
    while let Some(file) = pending.pop_front() {
        if parsed.len() < MAX_PARSED_FILES && parsed.insert(file.clone()) {
            for imported in code::imported_by(tree, &file) {
                importers.entry(imported.clone()).or_default().push(file.clone());
                pending.push_back(imported);
            }
        }
    }
    importers
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verify::testing::Changed;

    const SHOP: &str = r#"
        mkdir tests; echo 'X = 1' | tee fee.py > mail.py; echo 1 > rates.csv; echo > setup.cfg
        printf 'import fee\nopen("rates.csv")\n' > cart.py
        for pair in price:fee total:cart post:mail; do
            printf 'import %s\ndef test_it(): assert 1\n' ${pair#*:} > tests/test_${pair%:*}.py
        done"#;

    #[test]
    fn a_test_is_related_if_it_changed_or_reaches_what_did() {
        for (change, expected) in [
            ("echo 'X = 2' > fee.py", "test_price.py test_total.py"),
            ("echo 'X = 2' > mail.py", "test_post.py"),
            ("rm mail.py", "test_post.py"),
            ("echo 2 > rates.csv", "test_total.py"),
            ("echo >> tests/test_post.py; rm tests/test_price.py", "test_post.py test_price.py"),
            ("echo 'X = 1' > tests/conftest.py", "test_post.py test_price.py test_total.py"),
            ("echo x > setup.cfg", ""),
        ] {
            let changed = Changed::by(SHOP, change);
            let related = test_files(&changed.diff(), 0.1).unwrap();
            let names: Vec<_> = related.iter().map(|path| files::name(path)).collect();
            assert_eq!(names.join(" "), expected, "{change}");
        }
    }

    #[test]
    fn of_too_many_the_nearest_are_taken() {
        let changed = Changed::by(
            "echo 'X = 1' > fee.py; echo 'import fee' | tee cart.py > test_z.py
            for n in $(seq 99); do echo 'import cart' > test_$n.py; done",
            "echo 'X = 2' > fee.py",
        );
        let related = test_files(&changed.diff(), 0.25).unwrap();
        assert_eq!((related.len(), related.contains(Path::new("test_z.py"))), (25, true));
    }
}
