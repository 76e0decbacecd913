//! What a file defines, and which of that other projects may use.

use std::path::Path;

use super::nodes::{annotations, classes_around, comments_on, declaration_of, path_in, says};
use super::signature::{signature, type_of};
use crate::base::files;
use crate::base::words::{Phrases, Words};
use crate::languages::syntax::shape::UNPARSED;
use crate::languages::syntax::{
    EVERYTHING, Import, LOCAL, Meaning, Node, Outline, Passing, Signature, Visibility, dotted,
};

const ACCESS: Words = Words("public protected private");
const INTERNAL_SCOPES: Words = Words("internal internals detail details impl");
/// An overriding member is promised by the type that it comes from.
const UNPROMISING_MARKS: Words = Words("Override Internal InternalApi VisibleForTesting");
const UNPROMISING_COMMENTS: Phrases = Phrases(&["@internal", "@api private", ":nodoc:"]);

pub struct Interfaces {
    /// Modifiers, and headings of sections, that keep a name from other projects.
    pub private: Words,
    /// For a definition that has neither.
    pub is_public: fn(Node) -> bool,
    /// Members that every object has, and which callers keep if a class drops its own.
    pub universal: Words,
    /// How an ordinary argument is passed.
    pub passing: Passing,
    /// `None` where it has the name of its class.
    pub constructor: Option<&'static str>,
    /// Annotations and methods that make further members.
    pub generators: Words,
    /// Reads a statement that defines members in a way of the language's own, if it is one.
    pub directive: fn(&mut Outline, &str, Node, Visibility) -> bool,
}

/// As in Java and C#, where only the members of an interface and the constants of an enum are.
pub fn is_public_in_its_type(definition: Node) -> bool {
    let is_constant = definition.kind() == "variable_definition"
        && declaration_of(definition).field("type").is_none();
    is_constant
        || classes_around(definition)
            .next()
            .is_some_and(|it| says(it, Words("interface @interface")))
}

/// Where definitions stand.
#[derive(Clone)]
struct Scope {
    name: String,
    /// No member is more visible than what it is in.
    limit: Visibility,
    /// That of the section, after a heading such as `private:`.
    section: Option<Visibility>,
}

impl Scope {
    fn inner(&self, path: &[&str], visibility: Visibility) -> Self {
        let is_internal = path.iter().any(|it| INTERNAL_SCOPES.contains_in_any_case(it));
        Self {
            name: path.iter().fold(self.name.clone(), |outer, name| dotted(&outer, name)),
            limit: if is_internal { visibility.min(Visibility::Reachable) } else { visibility },
            section: None,
        }
    }
}

impl Interfaces {
    pub const USUAL: Self = Self {
        private: Words("private"),
        is_public: |_| true,
        universal: Words(""),
        passing: Passing::Position,
        constructor: None,
        generators: Words(""),
        directive: |_, _, _, _| false,
    };

    pub(super) fn read(&self, root: Node) -> Outline {
        let mut outline = Outline::default();
        let top = Scope { name: String::new(), limit: Visibility::Public, section: None };
        self.members(&mut outline, top, root);
        let imports = root.descendants().filter(|it| it.kind() == "import_statement");
        for (node, path) in imports.filter_map(|it| Some((it, it.field("path")?))) {
            let path = path.unquoted().trim_matches(['<', '>']);
            let name = files::name(Path::new(path));
            outline.import(LOCAL, name, node, Visibility::Private, Import::new(path, []));
        }
        outline
    }

    fn members(&self, outline: &mut Outline, mut scope: Scope, parent: Node) {
        for node in parent.parts() {
            let shown = scope.limit.min(scope.section.unwrap_or(Visibility::Public));
            match node.kind() {
                "namespace_definition" => {
                    let path = node.field("name").map(path_in).unwrap_or_default();
                    if !path.is_empty() {
                        outline.bind(&scope.name, &path.join("."), node, shown, Meaning::Module);
                    }
                    let inner = scope.inner(&path, self.visibility(&scope, node, Some(shown)));
                    match node.field("body") {
                        Some(body) => self.members(outline, inner, body),
                        // It holds for the rest of the file, which some grammars put inside it.
                        None => {
                            scope = inner;
                            self.members(outline, scope.clone(), node);
                        }
                    }
                }
                "class_definition" => self.class(outline, &scope, node),
                "function_definition" => self.function(outline, &scope, node),
                "variable_definition" => self.variable(outline, &scope, node),
                "bases" => node.children().for_each(|base| inherit(outline, &scope, base)),
                _ if (self.directive)(outline, &scope.name, node, shown) => {}
                "call_expression" => outline.hide(&scope.name, node, scope.limit),
                UNPARSED if is_a_macro_call(node) => outline.hide(&scope.name, node, scope.limit),
                "annotation" | "arguments" | "parameters" => {}
                _ if parent.kind() != "class_definition" && ACCESS.contains(node.text()) => {
                    scope.section =
                        Some(Visibility::public_if(!self.private.contains(node.text())));
                }
                kind if !kind.ends_with("_expression") => {
                    self.members(outline, scope.clone(), node)
                }
                _ => {}
            }
        }
    }

    fn class(&self, outline: &mut Outline, scope: &Scope, node: Node) {
        // One without a name may be given one by a `typedef`.
        let name = node.field("name").or_else(|| node.parent()?.field("name"));
        let path = name.map(path_in).unwrap_or_default();
        let visibility = self.visibility(scope, node, None);
        let inner = scope.inner(&path, visibility);
        let first_member = outline.bindings.len();
        if let Some((name, outer)) = path.split_last() {
            let outer = scope.inner(outer, visibility).name;
            outline.define(&outer, name, node, inner.limit, Meaning::Type);
        }
        self.members(outline, inner.clone(), node);
        self.generated(outline, &inner, node);

        let Some(constructor) = self.constructor.or(path.last().copied()) else { return };
        let mut own = outline.bindings[first_member..].iter().filter(|it| it.scope == inner.name);
        let is_inherited = self.constructor.is_some() && node.has("bases");
        if node.field("parameters").is_some() {
            let meaning = Meaning::Function(signature(node, self.passing));
            outline.define(&inner.name, constructor, node, inner.limit, meaning);
            self.fields_among_parameters(outline, &inner, node);
        } else if node.has("class") && !is_inherited && !own.any(|it| it.name == constructor) {
            let meaning = Meaning::Function(Signature::default());
            outline.bind(&inner.name, constructor, node, inner.limit, meaning);
        }
    }

    fn function(&self, outline: &mut Outline, scope: &Scope, node: Node) {
        let keyword = || node.parts().find(|it| it.is(&["operator", "this"]));
        let name = node.field("name").or_else(keyword).map(Node::spelling);
        let Some(name) = name.or(self.constructor.map(str::to_owned)) else { return };
        // As in `A::f` and `self.f`.
        let mut owners: Vec<_> = node.fields("object").flat_map(path_in).collect();
        owners.retain(|it| *it != "self");
        let is_of_the_class = node.text_of("object") == "self";
        let mut visibility = self.visibility(scope, node, is_of_the_class.then_some(scope.limit));
        if self.universal.contains(&name) || name.starts_with('~') {
            visibility = visibility.min(Visibility::Reachable);
        }
        let owner = scope.inner(&owners, visibility).name;
        let meaning = Meaning::Function(signature(node, self.passing));
        let binding = outline.define(&owner, &name, node, visibility, meaning);
        let class = classes_around(node).next();
        binding.is_static = class.is_some() && says(node, Words("static"));
        binding.required = node.field("body").is_none()
            && (says(node, Words("abstract"))
                || node.text_of("value") == "0"
                || class.is_some_and(|it| it.has("interface")));
        if self.generators.contains(&name) {
            outline.hide(&scope.name, node, scope.limit);
        }
        self.fields_among_parameters(outline, scope, node);
    }

    /// Those of a record, and those that a constructor declares as fields.
    fn fields_among_parameters(&self, outline: &mut Outline, scope: &Scope, holder: Node) {
        for node in holder.children_of("parameters").filter(|it| it.field("name").is_some()) {
            if holder.has("record") || says(node, ACCESS) || says(node, Words("val var")) {
                let visibility = self.visibility(scope, node, Some(scope.limit));
                let meaning = Meaning::Value(type_of(node));
                outline.define(&scope.name, node.text_of("name"), node, visibility, meaning);
            }
        }
    }

    fn variable(&self, outline: &mut Outline, scope: &Scope, node: Node) {
        for name in node.fields("name").map(Node::spelling) {
            let (visibility, meaning) = (self.visibility(scope, node, None), type_of(node));
            let binding =
                outline.define(&scope.name, &name, node, visibility, Meaning::Value(meaning));
            binding.is_static =
                classes_around(node).next().is_some() && says(node, Words("static"));
        }
        self.generated(outline, scope, node);
        for part in node.children() {
            match part.kind() {
                "variable_definition" => self.variable(outline, scope, part),
                "class_definition" => self.class(outline, scope, part),
                _ => {}
            }
        }
    }

    fn generated(&self, outline: &mut Outline, scope: &Scope, node: Node) {
        if annotations(node).any(|(name, _)| self.generators.contains(name)) {
            outline.hide(&scope.name, node, scope.limit);
        }
    }

    /// `usual` stands in for the section and for the language's default.
    fn visibility(&self, scope: &Scope, node: Node, usual: Option<Visibility>) -> Visibility {
        let declared = if says(node, self.private) {
            Visibility::Private
        } else if says(node, ACCESS) {
            Visibility::Public
        } else {
            usual.or(scope.section).unwrap_or_else(|| Visibility::public_if((self.is_public)(node)))
        };
        let is_unpromised = says(node, Words("override"))
            || annotations(node).any(|(name, _)| UNPROMISING_MARKS.contains(name))
            || comments_on(node).any(|it| UNPROMISING_COMMENTS.found_in(it.text()));
        let promised = if is_unpromised { Visibility::Reachable } else { Visibility::Public };
        declared.min(promised).min(scope.limit)
    }
}

fn inherit(outline: &mut Outline, scope: &Scope, base: Node) {
    if base.kind() == "call_expression" {
        outline.hide(&scope.name, base, scope.limit);
    } else if let Some(name) = path_in(base).pop() {
        outline.import(&scope.name, EVERYTHING, base, scope.limit, Import::new("", [name]));
    }
}

fn is_a_macro_call(unparsed: Node) -> bool {
    unparsed.text().split_once('(').is_some_and(|(_, rest)| rest.contains(')'))
}
