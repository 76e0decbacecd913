//! Which words a message holds.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::base::text;
use crate::base::words::Words;
use crate::code::words;

/// Of a digest. A false match only spares a change a question.
const LENGTH: usize = 8;

/// Digests, so that none of the agent's words is kept.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Said(BTreeSet<String>);

impl Said {
    pub fn of(message: &str) -> Self {
        Self(words(message).iter().map(|word| digest(word)).collect())
    }

    pub fn is_nothing(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it holds each word of a name, as `max_age` has two.
    pub fn names(&self, name: &str) -> bool {
        let name = words(name);
        !name.is_empty() && name.iter().all(|word| self.0.contains(&digest(word)))
    }

    pub fn has_any(&self, list: Words) -> bool {
        list.iter().any(|word| self.0.contains(&digest(word)))
    }
}

/// The same for a word and its plural.
fn digest(word: &str) -> String {
    text::digest(word.strip_suffix('s').unwrap_or(word))[..LENGTH].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_in_any_spelling_and_no_word_is_kept() {
        let said = Said::of("Cookies take `maxAge` and weeks now.");
        let names = ["max-age", "MAX_AGE", "week", "max size", "--"];
        assert_eq!(names.map(|it| said.names(it)), [true, true, true, false, false]);
        assert!(!serde_json::to_string(&said).unwrap().contains("week"));
    }
}
