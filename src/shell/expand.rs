//! Word expansion, as far as it can be done without running anything.

use shuck_ast::{
    HeredocBody, HeredocBodyMode, HeredocBodyPart, LiteralText, Pattern, PatternPart, Span,
    StmtSeq, WordPart, WordPartNode,
};

use super::walk::Walker;
use super::{Word, braces};

/// Separates fields while a word is being built, and an array's elements. No argument can hold it.
pub(super) const BREAK: char = '\0';
/// Keeps a field that quotes made, though it is empty.
pub(super) const QUOTED: char = '\u{fffa}';

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Argument,
    /// Unquoted, yet not split.
    Value,
    Quotes,
}

impl Walker<'_> {
    /// The arguments that a written word becomes.
    pub(super) fn fields(&mut self, word: &shuck_ast::Word) -> Vec<Word> {
        let text = self.parts(&word.parts, Place::Argument);
        let alternatives =
            if word.has_active_brace_expansion() { braces::expand(&text) } else { vec![text] };
        let fields = alternatives.iter().flat_map(|text| text.split(BREAK));
        let kept = fields.filter(|field| !field.is_empty()).map(|field| field.replace(QUOTED, ""));
        kept.map(|field| self.with_tilde(&field, word.span)).collect()
    }

    /// A word where the shell does not split: an assignment or a redirection.
    pub(super) fn value(&mut self, word: &shuck_ast::Word) -> Word {
        let text = self.parts(&word.parts, Place::Value).replace(BREAK, " ").replace(QUOTED, "");
        self.with_tilde(&text, word.span)
    }

    pub(super) fn heredoc(&mut self, body: &HeredocBody) -> Word {
        let source = self.source.clone();
        let mut text = String::new();
        for part in &body.parts {
            text += &match &part.kind {
                HeredocBodyPart::Literal(literal) if body.mode == HeredocBodyMode::Literal => {
                    literal.as_str(&source, part.span).to_owned()
                }
                HeredocBodyPart::Literal(it) => unescaped(it, &source, part.span, Place::Quotes),
                HeredocBodyPart::Variable(name) => self.variable(name).0,
                HeredocBodyPart::Parameter(parameter) => self.parameter(parameter, part.span).0,
                HeredocBodyPart::CommandSubstitution { body, .. } => self.output_of(body).0,
                HeredocBodyPart::ArithmeticExpansion { .. } => self.opaque_value(part.span).0,
            };
        }
        Word(text.replace(QUOTED, ""))
    }

    /// Syntax that we do not evaluate is unreadable if a command could hide in it, unless the
    /// commands are plain to pick out.
    pub(super) fn opaque(&mut self, span: Span) {
        let source = self.source.clone();
        let text = span.slice(&source);
        if !text.contains("$(") && !text.contains('`') {
            return;
        }
        match substitutions(text).filter(|_| self.follows() && !text.contains('`')) {
            Some(commands) => commands.iter().for_each(|it| drop(self.parsed(it, Self::output_of))),
            None => self.unreadable(text),
        }
    }

    pub(super) fn opaque_value(&mut self, span: Span) -> Word {
        self.opaque(span);
        Word::unknown()
    }

    fn parts(&mut self, parts: &[WordPartNode], place: Place) -> String {
        let source = self.source.clone();
        let mut text = String::new();
        for part in parts {
            let expanded = match &part.kind {
                WordPart::Literal(literal) => {
                    text += &unescaped(literal, &source, part.span, place);
                    continue;
                }
                WordPart::SingleQuoted { value, .. } => {
                    text.push(QUOTED);
                    text += value.slice(&source);
                    continue;
                }
                WordPart::DoubleQuoted { parts, .. } => {
                    let inside = self.parts(parts, Place::Quotes);
                    // `"$@"` with no parameters makes no field.
                    let is_list = part.span.slice(&source).contains('@');
                    text.extend((inside.is_empty() && !is_list).then_some(QUOTED));
                    text += &inside;
                    continue;
                }
                WordPart::Variable(name) => self.variable(name),
                WordPart::ArrayAccess(array) if array.has_array_selector() => {
                    self.variable(&array.name)
                }
                WordPart::Parameter(parameter) => self.parameter(parameter, part.span),
                WordPart::CommandSubstitution { body, .. } => self.substitution(body, part.span),
                WordPart::ProcessSubstitution { body, is_input } => {
                    // `>(…)` is fed whatever the command writes to it.
                    let outer = self.scope.input.clone();
                    if !is_input && self.follows() {
                        self.scope.input = Some(Word::unknown());
                    }
                    let printed = self.output_of(body);
                    self.scope.input = outer;
                    self.pipe_holding(printed)
                }
                _ => self.opaque_value(part.span),
            };
            let expanded = self.or_temporary(expanded, part.span);
            let split = place == Place::Argument;
            let separate = |c| if split && matches!(c, ' ' | '\t' | '\n') { BREAK } else { c };
            text.extend(expanded.0.chars().map(separate));
        }
        text
    }

    /// `$TMPDIR/name` is meant to be temporary, and is harmless where the variable is not set.
    /// `$TMPDIR/*` is not.
    fn or_temporary(&self, value: Word, written: Span) -> Word {
        let name = written.slice(&self.source).trim_matches(['$', '{', '}']);
        let after = self.source.get(written.end.offset()..).unwrap_or_default();
        let entry = after.trim_start_matches('"').strip_prefix('/');
        let is_temporary = value.is_unset()
            && ["TMPDIR", "TMP", "TEMP", "RUNNER_TEMP"].contains(&name)
            && entry.is_some_and(|it| it.starts_with(char::is_alphanumeric));
        if is_temporary { "/tmp".into() } else { value }
    }

    /// The parser loses its way among the backslashes of a substitution, so such text is parsed anew.
    fn substitution(&mut self, body: &StmtSeq, span: Span) -> Word {
        let source = self.source.clone();
        let written = span.slice(&source);
        let between = |start, end| written.strip_prefix(start)?.strip_suffix(end);
        let unticked = |it: &str| it.replace("\\`", "`").replace("\\$", "$").replace("\\\\", "\\");
        let inner = between("$(", ")").map(str::to_owned).or(between("`", "`").map(unticked));
        let printed = match inner.filter(|_| written.contains('\\')) {
            Some(text) => self.parsed(&text, Self::output_of).unwrap_or_else(Word::unknown),
            None => self.output_of(body),
        };
        printed.0.trim_end_matches('\n').into()
    }

    /// A pattern as `wildcard` reads it, if it is known and that simple.
    pub(super) fn wildcards(&mut self, pattern: &Pattern) -> Option<String> {
        let source = self.source.clone();
        let parts = pattern.parts.iter().map(|part| match &part.kind {
            PatternPart::Literal(it) => Some(unescaped(it, &source, part.span, Place::Value)),
            PatternPart::AnyString => Some("*".to_owned()),
            PatternPart::AnyChar => Some("?".to_owned()),
            PatternPart::Word(word) => Some(self.value(word)).filter(Word::is_known).map(|it| it.0),
            PatternPart::CharClass(_) | PatternPart::Group { .. } => None,
        });
        parts.collect()
    }

    /// Only an unquoted `~` is the home folder, and only the source shows the quoting.
    fn with_tilde(&self, text: &str, written: Span) -> Word {
        let unquoted = written.slice(&self.source).starts_with(['~', '{', QUOTED]);
        let Some(rest) = text.strip_prefix('~').filter(|_| unquoted) else {
            return Word(text.to_owned());
        };
        let (user, path) = rest.split_at(rest.find(['/', ':']).unwrap_or(rest.len()));
        let is_us = user.is_empty() || self.env.home.ends_with(user);
        let home = match user {
            _ if is_us => self.variable("HOME"),
            "+" => self.variable("PWD"),
            _ => Word::unknown(),
        };
        Word(home.0 + path)
    }
}

/// The parser leaves backslashes in text that it took straight from the source, and some in the rest.
fn unescaped(literal: &LiteralText, source: &str, span: Span, place: Place) -> String {
    let (given, written) = (literal.as_str(source, span), span.slice(source));
    let is_half_done =
        place != Place::Quotes && given.replace('\\', "") == written.replace('\\', "");
    if !matches!(literal, LiteralText::Source) && !is_half_done {
        return given.to_owned();
    }
    let escapable = |c: &char| place != Place::Quotes || "$`\"\\\n".contains(*c);
    let (mut text, mut chars) = (String::new(), written.chars().peekable());
    while let Some(c) = chars.next() {
        match chars.next_if(|next| c == '\\' && escapable(next)) {
            Some('\n') => {}
            escaped => text.push(escaped.unwrap_or(c)),
        }
    }
    text
}

/// The text of each `$(…)`, if counting brackets is sure to find them all.
fn substitutions(mut text: &str) -> Option<Vec<&str>> {
    let mut found = Vec::new();
    while let Some((_, rest)) = text.split_once("$(") {
        let mut depth = 1;
        let end = rest.find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        })?;
        let is_arithmetic = rest.starts_with('(') && rest[..end].ends_with(')');
        found.extend((!is_arithmetic).then_some(&rest[..end]));
        text = if is_arithmetic { rest } else { &rest[end..] };
    }
    Some(found)
}
