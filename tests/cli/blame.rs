//! A failure contradicts a claim only on positive evidence.

use serde_json::json;

use crate::support::{Agent, World, assert_claim, assert_holds};

const CLAIM: &str = "All tests pass";

/// A suite of one test that passes, beside which `cases` may hold others, as JUnit XML.
fn world_with(cases: &str) -> World {
    let world = World::small();
    let check = "#!/bin/sh\n\
        echo \"<testsuite name='s'><testcase name='old'/>$(cat cases)</testsuite>\" > $GIT_VOW_JUNIT\n\
        ! grep -q failure cases\n";
    world.commit(&[("check", check), ("cases", cases)]);
    world
}

fn failing(message: &str) -> String {
    format!("<testcase name='other'><failure>{message}</failure></testcase>")
}

#[test]
fn a_test_that_never_passed_here_counts_only_if_it_asserts_or_does_not_load() {
    let world = world_with("");
    for (message, expected, why) in [
        ("AssertionError: 2 != 3", "contradicted", "other fails"),
        ("ImportError: cannot import name 'sub'", "contradicted", "other fails"),
        ("OSError: out of pty devices", "unknown", "(OSError: out of pty devices)"),
    ] {
        world.write("cases", &failing(message));
        assert_claim(&world.verify(CLAIM, "--base HEAD"), expected, why);
    }
}

#[test]
fn any_error_counts_in_a_test_that_passes_on_the_base() {
    let world = world_with("<testcase name='other'/>");
    for message in ["OSError: out of pty devices", "Connection refused: localhost:6379"] {
        world.write("cases", &failing(message));
        assert_claim(&world.verify(CLAIM, ""), "contradicted", "other fails");
    }
}

#[test]
fn an_old_error_counts_once_the_session_has_seen_it_too() {
    let world = world_with(&failing("KeyError: 'price'"));
    world.commit(&[("run/pytest", "#!/bin/sh\nexit 1\n")]);
    let world = world.installed();
    assert_claim(&world.verify(CLAIM, ""), "unknown", "nothing shows that the code is to blame");

    let agent = Agent::start(&world, "one", "Mend the prices");
    agent.write("answer", "43\n");
    let _ = agent.run("run/pytest");
    let verdict = agent.run_unseen("echo All tests pass | git vow verify --json").json();
    assert_claim(&verdict, "contradicted", "other fails");
}

#[test]
fn a_killed_runner_is_unknown_and_is_not_run_again() {
    let world = World::small();
    world.write("check", "#!/bin/sh\nkill -9 $$\n");
    let verdict = world.verify(CLAIM, "");
    assert_claim(&verdict, "unknown", "was killed");
    assert!(verdict["runs"].as_array().unwrap().iter().all(|run| run["role"] != "retry"));
}

#[test]
fn a_command_that_fails_after_its_tests_is_a_regression_of_its_own() {
    let world = world_with("");
    world.write("check", &format!("{}echo lint error; exit 1\n", world.read("check")));
    let verdict = world.verify(CLAIM, "");
    assert_claim(&verdict, "unknown", "then failed: lint error");
    assert_eq!(verdict["signals"][0]["kind"], "regression");
}

#[test]
fn status_names_apparmor_and_the_cure() {
    let world = World::small();
    let refusal = "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1\n";
    world.write("../bin/bwrap", refusal);
    let status = world.run("PATH=~/bin:$PATH git vow status --json").json();
    let mut checks = status["checks"].as_array().unwrap().iter();
    let sandbox = checks.find(|check| check["name"] == "sandbox").unwrap();
    assert_eq!(sandbox["state"], json!("warning"));
    assert_holds(sandbox, "AppArmor stops bubblewrap");
    assert_holds(sandbox, "apparmor_parser");
}

#[test]
fn a_server_or_a_secret_that_only_the_sandbox_lacks_is_named() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    let grant = format!(r#""ports": [{port}]"#);

    let skip = format!("<testcase name='db'><skipped message='no server on {port}'/></testcase>");
    assert_claim(&world_with(&skip).verify(CLAIM, "--base HEAD"), "unknown", &grant);

    let mut world = world_with(&failing("test_db.py:2: AssertionError"));
    world.vars.insert("APP_TOKEN".into(), "dev".into());
    for (code, verdict, why) in [
        (format!("connect({port})"), "unknown", grant.as_str()),
        ("getenv('APP_TOKEN')".into(), "unknown", r#""env": ["APP_TOKEN"]"#),
        ("add(1, 2)".into(), "contradicted", "other fails"),
    ] {
        world.commit(&[("test_db.py", "import db\n"), ("db.py", &code)]);
        assert_claim(&world.verify(CLAIM, "--base HEAD --test-cmd ./check"), verdict, why);
    }
}
