//! Brings out the status that a line hides behind `| tail`, `|| true` or `; echo`, or in a loop, a
//! condition, a substitution or the background.
//!
//! The line does all that it did before. The command whose status would be lost also writes it to a
//! file. A command that judges, as `grep -q` does, keeps the last word.

use std::path::Path;

use shuck_ast::{
    AssignmentValue, BinaryOp, Command, CompoundCommand, IfCommand, Span, Stmt, StmtSeq,
    StmtTerminator, WordPart, WordPartNode,
};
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
/// A loop with one of these expects some rounds to fail.
const JUMPS: Words = Words("break continue");
/// With one of these, a script can end before its last command.
const WAYS_OUT: Words = Words(". eval exec exit kill return set source trap");

/// The line, changed to leave those two files in `folder`. `None` if it hides nothing. `is_check`
/// tells from a command's words whether it is a runner or a linter.
pub fn revealed(line: &str, folder: &Path, is_check: fn(&[&str]) -> bool) -> Option<String> {
    // The text of a here-document lies outside its command.
    if !line.contains(['|', ';', '\n', '&', '(']) || line.replace("<<<", "").contains("<<") {
        return None;
    }
    let file = |name| text::shell_word(&folder.join(name).to_string_lossy());
    let mut rewrite = Rewrite { line, is_check, copy: file(PIPED_FILE), insertions: Vec::new() };
    rewrite.whole(&parse(line)?);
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

/// Whether a script ends with success, whatever its commands find.
pub fn cannot_fail(script: &str) -> bool {
    let Some(body) = parse(script) else { return false };
    let mut commands = body.as_slice().iter().map(|statement| words_of(statement, script));
    let telling = commands.find(|words| !ALWAYS_SUCCEED.contains(words[0]) || is_compound(words));
    telling.is_none_or(|words| words == ["exit", "0"]) || runs_on_to_success(&body, script)
}

/// Whether nothing can stop it before a last command that always succeeds.
fn runs_on_to_success(body: &StmtSeq, script: &str) -> bool {
    let Some(last) = body.as_slice().last() else { return true };
    let before = script.get(..last.span.start.offset()).unwrap_or(script);
    let mut words = before.split(|c: char| c.is_whitespace() || ";&|(){}".contains(c));
    let has_options = script.lines().next().is_some_and(|it| it.contains("sh -"));
    let ending = words_of(last, script);
    (ending == ["exit", "0"] || (ALWAYS_SUCCEED.contains(ending[0]) && !is_compound(&ending)))
        && !has_options
        && !script.contains(":?")
        && !words.any(|word| WAYS_OUT.contains(word))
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
    fn whole(&mut self, body: &StmtSeq) {
        if !self.are_idle(body) {
            return self.sequence(body, Place { decides: true, is_hidden: false });
        }
        // A line that only prints is there for the sake of what it prints.
        for statement in body.as_slice() {
            self.substitutions(statement, Place { decides: true, is_hidden: true });
        }
    }

    fn sequence(&mut self, body: &StmtSeq, place: Place) {
        let all = body.as_slice();
        let can_fail = all.iter().rposition(|it| !self.is_idle(it) && !self.only_reports(it));
        let Some(last) = can_fail.or(all.iter().rposition(|it| !self.is_idle(it))) else { return };
        // A bare `wait` drops the status of every job. One that is killed was only there to serve.
        if all[last..].iter().any(|it| words_of(it, self.line) == ["wait"])
            && !self.line.contains("kill")
        {
            for job in all.iter().filter(|it| is_in_background(it)) {
                self.command(job, Place { is_hidden: true, ..place });
            }
        }
        // What looks at a status does not hide it, and under `-e` nothing is passed over.
        let is_heeded = ["$?", "PIPESTATUS", "set -e"].iter().any(|it| self.line.contains(it));
        for earlier in &all[..last] {
            self.statement(earlier, Place { decides: false, is_hidden: !is_heeded });
        }
        let is_hidden = place.is_hidden || last + 1 < all.len();
        self.statement(&all[last], Place { is_hidden, ..place });
    }

    fn statement(&mut self, statement: &Stmt, place: Place) {
        if !is_in_background(statement) {
            self.command(statement, place);
        }
    }

    fn command(&mut self, statement: &Stmt, place: Place) {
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
            Command::Compound(compound) if !statement.negated => {
                match compound {
                    CompoundCommand::For(it) => self.rounds(statement, &it.body, place),
                    CompoundCommand::While(it) => self.rounds(statement, &it.body, place),
                    CompoundCommand::If(it) => self.choice(statement, it, place),
                    _ => {}
                }
                self.note(statement, place);
            }
            _ if self.only_assigns(statement) => self.substitutions(statement, place),
            _ => self.note(statement, place),
        }
    }

    /// A loop has the status of its last round alone.
    fn rounds(&mut self, whole: &Stmt, body: &StmtSeq, place: Place) {
        let words = words_of(whole, self.line);
        let jumps = words.iter().any(|word| JUMPS.contains(word.trim_matches(';')));
        let is_hidden = place.decides && !jumps && !self.gives_a_verdict(whole);
        self.sequence(body, Place { is_hidden, ..place });
    }

    fn choice(&mut self, whole: &Stmt, choice: &IfCommand, place: Place) {
        for branch in branches_of(choice) {
            self.sequence(branch, Place { is_hidden: false, ..place });
        }
        let [condition] = choice.condition.as_slice() else { return };
        if !place.decides || !self.only_reports(whole) || self.only_asks(condition) {
            return;
        }
        match &condition.command {
            Command::Simple(command) if condition.negated && command.assignments.is_empty() => {
                self.insertions.push((command.name.span.start.offset(), "{ ".into()));
                let (_, end) = range_of(condition, self.line);
                self.insertions.push((end, " || git_vow_note; }".into()));
            }
            _ if condition.negated => {}
            _ => self.statement(condition, Place { is_hidden: true, ..place }),
        }
    }

    /// Those in an assignment, or in what is printed.
    fn substitutions(&mut self, statement: &Stmt, place: Place) {
        let Command::Simple(command) = &statement.command else { return };
        let values = command.assignments.iter().filter_map(|it| match &it.value {
            AssignmentValue::Scalar(word) => Some(word),
            AssignmentValue::Compound(_) => None,
        });
        for body in values.chain(&command.args).flat_map(|word| substituted(&word.parts)) {
            let asks = body.as_slice().iter().any(|it| self.only_asks(it));
            if place.decides && !statement.negated && !asks {
                self.sequence(body, place);
            }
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
            let can_judge = words.iter().any(|word| word.contains("exit") || *word == "-f");
            VIEWERS.contains(words[0])
                || (words[0].ends_with("awk") && !can_judge)
                || (filters && (index < last || place.is_hidden))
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
        if !place.is_hidden || !matters || is_own_judge || self.is_idle(statement) {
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
                    || words == ["wait"]
                    || [ALWAYS_SUCCEED, VIEWERS, TIDYING].iter().any(|it| it.contains(words[0]))
            }
            Command::Binary(pipe) if is_pipe(pipe.op) => {
                !statement.negated && self.is_idle(&pipe.left) && self.is_idle(&pipe.right)
            }
            Command::Compound(CompoundCommand::BraceGroup(body)) => self.are_idle(body),
            _ => false,
        }
    }

    fn are_idle(&self, body: &StmtSeq) -> bool {
        body.as_slice().iter().all(|it| self.is_idle(it))
    }

    /// Whether it is an `if` that succeeds whichever way it goes.
    fn only_reports(&self, statement: &Stmt) -> bool {
        let Command::Compound(CompoundCommand::If(choice)) = &statement.command else {
            return false;
        };
        branches_of(choice).all(|branch| self.are_idle(branch))
    }

    /// Whether its status is an answer, of which "no" may be the good one.
    fn only_asks(&self, statement: &Stmt) -> bool {
        let words = words_of(statement, self.line);
        let program = words.iter().find(|word| **word != "!");
        program.is_some_and(|it| CONDITIONS.contains(it) || it.ends_with("grep"))
    }

    fn only_assigns(&self, statement: &Stmt) -> bool {
        words_of(statement, self.line) == [""]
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

fn is_in_background(statement: &Stmt) -> bool {
    matches!(statement.terminator, Some(StmtTerminator::Background(_)))
}

fn branches_of(choice: &IfCommand) -> impl Iterator<Item = &StmtSeq> {
    let further = choice.elif_branches.iter().map(|(_, branch)| branch);
    std::iter::once(&choice.then_branch).chain(further).chain(&choice.else_branch)
}

/// The commands whose output becomes part of a word.
fn substituted(parts: &[WordPartNode]) -> Vec<&StmtSeq> {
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
            ("for a in 1 2; do bad $a | tail -1; done", "3"),
            ("for tool in bad good; do $tool; done", "3"),
            ("echo a | while read a; do bad | cat; done", "3"),
            ("out=$(bad); echo \"$out\"", "3"),
            ("cd .; out=\"$(bad 2>&1)\"; echo \"$out\" | tail", "3"),
            ("out=$(bad | tail)", "3"),
            ("echo $(bad)", "3"),
            ("echo \"is: $(bad)\"", "3"),
            ("bad & wait", "3"),
            ("bad & good & wait", "3"),
            ("if bad; then echo ok; else echo no; fi", "3"),
            ("if ! bad; then echo no; fi", "3"),
            ("if good; then bad | tail; fi", "3"),
            ("bad; if test -f log; then cat log; fi", "3"),
            ("bad | awk '{print}'", "3"),
            ("bad | awk '{ exit $1 != \"wrong\" }'", "0"),
            ("for tool in bad good; do $tool && break; done", "0"),
            ("for a in 1 2; do test $a = 2 && good; done", "0"),
            ("for a in 1; do bad && exit 1; done; echo ok", "0"),
            ("out=$(bad); test \"$out\" = wrong", "0"),
            ("good > log; n=$(grep -c wrong log); echo $n", "0"),
            ("good; echo $(bad)", "0"),
            ("echo $(good | head -1)", "0"),
            ("bad & good; kill $!; wait", "0"),
            ("good & wait", "0"),
            ("if bad; then exit 1; fi", "0"),
            ("if ! good; then echo no; fi", "0"),
            ("good; if bad; then echo also; fi", "0"),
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
    fn a_script_cannot_fail_if_no_status_reaches_its_end() {
        for (script, expected) in [
            ("", true),
            ("#!/bin/sh\nset -e\necho ok\n", true),
            ("exit 0\ngrep -q a b\n", true),
            ("test -f a\ngrep -q a b\necho ok\n", true),
            ("set -e\ngrep -q a b\necho ok\n", false),
            ("#!/bin/sh -e\ngrep -q a b\nexit 0\n", false),
            ("grep -q a b || exit 1\necho ok\n", false),
            ("echo checking\ngrep -q a b\n", false),
            ("echo $a | grep -q b", false),
        ] {
            assert_eq!(cannot_fail(script), expected, "{script}");
        }
    }
}
