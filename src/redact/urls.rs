//! Credentials in URLs and connection strings.

use super::shape::{has_letter, is_digits, is_generated, is_identifier_char, is_unusual};
use super::value::is_placeholder;
use super::{Secret, end_of, leading, start_of, trailing};

const LONGEST: usize = 1024;

/// After these, the rest of the path is all it takes to post.
const WEBHOOKS: [&str; 7] = [
    "hooks.slack.com/services/",
    "hooks.slack.com/workflows/",
    "hooks.slack.com/triggers/",
    "/api/webhooks/",
    "webhook.office.com/webhookb2/",
    "outlook.office.com/webhook/",
    "hooks.zapier.com/hooks/catch/",
];

pub fn find(text: &str) -> Vec<Secret<'_>> {
    let after =
        |mark| text.match_indices(mark).map(|(at, mark): (_, &str)| &text[at + mark.len()..]);
    let passwords = after("://")
        .filter_map(password)
        .chain(without_scheme(text))
        .chain(text.lines().filter_map(in_pgpass));
    let hooks = WEBHOOKS.into_iter().flat_map(after).filter_map(|rest| {
        let path = leading(start_of(rest, LONGEST), |c| is_identifier_char(c) || "/-@".contains(c));
        (path.len() >= 12 && is_generated(path)).then_some(path)
    });
    let secret = |kind| move |text| Secret { kind, text };
    passwords.map(secret("password")).chain(hooks.map(secret("webhook"))).collect()
}

/// People leave `@`, `/` and `#` unescaped in passwords, so this is looser than a URL parser.
fn password(rest: &str) -> Option<&str> {
    let rest = start_of(rest, LONGEST);
    let url = leading(rest, |c| !c.is_whitespace() && !"\"'`".contains(c));
    let url = url.split("://").next().unwrap_or(url);
    let is_host = |&(at, _): &(usize, &str)| {
        let host = leading(&url[at + 1..], |c| c != '/');
        let is_last = !url[at + 1..].contains('@');
        is_last || (!host.contains('@') && (host.contains(['.', ':']) || host == "localhost"))
    };
    let login = &url[..url.match_indices('@').find(is_host)?.0];
    let is_token =
        |user: &str| user.len() >= 16 && !user.contains(['/', '.']) && is_generated(user);
    let secret = match login.split_once(':') {
        Some((user, "" | "x-oauth-basic")) => Some(user).filter(|user| is_token(user))?,
        Some((user, _)) if user.contains(['/', '[']) => return None,
        Some((_, port))
            if port.split_once(['/', '?']).is_some_and(|it| is_digits(it.0) && it.0.len() > 1) =>
        {
            return None;
        }
        Some((_, password)) => password,
        None => Some(login).filter(|user| is_token(user))?,
    };
    (!is_placeholder(secret)).then_some(secret)
}

/// Go's `user:password@tcp(host)`, Oracle's `thin:user/password@host`, and `user:password@host`
/// where the password cannot be anything else.
fn without_scheme(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('@').filter_map(|(at, _)| {
        let before = end_of(&text[..at], 128);
        let login = trailing(before, |c| !c.is_whitespace() && !"\"'`=".contains(c));
        let host = &text[at + 1..];
        let password = match login.split_once("oracle:thin:") {
            Some((_, login)) => login.split_once('/')?.1,
            None => {
                let (user, password) = login.split_once(':')?;
                let is_host = host.starts_with(char::is_alphabetic) && !host.starts_with("sha");
                let is_plain =
                    user != "mailto" && !user.contains('/') && !password.contains(['/', ':']);
                let is_sure =
                    host.starts_with("tcp(") || (password.len() >= 10 && is_generated(password));
                Some(password).filter(|_| is_host && is_plain && is_sure)?
            }
        };
        (!is_placeholder(password)).then_some(password)
    })
}

/// A line of `.pgpass`: `HOST:PORT:DATABASE:USER:PASSWORD`.
fn in_pgpass(line: &str) -> Option<&str> {
    let [host, port, database, user, password] = line.splitn(5, ':').collect::<Vec<_>>()[..] else {
        return None;
    };
    let is_name = |it: &str| {
        it == "*" || (has_letter(it) && it.chars().all(|c| is_identifier_char(c) || c == '-'))
    };
    let is_port = port == "*" || (is_digits(port) && port.len() >= 4);
    let is_entry = is_port && is_name(database) && is_name(user) && !host.contains(['/', ' ']);
    let is_password = is_unusual(password) && !password.contains([' ', ':']);
    (is_entry && is_password && !is_placeholder(password)).then_some(password)
}
