//! Calls in the body of a class that define members, or hide them.

use crate::languages::syntax::{
    EVERYTHING, Import, Meaning, Node, Outline, Visibility, callee, dotted,
};

/// Whether the node is one of them.
pub fn read(outline: &mut Outline, scope: &str, node: Node, visibility: Visibility) -> bool {
    let (directive, arguments): (_, Vec<_>) = match node.kind() {
        "alias" => ("alias", node.children().collect()),
        "call_expression" => (callee(node), node.children_of("arguments").collect()),
        _ => return false,
    };
    if !arguments.iter().all(|it| it.is(&["symbol", "identifier", "member_expression"])) {
        return false;
    }
    let mut names = arguments.iter().map(|it| it.text().rsplit(':').next().unwrap_or_default());
    let mut define = |name: &str| {
        outline.define(scope, name, node, visibility, Meaning::Unknown);
    };
    match directive {
        "alias" | "alias_method" | "autoload" => names.next().into_iter().for_each(define),
        "attr_reader" => names.for_each(define),
        "attr_writer" => names.for_each(|name| define(&format!("{name}="))),
        "attr_accessor" => names.for_each(|name| {
            define(name);
            define(&format!("{name}="));
        }),
        "include" | "extend" | "prepend" => names.for_each(|name| {
            outline.import(scope, EVERYTHING, node, visibility, Import::new("", [name]));
        }),
        "private" | "protected" | "private_class_method" | "private_constant" => {
            names.for_each(|name| hide(outline, scope, name));
        }
        "module_function" => {}
        _ => return false,
    }
    true
}

/// With its members, if it is a class.
fn hide(outline: &mut Outline, scope: &str, name: &str) {
    let whole = dotted(scope, name);
    for binding in &mut outline.bindings {
        let full_name = binding.full_name();
        if full_name.strip_prefix(&whole).is_some_and(|it| it.is_empty() || it.starts_with('.')) {
            binding.visibility = Visibility::Private;
        }
    }
}
