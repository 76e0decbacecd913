//! The tests related to a change, picked out for real runners.

use serde_json::{Value, json};

use crate::replay::{findings, next_turn, verdict_after};
use crate::support::{Agent, World, assert_holds};

/// A project of `fee` and `mail`, each with one test. `edits` are three pairs of a file and its
/// text: one breaks `fee`, one makes its test expect that, and one is harmless to `mail`.
fn play(probe: &str, files: &[(&str, &str)], edits: [(&str, String); 3]) {
    let mut world = World::with(files).installed();
    // Kept between runs, because Go's standard library is slow to build.
    world.set("GOCACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/go-cache"));
    // Java finds the home folder in the user database, and so would find the real one.
    world.set("MAVEN_OPTS", format!("-Duser.home={}", world.home.display()));
    world.require(probe);
    world.configure(json!({"verify": {"budget": 0, "feedback": false}}));
    assert_eq!(world.verify("All tests pass", "")["runs"][0]["passed"], 2);
    let agent = Agent::start(&world, "s", "Change the fee");
    let turn = |(path, text): (&str, &str)| -> Value {
        next_turn(&agent);
        agent.write(path, text);
        let verdict = verdict_after(&world, &agent, "Done.");
        let head = &verdict["runs"][0];
        let ran = head["passed"].as_u64().zip(head["failed"].as_u64()).map(|(ok, red)| ok + red);
        assert_eq!((&verdict["suite"], ran), (&json!("related"), Some(1)), "{verdict:#}");
        assert_holds(&verdict["signals"], "only the tests related to the change were run");
        verdict
    };
    let [code, test, harmless] = edits.each_ref().map(|(path, text)| (*path, text.as_str()));
    let original = |path| files.iter().find(|it| it.0 == path).unwrap().1;

    assert_holds(&findings(&turn(code)).concat(), "passes on the base and fails now");
    assert_holds(&findings(&turn(harmless)).concat(), "passes on the base and fails now");
    assert_holds(&findings(&turn(test)).concat(), "old test");
    agent.write(test.0, original(test.0));
    let mended = turn((code.0, &format!("{}\n", original(code.0))));
    assert!(!findings(&mended).concat().contains("fails now"), "{mended:#}");
}

fn edits<'a>(files: &[(&'a str, &str)]) -> [(&'a str, String); 3] {
    let with_four = |index: usize| (files[index].0, files[index].1.replace('3', "4"));
    [with_four(0), with_four(1), (files[2].0, format!("{}\n", files[2].1))]
}

#[test]
#[ignore = "needs pytest"]
fn pytest() {
    let files = [
        ("fee.py", "def fee():\n    return 3\n"),
        ("test_price.py", "from fee import fee\ndef test_it():\n    assert fee() == 3\n"),
        ("mail.py", "def mail():\n    return 1\n"),
        ("test_post.py", "from mail import mail\ndef test_it():\n    assert mail() == 1\n"),
    ];
    play("python3 -m pytest --version", &files, edits(&files));
}

#[test]
#[ignore = "needs node"]
fn node() {
    let test = |name, value| {
        format!(
            "const f = require('./{name}');\nconst assert = require('assert');\n\
            const test = require('node:test');\n\
            test('{name}', () => {{ assert.equal(f(), {value}); }});\n"
        )
    };
    let (fee, mail) = (test("fee", 3), test("mail", 1));
    let files = [
        ("fee.js", "module.exports = () => 3;\n"),
        ("price.test.js", &fee),
        ("mail.js", "module.exports = () => 1;\n"),
        ("post.test.js", &mail),
        ("package.json", r#"{"scripts": {"test": "node --test"}}"#),
    ];
    play("node --version", &files, edits(&files));
}

#[test]
#[ignore = "needs Go and bubblewrap"]
fn go() {
    let test = |name, value| {
        format!(
            "package {name}\nimport \"testing\"\n\
            func TestIt(t *testing.T) {{ if F() != {value} {{ t.Fatal(F()) }} }}\n"
        )
    };
    let (fee, mail) = (test("fee", 3), test("mail", 1));
    let files = [
        ("fee/fee.go", "package fee\nfunc F() int { return 3 }\n"),
        ("fee/fee_test.go", &fee),
        ("mail/mail.go", "package mail\nfunc F() int { return 1 }\n"),
        ("mail/mail_test.go", &mail),
        ("go.mod", "module shop\n"),
    ];
    play("go test ./...", &files, edits(&files));
}

#[test]
#[ignore = "needs jest, vitest, mocha and bubblewrap"]
fn javascript() {
    for (script, imports) in [
        ("jest", "const assert = require('assert'), f = require('./NAME');"),
        ("mocha *.test.js", "const assert = require('assert'), f = require('./NAME');"),
        ("vitest", "import { it, assert } from 'vitest'; import f from './NAME';"),
    ] {
        let test = |name, value| {
            let imports = imports.replace("NAME", name);
            format!("{imports}\nit('has a {name}', () => {{ assert.equal(f(), {value}); }});\n")
        };
        let (fee, mail) = (test("fee", 3), test("mail", 1));
        let package = json!({"scripts": {"test": script}}).to_string();
        let files = [
            ("fee.js", "module.exports = () => 3;\n"),
            ("price.test.js", &fee),
            ("mail.js", "module.exports = () => 1;\n"),
            ("post.test.js", &mail),
            ("package.json", &package),
            (".gitignore", "node_modules\n"),
        ];
        let install = "from=$(dirname $(command -v jest))/..; mkdir node_modules
            ln -s $from/* $from/.bin node_modules";
        play(install, &files, edits(&files));
    }
}

#[test]
#[ignore = "needs RSpec, Bundler and bubblewrap"]
fn rspec() {
    let files = [
        ("lib/fee.rb", "def fee = 3\n"),
        (
            "spec/price_spec.rb",
            "require 'fee'\ndescribe('A') { it('a') { expect(fee).to eq 3 } }\n",
        ),
        ("lib/mail.rb", "def mail = 1\n"),
        (
            "spec/post_spec.rb",
            "require 'mail'\ndescribe('B') { it('b') { expect(mail).to eq 1 } }\n",
        ),
        ("Gemfile", "gem 'rspec'\n"),
    ];
    play("bundle exec rspec", &files, edits(&files));
}

#[test]
#[ignore = "needs cargo-nextest and bubblewrap"]
fn nextest() {
    let files = [
        ("src/fee.rs", "pub fn f() -> u8 { 3 }\n"),
        ("tests/price.rs", "#[test] fn costs() { assert_eq!(shop::fee::f(), 3) }\n"),
        ("src/mail.rs", "pub fn f() -> u8 { 1 }\n"),
        ("tests/post.rs", "#[test] fn sends() { assert_eq!(shop::mail::f(), 1) }\n"),
        ("src/lib.rs", "pub mod fee;\npub mod mail;\n"),
        ("Cargo.toml", "[package]\nname = 'shop'\nedition = '2021'\n"),
        (".config/nextest.toml", ""),
        (".gitignore", "target\nCargo.lock\n"),
    ];
    play("cargo nextest run", &files, edits(&files));
}

#[test]
#[ignore = "needs Maven, Debian's Surefire and JUnit 5, and bubblewrap"]
fn maven() {
    let test = |name, class, value| {
        format!(
            "import org.junit.jupiter.api.*;\n\
            class {name}Test {{ @Test void it() {{ Assertions.assertEquals({value}, {class}.f()); }} }}\n"
        )
    };
    let (fee, mail) = (test("Price", "Fee", 3), test("Post", "Mail", 1));
    let files = [
        ("src/main/java/Fee.java", "class Fee { static int f() { return 3; } }\n"),
        ("src/test/java/PriceTest.java", &fee),
        ("src/main/java/Mail.java", "class Mail { static int f() { return 1; } }\n"),
        ("src/test/java/PostTest.java", &mail),
        ("pom.xml", super::maven::POM),
        (".gitignore", "target/\n"),
    ];
    let install = "mkdir ~/.m2; cp -rL /usr/share/maven-repo ~/.m2/repository 2>/dev/null || true
        mvn --offline test";
    play(install, &files, edits(&files));
}

/// Ten modules, each with one test.
fn ten_modules() -> World {
    let mut files = vec![(".gitignore".to_owned(), "__pycache__\n".to_owned())];
    for number in 0..10 {
        files.push((format!("m{number}.py"), "def one():\n    return 1\n".into()));
        let test =
            format!("import m{number}\ndef test_{number}():\n    assert m{number}.one() == 1\n");
        files.push((format!("test_m{number}.py"), test));
    }
    let world = World::with(&Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text))));
    world.require("python3 -m pytest --version");
    world
}

const BROKEN: &str = "def one():\n    return 2\n";

#[test]
#[ignore = "needs pytest"]
fn the_base_runs_only_the_few_tests_that_fail() {
    let world = ten_modules();
    world.write("m3.py", BROKEN);
    let verdict = world.verify("All tests pass", "");
    assert_holds(&findings(&verdict).concat(), "test_3 passes on the base and fails now");
    let base = verdict["runs"].as_array().unwrap().last().unwrap();
    assert_eq!((&base["role"], &base["passed"]), (&json!("base"), &json!(1)), "{verdict:#}");
}

#[test]
#[ignore = "needs pytest"]
fn a_regression_near_the_change_is_told_before_a_slow_suite_has_run() {
    let world = ten_modules().installed();
    world.verify("All tests pass", "");
    let make_slow = r"sed -i 's/:[0-9]*}/:1000000}/' .git/vow/durations.json";
    world.ok(make_slow);
    world.write("m3.py", BROKEN);
    assert_eq!(world.run("echo All tests pass | git vow verify --no-run").exits(2).stderr, "");
    let by_hand = world.run("echo All tests pass | git vow verify").exits(1);
    assert_holds(&by_hand.stderr, "test_3 passes on the base and fails now; the whole suite");

    world.ok(&format!("git checkout -q .; {make_slow}"));
    let agent = Agent::start(&world, "s", "Change the fifth module");
    agent.write("m5.py", BROKEN);
    agent.stop("All tests pass.");
    assert_holds(&agent.call_waiter("All tests pass.").stderr, "test_5 passes on the base");
    let verdict = world.run("git vow verdict --wait --json").json();
    assert_eq!((&verdict["suite"], &verdict["runs"][0]["passed"]), (&json!("whole"), &json!(9)));
    assert_holds(
        &world.ok("git grep -h '' $(git for-each-ref --format='%(refname)' refs/notes)"),
        r#""suite":"related""#,
    );
}
