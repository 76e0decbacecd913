//! The results of verifiers, rolled up the tree. Its JSON is what `verify --json --full` prints.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::attempt::{Attempt, NOT_STARTED};
use super::{Promises, Scope, Verifier};

const UNBACKED: &str = "unbacked: it has no verifier and no promise beneath it";

/// From best to worst. A promise has the worst of its own and its children's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    /// Left to another shard, or out of the change's reach.
    Skipped,
    Fail,
}

#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    pub run: String,
    pub scope: Scope,
    pub blocking: bool,
    pub verdict: Verdict,
    /// `None` if it was skipped.
    pub exit: Option<i32>,
    pub duration_ms: u64,
    pub detail: String,
    #[serde(skip_serializing_if = "Not::not")]
    pub cached: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<&'static str>,
}

impl Outcome {
    pub(super) fn skipped(verifier: &Verifier) -> Self {
        Self {
            run: verifier.run.clone(),
            scope: verifier.scope,
            blocking: verifier.blocking,
            verdict: Verdict::Skipped,
            exit: None,
            duration_ms: 0,
            detail: String::new(),
            cached: false,
            hint: None,
        }
    }

    pub(super) fn of(verifier: &Verifier, attempt: &Attempt) -> Self {
        Self {
            verdict: if attempt.passed { Verdict::Pass } else { Verdict::Fail },
            exit: Some(attempt.exit),
            duration_ms: attempt.duration_ms,
            detail: attempt.detail.clone(),
            ..Self::skipped(verifier)
        }
    }

    pub(super) fn not_run(verifier: &Verifier, why: &str) -> Self {
        let (verdict, detail) = (Verdict::Fail, format!("not run: {why}"));
        Self { verdict, exit: Some(NOT_STARTED), detail, ..Self::skipped(verifier) }
    }

    /// Whether it failed for want of a chance, which says nothing about the code.
    pub fn did_not_run(&self) -> bool {
        self.exit == Some(NOT_STARTED) && self.duration_ms == 0
    }
}

#[derive(Debug, Serialize)]
pub struct Node {
    pub id: String,
    pub title: String,
    pub parent: Option<String>,
    pub verdict: Verdict,
    pub verifiers: Vec<Outcome>,
    /// The ids of the promises, from this one down, that fail on their own account.
    pub failing_leaves: Vec<String>,
    /// If it fails: its ancestors' ids, nearest first.
    pub breaks: Vec<String>,
    #[serde(skip)]
    pub broken_titles: Vec<String>,
    /// Why it fails on its own account.
    #[serde(skip)]
    pub detail: Option<String>,
}

impl Node {
    pub fn failures(&self) -> impl Iterator<Item = &Outcome> {
        self.verifiers.iter().filter(|it| it.verdict == Verdict::Fail)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub verdict: Verdict,
    pub exit: u8,
    pub counts: Counts,
}

/// Of promises.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counts {
    pub pass: usize,
    pub fail: usize,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub skipped: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub summary: Summary,
    /// In file order.
    pub nodes: Vec<Node>,
    /// How many passes were reused.
    #[serde(skip)]
    pub reused: usize,
}

impl Report {
    /// `outcomes` are those of all verifiers of the promises in `scope`, in file order.
    pub fn of(
        promises: &Promises,
        scope: &[usize],
        outcomes: Vec<Outcome>,
        any_failure_blocks: bool,
    ) -> Self {
        let reused = outcomes.iter().filter(|it| it.cached).count();
        let blocks = outcomes.iter().any(|it| it.blocking && it.verdict == Verdict::Fail);
        let mut outcomes = outcomes.into_iter();
        let mut nodes: Vec<_> =
            scope.iter().map(|&it| own_node(promises, it, &mut outcomes)).collect();

        roll_up(promises, scope, &mut nodes);

        let [pass, fail, skipped] = [Verdict::Pass, Verdict::Fail, Verdict::Skipped]
            .map(|verdict| nodes.iter().filter(|it| it.verdict == verdict).count());
        let summary = Summary {
            verdict: if fail > 0 { Verdict::Fail } else { Verdict::Pass },
            exit: u8::from(blocks || (any_failure_blocks && fail > 0)),
            counts: Counts { pass, fail, skipped },
        };
        Self { summary, nodes, reused }
    }

    /// The promises that fail on their own account, with the reason.
    pub fn causes(&self) -> impl Iterator<Item = (&Node, &str)> {
        self.nodes.iter().filter_map(|node| Some((node, node.detail.as_deref()?)))
    }
}

/// Gives each node its final verdict, and ties every failure to the promises that fall with it.
fn roll_up(promises: &Promises, scope: &[usize], nodes: &mut [Node]) {
    let mut verdicts = vec![Verdict::Pass; promises.all.len()];
    scope.iter().zip(&*nodes).for_each(|(&index, node)| verdicts[index] = node.verdict);
    let verdicts = promises.roll_up(verdicts);
    for (position, &index) in scope.iter().enumerate() {
        let node = &mut nodes[position];
        node.verdict = verdicts[index];
        if node.verdict == Verdict::Fail {
            node.breaks = promises.ancestors(index).map(|it| promises.all[it].id.clone()).collect();
            node.broken_titles = promises.breaks(index);
        }
        if node.detail.is_some() {
            let fallen = [index].into_iter().chain(promises.ancestors(index));
            for position in fallen.filter_map(|it| scope.binary_search(&it).ok()) {
                nodes[position].failing_leaves.push(promises.all[index].id.clone());
            }
        }
    }
}

/// A promise as its own verifiers leave it.
fn own_node(
    promises: &Promises,
    index: usize,
    outcomes: &mut impl Iterator<Item = Outcome>,
) -> Node {
    let promise = &promises.all[index];
    let verifiers: Vec<_> = outcomes.take(promise.verifiers.len()).collect();
    let failures = verifiers.iter().filter(|it| it.verdict == Verdict::Fail).map(|it| &*it.detail);
    let details: Vec<_> = failures.chain(promises.is_unbacked(index).then_some(UNBACKED)).collect();
    let detail = (!details.is_empty()).then(|| details.join("; "));
    let own = verifiers.iter().map(|it| it.verdict).max().unwrap_or(Verdict::Pass);
    Node {
        id: promise.id.clone(),
        title: promise.title.clone(),
        parent: promise.parent.clone(),
        verdict: if detail.is_some() { Verdict::Fail } else { own },
        verifiers,
        failing_leaves: Vec::new(),
        breaks: Vec::new(),
        broken_titles: Vec::new(),
        detail,
    }
}
