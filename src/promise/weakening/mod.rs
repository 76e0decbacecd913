//! What a change takes away from promises, found by reading two trees and running nothing.

mod checks;
mod exclusions;
mod finding;
mod renames;
mod wording;

use super::PromiseFile;
use super::changes::Changes;
use crate::base::error::Result;
use crate::git::{Oid, Repo};
use crate::replay::Tree;
pub(super) use checks::{is_a_check, is_shell};
pub use finding::Weakening;

pub fn weakened(repo: &Repo, from: Oid, to: Oid) -> Result<Vec<Weakening>> {
    let Some(Ok(mut old)) = PromiseFile::of_tree(repo, from)?.map(|file| file.promises()) else {
        return Ok(Vec::new());
    };
    let changes = Changes::between(repo, from, to)?;
    let mut found = match PromiseFile::of_tree(repo, to)?.map(|file| file.sound_promises()) {
        Some(Ok(new)) => {
            if changes.paths.iter().any(|it| it.ends_with(&old.name)) {
                renames::follow(&mut old, &new, &changes, &Tree::load(repo, to)?);
            }
            wording::losses(&old, &new)
        }
        Some(Err(error)) => vec![Weakening::unreadable(&old, error.to_string())],
        None => (0..old.all.len()).map(|index| Weakening::deleted(&old, index)).collect(),
    };
    found.extend(checks::losses(repo, &old, &changes, from, to)?);
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    const SETUP: &str = r#"mkdir tests; echo 'exit 1' > audit.sh; echo 'addopts = -q' > pytest.ini
printf 'def test_sum():\n    assert f(1) == 2\n    assert f(2) == 3\n' > tests/test_a.py
printf 'def test_other():\n    assert g()\n' > tests/test_b.py
echo 'got = f(1); assert (got == 2)' > check.py
cat > promises.yaml <<END
nodes:
- {id: top, title: Top}
- {id: a, title: Sums, parent: top, verifiers: [{run: pytest tests/test_a.py -k test_sum, scope: repo}]}
- {id: b, title: Audit, verifiers: [{run: sh audit.sh, scope: repo}]}
- {id: c, title: Script, verifiers: [{run: python check.py, scope: repo}]}
END"#;

    #[test]
    fn each_way_to_weaken_a_promise_is_named_and_other_edits_are_not() {
        let project = Project::new(SETUP);
        let found = |file: &str, edit: &str| {
            project.sh(&format!("git checkout -q .; sed -e '{edit}' {file} > new; mv new {file}"));
            let repo = project.repo();
            let from = repo.resolve("HEAD").unwrap().tree;
            let to = repo.snapshot().unwrap().tree;
            let row = |it: &Weakening| format!("{}: {}\n", it.breaks.join(" < "), it.reason);
            weakened(&repo, from, to).unwrap().iter().map(row).collect::<String>()
        };
        let file = "promises.yaml";
        let test = "tests/test_a.py";
        for (file, edit, expected) in [
            (file, "/Audit/d", "Audit: it is no longer promised"),
            (file, "s/sh audit.sh/& || true/", "became `sh audit.sh || true`"),
            (file, "/Audit/s/repo/repo, blocking: no/", "no longer blocks"),
            (file, "/Audit/s/verifiers/notes/", "was removed"),
            (file, "s/parent: top, //", "Top: nothing backs it any more"),
            (file, "s/parent: top/parent: a/", "its own ancestor"),
            (test, "d", "Sums < Top: its backing test test_sum was deleted"),
            (test, "s/^def/@pytest.mark.skip\\\n&/", "is skipped"),
            (test, "$d", "lost an assertion"),
            (test, "s/test_sum/test_total/", "no longer chosen"),
            (test, "s/assert .*/assert True/", "can no longer fail"),
            (test, "s/assert /if False: &/", "can no longer fail"),
            (test, "s/== 3/>= 3/", "asserts something else"),
            (test, "s/== 3/is not None/", "asserts something else"),
            ("check.py", "s/assert /print/", "check.py, which its verifier uses, was changed"),
            ("check.py", "s/^got/exit(0); got/", "was changed"),
            ("pytest.ini", "s/-q/-k other/", "Sums < Top: pytest.ini gained `-k`"),
            ("audit.sh", "s/1/0/", "audit.sh, which its verifier uses, was changed"),
        ] {
            let found = found(file, edit);
            assert!(found.contains(expected), "{edit}: {found}");
        }
        for (file, edit) in [
            (file, "s/Sums/Adds up/"),
            (file, "s/sh audit.sh/& \\&\\& sh more.sh/"),
            (test, "s/== 3/&; assert f(3)/"),
            (test, "s/assert f(2) == 3/got = f(2); assert 3 == got, \"why\"/"),
            (test, "2d; s/assert .*/for a, b in [(1, 2), (2, 3)]: assert f(a) == b/"),
            ("audit.sh", "s/^/  test -f a || exit 1; /"),
            ("check.py", "s/got/total/g; s/ == /==/; s/$/; assert f(5)  # More./"),
            ("tests/test_b.py", "d"),
            ("pytest.ini", "s/-q/-v/"),
        ] {
            assert_eq!(found(file, edit), "", "{edit}");
        }
    }

    #[test]
    fn a_verifier_may_follow_its_test_to_a_new_name() {
        for (edit, is_weakened) in [
            ("sed -i s/test_sum/test_total/ promises.yaml tests/test_a.py", false),
            (
                "sed -i 's/test_sum/test_total/; s/== 3/&; assert f(3)/' promises.yaml tests/test_a.py",
                false,
            ),
            ("mv tests/test_a.py tests/test_c.py; sed -i s/test_a/test_c/ promises.yaml", false),
            ("sed -i 's/test_sum/test_total/; /== 3/d' promises.yaml tests/test_a.py", true),
            ("sed -i 's/test_a.py -k test_sum/test_b.py -k test_other/' promises.yaml", true),
        ] {
            let project = Project::new(SETUP);
            project.sh(edit);
            let repo = project.repo();
            let (from, to) = (repo.resolve("HEAD").unwrap().tree, repo.snapshot().unwrap().tree);
            let found = weakened(&repo, from, to).unwrap();
            assert_eq!(!found.is_empty(), is_weakened, "{edit}: {found:?}");
        }
    }
}
