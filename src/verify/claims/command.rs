//! The commands and tools that a message names, as kinds of claim.

use super::ClaimKind;
use super::phrase::Phrase;
use crate::base::words::Words;
use crate::languages::checks::Purpose;
use crate::languages::commands;

/// Bounds the search for the end of a command that has no backticks.
const MOST_ARGUMENTS: usize = 12;
const VALUED_OPTIONS: Words = Words("-p -D -m -k -run --features --test --package --filter");
/// These may stand before a command, and leave it what it is.
const PREFIXES: Words = Words("$ env time timeout sudo nice xvfb-run direnv dotenv doppler");
/// With one of these, a command checks nothing.
const SHOWING: Words = Words("--help --version --collect-only --dry-run");
/// The verbs by which a program that we do not know still says what it does.
const PLAIN_TASKS: Words = Words("build lint test typecheck type-check fmt format");
/// After these, such a word is a name and no verb.
const TAKE_A_NAME: Words =
    Words("cd ls rm mkdir cat echo git fn def func function mod import let const var the a");

pub fn kind(command: &str) -> Option<ClaimKind> {
    kinds(command).first().copied()
}

/// `make lint test` has two.
pub fn kinds(command: &str) -> Vec<ClaimKind> {
    let command = command.to_lowercase();
    let words = Vec::from_iter(command.split_whitespace());
    let words = without_prefixes(&words);
    // In a message, a script's path is more often a file that changed than a command.
    let is_a_file = words.first().is_some_and(|it| it.ends_with(".sh") && !it.starts_with("./"));
    let only_shows =
        words.starts_with(&["make", "-n"]) || words.iter().any(|it| SHOWING.contains(it));
    if is_a_file || only_shows {
        return Vec::new();
    }
    let checks = commands::classify(words);
    match *words {
        _ if !checks.is_empty() => checks.iter().map(|check| passing(check.purpose)).collect(),
        _ if command == "make" || command.starts_with("make -j") => vec![ClaimKind::BuildOk],
        [program, verb, ..] if is_unknown_program(program) && PLAIN_TASKS.contains(verb) => {
            Vec::from_iter(script(verb))
        }
        _ => Vec::new(),
    }
}

/// A prefix may have arguments of its own, so a program that we know is the surer start.
fn without_prefixes<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    let is_prefix = |word: &str| {
        let program = word.rsplit_once("/bin/").map_or(word, |(_, program)| program);
        word.contains('=') || PREFIXES.contains(program)
    };
    let prefixes = words.iter().take_while(|it| is_prefix(it)).count();
    let rest = &words[prefixes..];
    let known = rest.iter().position(|word| takes_a_check(word) || tool(word).is_some());
    if prefixes == 0 { rest } else { &rest[known.unwrap_or(0)..] }
}

/// The check that a name hints at by one of its parts: `validate_lint`, `markdownlint-cli2`.
pub fn hinted_by(name: &str) -> Option<ClaimKind> {
    if name.contains(['.', '(', ' ']) || name.starts_with('-') {
        return None;
    }
    let name = name.to_lowercase();
    let of_part = |part: &str| match part {
        "typecheck" => Some(ClaimKind::TypesOk),
        _ if part.ends_with("lint") && part != "nolint" => Some(ClaimKind::LintOk),
        _ => tool(part),
    };
    tool(&name).or_else(|| name.split(['-', '_', ':', '/']).find_map(of_part))
}

fn is_unknown_program(word: &str) -> bool {
    word.starts_with(char::is_alphabetic)
        && word.chars().all(|c| c.is_alphanumeric() || c == '-')
        && !TAKE_A_NAME.contains(word)
        && !takes_a_check(word)
}

/// The check that a project's script performs, where only its name is given: `lint`, `test:unit`.
pub fn script(name: &str) -> Option<ClaimKind> {
    let family = name.split_once(':').map_or(name, |(family, _)| family);
    let is_script = PLAIN_TASKS.contains(family) && !name.contains("::");
    if is_script { commands::task(name).map(passing) } else { None }
}

/// The check that a tool performs, where prose names just the tool.
pub fn tool(word: &str) -> Option<ClaimKind> {
    commands::tool_in_prose(word).map(passing)
}

pub fn is_check_name(word: &str) -> bool {
    tool(word).is_some() || Words("build lint test tests typecheck fmt format").contains(word)
}

/// How many tokens at the start of `words` spell a command, for authors who use no backticks.
pub fn unquoted_length(words: Phrase) -> Option<usize> {
    let tokens = words.take(MOST_ARGUMENTS).0;
    let program = tokens.first().filter(|token| token.word != "$")?;
    if !takes_a_check(&program.raw) && tool(&program.raw).is_none() {
        return None;
    }
    let mut spelled = vec![program.raw.as_str()];
    for token in &tokens[1..] {
        let is_path = token.raw.len() > 1 && token.raw.contains(['/', '.']) && token.word != "$";
        if !is_path && !is_argument(&token.raw, spelled[spelled.len() - 1]) {
            break;
        }
        spelled.push(&token.raw);
    }
    (spelled.len() > 1 && kind(&spelled.join(" ")).is_some()).then_some(spelled.len())
}

fn is_argument(word: &str, previous: &str) -> bool {
    let is_option = word.starts_with('-') && word.len() > 1 && word != "->";
    let is_task = word != "tests" && (commands::task(word).is_some() || tool(word).is_some());
    is_option
        || VALUED_OPTIONS.contains(previous)
        || matches!(word, "run" | "exec" | "check" | "format")
        || (is_task && (takes_a_check(previous) || matches!(previous, "run" | "exec")))
}

fn takes_a_check(program: &str) -> bool {
    commands::takes_a_check(commands::without_version(program))
}

fn passing(purpose: Purpose) -> ClaimKind {
    match purpose {
        Purpose::Test => ClaimKind::TestsPass,
        Purpose::Lint => ClaimKind::LintOk,
        Purpose::Build => ClaimKind::BuildOk,
        Purpose::Types => ClaimKind::TypesOk,
    }
}
