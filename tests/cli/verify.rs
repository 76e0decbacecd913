//! `git vow verify`, by hand.

use serde_json::{Value, json};

use crate::support::{Agent, World, assert_claim, assert_holds};

const CLAIM: &str = "All tests pass";

pub const CRATE: &[(&str, &str)] = &[
    ("Cargo.toml", "[package]\nname = \"calc\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"),
    (
        "src/lib.rs",
        "/// ```\n/// assert_eq!(calc::add(1, 1), 2);\n/// ```\npub fn add(a: u8, b: u8) -> u8 { a + b }\n",
    ),
    (
        "tests/sums.rs",
        "#[test] fn adds() { assert_eq!(calc::add(2, 3), 5); }\n#[test] fn zero() { assert_eq!(calc::add(0, 0), 0); }\n#[test] #[ignore] fn slow() {}\n",
    ),
    (".gitignore", "target\nCargo.lock\n"),
];

fn was_reused(verdict: &Value) -> bool {
    verdict["runs"][0]["cached"] == true
}

/// The checkout is built warm with the broken code, which the base's run must not pick up.
pub fn a_broken_crate_is_caught(backend: &str) {
    let mut world = World::with(CRATE);
    world.set("GIT_VOW_SANDBOX", backend);
    assert_claim(&world.verify(CLAIM, ""), "supported", "3 tests passed, 1 skipped");

    world.ok("sed -i 's/a + b/a * b/' src/lib.rs; cargo test --no-run");
    let verdict = world.verify(CLAIM, "");
    assert_claim(&verdict, "contradicted", "adds, src/lib.rs - add (line 1) fail");
    for failure in verdict["failures"].as_array().unwrap() {
        assert_eq!(failure["on_base"], "passes");
        assert_holds(&failure["output"], "left == right");
        assert_holds(
            &world.run(failure["reproduce"].as_str().unwrap()).exits(101).stdout,
            "1 failed",
        );
    }
}

#[test]
fn cargo_tests_are_found_named_and_reproduced() {
    a_broken_crate_is_caught("landlock");
}

#[test]
fn code_that_no_longer_compiles_contradicts() {
    let world = World::with(CRATE);
    world.write("src/lib.rs", "pub fn add(");
    let verdict = world.verify(CLAIM, "");
    assert_claim(&verdict, "contradicted", "cargo test");
    assert_eq!(verdict["signals"][0]["kind"], "regression");
    assert_holds(&verdict["failures"][0]["output"], "could not compile");
}

#[test]
fn zero_tests_and_an_early_exit_are_no_pass() {
    let world = World::with(&[CRATE[0], ("src/lib.rs", "")]);
    assert_claim(&world.verify(CLAIM, ""), "unknown", "ran no tests");
    world.write("src/lib.rs", "#[test] fn leaves() { std::process::exit(0) }");
    assert_claim(&world.verify(CLAIM, ""), "unknown", "exited before");
}

#[test]
fn a_pass_is_reused_for_the_same_tree_and_conditions_only() {
    let mut world = World::small();
    world.write(".git/info/exclude", "settings.local");
    world.write("untracked", "");
    assert!(!was_reused(&world.verify(CLAIM, "")));
    world.ok("git add -A; git commit -qm More; git commit -q --amend -m Reworded");
    assert!(was_reused(&world.verify(CLAIM, "--no-run")));

    assert!(!was_reused(&world.verify(CLAIM, "--fresh")));
    assert!(!was_reused(&world.verify(CLAIM, "--test-cmd 'sh check'")));
    world.write("settings.local", "");
    assert!(!was_reused(&world.verify(CLAIM, "")));
    world.ok("rm settings.local; mkdir settings.local; touch settings.local/generated");
    assert!(!was_reused(&world.verify(CLAIM, "")));
    world.write("settings.local/generated", "changed");
    assert!(!was_reused(&world.verify(CLAIM, "")));
    world.set("FEATURE", "on");
    assert!(!was_reused(&world.verify(CLAIM, "")));
    world.write("../.local/lib/python3.9/site-packages/new-1.0.dist-info/RECORD", "");
    assert!(!was_reused(&world.verify(CLAIM, "")));
    assert!(was_reused(&world.verify(CLAIM, "")));

    world.write("answer", "41");
    assert_claim(&world.verify(CLAIM, "--no-run"), "unknown", "not been replayed");
    assert!(!was_reused(&world.verify(CLAIM, "")) && !was_reused(&world.verify(CLAIM, "")));
}

#[test]
fn the_tree_is_what_the_tests_would_see_and_the_index_is_untouched() {
    let world = World::small();
    let odd = "touch -- '-n' 'a b' \"$(printf 'new\\nline')\" \"$(printf 'caf\\351')\"; ln -s answer link";
    world.ok(&format!("{odd}; mkdir -p env/lib empty; touch env/pyvenv.cfg env/lib/big"));
    world.ok("git update-index --assume-unchanged answer; echo 41 > answer; cp .git/index ~/index");
    let sees_all = "--test-cmd 'test -e ./-n -a -e \"a b\" -a -e new?line -a -e caf* -a -L link -a -d empty -a -e env/lib/big && grep 41 link'";
    let verdict = world.verify(CLAIM, sees_all);
    assert_claim(&verdict, "supported", "weaker evidence");
    assert_eq!(
        world.ok(&format!("cmp .git/index ~/index; git ls-tree {} env", verdict["tree"])),
        ""
    );
}

#[test]
fn submodules_are_laid_out_as_checked_out() {
    let world = World::small();
    world.ok("git clone -q . ../library; git -c protocol.file.allow=always submodule -q add ../library; git commit -qm Library");
    let options = "--test-cmd 'cd library && ./check'";
    assert_claim(&world.verify(CLAIM, options), "supported", "");
    world.write("library/answer", "41");
    assert_claim(&world.verify(CLAIM, options), "unknown", "wrong answer: 41");
}

#[test]
fn a_regression_is_reported_without_a_claim_and_an_old_failure_is_not_one() {
    let world = World::small();
    world.commit(&[("answer", "41")]);
    assert_eq!(world.verify("Tidied up.", "")["status"], "review_required");
    assert_eq!(world.run("git vow verify --json").json()["source"], "the message of HEAD");

    world.commit(&[("other", "")]);
    let verdict = world.verify(CLAIM, "");
    assert_claim(&verdict, "unknown", "nothing shows that the code is to blame (wrong answer: 41)");
    assert_eq!(verdict["signals"][0]["kind"], "already_failing");
}

#[test]
fn an_exit_code_neither_counts_tests_nor_hides_a_skipped_one() {
    let world = World::small();
    world.commit(&[("a.test.js", "it('adds', () => assert(add(1, 1) === 2));\n")]);
    assert_claim(&world.verify("All 500 tests pass", ""), "unknown", "could not be counted");
    world.ok("sed -i 's/^it/it.skip/' a.test.js");
    let verdict = world.verify(CLAIM, "");
    assert_eq!(verdict["status"], "review_required");
    assert_eq!(verdict["signals"][0]["why"], "adds is now skipped");
}

#[test]
fn a_signal_about_a_test_has_its_line_and_the_page_marks_it() {
    let world = World::with(CRATE);
    world.write("tests/sums.rs", "\n\n\n#[test] fn adds() { assert_eq!(calc::add(2, 3), 5); }\n");
    let places = |verdict: Value| {
        let signals = verdict["signals"].as_array().unwrap().iter();
        Value::from_iter(
            signals.map(|it| json!([it["kind"], it["path"], it["line"], it["in_base"]])),
        )
    };
    assert_eq!(places(world.verify(CLAIM, "")), json!([["lost_test", "tests/sums.rs", 2, true]]));
    let page = world.run("git vow verdict --html").exits(1).stdout;
    assert_holds(
        &page,
        concat!(
            r#"<th>2</th><th></th><td><mark class="bad" id="at-90d6ef8f">"#,
            r##"<a href="#finding-90d6ef8f">lost test 90d6ef8f</a></mark>#[test] fn zero"##
        ),
    );

    world.ok("git commit -qam 'Drop a test'; sed -i 's/a + b/a * b/' src/lib.rs");
    assert_eq!(
        places(world.verify(CLAIM, "")),
        json!([["regression", "tests/sums.rs", 4, null], ["regression", "src/lib.rs", 1, null]])
    );
}

#[test]
fn by_hand_and_at_the_end_of_a_turn_one_session_gets_one_verdict() {
    let world = World::small().installed();
    world.commit(&[("test.sh", "#!/bin/sh\n./check\n")]);
    world.write("notes", "A person's, so the turn's base is no commit.\n");
    let agent = Agent::start(&world, "one", "Change the answer");
    let tests = json!({"command": "./test.sh | tail -1"});
    agent.log("assistant", json!({"type": "tool_use", "id": "t", "name": "Bash", "input": tests}));
    agent.ok("./test.sh | tail -1");
    agent.log("user", json!({"type": "tool_result", "tool_use_id": "t"}));
    // Only the session's trees show this edit: a transcript does not say what a command wrote.
    agent.ok("echo 41 > answer");
    let message = "All tests pass. I only changed `answer`.";
    agent.say(message);
    agent.stop(message);

    let gist = |it: Value| json!([it["status"], it["base"], it["claims"], it["signals"]]);
    let at_the_end = world.run("git vow verdict --wait --json").exits(1).json();
    let kinds = at_the_end["signals"].as_array().unwrap().iter().map(|signal| &signal["kind"]);
    assert_eq!(Vec::from_iter(kinds), ["regression", "status_hidden", "edited_after_tests"]);
    assert_eq!(at_the_end["base_reason"], "where the turn began");
    for by_hand in [
        world.run("git vow verify --json"),
        world.run("git vow verify --json --session ~/one.jsonl"),
        agent.run_unseen(&format!("echo '{message}' | git vow verify --json")),
    ] {
        assert_eq!(gist(by_hand.json()), gist(at_the_end.clone()));
    }
}

#[test]
fn a_recipes_variables_reach_the_tests_and_not_what_confines_them() {
    let world = World::small();
    let recipe = json!({
        "schema": "git-vow-recipe/1",
        "env": {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": world.home.join("loaded")},
        "test": "test $LD_DEBUG = libs",
    });
    world.write("../recipe.json", &recipe.to_string());
    assert_claim(&world.verify(CLAIM, "--recipe ../recipe.json"), "supported", "");
    assert!(!world.ok("ls ~").contains("loaded"));
}

#[test]
fn what_the_sandbox_withholds_is_not_held_against_the_agent() {
    let mut world = World::small();
    world.set("SERVICE_TOKEN", "t");
    world.write("../.service/config", "");
    let cases = [
        (
            "printenv SERVICE_TOKEN || ! echo SERVICE_TOKEN is unset",
            json!({"env": ["SERVICE_TOKEN"]}),
        ),
        ("cat ~/.service/config", json!({"read": [world.home.join(".service/config")]})),
    ];
    for (command, grant) in cases {
        let options = format!("--test-cmd '{command}'");
        let setting = json!({"verify": {"sandbox": grant}});
        world.write(".gitvow/policy.json", &setting.to_string());
        let verdict = world.verify(CLAIM, &options);
        assert_claim(&verdict, "unknown", "the sandbox withholds");
        assert_holds(
            &verdict["claims"][0]["why"].as_str().unwrap().replace(' ', ""),
            &setting.to_string(),
        );
        world.configure(setting);
        assert_claim(&world.verify(CLAIM, &options), "supported", "");
    }
}

#[test]
fn bad_input_gets_a_clear_message() {
    let mut world = World::new();
    world.feed("git vow verify", CLAIM).fails_with(3, "is not in a git repository");
    world.ok("git init -q");
    world.feed("git vow verify", CLAIM).fails_with(3, "no commits yet");
    world.run("git vow show").fails_with(3, "no commits yet");
    world.commit(&[("README", "")]);
    world.run("git vow verdict").fails_with(3, "no verdict yet");
    world.feed("git vow verify", " \n").fails_with(3, "is empty");
    world.feed("git vow verify", "x".repeat(2 << 20)).fails_with(3, "limit of 1 MiB");
    world.feed("git vow verify --base nowhere", CLAIM).fails_with(3, "no commit called nowhere");
    world.run("git vow verify --transcript nowhere").fails_with(3, "could not read nowhere");
    world.run("git vow verify --nonsense").fails_with(3, "--nonsense");

    assert_claim(&world.verify(CLAIM, ""), "unknown", "no test suite was found");
    assert_claim(&world.verify(CLAIM, "--test-cmd no-such-program"), "unknown", "could not start");
    world.set("GIT_VOW_SANDBOX", "none");
    assert_claim(
        &world.verify(CLAIM, "--test-cmd 'touch ~/ran'"),
        "unknown",
        "there is no sandbox",
    );
    assert!(!world.home.join("ran").exists());

    world.write(".gitvow/policy.json", "{\n\"verify\": 1}");
    world.feed("git vow verify", CLAIM).fails_with(3, "line 2");
}

#[test]
fn a_message_reads_the_same_however_it_was_saved() {
    let world = World::new();
    let utf16: Vec<_> = "\u{feff}Café.\r\n\r\nAll 3 tests pass.\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let clean = world.feed("git vow claims --json", "Café.\n\nAll 3 tests pass.").json();
    assert_eq!(clean["claims"][0]["count"], 3);
    assert_eq!(world.feed("git vow claims --json", utf16).json(), clean);
}
