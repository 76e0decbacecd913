//! Where `--markdown`, `--html` and the formats for tools write.

use crate::support::{World, assert_holds};

#[test]
fn documents_go_to_files_or_to_stdout_and_the_exit_code_stays() {
    let world = World::small();
    world.write("answer", "41\n");
    let verify = "git vow verify --json --markdown ~/pr.md --html ~/page.html";
    assert_eq!(world.feed(verify, "All tests pass").exits(1).json()["status"], "review_required");
    assert_holds(&world.read("../pr.md"), "wrong answer: 41");
    assert_holds(&world.read("../page.html"), "<td>41</td>");

    let printed = |options| world.run(&format!("git vow verdict {options}")).exits(1).stdout;
    assert_eq!(printed("--markdown"), world.read("../pr.md"));
    assert_eq!(printed("--html -"), world.read("../page.html"));
    world.run("git vow verdict --html --json").fails_with(3, "only one of");
    world.run("git vow verdict --html missing/page").fails_with(3, "the verdict is kept");
}

#[test]
fn the_formats_for_tools_tell_of_the_same_finding() {
    let world = World::small();
    world.write("answer", "41\n");
    let signals = &world.verify("All tests pass", "")["signals"];
    for option in ["--junit", "--sarif", "--code-quality", "--annotations"] {
        let printed = world.run(&format!("git vow verdict {option}")).exits(1).stdout;
        assert_holds(&printed, signals[0]["finding"].as_str().unwrap());
    }
    world.run("git vow verdict --junit --sarif").fails_with(3, "only one of");
}
