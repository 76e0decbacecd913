//! Every reader, on files that are damaged or deeply nested.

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
        ("a.go", "package a\nvar A ", "struct{ A ", "}"),
    ] {
        let nested = |depth, core| {
            format!("{start}{}{core}{}", opening.repeat(depth), closing.repeat(depth))
        };
        let core = if opening.starts_with("pub") { "pub fn f() {}" } else { "x" };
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
