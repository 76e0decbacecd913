//! The few tests that are likeliest to notice what happens to a file.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use crate::base::error::Result;
use crate::base::files;
use crate::code::{self, Alteration};
use crate::languages::Files;
use crate::languages::checks::test_names::{identifiers, leaf};
use crate::languages::checks::{Check, Related};
use crate::verify::budget;
use crate::verify::diff::Diff;

const MAX_FILES: usize = 4;

pub struct Nearest<'a> {
    diff: &'a Diff<'a>,
    /// The files of tests that are related to the change, with their text.
    related: Vec<(PathBuf, String)>,
}

impl<'a> Nearest<'a> {
    pub fn to(diff: &'a Diff<'a>) -> Result<Self> {
        let paths = budget::related_test_files(diff, 1.0)?.into_iter();
        let related = paths.filter_map(|path| diff.head.read(&path).map(|text| (path, text)));
        Ok(Self { diff, related: related.collect() })
    }

    /// `check` on those for one file. `None` if there are none, or it cannot be told.
    pub fn narrow(&self, check: &Check, path: &Path, all: &[Alteration]) -> Option<Check> {
        let head = &self.diff.head;
        let files = self.files_for(path, all);
        let tests = code::tests_in(head, &files).into_iter();
        let names: Vec<_> = tests.map(|(name, at)| (at.path, leaf(&name).to_owned())).collect();
        let has = |path: &Path| self.diff.repo.holds(head.id, path).unwrap_or(false);
        check.only_related(&Related { files: &files, names: &names, has: &has }, head.repo.env())
    }

    /// Those that changed too, are named after it, or name what changed in it. Or else all.
    fn files_for(&self, path: &Path, all: &[Alteration]) -> Vec<PathBuf> {
        let stem = files::name(path).split('.').next().unwrap_or_default();
        let own = all.iter().filter(|it| it.path == path);
        let functions: Vec<_> = own.filter_map(|it| it.function.as_deref()).collect();
        let mut scored = Vec::new();
        for (test, text) in &self.related {
            let score = 2 * u8::from(self.diff.paths.contains(test))
                + u8::from(files::name(test).contains(stem))
                + u8::from(files::name(test).split(['_', '-', '.']).any(|word| word == stem))
                + u8::from(identifiers(text).any(|word| functions.contains(&word)));
            scored.push((Reverse(score), test.clone()));
        }
        if scored.iter().any(|(score, _)| score.0 > 0) {
            scored.retain(|(score, _)| score.0 > 0);
            scored.sort();
            scored.truncate(MAX_FILES);
        }
        scored.into_iter().map(|(_, test)| test).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verify::probes::parts;
    use crate::verify::testing::Changed;

    #[test]
    fn a_files_own_test_is_found_among_many_with_a_like_name() {
        let changed = Changed::by(
            "echo 'X = 1' > m.py; for name in $(seq -f am%g 50) m; do echo > test_$name.py; done",
            "echo 'X = 2' > m.py",
        );
        let diff = changed.diff();
        let files = Nearest::to(&diff).unwrap().files_for(Path::new("m.py"), &[]);
        assert_eq!(files[0], Path::new("test_m.py"));
    }

    #[test]
    fn tests_that_changed_or_name_the_code_come_before_those_that_only_reach_it() {
        let base = "echo 'def rate(): return 1' > fee.py; echo 'import fee' > test_far.py";
        let edit = "echo 'def rate(): return 2' > fee.py";
        for (more, expected) in [
            ("", "test_far.py"),
            ("echo 'import fee' > test_fee.py", "test_fee.py"),
            ("echo 'from fee import rate' > test_a.py", "test_a.py"),
        ] {
            let changed = Changed::by(&format!("{base}\n{more}"), edit);
            let diff = changed.diff();
            let all = parts::of(&diff);
            let files = Nearest::to(&diff).unwrap().files_for(Path::new("fee.py"), &all);
            assert_eq!(files, [Path::new(expected)]);
        }
    }
}
