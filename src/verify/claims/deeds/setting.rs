//! What the sentences before say of how the next is to be read.

use super::subjects;
use super::verbs::{Tense, Verb};
use crate::base::words::Phrases;
use crate::verify::claims::clause::Sentence;
use crate::verify::claims::layout::Block;
use crate::verify::claims::mark::Mark;
use crate::verify::claims::pattern::WordPattern;
use crate::verify::claims::phrase::Phrase;
use crate::verify::claims::section::Section;

const COMMIT_TYPES: WordPattern =
    WordPattern("feat fix docs chore refactor test ci build perf style revert");
const CHANGES: WordPattern = WordPattern(
    "changes changed modified created added updated updates deleted removed edited touched fixed \
    fixes fix implemented implementation done did cleaned patched new summary solution adds landed",
);
/// Under these, what is listed is not the author's finished work.
const OTHER_MATTERS: WordPattern = WordPattern(
    "relevant remaining remains open unchanged untouched not no options option proposed propose \
    suggested suggestions recommended recommendations recommend plan could would want upstream \
    incoming pulled problem problems cause background findings behavior behaviour works \
    usage to+fix",
);
/// The headings that a pull request opens with, and within how many sentences.
const PARTS: WordPattern = WordPattern("summary description what why problem context");
const OPENING: usize = 3;
/// A commit or a pull request often holds one of these, and a turn seldom does.
const SIGNS: Phrases = Phrases(&[
    "co-authored-by:",
    "signed-off-by:",
    "generated with",
    "this pr ",
    "this pull request",
    "# test plan",
    "# testing",
]);
/// A title that is made of these heads a list of the files that changed.
const FILES: WordPattern = WordPattern(
    "# the i what changes made new file files changed modified created updated edited touched \
    added this session and / ( ) :",
);
/// In tokens.
const LONGEST_TITLE: usize = 14;

#[derive(Default)]
pub struct Setting {
    sentences: usize,
    pub opens_as_a_commit: bool,
    /// It opens as a commit message or a pull request does, where "add" means "this adds".
    pub is_description: bool,
    /// Something further on suggests as much.
    pub may_be_description: bool,
    pub list: List,
    /// Whether the sentence is the first of its block.
    pub opens_a_block: bool,
}

/// What the latest heading or lead-in announces.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum List {
    #[default]
    Unknown,
    Changes,
    /// Of the files that changed, for as long as each item starts with one.
    Files,
    OtherMatters,
}

impl Setting {
    pub fn of(message: &str) -> Self {
        Self { may_be_description: SIGNS.found_in(&message.to_lowercase()), ..Self::default() }
    }

    pub fn enter(&mut self, sentence: &Sentence, block: &Block) {
        let words = sentence.words;
        self.opens_a_block = words.first().is_some_and(|it| it.span.start == 0);
        if self.list == List::Files
            && self.opens_a_block
            && words.first().and_then(subjects::file).is_none()
        {
            self.list = List::Changes;
        }
        if self.sentences == 0 {
            let is_order = Verb::starting(words).is_some_and(|(_, tense)| tense != Tense::Past)
                && sentence.clause(0).len() > 1
                && !sentence.clause(0).has("is are complete done applied committed pushed");
            self.opens_as_a_commit = commit_type(words).is_some() || is_order;
            self.is_description = self.opens_as_a_commit;
        }
        self.sentences += 1;
        self.is_description |=
            block.is_heading && self.sentences <= OPENING && words.is_only(PARTS);
        if block.is_heading || words.ends(":") {
            let title = words.last(LONGEST_TITLE);
            if title.until("@").has(OTHER_MATTERS) && !title.has("changed fixed changes+:") {
                self.list = List::OtherMatters;
            } else if words.has("file files changes changed")
                && words.has(CHANGES)
                && words.is_only(FILES)
            {
                self.list = List::Files;
            } else if title.has(CHANGES) {
                self.list = List::Changes;
            } else if block.is_heading && self.list == List::OtherMatters {
                self.list = List::Unknown;
            }
        }
    }

    pub fn lists_changes(&self) -> bool {
        matches!(self.list, List::Changes | List::Files)
    }

    pub fn is_first_sentence(&self) -> bool {
        self.sentences == 1
    }

    /// Whether it is a question, or an item of a plan.
    pub fn is_void(&self, sentence: &Sentence) -> bool {
        sentence.words.ends("?")
            || sentence.mark == Some(Mark::EmptyBox)
            || sentence.section == Section::Unasserted && sentence.mark != Some(Mark::Tick)
    }
}

/// The `fix` of `fix(parser): ...`.
pub fn commit_type(words: Phrase) -> Option<Phrase> {
    let rest = words.strip(COMMIT_TYPES)?;
    let rest = if rest.starts("(") { rest.after(")")? } else { rest };
    let is_lower_case = words.first()?.raw.starts_with(char::is_lowercase);
    (is_lower_case && rest.trim("!").starts(":")).then(|| words.take(1))
}
