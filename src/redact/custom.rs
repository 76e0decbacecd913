//! The rules in `redact-rules.json`, which work as Python's `re.sub` does.

use std::path::Path;
use std::sync::OnceLock;

use fancy_regex::{Captures, Expr, LookAround, Regex};
use serde::Deserialize;
use serde_json::Value;

use super::leading;
use super::python::{self, Needs};
use crate::error::{Context, Result};
use crate::files;

/// Stands for the whole of a text on which a rule gave up, since any of it could be the secret.
const GAVE_UP: &str = "[REDACTED:a rule in redact-rules.json could not be applied]";

#[derive(Deserialize)]
struct Written {
    pattern: String,
    replacement: Option<String>,
}

#[derive(Debug)]
pub struct Rule {
    pattern: String,
    needs: Needs,
    compiled: OnceLock<Result<Regex, String>>,
    replacement: Vec<Part>,
}

#[derive(Debug)]
enum Part {
    Char(char),
    Group(usize),
}

impl Rule {
    /// None if there is no such file.
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        let read = || {
            let Some(mut json) = files::read_json::<Value>(path)? else { return Ok(Vec::new()) };
            let rules = json.get_mut("rules").map(Value::take).unwrap_or(json);
            let rules: Vec<Written> = serde_json::from_value(rules).reading(path)?;
            let action =
                |it: &Written| format!("use the rule {} in {}", it.pattern, path.display());
            rules.iter().map(|it| Self::new(it).trying_to(action(it))).collect::<Result<_>>()
        };
        read().map_err(|error| error.hint("mend the file, and try it with: git vow redact"))
    }

    fn new(written: &Written) -> Result<Self, String> {
        let pattern = python::translate(&written.pattern);
        let tree = Expr::parse_tree(&pattern).map_err(|why| why.to_string())?;
        let groups = count_groups(&tree.expr);
        let group = |name: &str| {
            let number =
                name.parse().ok().or_else(|| tree.named_groups.get(name)?.first().copied());
            number.filter(|&it| it <= groups).ok_or(format!("it has no group {name}"))
        };
        let replacement = parts(written.replacement.as_deref().unwrap_or("[REDACTED]"), group)?;
        let rule =
            Self { needs: Needs::of(&tree.expr), compiled: OnceLock::new(), pattern, replacement };
        // Only compiling shows whether a lookbehind is of a kind that can be run.
        let looks_behind = |it: &Expr| {
            matches!(it, Expr::LookAround(inner, LookAround::LookBehind | LookAround::LookBehindNeg)
                if inner.has_descendant_or_self(|it| matches!(it, Expr::Repeat { lo, hi, .. } if lo != hi)))
        };
        if tree.expr.has_descendant_or_self(looks_behind) {
            rule.regex()?;
        }
        Ok(rule)
    }

    fn regex(&self) -> Result<&Regex, &String> {
        self.compiled
            .get_or_init(|| Regex::new(&self.pattern).map_err(|why| why.to_string()))
            .as_ref()
    }

    pub fn apply(&self, text: String) -> String {
        if !self.needs.are_in(&text.to_ascii_lowercase()) {
            return text;
        }
        let replace = |regex: &Regex| {
            regex.try_replacen(&text, 0, |found: &Captures<'_, str>| self.replacing(found)).ok()
        };
        self.regex().ok().and_then(replace).map_or_else(|| GAVE_UP.into(), Into::into)
    }

    fn replacing(&self, found: &Captures<'_, str>) -> String {
        let mut text = String::new();
        for part in &self.replacement {
            match *part {
                Part::Char(c) => text.push(c),
                Part::Group(number) => text.extend(found.get(number).map(|it| it.as_str())),
            }
        }
        text
    }
}

fn count_groups(expr: &Expr) -> usize {
    usize::from(matches!(expr, Expr::Group(_)))
        + expr.children_iter().map(count_groups).sum::<usize>()
}

/// Reads `\1`, `\g<name>`, `\n`, `\t` and `\\`. Any other backslash stands for itself.
fn parts(
    template: &str,
    group: impl Fn(&str) -> Result<usize, String>,
) -> Result<Vec<Part>, String> {
    let (mut parts, mut rest) = (Vec::new(), template);
    while let Some(first) = rest.chars().next() {
        let escaped = rest.strip_prefix('\\').unwrap_or_default();
        let digits = leading(escaped, |c| c.is_ascii_digit());
        let digits = digits.get(..2).unwrap_or(digits);
        let named = escaped.strip_prefix("g<").and_then(|it| it.split_once('>'));
        let (part, taken) = match (named, escaped.chars().next()) {
            (Some((name, _)), _) => (Part::Group(group(name)?), name.len() + 4),
            _ if !digits.is_empty() => (Part::Group(group(digits)?), digits.len() + 1),
            (_, Some('n')) => (Part::Char('\n'), 2),
            (_, Some('t')) => (Part::Char('\t'), 2),
            (_, Some('\\')) => (Part::Char('\\'), 2),
            _ => (Part::Char(first), first.len_utf8()),
        };
        parts.push(part);
        rest = &rest[taken..];
    }
    Ok(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule(pattern: &str, replacement: &str) -> Result<Rule, String> {
        Rule::new(&Written { pattern: pattern.into(), replacement: Some(replacement.into()) })
    }

    #[test]
    fn replacements_read_as_in_python() {
        for (pattern, replacement, text, expected) in [
            (r"(acct)-\d+", r"\1-#", "acct-12 acct-3", "acct-# acct-#"),
            (r"(?P<who>\w+)@(corp)(x)?", r"\g<who>\g<2>0\3 $1\\", "al@corp", r"alcorp0 $1\"),
            (r"(?<=case )\d+(?! days)\b", "N", "case 12, case 34 days", "case N, case 34 days"),
        ] {
            assert_eq!(rule(pattern, replacement).unwrap().apply(text.into()), expected);
        }
        assert_eq!(rule("(a)", r"\2").unwrap_err(), "it has no group 2");
        assert!(rule("(?<=a+)b", "").is_err());
    }

    #[test]
    fn a_pattern_is_compiled_only_for_text_that_could_match() {
        let rule = rule(r"(?i)\bacme-\d+", "").unwrap();
        rule.apply("nothing of the kind".into());
        assert!(rule.compiled.get().is_none());
        assert_eq!(rule.apply("ACME-1".into()), "");
    }

    #[test]
    fn a_rule_that_gives_up_lets_nothing_through() {
        let text = "a".repeat(40) + "!";
        assert_eq!(rule(r"^(a|a(?=a)|aa)+\1$", "").unwrap().apply(text), GAVE_UP);
    }
}
