//! The findings that are on record on one commit.

use super::answers::{AnswerRules, Given};
use super::finding::gravest_first;
use super::located::noted_on;
use super::standing::{Since, Standing};
use crate::base::error::Result;
use crate::git::{Commit, Repo};
use crate::notes::history::CommitAccount;

/// Each with the answer that the commit has for it. A later commit may have mended one.
pub fn of_commit(
    repo: &Repo,
    (commit, account): (&Commit, &CommitAccount),
    rules: AnswerRules,
) -> Result<Vec<Standing>> {
    let decisions =
        account.decisions.iter().filter(|it| !it.is_typed).map(|it| it.decision.clone());
    let given: Vec<_> =
        decisions.map(|decision| Given { decision, tree: Some(commit.tree) }).collect();
    let mut standing = Vec::new();
    for finding in gravest_first(noted_on(repo, commit, &account.note)?) {
        let (answer, obstacle) = rules.judge(&finding, &given, repo)?;
        let (unchecked, since) = (false, Since::StillShown);
        standing.push(Standing { finding, answer, obstacle, by_agent: true, unchecked, since });
    }
    Ok(standing)
}
