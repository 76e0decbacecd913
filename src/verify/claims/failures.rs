//! Claims that a failure is older than the change, or has nothing to do with it.

use super::clause::{Link, Sentence};
use super::mark::Mark;
use super::mention::{self, TESTS};
use super::pattern::WordPattern;
use super::phrase::{NEGATION, PREPOSITION, Phrase};
use super::predicate::{FAILURE, FINDINGS, MENDED};
use super::section::Section;
use super::{Claim, ClaimKind};

const BLAME: WordPattern = WordPattern(
    "preexisting predates unrelated not+related not+caused not+introduced nothing+to+do+with \
    none+of+them+introduced none+introduced none+related none+caused not+from+this \
    not+from+these not+from+my not+something+i not+mine not+new not+due+to not+a+regression \
    independent+of+this independent+of+my independent+of+these already+failing already+failed already+fails already+fail already+broken \
    already+red already+present already+there already+existed already+flaky existed+before \
    known+failure known+failures known+flaky older+than",
);
const BASE: WordPattern = WordPattern(
    "main master develop trunk base baseline upstream default+branch clean+checkout parent+commit \
    unmodified",
);
const ALSO: WordPattern = WordPattern(
    "too also same identical identically already equally exactly as+well as+they as+it reproduces \
    reproduce reproduced reproducible present",
);
const THE_CHANGE: WordPattern = WordPattern("change changes patch commit pr edits started touched");
const WAS_SO: WordPattern = WordPattern(
    "were+failing was+failing was+broken were+broken was+red existed were+there was+there",
);

/// `earlier` is the failure that the previous sentence reported, which this one may explain.
pub fn excuse(sentence: &Sentence, earlier: &mut Option<Claim>) -> Option<Claim> {
    let reported = failure(sentence);
    let previous = std::mem::replace(earlier, reported.clone());
    let blame = sentence.clauses.iter().position(|clause| blames(clause.words))?;
    if !is_asserted(sentence, blame) || is_mended(sentence, blame) {
        return None;
    }
    *earlier = None;
    let refers_back = sentence.words.take(3).has("it they this that these those both all same");
    match (reported, previous) {
        (Some(now), Some(before)) => Some(Claim {
            count: now.count.or(before.count),
            subject: now.subject.or(before.subject),
            ..now
        }),
        (Some(now), None) => Some(now),
        (None, Some(before)) if refers_back => Some(before),
        (None, _) => None,
    }
}

/// `claims` are the others of the same sentence.
pub fn add_beside(excuse: Claim, sentence: &Sentence, claims: &mut Vec<Claim>) {
    let has_failure = sentence.words.has(FAILURE) || sentence.words.has("#+errors errors+only");
    // Old warnings beside a check that passed are no failure.
    let has_passed = |claim: &Claim| matches!(claim.kind, ClaimKind::LintOk | ClaimKind::BuildOk);
    if !has_failure && claims.iter().any(has_passed) {
        return;
    }
    // "The tests pass, with one old failure" is about the other tests.
    for claim in claims.iter_mut().filter(|claim| claim.kind == ClaimKind::TestsPass) {
        claim.partial |= has_failure && claim.subject.is_none();
    }
    claims.push(excuse);
}

/// Talk of the past is what this claim is made of, so there only doubt counts against it.
fn is_asserted(sentence: &Sentence, blame: usize) -> bool {
    let is_about_the_past = sentence.clause(blame).has("before baseline previously earlier")
        && !sentence.words.has("if whether might may probably likely ?");
    let is_void = sentence.mark == Some(Mark::EmptyBox) || sentence.section == Section::Unasserted;
    !is_void && (sentence.clauses[blame].is_asserted || is_about_the_past)
}

/// The claim is about a failure that remains, not one that the change put right.
fn is_mended(sentence: &Sentence, blame: usize) -> bool {
    let is_aside = matches!(sentence.clauses[blame].link, Link::Subordinate | Link::Detail);
    let main = sentence.previous(blame);
    (is_aside && main.len() > 1 && mends(main))
        || sentence.clauses[blame..].iter().any(|clause| mends(clause.words))
        || sentence.clause(blame).has("now+pass now+passes")
}

/// "Fixed it" does, but "this fix" does not.
fn mends(words: Phrase) -> bool {
    words
        .split(MENDED)
        .is_some_and(|(before, _)| !before.has(NEGATION) && !before.ends("this the my"))
}

fn blames(words: Phrase) -> bool {
    if let Some((before, after)) = words.split(BLAME) {
        // "Unrelated files" and "pre-existing tests pass" blame nothing.
        let is_of_a_failure = after.closes_noun()
            || after.starts("this my these before problem introduced caused")
            || after.starts(THE_CHANGE) && words.has("not+from")
            || after.has(FAILURE)
            || after.starts("timeout timeouts")
            || before.has(FAILURE) && before.ends(PREPOSITION)
            || after.has(FINDINGS);
        // Nor does "the tag `v2` already existed".
        let is_of_a_thing =
            words.has("@+already+existed") && !before.names().any(mention::is_test_name);
        return is_of_a_failure && !is_of_a_thing && !before.ends("not avoid");
    }
    let place = words.after("on in against with at").unwrap_or_default();
    let on_base = place.has(BASE) || place.names().any(is_base);
    let without_change = words
        .after("before without prior+to")
        .is_some_and(|rest| rest.is_only("too") || rest.take(3).has(THE_CHANGE));
    let fails_alike = words.has(ALSO) && !words.has("not pass passes");
    // A new test is meant to fail without the change.
    let failed_before = words.has(WAS_SO) && !words.has("new regression");
    on_base && fails_alike || without_change && (fails_alike || failed_before)
}

/// `main`, `origin/main`.
fn is_base(name: &str) -> bool {
    name.rsplit('/').next().is_some_and(|branch| BASE.has_word(branch))
}

/// The failed check that a sentence reports, with how many failed and which.
fn failure(sentence: &Sentence) -> Option<Claim> {
    let words = sentence.words;
    let clauses = || sentence.clauses.iter().map(|clause| clause.words);
    let names_check = words.has("passed ci errors warnings")
        || clauses().any(|words| !mention::mentions(words).is_empty());
    let mut failing: Vec<_> = clauses()
        .filter(|&words| {
            let has_findings = reports(words, FINDINGS) || words.has("unrelated+timeout");
            reports(words, FAILURE) || names_check && has_findings
        })
        .collect();
    if names_check && let Some(excepted) = words.after("except apart+from aside+from other+than") {
        failing.push(excepted.take(3));
    }
    if failing.is_empty() && sentence.mark != Some(Mark::Cross) {
        return None;
    }
    let could_be_test = |name: &str| {
        mention::is_test_name(name) || name.contains('_') || words.has(TESTS) && !name.contains('/')
    };
    let subject = words.names().find(|name| could_be_test(name) && !is_base(name));
    let count = failing.into_iter().find_map(failure_count);
    Some(Claim::new(ClaimKind::PreexistingFailure).counting(count).about(subject))
}

fn reports(words: Phrase, trouble: WordPattern) -> bool {
    words.split(trouble).is_some_and(|(before, after)| {
        !before.last(3).has("no without") && !after.starts("mode modes path handling message")
    })
}

fn failure_count(words: Phrase) -> Option<usize> {
    let counted = words.trim("❌").until(FAILURE).until(FINDINGS).since("passed with");
    counted.until(PREPOSITION).number().or_else(|| mention::count(counted))
}
