//! Secrets that a name gives away: in JSON, YAML, XML, the environment, code, flags and headers.

use super::name::Name;
use super::shape::{self, is_identifier_char};
use super::value::{LONGEST, Value, is_passphrase, is_placeholder, is_sentence};
use super::{Secret, around, is_among, leading, nearby, place, runs, start_of, trailing};

const SCHEMES: &str = "bearer basic token digest negotiate ntlm oauth apikey api-key key bot ssws \
    splunk hmac dpop";
/// Beside a key that names a secret, one of these holds it.
const VALUE_KEYS: &str = "value val default defaultvalue parametervalue";
/// Functions whose names end so take a user and a password.
const LOGIN_ENDINGS: &str = "auth authenticate authentication credential credentials login signin \
    getconnection";
const QUOTES: [char; 4] = ['"', '\'', '`', '\\'];
const BLANKS: [char; 2] = [' ', '\t'];

pub fn find(text: &str) -> Vec<Secret<'_>> {
    let (mut secrets, mut done) = (Vec::new(), 0);
    for name in runs(text, |c| is_identifier_char(c) || c == '-' || c == '.') {
        if place(text, name).start < done {
            continue;
        }
        let (before, after) = around(text, name);
        let after = start_of(after, LONGEST);
        for secret in (Setting { before, name, after }).secrets() {
            done = place(text, secret.text).end;
            secrets.push(secret);
        }
    }
    secrets
}

#[derive(Clone, Copy)]
struct Setting<'a> {
    before: &'a str,
    name: &'a str,
    after: &'a str,
}

impl<'a> Setting<'a> {
    fn secrets(self) -> Vec<Secret<'a>> {
        let credential = |text| Secret { kind: "credential", text };
        let last_word = self.name.rsplit(['-', '_', '.']).next().unwrap_or_default();
        if last_word.eq_ignore_ascii_case("authorization") {
            return self.authorization().map(credential).into_iter().collect();
        }
        if last_word.eq_ignore_ascii_case("cookie") {
            return self.cookies().into_iter().map(credential).collect();
        }
        let found = self.login().or_else(|| {
            let name = self.strength()?;
            self.value(name).or_else(|| nearby::value(self.after, name))
        });
        found.map(|text| Secret { kind: "secret", text }).into_iter().collect()
    }

    fn strength(self) -> Option<Name> {
        let is_parameter = self.before.ends_with(['?', '&']);
        let signs_url = is_parameter && self.name.to_ascii_lowercase().ends_with("signature");
        let is_ours = self.before.ends_with("[REDACTED:");
        let is_file = self.before.ends_with('/') && !self.after.starts_with('=');
        let is_test_result = self.name == "PASS" && self.after.starts_with(':');
        let previous = self.before.strip_suffix(' ').map(|it| trailing(it, char::is_alphabetic));
        let in_two_words = previous
            .filter(|_| self.name.eq_ignore_ascii_case("key"))
            .and_then(|previous| Name::ending(&[previous, self.name]));
        let named = in_two_words
            .or(Name::of(self.name))
            .filter(|_| !is_ours && !is_file && !is_test_result);
        named.or(signs_url.then_some(Name::Doubtful))
    }

    fn value(self, name: Name) -> Option<&'a str> {
        let secret = |text, name, may_be_word| {
            Value::read(text).filter(|it| it.is_secret(name, may_be_word)).map(|it| it.text)
        };
        if let Some(rest) = self.assigned() {
            return self.assigned_value(rest, name);
        }
        if let Some(rest) = self.paired().or_else(|| self.element()) {
            return secret(rest, name, true);
        }
        if let Some(rest) = self.argument() {
            return secret(rest, name, false);
        }
        let is_flag = self.name.starts_with('-') && !self.name.starts_with("--no-");
        let rest = self.after.strip_prefix(' ')?.trim_start_matches(BLANKS);
        let is_word = is_sentence(leading(rest, |c| !c.is_whitespace()));
        secret(rest, name, true)
            .filter(|_| is_flag && !rest.starts_with("--") && !is_word)
            .filter(|value| !value.starts_with('-') || shape::is_generated(value))
    }

    /// What follows `name =`, `"name":`, `['name'] =>` or `**name:**`.
    fn assigned(self) -> Option<&'a str> {
        let rest = self.after.trim_start_matches(QUOTES).trim_start_matches([']', '*']);
        let rest = rest.trim_start_matches(BLANKS);
        // The second is the shell's `${NAME:?complaint}`.
        let is_no_sign =
            rest.starts_with("::") || (rest.starts_with(":?") && self.before.ends_with('{'));
        if is_no_sign || (rest.starts_with("==") && !self.is_exported()) {
            return None;
        }
        let rest = [":=", "=>", "?=", "||=", "??=", ":** ", ":", "="]
            .iter()
            .find_map(|it| rest.strip_prefix(it))?;
        // `TOKEN= next` sets nothing.
        let is_empty = self.after.starts_with("= ") && self.is_exported();
        (!is_empty).then(|| past_type(rest).trim_start_matches(BLANKS))
    }

    fn assigned_value(self, rest: &'a str, name: Name) -> Option<&'a str> {
        let rest = block_scalar(rest).or_else(|| alone_below(rest)).unwrap_or(rest);
        if let Some(token) = after_scheme(rest) {
            return Value::read(token).filter(|it| it.is_secret(name, false)).map(|it| it.text);
        }
        let value = Value::read(rest)?;
        let tail = leading(around(rest, value.text).1, |c| c != '\n' && c != '\r');
        let is_tight = self.after.starts_with('=') && !self.after.starts_with("= ");
        let is_argument = tail.starts_with([',', ')']) || self.before.ends_with('(');
        let ends_line = tail.trim().is_empty() || tail.trim_start().starts_with('#');
        // With spaces around its sign, this is as likely to be code as a settings file.
        let is_variable = !self.after.starts_with(':')
            && (name < Name::Password
                || value.text.contains('_')
                || Name::of(value.text).is_some());
        let is_entry = self.starts_line() && ends_line && !is_variable;
        let may_be_word = value.is_quoted || (is_tight && !is_argument) || is_entry;
        let phrase = rest[..place(rest, tail).end].trim_end();
        if name == Name::Password && !value.is_quoted && self.starts_line() && is_passphrase(phrase)
        {
            return Some(phrase);
        }
        let is_in_sentence = !value.is_quoted && tail.starts_with(' ') && !ends_line;
        let is_commit = !is_tight && names_commit(value.text, name, is_in_sentence);
        (!is_commit && value.is_secret(name, may_be_word)).then_some(value.text)
    }

    /// `name: DB_PASSWORD` with `value: …` next, as Kubernetes, .NET and CloudFormation have it,
    /// or a Terraform variable with its `default`.
    fn paired(self) -> Option<&'a str> {
        let is_gap = |c: char| c.is_whitespace() || QUOTES.contains(&c) || c == ',';
        let mut rest = self.after.trim_start_matches(is_gap);
        if let Some(block) = self.after.strip_prefix("\" {") {
            rest = &block[leading(block, |c| c != '}').find("default")?..];
        }
        let key = leading(rest, char::is_alphabetic);
        let setting = Self { after: &rest[key.len()..], name: key, ..self };
        is_among(VALUE_KEYS, key).then(|| setting.assigned())?
    }

    /// The second string of `auth=("user", "…")` or `smtp.login("user", "…")`.
    fn login(self) -> Option<&'a str> {
        let arguments = self.after.trim_start_matches([' ', '=']).strip_prefix('(')?;
        let name = self.name.to_ascii_lowercase();
        if !LOGIN_ENDINGS.split(' ').any(|ending| name.ends_with(ending)) {
            return None;
        }
        // JDBC's takes a URL first.
        let arguments = match name.ends_with("getconnection") {
            true => arguments.split_once(',')?.1.trim_start(),
            false => arguments,
        };
        let user = Value::read(arguments).filter(|it| it.is_quoted)?;
        let rest = around(arguments, user.text).1.trim_start_matches(QUOTES).strip_prefix(',')?;
        let password = Value::read(rest.trim_start())?;
        (password.is_quoted && password.is_secret(Name::Password, true)).then_some(password.text)
    }

    /// `<password>…</password>` or `<entry key="password">…</entry>`.
    fn element(self) -> Option<&'a str> {
        let is_named_by_attribute =
            || ["name=\"", "key=\""].iter().any(|it| self.before.ends_with(it));
        let content = match self.after.strip_prefix("\">") {
            Some(content) if is_named_by_attribute() => content,
            _ => self.after.strip_prefix('>').filter(|_| self.before.ends_with(['<', ':']))?,
        };
        let inside = leading(content, |c| c != '<' && c != '\n');
        (content[inside.len()..].starts_with("</") && !is_sentence(inside)).then_some(content)
    }

    /// A string in `set_password("…")`, `setenv("TOKEN", "…")`, `token == "…"` or `env.TOKEN || "…"`.
    fn argument(self) -> Option<&'a str> {
        let rest = self.after.trim_start_matches(QUOTES);
        let is_string = self.before.ends_with(QUOTES);
        let rest = if is_string { rest.trim_start_matches([')', ']']) } else { rest };
        let rest = rest.trim_start_matches(BLANKS);
        let rest = ["===", "==", "!=", "||", "??", "?:", "or ", "("]
            .iter()
            .find_map(|it| rest.strip_prefix(it))
            .or_else(|| rest.strip_prefix(',').filter(|_| is_string))?;
        Some(rest.trim_start_matches(BLANKS)).filter(|rest| rest.starts_with(QUOTES))
    }

    fn authorization(self) -> Option<&'a str> {
        let directive = || self.after.strip_prefix(' ').filter(|it| it.starts_with(QUOTES));
        let rest = self.assigned().or_else(|| self.argument()).or_else(directive)?;
        match after_scheme(rest) {
            Some(token) => Value::read(token)
                .filter(|it| it.is_literal() && !starts_parameter(it.text))
                .filter(|it| shape::is_unusual(it.text) || it.text.len() > 11)
                .map(|it| it.text),
            None => Value::read(rest).filter(|it| it.is_secret(Name::Key, false)).map(|it| it.text),
        }
    }

    fn cookies(self) -> Vec<&'a str> {
        let flag = || self.after.strip_prefix(' ').filter(|_| self.name.starts_with("--"));
        let rest = self.assigned().or_else(flag).unwrap_or_default().trim_start_matches(QUOTES);
        let list = leading(rest, |c| c != '\n' && c != '\r' && !QUOTES.contains(&c));
        let pairs = list.split(';').map_while(|pair| pair.trim().split_once('='));
        let values = pairs
            .filter(|(name, _)| !name.contains(' ') && !is_among("path domain expires", name))
            .map(|(_, value)| leading(value, |c| !c.is_whitespace()));
        values.filter(|value| !is_placeholder(value) && shape::is_unusual(value)).collect()
    }

    fn starts_line(self) -> bool {
        let indent = trailing(self.before, |c| BLANKS.contains(&c) || "-+\u{feff}".contains(c));
        let before = &self.before[..self.before.len() - indent.len()];
        before.is_empty() || before.ends_with('\n')
    }

    /// As in `NAME=value`.
    fn is_exported(self) -> bool {
        self.after.starts_with('=') && !self.name.contains(|c: char| c.is_ascii_lowercase())
    }
}

/// As in `key: ID`, or `auth: ID was merged`.
fn names_commit(text: &str, name: Name, is_in_sentence: bool) -> bool {
    let fits = match (name, text.len()) {
        (Name::Doubtful, 40) => true,
        (Name::Likely, 40) | (Name::Likely | Name::Key, ..=12) => is_in_sentence,
        _ => false,
    };
    fits && shape::is_hex(text)
}

/// From ` &str = "…"`, what follows the sign; anything else as it is.
fn past_type(rest: &str) -> &str {
    let declared = leading(rest, |c| c.is_ascii_alphabetic() || " &'<>[]|?".contains(c));
    let value = rest[declared.len()..].strip_prefix("= ").filter(|_| declared.ends_with(' '));
    value.unwrap_or(rest)
}

/// The first line under YAML's `|` or `>`.
fn block_scalar(rest: &str) -> Option<&str> {
    let below = rest.strip_prefix(['|', '>'])?.trim_start_matches(['-', '+', '\r']);
    Some(below.strip_prefix('\n')?.trim_start())
}

/// A generated value that has the next line to itself.
fn alone_below(rest: &str) -> Option<&str> {
    let below = rest.trim_start_matches('\r').strip_prefix('\n')?.trim_start();
    let line = leading(below, |c| c != '\n').trim_end();
    let is_alone = !line.contains([' ', ':']) && !line.trim_end_matches('=').contains('=');
    (is_alone && shape::is_generated(line)).then_some(below)
}

/// What follows `Bearer` or its like.
fn after_scheme(value: &str) -> Option<&str> {
    let value = value.trim_start_matches(QUOTES);
    let scheme = leading(value, |c| c.is_ascii_alphabetic() || c == '-');
    let rest = value[scheme.len()..].strip_prefix(' ').filter(|_| is_among(SCHEMES, scheme))?;
    Some(rest.trim_start_matches(BLANKS))
}

/// As in `Digest realm=…`, where each parameter has a name of its own.
fn starts_parameter(text: &str) -> bool {
    text.split_once('=')
        .is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_lowercase() || c == '_'))
}
