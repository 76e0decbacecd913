//! The code of a file that a test could notice: all but comments, layout, imports, types and tests.

use crate::code::source_file::SourceFile;
use crate::languages::syntax::Node;

/// Whether two versions of a file differ in more than that.
pub fn differs(one: &SourceFile, other: &SourceFile) -> bool {
    // Code that only moved within its file is the same.
    let items = |file: &SourceFile| {
        let mut items: Vec<_> = file.root().children().map(Node::fingerprint).collect();
        items.sort_unstable();
        items
    };
    if items(one) == items(other) {
        return false;
    }
    let live = |file: &SourceFile| tokens(file, file.root(), &|_| false).join(" ");
    // The same words can mean something else when they are indented otherwise.
    live(one) != live(other) || one.root().spelling() == other.root().spelling()
}

/// Those in `node`, without its parts that are `left_out`.
pub fn tokens<'a>(
    file: &SourceFile,
    node: Node<'a>,
    left_out: &dyn Fn(Node) -> bool,
) -> Vec<&'a str> {
    let mut found = Vec::new();
    visit(file, node, left_out, &mut |part| {
        if part.parts().next().is_none() {
            found.extend(part.tokens().map(Node::text));
        }
    });
    found
}

/// Calls `each` with `node` and every live node in it, in source order.
pub fn visit<'a>(
    file: &SourceFile,
    node: Node<'a>,
    left_out: &dyn Fn(Node) -> bool,
    each: &mut dyn FnMut(Node<'a>),
) {
    each(node);
    for part in node.parts() {
        let is_for_tests = part.field("body").is_some_and(|it| file.dialect.is_test_code(it));
        if !(part.is_comment() || file.dialect.is_inert(part) || is_for_tests || left_out(part)) {
            visit(file, part, left_out, each);
        }
    }
}
