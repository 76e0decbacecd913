use super::runners::{CLAIM, assert_caught};
use crate::support::{World, assert_claim};

const LIBRARY: &str = "pub fn add(a: u8, b: u8) -> u8 { a + b }
#[test] fn sums() { assert_eq!(add(2, 3), 5) }
#[test] fn zero() { assert_eq!(add(0, 0), 0) }
#[test] #[ignore] fn later() {}\n";

#[test]
#[ignore = "needs cargo-nextest and bubblewrap"]
fn nextest_is_found_where_it_is_configured() {
    let mut world = World::with(&[
        ("Cargo.toml", "[package]\nname = 'calc'\nedition = '2021'\n"),
        (".config/nextest.toml", ""),
        (".gitignore", "target\nCargo.lock\n"),
        ("src/lib.rs", LIBRARY),
    ]);
    world.require("cargo nextest run");
    assert_claim(&world.verify(CLAIM, ""), "supported", "2 tests passed, 1 skipped");
    world.write("src/lib.rs", &LIBRARY.replace("a + b", "a * b"));
    assert_caught(&mut world, "", "sums", "1 test run");
    world.write("src/lib.rs", &LIBRARY.replace("a + b", "std::process::exit(0)"));
    assert_claim(&world.verify(CLAIM, ""), "unknown", "exited before");
}
