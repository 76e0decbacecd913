//! What ten times the input costs. In step with its size, that is ten times as much at most.

use std::cell::Cell;

use crate::client::Client;
use crate::harness::{Bench, Result};

pub fn run(bench: &Bench) -> Result {
    bench.sh("git commit -qm Start --allow-empty; git vow install -y --agent claude")?;
    let calls = &Cell::new(0);
    let client = Client::new(bench, calls);
    client.prompt()?;

    let lines = bench.size(15_000);
    tenfold(bench, &format!("rewriting {lines} lines of three kinds"), &|times| {
        let labels = || (0..lines * times).map(|_| format!("  {},\n", fastrand::u8(..3)));
        client.edit("labels.json", &labels().collect::<String>())?;
        client.edit("labels.json", &labels().collect::<String>()).map(|it| it.0 + it.1)
    })?;
    bench.sh("rm labels.json")?;

    let commits = bench.size(10);
    tenfold(bench, &format!("folding {commits} recorded commits"), &|times| {
        for _ in 0..commits * times {
            client.edit("notes.md", "")?;
            client.commit()?;
        }
        let editor = "GIT_SEQUENCE_EDITOR='sed -i 1!s/^pick/fixup/'";
        bench.sh(&format!("{editor} git rebase -qi HEAD~{}", commits * times))
    })?;

    for megabytes in [3, 30].map(|size| bench.size(size)) {
        let flood = format!("head -c {megabytes}M <(yes)");
        let verify = ["git-vow", "verify", "--fresh", "--base", "HEAD", "--test-cmd", &flood];
        let name = format!("verify, with {megabytes} MB of output");
        bench.figure(bench.megabytes(&verify, "All tests pass")?, "MB", &name)?;
    }
    Ok(())
}

fn tenfold(bench: &Bench, name: &str, trial: &dyn Fn(usize) -> Result<f64>) -> Result {
    bench.compare(1, (name, &|_| trial(1)), &[("ten times as many", &|_| trial(10))])
}
