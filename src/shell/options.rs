//! Options as getopt and git read them: bundled, abbreviated, and anywhere before `--`.

use super::Word;

/// What must be known of a program to tell its options from its operands.
#[derive(Clone, Copy, Debug)]
pub struct Grammar<'a> {
    /// Options that take a value, such as `-o` and `--repo`.
    pub valued: &'a [&'a str],
    /// Whether the first operand ends the options, as it does for `sudo`.
    pub options_first: bool,
}

#[derive(Debug, Default)]
pub struct Arguments {
    options: Vec<(String, Option<Word>)>,
    pub operands: Vec<Word>,
}

impl Grammar<'_> {
    pub fn parse(self, args: &[Word]) -> Arguments {
        let mut parsed = Arguments::default();
        let mut rest = args.iter().cloned();
        while let Some(arg) = rest.next() {
            let text = arg.as_str();
            if text == "--" {
                break;
            } else if text.starts_with("--") {
                parsed.options.push(match text.split_once('=') {
                    Some((name, value)) => (name.to_owned(), Some(Word(value.to_owned()))),
                    None if self.valued.contains(&text) => (text.to_owned(), rest.next()),
                    None => (text.to_owned(), None),
                });
            } else if text.len() > 1 && text.starts_with('-') {
                self.unbundle(&text[1..], &mut rest, &mut parsed);
            } else {
                parsed.operands.push(arg);
                if self.options_first {
                    break;
                }
            }
        }
        parsed.operands.extend(rest);
        parsed
    }

    fn unbundle(self, bundle: &str, rest: &mut impl Iterator<Item = Word>, into: &mut Arguments) {
        let mut letters = bundle.chars();
        while let Some(letter) = letters.next() {
            let name = format!("-{letter}");
            if self.valued.contains(&name.as_str()) {
                let attached = Some(letters.as_str()).filter(|value| !value.is_empty());
                let value = attached.map(|value| Word(value.to_owned())).or_else(|| rest.next());
                return into.options.push((name, value));
            }
            into.options.push((name, None));
        }
    }
}

impl Arguments {
    /// Whether one of an option's spellings is given, and not undone by a later `--no-…`.
    pub fn has(&self, spellings: &[impl AsRef<str>]) -> bool {
        let spells = |given: &str| spellings.iter().any(|it| abbreviates(given, it.as_ref()));
        let last_mention = self.options.iter().rev().find_map(|(given, _)| {
            let undoes = given.strip_prefix("--no-").is_some_and(|it| spells(&format!("--{it}")));
            (undoes || spells(given)).then_some(!undoes)
        });
        last_mention.unwrap_or(false)
    }

    pub fn values<'a>(&'a self, spellings: &'a [&str]) -> impl Iterator<Item = &'a Word> {
        let given = self.options.iter().filter(|(name, _)| spellings.contains(&name.as_str()));
        given.filter_map(|(_, value)| value.as_ref())
    }
}

fn abbreviates(given: &str, option: &str) -> bool {
    given == option || (given.starts_with("--") && given.len() > 2 && option.starts_with(given))
}
