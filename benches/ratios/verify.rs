//! What `git vow verify` costs against running the suite directly. Needs python3.
//!
//! The cases are interleaved, and each figure is the median of its ratios to the direct run of the
//! same round.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const ROUNDS: usize = 5;
const MODULES: usize = 200;
const VERIFY: &str = "echo All tests pass | \"$GIT_VOW\" verify --base HEAD";

/// Each with the edit that comes before it, in which `$ROUND` makes the tree a new one.
const CASES: &[(&str, &str)] = &[
    ("source changed", "echo \"# $ROUND\" >> app/m0.py"),
    ("the same tree again", "true"),
    (
        "a test edited too: 1 further replay",
        "echo \"# $ROUND\" | tee -a app/m0.py >> tests/test_m0.py",
    ),
];

fn main() -> io::Result<()> {
    let home = tempfile::tempdir()?;
    let project = home.path().join("project");
    write_project(&project)?;
    let time = |script: &str, round| seconds(script, round, home.path(), &project);
    time(
        "git init -q; git add -A; git -c user.name=Dev -c user.email=dev@example.com commit -qm Start",
        0,
    )?;

    let (mut direct, mut ratios) = (Vec::new(), vec![Vec::new(); CASES.len()]);
    for round in 0..ROUNDS {
        let yardstick = time("git checkout -q . && python3 -m unittest", round)?;
        for ((_, edit), ratios) in CASES.iter().zip(&mut ratios) {
            time(edit, round)?;
            ratios.push(time(VERIFY, round)? / yardstick);
        }
        direct.push(yardstick);
    }
    let mut out = io::stdout();
    writeln!(out, "{:6.2} s  the suite, run directly", median(direct))?;
    CASES
        .iter()
        .zip(ratios)
        .try_for_each(|((name, _), it)| writeln!(out, "{:6.3} x  {name}", median(it)))
}

fn write_project(project: &Path) -> io::Result<()> {
    for package in ["app", "tests"] {
        fs::create_dir_all(project.join(package))?;
        fs::write(project.join(package).join("__init__.py"), "")?;
    }
    fs::write(project.join(".gitignore"), "__pycache__\n")?;
    for number in 0..MODULES {
        let module = "import time\n\n\ndef double(n):\n    time.sleep(0.015)\n    return n * 2\n";
        let test = format!(
            "import unittest\nfrom app.m{number} import double\n\n\nclass Double(unittest.TestCase):\n    \
             def test_two(self):\n        self.assertEqual(double(2), 4)\n"
        );
        fs::write(project.join(format!("app/m{number}.py")), module)?;
        fs::write(project.join(format!("tests/test_m{number}.py")), test)?;
    }
    Ok(())
}

fn seconds(script: &str, round: usize, home: &Path, project: &Path) -> io::Result<f64> {
    let mut shell = Command::new("sh");
    // Not exported, or each round would also be a new environment.
    shell.args(["-ec", &format!("ROUND={round}; {script}")]).current_dir(project).env_clear();
    shell.env("HOME", home).env("PATH", "/usr/local/bin:/usr/bin:/bin");
    shell.env("GIT_VOW", env!("CARGO_BIN_EXE_git-vow")).stdout(Stdio::null()).stderr(Stdio::null());
    let started = Instant::now();
    if !shell.status()?.success() {
        return Err(io::Error::other(format!("failed: {script}")));
    }
    Ok(started.elapsed().as_secs_f64())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
