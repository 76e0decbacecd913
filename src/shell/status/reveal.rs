//! Brings out the status that a line hides behind `| tail`, `|| true` or `; echo`, or in a loop, a
//! condition, a substitution, the background or a line that it hands to another shell.
//!
//! The line does all that it did before. The command whose status would be lost also writes it to a
//! file. A command that judges, as `grep -q` does, keeps the last word.

use std::path::Path;

use shuck_ast::{AssignmentValue, BinaryOp, Command, CompoundCommand, IfCommand, Stmt, StmtSeq};

use super::quoted::QuotedLine;
use super::statements::{
    ALWAYS_SUCCEED, branches_of, is_in_background, is_pipe, parse, range_of, stages_of,
    substituted, words_of,
};
use crate::base::text;
use crate::base::words::Words;

/// Holds the status of a command that failed unseen.
pub const STATUS_FILE: &str = "hidden.status";
/// Holds what went into a pipe.
pub const PIPED_FILE: &str = "hidden.piped";

/// How many bytes a command may write after its reader has left, since some never end.
const MAX_DRAINED: usize = 64 << 20;
/// Of 512 or 1,024 bytes, as the shell has it.
const MAX_COPIED_BLOCKS: usize = 32 << 10;

/// These show, trim or store what they are given, and have no opinion of it.
const VIEWERS: Words =
    Words("cat column cut fold head less more nl sed sort tail tee tr ts uniq wc xcpretty");
const TIDYING: Words = Words("cd date kill ls popd rm sleep");
const CONDITIONS: Words = Words("[ [[ command hash test type which");
/// A statement with one of these says for itself when it fails.
const VERDICTS: Words = Words("exit false return");
/// A loop with one of these expects some rounds to fail.
const JUMPS: Words = Words("break continue");

/// The line, changed to leave those two files in `folder`. `None` if it hides nothing. `is_check`
/// tells from a command's words whether it is a runner or a linter.
pub fn revealed(line: &str, folder: &Path, is_check: fn(&[&str]) -> bool) -> Option<String> {
    // The text of a here-document lies outside its command.
    if !line.contains(['|', ';', '\n', '&', '(']) || line.replace("<<<", "").contains("<<") {
        return None;
    }
    let file = |name| text::shell_word(&folder.join(name).to_string_lossy());
    // 141 is the status of a writer whose reader has left. Past the limit, `tee` only passes on.
    let helpers = format!(
        "git_vow_note() {{ set -- $?; [ $1 = 0 ] || [ $1 = 141 ] || echo $1 > {}; return $1; }}; \
        git_vow_drain() {{ set -- $?; head -c {MAX_DRAINED} > /dev/null; return $1; }}; \
        git_vow_copy() ( ulimit -f {MAX_COPIED_BLOCKS} || :; trap '' XFSZ; tee -a {} || : ) 2> /dev/null; ",
        file(STATUS_FILE),
        file(PIPED_FILE)
    );
    let mut rewrite = Rewrite { line, is_check, helpers: &helpers, insertions: Vec::new() };
    rewrite.whole(&parse(line)?, true);
    if rewrite.insertions.is_empty() {
        return None;
    }
    let mut new = helpers.clone();
    rewrite.insertions.sort_by_key(|(at, _)| *at);
    let mut copied = 0;
    for (at, words) in &rewrite.insertions {
        new.extend([line.get(copied..*at)?, words]);
        copied = *at;
    }
    new += &line[copied..];
    parse(&new).is_some().then_some(new)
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
    /// The functions that the insertions call.
    helpers: &'a str,
    /// Those at one offset go in this order.
    insertions: Vec<(usize, String)>,
}

impl Rewrite<'_> {
    fn whole(&mut self, body: &StmtSeq, decides: bool) {
        if !self.are_idle(body) {
            return self.sequence(body, Place { decides, is_hidden: false });
        }
        // A line that only prints is there for the sake of what it prints.
        for statement in body.as_slice() {
            self.substitutions(statement, Place { decides, is_hidden: true });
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
            _ => {
                if !statement.negated {
                    self.line_within(statement, place);
                }
                self.note(statement, place);
            }
        }
    }

    /// The one in `bash -c '…'` or `eval '…'`. Another shell needs the functions anew.
    fn line_within(&mut self, statement: &Stmt, place: Place) {
        let Some(inner) = QuotedLine::run_by(statement, self.line) else { return };
        let Some(body) = parse(&inner.text) else { return };
        let mut rewrite = Rewrite { line: &inner.text, insertions: Vec::new(), ..*self };
        rewrite.whole(&body, place.decides);
        if !rewrite.insertions.is_empty() {
            rewrite.insertions.insert(0, (0, self.helpers.to_owned()));
        }
        self.insertions
            .extend(rewrite.insertions.iter().map(|(at, words)| inner.insertion(*at, words)));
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
            self.insertions.push((pipes[0].start.offset(), format!("{pipe} git_vow_copy ")));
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
