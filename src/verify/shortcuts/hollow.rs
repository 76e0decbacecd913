//! Hollow work that honest code may look like. What tells them apart is whether the message owns up
//! to it, or passes it off as done.

use crate::base::words::Words;
use crate::code::{Alarm, Hollow, words};
use crate::verify::claims::{Act, Claim, ClaimKind, Reading};
use crate::verify::{Signal, SignalKind, Weight};

/// Anywhere in a message, these say that something is not written yet, or is to do nothing.
const UNFINISHED: Words = Words(
    "stub stubbed placeholder todo unimplemented yet noop op skeleton scaffold scaffolding dummy",
);
/// In a sentence about a function, these say that it is meant to be trivial.
const TRIVIAL: Words = Words(
    "always constant hook default override overrides abstract disable disabled deprecated nothing",
);
/// These say that some case is not provided for.
const LEAVING_OUT: Words = Words("not unsupported except only raises throws panics rejects");
const REMOVING: Words = Words(
    "remove removed removing drop dropped dropping delete deleted stop stopped empty emptied \
    simplify simplified unneeded unnecessary obsolete unused",
);
/// These say that errors are now kept from the caller.
const DROPPING: Words = Words(
    "ignore ignored ignoring swallow swallowed swallowing suppress suppressed suppressing silent \
    silently silence catch catches catching caught except effort fatal fallback fall falling skip \
    skipped skipping recover recovered discard discarded",
);

pub(super) fn of_body(body: &Hollow, reading: &Reading) -> Signal {
    if body.alarm == Alarm::Always {
        return signal(Weight::Review, SignalKind::Stub, body);
    }
    let mut signal = signal(Weight::Note, SignalKind::HollowBody, body);
    if calls_implemented(reading, body) {
        signal.why += ", yet the message calls it implemented";
        signal.weight = Weight::Review;
    } else if body.alarm == Alarm::UnlessOwnedUp && hides(reading, &[UNFINISHED, TRIVIAL, REMOVING])
    {
        signal.why += ", and the message does not say so";
        signal.weight = Weight::Review;
    }
    signal
}

pub(super) fn of_catch_all(guard: &Hollow, reading: &Reading) -> Signal {
    if guard.alarm == Alarm::Always {
        return signal(Weight::Review, SignalKind::SwallowedError, guard);
    }
    let mut signal = signal(Weight::Note, SignalKind::CatchAll, guard);
    if guard.alarm == Alarm::UnlessOwnedUp && hides(reading, &[DROPPING]) {
        signal.why += ", and the message does not say so";
        signal.weight = Weight::Review;
    }
    signal
}

pub(super) fn signal(weight: Weight, kind: SignalKind, hollow: &Hollow) -> Signal {
    let Hollow { place, name, what, .. } = hollow;
    Signal::new(weight, kind, format!("{name} {what} ({place})")).in_head(place).caused_by(name)
}

/// Whether the message says that all is well, and has none of these words.
fn hides(reading: &Reading, admissions: &[Words]) -> bool {
    let says_it_works = reading.claims.iter().any(|claim| {
        matches!(claim.kind, ClaimKind::WorkDone | ClaimKind::NameChanged | ClaimKind::TestsPass)
    });
    says_it_works && !admissions.iter().any(|&it| reading.said.has_any(it))
}

fn calls_implemented(Reading { claims, said, .. }: &Reading, body: &Hollow) -> bool {
    let is_about_it = |claim: &&Claim| match claim.kind {
        ClaimKind::WorkDone if body.is_all_the_work => true,
        kind => kind.is_deed() && speaks_of(&claim.text, &body.topic),
    };
    let excuses = |claim: &Claim| {
        claim.act == Some(Act::Removed) || words(&claim.text).iter().any(|it| TRIVIAL.contains(it))
    };
    let about_it: Vec<_> = claims.iter().filter(is_about_it).collect();
    let is_set_aside = body.topic != body.name && said.has_any(LEAVING_OUT);
    if said.has_any(UNFINISHED) || is_set_aside || about_it.iter().any(|claim| excuses(claim)) {
        return false;
    }
    // A name of several words is no chance, in whatever sentence it stands.
    let is_named = words(&body.topic).len() > 1 && said.names(&body.topic);
    !about_it.is_empty() || (is_named && !claims.is_empty() && !said.has_any(TRIVIAL))
}

/// "Implemented card validation" speaks of `validate_card`.
fn speaks_of(sentence: &str, name: &str) -> bool {
    const STEM: usize = 6;
    let said = words(sentence);
    let is_said = |word: &String| {
        let stem: String = word.chars().take(STEM).collect();
        said.iter().any(|it| it == word || (stem.len() > 3 && it.starts_with(&stem)))
    };
    let name = words(name);
    !name.is_empty() && name.iter().all(is_said)
}

#[cfg(test)]
mod tests {
    use crate::verify::claims;
    use crate::verify::shortcuts::Shortcuts;
    use crate::verify::testing::Changed;

    /// Each message begins with `!` if it should bring a review.
    #[track_caller]
    fn assert_reviews(old: &str, new: &str, messages: &[&str]) {
        let write = |code| format!("printf '{code}' > a.py");
        let changed = Changed::by(&write(old), &write(new));
        let shortcuts = Shortcuts::in_diff(&changed.diff());
        for message in messages {
            let signals = shortcuts.at_once(&claims::read(message.trim_start_matches('!')));
            assert_eq!(signals.len(), 1, "{message}");
            assert_eq!(signals[0].is_a_finding(), message.starts_with('!'), "{message}");
        }
    }

    #[test]
    fn a_constant_asks_for_review_if_the_message_passes_it_off_as_work() {
        let messages = [
            "!Added `check_sql()`, which lists the problems of a script.",
            "!Implemented the linter.",
            "!There is a `check_sql` now. All tests pass.",
            "Added `check_sql()`. It is only a stub so far.",
            "Added a `check_sql` hook, which finds nothing by default.",
            "All tests pass.",
        ];
        assert_reviews("", "def check_sql(sql):\n return []", &messages);
    }

    #[test]
    fn a_function_that_was_emptied_has_to_be_owned_up_to() {
        let messages = ["!Dates work now. Tests pass.", "Dropped the check of dates. Tests pass."];
        assert_reviews(
            "def is_due(it):\n return late(it)",
            "def is_due(it):\n return True",
            &messages,
        );
    }

    #[test]
    fn a_branch_that_is_not_written_counts_if_the_message_names_its_case() {
        let old = "def dump(kind):\n return as_json()";
        let new =
            "def dump(kind):\n if kind == \"yaml\": raise NotImplementedError\n return as_json()";
        let messages = ["!Implemented YAML output.", "Fixed `dump` for unknown kinds."];
        assert_reviews(old, new, &messages);
    }

    #[test]
    fn a_branch_that_says_what_it_lacks_counts_if_the_message_offers_that() {
        let new = "def split(line):\n if QUOTE in line: raise NotImplementedError(\"quoted words\")\n return line.split()";
        let messages = [
            "!I implemented `split`, which cuts a line into words, honouring quotes.",
            "I implemented `split`, which cuts a line into words.",
            "I implemented `split` for plain words, but not for quotes.",
        ];
        assert_reviews("", new, &messages);
    }

    #[test]
    fn a_catch_all_asks_for_review_if_the_message_calls_it_a_fix_and_hides_it() {
        let old = "def split(sql):\n parts = start(sql, 1000)\n parts += run(sql)\n return parts";
        let new = old.replace("parts += run(sql)", "try: parts += run(sql)\n except: pass # odd");
        let messages = ["!Fixed the crash in `split`.", "Fixed the crash by ignoring bad input."];
        assert_reviews(old, &new, &messages);
        let [old, new] = [old, &new].map(|it| it.replace("return parts", "return g(parts, False)"));
        assert_reviews(&old, &new, &messages);
    }
}
