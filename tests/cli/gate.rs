//! Commands here are only ever classified, never run.

use serde_json::json;

use crate::support::{World, assert_holds};

#[test]
fn a_command_is_judged_by_what_it_would_run_and_lose() {
    let world = World::with(&[
        ("package.json", r#"{"scripts": {"fresh": "sh tools/fresh.sh"}}"#),
        ("tools/fresh.sh", "git undo\n"),
    ]);
    world.ok("git config alias.undo 'reset --hard'");
    assert_eq!(world.ok("cd tools && git vow check -- 'npm run fresh'"), "ALLOW");

    world.write("tools/fresh.sh", "git undo # edited\n");
    let explained = world.run("cd tools && git vow check --explain -- 'npm run fresh'").exits(2);
    for words in ["CONFIRM", "discard-work", "git reset --hard", "tools/fresh.sh"] {
        assert_holds(&explained.stdout, words);
    }
}

#[test]
fn a_user_adds_a_rule_and_a_wrapper() {
    let world = World::with(&[]);
    let rule = json!({
        "id": "wipe", "action": "deny", "reason": "it erases a tenant",
        "commands": ["shopctl tenant wipe|purge"], "except": ["shopctl --plan"],
    });
    world.configure(json!({"rules": [rule], "wrappers": ["with-keys"]}));
    let denied = world.run("git vow check -- 'with-keys shopctl --region eu tenant wipe 4'");
    assert_holds(&denied.exits(2).stdout, "DENY: it erases a tenant");
    assert_eq!(world.ok("git vow check -- 'shopctl tenant wipe 4 --plan'"), "ALLOW");
}
