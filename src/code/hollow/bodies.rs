//! New or emptied functions that do nothing yet.

use std::collections::{HashMap, HashSet};

use super::found::{Alarm, Hollow};
use super::gaps::gap_in;
use super::remarks::Remarks;
use crate::base::words::Words;
use crate::code::shapes::{Edited, Function, words};
use crate::code::source_file::SourceFile;
use crate::languages::syntax::Node;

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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Body {
    Postponed,
    NotImplemented,
    Constant,
    HandsBack,
    Empty,
}

pub fn hollow_bodies(edited: &[Edited]) -> Vec<Hollow> {
    let old = edited.iter().flat_map(|it| it.old.functions().map(|function| (&it.old, function)));
    // A function may have moved to another file or type.
    let old: HashSet<_> =
        old.map(|(file, it)| (it.name, it.body.fingerprint(), body_of(file, it))).collect();
    let mut found = Vec::new();
    let mut written = 0;
    for Edited { old: old_file, new } in edited {
        let before: HashMap<_, _> = old_file.functions().map(|it| (identity(it), it)).collect();
        for function in new.functions().filter(|it| new.function_around(it.node).is_none()) {
            let body = body_of(new, function);
            let is_old = old.contains(&(function.name, function.body.fingerprint(), body));
            written += usize::from(!is_old);
            let Some(body) = body else {
                if let Some(gap) = gap_in(old_file, new, function)
                    && !is_not_meant_to_work(new, function)
                {
                    found.push(gap);
                }
                continue;
            };
            let earlier = before.get(&identity(function)).map(|&it| body_of(old_file, it));
            // A declaration may stand beside the function that does the work.
            let works =
                |it: Function| identity(it) == identity(function) && body_of(new, it).is_none();
            let is_emptied = earlier == Some(None) && !new.functions().any(works);
            let was_hollow =
                is_old || earlier.flatten().is_some_and(|it| it == body || it == Body::Postponed);
            if is_emptied || !(was_hollow || is_not_meant_to_work(new, function)) {
                let hollow = describe(new, function, body, is_emptied);
                found.extend(hollow.map(|it| Hollow { is_all_the_work: true, ..it }));
            }
        }
    }
    for hollow in &mut found {
        hollow.is_all_the_work &= written == 1;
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
        Body::HandsBack => ("only hands its input back", false),
        Body::Empty => ("does nothing", false),
    };
    let what = if is_emptied { format!("was emptied, and {what}") } else { what.to_owned() };
    let is_sure = is_sure && !is_not_meant_to_work(file, function);
    let alarm = match (is_sure, is_emptied) {
        (true, _) => Alarm::Always,
        (false, true) => Alarm::UnlessOwnedUp,
        (false, false) => Alarm::IfClaimed,
    };
    Some(Hollow::new(function.node, function.name, what, alarm))
}

/// `None` if it does some work, or says who will.
fn body_of(file: &SourceFile, function: Function) -> Option<Body> {
    let mut statements = file.statements(function.body);
    let is_chatter = |it: &Node| it.tokens().next().is_some_and(|it| CHATTER.contains(it.text()));
    let talks = statements.iter().any(is_chatter);
    statements.retain(|&it| !is_chatter(&it) && !only_touches(it));
    let (is_failure, spoken) = match statements[..] {
        [] => (false, function.body.text()),
        [only] if only_fails(file, only) => (true, only.text()),
        [only] if file.is_constant(only) || function.hands_back(only) => (false, ""),
        _ => return None,
    };
    let comments = function.node.descendants().filter(|it| it.is_comment());
    let above = function.node.earlier_siblings().take_while(|it| it.is_comment());
    let above = above.filter(|it| it.text().contains("TODO") && it.text().contains("mplement"));
    let remarks = Remarks::of(comments.chain(above).map(Node::text).chain([spoken]));
    let has_value = statements.iter().any(|it| it.tokens().any(|it| !is_filler(it)));
    let is_makeshift = remarks.say_for_now() && has_value && file.takes_input(function);
    if remarks.postpone() || (is_makeshift && !is_failure) {
        Some(Body::Postponed)
    } else if remarks.say_absent() {
        (!remarks.leave_to_others()).then_some(Body::NotImplemented)
    } else if is_failure || talks || statements.iter().any(|it| it.text().ends_with("self")) {
        None
    } else if !statements.iter().all(|&it| file.is_constant(it)) {
        Some(Body::HandsBack)
    } else {
        Some(if has_value { Body::Constant } else { Body::Empty })
    }
}

fn only_fails(file: &SourceFile, statement: Node) -> bool {
    let has_logic =
        statement.descendants().any(|it| file.is_block(it) || it.kind().contains("match"));
    let says_so =
        || statement.tokens().any(|it| it.is_identifier() && Remarks::of([it.text()]).say_absent());
    !has_logic
        && (file.fails(statement)
            || (statement.text().starts_with("return")
                && !statement.descendants().any(|it| it.field("left").is_some())
                && says_so()
                && !statement.text().ends_with(" NotImplemented")))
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
        // A decorated function starts as a mark does.
        let is_a_mark = |it: &Node| {
            it.text().starts_with(['@', '#'])
                && !it.descendants().any(|it| file.dialect.is_function(it))
        };
        let marks = node.earlier_siblings().take_while(|it| it.is_comment() || is_a_mark(it));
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
