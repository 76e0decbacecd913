//! Promises: what each verifier costs, an unchanged tree, and how `impact` grows.

use crate::harness::{Bench, Result, median};

const WORKERS: &str = "4";

pub fn run(bench: &Bench) -> Result {
    let (verifiers, files) = (bench.size(1000), bench.size(10_000));
    bench.write("promises.yaml", promises(verifiers, |n| format!(": {n}")))?;
    for n in 0..files {
        bench.write(&format!("src/{}/m{n}.py", n % 100), format!("VALUE = {n}\n"))?;
    }
    bench.sh("git add -A; git commit -qm Start")?;

    let bare = format!("seq {verifiers} | xargs -P {WORKERS} -I N sh -c ': N'");
    let verify = ["git", "promise", "verify", "--workers", WORKERS];
    let beyond = |_| Ok(bench.time(&[&verify[..], &["--fresh"]].concat(), "")? - bench.sh(&bare)?);
    let each = median((0..3).map(beyond).collect::<Result<_>>()?) * 1e3 / verifiers as f64;
    bench.figure(each, "ms", &format!("each of {verifiers} verifiers, beyond xargs -P"))?;

    bench.sh("git status; git promise verify")?;
    bench.compare(
        21,
        (&format!("git status, {files} files"), &|_| bench.time(&["git", "status"], "")),
        &[("verify on an unchanged tree", &|_| bench.time(&verify, ""))],
    )?;

    let (few, many) = (bench.size(1000), bench.size(10_000));
    for count in [few, many] {
        let test = |n| format!("pytest src/{}/m{n}.py", n % 100);
        bench.write(&format!("{count}.yaml"), promises(count, test))?;
    }
    let impact = |count| bench.sh(&format!("git promise -f {count}.yaml impact src/7/m7.py"));
    bench.compare(
        5,
        (&format!("impact, {few} promises"), &|_| impact(few)),
        &[(&format!("impact, {many} promises"), &|_| impact(many))],
    )
}

/// Ten to a parent.
fn promises(count: usize, run: impl Fn(usize) -> String) -> String {
    let node = |n: usize| {
        let parent = if n == 0 { "null".into() } else { format!("p{}", (n - 1) / 10) };
        format!(
            "- id: p{n}\n  title: Promise {n}\n  parent: {parent}\n  affects: [word{n}]\n  \
             verifiers:\n  - run: '{}'\n    scope: repo\n",
            run(n)
        )
    };
    format!("nodes:\n{}", (0..count).map(node).collect::<String>())
}
