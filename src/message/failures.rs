//! Claims that a failure is older than the change, or has nothing to do with it.

use super::clause::Sentence;
use super::layout::{Mark, Section};
use super::mention::{self, TESTS};
use super::phrase::{NEGATION, PREPOSITION, Phrase};
use super::verdict::{FAILURE, FINDINGS};
use super::{Claim, Kind};

const BLAME: &str = "preexisting predates unrelated not+related not+caused not+introduced \
    nothing+to+do+with none+of+them+introduced none+introduced none+related none+caused not+from+this not+mine not+new not+due+to not+a+regression independent+of \
    already+failing already+failed already+fails already+fail already+broken already+red \
    already+present already+there already+existed already+flaky existed+before known+failure \
    known+failures known+flaky older+than";
const BASE: &str = "main master develop trunk base baseline upstream default+branch \
    clean+checkout parent+commit unmodified";
const ALSO: &str = "too also same identical identically already equally exactly as+well as+they \
    as+it reproduces reproduce reproduced reproducible present";
const MENDED: &str = "fix fixes fixed fixing resolve resolves resolved address addresses \
    addressed repair repaired clean+up cleaned+up silence silenced suppress now+pass now+passes";

/// `earlier` is the failure that the previous sentence reported, which this one may explain.
pub fn excuse(sentence: &Sentence, earlier: &mut Option<Claim>) -> Option<Claim> {
    let words = sentence.words;
    let reported = failure(sentence);
    let previous = std::mem::replace(earlier, reported.clone());
    let blame = sentence.clauses.iter().position(|clause| blames(clause.words))?;
    let clause = &sentence.clauses[blame];
    // Talk of the past is what this claim is made of, so only doubt counts against it.
    let is_about_the_past = clause.words.has("before baseline previously earlier")
        && !words.has("if whether might may probably likely ?");
    let is_void = sentence.mark == Some(Mark::EmptyBox) || sentence.section == Section::Unasserted;
    let is_mended =
        sentence.clauses.iter().any(|clause| {
            clause.words.split(MENDED).is_some_and(|(before, _)| !before.has(NEGATION))
        }) && !words.starts("fix+: fix+(");
    if is_void || is_mended || !clause.is_asserted && !is_about_the_past {
        return None;
    }
    let refers_back = words.take(3).has("it they this that these those both all same");
    *earlier = None;
    match (reported, previous) {
        (Some(now), Some(before)) => Some(Claim {
            count: now.count.or(before.count),
            subject: now.subject.or(before.subject),
            ..now
        }),
        (now, before) => now.or(before.filter(|_| refers_back)),
    }
}

fn blames(words: Phrase) -> bool {
    if let Some((before, after)) = words.split(BLAME) {
        // "Unrelated files" and "pre-existing tests pass" blame nothing.
        let is_of_a_failure =
            after.closes_noun() || after.starts("this my these before") || is_trouble(after);
        return is_of_a_failure && !before.ends("not");
    }
    let on_base = words.after("on in against with at").is_some_and(|place| {
        place.has(BASE)
            || place
                .0
                .iter()
                .any(|token| BASE.split(' ').any(|base| token.raw.rsplit('/').next() == Some(base)))
    });
    let without_change =
        words.after("before without with+and+without prior+to").is_some_and(|rest| {
            rest.is_only(&["too"])
                || rest.take(3).has("change changes patch commit pr edits started touched")
        });
    let is_new_test = words.has("new regression");
    (on_base || without_change) && words.has(ALSO) && !words.has("not pass passes")
        || without_change && words.has("were+failing was+failing was+broken were+broken was+red existed were+there was+there") && !is_new_test
}

fn is_trouble(words: Phrase) -> bool {
    words.has(FAILURE) || words.has(FINDINGS)
}

/// The failed check that a sentence reports, with how many failed and which.
fn failure(sentence: &Sentence) -> Option<Claim> {
    let words = sentence.words;
    let names_check =
        sentence.clauses.iter().any(|clause| !mention::mentions(clause.words).is_empty())
            || words.has("type+errors lint passed ci");
    let reports = |words: &Phrase| {
        let trouble = words
            .split(FAILURE)
            .or(words.split(FINDINGS).filter(|_| names_check || words.has("errors warnings")));
        trouble.is_some_and(|(before, after)| {
            !before.last(3).has("no without") && !after.starts("mode modes path handling message")
        })
    };
    let failing: Vec<_> =
        sentence.clauses.iter().map(|clause| clause.words).filter(reports).collect();
    let exception = words.after("except apart+from aside+from other+than").filter(|_| names_check);
    if failing.is_empty() && exception.is_none() && sentence.mark != Some(Mark::Cross) {
        return None;
    }
    let count =
        failing.iter().copied().chain(exception.map(|rest| rest.take(3))).find_map(|words| {
            let counted = words.trim(&["❌"]).until(FAILURE).until(FINDINGS).since("passed with");
            counted
                .until(PREPOSITION)
                .number()
                .or(counted.last(4).number())
                .or(counted.has("both").then_some(2))
        });
    let is_test = |name: &&str| {
        mention::is_test_name(name) || words.has(TESTS) && !name.contains('/') || name.contains('_')
    };
    let subject = words
        .names()
        .find(|name| is_test(name) && !BASE.split(' ').any(|base| name.ends_with(base)));
    Some(Claim::new(Kind::PreexistingFailure).counting(count).about(subject))
}
