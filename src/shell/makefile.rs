//! A Makefile or a justfile: plain rules and plain variables.

use std::collections::HashMap;
use std::path::Path;

use super::Word;

/// How deep variables may refer to each other.
const MAX_NESTING: usize = 8;
const MAX_EXPANDED_BYTES: usize = 16 << 10;
/// The working folder, as it is left for a shell to fill in.
const HERE: [&str; 3] = ["${PWD}", "$PWD", "$(pwd)"];

/// Or a justfile.
pub struct Makefile {
    is_make: bool,
    variables: HashMap<String, String>,
    /// The names of the variables that its recipes inherit.
    exported: Vec<String>,
    rules: Vec<Rule>,
}

/// One thing that is done for a goal.
pub enum MakeStep {
    Goal(String),
    Line(String),
}

struct Rule {
    targets: Vec<String>,
    prerequisites: String,
    lines: Vec<String>,
}

impl Makefile {
    pub fn parse(text: &str, is_make: bool) -> Self {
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

    pub fn has_goal(&self, goal: &str) -> bool {
        self.rules_for(goal).next().is_some()
    }

    /// Its prerequisites and its commands, in order.
    pub fn steps(&self, goal: &str) -> Vec<MakeStep> {
        let (mut goals, mut lines) = (Vec::new(), Vec::new());
        for rule in self.rules_for(goal) {
            let needed = self.expand(&rule.prerequisites, goal, 0);
            goals.extend(needed.split_whitespace().map(|it| MakeStep::Goal(it.into())));
            for line in rule.lines.iter().map(|line| self.expand(line, goal, 0)) {
                lines.push(MakeStep::Line(line.trim_start_matches(['@', '-', '+']).into()));
            }
        }
        goals.into_iter().chain(lines).collect()
    }

    /// As `NAME=value` among its arguments does.
    pub(super) fn set(&mut self, name: &str, value: &str) {
        self.variables.insert(name.into(), value.into());
    }

    fn rules_for(&self, goal: &str) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(move |rule| rule.targets.iter().any(|target| target == goal))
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
            let old = self.variables.get(name).cloned();
            let value = match &old {
                Some(old) if left.ends_with('+') => format!("{old} {value}"),
                _ => value.replace(&format!("$({name})"), &old.unwrap_or(Word::unknown().0)),
            };
            self.set(name, &value);
        } else if let Some(names) = line.strip_prefix("export ") {
            self.exported.extend(names.split_whitespace().map(str::to_owned));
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
    pub(super) fn exports(&self, folder: Option<&Path>) -> Vec<Word> {
        let folder = folder.map_or(Word::unknown(), Word::of_path);
        let export = |name: &String| {
            let value = self.value_of(name, "", 0);
            let value = HERE.iter().fold(value, |value, here| value.replace(here, &folder.0));
            Word(format!("{name}={value}"))
        };
        self.exported.iter().map(export).filter(|it| !it.0.contains(['$', '`'])).collect()
    }

    pub(super) fn default_goal(&self) -> Option<String> {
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
