//! Paths as a command, a manifest or a failure spells them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::base::files;

/// Everything in a text that could be a path. One with a space in it counts where it is quoted.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let bare = text.split(|c: char| c.is_whitespace() || "'\"`:,;=()[]<>&|".contains(c));
    let quoted = text.lines().flat_map(|line| line.split(['\'', '"']).skip(1).step_by(2));
    bare.chain(quoted.filter(|it| it.contains(' '))).filter(|word| !word.is_empty())
}

/// Those of the words that could name a file, without their folders.
pub fn file_names(text: &str) -> HashSet<&str> {
    words(text).filter(|word| word.contains('.')).map(|word| files::name(Path::new(word))).collect()
}

pub fn resolve(word: &str, folder: &Path, home: &Path) -> PathBuf {
    match ["~/", "$HOME/", "${HOME}/"].iter().find_map(|start| word.strip_prefix(start)) {
        Some(inside) => home.join(inside),
        None => folder.join(word),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_with_a_space_counts_only_in_quotes() {
        let found: Vec<_> = words("open('my data/a.csv'): no b.py, at=c/d").collect();
        assert_eq!(found, ["open", "my", "data/a.csv", "no", "b.py", "at", "c/d", "my data/a.csv"]);
    }

    #[test]
    fn a_path_counts_from_home_or_from_the_folder() {
        for (word, expected) in
            [("~/a", "/home/a"), ("${HOME}/a", "/home/a"), ("a", "/here/a"), ("/a", "/a")]
        {
            assert_eq!(resolve(word, Path::new("/here"), Path::new("/home")), Path::new(expected));
        }
    }
}
