//! New code that keeps every error from its caller, and does nothing about it.

use std::collections::HashSet;

use super::found::{Alarm, Hollow};
use crate::base::words::Words;
use crate::code::shapes::{Edited, Function, words};
use crate::code::source_file::SourceFile;
use crate::languages::syntax::{Guard, Node, callee};

/// Work that is done as well as it can be, and whose failure nobody could act on.
const BEST_EFFORT: Words = Words(
    "close cleanup clean dispose destroy drop del exit shutdown stop kill terminate cancel abort \
    unlink remove rmtree rm log debug warn print println fprint fprintf fprintln flush try safe \
    maybe telemetry notify",
);

/// A handler of only these gives nothing in place of what failed.
const SAYING_NOTHING: Words = Words("{ } pass ... return continue true");

pub fn swallowed_errors(edited: &[Edited]) -> Vec<Hollow> {
    // In all the changed files, since code may only have moved.
    let old = edited.iter().flat_map(|it| silent_guards(&it.old, it.old.root()));
    let old: Vec<_> = old.map(|(_, guard)| guard.guarded).collect();
    let was_guarded: HashSet<_> = old.iter().flat_map(|it| calls(*it)).map(callee).collect();
    let mut found = Vec::new();
    for Edited { old, new } in edited {
        for (node, guard) in silent_guards(new, new.root()) {
            let Some(function) = new.function_around(node) else { continue };
            let is_new = calls(guard.guarded).any(|it| !was_guarded.contains(callee(it)));
            if is_new || guards_more(old, new, function) {
                found.extend(judge(old, new, function, node, &guard));
            }
        }
    }
    found
}

/// Whether a function that was there has more of them now.
fn guards_more(old: &SourceFile, new: &SourceFile, function: Function) -> bool {
    let count = |file, function: Function| silent_guards(file, function.body).count();
    let before = old.functions().filter(|it| it.name == function.name).map(|it| count(old, it));
    before.max().is_some_and(|before| before < count(new, function))
}

fn judge(
    old: &SourceFile,
    new: &SourceFile,
    function: Function,
    node: Node,
    guard: &Guard,
) -> Option<Hollow> {
    let namesakes = old.functions().filter(|it| it.name == function.name);
    let reporting: HashSet<_> = namesakes.flat_map(|it| calls_that_report(old, it)).collect();
    let silenced = calls(guard.guarded).find(|it| reporting.contains(&it.fingerprint()));
    // Where errors are values, new code that leaves one aside is everyday work.
    if silenced.is_none() && has_errors_as_values(new) && guard.guarded != node.parent()? {
        return None;
    }
    let is_best_effort = |name: &str| words(name).iter().any(|it| BEST_EFFORT.contains(it));
    let is_excused = is_best_effort(function.name)
        || calls(guard.guarded).next().is_some_and(|it| is_best_effort(callee(it)));
    let what = match silenced {
        Some(call) => format!(
            "now swallows every error of `{}`, which used to reach its caller",
            callee(call)
        ),
        None => "swallows every error".to_owned(),
    };
    let answer: Vec<_> = guard.handler.into_iter().flat_map(Node::tokens).map(Node::text).collect();
    let is_most_of_it = guard.guarded.text().len() * 2 >= function.body.text().len();
    let has_a_fallback = answer.iter().any(|it| !SAYING_NOTHING.contains_in_any_case(it));
    let mut onwards =
        function.body.tokens().filter(|it| it.bytes().start >= guard.guarded.bytes().end);
    let is_an_answer = |it: Node| {
        node.contains(it) || new.up_to_statement(it).last().is_some_and(|it| new.is_constant(it))
    };
    let answers_no = onwards.any(|it| it.text().eq_ignore_ascii_case("false") && is_an_answer(it));
    let alarm = if is_excused || answers_no {
        Alarm::Never
    } else if silenced.is_some() && feigns_success(new, function, node, is_most_of_it) {
        Alarm::Always
    } else if silenced.is_some()
        || wraps_old_code(old, function, guard)
        || (is_most_of_it && !has_a_fallback)
    {
        Alarm::UnlessOwnedUp
    } else {
        Alarm::Never
    };
    Some(Hollow::new(node, function.name, what, alarm))
}

/// Otherwise it goes on to code that can still fail, or says why one step may.
fn feigns_success(file: &SourceFile, function: Function, node: Node, is_most_of_it: bool) -> bool {
    let mut later = function.body.tokens().filter(|it| it.bytes().start >= node.bytes().end);
    let is_explained = !is_most_of_it && node.descendants().any(Node::is_comment);
    !is_explained && (has_errors_as_values(file) || !later.any(|it| file.fails(it)))
}

/// Whether it is around something that the function did before, with no such guard.
fn wraps_old_code(old: &SourceFile, function: Function, guard: &Guard) -> bool {
    let namesakes = old.functions().filter(|it| it.name == function.name);
    let unguarded = namesakes.filter(|it| silent_guards(old, it.body).next().is_none());
    let before: HashSet<_> = unguarded.flat_map(|it| operations(it.body)).collect();
    operations(guard.guarded).any(|it| before.contains(&it))
}

/// The fingerprints of what is more than a name.
fn operations(within: Node<'_>) -> impl Iterator<Item = u64> {
    within
        .descendants()
        .filter(|it| (4..40).contains(&it.tokens().take(40).count()))
        .map(Node::fingerprint)
}

/// The fingerprints of those whose errors the function passed on.
fn calls_that_report<'a>(file: &SourceFile, function: Function<'a>) -> Vec<u64> {
    let passing = file.dialect.vocabulary().error_passing;
    let guards = function.body.descendants().filter_map(|it| file.dialect.guard(it));
    let ends_them = |guard: &Guard| guard.handler.is_none_or(|it| !passes_on(file, it));
    let guarded: Vec<_> = guards.filter(ends_them).map(|it| it.guarded).collect();
    let reports = |call: &Node<'a>| {
        let statement_of = |node| file.up_to_statement(node).last();
        let statement = statement_of(*call).unwrap_or(*call);
        let is_passing =
            |it: Node<'a>| passing.contains(it.text()) && statement_of(it) == Some(statement);
        !guarded.iter().any(|it| it.contains(*call))
            && (!has_errors_as_values(file) || statement.tokens().any(is_passing))
    };
    calls(function.body).filter(reports).map(Node::fingerprint).collect()
}

fn passes_on(file: &SourceFile, handler: Node) -> bool {
    let passing = file.dialect.vocabulary().error_passing;
    let hands_it_back = |it: &Node| {
        it.is(file.dialect.kinds().returns) && it.tokens().any(|it| passing.contains(it.text()))
    };
    file.fails(handler) || handler.descendants().any(|it| hands_it_back(&it))
}

fn silent_guards<'a>(
    file: &'a SourceFile,
    within: Node<'a>,
) -> impl Iterator<Item = (Node<'a>, Guard<'a>)> {
    let guards = within.descendants().filter_map(|it| Some((it, file.dialect.guard(it)?)));
    guards.filter(|(node, guard)| {
        guard.handler.is_none_or(|it| is_silent(file, *node, it))
            && !file.dialect.is_test_code(*node)
    })
}

/// Whether a handler does no more than fall back on a value, without a look at the error.
fn is_silent(file: &SourceFile, guard: Node, handler: Node) -> bool {
    let heading = guard.tokens().take_while(|&it| !handler.contains(it));
    let caught: Vec<_> = heading.filter(|it| it.is_identifier()).map(Node::text).collect();
    let falls_back = || {
        let acts = |it: Node| caught.contains(&it.text()) || it.is(&["(", "yield"]);
        !has_errors_as_values(file) && !file.fails(handler) && !handler.tokens().any(acts)
    };
    file.is_constant(handler) || falls_back()
}

fn has_errors_as_values(file: &SourceFile) -> bool {
    file.dialect.vocabulary().error_passing.iter().next().is_some()
}

/// The outermost first.
fn calls(within: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    within.descendants().filter(|&it| !callee(it).is_empty())
}
