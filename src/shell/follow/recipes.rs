//! Follows make and just into their recipes.

use std::collections::HashSet;

use crate::base::words::Words;
use crate::shell::state::Walker;
use crate::shell::{Arguments, MakeStep, Makefile, Word};

const MAKE_VALUED: Words = Words("-C --directory -f --file --makefile --justfile -I -o -W -j= -l=");

impl Walker<'_> {
    pub fn recipes(&mut self, program: &str, args: &[Word]) {
        let parsed = Arguments::parse(MAKE_VALUED, args);
        if parsed.has(&["-n", "--dry-run", "--just-print", "-q", "--list", "--show", "--help"]) {
            return;
        }
        let is_make = program != "just";
        let names = if is_make {
            Words("GNUmakefile Makefile makefile")
        } else {
            Words("justfile Justfile .justfile")
        };
        self.subshell(|walker| {
            walker.enter_each(parsed.values(&["-C", "--directory"]));
            let text = match parsed.last_value(&["-f", "--file", "--makefile", "--justfile"]) {
                Some(file) => walker.own_text(file),
                None => names.iter().find_map(|name| walker.own_text(&name.into())),
            };
            let text = walker.with_includes(&text.unwrap_or_default().0);
            let mut makefile = Makefile::parse(&text, is_make);
            let mut goals = Vec::new();
            for operand in
                parsed.operands.iter().filter(|operand| operand.0.parse::<u32>().is_err())
            {
                match operand.0.split_once('=') {
                    Some((name, value)) => makefile.set(name, value),
                    None => goals.push(operand.0.clone()),
                }
            }
            if goals.is_empty() {
                goals.extend(makefile.default_goal());
            }
            walker.hand_down(&makefile.exports(walker.scope.cwd.as_deref()));
            let mut made = HashSet::new();
            for goal in &goals {
                walker.make(&makefile, goal, &mut made);
            }
        });
    }

    /// With the text of each file that it includes by a plain name, one level deep.
    fn with_includes(&mut self, makefile: &str) -> String {
        let mut lines = Vec::new();
        for line in makefile.lines() {
            let Some(names) = line.trim_start_matches('-').strip_prefix("include ") else {
                lines.push(line.to_owned());
                continue;
            };
            for name in names.split_whitespace().take_while(|it| !it.contains(['$', '#'])) {
                lines.extend(self.own_text(&name.into()).map(|text| text.0));
            }
        }
        lines.join("\n")
    }

    fn make(&mut self, makefile: &Makefile, goal: &str, made: &mut HashSet<String>) {
        if !made.insert(goal.to_owned()) {
            return;
        }
        self.task(goal, |walker| {
            for step in makefile.steps(goal) {
                match step {
                    MakeStep::Goal(needed) => walker.make(makefile, &needed, made),
                    MakeStep::Line(line) => walker.line(&Word(line), None),
                }
            }
        });
    }
}
