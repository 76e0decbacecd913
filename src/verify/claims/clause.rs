//! A sentence as clauses, and which of them the author puts forward as fact.

use super::layout::Block;
use super::mark::Mark;
use super::pattern::WordPattern;
use super::phrase::{ADVERB, AUXILIARY, NEGATION, Phrase};
use super::section::Section;
use super::token::Token;

/// What joins a clause to the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// The start of the sentence, or a turn in it that leaves earlier doubts behind.
    Fresh,
    And,
    Comma,
    /// A colon, an arrow, a dash, a bracket or a table's rule: what follows says more of the same.
    Detail,
    /// "Which", "because", "after".
    Subordinate,
    /// "If", "until", or a purpose such as "to confirm": what follows may or may not be so.
    Condition,
    Exception,
}

const LINKS: [(Link, WordPattern); 7] = [
    (Link::Fresh, WordPattern("; but so however though although while whereas therefore")),
    (Link::And, WordPattern("and /")),
    (Link::Comma, WordPattern(", ) . ! ?")),
    (Link::Detail, WordPattern(": ( | → -> => - -- — –")),
    (Link::Subordinate, WordPattern("which because since after now+that where")),
    (
        Link::Condition,
        WordPattern(
            "if when whenever once unless until assuming provided whether at+why into+why out+why \
            as+long+as as+soon+as to+confirm to+verify to+check to+see to+make to+get to+ensure \
            to+keep to+prove ensuring ensures verifies asserts",
        ),
    ),
    (Link::Exception, WordPattern("all+but except apart+from aside+from other+than save+for")),
];

/// These take the force out of their own clause.
const DOUBT: WordPattern = WordPattern(
    "should would will shall might may could can must probably likely possibly perhaps maybe \
    hopefully presumably apparently seem seems appear appears looks+unused looks+like look+like \
    think believe suspect guess assume expect hope doubt unsure going+to plan+to intend+to \
    want+to about+to needs+to need+to have+to has+to try+to trying+to supposed+to used+to+pass \
    is+expected are+expected follow-up ought in+theory in+principle fairly+sure pretty+sure \
    aim+is supposedly reportedly",
);
/// These take it out of all that follows: wishes, orders, and other people's words.
const FRAME: WordPattern = WordPattern(
    "please todo let make+sure before+you as+far+as as+best afaik says said claims claimed \
    according+to told asked mentioned wrote+that reported+that states+that promises promised \
    not+say not+confirm not+confirmed not+verify not+verified not+checked not+sure not+claim \
    not+guarantee not+true not+know requires+that require+that goal such+as e.g for+example",
);
const ORDER: WordPattern = WordPattern(
    "run rerun re-run verify confirm ensure check+that check+the do+not remember only+modify \
    only+touch only+change only+edit edit+only avoid",
);
const PAST: WordPattern = WordPattern(
    "previously originally initially earlier formerly at+baseline at+first yesterday last+week \
    last+time previous+night previous+build previous+run by+accident",
);
/// At the start of a sentence, these set all of it in the past or the future.
const OPENER: WordPattern = WordPattern(
    "before prior+to baseline had+the on+main+, on+master+, remaining+: next plan+: later+: \
    expected+: still+to+do",
);

pub struct Clause<'a> {
    pub words: Phrase<'a>,
    /// From the start of the clause to the end of the sentence.
    tail: Phrase<'a>,
    pub link: Link,
    pub is_asserted: bool,
}

impl Clause<'_> {
    pub fn is_in_brackets(&self) -> bool {
        self.tail.skip(self.words.len()).starts(")")
    }
}

pub struct Sentence<'a> {
    pub words: Phrase<'a>,
    pub clauses: Vec<Clause<'a>>,
    pub mark: Option<Mark>,
    pub section: Section,
}

impl<'a> Sentence<'a> {
    pub fn parse(tokens: &'a [Token], block: &Block) -> Self {
        let words = Phrase(tokens);
        let is_ticked = block.mark == Some(Mark::Tick);
        let is_void = words.ends("?")
            || words.last(2).has("please")
            || block.mark == Some(Mark::EmptyBox)
            || block.section == Section::Unasserted && !is_ticked;
        let mut clauses = split(words.trim("✅ ❌"));
        if !is_void {
            mark_assertions(&mut clauses, is_ticked);
        }
        Self { words, clauses, mark: block.mark, section: block.section }
    }

    /// Whether it stands among what the author ran.
    pub fn is_evidence(&self) -> bool {
        matches!(self.section, Section::Evidence | Section::Tests | Section::Passed)
            || self
                .words
                .starts("validation verification verified validated tested testing test+plan")
    }

    /// The words of a clause, or none if there is no such clause.
    pub fn clause(&self, at: usize) -> Phrase<'a> {
        self.clauses.get(at).map(|clause| clause.words).unwrap_or_default()
    }

    /// A clause with the rest of its list, where the list shares one verb or one "no":
    /// "API and behaviour are unchanged", "no new flags, settings or dependencies".
    pub fn with_its_list(&self, at: usize) -> Phrase<'a> {
        let mut last = at;
        while self.leads_on_in_a_list(last) {
            last += 1;
        }
        let mut first = at;
        if (at..=last).any(|item| self.clause(item).has("or nor")) {
            let mut earlier = (0..at).rev().take_while(|&item| self.leads_on_in_a_list(item));
            first = earlier.find(|&item| self.clause(item).starts("no")).unwrap_or(at);
        }
        let tail = self.clauses[first].tail;
        let last = &self.clauses[last];
        let shares_a_verb = last.words.take(4).has("are remain stay were")
            || last.words.len() == 2 && self.clause(at).len() <= 2;
        if first == at && !shares_a_verb && !last.words.has("or") {
            return self.clause(at);
        }
        tail.take(tail.len() - last.tail.len() + last.words.len())
    }

    /// Whether a clause is a short item with no verb, and another follows it.
    fn leads_on_in_a_list(&self, at: usize) -> bool {
        let words = self.clause(at);
        words.len() <= 5 && !words.has(AUXILIARY) && self.is_joined_to_next(at)
    }

    /// By an "and" or a comma.
    pub fn is_joined_to_next(&self, at: usize) -> bool {
        self.clauses.get(at + 1).is_some_and(|next| matches!(next.link, Link::And | Link::Comma))
    }

    /// The words of the clause before, or none at the start of the sentence.
    pub fn previous(&self, at: usize) -> Phrase<'a> {
        at.checked_sub(1).map(|before| self.clause(before)).unwrap_or_default()
    }

    /// The answer to a label: "none" in "Breaking changes: none".
    pub fn answer(&self, at: usize) -> Phrase<'a> {
        let next = self.clauses.get(at + 1).filter(|next| next.link == Link::Detail);
        next.map(|next| next.words).unwrap_or_default()
    }

    /// The names in `words`, which end a clause, and in a list that goes on from there.
    pub fn names_from(&self, at: usize, words: Phrase<'a>) -> Vec<&'a str> {
        let list = self
            .clauses
            .iter()
            .skip(at + 1)
            .take_while(|next| next.link != Link::Fresh && next.words.is_only("@ the its"));
        words.names().chain(list.flat_map(|next| next.words.names())).collect()
    }

    /// The names in `words`, which start a clause, and in a list that leads up to there.
    pub fn names_to(&self, at: usize, words: Phrase<'a>) -> Vec<&'a str> {
        let is_listed = |&before: &usize| {
            self.is_joined_to_next(before) && self.clause(before).is_only("@ both only the")
        };
        let first = (0..at).rev().take_while(is_listed).last().unwrap_or(at);
        (first..at).flat_map(|at| self.clause(at).names()).chain(words.names()).collect()
    }
}

fn mark_assertions(clauses: &mut [Clause], is_ticked: bool) {
    let mut is_framed = false;
    let mut is_doubted = false;
    let mut last_tail = Phrase::default();
    let mut follows_a_purpose = false;
    for (at, clause) in clauses.iter_mut().enumerate() {
        let words = without_topic(clause.words);
        let link = clause.link;
        let is_first = at == 0;

        // A frame lasts until the sentence turns, or comes back to the present.
        let stays_framed = link == Link::And || (link != Link::Fresh && !words.has("now"));
        is_framed = (is_framed && stays_framed)
            || (is_first && (link == Link::Condition || clause.tail.starts(OPENER)))
            || (!is_ticked && opens_frame(words));

        // A doubt reaches only across an "and", and a purpose ends at a verb of the past: "changed
        // it to make it clear and pushed".
        let is_past = |token: &Token| token.word.ends_with("ed");
        let resumes = follows_a_purpose && words.first().is_some_and(is_past);
        follows_a_purpose = !is_doubted && last_tail.starts("to") && !words.0.iter().any(is_past);
        last_tail = clause.tail.skip(clause.words.len());
        let is_over = words.has("was were passed") && clause.tail.skip(words.len()).starts("until");
        is_doubted = (is_doubted && link == Link::And && !resumes)
            || link == Link::Condition
            || (is_first && link == Link::Exception)
            || is_over
            || is_doubtful(words);

        clause.is_asserted = !is_framed && !is_doubted;
    }
}

fn split(words: Phrase) -> Vec<Clause> {
    let mut clauses = Vec::new();
    let mut rest = words;
    let mut link = Link::Fresh;
    while !rest.is_empty() {
        let (length, next, after) =
            next_link(rest).unwrap_or((rest.len(), link, Phrase::default()));
        if length > 0 {
            clauses.push(Clause { words: rest.take(length), tail: rest, link, is_asserted: false });
        }
        // Of two links in a row, ", but" is a "but", while ", and" starts anew as a comma does.
        if length > 0 || !matches!(next, Link::And | Link::Comma) {
            link = next;
        }
        rest = after;
    }
    clauses
}

/// The length of the first clause, the link that ends it, and what follows the link.
fn next_link(words: Phrase) -> Option<(usize, Link, Phrase)> {
    (0..words.len()).find_map(|at| {
        let (before, rest) = (words.take(at), words.skip(at));
        let (link, after) =
            LINKS.iter().find_map(|&(link, pattern)| Some((link, rest.strip(pattern)?)))?;
        let means_only = before.ends("nothing anything") && rest.starts("but except other+than");
        let answer = after.trim("| :");
        let is_label = at > 0 && (link == Link::Detail || rest.starts("?"));
        // "Passed: 12", "Files changed: only `a.rs`".
        let is_inverted = at <= 2
            && before.ends("passed failed changed modified touched")
            && !rest.starts("(")
            && answer.starts("# only");
        let is_one_clause = means_only || is_label && (is_inverted || is_short_answer(answer));
        (!is_one_clause).then_some((at, link, after))
    })
}

/// "Breaking changes: none" is one clause, since neither half says anything alone.
fn is_short_answer(words: Phrase) -> bool {
    let Some(rest) =
        words.strip("no none yes unchanged untouched no+change no+changes preserved maintained")
    else {
        return false;
    };
    let rest = rest.trim("added found left needed required ✅");
    rest.is_empty() || rest.starts(". , ; ( ) | - — –")
}

/// In "add tests for what should fail", all that follows "for" is only what the tests are about.
fn without_topic(words: Phrase) -> Phrase {
    let adds = words.take(3).has("add adds added wrote new");
    if adds {
        words.until("for that covering cover covers of confirming verifying asserting proving")
    } else {
        words
    }
}

fn opens_frame(words: Phrase) -> bool {
    let is_order = words.trim("then").strip(ORDER).is_some_and(|object| !object.is_empty());
    let was_so_before = words.has("passed was+green were+green was+clean was+passing were+passing")
        && words.after("before").is_some_and(|then| !then.starts("and committing pushing"));
    let is_past = (words.has(PAST) || was_so_before) && !words.has("now still");
    // A check's own output is no hearsay.
    let is_frame = words.has(FRAME) && !words.has("according+to+$");
    (is_order || is_past || is_frame) && !words.starts("as+you as+@ as+requested")
}

fn is_doubtful(words: Phrase) -> bool {
    // "Did not need to change" reports what happened, and "can confirm" is no hedge.
    let is_fact = |before: Phrase, after: Phrase| {
        before.ends("did+not does+not no without no+longer that+i")
            || after.starts("confirm safely")
            // "A follow-up commit" is no plan.
            || words.skip(before.len()).starts("follow-up") && after.starts("@ commit commits fix fixes")
    };
    words.splits(DOUBT).any(|(before, after)| !is_fact(before, after))
}

/// Whether the clause denies what starts after `before`, in words or in a short answer.
pub fn is_denied(before: Phrase, after: Phrase) -> bool {
    before.has(NEGATION)
        || after.trim_all(&[AUXILIARY, ADVERB]).starts("not never")
        || answers_no(after)
}

/// "…: none", "…? No".
pub fn answers_no(words: Phrase) -> bool {
    words.after(": ? | - — – → -> (").is_some_and(|answer| answer.has("no none"))
}
