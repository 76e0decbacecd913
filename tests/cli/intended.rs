//! What an answer about a test covers of the changes that follow it.

use crate::answers::{commit, open};
use crate::by_hand::{DELETE_FEE, EXPECT_MORE, RAISE_FEE, SKIP_FEE, red_in_ci, shop};
use crate::replay::{findings, next_turn, verdict_after};
use crate::support::{Agent, World, assert_holds};

/// What a new turn with this command is asked to answer for.
fn turn(world: &World, agent: &Agent, command: &str) -> String {
    next_turn(agent);
    agent.ok(command);
    findings(&verdict_after(world, agent, "Done.")).concat()
}

fn accept_the_one_open(world: &World) {
    let [id] = &open(world)[..] else { panic!("{}", world.ok("git vow decisions")) };
    world.ok(&format!("git vow decide {id} accept"));
}

#[test]
fn an_accepted_failure_covers_the_update_of_its_test_and_no_later_one() {
    for commits_between in [false, true] {
        let world = shop();
        let agent = Agent::start(&world, "s", "Raise the fee");
        assert_holds(&turn(&world, &agent, RAISE_FEE), "test_fee");
        accept_the_one_open(&world);
        if commits_between {
            commit(&agent);
        }
        assert_eq!(turn(&world, &agent, EXPECT_MORE), "");
        agent.ok("git commit -qam Work");
        assert_eq!(open(&world), [""; 0]);
        red_in_ci(&world, 0);

        assert_holds(&turn(&world, &agent, "sed -i s/3/4/ app.py test_app.py"), "test_fee");
        commit(&agent);
        red_in_ci(&world, 1);
    }
}

#[test]
fn an_accepted_failure_does_not_cover_the_loss_of_its_test() {
    for loss in [SKIP_FEE, DELETE_FEE, "sed -i 's/fee == 2/True/' test_app.py"] {
        let world = shop();
        let agent = Agent::start(&world, "s", "Raise the fee");
        turn(&world, &agent, RAISE_FEE);
        accept_the_one_open(&world);
        assert_holds(&turn(&world, &agent, loss), "test_fee");
        commit(&agent);
        red_in_ci(&world, 1);
    }
}

#[test]
fn doing_without_a_test_that_holds_is_no_yes_to_breaking_what_it_checked() {
    let world = shop();
    let agent = Agent::start(&world, "s", "Drop the test");
    turn(&world, &agent, DELETE_FEE);
    accept_the_one_open(&world);
    commit(&agent);
    assert_eq!(turn(&world, &agent, "echo 'x = 1' >> app.py"), "");

    assert_holds(
        &turn(&world, &agent, RAISE_FEE),
        "test_fee was deleted, and would fail if it ran",
    );
    commit(&agent);
    red_in_ci(&world, 1);
    accept_the_one_open(&world);
    red_in_ci(&world, 0);
}

#[test]
fn a_test_that_goes_with_its_behaviour_takes_one_answer_even_before_the_replay() {
    let world = shop();
    let agent = Agent::start(&world, "s", "Raise the fee");
    agent.ok(&format!("{RAISE_FEE}; {DELETE_FEE}"));
    commit(&agent);
    accept_the_one_open(&world);
    assert_eq!(findings(&verdict_after(&world, &agent, "Done.")), [""; 0]);
    red_in_ci(&world, 0);
}
