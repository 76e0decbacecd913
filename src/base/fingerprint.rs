//! A digest of many facts, in which no two of them can run together.

use std::ffi::OsStr;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use crate::base::env::Env;
use crate::base::text;

#[derive(Default)]
pub struct Fingerprint(Vec<u8>);

impl Fingerprint {
    pub fn add(&mut self, fact: impl AsRef<OsStr>) {
        let bytes = fact.as_ref().as_encoded_bytes();
        self.0.extend(bytes.len().to_string().bytes());
        self.0.push(b':');
        self.0.extend(bytes);
    }

    /// Also for an `Option`.
    pub fn add_list(&mut self, facts: impl IntoIterator<Item = impl AsRef<OsStr>>) {
        for fact in facts {
            self.add(fact);
        }
        self.end_list();
    }

    pub fn add_map<K, V>(&mut self, map: impl IntoIterator<Item = (K, V)>)
    where
        K: AsRef<OsStr>,
        V: AsRef<OsStr>,
    {
        for (key, value) in map {
            self.add(key);
            self.add(value);
        }
        self.end_list();
    }

    /// Those that exist, by their names, sizes and times.
    pub fn add_files(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        for path in paths {
            let Ok(metadata) = path.metadata() else { continue };
            self.add(path);
            // A folder's time moves whenever Python caches a module in it.
            if metadata.is_file() {
                let (seconds, nanoseconds) = (metadata.mtime(), metadata.mtime_nsec());
                self.add(format!("{} {seconds}.{nanoseconds:09}", metadata.len()));
            }
        }
        self.end_list();
    }

    /// The files that `PATH` finds for these names.
    pub fn add_programs(&mut self, names: impl IntoIterator<Item = impl AsRef<str>>, env: &Env) {
        let found = names.into_iter().filter_map(|name| env.which(name.as_ref()));
        self.add_files(found.filter_map(|path| path.canonicalize().ok()));
    }

    pub fn digest(&self) -> String {
        text::digest(&self.0)
    }

    fn end_list(&mut self) {
        self.0.push(b';');
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::fs;

    use super::*;

    #[test]
    fn the_same_text_divided_otherwise_has_another_digest() {
        let divisions: [&[&[&str]]; 5] =
            [&[&["ab"]], &[&["a", "b"]], &[&["a"], &["b"]], &[&["ab", ""]], &[&["ab"], &[]]];
        let mut digests = HashSet::new();
        for lists in divisions {
            let mut fingerprint = Fingerprint::default();
            for list in lists {
                fingerprint.add_list(*list);
            }
            assert!(digests.insert(fingerprint.digest()), "{lists:?}");
        }
    }

    #[test]
    fn a_file_counts_by_its_size_and_a_folder_by_its_name_alone() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("file");
        let digest = || {
            let mut fingerprint = Fingerprint::default();
            fingerprint.add_files([folder.path().to_owned(), file.clone()]);
            fingerprint.digest()
        };
        let without_file = digest();
        fs::write(&file, "one").unwrap();
        let with_file = digest();
        fs::write(&file, "three").unwrap();
        assert!(without_file != with_file && with_file != digest());
        fs::remove_file(&file).unwrap();
        assert_eq!(digest(), without_file);
    }
}
