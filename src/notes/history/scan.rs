//! How much of a history agents wrote, how much of that mattered, and how much was agreed to.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::AddAssign;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::account::{Reader, SessionSource};
use super::marks::{self, Mark, MarkKind, UNNAMED};
use super::timeline;
use crate::agents::Agent;
use crate::base::error::Result;
use crate::gate::Policy;
use crate::git::log::Logged;
use crate::git::{Commit, Oid, Repo};
use crate::record::decision::{Answer, Decision};
use crate::record::{git_ai, trailers};

const LISTED_PATHS: usize = 10;

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Counts {
    pub commits: usize,
    pub agent_commits: usize,
    /// Those of the agents' commits that change a path that a rule names.
    pub consequential: usize,
    /// Those of the consequential ones that record an acceptance or a refusal.
    pub with_decision: usize,
    /// Agents' commits whose changes this clone lacks.
    pub unexamined: usize,
}

#[derive(Debug, Default, Serialize)]
pub struct Scan {
    #[serde(flatten)]
    pub counts: Counts,
    /// A commit counts for each agent that it names, and for each kind of mark that it has.
    pub agents: BTreeMap<String, usize>,
    pub marks: BTreeMap<MarkKind, usize>,
    /// The consequential paths that agents changed most often.
    pub paths: Vec<Touched>,
    pub periods: BTreeMap<String, Counts>,
    pub shallow: bool,
    /// Commits with a note whose content this clone lacks.
    pub unread_notes: usize,
}

#[derive(Debug, Serialize)]
pub struct Touched {
    pub path: String,
    pub commits: usize,
}

/// A commit, which is an agent's if it has any marks.
struct Marked<'a> {
    commit: &'a Commit,
    marks: Vec<Mark>,
}

impl<'a> Marked<'a> {
    fn by_message(Logged { commit, author, .. }: &'a Logged) -> Self {
        Self { commit, marks: marks::on_commit(author, &commit.message) }
    }
}

impl Scan {
    /// Only agents' commits are compared with their parents, and the notes are read while git
    /// compares. That is what keeps this as fast as `git log --name-only`.
    pub fn of(repo: &Repo, log: &[Logged]) -> Result<Self> {
        let mut scan = Self { shallow: repo.is_shallow(), ..Self::default() };
        let mut marked: Vec<_> = log.iter().map(Marked::by_message).collect();
        let by_message = marked.iter().filter(|it| !it.marks.is_empty());
        let comparison = repo.compare(by_message.map(|it| it.commit))?;
        let mut notes = AllNotes::open(repo);
        let mut by_note_alone = Vec::new();
        for Marked { commit, marks } in &mut marked {
            let was_unmarked = marks.is_empty();
            marks.extend(notes.sessions_on(commit));
            if marks.is_empty() {
                marks.extend(notes.git_ai_on(commit));
            }
            if was_unmarked && !marks.is_empty() {
                by_note_alone.push(*commit);
            }
        }
        let mut changes = repo.compare(by_note_alone.into_iter())?.finish()?;
        changes.extend(comparison.finish()?);
        let touched = consequential_paths(&Policy::for_reading(repo)?, changes.values().flatten());
        let revisits = answered_later(log);

        let mut days = BTreeMap::<_, Counts>::new();
        for (Marked { commit, marks }, logged) in marked.iter().zip(log) {
            let paths = changes.get(&commit.id);
            let matters =
                paths.is_some_and(|it| it.iter().any(|path| touched.contains_key(&**path)));
            let is_decided =
                matters && (notes.has_answer(commit) || is_among(commit.id, &revisits));
            let counts = Counts {
                commits: 1,
                agent_commits: usize::from(!marks.is_empty()),
                consequential: usize::from(matters),
                with_decision: usize::from(is_decided),
                unexamined: usize::from(!marks.is_empty() && paths.is_none()),
            };
            scan.counts += counts;
            *days.entry(logged.authored.date()).or_default() += counts;
            scan.count_marks(marks);
        }
        Ok(Self {
            paths: most_touched(touched),
            periods: timeline::periods(&days),
            unread_notes: notes.unread.len(),
            ..scan
        })
    }

    fn count_marks(&mut self, marks: &[Mark]) {
        let mut agents: BTreeSet<_> = marks.iter().map(|mark| mark.agent).collect();
        if agents.len() > 1 {
            agents.remove(UNNAMED);
        }
        for agent in agents {
            *self.agents.entry(agent.to_owned()).or_default() += 1;
        }
        let kinds: BTreeSet<_> = marks.iter().map(|mark| mark.kind).collect();
        for kind in kinds {
            *self.marks.entry(kind).or_default() += 1;
        }
    }
}

/// Every tool's notes. A clone may lack any of them, which must not stop a scan.
struct AllNotes<'a> {
    repo: &'a Repo,
    reader: Option<Reader<'a>>,
    recorded: BTreeSet<Oid>,
    git_ai: BTreeMap<Oid, Oid>,
    unread: BTreeSet<Oid>,
    /// By session.
    agents: HashMap<String, &'static str>,
}

impl<'a> AllNotes<'a> {
    fn open(repo: &'a Repo) -> Self {
        let reader = Reader::open(repo).ok();
        let recorded = reader.as_ref().and_then(|it| it.annotated().ok()).unwrap_or_default();
        let git_ai = repo.notes(git_ai::NOTES).open().and_then(|notes| notes.blobs());
        let git_ai = git_ai.unwrap_or_default();
        Self { repo, reader, recorded, git_ai, unread: BTreeSet::new(), agents: HashMap::new() }
    }

    /// One note is read for each session that trailers name, not one for each of its commits.
    fn sessions_on(&mut self, commit: &Commit) -> Vec<Mark> {
        let mark = |agent| Mark { kind: MarkKind::Record, agent };
        let named = trailers::steps(&commit.message).into_iter();
        let known: Option<Vec<_>> = named.map(|(id, _)| self.agents.get(id).copied()).collect();
        if let Some(agents) = known.filter(|agents| !agents.is_empty()) {
            return agents.into_iter().map(mark).collect();
        }
        let mut marks = Vec::new();
        for part in self.read(commit, Reader::sessions).into_iter().flatten() {
            // A note can hold any text, so only the agents that we know are named.
            let agent = Agent::ALL.map(Agent::name).into_iter().find(|it| *it == part.record.agent);
            let agent = agent.unwrap_or(UNNAMED);
            if part.source != SessionSource::Trailer {
                self.agents.insert(part.id, agent);
            }
            marks.push(mark(agent));
        }
        marks
    }

    fn git_ai_on(&mut self, commit: &Commit) -> Vec<Mark> {
        let Some(&note) = self.git_ai.get(&commit.id) else { return Vec::new() };
        let agents = git_ai::agents_in(self.repo, note);
        if agents.is_none() {
            self.unread.insert(commit.id);
        }
        let known = |name: Option<String>| marks::agent_called(&name?);
        let mark = |name| Mark { kind: MarkKind::GitAi, agent: known(name).unwrap_or(UNNAMED) };
        agents.into_iter().flatten().map(mark).collect()
    }

    fn has_answer(&mut self, commit: &Commit) -> bool {
        has_answer(&Decision::in_message(&commit.message))
            || self.read(commit, Reader::decisions).is_some_and(|it| has_answer(&it))
    }

    fn read<T>(
        &mut self,
        commit: &Commit,
        read: fn(&Reader<'a>, &Commit) -> Result<T>,
    ) -> Option<T> {
        if !self.recorded.contains(&commit.id) {
            return None;
        }
        let found = read(self.reader.as_ref()?, commit).ok();
        if found.is_none() {
            self.unread.insert(commit.id);
        }
        found
    }
}

fn has_answer(decisions: &[Decision]) -> bool {
    decisions.iter().any(|it| matches!(it.answer, Answer::Accepted | Answer::Declined))
}

/// The starts of the ids of commits that a later commit answers for.
fn answered_later(log: &[Logged]) -> BTreeSet<&str> {
    let messages = log.iter().map(|it| it.commit.message.as_str());
    let is_answering =
        |it: &&str| it.contains(trailers::REVISITS) && has_answer(&Decision::in_message(it));
    messages.filter(is_answering).flat_map(trailers::revisited).collect()
}

fn is_among(commit: Oid, starts: &BTreeSet<&str>) -> bool {
    let id = commit.to_string();
    (trailers::SHORTEST_ID..=id.len()).any(|end| starts.contains(&id[..end]))
}

/// How often each path that a rule names was changed. The policy is asked once for each.
fn consequential_paths<'a>(
    policy: &Policy,
    paths: impl Iterator<Item = &'a PathBuf>,
) -> HashMap<&'a Path, usize> {
    let mut counts = HashMap::<_, usize>::new();
    for path in paths {
        *counts.entry(path.as_path()).or_default() += 1;
    }
    counts.retain(|path, _| policy.path_action(path).is_some());
    counts
}

fn most_touched(counts: HashMap<&Path, usize>) -> Vec<Touched> {
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(path, commits)| (std::cmp::Reverse(commits), path));
    let most = counts.into_iter().take(LISTED_PATHS);
    most.map(|(path, commits)| Touched { path: path.to_string_lossy().into(), commits }).collect()
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.commits += other.commits;
        self.agent_commits += other.agent_commits;
        self.consequential += other.consequential;
        self.with_decision += other.with_decision;
        self.unexamined += other.unexamined;
    }
}
