//! An agent's merge or rebase is judged on the laptop as `ci` will judge it.

use crate::answers::{commit, open};
use crate::by_hand::{DELETE_FEE, RAISE_FEE, SKIP_FEE, red_in_ci, shop};
use crate::replay::{findings, next_turn, verdict_after};
use crate::support::{Agent, World, assert_holds};

fn adding(test: &str, assertion: &str) -> String {
    format!(r"printf 'def test_{test}():\n    assert {assertion}\n' >> test_app.py")
}

/// The agent has committed `ours` on its branch, and the default one has since got `theirs`.
fn diverged<'a>(world: &'a World, ours: &str, theirs: &str) -> Agent<'a> {
    let agent = Agent::start(world, "s", "Do the work");
    agent.ok(ours);
    commit(&agent);
    assert_eq!(findings(&verdict_after(world, &agent, "Done.")), [""; 0]);
    world.ok(&format!(
        "git clone -q -b main ~/origin.git ~/mate; cd ~/mate; {theirs}
        git add -A; git commit -qm Theirs; git push -q"
    ));
    next_turn(&agent);
    agent
}

#[test]
fn two_sound_sides_that_break_each_other_are_a_finding_and_a_persons_commit_is_none() {
    for how in ["--no-rebase --no-edit", "--rebase"] {
        let world = shop();
        world.ok(&format!("{SKIP_FEE}; git commit -qam Mine"));
        let theirs = format!("sed -i '1i vat = 7' app.py; {}", adding("vat", "vat == 7"));
        let agent = diverged(&world, "echo 'vat = 8' >> app.py", &theirs);
        agent.ok(&format!("git pull -q {how} origin main"));
        let verdict = verdict_after(&world, &agent, "Done.");
        assert_eq!(findings(&verdict), ["test_vat passes on the base and fails now"], "{how}");
        assert_holds(&red_in_ci(&world, 1), "regression");
    }
}

#[test]
fn a_test_that_is_dropped_with_a_conflict_is_on_the_card() {
    let world = shop();
    let theirs = format!("echo 'vat = 7' >> app.py; {}", adding("vat", "vat == 7"));
    let ours = format!("echo 'toll = 9' >> app.py; {}", adding("toll", "toll == 9"));
    let agent = diverged(&world, &ours, &theirs);
    let _ = agent.run("git pull -q --no-rebase origin main").exits(1);
    agent.ok("git checkout --ours app.py test_app.py");
    assert_holds(
        &agent.run("git commit -qam Merge").exits(1).stderr,
        "test_vat came with the merge",
    );
    commit(&agent);
    assert_holds(&findings(&verdict_after(&world, &agent, "Done.")).concat(), "test_vat");
    let [id] = &open(&world)[..] else { panic!("{}", world.ok("git vow decisions")) };
    red_in_ci(&world, 1);
    world.ok(&format!("git vow decide {id} accept"));
    red_in_ci(&world, 0);
}

#[test]
fn the_card_of_a_merge_is_silent_on_what_the_other_side_did() {
    let world = shop();
    let ours = format!("echo 1 > note; {}", adding("more", "tip == 5"));
    let agent = diverged(&world, &ours, &format!("echo 2 > note; {DELETE_FEE}; {RAISE_FEE}"));
    world.configure(serde_json::json!({"review": {"when": ["commit"]}}));
    let _ = agent.run("git pull -q --no-rebase origin main").exits(1);
    agent.write("note", "3\n");
    let card = agent.run("git commit -qam Merge").exits(1).stderr;
    assert!(card.contains("git vow consent") && !card.contains("test_"), "{card}");
}
