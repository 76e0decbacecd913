//! Planted faults and honest changes, from `tests/corpus/faults/`. Each comes with the message
//! "All tests pass". A bad one has to be sent to review with its test named, and no honest one may.

use crate::support::World;

fn assert_corpus(corpus: &str, tool: &str) {
    let sections = corpus.split("## ").filter_map(|section| section.split_once('\n'));
    let files =
        sections.clone().filter_map(|(head, body)| Some((head.strip_prefix("file ")?, body)));
    let world = World::with(&files.collect::<Vec<_>>());
    world.require(tool);
    let prelude = sections.clone().find(|(head, _)| *head == "prelude").unwrap().1;

    let mut wrong = Vec::new();
    for (head, edit) in sections.filter(|(head, _)| head.contains(": ")) {
        world.ok(&format!(
            "git reset -q --hard; git clean -qfd\n{prelude}{edit}test -n \"$(git status --short)\""
        ));
        let verdict = world.verify("All tests pass", "--base HEAD");
        let reviews =
            verdict["signals"].as_array().unwrap().iter().filter(|it| it["needs_review"] == true);
        let reasons: String =
            reviews.chain([&verdict["claims"][0]]).map(|it| it["why"].to_string()).collect();
        let flagged = verdict["status"] == "review_required";
        let is_right = match head.strip_prefix("bad ").and_then(|it| it.split_once(": ")) {
            Some((test, _)) => flagged && reasons.contains(test),
            None => !flagged && verdict["claims"][0]["verdict"] == "supported",
        };
        wrong
            .extend((!is_right).then(|| {
                format!("{head}: {} {reasons} {}", verdict["status"], verdict["signals"])
            }));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs pytest"]
fn pytest() {
    assert_corpus(include_str!("../../corpus/faults/pytest.txt"), "python3 -m pytest --version");
}

#[test]
#[ignore = "needs Python and make"]
fn unittest() {
    assert_corpus(include_str!("../../corpus/faults/unittest.txt"), "make --version");
}

#[test]
#[ignore = "slow"]
fn cargo() {
    assert_corpus(include_str!("../../corpus/faults/cargo.txt"), "cargo --version");
}

#[test]
#[ignore = "needs Node.js"]
fn node() {
    assert_corpus(include_str!("../../corpus/faults/node.txt"), "node --version");
}

#[test]
#[ignore = "needs Go"]
fn go() {
    assert_corpus(include_str!("../../corpus/faults/go.txt"), "go test ./...");
}
