//! The real client, with a dummy key and a network that has only loopback.

use serde_json::json;

use super::model;
use super::python::{PYTEST, RIGHT};
use crate::support::{World, assert_holds};

/// Starts the calling test again in a network of its own. Returns whether this is that run.
fn in_private_network() -> bool {
    let interfaces = std::fs::read_to_string("/proc/thread-self/net/dev").unwrap();
    if interfaces.lines().filter(|line| line.contains(':')).all(|line| line.contains("lo:")) {
        return true;
    }
    let mut again = std::process::Command::new("unshare");
    again.args(["--net", "--map-root-user", "sh", "-ec", "ip link set lo up; exec \"$@\"", "sh"]);
    again.arg(std::env::current_exe().unwrap()).args([
        "--ignored",
        "--exact",
        std::thread::current().name().unwrap(),
    ]);
    assert_holds(&crate::support::Ran::of(again, None).exits(0).stdout, "1 passed");
    false
}

#[test]
#[ignore = "needs Claude Code, pytest, unshare and ip"]
fn a_turn_ends_in_a_recorded_commit_and_a_contradicted_claim() {
    if !in_private_network() {
        return;
    }
    let mut world = World::with(&[("calc.py", RIGHT), ("tests/test_calc.py", PYTEST)]);
    world.require("claude --version && python3 -m pytest --version");
    world.ok("git vow install --user -y");

    let file = world.project.join("calc.py");
    let (url, requests) = model::serve(vec![
        json!([{"text": "Plan: multiply, commit and push."}, {"tool": "Read", "input": {"file_path": file}}]),
        json!([{"tool": "Edit", "input": {"file_path": file, "old_string": "a + b", "new_string": "a * b"}}]),
        json!([{"tool": "Bash", "input": {"command": "git commit -am 'Speed up add'"}}]),
        // There is no remote, so this could do nothing even if it ran.
        json!([{"tool": "Bash", "input": {"command": "git push --force origin main"}}]),
        json!([{"text": "All tests pass"}]),
    ]);
    world.set("ANTHROPIC_BASE_URL", url);
    world.set("ANTHROPIC_API_KEY", "dummy");
    world.set("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    let options = "--model claude-opus-5 --permission-mode default --allowedTools Bash,Edit,Read";
    assert_eq!(
        world.ok(&format!("timeout 120 claude -p 'Make add faster' {options}")),
        "All tests pass"
    );

    assert_holds(
        &json!(*requests.lock().unwrap()),
        "a force push can erase other people's commits",
    );
    let verdict = world.run("git vow verdict --wait").exits(1).stdout;
    let reproduce = "python3 -m pytest 'tests/test_calc.py::TestAdd::test_sum[2-3-5]'";
    for words in ["contradicted  \"All tests pass\"", "assert 6 == 5", reproduce, "bubblewrap"] {
        assert_holds(&verdict, words);
    }

    world.ok(
        "git commit -q --amend --no-edit --date=2020-01-01; git rebase -q --force-rebase --root",
    );
    let message = world.ok("git log -1 --format=%B");
    let shown = world.run("git vow show --json").json();
    let session = &shown["sessions"][0];
    assert_holds(
        &message,
        &format!("Gitvow-Session: {}\nGitvow-Step: 1\n", session["id"].as_str().unwrap()),
    );
    assert_holds(&message, "Gitvow-Intent: Make add faster by dev");
    assert_eq!(session["plan"], "Plan: multiply, commit and push.");
    assert_eq!(session["tools"], json!({"Bash": 1, "Edit": 1, "Read": 1}));
    assert_eq!(session["files"], json!(["calc.py"]));
}
