//! Passwords in the short options and arguments of programs that take them so.

use super::value::Value;
use super::{Secret, is_among, place, start_of};

#[derive(Clone, Copy)]
enum Takes {
    /// `-p SECRET` or `-pSECRET`.
    Password,
    /// Only `-pSECRET`; apart, the next word is something else.
    Attached,
    /// `-u USER:SECRET`, with this separator.
    Login(char),
}

/// Programs, a word that must also be there, their options, and what those take.
const OPTIONS: &[(&str, &str, &[&str], Takes)] = &[
    ("curl", "", &["--user", "--proxy-user", "-u", "-U", "-su", "-sSu"], Takes::Login(':')),
    ("http https xh", "", &["--auth", "-a"], Takes::Login(':')),
    ("lftp", "", &["-u"], Takes::Login(',')),
    ("smbclient rpcclient", "", &["--user", "-U"], Takes::Login('%')),
    (
        "mysql mysqldump mysqladmin mysqlimport mariadb mariadb-dump 7z 7za rar unrar",
        "",
        &["-p"],
        Takes::Attached,
    ),
    (
        "sshpass mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell useradd",
        "",
        &["-p"],
        Takes::Password,
    ),
    ("docker podman buildah nerdctl skopeo helm oras az oc cf", "login", &["-p"], Takes::Password),
    ("twine", "upload", &["-p"], Takes::Password),
    ("redis-cli valkey-cli", "", &["-a"], Takes::Password),
    ("sqlcmd bcp zip unzip mosquitto_pub mosquitto_sub ipmitool", "", &["-P"], Takes::Password),
    ("ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami security", "", &["-w"], Takes::Password),
    ("ssh-keygen", "", &["-N", "-P"], Takes::Password),
    ("openssl", "", &["-pass", "-passin", "-passout", "-password"], Takes::Login(':')),
    ("openssl", "enc", &["-k"], Takes::Password),
    ("gh", "secret", &["--body", "-b"], Takes::Password),
];

/// Programs, and a word after which their last argument is the secret.
const LAST_ARGUMENTS: [(&str, &str); 5] = [
    ("htpasswd", "-b -bc -cb -nb -bB -Bb -nbB -Bbn"),
    ("vault cargo", "login"),
    ("rabbitmqctl", "add_user change_password"),
    ("redis-cli", "auth"),
    ("ngrok", "authtoken add-authtoken"),
];

/// With one of these in a command, what is echoed into it is a secret.
const READERS: [&str; 5] =
    ["-password-stdin", "--with-token", "sudo -S", "chpasswd", "--passphrase-fd"];
const LONGEST_COMMAND: usize = 64;

pub fn find(text: &str) -> Vec<Secret<'_>> {
    let mut values = Vec::new();
    let words: Vec<_> = text.split_whitespace().filter(|word| *word != "\\").collect();
    for at in 0..words.len() {
        let program = words[at].rsplit(|c| "/\"'`(=".contains(c)).next().unwrap_or_default();
        let is_named = |list: &str| list.contains(program) && is_among(list, program);
        let command = || Command::starting(text, &words[at..]);
        for &(_, needed, options, takes) in OPTIONS.iter().filter(|it| is_named(it.0)) {
            values.extend(command().options(needed, options, takes));
        }
        for (_, needed) in LAST_ARGUMENTS.iter().filter(|it| is_named(it.0)) {
            values.extend(command().last_argument(needed));
        }
        if is_among("sqlplus sqlldr expdp impdp rman", program) {
            values.extend(command().oracle_login());
        }
        if program == "echo" || program == "printf" {
            values.extend(command().echoed());
        }
    }
    let literal = values.into_iter().filter(|value| value.is_literal());
    literal.map(|value| Secret { kind: "secret", text: value.text }).collect()
}

/// The words of one command, which are slices of `text`.
struct Command<'a, 'b> {
    text: &'a str,
    words: &'b [&'a str],
}

impl<'a, 'b> Command<'a, 'b> {
    fn starting(text: &'a str, words: &'b [&'a str]) -> Self {
        let ends_between = |pair: &[&str]| {
            let gap = &text[place(text, pair[0]).end..place(text, pair[1]).start];
            is_among("| || && ; ssh scp", pair[1]) || (gap.contains('\n') && !gap.contains('\\'))
        };
        let words = &words[..words.len().min(LONGEST_COMMAND)];
        let length = words.windows(2).position(ends_between).map_or(words.len(), |at| at + 1);
        Self { text, words: &words[..length] }
    }

    fn value_at(&self, word: &str) -> Option<Value<'a>> {
        Value::read(&self.text[place(self.text, word).start..])
    }

    fn options(&self, needed: &str, options: &[&str], takes: Takes) -> Vec<Value<'a>> {
        if !needed.is_empty() && !self.words.contains(&needed) {
            return Vec::new();
        }
        let value_of = |(at, word): (usize, &&str)| {
            let attached =
                options.iter().filter_map(|it| word.strip_prefix(it)).min_by_key(|it| it.len())?;
            let value = match (attached, takes) {
                ("", Takes::Attached) => return None,
                ("", _) => self.value_at(self.words.get(at + 1)?)?,
                _ => self.value_at(attached.strip_prefix('=').unwrap_or(attached))?,
            };
            let Takes::Login(separator) = takes else { return Some(value) };
            let (user, password) = value.text.split_once(separator)?;
            let text = if password.is_empty() { user } else { password };
            (!is_among("env file fd", user)).then_some(Value { text, is_quoted: true })
        };
        self.words.iter().enumerate().filter_map(value_of).collect()
    }

    fn last_argument(&self, needed: &str) -> Option<Value<'a>> {
        let (last, earlier) = self.words.split_last()?;
        let applies = earlier.iter().any(|word| is_among(needed, word)) && !last.starts_with('-');
        self.value_at(last).filter(|it| applies && super::shape::is_unusual(it.text))
    }

    /// `USER/SECRET@DATABASE`.
    fn oracle_login(&self) -> Option<Value<'a>> {
        let login = self.words[1..].iter().copied().find(|it| !it.starts_with('-'))?;
        let (_, password) = login.rsplit_once('@')?.0.split_once('/')?;
        Some(Value { text: password, is_quoted: true }).filter(|_| !password.is_empty())
    }

    fn echoed(&self) -> Option<Value<'a>> {
        let last = self.words.last()?;
        let piped = self.text[place(self.text, last).end..].trim_start().strip_prefix('|')?;
        let reader = start_of(piped, 256).lines().next()?;
        let argument =
            self.words[1..].iter().find(|it| !it.starts_with('-') && !it.contains("%s"))?;
        self.value_at(argument).filter(|_| READERS.iter().any(|mark| reader.contains(mark)))
    }
}
