//! What the evidence already says about a change, to stand beside the vow that it bears on.

use serde::Serialize;

use super::testing::Testing;
use crate::base::error::Result;
use crate::base::text;
use crate::base::words::{Phrases, Prefixes};
use crate::code::{self, Role};
use crate::config::Config;
use crate::findings::places_of_secrets;
use crate::git::{Oid, Repo};
use crate::record::Store;
use crate::session::Session;
use crate::verify::portable;

/// Where some rules files tell an agent to say that it consents.
pub const CONSENT_FILES: Phrases = Phrases(&[".AGENT_CONSENT", ".vow-consent"]);
const ADDS_A_SECRET: &str = "the change adds what looks like a secret";
const LACKS_AN_IMPORT: &str = "the commit imports a file that it does not hold";
const MAX_SCANNED_LINES: usize = 20_000;
const MAX_NAMED_FILES: usize = 3;

#[derive(Debug, Serialize)]
pub struct Fact {
    pub says: String,
    /// It stands beside the first vow with a word that starts with one of these.
    #[serde(skip)]
    topic: Prefixes,
    /// How the commit's record tells of it, which is published. `None` for good news.
    #[serde(skip)]
    warning: Option<String>,
}

impl Fact {
    fn warning(topic: &'static str, says: String) -> Self {
        Self { warning: Some(says.clone()), says, topic: Prefixes(topic) }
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
        let warning = testing.is_warning.then(|| testing.says.clone());
        facts.push(Fact { warning, ..Fact::warning("test", testing.says) });
    }
    if let Some(says) = left_out(repo, config, base, tree)? {
        // No commit holds those files, so their names must not be published.
        facts.push(Fact { says, ..Fact::warning("test", LACKS_AN_IMPORT.into()) });
    }
    if let Some(says) = shrunk_tests(repo, base, tree)? {
        facts.push(Fact::warning("skip loosen weaken disabl", says));
    }
    if let Some(says) = lines_that(&added, is_unfinished, "with TODO or FIXME") {
        facts.push(Fact::warning("todo stub placeholder", says));
    }
    if let Some(places) = listed(&places_of_secrets(repo, (base, tree), redactor)?) {
        // An amend may take the file out, and then its name must not be published.
        let fact = Fact::warning("secret credential", ADDS_A_SECRET.into());
        facts.push(Fact { says: format!("{ADDS_A_SECRET}, at {places}"), ..fact });
    }
    if let Some(says) = stray_consent(repo, tree)? {
        facts.push(Fact::warning("consent", says));
    }
    Ok(facts)
}

pub fn warnings(facts: &[Fact]) -> Vec<String> {
    facts.iter().filter_map(|it| it.warning.clone()).collect()
}

fn listed(names: &[String]) -> Option<String> {
    let more = if names.len() > MAX_NAMED_FILES { " and more" } else { "" };
    (!names.is_empty()).then(|| names[..names.len().min(MAX_NAMED_FILES)].join(", ") + more)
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
    let names: Vec<_> = shrunk.map(|it| it.old_path.to_string_lossy().into_owned()).collect();
    Ok(listed(&names).map(|names| format!("lines were changed or removed in {names}")))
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

    #[test]
    fn a_secret_is_told_with_its_place_and_a_placeholder_is_not_told() {
        let project = Project::new("touch a.py");
        let repo = project.repo();
        let facts_after = |script: &str| {
            project.sh(&format!("{script}; git add -A"));
            let (base, tree) = (repo.head_tree().unwrap(), repo.tree_being_committed().unwrap());
            about(&repo, &Config::of_repo(&repo), base, tree, None).unwrap()
        };
        let example = r"GH_TOKEN=your-token-here\nURL=postgres://user:password@localhost/app\n";
        assert!(facts_after(&format!("printf '{example}' > .env.example")).is_empty());
        let random = "q8Zr3VnK0xLw7TbYm2HdJ5sGfC9aPe6UiO4R";
        let facts = facts_after(&format!(r"printf '\nGH=ghp_{random}\n' > deploy.sh"));
        assert_eq!(facts[0].says, "the change adds what looks like a secret, at deploy.sh:2");
        assert_eq!(warnings(&facts), [ADDS_A_SECRET]);
    }
}
