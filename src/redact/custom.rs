//! The rules in `redact-rules.json`, which work as Python's `re.sub` does.

use std::path::Path;
use std::sync::OnceLock;

use fancy_regex::{Expr, LookAround, Regex};
use serde::Deserialize;
use serde_json::Value;

use super::marked::Marked;
use super::slices::leading;
use crate::base::error::{Context, Error, Result};
use crate::base::python_regex::{self, RequiredLiterals};
use crate::base::{files, text};

const MAX_MIB: u64 = 1;

const MAX_RULES: usize = 1000;
const MAX_RULE_BYTES: usize = 16 << 10;

/// A rule as the file has it.
#[derive(Deserialize)]
struct Written {
    pattern: String,
    replacement: Option<String>,
}

#[derive(Debug)]
pub struct RedactionRule {
    pattern: String,
    literals: RequiredLiterals,
    compiled: OnceLock<Result<Regex, String>>,
    replacement: Vec<Part>,
}

/// Of a replacement.
#[derive(Debug)]
enum Part {
    Char(char),
    Group(usize),
}

impl RedactionRule {
    /// None if there is no such file.
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        Self::read(path)
            .map_err(|error| error.hint("mend the file, and try it with: git vow redact"))
    }

    fn read(path: &Path) -> Result<Vec<Self>> {
        Self::parse(&files::read_text_within(path, MAX_MIB)?.unwrap_or_default(), path)
    }

    pub fn parse(text: &str, path: &Path) -> Result<Vec<Self>> {
        if text.trim().is_empty() {
            return Ok(Vec::new());
        }
        text::check_decoded(text).reading(path)?;
        let mut json: Value = serde_json::from_str(text).reading(path)?;
        let list = json.get_mut("rules").map(Value::take).unwrap_or(json);
        let list: Vec<Written> = serde_json::from_value(list).reading(path)?;
        let path = path.display();
        if list.len() > MAX_RULES {
            return Err(Error::new(format!("{path} has more than the limit of {MAX_RULES} rules")));
        }
        let mut rules = Vec::new();
        for written in &list {
            let pattern = text::head(&written.pattern.replace('\u{8}', r"\b"), 80);
            rules.push(
                Self::new(written).trying_to(format_args!("use the rule {pattern} in {path}"))?,
            );
        }
        Ok(rules)
    }

    fn new(written: &Written) -> Result<Self, String> {
        let replacement = written.replacement.as_deref().unwrap_or("[REDACTED]");
        if written.pattern.len() + replacement.len() > MAX_RULE_BYTES {
            return Err(format!("it is longer than the limit of {MAX_RULE_BYTES} bytes"));
        }
        python_regex::check_escapes(&written.pattern)?;
        let pattern = python_regex::translate(&written.pattern);
        let tree = Expr::parse_tree(&pattern).map_err(|why| why.to_string())?;
        let groups = count_groups(&tree.expr);
        let group = |name: &str| {
            let number =
                name.parse().ok().or_else(|| tree.named_groups.get(name)?.first().copied());
            number.filter(|&it| it <= groups).ok_or(format!("it has no group {name}"))
        };
        let replacement = parts(replacement, group)?;
        let literals = RequiredLiterals::of(&tree.expr);
        let rule = Self { pattern, literals, compiled: OnceLock::new(), replacement };
        // Only compiling shows whether such a lookbehind can be run.
        if tree.expr.has_descendant_or_self(is_lookbehind_of_varying_length) {
            rule.regex()?;
        }
        Ok(rule)
    }

    fn regex(&self) -> Result<&Regex, &String> {
        self.compiled
            .get_or_init(|| Regex::new(&self.pattern).map_err(|why| why.to_string()))
            .as_ref()
    }

    /// `None` if the pattern gives up, or the text would grow past `limit` bytes.
    pub fn apply(&self, text: Marked, limit: usize) -> Option<Marked> {
        if !self.literals.are_in(&text.text.to_ascii_lowercase()) {
            return Some(text);
        }
        let regex = self.regex().ok()?;
        if !regex.is_match(text.text.as_str()).ok()? {
            return Some(text);
        }
        let source = text.searched();
        let mut replaced = Marked::default();
        let mut done = 0;
        for groups in regex.captures_iter(source.text.as_str()) {
            let groups = groups.ok()?;
            let whole = groups.get(0)?;
            replaced.copy(&source, done..whole.start().max(done));
            for part in &self.replacement {
                match *part {
                    Part::Char(c) => replaced.text.push(c),
                    Part::Group(number) => {
                        if let Some(group) = groups.get(number)
                            && group.start() < group.end()
                        {
                            replaced.copy(&source, group.start()..group.end());
                        }
                    }
                }
                if replaced.text.len() > limit {
                    return None;
                }
            }
            done = done.max(whole.end());
        }
        replaced.copy(&source, done..source.text.len());
        Some(replaced)
    }
}

fn is_lookbehind_of_varying_length(expr: &Expr) -> bool {
    let Expr::LookAround(inner, LookAround::LookBehind | LookAround::LookBehindNeg) = expr else {
        return false;
    };
    inner.has_descendant_or_self(|part| matches!(part, Expr::Repeat { lo, hi, .. } if lo != hi))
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
    let mut parts = Vec::new();
    let mut rest = template;
    while let Some(first) = rest.chars().next() {
        let escaped = rest.strip_prefix('\\').unwrap_or_default();
        let digits = leading(escaped, |c| c.is_ascii_digit());
        let digits = digits.get(..2).unwrap_or(digits);
        let named = escaped.strip_prefix("g<").and_then(|it| it.split_once('>'));
        let (part, taken) = match (named, escaped.chars().next()) {
            (Some((name, _)), _) => (Part::Group(group(name)?), name.len() + 4),
            (_, Some('0'..='9')) => (Part::Group(group(digits)?), digits.len() + 1),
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
    use proptest::prelude::*;

    use super::*;
    use crate::redact::{GAVE_UP, Redactor};

    fn rule(pattern: &str, replacement: &str) -> Result<RedactionRule, String> {
        RedactionRule::new(&Written {
            pattern: pattern.into(),
            replacement: Some(replacement.into()),
        })
    }

    fn with(rules: &[(&str, &str)]) -> Redactor {
        Redactor { custom: rules.iter().map(|(from, to)| rule(from, to).unwrap()).collect() }
    }

    #[test]
    fn replacements_read_as_in_python() {
        for (pattern, replacement, text, expected) in [
            (r"(acct)-\d+", r"\1-#", "acct-12 acct-3", "acct-# acct-#"),
            (r"(?P<who>\w+)@(corp)(x)?", r"\g<who>\g<2>0\3 $1\\", "al@corp", r"alcorp0 $1\"),
            (r"(?<=case )\d+(?! days)\b", "N", "case 12, case 34 days", "case N, case 34 days"),
        ] {
            assert_eq!(with(&[(pattern, replacement)]).text(text), expected);
        }
        assert_eq!(rule("(a)", r"\2").unwrap_err(), "it has no group 2");
        assert!(rule("(?<=a+)b", "").is_err());
    }

    #[test]
    fn a_pattern_is_compiled_only_for_text_that_could_match() {
        let redactor = with(&[(r"(?i)\bacme-\d+", "")]);
        redactor.text("nothing of the kind");
        assert!(redactor.custom[0].compiled.get().is_none());
        assert_eq!(redactor.text("ACME-1"), "");
    }

    #[test]
    fn a_rule_that_gives_up_or_runs_away_lets_nothing_through() {
        let text = "a".repeat(40) + "!";
        assert_eq!(with(&[(r"^(a|a(?=a)|aa)+\1$", "")]).text(&text), GAVE_UP);
        assert_eq!(with(&[("(.+)", r"\1\1"); 60]).text(&text), GAVE_UP);
        assert!(rule(&"{".repeat(MAX_RULE_BYTES + 1), "").unwrap_err().contains("limit"));
        assert!(rule(&"(".repeat(MAX_RULE_BYTES), "").is_err());
    }

    #[test]
    fn a_rule_can_replace_a_secret_but_cannot_hide_one_from_the_built_in_rules() {
        let text = "ok DB_PASSWORD=hunter2";
        let redacted = |rules| with(rules).text(text);
        assert_eq!(redacted(&[("DB_PASSWORD=", "")]), "ok [REDACTED:secret]");
        assert!(!redacted(&[("(..)", r"\1 ")]).contains("nt"));
        assert_eq!(redacted(&[("ok", "so"), (r"hunter\d", "[ours]")]), "so DB_PASSWORD=[ours]");
    }

    #[test]
    fn a_rule_for_numbers_leaves_a_records_ids_alone() {
        let id = "1234567890".repeat(4);
        let mut record = serde_json::json!({"session": id, "files": [{"blob": id}], "plan": id});
        with(&[(r"\d{10,}", "N")]).json(&mut record);
        assert_eq!(
            record,
            serde_json::json!({"session": id, "files": [{"blob": id}], "plan": "N"})
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn no_rule_panics_or_lets_a_secret_through(
            pattern in r"(\(\?[:=!ix]|\(\?<=|\\[0-9bdwKZé]?|\{,?2?\}?|[()\[\]^$.*+?|=a-cé-]){0,7}",
            replacement in r"(\\[0-2n]|\\g<[01a]>|[\\ é]){0,4}",
        ) {
            if let Ok(rule) = rule(&pattern, &replacement) {
                let redacted = Redactor { custom: vec![rule] }.text("é abc PASSWORD=hun7er");
                prop_assert!(!redacted.contains('7'), "{}", redacted);
            }
        }
    }
}
