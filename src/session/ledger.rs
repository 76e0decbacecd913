//! A session's events, kept outside any repository: one session can reach several, and the gate
//! then has none to open.
//!
//! An event that the data folder cannot take goes to a spare ledger in the repository at hand, so
//! that the session's commits there are still known to be its own.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use time::OffsetDateTime;

use super::{Dated, LedgerEntry, Session};
use crate::base::env::{self, Env};
use crate::base::error::{Context, Error, Result};
use crate::base::{files, state, text};
use crate::git::Repo;
use crate::git::tracked::Checkout;

/// How much of a ledger is read again before what it adds up to is saved.
const CHECKPOINT_BYTES: usize = 16 << 10;
/// How long a ledger outlives its last event.
pub const LIFETIME: Duration = Duration::from_secs(90 * 24 * 60 * 60);

/// What the first `length` bytes of a ledger add up to.
#[derive(Default, Serialize, Deserialize)]
struct Checkpoint {
    length: u64,
    session: Session,
}

pub struct Ledger {
    id: String,
    path: PathBuf,
    /// A folder of the repository that holds the spare.
    near: PathBuf,
    /// Why this process has had to write to the spare.
    trouble: OnceLock<Error>,
}

impl Ledger {
    pub fn of(session: &str, env: &Env) -> Self {
        let path = state::LEDGERS.path(env).join(text::digest(session) + ".jsonl");
        Self { id: session.to_owned(), path, near: env.cwd.clone(), trouble: OnceLock::new() }
    }

    /// For an agent's hook, which need not start in the folder that its event is about.
    pub fn near(self, folder: &Path) -> Self {
        Self { near: folder.to_owned(), ..self }
    }

    /// Every session on this machine that can be read, the last active first.
    pub fn sessions(env: &Env) -> impl Iterator<Item = (Self, Session)> + use<> {
        Self::active_since(env, None).flatten()
    }

    /// The same, with an error for each that cannot be read. Older ones are not opened.
    pub fn active_since(
        env: &Env,
        time: Option<OffsetDateTime>,
    ) -> impl Iterator<Item = Result<(Self, Session)>> + use<> {
        let is_recent = move |ledger: &Self| {
            let written = ledger.path.metadata().and_then(|it| it.modified()).ok();
            written.is_none_or(|it| Some(it.into()) >= time) || ledger.spare_in_use().is_some()
        };
        Self::all(env).into_iter().filter(is_recent).map(|ledger| {
            let session = ledger.read()?;
            Ok((Self { id: session.id.clone(), ..ledger }, session))
        })
    }

    /// Of every session on this machine. A ledger's first event usually tells it.
    pub(super) fn ids(env: &Env) -> impl Iterator<Item = String> + use<> {
        Self::all(env).into_iter().filter_map(|ledger| {
            let file = files::open(&ledger.path).ok().flatten();
            let events = file.map(|it| serde_json::Deserializer::from_reader(BufReader::new(it)));
            match events.and_then(|it| it.into_iter().next()) {
                Some(Ok(LedgerEntry::Start { session, .. })) => Some(session),
                _ => Some(ledger.read().ok()?.id),
            }
        })
    }

    /// Why `sessions` leaves some out.
    pub fn unreadable(env: &Env) -> Vec<Error> {
        Self::all(env).iter().filter_map(|ledger| ledger.read().err()).collect()
    }

    fn all(env: &Env) -> Vec<Self> {
        let mut paths = files::children(&state::LEDGERS.path(env));
        paths.extend(spare_folder(&env.cwd).iter().flat_map(|it| files::children(it)));
        paths.retain(|path| path.extension().is_some_and(|it| it == "jsonl"));
        paths.sort_by_cached_key(|path| path.metadata().and_then(|it| it.modified()).ok());
        let mut seen = BTreeSet::new();
        let names = paths.iter().rev().map(|path| files::name(path)).filter(|it| seen.insert(*it));
        // The file's name stands in for the id until the ledger's first event tells it.
        let ledger = |name: &str| Self {
            id: name.trim_end_matches(".jsonl").to_owned(),
            path: state::LEDGERS.path(env).join(name),
            near: env.cwd.clone(),
            trouble: OnceLock::new(),
        };
        names.map(ledger).collect()
    }

    /// The session last active among those that worked in `repo`.
    pub fn latest_in(repo: &Repo) -> Option<Session> {
        Self::sessions(repo.env()).map(|(_, session)| session).find(|it| it.worked_in(repo))
    }

    /// Removes the ledgers whose time is up, and the files beside them.
    pub fn expire(env: &Env) {
        let has_expired = |path: &Path| files::is_older(path, LIFETIME);
        if let Some(spare) = spare_folder(&env.cwd) {
            files::remove_older(&spare, LIFETIME);
        }
        let paths = files::children(&state::LEDGERS.path(env));
        for path in paths.iter().filter(|path| has_expired(path)) {
            let ledger = path.with_extension("jsonl");
            if has_expired(&ledger) || !ledger.exists() {
                let _ = fs::remove_file(path);
            }
        }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn exists(&self) -> bool {
        self.path.metadata().is_ok_and(|it| it.len() > 0) || self.spare_in_use().is_some()
    }

    pub fn append(&self, entry: &LedgerEntry) -> Result<()> {
        if matches!(entry, LedgerEntry::Prompt { .. }) {
            // There is none unless the last turn wrote something.
            let _ = fs::remove_file(self.beside("based"));
        }
        let dated = Dated { at: Some(env::now()), entry };
        let Err(error) = files::append_json_line(&self.path, &dated) else { return Ok(()) };
        match self.spare() {
            Some(spare) if files::append_json_line(&spare, &dated).is_ok() => {
                self.trouble.get_or_init(|| error);
                Ok(())
            }
            _ => Err(error),
        }
    }

    /// For the person, if an event has just gone to the spare.
    pub fn warning(&self) -> Option<String> {
        let error = self.trouble.get()?;
        Some(format!("{error}. Until it can, this session is kept in the repository's git folder."))
    }

    /// Keeps an event of another module's: a variant of an enum that is tagged by `event`.
    pub fn note(&self, event: &impl Serialize) -> Result<()> {
        files::append_json_line(&self.beside("noted"), event)
    }

    /// The noted events of one type, in order. They are apart from the calls, which are many.
    pub fn noted<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        files::read_json_lines(&self.beside("noted"))
    }

    /// As `note`, for an event that every command has. The gate never reads these.
    pub fn note_of_command(&self, event: &impl Serialize) -> Result<()> {
        files::append_json_line(&self.beside("commands"), event)
    }

    pub fn noted_of_commands<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        files::read_json_lines(&self.beside("commands"))
    }

    /// The whole ledger. Hooks use `read`, whose cost does not grow with it.
    pub fn entries(&self) -> Result<impl Iterator<Item = Dated<LedgerEntry>> + use<>> {
        let mut entries: Vec<Dated<LedgerEntry>> = files::read_json_lines(&self.path)?;
        if let Some(spare) = self.spare_in_use() {
            entries.extend(files::read_json_lines(&spare)?);
            entries.sort_by_key(|it| it.at);
        }
        Ok(entries.into_iter())
    }

    pub fn read(&self) -> Result<Session> {
        let mut session = Session::default();
        if self.spare_in_use().is_some() {
            for entry in self.entries()? {
                session.apply(entry);
            }
        } else {
            session = self.read_from_checkpoint()?;
        }
        if session.id.is_empty() {
            session.id.clone_from(&self.id);
        }
        Ok(session)
    }

    /// Whether a turn has begun, and has yet to note the tree that it found in a checkout. Every
    /// edit asks, so a no is kept until the next prompt.
    pub fn lacks_base_in(&self, checkout: &Path) -> Result<bool> {
        let kept = self.beside("based");
        let based: Vec<PathBuf> = files::json_if_readable(&kept).unwrap_or_default();
        if based.iter().any(|it| it == checkout) {
            return Ok(false);
        }
        let session = self.read()?;
        // Without it, the next edit only reads the session again.
        let _ = files::save_json(&kept, &Vec::from_iter(session.bases.keys()));
        Ok(session.intents.len() > 0 && !session.bases.contains_key(checkout))
    }

    fn read_from_checkpoint(&self) -> Result<Session> {
        let saved = files::json_if_readable(&self.beside("sum"));
        let length = self.path.metadata().map_or(0, |it| it.len());
        let mut sum: Checkpoint =
            saved.filter(|it: &Checkpoint| it.length <= length).unwrap_or_default();
        let rest = self.bytes_from(sum.length)?;
        if sum.length == 0 {
            // Later events would hide that all before them was lost.
            let first = rest.split(|&byte| byte == b'\n').find(|line| !line.is_empty());
            files::parse_json_lines::<IgnoredAny>(first.unwrap_or_default(), &self.path)?;
        }
        // The last line may still be on its way, so no checkpoint covers it.
        let (whole, last) = rest.split_at(memchr::memrchr(b'\n', &rest).unwrap_or(0));
        apply(&mut sum.session, whole);
        if whole.len() > CHECKPOINT_BYTES {
            sum.length += whole.len() as u64;
            // A git hook inside an agent's sandbox cannot write here, and need not.
            let _ = files::save_json(&self.beside("sum"), &sum);
        }
        apply(&mut sum.session, last);
        Ok(sum.session)
    }

    pub(super) fn beside(&self, extension: &str) -> PathBuf {
        self.path.with_extension(extension)
    }

    pub(super) fn spare_folder(&self) -> Option<PathBuf> {
        spare_folder(&self.near)
    }

    fn spare(&self) -> Option<PathBuf> {
        Some(self.spare_folder()?.join(self.path.file_name()?))
    }

    fn spare_in_use(&self) -> Option<PathBuf> {
        self.spare().filter(|path| path.exists())
    }

    fn bytes_from(&self, offset: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if let Some(mut file) = files::open(&self.path)? {
            file.seek(SeekFrom::Start(offset))
                .and_then(|_| file.read_to_end(&mut bytes))
                .reading(&self.path)?;
        }
        Ok(bytes)
    }
}

fn apply(session: &mut Session, lines: &[u8]) {
    for line in text::decode(lines).lines() {
        if let Ok(entry) = serde_json::from_str(line) {
            session.apply(entry);
        }
    }
}

/// For what the data folder cannot take, in the repository that holds `folder`.
pub(super) fn spare_folder(folder: &Path) -> Option<PathBuf> {
    Some(state::SPARE_LEDGERS.under(&Checkout::around(folder)?.common_dir()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::git::Oid;
    use crate::session::Call;
    use crate::testing::Project;

    #[test]
    fn a_long_ledger_is_read_from_its_checkpoint() {
        let project = Project::new("");
        let ledger = Ledger::of("s", &project.env);
        let call = LedgerEntry::Call(Call { tool: "Read".into(), ..Call::default() });
        for _ in 0..500 {
            ledger.append(&call).unwrap();
        }
        assert_eq!(ledger.read().unwrap().tools["Read"], 500);

        // What the checkpoint covers is never read again.
        let text = fs::read_to_string(&ledger.path).unwrap();
        fs::write(&ledger.path, text.replacen("Read", "Lost", 400)).unwrap();
        ledger.append(&call).unwrap();
        assert_eq!(ledger.read().unwrap().tools["Read"], 501);
    }

    #[test]
    fn each_turn_needs_its_own_base() {
        let project = Project::new("");
        let (ledger, here) = (Ledger::of("s", &project.env), &project.env.cwd);
        assert!(!ledger.lacks_base_in(here).unwrap());
        for _ in 0..2 {
            ledger.append(&LedgerEntry::Prompt { intent: None }).unwrap();
            assert!(ledger.lacks_base_in(here).unwrap());
            ledger.append(&LedgerEntry::Base { checkout: here.clone(), tree: Oid::NULL }).unwrap();
            assert!(!ledger.lacks_base_in(here).unwrap());
            assert!(ledger.lacks_base_in(Path::new("/elsewhere")).unwrap());
        }
    }

    #[test]
    fn a_ledger_as_the_releases_wrote_it_opens() {
        let project = Project::new("");
        let ledger = Ledger::of("s", &project.env);
        let cwd = project.env.cwd.display();
        let lines = format!(
            r#"{{"at":"2026-01-01T00:00:00Z","event":"start","session":"s","agent":"claude","cwd":"/","transcript":null}}
            {{"at":"2026-01-01T00:00:01Z","event":"call","id":"1","tool":"Edit","folders":[],"edited":["{cwd}/f"],"commits_in":null}}
            {{"at":"2026-01-01T00:00:02Z","event":"call","id":"2","tool":"Bash","folders":["/"],"edited":[],"commits_in":null}}"#
        );
        files::replace(&ledger.path, lines.as_bytes()).unwrap();
        let session = ledger.read().unwrap();
        assert_eq!((session.id.as_str(), session.tools.len()), ("s", 2));
        assert!(session.worked_in(&project.repo()));
    }
}
