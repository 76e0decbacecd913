//! A commit's records: one for each session that ran it or wrote its lines.

use std::collections::BTreeSet;

use crate::base::error::Result;
use crate::config::{Config, Configs};
use crate::findings;
use crate::git::{Commit, Move, Oid, Repo};
use crate::notes::carry::origin;
use crate::record::{Note, Record, Store, trailers};
use crate::session::authorship::{CommitAuthors, Tracker};
use crate::session::{Committer, Journal, Ledger, Session, SessionRecord, Step};

/// Records the commit at `HEAD`, which git has just made. `session` is `None` for a person's.
pub fn record_head(repo: &Repo, configs: &Configs, session: Option<&Session>) -> Result<()> {
    let commit = repo.resolve("HEAD")?;
    let step = match session {
        Some(session) => begun_step(repo, session, commit.tree)?,
        None => None,
    };
    if step.is_none() && repo.is_replaying_commits()? {
        return Ok(());
    }
    let moves = repo.moves_of("HEAD", 2)?;
    if moves.first().is_some_and(|last| last.is_pick()) {
        return Ok(());
    }
    let amended = amended_by(repo, &moves)?;
    let made = NewCommit {
        repo,
        config: configs.of_repo(repo),
        commit: &commit,
        amended: amended.as_ref(),
    };
    match (session, step) {
        (Some(session), Some(step)) => made.record_step(session, &step),
        // `prepare-commit-msg` was killed, or could not write, before it had begun the step.
        (Some(session), None) => made.record_as_new_step(session),
        (None, _) => made.record(RunBy::Person),
    }
}

/// Records the commit that a command has just made, if its `post-commit` failed or was killed.
pub fn catch_up(repo: &Repo, configs: &Configs, session: &Session) -> Result<()> {
    let head = repo.head()?;
    let log = Journal::open(repo, &session.id)?;
    let Some(head) = head else { return Ok(()) };
    let Some(step) = log.pending(head.tree) else { return Ok(()) };
    let note = Note::of_commit(repo, head.id)?;
    let mut records = note.bodies::<SessionRecord>();
    let is_recorded = records.any(|(_, it)| it.session == session.id && it.step == step.number);
    let is_named = trailers::steps(&head.message).contains(&(&session.id, step.number));
    if is_recorded || !is_named {
        return Ok(());
    }
    record_head(repo, configs, Some(session))
}

/// The step that `prepare-commit-msg` began for a tree, from which its record can be written.
pub fn begun_step(repo: &Repo, session: &Session, tree: Oid) -> Result<Option<Step>> {
    Ok(Journal::open(repo, &session.id)?.pending(tree).cloned())
}

/// Whether a hook has seen this very commit, as this session's or as anyone else's.
pub fn is_recorded(repo: &Repo, session: &Session, commit: Oid) -> Result<bool> {
    if Journal::open(repo, &session.id)?.step_of(commit).is_some() {
        return Ok(true);
    }
    let note = Note::of_commit(repo, commit)?;
    Ok(note.bodies::<SessionRecord>().any(|(record, _)| record.commit == Some(commit)))
}

/// The session's step that a commit is, by its note. That follows a rebase, as the journal does not.
pub fn noted_step(repo: &Repo, session: &Session, commit: Oid) -> Result<Option<u32>> {
    let note = Note::of_commit(repo, commit)?;
    let own = note.bodies::<SessionRecord>().rfind(|(_, record)| record.session == session.id);
    Ok(own.map(|(_, record)| record.step).filter(|&step| step > 0))
}

/// The commit that the first of these moves replaced.
pub fn amended_by(repo: &Repo, moves: &[Move]) -> Result<Option<Commit>> {
    match moves {
        [last, before, ..] if last.is_amend() => repo.find_commit(before.to),
        _ => Ok(None),
    }
}

/// A commit that has just been made.
pub struct NewCommit<'a> {
    pub repo: &'a Repo,
    pub config: &'a Config,
    pub commit: &'a Commit,
    pub amended: Option<&'a Commit>,
}

#[derive(Clone, Copy)]
pub enum RunBy<'a> {
    Session(&'a Session, &'a Step),
    Person,
    Unknown,
}

impl<'a> RunBy<'a> {
    fn session(self) -> Option<&'a Session> {
        match self {
            Self::Session(session, _) => Some(session),
            Self::Person | Self::Unknown => None,
        }
    }
}

impl NewCommit<'_> {
    /// For a session's commit for which `prepare-commit-msg` began no step. It has no trailers.
    pub fn record_as_new_step(&self, session: &Session) -> Result<()> {
        let log = Journal::open(self.repo, &session.id)?;
        if log.step_of(self.commit.id).is_some() {
            return Ok(());
        }
        let mut number = self.amended.and_then(|amended| log.step_of(amended.id));
        if number.is_none()
            && let Some(amended) = self.amended
        {
            number = noted_step(self.repo, session, amended.id)?;
        }
        let step = Journal::begin_made(self.repo, session, self.commit, number)?;
        self.record_step(session, &step)
    }

    fn record_step(&self, session: &Session, step: &Step) -> Result<()> {
        self.record(RunBy::Session(session, step))?;
        Journal::complete(self.repo, &session.id, step, self.commit.id)
    }

    pub fn record(&self, by: RunBy) -> Result<()> {
        let Self { repo, config, commit, amended } = *self;
        findings::note_commit(Store { repo, redactor: config.lenient_redactor()? }, commit)?;
        let is_reworded = amended.is_some_and(|it| it.tree == commit.tree);
        if is_reworded && by.session().is_none() {
            return Ok(());
        }
        let note = match amended {
            Some(amended) => Note::of_commit(repo, amended.id)?,
            None => Note::default(),
        };
        let (earlier_ids, earlier): (Vec<_>, Vec<SessionRecord>) =
            note.bodies().map(|(record, body)| (record.id.clone(), body)).unzip();
        // Who ran the commit is worth recording even if who wrote it cannot be told.
        let authors = self.authors(by, &earlier);

        let mut sessions = BTreeSet::from_iter(by.session().map(|it| it.id.as_str()));
        if !is_reworded && let Ok(authors) = &authors {
            sessions.extend(authors.sessions());
            sessions.extend(earlier.iter().map(|it| it.session.as_str()));
        }
        let has_new_work = !is_reworded && !sessions.is_empty() && commit.parents.len() < 2;
        for session in sessions {
            let mut record = self.part_of(session, by, &earlier)?;
            record.attribution = authors.as_ref().ok().map(|it| it.attribution(session));
            let mut replaced = Vec::new();
            for (id, old) in earlier_ids.iter().zip(&earlier) {
                if old.session == session && (old.step == 0 || old.step == record.step) {
                    replaced.push(id.clone());
                }
            }
            Store { repo, redactor: config.redactor()? }
                .add_to_commit(commit, &record, replaced)?;
        }
        if has_new_work {
            findings::note_hand_edits(Store { repo, redactor: config.redactor()? }, commit)?;
        }
        authors.map(drop)
    }

    fn authors(&self, by: RunBy, earlier: &[SessionRecord]) -> Result<CommitAuthors> {
        let mut tracker = Tracker::open(self.repo, &self.config.settings)?;
        if let Some(session) = by.session() {
            tracker.confirm_commands(session);
        }
        let mut authors = CommitAuthors::of(&mut tracker, self.commit, earlier)?;
        tracker.save()?;
        drop(tracker);
        if self.amended.is_none() && !authors.sessions().is_empty() {
            let coming = origin::coming_to(self.repo, self.commit)?;
            let coming: Vec<SessionRecord> = coming.iter().filter_map(Record::body).collect();
            authors.leave_to(self.repo, &coming);
        }
        Ok(authors)
    }

    fn part_of(
        &self,
        session: &str,
        by: RunBy,
        earlier: &[SessionRecord],
    ) -> Result<SessionRecord> {
        let Self { repo, config, commit, .. } = *self;
        let committed_by = match by {
            RunBy::Session(own, step) if own.id == session => {
                return SessionRecord::new(repo, config, own, Some(step.number), commit);
            }
            RunBy::Session(..) => Committer::OtherAgent,
            RunBy::Person => Committer::Person,
            RunBy::Unknown => Committer::Unknown,
        };
        let author = Ledger::of(session, repo.env()).read()?;
        let fresh = SessionRecord::new(repo, config, &author, None, commit)?;
        Ok(match earlier.iter().rfind(|it| it.session == session) {
            Some(amended) => SessionRecord { files: fresh.files, ..amended.clone() },
            None => SessionRecord { committed_by, ..fresh },
        })
    }
}
