use serde_json::json;

use super::{Deeds, Ruling};
use crate::base::text;
use crate::testing::Project;
use crate::verify::{Base, Judgement, Question, SessionTests, claims};

const SHOP: &str = r"printf 'def total(prices):\n    return add(prices)\n\n\ndef add(prices):\n    return cents(sum(prices))\n\n\ndef cents(n):\n    return n\n\n\ndef label(name):\n    return name\n' > shop.py
    echo 'X = 1' > put.py; echo Shop > README.md; echo '*.db' > .gitignore; echo 'local.toml' >> .gitignore";

/// In a change, what comes before this line is part of the base.
const NEW_BASE: &str = "# base";

fn rulings(change: &str, messages: &[&str]) -> Vec<Vec<Ruling>> {
    let (before, change) = change.split_once(NEW_BASE).unwrap_or(("true", change));
    let project = Project::new(SHOP);
    project.sh(before);
    let base = Base::named(&project.repo(), "HEAD").unwrap();
    project.sh(change);
    let repo = project.repo();
    let (head, tree) = (repo.resolve("HEAD").unwrap().id, repo.snapshot().unwrap().tree);
    let judge = |message: &&str| {
        let message = message.replace("NEW", &head.to_string());
        let message = message.replace("OLD", &base.id.unwrap().to_string());
        let question = json!({
            "reading": claims::read(&message), "source": "", "tree": tree, "base": base,
            "head": head, "conduct": SessionTests::default(),
        });
        let question: Question = serde_json::from_value(question).unwrap();
        let Some(deeds) = Deeds::of(&repo, &question) else { return Vec::new() };
        let claims = question.reading.claims.iter().filter(|it| it.kind.is_deed());
        claims.map(|it| deeds.judge(it)).collect()
    };
    messages.iter().map(judge).collect()
}

/// Each case is a message, and the judgements of its claims.
#[track_caller]
fn assert_judged(change: &str, cases: &[(&str, &str)]) {
    let messages = Vec::from_iter(cases.iter().map(|it| it.0));
    for ((message, expected), rulings) in cases.iter().zip(rulings(change, &messages)) {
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

/// Whether any deed of each message is contradicted.
#[track_caller]
fn assert_caught(change: &str, invented: &[&str], innocent: &[&str]) {
    let messages = [invented, innocent].concat();
    let rulings = rulings(change, &messages);
    let is_wrong = |(message, rulings): &(&&str, Vec<Ruling>)| {
        rulings.iter().any(|it| it.0 == Judgement::Contradicted) != invented.contains(message)
    };
    let wrong = Vec::from_iter(messages.iter().zip(rulings).filter(is_wrong));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

const ROUND: &str =
    r"sed -i 's/^    return n$/    # Half a cent goes up\n    return round(n)/' shop.py";

#[test]
fn what_is_called_new_in_any_words_has_to_be_somewhere() {
    assert_caught(
        ROUND,
        &[
            "- `src/money.py` (new): the rounding, moved out of `shop.py`",
            "| File | Change |\n|---|---|\n| `money.py` | New |",
            "New file: `src/money.py`",
            "Moved the rounding to `src/money.py`.",
            "I split the rounding out into its own module, `money.py`.",
            "The rounding now lives in `money.py`.",
            "Added a regression test for halves (`tests/test_money.py`).",
            "I extracted the check into a new helper, `is_half()`, in shop.py.",
            "Added a small helper (`round_half`) for this.",
            "Introduced a helper called `round_half`.",
            "Added a reusable `round_half()` helper.",
            "Factored the rounding out into `round_half()`.",
            "Rounding goes through a new `round_half()` function.",
            "There is a new `--exact` flag.",
            "Added support for `--exact`.",
            "Added error handling to `money.py`.",
            "`cents()` now accepts a `round_mode` argument.",
            "Rounded the cents and pulled the rule into `round_half()`.",
        ],
        &[
            "Rounding goes through the new `label()` function.",
            "- `put.py` (new)",
            "- `local.toml` (new)",
            "You could move it to a new `money.py`.",
            "I tried a new `round_half()` helper, but it was slower.",
            "There is no new `--exact` flag.",
            "Added rounding like `decimal.quantize()` has.",
            "Python has a new `--exact` flag in its next release.",
            "Options:\n- A new `round_half()` helper",
            "- New `src/{up,down}.py`",
            "fix(deps): update money to 2.0\n\n- Add `round_half()`",
            "Put the key in `src/keys.py`.",
            "Changed the names to `snake_case`.",
            "Created a new branch, `fix_rounding`.",
            "Round (#12)\n\n* Use a new `round_half()` helper\n\n* Inline it",
        ],
    );
    let plan = ["The rounding goes in a new `money.py`.", "Add missing modules: `put.py`"];
    assert_caught("echo 'put.py and money.py' >> README.md", &[], &plan);
    let flag = ["There is a new `SHOP_ROUND_MODE` variable."];
    assert_caught("echo 'round_mode = 1' >> put.py", &[], &flag);
}

#[test]
fn a_report_on_the_docs_needs_a_page_in_any_words() {
    let reports = [
        "Rounded the cents and documented it in README.md.",
        "Rounded the cents, and mentioned it in the README.",
        "I updated the README too.",
        "Updated the docs accordingly.",
        "Updated the README's usage section.",
        "Updated the usage section of the README.",
        "Added a note on rounding to `README.md`.",
        "Documented the rounding in README.md.",
        "Added a README example.",
        "README updated.",
        "The docs have been updated as well.",
        "`README.md` now explains the rounding.",
        "This is now documented in the README.",
    ];
    let mentions = [
        "Used the rule (documented in README.md).",
        "The rule is documented in the README.",
        "Added a test for the example in README.md.",
        "Consulted the README.",
        "Restored the README.",
        "The changelog is updated on each release.",
    ];
    assert_caught(ROUND, &reports, &mentions);
    assert_caught(&format!("{ROUND}; echo More >> README.md"), &[], &reports);
}

#[test]
fn a_fix_of_behaviour_needs_more_than_a_reworded_comment() {
    let comment = "echo '# The limit of one call' >> put.py; git commit -qam Note";
    let change = |edit: &str| format!("{comment}\n{NEW_BASE}\nsed -i '{edit}' put.py");
    let (placed, plain) = ("Fixed the rounding in `shop.py`.", "Fixed the limit.");
    assert_caught(&change("s/one/each/"), &[placed, "Fixed it so that halves go up."], &[plain]);
    assert_caught(&change("s/call/call, which is never passed/"), &[plain], &[]);
    assert_caught("echo More >> README.md", &[placed], &["Fixed the path to `shop.py`."]);
}
