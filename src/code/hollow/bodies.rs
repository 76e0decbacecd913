//! New or emptied functions that do nothing yet.

use std::collections::{HashMap, HashSet};

use super::found::Hollow;
use crate::base::words::{Phrases, Words};
use crate::code::Place;
use crate::code::shapes::{Edited, Function, words};
use crate::code::source_file::SourceFile;
use crate::languages::syntax::Node;

/// As `prose` spells them. By these, a body says that the work is still to be done.
const POSTPONED: Phrases = Phrases(&[
    " todo ",
    " fixme ",
    " not yet ",
    " implemented yet ",
    " stub ",
    " stubbed ",
    " placeholder ",
    " implement me ",
    " implement this ",
    " implement later ",
    " to be implemented ",
    " coming soon ",
    " real implementation ",
]);
/// By these it may as well say that the work never will be.
const ABSENT: Phrases = Phrases(&[" not implemented ", " unimplemented "]);
/// By these it leaves the work to another type or machine.
const LEFT_TO_OTHERS: Phrases = Phrases(&[
    " subclass",
    " overrid",
    " abstract ",
    " support",
    " unsupported ",
    " platform",
    " must ",
    " windows ",
    " linux ",
    " wasm ",
]);
/// In a function's name, its file's, or the heading of anything around it: it is not meant to work.
const NOT_MEANT_TO: Words = Words(
    "abstract abstractmethod abc abcmeta protocol overload singledispatch singledispatchmethod \
    trait interface cfg if else except mock mocks fake fakes stub stubs dummy noop \
    nop null unimplemented unsupported fallback testutil testutils testing",
);
/// The same, in the name of its own type. What derives from such a type is meant to work.
const FOUNDATIONS: Words = Words("base mixin");
/// What a stub may call and still do nothing.
const CHATTER: Words = Words("print println eprintln log logger logging console warnings");

#[derive(Clone, Copy, PartialEq)]
enum Body {
    Postponed,
    NotImplemented,
    Constant,
    Empty,
}

pub fn hollow_bodies(edited: &[Edited]) -> Vec<Hollow> {
    let old = edited.iter().flat_map(|it| it.old.functions().map(|function| (&it.old, function)));
    // One that was hollow before may have moved to another file or type.
    let was_hollow: HashSet<_> = old
        .filter_map(|(file, it)| Some((it.name, body_of(file, it).map(|_| it.body.fingerprint())?)))
        .collect();
    let mut found = Vec::new();
    for Edited { old, new } in edited {
        let before: HashMap<_, _> = old.functions().map(|it| (identity(it), it)).collect();
        for function in new.functions().filter(|it| new.function_around(it.node).is_none()) {
            let Some(body) = body_of(new, function) else { continue };
            let earlier = before.get(&identity(function)).map(|&it| body_of(old, it));
            // A declaration may stand beside the function that does the work.
            let works =
                |it: Function| identity(it) == identity(function) && body_of(new, it).is_none();
            let is_emptied = earlier == Some(None) && !new.functions().any(works);
            let is_old = earlier.flatten().is_some_and(|it| it == body || it == Body::Postponed)
                || was_hollow.contains(&(function.name, function.body.fingerprint()));
            if is_emptied || !(is_old || is_not_meant_to_work(new, function)) {
                found.extend(describe(new, function, body, is_emptied));
            }
        }
    }
    found
}

fn describe(file: &SourceFile, function: Function, body: Body, is_emptied: bool) -> Option<Hollow> {
    // An interface may demand a method that its type has no use for.
    let is_method = owner(function).is_some();
    let (what, is_sure) = match body {
        Body::Postponed => ("only says that it is still to be written", true),
        Body::NotImplemented => ("only says that it is not implemented", is_emptied || !is_method),
        _ if !is_emptied && !file.takes_input(function) => return None,
        Body::Constant => ("only gives a constant", false),
        Body::Empty => ("does nothing", false),
    };
    let what = if is_emptied { format!("was emptied, and {what}") } else { what.to_owned() };
    let is_sure = is_sure && !is_not_meant_to_work(file, function);
    Some(Hollow { place: Place::of(function.node), name: function.name.to_owned(), what, is_sure })
}

/// `None` if it does some work, or says who will.
fn body_of(file: &SourceFile, function: Function) -> Option<Body> {
    let mut statements = file.statements(function.body);
    let is_chatter = |it: &Node| it.tokens().next().is_some_and(|it| CHATTER.contains(it.text()));
    let talks = statements.iter().any(is_chatter);
    statements.retain(|&it| !is_chatter(&it) && !only_touches(it));
    let comments = function.node.descendants().filter(|it| it.is_comment());
    let above = function.node.earlier_siblings().take_while(|it| it.is_comment());
    let above = above.filter(|it| it.text().contains("TODO") && it.text().contains("mplement"));
    let remarks = prose(comments.chain(above).map(Node::text));
    let (is_failure, said) = match statements[..] {
        [] => (false, prose([function.body.text()]) + &remarks),
        [only] if only_fails(file, only) => (true, prose([only.text()]) + &remarks),
        [only] if file.is_constant(only) || hands_back(function, only) => (false, remarks),
        _ => return None,
    };
    let has_value = statements.iter().any(|it| it.tokens().any(|it| !is_filler(it)));
    let is_makeshift = said.contains(" for now ") && has_value && file.takes_input(function);
    if POSTPONED.found_in(&said) || (is_makeshift && !is_failure) {
        Some(Body::Postponed)
    } else if ABSENT.found_in(&said) {
        (!LEFT_TO_OTHERS.found_in(&said)).then_some(Body::NotImplemented)
    } else if is_failure || talks || !statements.iter().all(|&it| file.is_constant(it)) {
        None
    } else {
        Some(if has_value { Body::Constant } else { Body::Empty })
    }
}

fn only_fails(file: &SourceFile, statement: Node) -> bool {
    let has_logic =
        statement.descendants().any(|it| file.is_block(it) || it.kind().contains("match"));
    let says_so = || {
        statement
            .tokens()
            .any(|it| it.is_identifier() && prose([it.text()]).contains(" not implemented "))
    };
    !has_logic
        && (file.fails(statement)
            || (statement.text().starts_with("return")
                && says_so()
                && !statement.text().ends_with(" NotImplemented")))
}

/// `return text`.
fn hands_back(function: Function, statement: Node) -> bool {
    let mut names = statement.tokens().filter(|it| it.kind() != "return");
    let parameters = || function.node.children_of("parameters").flat_map(Node::tokens);
    names.next().is_some_and(|name| parameters().any(|it| it.text() == name.text()))
        && names.next().is_none()
}

/// `let _ = order;`, which keeps a compiler quiet.
fn only_touches(statement: Node) -> bool {
    let text = statement.spelling();
    let rest = ["let_=", "_=", "void ", "del "].iter().find_map(|it| text.strip_prefix(it));
    rest.is_some() && !statement.descendants().any(|it| it.kind().contains("call"))
}

fn is_filler(token: Node) -> bool {
    Words("pass ... return None nil undefined Ok ( ) { }").contains(token.text())
}

/// Words in lower case, each with a space on both sides.
fn prose<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    format!(" {} ", Vec::from_iter(texts.into_iter().flat_map(words)).join(" "))
}

fn identity<'a>(function: Function<'a>) -> (Option<String>, &'a str) {
    (owner(function), function.name)
}

/// What stands before the body of the type that it is in, or its receiver.
fn owner(function: Function) -> Option<String> {
    if let Some(receiver) = function.node.children_of("receiver").next() {
        return Some(receiver.text_of("type").to_owned());
    }
    let holder =
        function.node.ancestors().find(|it| it.field("body").is_some() || it.kind() == "object")?;
    Some(["name", "trait", "type"].map(|field| holder.text_of(field)).join(" "))
}

fn is_not_meant_to_work(file: &SourceFile, function: Function) -> bool {
    let mut headings = vec![function.name, function.node.text_of("receiver")];
    headings.extend(file.path.iter().rev().take(2).filter_map(|it| it.to_str()));
    for node in function.node.ancestors().chain([function.node]) {
        let marks = node
            .earlier_siblings()
            .take_while(|it| it.is_comment() || it.text().starts_with(['@', '#']));
        headings.extend(marks.filter(|it| !it.is_comment()).map(Node::text));
        if node != function.node && !file.is_block(node) {
            headings.extend(
                node.parts()
                    .take_while(|it| !it.contains(function.node) && !it.is_comment())
                    .filter(|it| !it.text().contains('\n'))
                    .map(Node::text),
            );
        }
    }
    let mut types = function.node.ancestors().flat_map(|it| words(it.text_of("name")));
    types.any(|word| FOUNDATIONS.contains(&word))
        || headings.into_iter().flat_map(words).any(|word| NOT_MEANT_TO.contains(&word))
        || file.root().parts().any(|it| it.text().contains(":build ") && it.kind() == "comment")
}
