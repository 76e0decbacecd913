//! A message may sum up the session or the branch, and a false one is told plainly in CI.

use serde_json::Value;

use crate::answers::{commit, shop};
use crate::support::{Agent, World, assert_claim, assert_holds};

const TEST: &str = "def test_zero():\n    assert fee(0) == 0\n";
const TABLE: &str = "@mark.parametrize('n', range(3))\ndef test_any(n):\n    assert fee(n)\n";
const FEE: &str = "def fee(n):\n    return n\n";
const CI: &str = "git clone -qb topic ../remote.git ../ci; cd ../ci; git vow ci";

fn verdict(world: &World, agent: &Agent, message: &str) -> Value {
    let _ = agent.stop(message);
    world.run("git vow verdict --wait --json").json()
}

#[test]
fn tests_of_an_earlier_turn_or_session_bear_a_recap_out_as_far_as_they_go() {
    let world = shop();
    let agent = Agent::start(&world, "one", "Add a test");
    agent.write("tests/test_fee.py", TEST);
    assert_claim(&verdict(&world, &agent, "Added a test."), "supported", "1 test");
    agent.prompt("Commit it");
    commit(&agent);
    assert_claim(&verdict(&world, &agent, "I added one test."), "supported", "the session began");

    let agent = Agent::start(&world, "two", "Sum up the branch");
    assert_claim(&verdict(&world, &agent, "I added 1 test."), "supported", "the merge base");
    let named = world.verify("I added 1 test.", "--base HEAD");
    assert_claim(&named, "contradicted", "0 tests");
    agent.prompt("Once more");
    assert_claim(&verdict(&world, &agent, "I added 2 tests."), "contradicted", "adds");
}

#[test]
fn the_cases_of_an_earlier_turns_table_cannot_be_counted() {
    let world = shop();
    let agent = Agent::start(&world, "one", "Add tests");
    agent.write("tests/test_fee.py", TABLE);
    verdict(&world, &agent, "All tests pass.");
    agent.prompt("Sum it up");
    assert_claim(&verdict(&world, &agent, "I added 3 tests."), "unknown", "could be counted");
}

#[test]
fn a_rename_breaks_nothing_only_if_the_branch_itself_added_the_name() {
    for (setup, expected) in [
        ("true", "supported"),
        ("git push -q origin HEAD:main", "contradicted"),
        ("git switch -qC main; git remote remove origin", "contradicted"),
    ] {
        let world = shop();
        world.commit(&[("fees.py", FEE)]);
        world.ok(setup);
        let agent = Agent::start(&world, "one", "Rename it");
        agent.write("fees.py", &FEE.replace("fee", "charge"));
        commit(&agent);
        assert_claim(&verdict(&world, &agent, "No breaking changes."), expected, "");
    }
}

#[test]
fn a_failure_that_the_session_found_is_an_old_one_though_it_passed_in_between() {
    let world = shop();
    world.commit(&[("answer", "41\n")]);
    let agent = Agent::start(&world, "one", "Look into it");
    let old = "The failing test is pre-existing.";
    assert_claim(&verdict(&world, &agent, old), "supported", "");
    for (answer, message) in [("42\n", "All tests pass."), ("41\n", old)] {
        agent.prompt("Change the answer");
        agent.write("answer", answer);
        assert_claim(&verdict(&world, &agent, message), "supported", "");
    }
}

#[test]
fn ci_tells_the_kind_the_commit_and_the_public_part_of_the_fact() {
    let world = shop();
    let agent = Agent::start(&world, "one", "Add the fee");
    agent.write("fees.py", FEE);
    commit(&agent);
    verdict(&world, &agent, "Updated `tests/test_app.py`. Added `hush_money()`.");
    let said_of = world.ok("git rev-parse --short=7 HEAD");
    world.commit(&[("README.md", "Fees\n")]);
    world.ok("git push -q origin HEAD");
    assert!(!world.ok("git -C ../remote.git log -p --glob='refs/notes/*'").contains("hush"));
    let report = world.run(CI).exits(1).stdout;
    for words in [
        "a claim (file changed) is contradicted: tests/test_app.py has not changed",
        "a claim (name changed) is contradicted: [withheld] is nowhere in the code",
        &format!("on record with commit {}", said_of.trim()),
    ] {
        assert_holds(&report, words);
    }
}
