use super::runners::{CLAIM, assert_caught};
use crate::support::{World, assert_claim};

const RIGHT: &str = "package calc\nfunc Add(a, b int) int { return a + b }\n";
const TESTS: &str = r#"package calc
import "testing"
func TestAdd(t *testing.T) {
    t.Run("zero", func(t *testing.T) { if Add(0, 0) != 0 { t.Fatal("not zero") } })
    t.Run("2 + 3", func(t *testing.T) { if Add(2, 3) != 5 { t.Fatal("not five") } })
}
"#;
const EXITS: &str =
    "package calc\nimport (\"os\"; \"testing\")\nfunc TestMain(*testing.M) { os.Exit(0) }\n";

#[test]
#[ignore = "needs Go and bubblewrap"]
fn go_test_is_found_and_also_read_inside_any_shell_line() {
    let mut world = World::with(&[
        ("go.mod", "module example.com/calc\ngo 1.21\n"),
        ("calc.go", RIGHT),
        ("calc_test.go", TESTS),
    ]);
    // Kept between runs, because the standard library is slow to build.
    world.set("GOCACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/go-cache"));
    world.require("go test ./...");
    assert_claim(&world.verify(CLAIM, ""), "supported", "3 tests passed");

    world.write("calc.go", &RIGHT.replace('+', "*"));
    let test = "example.com/calc::TestAdd/2_+_3";
    assert_caught(&mut world, "", test, "not five");
    let hidden = "--test-cmd 'go test $(go list ./...) || true'";
    assert_claim(&world.verify(CLAIM, hidden), "contradicted", &format!("{test} fails"));

    world.write("main_test.go", EXITS);
    assert_claim(&world.verify(CLAIM, ""), "unknown", "exited before");
    world.write("calc.go", "package calc\n");
    assert_claim(&world.verify(CLAIM, ""), "contradicted", "example.com/calc fails");
}
