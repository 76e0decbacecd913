//! Which prompt a commit is put down to, and whether its message tells.

use serde_json::{Value, json};

use crate::authorship::records;
use crate::record::{intents, trailers};
use crate::support::{Agent, World, assert_holds};

const QUESTION: &str = "Can they sue us over the breach?";

#[test]
fn the_intent_is_the_first_telling_prompt_that_led_to_the_commit() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", QUESTION);
    agent.ok("./check");
    for (prompt, text) in [
        ("try", "zero\n"),
        ("Add a cache layer", "zero\none\n"),
        ("Add another line", "zero\none\ntwo\n"),
    ] {
        agent.prompt(prompt);
        agent.write("cache", text);
    }
    agent.prompt("now commit it please");
    agent.ok("git add -A; git commit -qm Cache");
    assert_eq!(intents(&world), ["Add a cache layer"]);

    agent.prompt(QUESTION);
    agent.prompt("fix typo");
    agent.ok("echo three >> cache; git commit -qam Typo");
    assert_eq!(intents(&world), ["fix typo"]);
}

#[test]
fn a_prompt_that_led_to_no_edit_is_no_intent() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", QUESTION);
    agent.ok("./check");
    world.write("mine", "typed by hand\n");
    agent.prompt("Commit what I wrote, and mind my diary");
    agent.ok("git add -A; git commit -qm Mine");
    assert_eq!(intents(&world), [Value::Null]);
}

#[test]
fn a_save_during_a_call_does_not_make_a_question_the_intent() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", QUESTION);
    agent.say("See a lawyer.");
    let call = agent.begin("mcp__web__search", json!({"query": "breach"}));
    world.write("mine", "typed by hand\n");
    agent.hook("PostToolUse", call);
    world.ok("git add -A; git commit -qm Mine");
    let shown = world.ok("git vow show");
    assert!(!shown.contains(QUESTION) && !shown.contains("lawyer"), "{shown}");
}

#[test]
fn work_that_was_thrown_away_or_left_out_or_committed_lends_no_intent() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", "Draft the secret memo");
    agent.write("memo", "import os\n");
    agent.prompt("Try the secret approach");
    agent.write("code", "import os\nsecret()\n");
    agent.prompt("Do it the plain way");
    agent.write("code", "import os\nplain()\n");
    agent.ok("git add code; git commit -qm Plain");
    assert_eq!(intents(&world), ["Do it the plain way"]);

    agent.prompt("Call it once more");
    agent.write("code", "import os\nplain()\nplain()\n");
    world.ok("git commit -qam Again");
    assert_eq!(intents(&world), ["Call it once more"]);
}

#[test]
fn a_message_holds_a_prompt_only_if_the_person_says_so_and_gives_no_forge_an_order() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", "See why [skip ci] fixes #12");
    world.commit(&[(".gitvow/policy.json", r#"{"intent": {"trailer": true}}"#)]);
    agent.ok("echo 1 > answer; git commit -qam One");
    assert!(!trailers(&world).contains("Intent"));

    assert_holds(&world.ok("git vow trust -y"), "first line of your prompts, in commit messages");
    agent.ok("echo 2 > answer; git commit -qam Two");
    let intent = "Gitvow-Intent: See why (skip ci) fixes \"#12\" by dev source=prompt";
    assert_holds(&trailers(&world), intent);
}

#[test]
fn what_an_agent_states_stays_out_of_the_message() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", "Change the answer");
    agent.ok("git vow intent Help Globex; echo 1 > answer; git commit -qam One");
    assert_eq!(records(&world)[0]["intent_source"], json!("agent"));
    assert!(!trailers(&world).contains("Globex"));
}

#[test]
fn a_stated_intent_stays_in_its_repository() {
    let mut world = World::small().installed();
    let agent = Agent::start(&world, "s", "Start the other project");
    world.ok("git vow intent Help Globex");
    agent.ok("git init -q ../other && cd ../other && touch a && git add a && git commit -qm There");
    world.project = world.home.join("other");
    assert_eq!(intents(&world), ["Start the other project"]);
}

#[test]
fn a_prompt_that_a_rebase_has_answered_is_not_the_next_commits_intent() {
    let world = World::small().installed();
    world.ok(
        "git switch -qc upstream; echo 1 > theirs; git add -A; git commit -qm Up; git switch -q -",
    );
    let agent = Agent::start(&world, "one", "Rebase this on upstream");
    agent.ok("git rebase -q upstream");
    agent.prompt("Now revert that commit");
    agent.ok("git revert --no-edit HEAD");
    let shown = world.run("git vow show --json").json();
    assert_eq!(shown["sessions"][0]["intent"], "Now revert that commit");
}

#[test]
fn a_stated_intent_stands_until_another_is_stated() {
    let world = World::small().installed();
    world.run("git vow intent").fails_with(3, "no agent's session");
    let agent = Agent::start(&world, "s", "Look into this please");
    assert_eq!(world.run("git vow intent --json").json()["source"], "prompt");
    world.ok("git vow intent Mend the cache");
    agent.prompt("Now commit the work");
    agent.ok("git commit -q --allow-empty -m Work");
    assert!(trailers(&world).ends_with("Gitvow-Intent: Mend the cache by dev"));
    assert_eq!(records(&world)[0]["intent_source"], "stated");
    world.run("git vow intent ' '").fails_with(3, "the intent is empty");
}

#[test]
fn work_that_a_person_commits_has_the_prompt_that_led_to_it() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", "Write the first part");
    agent.write("first", "one\n");
    agent.prompt("Write the second part");
    agent.write("second", "two\n");
    world.ok("git add second; git commit -qm Second");
    assert_eq!(intents(&world), ["Write the second part"]);
    world.ok("git add first; git commit -qm First");
    assert_eq!(intents(&world), ["Write the first part"]);

    agent.prompt("Write the third part");
    agent.ok("echo three > third");
    agent.prompt("What is in my diary?");
    agent.say("Private matters.");
    world.ok("git add third; git commit -qm Third");
    assert_eq!(intents(&world), ["Write the third part"]);
    assert_eq!(records(&world)[0]["plan"], Value::Null);
}

#[test]
fn a_prompt_about_another_repository_is_not_the_intent() {
    let world = World::small().installed();
    world.ok("git init -q ../private");
    let agent = Agent::start(&world, "s", "Draft the private plan");
    agent.write(world.home.join("private/plan").to_str().unwrap(), "text\n");
    agent.prompt("Write the notes down");
    agent.ok("echo 1 > notes; git add -A; git commit -qm Notes");
    assert_eq!(intents(&world), ["Write the notes down"]);

    world.ok("git vow intent Keep some notes");
    agent.ok("git commit -q --amend --no-edit");
    assert_eq!(intents(&world), ["Keep some notes"]);
    assert!(!trailers(&world).contains("Write the notes down"));
}

#[test]
fn a_stated_intent_stays_on_the_branch_that_it_first_went_to() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", "Change the answer");
    world.ok("git branch old; git vow intent Help Globex");
    for (switch, expected) in [
        ("old", "Change the answer"),
        ("-c private", "Help Globex"),
        ("main", "Change the answer"),
        ("-c other", "Change the answer"),
        ("private", "Help Globex"),
    ] {
        agent.ok(&format!("git switch -q {switch}"));
        agent.ok("date +%N > answer; git commit -qam Work");
        assert_eq!(intents(&world), [expected], "{switch}");
    }
    world.ok("git switch -q main; git vow intent Help Globex");
    agent.ok("date +%N > answer; git commit -qam Work");
    assert_eq!(intents(&world), ["Help Globex"]);
}

#[test]
fn a_mere_yes_is_no_intent() {
    let world = World::small().installed();
    let agent = Agent::start(&world, "s", "Yes, go ahead please!");
    agent.ok("echo 1 > answer; git commit -qam One");
    assert_eq!(intents(&world), [Value::Null]);
}
