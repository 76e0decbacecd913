//! What the tests of every runner share, and runners that we do not know.

use crate::support::{World, assert_claim, assert_holds};

pub const CLAIM: &str = "All tests pass";

/// Under each back end, `test` alone fails, and the command given for it shows that again.
#[track_caller]
pub fn assert_caught(world: &mut World, options: &str, test: &str, reproduced: &str) {
    let mut reproduce = String::new();
    for backend in ["landlock", "bubblewrap"] {
        world.set("GIT_VOW_SANDBOX", backend);
        let verdict = world.verify(CLAIM, options);
        assert_claim(&verdict, "contradicted", "fails");
        let failure = &verdict["failures"][0];
        assert_eq!(failure["test"], test, "{verdict:#}");
        assert_eq!(failure["on_base"], "passes", "{verdict:#}");
        reproduce = failure["reproduce"].as_str().unwrap().to_owned();
    }
    let ran = world.run(&reproduce);
    assert_ne!(ran.code, 0, "{reproduce}");
    assert_holds(&(ran.stdout + &ran.stderr), reproduced);
}

#[test]
#[ignore = "needs make and bubblewrap"]
fn any_runner_is_read_through_junit_or_tap() {
    let junit = r#"#!/bin/sh
        grep -q 42 answer || failure='<failure/>'
        echo "<testsuite name='$PWD/s'><testcase name='t'>$failure</testcase></testsuite>" > "$1"
        echo checked; [ -z "$failure" ]"#;
    let tap = r#"#!/bin/sh
        grep -q 42 answer || not='not '
        echo 1..1; echo "${not}ok 1 - t"; echo checked; [ -z "$not" ]"#;
    for (recipe, test) in [
        ("./junit report.xml", "s::t"),
        ("./junit $${GIT_VOW_JUNIT:-/dev/null}", "s::t"),
        ("./tap", "t"),
    ] {
        let mut world = World::with(&[
            ("answer", "42"),
            ("junit", junit),
            ("tap", tap),
            ("stale.xml", "<testsuite><testcase name='old'><failure/></testcase></testsuite>"),
            ("Makefile", &format!("test:\n\t@{recipe}\n")),
        ]);
        assert_claim(&world.verify(CLAIM, ""), "supported", "1 test passed");
        world.write("answer", "41");
        assert_caught(&mut world, "", test, "checked");
    }
}
