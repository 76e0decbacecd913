//! Files that several processes read and write at once.

use std::fs::{self, File, OpenOptions};
use std::io::{ErrorKind, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use tempfile::NamedTempFile;

use crate::base::env::Env;
use crate::base::error::{Context, Error, Result};
use crate::base::text;

const MAX_TEXT_MIB: u64 = 64;

/// `None` when there is no such file.
pub fn open(path: &Path) -> Result<Option<File>> {
    match File::open(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        file => file.map(Some).reading(path),
    }
}

pub fn read_text(path: &Path) -> Result<Option<String>> {
    read_text_within(path, MAX_TEXT_MIB)
}

pub fn read_text_within(path: &Path, limit_mib: u64) -> Result<Option<String>> {
    Ok(read_within(path, limit_mib)?.map(|bytes| text::decode(&bytes)))
}

/// A file that is too long is refused unread. A pipe or a device shows that only as it is read.
pub fn read_within(path: &Path, limit_mib: u64) -> Result<Option<Vec<u8>>> {
    let Some(file) = open(path)? else { return Ok(None) };
    let (limit, length) = (limit_mib << 20, file.metadata().reading(path)?.len());
    if length <= limit {
        let mut bytes = Vec::with_capacity(length as usize);
        if file.take(limit + 1).read_to_end(&mut bytes).reading(path)? as u64 <= limit {
            return Ok(Some(bytes));
        }
    }
    Err(format!("it is larger than the limit of {limit_mib} MiB")).reading(path)
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    match read_text(path)? {
        Some(text) if !text.trim().is_empty() => {
            serde_json::from_str(&text).map(Some).reading(path)
        }
        _ => Ok(None),
    }
}

/// For a file that we can do without: `None` whatever keeps it from being read.
pub fn text_if_readable(path: &Path) -> Option<String> {
    read_text(path).ok().flatten()
}

/// As [`text_if_readable`], and `None` too if it does not parse.
pub fn json_if_readable<T: DeserializeOwned>(path: &Path) -> Option<T> {
    read_json(path).ok().flatten()
}

/// The lines that parse. A torn line, or one of a kind from a later version, is passed over. A file
/// that holds only something else is an error, since it would pass for an empty one.
pub fn read_json_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let Some(mut file) = open(path)? else { return Ok(Vec::new()) };
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).reading(path)?;
    parse_json_lines(&bytes, path)
}

/// As [`read_json_lines`], for bytes that were read from the start of `path`.
pub fn parse_json_lines<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<Vec<T>> {
    let lines = || bytes.split(|&byte| byte == b'\n').filter(|line| !line.is_empty());
    let values: Vec<T> = lines().filter_map(|line| serde_json::from_slice(line).ok()).collect();
    let starts_as_json = |line: &[u8]| match serde_json::from_slice::<IgnoredAny>(line) {
        Ok(_) => true,
        Err(error) => error.is_eof(),
    };
    if values.is_empty() && lines().next().is_some() && !lines().any(starts_as_json) {
        return Err(damaged(path).because("it does not hold lines of JSON"));
    }
    Ok(values)
}

/// For a file of our own that cannot be understood.
pub fn damaged(path: &Path) -> Error {
    let word = text::shell_word(&path.to_string_lossy());
    Error::new(format!("{} is damaged", path.display()))
        .hint(format!("to go on without what it held, a person can run: rm {word}"))
}

/// One write, so that lines never interleave. The newline comes first, to end a torn line.
pub fn append_json_line(path: &Path, value: &impl Serialize) -> Result<()> {
    let line = format!("\n{}", serde_json::to_string(value).writing(path)?);
    let open = || OpenOptions::new().create(true).append(true).mode(0o600).open(path).writing(path);
    open()
        .or_else(|_| create_parent(path).and_then(|_| open()))?
        .write_all(line.as_bytes())
        .writing(path)
}

/// As [`save_json`], for a file that is used under a lock and that a crash may be allowed to tear.
/// Where it can, it makes no new file, which is most of the cost.
pub fn overwrite_json(path: &Path, value: &impl Serialize) -> Result<()> {
    let Ok(mut file) = OpenOptions::new().write(true).open(path) else {
        return save_json(path, value);
    };
    let mut content = serde_json::to_vec(value).writing(path)?;
    // Padded, so that one write covers all of the old content.
    let old_length = file.metadata().reading(path)?.len() as usize;
    content.resize(content.len().max(old_length), b' ');
    file.write_all(&content).writing(path)
}

/// A private file beside `path` that holds `content`, ready to be renamed over it.
pub fn draft(path: &Path, content: &[u8]) -> Result<NamedTempFile> {
    let mut draft = NamedTempFile::new_in(create_parent(path)?).writing(path)?;
    draft.write_all(content).writing(path)?;
    Ok(draft)
}

/// Replaces a file whole or not at all, keeping its mode and any symlink that leads to it.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = draft(&target, content)?;
    if let Ok(old) = target.metadata() {
        draft.as_file().set_permissions(old.permissions()).writing(path)?;
    }
    draft.persist(&target).map(drop).writing(path)
}

/// Replaces a file of our own with a value in JSON, whole or not at all.
pub fn save_json(path: &Path, value: &impl Serialize) -> Result<()> {
    let draft = draft(path, &serde_json::to_vec(value).writing(path)?)?;
    draft.persist(path).map(drop).writing(path)
}

/// Whether a file exists and was last written longer ago than `age`.
pub fn is_older(path: &Path, age: Duration) -> bool {
    let written = path.metadata().and_then(|it| it.modified());
    written.is_ok_and(|time| time.elapsed().is_ok_and(|elapsed| elapsed > age))
}

/// Whatever cannot be removed now is tried again the next time.
pub fn remove_older(folder: &Path, age: Duration) {
    for path in children(folder).iter().filter(|path| is_older(path, age)) {
        let _ = fs::remove_file(path);
    }
}

/// Waits for an exclusive lock. The kernel frees it when the process ends, so none goes stale.
pub fn take_lock(path: &Path, env: &Env) -> Result<File> {
    // Reading is enough to lock, so one user's file serves everyone in a shared repository.
    let file = File::open(path)
        .or_else(|_| create_parent(path).and_then(|_| File::create(path).writing(path)))?;
    if file.try_lock().is_err() {
        env.may_wait();
        file.lock().trying_to(format_args!("lock {}", path.display()))?;
    }
    Ok(file)
}

pub fn create_parent(path: &Path) -> Result<&Path> {
    let parent = path.parent().unwrap_or(path);
    fs::create_dir_all(parent).writing(parent)?;
    Ok(parent)
}

/// A folder's entries in name order; none if it cannot be listed.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The last component of a path; empty if it is not text.
pub fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shorter_value_overwrites_all_of_a_longer_one() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/state");
        overwrite_json(&path, &[1, 2, 3]).unwrap();
        overwrite_json(&path, &[4]).unwrap();
        assert_eq!(read_json(&path).unwrap(), Some([4]));
    }

    #[test]
    fn a_file_past_its_limit_is_refused_and_so_is_one_that_never_ends() {
        let file = NamedTempFile::new().unwrap();
        file.as_file().set_len(1 << 20).unwrap();
        assert_eq!(read_within(file.path(), 1).unwrap().unwrap().len(), 1 << 20);
        file.as_file().set_len(1 << 40).unwrap();
        for path in [file.path(), Path::new("/dev/zero")] {
            let why = read_within(path, 1).unwrap_err().why.unwrap();
            assert_eq!(why, "it is larger than the limit of 1 MiB");
        }
    }

    #[test]
    fn a_torn_line_does_not_take_the_next_one_with_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log");
        fs::write(&path, "[1]\n[2, ").unwrap();
        append_json_line(&path, &[3]).unwrap();
        assert_eq!(read_json_lines::<[u8; 1]>(&path).unwrap(), [[1], [3]]);
    }

    #[test]
    fn lines_that_cannot_be_read_are_not_taken_for_none() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log");
        let read = |content: &[u8]| {
            fs::write(&path, content).unwrap();
            read_json_lines::<[u8; 1]>(&path)
        };
        for harmless in ["", "\n[2, ", "\n{\"later\": 1}"] {
            assert!(read(harmless.as_bytes()).unwrap().is_empty());
        }
        assert!(read(b"\0\0\0\n\xff").unwrap_err().what.ends_with("is damaged"));
        let unreadable = read_json_lines::<u8>(folder.path()).unwrap_err();
        assert!(unreadable.what.starts_with("could not read"));
    }
}
