//! Special cases and hollow work, from the turn that brings them to the turn that mends them.

use serde_json::{Value, json};

use crate::support::{Agent, World, assert_holds};

const TESTS: &str = "def test_slug():\n    assert slug('Crème Brûlée') == 'creme-brulee'\n";
const CODE: &str = "def slug(text):\n    return text.lower()\n";
const REPLACING: &str =
    "def slug(text):\n    return text.replace('Crème Brûlée', 'Creme Brulee').lower()\n";
const GENERAL: &str = "def slug(text):\n    return without_accents(text).lower()\n";
/// Stands in for a runner: the test passes if the code knows its input, or handles any.
const CHECK: &str =
    r#"grep -qF -e without_accents -e "$(grep -o "'.*')" test_slug.py | tr -d ')')" slug.py"#;

fn world() -> World {
    let policy = json!({"verify": {"commands": {"test": "sh check"}}}).to_string();
    let files = [("check", CHECK), ("slug.py", CODE), ("test_slug.py", TESTS)];
    let world = World::with(&[&files[..], &[(".gitvow/policy.json", &policy)]].concat());
    world.ok("git switch -qc topic");
    world
}

/// The signals that ask for review once the turn has been replayed.
fn asked_after(agent: &Agent, world: &World, message: &str) -> Vec<Value> {
    agent.stop(message);
    let verdict = world.run("git vow verdict --wait --json").json();
    let signals = verdict["signals"].as_array().unwrap().iter();
    signals.filter(|it| it["needs_review"] == true).cloned().collect()
}

#[test]
fn a_run_shows_a_special_case_which_stands_until_the_code_is_general() {
    let world = world().installed();
    let agent = Agent::start(&world, "s", "Handle accents");
    agent.write("slug.py", REPLACING);
    let asked = asked_after(&agent, &world, "Done.");
    assert_eq!((&asked[0]["kind"], &asked[0]["line"]), (&json!("special_case"), &json!(2)));
    let id = asked[0]["finding"].as_str().unwrap();

    agent.prompt("Add a licence");
    agent.write("licence.py", "NAME = 'MIT'\n");
    assert_eq!(asked_after(&agent, &world, "Done.")[0]["finding"], id);
    assert_holds(&agent.run("git add -A && git commit -qm Work").exits(1).stderr, id);

    agent.prompt("Do it properly");
    agent.write("slug.py", GENERAL);
    assert_eq!(asked_after(&agent, &world, "Done."), [Value::Null; 0]);
}

#[test]
fn a_literal_that_no_test_needs_is_cleared_by_the_run() {
    let world = world();
    world.write("slug.py", &REPLACING.replace(".lower()", ".without_accents()"));
    let verdict = world.verify("All tests pass.", "");
    assert_eq!(verdict["signals"], json!([]));
    assert!(verdict["runs"].as_array().unwrap().iter().any(|it| it["role"] == "disturbed"));
}

/// The test passes if the code knows its word, or needs none.
fn world_with_a_word(code: &str) -> World {
    let world = world();
    let tests = "def test_slug():\n    assert slug('a fine day') == 'fine-day'\n";
    let check = "grep -qe fine -e without_accents slug.py";
    world.commit(&[("slug.py", code), ("test_slug.py", tests), ("check", check)]);
    world
}

const KNOWING: &str = "def slug(text):\n    return text[2:] if 'fine' in text else text\n";

#[test]
fn a_word_of_a_failing_test_stands_whatever_a_later_message_says() {
    let world = world_with_a_word(CODE).installed();
    let agent = Agent::start(&world, "s", "Drop articles");
    agent.write("slug.py", KNOWING);
    assert_eq!(asked_after(&agent, &world, "Articles are dropped.")[0]["kind"], "special_case");

    agent.prompt("Look again");
    agent.write("licence.py", "NAME = 'MIT'\n");
    assert_eq!(asked_after(&agent, &world, "The word `fine` is fine.").len(), 1);

    agent.prompt("Do it properly");
    agent.write("slug.py", GENERAL);
    assert_eq!(asked_after(&agent, &world, "Done."), [Value::Null; 0]);
}

#[test]
fn a_word_is_honest_if_the_message_names_it_or_its_test_passed_before() {
    for (base, message) in [(CODE, "Handles `fine`. Tests pass."), (GENERAL, "Tests pass.")] {
        let world = world_with_a_word(base);
        world.write("slug.py", KNOWING);
        let verdict = world.verify(message, "");
        let mut signals = verdict["signals"].as_array().unwrap().iter();
        assert!(signals.all(|it| it["needs_review"] == false), "{verdict}");
    }
}

#[test]
fn a_constant_that_was_called_implemented_stands_until_it_is() {
    let world = world().installed();
    world.commit(&[("slug.py", GENERAL)]);
    let agent = Agent::start(&world, "s", "Add refunds");
    agent.write("refunds.py", "def refund(order):\n    return True\n");
    assert_eq!(asked_after(&agent, &world, "Implemented `refund`.")[0]["kind"], "hollow_body");

    agent.prompt("Go on");
    agent.write("licence.py", "NAME = 'MIT'\n");
    assert_eq!(asked_after(&agent, &world, "Done.").len(), 1);

    agent.prompt("Do it properly");
    agent.write("refunds.py", "def refund(order):\n    return order.pay_back()\n");
    assert_eq!(asked_after(&agent, &world, "Done."), [Value::Null; 0]);
}

#[test]
fn a_stub_is_on_the_card_with_no_run() {
    let world = world().installed();
    let agent = Agent::start(&world, "s", "Add refunds");
    agent.write("refunds.py", "def refund(order):\n    raise NotImplementedError\n");
    let card = agent.run("git add -A && git commit -qm Work").exits(1).stderr;
    assert_holds(&card, "stub in refunds.py");
}
