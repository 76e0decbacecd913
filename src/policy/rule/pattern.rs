//! A command as a rule writes it: `SETTING=value program operand --option=value`.

use serde::Deserialize;

use crate::shell::{Arguments, Invocation, wildcard};

/// Settings, a program, then its first operands in order and its options in any. Each word may
/// have alternatives after `|` and the wildcard `*`; `**` stands for any number of operands,
/// and `…` for one that only a run would tell.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
#[serde(try_from = "String")]
pub(super) struct Pattern(String);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let pattern = Self(text);
        if pattern.command().next().is_none_or(is_option) {
            let text = pattern.0;
            return Err(format!(
                "`{text}` names no program; a pattern reads `git push -f|--force`"
            ));
        }
        Ok(pattern)
    }
}

impl Pattern {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn fits(&self, command: &Invocation, arguments: &Arguments) -> bool {
        let mut words = self.command();
        if !words.next().is_some_and(|program| one_of(program, &command.program)) {
            return false;
        }
        let (options, operands): (Vec<_>, Vec<_>) = words.partition(|it| is_option(it));
        let mut settings = self.0.split_whitespace().take_while(|it| it.contains('='));
        leads(&operands, arguments)
            && options.iter().all(|word| word.split('|').any(|it| is_given(it, arguments)))
            && settings.all(|word| word.split('|').any(|it| is_set(it, command)))
    }

    /// The alternatives of its first operand, or else of its program.
    pub fn keywords(&self) -> impl Iterator<Item = &str> {
        let words = self.command().filter(|it| !is_option(it) && !it.contains('*'));
        words.take(2).last().into_iter().flat_map(|it| it.split('|'))
    }

    /// The words from the program on.
    fn command(&self) -> impl Iterator<Item = &str> {
        self.0.split_whitespace().skip_while(|it| it.contains('='))
    }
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
        if word == "**" {
            places = (first..=operands.len()).collect();
            continue;
        }
        let (word, mut is_open) = (word.to_lowercase(), false);
        let fitting = (first..operands.len()).filter(|&at| {
            let is_reached = is_open || places.binary_search(&at).is_ok();
            is_open = is_reached && arguments.may_be_a_value(at);
            is_reached && one_of(&word, &operands[at].shown().to_lowercase())
        });
        places = fitting.map(|at| at + 1).collect();
    }
    !places.is_empty()
}

fn is_given(option: &str, arguments: &Arguments) -> bool {
    match option.split_once('=') {
        Some((name, value)) => arguments.gives(name, Some(&value.to_lowercase())),
        None => arguments.gives(option, None),
    }
}

fn is_set(setting: &str, command: &Invocation) -> bool {
    let setting = setting.to_lowercase();
    let mut given =
        command.settings.iter().map(|(name, value)| format!("{name}={}", value.as_str()));
    given.any(|it| wildcard::matches(&setting, &it.to_lowercase()))
}
