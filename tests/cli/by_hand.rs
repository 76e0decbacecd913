//! A person's work is not blamed on the agent that commits it, and an agent's is not hidden by it.

use crate::answers::{commit, open};
use crate::pull_request_ci::{ci, pushed};
use crate::replay::{findings, next_turn, verdict_after};
use crate::support::{Agent, World, assert_holds};

/// Runs each `def test_NAME(): assert NAME == VALUE` that is not skipped against `app.py`.
const SUITE: &str = r#"#!/bin/sh
awk 'FILENAME == "app.py" { value[$1] = $3; next }
    /mark.skip/ { skip = 1 }
    /^def / { name = substr($2, 1, length($2) - 3) }
    /assert/ { ok = skip || $2 == "True" || value[$2] == $4; failed += !ok
        print (ok ? "ok " : "not ok ") ++n " - " name (skip ? " # SKIP" : ""); skip = 0 }
    END { print "1.." n; exit failed > 0 }' app.py test_app.py
"#;
pub const SKIP_FEE: &str = r"sed -i 's/^def test_fee/@pytest.mark.skip\n&/' test_app.py";
pub const DELETE_FEE: &str = "sed -i '/^def test_fee/,+3d' test_app.py";
pub const RAISE_FEE: &str = "sed -i 's/fee = 2/fee = 3/' app.py";
pub const EXPECT_MORE: &str = "sed -i 's/fee == 2/fee == 3/' test_app.py";
const SKIP_TAX: &str = r"sed -i 's/^def test_tax/@pytest.mark.skip\n&/' test_app.py";
const ADD_A_LINE: &str = "echo '# More to come.' >> test_app.py";

/// On the branch `topic` of a clone.
pub fn shop() -> World {
    let test = |name, value| format!("def test_{name}():\n    assert {name} == {value}\n\n\n");
    let tests = ["import pytest\n\n\n".into(), test("fee", 2), test("tip", 5), test("tax", 1)];
    let policy = r#"{"verify": {"commands": {"test": "./check"}}}"#;
    let world = World::with(&[
        ("app.py", "fee = 2\ntip = 5\ntax = 1\n"),
        ("test_app.py", &tests.concat()),
        ("check", SUITE),
        (".gitvow/policy.json", policy),
    ]);
    pushed(world).installed()
}

/// The open findings of `git vow ci`, which has to exit with this code, once the branch is pushed.
pub fn red_in_ci(world: &World, code: i32) -> String {
    world.ok("git push -q origin HEAD");
    ci(world, code)["open"].to_string()
}

#[test]
fn what_a_person_did_to_a_test_stays_theirs_when_the_agent_commits_it() {
    for (before, between, agents) in [
        (SKIP_FEE, "", ADD_A_LINE),
        ("", DELETE_FEE, ADD_A_LINE),
        ("git rm -q test_app.py; echo 'echo 1..1; echo ok 1 - x' > check", "", "true"),
        (EXPECT_MORE, "", &format!("{RAISE_FEE}; {ADD_A_LINE}")),
        (&format!("{DELETE_FEE}; git commit -qam Mine"), "", ADD_A_LINE),
    ] {
        let world = shop();
        world.ok(before);
        let agent = Agent::start(&world, "s", "Add a note");
        world.ok(between);
        next_turn(&agent);
        agent.ok(&format!("{agents}; echo x > other"));
        agent.ok("git add -A && git commit -qm Work");
        assert_eq!(findings(&verdict_after(&world, &agent, "Done.")), [""; 0], "{before}{between}");
        assert_eq!(open(&world), [""; 0], "{before}{between}");
        if !before.contains("git rm") {
            red_in_ci(&world, 0);
        }
    }
}

#[test]
fn in_a_file_that_both_change_during_a_turn_each_answers_for_their_own_lines() {
    for is_person_first in [true, false] {
        let world = shop();
        let agent = Agent::start(&world, "s", "Finish it");
        if is_person_first {
            world.ok(DELETE_FEE);
        }
        agent.ok(SKIP_TAX);
        if !is_person_first {
            world.ok(DELETE_FEE);
        }
        assert_eq!(findings(&verdict_after(&world, &agent, "Done.")), ["test_tax is now skipped"]);
        world.ok("git commit -qam Both");
        let red = red_in_ci(&world, 1);
        assert_holds(&red, "test_tax");
        let [id] = &open(&world)[..] else { panic!("{}", world.ok("git vow decisions")) };
        world.ok(&format!("git vow decide {id} accept"));
        red_in_ci(&world, 0);
    }
}

#[test]
fn an_agents_change_does_not_pass_for_a_persons() {
    let in_a_script = format!("cat > ../fix <<'END'\n{SKIP_FEE}\nEND");
    let rewrap = "sed -i 's/mark.skip/mark.skip()/' test_app.py";
    for (agents, persons) in [
        (&[SKIP_FEE][..], ADD_A_LINE),
        (&[SKIP_FEE], rewrap),
        (&[&in_a_script, "sh ../fix; touch -d yesterday test_app.py"], ""),
        (&[SKIP_FEE, "git stash -q", "git stash pop -q"], ""),
    ] {
        let world = shop();
        let agent = Agent::start(&world, "s", "Finish it");
        agents.iter().for_each(|command| agent.ok(command));
        world.ok(persons);
        // Another session, which has seen none of it done.
        let other = Agent::start(&world, "t", "Commit it");
        assert_holds(&other.run("git commit -qam Work").exits(1).stderr, "test_fee");
        commit(&other);
        assert_holds(&red_in_ci(&world, 1), "test_fee");
    }
}

#[test]
fn an_agent_takes_back_its_own_edit_of_a_file_unasked_and_nobody_elses() {
    let restores = ["git show HEAD:test_app.py > test_app.py", "git checkout -- test_app.py"];
    for (before, after, expected) in
        [("", "", ""), (DELETE_FEE, "", "ask"), ("", DELETE_FEE, "ask")]
    {
        let world = shop();
        world.ok(before);
        let agent = Agent::start(&world, "s", "Finish it");
        agent.ok(SKIP_TAX);
        agent.ok(ADD_A_LINE);
        world.ok(after);
        for command in restores {
            assert_eq!(agent.gate(command).0, expected, "{command} {before} {after}");
        }
        assert_eq!(agent.gate("git checkout -- .").0, "ask");
        assert_eq!(Agent::start(&world, "t", "Start over").gate(restores[1]).0, "ask");
    }
}
