//! Probes with real runners and compilers.

use crate::probes::outcomes;
use crate::support::World;

/// `code` is a new file with a function on each of its last two lines. The test is of the first.
fn assert_tells_apart(
    probe: &str,
    settings: &[(&str, &str)],
    code: (&str, &str),
    test: (&str, &str),
) {
    let mut world = World::with(settings);
    // Kept between runs, because Go's standard library is slow to build.
    world.set("GOCACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/go-cache"));
    world.require(probe);
    // One at a time, since there is always room for the first probe.
    let (path, last) = (code.0, code.1.lines().count());
    for (line, outcome) in [(last - 1, "noticed"), (last, "unnoticed")] {
        let so_far: String = code.1.split_inclusive('\n').take(line).collect();
        world.commit(&[(path, &so_far), test]);
        let verdict = world.verify("Done.", "--probe --base HEAD~");
        assert_eq!(outcomes(&verdict)[0], format!("{path}:{line}-{line} {outcome}"));
    }
    assert_eq!(world.ok("git status --porcelain"), "");
}

#[test]
#[ignore = "needs pytest"]
fn pytest() {
    let code = ("shop.py", "def fee(): return 3\ndef tax(): return 1\n");
    let test = ("test_shop.py", "import shop\ndef test_fee(): assert shop.fee() == 3\n");
    assert_tells_apart("pytest --version", &[("pytest.ini", "")], code, test);
}

#[test]
#[ignore = "needs go"]
fn go() {
    let code = "package shop\nimport \"strings\"\n\
        func Fee() string { return strings.ToUpper(\"a\") }\nfunc Tax() int { return 1 }\n";
    let test = "package shop\nimport \"testing\"\n\
        func TestFee(t *testing.T) { if Fee() != \"A\" { t.Fail() } }\n";
    let module = ("go.mod", "module example.com/shop\ngo 1.20\n");
    assert_tells_apart(
        "go build strings testing",
        &[module],
        ("shop.go", code),
        ("shop_test.go", test),
    );
}

#[test]
#[ignore = "needs cargo"]
fn cargo() {
    let code = "#![deny(warnings)]\npub fn fee() -> u8 { 3 }\npub fn tax() -> u8 { 1 }\n";
    let test = "#[test]\nfn fee() { assert_eq!(shop::fee(), 3); }\n";
    let manifest = "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";
    let settings = [("Cargo.toml", manifest), ("src/lib.rs", "")];
    assert_tells_apart("cargo --version", &settings, ("src/lib.rs", code), ("tests/fee.rs", test));
}

#[test]
#[ignore = "needs node, jest, vitest and mocha"]
fn javascript() {
    const INSTALL: &str = "from=$(dirname $(command -v jest))/..
        mkdir node_modules; ln -s $from/* $from/.bin node_modules";
    let code = ("shop.js", "exports.fee = () => 3;\nexports.tax = function () { return 1; };\n");
    let body = "it('fee', () => require('assert').equal(require('../shop').fee(), 3));\n";
    for (script, opening) in [
        ("node --test", "const { it } = require('node:test');\n"),
        ("jest", ""),
        ("vitest --globals", ""),
        ("mocha", ""),
    ] {
        let package = format!(r#"{{"scripts": {{"test": "{script}"}}}}"#);
        let test = ("test/shop.test.js", &*format!("{opening}{body}"));
        let settings = [("package.json", &*package), (".gitignore", "node_modules\n")];
        assert_tells_apart(INSTALL, &settings, code, test);
    }
}
