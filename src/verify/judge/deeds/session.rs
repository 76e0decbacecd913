//! What the session behind a message is known to have done.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::base::error::Result;
use crate::base::paths;
use crate::base::words::Words;
use crate::git::{Oid, Repo};
use crate::session::{Call, Journal, Ledger, LedgerEntry, Session};
use crate::verify::Question;
use crate::verify::claims::words;
use crate::verify::footprint::Footprints;

const ASKS_FOR_WORK: Words = Words(
    "fix implement add create write make change update edit modify remove delete rename move \
    refactor replace document commit push ship build finish apply handle support resolve work do",
);
/// A prompt that starts so asks for words, whatever else it holds.
const ASKS_FOR_WORDS: Words = Words(
    "what which who why when where how did does is are was were have has summarize summarise \
    explain describe list show tell remind recap review draft",
);
const WORDS_TO_WRITE: Words = Words("summary summarize summarise recap description standup report");

/// All empty for a message that is no session's.
#[derive(Default)]
pub struct Doings {
    pub session: Option<Session>,
    /// From tree to tree: each of its turns in this checkout, and each of its commits.
    pub changes: Vec<(Oid, Oid)>,
    /// Absolute. The files that it wrote anywhere, whether or not that lasted.
    pub written: BTreeSet<PathBuf>,
    pub commits: Vec<Oid>,
    /// Those of the latest turn.
    pub new_commits: Vec<Oid>,
    /// Whether the latest turn found another commit checked out.
    pub has_moved_head: bool,
    /// Whether it did more than read and run the tests, and so may have changed its surroundings.
    pub has_run_commands: bool,
    pub has_other_checkouts: bool,
    /// Whether the latest turn may have changed one of those.
    pub has_worked_elsewhere: bool,
    pub was_asked_to_commit: bool,
    /// The turn changed nothing, and was not asked to.
    pub is_chat: bool,
}

impl Doings {
    pub fn of(repo: &Repo, question: &Question) -> Result<Self> {
        let (Some(id), None) = (&question.session, question.message_of) else {
            return Ok(Self::default());
        };
        let root = repo.work_tree()?;
        let ledger = Ledger::of(id, repo.env()).near(root);
        let session = ledger.read()?;
        let footprints = Footprints::read(&ledger)?;
        let mut doings = Self::default();
        let mut trees = Vec::new();
        let mut prompt = String::new();
        for dated in ledger.entries()? {
            match dated.entry {
                LedgerEntry::Prompt { intent } => {
                    // A bare "go on" has no intent of its own.
                    prompt = intent.unwrap_or(prompt);
                    (doings.has_moved_head, doings.has_worked_elsewhere) = (false, false);
                }
                LedgerEntry::Base { checkout, tree } if checkout == root => trees.push(tree),
                LedgerEntry::Wrote { files } => doings.written.extend(files),
                LedgerEntry::Call(call) => {
                    doings.has_run_commands |=
                        may_write(&call) && !footprints.only_ran_tests(&call.id, root);
                    let places = call.checkouts.keys().chain(&call.folders).chain(&call.edited);
                    let mut roots = places.filter_map(|it| paths::checkout_root(it));
                    doings.has_worked_elsewhere |=
                        !call.only_reads && roots.any(|it| paths::resolve(it) != root);
                    doings.has_moved_head |=
                        call.checkouts.get(root).is_some_and(|head| *head != question.head);
                    doings.written.extend(call.edited.iter().map(|it| paths::resolve(it)));
                }
                _ => {}
            }
        }
        trees.push(question.tree);
        trees.dedup();
        doings.changes = trees.windows(2).map(|pair| (pair[0], pair[1])).collect();
        doings.add_commits(repo, &session)?;
        doings.has_other_checkouts =
            session.checkouts().iter().any(|it| paths::resolve(it) != root);
        doings.was_asked_to_commit = words(&prompt).any(|word| word == "commit");
        doings.is_chat = !question.has_work_of_the_turn() && !asks_for_work(&prompt);
        Ok(Self { session: Some(session), ..doings })
    }

    fn add_commits(&mut self, repo: &Repo, session: &Session) -> Result<()> {
        for step in Journal::open(repo, &session.id)?.committed() {
            let commit = step.commit.map(|id| repo.find_commit(id)).transpose()?.flatten();
            let Some(commit) = commit else { continue };
            self.changes.push((repo.parent_tree(&commit)?, commit.tree));
            self.commits.push(commit.id);
            if step.turns == session.intents.len() {
                self.new_commits.push(commit.id);
            }
        }
        Ok(())
    }
}

/// A shell command or an MCP call.
fn may_write(call: &Call) -> bool {
    let is_command = !call.folders.is_empty() || !call.checkouts.is_empty();
    is_command && !call.only_reads && call.edited.is_empty()
}

fn asks_for_work(prompt: &str) -> bool {
    let words: Vec<_> = words(prompt).filter(|word| !word.is_empty()).collect();
    let has = |list: Words| words.iter().any(|word| list.contains(word));
    let mut opening =
        words.iter().skip_while(|it| Words("please can could you and so").contains(it));
    let is_question = opening.next().is_some_and(|word| ASKS_FOR_WORDS.contains(word))
        || words.starts_with(&["do".into(), "you".into()]);
    has(ASKS_FOR_WORK) && !has(WORDS_TO_WRITE) && !is_question
}
