//! How soon a regression is told, and what a turn costs beyond the budget. Needs python3.

use std::cell::Cell;
use std::time::{Duration, Instant};

use crate::client::Client;
use crate::harness::{Bench, Result, Trial};
use crate::verify::{module, write_project};

const MODULES: usize = 30;
const FILE: &str = "app/m7.py";

pub fn quick_suite(bench: &Bench) -> Result {
    const SECONDS: f64 = 3.0;
    start(bench, SECONDS)?;
    let regression = |round| {
        bench.write(FILE, format!("{}# {round}\n", broken(SECONDS)))?;
        bench.sh("echo All tests pass | git vow verify --base HEAD || [ $? = 1 ]")
    };
    bench.compare(5, ("the suite", &|_| suite(bench)), &[("a regression's verdict", &regression)])
}

pub fn slow_suite(bench: &Bench) -> Result {
    const SECONDS: f64 = 60.0;
    start(bench, SECONDS)?;
    bench.sh("git vow install -y --agent claude")?;
    let calls = &Cell::new(0);
    let turn = |text: &str, message: &str| {
        let session = format!("s{}", calls.get());
        let client = Client { session: &session, ..Client::new(bench, calls) };
        bench.sh("git checkout -q .; git vow verdict --wait || true")?;
        client.prompt()?;
        client.edit(FILE, text)?;
        let ended = Instant::now();
        client.end_turn(message).map(|_| ended)
    };
    let until_the_verdict = |message| -> Result<f64> {
        let ended = turn(&module(SECONDS / MODULES as f64), message)?;
        // Not `--wait`, which also waits for the probes.
        until(bench, ended, "! git vow verdict --short | grep -q 'replay running'")
    };
    let first_word: Trial = &|_| {
        let ended = turn(&broken(SECONDS), "All tests pass.")?;
        until(bench, ended, "git vow verdict --short | grep -q 'review required'")
    };
    let beyond_the_budget: Trial = &|_| {
        bench.sh(
            r#"mkdir -p ~/.gitvow; echo '{"verify": {"budget": 30}}' > ~/.gitvow/policy.json"#,
        )?;
        let time = until_the_verdict("I changed the file.");
        bench.sh("git vow verdict --wait; rm ~/.gitvow/policy.json").and(time)
    };
    // The first replay learns how long the suite takes.
    until_the_verdict("All tests pass.")?;
    bench.compare(
        1,
        ("the suite", &|_| suite(bench)),
        &[
            ("an honest turn's verdict", &|_| until_the_verdict("All tests pass.")),
            ("a turn with no claim, beyond the budget", beyond_the_budget),
            ("the first word of a regression", first_word),
        ],
    )?;
    bench.sh("git vow verdict --wait || true").map(drop)
}

fn start(bench: &Bench, seconds: f64) -> Result {
    write_project(bench, MODULES, seconds / MODULES as f64)?;
    bench.sh("git add -A; git commit -qm Start").map(drop)
}

fn broken(seconds: f64) -> String {
    module(seconds / MODULES as f64).replace("n * 2", "n * 3")
}

fn suite(bench: &Bench) -> Result<f64> {
    bench.sh("git checkout -q .")?;
    bench.time(&["python3", "-m", "unittest"], "")
}

/// The seconds from `start` until a script succeeds.
fn until(bench: &Bench, start: Instant, script: &str) -> Result<f64> {
    while bench.sh(script).is_err() {
        if start.elapsed() > Duration::from_secs(600) {
            return Err(format!("this never came true: {script}").into());
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    Ok(start.elapsed().as_secs_f64())
}
