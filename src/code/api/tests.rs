use super::*;
use crate::code::testing::{changed, edited};

fn found(change: &Change) -> String {
    assert_eq!(unread_sources(change), [] as [PathBuf; 0]);
    let breaks = api_breaks(change).into_iter().map(|it| format!("{}: {}", it.symbol, it.why));
    breaks.collect::<Vec<_>>().join("; ")
}

/// Each row is `base ⇒ head ⇒ breaks`, with `⏎` for a new line.
fn check(path: &str, header: &str, table: &str) {
    for row in table.lines() {
        let cells: Vec<_> = row.split('⇒').map(|it| it.trim().replace('⏎', "\n")).collect();
        let [base, head] = [0, 1].map(|it| format!("{header}{}", cells[it]));
        assert_eq!(edited(path, &base, &head, found), cells[2], "{row}");
    }
}

#[test]
fn python() {
    let table = "\
        def f(a): 1 ⇒ def g(a): 1 ⇒ f: removed
        def f(a): 1 ⇒ def f(a: int, b=1, *, c=2) -> int: 2 ⇒
        def f(a): 1 ⇒ def f(b): 1 ⇒ f: parameter `a` renamed to `b`
        def f(a, /): 1 ⇒ def f(b, /): 1 ⇒
        def f(a, b): 1 ⇒ def f(b, a): 1 ⇒ f: parameter `a` moved
        def f(a): 1 ⇒ def f(*, a): 1 ⇒ f: parameter `a` must now be passed by name
        def f(a): 1 ⇒ def f(a, b): 1 ⇒ f: new required parameter `b`
        def f(a=1): 1 ⇒ def f(a): 1 ⇒ f: parameter `a` is now required
        def f(a=1): 1 ⇒ def f(a=2): 1 ⇒ f: default of `a` changed from `1` to `2`
        def f(a='x'): 1 ⇒ def f(⏎ a=\"x\",⏎): 1 ⇒
        def f(): 1 ⇒ async def f(): 1 ⇒ f: now async
        import os⏎def _f(): 1 ⇒ ⇒
        __all__ = []⏎def f(): 1 ⇒ __all__ = [] ⇒
        def f(a): 1 ⇒ def g(a): 1⏎f = g ⇒
        class A:⏎ def f(self): 1 ⇒ class B:⏎ def f(self): 1⏎class A(B): pass ⇒
        class A:⏎ def __init__(self): self.x = 1 ⇒ class A:⏎ def __init__(self): 1 ⇒ A.x: removed
        @dataclass⏎class A:⏎ x: int ⇒ @dataclass⏎class A:⏎ x: int⏎ y: int ⇒ A.__init__: new required parameter `y`";
    check("p/a.py", "", table);
}

#[test]
fn rust() {
    let table = "\
        pub fn f(a: u8) {} ⇒ pub fn f(mut b: u8) {} ⇒
        pub fn f(a: u8) {} ⇒ pub fn f(a: u16) {} ⇒ f: type of `a` changed from `u8` to `u16`
        pub fn f(a: &str) {} ⇒ pub fn f(a: impl AsRef<str>) {} ⇒
        pub fn f() {} ⇒ pub fn f() -> u8 { 1 } ⇒ f: return type changed from `()` to `u8`
        pub fn f() {} ⇒ pub(crate) fn f() {} ⇒ f: no longer public
        pub(crate) fn f() {} mod m { pub fn g() {} } ⇒ ⇒
        mod m { pub fn f() {} } pub use m::*; ⇒ mod m {} pub use m::*; ⇒ m.f: removed
        pub enum E { A, B } ⇒ pub enum E { A, C } ⇒ E.B: removed
        pub struct S { pub a: u8, b: u8 } ⇒ pub struct S {} ⇒ S.a: removed
        #[derive(Clone)] pub struct S; ⇒ pub struct S; ⇒ S.impl Clone: removed
        pub struct S; impl S { pub fn n() -> S { S } } ⇒ pub struct S; impl S { pub fn n() -> Self { S } } ⇒
        pub trait T {} ⇒ pub trait T { fn a(); fn b() {} } ⇒ T.a: newly required
        pub trait T: Sealed {} ⇒ pub trait T: Sealed { fn a(); } ⇒
        pub fn f(a: u8) {} ⇒ type A = u8; pub fn f(a: A) {} ⇒
        pub struct S; ⇒ make! { pub struct S; } ⇒
        #[cfg(test)] pub fn f() {} ⇒ ⇒";
    check("src/lib.rs", "", table);
    check("src/main.rs", "", "pub fn f() {} ⇒ ⇒");
}

#[test]
fn javascript() {
    let table = "\
        function f() {} ⇒ ⇒
        export const f = (a) => 1 ⇒ export function f(b, c = 1) {} ⇒
        function f(a) {}⏎module.exports = { f } ⇒ function f(a, b) {}⏎module.exports = { f } ⇒ f: new required parameter `b`
        exports.f = function (a) {} ⇒ exports.f = function (a, b) { b = b || {} } ⇒
        function f() {}⏎exports.f = f ⇒ function f() {} ⇒ f: no longer public
        export default class A { f() {} #g() {} } ⇒ export default class A {} ⇒ A.f: removed";
    check("a.js", "", table);
    let table = "\
        export function f(a: string) {} ⇒ export function f(a: string | number, b?: 1) {} ⇒
        export function f(a: string) {} ⇒ export function f(a: number) {} ⇒ f: type of `a` changed from `string` to `number`
        export interface I { a: 1; b(): void } ⇒ export type I = { b: () => void } ⇒ I.a: removed
        export class A { constructor() {} } ⇒ export class A {} ⇒
        export function f(a: 1 | 2) {} ⇒ type A = 1 | 2; export function f(a: A) {} ⇒
        export type * from 'a' ⇒ export type * from 'a'⏎interface I {⏎ <A>(): A⏎ <B>(): B⏎} ⇒
        export enum E { A, B = 2 } ⇒ export enum E { A } ⇒ E.B: removed
        export class A { private x = 1; y = 1 } ⇒ export class A {} ⇒ A.y: removed";
    check("a.ts", "", table);
}

#[test]
fn go() {
    let table = "\
        func F(a, b int) (n int) {} ⇒ func F(x int, y int, o ...O) int {} ⇒
        func F(a []string) {} ⇒ type S = string⏎func F(a []S) {} ⇒
        func F() int {} ⇒ func F() (int, error) {} ⇒ F: return type changed from `(int)` to `(int, error)`
        type T struct{ A, b int }⏎func (t *T) M() {} ⇒ type T struct{} ⇒ T.A: removed; T.M: removed
        const (⏎A = iota⏎B⏎) ⇒ const A = 0 ⇒ B: removed
        type I interface{} ⇒ type I interface{ M() } ⇒ I.M: newly required";
    check("a/a.go", "package a\n", table);
    check("internal/a.go", "package a\n", "func F() {} ⇒ ⇒");
    check("a.go", "package main\n", "func F() {} ⇒ ⇒");
}

#[test]
fn a_name_is_followed_to_where_it_moved() {
    for (base, head, expected) in [
        ("@p/a.py\ndef f(a): 1", "@p/a.py\nfrom ._b import f\n@p/_b.py\ndef f(a): 1", ""),
        (
            "@p/a.py\ndef f(a): 1",
            "@p/a/__init__.py\nfrom .b import *\n@p/a/b.py\ndef f(): 1",
            "f: parameter `a` removed",
        ),
        (
            "@p/__init__.py\nfrom ._a import f\n@p/_a.py\ndef f(a): 1\ndef g(): 1",
            "@p/__init__.py\nfrom ._a import f\n@p/_a.py\ndef f(): 1",
            "f: parameter `a` removed",
        ),
        (
            "@src/lib.rs\npub struct S; impl S { pub fn f() {} pub fn g() {} }",
            "@src/lib.rs\nmod a; mod b; pub use crate::a::{S};\n@src/a.rs\npub struct S;\n@src/b/mod.rs\nimpl S { pub fn f() {} }",
            "S.g: removed",
        ),
        (
            "@a.ts\nexport function f() {}",
            "@a.ts\nexport * from './b.js'\n@b.ts\nexport * from './a'\nexport function f() {}",
            "",
        ),
        ("@a.go\npackage a\nfunc F() {}", "@b.go\npackage a\nfunc F() {}", ""),
    ] {
        assert_eq!(changed(base, head, found), expected, "{head}");
    }
}

#[test]
fn what_cannot_be_read_is_said_so() {
    let deep = format!("x = {}{}", "[".repeat(50_000), "]".repeat(50_000));
    for (path, head) in
        [("a.lua", "b"), ("a.py", "def f(é"), ("a.js", &deep), ("a.py", &"#\n".repeat(600_000))]
    {
        let (unread, breaks) =
            edited(path, "a = 1", head, |it| (unread_sources(it), api_breaks(it)));
        assert_eq!((unread, breaks), (vec![path.into()], vec![]));
    }
}
