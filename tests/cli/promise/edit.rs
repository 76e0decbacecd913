use crate::support::{World, assert_holds};

#[test]
fn a_tree_is_built_and_reshaped_from_any_folder() {
    let world = World::with(&[("sub/file", "")]);
    let top = world.ok("cd sub; git promise add 'Invoices can be trusted'");
    let leaf = world.ok("git promise add 'Totals round' --parent invoices --affects a.py --verify true --scope deploy");
    world.ok("git promise edit totals --scope repo --timeout 9 --affects b.py --affects rounding
        git promise edit totals --add-verifier --verify 'test -d .' --scope external --no-blocking --cwd sub");
    insta::assert_snapshot!(world.read("promises.yaml").replace(&top, "TOP").replace(&leaf, "LEAF"), @r#"
    nodes:
    - id: TOP
      title: Invoices can be trusted
      parent: null
      affects: []
      verifiers: []
    - id: LEAF
      title: Totals round
      parent: TOP
      affects:
      - b.py
      - rounding
      verifiers:
      - run: "true"
        scope: repo
        blocking: true
        timeout: 9
      - run: test -d .
        scope: external
        blocking: false
        cwd: sub
        timeout: 300
    "#);

    let before = world.read("promises.yaml");
    for (command, complaint) in [
        ("rm invoices", "--cascade"),
        ("mv invoices --parent totals", "cycle"),
        ("edit totals", "nothing to change"),
        ("edit totals --timeout 5", "--verifier N"),
        ("edit t --title X", "ambiguous"),
        ("add X --scope repo", "needs a command"),
        ("add X --verify true --scope external", "blocking"),
        ("add X --parent nobody", "no promise matches"),
    ] {
        world.run(&format!("git promise {command}")).fails_with(2, complaint);
    }
    assert_eq!(world.read("promises.yaml"), before);

    world.ok(&format!(
        "git promise edit {} --remove-verifier 2; git promise mv totals --parent none",
        &leaf[..8]
    ));
    assert_holds(&world.run("git promise check").exits(1).stdout, "no_backing");
    world.ok("git promise mv totals --parent invoices; git promise rm invoices --cascade");
    assert_eq!(world.read("promises.yaml"), "nodes: []\n");
}

#[test]
fn editors_at_once_lose_nothing_and_need_no_repository() {
    let world = World::new();
    world.write("promises.yaml", "\u{feff}# Ours\r\nnodes:\r\n");
    world.ok("for n in $(seq 8); do git promise add P$n --verify true --scope repo & done; wait");
    assert_eq!(world.ok("git promise check"), "8 promises, no problems");
    let text = world.read("promises.yaml");
    assert!(text.starts_with("\u{feff}# Ours\r\n") && !text.replace("\r\n", "").contains('\n'));
    assert_holds(&world.run("git promise verify").exits(1).stdout, "not run");
    world.ok("git promise verify --no-sandbox");
}

#[test]
fn private_promises_leave_the_work_tree_alone() {
    let world = World::small();
    world.ok("git promise --private add 'The answer holds' --verify ./check --scope repo
        git promise edit answer --affects answer; git gc -q --prune=now; git promise verify");
    assert_eq!(world.ok("git status --porcelain --ignored"), "");
    assert_holds(&world.ok("git show refs/vow/promises:promises.yaml"), "- answer");
    assert_holds(
        &world.ok("git worktree add -q ../linked; cd ../linked; git promise list"),
        "pass",
    );
}
