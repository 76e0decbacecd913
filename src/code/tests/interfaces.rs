//! Interfaces and their uses, where a name needs no import. A `?` marks what is in doubt.

use std::path::Path;

use super::check;
use crate::code::testing::{Tree, changed};
use crate::code::{Change, api_breaks, imported_by, only_comments_changed, unread_sources, uses};

fn breaks(change: &Change) -> Vec<String> {
    let unread = unread_sources(change).into_iter().map(|it| format!("{} unread", it.display()));
    let breaks = api_breaks(change).into_iter();
    let doubt = |is_sure| if is_sure { "" } else { "?" };
    unread
        .chain(breaks.map(|it| format!("{}: {}{}", it.symbol, it.why, doubt(it.is_sure))))
        .collect()
}

#[test]
fn java() {
    let table = "\
        public int f() {} ⇒ ⇒ a.A.f: removed
        public int f() {} ⇒ int f() {} ⇒ a.A.f: no longer public
        int f() {} private int g; @Override public void run() {} ⇒ ⇒
        public void f(int a) {} ⇒ public void f(int b) {} public void f(int a, int b) {} ⇒
        public void f(int a) {} ⇒ public void f(int a, int b) {} ⇒ a.A.f: new required parameter `b`
        public void f(int a) {} ⇒ public void f(int a, int... b) {} ⇒
        public int f() {} ⇒ public String f() {} ⇒ a.A.f: a type changed from `int` to `String`
        public void f(List a) {} ⇒ public void f(Collection a) {} ⇒ a.A.f: type of `a` changed from `List` to `Collection`?
        public static int x, y; ⇒ public int x; public static int y; ⇒ a.A.x: no longer static
        public enum E { X, Y } ⇒ public enum E { X } ⇒ a.A.E.Y: removed
        public interface I {} ⇒ public interface I { void f(); default void g() {} } ⇒ a.A.I.f: newly required
        public class B { public int x; } ⇒ ⇒ a.A.B: removed
        public int getX() {} ⇒ @Getter int x; ⇒ a.A.getX: removed?";
    check("A.java", "package a; public class A { … }", table, breaks);
}

#[test]
fn kotlin() {
    let table = "\
        fun f(a: Int) {} ⇒ fun f(a: Int, b: Int = 1) {} ⇒
        fun f(a: Int) {} ⇒ internal fun f(a: Int) {} ⇒ f: no longer public
        fun f(a: Int) {} ⇒ fun f(b: Int) {} ⇒ f: parameter `a` renamed to `b`?
        fun f(a: Int = 1) {} ⇒ fun f(a: Int = 2) {} ⇒ f: default of `a` changed from `1` to `2`
        class A(val x: Int) ⇒ class A(x: Int) ⇒ A.x: removed
        class A(x: Int) ⇒ class A(x: Int, y: Int) ⇒ A.constructor: new required parameter `y`
        class A {⏎init { val x = 1 }⏎private companion object { val Y = 1 }⏎} ⇒ class A ⇒";
    check("A.kt", "…", table, breaks);
}

#[test]
fn c_sharp() {
    let table = "\
        public int P { get; } ⇒ internal int P { get; } ⇒ N.A.P: no longer public
        public void F(int a) {} ⇒ public void F(int a, params int[] b) {} ⇒
        public void F(int a = 1) {} ⇒ public void F(int a) {} ⇒ N.A.F: parameter `a` is now required
        public override string ToString() => x; int y; ⇒ ⇒";
    check("A.cs", "namespace N; public class A { … }", table, breaks);
}

#[test]
fn php() {
    let table = "\
        function f($a) {} ⇒ function f(int $a, $b = []) {} ⇒
        function f($a = array()) {} ⇒ function f($a = []) {} ⇒ N.A.f: default of `a` changed from `array()` to `[]`?
        const X = 1; public $y; private $z; ⇒ ⇒ N.A.X: removed; N.A.y: removed
        /** @internal */ function f() {} ⇒ ⇒
        public $x; function __construct($x) {} ⇒ function __construct(public $x) {} ⇒
        function f() {} ⇒ function __call($a, $b) {} ⇒ N.A.f: removed?";
    check("A.php", "<?php namespace N; class A { … }", table, breaks);
}

#[test]
fn ruby() {
    let table = "\
        def f(a) end ⇒ def f(b, c = 1, d: 2, &e) end ⇒
        def f(a) end ⇒ def f(a, b:) end ⇒ M.A.f: new required parameter `b`
        def f; end ⇒ private⏎def f; end ⇒ M.A.f: no longer public
        def f; end ⇒ private def f; end ⇒ M.A.f: no longer public
        def f; end⏎private :f ⇒ ⇒
        def f; end ⇒ attr_reader :f ⇒
        def f; end ⇒ def g; end⏎alias f g ⇒
        attr_accessor :f ⇒ attr_reader :f ⇒ M.A.f=: removed
        def f; end ⇒ %i[f].each { |n| define_method(n) {} } ⇒ M.A.f: removed?
        delegate :f, to: :b ⇒ ⇒ M.A: code that may define names changed?";
    check("lib/a.rb", "module M\nclass A\n…\nend\nend", table, breaks);
}

#[test]
fn c_and_cpp() {
    let table = "\
        int f(void); ⇒ int f(int a); ⇒ f: new required parameter `a`
        API_OF(char *) f(int a); API_OF(int) g(void); ⇒ API_OF(int) g(void); ⇒ f: removed
        int CDECL f(int a); ⇒ MY_API int f(int b) MY_NOTHROW; ⇒
        typedef struct { int x; void (CDECL *y)(int); } a; ⇒ typedef struct { int x; } a; ⇒ a.y: removed
        class MY_API A { int x; public: int f(); }; ⇒ class MY_API A { int f(); }; ⇒ A.f: no longer public
        namespace n { namespace detail { int f(); } } ⇒ ⇒
        int f(); ⇒ DECLARE_GETTER(f) ⇒ f: removed?
        #define X 1 ⇒ #define X 2 ⇒";
    let frame = "#ifndef A_H\n#define A_H\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n…\n\
        #ifdef __cplusplus\n}\n#endif\n#endif";
    check("a.h", frame, table, breaks);
    check("a.c", "…", "int f(void) { return 1; } ⇒ ⇒", breaks);
}

#[test]
fn a_name_may_move_to_another_file_or_a_base() {
    let class = "@A.cs\npublic partial class A : B { public void F() {} }";
    for (base, head, expected) in [
        ("@A.cs\npublic class A {}", "@x/Other.cs\npublic class A {}", ""),
        (
            "@A.cs\nnamespace N; public class A {}",
            "@A.cs\nnamespace M; public class A {}",
            "N.A: removed",
        ),
        (class, "@A.cs\npublic class A : B {}\n@B.cs\npublic class B { public void F() {} }", ""),
        (class, "@A.cs\npublic class A : B {}\n@B.cs\npublic class B {}", "A.F: removed"),
        (class, "@A.cs\npublic class A : B {}", "A.F: removed?"),
        ("@include/a.h\nint f();\n@src/b.h\nint g();", "@include/a.h\nint f();", ""),
        (
            "@include/a.h\nint f();",
            "@include/a.h\n@src/b.h\nint f();",
            "f: moved to an internal file?",
        ),
    ] {
        assert_eq!(changed(base, head, breaks).join("; "), expected, "{head}");
    }
}

#[test]
fn a_use_is_sure_only_where_no_namesake_could_be_meant() {
    let java = "@A.java\nclass A { int size() {}\nint parseAll() { return size(); } }\n\
        @B.java\nclass B { void g(A a, int parseAll) { h(parseAll);\na.parseAll();\nlist.size(); } }\n\
        @C.kt\nfun h() = a.parseAll()";
    let ruby = "@lib/a.rb\ndef ready?; end\n@lib/b.rb\nrequire 'a'\nsend(:ready?)";
    let c = "@a.h\nint f(void);\n@a.c\nint f(void) { return 1; }\n\
        @b.c\n#define G() f()\nint g(void) { return f(); }";
    let php = "@A.php\n<?php function f() {}\n$f = 1;\nf();";
    for (tree, subject, expected) in [
        (java, "A.size", "A.java:2 B.java:3?"),
        (java, "parseAll", "B.java:2 C.kt:1?"),
        (java, "A.java", "B.java:1"),
        (ruby, "ready?", "lib/b.rb:2?"),
        (ruby, "lib/a.rb", "lib/b.rb:1 lib/b.rb:2?"),
        (c, "f", "b.c:1? b.c:2"),
        (php, "f", "A.php:3"),
    ] {
        let found = uses(&Tree::new(tree), subject).into_iter();
        let found = found.map(|it| format!("{}{}", it.place, if it.is_sure { "" } else { "?" }));
        assert_eq!(Vec::from_iter(found).join(" "), expected, "{subject}");
    }
}

#[test]
fn a_file_loads_what_it_includes_or_names() {
    let tree = Tree::new(
        "@Test.java\n@main/p/A.java\n@main/p/B.java\n@test/p/ATest.java\npackage p; class ATest { @Test A a; }\n\
        @include/x/a.h\n@src/b.c\n#include <x/a.h>\n#include <stdio.h>",
    );
    for (path, expected) in [("test/p/ATest.java", "main/p/A.java"), ("src/b.c", "include/x/a.h")] {
        let mut loaded = imported_by(&tree, Path::new(path));
        loaded.retain(|it| it != Path::new(path));
        assert_eq!(loaded, [Path::new(expected)]);
    }
}

#[test]
fn what_the_parser_does_not_see_is_still_code() {
    let only_comments = |change: &Change| {
        Vec::from_iter(only_comments_changed(change, &change.paths[0]).map(|it| it.to_string()))
    };
    let table = "MY_API int f(); ⇒ OLD_API int f(); ⇒ false
        MY_API int f(); ⇒ /* So. */ MY_API⏎int f(); ⇒ true";
    check("a.h", "…", table, only_comments);
    check("a.kt", "val a = …", "'x' ⇒ 'y' ⇒ false\n1 ⇒ 1 // So. ⇒ true", only_comments);
    check("a.rb", "…\na", "# So. ⇒ # frozen_string_literal: true ⇒ false", only_comments);
}
