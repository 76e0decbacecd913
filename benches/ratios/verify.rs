//! `git vow verify` against running the suite directly. Needs python3.

use crate::harness::{Bench, Result, Trial};

const OURS: &[&str] = &["git-vow", "verify", "--base", "HEAD"];
const PROBING: &[&str] = &["git-vow", "verify", "--base", "HEAD", "--probe"];
const AGENTVOW: &[&str] =
    &["agentvow", "check", "--base", "HEAD", "--run-tests", "--test-cmd", "{py} -m unittest"];

pub fn run(bench: &Bench) -> Result {
    write_project(bench, bench.size(200), 0.015)?;
    bench.sh("git add -A; git commit -qm Start")?;
    let verify = |words| bench.time(words, "All tests pass");
    let after_editing = |files: &str, round, words| {
        bench.sh(&format!("echo '# {round}' | tee -a {files}"))?;
        verify(words)
    };
    let suite: (_, Trial) = ("the suite, run directly", &|_| {
        bench.sh("git checkout -q .")?;
        bench.time(&["python3", "-m", "unittest"], "")
    });
    bench.compare(
        5,
        suite,
        &[
            ("source changed", &|round| after_editing("app/m0.py", round, OURS)),
            ("the same tree again", &|_| verify(OURS)),
            ("seven functions probed", &|round| {
                let edit = format!("s/n \\* 2.*/n * 2 + 0 * {round}/");
                bench.sh(&format!("git checkout -q .; sed -i '{edit}' app/m[0-6].py"))?;
                let time = verify(PROBING);
                bench.sh("git checkout -q .")?;
                time
            }),
            ("a test edited too", &|round| {
                after_editing("app/m0.py tests/test_m0.py", round, OURS)
            }),
        ],
    )?;
    if bench.find(AGENTVOW[0]).is_some() {
        let theirs = |round| after_editing("app/m0.py", round, AGENTVOW);
        bench.compare(3, suite, &[("source changed, agentvow", &theirs)])?;
    }
    Ok(())
}

pub fn module(seconds: f64) -> String {
    format!("import time\n\n\ndef double(n):\n    time.sleep({seconds})\n    return n * 2\n")
}

/// Each module has one test, which takes these seconds.
pub fn write_project(bench: &Bench, modules: usize, seconds: f64) -> Result {
    bench.write("app/__init__.py", "")?;
    bench.write("tests/__init__.py", "")?;
    bench.write(".gitignore", "__pycache__\n")?;
    for number in 0..modules {
        let test = format!(
            "import unittest\nfrom app.m{number} import double\n\n\nclass Double(unittest.TestCase):\n    \
             def test_two(self):\n        self.assertEqual(double(2), 4)\n"
        );
        bench.write(&format!("app/m{number}.py"), module(seconds))?;
        bench.write(&format!("tests/test_m{number}.py"), test)?;
    }
    Ok(())
}
