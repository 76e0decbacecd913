//! Brings out the status that a line hides behind `| tail`, `|| true` or `; echo`.
//!
//! The line does all that it did before. The command whose status would be lost also writes it to a
//! file. A command that judges, as `grep -q` does, keeps the last word.

use std::path::Path;

use shuck_ast::{BinaryOp, Command, CompoundCommand, Span, Stmt, StmtSeq, StmtTerminator};
use shuck_parser::parser::Parser;

use super::walk::limits;
use crate::base::text;
use crate::base::words::Words;

/// Holds the status of a command that failed unseen.
pub const STATUS_FILE: &str = "hidden.status";
/// Holds what went into a pipe.
pub const PIPED_FILE: &str = "hidden.piped";

const ALWAYS_SUCCEED: Words = Words("true : echo printf set");
/// These show, trim or store what they are given, and have no opinion of it.
const VIEWERS: Words =
    Words("cat column cut fold head less more nl sed sort tail tee tr ts uniq wc xcpretty");
const TIDYING: Words = Words("cd date kill ls popd rm sleep");
const CONDITIONS: Words = Words("[ [[ command hash test type which");
/// A statement with one of these says for itself when it fails.
const VERDICTS: Words = Words("exit false return");

/// The line, changed to leave those two files in `folder`. `None` if it hides nothing. `is_check`
/// tells from a command's words whether it is a runner or a linter.
pub fn revealed(line: &str, folder: &Path, is_check: fn(&[&str]) -> bool) -> Option<String> {
    // The text of a here-document lies outside its command.
    if !line.contains(['|', ';', '\n']) || line.replace("<<<", "").contains("<<") {
        return None;
    }
    let file = |name| text::shell_word(&folder.join(name).to_string_lossy());
    let mut rewrite = Rewrite { line, is_check, copy: file(PIPED_FILE), insertions: Vec::new() };
    rewrite.sequence(&parse(line)?, Place { decides: true, is_hidden: false });
    if rewrite.insertions.is_empty() {
        return None;
    }
    let mut new = format!(
        "git_vow_note() {{ set -- $?; [ $1 = 0 ] || echo $1 > {}; return $1; }}; \
        git_vow_drain() {{ set -- $?; cat > /dev/null; return $1; }}; ",
        file(STATUS_FILE)
    );
    rewrite.insertions.sort_by_key(|(at, _)| *at);
    let mut copied = 0;
    for (at, words) in &rewrite.insertions {
        new.extend([line.get(copied..*at)?, words]);
        copied = *at;
    }
    new += &line[copied..];
    parse(&new).is_some().then_some(new)
}

/// Whether a script ends with success before it has done more than print.
pub fn cannot_fail(script: &str) -> bool {
    let Some(body) = parse(script) else { return false };
    let mut commands = body.as_slice().iter().map(|statement| words_of(statement, script));
    let telling = commands.find(|words| !ALWAYS_SUCCEED.contains(words[0]) || is_compound(words));
    telling.is_none_or(|words| words == ["exit", "0"])
}

fn is_compound(words: &[&str]) -> bool {
    words.iter().any(|word| word.contains(['|', '&']))
}

fn parse(text: &str) -> Option<StmtSeq> {
    if limits::overwhelms_parser(text) {
        return None;
    }
    let parsed = Parser::new(text).parse();
    (!parsed.is_err()).then_some(parsed.file.body)
}

#[derive(Clone, Copy)]
struct Place {
    /// Whether the line is there for its sake. If not, only a check's status is of interest.
    decides: bool,
    is_hidden: bool,
}

struct Rewrite<'a> {
    line: &'a str,
    is_check: fn(&[&str]) -> bool,
    /// As a shell word.
    copy: String,
    /// Those at one offset go in this order.
    insertions: Vec<(usize, String)>,
}

impl Rewrite<'_> {
    fn sequence(&mut self, body: &StmtSeq, place: Place) {
        let all = body.as_slice();
        let Some(last) = all.iter().rposition(|it| !self.is_idle(it)) else { return };
        // What looks at a status does not hide it, and under `-e` nothing is passed over.
        let is_heeded = ["$?", "PIPESTATUS", "set -e"].iter().any(|it| self.line.contains(it));
        for earlier in &all[..last] {
            self.statement(earlier, Place { decides: false, is_hidden: !is_heeded });
        }
        let is_hidden = place.is_hidden || last + 1 < all.len();
        self.statement(&all[last], Place { is_hidden, ..place });
    }

    fn statement(&mut self, statement: &Stmt, place: Place) {
        if matches!(statement.terminator, Some(StmtTerminator::Background(_))) {
            return;
        }
        match &statement.command {
            Command::Binary(pipe) if is_pipe(pipe.op) => self.pipeline(statement, place),
            Command::Binary(list) if list.op == BinaryOp::Or && self.is_idle(&list.right) => {
                self.statement(&list.left, Place { is_hidden: true, ..place });
            }
            Command::Binary(list) if list.op == BinaryOp::Or => {
                self.statement(&list.left, Place { decides: false, is_hidden: false });
                self.statement(&list.right, place);
            }
            Command::Binary(list) => self.both(&list.left, &list.right, place),
            Command::Compound(
                CompoundCommand::BraceGroup(body) | CompoundCommand::Subshell(body),
            ) if !statement.negated => self.sequence(body, place),
            _ => self.note(statement, place),
        }
    }

    /// `first && second`.
    fn both(&mut self, first: &Stmt, second: &Stmt, place: Place) {
        if self.is_idle(second) {
            return self.statement(first, place);
        }
        let words = words_of(first, self.line);
        let is_a_condition = CONDITIONS.contains(words[0]) || self.gives_a_verdict(second);
        // As in `mkdir out || true && ./check`, where the first part only prepares.
        let decides = place.decides && !words.contains(&"||");
        if !is_a_condition {
            self.statement(first, Place { decides, ..place });
        }
        self.statement(second, place);
    }

    fn pipeline(&mut self, pipeline: &Stmt, place: Place) {
        let (stages, pipes) = stages_of(pipeline);
        let last = stages.len() - 1;
        let only_shows = |index: usize| {
            let words = words_of(stages[index], self.line);
            let is_quiet = words.iter().any(|word| word.starts_with('-') && word.contains('q'));
            let filters = words[0].ends_with("grep") && !is_quiet;
            VIEWERS.contains(words[0]) || (filters && (index < last || place.is_hidden))
        };
        let judge = (1..=last).rfind(|&index| !only_shows(index)).unwrap_or(0);
        let is_negated = pipeline.negated;
        let place = Place { is_hidden: !is_negated && (place.is_hidden || judge < last), ..place };
        // A reader that leaves early would end the command before it has a status or a report.
        let must_finish =
            self.is_check(stages[0]) || (judge == 0 && place.is_hidden && place.decides);

        for (index, stage) in stages.iter().enumerate() {
            let (start, end) = range_of(stage, self.line);
            let drains = must_finish && index > 0 && matches!(stage.command, Command::Simple(_));
            if drains {
                self.insertions.push((start, "{ ".into()));
            }
            if index == judge && !is_negated {
                self.statement(stage, place);
            }
            if drains {
                self.insertions.push((end, "; git_vow_drain; }".into()));
            }
        }
        if must_finish {
            let pipe = pipes[0].slice(self.line);
            self.insertions
                .push((pipes[0].start.offset(), format!("{pipe} tee -a {} ", self.copy)));
        }
    }

    fn note(&mut self, statement: &Stmt, place: Place) {
        let matters = place.decides || self.is_check(statement);
        let is_simple = matches!(statement.command, Command::Simple(_));
        let is_own_judge = !is_simple && self.gives_a_verdict(statement);
        let only_assigns = words_of(statement, self.line) == [""];
        if !place.is_hidden || !matters || only_assigns || is_own_judge || self.is_idle(statement) {
            return;
        }
        // Before `||`, a loop would no longer heed `set -e`.
        let then = if is_simple { " ||" } else { ";" };
        let (start, end) = range_of(statement, self.line);
        self.insertions.push((start, "{ ".into()));
        self.insertions.push((end, format!("{then} git_vow_note; }}")));
    }

    /// Whether its status says nothing of what came before.
    fn is_idle(&self, statement: &Stmt) -> bool {
        match &statement.command {
            Command::Simple(_) | Command::Builtin(_) => {
                let words = words_of(statement, self.line);
                words == ["exit", "0"]
                    || [ALWAYS_SUCCEED, VIEWERS, TIDYING].iter().any(|it| it.contains(words[0]))
            }
            Command::Compound(CompoundCommand::BraceGroup(body)) => {
                body.as_slice().iter().all(|it| self.is_idle(it))
            }
            _ => false,
        }
    }

    fn gives_a_verdict(&self, statement: &Stmt) -> bool {
        let words = words_of(statement, self.line);
        if matches!(statement.command, Command::Simple(_)) {
            return VERDICTS.contains(words[0]);
        }
        words.iter().any(|word| VERDICTS.contains(word.trim_matches(['(', ')', ';'])))
    }

    fn is_check(&self, statement: &Stmt) -> bool {
        let words = words_of(statement, self.line);
        let program = words.iter().position(|word| *word != "!" && !word.contains('='));
        program.is_some_and(|at| (self.is_check)(&words[at..]))
    }
}

fn is_pipe(operator: BinaryOp) -> bool {
    matches!(operator, BinaryOp::Pipe | BinaryOp::PipeAll)
}

/// The commands of a pipeline, and the operators between them.
fn stages_of(statement: &Stmt) -> (Vec<&Stmt>, Vec<Span>) {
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
fn range_of(statement: &Stmt, text: &str) -> (usize, usize) {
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
fn words_of<'t>(statement: &Stmt, text: &'t str) -> Vec<&'t str> {
    let (start, end) = range_of(statement, text);
    let words: Vec<_> = text.get(start..end).unwrap_or_default().split_whitespace().collect();
    if words.is_empty() { vec![""] } else { words }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    /// `bad` prints and fails with 3, and `good` and `pytest` print more than a pipe holds.
    const TOOLS: &str = "bad() { echo wrong; return 3; }; good() { seq 99999; }; \
        pytest() { good && touch finished; }; ruff() { bad; }";

    #[test]
    fn a_hidden_status_comes_out_and_an_honest_line_keeps_its_own() {
        let project = Project::new("");
        let folder = project.repo().work_tree().unwrap().to_owned();
        for (line, expected) in [
            ("bad | tail -1", "3"),
            ("bad 2>&1 | grep -v noise | tee log # keep it", "3"),
            ("bad |& tail", "3"),
            ("A=1 bad 'a b' \"$(echo c)\" 2>&1|tail", "3"),
            ("if good; then bad; fi; echo", "3"),
            ("bad > log || true", "3"),
            ("bad || { echo failed; exit 0; }", "3"),
            ("bad; echo \"é $?\"", "3"),
            ("cd .\nbad > log\ncat log; rm log", "3"),
            ("bad && echo ok || echo no", "3"),
            ("(good && bad) | tail", "3"),
            ("bad | tail && good", "3"),
            ("for a in 1; do bad; done | cat", "3"),
            ("ruff; good", "3"),
            ("good | grep -q wrong || true", "1"),
            ("good | head -1", "0"),
            ("bad | grep -q wrong", "0"),
            ("good | grep -q wrong", "1"),
            ("pytest | grep -q 1 && rm finished", "0"),
            ("! pytest | grep -q wrong", "0"),
            ("! bad; echo ok", "0"),
            ("bad || true; good", "0"),
            ("bad || true && good", "0"),
            ("bad || good", "0"),
            ("ruff; test $? = 3", "0"),
            ("bad && exit 1; echo ok", "0"),
            ("bad && false || true", "0"),
            ("test -f absent && bad || true", "0"),
        ] {
            let is_check = |words: &[&str]| ["pytest", "ruff"].contains(&words[0]);
            let new = revealed(line, &folder, is_check).unwrap_or(line.into());
            let run = format!("bash -c {}", text::shell_word(&format!("{TOOLS}; {new}")));
            project.sh(&format!(
                "rm -f {STATUS_FILE}; if {run} > /dev/null; then cat {STATUS_FILE} || echo 0
                else echo $?; fi > status 2> /dev/null"
            ));
            let status = std::fs::read_to_string(folder.join("status")).unwrap();
            assert_eq!(status.trim(), expected, "{line}\n{new}");
        }
    }

    #[test]
    fn a_script_cannot_fail_if_it_only_prints_or_leaves_at_once() {
        for (script, expected) in [
            ("", true),
            ("#!/bin/sh\nset -e\necho ok\n", true),
            ("exit 0\ngrep -q a b\n", true),
            ("echo checking\ngrep -q a b\nexit 0\n", false),
            ("echo $a | grep -q b", false),
        ] {
            assert_eq!(cannot_fail(script), expected, "{script}");
        }
    }
}
