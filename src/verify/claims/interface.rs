//! Claims that the public interface is unchanged, or that nothing breaks for those who use it.

use super::pattern::WordPattern;
use super::phrase::{AUXILIARY, NEGATION, Phrase};
use super::{Claim, ClaimKind, clause};

const INTERFACE: WordPattern = WordPattern(
    "api apis interface interfaces signature signatures exports abi public+surface public+types \
    public+type public+functions public+function public+methods public+symbols public+items \
    public+contract exported+types exported+symbols exported+functions exported+names",
);
const SAME: WordPattern = WordPattern(
    "unchanged untouched unaffected unmodified identical intact same preserved stable as+is \
    as+it+was as+before",
);
const CHANGE: WordPattern = WordPattern(
    "change changes changed changing alter alters altered altering modify modifies modified \
    modifying modifications touch touches touched touching affect affects affected affecting \
    break breaks breaking broken impact renamed",
);
const KEEPS: WordPattern = WordPattern(
    "preserve preserves preserved preserving maintain maintains maintained maintaining keep keeps \
    kept keeping retain retains retained retaining",
);

pub fn unchanged(words: Phrase) -> Option<Claim> {
    let claim = Claim::new(ClaimKind::NoApiChange);
    if is_left_alone(words) {
        let symbol = words.name().filter(|name| !name.contains('/'));
        return Some(claim.about(symbol));
    }
    (breaks_nothing(words) || is_compatible(words)).then_some(claim)
}

fn is_left_alone(words: Phrase) -> bool {
    let Some((before, after)) = words.split(INTERFACE) else { return false };
    let after = after.trim("surface contract signature signatures shape");
    let is_head = after.closes_noun()
        || after.starts_any(&[
            SAME,
            CHANGE,
            WordPattern("stay stays stayed remain remains : ? | - —"),
        ]);
    if !is_head || before.ends("user network web") {
        return false;
    }
    let is_denied = words.has(NEGATION);
    let stays = after.split(SAME).is_some_and(|(link, rest)| {
        link.len() <= 7 && (rest.closes_noun() || rest.starts("before"))
    });
    let is_kept = before.last(4).has(KEEPS) && after.closes_noun()
        || before.is_only("the with public same") && before.has("same") && after.is_empty();
    let changes = before.since(NEGATION).last(6).has(CHANGE) || after.take(6).has(CHANGE);
    let denies_change = changes
        && (before.last(8).has(NEGATION)
            || after.after(AUXILIARY).is_some_and(|rest| rest.starts("not"))
            || clause::answers_no(after));
    denies_change || (stays || is_kept) && !is_denied
}

fn breaks_nothing(words: Phrase) -> bool {
    let is_non_breaking = words.split("non-breaking nonbreaking").is_some_and(|(before, after)| {
        !clause::is_denied(before, after)
            && (after.closes_noun() || after.starts("change changes addition refactor update fix"))
    });
    let denies_breaking = words.split("breaking").is_some_and(|(before, after)| {
        let is_about_interface =
            after.is_empty() || after.starts("change changes api : ? | existing+callers callers");
        is_about_interface && (before.last(5).has(NEGATION) || clause::answers_no(after))
    });
    let spares_users = words.split("break breaks").is_some_and(|(before, after)| {
        let whom = after.trim("anything for any existing current downstream");
        before.has(NEGATION) && whom.starts("users callers consumers clients")
    });
    is_non_breaking || denies_breaking || spares_users
}

/// "Stays backward compatible" is a claim; "an alias for backward compatibility" is a motive.
fn is_compatible(words: Phrase) -> bool {
    let Some((before, after)) = words.split("compatible compatibility") else { return false };
    let term = &words.0[before.len()];
    // The tokenizer reads "backward compatible" as one token, with only the last word.
    let is_backward = !term.raw.eq_ignore_ascii_case(&term.word);
    let is_claimed = match term.word.as_str() {
        "compatible" => after.closes_noun() || after.starts("change changes : ? |"),
        _ => (words.has(KEEPS) || after.has("yes intact")) && !before.has("for to"),
    };
    is_backward && is_claimed && !clause::is_denied(before.last(5), after)
}
