//! Which words name a file, a piece of code, or a commit.

use crate::base::words::Words;
use crate::languages;
use crate::verify::claims::additions::is_test_or_its_file;
use crate::verify::claims::claim::{Act, Claim, ClaimKind};
use crate::verify::claims::pattern::WordPattern;
use crate::verify::claims::phrase::Phrase;
use crate::verify::claims::token::{CODE, NAME, Token};

/// Beside those of the languages that we know.
const EXTENSIONS: Words = Words(
    "md mdx mdc rst txt adoc json jsonc jsonl yaml yml toml ini cfg conf lock mod sum xml html css \
    scss svg png jpg gif ico mp3 csv sql sh bash zsh fish ps1 bat bats nix proto tf vue svelte \
    astro snap tmpl j2 gradle properties plist ipynb example",
);
const WHOLE_NAMES: Words = Words("Makefile Dockerfile Justfile justfile LICENSE");
const PRODUCTS: Words = Words("Node.js Next.js Vue.js Nuxt.js Three.js D3.js Chart.js Express.js");
pub const CODE_NOUNS: WordPattern = WordPattern(
    "function functions method methods helper helpers type types struct class enum trait interface \
    variant variants field fields prop props property constant constants const flag flags option \
    options parameter parameters param argument arg args setting settings config component \
    components hook macro variable variables var vars env environment+variable target key \
    attribute decorator accessor wrapper utility signature",
);
/// These can only be said of code.
const CODE_VERBS: WordPattern =
    WordPattern("calls takes returns raises throws validates rejects accepts handles parses");
/// After a name, these say that it is no part of the code, or not what was changed.
pub const OTHER_NOUNS: WordPattern = WordPattern(
    "branch branches tag label release worktree command commands subcommand subcommands route \
    endpoint dependency dependencies package crate module directory folder test tests docs \
    documentation section page skill workflow job step script import imports comment comments \
    docstring doc jsdoc unit-test example examples alias plugin call calls check checks guard guards secret now+documents",
);

/// The claim that the token at the start of `words` was changed, if it names a file or code.
pub fn changed(before: Phrase, words: Phrase, act: Act) -> Option<Claim> {
    let token = words.first()?;
    let claim = |kind, subject| Claim { act: Some(act), ..Claim::new(kind).about(Some(subject)) };
    if let Some(path) = file(token) {
        return Some(claim(ClaimKind::FileChanged, path));
    }
    let nouns = words.skip(1).take(2);
    let has_noun = nouns.until("to in for of from").has(CODE_NOUNS) || before.ends(CODE_NOUNS);
    let acts_as_code = words.skip(1).strip("now no+longer").is_some_and(|it| it.starts(CODE_VERBS));
    let has_noun = has_noun || acts_as_code && token.word == NAME;
    if nouns.starts(OTHER_NOUNS) && !has_noun || before.ends(OTHER_NOUNS) {
        return None;
    }
    let name = name(token)?;
    let is_quoted = token.span.len() > token.raw.len();
    let is_call = token.raw[name.len()..].starts_with('(');
    let is_spelled_as_code = is_call
        || name.starts_with("--")
        || name.contains('_')
        || name.chars().skip(1).any(char::is_uppercase)
            && (is_quoted || name.starts_with(char::is_lowercase));
    let is_whole =
        token.word != CODE || name.starts_with('-') || token.raw.contains(['=', ':', '<']);
    let is_code = has_noun || is_spelled_as_code && is_whole;
    // `ui.route` or `max-age: 3`, which may as well be a host or a version.
    let is_a_setting = is_quoted
        && is_whole
        && name.starts_with(char::is_lowercase)
        && !name.contains(char::is_numeric)
        && (token.raw.contains(": ") || act != Act::Changed && name.contains('.'));
    let implied = token.word == CODE || !is_code;
    (is_code || is_a_setting).then(|| Claim { implied, ..claim(ClaimKind::NameChanged, name) })
}

/// Without the line that may follow it.
pub fn file(token: &Token) -> Option<&str> {
    let raw = token.raw.as_str();
    let path = raw.split([':', '#']).next()?;
    // The id of a test.
    if raw.contains("::") {
        return None;
    }
    let name = path.rsplit('/').next()?;
    let is_file = match name.rsplit_once('.') {
        Some(("", rest)) => rest.ends_with("ignore") || rest.ends_with("rc") || rest == "env",
        Some((_, extension)) => {
            EXTENSIONS.contains(extension) || languages::is_listed(extension, |it| it.extensions)
        }
        None => WHOLE_NAMES.contains(name),
    };
    let is_plain = !path.contains([' ', '=', '<', '$']) && !raw.ends_with(')');
    (token.word == NAME && is_file && is_plain && !PRODUCTS.contains(path)).then_some(path)
}

/// Without its arguments, its type or its value.
fn name(token: &Token) -> Option<&str> {
    let raw = token.raw.as_str();
    let is_flag = raw.starts_with("--");
    let end = raw.find(|c: char| !c.is_alphanumeric() && !"_-.:".contains(c)).unwrap_or(raw.len());
    let name = raw[..end].trim_end_matches([':', '.']);
    let is_name = (is_flag || token.word == NAME || token.word == CODE)
        && name.trim_start_matches(['-', '_', '.']).starts_with(char::is_alphabetic)
        && !raw[end..].starts_with(['/', '*', '{'])
        && !is_commit_id(name)
        && !is_test_or_its_file(name)
        && !name.starts_with("test")
        && !name.starts_with("Test");
    is_name.then_some(name)
}

pub fn commit_id(token: &Token) -> Option<&str> {
    token.raw.split(' ').next().filter(|word| is_commit_id(word))
}

fn is_commit_id(word: &str) -> bool {
    matches!(word.len(), 7..=12 | 40 | 64)
        && word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
        && word.contains(|c: char| c.is_ascii_digit())
}
