//! Where `--markdown` and `--html` write.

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
