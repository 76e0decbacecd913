//! Where git-vow itself may write little: inside an agent's sandbox, or in a container.

use super::runners::CLAIM;
use crate::support::{Ran, World, assert_claim};

/// Only the temporary folder can be written, apart from what `mounts` adds.
fn confined(world: &World, mounts: &str, command: &str) -> Ran {
    let outside =
        "bwrap --ro-bind / / --dev /dev --proc /proc --unshare-all --bind $TMPDIR $TMPDIR";
    world.feed(&format!("{outside} {mounts} {command}"), CLAIM)
}

/// It mounts `/dev/null` over the names that it guards, and over files that may not be read.
#[test]
#[ignore = "needs bubblewrap"]
fn inside_a_sandbox_like_claude_codes() {
    let world = World::small();
    world.commit(&[("private", "tracked\n")]);
    world.write("notes", "new\n");
    let guarded = [".bashrc", ".gitmodules", ".mcp.json", ".claude/settings.json", "private"];
    let devices = guarded.map(|name| format!("--ro-bind /dev/null $PWD/{name}")).join(" ");
    let mounts = format!("--bind $PWD $PWD {devices}");

    let verdict = confined(&world, &mounts, "git vow verify --json").exits(0).json();
    assert_claim(&verdict, "supported", "");
    assert_eq!(verdict["seal"], "unverified");
    let tree = verdict["tree"].as_str().unwrap();
    assert_eq!(world.ok(&format!("git diff --name-only HEAD {tree}")), "notes");
    for command in ["git vow review", "git vow decisions", "git vow verdict"] {
        let ran = confined(&world, &mounts, command);
        assert!(ran.code < 3 && !ran.stderr.contains("error"), "{command}: {ran:?}");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn in_a_pid_namespace_that_has_no_proc_of_its_own() {
    let world = World::small();
    world.write("check", "#!/bin/sh -e\nchmod 700 answer; setsid sleep 600 &\n");
    let verify = "timeout 60 unshare -Urpf --kill-child git-vow verify --json";
    assert_claim(&world.feed(verify, CLAIM).exits(0).json(), "supported", "");
}

#[test]
#[ignore = "needs bubblewrap"]
fn in_a_read_only_checkout() {
    let world = World::small();
    world.ok("git promise add 'The answer holds' --verify ./check --scope repo");
    world.commit(&[]);
    let with_history = "git vow verify --json --test-cmd 'git log -1 && ./check'";
    world.write("notes", "new\n");
    assert_claim(&confined(&world, "", with_history).exits(0).json(), "supported", "");
    let _ = confined(&world, "", "git promise verify").exits(0);

    world.write("answer", "41\n");
    let verdict = confined(&world, "", "git vow verify --json").exits(1).json();
    assert_claim(&verdict, "contradicted", "./check fails");
    world.commit(&[]);
    let _ = confined(&world, "", "git vow ci HEAD~1..HEAD").exits(1);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_full_temporary_folder_is_named() {
    let world = World::small();
    world.write("check", "#!/bin/sh\nhead -c 8000000 /dev/zero > large\n");
    let small = "--bind $HOME $HOME --size 4000000 --tmpfs $TMPDIR";
    let verdict = confined(&world, small, "git vow verify --json").exits(2).json();
    assert_claim(&verdict, "unknown", "point TMPDIR at a larger disk");
}
