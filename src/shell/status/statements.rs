//! The statements of a script, as they are written.

use shuck_ast::{
    BinaryOp, Command, IfCommand, Span, Stmt, StmtSeq, StmtTerminator, WordPart, WordPartNode,
};
use shuck_parser::parser::Parser;

use crate::base::words::Words;
use crate::shell::walk::limits;

pub const ALWAYS_SUCCEED: Words = Words("true : echo printf set");

pub fn parse(text: &str) -> Option<StmtSeq> {
    if limits::overwhelms_parser(text) {
        return None;
    }
    let parsed = Parser::new(text).parse();
    (!parsed.is_err()).then_some(parsed.file.body)
}

pub fn is_in_background(statement: &Stmt) -> bool {
    matches!(statement.terminator, Some(StmtTerminator::Background(_)))
}

pub fn branches_of(choice: &IfCommand) -> impl Iterator<Item = &StmtSeq> {
    let further = choice.elif_branches.iter().map(|(_, branch)| branch);
    std::iter::once(&choice.then_branch).chain(further).chain(&choice.else_branch)
}

/// The commands whose output becomes part of a word.
pub fn substituted(parts: &[WordPartNode]) -> Vec<&StmtSeq> {
    let mut bodies = Vec::new();
    for part in parts {
        match &part.kind {
            WordPart::CommandSubstitution { body, .. } => bodies.push(body),
            WordPart::DoubleQuoted { parts, .. } => bodies.extend(substituted(parts)),
            _ => {}
        }
    }
    bodies
}

pub fn is_pipe(operator: BinaryOp) -> bool {
    matches!(operator, BinaryOp::Pipe | BinaryOp::PipeAll)
}

/// The commands of a pipeline, and the operators between them.
pub fn stages_of(statement: &Stmt) -> (Vec<&Stmt>, Vec<Span>) {
    match &statement.command {
        Command::Binary(pipe) if is_pipe(pipe.op) => {
            let (mut stages, mut pipes) = stages_of(&pipe.left);
            stages.push(&pipe.right);
            pipes.push(pipe.op_span);
            (stages, pipes)
        }
        _ => (vec![statement], Vec::new()),
    }
}

/// With its redirections. The parser's own span takes in the token that follows.
pub fn range_of(statement: &Stmt, text: &str) -> (usize, usize) {
    let start = statement.span.start.offset();
    let end = match &statement.command {
        Command::Simple(command) => command.args.last().unwrap_or(&command.name).span.end.offset(),
        Command::Binary(both) => range_of(&both.right, text).1,
        _ => {
            let written = statement.span.slice(text);
            start + written.trim_end_matches(|c: char| c.is_whitespace() || "|&;".contains(c)).len()
        }
    };
    (start, statement.redirects.iter().map(|it| it.span.end.offset()).fold(end, usize::max))
}

/// As they are written. There is always a first, if only an empty one.
pub fn words_of<'t>(statement: &Stmt, text: &'t str) -> Vec<&'t str> {
    let (start, end) = range_of(statement, text);
    let words: Vec<_> = text.get(start..end).unwrap_or_default().split_whitespace().collect();
    if words.is_empty() { vec![""] } else { words }
}
