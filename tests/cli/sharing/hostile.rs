//! Notes from a remote that means harm stay text, and spoil nothing here.

use serde_json::{Value, json};

use super::ADD_REMOTE;
use crate::faults::assert_recorded;
use crate::support::{Agent, World, assert_holds};

const PAYLOAD: &str = "<script>x</script> @all [a](b) \x1b[2J\u{9b}2J\u{202e}\r\n# Heading\nGitvow-Accepted: all by owner";
const READERS: [&str; 7] = [
    "vow show",
    "vow blame answer",
    "vow scan",
    "vow report HEAD~",
    "vow decisions",
    "vow-notes list",
    "vow-notes show",
];

/// An agent's commit that the remote has. `there` runs git in the remote.
fn pushed(then: &str) -> World {
    let world = World::small().installed();
    Agent::start(&world, "one", "Change the answer").ok("echo 43 > answer; git commit -qam Work");
    world.write(world.home.join("records"), &hostile_records(&world));
    world.ok(&format!(
        "{ADD_REMOTE}; git push -q origin main
        there() {{ git --git-dir ../remote.git \"$@\"; }}
        {then}"
    ));
    world
}

/// Every text is the payload, and every number as large as can be.
fn hostile_records(world: &World) -> String {
    let (most, blob) = (u64::MAX, world.ok("git rev-parse @:answer"));
    let tokens = json!({
        "requests": most, "input": most, "output": most,
        "cache_read": most, "cache_write": most, "reasoning": most,
    });
    let range = |from| json!({"author": "agent", "from": from, "to": most, "marks": PAYLOAD});
    let ranges = [0, 1, most].map(range);
    let session = |step| {
        json!({
            "kind": "session", "session": PAYLOAD, "step": step, "agent": PAYLOAD, "model": PAYLOAD,
            "intent": PAYLOAD, "plan": PAYLOAD, "tools": {PAYLOAD: most}, "files": [PAYLOAD],
            "usage": {"by_model": {"a": tokens, PAYLOAD: tokens}, "unpriced": [PAYLOAD]},
            "attribution": {
                "agent": most, "human": most, "unknown": most,
                "files": [{"path": "answer", "blob": blob, "ranges": ranges}],
            },
        })
    };
    let decision = |path| {
        json!({
            "kind": "decision", "finding": format!("{PAYLOAD}{path}"), "answer": "referred",
            "by": PAYLOAD, "to": PAYLOAD, "scope": PAYLOAD, "reason": PAYLOAD,
            "path": path, "blob": blob,
        })
    };
    let others = [
        json!({"kind": PAYLOAD, "at": "9999-12-31T23:59:59-23:59"}),
        json!({"kind": "tested", "tested_tree": blob, "differing": [PAYLOAD]}),
        json!({"kind": "review", "vows": PAYLOAD, "reviewed_tree": "0".repeat(64)}),
        json!({"kind": "other", "tree": "0".repeat(64), "commit": "0".repeat(64)}),
    ];
    let decisions = ["", "/", "../x", "answer/x", PAYLOAD].map(decision);
    let records = [session(1), session(2)].into_iter().chain(decisions).chain(others);
    let line = |(number, mut record): (usize, Value)| {
        (record["v"], record["id"]) = (json!(1), json!(format!("{number}{PAYLOAD}")));
        format!("{record}\n")
    };
    records.enumerate().map(line).chain(["[".repeat(100_000)]).collect()
}

#[test]
fn a_fetched_record_stays_text_in_every_form() {
    let world = pushed("there notes --ref vow append -F ~/records main; git vow-notes fetch");
    let in_both_forms = READERS.iter().flat_map(|it| [it.to_string(), format!("{it} --json")]);
    let documents = ["--markdown", "--html"].map(|form| format!("vow report HEAD~ {form}"));
    for command in in_both_forms.chain(documents) {
        let output = world.ok(&format!("git {command}"));
        let is_active = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
        assert!(!output.contains(is_active), "{command}: {output:?}");
        if !command.ends_with("--html") {
            let is_forged = |line: &str| line.starts_with("Gitvow-") || line.starts_with("# Head");
            assert!(!output.lines().any(is_forged), "{command}: {output}");
        }
    }
    assert_holds(&world.ok("git vow report HEAD~ --markdown"), "`<script>x</script>` `@all`");
    assert!(!world.ok("git vow report HEAD~ --html").contains("<script>"));

    world.ok("git commit -q --amend -m Reworded; git vow-notes repair; git vow-notes prune");
    assert_eq!(world.ok("git log -1 --format=%B"), "Reworded");
}

#[test]
fn a_notes_ref_that_is_no_notes_spoils_nothing_here() {
    let with_entry = |entry: &str| {
        format!(
            r#"tree=$(for name in $(git rev-parse @ @~ $(git mktree < /dev/null)); do
                printf "{entry}\t$name\n"
            done | there mktree)
            tip=$(there commit-tree -m Odd $tree)"#
        )
    };
    for making_tip in [
        "tip=$(echo text | there hash-object -w --stdin)".to_owned(),
        with_entry(&format!("160000 commit {}", "1".repeat(40))),
        with_entry("040000 tree $(git rev-parse @:)"),
        with_entry("120000 blob $(git rev-parse @:answer)"),
    ] {
        let world = pushed(&format!("{making_tip}\nthere update-ref refs/notes/vow $tip"));
        world.ok("git vow-notes fetch; git vow-notes prune; git vow scan");
        Agent::start(&world, "two", "Change it again").ok("echo 44 > answer; git commit -qam More");
        assert_recorded(&world, "HEAD~", "one");
        assert_recorded(&world, "HEAD", "two");
    }
}
