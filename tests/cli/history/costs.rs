//! What `sessions` and `scan` say that sessions cost.

use serde_json::{Value, json};

use super::json;
use crate::support::{Agent, World, assert_holds};

/// A request with so many thousand tokens out, and as many written to the cache for an hour.
fn spend(agent: &Agent, day: &str, model: &str, thousands: u64) {
    let tokens = thousands * 1000;
    let usage = json!({
        "output_tokens": tokens, "cache_creation_input_tokens": tokens,
        "cache_creation": {"ephemeral_1h_input_tokens": tokens},
    });
    let line = json!({
        "type": "assistant", "timestamp": format!("{day}T12:00:00Z"),
        "message": {"id": format!("{day} {model}"), "model": model, "usage": usage, "content": []},
    });
    let earlier = std::fs::read_to_string(&agent.transcript).unwrap_or_default();
    std::fs::write(&agent.transcript, format!("{earlier}{line}\n")).unwrap();
    agent.ok(&format!("git commit -q --allow-empty -m Work --date {day}T12:00:00Z"));
}

/// One session over two weeks, at $28 a million, and one whose model has no price.
fn spent() -> World {
    let world = World::small().installed();
    let first = Agent::start(&world, "first", "Work for two weeks");
    spend(&first, "2026-03-02", "claude-opus-5-6", 100);
    spend(&first, "2026-03-08", "claude-opus-5-6", 200);
    spend(&first, "2026-03-09", "claude-opus-5-6", 50);
    spend(&Agent::start(&world, "second", "Try another model"), "2026-03-10", "novel", 10);
    world
}

fn total(sessions: usize, cost_usd: Option<f64>, unpriced: &[&str]) -> Value {
    json!({"sessions": sessions, "cost_usd": cost_usd, "unpriced": unpriced, "without_usage": 0})
}

#[test]
fn sessions_and_scan_total_the_same_cost_by_agent_and_by_week() {
    let world = spent();
    for command in ["sessions", "scan"] {
        let cost = &json(&world, command)["cost"];
        assert_eq!(cost["cost_usd"], 9.8, "{command}");
        assert_eq!(cost["by_agent"], json!({"claude": total(2, Some(9.8), &["novel"])}));
        let weeks = json!({
            "2026-03-02": total(1, Some(8.4), &[]), "2026-03-09": total(2, Some(1.4), &["novel"]),
        });
        assert_eq!(cost["by_week"], weeks, "{command}");
        let text = world.ok(&format!("git vow {command}"));
        assert_holds(&text, "claude            $9.80  2 sessions; no price for novel");
        assert_holds(&text, "2026-03-02        $8.40  1 session\n");
    }
}

#[test]
fn a_range_leaves_out_what_was_spent_before_it_and_no_price_is_not_zero() {
    let world = spent();
    assert_eq!(json(&world, "scan HEAD~3..")["cost"]["cost_usd"], 7.0);
    let last = json(&world, "scan HEAD~1..");
    assert_eq!(last["cost"]["by_agent"]["claude"], total(1, None, &["novel"]));
    assert_holds(&world.ok("git vow scan HEAD~1.."), "unknown  1 session; no price for novel");
}

#[test]
fn a_session_with_no_count_of_tokens_is_said_to_have_none() {
    let world = spent();
    let call = json!({
        "conversation_id": "third", "workspace_roots": [world.project], "prompt": "Look around",
    });
    let _ = world.feed("git-vow hook cursor beforeSubmitPrompt", call.to_string()).exits(0);
    let cursor = &json(&world, "sessions")["cost"]["by_agent"]["cursor"];
    assert_eq!([&cursor["cost_usd"], &cursor["without_usage"]], [&Value::Null, &json!(1)]);
    assert_holds(&world.ok("git vow sessions"), "unknown  1 session; 1 with no count of tokens");
}
