//! `scan` against `git log --name-only`, on histories in which agents made some or all commits.

use std::fmt::Write;

use crate::harness::{Bench, Result};

const FILES: usize = 5_000;
const FILES_A_COMMIT: usize = 3;

pub fn run(bench: &Bench) -> Result {
    let commits = bench.size(20_000);
    for (branch, one_in) in [("some", 5), ("all", 1)] {
        bench.time(&["git", "fast-import", "--quiet"], &history(branch, commits, one_in)?)?;
        bench.sh("git repack -adfq")?;
        bench.compare(
            5,
            (&format!("git log --name-only, {commits} commits"), &|_| {
                bench.time(&["git", "log", "--name-only", branch], "")
            }),
            &[(&format!("scan, 1 commit in {one_in} an agent's"), &|_| {
                bench.time(&["git-vow", "scan", branch], "")
            })],
        )?;
    }
    Ok(())
}

/// For `git fast-import`.
fn history(branch: &str, commits: usize, one_in: usize) -> Result<String> {
    let mut stream = String::new();
    for number in 0..commits {
        let mark =
            if number % one_in == 0 { "Co-Authored-By: C <noreply@anthropic.com>" } else { "" };
        let time = 1_700_000_000 + 3_600 * number;
        writeln!(
            stream,
            "commit refs/heads/{branch}\ncommitter Dev <dev@example.com> {time} +0000"
        )?;
        writeln!(stream, "data <<END\nChange {number}\n\n{mark}\nEND")?;
        for file in (0..FILES_A_COMMIT).map(|it| (number * 31 + it * 1_667) % FILES) {
            let path = format!("part-{}/module-{}/file-{file}.rs", file % 10, file % 200);
            writeln!(stream, "M 644 inline {path}\ndata <<END\n{number}\nEND")?;
        }
    }
    Ok(stream)
}
