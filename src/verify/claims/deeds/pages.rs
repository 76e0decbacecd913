//! "Updated the docs", "the README now covers it".

use std::path::Path;

use super::setting::{List, Setting, commit_type};
use super::statement::{NOT_THIS_WORK, Statement, UNCHANGED, is_elsewhere, without_author};
use super::verbs::Verb;
use crate::agents::Agent;
use crate::code::{self, Role};
use crate::verify::claims::claim::{Act, Claim, ClaimKind};
use crate::verify::claims::clause::{Link, Sentence};
use crate::verify::claims::pattern::WordPattern;
use crate::verify::claims::phrase::{ADVERB, AUXILIARY, DETERMINER, NEGATION, PREPOSITION, Phrase};

const DOCS: WordPattern = WordPattern(
    "docs the+doc documentation guide guides runbook man+page man+pages release+notes release+note",
);
const DOC_FILES: [&str; 2] = ["readme", "changelog"];
/// Notes for agents, which are no manual.
const NOT_DOCS: [&str; 8] =
    ["agent", "skill", "plan", "memory", "prompt", "step", "task", "changeset"];
/// To change one of these is to change its page.
pub const PARTS: WordPattern = WordPattern(
    "entry entries file section sections paragraph line note notes table example examples usage \
    documentation docs",
);
/// Where a page is their object or their place, it was written to.
const WRITES: WordPattern = WordPattern(
    "mentioned described explained recorded noted+it noted+this noted+the+change clarified \
    corrected reworded improved",
);
const TELLS: WordPattern =
    WordPattern("documents document describes describe covers cover mentions lists explains has");
/// With these, the docs need not be pages.
const IN_CODE: WordPattern =
    WordPattern("inline comment comments docstring docstrings godoc help wiki");

/// Whether its verb is one of putting things into words.
pub fn is_writing(statement: &Statement, sentence: &Sentence) -> bool {
    statement.verb == Verb::Document
        || without_author(sentence.clause(statement.at)).1.starts(WRITES)
}

pub fn of_statement(statement: &Statement, sentence: &Sentence) -> Vec<Claim> {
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
        let places = words.splits("to in into section+of table+of");
        phrases.extend(places.map(|(_, place)| place));
    }
    let is_firm = !statement.is_loose
        && (matches!(statement.verb, Verb::Add | Verb::Edit) || is_writing(statement, sentence))
        && !sentence.words.has(IN_CODE);
    let claim = |words: Phrase| {
        let file = words.0.iter().find_map(|it| doc_file(&it.raw));
        Claim {
            implied: !is_firm || !is_head(words),
            ..Claim::new(ClaimKind::DocsUpdated).about(file)
        }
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

/// Whether a noun phrase means the docs or a part of them, unlike "the README parser".
fn is_head(words: Phrase) -> bool {
    let words = words.trim(DETERMINER).until(ADVERB);
    let is_a_file = words.first().is_some_and(|it| doc_file(&it.raw).is_some());
    words.ends("docs documentation") || is_a_file && (words.len() == 1 || words.ends(PARTS))
}

fn names_docs(words: Phrase) -> bool {
    let is_about_tools = words.has(
        "build generation generator workflow script site job link url deploy prompt comment comments",
    );
    !is_about_tools && (words.has(DOCS) || words.0.iter().any(|it| doc_file(&it.raw).is_some()))
}

fn doc_file(word: &str) -> Option<&'static str> {
    let word = word.trim_end_matches('s').trim_end_matches('\'');
    DOC_FILES.into_iter().find(|name| word.eq_ignore_ascii_case(name))
}

/// With no verb of the author's in the lead: "docs: ...", "README updated".
pub fn in_other_words(sentence: &Sentence, setting: &Setting) -> Vec<Claim> {
    let loose = || Claim { implied: true, ..Claim::new(ClaimKind::DocsUpdated) };
    let mut claims = Vec::new();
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
        claims.push(loose());
    }
    let is_own = setting.list != List::OtherMatters
        && !is_elsewhere(sentence)
        && !sentence.words.has(IN_CODE)
        && !sentence.words.has(NOT_THIS_WORK);
    for clause in sentence.clauses.iter().filter(|it| it.is_asserted && !it.words.has(NEGATION)) {
        let words = clause.words;
        if is_own && clause.link != Link::Subordinate {
            claims.extend(new_state(words));
        }
        let is_new = clause.link != Link::Detail
            && words.trim("a").starts("new")
            && names_docs(words.until(PREPOSITION));
        if is_new || words.split("now").is_some_and(|(it, _)| it.len() <= 3 && names_docs(it)) {
            claims.push(loose());
        }
    }
    claims
}

/// "The docs are updated", "README.md now covers it", "it is now documented in the README".
fn new_state(words: Phrase) -> Option<Claim> {
    let words = match words.after("now+documented+in") {
        Some(place) => place.until(PREPOSITION),
        None => {
            let (before, rest) = words.split("updated added now")?;
            let subject = before.until(AUXILIARY);
            let is_news = if words.skip(before.len()).starts("now") {
                rest.trim(ADVERB).starts(TELLS) || rest.starts("updated")
            } else {
                rest.is_only(ADVERB) || rest.starts("to with under ✅")
            };
            let is_done = before.skip(subject.len()).is_only("is are was were has have been also");
            (is_news && is_done).then_some(subject)?
        }
    };
    let page = words.trim("the a also").until(ADVERB);
    let file = doc_file(page.first()?.raw.trim_end_matches(".md"));
    let is_page =
        (file.is_some() || page.starts("docs documentation")) && page.skip(1).is_only(PARTS);
    is_page.then(|| Claim::new(ClaimKind::DocsUpdated).about(file).reported())
}

/// Whether a path is that of a page of the docs.
pub fn is_page(path: &str) -> bool {
    let lower = path.to_lowercase();
    code::role(Path::new(path)) == Role::Docs
        && (!lower.contains('/')
            || lower.contains("doc")
            || DOC_FILES.iter().any(|name| lower.contains(name)))
        && !NOT_DOCS.iter().any(|name| lower.contains(name))
        && !Agent::ALL.iter().any(|agent| lower.contains(agent.program()))
}

/// To change a page of the docs is to update them.
pub fn among(claims: &[Claim]) -> Option<Claim> {
    let files = claims.iter().filter(|it| it.kind == ClaimKind::FileChanged);
    let mut written = files.filter(|it| !matches!(it.act, Some(Act::Removed | Act::Moved)));
    let has_page = written.any(|it| it.subject.as_deref().is_some_and(is_page));
    has_page.then(|| Claim { implied: true, ..Claim::new(ClaimKind::DocsUpdated) })
}
