//! What a `decide` or a `revisit` is about.

use super::item::Item;
use super::request::{Decide, FindingChoice, Mention, Revisit};
use super::store::CardStore;
use crate::base::error::{Error, Result};
use crate::config::Configs;
use crate::findings::{self, Located, Search};
use crate::git::{Commit, Repo};
use crate::record::decision::{self, Answer, Decision, FindingId, Via};
use crate::record::{Note, Store};

const SEARCHED_COMMITS: usize = 3000;

/// One question can be both on the card and on the work. It is then answered in both.
pub(super) enum Subject {
    Card(Box<Item>),
    Work(Box<Located>),
    Commit(Commit, Box<Decision>),
}

impl Subject {
    /// The decision that an answer is made from.
    pub fn unanswered(&self) -> Decision {
        match self {
            Self::Card(item) => item.unanswered(),
            Self::Work(located) => located.standing.finding.unanswered(),
            Self::Commit(_, decision) => (**decision).clone(),
        }
    }

    pub fn answer_so_far(&self) -> Option<&Decision> {
        match self {
            Self::Card(item) => item.decision.as_ref(),
            Self::Work(located) => located.answer_so_far(),
            Self::Commit(_, decision) => Some(&**decision).filter(|it| !it.is_open()),
        }
    }

    pub fn question(&self) -> String {
        match self {
            Self::Card(item) => item.question(),
            _ => self.unanswered().question(),
        }
    }

    /// As a dialog shows it.
    pub fn line(&self) -> String {
        let mut parts = match self {
            Self::Card(item) => {
                [&[item.text.clone(), item.reason.clone()], &item.evidence[..]].concat()
            }
            Self::Work(located) => {
                let finding = &located.standing.finding;
                let mut parts =
                    vec![format!("{} {}", finding.id, finding.name), finding.why.clone()];
                parts.extend(located.elsewhere.iter().map(|branch| format!("on {branch}")));
                parts
            }
            Self::Commit(commit, decision) => {
                return format!("{} in {}", decision.finding, commit.id.short());
            }
        };
        parts.extend(self.answer_so_far().map(|old| format!("so far {old}")));
        parts.join("; ")
    }

    pub fn is_refused_command(&self) -> bool {
        matches!(self, Self::Card(item) if item.is_waiting())
    }
}

/// What the checkout in which the command runs has.
#[derive(Default)]
struct Here {
    findings: Vec<Located>,
    commands: Vec<(Commit, Decision)>,
}

impl Here {
    fn of(store: &CardStore) -> Result<Self> {
        if store.repo.is_none() { Ok(Self::default()) } else { store.search(Self::found_by) }
    }

    fn found_by(search: Search) -> Result<Self> {
        let work = search.checkout()?;
        let mut here = Self::default();
        for standing in search.shown_in(&work)? {
            here.findings.push(work.locate(standing)?);
        }
        for (commit, decision) in work.open_commands() {
            let mut decision = decision.clone();
            decision.mask(work.store.redactor);
            here.commands.push((search.repo.commit(commit)?, decision));
        }
        Ok(here)
    }

    fn subjects(&self, is_wanted: impl Fn(&Located) -> bool) -> Vec<Subject> {
        let wanted = self.findings.iter().filter(|it| is_wanted(it));
        wanted.map(|it| Subject::Work(Box::new(it.clone()))).collect()
    }
}

impl Decide {
    pub(super) fn subjects(&self, store: &CardStore) -> Result<Vec<Subject>> {
        let mentions = match &self.finding {
            FindingChoice::All => return all(self, store),
            FindingChoice::These(mentions) => mentions,
        };
        let mut subjects = Vec::new();
        let mut ids = Vec::new();
        for mention in mentions {
            match mention {
                Mention::Id(id) => ids.push(id),
                Mention::Number(number) => subjects.push(numbered(*number, store)?),
            }
        }
        // A refused command is on no work, and its answer should not wait for the branch to be read.
        if ids.is_empty() && subjects.iter().all(Subject::is_refused_command) {
            return Ok(subjects);
        }
        let here = Here::of(store)?;
        let listed = if ids.is_empty() { Vec::new() } else { store.current()? };
        for id in ids {
            subjects.extend(with_id(id, self, &here, &listed, store)?);
        }
        Ok(with_twins(subjects, &here, listed))
    }
}

fn numbered(number: u32, store: &CardStore) -> Result<Subject> {
    let item = store.numbered()?.into_iter().find(|it| it.number == Some(number));
    let item = item.ok_or_else(|| nothing_to_answer(format!("there is no finding {number}")))?;
    Ok(Subject::Card(Box::new(item)))
}

fn all(decide: &Decide, store: &CardStore) -> Result<Vec<Subject>> {
    if decide.branch.is_some() {
        return Err(Error::new("--branch goes only with ids")
            .hint("to answer all of a branch's findings, check it out"));
    }
    let listed = store.numbered()?;
    let here = Here::of(store)?;
    let mut all: Vec<_> = listed.iter().map(|it| Subject::Card(Box::new(it.clone()))).collect();
    // Of a file on the card, `all` means the content that the card showed.
    let is_listed = |id: &FindingId| listed.iter().any(|it| it.unanswered().id() == *id);
    all.extend(here.subjects(|it| it.standing.is_open() && !is_listed(&it.standing.finding.id)));
    let commands = here.commands.iter().cloned();
    all.extend(commands.map(|(commit, decision)| Subject::Commit(commit, Box::new(decision))));

    prefer(&mut all, |it| !it.answer_so_far().is_some_and(Decision::is_firm));
    // A yes to a commit's card is no yes to a command that was refused earlier.
    prefer(&mut all, |it| !it.is_refused_command());
    prefer(&mut all, |it| it.answer_so_far().is_none_or(|it| it.answer == decide.reply.answer()));
    if all.is_empty() {
        return Err(nothing_to_answer("no finding is waiting for an answer".into()));
    }
    Ok(with_twins(all, &here, listed))
}

/// The nearest place that has it counts: this checkout, another branch, then the history.
fn with_id(
    id: &FindingId,
    decide: &Decide,
    here: &Here,
    listed: &[Item],
    store: &CardStore,
) -> Result<Vec<Subject>> {
    let repo = store.checkout()?;
    let branch = decide.branch.as_deref();
    let is_here = branch.is_none() || branch == repo.checked_out_branch()?.as_deref();
    let mut found = Vec::new();
    if is_here {
        found = here.subjects(|it| it.standing.finding.id == *id);
    }
    if is_here && found.is_empty() {
        // A command has no id: two that differ only in what they work on have one name.
        let items = listed.iter().filter(|it| !it.is_waiting() && it.unanswered().id() == *id);
        found.extend(items.map(|it| Subject::Card(Box::new(it.clone()))));
    }
    let search = Search { repo, configs: store.configs };
    let on_work = |located| Subject::Work(Box::new(located));
    if found.is_empty() {
        found.extend(search.elsewhere(id, branch)?.into_iter().map(on_work));
    }
    if found.is_empty() {
        found = left_in_history(id, branch, store.records()?)?;
    }
    if found.is_empty() {
        found.extend(search.unrecorded(id, branch)?.into_iter().map(on_work));
    }
    if found.is_empty() {
        found.extend(search.landed(id, branch)?.map(on_work));
    }
    if found.is_empty() && decide.unseen {
        found.extend(search.unseen(id, branch)?.map(on_work));
    }
    if found.is_empty()
        && let Some(progress) = decide.progress
    {
        found.extend(search.replayed(id, branch, progress)?.map(on_work));
    }
    if found.is_empty() {
        return Err(Error::new(format!("no branch here has a finding {id}")).hint(
            "`git vow decisions` lists this branch's. For one that CI shows, run `git fetch` and \
             name its branch with --branch. For a fork's, first run `git fetch origin refs/pull/N/head \
             && git switch --detach FETCH_HEAD`. If it happens only in CI, add --unseen",
        ));
    }
    Ok(found)
}

/// On each commit that left it open, or that has only an agent's word for its answer.
fn left_in_history(id: &FindingId, branch: Option<&str>, store: Store) -> Result<Vec<Subject>> {
    let repo = store.repo;
    let tip = match branch {
        Some(name) => repo.resolve(name).or_else(|_| repo.resolve(&format!("origin/{name}"))).ok(),
        None => repo.head()?,
    };
    let Some(tip) = tip else { return Ok(Vec::new()) };
    let recent = repo.commits_between(&[tip.id], &[], SEARCHED_COMMITS)?;
    let recent = recent.into_iter().map(|id| repo.commit(id)).collect::<Result<Vec<_>>>()?;
    let mut left = Vec::new();
    for (commit, decision) in decision::standing(store, &recent)? {
        if decision.id() == *id && (decision.is_open() || decision.via == Some(Via::Relayed)) {
            left.push(Subject::Commit(repo.commit(commit)?, Box::new(decision)));
        }
    }
    Ok(left)
}

/// Adds the card's item for each finding of the work, and the work's finding for each item.
fn with_twins(mut subjects: Vec<Subject>, here: &Here, listed: Vec<Item>) -> Vec<Subject> {
    let (mut on_card, mut on_work) = (Vec::new(), Vec::new());
    for subject in &subjects {
        match subject {
            Subject::Card(_) => on_card.push(subject.question()),
            Subject::Work(it) if it.elsewhere.is_none() => on_work.push(subject.question()),
            _ => {}
        }
    }
    let lacks = |have: &[String], others: &[String], question: String| {
        others.contains(&question) && !have.contains(&question)
    };
    let items = listed.into_iter().filter(|it| lacks(&on_card, &on_work, it.question()));
    subjects.extend(items.map(|it| Subject::Card(Box::new(it))));
    subjects.extend(
        here.subjects(|it| lacks(&on_work, &on_card, it.standing.finding.unanswered().question())),
    );
    subjects
}

fn nothing_to_answer(complaint: String) -> Error {
    Error::new(complaint).hint("list the findings with: git vow decisions")
}

impl Revisit {
    pub(super) fn subjects(&self, store: &CardStore) -> Result<Vec<Subject>> {
        let repo = store.checkout()?;
        let commit = repo.resolve(&self.rev)?;
        let name = commit.id.short();
        let note = Note::of_commit(repo, commit.id)?;
        let mut all = Decision::of_commit(&commit.message, &note, store.redactor()?);
        let mut noted = findings::noted_on(repo, &commit, &note)?;
        let brought =
            Here::of(store)?.findings.into_iter().filter(|it| it.commit() == Some(commit.id));
        noted.extend(brought.map(|it| it.standing).filter(|it| it.is_open()).map(|it| it.finding));
        let noted = noted.iter().map(|it| it.unanswered());
        for open in unrecorded(&commit, repo, store.configs).into_iter().chain(noted) {
            if !all.iter().any(|it| it.identity() == open.identity()) {
                all.push(open);
            }
        }
        if all.is_empty() {
            return Err(Error::new(format!("{name} has no findings"))
                .hint("list the open ones with: git vow decisions"));
        }
        let mut chosen: Vec<(u32, &Decision)> = (1..).zip(&all).collect();
        if let Some(FindingChoice::These(mentions)) = &self.finding {
            chosen.retain(|(number, decision)| {
                mentions.contains(&Mention::Number(*number))
                    || mentions.contains(&Mention::Id(decision.id()))
            });
        } else {
            chosen.retain(|(_, it)| it.answer != Answer::Observed);
            prefer(&mut chosen, |(_, it)| it.is_open());
        }
        if chosen.is_empty() || (chosen.len() > 1 && self.finding.is_none()) {
            let menu =
                (1..).zip(&all).map(|(number, it)| format!("{number}. {}: {it}", it.finding));
            return Err(Error::new(format!("say which finding of {name} this answers"))
                .because(menu.collect::<Vec<_>>().join("\n"))
                .hint("add: --finding N"));
        }
        let subject =
            |(_, it): (u32, &Decision)| Subject::Commit(commit.clone(), Box::new(it.clone()));
        Ok(chosen.into_iter().map(subject).collect())
    }
}

/// What a card would have shown, for a commit that none stopped. A merge only brings in other
/// commits' findings, and a broken policy must not keep the recorded ones from being answered.
fn unrecorded(commit: &Commit, repo: &Repo, configs: &Configs) -> Vec<Decision> {
    if commit.parents.len() > 1 {
        return Vec::new();
    }
    let base = repo.parent_tree(commit);
    let found = base.and_then(|base| Item::in_change(repo, configs, base, commit.tree));
    let found = found.unwrap_or_default();
    found.iter().filter(|it| it.decision.is_none()).map(Item::unanswered).collect()
}

/// Keeps only the preferred items, unless there are none.
fn prefer<T>(items: &mut Vec<T>, is_preferred: impl Fn(&T) -> bool) {
    if items.iter().any(&is_preferred) {
        items.retain(is_preferred);
    }
}
