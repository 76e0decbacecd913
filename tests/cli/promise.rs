use crate::support::World;

#[test]
fn check_names_each_kind_of_problem() {
    let sound = "nodes:\n- {id: root, title: Root}\n- {id: leaf, title: Leaf, parent: root, verifiers: [{run: 'true', scope: repo}]}\n";
    let world = World::with(&[(".gitvow/promises.yaml", sound), ("sub/file", "")]);
    assert_eq!(world.ok("cd sub; git promise check"), "2 promises, no problems");

    world.write("promises.yaml", "\u{feff}nodes:\r\n- {id: 123456789, title: Lost, parent: gone}\r\n- {id: loop, title: Loop, parent: loop}\r\n");
    insta::assert_snapshot!(world.run("git promise check").exits(1).stdout, @r#"
    12345678  [dangling_parent] "Lost" has the parent gone, which does not exist (line 2)
    12345678  [no_backing] "Lost" has no verifier and no promise beneath it (line 2)
    loop  [cycle] "Loop" is its own ancestor (line 3)
    "#);

    world.write("promises.yaml", "nodes:\n- id: a\n  title: [\n");
    world.run("git promise check").fails_with(2, "line 3");
}
