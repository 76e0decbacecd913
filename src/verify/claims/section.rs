//! What a heading, or a line that leads into a list, says of all that stands under it.

use super::pattern::WordPattern;
use super::phrase::{ADVERB, NEGATION, Phrase};
use super::predicate::{FAILURE, PASSES};
use super::tokenizer;

const UNASSERTED: WordPattern = WordPattern(
    "how+to to+test to+verify to+reproduce next+steps todo to+do follow-up follow-ups future \
    remaining+work criteria requirements goals instructions baseline not+run not+done not+tested \
    please should must will expected suggested you+can",
);
const EVIDENCE: WordPattern = WordPattern(
    "testing tests test tested validation validated verification verified checks ran commands+run \
    qa pass passed passing evidence quality+gates",
);
const OF_TESTS: WordPattern =
    WordPattern("# test tests coverage unit regression integration new added");
const OF_ADDITIONS: WordPattern =
    WordPattern("# what was were i we here is the this pr also new file files added created");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Section {
    #[default]
    Prose,
    /// What the author ran.
    Evidence,
    /// What the author ran, and says has passed.
    Passed,
    /// Tests that the author either ran or wrote.
    Tests,
    /// What the change adds.
    Additions,
    /// Instructions, plans, or how things used to be.
    Unasserted,
}

impl Section {
    pub fn titled(title: &str) -> Self {
        let tokens = tokenizer::scan(title);
        let title = Phrase(&tokens).since(". !").trim("✅");
        let leads_in = title.ends(":");
        let title = title.drop_last(usize::from(leads_in));
        // Under a heading, an example is code, and the author's own words go on after it.
        let is_example = leads_in && title.has("example");
        let name = title.until("(");
        let has_passed = name.after(PASSES).is_some_and(|rest| rest.is_only(ADVERB))
            && !name.has(NEGATION)
            && !name.has(FAILURE)
            && !name.has("if when once until to");
        let is_new = name.has("added new created");
        if is_example || title.has(UNASSERTED) || title.starts("before previously run+the try") {
            Self::Unasserted
        } else if has_passed {
            Self::Passed
        } else if name.ends("adds") || is_new && name.is_made_of(&[OF_ADDITIONS, OF_TESTS]) {
            Self::Additions
        } else if name.has("test tests coverage") && name.is_only(OF_TESTS) {
            Self::Tests
        } else if title.has(EVIDENCE) && !title.has("add added new") {
            Self::Evidence
        } else {
            Self::Prose
        }
    }
}
