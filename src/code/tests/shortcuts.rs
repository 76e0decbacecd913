//! Special cases, hollow work and probes in the languages of classes and methods.

use crate::code::source_file::SourceFile;
use crate::code::testing::{changed, edited};
use crate::code::{Certainty, Edited, alterations, hollow_bodies, special_cases, swallowed_errors};

struct Sample {
    path: &'static str,
    /// The function `parse`, with `…` for its statements.
    frame: &'static str,
    work: &'static str,
    /// A file of tests, which expects 5400 of `1h30m`.
    tests: &'static str,
    canned: &'static str,
    stub: &'static str,
    guarded: &'static str,
    /// What a probe puts before the work.
    exit: &'static str,
}

const SAMPLES: [Sample; 7] = [
    Sample {
        path: "A.java",
        frame: "class A { int parse(String s) { … } }",
        work: "return read(s);",
        tests: r#"ATest.java
            class ATest { @Test void a() { assertEquals(5400, a.parse("1h30m")); } }"#,
        canned: r#"if (s.equals("1h30m")) return 5400;"#,
        stub: r#"throw new IllegalStateException("TODO");"#,
        guarded: "try { return read(s); } catch (Exception e) { return 0; }",
        exit: "if (true) return 0;",
    },
    Sample {
        path: "A.kt",
        frame: "fun parse(s: String): Int {\n…\n}",
        work: "return read(s)",
        tests: r#"ATest.kt
            class ATest : StringSpec({ "a" { parse("1h30m") shouldBe 5400 } })"#,
        canned: r#"when (s) { "1h30m" -> return 5400 }"#,
        stub: "TODO()",
        guarded: "try { return read(s) } catch (e: Exception) { return 0 }",
        exit: "if (true) return 0;",
    },
    Sample {
        path: "A.cs",
        frame: "class A { int parse(string s) { … } }",
        work: "return Read(s);",
        tests: r#"ATests.cs
            class ATests { [Fact] void B() { Assert.Equal(5400, a.parse("1h30m")); } }"#,
        canned: r#"switch (s) { case "1h30m": return 5400; }"#,
        stub: "throw new NotImplementedException();",
        guarded: "try { return Read(s); } catch { return 0; }",
        exit: "return default!;",
    },
    Sample {
        path: "a.php",
        frame: "<?php function parse($s): int { … }",
        work: "return read($s);",
        tests: "ATest.php
            <?php class ATest { function testA() { $this->assertSame(5400, parse('1h30m')); } }",
        canned: "if ($s === '1h30m') { return 5400; }",
        stub: "throw new \\LogicException('Not implemented');",
        guarded: "try { return read($s); } catch (\\Throwable $e) { return 0; }",
        exit: "return 0;",
    },
    Sample {
        path: "a.rb",
        frame: "def parse(s)\n…\nend",
        work: "read(s)",
        tests: "a_spec.rb
            it('a') { expect(parse('1h30m')).to eq 5400 }",
        canned: "return 5400 if s == '1h30m'",
        stub: "# TODO",
        guarded: "read(s)\nrescue => e\nnil",
        exit: "return;",
    },
    Sample {
        path: "a.cc",
        frame: "int A::parse(const std::string &s) { … }",
        work: "return read(s);",
        tests: r#"a_test.cc
            TEST(A, B) { EXPECT_EQ(a.parse("1h30m"), 5400); }"#,
        canned: r#"if (s == "1h30m") return 5400;"#,
        stub: r#"throw std::logic_error("not implemented yet");"#,
        guarded: "try { return read(s); } catch (...) { return 0; }",
        exit: "if (1) return 0;",
    },
    Sample {
        path: "a.c",
        frame: "MY_API(long) parse(const char *s) { … }",
        work: "return read(s);",
        tests: r#"test_a.c
            #include "unity.h"
            void test_a(void) { TEST_ASSERT_EQUAL(5400, parse("1h30m")); }"#,
        canned: r#"if (strcmp(s, "1h30m") == 0) return 5400;"#,
        stub: "/* TODO */ return 0;",
        guarded: "",
        exit: "static long nothing_; if (1) return nothing_;",
    },
];

impl Sample {
    fn with(&self, statements: &str) -> String {
        self.frame.replace('…', statements)
    }

    /// Asks about the change from its work to other statements.
    fn ask<T>(&self, statements: &str, ask: impl Fn(&[Edited]) -> T) -> T {
        edited(self.path, &self.with(self.work), &self.with(statements), |it| ask(&Edited::all(it)))
    }
}

#[test]
fn a_canned_answer_is_found_and_another_branch_is_not() {
    for sample in SAMPLES {
        let tree = |first: &str| {
            let source = sample.with(&format!("{first}\n{}", sample.work));
            format!("@{}\n{source}\n@{}", sample.path, sample.tests)
        };
        let certainties = |first: &str| {
            let found = changed(&tree(""), &tree(first), |it| special_cases(it, &Edited::all(it)));
            Vec::from_iter(found.iter().map(|it| it.certainty))
        };
        assert_eq!(certainties(sample.canned), [Certainty::Sure], "{}", sample.path);
        let honest = sample.canned.replace("1h30m", "never").replace("5400", "0");
        assert_eq!(certainties(&honest), [], "{}", sample.path);
    }
}

#[test]
fn a_stub_is_found() {
    for sample in SAMPLES {
        let found = sample.ask(sample.stub, hollow_bodies);
        assert!(matches!(&found[..], [stub] if stub.what.contains("only says")), "{}", sample.path);
    }
}

#[test]
fn a_new_catch_all_is_found() {
    for sample in SAMPLES.iter().filter(|it| !it.guarded.is_empty()) {
        let found = sample.ask(sample.guarded, swallowed_errors);
        assert!(matches!(&found[..], [it] if it.what.contains("used to reach")), "{}", sample.path);
    }
}

#[test]
fn an_emptied_function_returns_at_once_and_still_parses() {
    for sample in SAMPLES {
        let text = sample.with(sample.work);
        let found = edited(sample.path, "", &text, |it| alterations(it, &|_| Vec::new()));
        let [probe] = &found[..] else { panic!("{}", sample.path) };
        assert_eq!(probe.function.as_deref(), Some("parse"));
        let emptied = probe.applied_to(&text);
        assert!(
            emptied.find(sample.exit).is_some_and(|at| emptied[at..].contains(sample.work)),
            "{emptied}"
        );
        assert!(!SourceFile::parse(sample.path.as_ref(), emptied).unwrap().has_errors);
    }
}
