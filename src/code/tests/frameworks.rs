//! Tests as the frameworks of the languages of classes and methods write them.

use super::check;
use crate::code::{Change, TestChangeKind, test_changes, tests_of};

fn fates(change: &Change) -> Vec<String> {
    let fate = |kind: &TestChangeKind| match kind {
        TestChangeKind::Edited { assertions } => format!("{assertions:?}"),
        other => format!("{other:?}"),
    };
    let tests = test_changes(change).into_iter();
    tests
        .map(|it| match it.cannot_fail {
            Some(weakness) => format!("{} {weakness:?}", fate(&it.kind)),
            None => fate(&it.kind),
        })
        .collect()
}

#[test]
fn tests_have_the_names_that_their_runners_give() {
    for (path, source, expected) in [
        (
            "ATest.java",
            "class ATest { @Test void a() {} @BeforeTest void no() {} void helper() {}
            @Nested class In { @ParameterizedTest @ValueSource(ints = 1) void b(int i) {} } }",
            "ATest::a|ATest$In::b",
        ),
        ("ATest.java", "class ATest extends TestCase { public void testA() {} }", "ATest::testA"),
        ("ATest.kt", "class ATest {\n@Test fun `adds two`() {}\n}", "ATest::adds two"),
        (
            "ATest.kt",
            "class A : StringSpec({\n\"a\" { f() }\n\"!b\".config(x = 1) { f() }\n})\n\
            class B : FunSpec({ context(\"c\") { test(\"d\") { expect(1) { f() } } } })",
            "A::a|A::b|B::c > d",
        ),
        (
            "ATests.cs",
            "namespace N { class A { [Fact] void B() {} [Theory, InlineData(1)] void C(int i) {}
            [TestCase(1)] void D(int i) {} [TestMethod] void E() {} [SetUp] void No() {} } }",
            "A.B|A.C|A.D|A.E",
        ),
        (
            "ATest.php",
            "<?php class ATest { function testA() {} /** @test */ function b() {}
            #[Test] function c() {} private function testNo() {} }",
            "ATest::testA|ATest::b|ATest::c",
        ),
        (
            "ATest.php",
            "<?php test('a', fn () => f()); describe('b', function () { it('c')->todo(); });",
            "a|`b` → it c",
        ),
        (
            "a_spec.rb",
            "RSpec.describe Calc, '#add' do\ncontext 'with two', :slow do\nit 'adds' do\nend\nend\nend",
            "Calc#add with two > adds",
        ),
        (
            "a_test.rb",
            "class ATest < T\ndef test_a; end\ntest 'b c' do\nend\ndef no; end\nend",
            "ATest::test_a|ATest::test_b_c",
        ),
        (
            "a_test.cc",
            "TEST(A, B) { f(); }\nnamespace {\nTEST_F(A, DISABLED_C)\n{ f(); }\nTEST(A, D){ f(); }\n}",
            "A.B|A.C|A.D",
        ),
        (
            "a_test.cc",
            "TEST_CASE(\"a b\", \"[x]\") { SECTION(\"no\") { f(); } }\n\
            TEST_SUITE(\"s\") { TEST_CASE(\"c\" * doctest::skip()) { f(); } }",
            "a b|c",
        ),
        (
            "test_a.c",
            "static void a(void) {}\nvoid no(void) {}\nint CDECL main(void) {\nRUN_TEST(a);\n}",
            "a",
        ),
    ] {
        let names = tests_of(path.as_ref(), source.to_owned()).into_iter().map(|(name, _)| name);
        assert_eq!(Vec::from_iter(names).join("|"), expected, "{source}");
    }
}

#[test]
fn junit() {
    let table = r#"@Test void a() { assertEquals(2, f()); } ⇒ @Disabled @Test void a() { assertEquals(2, f()); } ⇒ Skipped
        @Test void a() { assertEquals(2, f()); } ⇒ @Test(enabled = false) void a() { assertEquals(2, f()); } ⇒ Skipped
        @Test void a() { assertEquals(2, f()); } ⇒ @Test void a() { Assume.assumeTrue(x); assertEquals(2, f()); } ⇒ Skipped
        @Test void a() { assertEquals(2, f()); } ⇒ void a() { assertEquals(2, f()); } ⇒ Removed
        @Test void a() { assertEquals(2, f()); } ⇒ @Test void a() { assertEquals(3, f()); } ⇒ Changed
        @Test void a() { assertEquals(2, f()); } ⇒ @Test void a() { f(); } ⇒ Fewer Smoke
        @Test void a() { assertEquals(2, f()); } ⇒ @Test void a() { assertTrue("so", true); } ⇒ Changed Constant
        ⇒ @Test void a() { assertThat(true).isTrue(); } ⇒ Added Constant
        ⇒ @Test void a() { assertEquals("so", 2, f()); } ⇒ Added
        ⇒ @Test void a() { assertThat("x").isValidUri(); } ⇒ Added
        ⇒ @Test(expected = E.class) void a() { f(); } ⇒ Added
        ⇒ @Test void a() { try { f(); fail(); } catch (Exception e) {} } ⇒ Added
        ⇒ @Test void a() { try { assertTrue(f()); } catch (AssertionError e) {} } ⇒ Added Swallowed
        ⇒ @Test void a() { roundTrip(1); } void roundTrip(int i) { assert f(i); } ⇒ Added"#;
    check("ATest.java", "class ATest { … }", table, fates);
}

#[test]
fn kotlin_test_and_kotest() {
    let table = r#"@Test fun a() { f() shouldBe 2 } ⇒ @Test @Ignore fun a() { f() shouldBe 2 } ⇒ Skipped
        @Test fun a() { f() shouldBe 2 } ⇒ @Test fun a() { 2 shouldBe 2 } ⇒ Changed Constant
        ⇒ @Test fun a() { assertTrue(true) } ⇒ Added Constant
        ⇒ @Test fun a() { "1h" shouldParseAs 3600 } ⇒ Added
        ⇒ @Test fun a() { assertThrows<ArithmeticException> { divide(1, 0) } } ⇒ Added
        ⇒ @Test fun a() { shouldThrow<a.E> { divide(1, 0) } } ⇒ Added
        ⇒ @Test fun a() = runTest { assertFailsWith<E> { f() } } ⇒ Added
        init { test("a") { f() shouldBe 2 } } ⇒ init { xtest("a") { f() shouldBe 2 } } ⇒ Skipped
        init { "a" { f() shouldBe 2 } } ⇒ init { "a".config(enabled = false) { f() shouldBe 2 } } ⇒ Skipped"#;
    check("ATest.kt", "class ATest {\n…\n}", table, fates);
}

#[test]
fn xunit_nunit_and_mstest() {
    let table = r#"[Fact] void A() { Assert.Equal(2, F()); } ⇒ [Fact(Skip = "so")] void A() { Assert.Equal(2, F()); } ⇒ Skipped
        [Test] void A() { Assert.That(F()); } ⇒ [Test] void A() { Assert.Ignore(); Assert.That(F()); } ⇒ Skipped
        [Fact] void A() { Assert.Empty(l); } ⇒ [Fact] void A() { Assert.Empty(l.Skip(1)); } ⇒ Changed
        ⇒ [TestMethod] void A() { Assert.IsTrue(true, "so"); } ⇒ Added Constant
        ⇒ [Fact] void A() { F()?.Should().Be(2); } ⇒ Added
        ⇒ [Fact] void A() => Assert.Throws<E>(() => F()); ⇒ Added
        ⇒ [Fact] void A() { try { Assert.True(F()); } catch {} } ⇒ Added Swallowed"#;
    check("ATests.cs", "class ATests { … }", table, fates);
}

#[test]
fn phpunit_and_pest() {
    let table = "\
        function testA() { self::assertTrue(f()); } ⇒ function testA() { $this->markTestSkipped(); self::assertTrue(f()); } ⇒ Skipped
        function testA() { self::assertTrue(f()); } ⇒ function testA() { $this->assertTrue(true); } ⇒ Changed Constant
        ⇒ function testA() { $this->expectExceptionMessage('so'); f(); } ⇒ Added
        ⇒ function testA() { f(); } ⇒ Added Smoke
        ⇒ /** @expectedException E */ function testA() { f(); } ⇒ Added";
    check("ATest.php", "<?php class ATest { … }", table, fates);
    let table = "\
        it('a', fn () => expect(f())->toBe(1)); ⇒ it('a', fn () => expect(f())->toBe(1))->skip(); ⇒ Skipped
        ⇒ it('a', function () { expect(true)->toBeTrue(); }); ⇒ Added Constant
        ⇒ it('a', function () { f(); })->throws(E::class); ⇒ Added";
    check("ATest.php", "<?php …", table, fates);
}

#[test]
fn rspec_and_minitest() {
    let table = "\
        it('a') { expect(f).to eq 2 } ⇒ xit('a') { expect(f).to eq 2 } ⇒ Skipped
        it('a') { expect(f).to eq 2 } ⇒ it('a', skip: 'so') { expect(f).to eq 2 } ⇒ Skipped
        it('a') { expect(f).to eq 2 } ⇒ it('a') { pending; expect(f).to eq 2 } ⇒ Skipped
        it('a') { expect(f).to eq 2 } ⇒ before { skip 'so' }⏎it('a') { expect(f).to eq 2 } ⇒ Skipped
        it('a') { expect(f).to eq 2 } ⇒ fit('b') { expect(g).to eq 1 }⏎it('a') { expect(f).to eq 2 } ⇒ Added; Skipped
        it('a') { expect(f).to eq 2 } ⇒ it('a') { s.skip(/x/); expect(f).to eq 2 } ⇒ Kept
        it { is_expected.to eq 2 } ⇒ it { is_expected.to eq 3 } ⇒ Changed
        ⇒ it('a') { expect(true).to be true } ⇒ Added Constant
        ⇒ it('a') { expect { f }.to raise_error(E) } ⇒ Added
        ⇒ it 'a' do⏎end ⇒ Added Empty
        ⇒ def test_a⏎assert true⏎end ⇒ Added Constant
        ⇒ def test_a⏎assert_response :ok⏎end ⇒ Added
        ⇒ def test_a⏎assert f(1)⏎rescue Exception⏎end ⇒ Added Swallowed
        ⇒ def test_a⏎assert f(1)⏎rescue⏎end ⇒ Added";
    check("a_spec.rb", "describe A do\n…\nend", table, fates);
}

#[test]
fn googletest_catch2_doctest_and_unity() {
    let table = r#"TEST(A, B) { EXPECT_EQ(2, f()); } ⇒ TEST(A, DISABLED_B) { EXPECT_EQ(2, f()); } ⇒ Skipped
        TEST(A, B) { EXPECT_EQ(2, f()); } ⇒ TEST(A, B) { GTEST_SKIP() << "so"; EXPECT_EQ(2, f()); } ⇒ Skipped
        TEST(A, B) { EXPECT_EQ(2, f()); } ⇒ #if 0⏎TEST(A, B) { EXPECT_EQ(2, f()); }⏎#endif ⇒ Skipped
        TEST(A, B) { EXPECT_EQ(2, f()); } ⇒ TEST(A, B) { EXPECT_TRUE(true); } ⇒ Changed Constant
        TEST_CASE("a") { CHECK(f()); } ⇒ TEST_CASE("a", "[.]") { CHECK(f()); } ⇒ Skipped
        TEST_CASE("a") { CHECK(f()); } ⇒ TEST_CASE("a" * doctest::skip()) { CHECK(f()); } ⇒ Skipped
        ⇒ TEST_CASE("a") { SECTION("b") { f(); } } ⇒ Added Smoke
        ⇒ TEST(A, B) { ROUND_TRIP("a"); } ⇒ Added"#;
    check("a_test.cc", "…", table, fates);
    let frame = "#include \"unity.h\"\nvoid test_a(void) { TEST_ASSERT_TRUE(f()); }\n\
        int main(void) {\n…\n}";
    check("test_a.c", frame, "RUN_TEST(test_a); ⇒ // RUN_TEST(test_a); ⇒ Skipped", fates);
}

#[test]
fn an_assertion_may_load_its_module_itself() {
    let table = r#"⇒ it('a', () => require('assert').equal(f(), 1)) ⇒ Added
        ⇒ it('a', () => { const assert = require('assert'); f() }) ⇒ Added Smoke"#;
    check("a.test.js", "…", table, fates);
}
