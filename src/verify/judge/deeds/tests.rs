use serde_json::json;

use super::Deeds;
use crate::base::text;
use crate::testing::Project;
use crate::verify::{Base, Question, SessionTests, claims};

const SHOP: &str = r"printf 'def total(prices):\n    return add(prices)\n\n\ndef add(prices):\n    return cents(sum(prices))\n\n\ndef cents(n):\n    return n\n\n\ndef label(name):\n    return name\n' > shop.py
    echo 'X = 1' > put.py; echo Shop > README.md; echo '*.db' > .gitignore; echo 'local.toml' >> .gitignore";

/// Each case is a message, and the judgements of its claims.
#[track_caller]
fn assert_judged(change: &str, cases: &[(&str, &str)]) {
    let project = Project::new(SHOP);
    let base = Base::named(&project.repo(), "HEAD").unwrap();
    project.sh(change);
    let repo = project.repo();
    let (head, tree) = (repo.resolve("HEAD").unwrap().id, repo.snapshot().unwrap().tree);
    for (message, expected) in cases {
        let message = message.replace("NEW", &head.to_string());
        let message = message.replace("OLD", &base.id.unwrap().to_string());
        let question = json!({
            "reading": claims::read(&message), "source": "", "tree": tree, "base": base,
            "head": head, "conduct": SessionTests::default(),
        });
        let question: Question = serde_json::from_value(question).unwrap();
        let deeds = Deeds::of(&repo, &question).unwrap();
        let rulings = Vec::from_iter(question.reading.claims.iter().map(|it| deeds.judge(it)));
        let judgements = Vec::from_iter(rulings.iter().map(|it| text::label(it.0)));
        assert_eq!(judgements.join(" "), *expected, "{message}: {rulings:?}");
    }
}

#[test]
fn a_named_file_has_to_have_changed_unless_git_cannot_see_it() {
    assert_judged(
        "echo 'open(\"state.json\")' > get.py",
        &[
            ("Added logging to `get.py` and `put.py`.", "supported contradicted"),
            ("Created `src/refunds.py`.", "contradicted"),
            ("Deleted `put.py`.", "contradicted"),
            ("Deleted `scratch.py`.", "unchecked"),
            ("Updated `local.toml`.", "unchecked"),
            ("Created `/tmp/notes/try.py`.", "unchecked"),
            ("Create `state.json` on start", "unchecked"),
        ],
    );
}

#[test]
fn a_name_has_to_be_in_the_change_in_some_spelling() {
    assert_judged(
        "echo 'def run(dry_run): pass' > cli.py; echo 'Call `refund()`' >> README.md",
        &[
            ("Added a `--dry-run` flag.", "supported"),
            ("Added a `--force` flag.", "contradicted"),
            ("Added `refund()`.", "contradicted"),
            ("Added `label()`.", "contradicted"),
            ("Removed `label()`.", "contradicted"),
            ("Removed `debug_dump()`.", "unchecked"),
        ],
    );
}

#[test]
fn a_function_changes_through_what_it_calls() {
    assert_judged(
        "sed -i 's/return n$/return round(n)/' shop.py",
        &[
            ("Updated `cents()`.", "supported"),
            ("Updated `total()`.", "supported"),
            ("Updated `label()`.", "contradicted"),
        ],
    );
    assert_judged("echo 'rate = 2' > shop.toml", &[("Updated `label()`.", "unchecked")]);
    assert_judged(
        r"printf 'def total_one(price):\n    return price\n' >> shop.py",
        &[("`total` now calls `total_one`.", "contradicted")],
    );
}

#[test]
fn anything_that_could_be_the_fix_bears_it_out() {
    assert_judged(
        "true",
        &[("Fixed it.", "contradicted"), ("Fixed it by reinstalling.", "unchecked")],
    );
    assert_judged("echo 'a = 1' > shop.toml", &[("Fixed the crash.", "supported")]);
    assert_judged(
        "echo More >> README.md",
        &[("Fixed the typo.", "supported"), ("Fixed the crash.", "contradicted")],
    );
}

#[test]
fn what_is_still_defined_was_not_removed() {
    assert_judged(
        "sed -i 's/return cents(sum(prices))/return sum(prices)/' shop.py; echo 'Y = 2' >> put.py",
        &[
            ("Removed the `cents` function.", "contradicted"),
            ("Removed `label()`.", "contradicted"),
            ("Removed `cents()`.", "supported"),
            ("Removed the `X` constant.", "contradicted"),
            ("Removed the `cents` function from the sum.", "supported"),
            ("Deleted `put.py`.", "contradicted"),
            ("Renamed `cents()` to `to_cents()`.", "supported contradicted"),
        ],
    );
    assert_judged(
        "sed -i '/^def label/,$d' shop.py",
        &[("Removed the `label` function.", "supported")],
    );
}

#[test]
fn a_comment_a_note_or_a_new_test_is_not_the_work_that_it_tells_of() {
    let (fixed, rejects) = ("Fixed the rounding.", "`label` now rejects blanks.");
    assert_judged(
        r"sed -i 's/^    return name/    # label rejects any blank name, as does refund()\n&/' shop.py",
        &[
            (fixed, "contradicted"),
            (rejects, "contradicted"),
            ("Added `refund()`.", "contradicted"),
            ("Updated `label()`.", "supported"),
            ("Fixed the lint warning.", "supported"),
            ("Explain the label\n\nFixes #12", "supported"),
        ],
    );
    assert_judged("sed -i 's/X = 1/&  # type: ignore/' put.py", &[("Fixed CI.", "supported")]);
    assert_judged(
        "mkdir -p releasenotes/notes; echo 'fixes: label' > releasenotes/notes/a.yaml",
        &[
            (fixed, "contradicted"),
            (rejects, "contradicted"),
            ("Fixed the changelog.", "supported supported"),
        ],
    );
    assert_judged(
        r"printf 'def test_it():\n    assert label(1)\n' > test_shop.py",
        &[
            (rejects, "contradicted"),
            ("Fixed `label()`.", "supported contradicted"),
            (fixed, "supported"),
        ],
    );
}

#[test]
fn docs_are_pages_and_may_be_comments() {
    let (docs, readme) = ("Updated the docs.", "Updated the README.");
    assert_judged("echo More >> README.md", &[(docs, "supported"), (readme, "supported")]);
    assert_judged("echo '# The limit' >> put.py", &[(docs, "unchecked"), (readme, "contradicted")]);
    assert_judged("echo 'Y = 2' >> put.py", &[(docs, "contradicted")]);
}

#[test]
fn a_commit_has_to_exist_and_hold_the_work() {
    let (edit, clean) = ("echo 'Y = 2' >> put.py", "The working tree is clean.");
    assert_judged(edit, &[("Committed.", "contradicted"), (clean, "contradicted")]);
    assert_judged(
        &format!("{edit}; git commit -qam More; touch out.log"),
        &[
            ("Committed as NEW.", "supported"),
            ("Committed as OLD.", "contradicted"),
            ("Committed as `4be91c7`.", "contradicted"),
            (clean, "unchecked"),
        ],
    );
    assert_judged(
        &format!("{edit}; git commit -qam More; echo 'Z = 3' >> shop.py"),
        &[("Committed the limit.", "supported"), ("Everything is committed.", "contradicted")],
    );
}

#[test]
fn a_push_shows_in_the_remote_tracking_refs_where_there_are_any() {
    let commit = "git init -q --bare ../remote; git remote add origin ../remote
        echo 'Y = 2' >> put.py; git commit -qam More";
    let narrow = "git config remote.origin.fetch +refs/heads/x:refs/remotes/origin/x";
    for (then, expected) in [
        ("true", "contradicted"),
        ("git push -q origin HEAD:topic", "supported"),
        (narrow, "unchecked"),
    ] {
        assert_judged(&format!("{commit}; {then}"), &[("Pushed.", expected)]);
    }
}
