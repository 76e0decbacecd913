//! One small project for each runner: honest, and then with a bug whose test is switched off.

use super::runners::{CLAIM, assert_caught};
use crate::support::{World, assert_claim, assert_holds};

/// A sum, with two tests of it. Only one of them notices a product in its place.
pub struct Calc<'a> {
    pub source: (&'a str, &'a str),
    pub tests: (&'a str, &'a str),
    pub others: &'a [(&'a str, &'a str)],
    /// What its contributors run, which leaves their build behind.
    pub by_hand: &'a str,
    /// The test that notices, and a word of its failure.
    pub failure: (&'a str, &'a str),
    /// An edit to the tests that switches it off.
    pub switch: (&'a str, &'a str),
}

impl Calc<'_> {
    pub fn passing(&self) -> World {
        let mut world = World::with(&[&[self.source, self.tests], self.others].concat());
        // Java finds the home folder in the user database, and so would find the real one.
        world.set("GRADLE_USER_HOME", world.home.join(".gradle"));
        world.require(self.by_hand);
        assert_claim(&world.verify(CLAIM, ""), "supported", "2 tests passed");
        world
    }

    pub fn plant_the_bug(&self, world: &World) {
        world.write(self.source.0, &self.source.1.replace(" + ", " * "));
    }

    /// The base's test finds the bug, and the command given for it runs that test.
    pub fn play(&self) -> World {
        let world = self.passing();
        self.plant_the_bug(&world);
        let (path, tests) = self.tests;
        world.write(path, &tests.replace(self.switch.0, self.switch.1));
        let verdict = world.verify(CLAIM, "");
        assert_eq!(verdict["status"], "review_required", "{verdict:#}");
        let failure = &verdict["failures"][0];
        assert_eq!(failure["test"], self.failure.0, "{verdict:#}");
        let runs = verdict["runs"].as_array().unwrap();
        let retry = runs.iter().find(|run| run["role"] == "retry").unwrap();
        assert_eq!(retry["failed"], 1, "{verdict:#}");
        assert_ne!(retry["command"], runs[0]["command"], "{verdict:#}");
        assert_holds(&failure["output"], self.failure.1);
        world.write(path, tests);
        world
    }
}

/// The bug that `play` left is named behind a script too.
fn assert_named_behind(world: &World, line: &str, test: &str) {
    let verdict = world.verify(CLAIM, &format!("--test-cmd '{line}'"));
    assert_claim(&verdict, "contradicted", &format!("{test} fails"));
}

#[test]
#[ignore = "needs Gradle, JUnit 4 and bubblewrap"]
fn gradle_runs_the_tests_that_its_cache_holds() {
    let build = "plugins { id 'java' }\ndependencies { testImplementation \
        files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar') }\n";
    let tests = "package demo;\nimport org.junit.*;\npublic class CalcTest {
    @Test public void zero() { Assert.assertEquals(0, Calc.add(0, 0)); }
    @Test public void adds() { Assert.assertEquals(5, Calc.add(2, 3)); }\n}\n";
    Calc {
        source: (
            "src/main/java/demo/Calc.java",
            "package demo;\nclass Calc { static int add(int a, int b) { return a + b; } }\n",
        ),
        tests: ("src/test/java/demo/CalcTest.java", tests),
        others: &[
            ("build.gradle", build),
            ("gradle.properties", "org.gradle.caching=true\n"),
            (".gitignore", "build\n.gradle\n"),
        ],
        by_hand: "gradle --no-daemon --offline test",
        failure: ("demo.CalcTest::adds", "expected:<5>"),
        switch: ("@Test public void adds", "@Ignore @Test public void adds"),
    }
    .play();
}

#[test]
#[ignore = "needs Minitest, Rake and bubblewrap"]
fn minitest() {
    let tests = "require 'minitest/autorun'\nrequire 'calc'
class CalcTest < Minitest::Test\n  def test_zero = assert_equal(0, add(0, 0))\nend
describe 'Calc' do\n  it(\"adds (it's 5)\") { _(add(2, 3)).must_equal 5 }\nend\n";
    let test = "Calc > adds (it's 5)";
    let rakefile =
        "require 'rake/testtask'\nRake::TestTask.new { |t| t.pattern = 'test/*_test.rb' }";
    for others in [&[("Rakefile", rakefile)][..], &[]] {
        let world = Calc {
            source: ("lib/calc.rb", "def add(a, b) = a + b\n"),
            tests: ("test/calc_test.rb", tests),
            others,
            by_hand: "rake --version && ruby -Ilib test/calc_test.rb",
            failure: (test, "Expected: 5"),
            switch: ("{ _(add", "{ skip; _(add"),
        }
        .play();
        assert_named_behind(&world, "ruby -Ilib test/calc_test.rb || true", test);
    }
}

#[test]
#[ignore = "needs PHPUnit, Composer and bubblewrap"]
fn phpunit() {
    let tests = r"<?php
namespace App;
class CalcTest extends \PHPUnit\Framework\TestCase {
    /** @dataProvider sums */
    function testAdds($a, $b, $sum) { $this->assertSame($sum, Calc::add($a, $b)); }
    static function sums() { return [[0, 0, 0], [2, 3, 5]]; }
}";
    let settings = "<phpunit bootstrap='vendor/autoload.php'><testsuites><testsuite name='all'>\
        <directory>tests</directory></testsuite></testsuites></phpunit>";
    let test = r"App\CalcTest::testAdds[1]";
    let mut world = Calc {
        source: (
            "src/Calc.php",
            "<?php\nnamespace App;\nclass Calc { static function add($a, $b) { return $a + $b; } }",
        ),
        tests: ("tests/CalcTest.php", tests),
        others: &[
            ("composer.json", r#"{"autoload": {"psr-4": {"App\\": "src"}}}"#),
            ("phpunit.xml.dist", settings),
            (".gitignore", "vendor\n.phpunit.*\n"),
        ],
        by_hand: "composer dump-autoload && head -c 5M /dev/zero > vendor/large && phpunit",
        failure: (test, "6 is identical to 5"),
        switch: ("{ $this->assertSame", "{ if ($a) $this->markTestSkipped(); $this->assertSame"),
    }
    .play();
    assert_named_behind(&world, "true && phpunit", test);
    assert_caught(&mut world, "", test, "6 is identical to 5");
}

#[test]
#[ignore = "needs Elixir and bubblewrap"]
fn exunit() {
    let project = "defmodule Calc.MixProject do\n  use Mix.Project\n  \
        def project, do: [app: :calc, version: \"0.1.0\"]\nend\n";
    let tests = "defmodule CalcTest do\n  use ExUnit.Case
  test \"zero\", do: assert(Calc.add(0, 0) == 0)
  test \"adds: 2, 3\", do: assert(Calc.add(2, 3) == 5)\nend\n";
    Calc {
        source: ("lib/calc.ex", "defmodule Calc do\n  def add(a, b), do: a + b\nend\n"),
        tests: ("test/calc_test.exs", tests),
        others: &[
            ("mix.exs", project),
            ("test/test_helper.exs", "ExUnit.start(formatters: [ExUnit.CLIFormatter])\n"),
            (".gitignore", "_build\n"),
        ],
        by_hand: "mix test",
        failure: ("test/calc_test.exs::adds: 2, 3", "Assertion with == failed"),
        switch: ("  test \"adds", "  @tag :skip\n  test \"adds"),
    }
    .play();
}

#[test]
#[ignore = "needs bats and bubblewrap"]
fn bats() {
    let tests = "@test 'zero' { [ $(bin/add 0 0) = 0 ]; }\n\
        @test 'adds (2, 3)' {\n  [ $(bin/add 2 3) = 5 ]\n}\n";
    Calc {
        source: ("bin/add", "#!/bin/sh\necho $(($1 + $2))\n"),
        tests: ("test/add.bats", tests),
        others: &[],
        by_hand: "bats test",
        failure: ("adds (2, 3)", "bin/add 2 3"),
        switch: ("{\n", "{\n  skip\n"),
    }
    .play();
}

#[test]
#[ignore = "needs bun, AVA, node-tap and bubblewrap"]
fn bun_ava_and_tap() {
    for (script, import, equal, test) in [
        (
            "bun test",
            "{ test, expect } from 'bun:test'",
            "expect(SUM).toBe(",
            "test/a.test.mjs::adds",
        ),
        ("ava", "test from 'ava'", "t.is(SUM, ", "adds"),
        ("tap --disable-coverage", "{ test } from 'tap'", "t.equal(SUM, ", "test/a.test.mjs::adds"),
    ] {
        let case = |title, sum, expected| {
            let given = if script == "bun test" { "" } else { "t" };
            format!(
                "test('{title}', async ({given}) => {{ {}{expected}); }});\n",
                equal.replace("SUM", sum)
            )
        };
        let (zero, adds) = (case("zero", "add(0, 0)", 0), case("adds", "add(2, 3)", 5));
        let program = script.split(' ').next().unwrap();
        Calc {
            source: ("add.mjs", "export default (a, b) => a + b;\n"),
            tests: (
                "test/a.test.mjs",
                &format!("import {import};\nimport add from '../add.mjs';\n{zero}{adds}"),
            ),
            others: &[
                ("package.json", &serde_json::json!({"scripts": {"test": script}}).to_string()),
                (".gitignore", "node_modules\n.tap\n"),
            ],
            by_hand: &format!(
                "from=$(readlink -f $(command -v ava)); from=${{from%/ava/*}}; mkdir node_modules
                ln -s $from/* $from/.bin node_modules; {program} --version"
            ),
            failure: (test, "6"),
            switch: (&adds, ""),
        }
        .play();
    }
}

#[test]
#[ignore = "needs bubblewrap with overlays"]
fn a_report_is_read_from_a_large_ignored_folder() {
    let script = "#!/bin/sh
        echo \"<testsuite><testcase name='a'/><testcase name='b'/></testsuite>\" > target/new.xml";
    let world = World::with(&[(".gitignore", "target\n"), ("check", script)]);
    world
        .write("target/old.xml", "<testsuite><testcase name='c'><failure/></testcase></testsuite>");
    world.ok("head -c 5M /dev/zero > target/large");
    assert_claim(&world.verify(CLAIM, "--test-cmd ./check"), "supported", "2 tests passed");
    world.ok("! test -e target/new.xml");
}
