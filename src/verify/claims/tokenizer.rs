//! Text to sentences of tokens, with the many spellings of one thing reduced to one word.

use std::ops::Range;

use super::command;
use super::mark::Mark;
use super::pattern::WordPattern;
use super::phrase::Phrase;
use super::token::{CODE, COMMAND, NAME, NUMBER, QUOTATION, Token};
use crate::base::words::Words;

/// In tokens. A longer sentence is cut, which bounds the work that any reader does on one.
const LONGEST_SENTENCE: usize = 150;
/// In bytes. A longer name or command is data, not something that a claim is about.
const LONGEST_NAME: usize = 400;

/// Any other symbol is decoration.
const PUNCTUATION: Words = Words(". , ; : ! ? ( ) | & && / - -- — – → -> =>");
pub const BARE_FILES: Words = Words("README CHANGELOG Makefile Dockerfile");
const DIRECTORIES: Words = Words(
    "src lib test tests spec docs app apps cmd pkg internal crates packages scripts examples \
    origin",
);
const NUMBERS: Words = Words(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
    fifteen sixteen seventeen eighteen nineteen",
);
const TENS: Words = Words("twenty thirty forty fifty sixty seventy eighty ninety");
/// These have the humps or the dots of a name.
const PROSE: Words = Words("e.g i.e macOS iOS GitHub TypeScript JavaScript");

/// Each word, and the spellings that are read as it.
const SPELLINGS: [(&str, WordPattern); 18] = [
    (
        "tests",
        WordPattern(
            "test+cases test-cases testcases test+functions test+methods doc+tests specs subtests",
        ),
    ),
    ("test", WordPattern("test+case test-case testcase test+function test+method")),
    ("suite", WordPattern("test+suite test+suites test-suite testsuite suites spec+suite")),
    (
        "typecheck",
        WordPattern("type+check type-check type+checking type-checking typechecking type+checker"),
    ),
    ("typecheck", WordPattern("type-checker typechecker typescript+compilation typescript+check")),
    (
        "typechecks",
        WordPattern("type+checks type-checks type-checked typechecked typescript+compiles"),
    ),
    ("preexisting", WordPattern("pre-existing pre+existing pre-existed")),
    ("predates", WordPattern("pre-dates pre-date predate predated predating")),
    (
        "mended",
        WordPattern("previously+failing previously-failing previously+broken that+used+to+fail"),
    ),
    ("compatible", WordPattern("backward-compatible backwards-compatible backward+compatible")),
    (
        "compatible",
        WordPattern("backwards+compatible api-compatible source-compatible api+compatible"),
    ),
    (
        "compatibility",
        WordPattern("backward-compatibility backwards-compatibility backward+compatibility"),
    ),
    (
        "compatibility",
        WordPattern("backwards+compatibility backward+compat backwards+compat api+compatibility"),
    ),
    ("succeeds", WordPattern("goes+through go+through went+through")),
    (
        "succeeds",
        WordPattern(
            "exits+with+status+no exited+with+status+no exits+with+code+no exited+with+code+no",
        ),
    ),
    ("including", WordPattern("incl+.")),
    ("added", WordPattern("added/updated updated/added added/extended added/ran")),
    ("and", WordPattern("& && plus as+well+as along+with")),
];

/// Each sentence of `text` as written, with its tokens.
pub fn sentences(text: &str) -> Vec<(&str, Vec<Token>)> {
    let tokens = fuse(text, &scan(text));
    let mut sentences = Vec::new();
    for tokens in tokens.chunk_by(is_one_sentence).flat_map(|all| all.chunks(LONGEST_SENTENCE)) {
        let span = tokens[0].span.start..tokens[tokens.len() - 1].span.end;
        if tokens.iter().any(|token| token.raw.contains(char::is_alphanumeric))
            && let Some(written) = text.get(span)
        {
            sentences.push((written, tokens.to_vec()));
        }
    }
    sentences
}

fn is_one_sentence(last: &Token, next: &Token) -> bool {
    match last.word.as_str() {
        "." | "!" => next.word == ")" || next.word == "|",
        "?" => Phrase(std::slice::from_ref(next)).starts("| : yes no none ✅ ❌"),
        _ => true,
    }
}

/// The tokens one by one, with none joined to another.
pub fn scan(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let quoted = quotation(rest, first);
        let length = quoted.map_or_else(|| word_length(rest, first), |(_, length)| length);
        let raw = &rest[..length];
        let span = at..at + length;
        match quoted {
            Some((code, _)) if first == '`' => push_code(code, span, &mut tokens),
            Some((words, _)) if words.contains(' ') => {
                tokens.push(Token::new(raw, QUOTATION, span))
            }
            Some((name, _)) => tokens.push(Token::new(name, NAME, span)),
            None => push_word(raw, span, &mut tokens),
        }
        at += length;
    }
    tokens
}

/// What a leading quote or backtick encloses, and the length of the whole.
fn quotation(text: &str, opener: char) -> Option<(&str, usize)> {
    let closer = match opener {
        '`' | '"' | '\'' => opener,
        '“' => '”',
        _ => return None,
    };
    let inside = &text[opener.len_utf8()..];
    let end = inside[..inside.floor_char_boundary(LONGEST_NAME)].find(closer)?;
    Some((&inside[..end], opener.len_utf8() + end + closer.len_utf8()))
}

/// Punctuation inside a word belongs to it: `1,204`, `src/a.rs`, `Store::open`, `flush()`.
fn word_length(text: &str, first: char) -> usize {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    if let Some(symbol) = ["->", "=>", "&&", "-- "].into_iter().find(|s| text.starts_with(s)) {
        return symbol.trim_end().len();
    }
    let text = &text[..text.floor_char_boundary(LONGEST_NAME)];
    let end = text.find(|c| !is_letter(c) && !"-./:,'’=*#@%~".contains(c)).unwrap_or(text.len());
    let word = &text[..end];
    let word = match word.find("/...") {
        Some(at) => &word[..at + "/...".len()],
        None => word.trim_end_matches(['.', ':', ',', '\'', '’', '-']),
    };
    if !word.contains(is_letter) && !word.starts_with("./") || first == ',' || first == ':' {
        return first.len_utf8();
    }
    word.len() + if text[word.len()..].starts_with("()") { 2 } else { 0 }
}

fn push_code(code: &str, span: Range<usize>, tokens: &mut Vec<Token>) {
    let commands = code.split("&&").map(str::trim).filter(|part| command::kind(part).is_some());
    let start = tokens.len();
    tokens.extend(commands.map(|command| Token::new(command, COMMAND, span.clone())));
    if tokens.len() > start {
        return;
    }
    // Code that follows a command and an arrow is what the command printed.
    if Phrase(tokens).ends("$+→ $+-> $+=> $+: $+— $+- $+( $+|") && code.contains(' ') {
        tokens.extend(scan(code).into_iter().map(|token| Token { span: span.clone(), ..token }));
    } else {
        let word = if code.trim().contains(' ') && !code.contains('(') { CODE } else { NAME };
        tokens.push(Token::new(code, word, span));
    }
}

fn push_word(raw: &str, span: Range<usize>, tokens: &mut Vec<Token>) {
    let lower = raw.to_lowercase().replace('’', "'");
    let mut push = |word: &str| tokens.push(Token::new(raw, word, span.clone()));
    if let Some(mark) = raw.chars().next().and_then(Mark::of) {
        push(if mark == Mark::Tick { "✅" } else { "❌" });
    } else if let Some((part, whole)) = fraction(&lower) {
        tokens.push(share(part, whole, Token::new(raw, NUMBER, span)));
    } else if let Some(number) = number(&lower) {
        tokens.push(share(number, number, Token::new(raw, NUMBER, span)));
    } else if let Some(words) = expansion(&lower) {
        for word in words {
            push(word);
        }
    } else if lower.contains('/') && lower.split('/').all(command::is_check_name) {
        for check in lower.split('/') {
            push(check);
        }
    } else if is_name(raw) && !command::is_check_name(&lower) {
        push(NAME);
    } else if raw == "+" {
        push("and");
    } else if raw == "·" {
        push(";");
    } else if raw.contains(char::is_alphanumeric) || PUNCTUATION.contains(raw) {
        push(&lower);
    }
}

/// "8/8" is eight, but "7/8" only says that some fell short.
fn share(part: usize, whole: usize, token: Token) -> Token {
    if part != whole {
        Token { word: "most".into(), ..token }
    } else if part == 0 {
        Token { word: "no".into(), ..token }
    } else {
        Token { number: Some(part), ..token }
    }
}

fn fraction(word: &str) -> Option<(usize, usize)> {
    let (part, whole) = word.split_once('/')?;
    number(part).zip(number(whole))
}

fn number(word: &str) -> Option<usize> {
    let small = |word| NUMBERS.iter().position(|name| name == word);
    let tens = |word| TENS.iter().position(|name| name == word).map(|at| 20 + 10 * at);
    match word.split_once('-') {
        Some((ten, unit)) => Some(tens(ten)? + small(unit)?),
        None if word == "dozen" => Some(12),
        None => small(word).or_else(|| tens(word)).or_else(|| word.replace(',', "").parse().ok()),
    }
}

/// The two words of a contraction or a compound.
fn expansion(word: &str) -> Option<[&str; 2]> {
    const ENDINGS: [(&str, &str); 11] = [
        ("n't", "not"),
        ("'s", "is"),
        ("'re", "are"),
        ("'m", "am"),
        ("'ve", "have"),
        ("'ll", "will"),
        ("'d", "would"),
        ("-only", "only"),
        ("-clean", "clean"),
        ("-compliant", "clean"),
        ("-free", "free"),
    ];
    if word.starts_with('-') {
        return None;
    }
    match word {
        "can't" | "cannot" => Some(["can", "not"]),
        "won't" => Some(["will", "not"]),
        "n/a" => Some(["not", "run"]),
        _ => ENDINGS.iter().find_map(|&(end, full)| Some([word.strip_suffix(end)?, full])),
    }
}

/// Whether a word outside backticks can only be an identifier or a path.
fn is_name(raw: &str) -> bool {
    let is_humped = raw
        .as_bytes()
        .windows(2)
        .any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let is_measure = raw.starts_with(|c: char| c.is_ascii_digit());
    let is_file = BARE_FILES.contains(raw);
    // A slash alone is more often "read/write" than a path.
    let is_path =
        raw.ends_with('/') || raw.split_once('/').is_some_and(|(top, _)| DIRECTORIES.contains(top));
    (is_humped || is_file || is_path || raw.contains(['_', '.', ':', '(']))
        && (raw.contains(char::is_alphabetic) || raw.starts_with("./"))
        && !PROSE.contains_in_any_case(raw)
        && !is_measure
}

/// Joins the tokens of a command written without backticks, of "3 of 4", and of a spelling.
fn fuse(text: &str, tokens: &[Token]) -> Vec<Token> {
    let mut fused = Vec::new();
    let mut rest = Phrase(tokens);
    while let Some(first) = rest.first() {
        let mut token = first.clone();
        let mut length = 1;
        if let Some(command) = command::unquoted_length(rest) {
            length = command;
            token.word = COMMAND.into();
        } else if let Some(after) = rest.strip("#+of+# #+out+of+#") {
            length = rest.len() - after.len();
            let whole = rest.skip(1).number().unwrap_or_default();
            token = share(first.number.unwrap_or_default(), whole, Token { number: None, ..token });
        } else if let Some((word, after)) =
            SPELLINGS.iter().find_map(|&(word, pattern)| Some((word, rest.strip(pattern)?)))
        {
            length = rest.len() - after.len();
            token.word = word.into();
        }
        if length > 1 {
            token.span.end = rest.0[length - 1].span.end;
            token.raw = text[token.span.clone()].to_owned();
        }
        fused.push(token);
        rest = rest.skip(length);
    }
    fused
}
