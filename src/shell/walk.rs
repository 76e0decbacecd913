//! Visits every statement of a script, following `cd`, variables and functions. Every branch
//! counts as taken.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use shuck_ast::{
    Assignment, AssignmentValue, BinaryOp, Command, CompoundCommand, ConditionalExpr, DeclOperand,
    ForCommand, RedirectKind, RedirectTarget, SimpleCommand, Stmt, StmtSeq,
};
use shuck_parser::parser::Parser;

use super::{MAX_SCRIPT_BYTES, Script, Word};
use crate::env::Env;

/// How deep scripts, functions and substitutions may nest.
const MAX_DEPTH: usize = 64;
/// How many statements are visited, counting each turn of a loop.
const MAX_STEPS: usize = 20_000;

/// What a subshell inherits and cannot change for its parent.
#[derive(Clone, Default)]
pub(super) struct Scope {
    pub cwd: Option<PathBuf>,
    pub folder_stack: Vec<Option<PathBuf>>,
    pub variables: HashMap<String, Word>,
    /// `$1` and on, where they are known.
    pub parameters: Option<Vec<Word>>,
    /// A sourced file may have set any variable.
    pub sourced: bool,
    /// The variables set for the command being visited alone.
    pub assigned: Vec<String>,
    functions: HashMap<String, (Rc<str>, Rc<Stmt>)>,
}

pub(super) struct Walker<'a> {
    pub env: &'a Env,
    pub source: Rc<str>,
    pub scope: Scope,
    pub script: Script,
    depth: usize,
    steps: usize,
}

impl<'a> Walker<'a> {
    pub fn new(cwd: &Path, env: &'a Env) -> Self {
        let scope = Scope { cwd: Some(cwd.to_owned()), ..Scope::default() };
        Self { env, source: "".into(), scope, script: Script::default(), depth: 0, steps: 0 }
    }

    pub fn finish(mut self, text: &str) -> Script {
        self.text(text);
        self.script
    }

    pub fn text(&mut self, text: &str) {
        if text.len() > MAX_SCRIPT_BYTES {
            return self.unreadable(text);
        }
        let parsed = Parser::new(text).parse();
        if parsed.is_err() {
            // The shell runs the lines before a syntax error, so what did parse still counts.
            self.unreadable(text);
        }
        // Only the outermost text can be the one command: `sh -c` keeps added words to itself.
        self.script.is_one_command = self.depth == 0
            && matches!(parsed.file.body.as_slice(), [only]
                if matches!(&only.command, Command::Simple(it) if it.span.end.offset() >= text.trim_end().len()));
        self.within(text.into(), |walker| walker.sequence(&parsed.file.body));
    }

    pub fn unreadable(&mut self, text: &str) {
        if self.script.unreadable.last().is_none_or(|last| last != text) {
            self.script.unreadable.push(text.to_owned());
        }
    }

    pub fn subshell<T>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let result = visit(self);
        self.scope = outer;
        result
    }

    fn within(&mut self, source: Rc<str>, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.source, source);
        visit(self);
        self.source = outer;
    }

    /// Returns what the sequence prints, where that is plain to see.
    pub fn output_of(&mut self, body: &StmtSeq) -> Word {
        self.subshell(|walker| match body.as_slice() {
            [only] => walker.statement(only, None),
            _ => {
                walker.sequence(body);
                None
            }
        })
        .unwrap_or_else(Word::unknown)
    }

    fn sequence(&mut self, body: &StmtSeq) {
        for statement in body.iter() {
            self.statement(statement, None);
        }
    }

    /// Takes the text piped in and returns the text printed, where they are known.
    fn statement(&mut self, statement: &Stmt, piped: Option<Word>) -> Option<Word> {
        self.steps += 1;
        if self.depth >= MAX_DEPTH || self.steps > MAX_STEPS {
            let source = self.source.clone();
            self.unreadable(&source);
            return None;
        }
        self.depth += 1;
        let stdin = self.redirects(statement).or(piped);
        let printed = self.command(statement, stdin);
        self.depth -= 1;
        printed
    }

    fn command(&mut self, statement: &Stmt, stdin: Option<Word>) -> Option<Word> {
        match &statement.command {
            Command::Simple(command) => return self.simple(command, stdin),
            Command::Binary(pipe) if matches!(pipe.op, BinaryOp::Pipe | BinaryOp::PipeAll) => {
                let first = self.script.invocations.len();
                let piped = self.subshell(|walker| walker.statement(&pipe.left, stdin));
                if !self.source.contains("pipefail") {
                    self.hide_status(first);
                }
                return self.subshell(|walker| walker.statement(&pipe.right, piped));
            }
            Command::Binary(_) => self.list(statement),
            Command::Decl(declaration) => {
                if declaration.variant.as_str() == "export" {
                    self.script
                        .exported
                        .extend(declaration.operands.iter().filter_map(declared_name));
                }
                for operand in &declaration.operands {
                    match operand {
                        DeclOperand::Assignment(assignment) => self.assign(assignment),
                        DeclOperand::Dynamic(word) => drop(self.fields(word)),
                        DeclOperand::Flag(_) | DeclOperand::Name(_) => {}
                    }
                }
            }
            Command::Function(function) => {
                // It may be called in ways that we do not see, so its body counts as run.
                self.subshell(|walker| {
                    walker.scope.parameters = None;
                    walker.statement(&function.body, None)
                });
                let definition = (self.source.clone(), Rc::new((*function.body).clone()));
                for name in function.static_names() {
                    self.scope.functions.insert(name.to_string(), definition.clone());
                }
            }
            Command::Compound(compound) => self.compound(compound, statement),
            Command::Builtin(_) | Command::AnonymousFunction(_) => self.opaque(statement.span),
        }
        None
    }

    /// `a && b || c` nests to the left, as deep as it is long.
    fn list(&mut self, mut first: &Stmt) {
        let (mut later, start) = (Vec::new(), self.script.invocations.len());
        while let Command::Binary(list) = &first.command
            && matches!(list.op, BinaryOp::And | BinaryOp::Or)
        {
            later.push((list.op, &*list.right));
            first = &list.left;
        }
        self.statement(first, None);
        for (operator, statement) in later.into_iter().rev() {
            if operator == BinaryOp::Or && !statement.span.slice(&self.source).contains("exit") {
                self.hide_status(start);
            }
            self.statement(statement, None);
        }
    }

    fn hide_status(&mut self, from: usize) {
        self.script.invocations[from..].iter_mut().for_each(|it| it.status_hidden = true);
    }

    fn compound(&mut self, compound: &CompoundCommand, statement: &Stmt) {
        let bodies = match compound {
            CompoundCommand::If(it) => {
                let others = it.elif_branches.iter().flat_map(|(test, body)| [test, body]);
                let first = [&it.condition, &it.then_branch].into_iter();
                first.chain(others).chain(&it.else_branch).collect()
            }
            CompoundCommand::While(it) => vec![&it.condition, &it.body],
            CompoundCommand::Until(it) => vec![&it.condition, &it.body],
            CompoundCommand::ArithmeticFor(it) => vec![&it.body],
            CompoundCommand::BraceGroup(body) => vec![body],
            CompoundCommand::Case(it) => {
                self.fields(&it.word);
                it.cases.iter().map(|case| &case.body).collect()
            }
            CompoundCommand::For(it) => return self.each_turn(it),
            CompoundCommand::Subshell(body) => return self.subshell(|it| it.sequence(body)),
            CompoundCommand::Conditional(it) => return self.condition(&it.expression),
            CompoundCommand::Arithmetic(_) => return self.opaque(statement.span),
            CompoundCommand::Coproc(it) => return drop(self.statement(&it.body, None)),
            CompoundCommand::Time(it) => {
                return drop(it.command.as_ref().map(|timed| self.statement(timed, None)));
            }
            _ => return self.unreadable(statement.span.slice(&self.source.clone())),
        };
        for body in bodies {
            self.sequence(body);
        }
    }

    fn each_turn(&mut self, the_loop: &ForCommand) {
        let words = the_loop.words.iter().flatten();
        let mut values: Vec<_> = words.flat_map(|word| self.fields(word)).collect();
        if values.is_empty() {
            values.push(Word::unknown());
        }
        for value in values {
            for name in the_loop.targets.iter().filter_map(|target| target.name.as_ref()) {
                self.scope.variables.insert(name.to_string(), value.clone());
            }
            self.sequence(&the_loop.body);
        }
    }

    fn condition(&mut self, expression: &ConditionalExpr) {
        match expression {
            ConditionalExpr::Binary(it) => {
                self.condition(&it.left);
                self.condition(&it.right);
            }
            ConditionalExpr::Unary(it) => self.condition(&it.expr),
            ConditionalExpr::Parenthesized(it) => self.condition(&it.expr),
            ConditionalExpr::Word(word) | ConditionalExpr::Regex(word) => drop(self.fields(word)),
            other => self.opaque(other.span()),
        }
    }

    /// Returns the text that a heredoc or here-string feeds in.
    fn redirects(&mut self, statement: &Stmt) -> Option<Word> {
        let mut stdin = None;
        for redirect in &statement.redirects {
            match &redirect.target {
                RedirectTarget::Heredoc(heredoc) => stdin = Some(self.heredoc(&heredoc.body)),
                RedirectTarget::Word(word) => {
                    let value = self.value(word);
                    if redirect.kind == RedirectKind::HereString {
                        stdin = Some(value);
                    }
                }
            }
        }
        stdin
    }

    fn assign(&mut self, assignment: &Assignment) {
        let name = assignment.target.name.to_string();
        let value = match &assignment.value {
            AssignmentValue::Scalar(word) if assignment.append => {
                Word(self.variable(&name).0 + self.value(word).as_str())
            }
            AssignmentValue::Scalar(word) => self.value(word),
            AssignmentValue::Compound(array) => {
                let fields = array.elements.iter().flat_map(|it| self.fields(it.value()));
                Word(fields.map(|field| field.0).collect::<Vec<_>>().join("\0"))
            }
        };
        self.scope.variables.insert(name, value);
    }

    fn simple(&mut self, command: &SimpleCommand, stdin: Option<Word>) -> Option<Word> {
        let written = [&command.name].into_iter().chain(&command.args);
        let words: Vec<_> = written.flat_map(|word| self.fields(word)).collect();
        let outer = (!words.is_empty() && !command.assignments.is_empty())
            .then(|| self.scope.variables.clone());
        command.assignments.iter().for_each(|assignment| self.assign(assignment));
        let (name, args) = words.split_first()?;

        let inherited = self.scope.assigned.len();
        self.scope.assigned.extend(command.assignments.iter().map(|it| it.target.name.to_string()));
        let mut printed = None;
        if !name.is_known() {
            self.unreadable(command.span.slice(&self.source.clone()));
        } else if let Some(function) = self.scope.functions.remove(name.as_str()) {
            // Out of the table while it runs, so that recursion ends.
            let parameters = self.scope.parameters.replace(args.to_vec());
            self.within(function.0.clone(), |walker| drop(walker.statement(&function.1, stdin)));
            self.scope.parameters = parameters;
            self.scope.functions.insert(name.0.clone(), function);
        } else {
            printed = self.launch(&words, stdin);
        }
        self.scope.assigned.truncate(inherited);
        if let Some(outer) = outer {
            self.scope.variables = outer;
        }
        printed
    }
}

fn declared_name(operand: &DeclOperand) -> Option<String> {
    match operand {
        DeclOperand::Assignment(assignment) => Some(assignment.target.name.to_string()),
        DeclOperand::Name(variable) => Some(variable.name.to_string()),
        DeclOperand::Flag(_) | DeclOperand::Dynamic(_) => None,
    }
}
