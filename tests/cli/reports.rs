//! Reports that a runner leaves behind.

use crate::support::{World, assert_claim};

#[test]
fn a_report_that_cannot_be_read_is_named_and_no_pass() {
    let world = World::with(&[("good", "<testsuite><testcase name='a'/></testsuite>")]);
    let failing = "<testsuite name='S'><testcase name='b'><failure>\x1b[31mexpected 1</failure>";
    for (xml, expected, why) in [
        (format!("{failing}</testcase></testsuite>"), "contradicted", "S::b fails"),
        (failing.to_owned(), "unknown", "cannot be read: out/TEST-b.xml"),
    ] {
        world.write("other", &xml);
        let command = "--test-cmd 'mkdir out; cp good out/TEST-a.xml; cp other out/TEST-b.xml'";
        assert_claim(&world.verify("All tests pass", command), expected, why);
    }
}
