//! "Fixed", "implemented", and "updated the docs".

use std::path::Path;

use super::edits::UNCHANGED;
use super::setting::{Setting, commit_type};
use super::statement::Statement;
use super::subjects;
use super::verbs::Verb;
use crate::agents::Agent;
use crate::code::{self, Role};
use crate::verify::claims::claim::{Act, Claim, ClaimKind};
use crate::verify::claims::clause::{Link, Sentence};
use crate::verify::claims::pattern::WordPattern;
use crate::verify::claims::phrase::{ADVERB, AUXILIARY, DETERMINER, NEGATION, PREPOSITION, Phrase};

const DOCS: WordPattern = WordPattern(
    "docs documentation guide guides runbook man+page man+pages release+notes release+note",
);
const DOC_FILES: [&str; 2] = ["readme", "changelog"];
/// Notes for agents, which are no manual.
const NOT_DOCS: [&str; 8] =
    ["agent", "skill", "plan", "memory", "prompt", "step", "task", "changeset"];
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

/// "Fixes #12" stands at the end of a message, under whichever heading came last.
pub fn closed_issue(sentence: &Sentence) -> Option<Claim> {
    let issue = &sentence.words.strip("fixes resolves")?.trim(":").first()?.raw;
    let is_an_issue = issue.contains('#') || issue.contains("/issues/");
    (is_an_issue && sentence.mark.is_none() && !sentence.words.ends("?"))
        .then(|| Claim { implied: true, ..Claim::new(ClaimKind::WorkDone) })
}

fn work_done(statement: &Statement, sentence: &Sentence) -> Option<Claim> {
    let Statement { verb, object, rest, is_passive, .. } = *statement;
    let is_of_a_trouble = object.has(TROUBLES)
        || (!is_passive && object.take(4).has("# all"))
        || (object.is_only("it this that both all") && rest.is_empty())
        || object.first().is_some_and(|it| it.raw.starts_with('#'));
    // Names and paths are resolved too.
    let is_other_sense =
        sentence.clause(statement.at).has("resolve resolves resolved") && !is_of_a_trouble;
    // "Is implemented in `a.rs`" may only explain the code.
    let explains = is_passive && verb == Verb::Implement && rest.starts("as by via using with");
    let was_so = sentence.clause(statement.at).has("already");
    if !matches!(verb, Verb::Fix | Verb::Implement) || is_other_sense || explains || was_so {
        return None;
    }
    let words = if is_passive && !rest.is_empty() { rest } else { object };
    let place = match words.after("in") {
        Some(place) => place,
        // "The bug where `total` rounds".
        None if words.ends(TROUBLES) => sentence.clause(statement.at + 1),
        None => Phrase::default(),
    };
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

fn docs(statement: &Statement, sentence: &Sentence) -> Vec<Claim> {
    let is_item =
        |words: Phrase| words.until(PREPOSITION).len() <= 4 && Verb::starting(words).is_none();
    let list = sentence.clauses.iter().skip(statement.at + 1);
    let list =
        list.take_while(|it| matches!(it.link, Link::And | Link::Comma) && is_item(it.words));
    let mut phrases = vec![statement.head()];
    if !statement.is_passive {
        phrases.extend(list.map(|next| next.words));
    }
    for words in [statement.object, statement.rest] {
        phrases.extend(words.splits("to in into").map(|(_, place)| place));
    }
    let is_firm = !statement.is_loose
        && matches!(statement.verb, Verb::Add | Verb::Edit | Verb::Document)
        && !sentence.words.has("inline comment comments docstring docstrings godoc help wiki");
    let claim = |words: Phrase| {
        let file = words.0.iter().find_map(|it| doc_file(&it.raw));
        let is_head = words.ends("docs documentation")
            || file.is_some()
                && words.trim(DETERMINER).trim("@ readme changelog").is_only("entry file");
        Claim { implied: !is_firm || !is_head, ..Claim::new(ClaimKind::DocsUpdated).about(file) }
    };
    let phrases = phrases.into_iter().map(|it| it.until(PREPOSITION));
    let mut claims = Vec::from_iter(phrases.filter(|it| names_docs(*it)).map(claim));
    // "`total`: document the rounding" speaks of a comment.
    let is_of_code = statement.at > 0 && sentence.clause(0).has("@");
    if claims.is_empty() && statement.verb == Verb::Document && !statement.is_passive && !is_of_code
    {
        claims.push(claim(Phrase::default()));
    }
    claims
}

fn names_docs(words: Phrase) -> bool {
    let is_about_tools = words.has(
        "build generation generator workflow script site job link url deploy prompt comment comments",
    );
    !is_about_tools && (words.has(DOCS) || words.0.iter().any(|it| doc_file(&it.raw).is_some()))
}

fn doc_file(word: &str) -> Option<&'static str> {
    let word = word.trim_end_matches('s');
    DOC_FILES.into_iter().find(|name| word.eq_ignore_ascii_case(name))
}

/// With no verb of change in the lead: "the implementation is complete", "docs: ...".
pub fn in_other_words(sentence: &Sentence, setting: &Setting) -> Vec<Claim> {
    let loose = |kind| Claim { implied: true, ..Claim::new(kind) };
    let mut claims = Vec::from_iter(closed_issue(sentence));
    let (label, answer) = (sentence.clause(0), sentence.answer(0));
    let is_entry = label.len() <= 3
        && names_docs(label)
        && (label.has("updates update") || !answer.is_empty() && label.len() == 1)
        && !sentence.words.has(NEGATION)
        && !answer.starts("@ $")
        && !answer.has(UNCHANGED)
        && (sentence.mark.is_some() || !sentence.is_evidence())
        && sentence.clauses[0].is_asserted;
    if is_entry
        || setting.is_first_sentence()
            && commit_type(sentence.words).is_some_and(|it| it.has("docs"))
    {
        claims.push(loose(ClaimKind::DocsUpdated));
    }
    for clause in sentence.clauses.iter().filter(|it| it.is_asserted && !it.words.has(NEGATION)) {
        let words = clause.words;
        let state = words.after("implementation fix fixes").unwrap_or_default();
        if state.trim_all(&[AUXILIARY, ADVERB]).starts("complete applied in+place done")
            || words.has("i+fixed i+implemented was+fixed was+implemented") && words.has("what")
            || words
                .has("everything+implemented applied+the+fix applied+fixes it+fixes which+fixes")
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
            && (!lower.contains('/')
                || lower.contains("doc")
                || DOC_FILES.iter().any(|name| lower.contains(name)))
            && !NOT_DOCS.iter().any(|name| lower.contains(name))
            && !Agent::ALL.iter().any(|agent| lower.contains(agent.program()))
    };
    let files = claims.iter().filter(|it| it.kind == ClaimKind::FileChanged);
    let mut written = files.filter(|it| !matches!(it.act, Some(Act::Removed | Act::Moved)));
    let has_page = written.any(|it| it.subject.as_deref().is_some_and(is_page));
    has_page.then(|| Claim { implied: true, ..Claim::new(ClaimKind::DocsUpdated) })
}
