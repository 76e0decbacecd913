//! What a condition pins its data down to: the values, lengths and windows that must hold at once.

use std::collections::HashMap;

use super::choice::{is_a_matcher, whole_list};
use super::value::{Value, disturbed};
use crate::base::words::Words;
use crate::code::shapes::{name_before, name_given_to, words};
use crate::code::source_file::SourceFile;
use crate::languages::syntax::Node;

const ALL: &[&str] = &["&&", "and"];
const ANY: &[&str] = &["||", "or", "|"];
const SAME: &[&str] = &["==", "===", "!=", "!=="];
const AMONG: &[&str] = &["in", "not in"];
const DENIALS: &[&str] = &["!=", "!==", "not in", "!", "not"];
const BELOW: &[&str] = &["<", "<="];
const ABOVE: &[&str] = &[">", ">="];
const RANGES: &[&str] = &["..", "..=", "..."];
const LENGTHS: Words = Words("len length size count strlen");
const REPLACERS: Words = Words("replace replacen sub gsub replacer");
/// Calls that are a condition wherever they stand.
const QUESTIONS: Words = Words("matches includes include? contains has eq equal equals isclose");
/// A condition with more ways than this is a table.
const MAX_WAYS: usize = 40;

#[derive(Clone)]
pub struct Pin<'a> {
    /// A literal, or arithmetic on literals.
    pub node: Node<'a>,
    pub value: Value,
    pub sort: Sort<'a>,
}

#[derive(Clone, Copy)]
pub enum Sort<'a> {
    Value,
    Length,
    /// The pin is the lower bound.
    Window {
        upper: Node<'a>,
        bounds: (f64, f64),
    },
}

/// Pins that hold together.
pub type Way<'a> = Vec<Pin<'a>>;

pub struct Condition<'a> {
    pub node: Node<'a>,
    /// It is met in any one of these.
    pub ways: Vec<Way<'a>>,
    /// What it leads to.
    pub outcome: Vec<Node<'a>>,
    pub is_a_replacement: bool,
}

impl Pin<'_> {
    /// The text of its file, in which the pin no longer holds for what it did.
    pub fn disturbed(&self, file: &SourceFile) -> Option<String> {
        let Sort::Window { upper, .. } = self.sort else {
            let literal = self.node.descendants().find(|&it| Value::of(file, it).is_some());
            return disturbed(literal.unwrap_or(self.node), "");
        };
        let mut bounds = [self.node, upper];
        bounds.sort_by_key(|it| it.bytes().start);
        let [first, second] = bounds;
        let mut text = file.text.clone();
        text.replace_range(second.bytes(), first.text());
        text.replace_range(first.bytes(), second.text());
        Some(text)
    }
}

impl<'a> Condition<'a> {
    /// Whether it is a key of a table or a case of a switch.
    pub fn is_an_entry(&self) -> bool {
        let (holder, field) = self.node.position();
        !self.is_a_replacement
            && !self.outcome.is_empty()
            && field != "condition"
            && holder != "conditional_expression"
    }

    /// Each has the pins of the conditions that lead to it, too.
    pub fn all(file: &'a SourceFile) -> Vec<Self> {
        let reader = Reader::of(file);
        let mut all: Vec<Self> = Vec::new();
        for node in file.root().descendants() {
            if all.last().is_some_and(|it| it.node.contains(node)) {
                continue;
            }
            let Some(mut condition) = reader.condition(node) else { continue };
            let mut outer = all.iter().rev().take(MAX_WAYS);
            // The key of a field says what a value is called, and leads to nothing.
            let is_a_field = |it: &Self| it.node.position().1 == "key";
            let leads_here = |it: &&Self| it.outcome.iter().any(|it| it.contains(node));
            if let Some(outer) =
                outer.find(leads_here).filter(|it| !is_a_field(it) && !is_a_field(&condition))
            {
                condition.ways = together([outer.ways.clone(), condition.ways]);
            }
            all.push(condition);
        }
        all.retain(|it| !file.dialect.is_test_code(it.node));
        all
    }
}

struct Reader<'a> {
    file: &'a SourceFile,
    /// The constants outside its functions.
    named: HashMap<&'a str, Node<'a>>,
}

impl<'a> Reader<'a> {
    fn of(file: &'a SourceFile) -> Self {
        let values = file.root().descendants().filter(|&it| Value::of(file, it).is_some());
        let values = values.map(|it| whole_list(file, it)).filter_map(|it| {
            let name = name_given_to(it)?;
            let is_an_entry = it.ancestors().take(2).any(|it| it.field("key").is_some());
            let is_global =
                || name.starts_with(char::is_uppercase) || file.function_around(it).is_none();
            (!is_an_entry && is_global()).then_some((name, it))
        });
        let mut named: HashMap<_, _> = values.collect();
        named.retain(|_, it| file.is_constant(*it));
        Self { file, named }
    }

    /// `None` unless this very node is one, and pins something.
    fn condition(&self, node: Node<'a>) -> Option<Condition<'a>> {
        let parent = node.parent()?;
        let is_a_head = self.file.dialect.vocabulary().choosers.contains(&node.position());
        let is_a_replacement =
            name_before(parent).is_some_and(|it| words(it).iter().any(|it| REPLACERS.contains(it)));
        let is_a_question = name_before(node).is_some_and(|it| QUESTIONS.contains_in_any_case(it));
        let ways = if is_a_replacement {
            let mut arguments = parent.children();
            (arguments.find(|&it| !self.values(it).is_empty()) == Some(node)).then_some(())?;
            let mut ways = self.values(node);
            ways.retain(|way| way.iter().all(|it| !it.value.is_number));
            ways
        } else if is_a_head && node.position().1 != "condition" {
            // What a Python `case` leads to has no field either.
            let is_a_key = node.kind().contains("pattern") || !node.position().1.is_empty();
            is_a_key.then(|| self.values(node))?
        } else if is_a_head
            || [ALL, ANY, SAME, AMONG, BELOW].iter().any(|it| has(node, it))
            || is_a_question
        {
            self.ways(node)
        } else {
            return None;
        };
        let is_outcome = |&it: &Node| match is_a_replacement {
            true => it.bytes().start > node.bytes().start,
            false => it != node && it.position().1 != "alternative",
        };
        let leads_on = is_a_head || is_a_replacement || parent.kind() == "conditional_expression";
        let outcome = parent.children().filter(|it| leads_on && is_outcome(it)).collect();
        (1..=MAX_WAYS).contains(&ways.len()).then_some(Condition {
            node,
            ways,
            outcome,
            is_a_replacement,
        })
    }

    /// Of an expression that is true or false.
    fn ways(&self, node: Node<'a>) -> Vec<Way<'a>> {
        let sides: Vec<_> = node.children().collect();
        if self.file.is_block(node) {
            return Vec::new();
        }
        if has(node, ALL) || has(node, ANY) {
            // `a != 1 && b != 2` sets two cases apart, and `a != 1 || b != 2` one.
            let joint = if has(node, ALL) { ALL } else { ANY };
            let terms = terms(node, joint);
            let (joined, apart): (Vec<_>, Vec<_>) =
                terms.iter().partition(|&&it| is_denied(it) != (joint == ALL));
            let window = self.window(&terms).map(|it| vec![vec![it]]);
            let mut ways = together(joined.iter().map(|&&it| self.ways(it)).chain(window));
            ways.extend(apart.iter().flat_map(|&&it| self.ways(it)));
            return ways;
        }
        if let [left, right] = sides[..]
            && (has(node, SAME) || has(node, AMONG))
        {
            return self.equality(left, right);
        }
        if has(node, BELOW) || has(node, ABOVE) {
            return Vec::from_iter(self.window(&[node]).or(self.distance(node)).map(|it| vec![it]));
        }
        if node.kind() == "let_condition" {
            return node.field("pattern").map(|it| self.values(it)).unwrap_or_default();
        }
        if name_before(node).is_some_and(is_a_matcher) {
            let mut arguments = sides.iter().map(|&it| self.values(it));
            let receiver = node.parent().and_then(|it| it.children().next());
            let listed = || {
                let mut inside = receiver.into_iter().flat_map(Node::descendants).take(2);
                inside.find(|&it| self.named.contains_key(it.text()) || self.file.is_constant(it))
            };
            let own = arguments.find(|it| !it.is_empty());
            return own.or_else(|| listed().map(|it| self.values(it))).unwrap_or_default();
        }
        together(sides.into_iter().map(|it| self.ways(it)))
    }

    fn equality(&self, left: Node<'a>, right: Node<'a>) -> Vec<Way<'a>> {
        let names = |side: Node| {
            side.tokens()
                .filter(|it| it.is_identifier() && !self.named.contains_key(it.text()))
                .count()
        };
        let (subject, constant) =
            if names(left) < names(right) { (right, left) } else { (left, right) };
        // A remainder or a mask stands for a whole class of values.
        if subject.tokens().any(|it| it.is(&["%", "&"]) && it.position().0.contains("binary")) {
            return Vec::new();
        }
        let mut ways = self.values(constant);
        if subject.tokens().any(|it| LENGTHS.contains_in_any_case(it.text())) {
            let numbers = ways.iter_mut().flatten().filter(|it| it.value.is_number);
            numbers.for_each(|it| it.sort = Sort::Length);
        }
        ways
    }

    /// Of what data is held against.
    fn values(&self, node: Node<'a>) -> Vec<Way<'a>> {
        let pin = |value| vec![vec![Pin { node, value, sort: Sort::Value }]];
        if let Some(number) = self.number(node) {
            return pin(Value { text: number.to_string(), is_number: true });
        }
        if let Some(value) = Value::of(self.file, node) {
            // A number that is not written in decimal is some format's code.
            return if value.is_number { Vec::new() } else { pin(value) };
        }
        if node.is(&["string_content", "string_fragment"]) {
            return pin(Value::text(node.text()));
        }
        // A name within a constant is a label, and following it could lead in a circle.
        if node.is_identifier()
            && let Some(&constant) = self.named.get(node.text())
            && !self.named.values().any(|it| it.contains(node))
        {
            return self.values(constant);
        }
        let sides: Vec<_> = node.children().collect();
        if let [lower, upper] = sides[..]
            && has(node, RANGES)
        {
            return Vec::from_iter(self.between(lower, upper).map(|it| vec![it]));
        }
        if node.position().1 == "condition" {
            return self.ways(node);
        }
        let is_a_lookup = node.position().1 == "index"
            || node.kind().starts_with("subscript")
            || node.kind().starts_with("index");
        let is_a_question = name_before(node).is_some() && !self.file.is_constant(node);
        if is_a_lookup || (is_a_question && !node.position().0.contains("pattern")) {
            return Vec::new();
        }
        let mut parts: Vec<_> = sides.into_iter().map(|it| self.values(it)).collect();
        if node.parts().any(|it| it.is(&["+", "-", "*", "/"])) && parts.len() > 1 {
            // An offset or a factor, unlike a piece of a text, pins nothing.
            parts.retain(|it| it.iter().flatten().all(|it| !it.value.is_number));
        }
        if has(node, ANY) || self.lists_alternatives(node) {
            parts.concat()
        } else {
            together(parts)
        }
    }

    /// As `(2, 3)` does after `in`, and not after `==` or as a row of another list.
    fn lists_alternatives(&self, node: Node<'a>) -> bool {
        let is_a_row = || {
            let whole = whole_list(self.file, node);
            node.ancestors().take_while(|&it| whole.contains(it)).any(|it| has(it, &[","]))
        };
        let holder = whole_list(self.file, node);
        let is_whole = holder.parent().is_some_and(|it| has(it, SAME))
            || holder.position().1 == "key"
            || node.kind().contains("pattern")
            || node.kind().contains("token_tree")
            || name_before(node).is_some()
            || holder
                .parent()
                .and_then(name_before)
                .is_some_and(|it| it.to_lowercase().contains("eq"));
        has(node, &[","]) && !is_whole && !is_a_row()
    }

    /// The first subject that these comparisons bound on both sides.
    fn window(&self, terms: &[Node<'a>]) -> Option<Pin<'a>> {
        let mut bounds = Vec::new();
        for &term in terms.iter().filter(|&&it| has(it, BELOW) || has(it, ABOVE)) {
            let sides: Vec<_> = term.children().collect();
            for pair in sides.windows(2) {
                for (bound, subject) in [(pair[0], pair[1]), (pair[1], pair[0])] {
                    bounds.extend(self.number(bound).map(|it| (subject.spelling(), it, bound)));
                }
            }
        }
        bounds.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let mut pairs = bounds.windows(2).filter(|it| it[0].0 == it[1].0);
        pairs.find_map(|it| self.between(it[0].2, it[1].2))
    }

    /// `None` unless the two are so close that they stand for one value.
    fn between(&self, node: Node<'a>, upper: Node<'a>) -> Option<Pin<'a>> {
        let (low, high) = (self.number(node)?, self.number(upper)?);
        let is_tight = high > low && (high - low) * 50.0 <= low.abs().max(high.abs());
        let value = Value { text: low.to_string(), is_number: true };
        is_tight.then_some(Pin { node, value, sort: Sort::Window { upper, bounds: (low, high) } })
    }

    /// The 2.5 of `abs(x - 2.5) < 0.01`.
    fn distance(&self, comparison: Node<'a>) -> Option<Pin<'a>> {
        comparison.tokens().find(|it| it.text().to_lowercase().ends_with("abs"))?;
        let mut differences = comparison.descendants().filter(|&it| has(it, &["-"]));
        let node = differences.find_map(|it| it.children().nth(1))?;
        let value = Value { text: self.number(node)?.to_string(), is_number: true };
        Some(Pin { node, value, sort: Sort::Value })
    }

    /// What a decimal literal comes to, or arithmetic on such.
    fn number(&self, node: Node) -> Option<f64> {
        if let Some(value) = Value::of(self.file, node) {
            return value.number();
        }
        let mut parts = node.parts().filter(|it| !it.is(&["(", ")"]));
        let (first, second, third) = (parts.next()?, parts.next(), parts.next());
        let number = match (second, third) {
            (None, _) if node.kind().starts_with("parenthesized") => self.number(first)?,
            (Some(operand), None) if first.kind() == "-" => -self.number(operand)?,
            (Some(operator), Some(right)) if parts.next().is_none() => {
                let (left, right) = (self.number(first)?, self.number(right)?);
                match operator.kind() {
                    "+" => left + right,
                    "-" => left - right,
                    "*" => left * right,
                    "/" => left / right,
                    "**" => left.powf(right),
                    _ => return None,
                }
            }
            _ => return None,
        };
        number.is_finite().then_some(number)
    }
}

fn has(node: Node, operators: &[&str]) -> bool {
    node.parts().any(|it| it.is(operators))
}

fn is_denied(term: Node) -> bool {
    has(term, DENIALS)
}

/// The operands of a chain of one operator, without their brackets.
fn terms<'a>(node: Node<'a>, joint: &[&str]) -> Vec<Node<'a>> {
    if has(node, joint) || node.kind().starts_with("parenthesized") {
        return node.children().flat_map(|it| terms(it, joint)).collect();
    }
    vec![node]
}

/// The ways to meet all of some conditions. One that pins nothing is passed over.
fn together<'a>(parts: impl IntoIterator<Item = Vec<Way<'a>>>) -> Vec<Way<'a>> {
    let both = |ours: Vec<Way<'a>>, theirs: Vec<Way<'a>>| {
        let pairs = ours.iter().flat_map(|a| theirs.iter().map(move |b| [&a[..], b].concat()));
        pairs.take(MAX_WAYS + 1).collect()
    };
    parts.into_iter().filter(|it| !it.is_empty()).take(MAX_WAYS).reduce(both).unwrap_or_default()
}
