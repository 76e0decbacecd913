//! `git vow inbox` over many worktrees and sessions.

use std::cell::Cell;

use crate::client::Client;
use crate::harness::{Bench, Result};

const WORKTREES: usize = 20;

pub fn run(bench: &Bench) -> Result {
    for file in 0..bench.size(5_000) {
        bench.write(&format!("src/{}/f{file}.txt", file % 50), format!("{file}\n"))?;
    }
    bench.sh(&format!(
        "git add -A; git commit -qm Start; git vow install -y --agent claude
        for tree in $(seq {WORKTREES}); do git worktree add -q ../w$tree; done
        sleep 1; for tree in ../w*; do git -C $tree status; done"
    ))?;
    let calls = &Cell::new(0);
    for number in 0..bench.size(1_000) {
        let (session, checkout) = (format!("s{number}"), format!("../w{}", number % WORKTREES + 1));
        let client = Client { session: &session, checkout: &checkout, ..Client::new(bench, calls) };
        client.prompt()?;
        client.edit("notes.md", "")?;
    }
    let status = |tree| bench.time(&["git", "-C", &format!("../w{tree}"), "status"], "");
    bench.compare(
        9,
        ("git status in each", &|_| (1..=WORKTREES).map(status).sum()),
        &[("inbox", &|_| bench.sh("git vow inbox || [ $? = 1 ]"))],
    )
}
