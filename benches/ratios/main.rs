//! Every speed figure in the docs: `cargo bench`, or `cargo bench -- AREA…` for some of them.
//!
//! `SCALE=10` multiplies the sizes, to show what grows faster than the job. gitvow, agentvow and
//! cc-safety-net are measured too where they are on the `PATH`.

#![expect(clippy::disallowed_methods, reason = "the benchmark's settings come from outside")]

mod client;
mod gate;
mod growth;
mod harness;
mod history;
mod hooks;
mod inbox;
mod notes;
mod promise;
mod red;
mod verify;
mod work;

use harness::{Bench, Result};

type Area = fn(&Bench) -> Result;

const AREAS: &[(&str, Area)] = &[
    ("gate", gate::run),
    ("hooks", hooks::run),
    ("work", work::run),
    ("notes", notes::run),
    ("history", history::run),
    ("promise", promise::run),
    ("verify", verify::run),
    ("red", red::quick_suite),
    ("slow", red::slow_suite),
    ("inbox", inbox::run),
    ("growth", growth::run),
];

fn main() -> Result {
    let named: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    for (name, run) in AREAS {
        if named.is_empty() || named.iter().any(|it| it == name) {
            run(&Bench::new(name)?)?;
        }
    }
    Ok(())
}
