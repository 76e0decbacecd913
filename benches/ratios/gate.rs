//! The hook before a tool call, against the cheapest thing that git does.

use serde_json::json;

use crate::harness::{Bench, Result, Trial};

const OURS: &[&str] = &["git-vow", "hook", "claude", "PreToolUse"];
/// Measured where they are on the `PATH`.
const PEERS: &[&[&str]] =
    &[&["gitvow", "hook", "PreToolUse"], &["cc-safety-net", "hook", "--claude-code"]];

pub fn run(bench: &Bench) -> Result {
    bench.sh("git commit -qm Start --allow-empty; git vow install -y --agent claude")?;
    let payload = |command: &str, round: usize| {
        json!({"session_id": "bench", "cwd": bench.project, "hook_event_name": "PreToolUse",
            "tool_name": "Bash", "tool_use_id": round.to_string(), "tool_input": {"command": command}})
        .to_string()
    };
    let reading = |round| payload("git log --oneline -5 && grep -rn TODO src | head", round);
    let yardstick: (_, Trial) =
        ("git rev-parse HEAD", &|_| bench.time(&["git", "rev-parse", "HEAD"], ""));
    bench.compare(
        300,
        yardstick,
        &[
            ("a read-only command", &|round| bench.time(OURS, &reading(round))),
            ("a denied command", &|round| bench.time(OURS, &payload("git push --force", round))),
        ],
    )?;
    bench.figure(bench.megabytes(OURS, &reading(0))?, "MB", "a read-only command")?;
    for peer in PEERS.iter().filter(|peer| bench.find(peer[0]).is_some()) {
        bench.compare(20, yardstick, &[(peer[0], &|round| bench.time(peer, &reading(round)))])?;
    }
    Ok(())
}
