//! The rules of `policy.json`. Every hook call reads it, so only the rules that name one of a
//! script's programs are parsed. That relies on its layout, which a test holds.

use memchr::memmem;

use crate::policy::rule::Rule;
use crate::shell::Script;

const FILE: &str = include_str!("../../../policy.json");

pub fn all() -> Vec<Rule> {
    texts().map(parse).collect()
}

pub fn concerning(script: &Script) -> Vec<Rule> {
    // `mkfs.ext4` and `python3` are named with a wildcard.
    let stems = script.invocations.iter().filter_map(|it| it.program.split(['.', '2', '3']).next());
    let mut stems: Vec<_> = stems.filter(|it| !it.is_empty()).collect();
    let has_effects =
        script.invocations.iter().any(|it| it.runs.is_some() || !it.writes.is_empty());
    stems.extend(has_effects.then_some("*\""));
    stems.sort_unstable();
    stems.dedup();
    let names_one = |text: &&str| {
        let commands = commands_of(text);
        stems.iter().any(|stem| starts_a_word(stem, commands))
    };
    texts().filter(names_one).map(parse).collect()
}

/// Whether some rule is about this program.
pub fn name(program: &str) -> bool {
    let patterns = texts().flat_map(|text| commands_of(text).split('"').skip(3).step_by(2));
    let programs = patterns.filter_map(|it| it.split(' ').find(|word| !word.contains('=')));
    programs.flat_map(|it| it.split('|')).any(|it| it != "*" && fast_glob::glob_match(it, program))
}

fn commands_of(rule: &str) -> &str {
    between(rule, "\"commands\": [", "],\n")
}

fn texts() -> impl Iterator<Item = &'static str> {
    const END: &str = "\n    }";
    let rules = memmem::find(FILE.as_bytes(), b"\n  \"rules\": [").map_or("", |at| &FILE[at..]);
    let starts = memmem::find_iter(rules.as_bytes(), "\n    {\n");
    let ends = memmem::find_iter(rules.as_bytes(), END);
    starts.zip(ends).map(|(start, end)| &rules[start..end + END.len()])
}

fn between<'a>(text: &'a str, opener: &str, closer: &str) -> &'a str {
    let rest = &text[memmem::find(text.as_bytes(), opener.as_bytes()).unwrap_or(0)..];
    &rest[..memmem::find(rest.as_bytes(), closer.as_bytes()).unwrap_or(rest.len())]
}

fn starts_a_word(stem: &str, text: &str) -> bool {
    let bytes = text.as_bytes();
    memmem::find_iter(bytes, stem).any(|at| at > 0 && b"\"| ".contains(&bytes[at - 1]))
}

fn parse(text: &str) -> Rule {
    serde_json::from_str(text).expect("a test reads every rule")
}
