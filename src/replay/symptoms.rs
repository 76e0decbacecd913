//! The words by which a failure says what it lacked. They choose the advice that it gets.

use crate::base::words::Phrases;
use crate::languages;

#[derive(Clone, Copy)]
pub enum Symptom {
    Network,
    /// In a command: it needs the network, for when it fails without a word.
    NetworkUser,
    ReadOnly,
    Denied,
    FullDisk,
    NotInstalled,
}

impl Symptom {
    /// In any case, and at the start of a word: `enotfound` is no part of `ModuleNotFoundError`.
    pub fn shows_in(self, text: &str) -> bool {
        let text = text.to_lowercase();
        let own = languages::all().map(|language| match self {
            Self::NotInstalled => language.tools.errors.not_installed,
            _ => Phrases(&[]),
        });
        own.chain([self.general_phrases()]).flat_map(|phrases| phrases.0).any(|phrase| {
            text.match_indices(phrase).any(|(at, _)| !text[..at].ends_with(char::is_alphabetic))
        })
    }

    fn general_phrases(self) -> Phrases {
        Phrases(match self {
            Self::Network => &[
                "network is unreachable",
                "connection refused",
                "connectionrefused",
                "econnrefused",
                "enetunreach",
                "eai_again",
                "enotfound",
                "temporary failure in name resolution",
                "name or service not known",
                "could not resolve host",
                "connection to server",
                "can't connect to",
            ],
            Self::NetworkUser => {
                &["curl ", "wget ", "nc ", "ssh ", "ping ", "/dev/tcp/", "http://", "https://"]
            }
            Self::ReadOnly => &["read-only file system", "readonlyfilesystem"],
            // The first level of Landlock refuses a move to another folder as if it crossed devices.
            Self::Denied => &[
                "permission denied",
                "permissiondenied",
                "eacces",
                "operation not permitted",
                "eperm",
                "cross-device link",
                "crossesdevices",
            ],
            Self::FullDisk => &["no space left on device", "enospc", "disk quota exceeded"],
            Self::NotInstalled => &["command not found", "is not installed"],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_symptom_starts_a_word_and_may_be_any_languages() {
        assert!(Symptom::Network.shows_in("getaddrinfo ENOTFOUND example.org"));
        assert!(!Symptom::Network.shows_in("ModuleNotFoundError: No module named 'a'"));
        assert!(Symptom::NotInstalled.shows_in("ModuleNotFoundError: No module named 'a'"));
    }
}
