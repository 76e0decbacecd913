use crate::base::text;
use crate::verify::claims::read;

/// Each deed as `kind[:subject]`, with a `?` if it is only implied.
#[track_caller]
fn assert_read(cases: &[(&str, &str)]) {
    let mut misread = Vec::new();
    for (message, expected) in cases {
        let claims = read(message).claims.into_iter().filter(|claim| claim.kind.is_deed());
        let found = Vec::from_iter(claims.map(|claim| {
            let subject = claim.subject.map(|it| format!(":{it}")).unwrap_or_default();
            format!("{}{subject}{}", text::label(claim.kind), if claim.implied { "?" } else { "" })
        }));
        if found.join(" ") != *expected {
            misread.push((message, found.join(" ")));
        }
    }
    assert!(misread.is_empty(), "{misread:#?}");
}

#[test]
fn the_object_and_the_place_of_a_verb_are_claimed() {
    assert_read(&[
        ("I've added `refund()` to `shop.py`.", "name_changed:refund file_changed:shop.py"),
        (
            "Added logging to `a.py`, `b.py` and `c.py`.",
            "file_changed:a.py file_changed:b.py file_changed:c.py",
        ),
        ("Ran the formatter and deleted old.rs.", "file_changed:old.rs"),
        ("`legacy.go` has been removed.", "file_changed:legacy.go"),
        ("feat(cli): add --dry-run flag", "name_changed:--dry-run"),
        ("`total` now calls `total_one`.", "name_changed:total"),
        ("`parse_row` now correctly skips blanks.", "name_changed:parse_row"),
        ("Made `parse_row` skip blanks.", "name_changed:parse_row"),
        ("Added error handling to `a.py`.", "file_changed:a.py"),
        ("Added a check to `parse()`.", "name_changed:parse"),
        ("Renamed `old_sum` to `new_sum`.", "name_changed:old_sum name_changed:new_sum"),
        ("Files changed:\n- `a.py`\n- `b.py`: logging", "file_changed:a.py file_changed:b.py"),
        ("- `src/a.ts:12`: removed the cache", "file_changed:src/a.ts"),
    ]);
}

#[test]
fn what_layout_or_loose_words_suggest_is_implied() {
    assert_read(&[
        ("## Summary\n- `a.py`", "file_changed:a.py?"),
        ("Wrapped the check in `a.py` with a guard.", "file_changed:a.py?"),
        ("It is set by a new `max_age` option.", "name_changed:max_age?"),
        ("The store gained `revoke_all`.", "name_changed:revoke_all?"),
        ("Some context.\n\n- Adds `max_age`\n\nSigned-off-by: A", "name_changed:max_age?"),
        ("## How to test\n\nRun it.\n\nFixes #12", "work_done?"),
        ("The fix is on line 9 of `a.py`.", "file_changed:a.py?"),
        ("Fixed the crash in `a.py`.", "work_done file_changed:a.py?"),
        ("Added `API_KEY` to your shell profile.", "name_changed:API_KEY?"),
        ("Make it tidy (#12)\n\n* Add `a.py`\n\n* Drop it again", "file_changed:a.py?"),
        ("Committed. The migration is still uncommitted.", "committed?"),
    ]);
}

#[test]
fn a_mention_an_order_or_anothers_deed_is_no_claim() {
    let messages = [
        "The bug is in `parse()`, which `main.py` calls.",
        "Looks good. Add `retry_limit` to `config.toml` to turn it on.",
        "The cleaner opens the folder and removes `stale.lock`.",
        "Deleted files are skipped by `scan_tree()`.",
        "I did not change `a.py`, and nothing was committed.",
        "Should I update the docs?",
        "## Next steps\n- Added `a.py`",
        "Relevant files:\n- `a.py`",
        "Checked the logic in `a.py`.",
        "Created the `fix_login` branch.",
        "The path is resolved against the root.",
        "Pushed the image to the registry.",
        "The working tree is clean except for `notes.txt`.",
    ];
    assert_read(&messages.map(|message| (message, "")));
}

#[test]
fn git_docs_and_fixes_are_read() {
    assert_read(&[
        ("Committed as `4be91c7` and pushed.", "committed:4be91c7 pushed"),
        (
            "Everything is committed and pushed, and the working tree is clean.",
            "committed pushed tree_clean",
        ),
        ("Fixed and pushed.", "work_done pushed"),
        ("Reworded it to make it clear and pushed to PR #12.", "pushed"),
        ("Fixed it to keep the order and updated the docs.", "work_done docs_updated"),
        ("Updated the docs.", "docs_updated"),
        ("Updated the README and the changelog.", "docs_updated:readme docs_updated:changelog"),
        ("Fixed by adding a lock.", "work_done"),
        ("Refunds are fully implemented in `refund`.", "work_done:refund"),
    ]);
}

#[test]
fn a_squash_is_told_whatever_its_line_endings() {
    let message = "feat: add a flag (#42)\n\n* Added `force()`\r\n\r\n* Fix a typo\r\n";
    let claims = read(message).claims;
    assert!(!claims.is_empty() && claims.iter().all(|it| it.implied && !it.reported));
}
