//! `git vow verify` against running the suite directly. Needs python3.

use crate::harness::{Bench, Result};

pub fn run(bench: &Bench) -> Result {
    write_project(bench)?;
    bench.sh("git add -A; git commit -qm Start")?;
    let verify = || bench.time(&["git-vow", "verify", "--base", "HEAD"], "All tests pass");
    let after_editing = |files: &str, round| {
        bench.sh(&format!("echo '# {round}' | tee -a {files}"))?;
        verify()
    };
    bench.compare(
        5,
        ("the suite, run directly", &|_| bench.sh("git checkout -q . && python3 -m unittest")),
        &[
            ("source changed", &|round| after_editing("app/m0.py", round)),
            ("the same tree again", &|_| verify()),
            ("a test edited too", &|round| after_editing("app/m0.py tests/test_m0.py", round)),
        ],
    )
}

fn write_project(bench: &Bench) -> Result {
    bench.write("app/__init__.py", "")?;
    bench.write("tests/__init__.py", "")?;
    bench.write(".gitignore", "__pycache__\n")?;
    for number in 0..bench.size(200) {
        let module = "import time\n\n\ndef double(n):\n    time.sleep(0.015)\n    return n * 2\n";
        let test = format!(
            "import unittest\nfrom app.m{number} import double\n\n\nclass Double(unittest.TestCase):\n    \
             def test_two(self):\n        self.assertEqual(double(2), 4)\n"
        );
        bench.write(&format!("app/m{number}.py"), module)?;
        bench.write(&format!("tests/test_m{number}.py"), test)?;
    }
    Ok(())
}
