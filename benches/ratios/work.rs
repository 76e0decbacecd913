//! The hooks around an agent's work, in a checkout of 50,000 files.

use std::cell::Cell;

use serde_json::json;

use crate::client::Client;
use crate::harness::{Bench, Result, Trial};

const FILE: &str = "src/3/1/f0.py";
const MESSAGE: &str = "I changed the file.";
const GITVOW: &[&str] = &["gitvow", "hook"];

pub fn run(bench: &Bench) -> Result {
    write_project(bench)?;
    let calls = &Cell::new(0);
    let ours = Client::new(bench, calls);
    let rev_parse: (_, Trial) =
        ("git rev-parse HEAD", &|_| bench.time(&["git", "rev-parse", "HEAD"], ""));
    let status: (_, Trial) = ("git status", &|_| bench.time(&["git", "status"], ""));
    let around_calls = |client: &Client, rounds, name: &str| {
        let edit = |_| client.edit(FILE, &source()).map(|(before, after)| before + after);
        let command = |_| client.command(FILE, &source()).map(|(before, after)| before + after);
        bench.compare(rounds, rev_parse, &[(&format!("both hooks of an edit{name}"), &edit)])?;
        bench.compare(15, status, &[(&format!("both hooks of a command{name}"), &command)])
    };

    ours.prompt()?;
    around_calls(&ours, 100, "")?;
    let end_of_turn = |_| {
        ours.edit(FILE, &source())?;
        let time = ours.end_turn(MESSAGE);
        bench.sh("git vow verdict --wait || true").and(time)
    };
    let turn: [(_, Trial); 2] =
        [("a prompt", &|_| ours.prompt()), ("the end of a turn", &end_of_turn)];
    bench.compare(15, status, &turn)?;

    let (calls, transcript_mb) = (bench.size(100_000), bench.size(100));
    grow_session(bench, calls, transcript_mb)?;
    around_calls(&ours, 100, &format!(", {calls} calls and {transcript_mb} MB on"))?;
    report_memory(&Client { meter: Bench::megabytes, ..ours })?;

    if bench.find(GITVOW[0]).is_some() {
        bench.sh("rm ../transcript.jsonl")?;
        around_calls(&Client { hook: GITVOW, ..ours }, 5, ", gitvow's")?;
    }
    Ok(())
}

/// A process counts with its children, so `git status` is the least that a scan can take.
fn report_memory(client: &Client) -> Result {
    let bench = client.bench;
    let larger = |(before, after): (f64, f64)| before.max(after);
    bench.figure(bench.megabytes(&["git", "status"], "")?, "MB", "git status")?;
    bench.figure(client.send("SessionStart", json!({}))?, "MB", "the start of a session")?;
    bench.figure(client.prompt()?, "MB", "a prompt")?;
    bench.figure(larger(client.edit(FILE, &source())?), "MB", "an edit")?;
    bench.figure(larger(client.command(FILE, &source())?), "MB", "a command")?;
    bench.figure(client.end_turn(MESSAGE)?, "MB", "the end of a turn")
}

fn source() -> String {
    (0..200).map(|line| format!("value_{line} = compute({line})\n")).collect()
}

fn write_project(bench: &Bench) -> Result {
    for file in 0..bench.size(50_000) {
        let path = format!("src/{}/{}/f{}.py", file % 25, file / 25 % 20, file / 500);
        bench.write(&path, format!("number = {file}\n"))?;
    }
    bench.write(FILE, source())?;
    // Git reads a file again and again if it is no older than the index.
    bench.sh("sleep 1; git add -A; git commit -qm Start; git gc -q; sync")?;
    bench.sh("git vow install -y --agent claude").map(drop)
}

fn grow_session(bench: &Bench, calls: usize, transcript_mb: usize) -> Result {
    let call = json!({"event": "call", "id": "old", "tool": "Read"});
    let text = json!([{"type": "text", "text": "word ".repeat(200)}]);
    let message = json!({"type": "assistant", "message": {"model": "m", "content": text}});
    let script = format!(
        "for ledger in $(find ~ -path '*/sessions/*.jsonl' -not -path '*/project/*'); do
            {{ echo; yes '{call}' | head -n {calls}; }} >> $ledger
        done
        yes '{message}' | head -n {transcript_mb}000 > ../transcript.jsonl; sync"
    );
    bench.sh(&script).map(drop)
}
