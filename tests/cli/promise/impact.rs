use serde_json::Value;

use super::{promises, verdicts};
use crate::support::World;

/// As `id how matched`.
fn matches(world: &World, command: &str) -> Vec<String> {
    let impacts = world.run(&format!("{command} --json")).exits(0).json();
    let rows = |impact: &Value| {
        let row = |it: &Value| {
            format!("{} {} {}", impact["id"], it["how"], it["matched"]).replace('"', "")
        };
        impact["why"].as_array().unwrap().iter().map(row).collect::<Vec<_>>()
    };
    impacts.as_array().unwrap().iter().flat_map(rows).collect()
}

#[test]
fn each_match_says_how_it_is_known() {
    let file =
        promises(&[("py", "pytest tests/test_a.py"), ("js", "node --test"), ("sh", "sh look.sh")])
            + "- {id: said, title: Said, affects: [Rounding, 'db/**/*.sql', shop/money.py]}\n";
    let world = World::with(&[
        ("promises.yaml", &file),
        ("tests/test_a.py", "from shop import cart\n"),
        ("shop/cart.py", "from .money import total\n"),
        ("shop/money.py", ""),
        ("shop/unused.py", ""),
        ("a.test.js", "const sum = require('./lib/sum');\n"),
        ("lib/sum.js", ""),
        ("look.sh", "cat data/rates.csv\n"),
        ("data/rates.csv", ""),
    ]);
    let money = ["py import shop/money.py", "said affects shop/money.py"];
    assert_eq!(matches(&world, "git promise impact money.py"), money);
    assert_eq!(matches(&world, "cd tests; git promise impact ../shop/money.py"), money);
    assert_eq!(matches(&world, "git promise impact \"$PWD/lib/sum.js\""), ["js import lib/sum.js"]);
    assert_eq!(matches(&world, "git promise impact round"), ["said affects Rounding"]);
    assert_eq!(matches(&world, "git promise impact db/v1/a.sql"), ["said glob db/**/*.sql"]);
    assert_eq!(matches(&world, "git promise impact shop/unused.py"), [""; 0]);

    assert_eq!(matches(&world, "git promise impact data/rates.csv"), [""; 0]);
    world.ok("git promise verify sh; echo 1 > data/rates.csv");
    assert_eq!(matches(&world, "git promise impact"), ["sh read data/rates.csv"]);
}

#[test]
fn a_change_runs_what_it_can_reach_and_all_that_is_unknown() {
    let file = promises(&[
        ("reads", "sh a.sh"),
        ("looks", "sh b.sh"),
        ("lists", "ls list/*"),
        ("opaque", "true"),
    ]);
    let world = World::with(&[
        ("promises.yaml", &file),
        ("a.sh", "cat $(cat pointer)"),
        ("b.sh", "test ! -e forbidden"),
        ("pointer", "first.txt"),
        ("first.txt", ""),
        ("second.txt", ""),
        ("list/item", ""),
    ]);
    let run_after = |change: &str| {
        world.ok(change);
        let rows = verdicts(&world, "--changed");
        world.ok("git checkout -q . && git clean -qfd");
        let run = rows.iter().filter(|it| !it.contains("skipped"));
        Vec::from_iter(run.map(|it| it.split(' ').next().unwrap())).join(" ")
    };
    assert_eq!(run_after("echo 0 > second.txt"), "reads looks lists opaque");
    assert_eq!(run_after("git promise verify; echo 1 > first.txt"), "reads opaque");
    assert_eq!(run_after("touch forbidden"), "looks opaque");
    assert_eq!(run_after("touch list/new"), "lists opaque");
    let redirected = "echo second.txt > pointer; git commit -qam Redirect; echo 2 > second.txt";
    assert_eq!(run_after(redirected), "reads opaque");
}
