//! The outcomes of verifiers, rolled up the tree. Its JSON is what `verify --json --full` prints.

use serde::{Deserialize, Serialize};

use super::{PromiseOutcome, Promises, VerifierOutcome};

const UNBACKED: &str = "unbacked: it has no verifier and no promise beneath it";

#[derive(Debug, Serialize)]
pub struct PromiseReport {
    pub summary: Summary,
    /// In file order.
    pub nodes: Vec<PromiseResult>,
    /// How many passes were reused.
    #[serde(skip)]
    pub reused: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub verdict: PromiseOutcome,
    pub exit: u8,
    pub counts: PromiseCounts,
}

/// Of promises.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PromiseCounts {
    pub pass: usize,
    pub fail: usize,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub skipped: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// One promise.
#[derive(Debug, Serialize)]
pub struct PromiseResult {
    pub id: String,
    pub title: String,
    pub parent: Option<String>,
    pub verdict: PromiseOutcome,
    pub verifiers: Vec<VerifierOutcome>,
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

impl PromiseReport {
    /// `outcomes` are those of all verifiers of the promises at `indices`, in file order.
    pub fn of(
        promises: &Promises,
        indices: &[usize],
        outcomes: Vec<VerifierOutcome>,
        any_failure_blocks: bool,
    ) -> Self {
        let reused = outcomes.iter().filter(|outcome| outcome.cached).count();
        let blocks = outcomes.iter().any(|outcome| outcome.blocking && outcome.has_failed());
        let mut outcomes = outcomes.into_iter();
        let mut nodes = Vec::new();
        for &index in indices {
            let own = outcomes.by_ref().take(promises.all[index].verifiers.len()).collect();
            nodes.push(PromiseResult::alone(promises, index, own));
        }
        roll_up(promises, indices, &mut nodes);

        let count = |verdict| nodes.iter().filter(|node| node.verdict == verdict).count();
        let counts = PromiseCounts {
            pass: count(PromiseOutcome::Pass),
            fail: count(PromiseOutcome::Fail),
            skipped: count(PromiseOutcome::Skipped),
        };
        let verdict = match counts {
            PromiseCounts { fail: 1.., .. } => PromiseOutcome::Fail,
            PromiseCounts { pass: 0, skipped: 1.., .. } => PromiseOutcome::Skipped,
            _ => PromiseOutcome::Pass,
        };
        let summary = Summary {
            verdict,
            exit: u8::from(blocks || (any_failure_blocks && counts.fail > 0)),
            counts,
        };
        Self { summary, nodes, reused }
    }

    /// The promises that fail on their own account, with the reason.
    pub fn causes(&self) -> impl Iterator<Item = (&PromiseResult, &str)> {
        self.nodes.iter().filter_map(|node| Some((node, node.detail.as_deref()?)))
    }
}

impl PromiseResult {
    /// As its own verifiers leave it.
    fn alone(promises: &Promises, index: usize, verifiers: Vec<VerifierOutcome>) -> Self {
        let promise = &promises.all[index];
        let failures = verifiers.iter().filter(|outcome| outcome.has_failed());
        let mut details: Vec<_> = failures.map(|outcome| outcome.detail.as_str()).collect();
        let mut verdict =
            verifiers.iter().map(|it| it.verdict).max().unwrap_or(PromiseOutcome::Pass);
        if promises.is_unbacked(index) {
            details.push(UNBACKED);
            verdict = PromiseOutcome::Fail;
        }
        Self {
            id: promise.id.clone(),
            title: promise.title.clone(),
            parent: promise.parent.clone(),
            verdict,
            detail: (!details.is_empty()).then(|| details.join("; ")),
            verifiers,
            failing_leaves: Vec::new(),
            breaks: Vec::new(),
            broken_titles: Vec::new(),
        }
    }

    pub fn failures(&self) -> impl Iterator<Item = &VerifierOutcome> {
        self.verifiers.iter().filter(|outcome| outcome.has_failed())
    }
}

/// Gives each node its final verdict, and ties every failure to the promises that fall with it.
fn roll_up(promises: &Promises, indices: &[usize], nodes: &mut [PromiseResult]) {
    let mut verdicts = vec![PromiseOutcome::Pass; promises.all.len()];
    for (&index, node) in indices.iter().zip(nodes.iter()) {
        verdicts[index] = node.verdict;
    }
    let verdicts = promises.roll_up(verdicts);
    for (position, &index) in indices.iter().enumerate() {
        let node = &mut nodes[position];
        node.verdict = verdicts[index];
        if node.verdict == PromiseOutcome::Fail {
            node.breaks = promises.ancestors(index).map(|it| promises.all[it].id.clone()).collect();
            node.broken_titles = promises.breaks(index);
        }
        if node.detail.is_none() {
            continue;
        }
        for fallen in std::iter::once(index).chain(promises.ancestors(index)) {
            if let Ok(position) = indices.binary_search(&fallen) {
                nodes[position].failing_leaves.push(promises.all[index].id.clone());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::PromiseOutcome::*;
    use super::*;
    use crate::promise::PromiseFile;

    /// `top` has two children, of which only `hard` blocks.
    fn report(
        hard: PromiseOutcome,
        soft: PromiseOutcome,
        any_failure_blocks: bool,
    ) -> PromiseReport {
        let yaml = "nodes:
- {id: hard, title: Hard, parent: top, verifiers: [{run: a, scope: repo}]}
- {id: top, title: Top}
- {id: soft, title: Soft, parent: top, verifiers: [{run: b, scope: deploy}]}";
        let promises = PromiseFile::of_text(yaml).promises().unwrap();
        let outcome = |index: usize, verdict| VerifierOutcome {
            verdict,
            ..VerifierOutcome::skipped(&promises.all[index].verifiers[0])
        };
        let outcomes = vec![outcome(0, hard), outcome(2, soft)];
        PromiseReport::of(&promises, &[0, 1, 2], outcomes, any_failure_blocks)
    }

    #[test]
    fn a_parent_has_its_worst_childs_verdict_and_only_some_failures_block() {
        for (hard, soft, any_failure_blocks, top, exit) in [
            (Pass, Pass, true, Pass, 0),
            (Skipped, Pass, true, Skipped, 0),
            (Skipped, Fail, false, Fail, 0),
            (Pass, Fail, true, Fail, 1),
            (Fail, Pass, false, Fail, 1),
        ] {
            let report = report(hard, soft, any_failure_blocks);
            assert_eq!((report.nodes[1].verdict, report.summary.exit), (top, exit));
        }
    }

    #[test]
    fn a_failure_names_what_it_breaks_and_is_named_by_them() {
        let report = report(Fail, Pass, false);
        let causes: Vec<_> = report.causes().map(|(node, _)| &node.id).collect();
        assert_eq!(causes, ["hard"]);
        assert_eq!(report.nodes[0].breaks, ["top"]);
        assert_eq!(report.nodes[1].failing_leaves, ["hard"]);
        assert!(report.nodes[2].failing_leaves.is_empty());
    }
}
