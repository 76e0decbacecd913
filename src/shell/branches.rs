//! The values that a variable may have once branches have met again.

use shuck_ast::{Command, CompoundCommand, Stmt, StmtSeq};

use super::Word;
use super::walk::{Scope, Walker};

/// How many further values are kept, of all variables together.
const MAX_OTHER_VALUES: usize = 32;

pub(super) type Values = Vec<(String, Word)>;

impl Scope {
    pub fn set(&mut self, name: String, value: Word) {
        self.other_values.retain(|(it, _)| *it != name);
        self.variables.insert(name, value);
    }

    fn values(&self) -> Values {
        self.variables.clone().into_iter().chain(self.other_values.clone()).collect()
    }

    /// Adds values that the variables may have instead.
    pub fn admit(&mut self, values: Values) {
        for other in values {
            let usual = self.variables.entry(other.0.clone()).or_insert_with(|| other.1.clone());
            let is_new = *usual != other.1 && !self.other_values.contains(&other);
            if is_new && self.other_values.len() < MAX_OTHER_VALUES {
                self.other_values.push(other);
            }
        }
    }
}

impl Walker<'_> {
    /// Visits branches that exclude each other, and returns what each prints.
    pub(super) fn one_of(&mut self, bodies: &[&StmtSeq], may_be_none: bool) -> Vec<Option<Word>> {
        let start = (self.scope.variables.clone(), self.scope.other_values.clone());
        let mut ends = if may_be_none { self.scope.values() } else { Vec::new() };
        let mut printed = Vec::new();
        for body in bodies {
            if !self.spend(self.scope.steps_to_copy()) {
                break;
            }
            (self.scope.variables, self.scope.other_values) = start.clone();
            printed.push(self.sequence(body));
            ends.extend(self.scope.values());
        }
        self.scope.admit(ends);
        printed
    }

    /// Visits a statement that may be skipped, and adds the values that would then stay to `kept`.
    pub(super) fn perhaps(&mut self, statement: &Stmt, kept: &mut Values) -> Option<Word> {
        if !self.spend(self.scope.steps_to_copy()) {
            return None;
        }
        let before = self.scope.values();
        let printed = self.statement(statement, None);
        let now = &self.scope.variables;
        kept.extend(before.into_iter().filter(|(name, value)| now.get(name) != Some(value)));
        printed
    }

    /// Visits a statement once for each further value of a variable that it uses, and returns
    /// the values that those visits leave.
    pub(super) fn with_other_values(&mut self, statement: &Stmt, piped: &Option<Word>) -> Values {
        let expands_words = matches!(
            statement.command,
            Command::Simple(_) | Command::Decl(_) | Command::Compound(CompoundCommand::For(_))
        );
        if self.scope.other_values.is_empty() || !expands_words || !self.follows() {
            return Vec::new();
        }
        let mut used = self.scope.other_values.clone();
        used.retain(|(name, _)| expands(statement.span.slice(&self.source), name));
        let mut left = Vec::new();
        for (name, value) in used {
            left.extend(self.subshell(|walker| {
                walker.scope.other_values.clear();
                walker.scope.set(name, value);
                walker.statement(statement, piped.clone());
                walker.scope.values()
            }));
        }
        left
    }
}

fn expands(text: &str, variable: &str) -> bool {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut uses = text.split('$').skip(1).map(|it| it.trim_start_matches('{'));
    uses.any(|it| it.strip_prefix(variable).is_some_and(|rest| !rest.starts_with(is_in_name)))
}
