//! The hooks around an agent's work, in a checkout of 50,000 files.

use serde_json::{Value, json};

use crate::harness::{Bench, Result};

const FILE: &str = "src/3/1/f0.py";
const LONG_LEDGER_CALLS: usize = 100_000;

pub fn run(bench: &Bench) -> Result {
    let source: String = (0..200).map(|line| format!("value_{line} = compute({line})\n")).collect();
    for file in 0..bench.size(50_000) {
        let path = format!("src/{}/{}/f{}.py", file % 25, file / 25 % 20, file / 500);
        bench.write(&path, format!("number = {file}\n"))?;
    }
    bench.write(FILE, &source)?;
    // Git reads a file again and again if it is no older than the index.
    bench.sh(
        "sleep 1; git add -A; git commit -qm Start; git gc -q; git vow install -y --agent claude",
    )?;

    let hook = |event: &str, mut payload: Value| {
        (payload["session_id"], payload["cwd"]) = ("bench".into(), json!(bench.project));
        bench.time(&["git-vow", "hook", "claude", event], &payload.to_string())
    };
    let edits = std::cell::Cell::new(0);
    let around = |tool: &str, input: Value| -> Result<f64> {
        let count = edits.replace(edits.get() + 1);
        let call =
            json!({"tool_name": tool, "tool_use_id": count.to_string(), "tool_input": input});
        let before = hook("PreToolUse", call.clone())?;
        bench.write(FILE, format!("{source}edits = {count}\n"))?;
        Ok(before + hook("PostToolUse", call)?)
    };
    let prompt = |_| hook("UserPromptSubmit", json!({"prompt": "Change the file again"}));
    let edit = |_| around("Edit", json!({"file_path": bench.project.join(FILE)}));
    let command = |_| around("Bash", json!({"command": format!("sed -i s/a/b/ {FILE}")}));
    let rev_parse = |_| bench.time(&["git", "rev-parse", "HEAD"], "");
    let status = |_| bench.time(&["git", "status"], "");

    prompt(0)?;
    bench.compare(100, ("git rev-parse HEAD", &rev_parse), &[("both hooks of an edit", &edit)])?;
    bench.compare(
        15,
        ("git status", &status),
        &[("both hooks of a command that writes", &command), ("a prompt", &prompt)],
    )?;

    let call = r#"{"event":"call","id":"old","tool":"Read"}"#;
    bench.sh(&format!(
        "for ledger in $(find ~ -path '*/sessions/*.jsonl' -not -path '*/project/*'); do
            {{ echo; yes '{call}' | head -n {LONG_LEDGER_CALLS}; }} >> $ledger
        done"
    ))?;
    bench.compare(
        100,
        ("git rev-parse HEAD", &rev_parse),
        &[("an edit, 100,000 calls on", &edit)],
    )?;
    bench.compare(15, ("git status", &status), &[("a command, 100,000 calls on", &command)])
}
