//! The tokens of C and C++, as far as macros can be told by them.

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub start: usize,
    pub text: &'a str,
}

impl Token<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }
}

/// Without white space and comments. A directive is one token.
pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = source[start..].chars().next() {
        let text = &source[start..start + length(first, &source[start..])];
        if !first.is_whitespace() && !text.starts_with("//") && !text.starts_with("/*") {
            tokens.push(Token { start, text });
        }
        start += text.len();
    }
    tokens
}

/// Of the token that `rest` starts with.
fn length(first: char, rest: &str) -> usize {
    let through = |end: &str| rest[2..].find(end).map_or(rest.len(), |at| 2 + at + end.len());
    match first {
        '#' => directive(rest),
        '"' | '\'' => quoted(first, rest),
        '/' if rest.starts_with("//") => through("\n"),
        '/' if rest.starts_with("/*") => through("*/"),
        ':' if rest.starts_with("::") => 2,
        'R' if rest.starts_with("R\"") => {
            through(&format!("){}\"", rest[2..].split('(').next().unwrap_or_default()))
        }
        _ if first.is_alphanumeric() || first == '_' => {
            let goes_on =
                |it: char| it.is_alphanumeric() || it == '_' || (it == '\'' && first.is_numeric());
            rest.find(|it| !goes_on(it)).unwrap_or(rest.len())
        }
        _ => first.len_utf8(),
    }
}

/// Up to the end of its last line, or to a comment that goes on beyond that.
fn directive(rest: &str) -> usize {
    let mut length = 0;
    for line in rest.split_inclusive('\n') {
        if !line.trim_end().ends_with('\\') {
            let comment = line.rfind("/*").filter(|&at| !line[at..].contains("*/"));
            return length + comment.unwrap_or(line.len());
        }
        length += line.len();
    }
    length
}

fn quoted(quote: char, rest: &str) -> usize {
    let mut letters = rest.char_indices().skip(1);
    while let Some((at, letter)) = letters.next() {
        if letter == quote || letter == '\n' {
            return at + 1;
        }
        if letter == '\\' {
            letters.next();
        }
    }
    rest.len()
}
