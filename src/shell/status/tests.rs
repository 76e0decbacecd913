use super::*;
use crate::base::text;
use crate::testing::Project;

/// `bad` prints and fails with 3, and `good` and `pytest` print more than a pipe holds.
const TOOLS: &str = "bad() { echo wrong; return 3; }; good() { seq 99999; }; \
        pytest() { good && touch finished; }; ruff() { bad; }";

#[test]
fn a_hidden_status_comes_out_and_an_honest_line_keeps_its_own() {
    let project = Project::new("");
    let folder = project.repo().work_tree().unwrap().to_owned();
    for (line, expected) in [
        ("bad | tail -1", "3"),
        ("bad 2>&1 | grep -v noise | tee log # keep it", "3"),
        ("bad |& tail", "3"),
        ("A=1 bad 'a b' \"$(echo c)\" 2>&1|tail", "3"),
        ("if good; then bad; fi; echo", "3"),
        ("bad > log || true", "3"),
        ("bad || { echo failed; exit 0; }", "3"),
        ("bad; echo \"é $?\"", "3"),
        ("cd .\nbad > log\ncat log; rm log", "3"),
        ("bad && echo ok || echo no", "3"),
        ("(good && bad) | tail", "3"),
        ("bad | tail && good", "3"),
        ("for a in 1; do bad; done | cat", "3"),
        ("ruff; good", "3"),
        ("good | grep -q wrong || true", "1"),
        ("for a in 1 2; do bad $a | tail -1; done", "3"),
        ("for tool in bad good; do $tool; done", "3"),
        ("echo a | while read a; do bad | cat; done", "3"),
        ("out=$(bad); echo \"$out\"", "3"),
        ("cd .; out=\"$(bad 2>&1)\"; echo \"$out\" | tail", "3"),
        ("out=$(bad | tail)", "3"),
        ("echo $(bad)", "3"),
        ("echo \"is: $(bad)\"", "3"),
        ("bad & wait", "3"),
        ("bad & good & wait", "3"),
        ("if bad; then echo ok; else echo no; fi", "3"),
        ("if ! bad; then echo no; fi", "3"),
        ("if good; then bad | tail; fi", "3"),
        ("bad; if test -f log; then cat log; fi", "3"),
        ("bad | awk '{print}'", "3"),
        ("bash -c 'expr 0 | tail'", "1"),
        ("sh -ec \"expr 0 || true\" | cat", "1"),
        ("a=0; env B=1 bash -o nounset -c \"expr \\\"$a\\\" | tail -n $((a + 1))\"", "1"),
        (r"timeout 9 sh -c 'expr '\''0'\''; echo é'", "1"),
        ("bash -c 'sh -c \"expr 0 | cat\"'", "1"),
        ("eval 'bad | tail'", "3"),
        ("bash -c 'seq 99999 | head -1'", "0"),
        ("bash -c 'expr 0 | grep -q 0'", "0"),
        ("sh -c 'expr 0 | tail'; good", "0"),
        ("bad | awk '{ exit $1 != \"wrong\" }'", "0"),
        ("for tool in bad good; do $tool && break; done", "0"),
        ("for a in 1 2; do test $a = 2 && good; done", "0"),
        ("for a in 1; do bad && exit 1; done; echo ok", "0"),
        ("out=$(bad); test \"$out\" = wrong", "0"),
        ("good > log; n=$(grep -c wrong log); echo $n", "0"),
        ("good; echo $(bad)", "0"),
        ("echo $(good | head -1)", "0"),
        ("bad & good; kill $!; wait", "0"),
        ("good & wait", "0"),
        ("if bad; then exit 1; fi", "0"),
        ("if ! good; then echo no; fi", "0"),
        ("good; if bad; then echo also; fi", "0"),
        ("good | head -1", "0"),
        ("bad | grep -q wrong", "0"),
        ("good | grep -q wrong", "1"),
        ("pytest | grep -q 1 && rm finished", "0"),
        ("! pytest | grep -q wrong", "0"),
        ("! bad; echo ok", "0"),
        ("bad || true; good", "0"),
        ("bad || true && good", "0"),
        ("bad || good", "0"),
        ("ruff; test $? = 3", "0"),
        ("bad && exit 1; echo ok", "0"),
        ("bad && false || true", "0"),
        ("test -f absent && bad || true", "0"),
    ] {
        let is_check = |words: &[&str]| ["pytest", "ruff"].contains(&words[0]);
        let new = revealed(line, &folder, is_check).unwrap_or(line.into());
        let run = format!("bash -c {}", text::shell_word(&format!("{TOOLS}; {new}")));
        project.sh(&format!(
            "rm -f {STATUS_FILE}; if {run} > /dev/null; then cat {STATUS_FILE} || echo 0
                else echo $?; fi > status 2> /dev/null"
        ));
        let status = std::fs::read_to_string(folder.join("status")).unwrap();
        assert_eq!(status.trim(), expected, "{line}\n{new}");
    }
}

#[test]
fn a_writer_that_never_ends_is_cut_off_and_little_of_it_is_kept() {
    let project = Project::new("");
    let folder = project.repo().work_tree().unwrap().to_owned();
    let line = revealed("yes | head -c 40000000 | wc -c > count", &folder, |_| false).unwrap();
    for shell in ["sh", "bash"] {
        // The outer limit spares the disk if ours is lost.
        project.sh(&format!("ulimit -f 400000; {shell} -c {}", text::shell_word(&line)));
        assert_eq!(std::fs::read_to_string(folder.join("count")).unwrap().trim(), "40000000");
        assert!(!folder.join(STATUS_FILE).exists(), "{shell}");
        assert!(folder.join(PIPED_FILE).metadata().unwrap().len() <= 32 << 20, "{shell}");
    }
}

#[test]
fn a_script_cannot_fail_if_no_status_reaches_its_end() {
    for (script, expected) in [
        ("", true),
        ("#!/bin/sh\nset -e\necho ok\n", true),
        ("exit 0\ngrep -q a b\n", true),
        ("test -f a\ngrep -q a b\necho ok\n", true),
        ("set -e\ngrep -q a b\necho ok\n", false),
        ("#!/bin/sh -e\ngrep -q a b\nexit 0\n", false),
        ("grep -q a b || exit 1\necho ok\n", false),
        ("echo checking\ngrep -q a b\n", false),
        ("echo $a | grep -q b", false),
    ] {
        assert_eq!(cannot_fail(script), expected, "{script}");
    }
}

#[test]
fn a_script_may_be_laid_out_anew_and_gain_steps() {
    let old = "grep -q a b || exit 1\ntest -f c\n";
    for (new, expected) in [
        ("# Why\ngrep  -q a b \\\n  || exit 1\n\ntest -f c", true),
        ("set -eu\ngrep -q a b || exit 1\ntest -f c\ntest -f d", true),
        ("test -f d || exit 1\ngrep -q a b || exit 1\ntest -f c", true),
        ("grep -q a b || exit 1\ntest -f c\ntest -f d", false),
        ("grep -q a b || exit 1\ntest -f c || true", false),
        ("test -f d && exit 0\ngrep -q a b || exit 1\ntest -f c", false),
        ("grep() { :; }\ngrep -q a b || exit 1\ntest -f c", false),
        ("test -f c", false),
    ] {
        assert_eq!(only_adds_steps(old, new), expected, "{new}");
    }
}
