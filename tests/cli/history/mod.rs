//! Reading the record: ours, an earlier version's, gitvow's and git-ai's.

mod costs;
mod format_1;
mod git_ai;
mod gitvow;
mod report;
mod require;
mod scan;

use serde_json::Value;

use crate::support::World;

const CORPUS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/corpus");
const CO_AUTHOR: &str = "Co-Authored-By: Claude <noreply@anthropic.com>";
const BILLING_RULE: (&str, &str) =
    (".gitvow/policy.json", r#"{"path_confirm": [{"pattern": "(^|/)billing/"}]}"#);

/// A checkout with all of a bundle's refs.
fn restored(bundle: &str, branch: &str) -> World {
    let world = World::new();
    world.ok(&format!("git init -qb unborn; git fetch -q '{CORPUS}/{bundle}' 'refs/*:refs/*'"));
    world.ok(&format!("git checkout -q {branch}"));
    world
}

fn commit(world: &World, path: &str, message: &str) {
    world.write(path, message);
    world.write(world.home.join("message"), message);
    world.ok("git add -A && git commit -qF ~/message");
}

fn json(world: &World, command: &str) -> Value {
    world.run(&format!("git vow {command} --json")).exits(0).json()
}

/// One field of every item of a list.
fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}
