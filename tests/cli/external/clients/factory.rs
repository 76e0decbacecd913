//! Factory Droid. Only `droid exec` runs without an account.

use serde_json::json;

use super::super::model::{Act, ChatClient, Model, Protocol};
use super::{BREAK, PROMPT, calculator, in_private_network, session};
use crate::support::{World, assert_holds};

const PROTOCOL: Protocol = Protocol::ChatCompletions(ChatClient::Droid);

fn droid(world: &World, url: &str) -> String {
    world.require("command -v droid");
    let model = json!({
        "model": "scripted", "id": "custom:scripted", "baseUrl": format!("{url}/v1"),
        "apiKey": "dummy", "provider": "generic-chat-completion-api",
    });
    let settings = json!({"customModels": [model]});
    world.write(world.home.join(".factory/settings.json"), &settings.to_string());
    format!("FACTORY_API_KEY=dummy droid exec -m custom:scripted --auto high '{PROMPT}'")
}

#[test]
#[ignore = "needs Factory Droid, pytest, unshare and ip"]
fn a_whole_session() {
    session("factory", PROTOCOL, droid);
}

#[test]
#[ignore = "needs Factory Droid, pytest, unshare and ip"]
fn a_command_that_fails_is_seen_to_end_and_an_mcp_tool_is_gated() {
    if !in_private_network() {
        return;
    }
    let world = calculator();
    let steps = vec![
        ("", Act::Shell("python3 -m pytest -q")),
        ("", Act::Shell(BREAK)),
        ("", Act::Shell("python3 -m pytest -q")),
        ("", Act::Tool("crm___delete_user", json!({}))),
    ];
    let model = Model::serve(PROTOCOL, steps);
    let command = droid(&world, &model.url);
    world.ok("git vow install --user -y --agent factory");
    world.ok(&format!("timeout 240 env {command}"));
    assert_holds(&model.requests()[4], "destructive-mcp-tool");
    let export = world.ok("git vow sessions export");
    let entries =
        export.lines().map(|line| line.parse::<serde_json::Value>().unwrap()["ledger"].take());
    let (prompts, others): (Vec<_>, Vec<_>) = entries.partition(|it| it["event"] == "prompt");
    let outcomes: Vec<_> = others.iter().filter_map(|it| it["outcome"].as_str()).collect();
    assert_eq!((prompts.len(), outcomes), (1, vec!["passed", "failed"]));
}
