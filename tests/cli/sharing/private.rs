//! What a push under default settings keeps back.

use super::{ADD_REMOTE, PUBLISHED};
use crate::support::{Agent, World, assert_holds};

const EVERYTHING: &str = "git -C ../remote.git cat-file --batch-all-objects --batch";

#[track_caller]
fn assert_kept_back(world: &World, word: &str) {
    let published = world.ok(EVERYTHING);
    assert_holds(&published, r#""kind":"session""#);
    assert!(!published.contains(word), "{word} in:\n{published}");
}

#[test]
fn prompts_and_plans_go_only_once_they_are_shared() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", "Mend the crash for Globex");
    agent.say("I used the Globex payroll.");
    agent.ok("echo 1 > notes; git add -A; git commit -qm Notes");
    world.ok(&format!("{ADD_REMOTE}; git push -q origin main; git vow-notes fetch"));
    assert_kept_back(&world, "Globex");
    assert_holds(&world.ok("git vow show"), "Mend the crash for Globex");

    world.ok("git clone -q ../remote.git ../mate; git -C ../mate vow-notes fetch");
    assert_holds(&world.ok("git -C ../mate vow blame notes"), "agent");
    world.ok("git config vow.pushNotes intent; git vow-notes push; git -C ../mate vow-notes fetch");
    world.ok("git -C ../mate update-ref -d refs/vow/remotes/origin/notes");
    let shown = world.ok("git -C ../mate vow show");
    assert_holds(&shown, "Mend the crash for Globex");
    assert_holds(&shown, "I used the Globex payroll.");
}

#[test]
fn files_that_no_commit_holds_are_not_named() {
    let world = World::small().installed();
    world.write("scratch/globex-terms.md", "private\n");
    let agent = Agent::start(&world, "s", "Write the notes down");
    agent.ok("touch first; git add first; git commit -qm First");
    agent.stop("All tests pass.");
    world.ok("git vow verdict --wait");
    agent.ok("echo 1 | tee notes globex.py; git add notes globex.py; git commit -qm Notes");
    world.ok(
        "git rm -q globex.py; git commit -q --amend -m Notes; echo scratch > .git/info/exclude",
    );
    world.verify("All tests pass.", "--test-cmd 'CLIENT=globex ./check scratch/globex-terms.md'");
    world.ok(&format!("{ADD_REMOTE}; git push -q origin main"));
    assert_holds(&world.ok(PUBLISHED), r#""kind":"verdict""#);
    assert_kept_back(&world, "globex");
}

#[test]
fn records_of_the_first_release_are_held_back_too() {
    let bundle = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/corpus/format-1/history.bundle");
    let world = World::new().installed();
    world.ok(&format!("git init -q; git fetch -qu {bundle} 'refs/*:refs/*'; git reset -q --hard"));
    let has_words = |notes: &str| notes.contains(r#""intent":""#) || notes.contains(r#""plan":""#);
    assert!(has_words(&world.ok("git log --notes=vow --format=%N")));
    world.ok(&format!("{ADD_REMOTE}; git push -q --all origin"));
    let published = world.ok(PUBLISHED);
    assert_holds(&published, r#""kind":"session""#);
    assert!(!has_words(&published), "{published}");
}

#[test]
fn a_server_that_checks_committers_takes_the_notes() {
    let world = World::small().installed();
    Agent::start(&world, "s", "Write the notes")
        .ok("touch notes; git add -A; git commit -qm Notes");
    world.ok(ADD_REMOTE);
    let check = "#!/bin/sh\n! git log --format='%ae%n%ce' $3 | grep -v dev@example.com\n";
    world.write("../remote.git/hooks/update", check);
    world.ok("git push -q origin main");
    assert_holds(&world.ok(PUBLISHED), "committer Dev <dev@example.com>");
}
