//! The words that say how a check went: "pass", "is not clean", "reports no errors".

use super::pattern::WordPattern;
use super::phrase::{AUXILIARY, Phrase};
use StatedResult::{Failed, NotRun, Passed};

/// How the author says that a check went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatedResult {
    Passed,
    Failed,
    NotRun,
}

impl StatedResult {
    pub fn passed_if(is_success: bool) -> Self {
        if is_success { Self::Passed } else { Self::Failed }
    }
}

pub const FAILURE: WordPattern = WordPattern(
    "fail fails failed failing failure failures red broken breaks hang hangs errored crashes \
    crashed panics flaky flake flakes timed+out times+out ❌",
);
pub const FINDINGS: WordPattern = WordPattern(
    "error errors warning warnings issue issues problems violations findings offenses offences \
    complaints diagnostics regressions",
);
pub const MENDED: WordPattern = WordPattern(
    "fix fixes fixed fixing resolve resolves resolved address addresses addressed repair repaired \
    clean+up cleaned+up silence silenced suppress",
);
pub const SUCCESS: WordPattern = WordPattern(
    "pass passes passed passing green succeed succeeds succeeded successful successfully success \
    ok okay clean cleanly fine happy works good satisfied quiet silent ✅ exit+no exits+no \
    exited+no exit+code+no exits+with+no exited+with+no nothing+to+report",
);
pub const PASSES: WordPattern = WordPattern("pass passes passed passing green");
const NOT_RUN: WordPattern = WordPattern(
    "not skipped skip unable pending blocked unavailable missing untested todo cancelled \
    unreachable running",
);
/// What may stand between a check and its result.
const LINKING: WordPattern = WordPattern(
    "remain remains remained stay stays stayed continue+to continues+to keep keeps come comes \
    came back went goes turned run runs ran report reports reported show shows showed give gives \
    gave got get returns returned find finds found flag flagged produce produced produces emits \
    yields finished finishes exits exited mended raises raised flags detects prints back+to \
    completed completes with of them # 100% added not no+longer never everything",
);

pub fn is_at_start(words: Phrase) -> bool {
    words.starts_any(&[SUCCESS, FAILURE, FINDINGS, LINKING, NOT_RUN, WordPattern("? : | verified")])
}

/// The result in a clause that leaves its check unsaid: "all green", "318 passed".
pub fn standing_alone(words: Phrase) -> Option<StatedResult> {
    // "Neither reported anything", "none of them failed".
    if let Some(rest) = words.strip("neither none").map(|rest| rest.trim(LINKING))
        && (is_any_trouble(rest) || rest.starts(FAILURE))
    {
        return Some(Passed);
    }
    if words.has("works") {
        return None;
    }
    result(words.trim("they it these those which every total final result results the i we"))
}

/// Of the predicate that the words start with.
pub fn result(words: Phrase) -> Option<StatedResult> {
    const ASIDES: WordPattern = WordPattern(
        "now still also again all both each fully currently locally too consistently already",
    );
    let rest = words.trim_all(&[LINKING, AUXILIARY, ASIDES]);
    let links = words.drop_last(rest.len());
    let is_negated = links.has("not never no+longer");
    if let Some(after) = rest.strip(SUCCESS) {
        if is_negated || after.has("? : |") && after.ends("no") {
            return Some(Failed);
        }
        let has_failures = after.splits(FAILURE).any(|(before, _)| before.last(2).has("#"));
        return is_intransitive(rest, after).then_some(StatedResult::passed_if(!has_failures));
    }
    if let Some(absent) = rest.strip("no without nothing none") {
        let is_spotless = is_trouble(absent) || rest.starts("nothing") && absent.closes_noun();
        return Some(if is_spotless { Passed } else { NotRun });
    }
    if is_negated && is_any_trouble(rest) {
        return Some(Passed);
    }
    if rest.starts(FAILURE) {
        return Some(StatedResult::passed_if(is_negated || rest.ends("no none")));
    }
    if rest.starts("most errors") || links.has("#") && rest.take(2).has(FINDINGS) {
        return Some(Failed);
    }
    (is_negated || rest.starts(NOT_RUN) && !links.has("#")).then_some(NotRun)
}

/// "New warnings", "a single failure"; but not "error message".
fn is_trouble(words: Phrase) -> bool {
    let head = words.split(FINDINGS).or_else(|| words.split(FAILURE));
    head.is_some_and(|(modifiers, after)| {
        modifiers.len() <= 2 && !after.starts("message messages handling")
    })
}

/// What a clean check does not report or do: "anything", "any issues", "complain".
fn is_any_trouble(words: Phrase) -> bool {
    words.strip("anything complain complains complained").is_some_and(Phrase::closes_noun)
        || words.strip("any").is_some_and(is_trouble)
}

/// Tests pass, or they pass *something*; they are clean, or they clean *up*.
fn is_intransitive(verb: Phrase, after: Phrase) -> bool {
    const MANNER: WordPattern = WordPattern(
        "unchanged unmodified fine green clean ok first every+time this+time before after even \
        according during overall using today reliably individually fresh end-to-end # no : ? | ✅",
    );
    if verb.starts("✅") || verb.starts("clean green") && after.starts("over") {
        return true;
    }
    if after.starts("@ $ to through into by via around over that is") && !after.starts("via+$") {
        return false;
    }
    let is_adverb = |word: &str| word.ends_with("ly") && word != "only" || word.ends_with("-wide");
    after.closes_noun() || after.starts(MANNER) || after.len() == 1 && is_adverb(&after.0[0].word)
}

/// The number in "96 passed".
pub fn tally(words: Phrase) -> Option<usize> {
    let (before, after) = words.split("passed passing pass green ✅")?;
    if let Some(count) = before.number()
        && !before.has("every each")
    {
        return Some(count);
    }
    // "Passed: 96".
    if after.len() <= 2 { after.trim(":").take(1).number() } else { None }
}
