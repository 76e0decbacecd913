//! A new gap in a function that otherwise works: a case or a last step that is not written.

use super::found::{Alarm, Hollow};
use super::remarks::Remarks;
use crate::base::words::Words;
use crate::code::shapes::{Function, words};
use crate::code::source_file::SourceFile;
use crate::languages::syntax::Node;

/// These say nothing of what is missing.
const FILLERS: Words = Words("not implemented unimplemented is are a an the of for with in");

/// The first.
pub(super) fn gap_in(old: &SourceFile, file: &SourceFile, function: Function) -> Option<Hollow> {
    function.node.descendants().find_map(|node| {
        let is_a_failure = node.children().next().is_none() && file.fails(node);
        if !is_a_failure && !node.is_comment() {
            return None;
        }
        let line = file.text.lines().nth(node.line() - 1)?.trim();
        let remarks = Remarks::of([line]);
        let (place, is_postponed) = if is_a_failure {
            let is_absent = remarks.say_absent() && !remarks.leave_to_others();
            (is_absent || remarks.postpone()).then_some((node, remarks.postpone()))?
        } else if remarks.postpone() {
            (stand_in_by(file, function, node)?, true)
        } else {
            return None;
        };
        let topic = case_of(file, function, place).or(is_postponed.then_some(function.name));
        let topic = topic.map(str::to_owned).or_else(|| reason_of(file, place))?;
        let what = "has a part that only says that it is not written";
        let gap = Hollow::new(node, function.name, what, Alarm::IfClaimed);
        (!old.text.contains(line)).then_some(Hollow { topic, ..gap })
    })
}

/// The statement that a comment is on or above, if that ends its block with a made-up result.
fn stand_in_by<'a>(file: &SourceFile, function: Function<'a>, comment: Node) -> Option<Node<'a>> {
    let mut tokens = function.body.tokens();
    let near = tokens
        .find(|it| it.line() == comment.line() || it.bytes().start > comment.bytes().start)?;
    let statement = file.up_to_statement(near).last().filter(|it| it.text() != "}")?;
    let is_last = statement.parent()?.children().last() == Some(statement);
    (is_last && (file.is_constant(statement) || function.hands_back(statement)))
        .then_some(statement)
}

/// The stems of the words in which a failure says what is missing.
fn reason_of(file: &SourceFile, failure: Node) -> Option<String> {
    let mut around = file.up_to_statement(failure).take(3).flat_map(Node::descendants);
    let reason = around.find(|it| it.is(file.dialect.kinds().strings))?;
    let stem = |word: &String| {
        let stems = ["ing", "ed", "s"].iter().filter_map(|it| word.strip_suffix(it));
        stems.filter(|it| it.len() > 3).chain([word.as_str()]).next().map(str::to_owned)
    };
    let words = words(reason.unquoted());
    let stems: Vec<_> = words.iter().filter(|it| !FILLERS.contains(it)).filter_map(stem).collect();
    (!stems.is_empty()).then(|| stems.join(" "))
}

/// The word by which the branch around a node is chosen: `yaml`, for `Format::Yaml`.
fn case_of<'a>(file: &SourceFile, function: Function, node: Node<'a>) -> Option<&'a str> {
    let choosers = file.dialect.vocabulary().choosers;
    let mut around = node.ancestors().take_while(|&it| it != function.node);
    let (branch, head) = around.find_map(|branch| {
        Some((branch, branch.children().find(|it| choosers.contains(&it.position()))?))
    })?;
    if branch.fields("alternative").any(|it| it.contains(node)) {
        return None;
    }
    let text = head.descendants().find(|it| it.is(file.dialect.kinds().strings));
    let variant = head.tokens().last().filter(|it| it.text().starts_with(char::is_uppercase));
    text.map(Node::unquoted).or(variant.filter(|it| it.is_identifier()).map(Node::text))
}
