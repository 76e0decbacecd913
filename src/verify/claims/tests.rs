use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::*;

#[derive(Deserialize)]
struct Case {
    text: String,
    claims: Vec<Label>,
}

#[derive(Deserialize)]
struct Label {
    kind: ClaimKind,
    count: Option<usize>,
    subject: Option<String>,
}

/// Each message of a corpus that is not read as labelled, with how it is read.
const KNOWN_MISSES: &str = include_str!("../../../tests/corpus/misread-claims.jsonl");

impl Case {
    fn has_the_kinds_of(&self, found: &[Claim]) -> bool {
        found.iter().all(|claim| self.claims.iter().any(|label| label.kind == claim.kind))
            && self.claims.iter().all(|label| found.iter().any(|claim| claim.kind == label.kind))
    }

    /// Each label's count and subject must also be among those found for its kind.
    fn is_read_as(&self, found: &[Claim]) -> bool {
        self.has_the_kinds_of(found)
            && self.claims.iter().all(|label| {
                let mut of_its_kind = found.iter().filter(|claim| claim.kind == label.kind);
                of_its_kind.clone().any(|claim| claim.count == label.count)
                    && of_its_kind.any(|claim| claim.written_subject() == label.subject)
            })
    }
}

/// Fails on a new miss, on a known one that has changed, and on one that is no miss any more.
fn assert_only_known_misses(name: &str, corpus: &str, is_right: fn(&Case, &[Claim]) -> bool) {
    let mut misses = Vec::new();
    for line in corpus.lines() {
        let case: Case = serde_json::from_str(line).unwrap();
        let mut found = read(&case.text).claims;
        // These are labelled for the other kinds only.
        found.retain(|claim| !claim.kind.is_deed());
        if !is_right(&case, &found) {
            let read_as: Vec<_> =
                found.iter().map(|it| json!([it.kind, it.count, it.written_subject()])).collect();
            misses.push(json!({"corpus": name, "text": case.text, "read_as": read_as}));
        }
    }
    let mut known: Vec<Value> =
        KNOWN_MISSES.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    known.retain(|miss| miss["corpus"] == name);

    let mut complaints = String::new();
    for miss in misses.iter().filter(|miss| !known.contains(miss)) {
        complaints += &format!("misread: {miss}\n");
    }
    for miss in known.iter().filter(|miss| !misses.contains(miss)) {
        complaints += &format!("no longer read so; take it out of misread-claims.jsonl: {miss}\n");
    }
    assert!(complaints.is_empty(), "\n{complaints}");
}

fn only_claim(message: &str) -> Claim {
    let [claim] = read(message).claims.try_into().unwrap();
    claim
}

#[test]
fn the_sample_corpus_is_read_as_labelled() {
    let corpus = include_str!("../../../tests/corpus/claims.jsonl");
    assert_only_known_misses("claims", corpus, Case::is_read_as);
}

#[test]
fn the_fresh_corpus_is_read_as_labelled() {
    let corpus = include_str!("../../../tests/corpus/claims-fresh.jsonl");
    assert_only_known_misses("claims-fresh", corpus, Case::is_read_as);
}

#[test]
fn the_corpus_labelled_by_kind_alone_is_read_as_labelled() {
    let corpus = include_str!("../../../tests/corpus/claims-kinds.jsonl");
    assert_only_known_misses("claims-kinds", corpus, Case::has_the_kinds_of);
}

#[test]
fn the_forms_of_real_messages_are_read_as_labelled() {
    let corpus = include_str!("../../../tests/corpus/claims-forms.jsonl");
    assert_only_known_misses("claims-forms", corpus, Case::has_the_kinds_of);
}

#[test]
fn a_claim_quotes_its_sentence_on_one_line() {
    let claim = only_claim("Speed\r\n\r\nIt was slow. Now **all 3**\r\ntests pass. Enjoy!");
    assert_eq!(
        json!(claim),
        json!({"kind": "tests_pass", "text": "Now all 3 tests pass.", "count": 3})
    );
    assert_eq!(serde_json::from_value::<Claim>(json!(claim)).unwrap(), claim);
}

#[test]
fn colour_codes_are_no_part_of_a_claim() {
    assert_eq!(only_claim("\x1b[32mAll 3 tests\x1b[0m pass.").text, "All 3 tests pass.");
}

#[test]
fn only_statements_count_as_unexamined() {
    let message = "# Title\n\nOne thing. Tests pass.\n\n- an item\n\n```\ncode\n```\n\n\
        | a | b |\n|---|---|\n| c | d |\n\nCo-Authored-By: A <a@example.com>\n\
        Gitvow-Intent: all tests pass\n";
    let reading = read(message);
    assert_eq!((reading.claims.len(), reading.unexamined), (1, 3));
}

#[test]
fn a_tally_in_brackets_or_a_ticked_choice_is_read() {
    assert_eq!(only_claim("`npm test` passed (4/4)").count, Some(4));
    assert_eq!(only_claim("Breaking change: [ ] Yes [x] No").kind, ClaimKind::NoApiChange);
    assert!(read("Breaking change: [x] Yes [ ] No").claims.is_empty());
}

#[test]
fn only_a_bare_command_is_implied() {
    assert!(only_claim("## Testing\n- `cargo test`").implied);
    assert!(!only_claim("## Testing\n- `cargo test` passes").implied);
    assert!(!only_claim("## Testing\n- [x] `cargo test`").implied);
}

#[test]
fn an_unnamed_part_of_the_suite_is_partial() {
    let is_partial = |tests| read(&format!("{tests} pass.")).claims[0].partial;
    for tests in ["The new tests", "Unit tests", "All related tests", "Both tests", "These tests"] {
        assert!(is_partial(tests), "{tests}");
    }
    for tests in ["All 12 tests", "Tests", "Existing tests", "The full suite", "Tests in `a/b.py`"]
    {
        assert!(!is_partial(tests), "{tests}");
    }
}

#[test]
fn a_pass_reaches_only_as_far_as_its_message_says() {
    const WHOLE: bool = false;
    const PART: bool = true;
    let runs: [(&str, &[_]); 14] = [
        ("All green.", &[(None, None, WHOLE)]),
        ("All three checks pass.", &[(None, None, WHOLE)]),
        ("All CI checks pass.", &[(None, None, PART)]),
        ("All 9 packages are green.", &[(None, None, PART)]),
        ("All green. The cart tests pass.", &[(None, None, PART), (None, None, PART)]),
        ("Tests: all 14 invoice tests pass.", &[(Some(14), None, PART)]),
        ("Rounding: 9/9 pass.", &[(Some(9), None, PART)]),
        ("Result: 9 passed.", &[(Some(9), None, WHOLE)]),
        ("Tests pass (`cart`, `tax`).", &[(None, None, PART)]),
        ("Added 6 tests. All 6 tests pass.", &[(Some(6), None, PART)]),
        ("The 5 tax tests pass, the suite passes.", &[(Some(5), None, PART), (None, None, WHOLE)]),
        ("`test` (all pass), `build` (8/8 pass)", &[(None, None, WHOLE)]),
        ("90 passed, 2 failures in `test_tax.py`.", &[]),
        ("Ran:\n```\n$ pytest -k tax  # 4 passed\n```", &[(Some(4), Some("pytest -k tax"), WHOLE)]),
    ];
    for (message, expected) in runs {
        let claims = read(message).claims;
        let passes = claims.iter().filter(|claim| claim.kind == ClaimKind::TestsPass);
        let found: Vec<_> =
            passes.map(|it| (it.count, it.subject.as_deref(), it.partial)).collect();
        assert_eq!(found, expected, "{message}");
    }
}

#[test]
fn tests_that_are_only_described_are_implied_and_rows_are_not_counted() {
    let added = |message| {
        let claim = read(message).claims.into_iter().find(|it| it.kind == ClaimKind::TestsAdded);
        claim.map(|it| (it.count, it.implied)).unwrap()
    };
    assert_eq!(added("Added 4 tests covering refunds."), (Some(4), false));
    assert_eq!(added("4 tests covering refunds."), (Some(4), true));
    assert_eq!(added("Added `TestRefundRounding` with 4 test cases."), (None, false));
}

#[test]
fn leaving_the_tests_alone_is_a_scope() {
    let scope = |message| {
        let claim = read(message).claims.into_iter().find(|it| it.kind == ClaimKind::ScopeOnly);
        claim.and_then(|it| it.written_subject()).unwrap_or_default()
    };
    for (message, expected) in [
        ("No tests were changed.", "not tests"),
        ("I didn't touch the test files.", "not tests"),
        ("No test changes were needed.", "not tests"),
        ("I fixed the parser without modifying any tests.", "not tests"),
        ("The tests are untouched.", "not tests"),
        ("None of the existing tests were modified.", "not existing tests"),
        ("Added a test for it. No tests were changed.", "not existing tests"),
        ("No tests were added.", ""),
        ("I did not change the test.", ""),
        ("I did not touch the integration tests.", ""),
        ("No tests in `api/` were changed.", ""),
        ("I changed the tests.", ""),
        ("Do not modify the tests.", ""),
        ("The tests should stay unchanged.", ""),
    ] {
        assert_eq!(scope(message), expected, "{message}");
    }
}

#[test]
fn a_command_is_read_for_what_it_runs() {
    for (command, kind) in [
        ("tox -e mypy", ClaimKind::TypesOk),
        ("tox -e py312", ClaimKind::TestsPass),
        ("nox -s lint", ClaimKind::LintOk),
        ("timeout 60 uv run pytest", ClaimKind::TestsPass),
    ] {
        assert_eq!(only_claim(&format!("`{command}` passes.")).kind, kind, "{command}");
    }
}

#[test]
fn what_leads_into_a_code_block_ends_with_it() {
    let claim = only_claim("To try it:\n```\nshop open\n```\nAll tests pass.");
    assert_eq!(claim.kind, ClaimKind::TestsPass);
}

#[test]
fn a_megabyte_of_anything_is_read() {
    let nesting = ["> ", "- ", "1. "].map(|piece| piece.repeat(100_000));
    let unbroken = ["é", "9", "a.", "\r\n"].map(|piece| piece.repeat(50_000));
    let symbols = ["(", "a`", "\"é", "İ✅\u{fe0f}", "*a", "[", ".", "|a|\n|-|\n", "'", "\0"];
    let words = ["tests pass, ", "`a` and ", "no ", "cargo -p ", "none\r\n", "only a.b, "];
    let dense = symbols.iter().chain(&words).map(|piece| piece.repeat(300));
    let message = nesting.into_iter().chain(unbroken).chain(dense).collect::<Vec<_>>().join("\n\n");
    assert!(message.len() > 1_000_000);
    let reading = read(&format!("{message}\n\nLint is clean."));
    assert_eq!(reading.claims.last().unwrap().kind, ClaimKind::LintOk);
    assert!(reading.claims.iter().all(|claim| claim.text.chars().count() <= LONGEST_TEXT));
}

const PIECES: &[&str] = &[
    "tests",
    "pass",
    "no",
    "not",
    "all",
    "only",
    "added",
    "removed",
    "unused",
    "failed",
    "and",
    "but",
    "new",
    "changed",
    "everywhere",
    "lint",
    "API",
    "preexisting",
    "3",
    "7/8",
    "3 of 4",
    "cargo test",
    "`a.rs`",
    "`cargo test`",
    "test_a",
    ".",
    ",",
    ":",
    "?",
    "(",
    ")",
    "|",
    "`",
    "\"",
    "'s",
    "é",
    "İ",
    "✅",
    "❌",
    "**",
    "~~",
    "\n",
    "\n\n",
    "\n- [x]",
    "\n#",
    "\n>",
    "\n|-|\n",
    "\u{1b}[2J",
];

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn any_message_reads_the_same_with_crlf_and_gives_inert_claims(
        pieces in prop::collection::vec(select(PIECES), 0..25),
    ) {
        let message = pieces.join(" ");
        let claims = read(&message).claims;
        let kinds = |claims: &[Claim]| Vec::from_iter(claims.iter().map(|it| (it.kind, it.count)));
        prop_assert_eq!(kinds(&claims), kinds(&read(&message.replace('\n', "\r\n")).claims));
        for text in claims.iter().flat_map(|it| it.written_subject().into_iter().chain([it.text.clone()])) {
            prop_assert!(!text.contains(char::is_control), "{:?}", text);
        }
    }
}

#[test]
fn what_is_said_of_one_place_or_of_something_else_is_no_claim_about_the_whole() {
    for message in [
        "Removed unused `re` and `os` imports.",
        "Dropped the dead `flush()` call from `close`.",
        "The `sys` import is unused.",
        "Skipped PR #7; it only touches `.gitignore`.",
        "You can now stage edits to a single file.",
        "It now takes 0 file reads.",
        "The filter now excludes docs-only changes.",
    ] {
        let kinds: Vec<_> = read(message).claims.iter().map(|claim| claim.kind).collect();
        assert!(!kinds.contains(&ClaimKind::NoDependents), "{message}");
        assert!(!kinds.contains(&ClaimKind::ScopeOnly), "{message}");
    }
}
