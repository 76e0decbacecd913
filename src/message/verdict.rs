//! What a clause says about how a check went.

use super::mention::Mention;
use super::phrase::{ADVERB, AUXILIARY, DETERMINER, NEGATION, PREPOSITION, Phrase};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    Failed,
    NotRun,
}

pub const FAILURE: &str = "fail fails failed failing failure failures red broken breaks hang hangs errored \
    crashes crashed panics flaky flake flakes timed+out times+out ❌";
pub const FINDINGS: &str = "error errors warning warnings issue issues problems violations \
    findings offenses offences complaints diagnostics regressions";
const SUCCESS: &str = "pass passes passed passing green succeed succeeds succeeded successful \
    successfully success ok okay clean cleanly fine happy works goes+through went+through all+files+unchanged good satisfied quiet silent ✅ \
    exit+no exits+no exited+no exit+code+no exits+with+no exited+with+no nothing+to+report";
const NOT_RUN: &str = "not skipped skip unable pending blocked unavailable missing untested todo \
    cancelled unreachable running";
/// What may stand between a check and its verdict.
const LINKING: &str = "remain remains remained stay stays stayed continue+to continues+to keep \
    keeps come comes came back went goes turned run runs ran report reports reported show shows \
    showed give gives gave got get returns returned finds found produces emits yields finished \
    finishes exits exited leaves mended raises raised flags detects prints back+to completed completes with of them # 100% added not no+longer never everything";

pub fn starts_predicate(words: Phrase) -> bool {
    [SUCCESS, FAILURE, FINDINGS, LINKING, NOT_RUN, "? : | works verified"]
        .iter()
        .any(|class| words.starts(class))
}

/// The verdict on a check that the clause names.
pub fn on(mention: &Mention) -> Option<Verdict> {
    let Mention { before, after, word, .. } = *mention;
    let is_negated = before.has(NEGATION);
    if before.has("most some many few several half almost nearly only+#") {
        return Some(Verdict::Failed);
    }
    if word.starts("type") || after.starts(FINDINGS) || after.starts("failure failures") {
        let is_absent = before.last(4).has("no without") || after.ends("no none");
        return Some(if is_absent { Verdict::Passed } else { Verdict::Failed });
    }
    let stated = predicate(after).or_else(|| predicate(past_modifier(after)?));
    match stated.or_else(|| is_own_verdict(mention).then_some(Verdict::Passed)) {
        Some(Verdict::Passed) if is_negated || before.has(FAILURE) && !after.has("now") => {
            Some(Verdict::Failed)
        }
        // A linter "works" when it runs; only a command works by passing.
        Some(Verdict::Passed) if after.has("works") && !word.starts("$ build") => None,
        Some(Verdict::Failed) if before.has("no none not+a not+#") => Some(Verdict::Passed),
        Some(verdict) => Some(verdict),
        None if is_negated => Some(Verdict::NotRun),
        None => governing(before),
    }
}

/// The verdict in a clause that leaves its check unsaid: "all green", "318 passed".
pub fn standing_alone(words: Phrase) -> Option<Verdict> {
    let rest = words.trim(&["they it these those which every total final result results the i we"]);
    predicate(rest).filter(|_| !words.has("works"))
}

fn predicate(words: Phrase) -> Option<Verdict> {
    let rest = words.trim(&[
        LINKING,
        AUXILIARY,
        "now still also again all both each fully currently locally too consistently",
    ]);
    let links = words.take(words.len() - rest.len());
    let is_negated = links.has("not never no+longer");
    if let Some(after) = rest.strip(SUCCESS) {
        if after.has("? : |") && after.ends("no") || is_negated {
            return Some(Verdict::Failed);
        }
        let has_failures = after.splits(FAILURE).any(|(before, _)| before.last(2).has("#"));
        return is_intransitive(rest, after).then_some(if has_failures {
            Verdict::Failed
        } else {
            Verdict::Passed
        });
    }
    if let Some(after) = rest.strip("no without nothing none") {
        let is_spotless = after.split(FINDINGS).is_some_and(|(sort, rest)| {
            sort.len() <= 2 && !rest.starts("message messages handling")
        }) || after.take(3).has(FAILURE)
            || rest.starts("nothing") && after.closes_noun();
        return Some(if is_spotless { Verdict::Passed } else { Verdict::NotRun });
    }
    if rest.starts(FAILURE) && rest.ends("no none") {
        return Some(Verdict::Passed);
    }
    if rest.starts("most")
        || rest.starts(FAILURE) && !is_negated
        || rest.take(2).has(FINDINGS) && (links.has("#") || rest.starts("errors"))
    {
        return Some(Verdict::Failed);
    }
    if rest.starts(FAILURE) {
        return Some(Verdict::Passed);
    }
    (is_negated || rest.starts(NOT_RUN) && !links.has("#")).then_some(Verdict::NotRun)
}

/// Tests pass, or they pass *something*; they are clean, or they clean *up*.
fn is_intransitive(verb: Phrase, after: Phrase) -> bool {
    const MANNER: &str = "unchanged unmodified fine green clean ok first every+time this+time \
        before even using today reliably deterministically individually quickly # no : ? | ✅";
    if after.starts("@ $ to through into by via around over that") && !after.starts("via+$") {
        return false;
    }
    verb.starts("✅") || after.closes_noun() || after.starts(MANNER)
}

/// What follows the modifier in "tests in `api/` pass" or "the tests I added pass".
fn past_modifier(after: Phrase) -> Option<Phrase> {
    if !after.starts(PREPOSITION)
        && !after.starts("@ $ i we that+i clippy fmt lint build test tests typecheck vet")
        || after.starts("to")
    {
        return None;
    }
    let verb = (1..after.len().min(10)).find(|&at| {
        let rest = after.skip(at);
        !after.take(at).ends(DETERMINER)
            && !after.take(at).ends(PREPOSITION)
            && [AUXILIARY, SUCCESS, "fail fails failed"].iter().any(|class| rest.starts(class))
    })?;
    (!after.take(verb).skip(1).has("that")).then(|| after.skip(verb))
}

/// "It compiles" and "it type-checks" need no other word for success.
fn is_own_verdict(mention: &Mention) -> bool {
    const BUILT: &str = "it everything project crate crates code workspace app package packages \
        library module binary bundle examples site docs tree branch image targets still all now @";
    let Mention { before, after, word, .. } = *mention;
    if word.starts("build built compile compiled rebuilt")
        && (before.ends("successfully") || after.ends("successfully"))
    {
        return !before.has(NEGATION);
    }
    let is_finite = word.starts("builds compiles typechecks")
        || word.starts("build compile typecheck")
            && before.ends("examples crates packages targets docs still both they");
    let has_object = after.starts("@ $ to into from as by")
        || after.starts(DETERMINER)
        || after.starts("on+top on+the+previous on+@ on+this on+that")
        || after.0.iter().any(|token| token.raw.starts_with('#'));
    let has_subject = before.ends(BUILT) || before.is_only(&[ADVERB]) && !word.starts("builds");
    let is_listed =
        before.is_empty() && after.is_empty() || before.is_empty() && after.starts("on for with");
    is_finite
        && !has_object
        && (has_subject || is_listed)
        && !before.has(PREPOSITION)
        && after.closes_noun()
}

/// "All checks pass" names no check, but vouches for any that are listed after it.
pub fn announces_success(words: Phrase) -> bool {
    let verdict = words
        .trim(&["all the full local of following these checks gate gates ci everything quality"]);
    predicate(verdict) == Some(Verdict::Passed)
}

/// A verdict that comes first: "passes all tests", "clean build", "12 passing tests".
fn governing(before: Phrase) -> Option<Verdict> {
    if before.last(3).has(FAILURE) {
        return Some(Verdict::Failed);
    }
    if before.has("skipped skip skipping") {
        return Some(Verdict::NotRun);
    }
    let (subject, object) = before.split("passes passed passing pass clean green successful")?;
    let is_plain = subject
        .is_only(&["it this the change code everything branch with # all now still also is"]);
    let is_order = subject.is_empty() && before.starts("pass");
    (is_plain
        && !is_order
        && object.is_only(&["all the # existing full unit integration under both strict"]))
    .then_some(Verdict::Passed)
}

/// The number in "96 passed".
pub fn tally(words: Phrase) -> Option<usize> {
    let (before, after) = words.split("passed passing pass green ✅")?;
    let stated = before.number().filter(|_| !before.has("every each"));
    stated.or_else(|| after.trim(&[":"]).take(1).number().filter(|_| after.len() <= 2))
}
