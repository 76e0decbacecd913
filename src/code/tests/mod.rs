//! Every reader, on files that are damaged or deeply nested.

mod frameworks;
mod interfaces;
mod shortcuts;

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::testing::edited;
use super::*;

const SAMPLES: &[(&str, &str)] = &[
    (
        "p/a.py",
        "from .b import g\n@d\nclass A(B):\n def f(self, a='é', *r):\n  if a == 10: return 55",
    ),
    ("test_a.py", "import pytest\ndef test_a():\n try: assert f(1) == 'é'\n except E: pass"),
    (
        "src/lib.rs",
        "use a::{b, c::*};\npub fn f<T>(a: &T) -> u8 { g('é') }\n#[test]\nfn t() { assert!(f()); }",
    ),
    ("a.ts", "import * as b from './b'\nexport class A<T> extends B { f(a?: T): 'é' | 1 {} }"),
    ("a.test.js", "const { f } = require('./a')\nit.each([1])('é', () => expect(f()).toBe(1))"),
    ("a.go", "package a\nimport \"m/b\"\ntype I interface{ M() }\nfunc (t *T) f(a ...int) {}"),
    ("A.java", "package a;\npublic class A extends B { public int f(int a) { return g('é'); } }"),
    (
        "ATest.java",
        "class ATest { @Test void t() { try { assertEquals(1, f()); } catch (E e) {} } }",
    ),
    (
        "A.kt",
        "class A(val b: Int) : B({ \"é\" { f(1) shouldBe 2 } }) { fun f(a: Int = 1) = a to 1\n}",
    ),
    ("A.cs", "namespace N;\npublic class A { public int F(params int[] a) => G<int>(n: 'é'); }"),
    ("a.php", "<?php class A { use T; function f($a = 1) { return $this->g(['é' => $a]); } }"),
    (
        "a.rb",
        "require 'b'\nclass A < B\n attr_reader :a\n private def f(a) g('é')\nrescue\nend\nend",
    ),
    ("a_spec.rb", "describe A, '#f' do\n it('é', :skip) { expect(f(1)).to eq 2 }\nend"),
    ("a.h", "#if A\nclass API_X A { API_T(int) f(int (*g)()) const NO_X; };\n#endif /* é */"),
    ("a_test.cc", "TEST(A, B) { EXPECT_EQ(f('é'), R\"x(a)x\"); SECTION(\"a\") { g(); } }"),
    (
        "Cargo.toml",
        "[lib]\ntest = false\n[[bin]]\nname = 'é'\n[dependencies]\na = { package = 'b' }",
    ),
    ("pyproject.toml", "[project]\ndependencies = ['a[é]>1']\n[tool.pytest]\nx = 1"),
    ("package.json", r#"{"scripts": {"test": "é"}, "dependencies": {"a": "npm:@b/c@1"}}"#),
    ("setup.cfg", "[options]\ninstall_requires =\n  a>=1\n[tool:pytest]\nx = é"),
    ("requirements.txt", "a==1 # é\n-e git+https://h/b@v1#egg=b"),
    ("go.mod", "module m\nrequire (\n a/b/v2 v2 // é\n)"),
];
const SCRAPS: &[&str] = &[
    "", "\n", "\r\n", " ", "(", ")", "[", "]", "{", "}", "<", ",", ".", ":", "=", "'", "\"", "`",
    "#", "/*", "\\", "@", "é", "f",
];

/// Holds what `ask` says of each row against its last cell. A row is `base ⇒ head ⇒ answer`, with
/// `⏎` for a new line, and its first two cells take the place of `…` in the frame.
fn check(path: &str, frame: &str, table: &str, ask: impl Fn(&Change) -> Vec<String>) {
    let mut wrong = Vec::new();
    for row in table.lines() {
        let cells: Vec<_> = row.split('⇒').map(|it| it.trim().replace('⏎', "\n")).collect();
        let [base, head] = [0, 1].map(|it| frame.replace('…', &cells[it]));
        let answer = edited(path, &base, &head, &ask).join("; ");
        if answer != cells[2] {
            wrong.push(format!("{}\n  gave {answer}", row.trim()));
        }
    }
    assert!(wrong.is_empty(), "{path}\n{}", wrong.join("\n"));
}

/// How many things the readers find between them.
fn findings(path: &str, base: &str, head: &str) -> usize {
    let path_given = Path::new(path);
    let mixed = with_test_parts(path_given, head, base).into_iter().count();
    edited(path, base, head, |change| {
        let symbols = changed_symbols(change);
        let (edited, tests) = (Edited::all(change), test_changes(change));
        mixed
            + symbols.len()
            + uses_of(change.head, &symbols).len()
            + uses(change.head, "f").len()
            + uses(change.head, "b.py").len()
            + imported_by(change.head, path_given).len()
            + api_breaks(change).len()
            + tests.len()
            + special_cases(change, &edited).len()
            + hollow_bodies(&edited).len()
            + swallowed_errors(&edited).len()
            + hollow_tests(change, &tests).born_skipped.len()
            + manifest::added_dependencies(change).len()
    })
}

#[test]
fn nesting_is_read_up_to_the_limit_and_no_further() {
    for (path, start, opening, closing) in [
        ("a.py", "def f(): return ", "[", "]"),
        ("src/lib.rs", "", "pub mod a {", "}"),
        ("a.ts", "export const a = ", "{a:", "}"),
        ("A.java", "", "public class A {", "}"),
        ("a.go", "package a\nvar A ", "struct{ A ", "}"),
    ] {
        let nested = |depth, core| {
            format!("{start}{}{core}{}", opening.repeat(depth), closing.repeat(depth))
        };
        let core = match path {
            "src/lib.rs" => "pub fn f() {}",
            "A.java" => "",
            _ => "x",
        };
        let (deep, too_deep) = (nested(120, core), nested(5_000, core));
        assert!(findings(path, &deep, "") > 0, "{path}");
        assert_eq!(edited(path, &deep, &too_deep, unread_sources), [Path::new(path)]);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_damaged_file_is_read_without_a_panic_and_equals_itself(
        (path, whole) in select(SAMPLES),
        damage in prop::collection::vec((any::<Index>(), 0..6_usize, select(SCRAPS)), 1..4),
    ) {
        let mut text = whole.to_owned();
        for (place, length, scrap) in damage {
            let start = text.floor_char_boundary(place.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), scrap);
        }
        findings(path, whole, &text);
        let lengthened = format!("{text}\n");
        prop_assert_eq!(edited(path, &text, &lengthened, manifest::added_dependencies), vec![]);
        prop_assert_eq!(with_test_parts(Path::new(path), &text, &text), None);
    }
}
