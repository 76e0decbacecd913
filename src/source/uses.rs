//! Where code refers to a symbol or imports a file. Types are not inferred, so this goes by
//! names, and rules out those that can be seen to mean something else.

use std::path::{Path, PathBuf};

use super::language::Mention;
use super::outline::{Binding, EVERYTHING, Import, Outline};
use super::syntax::{Node, Syntax};
use super::{Files, Language, Place, Role, Symbol, file_name, role};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    pub place: Place,
    pub in_test: bool,
}

/// `subject` is a path, or a name such as `f`, `Class.method` or `module::f`. A name with several
/// definitions stands for them all; [`uses_of`] is exact about which one is meant.
pub fn uses(files: &dyn Files, subject: &str) -> Vec<Use> {
    let subject =
        subject.trim_start_matches("./").trim_end_matches("()").trim_end_matches(['!', '/']);
    let path = Path::new(subject);
    if subject.contains('/') || Language::of(path).is_some() {
        return tidy(uses_of_path(files, path));
    }
    let mut parts = subject.rsplit(['.', ':', '#']).filter(|it| !it.is_empty());
    let Some(name) = parts.next() else { return Vec::new() };
    let qualifier = parts.next();
    let sources = holding(files, name, None);

    let mut symbols = Vec::new();
    for Source { file, outline } in &sources {
        for definition in outline.definitions().filter(|it| it.name == name) {
            let module = file.dialect.module_of(&file.path);
            let fits =
                |it| definition.scope.rsplit('.').next() == Some(it) || file_name(&module) == it;
            if qualifier.is_none_or(fits) {
                symbols.push((outline.owner(definition), Some(file.path.as_path())));
            }
        }
    }
    if symbols.is_empty() {
        symbols.push((qualifier.filter(|it| it.starts_with(char::is_uppercase)), None));
    }
    let search = |(owner, home)| Search { files, sources: &sources, name, owner, home }.run();
    tidy(symbols.into_iter().flat_map(search).collect())
}

pub fn uses_of(files: &dyn Files, symbol: &Symbol) -> Vec<Use> {
    let Symbol { name, owner, place, .. } = symbol;
    let (name, owner) = match (name.as_str(), owner.as_deref()) {
        // A constructor is called by the name of its class.
        ("__init__" | "constructor", Some(class)) => (class, None),
        other => other,
    };
    let sources = holding(files, name, Language::of(&place.path));
    tidy(Search { files, sources: &sources, name, owner, home: Some(&place.path) }.run())
}

struct Source {
    file: Syntax,
    outline: Outline,
}

fn same_family(path: &Path, language: Option<Language>) -> bool {
    Language::of(path).is_some_and(|it| language.is_none_or(|other| it.family() == other.family()))
}

fn holding(files: &dyn Files, word: &str, language: Option<Language>) -> Vec<Source> {
    let parse = |path: &PathBuf| {
        let file = Syntax::parse(path, files.read(path).filter(|text| text.contains(word))?)?;
        Some(Source { outline: file.outline(), file })
    };
    files.paths().iter().filter(|path| same_family(path, language)).filter_map(parse).collect()
}

fn tidy(mut uses: Vec<Use>) -> Vec<Use> {
    uses.sort();
    uses.dedup();
    uses
}

fn use_at(node: Node) -> Use {
    let in_test = matches!(role(&node.file.path), Role::Test | Role::Harness)
        || node.file.dialect.is_test_code(node);
    Use { place: node.place(), in_test }
}

/// Every module that an import may pass through.
fn route(files: &dyn Files, file: &Syntax, import: &Import) -> Vec<PathBuf> {
    let mut modules = match import.module.as_str() {
        "" => vec![file.dialect.module_of(&file.path)],
        name => file.dialect.candidates(files, &file.path, name),
    };
    for mut module in modules.clone() {
        for name in &import.path {
            module.push(name);
            modules.push(module.clone());
        }
    }
    modules
}

fn uses_of_path(files: &dyn Files, path: &Path) -> Vec<Use> {
    // People often give only the end of a path.
    let completed =
        files.paths().iter().find(|it| it.ends_with(path)).filter(|_| !files.holds(path));
    let path = completed.map_or(path, PathBuf::as_path);
    let language = Language::of(path);
    if language == Some(Language::Go) {
        return uses_of_contents(files, path);
    }
    let module = language.map_or(path.to_owned(), |it| it.dialect().module_of(path));
    let name = file_name(&module);
    // In JavaScript alone, importing from a folder does not load the folder's own module.
    let is_exact = language.is_some_and(|it| it.family() == Language::JavaScript);
    let is_reached = |it: &PathBuf| if is_exact { *it == module } else { it.starts_with(&module) };
    let mut found = Vec::new();
    for Source { file, outline } in &holding(files, name, language) {
        if file.path.starts_with(path) {
            continue;
        }
        for (binding, import) in outline.imports().filter(|(it, _)| it.code.is_none()) {
            let leads_there = route(files, file, import).iter().any(is_reached);
            let is_inherited = import.module.is_empty() && language != Some(Language::Rust);
            // Rust's `mod name;` only makes the file part of its crate.
            let node =
                file.root().descendants().find(|it| leads_there && it.bytes() == binding.bytes);
            found.extend(node.filter(|it| !is_inherited && it.kind() != "mod_item").map(use_at));
        }
        // Rust needs no import to write `name::item`.
        let is_path = |it: &Node| it.text() == name && it.token_after() == "::";
        let is_ours = |it: &Node| match qualifier(*it) {
            Some((_, parent)) => {
                matches!(parent, "crate" | "super" | "self") || module.iter().any(|it| it == parent)
            }
            None => !outline.imports().any(|(it, import)| {
                it.name == name && file.dialect.is_external(files, &file.path, import)
            }),
        };
        found.extend(file.root().tokens().filter(is_path).filter(is_ours).map(use_at));
    }
    found
}

/// A Go file is never imported: what matters is who uses its declarations.
fn uses_of_contents(files: &dyn Files, path: &Path) -> Vec<Use> {
    let outline = Syntax::read(files, path).map(|file| file.outline()).unwrap_or_default();
    let uses = outline.definitions().filter(|it| it.scope.is_empty()).flat_map(|it| {
        let sources = holding(files, &it.name, Language::of(path));
        Search { files, sources: &sources, name: &it.name, owner: None, home: Some(path) }.run()
    });
    uses.filter(|it| it.place.path != path).collect()
}

/// The separator and the token before it, in `a.name` and `a::name`.
fn qualifier(node: Node<'_>) -> Option<(&str, &str)> {
    let mut before = node.tokens_before().map(Node::text);
    let separator = before.next().filter(|it| matches!(*it, "." | "?." | "::"))?;
    Some((separator, before.next()?))
        .filter(|_| node.parent().is_none_or(|it| it.position().0 != "relative_import"))
}

struct Search<'a> {
    files: &'a dyn Files,
    /// The files that hold the name.
    sources: &'a [Source],
    name: &'a str,
    owner: Option<&'a str>,
    /// The file that defines it, or did.
    home: Option<&'a Path>,
}

impl Search<'_> {
    fn run(&self) -> Vec<Use> {
        let language = self.home.and_then(Language::of);
        let rivals: Vec<_> = self
            .sources
            .iter()
            .filter(|it| self.namesakes(it).any(|definition| !self.is_sought(it, definition)))
            .collect();
        let mut found = Vec::new();
        for source in self.sources.iter().filter(|it| same_family(&it.file.path, language)) {
            let own: Vec<_> =
                self.namesakes(source).filter(|it| self.is_sought(source, it)).collect();
            let mentions = source
                .file
                .root()
                .descendants()
                .filter(|it| it.text() == self.name && it.is_identifier());
            let outside = mentions
                .filter(|node| !own.iter().any(|it| it.bytes.contains(&node.bytes().start)));
            let meant = outside.filter(|&node| match self.owner {
                Some(owner) => self.means_member(source, node, owner, &rivals),
                None => self.means_item(source, node, &rivals),
            });
            found.extend(meant.map(use_at));
        }
        found
    }

    fn namesakes<'s>(&self, source: &'s Source) -> impl Iterator<Item = &'s Binding> {
        source.outline.definitions().filter(|it| it.name == self.name)
    }

    fn is_home(&self, file: &Syntax) -> bool {
        self.home
            .is_some_and(|home| file.dialect.module_of(home) == file.dialect.module_of(&file.path))
    }

    fn is_sought(&self, source: &Source, definition: &Binding) -> bool {
        self.is_home(&source.file) && source.outline.owner(definition) == self.owner
    }

    fn means_member(&self, source: &Source, node: Node, owner: &str, rivals: &[&Source]) -> bool {
        let knows_owner = self.is_home(&source.file) || source.file.text.contains(owner);
        let Some((separator, receiver)) = qualifier(node) else {
            let builds_owner = || node.ancestors().take(4).any(|it| it.text().starts_with(owner));
            return source.file.dialect.mention(node) == Mention::Labels && builds_owner();
        };
        if matches!(receiver, "self" | "Self" | "this" | "cls") {
            let around =
                source.outline.definitions().filter(|it| it.bytes.contains(&node.bytes().start));
            let class = around.last().map(|it| it.scope.as_str());
            let is_its_own = self
                .namesakes(source)
                .any(|it| Some(it.scope.as_str()) == class && !self.is_sought(source, it));
            return knows_owner && !is_its_own;
        }
        if separator == "::" && receiver != ">" {
            return receiver == owner;
        }
        // A short word such as `get` is a method of much that the tree does not define.
        let is_distinctive =
            self.name.len() > 8 || self.name.chars().skip(1).any(|c| c == '_' || c.is_uppercase());
        let is_other_type =
            receiver != owner && self.namesakes(source).any(|it| it.scope == receiver);
        !is_other_type && (knows_owner || (is_distinctive && rivals.is_empty()))
    }

    fn means_item(&self, source: &Source, node: Node, rivals: &[&Source]) -> bool {
        let Source { file, outline } = source;
        if file.dialect.mention(node) != Mention::Refers {
            return false;
        }
        let import_of = |name: &str| {
            outline
                .imports()
                .find(|(it, _)| it.code.is_none() && it.name.rsplit('.').next() == Some(name))
        };
        let may_lead_home =
            |(_, import): (&Binding, &Import)| self.may_lead_home(file, import, rivals);
        if let Some(import) = outline
            .imports()
            .find(|(it, _)| it.code.is_none() && it.bytes.contains(&node.bytes().start))
        {
            return may_lead_home(import);
        }
        match qualifier(node) {
            Some((_, module)) if import_of(module).is_some() => {
                import_of(module).is_some_and(may_lead_home)
            }
            Some(("::", module)) => {
                let is_rival = rivals
                    .iter()
                    .any(|it| file_name(&it.file.dialect.module_of(&it.file.path)) == module);
                let is_std = node.ancestors().take(3).any(|it| it.text().starts_with("std::"));
                !module.starts_with(char::is_uppercase) && module != ">" && !is_rival && !is_std
            }
            Some((_, receiver)) => matches!(receiver, "exports") && self.is_home(file),
            None if is_shadowed(node) => false,
            None if self.is_home(file) => true,
            None if self.namesakes(source).any(|it| outline.owner(it).is_none()) => false,
            None => match import_of(self.name) {
                Some(import) => may_lead_home(import),
                None if self.home.is_none() => true,
                None => match Language::of(&file.path) {
                    // Macros need no import, and those of test modules are not in the outline.
                    Some(Language::Rust) if node.token_after() == "!" || use_at(node).in_test => {
                        true
                    }
                    _ => {
                        outline.imports().filter(|(it, _)| it.name == EVERYTHING).any(may_lead_home)
                    }
                },
            },
        }
    }

    fn may_lead_home(&self, file: &Syntax, import: &Import, rivals: &[&Source]) -> bool {
        let route = route(self.files, file, import);
        let passes = |path: &Path| route.contains(&file.dialect.module_of(path));
        let defines_item =
            |it: &Source| self.namesakes(it).any(|definition| definition.scope.is_empty());
        self.home.is_some_and(passes)
            || !(rivals.iter().any(|it| passes(&it.file.path) && defines_item(it))
                || file.dialect.is_external(self.files, &file.path, import))
    }
}

/// Whether a function around `node` has a parameter or variable of the same name.
fn is_shadowed(node: Node) -> bool {
    let dialect = node.file.dialect;
    let function_around =
        |it: Node<'_>| it.ancestors().find(|&it| dialect.is_function(it)).map(Node::bytes);
    let Some(outermost) = node.ancestors().filter(|&it| dialect.is_function(it)).last() else {
        return false;
    };
    outermost.descendants().any(|other| {
        let is_namesake = other.text() == node.text()
            && other.is_identifier()
            && dialect.mention(other) == Mention::Declares;
        // In `let name = name()`, the call comes before the variable does.
        let is_initialiser = || {
            other
                .ancestors()
                .take(2)
                .any(|it| it.is(&["let_declaration", "short_var_declaration"]) && it.contains(node))
        };
        is_namesake
            && outermost.field("name") != Some(other)
            && !is_initialiser()
            && function_around(other).is_some_and(|it| it.contains(&node.bytes().start))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::testing::Tree;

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
}
