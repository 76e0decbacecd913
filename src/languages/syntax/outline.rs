//! The names that a file binds, in one shape for every language.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::tree::Node;

/// The name bound by an import of everything. Inheritance and embedding are such imports too.
pub const EVERYTHING: &str = "*";
/// The name bound by a macro or other code that may define names which we cannot see.
pub const HIDDEN: &str = "<hidden>";
/// The scope of imports that bind nothing outside a function.
pub const LOCAL: &str = "<local>";

#[derive(Default)]
pub struct Outline {
    pub bindings: Vec<Binding>,
    /// The scopes that are inline modules, and not types.
    modules: HashSet<String>,
}

#[derive(Clone)]
pub struct Binding {
    /// The enclosing types and inline modules, joined by dots; empty at the top of a file.
    pub scope: String,
    pub name: String,
    pub line: usize,
    pub bytes: Range<usize>,
    pub visibility: Visibility,
    pub meaning: Meaning,
    /// Whoever implements or constructs the enclosing type has to supply this.
    pub required: bool,
    /// It is used through its type, with no instance.
    pub is_static: bool,
    /// For a type alias, the type that it stands for.
    pub stands_for: Option<Type>,
    /// The fingerprint of its code, for definitions that can be used by name.
    pub code: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Visibility {
    Private,
    /// Not promised to callers, yet old callers would still find it.
    Reachable,
    Public,
}

impl Visibility {
    pub fn public_if(is_public: bool) -> Self {
        if is_public { Self::Public } else { Self::Private }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Meaning {
    Function(Signature),
    /// Runs code, but is read like a field.
    Property,
    Value(Type),
    Type,
    /// A module written inline.
    Module,
    Import(Import),
    /// Made by code that we cannot follow.
    Unknown,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Import {
    /// As the language spells it; empty for the file's own module.
    pub module: String,
    /// The names to follow from there.
    pub path: Vec<String>,
}

impl Import {
    pub fn new<'a>(module: &str, path: impl IntoIterator<Item = &'a str>) -> Self {
        Self { module: module.to_owned(), path: path.into_iter().map(str::to_owned).collect() }
    }
}

/// The alternatives of a union, or just one. None at all where the type is not worth comparing.
pub type Type = BTreeSet<String>;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    pub parameters: Vec<Parameter>,
    pub returns: Type,
    pub is_async: bool,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub name: String,
    pub passing: Passing,
    pub accepts: Type,
    pub optional: bool,
    /// Not declared optional, but the function tests whether it was given.
    pub tested: bool,
    pub default: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Passing {
    #[default]
    Position,
    PositionOrName,
    Name,
    OtherPositions,
    OtherNames,
}

impl Outline {
    pub fn bind(
        &mut self,
        scope: &str,
        name: &str,
        node: Node,
        visibility: Visibility,
        meaning: Meaning,
    ) -> &mut Binding {
        if meaning == Meaning::Module {
            self.modules.insert(dotted(scope, name));
        }
        self.bindings.push_mut(Binding {
            scope: scope.to_owned(),
            name: name.to_owned(),
            line: node.line(),
            bytes: node.bytes(),
            visibility,
            meaning,
            required: false,
            is_static: false,
            stands_for: None,
            code: None,
        })
    }

    pub fn define(
        &mut self,
        scope: &str,
        name: &str,
        node: Node,
        visibility: Visibility,
        meaning: Meaning,
    ) -> &mut Binding {
        // Members are definitions of their own: editing a method does not change its class.
        let code = match meaning {
            Meaning::Type | Meaning::Module => {
                node.fingerprint_without(|part| part.position().1 == "body")
            }
            _ => node.fingerprint(),
        };
        let binding = self.bind(scope, name, node, visibility, meaning);
        binding.code = Some(code);
        binding
    }

    pub fn import(
        &mut self,
        scope: &str,
        name: &str,
        node: Node,
        visibility: Visibility,
        import: Import,
    ) {
        self.bind(scope, name, node, visibility, Meaning::Import(import));
    }

    /// Records code that may define names which we cannot see.
    pub fn hide(&mut self, scope: &str, node: Node, visibility: Visibility) {
        let meaning = Meaning::Value(Type::from([node.spelling()]));
        self.bind(scope, HIDDEN, node, visibility, meaning);
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Binding> {
        self.bindings.iter().filter(|binding| binding.code.is_some())
    }

    pub fn imports(&self) -> impl Iterator<Item = (&Binding, &Import)> {
        self.bindings.iter().filter_map(|binding| match &binding.meaning {
            Meaning::Import(import) => Some((binding, import)),
            _ => None,
        })
    }

    /// The type that `binding` is a member of.
    pub fn owner<'a>(&self, binding: &'a Binding) -> Option<&'a str> {
        let in_module = binding.scope.is_empty() || self.modules.contains(&binding.scope);
        if in_module { None } else { binding.scope.rsplit('.').next() }
    }
}

impl Meaning {
    pub fn types_mut(&mut self) -> Vec<&mut Type> {
        match self {
            Self::Function(Signature { parameters, returns, .. }) => {
                parameters.iter_mut().map(|it| &mut it.accepts).chain([returns]).collect()
            }
            Self::Value(only) => vec![only],
            _ => Vec::new(),
        }
    }
}

impl Binding {
    pub fn full_name(&self) -> String {
        dotted(&self.scope, &self.name)
    }

    pub fn encloses(&self, node: Node) -> bool {
        self.bytes.contains(&node.bytes().start)
    }
}

pub fn dotted(scope: &str, name: &str) -> String {
    if scope.is_empty() { name.to_owned() } else { format!("{scope}.{name}") }
}
