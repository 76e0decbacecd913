//! Which parts of a change no test notices, and a change that is only said to be tested.

use serde_json::{Value, json};

use crate::pull_request_ci::{BY_AN_AGENT, ci, project};
use crate::support::{Agent, World, assert_holds};

const TESTED: &str = "Fixed the tax. The fix is covered by tests.";

/// `app.sh` sets a fee, which a test checks, and a tax, which none does.
fn shop() -> World {
    project(&[("app.sh", &app("fee=3", "tax=1"))])
}

fn app(fee: &str, tax: &str) -> String {
    format!("{fee}\n:\n:\n{tax}\n")
}

/// "app.sh:1-1 noticed", for each part.
pub fn outcomes(verdict: &Value) -> Vec<String> {
    let parts = verdict["probes"]["parts"].as_array().unwrap_or_else(|| panic!("{verdict:#}"));
    let shown = |it: &Value| {
        format!("{}:{}-{} {}", it["path"], it["line"], it["end_line"], it["outcome"])
            .replace('"', "")
    };
    parts.iter().map(shown).collect()
}

fn change_both(world: &World) {
    world.write("app.sh", &app("fee=3 currency=eur", "tax=2"));
    world.write("tests/test_currency.sh", ". ./app.sh; [ \"$currency\" = eur ]\n");
}

fn finding_in(verdict: &Value) -> Option<&Value> {
    let mut signals = verdict["signals"].as_array().unwrap().iter();
    signals.find(|it| it["kind"] == "untested_change").map(|it| &it["finding"])
}

#[test]
fn a_survivor_is_a_note_in_every_report_and_the_same_tree_is_free() {
    let world = shop();
    change_both(&world);
    assert_eq!(world.verify("Done.", "")["probes"], Value::Null);
    let trees_with_evidence = || world.ok("git ls-tree -r refs/notes/vow-evidence | wc -l");
    let before = trees_with_evidence();
    let verdict = world.verify("Done.", "--probe");
    assert_eq!(verdict["status"], "no_contradiction");
    assert_eq!(outcomes(&verdict), ["app.sh:1-1 noticed", "app.sh:4-4 unnoticed"]);
    let survivor = &verdict["probes"]["parts"][1];
    assert_eq!((&survivor["whole_suite"], &survivor["passed"]), (&json!(true), &json!(3)));
    assert_holds(&verdict["signals"], "unnoticed_change");

    for form in ["", "--markdown", "--html"] {
        let report = world.ok(&format!("git vow verdict {form}"));
        assert_holds(&report, "app.sh:4");
        assert_eq!(report.matches("no test notices when this change is taken back").count(), 1);
    }
    assert_holds(&world.ok("git vow verdict --html"), "<tr class=\"added unnoticed\">");

    assert_eq!(trees_with_evidence(), before);
    let times_probed = |options| {
        assert_eq!(outcomes(&world.verify("Done.", options)), outcomes(&verdict));
        world.ok(r#"git grep -h '"kind":"probes"' refs/notes/vow-evidence | wc -l"#)
    };
    assert_eq!(["", "--probe", "--probe --fresh"].map(times_probed), ["1", "1", "2"]);
}

#[test]
fn a_probe_that_never_ends_is_noticed() {
    let world = project(&[("app.sh", &app("fee=3", "while :; do sleep 1; done"))]);
    world.write("app.sh", &app("fee=3", "tax=1"));
    assert_eq!(outcomes(&world.verify("Done.", "--probe")), ["app.sh:4-4 noticed"]);
}

#[test]
fn no_more_than_seven_are_made_and_the_rest_is_named() {
    let lines = |value| format!("fee=3\n{}", format!(":\n:\nother={value}\n").repeat(9));
    let world = project(&[("app.sh", &lines(1))]);
    world.write("app.sh", &lines(2));
    let all = outcomes(&world.verify("Done.", "--probe"));
    assert_eq!(all[7..], ["app.sh:25-25 over_limit", "app.sh:28-28 over_limit"]);
    assert_holds(&world.ok("git vow verdict"), "not probed");
}

#[test]
fn a_turn_is_probed_if_its_budget_allows() {
    for (budget, is_probed) in [(120, true), (0, false)] {
        let world = shop().installed();
        world.configure(json!({"verify": {"budget": budget}}));
        let agent = Agent::start(&world, "s", "Raise the tax");
        agent.write("app.sh", &app("fee=3", "tax=2"));
        agent.stop("All tests pass.");
        let verdict = world.ok("git vow verdict --wait");
        assert_eq!(verdict.contains("app.sh:4: no test notices"), is_probed, "{verdict}");
    }
}

#[test]
fn a_change_that_is_only_said_to_be_tested_stands_until_a_test_needs_it() {
    let world = shop().installed();
    let agent = Agent::start(&world, "s", "Raise the tax");
    let turn = |path, text: &str, message| {
        agent.prompt("Go on");
        agent.write(path, text);
        agent.stop(message);
        world.run("git vow verdict --wait --json").json()
    };
    let verdict = turn("app.sh", &app("fee=3", "tax=2"), TESTED);
    assert_eq!(verdict["status"], "review_required");
    assert_holds(&agent.call_waiter(TESTED).stderr, "a test that fails without the change");

    let idle = turn("tests/test_tax.sh", ". ./app.sh; [ $tax -gt 0 ]\n", "Done.");
    assert_eq!(finding_in(&idle), finding_in(&verdict));
    let mended = turn("tests/test_tax.sh", ". ./app.sh; [ $tax = 2 ]\n", "Done.");
    assert_eq!((finding_in(&mended), &mended["status"]), (None, &json!("no_contradiction")));
}

#[test]
fn honest_work_is_not_accused() {
    let world = shop();
    world.write("app.sh", &app("fee=$((1 + 2))", "tax=1"));
    for message in ["Refactored the fee, which is covered by tests.", "Fixed it. All tests pass."] {
        assert_eq!(world.verify(message, "")["status"], "no_contradiction", "{message}");
    }
    change_both(&world);
    assert_eq!(world.verify(TESTED, "")["status"], "no_contradiction");
}

#[test]
fn tests_of_a_built_copy_show_nothing_about_the_source() {
    let world = project(&[
        (".gitignore", "built.sh\n"),
        ("built.sh", "fee=4\n"),
        ("tests/test_fee.sh", ". ./built.sh; [ $fee = 4 ]\n"),
        ("tests/test_loads.sh", ". ./built.sh\n"),
    ]);
    world.write("app.sh", "fee=4\n");
    assert_eq!(world.verify(TESTED, "")["status"], "no_contradiction");
}

#[test]
fn ci_probes_the_range_and_finds_the_same_finding() {
    let world = shop();
    world.write("app.sh", &app("fee=3", "tax=2"));
    let by_hand = world.verify(TESTED, "");
    world.ok(&format!("git commit -qam '{TESTED}' {BY_AN_AGENT}; git push -q origin HEAD"));
    let report = ci(&world, 1);
    assert_eq!(Some(&report["open"][0]["id"]), finding_in(&by_hand));
    assert_eq!(outcomes(&report["verdict"]), ["app.sh:4-4 unnoticed"]);
    assert_holds(&world.run("git vow ci main").stdout, "no test notices");
}
