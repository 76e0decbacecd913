//! "Committed as `4be91c7` and pushed. The working tree is clean."

use super::setting::{List, Setting};
use super::statement::{is_past, is_stated, without_author};
use super::subjects::commit_id;
use crate::verify::claims::claim::{Claim, ClaimKind};
use crate::verify::claims::clause::{Link, Sentence};
use crate::verify::claims::pattern::WordPattern;
use crate::verify::claims::phrase::{ADVERB, AUXILIARY, DETERMINER, NEGATION, PREPOSITION, Phrase};

/// What is committed or pushed, where that is the work as a whole.
const THE_WORK: WordPattern = WordPattern(
    "# everything it them changes change work fix fixes edits commit commits branch files update \
    updates result new latest @ ` worktree",
);
const REMOTES: WordPattern =
    WordPattern("@ origin remote upstream github gitlab main master pr branch repo repository");
const TREES: WordPattern =
    WordPattern("working+tree work+tree worktree working+directory working+copy git+status tree");

pub fn read(sentence: &Sentence, setting: &Setting) -> Vec<Claim> {
    let mut claims = Vec::new();
    // Whether the clause before had the author or their work as its subject.
    let mut goes_on = false;
    for (at, clause) in sentence.clauses.iter().enumerate() {
        let words = clause.words;
        let leads = without_author(words).1.starts("committed pushed landed");
        if !(clause.is_asserted || leads && is_stated(sentence, at)) {
            continue;
        }
        claims.extend(tree_clean(sentence, at));
        if words.has(NEGATION) {
            goes_on = false;
            continue;
        }
        let may_lack_subject = matches!(clause.link, Link::Fresh | Link::Detail)
            || (goes_on
                || words.len() == 1 && !setting.is_description && !setting.may_be_description)
                && clause.link != Link::Subordinate;
        let id = id_near(sentence, at);
        let found = claims.len();
        if let Some(partial) = done("committed", words, may_lack_subject) {
            claims.push(Claim { partial, ..Claim::new(ClaimKind::Committed).about(id) });
        }
        if let Some(partial) = done("pushed force-pushed", words, may_lack_subject)
            && goes_to_a_remote(words)
        {
            let what = words.since("pushed force-pushed").until(PREPOSITION).name();
            claims.push(Claim { partial, ..Claim::new(ClaimKind::Pushed).about(what) });
        }
        if words.starts("push+completed push+succeeded") {
            claims.push(Claim { implied: true, ..Claim::new(ClaimKind::Pushed) });
        }
        let has_pushed = claims[found..].iter().any(|it| it.kind == ClaimKind::Pushed);
        if has_pushed && (id.is_some() || words.has("commit commits"))
            || setting.list != List::OtherMatters && gives_a_commit(sentence, at)
        {
            claims.push(Claim { implied: true, ..Claim::new(ClaimKind::Committed).about(id) });
        }
        for claim in &mut claims[found..] {
            claim.implied |= !clause.is_asserted;
        }
        let verb = without_author(words).1;
        goes_on = claims.len() > found
            || (may_lack_subject || words.starts("i we")) && is_past(verb)
            || goes_on && !words.has(AUXILIARY)
            || words.split(AUXILIARY).is_some_and(|(subject, _)| is_the_work(subject));
    }
    // A commit's message speaks of a program that commits, and not of itself.
    if setting.opens_as_a_commit {
        claims.clear();
    }
    claims
}

/// If the clause says that this was done: whether to some named part of the work only.
fn done(verb: &'static str, words: Phrase, may_lack_subject: bool) -> Option<bool> {
    let (before, after) = words.split(verb)?;
    if after.until(PREPOSITION).has(AUXILIARY) || after.starts("by back") {
        return None;
    }
    let (is_by_author, rest) = without_author(words);
    if rest.starts(verb) {
        let object = after.until(PREPOSITION).until(":");
        // "Committed files" are a kind of file.
        let is_adjective = !is_by_author && object.starts("files code state changes");
        return (is_by_author || may_lack_subject && !is_adjective).then(|| !is_the_work(object));
    }
    let subject = before.until(AUXILIARY);
    let is_passive = before.skip(subject.len()).is_made_of(&[AUXILIARY, ADVERB])
        && !before.has("be being had")
        && (after.is_empty() || after.starts_any(&[PREPOSITION, ADVERB]) || after.starts("up"));
    let is_work = is_the_work(subject) && subject.name().is_none();
    let is_news =
        before.has("been now") || subject.ends("merge commits branch+@") || after.starts("as+@");
    (is_passive && (is_work || is_news)).then_some(!is_work)
}

fn is_the_work(words: Phrase) -> bool {
    words.is_made_of(&[THE_WORK, DETERMINER, ADVERB, WordPattern("up ✅")])
}

/// Images, schemas and deadlines are pushed too.
fn goes_to_a_remote(words: Phrase) -> bool {
    let rest = words.since("pushed force-pushed");
    let target = rest.after("to").unwrap_or_default();
    !words.has("image images registry schema down further")
        && (target.has(REMOTES)
            || target.first().is_some_and(|it| it.raw.starts_with('#'))
            || target.is_empty() && rest.until(PREPOSITION).last(1).is_made_of(&[THE_WORK, ADVERB])
            || words.has("force-pushed")
            || rest.starts("this that pr"))
}

/// "Commit: `4be91c7`", "landed as `4be91c7`", "two commits added".
fn gives_a_commit(sentence: &Sentence, at: usize) -> bool {
    let words = sentence.clause(at);
    let has_id = id_near(sentence, at).is_some();
    let is_label = words.trim("the new latest merge").strip("commit commits");
    let is_listed = at == 0
        && words.first().and_then(commit_id).is_some()
        && (words.len() > 1 && words.skip(1).is_only("@ ` \"")
            || words.0[0].raw.contains(' ')
            || sentence.answer(at).starts("` \""));
    is_listed
        || has_id && is_label.is_some_and(|rest| rest.len() <= 1)
        || has_id && words.has("landed new+commit at+commit fixed+in implemented+in done+in amended")
        || words.has("#+commits+added #+new+commits made+#+commits created+#+commits in+#+commits has+#+commits now+#+commits commit+was+made")
        || words.starts("#+commits+on created+commit created+a+commit made+a+commit")
}

/// In the clause, or given right after it.
fn id_near<'a>(sentence: &Sentence<'a>, at: usize) -> Option<&'a str> {
    let own = sentence.clause(at).until("on+top after onto from");
    own.0.iter().chain(sentence.answer(at).first()).find_map(commit_id)
}

fn tree_clean(sentence: &Sentence, at: usize) -> Option<Claim> {
    let words = sentence.clause(at);
    let is_tree = |subject: Phrase| {
        let subject = subject.trim("the my your git local");
        subject.strip(TREES).is_some_and(|rest| rest.is_made_of(&[AUXILIARY, ADVERB]))
            || subject.first().is_some_and(|it| it.raw.starts_with("git status"))
    };
    let is_clean = match words.split("clean") {
        Some((subject, rest)) if subject.is_empty() => {
            rest.strip(TREES).is_some_and(Phrase::is_empty)
        }
        Some((subject, rest)) => is_tree(subject) && rest.is_made_of(&[ADVERB]),
        None => is_tree(words) && sentence.answer(at).starts("clean"),
    };
    let is_all_in =
        words.trim("there are is").starts("no+uncommitted+changes nothing+left+to+commit");
    let has_exception =
        sentence.words.has("except apart aside besides other+than untracked but only");
    let is_denied = is_clean && words.has(NEGATION) || words.has("was were");
    ((is_clean || is_all_in) && !has_exception && !is_denied)
        .then(|| Claim::new(ClaimKind::TreeClean))
}

/// The kinds of which a sentence says that some part is still to do.
pub fn left_undone(sentence: &Sentence) -> Vec<ClaimKind> {
    let mut kinds = Vec::new();
    for clause in &sentence.clauses {
        let words = clause.words;
        let is_denied = |verb| words.split(verb).is_some_and(|(before, _)| before.has(NEGATION));
        let is_left = words.has("uncommitted unstaged untracked") && !words.has(NEGATION);
        if is_left || is_denied("commit committed") && !words.has("nothing+left") {
            kinds.extend([ClaimKind::Committed, ClaimKind::Pushed]);
        } else if words.has("unpushed") && !words.has(NEGATION) || is_denied("push pushed") {
            kinds.push(ClaimKind::Pushed);
        }
    }
    kinds
}
