//! "Fixed", "implemented", and "updated the docs".

use std::path::Path;

use super::setting::{Setting, commit_type};
use super::statement::Statement;
use super::subjects;
use super::verbs::Verb;
use crate::agents::Agent;
use crate::code::{self, Role};
use crate::verify::claims::claim::{Act, Claim, ClaimKind};
use crate::verify::claims::clause::{Link, Sentence};
use crate::verify::claims::pattern::WordPattern;
use crate::verify::claims::phrase::{ADVERB, AUXILIARY, NEGATION, PREPOSITION, Phrase};

const DOCS: WordPattern =
    WordPattern("docs documentation guide guides man+page man+pages release+notes documenting");
const DOC_FILES: [&str; 2] = ["readme", "changelog"];
/// Notes for agents, which are no manual.
const NOT_DOCS: [&str; 4] = ["agents", "skill", "plan", "memory"];
const TROUBLES: WordPattern = WordPattern(
    "issue issues bug bugs problem problems error errors failure failures conflict conflicts \
    crash race warning warnings regression",
);
/// These can be fixed with no file changing.
const SURROUNDINGS: WordPattern = WordPattern(
    "environment env venv virtualenv install installed installing reinstalled reinstalling \
    restart restarted restarting rerun re-running rerunning cache permissions database conflict \
    conflicts rebase rebased merge branch history pr description title upstream",
);

pub fn of_statement(statement: &Statement, sentence: &Sentence) -> Vec<Claim> {
    Vec::from_iter(work_done(statement, sentence).into_iter().chain(docs(statement, sentence)))
}

fn work_done(statement: &Statement, sentence: &Sentence) -> Option<Claim> {
    let Statement { verb, object, rest, is_passive, .. } = *statement;
    // Names and paths are resolved too.
    let is_other_sense = sentence.clause(statement.at).has("resolve resolves resolved")
        && !object.has(TROUBLES)
        && !object.is_only("it this that both all")
        && !object.first().is_some_and(|it| it.raw.starts_with('#'));
    // "Is implemented in `a.rs`" may only explain the code.
    let explains = is_passive && verb == Verb::Implement && rest.starts("as by via using with");
    let was_so = sentence.clause(statement.at).has("already");
    if !matches!(verb, Verb::Fix | Verb::Implement) || is_other_sense || explains || was_so {
        return None;
    }
    let words = if is_passive && !rest.is_empty() { rest } else { object };
    let place = words.after("in").unwrap_or_default();
    let name = [words, place].into_iter().find_map(|words| {
        let first = words.trim("the a an").take(1);
        let token = first.first()?;
        if subjects::file(token).or(subjects::commit_id(token)).is_some() {
            None
        } else {
            first.name()
        }
    });
    let implied = statement.is_loose || sentence.words.has(SURROUNDINGS);
    let name = name.map(|name| name.split('(').next().unwrap_or(name));
    Some(Claim { implied, ..Claim::new(ClaimKind::WorkDone).about(name) })
}

fn docs(statement: &Statement, sentence: &Sentence) -> Option<Claim> {
    let head = statement.head();
    let list = sentence.clauses.iter().skip(statement.at + 1).take_while(|next| {
        matches!(next.link, Link::And | Link::Comma) && next.words.until(PREPOSITION).len() <= 3
    });
    let mut objects = vec![head];
    if !statement.is_passive {
        objects.extend(list.map(|next| next.words.until(PREPOSITION)));
    }
    let places = [statement.object, statement.rest].map(|it| it.after("to in").unwrap_or_default());
    let found = objects.iter().chain(&places).find(|it| names_docs(it.until(PREPOSITION)));
    if found.is_none() && (statement.verb != Verb::Document || statement.is_passive) {
        return None;
    }
    let file = found.and_then(|words| words.0.iter().find_map(|it| doc_file(&it.raw)));
    let is_firm = !statement.is_loose
        && matches!(statement.verb, Verb::Add | Verb::Edit)
        && found.is_some_and(|words| {
            words.ends("docs documentation") || file.is_some() && words.len() <= 2
        })
        && !sentence.words.has("inline comment comments docstring docstrings godoc help wiki");
    let claim = Claim::new(ClaimKind::DocsUpdated).about(file);
    Some(Claim { implied: !is_firm, ..claim })
}

fn names_docs(words: Phrase) -> bool {
    let is_about_tools = words.has("build generation generator workflow script site job link url");
    !is_about_tools && (words.has(DOCS) || words.0.iter().any(|it| doc_file(&it.raw).is_some()))
}

fn doc_file(word: &str) -> Option<&'static str> {
    let word = word.trim_end_matches('s');
    DOC_FILES.into_iter().find(|name| word.eq_ignore_ascii_case(name))
}

/// With no verb of change in the lead: "the implementation is complete", "docs: ...".
pub fn in_other_words(sentence: &Sentence, setting: &Setting) -> Vec<Claim> {
    let loose = |kind| Claim { implied: true, ..Claim::new(kind) };
    let mut claims = Vec::new();
    if setting.is_first_sentence() && commit_type(sentence.words).is_some_and(|it| it.has("docs")) {
        claims.push(loose(ClaimKind::DocsUpdated));
    }
    for clause in sentence.clauses.iter().filter(|it| it.is_asserted && !it.words.has(NEGATION)) {
        let words = clause.words;
        let state = words.after("implementation fix fixes").unwrap_or_default();
        if state.trim_all(&[AUXILIARY, ADVERB]).starts("complete applied in+place done")
            || words.has("i+fixed i+implemented was+fixed was+implemented") && words.has("what")
            || words.has("everything+implemented applied+the+fix")
        {
            claims.push(loose(ClaimKind::WorkDone));
        }
        let is_new = clause.link != Link::Detail
            && words.trim("a").starts("new")
            && names_docs(words.until(PREPOSITION));
        if is_new || words.split("now").is_some_and(|(it, _)| it.len() <= 3 && names_docs(it)) {
            claims.push(loose(ClaimKind::DocsUpdated));
        }
    }
    claims
}

/// To change a page of the docs is to update them.
pub fn docs_among(claims: &[Claim]) -> Option<Claim> {
    let is_page = |path: &str| {
        let lower = path.to_lowercase();
        code::role(Path::new(path)) == Role::Docs
            && (lower.contains("doc") || DOC_FILES.iter().any(|name| lower.contains(name)))
            && !NOT_DOCS.iter().any(|name| lower.contains(name))
            && !Agent::ALL.iter().any(|agent| lower.contains(agent.program()))
    };
    let files = claims.iter().filter(|it| it.kind == ClaimKind::FileChanged);
    let mut written = files.filter(|it| it.act != Some(Act::Removed));
    let has_page = written.any(|it| it.subject.as_deref().is_some_and(is_page));
    has_page.then(|| Claim { implied: true, ..Claim::new(ClaimKind::DocsUpdated) })
}
