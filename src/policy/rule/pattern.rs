//! A command as a rule writes it: `SETTING=value program operand --option=value`.

use serde::Deserialize;

use super::Command;
use crate::shell::{Arguments, Invocation, wildcard};

/// Settings, a program, then its first operands in order and its options in any. Each word may
/// have alternatives after `|` and the wildcard `*`. `**` stands for any operands, `++` for any
/// subcommands before another, and `…` for an operand that only a run would tell.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
#[serde(try_from = "String")]
pub(super) struct Pattern(String);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if from_program(&text).next().is_none_or(is_option) {
            return Err(format!(
                "`{text}` names no program; a pattern reads `git push -f|--force`"
            ));
        }
        Ok(Self(text))
    }
}

impl Pattern {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn fits(&self, command: &Command) -> bool {
        fits(&self.0, command)
    }

    pub fn names_program(&self) -> bool {
        from_program(&self.0).next() != Some("*")
    }

    /// The alternatives of its first operand, or else of its program.
    pub fn keywords(&self) -> impl Iterator<Item = &str> {
        let is_plain = |word: &&str| !is_option(word) && !word.contains('*') && *word != "++";
        let words = from_program(&self.0).filter(is_plain);
        words.take(2).last().into_iter().flat_map(|it| it.split('|'))
    }
}

pub(in crate::policy) fn fits(pattern: &str, command: &Command) -> bool {
    let Command { invocation, arguments, .. } = command;
    let mut words = from_program(pattern);
    if !words.next().is_some_and(|program| one_of(program, &invocation.program)) {
        return false;
    }
    let (options, operands): (Vec<_>, Vec<_>) = words.partition(|it| is_option(it));
    let mut settings = pattern.split_whitespace().take_while(|it| it.contains('='));
    leads(&operands, arguments)
        && options.iter().all(|word| is_given(word, arguments))
        && settings.all(|word| word.split('|').any(|it| is_set(it, invocation)))
}

fn from_program(pattern: &str) -> impl Iterator<Item = &str> {
    pattern.split_whitespace().skip_while(|it| it.contains('='))
}

fn is_option(word: &str) -> bool {
    word.starts_with('-')
}

fn one_of(alternatives: &str, text: &str) -> bool {
    alternatives.split('|').any(|it| wildcard::matches(it, text))
}

/// Whether the operands start so, past any that may be the value of an option.
fn leads(wanted: &[&str], arguments: &Arguments) -> bool {
    let operands = &arguments.operands;
    // The places at which the next wanted word may be.
    let mut places = vec![0];
    for &word in wanted {
        let Some(&first) = places.first() else { break };
        places = match word {
            "**" => (first..=operands.len()).collect(),
            "++" => arguments.subcommands_from(first),
            _ => {
                let (word, mut is_past_values) = (word.to_lowercase(), false);
                let fitting = (first..operands.len()).filter(|&at| {
                    let is_reached = is_past_values || places.binary_search(&at).is_ok();
                    is_past_values = is_reached && arguments.may_be_a_value(at);
                    is_reached && one_of(&word, &operands[at].shown().to_lowercase())
                });
                fitting.map(|at| at + 1).collect()
            }
        };
    }
    !places.is_empty()
}

fn is_given(alternatives: &str, arguments: &Arguments) -> bool {
    let gives = |option: &&str| match option.split_once('=') {
        Some((name, value)) => arguments.gives(name, Some(&value.to_lowercase())),
        None => arguments.gives(option, None),
    };
    let spellings: Vec<_> = alternatives.split('|').collect();
    spellings.iter().any(gives) && !arguments.undoes(&spellings)
}

fn is_set(setting: &str, command: &Invocation) -> bool {
    let setting = setting.to_lowercase();
    let mut given =
        command.settings.iter().map(|(name, value)| format!("{name}={}", value.as_str()));
    given.any(|it| wildcard::matches(&setting, &it.to_lowercase()))
}
