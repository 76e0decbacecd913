//! Findings that no person has accepted.

use super::item::{Item, Kind, Place};
use crate::base::error::Result;
use crate::base::text;
use crate::findings::{OpenReason, Standing, Work};
use crate::git::Oid;
use crate::record::Records;
use crate::record::decision::{self, Decision};

/// How far back on the default branch a commit's open findings are looked for.
const SEARCHED_COMMITS: usize = 3000;
/// After all that still stand on a branch.
const RANK_IN_HISTORY: u8 = u8::MAX;

pub fn on_branch(standing: &[Standing], place: &Place) -> Vec<Item> {
    let open = standing.iter().filter(|it| it.is_open());
    open.map(|Standing { finding, answer, obstacle, unchecked, .. }| {
        let mut notes = Vec::from_iter(about_answer(*obstacle, answer.as_ref()));
        if *unchecked {
            notes.push("the code has changed since it was found".into());
        }
        let id = finding.id.to_string();
        Item {
            place: finding.place(),
            note: Some(notes.join("; ")).filter(|it| !it.is_empty()),
            rank: finding.rank(),
            id: Some(id.clone()),
            ..place.item(Kind::Finding, finding.summary(), accept(&id, place))
        }
    })
    .collect()
}

/// Those that the default branch's commits left open, and that `work` does not speak for.
pub fn in_history(
    work: &Work,
    standing: &[Standing],
    tips: &[Oid],
    place: &Place,
) -> Result<Vec<Item>> {
    let repo = work.store.repo;
    // A commit that was made with git's hooks off has a note and no trailers.
    let noted = Records::open(repo)?.commits()?;
    let log = repo.log_of_all(tips, &[], SEARCHED_COMMITS)?.into_iter().map(|it| it.commit);
    let commits: Vec<_> =
        log.filter(|it| noted.contains(&it.id) || it.message.contains("Gitvow-")).collect();

    let mut settled: Vec<_> = standing.iter().map(|it| it.finding.id.clone()).collect();
    let mut items = Vec::new();
    for (commit, decision) in decision::standing(work.store, &commits)? {
        // Of the decisions about one finding, the latest commit's stands.
        if settled.contains(&decision.id()) {
            continue;
        }
        settled.push(decision.id());
        let obstacle = work.answer_rules.obstacle(&decision);
        let is_open = decision.is_open() || obstacle == Some(OpenReason::Relayed);
        if !is_open || work.commits.iter().any(|it| it.account.commit == commit) {
            continue;
        }
        let mut notes = vec![format!("left by commit {}", commit.short())];
        notes.extend(about_answer(obstacle, Some(&decision)));
        let id = decision.id().to_string();
        let next = accept(&id, place);
        items.push(Item {
            id: Some(id),
            place: decision.path.clone(),
            note: Some(notes.join("; ")),
            rank: RANK_IN_HISTORY,
            ..place.item(Kind::Finding, text::one_line(&decision.finding), next)
        });
    }
    Ok(items)
}

fn accept(id: &str, place: &Place) -> String {
    let mut command = format!("{} vow decide {id} accept", place.git());
    if let (None, Some(branch)) = (&place.worktree, &place.branch) {
        command += &format!(" --branch {}", text::shell_word(branch));
    }
    command
}

fn about_answer(obstacle: Option<OpenReason>, answer: Option<&Decision>) -> Option<String> {
    Some(match obstacle? {
        OpenReason::Open | OpenReason::Undecided => return None,
        OpenReason::Relayed => "the agent says that you accepted it; confirm that".into(),
        OpenReason::Stale => "it was accepted, and has changed since".into(),
        OpenReason::Overridden => format!("{}, and still there", answer?),
        OpenReason::Unauthorised => format!("{}, who is no authority", answer?),
        OpenReason::Referred | OpenReason::Reopened => answer?.to_string(),
    })
}
