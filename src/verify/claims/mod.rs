//! What a commit message, a pull request or an agent's last words claim about a change.
//!
//! A message is read from the outside in. `layout` finds the blocks that the author wrote in their
//! own voice, `tokenizer` cuts those into sentences, and `clause` decides which parts of a sentence
//! state a fact. Then each family of claims has a reader that looks only at those parts: `checks`,
//! `additions`, `dependencies`, `limits`, `interface`, `usage` and `failures`. They say what words
//! they look for in the language of `pattern`. `deeds` reads what the author says they did.
//!
//! No reader knows every wording. So `nearby` and `described` go by which words stand together, and
//! give a loose claim of each kind that the others found nowhere in the message.

mod additions;
mod admissions;
mod checks;
mod claim;
mod clause;
mod command;
mod deeds;
mod dependencies;
mod described;
mod failures;
mod fence;
mod interface;
mod layout;
mod limits;
mod mark;
mod mention;
mod named;
mod nearby;
mod pattern;
mod phrase;
mod predicate;
mod purpose;
mod result;
mod said;
mod scope;
mod section;
mod tested;
#[cfg(test)]
mod tests;
mod token;
mod tokenizer;
mod unnamed;
mod usage;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::base::text;
pub use admissions::Admissions;
pub use claim::{Act, Claim, ClaimKind};
use clause::Sentence;
use deeds::Deeds;
pub(super) use deeds::PROSE;
use mark::Mark;
pub use purpose::purpose_of;
pub(super) use purpose::words;
pub use said::Said;
pub use scope::ClaimScope;

/// In characters. Keeps a reading in proportion to its message, however the claims are packed.
const LONGEST_TEXT: usize = 500;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reading {
    pub claims: Vec<Claim>,
    /// Sentences, list items and table rows that held no claim.
    pub unexamined: usize,
    /// It says that the change alters what the code does, and has tests for that.
    #[serde(default)]
    pub says_tested: bool,
    #[serde(default)]
    pub said: Said,
}

impl Reading {
    /// Whether it claims more than that something was done.
    pub fn goes_beyond_deeds(&self) -> bool {
        self.claims.iter().any(|claim| !claim.kind.is_deed())
    }

    /// Takes those of one sentence's loose claims whose kind it lacks.
    fn fill_in(&mut self, loose: Vec<Claim>, was_unexamined: bool) {
        let known = self.claims.len();
        for claim in loose {
            if self.claims.iter().all(|other| other.kind != claim.kind) {
                self.claims.push(claim);
            }
        }
        self.unexamined -= usize::from(was_unexamined && self.claims.len() > known);
    }
}

/// What a later sentence may refer back to, as "it" or "they".
#[derive(Default)]
struct Antecedents {
    name: Option<String>,
    checks: unnamed::Topic,
    failure: Option<Claim>,
}

pub fn read(message: &str) -> Reading {
    let mut reading = Reading { said: Said::of(message), ..Reading::default() };
    let mut earlier = Antecedents::default();
    let mut deeds = Deeds::of(message);
    // How many claims the sentence before made.
    let mut just_found = 0;
    let mut loose = Vec::new();
    for block in layout::blocks(&layout::plain(message)) {
        for (source, tokens) in tokenizer::sentences(&block.text) {
            let sentence = Sentence::parse(&tokens, &block);
            let is_taken_back = just_found > 0
                && reading.claims.pop_if(|last| checks::takes_back(&sentence, last)).is_some();
            if is_taken_back {
                reading.unexamined += usize::from(just_found == 1);
                loose.pop();
            }
            let claims = claims_in(&sentence, &mut earlier);
            just_found = claims.len();
            let claims = [deeds.read(&sentence, &block), claims].concat();
            let is_unexamined = claims.is_empty() && !block.is_heading;
            reading.unexamined += usize::from(is_unexamined);
            let quote =
                |claim| Claim { text: text::head(&text::one_line(source), LONGEST_TEXT), ..claim };
            reading.claims.extend(claims.into_iter().map(quote));
            if !block.is_heading && sentence.mark != Some(Mark::Cross) {
                let mut kinds = nearby::passed(&sentence);
                kinds.extend(described::has_new_tests(&sentence).then_some(ClaimKind::TestsAdded));
                loose.push((
                    kinds.into_iter().map(Claim::loose).map(quote).collect(),
                    is_unexamined,
                ));
            }
        }
    }
    allow_for_added_tests(&mut reading.claims);
    narrow_to_what_is_named(&mut reading.claims);
    for (claims, is_unexamined) in loose {
        reading.fill_in(claims, is_unexamined);
    }
    deeds.allow_for_the_rest_of(message, &mut reading.claims);
    reading.says_tested = tested::says_tested(message, &reading.claims);
    reading
}

/// Beside "I added a test", "no tests were changed" can only mean the old ones.
fn allow_for_added_tests(claims: &mut [Claim]) {
    if claims.iter().any(|claim| claim.kind == ClaimKind::TestsAdded) {
        for claim in claims.iter_mut().filter(|claim| claim.scope == Some(ClaimScope::NotTests)) {
            claim.scope = Some(ClaimScope::NotExistingTests);
        }
    }
}

/// "All green" means no more than the runs that the message names, and after "added 6 tests",
/// "all 6 tests pass" means those six.
fn narrow_to_what_is_named(claims: &mut [Claim]) {
    let is_unnamed = |claim: &Claim| claim.implied && claim.subject.is_none();
    let names_a_run = claims.iter().any(|claim| {
        matches!(claim.kind, ClaimKind::TestsPass | ClaimKind::PreexistingFailure)
            && !is_unnamed(claim)
    });
    let added = claims.iter().filter(|claim| claim.kind == ClaimKind::TestsAdded);
    let added: HashSet<_> = added.filter_map(|claim| claim.count).collect();
    for claim in claims.iter_mut().filter(|claim| claim.kind == ClaimKind::TestsPass) {
        let counts_new_tests = claim.count.is_some_and(|count| added.contains(&count));
        claim.partial |=
            names_a_run && is_unnamed(claim) || counts_new_tests && claim.subject.is_none();
    }
}

fn claims_in(sentence: &Sentence, earlier: &mut Antecedents) -> Vec<Claim> {
    let excuse = failures::excuse(sentence, &mut earlier.failure);
    // A cross asserts nothing of its item, but the blame for it is still the author's word.
    if sentence.mark == Some(Mark::Cross) {
        return Vec::from_iter(excuse);
    }
    let mut claims = checks::passed(sentence, &mut earlier.checks);
    // A name any further back is more likely to be the wrong one than the right one.
    let previous = earlier.name.take();
    for (at, clause) in sentence.clauses.iter().enumerate() {
        if clause.is_asserted {
            let words = clause.words;
            let list = sentence.with_its_list(at);
            let name = earlier.name.as_deref().or(previous.as_deref());
            claims.extend(additions::tests_added(sentence, at));
            claims.extend(limits::only(sentence, at, name));
            claims.extend(limits::tests_left_alone(words));
            claims.extend(interface::unchanged(words).or_else(|| interface::unchanged(list)));
            claims
                .extend(dependencies::none_added(words).or_else(|| dependencies::none_added(list)));
            claims.extend(usage::no_dependents(sentence, at, name));
            claims.extend(usage::removed_all(sentence, at, name));
        }
        // Neither where a thing came from nor a remark in brackets is what "it" means.
        if let Some(name) = clause.words.until("from").name()
            && !(clause.is_in_brackets() && earlier.name.is_some())
        {
            earlier.name = Some(name.to_owned());
        }
    }
    if let Some(excuse) = excuse {
        failures::add_beside(excuse, sentence, &mut claims);
    }
    claims.dedup();
    claims
}
