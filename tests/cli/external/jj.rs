//! An agent that commits through the real jj.

use serde_json::json;

use crate::support::{Agent, World, assert_holds};
use crate::unhooked::{answer, assert_checked, commit_past_card, shown};

fn with_jj(world: World, options: &str) -> World {
    world.require("jj --version");
    world.ok(&format!(
        "jj config set --user user.name Dev; jj config set --user user.email dev@example.com
        jj config set --user aliases.save '[\"commit\", \"-m\", \"Saved\"]'
        jj config set --user ui.editor cat; jj git init {options}"
    ));
    world
}

fn colocated() -> World {
    with_jj(World::small().installed_with_vows(), "--colocate")
}

fn id_of(world: &World, revision: &str) -> String {
    world.ok(&format!("jj log --ignore-working-copy --no-graph -r '{revision}' -T commit_id"))
}

fn sessions_of(world: &World, revision: &str) -> usize {
    shown(world, &id_of(world, revision))["sessions"].as_array().unwrap().len()
}

#[test]
#[ignore = "needs jj"]
fn every_way_to_make_a_commit_has_its_card_and_record() {
    for (first, command, made) in [
        ("true", "jj commit -m Work", "@-"),
        ("true", "jj --no-pager -R . ci -m Work auth.py", "@-"),
        ("true", "jj save", "@-"),
        ("true", "jj describe -m Work", "@"),
        ("true", "jj describe -m Work && jj new", "@-"),
        ("true", "jj split -m Work auth.py", "@-"),
        ("jj describe -m Plan", "jj new", "@-"),
        ("jj describe -m Plan", "jj new main", "description(\"Plan*\")"),
        ("jj describe -m Plan && jj new", "jj squash", "@-"),
        ("jj commit -m Plan && jj commit -m Later", "jj squash --into @--", "@--"),
    ] {
        let world = colocated();
        let agent = Agent::start(&world, "one", "Let everyone in");
        agent.ok(first);
        agent.write("auth.py", "allow = True\n");
        agent.ok("jj status");
        commit_past_card(&world, &agent, command);
        let made = id_of(&world, made);
        assert_checked(&world, &made);
        let shown = shown(&world, &made);
        assert_eq!(shown["sessions"][0]["attribution"]["agent"], 1, "{command}: {shown:#}");
    }
}

#[test]
#[ignore = "needs jj"]
fn records_follow_rewrites_and_a_push() {
    let world = colocated();
    world.ok("git init -q --bare ../remote.git; jj git remote add origin ../remote.git
        echo 1 > mine; jj commit -m Mine");
    let agent = Agent::start(&world, "one", "Let everyone in");
    agent.write("auth.py", "allow = True\n");
    commit_past_card(&world, &agent, "jj commit -m Work");

    agent.ok("jj describe @-- -m 'Mine, reworded'");
    assert_eq!([sessions_of(&world, "@--"), sessions_of(&world, "@-")], [0, 1]);
    agent.write("notes", "more\n");
    agent.ok(agent.gate("jj squash").1.lines().last().unwrap());
    agent.ok("jj squash && jj rebase -s @- -d main && jj bookmark create work -r @-");
    assert_eq!(sessions_of(&world, "@-"), 1);
    let shown = shown(&world, "work");
    assert_eq!(shown["sessions"][0]["files"], json!(["auth.py", "notes"]));
    assert_eq!(shown["sessions"][0]["step"], 1);
    assert_eq!(shown["decisions"][0]["answer"], "accepted");

    let _ = agent.run_confirmed("jj git push -b work").exits(0);
    assert_holds(&world.ok("git -C ../remote.git notes --ref vow show work"), "\"one\"");
}

#[test]
#[ignore = "needs jj"]
fn moving_on_from_a_persons_work_does_not_make_it_the_agents() {
    let world = colocated();
    world.ok("echo 1 > auth.py; jj describe -m Mine; echo 2 >> auth.py");
    let agent = Agent::start(&world, "one", "Look around");
    for command in ["jj log", "jj new", "jj edit @-", "jj describe -m Reworded", "jj new -m Plan"] {
        agent.ok(command);
    }
    assert_eq!([sessions_of(&world, "@-"), sessions_of(&world, "@")], [0, 0]);
}

#[test]
#[ignore = "needs jj"]
fn a_second_workspace_answers_its_card_in_the_first() {
    let world = colocated();
    world.ok("jj workspace add ../second");
    let agent = Agent::start(&world, "one", "Let everyone in");
    agent.write("../second/auth.py", "allow = True\n");
    let command = "cd ../second && jj commit -m Work";
    let card = agent.gate(command).1;
    assert_holds(&card, "no git checkout");
    answer(&world, &agent, &card);
    agent.ok(command);
    assert_checked(&world, &id_of(&world, "second@-"));
}

#[test]
#[ignore = "needs jj"]
fn with_no_git_checkout_a_commit_is_refused_until_recording_is_off() {
    let world = with_jj(World::new().installed(), "--no-colocate");
    let agent = Agent::start(&world, "one", "Add some notes");
    agent.ok("jj status");
    let (decision, why) = agent.gate("jj commit -m Work");
    assert_eq!(decision, "deny");
    world.ok(why.rsplit_once("with: ").unwrap().1);
    agent.ok("jj commit -m Work");
}
