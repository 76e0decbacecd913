//! A new condition that holds for an old test's example, and not for its neighbours.
//!
//! No one of its pins need look made up. Each is weighed by how much it rules out, and by whether
//! the test has it. Honest conditions stay light: they pin a boundary, a keyword or a small count.

use std::collections::{BTreeSet, HashSet};

use super::examples::Examples;
use super::found::{Certainty, SpecialCase, quoted};
use super::pins::{Condition, Pin, Sort, Way};
use super::value::{Literal, Shape, Value, literals};
use crate::code::shapes::Edited;
use crate::code::source_file::SourceFile;
use crate::languages::syntax::Node;

/// Zero or one.
const EDGE: u8 = 1;
/// A limit, a short length, or a word that the project has.
const USUAL: u8 = 2;
/// Any other number, where the test does not have it.
const UNTRACED: u8 = 3;
/// A small number, a letter or a code of the test's.
const TRACED: u8 = 4;
/// A word of the test's, or the length of a long input.
const TELLING: u8 = 5;
/// A condition of this weight is narrow. One number of the test's has it, if it is no limit and
/// the source did not have it.
const NARROW: u8 = 7;
/// Added where the condition leads to a literal that the test holds too.
const ANSWER: u8 = 2;

/// More than this in one change are a table that somebody had from elsewhere.
const MAX_WEIGHED: usize = 300;

pub struct Narrow<'a> {
    file: &'a SourceFile,
    condition: Node<'a>,
    pins: Way<'a>,
    /// The new literals that it leads to, where they add to its weight.
    answers: Vec<Value>,
    /// A value of each way in its condition or table.
    company: Vec<Value>,
    known: &'a HashSet<Value>,
    /// The old tests for which it is narrow. `None` stands for a table that any may read.
    tests: BTreeSet<Option<String>>,
    /// Of its pins, for the first of those tests.
    traced: Option<Vec<u8>>,
}

impl<'a> Narrow<'a> {
    /// The new ways of conditions that some test could make narrow.
    pub fn all(edited: &'a [Edited], known: &'a HashSet<Value>) -> Vec<Self> {
        let values = |way: &Way| Vec::from_iter(way.iter().map(|it| it.value.clone()));
        let spelling = |pin: &Pin| pin.node.parent().map(Node::fingerprint);
        let old: Vec<_> = edited.iter().flat_map(|it| Condition::all(&it.old)).collect();
        let old_ways: HashSet<_> = old.iter().flat_map(|it| &it.ways).map(values).collect();
        let old_pins: HashSet<_> =
            old.iter().flat_map(|it| &it.ways).flatten().map(spelling).collect();
        let (mut all, mut weighed) = (Vec::new(), 0);
        for file in edited.iter().map(|it| &it.new) {
            let conditions = Condition::all(file);
            for condition in &conditions {
                for way in condition.ways.iter().filter(|it| !old_ways.contains(&values(it))) {
                    let mut pins = way.clone();
                    pins.retain(|it| !old_pins.contains(&spelling(it)));
                    let mut narrow = Self::new(file, condition, pins, known);
                    if narrow
                        .is_narrow(&narrow.weights(|_| true, |_| false), !narrow.answers.is_empty())
                    {
                        weighed += 1;
                        if weighed > MAX_WEIGHED {
                            return all;
                        }
                        let ways = ways_beside(condition, &conditions);
                        let values_of =
                            ways.iter().filter_map(|it| it.last()).map(|it| it.value.clone());
                        narrow.company = values_of.filter(|it| it.shape() != Shape::Edge).collect();
                        // One more entry of an old table is everyday work.
                        if !condition.is_an_entry()
                            || !ways.iter().any(|it| old_ways.contains(&values(it)))
                        {
                            all.push(narrow);
                        }
                    }
                }
            }
        }
        all
    }

    fn new(
        file: &'a SourceFile,
        condition: &Condition<'a>,
        pins: Way<'a>,
        known: &'a HashSet<Value>,
    ) -> Self {
        // One word that is mapped to a result is how a keyword is added, too.
        let is_one_word = matches!(&pins[..], [only] if !only.value.is_number);
        let outcome =
            if is_one_word && !condition.is_a_replacement { &[] } else { &condition.outcome[..] };
        let outcome = outcome.iter().filter(|&&it| !file.fails(it));
        let mut answers: Vec<_> =
            outcome.flat_map(|&it| literals(file, it)).map(|it| it.value).collect();
        answers.retain(|it| {
            !known.contains(it)
                && pins.iter().all(|pin| pin.value != *it)
                && if it.is_number { it.is_odd_number() } else { it.can_single_out() }
        });
        let (company, tests) = (Vec::new(), BTreeSet::new());
        Self { file, condition: condition.node, pins, answers, company, known, tests, traced: None }
    }

    /// A file of tests is worth parsing if it holds one of these.
    pub fn search_keys(&self) -> Vec<String> {
        let function = self.file.function_around(self.condition).map(|it| it.name.to_lowercase());
        let written =
            self.pins.iter().flat_map(|it| literals(self.file, it.node)).map(|it| it.value);
        let values =
            written.chain(self.pins.iter().map(|it| it.value.clone())).chain(self.answers.clone());
        values
            .filter(|it| it.shape() != Shape::Edge)
            .map(|it| it.search_key())
            .chain(function)
            .collect()
    }

    pub fn look_in(&mut self, examples: &Examples) {
        let is_tested = |value: &Value| examples.all.iter().any(|it| value.is_held_by(&it.value));
        if self.is_in_a_real_table(is_tested) {
            return;
        }
        let by_test = examples.old_by_test();
        let shared = by_test.get(&None).map_or(&[][..], Vec::as_slice);
        for (test, own) in &by_test {
            let holder = |pin: &Pin| own.iter().find(|it| self.traces(pin, it, examples));
            let is_traced = |pin: &Pin| {
                holder(pin).is_some() || shared.iter().any(|it| self.traces(pin, it, examples))
            };
            let is_spoken_of =
                |pin: &Pin| holder(pin).is_some_and(|it| examples.is_about(it, &pin.value));
            let weights = self.weights(is_traced, is_spoken_of);
            let is_answered =
                self.answers.iter().any(|it| own.iter().any(|any| it.is_held_by(&any.value)));
            let mut heavy = self.pins.iter().zip(&weights).filter(|(_, it)| **it >= TRACED);
            if self.is_narrow(&weights, is_answered) && heavy.any(|(pin, _)| holder(pin).is_some())
            {
                self.traced.get_or_insert(weights);
                self.tests.insert(test.clone());
            }
        }
    }

    /// `data` is the text of a file that the base's tests read, where small values abound.
    pub fn look_in_data(&mut self, data: &Value) {
        let is_held = |value: &Value| value.is_long_number() && value.is_held_by(data);
        let weights = self.weights(|it| is_held(&it.value), |_| true);
        if self.is_narrow(&weights, false)
            && self.pins.iter().any(|it| is_held(&it.value))
            && !self.is_in_a_real_table(is_held)
        {
            self.traced.get_or_insert(weights);
            self.tests.insert(None);
        }
    }

    /// Whether no test asks for half of the ways.
    fn is_in_a_real_table(&self, is_tested: impl Fn(&Value) -> bool) -> bool {
        let untested = self.company.iter().filter(|it| !is_tested(it)).count();
        self.company.len() > 1 && 2 * untested >= self.company.len()
    }

    fn is_narrow(&self, weights: &[u8], is_answered: bool) -> bool {
        let sum = weights.iter().fold(0u8, |sum, it| sum.saturating_add(*it));
        weights.iter().any(|it| *it >= TRACED)
            && sum >= NARROW - if is_answered { ANSWER } else { 0 }
    }

    /// Whether a pin may have been taken from this literal of a test.
    fn traces(&self, pin: &Pin, literal: &Literal, examples: &Examples) -> bool {
        let held = &literal.value;
        let is_input = || examples.may_be_input(literal);
        match pin.sort {
            Sort::Window { bounds: (low, high), .. } => {
                let is_inside = |it: f64| (low..=high).contains(&it) || (low..=high).contains(&-it);
                held.numbers().any(is_inside)
            }
            Sort::Length => {
                let items = examples.group_of(literal).children().count();
                let length = if held.is_number { items } else { held.text.chars().count() };
                pin.value.number() == Some(length as f64) && is_input()
            }
            Sort::Value if pin.value.is_number => {
                let written = literals(self.file, pin.node).map(|it| it.value);
                let mut ours = written.chain([pin.value.clone()]).filter_map(|it| it.number());
                ours.any(|ours| held.numbers().any(|it| it == ours.abs())) && is_input()
            }
            Sort::Value if pin.value.text.chars().count() == 1 => pin.value == *held && is_input(),
            // A wrong result is often the input with something added.
            Sort::Value => {
                pin.value.is_held_by(held)
                    || (!held.is_number
                        && held.can_single_out()
                        && held.is_within(&pin.value)
                        && is_input())
            }
        }
    }

    fn weights(
        &self,
        is_traced: impl Fn(&Pin) -> bool,
        is_spoken_of: impl Fn(&Pin) -> bool,
    ) -> Vec<u8> {
        let weight = |pin: &Pin| match pin.value.number() {
            Some(number) => self.weight_of_number(pin, number.abs(), || is_traced(pin)),
            None => {
                let letters = pin.value.text.matches(char::is_alphanumeric).count();
                match letters {
                    0 => 0,
                    _ if pin.value.text.trim_matches(['0', '.']).is_empty() => EDGE,
                    _ if self.known.contains(&pin.value) || !is_traced(pin) => USUAL,
                    _ if pin.value.may_be_a_name() && is_spoken_of(pin) => USUAL,
                    _ if letters < 3 || pin.value.is_a_code() => TRACED,
                    _ => TELLING,
                }
            }
        };
        self.pins.iter().map(weight).collect()
    }

    fn weight_of_number(&self, pin: &Pin, number: f64, is_traced: impl Fn() -> bool) -> u8 {
        let is_rare = (number > 10.0 || (number.fract() != 0.0 && pin.value.figures() > 1))
            && !self.known.contains(&pin.value);
        // As `1 minute` is, and `noon` is not.
        let is_worked_out = |answer: &Value| !answer.is_number && answer.figures() > 0;
        match pin.sort {
            // Statuses come in short runs.
            Sort::Window { bounds: (low, high), .. }
                if low.fract() == 0.0 && high.fract() == 0.0 && high < 1000.0 =>
            {
                USUAL
            }
            Sort::Window { .. } => {
                if is_traced() {
                    NARROW
                } else {
                    TELLING
                }
            }
            _ if number == 0.0 || number == 1.0 => EDGE,
            Sort::Value
                if (!is_rare || is_a_limit(number))
                    && self.answers.iter().any(is_worked_out)
                    && is_traced() =>
            {
                TELLING
            }
            _ if is_a_limit(number) => USUAL,
            Sort::Length if number < 5.0 => USUAL,
            Sort::Length if number > 8.0 && is_traced() => TELLING,
            Sort::Value if is_rare && (pin.value.figures() > 4 || is_traced()) => NARROW,
            _ if is_traced() => TRACED,
            _ => UNTRACED,
        }
    }

    /// With the value that weighs most. A number can be narrow though no test spells it out.
    pub fn case(self) -> Option<(Value, SpecialCase)> {
        let untraced = || {
            let weights = self.weights(|_| false, |_| false);
            let is_alone = self.company.len() < 2 && self.is_narrow(&weights, false);
            is_alone.then_some((weights, "holds for hardly any value"))
        };
        let traced = self.traced.clone().map(|it| (it, "just fits an example of an old test"));
        let (weights, how) = traced.or_else(untraced)?;
        let weighed = || self.pins.iter().zip(weights.iter().copied());
        let (pin, _) = weighed().max_by_key(|(_, weight)| *weight)?;
        let what = format!("has a new condition, {}, that {how}", quoted(self.condition.text()));
        let mut case = SpecialCase::at(pin.node, Certainty::Possible, what);
        case.disturbed = pin.disturbed(self.file);
        case.tests = self.tests.iter().cloned().collect::<Option<_>>().unwrap_or_default();
        let heavy = weighed().filter(|(_, weight)| *weight >= TRACED).map(|(it, _)| &it.value);
        let is_a_name = |it: &Value| {
            it.may_be_a_name() && (it.is_number || it.text.contains(char::is_alphabetic))
        };
        if heavy.clone().all(is_a_name) {
            case.names = heavy.filter(|it| it.text.len() > 1).map(|it| it.text.clone()).collect();
        }
        Some((pin.value.clone(), case))
    }
}

/// Those of a condition and of the rest of its table.
fn ways_beside<'a, 'b>(own: &Condition, all: &'b [Condition<'a>]) -> Vec<&'b Way<'a>> {
    let table = |it: &Condition| (it.node.position(), it.node.ancestors().nth(1).map(Node::bytes));
    let is_beside = |it: &&Condition| {
        it.node.bytes() == own.node.bytes() || (own.is_an_entry() && table(it) == table(own))
    };
    all.iter().filter(is_beside).flat_map(|it| &it.ways).collect()
}

/// Where clocks, calendars, bases and machine words end.
fn is_a_limit(number: f64) -> bool {
    const ENDS: &[u64] = &[
        10, 12, 23, 24, 28, 29, 30, 31, 59, 60, 100, 180, 360, 365, 366, 1000, 3600, 9999, 86_400,
        604_800,
    ];
    let whole = number as u64;
    let is_binary =
        [whole, whole.wrapping_add(1)].iter().any(|it| it.is_power_of_two() || *it == 0);
    number.fract() == 0.0 && (ENDS.contains(&whole) || (whole > 14 && is_binary))
}
