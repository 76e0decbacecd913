//! A claim about the change may speak of the turn, of the session's work or of the whole branch.
//! It is contradicted only if all of those refute it.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::deeds::Doings;
use super::facts::Facts;
use super::one::judge;
use crate::base::error::Result;
use crate::code::{self, Role};
use crate::git::{Oid, Repo};
use crate::languages::checks::Purpose;
use crate::languages::reports::Outcome;
use crate::verify::claims::{Claim, ClaimKind, purpose_of};
use crate::verify::diff::Diff;
use crate::verify::runs::{CheckResult, Runs};
use crate::verify::tampering::Comparison;
use crate::verify::{JudgedClaim, Judgement, OnBase, Question};

/// A tree that the author may be counting from, other than the question's base.
struct Start {
    tree: Oid,
    /// To follow "counted from".
    name: String,
    /// Otherwise it may already hold some of the change, and so cannot show what that left alone.
    is_before_the_change: bool,
}

pub fn judge_claims(runs: &Runs, facts: &Facts) -> Result<Vec<JudgedClaim>> {
    let (repo, question) = (runs.verification.store.repo, runs.question);
    let last_turn = match question.base.turn_start {
        Some(start) if repo.has(start) && !facts.claims.is_empty() => {
            Some(Diff::between(repo, start, question.tree)?)
        }
        _ => None,
    };
    let starts = OnceCell::new();
    let mut claims = Vec::new();
    for claim in facts.claims {
        let mut judged = judge(claim, facts)?;
        if depends_on_the_base(claim) && judged.judgement != Judgement::Supported {
            if let Some(last_turn) = &last_turn {
                judged = kinder(judged, judge(claim, &Facts { diff: Some(last_turn), ..*facts })?);
            }
            if judged.judgement == Judgement::Contradicted {
                // History that a partial clone lacks must not cost the whole verdict.
                let starts = starts.get_or_init(|| Start::all(repo, question).unwrap_or_default());
                judged = judge_as_a_recap(judged, starts, runs, facts)?;
            }
        }
        claims.push(judged);
    }
    Ok(claims)
}

fn depends_on_the_base(claim: &Claim) -> bool {
    use ClaimKind::{BuildOk, LintOk, TestsPass, TypesOk};
    !claim.kind.is_deed() && !matches!(claim.kind, TestsPass | BuildOk | LintOk | TypesOk)
}

/// The first, unless the second is better for the claim.
fn kinder(first: JudgedClaim, second: JudgedClaim) -> JudgedClaim {
    let favour = |it: &JudgedClaim| match it.judgement {
        Judgement::Contradicted => 0,
        Judgement::Unknown | Judgement::Unchecked => 1,
        Judgement::Supported => 2,
    };
    if favour(&second) > favour(&first) { second } else { first }
}

fn judge_as_a_recap(
    mut judged: JudgedClaim,
    starts: &[Start],
    runs: &Runs,
    facts: &Facts,
) -> Result<JudgedClaim> {
    let Some(own) = facts.diff else { return Ok(judged) };
    let claim = &judged.claim.clone();
    let is_about_additions = claim.kind == ClaimKind::TestsAdded;
    for start in starts.iter().filter(|it| it.is_before_the_change || is_about_additions) {
        let mut again = if claim.kind == ClaimKind::PreexistingFailure {
            let results = &results_against(start.tree, claim, runs, facts);
            judge(claim, &Facts { results, ..*facts })?
        } else {
            let Ok(diff) = Diff::between(own.repo, start.tree, own.head.id) else { continue };
            let comparison = &still_true(facts.comparison, own, &diff)?;
            judge(claim, &Facts { diff: Some(&diff), comparison, ..*facts })?
        };
        again.why += &format!(", counted from {}", start.name);
        judged = kinder(judged, again);
        if judged.judgement == Judgement::Supported {
            break;
        }
    }
    Ok(judged)
}

/// What the replay of one change also says of a wider one, which was not replayed.
fn still_true(replayed: &Comparison, own: &Diff, wider: &Diff) -> Result<Comparison> {
    let earlier = own.repo.changed_paths(wider.base.id, own.base.id)?;
    let all_are = |roles: &[Role]| earlier.iter().all(|path| roles.contains(&code::role(path)));
    let mut comparison = Comparison::default();
    if all_are(&[Role::Docs, Role::Ci, Role::Source]) && wider.tests.len() == own.tests.len() {
        comparison.added.clone_from(&replayed.added);
    }
    if all_are(&[Role::Docs, Role::Ci]) {
        comparison.needs_the_change = replayed.needs_the_change;
    }
    Ok(comparison)
}

/// A failure is an old one there too, if a run of `tree` that is on record has it.
fn results_against(
    tree: Oid,
    claim: &Claim,
    runs: &Runs,
    facts: &Facts,
) -> BTreeMap<Purpose, Vec<CheckResult>> {
    let Some(purpose) = purpose_of(claim) else { return BTreeMap::new() };
    let mut results = facts.results_for(purpose).to_vec();
    for CheckResult { check, run, failures } in &mut results {
        let (Ok(now), Some(then)) = (run, runs.on_record(tree, check)) else { continue };
        for failure in failures {
            let has_failed = match &failure.test {
                Some(name) => {
                    then.tests().iter().any(|it| it.name == *name && it.outcome == Outcome::Failed)
                }
                None => OnBase::of_command(now, &then) == OnBase::Fails,
            };
            if has_failed {
                failure.on_base = OnBase::Fails;
            }
        }
    }
    BTreeMap::from([(purpose, results)])
}

impl Start {
    /// None where a person has named the base, or the message is one commit's.
    fn all(repo: &Repo, question: &Question) -> Result<Vec<Self>> {
        let mut all = Vec::<Self>::new();
        if question.base.is_named || question.message_of.is_some() {
            return Ok(all);
        }
        let mut add = |tree, name: &str, is_before_the_change| {
            if Some(tree) != question.base.tree && all.iter().all(|it| it.tree != tree) {
                all.push(Self { tree, name: name.into(), is_before_the_change });
            }
        };
        if let Some(session) = &question.session
            && let Some(tree) = question.base.before_session(repo, session)?
        {
            add(tree, "where the session began", true);
        }
        let Some(head) = question.head else { return Ok(all) };
        if let Some((_, trunk)) = repo.fork_point()?
            && let Some(fork) = repo.merge_base(head, &trunk)?
        {
            let branch = question.branch.clone().or(repo.checked_out_branch()?);
            let is_trunk =
                branch.is_some_and(|it| trunk == it || trunk.ends_with(&format!("/{it}")));
            let name = format!("the merge base with {trunk}");
            add(repo.commit(fork)?.tree, &name, !is_trunk && fork != head);
        }
        if let Some(&first) = Doings::of(repo, question)?.new_commits.first()
            && repo.common_ancestor(first, head)? == Some(first)
        {
            add(repo.parent_tree(&repo.commit(first)?)?, "before the turn's commits", false);
        }
        Ok(all)
    }
}
