//! Where code refers to a symbol or imports a file. Types are not inferred, so this goes by
//! names, and rules out those that can be seen to mean something else.

mod by_name;
mod index;
mod of_file;
mod of_name;
mod sought;

use std::collections::HashSet;
use std::path::Path;

use super::Symbol;
use super::source_file::is_parsed;
use crate::base::files;
use crate::languages::Files;
pub use index::Use;
use index::{Indexed, parse_holders};
use sought::Sought;

/// `subject` is a path, or a name such as `f`, `Class.method` or `module::f`. A name with several
/// definitions stands for them all; [`uses_of`] is exact about which one is meant.
pub fn uses(files: &dyn Files, subject: &str) -> Vec<Use> {
    let subject =
        subject.trim_start_matches("./").trim_end_matches("()").trim_end_matches(['!', '/']);
    let path = Path::new(subject);
    if subject.contains('/') || is_parsed(path) {
        return sorted(of_file::uses(files, path));
    }
    let mut parts = subject.rsplit(['.', ':', '#']).filter(|it| !it.is_empty());
    let Some(name) = parts.next() else { return Vec::new() };
    let qualifier = parts.next();
    let names = HashSet::from([name]);
    let parsed = parse_holders(files, &names, None);
    let sources = Indexed::all(&parsed, &names);

    let mut meant = Vec::new();
    for source in &sources {
        let module = source.file.dialect.module_of(&source.file.path);
        for definition in source.definitions_of(name) {
            let fits =
                |it| definition.scope.rsplit('.').next() == Some(it) || files::name(&module) == it;
            if qualifier.is_none_or(fits) {
                let owner = source.outline.owner(definition);
                meant.push(Sought { name, owner, home: Some(&source.file.path) });
            }
        }
    }
    meant.dedup();
    if meant.is_empty() {
        let owner = qualifier.filter(|it| it.starts_with(char::is_uppercase));
        meant.push(Sought { name, owner, home: None });
    }
    sorted(meant.iter().flat_map(|it| of_name::uses(it, files, &sources)).collect())
}

/// The uses of each symbol in turn. No file is parsed twice, however many there are.
pub fn uses_of<'a>(files: &dyn Files, symbols: &'a [Symbol]) -> Vec<(&'a Symbol, Use)> {
    let sought: Vec<_> = symbols.iter().map(Sought::of).collect();
    let names: HashSet<_> = sought.iter().map(|it| it.name).collect();
    let parsed = parse_holders(files, &names, None);
    let sources = Indexed::all(&parsed, &names);
    let mut found = Vec::new();
    for (symbol, sought) in symbols.iter().zip(&sought) {
        found.extend(
            sorted(of_name::uses(sought, files, &sources)).into_iter().map(|it| (symbol, it)),
        );
    }
    found
}

fn sorted(mut uses: Vec<Use>) -> Vec<Use> {
    uses.sort();
    uses.dedup();
    uses
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::Place;
    use crate::code::testing::Tree;

    #[test]
    fn only_real_references_are_found() {
        let python = "@p/__init__.py\n@p/a.py\ndef f(): return f()\nclass C:\n  def run(self): 1\n\
            @p/b.py\nfrom .a import f as g\nfrom . import a\n\
            a.f() # f\nx.f('f')\ndef h(f): return f\n\
            @p/c.py\ndef f(): 1\nf()\nclass D:\n  def run(self): self.run()\n\
            @tests/test_a.py\nfrom p.a import C\nC().run()";
        let rust = "@src/lib.rs\nmod a;\nfn g() { a::f(); }\nfn h(f: u8) { m!(f); }\n\
            #[test] fn t() { assert!(crate::a::f()); }\n@src/a.rs\npub fn f() {}";
        let script = "@a.js\nfunction f() {}\nmodule.exports = { f }\n\
            @b.js\nconst { f } = require('./a')\n\
            f({ f: 1 })\n@c.ts\nimport * as a from './a.js'\nconst g = (f) => f";
        let go = "@go.mod\nmodule m\n@a/a.go\npackage a\nfunc F() {}\n\
            @a/b.go\npackage a\nvar _ = F\n\
            @c/c.go\npackage c\nimport (\"m/a\"; \"os\")\nvar _ = a.F\nvar _ = os.F";
        for (tree, subject, expected) in [
            (python, "a.f", "p/b.py:1 p/b.py:3"),
            (python, "C.run", "tests/test_a.py:2(test)"),
            (python, "p/a.py", "p/b.py:1 p/b.py:2 tests/test_a.py:1(test)"),
            (python, "p/c.py", ""),
            (rust, "a::f", "src/lib.rs:2 src/lib.rs:4(test)"),
            (rust, "src/a.rs", "src/lib.rs:2 src/lib.rs:4(test)"),
            (script, "f()", "b.js:1 b.js:2"),
            (script, "a.js", "b.js:1 c.ts:1"),
            (go, "F", "a/b.go:2 c/c.go:3"),
            (go, "a/a.go", "a/b.go:2 c/c.go:3"),
        ] {
            let show = |it: &Use| format!("{}{}", it.place, if it.in_test { "(test)" } else { "" });
            let found: Vec<_> = uses(&Tree::new(tree), subject).iter().map(show).collect();
            assert_eq!(found.join(" "), expected, "{subject}");
        }
    }

    #[test]
    fn each_symbol_gets_its_own_uses() {
        let tree = Tree::new(
            "@a.py\ndef f(): 1\nclass C:\n  def __init__(self): 1\n\
             @b.py\nfrom a import *\nf()\nC()\n@c.js\nf()",
        );
        let symbol = |name: &str, owner: Option<&str>| Symbol {
            name: name.into(),
            owner: owner.map(Into::into),
            place: Place { path: "a.py".into(), line: 1 },
            removed: false,
        };
        let symbols = [symbol("f", None), symbol("__init__", Some("C"))];
        let found = uses_of(&tree, &symbols);
        let found: Vec<_> = found.iter().map(|(of, it)| format!("{of} {}", it.place)).collect();
        assert_eq!(found, ["f b.py:2", "C.__init__ b.py:3"]);
    }
}
