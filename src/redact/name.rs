//! Names and words that say that a secret follows.

use super::is_among;
use super::shape::{is_digits, pieces};

/// The names that any secret-bearing one ends in or holds; a quick test before the real one.
const CUES: [&str; 17] = [
    "pass", "pw", "secret", "token", "key", "cred", "auth", "pin", "pat", "psk", "salt", "sig",
    "sess", "jwt", "mnemonic", "seed", "bearer",
];

const PASSWORD_ENDINGS: &str = "password passwd passphrase passcode storepass keypass requirepass \
    sshpass dbpass pgpass masterauth";
const PASSWORD_WORDS: &str = "pwd pw psk mnemonic";
const KEY_ENDINGS: &str = "token secret apikey accesskey secretkey privatekey authkey appkey";
const LIKELY_WORDS: &str = "credential credentials creds auth pat jwt bearer";
const DOUBTFUL_WORDS: &str = "key keys tokens secrets passwords salt seed sig sessionid jsessionid \
    phpsessid";

/// Before `key`, these make it a secret one.
const KEY_KINDS: &str = "access account admin api app application auth client consumer crypto \
    deploy encryption hmac jwt license licence master private secret service shared sign signing \
    subscription webhook";
/// Before `key` or `token`, these make it something that anyone may see.
const HARMLESS_KINDS: &str = "cache cancellation continuation dedup design foreign gpg host \
    idempotency lock lookup next object page pagination partition primary pub public publishable \
    routing row s3 shard site sort unique";
/// A name that ends so is about a secret, and does not hold one.
const ABOUT: &str = "algorithm arn at audience commit count digest dir domain endpoint env expires \
    expiry field file filename fingerprint format hash header host id ids issuer label len length \
    limit method mode name path policy prefix provider ref region rev scope sha size time timeout \
    ttl type uri url user username uuid var version";

/// How surely a name says that its value is secret, in rising order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Name {
    /// Only a long, generated value is.
    Doubtful,
    /// It often holds a setting instead, so a plain word is no secret.
    Likely,
    /// Machines make these, so one is never short.
    Key,
    /// People choose these, so anything can be one.
    Password,
}

impl Name {
    pub fn of(name: &str) -> Option<Self> {
        let lower = name.to_ascii_lowercase();
        if name.len() > 100 || !CUES.iter().any(|cue| lower.contains(cue)) {
            return None;
        }
        let words: Vec<_> = pieces(name).filter(|it| !is_digits(it)).collect();
        let (last, earlier) = words.split_last()?;
        if is_among(ABOUT, last) {
            return None;
        }
        let is_constant = name.contains('_') && name == name.to_ascii_uppercase();
        let qualified = || (1..words.len()).filter_map(|end| Self::ending(&words[..end])).max();
        match Self::ending(&words) {
            // `DB_PASSWORD_PROD` holds one; `password_reset_flow` most likely does not.
            None if is_constant => qualified().map(|name| name.min(Self::Likely)),
            None => qualified().filter(|&name| name > Self::Doubtful).map(|_| Self::Doubtful),
            Some(Self::Key) if is_constant && *last == "SECRET" => Some(Self::Password),
            Some(Self::Password) if earlier.is_empty() && *last == "PWD" => Some(Self::Likely),
            name => name,
        }
    }

    /// By the last of a name's words.
    pub fn ending(words: &[&str]) -> Option<Self> {
        let (last, earlier) = words.split_last()?;
        let (last, kind) = (last.to_ascii_lowercase(), earlier.last().copied().unwrap_or_default());
        let ends_in = |list: &str| list.split(' ').any(|ending| last.ends_with(ending));
        match last.as_str() {
            "key" | "token" if is_among(HARMLESS_KINDS, kind) => None,
            "key" if is_among(KEY_KINDS, kind) => Some(Self::Key),
            "pass" if is_among("all first second last next one two single multi render", kind) => {
                None
            }
            "pass" | "pin" => Some(if kind.is_empty() { Self::Key } else { Self::Password }),
            _ if ends_in(PASSWORD_ENDINGS) || is_among(PASSWORD_WORDS, &last) => {
                Some(Self::Password)
            }
            _ if ends_in(KEY_ENDINGS) => Some(Self::Key),
            _ if is_among(LIKELY_WORDS, &last) => Some(Self::Likely),
            _ => is_among(DOUBTFUL_WORDS, &last).then_some(Self::Doubtful),
        }
    }
}
