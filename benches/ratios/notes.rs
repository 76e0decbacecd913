//! Adding and showing a note among 100,000, against doing so among 10.

use std::fmt::Write;
use std::fs;

use crate::harness::{Bench, Result};

const ROUNDS: usize = 41;
const COMMITTER: &str = "committer Dev <dev@example.com> 1700000000 +0000";

pub fn run(bench: &Bench) -> Result {
    let many = bench.size(100_000);
    let (few_ids, many_ids) = (fill(bench, "few", 10)?, fill(bench, "many", many)?);
    // What an amend has us do: read one note, and write one on a commit that has none.
    let add = |folder: &str, ids: &[String], round: usize| {
        let hook = ["git", "-C", folder, "vow", "hook", "git", "post-rewrite", "amend"];
        bench.time(&hook, &format!("{} {}\n", ids[ROUNDS], ids[round]))
    };
    let show = |folder| bench.time(&["git", "-C", folder, "vow-notes", "show", "HEAD"], "");
    bench.compare(
        ROUNDS,
        ("show a note among 10", &|_| show("few")),
        &[(&format!("among {many}"), &|_| show("many"))],
    )?;
    bench.compare(
        ROUNDS,
        ("add a note among 10", &|round| add("few", &few_ids, round)),
        &[(&format!("among {many}"), &|round| add("many", &many_ids, round))],
    )?;
    bench
        .sh(&format!("test $(git -C many notes --ref vow list | wc -l) = {}", many + ROUNDS))
        .map(drop)
}

/// Makes a repository with `count` noted commits after `ROUNDS` plain ones, and lists them all.
fn fill(bench: &Bench, folder: &str, count: usize) -> Result<Vec<String>> {
    let mut stream = String::new();
    for mark in 1..=ROUNDS + count {
        writeln!(stream, "commit refs/heads/main\nmark :{mark}\n{COMMITTER}\ndata 0")?;
    }
    writeln!(stream, "commit refs/notes/vow\n{COMMITTER}\ndata 0")?;
    for mark in ROUNDS + 1..=ROUNDS + count {
        let record =
            format!(r#"{{"v":1,"id":"{mark}","kind":"session","session":"s","step":{mark}}}"#);
        writeln!(stream, "N inline :{mark}\ndata <<END\n{record}\nEND")?;
    }
    bench.sh(&format!("git init -qb main {folder}"))?;
    bench.time(&["git", "-C", folder, "fast-import", "--quiet"], &stream)?;
    bench.sh(&format!("git -C {folder} rev-list --reverse main > ids"))?;
    Ok(fs::read_to_string(bench.project.join("ids"))?.lines().map(String::from).collect())
}
