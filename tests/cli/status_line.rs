//! The status line, run from Claude Code's settings as the client runs it.

use serde_json::{Value, json};

use crate::support::{World, assert_holds};

const SETTINGS: &str = "../.claude/settings.json";

fn setting(world: &World) -> Value {
    serde_json::from_str::<Value>(&world.read(SETTINGS)).unwrap()["statusLine"].take()
}

/// Without the blank lines, which the client drops.
fn lines(world: &World) -> String {
    let command = setting(world)["command"].as_str().unwrap().to_owned();
    let script = format!("set +e; cd /; export NO_COLOR=1; {command}");
    let shown = world.feed(&script, json!({"cwd": world.project}).to_string()).exits(0).stdout;
    shown.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

#[test]
fn it_follows_the_verdict_and_runs_no_test() {
    let world = World::small().installed();
    assert_eq!(lines(&world), "git-vow: no verdict yet");
    world.verify("All tests pass", "");
    assert!(lines(&world).starts_with("git-vow: no contradiction found: "));
    world.write("answer", "41\n");
    let records = "git for-each-ref; find .git -type f | sort; cksum .git/index";
    let before = world.ok(records);
    assert!(lines(&world).starts_with("git-vow: no contradiction found (stale): "));
    assert_eq!(world.ok(records), before);
    world.verify("All tests pass", "");
    assert!(lines(&world).starts_with("git-vow: review required: "));
    assert_holds(&world.ok("git vow status-line"), "\u{1b}[31mgit-vow: review required");
}

#[test]
fn a_replay_under_way_hides_a_pass_but_no_finding() {
    let world = World::small().installed();
    // As a worker holds its question.
    let question = ".git/vow/queue/1.json";
    world.write(question, "{}");
    let worker = std::fs::File::open(world.project.join(question)).unwrap();
    worker.lock().unwrap();
    assert_eq!(lines(&world), "git-vow: replaying the tests");
    world.verify("All tests pass", "");
    assert_eq!(lines(&world), "git-vow: replaying the tests");
    world.write("answer", "41\n");
    world.verify("All tests pass", "");
    assert!(lines(&world).starts_with("git-vow: review required (replay running): "));
}

#[test]
fn it_is_silent_where_git_vow_does_nothing_and_tells_its_own_trouble() {
    let world = World::small();
    assert_eq!(world.feed("git vow status-line", r#"{"cwd": "/"}"#).exits(0).stdout, "");
    assert_holds(&world.feed("git vow status-line", "{").exits(0).stdout, "no verdict yet");
    world.write(".git/vow/verdict.json", "damaged");
    assert_holds(&world.ok("git vow status-line"), "git-vow: could not read");
    assert_eq!(world.ok("git config vow.enabled false; git vow status-line"), "");
}

#[test]
fn the_users_line_stays_above_ours_whatever_becomes_of_either() {
    for (theirs, shown) in [
        ("printf \"it's %s\" \"$(grep -c cwd)\" # no newline", "it's 1\n"),
        ("echo one; echo two; exit 3", "one\ntwo\n"),
        ("true", ""),
    ] {
        let world = World::small();
        let own = json!({"statusLine": {"type": "command", "command": theirs, "padding": 1}});
        world.write(SETTINGS, &format!("{own:#}"));
        assert_holds(&world.ok("git vow install -y; git vow install -y"), "already installed");
        assert_eq!(lines(&world), format!("{shown}git-vow: no verdict yet"));

        let installed = world.read(SETTINGS);
        world
            .write(SETTINGS, &installed.replace("git-vow status-line", "git-vow-gone status-line"));
        assert_eq!(lines(&world), shown.trim_end());

        // After an edit, the file cannot simply be put back.
        world.write(SETTINGS, &installed.replacen('{', "{\"model\": \"x\",", 1));
        world.ok("git vow uninstall -y");
        assert_eq!(setting(&world), own["statusLine"]);
    }
}

#[test]
fn a_no_is_remembered_and_a_repository_gets_none() {
    let world = World::small().installed();
    world.ok("git vow install -y --status-line false; git vow install -y");
    assert_eq!(setting(&world), Value::Null);
    world.ok("git vow install -y --status-line true");
    assert_eq!(setting(&world)["refreshInterval"], 10);
    world.ok("git vow install --repo -y; ! grep statusLine .claude/*");
    world.ok("git vow uninstall -y --agent claude; ! test -e ~/.claude/settings.json");
}
