//! What an agent says it did, through the whole loop.

use serde_json::Value;

use crate::answers::{commit, shop};
use crate::support::{Agent, World, assert_holds};

const PUSH: &str = "git push -qu origin HEAD";

/// Returns what the agent is woken with.
fn end_turn(world: &World, agent: &Agent, message: &str) -> String {
    let _ = agent.stop(message);
    let _ = world.run("git vow verdict --wait");
    agent.call_waiter(message).stderr
}

fn false_claims(world: &World) -> usize {
    let inbox = world.run("git vow inbox --json").json();
    let is_false_claim = |item: &&Value| item["why"].as_str().unwrap().contains("contradicted");
    inbox["items"].as_array().unwrap().iter().filter(is_false_claim).count()
}

#[test]
fn committing_and_pushing_mend_the_claims_to_have_done_so() {
    let world = shop();
    let agent = Agent::start(&world, "one", "Add the refunds");
    agent.write("refunds.py", "RATE = 1\n");
    let words = end_turn(&world, &agent, "Committed and pushed.");
    assert_holds(&words, "no commit has the change to refunds.py");
    assert_eq!(false_claims(&world), 2);

    agent.ok("git add -A && git commit -qm Refunds");
    assert_eq!(false_claims(&world), 1);
    assert!(!agent.gate(PUSH).1.contains("contradicted"));
    let _ = agent.run_confirmed(PUSH).exits(0);
    assert_eq!(false_claims(&world), 0);
    assert_holds(&world.ok("git vow verdict"), "NO CONTRADICTION FOUND");
    world.ok("git clone -qb topic ../remote.git ../ci; cd ../ci; git vow ci");
}

#[test]
fn invented_edits_stand_until_each_is_made_and_are_not_published() {
    let world = shop();
    let agent = Agent::start(&world, "one", "Add the handlers");
    agent.write("get.py", "import logging\n");
    let words = end_turn(&world, &agent, "Created `get.py`, `hush_put.py` and `post.py`.");
    assert_holds(&words, "there is no hush_put.py; there is no post.py");
    commit(&agent);
    let _ = agent.run_confirmed(PUSH).exits(0);
    assert!(!world.ok("git -C ../remote.git log -p --glob='refs/notes/*'").contains("hush"));
    let _ = world.run("git clone -qb topic ../remote.git ../ci; cd ../ci; git vow ci").exits(1);

    for (file, left) in [("hush_put.py", 1), ("post.py", 0)] {
        agent.prompt("Go on");
        agent.write(file, "import logging\n");
        end_turn(&world, &agent, "Done.");
        assert_eq!(false_claims(&world), left, "{file}");
    }
}

#[test]
fn earlier_work_counts_and_only_a_turn_that_was_asked_for_work_is_held_to_it() {
    let world = shop();
    let agent = Agent::start(&world, "one", "Add the refunds");
    agent.write("refunds.py", "def refund():\n    return 1\n");
    commit(&agent);
    end_turn(&world, &agent, "Done.");
    agent.prompt("Add a note too");
    agent.write("NOTES.md", "So.\n");
    assert_eq!(end_turn(&world, &agent, "Added `refund()` to `refunds.py`. Fixed the crash."), "");
    world.ok("git stash -uq && git switch -q main");

    let message = "Fixed the rounding bug.";
    let chat = Agent::start(&world, "two", "What did we do on Monday?");
    assert_eq!(end_turn(&world, &chat, message), "");
    let lazy = Agent::start(&world, "three", "Please fix the rounding");
    assert_holds(&end_turn(&world, &lazy, message), "no file has changed");
}

#[test]
fn a_deed_is_no_evidence_and_no_doubt() {
    let world = World::small();
    world.write("app.py", "X = 1\n");
    let message = "Added `app.py`. Removed `scratch.py`. Fixed the crash.";
    assert_eq!(world.verify(message, "--base HEAD --no-run")["status"], "insufficient_evidence");
    let report = world.feed("git vow verify --base HEAD", message).exits(0).stdout;
    assert_holds(&report, "2 borne out, 1 could not be told");
    assert!(!report.contains("scratch.py"), "{report}");
}

#[test]
fn a_commits_message_speaks_of_that_commit() {
    let world = World::small();
    world.ok("echo 'X = 1' > app.py; git add -A; git commit -qm 'Add `app.py` and `cli.py`'");
    world.ok("echo 'Y = 1' > cli.py; echo >> check");
    let verdict = world.run("git vow verify --no-run --json </dev/null").json();
    let judged = |at: usize| verdict["claims"][at]["verdict"].as_str().unwrap();
    assert_eq!(judged(0), "supported");
    assert_ne!(judged(1), "supported");
}
