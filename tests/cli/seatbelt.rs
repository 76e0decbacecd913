//! What can be tested of the macOS back end on any system.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use serde_json::json;

use crate::support::{World, assert_claim};

#[test]
fn a_sandbox_exec_that_does_not_confine_is_refused() {
    let stand_ins = [
        ("while [ \"$1\" != -- ]; do shift; done; shift; exec \"$@\"", "did not stop writing"),
        ("echo 'sandbox-exec: unbound variable' >&2; exit 65", "unbound variable"),
    ];
    for (script, why) in stand_ins {
        let mut world = World::small();
        world.write("../bin/sandbox-exec", &format!("#!/bin/sh\n{script}\n"));
        world.set("GIT_VOW_SANDBOX", "seatbelt");
        let verdict = world.feed("PATH=~/bin:$PATH git vow verify --json", "All tests pass");
        assert_claim(&verdict.exits(2).json(), "unknown", why);
    }
}

#[test]
fn the_whole_group_ends_with_the_command_or_with_our_stdin() {
    for (ending, code) in [("exit 7", 7), ("wait", 137)] {
        let world = World::new();
        let os = |text: &str| json!(std::ffi::OsString::from(text));
        let orders = json!({
            "argv": [os("sh"), os("-c"), os(&format!("sleep 600 & echo started; {ending}"))],
            "vars": [[os("PATH"), world.vars["PATH"]]],
            "cwd": os("."), "started_marker": os("marker"), "readable": [], "listable": [], "writable": [],
            "alone": true, "deny_network": true, "unconfined": false, "by_group": true,
        });
        let mut command = world.command("exec git-vow hook supervise");
        let mut supervisor = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut lifeline = supervisor.stdin.take();
        writeln!(lifeline.as_mut().unwrap(), "{orders}").unwrap();
        let mut output = BufReader::new(supervisor.stdout.take().unwrap());
        output.read_line(&mut String::new()).unwrap();
        lifeline.take_if(|_| ending == "wait");
        // The pipe stays open for as long as `sleep` lives.
        output.read_to_end(&mut Vec::new()).unwrap();
        assert_eq!(supervisor.wait().unwrap().code(), Some(code));
    }
}
