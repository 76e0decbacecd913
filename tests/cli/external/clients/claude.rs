//! What only Claude Code does: it moves its transcript, and it knows its maker's prices.

use serde_json::json;

use super::super::model::{Act, Model, Protocol};
use super::{claude_command, in_private_network};
use crate::support::World;

#[test]
#[ignore = "needs Claude Code, unshare and ip"]
fn a_session_that_enters_a_worktree_keeps_its_model_and_tokens() {
    if !in_private_network() {
        return;
    }
    let world = World::small().installed();
    let steps = vec![
        ("", Act::Tool("EnterWorktree", json!({"name": "side"}))),
        ("", Act::Shell("git commit -q --allow-empty -m Aside && git tag aside")),
    ];
    let model = Model::serve(Protocol::Messages, steps);
    world
        .ok(&format!("timeout 240 env {},EnterWorktree", claude_command(&model.url, "Work aside")));
    assert_ne!(world.ok("git rev-parse aside"), world.ok("git rev-parse main"));
    let record = &world.run("git vow show aside --json").json()["sessions"][0];
    assert_eq!(record["model"], "claude-opus-5", "{record:#}");
    assert!(record["usage"]["cost_usd"].as_f64() > Some(0.0), "{record:#}");
    let usage = &world.run("git vow sessions show --json").json()["usage"];
    assert_eq!(usage["by_model"]["claude-opus-5"]["requests"], 3);
}

#[test]
#[ignore = "needs Claude Code, unshare and ip"]
fn its_default_models_cost_what_it_says_they_do() {
    if !in_private_network() {
        return;
    }
    let world = World::small().installed();
    // Haiku costs more above 100,000.
    for (name, cached) in [("opus", 7000), ("sonnet", 7000), ("haiku", 94_900), ("haiku", 94_901)] {
        let usage = json!({
            "input_tokens": 1100, "output_tokens": 1300, "cache_read_input_tokens": cached,
            "cache_creation_input_tokens": 4000,
            "cache_creation": {"ephemeral_5m_input_tokens": 1700, "ephemeral_1h_input_tokens": 2300},
        });
        let model = Model::reporting(usage, Protocol::Messages, Vec::new());
        let command = claude_command(&model.url, "Hello");
        let said = world
            .run(&format!("timeout 240 env {command} --model {name} --output-format json"))
            .json();
        let session = said["session_id"].as_str().unwrap();
        let ours = world.run(&format!("git vow sessions show {session} --json")).json();
        let millionths = |cost: &serde_json::Value| (cost.as_f64().unwrap() * 1e6).round();
        assert_eq!(
            millionths(&ours["usage"]["cost_usd"]),
            millionths(&said["total_cost_usd"]),
            "{name}"
        );
    }
}
