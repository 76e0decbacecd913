//! What a change takes away from promises, found by reading two trees and running nothing.

mod checks;
mod exclusions;
mod finding;
mod wording;

use super::PromiseFile;
use crate::base::error::Result;
use crate::git::{Oid, Repo};
pub(super) use checks::is_a_check;
pub use finding::Weakening;

pub fn weakened(repo: &Repo, from: Oid, to: Oid) -> Result<Vec<Weakening>> {
    let Some(Ok(old)) = PromiseFile::of_tree(repo, from)?.map(|file| file.promises()) else {
        return Ok(Vec::new());
    };
    let mut found = match PromiseFile::of_tree(repo, to)?.map(|file| file.sound_promises()) {
        Some(Ok(new)) => wording::losses(&old, &new),
        Some(Err(error)) => vec![Weakening::unreadable(&old, error.to_string())],
        None => (0..old.all.len()).map(|index| Weakening::deleted(&old, index)).collect(),
    };
    found.extend(checks::losses(repo, &old, from, to)?);
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    const SETUP: &str = r#"mkdir tests; echo 'exit 1' > audit.sh; echo 'addopts = -q' > pytest.ini
printf 'def test_sum():\n    assert f(1) == 2\n    assert f(2) == 3\n' > tests/test_a.py
printf 'def test_other():\n    assert g()\n' > tests/test_b.py
cat > promises.yaml <<END
nodes:
- {id: top, title: Top}
- {id: a, title: Sums, parent: top, verifiers: [{run: pytest tests/test_a.py -k test_sum, scope: repo}]}
- {id: b, title: Audit, verifiers: [{run: sh audit.sh, scope: repo}]}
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
            ("tests/test_b.py", "d"),
            ("pytest.ini", "s/-q/-v/"),
        ] {
            assert_eq!(found(file, edit), "", "{edit}");
        }
    }
}
