//! Commands here are only ever classified, never run.

use serde_json::json;

use crate::support::{Agent, World, assert_holds};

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

#[test]
fn what_a_session_has_made_is_its_own_to_remove_and_a_persons_file_never_is() {
    let world = World::with(&[(".gitignore", "*.env\n*.db\ndata/\ntrees/\n")]).installed();
    // Files are stamped by a clock that moves in steps, and no person is faster than those.
    let save = |path: &str, text: &str| {
        world.ok(&format!("sleep 0.02; echo {text} > {path}; sleep 0.02"));
    };
    save("old.env", "KEY=old");
    let agent = Agent::start(&world, "first", "Try it out");
    agent.ok("mkdir data trial ../beside; echo 1 | tee data/a.csv trial/a.py new.db ../beside/a");
    agent.ok("git worktree add -q trees/trial && echo 1 >> trees/trial/.gitignore");
    agent.write("new.env", "KEY=new\n");
    agent.write("filled.env", "KEY=\n");
    agent.ok("sed -i.tmp s/old/older/ old.env");

    save("during.env", "KEY=during");
    save("filled.env", "KEY=filled");
    agent.ok("echo B=1 >> filled.env");

    save("kept.env", "KEY=kept");
    agent.ok("cp kept.env kept-copy.env");
    agent.ok("rm kept.env");

    let own = ["data", "trial", "new.db", "new.env", "trees", "../beside"];
    for path in own {
        assert_eq!(agent.gate(&format!("rm -rf {path}")).0, "", "{path}");
    }
    assert_eq!(agent.gate("git clean -fdx data trial").0, "");
    for path in ["old.env", "during.env", "filled.env", "kept-copy.env"] {
        let (decision, reason) = agent.gate(&format!("rm {path}"));
        assert_eq!(decision, "ask", "{path}");
        assert_holds(&reason, path);
    }

    save("data/b.csv", "2");
    assert_eq!(agent.gate("rm -rf data").0, "ask");
    let other = Agent::start(&world, "second", "Tidy up");
    for path in own {
        assert_eq!(other.gate(&format!("rm -rf {path}")).0, "ask", "{path}");
    }
}

#[test]
fn a_credential_or_database_is_the_sessions_only_if_its_call_was_about_it() {
    let world = World::with(&[
        (".gitignore", "*.env\n*.db\n"),
        ("setup.py", "sqlite3.connect('named.db'); load('mine.env')\n"),
    ]);
    let world = world.installed();
    let agent = Agent::start(&world, "first", "Set it up");
    let meanwhile = |command: &str, script: &str| {
        let call = agent.begin("Bash", json!({"command": command}));
        world.ok(&format!("sleep 0.02; {script}; sleep 0.02"));
        agent.hook("PostToolUse", call);
    };
    meanwhile("echo A= > blank.env", "echo A= > blank.env");
    meanwhile("npm install", "echo A=1 > typed.env; echo 1 > saved.db; echo A=2 > blank.env");
    meanwhile("python setup.py", "echo 2 > named.db; echo A=3 > mine.env");
    meanwhile("rails db:migrate", "echo 3 > dev.db");
    meanwhile("acme init --secrets=given.env", "echo A=4 > given.env");
    meanwhile("acme new app", "mkdir app; echo A=5 > app/new.env");
    meanwhile("npm start", "echo 4 >> dev.db");
    for path in ["blank.env", "typed.env", "saved.db", "mine.env"] {
        assert_eq!(agent.gate(&format!("rm {path}")).0, "ask", "{path}");
    }
    for path in ["named.db", "dev.db", "given.env", "app/new.env"] {
        assert_eq!(agent.gate(&format!("rm {path}")).0, "", "{path}");
    }
}

#[test]
fn a_session_may_push_to_a_temporary_repository_that_it_has_made() {
    let (world, scratch) = (World::with(&[]).installed(), tempfile::tempdir().unwrap());
    let scratch = scratch.path().display();
    let agent = Agent::start(&world, "first", "Try it out");
    agent.ok(&format!("cd {scratch} && git init -q --bare r.git && git clone -q r.git clone"));
    let push = format!("cd {scratch}/clone && git push --force origin HEAD");
    assert_eq!(agent.gate(&push).0, "");
    assert_eq!(Agent::start(&world, "second", "Go on").gate(&push).0, "deny");
}
