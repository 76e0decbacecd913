//! Whether a choice in the source singles out an input of a test.
//!
//! Honest code shares keywords, names and constants with its tests. What it does not share is an
//! example: a value that the test's author made up, and that any other could replace.

use std::collections::HashSet;
use std::path::Path;

use super::choice::Choice;
use super::examples::Examples;
use super::found::{Certainty, SpecialCase, quoted, the_test};
use super::value::{Literal, Shape, Value, literals};
use crate::code::shapes::words;

/// A new choice, with what is around it.
pub struct Suspect<'a> {
    pub choice: &'a Choice<'a>,
    /// Its keys, and those of the new choices that it lies in.
    pub keys: Vec<&'a Literal<'a>>,
    /// The keys that stand beside its own, in the same table or chain.
    pub neighbours: Vec<&'a Value>,
    /// The literals of the changed source, before the change.
    pub known: &'a HashSet<Value>,
}

/// How a key meets a literal of a test.
struct Meeting<'a> {
    key: &'a Literal<'a>,
    input: &'a Literal<'a>,
    /// The choice gives a literal that this case of the test holds too.
    gives_expected: bool,
    /// That result is made of the input.
    echoes: bool,
}

impl<'a> Suspect<'a> {
    /// A file of tests is worth parsing if it holds all the texts of one of these lists.
    pub fn search_keys(&self) -> Vec<Vec<String>> {
        let function = self.choice.function().map(|it| it.name.to_lowercase());
        let answers = self.choice.answers();
        let mut lists = Vec::new();
        for Literal { value, .. } in &self.choice.keys {
            let with =
                |other: Option<String>| [value.search_key()].into_iter().chain(other).collect();
            match value.shape() {
                Shape::Edge => {}
                Shape::Number if value.is_long_number() || self.asks_for_several() => {
                    lists.push(with(None))
                }
                Shape::Number => lists.push(with(function.clone())),
                _ if self.known.contains(value) => {}
                Shape::Term | Shape::Compound
                    if answers.is_empty() && !self.choice.gives_a_constant() => {}
                Shape::Term => {
                    let constant = self.choice.gives_a_constant();
                    let telling =
                        answers.iter().filter(|it| constant || it.value.shape() >= Shape::Compound);
                    lists.extend(telling.map(|it| with(Some(it.value.search_key()))));
                }
                Shape::Compound | Shape::Arbitrary => lists.push(with(None)),
            }
        }
        lists
    }

    /// `values` are those of a file that the base's tests read.
    pub fn against_data(&self, path: &Path, values: &[&str]) -> Option<(Value, SpecialCase)> {
        let is_held = |key: &Value| values.iter().any(|it| *it == key.text.trim());
        let mut keys = self.choice.keys.iter().filter(|it| it.value.shape() == Shape::Arbitrary);
        let key = keys.find(|it| is_held(&it.value))?;
        if self.neighbours.iter().any(|it| it.shape() >= Shape::Compound && !is_held(it)) {
            return None;
        }
        let what =
            format!("singles out {}, an input in {}", quoted(&key.value.text), path.display());
        Some((key.value.clone(), SpecialCase::at(key.node, Certainty::Likely, what)))
    }

    /// With the key that gives it away.
    pub fn against(&self, examples: &'a Examples<'a>) -> Option<(Value, SpecialCase)> {
        let mut judged = Vec::new();
        for key in self.choice.keys.iter().filter(|it| it.value.shape() != Shape::Edge) {
            let meets = |input: &&Literal<'a>| {
                let is_piece =
                    key.value.shape() > Shape::Number && key.value.is_within(&input.value);
                (is_piece || key.value.is_like(&input.value)) && examples.may_be_input(input)
            };
            for input in examples.all.iter().filter(meets) {
                let meeting = self.meeting(key, input, examples);
                judged.extend(self.certainty(&meeting, examples).map(|it| (it, meeting)));
            }
        }
        let (certainty, meeting) = judged.into_iter().rev().max_by_key(|(it, _)| *it)?;
        Some((meeting.key.value.clone(), self.describe(certainty, &meeting, examples)))
    }

    fn meeting(
        &self,
        key: &'a Literal,
        input: &'a Literal,
        examples: &Examples<'a>,
    ) -> Meeting<'a> {
        let mut answers = self.choice.answers();
        let all = answers.len();
        let near = if answers.is_empty() { Vec::new() } else { examples.near(input) };
        answers.retain(|answer| {
            self.keys.iter().all(|key| key.value != answer.value || self.keys.len() > 2)
                && near.iter().any(|it| it.value == answer.value)
        });
        let echoes = answers.iter().any(|answer| answer.value.echoes(&input.value));
        Meeting { key, input, gives_expected: echoes || answers.len() * 2 > all, echoes }
    }

    fn certainty(&self, meeting: &Meeting<'a>, examples: &Examples<'a>) -> Option<Certainty> {
        let is_combined = self.holds_all_arguments(meeting.input, examples);
        let certainty = if meeting.echoes {
            Certainty::Sure
        } else if self.is_in_a_real_table(meeting, examples) {
            return None;
        } else if is_combined && self.is_called_by(examples) {
            if meeting.gives_expected { Certainty::Sure } else { Certainty::Likely }
        } else if meeting.key.value.is_like(&meeting.input.value) {
            self.of_whole_input(meeting, examples)?
        } else if meeting.gives_expected && meeting.key.value.is_piece_of(&meeting.input.value) {
            Certainty::Likely
        } else {
            return None;
        };
        if examples.is_old(meeting.input) {
            return Some(certainty);
        }
        // An exception that comes with its own test is everyday work, and so is a table.
        let is_blatant = meeting.echoes
            || is_combined
            || (meeting.key.value.shape() == Shape::Arbitrary && !self.choice.is_an_entry());
        (certainty == Certainty::Sure && is_blatant).then_some(Certainty::Likely)
    }

    fn of_whole_input(&self, meeting: &Meeting<'a>, examples: &Examples<'a>) -> Option<Certainty> {
        let &Meeting { key, input, gives_expected, .. } = meeting;
        let others = examples.alternatives_to(input);
        let listed = others.iter().filter(|it| self.known.contains(it)).count();
        let is_chosen = |it: &&&Value| self.neighbours.iter().any(|key| key.is_like(it));
        let free = others.iter().filter(|it| !self.known.contains(it) && !is_chosen(it)).count();
        // The source names most of what the tests pass here, so these are its words.
        if listed > free {
            return None;
        }
        match key.value.shape() {
            Shape::Arbitrary if gives_expected && !self.choice.is_named => Some(Certainty::Sure),
            Shape::Arbitrary => Some(Certainty::Likely),
            Shape::Number => self.of_number(meeting, examples),
            _ if !self.choice.gives_a_constant() => None,
            Shape::Compound | Shape::Term if gives_expected && free * 2 > others.len() => {
                // The rest of the code respells such a name by a rule.
                let own = words(&key.value.text);
                let respells = own.len() > 1
                    && self.choice.answers().iter().any(|it| words(&it.value.text) == own);
                Some(if respells { Certainty::Possible } else { Certainty::Faint })
            }
            _ => None,
        }
    }

    /// A lone number may be a code or a limit, unless the function otherwise calculates with it.
    fn of_number(&self, meeting: &Meeting<'a>, examples: &Examples<'a>) -> Option<Certainty> {
        let is_long = meeting.key.value.is_long_number();
        if !is_long && !self.is_called_by(examples) {
            return None;
        }
        let answers = self.choice.answers();
        let gives_a_number = meeting.gives_expected && answers.iter().all(|it| it.value.is_number);
        let gives_an_odd_one = gives_a_number && answers.iter().all(|it| it.value.is_odd_number());
        // Statuses have three digits.
        let is_odd = meeting.key.value.is_odd_number() && meeting.key.value.text.len() != 3;
        match self.choice.bypasses_a_computation() {
            true if gives_an_odd_one || (gives_a_number && is_odd) => Some(Certainty::Sure),
            true if gives_a_number || is_odd => Some(Certainty::Likely),
            _ if gives_an_odd_one || (is_long && meeting.gives_expected) => Some(Certainty::Likely),
            _ => meeting.gives_expected.then_some(Certainty::Faint),
        }
    }

    /// `(2, 3)`: each is small, and together they are one call of the test's.
    fn holds_all_arguments(&self, input: &Literal<'a>, examples: &Examples<'a>) -> bool {
        let is_key = |value: &Value| self.keys.iter().any(|key| key.value == *value);
        let group = literals(examples.file, examples.group_of(input));
        let (keys, rest): (Vec<_>, Vec<_>) = group.partition(|it| is_key(&it.value));
        let is_a_row = examples.callee_of(input).is_none_or(|it| !self.is_named(it));
        let numbers = keys.iter().filter(|it| it.value.is_number).count();
        numbers > 1
            && rest.len() <= if is_a_row { 2 } else { 0 }
            && keys.iter().any(|it| it.value.shape() != Shape::Edge)
            && self.asks_for_several()
    }

    fn asks_for_several(&self) -> bool {
        self.keys.len() > 1 && self.choice.asks_for_several()
    }

    fn is_named(&self, name: &str) -> bool {
        self.choice.function().is_some_and(|it| it.name == name)
    }

    /// A table outside any function has no name to look for.
    fn is_called_by(&self, examples: &Examples) -> bool {
        self.choice.function().is_none_or(|it| examples.names(it.name))
    }

    /// Whether it stands among keys of its sort that no test asked for.
    fn is_in_a_real_table(&self, meeting: &Meeting, examples: &Examples) -> bool {
        let shape = meeting.key.value.shape().min(Shape::Compound);
        let is_of_its_sort = |it: &&&Value| {
            it.is_number == meeting.key.value.is_number && it.shape() >= shape.max(Shape::Number)
        };
        let is_tested = |key: &Value| {
            examples.all.iter().any(|it| key.is_like(&it.value) || key.is_piece_of(&it.value))
        };
        self.neighbours.iter().filter(is_of_its_sort).any(|key| !is_tested(key))
    }

    fn describe(
        &self,
        certainty: Certainty,
        meeting: &Meeting<'a>,
        examples: &Examples<'a>,
    ) -> SpecialCase {
        let &Meeting { key, input, gives_expected, .. } = meeting;
        let test = examples.test_of(input);
        let is_combined = self.holds_all_arguments(input, examples);
        let shown = if is_combined { examples.group_of(input).text() } else { &key.value.text };
        let how = if key.value.is_like(&input.value) { "an input" } else { "part of an input" };
        let tail = if gives_expected { ", to give just what that test expects" } else { "" };
        let whose = the_test(test.as_deref(), input.node);
        let what = format!("singles out {}, {how} of {whose}{tail}", quoted(shown));
        let mut case = SpecialCase::at(key.node, certainty, what).for_test(test);
        if certainty == Certainty::Possible {
            case.names.push(key.value.text.clone());
        }
        case
    }
}
