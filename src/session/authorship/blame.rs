//! Who wrote each line of a file: by the records of the commits that brought it, else by what
//! was seen in this checkout, and else by git-ai's notes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde::Serialize;

use super::Tracker;
use super::align::{align, lines, weight};
use super::by_git_ai::ByGitAi;
use super::changer::LineOrigin;
use super::lineage::Lineage;
use super::recorded::{self, Credit};
use crate::base::error::{Context, Error, Result};
use crate::base::text;
use crate::config::Settings;
use crate::git::{Leaf, MAX_TEXT_BYTES, Oid, Place, Repo};
use crate::record::Note;
use crate::record::git_ai::Writer;
use crate::session::{Author, Journal, Ledger, SessionRecord, Turns};

#[derive(Debug, Serialize)]
pub struct Blame {
    pub path: String,
    pub lines: Vec<BlamedLine>,
    pub sessions: Vec<BlamedSession>,
    /// The commits whose note by git-ai could not be read.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub unread_notes: BTreeSet<Oid>,
}

/// Whose word an author is, where it is not ours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum BlameSource {
    GitAi,
}

#[derive(Debug, Serialize)]
pub struct BlamedLine {
    pub line: usize,
    pub author: Author,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<BlameSource>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub intent: Option<String>,
    /// `None` until it is committed.
    pub commit: Option<Oid>,
    pub text: String,
}

/// A session is listed once for each intent that its lines have.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BlamedSession {
    pub id: String,
    pub agent: String,
    pub intent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<BlameSource>,
}

/// Lines of the file, each with its index in an earlier version.
type Wanted = Vec<(usize, usize)>;

impl Blame {
    /// `path` is from the root of the checkout.
    pub fn of_file(repo: &Repo, settings: &Settings, path: &Path) -> Result<Self> {
        let text = read(&repo.work_tree()?.join(path))?;
        let line = |(text, line): (&str, usize)| BlamedLine {
            line,
            author: Author::Unknown,
            source: None,
            session: None,
            intent: None,
            commit: None,
            text: text.to_owned(),
        };
        let mut blame = Self {
            path: path.to_string_lossy().into_owned(),
            lines: text.lines().zip(1..).map(line).collect(),
            sessions: Vec::new(),
            unread_notes: BTreeSet::new(),
        };
        let mut git_ai = ByGitAi::open(repo);
        if let Some(head) = repo.head()? {
            let place = Place { commit: head.id, path: path.to_owned() };
            let committed = content(repo, &place)?.map(|(_, text)| text);
            let sources = align(&lines(&committed), &Vec::from_iter(text.lines()));
            let wanted = sources.into_iter().enumerate().filter_map(|(at, it)| Some((at, it?)));
            let mut pending = BTreeMap::from([(place, wanted.collect())]);
            while let Some((place, wanted)) = pending.pop_first() {
                blame.trace(repo, &place, wanted, &mut pending, &mut git_ai)?;
            }
        }
        blame.add_what_was_seen(repo, settings, path)?;
        blame.fill_in_from(git_ai);
        Ok(blame)
    }

    /// Credits the lines that a commit added. Those that it only reformatted become `pending`.
    fn trace(
        &mut self,
        repo: &Repo,
        place: &Place,
        wanted: Wanted,
        pending: &mut BTreeMap<Place, Wanted>,
        git_ai: &mut ByGitAi,
    ) -> Result<()> {
        let numbers = || wanted.iter().map(|&(_, line)| line);
        let Some((first, last)) = numbers().min().zip(numbers().max()) else { return Ok(()) };
        let arrivals = repo.arrivals(place, first..=last)?;
        let arrivals: BTreeMap<_, _> = arrivals.iter().map(|it| (it.line, it)).collect();
        let mut by_commit = BTreeMap::<_, Wanted>::new();
        for (at, line) in wanted {
            let Some(arrival) = arrivals.get(&line) else { continue };
            let brought = by_commit.entry((&arrival.place, &arrival.previous)).or_default();
            brought.push((at, arrival.line_there));
        }
        for ((place, previous), brought) in by_commit {
            let Some((blob, text)) = content(repo, place)? else { continue };
            let old = match previous {
                Some(previous) => content(repo, previous)?.map(|(_, text)| text),
                None => None,
            };
            let new = Vec::from_iter(text.lines());
            let sources = align(&lines(&old), &new);
            let added: Vec<_> = (0..new.len()).filter(|&it| sources[it].is_none()).collect();
            let note = Note::of_commit(repo, place.commit)?;
            let records: Vec<SessionRecord> = note.bodies().map(|(_, record)| record).collect();
            let credits = recorded::credits(&records, &place.path, blob, &new, &added);
            let mut uncredited = Vec::new();
            for (at, line) in brought {
                self.lines[at].commit = Some(place.commit);
                if let Some(Credit { author, record }) = credit_for(line, &new, &credits) {
                    self.lines[at].author = author;
                    self.name_session(at, &BlamedSession::of_record(record));
                    continue;
                }
                uncredited.push((at, line));
                if let (Some(&Some(source)), Some(previous)) = (sources.get(line), previous) {
                    pending.entry(previous.clone()).or_default().push((at, source));
                }
            }
            if !uncredited.is_empty() {
                git_ai.ask(place, &uncredited);
            }
        }
        Ok(())
    }

    fn add_what_was_seen(&mut self, repo: &Repo, settings: &Settings, path: &Path) -> Result<()> {
        if !Tracker::exists(repo) {
            return Ok(());
        }
        let mut tracker = Tracker::open_for_command(repo, settings)?;
        if tracker.exclusions.cover(path) {
            return Ok(());
        }
        tracker.look_at(&[path.to_owned()])?;
        tracker.save()?;
        let origins = Lineage::load(repo, path).map(|it| it.origins()).unwrap_or_default();
        if origins.len() != self.lines.len() {
            return Ok(());
        }
        let mut sessions = BTreeMap::new();
        for (at, origin) in origins.iter().enumerate() {
            let line = &mut self.lines[at];
            let is_committed_filler = line.commit.is_some() && weight(&line.text) == 0;
            if line.author != Author::Unknown || is_committed_filler {
                continue;
            }
            match origin {
                LineOrigin::Human => line.author = Author::Human,
                LineOrigin::Agent(id) => {
                    line.author = Author::Agent;
                    if !sessions.contains_key(id) {
                        sessions.insert(id, BlamedSession::at_work(repo, id, &self.path)?);
                    }
                    self.name_session(at, &sessions[id]);
                }
                LineOrigin::Earlier | LineOrigin::Unknown => {}
            }
        }
        Ok(())
    }

    fn fill_in_from(&mut self, git_ai: ByGitAi) {
        self.unread_notes = git_ai.unread;
        for (at, (commit, writer)) in git_ai.writers {
            let line = &mut self.lines[at];
            if line.author != Author::Unknown {
                continue;
            }
            let source = Some(BlameSource::GitAi);
            line.source = source;
            line.commit = Some(commit);
            match writer {
                Writer::Person => line.author = Author::Human,
                Writer::Agent { name, session: id } => {
                    line.author = Author::Agent;
                    let agent = name.unwrap_or_else(|| "unnamed".into());
                    self.name_session(at, &BlamedSession { id, agent, intent: None, source });
                }
            }
        }
    }

    fn name_session(&mut self, at: usize, session: &BlamedSession) {
        let line = &mut self.lines[at];
        if line.author == Author::Agent {
            line.session = Some(session.id.clone());
            line.intent.clone_from(&session.intent);
            if self.session_of(&self.lines[at]).is_none() {
                self.sessions.push(session.clone());
            }
        }
    }

    /// The index of a line's session in `sessions`.
    pub fn session_of(&self, line: &BlamedLine) -> Option<usize> {
        let id = line.session.as_ref()?;
        let is_its =
            |it: &BlamedSession| (&it.id, &it.intent, it.source) == (id, &line.intent, line.source);
        self.sessions.iter().position(is_its)
    }
}

impl BlamedSession {
    fn of_record(record: &SessionRecord) -> Self {
        Self {
            id: record.session.clone(),
            agent: record.agent.clone(),
            intent: record.intent.clone(),
            source: None,
        }
    }

    /// For lines that are not committed yet.
    fn at_work(repo: &Repo, id: &str, file: &str) -> Result<Self> {
        let session = Ledger::of(id, repo.env()).read()?;
        let intent = match Journal::open(repo, id)?.stated(repo, &session)? {
            Some((stated, _)) => Some(stated),
            None => Turns::of(&session, repo)?.last_prompt_behind(Path::new(file)).map(Into::into),
        };
        Ok(Self { id: id.to_owned(), agent: session.agent_name().to_owned(), intent, source: None })
    }
}

/// Git's diff and ours can disagree on which of two blank lines is the new one, so a line that says
/// nothing may take a neighbour's credit.
fn credit_for<'a>(
    line: usize,
    text: &[&str],
    credits: &BTreeMap<usize, Credit<'a>>,
) -> Option<Credit<'a>> {
    let own = credits.get(&line);
    let is_filler = text.get(line).is_some_and(|it| weight(it) == 0);
    if own.is_some() || !is_filler {
        return own.copied();
    }
    let above = line.checked_sub(1).and_then(|above| credits.get(&above));
    above.or(credits.get(&(line + 1))).copied()
}

fn content(repo: &Repo, place: &Place) -> Result<Option<(Oid, String)>> {
    let blob = repo.leaf(repo.commit(place.commit)?.tree, &place.path)?.and_then(Leaf::file);
    Ok(blob.and_then(|blob| Some((blob, repo.text_of(blob)?))))
}

fn read(file: &Path) -> Result<String> {
    let refusal =
        |why: &str| Error::new(format!("{} has no lines to show", file.display())).because(why);
    let details = file.metadata().reading(file);
    let details = details.map_err(|error| error.hint("list the files with: git ls-files"))?;
    if !details.is_file() {
        return Err(refusal("it is not a file").hint("name one file: git vow blame FILE"));
    }
    if details.len() > MAX_TEXT_BYTES {
        return Err(refusal(&format!(
            "it is longer than the limit of {} MiB",
            MAX_TEXT_BYTES >> 20
        )));
    }
    let bytes = fs::read(file).reading(file)?;
    if bytes.contains(&0) { Err(refusal("it is binary")) } else { Ok(text::decode(&bytes)) }
}
