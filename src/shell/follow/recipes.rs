//! The recipes of a Makefile or a justfile: plain rules and plain variables.

use std::collections::{HashMap, HashSet};

use crate::base::words::Words;
use crate::shell::state::Walker;
use crate::shell::{Arguments, Word};

const MAKE_VALUED: Words = Words("-C --directory -f --file --makefile --justfile -I -o -W -j= -l=");
/// How deep variables may refer to each other.
const MAX_NESTING: usize = 8;
const MAX_EXPANDED_BYTES: usize = 16 << 10;

/// Or a justfile.
struct Makefile {
    is_make: bool,
    variables: HashMap<String, String>,
    /// The names of the variables that its recipes inherit.
    exported: Vec<String>,
    rules: Vec<Rule>,
}

struct Rule {
    targets: Vec<String>,
    prerequisites: String,
    lines: Vec<String>,
}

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
                    Some((name, value)) => {
                        makefile.variables.insert(name.into(), value.into());
                    }
                    None => goals.push(operand.0.clone()),
                }
            }
            if goals.is_empty() {
                goals.extend(makefile.default_goal());
            }
            walker.hand_down(&makefile.exports());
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
        let rules =
            makefile.rules.iter().filter(|rule| rule.targets.iter().any(|target| target == goal));
        self.task(goal, |walker| {
            for rule in rules {
                for needed in makefile.expand(&rule.prerequisites, goal, 0).split_whitespace() {
                    walker.make(makefile, needed, made);
                }
                for line in &rule.lines {
                    let line = makefile.expand(line, goal, 0);
                    walker.line(&line.trim_start_matches(['@', '-', '+']).into(), None);
                }
            }
        });
    }
}

impl Makefile {
    fn parse(text: &str, is_make: bool) -> Self {
        let given = [("MAKE", "make"), ("RM", "rm -f"), ("CURDIR", "$$PWD")];
        let variables = given.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        let mut makefile = Self { is_make, variables, exported: Vec::new(), rules: Vec::new() };
        for line in text.replace("\\\n", " ").lines() {
            let is_recipe = line.starts_with('\t') || (!is_make && line.starts_with(' '));
            match makefile.rules.last_mut() {
                Some(rule) if is_recipe => rule.lines.push(line.trim().to_owned()),
                _ => makefile.define(line.split('#').next().unwrap_or_default()),
            }
        }
        makefile
    }

    fn define(&mut self, line: &str) {
        if let Some((left, value)) = line.split_once('=')
            && let name = left.trim_end_matches([':', '?', '+']).trim()
            && let name = name.trim_start_matches("export ")
            && !name.contains([':', ' '])
        {
            let value =
                if self.is_make { value.trim() } else { value.trim().trim_matches(['"', '\'']) };
            if left.starts_with("export ") {
                self.exported.push(name.to_owned());
            }
            let entry = self.variables.entry(name.to_owned()).or_default();
            *entry =
                if left.ends_with('+') { format!("{entry} {value}") } else { value.to_owned() };
        } else if let Some((targets, rest)) = line.split_once(':') {
            let (prerequisites, first_line) = rest.split_once(';').unwrap_or((rest, ""));
            let targets = self.expand(targets.trim_start_matches('@'), "", 0);
            self.rules.push(Rule {
                targets: targets.split_whitespace().map(str::to_owned).collect(),
                prerequisites: prerequisites.to_owned(),
                lines: vec![first_line.trim().to_owned()],
            });
        }
    }

    /// Each as `NAME=value`, but for those that only a shell could fill in.
    fn exports(&self) -> Vec<Word> {
        let export = |name: &String| Word(format!("{name}={}", self.value_of(name, "", 0)));
        let exports = self.exported.iter().map(export);
        exports.filter(|it| it.is_known() && !it.0.contains(['$', '`'])).collect()
    }

    fn default_goal(&self) -> Option<String> {
        let mut targets = self.rules.iter().flat_map(|rule| &rule.targets);
        let first = || targets.find(|target| !target.starts_with('.') && !target.contains('%'));
        self.variables.get(".DEFAULT_GOAL").or_else(first).cloned()
    }

    fn expand(&self, mut text: &str, goal: &str, nesting: usize) -> String {
        let mut expanded = String::new();
        while let Some((before, name, after)) = self.next_reference(text) {
            expanded += before;
            if nesting > MAX_NESTING || expanded.len() > MAX_EXPANDED_BYTES {
                expanded.push(Word::UNKNOWN);
            } else {
                expanded += &self.value_of(name, goal, nesting);
            }
            text = after;
        }
        expanded + text
    }

    fn value_of(&self, name: &str, goal: &str, nesting: usize) -> String {
        match (name, self.variables.get(name)) {
            ("$", _) => "$".to_owned(),
            ("@", _) => goal.to_owned(),
            ("HOME" | "PWD", None) => format!("${{{name}}}"),
            (_, Some(value)) => self.expand(value, goal, nesting + 1),
            (_, None) => match name.strip_prefix("shell ") {
                Some(line) => format!("$({})", self.expand(line, goal, nesting + 1)),
                None => Word::unknown().0,
            },
        }
    }

    /// The text before a reference, what it names, and the text after it.
    fn next_reference<'t>(&self, text: &'t str) -> Option<(&'t str, &'t str, &'t str)> {
        if !self.is_make {
            let (before, rest) = text.split_once("{{")?;
            return rest.split_once("}}").map(|(name, after)| (before, name.trim(), after));
        }
        let (before, rest) = text.split_once('$')?;
        if !rest.starts_with(['(', '{']) {
            return rest.split_at_checked(1).map(|(name, after)| (before, name, after));
        }
        let mut depth = 0;
        let end = rest.find(|c| {
            depth += i32::from(matches!(c, '(' | '{')) - i32::from(matches!(c, ')' | '}'));
            depth == 0
        })?;
        Some((before, &rest[1..end], &rest[end + 1..]))
    }
}
