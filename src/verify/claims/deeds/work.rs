//! "Fixed" and "implemented".

use super::statement::Statement;
use super::subjects;
use super::verbs::Verb;
use crate::verify::claims::claim::{Claim, ClaimKind};
use crate::verify::claims::clause::Sentence;
use crate::verify::claims::pattern::WordPattern;
use crate::verify::claims::phrase::{ADVERB, AUXILIARY, NEGATION, Phrase};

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

/// "Fixes #12" stands at the end of a message, under whichever heading came last.
pub fn closed_issue(sentence: &Sentence) -> Option<Claim> {
    let issue = &sentence.words.strip("fixes resolves")?.trim(":").first()?.raw;
    let is_an_issue = issue.contains('#') || issue.contains("/issues/");
    (is_an_issue && sentence.mark.is_none() && !sentence.words.ends("?"))
        .then(|| Claim { implied: true, ..Claim::new(ClaimKind::WorkDone) })
}

pub fn of_statement(statement: &Statement, sentence: &Sentence) -> Option<Claim> {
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

/// With no verb of change in the lead: "the implementation is complete".
pub fn in_other_words(sentence: &Sentence) -> Vec<Claim> {
    let mut claims = Vec::from_iter(closed_issue(sentence));
    for clause in sentence.clauses.iter().filter(|it| it.is_asserted && !it.words.has(NEGATION)) {
        let words = clause.words;
        let state = words.after("implementation fix fixes").unwrap_or_default();
        if state.trim_all(&[AUXILIARY, ADVERB]).starts("complete applied in+place done")
            || words.has("i+fixed i+implemented was+fixed was+implemented") && words.has("what")
            || words
                .has("everything+implemented applied+the+fix applied+fixes it+fixes which+fixes")
        {
            claims.push(Claim { implied: true, ..Claim::new(ClaimKind::WorkDone) });
        }
    }
    claims
}
