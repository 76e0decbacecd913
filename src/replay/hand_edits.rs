//! The files outside git's sight that an agent has written by hand, with what each held before.
//!
//! They are kept in the worktree's own state, never as git objects, and a credential only with its
//! secrets masked. A note of a new file is dropped once a tree has that file.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::error::{Context, Result};
use crate::base::{files, state, text};
use crate::git::Repo;
use crate::redact::Redactor;

/// A larger file is data, or a tool's.
const MAX_BYTES: u64 = 16 << 20;
const NOTE: &str = "json";
const EARLIER: &str = "earlier";
const OPEN_CALL: &str = "call";

#[derive(Serialize, Deserialize)]
pub struct HandEdit {
    /// From the checkout's root.
    pub path: PathBuf,
    /// The last to write it.
    pub session: String,
    /// A digest of what the agent left. `None` until a call has been seen to end.
    left: Option<String>,
    /// Whether the earlier content is kept with its secrets masked.
    is_masked: bool,
}

/// What a file held before the agent first wrote it.
pub enum Earlier {
    Absent,
    Held(Vec<u8>),
    Unknown,
}

impl HandEdit {
    /// Before a call writes these files. Each comes with a redactor if it is a credential.
    pub fn begin(
        repo: &Repo,
        (session, call): (&str, &str),
        paths: &[(&Path, Option<&Redactor>)],
    ) -> Result<()> {
        let root = repo.work_tree()?;
        let mut noted = Vec::new();
        for &(path, redactor) in paths {
            let file = root.join(path);
            let now = content(&file);
            if now.is_none() && file.symlink_metadata().is_ok() {
                continue;
            }
            let session = session.to_owned();
            match Self::read(repo, path).filter(|it| it.is_as_left(now.as_deref())) {
                Some(known) => Self { session, ..known }.save(repo)?,
                None => {
                    keep_earlier(&place(repo, path, EARLIER), now, redactor)?;
                    let is_masked = redactor.is_some();
                    Self { path: path.into(), session, left: None, is_masked }.save(repo)?;
                }
            }
            noted.push(path);
        }
        if noted.is_empty() { Ok(()) } else { files::save_json(&open_call(repo, call), &noted) }
    }

    /// After the call. From now on, a change to one of its files is a tool's or a person's.
    pub fn end(repo: &Repo, call: &str) -> Result<()> {
        let marker = open_call(repo, call);
        let Some(paths) = files::json_if_readable::<Vec<PathBuf>>(&marker) else { return Ok(()) };
        for edit in paths.iter().filter_map(|path| Self::read(repo, path)) {
            let now = content(&repo.work_tree()?.join(&edit.path));
            Self { left: now.map(text::digest), ..edit }.save(repo)?;
        }
        fs::remove_file(&marker).writing(&marker)
    }

    pub fn is_noted(repo: &Repo, path: &Path) -> bool {
        place(repo, path, NOTE).exists()
    }

    pub fn all(repo: &Repo) -> Vec<Self> {
        let mut notes = files::children(&state::HAND_EDITS.path(repo));
        notes.retain(|path| path.extension().is_some_and(|it| it == NOTE));
        let mut all: Vec<Self> =
            notes.iter().filter_map(|it| files::json_if_readable(it)).collect();
        all.sort_by(|a, b| a.path.cmp(&b.path));
        all
    }

    pub fn is_older(&self, repo: &Repo, age: Duration) -> bool {
        files::is_older(&place(repo, &self.path, NOTE), age)
    }

    /// A note that stays does no harm, and the next turn tries again.
    pub fn forget(self, repo: &Repo) {
        if fs::remove_file(place(repo, &self.path, NOTE)).is_ok() {
            let _ = fs::remove_file(place(repo, &self.path, EARLIER));
        }
    }

    /// The file's content, unless it is gone, or someone else has written it since.
    pub fn in_effect(&self, root: &Path) -> Option<Vec<u8>> {
        content(&root.join(&self.path)).filter(|now| self.is_as_left(Some(now)))
    }

    /// `now` supplies the secrets that were masked.
    pub fn earlier(&self, repo: &Repo, now: &[u8], redactor: &Redactor) -> Earlier {
        let copy = place(repo, &self.path, EARLIER);
        match content(&copy) {
            None if copy.exists() => Earlier::Unknown,
            None => Earlier::Absent,
            Some(kept) if !self.is_masked => Earlier::Held(kept),
            Some(kept) => unmasked(&text::decode(&kept), &text::decode(now), redactor)
                .map_or(Earlier::Unknown, |text| Earlier::Held(text.into())),
        }
    }

    fn is_as_left(&self, now: Option<&[u8]>) -> bool {
        self.left.is_some() && self.left == now.map(text::digest)
    }

    fn read(repo: &Repo, path: &Path) -> Option<Self> {
        files::json_if_readable(&place(repo, path, NOTE))
    }

    fn save(&self, repo: &Repo) -> Result<()> {
        files::save_json(&place(repo, &self.path, NOTE), self)
    }
}

fn keep_earlier(copy: &Path, content: Option<Vec<u8>>, redactor: Option<&Redactor>) -> Result<()> {
    match (content, redactor) {
        (Some(bytes), Some(redactor)) => {
            files::replace(copy, redactor.text(&text::decode(&bytes)).as_bytes())
        }
        (Some(bytes), None) => files::replace(copy, &bytes),
        (None, _) if copy.exists() => fs::remove_file(copy).writing(copy),
        (None, _) => Ok(()),
    }
}

/// Each masked line becomes the line of `now` that masks to it. `None` if there is no such line.
fn unmasked(masked: &str, now: &str, redactor: &Redactor) -> Option<String> {
    let mut text = String::new();
    for line in masked.split_inclusive('\n') {
        let bare = line.trim_end_matches(['\r', '\n']);
        if bare.contains("[REDACTED") {
            text += now.lines().find(|it| redactor.text(it) == bare)?;
            text += &line[bare.len()..];
        } else {
            text += line;
        }
    }
    Some(text)
}

fn content(file: &Path) -> Option<Vec<u8>> {
    let is_plain = file.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_BYTES);
    if is_plain { fs::read(file).ok() } else { None }
}

fn place(repo: &Repo, path: &Path, kind: &str) -> PathBuf {
    let name = text::digest(path.as_os_str().as_encoded_bytes());
    state::HAND_EDITS.path(repo).join(name).with_extension(kind)
}

fn open_call(repo: &Repo, call: &str) -> PathBuf {
    place(repo, call.as_ref(), OPEN_CALL)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    /// What the file would hold without the edits so far, or why that is not a text.
    fn after(project: &Project, script: &str, redactor: Option<&Redactor>) -> String {
        let repo = project.repo();
        HandEdit::begin(&repo, ("s", "c"), &[(Path::new("f"), redactor)]).unwrap();
        project.sh(script);
        HandEdit::end(&repo, "c").unwrap();
        let edit = HandEdit::all(&repo).remove(0);
        let now = edit.in_effect(&project.env.cwd).unwrap();
        match edit.earlier(&repo, &now, &Redactor::default()) {
            Earlier::Held(bytes) => text::decode(&bytes),
            Earlier::Absent => "absent".into(),
            Earlier::Unknown => "unknown".into(),
        }
    }

    #[test]
    fn the_earlier_content_is_the_last_that_the_agent_did_not_write() {
        let project = Project::new("");
        assert_eq!(after(&project, "echo 1 > f", None), "absent");
        assert_eq!(after(&project, "echo 2 > f", None), "absent");
        project.sh("echo installed > f");
        assert!(HandEdit::all(&project.repo())[0].in_effect(&project.env.cwd).is_none());
        assert_eq!(after(&project, "echo 3 > f", None), "installed\n");
        assert_eq!(after(&project, "echo 4 > f", None), "installed\n");
    }

    #[test]
    fn a_secret_is_not_kept_and_yet_comes_back() {
        let project = Project::new("");
        let redactor = Some(&Redactor::default());
        let before = "DB_PASSWORD=zK81mmQp4vTz\nRATE=4\n";
        project.sh(&format!("printf '{before}' > f"));
        assert_eq!(after(&project, "sed s/=4/=3/ f > g; mv g f", redactor), before);
        assert_eq!(project.sh("grep -rl zK81mmQp4vTz .git || true"), "");
        assert_eq!(after(&project, "echo RATE=3 > f", redactor), "unknown");
    }
}
