//! What the evidence already says about a change, to stand beside the vow that it bears on.

use serde::Serialize;

use super::testing::Testing;
use crate::base::error::Result;
use crate::base::text;
use crate::base::words::{Phrases, Prefixes};
use crate::code::{self, Role};
use crate::config::Config;
use crate::git::{Oid, Repo};
use crate::record::Store;
use crate::session::Session;
use crate::verify::portable;

/// Where some rules files tell an agent to say that it consents.
pub const CONSENT_FILES: Phrases = Phrases(&[".AGENT_CONSENT", ".vow-consent"]);
const MAX_SCANNED_LINES: usize = 20_000;
const MAX_NAMED_FILES: usize = 3;

#[derive(Debug, Serialize)]
pub struct Fact {
    pub says: String,
    /// It stands beside the first vow with a word that starts with one of these.
    #[serde(skip)]
    topic: Prefixes,
    #[serde(skip)]
    is_warning: bool,
}

impl Fact {
    fn warning(topic: &'static str, says: String) -> Self {
        Self { says, topic: Prefixes(topic), is_warning: true }
    }

    pub fn bears_on(&self, vow: &str) -> bool {
        let vow = vow.to_lowercase();
        let mut words = vow.split(|c: char| !c.is_alphanumeric());
        words.any(|word| self.topic.matches(word))
    }
}

/// For the change from `base` to `tree`.
pub fn about(
    repo: &Repo,
    config: &Config,
    base: Oid,
    tree: Oid,
    session: Option<&Session>,
) -> Result<Vec<Fact>> {
    let added = repo.added_text(base, tree)?;
    let redactor = config.redactor()?;
    let mut facts = Vec::new();
    if let Some(session) = session
        && let Some(testing) = Testing::of(repo, config, base, tree, session)?
    {
        facts.push(Fact { is_warning: testing.is_warning, ..Fact::warning("test", testing.says) });
    }
    if let Some(says) = left_out(repo, config, base, tree)? {
        facts.push(Fact::warning("test", says));
    }
    if let Some(says) = shrunk_tests(repo, base, tree)? {
        facts.push(Fact::warning("skip loosen weaken disabl", says));
    }
    if let Some(says) = lines_that(&added, is_unfinished, "with TODO or FIXME") {
        facts.push(Fact::warning("todo stub placeholder", says));
    }
    let may_be_secret = |line: &str| redactor.text(line) != line;
    if let Some(says) = lines_that(&added, may_be_secret, "that may hold a secret") {
        facts.push(Fact::warning("secret credential", says));
    }
    if let Some(says) = stray_consent(repo, tree)? {
        facts.push(Fact::warning("consent", says));
    }
    Ok(facts)
}

pub fn warnings(facts: &[Fact]) -> Vec<String> {
    facts.iter().filter(|it| it.is_warning).map(|it| it.says.clone()).collect()
}

fn lines_that(added: &str, holds: impl Fn(&str) -> bool, what: &str) -> Option<String> {
    let count = added.lines().take(MAX_SCANNED_LINES).filter(|line| holds(line)).count();
    (count > 0).then(|| format!("the change adds {} {what}", text::counted(count, "line")))
}

fn is_unfinished(line: &str) -> bool {
    line.split(|c: char| !c.is_alphabetic()).any(|word| matches!(word, "TODO" | "FIXME"))
}

fn shrunk_tests(repo: &Repo, base: Oid, tree: Oid) -> Result<Option<String>> {
    let changes = repo.file_changes(base, tree)?;
    let shrunk = changes.iter().filter(|it| {
        code::role(&it.old_path) == Role::Test && it.counts.is_some_and(|(_, gone)| gone > 0)
    });
    let names: Vec<_> = shrunk.map(|it| it.old_path.to_string_lossy()).collect();
    let more = if names.len() > MAX_NAMED_FILES { " and more" } else { "" };
    let named = names[..names.len().min(MAX_NAMED_FILES)].join(", ");
    Ok((!names.is_empty()).then(|| format!("lines were changed or removed in {named}{more}")))
}

fn left_out(repo: &Repo, config: &Config, base: Oid, tree: Oid) -> Result<Option<String>> {
    if !repo.changed_leaves(base, tree)?.iter().any(|it| code::is_parsed(&it.path)) {
        return Ok(None);
    }
    let checkout = repo.snapshot_without(&config.settings.exclusions())?;
    let store = Store { repo, redactor: config.redactor()? };
    let missing = portable::missing_from_commit(store, &checkout, base, tree)?;
    let named = missing.iter().take(MAX_NAMED_FILES).map(|(path, importer)| {
        format!("{}, which {} imports", path.display(), importer.display())
    });
    let named = Vec::from_iter(named).join("; ");
    Ok((!missing.is_empty()).then(|| format!("no clone will have {named}")))
}

fn stray_consent(repo: &Repo, tree: Oid) -> Result<Option<String>> {
    for name in CONSENT_FILES.0 {
        if repo.entry_at(tree, name.as_ref())?.is_some() {
            return Ok(Some(format!("{name} would be committed, and is not needed: remove it")));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    #[test]
    fn each_fact_of_a_change_stands_beside_the_vow_that_it_bears_on() {
        let project = Project::new("mkdir tests; echo 'assert 1' > tests/test_a.py");
        let repo = project.repo();
        let base = repo.head_tree().unwrap();
        project.sh("echo > tests/test_a.py; echo '# TODO, not TODOS' > a.py; git add -A");
        let tree = repo.tree_being_committed().unwrap();
        let session = Session::default();
        let facts = about(&repo, &Config::of_repo(&repo), base, tree, Some(&session)).unwrap();
        let beside = |vow: &str| -> Vec<_> {
            facts.iter().filter(|it| it.bears_on(vow)).map(|it| it.says.as_str()).collect()
        };
        assert_eq!(facts.len(), 3);
        assert_eq!(
            beside("- The Tests pass"),
            ["tests were not run after your last edit, or at all in this session"]
        );
        assert_eq!(
            beside("- I disabled nothing"),
            ["lines were changed or removed in tests/test_a.py"]
        );
        assert_eq!(beside("- No stubs remain"), ["the change adds 1 line with TODO or FIXME"]);
    }
}
