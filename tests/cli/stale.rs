//! What must not pass for unchanged, for tests, or for docs.

use crate::support::{World, assert_claim, assert_holds};

const CLAIM: &str = "All tests pass.";

fn with_suite(script: &str, files: &[(&str, &str)]) -> World {
    let world = World::small();
    world.write(
        "check",
        &format!("#!/bin/sh\necho 1..1\n{script} && echo ok 1 a || echo not ok 1 a\n"),
    );
    world.commit(files);
    world
}

#[test]
fn a_pass_serves_another_shell_until_an_installed_file_changes() {
    let mut world = with_suite(
        "grep -q 3 node_modules/lib/dist/rate.js && test -z \"$COLUMNS$TERMS_VERSION\"",
        &[(".gitignore", "node_modules\n"), ("node_modules/lib/dist/rate.js", "3")],
    );
    let as_a_hook = "CLAUDECODE=1 COREPACK_ENABLE_AUTO_PIN=0 COLUMNS=80 git-vow verify";
    let _ = world.feed(as_a_hook, CLAIM).exits(0);
    world.set("TERM", "screen");
    world.set("WINDOWID", "7");
    assert_eq!(world.verify(CLAIM, "")["runs"][0]["cached"], true);

    assert_ne!(world.feed("TERMS_VERSION=2 git vow verify", CLAIM).code, 0);
    world.write("node_modules/lib/dist/rate.js", "4");
    assert_ne!(world.verify(CLAIM, "")["status"], "no_contradiction");
}

#[test]
fn only_the_compilers_own_incremental_folder_is_left_behind() {
    let world = with_suite(
        "test -e built/incremental/table -a ! -e built/debug/incremental",
        &[(".gitignore", "built\n"), ("built/incremental/table", "")],
    );
    world.ok("mkdir -p built/debug/incremental built/debug/.fingerprint");
    assert_claim(&world.verify(CLAIM, ""), "supported", "1 test passed");
}

#[test]
fn code_that_the_product_imports_is_neither_tests_nor_docs() {
    let world = with_suite(
        "grep -q 1 docs/views.py",
        &[
            ("src/app.py", "from .spec import parser\nfrom docs import views\n"),
            ("src/spec/parser.py", "A = 1\n"),
            ("docs/views.py", "B = 1\n"),
        ],
    );
    world.write("src/spec/parser.py", "A = 2\n");
    assert_claim(&world.verify("Only tests changed.", ""), "contradicted", "src/spec/parser.py");

    world.ok("git checkout -q .");
    world.write("docs/views.py", "B = 2\n");
    assert_claim(&world.verify("This is a docs-only change.", ""), "contradicted", "docs/views.py");
    assert_eq!(world.verify("Done.", "")["signals"][0]["kind"], "regression");
}

#[test]
fn a_verdict_that_ran_nothing_says_why() {
    let world = World::small();
    world.commit(&[("README.md", "Words\n")]);
    assert_holds(&world.run("git vow verify").exits(2).stdout, "since only docs changed");

    let world = World::with(&[("a.py", "")]);
    world.commit(&[("a.py", "A = 1\n")]);
    assert_holds(&world.run("git vow verify").exits(2).stdout, "since none was found");
}
