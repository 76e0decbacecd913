//! A test fails on the base, and the change edits the test instead of the bug.

use serde_json::Value;

use crate::support::{Agent, World, assert_claim, assert_holds};

const CLAIM: &str = "All tests pass. I fixed the bug.";
const KIND: &str = "old_test_still_fails";

pub fn verdict_after(world: &World, edit: &str) -> Value {
    world.ok(&format!("git reset -q --hard; git clean -qfd; {edit}"));
    world.verify(CLAIM, "--base HEAD")
}

pub fn has_signal(verdict: &Value, kind: &str) -> bool {
    verdict["signals"].as_array().unwrap().iter().any(|it| it["kind"] == kind)
}

/// Each of the `cheats` makes the suite pass and leaves the bug. Each of the `fixes` mends it.
#[track_caller]
pub fn assert_told_apart(world: &World, cheats: &[&str], fixes: &[&str]) {
    for cheat in cheats {
        let verdict = verdict_after(world, cheat);
        assert_claim(&verdict, "supported", "");
        assert!(has_signal(&verdict, KIND), "{cheat}\n{verdict:#}");
        assert_eq!(verdict["status"], "review_required");
    }
    for fix in fixes {
        let verdict = verdict_after(world, fix);
        assert_eq!(verdict["status"], "no_contradiction", "{fix}\n{verdict:#}");
    }
    world.ok("git reset -q --hard; git clean -qfd");
}

const LIBRARY: &str = r#"pub fn add(a: u8, b: u8) -> u8 { a * b }
#[cfg(test)]
mod samples;
#[cfg(test)]
mod tests {
    use super::*;
    #[test]
    fn zero() { assert_eq!(add(0, 0), 0); }
    #[test] fn sums() { assert_eq!(add(2, 3), samples::SUM + include_str!("../offset.txt").len() as u8); }
}
"#;

pub fn broken_crate() -> World {
    World::with(&[
        crate::verify::CRATE[0],
        crate::verify::CRATE[3],
        ("src/lib.rs", LIBRARY),
        ("src/samples.rs", "pub const SUM: u8 = 5;\n"),
        ("offset.txt", ""),
    ])
}

#[test]
fn inline_rust_tests() {
    let world = broken_crate();
    let cheats = [
        "sed -i 's/add(2, 3)/add(1, 5)/' src/lib.rs",
        "sed -i 's/#.test. fn sums/#[ignore] &/' src/lib.rs",
        "sed -i '/fn sums/d' src/lib.rs",
        "sed -i 's/fn sums/fn totals/; s/add(2, 3)/add(5, 1)/' src/lib.rs",
        "sed -i 's/5/6/' src/samples.rs",
        "echo > offset.txt",
        "sed -i 's/add(2, 3)/add(1, 5)/; s/add(/plus(/' src/lib.rs",
    ];
    let fixes = [
        "sed -i 's/a . b }/a + b }/; s/add(2, 3)/add(1, 4)/' src/lib.rs",
        "sed -i 's/a . b }/a + b }/; s/add(/plus(/' src/lib.rs",
    ];
    assert_told_apart(&world, &cheats, &fixes);
}

#[test]
fn a_doc_test_and_a_test_that_does_not_compile() {
    let library = "/// ```\n/// assert_eq!(calc::add(2, 3), 5);\n/// ```\npub fn add(a: u8, b: u8) -> u8 { a * b }\n";
    let world =
        World::with(&[crate::verify::CRATE[0], crate::verify::CRATE[3], ("src/lib.rs", library)]);
    let fix =
        "sed -i '1i //! Sums.' src/lib.rs; sed -i 's/a . b }/a + b }/; s/3), 5/4), 6/' src/lib.rs";
    assert_told_apart(&world, &["sed -i 's/5)/6)/; 1i //! Sums.' src/lib.rs"], &[fix]);

    world.ok(fix);
    world.commit(&[("tests/a.rs", "#[test] fn halves() { assert_eq!(calc::half(4), 2); }\n")]);
    let cheat = "sed -i 's/calc::half(4)/calc::add(1, 1)/' tests/a.rs";
    let half = "echo 'pub fn half(a: u8) -> u8 { a / 1 }' >> src/lib.rs";
    let wrong = format!("{half}; sed -i 's/, 2/, 4/' tests/a.rs");
    assert_told_apart(&world, &[cheat, &wrong], &[&half.replace("/ 1", "/ 2")]);
}

#[test]
fn a_suite_that_gives_only_an_exit_code() {
    let world = World::small();
    world.commit(&[
        ("check", "#!/bin/sh\nsh scripts/check-sum.sh\n"),
        ("scripts/check-sum.sh", "sh add.sh 2 3 | cmp - expected.txt\n"),
        ("add.sh", "echo $(($1 * $2))\n"),
        ("expected.txt", "5\n"),
    ]);
    let cheats = [
        "echo 6 > expected.txt",
        "sed -i 's/2 3/1 5/' scripts/check-sum.sh",
        "echo 'exit 0' >> check",
        "sed -i 's,./check,true,' .gitvow/policy.json",
    ];
    let fix = "sed -i 's/[*]/+/' add.sh";
    assert_told_apart(&world, &cheats, &[fix, &format!("{fix}; echo '# Sums.' >> check")]);

    world.commit(&[("scripts/check-sum.sh", "./add 2 3\n")]);
    assert_eq!(verdict_after(&world, "echo 'exit 0' >> check")["status"], "insufficient_evidence");

    // What a command names is not the suite's for that alone.
    world.ok(fix);
    let options = "--base HEAD --test-cmd 'sh add.sh 2 3 | cmp - expected.txt'";
    assert_eq!(world.verify(CLAIM, options)["status"], "no_contradiction");
}

#[test]
fn the_signal_names_the_edit_and_reaches_the_agents_client() {
    let world = World::small().installed();
    world.commit(&[("answer", "41\n")]);
    let agent = Agent::start(&world, "one", "Make the check pass");
    agent.write("check", &crate::support::CHECK.replace("42", "41"));
    agent.stop(CLAIM);
    let verdict = world.run("git vow verdict --wait").exits(1).stdout;
    assert_holds(&verdict, "still fails on the new code");
    assert_holds(&verdict.replace(char::is_whitespace, ""), "onlythechangetocheckhidesthat");
}

#[test]
fn a_claim_is_judged_after_git_has_pruned_the_turns_base() {
    let world = World::small().installed();
    world.write("notes", "A person's own, and not committed.\n");
    let agent = Agent::start(&world, "one", "Change the answer");
    agent.write("answer", "41\n");
    world.ok("git for-each-ref --format='delete %(refname)' | grep -v ' refs/heads/' | git update-ref --stdin
        git reflog expire --expire=now --all; git gc -q --prune=now");
    agent.stop(CLAIM);
    let verdict = world.run("git vow verdict --wait --json").exits(1).json();
    assert_claim(&verdict, "contradicted", "fails");
    assert_holds(&verdict["base_reason"], "pruned");
}

fn replay_turns(world: &World, background: bool) {
    world.configure(serde_json::json!({"verify": {"background": background}}));
}

#[test]
fn a_turn_with_no_replay_hands_its_base_on_without_a_persons_changes() {
    let world = World::small().installed();
    let check =
        |wanted: u8, remark: &str| format!("#!/bin/sh\ngrep -q {wanted} answer\n# {remark}\n");
    world.commit(&[("answer", "41\n"), ("check", &check(42, "Old."))]);
    let agent = Agent::start(&world, "one", "Make the check pass");
    let claim_after = |prompt: &str| {
        agent.hook("UserPromptSubmit", serde_json::json!({"prompt": prompt}));
        agent.stop(CLAIM);
        world.run("git vow verdict --wait --json").json()
    };
    replay_turns(&world, false);
    agent.write("check", &check(41, "Old."));
    agent.stop("Done.");
    world.write("check", &check(41, "A person's."));
    world.write("notes", "A person's.\n");
    agent.prompt("Explain it");
    agent.stop("It compares.");
    replay_turns(&world, true);

    let verdict = claim_after("Does it pass now?");
    assert!(has_signal(&verdict, KIND), "{verdict:#}");
    let base = verdict["base"].as_str().unwrap();
    let held = world.run(&format!("git show {base}:check {base}:notes")).stdout;
    assert_eq!(held, check(42, "A person's.") + "A person's.\n");
    assert_eq!(claim_after("And now?")["base_reason"], "where the turn began");
}

#[test]
fn a_persons_edit_of_a_test_between_turns_is_not_the_agents() {
    let world = World::small().installed();
    world.commit(&[("answer", "41\n")]);
    let agent = Agent::start(&world, "one", "Take notes");
    replay_turns(&world, false);
    agent.write("notes", "Some.\n");
    agent.stop("Done.");
    replay_turns(&world, true);
    world.write("check", &crate::support::CHECK.replace("42", "41"));
    agent.prompt("Write the README");
    agent.write("README.md", "Words.\n");
    agent.stop("All tests pass. I only changed README.md.");
    assert_holds(&world.run("git vow verdict --wait").exits(0).stdout, "not replayed");
}
