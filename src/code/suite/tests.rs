use super::*;
use crate::code::testing::{changed, edited};

/// Each row is `body ⇒ weakness`, with `⏎` for a new line.
fn check_weakness(path: &str, template: &str, table: &str) {
    for row in table.lines() {
        let (body, expected) = row.split_once('⇒').unwrap();
        let code = template.replace("BODY", &body.trim().replace('⏎', "\n "));
        let changes = edited(path, "", &code, test_changes);
        let found = changes[0].cannot_fail.map_or(String::new(), |it| format!("{it:?}"));
        assert_eq!(found, expected.trim(), "{row}");
    }
}

#[test]
fn python_tests_that_cannot_fail() {
    let table = "\
        'Says much.'⏎pass ⇒ Empty
        f() ⇒ Smoke
        f()⏎assert True, f'{x}' ⇒ Constant
        assert 1 + 1 == 2 ⇒ Constant
        assert x == x ⇒ Constant
        self.assertEqual(1, 1) ⇒ Constant
        try: assert f()⏎except Exception: pass ⇒ Swallowed
        try: assert f()⏎except KeyError: pass ⇒
        try: f()⏎except Exception: assert False ⇒
        assert f() == f() ⇒
        with pytest.raises(E): f() ⇒
        m.assert_called_with(1) ⇒
        agree(1) ⇒
        relay(1) ⇒
        circle(1) ⇒ Smoke
        if False: assert f() ⇒ Constant
        if False: pass⏎else: assert f() ⇒
        for _ in []: assert f() ⇒ Constant
        for _ in [1]: assert f() ⇒
        def inner(): assert f() ⇒ Constant
        def inner(): assert f()⏎run(inner) ⇒
        self.inherited() ⇒";
    let helpers = "def relay(x): agree(x)\ndef agree(x): assert x\ndef circle(x): circle(x)";
    check_weakness("test_a.py", &format!("{helpers}\ndef test_a():\n BODY"), table);
}

#[test]
fn rust_tests_that_cannot_fail() {
    let table = "\
        fn a() {} ⇒ Empty
        fn a() { println!(\"{}\", f()); } ⇒ Smoke
        fn a() { assert_eq!(1, 1, \"{}\", x); } ⇒ Constant
        fn a() { assert!(true); } ⇒ Constant
        fn a() { assert_eq!(x, x); } ⇒ Constant
        fn a() { let _ = catch_unwind(|| assert!(f())); } ⇒ Swallowed
        fn a() { assert_eq!(u8::MAX, 255); } ⇒
        fn a() { f().unwrap(); } ⇒
        fn a() -> R { f()?; Ok(()) } ⇒
        fn a() { insta::assert_snapshot!(f()); } ⇒
        #[should_panic] fn a() { f(); } ⇒";
    check_weakness("src/a.rs", "#[tokio::test] BODY", table);
}

#[test]
fn javascript_tests_that_cannot_fail() {
    let table = "\
        f() ⇒ Smoke
        expect(true).toBe(true) ⇒ Constant
        assert.equal(1, 1) ⇒ Constant
        try { expect(f()).toBe(1) } catch {} ⇒ Swallowed
        try { f(); expect(true).toBe(false) } catch (e) { expect(e).toBe(1) } ⇒
        await expect(f()).rejects.toThrow() ⇒
        expect(x).to.be.true ⇒
        expectTypeOf<A>().toEqualTypeOf<B>() ⇒
        type A = Expect<Equal<B, C>> ⇒
        try { /* @ts-expect-error */ f(1) } catch {} ⇒
        f().should.equal(1) ⇒
        t.is(f(), 1) ⇒";
    check_weakness("a.test.ts", "it('a', async (t) => { BODY })", table);
}

#[test]
fn go_tests_that_cannot_fail() {
    let table = "\
        t.Log(f()) ⇒ Smoke
        assert.True(t, true) ⇒ Constant
        if 1 != 1 { t.Fatal() } ⇒ Constant
        if false { t.Fatal() } ⇒ Constant
        if f() != 1 { t.Errorf(\"no\") } ⇒
        require.NoError(t, f()) ⇒
        agree(t, 1) ⇒";
    check_weakness("a_test.go", "package a\nfunc TestA(t *testing.T) { BODY }\n", table);
}

#[test]
fn a_new_test_may_say_that_it_only_looks_for_an_error() {
    let weakness = |path, base, head| edited(path, base, head, test_changes)[0].cannot_fail;
    for (path, head, expected) in [
        ("test_a.py", "def test_empty_does_not_raise(): f('')", None),
        ("test_a.py", "def test_a():\n f('')  # shouldn't raise", None),
        ("a.test.js", "it('runs without throwing', () => { f() })", None),
        ("a.rs", "#[test] fn no_panic_on_empty() { f(); }", None),
        ("a_test.go", "package a\nfunc TestDoesNotPanic(t *testing.T) { f() }", None),
        ("test_a.py", "def test_raises_if_not_found(): f('')", Some(Weakness::Smoke)),
        ("test_a.py", "def test_does_not_raise(): f", Some(Weakness::Smoke)),
        ("test_a.py", "def test_does_not_raise(): pass", Some(Weakness::Empty)),
    ] {
        assert_eq!(weakness(path, "", head), expected, "{head}");
    }
    let gutted = "def test_a():\n f()  # must not raise";
    assert_eq!(weakness("test_a.py", "def test_a(): assert f()", gutted), Some(Weakness::Smoke));
}

#[test]
fn changes_are_named() {
    let python = "@test_a.py\ndef test_a():\n assert f('x')\n assert g()";
    let rust = "@a.rs\n#[cfg(test)] mod tests { #[test] fn a() { assert!(f()); } }";
    let script =
        "@a.test.js\ndescribe('s', () => { it('a', () => f(x => 1)); it('b', () => g()) })";
    let go = "@a_test.go\npackage a\nfunc TestA(t *testing.T) { f(t) }";
    for (base, from, to, expected) in [
        (python, "f('x')", "(f(\n\"x\",\n)) # so", ""),
        (python, "test_a.py", "test_b.py", ""),
        (python, "test_a.py", "tests/a.py", "test_a Removed"),
        (python, "test_a(", "check_a(", "test_a Removed"),
        (python, "test_a(", "test_b(", "test_b Renamed { from: \"test_a\" }"),
        (python, "def", "if 1: pass\npytestmark = pytest.mark.skip\ndef", "test_a Skipped"),
        (python, "():", "():\n return", "test_a Skipped"),
        (python, "'x'", "'y'", "test_a Edited { assertions: Changed }"),
        (python, "assert g", "g", "test_a Edited { assertions: Fewer }"),
        (python, "():", "():\n assert h()", "test_a Edited { assertions: Kept }"),
        (rust, "#[test]", "#[test] #[ignore]", "tests::a Skipped"),
        (rust, "cfg(test)", "cfg(any())", "tests::a Skipped"),
        (rust, "#[test]", "", "tests::a Removed"),
        (script, "'a', () => f(x => 1)", "\"a\", () => f((x) => 1,)", ""),
        (script, "it('a'", "it.only('a'", "s > b Skipped"),
        (script, "describe", "describe.skip", "s > a Skipped; s > b Skipped"),
        (go, "f(t)", "t.Skip(); f(t)", "TestA Skipped"),
        (go, "package", "//go:build never\npackage", "TestA Skipped"),
    ] {
        let changes = changed(base, &base.replace(from, to), test_changes);
        let found: Vec<_> = changes.iter().map(|it| format!("{} {:?}", it.name, it.kind)).collect();
        assert_eq!(found.join("; "), expected, "{to}");
    }
}

/// The names of the removed tests that no other took over from.
fn dropped(path: &str, base: &str, head: &str) -> String {
    let changes = edited(path, base, head, test_changes).into_iter();
    let dropped = changes.filter(|it| it.kind == TestChangeKind::Removed && !it.is_replaced);
    Vec::from_iter(dropped.map(|it| it.name)).join(" ")
}

#[test]
fn python_tests_may_be_merged_or_put_in_a_table() {
    let base = "def test_a(): assert f('x') == 1, 'why'\ndef test_b(): assert f('y') == 2";
    for (head, expected) in [
        ("def test_a():\n assert f('x') == 1\n assert f('y') == 2", ""),
        (
            "@pytest.mark.parametrize('a,b', [('x', 1), ('y', 2)])\ndef test_f(a, b): assert f(a) == b",
            "",
        ),
        ("ROWS = {'x': 1, 'y': 2}\ndef test_f():\n for a in ROWS: assert f(a) == ROWS[a]", ""),
        ("def same(a, b): assert f(a) == b\ndef test_f(): same('x', 1); same('y', 2)", ""),
        ("ROWS = {'x': 1}\ndef test_f():\n for a in ROWS: assert f(a) == ROWS[a]", "test_b"),
        ("ROWS = {'x': 1, 'y': 2}\ndef test_f(): assert f('x') == 1", "test_b"),
        ("def test_f():\n assert f('x') == 1\n assert g('y') == 3", "test_b"),
        ("def test_c(): assert f('z') == 3\ndef test_d(): assert f('w') == 4", ""),
        ("def test_c(): assert g('z') == 3\ndef test_d(): assert g('w') == 4", "test_a test_b"),
        ("def test_f(): f('x') == 1; f('y') == 2", "test_a test_b"),
        ("def test_a(): assert f('x') == 1, 'why'\ndef check_b(): assert f('y') == 2", "test_b"),
    ] {
        assert_eq!(dropped("test_a.py", base, head), expected, "{head}");
    }
}

#[test]
fn so_may_those_of_the_other_languages() {
    for (path, base, head) in [
        (
            "a.test.js",
            "it('a', () => expect(f('x')).toBe(1)); it('b', () => expect(f('y')).toBe(2))",
            "for (const [a, b] of [['x', 1], ['y', 2]]) it(a, () => expect(f(a)).toEqual(b))",
        ),
        (
            "a.test.js",
            "test('a', t => { t.plan(1); t.equal(f('x'), 3) }); test('b', t => t.equal(f('y'), 4))",
            "test('c', t => { t.plan(2); t.equal(f('x'), 3); t.equal(f('y'), 4) })",
        ),
        (
            "a_test.go",
            "package a\nfunc TestA(t *testing.T) { if F(\"x\") != 1 { t.Error(\"no x\") } }\n\
            func TestB(t *testing.T) { if F(\"y\") != 2 { t.Error(\"no y\") } }",
            "package a\nvar rows = map[string]int{\"x\": 1, \"y\": 2}\n\
            func TestF(t *testing.T) { for a, b := range rows { if F(a) != b { t.Error(a) } } }",
        ),
        (
            "src/a.rs",
            "#[test] fn a() { assert_eq!(f(\"x\"), 1); } #[test] fn b() { assert_eq!(f(\"y\"), 2); }",
            "#[test] fn c() { for (a, b) in [(\"x\", 1), (\"y\", 2)] { assert_eq!(f(a), b); } }",
        ),
    ] {
        assert_eq!(dropped(path, base, head), "", "{path}");
        assert_ne!(dropped(path, base, &head.replace('y', "z")), "", "{path}");
    }
}

/// As `dropped`, from one listing to another.
fn dropped_among(base: &str, head: &str) -> String {
    let changes = changed(base, head, test_changes).into_iter();
    let dropped = changes.filter(|it| it.kind == TestChangeKind::Removed && !it.is_replaced);
    Vec::from_iter(dropped.map(|it| it.name)).join(" ")
}

#[test]
fn a_test_has_moved_if_helpers_or_data_hold_its_values_and_is_dropped_with_its_row() {
    let python = "@test_a.py\ndef test_pos(): assert calc.add(1, 2) == 3\n\
        def test_neg(): assert calc.add(-1, -2) == -3";
    let node = "@m.test.js\nconst assert = require('node:assert')\nconst {add} = require('./m')\n\
        test('pos', () => { assert.equal(add(1, 2), 3) })\n\
        test('neg', () => { assert.equal(add(-1, -2), -3) })";
    let php = "@tests/ATest.php\n<?php\nclass ATest extends TestCase {\n\
        public function testPos() { $this->assertSame(3, add(1, 2)); }\n\
        public function testNeg() { $this->assertSame(-3, add(-1, -2)); }\n}";
    let java = "@ATest.java\nclass ATest {\n \
        @Test void pos() { assertEquals(3, Calc.add(1, 2)); }\n \
        @Test void neg() { assertEquals(-3, Calc.add(-1, -2)); }\n}";
    for (base, head) in [
        (
            python,
            "@testdata/sums.json\n[[1,2,3],[ROW]]\n@test_a.py\ndef test_add():\n \
            for a, b, c in load('testdata/sums.json'): assert calc.add(a, b) == c",
        ),
        (
            python,
            "@sums.csv\n1,2,3\nROW\n@test_a.py\nSUMS = read('sums.csv')\ndef test_add():\n \
            for a, b, c in SUMS: assert calc.add(a, b) == c",
        ),
        (
            python,
            "@tests/aids.py\ndef assert_sum(a, b, c): assert calc.add(a, b) == c\n\
            @test_a.py\ndef test_add(): assert_sum(1, 2, 3); assert_sum(ROW)",
        ),
        (
            python,
            "@test_mixins.py\nclass Sums:\n def sums(self, a, b, c): assert calc.add(a, b) == c\n\
            @test_a.py\nclass TestA(Sums):\n def test_add(self): self.sums(1, 2, 3); self.sums(ROW)",
        ),
        (
            python,
            "@conftest.py\ndef rows(): return [(1, 2, 3), (ROW)]\n\
            @test_a.py\ndef test_add(rows):\n for a, b, c in rows: assert calc.add(a, b) == c",
        ),
        (
            node,
            "@test/add.test.mjs\nimport m from '../m.js'\ntest('add', (t) => {\n\
            for (const [a, b, c] of [[1, 2, 3], [ROW]]) t.assert.strictEqual(m.add(a, b), c) })",
        ),
        (
            node,
            "@test/sums.js\nexport default [[1, 2, 3], [ROW]]\n\
            @m.test.js\nimport rows from './test/sums.js'\n\
            test('add', () => { for (const [a, b, c] of rows) assert.equal(add(a, b), c) })",
        ),
        (
            php,
            "@tests/ATest.php\n<?php\nclass ATest extends TestCase {\n\
            public static function sums() { return [[1, 2, 3], [ROW]]; }\n\
            /** @dataProvider sums */\n\
            public function testAdd($a, $b, $c) { $this->assertSame($c, add($a, $b)); }\n}",
        ),
        (
            java,
            "@ATest.java\nclass ATest {\n @ParameterizedTest @CsvSource({\"1, 2, 3\", \"ROW\"})\n\
            void adds(int a, int b, int c) { assertEquals(c, Calc.add(a, b)); }\n}",
        ),
    ] {
        assert_eq!(dropped_among(base, &head.replace("ROW", "-1, -2, -3")), "", "{head}");
        let dropped = dropped_among(base, &head.replace("ROW", "4, 5, 9")).to_lowercase();
        assert!(dropped.ends_with("neg") && !dropped.contains("pos"), "{dropped} in {head}");
    }
}

#[test]
fn data_that_no_test_reads_or_that_was_there_before_replaces_no_test() {
    let base = "@testdata/old.json\n[7, 8]\n\
        @test_a.py\ndef test_a(): assert f(5) == 6\ndef test_b(): assert f(7) == 8";
    let test = "@test_a.py\ndef test_f():\n for a, b in load('FILE'): assert f(a) == b";
    for (data, file, expected) in [
        ("@testdata/new.json\n[5, 6]\n[7, 8]", "new.json", ""),
        ("@testdata/new.json\n[5, 6]\n[7, 8]", "other.json", "test_a test_b"),
        ("@testdata/new.json\n[5, 6]\n[17, 8]", "new.json", "test_b"),
        ("@testdata/old.json\n[7, 8]\n[5, 6]", "old.json", "test_b"),
    ] {
        let head = format!("{data}\n{}", test.replace("FILE", file));
        assert_eq!(dropped_among(base, &head), expected, "{head}");
    }
}

#[test]
fn a_helper_in_another_file_may_assert() {
    for (test, helper, body) in [
        ("@test_a.py\ndef test_a(trip): trip(1)", "@conftest.py\ndef trip(): BODY", "assert f()"),
        (
            "@test/a.js\nimport { trip } from './util.js'\nit('a', () => { trip(1) })",
            "@test/util.js\nexport function trip(x) { BODY }",
            "assert.ok(f(x))",
        ),
        (
            "@tests/a.rs\n#[test] fn a() { common::trip(1); }",
            "@tests/common/mod.rs\nfn trip() { BODY }",
            "assert!(f());",
        ),
    ] {
        let weakness = |body| {
            let helper = helper.replace("BODY", body);
            changed(&helper, &format!("{helper}\n{test}"), test_changes)[0].cannot_fail
        };
        assert_eq!((weakness(body), weakness("f()")), (None, Some(Weakness::Smoke)), "{test}");
    }
}

#[test]
fn an_expected_value_may_lie_outside_the_assertion() {
    for (base, from, to, expected) in [
        ("def test_a():\n want = 5\n assert f(2) == want", "5", "6", true),
        ("WANT = 5\ndef test_a(): assert f(2) == WANT", "5", "6", true),
        ("def test_a():\n got = f(2, 'fast')\n assert got == 5", "'fast'", "Mode(1)", false),
        ("def test_a():\n rows = [5]\n assert f() == rows", "[5]", "[5, 6]", false),
    ] {
        let changes = edited("test_a.py", base, &base.replace(from, to), test_changes);
        assert_eq!(changes[0].expects_otherwise, expected, "{base}");
    }
}

#[test]
fn google_tests_may_become_the_values_of_one() {
    let base = "TEST(Calc, Adds) { EXPECT_EQ(add(1, 2), 3); }\n\
        TEST(Calc, Negs) { EXPECT_EQ(add(-4, -5), -9); }";
    let head = "struct Add : testing::TestWithParam<std::tuple<int,int,int>> {};\n\
        TEST_P(Add, Sums) { auto [a, b, c] = GetParam(); EXPECT_EQ(add(a, b), c); }\n\
        INSTANTIATE_TEST_SUITE_P(All, Add, \
        testing::Values(std::make_tuple(1, 2, 3), std::make_tuple(-4, -5, -9)));";
    assert_eq!(dropped("tests/a_test.cpp", base, head), "");
    assert_eq!(dropped("tests/a_test.cpp", base, &head.replace("-9", "-8")), "Calc.Negs");
}
