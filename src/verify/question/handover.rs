//! Which of a session's changes a replay has yet to look at, and so what a turn is measured from.
//!
//! A turn's base is its tree with the agent's own changes taken back: those of this turn, and those
//! of earlier ones whose replay did not finish. So what someone else changed, and what a
//! pull or a change of branch brought, stays in the base and is not put down to the agent.

use super::take_back::{Stretch, without};
use super::turns::{Mark, Reach, Turn};
use crate::base::error::Result;
use crate::git::{Oid, Repo};
use crate::session::Ledger;
use crate::verify::diff::docs;

/// A suite that never starts would otherwise make each turn dearer than the last.
const MAX_STRETCHES: usize = 100;

/// Where the session's latest turn is measured from.
pub(super) struct Handover {
    /// Without this turn's changes.
    pub turn_start: Oid,
    /// Without those that earlier turns have handed on, too.
    pub base: Oid,
    /// Whether a replay has been tried on all of them but docs.
    pub is_tried: bool,
    pub has_imports: bool,
    /// The commit from which the turn first merged, pulled or rebased.
    pub merged_from: Option<Oid>,
}

impl Handover {
    /// The latest turn found one tree and has come to another. An earlier turn hands nothing on if
    /// its replay had the `wanted` reach.
    pub fn of(repo: &Repo, ledger: &Ledger, found: Oid, now: Oid, wanted: Reach) -> Result<Self> {
        let mut turns = Turn::all(repo, ledger)?;
        let latest = turns.pop().unwrap_or_default();
        let has_imports = latest.marks.iter().any(|it| matches!(it, Mark::Imported { .. }));

        let earlier = earlier_stretches(repo, turns, found)?;
        let (mut own, last) = stretches_of(repo, &latest, found)?;
        own.push((latest.stretch(repo, (last, now), latest.files())?, None));
        let enough = if wanted == Reach::Whole { Reach::Whole } else { Reach::Tried };
        let mut is_tried = true;
        for (stretch, reach) in earlier.iter().chain(&own).rev() {
            if *reach >= Some(enough) || !is_tried {
                break;
            }
            is_tried = is_only_docs(repo, stretch)?;
        }

        let mut own: Vec<_> = own.into_iter().map(|(stretch, _)| stretch).collect();
        if !has_imports {
            own = vec![latest.stretch(repo, (found, now), latest.files())?];
        }
        let turn_start = without(repo, now, &own)?;
        let base = without(repo, turn_start, &handed_on(earlier, wanted))?;
        Ok(Self { turn_start, base, is_tried, has_imports, merged_from: latest.merged_from })
    }
}

/// Whether or not they were replayed.
pub(super) fn without_earlier_turns(repo: &Repo, ledger: &Ledger, tree: Oid) -> Result<Oid> {
    let mut turns = Turn::all(repo, ledger)?;
    let found = turns.pop().and_then(|latest| latest.found).filter(|&found| repo.has(found));
    let earlier = earlier_stretches(repo, turns, found.unwrap_or(tree))?;
    without(repo, tree, &Vec::from_iter(earlier.into_iter().map(|(stretch, _)| stretch)))
}

/// A stretch, with how far the replay of its last tree got.
type Replayed = (Stretch, Option<Reach>);

fn is_only_docs(repo: &Repo, stretch: &Stretch) -> Result<bool> {
    let mut changes = repo.changed_leaves(stretch.from, stretch.to)?;
    changes.retain(|it| stretch.written.as_ref().is_none_or(|written| written.contains(&it.path)));
    let paths: Vec<_> = changes.into_iter().map(|change| change.path).collect();
    docs::are_only_read_by_people(repo, stretch.to, &paths)
}

/// Those after the last that was replayed far enough.
fn handed_on(mut stretches: Vec<Replayed>, wanted: Reach) -> Vec<Stretch> {
    let first = stretches.iter().rposition(|(_, reach)| *reach >= Some(wanted));
    let first = first.map_or(0, |last| last + 1).max(stretches.len().saturating_sub(MAX_STRETCHES));
    stretches.drain(first..).map(|(stretch, _)| stretch).collect()
}

/// Oldest first. `next_found` is the tree that the turn after them found.
fn earlier_stretches(repo: &Repo, turns: Vec<Turn>, mut next_found: Oid) -> Result<Vec<Replayed>> {
    let mut all = Vec::new();
    for turn in turns.into_iter().rev() {
        let Some(found) = turn.found.filter(|&tree| repo.has(tree)) else { continue };
        let (mut stretches, last) = stretches_of(repo, &turn, found)?;
        let has_ended = matches!(turn.marks.last(), Some(&Mark::Left(tree, _)) if tree == last);
        // A person may have worked between an interruption and the next prompt.
        let seen = turn.files_seen_to_change();
        if !has_ended && !seen.is_empty() {
            stretches.push((turn.stretch(repo, (last, next_found), Some(seen))?, None));
        }
        all.extend(stretches.into_iter().rev());
        next_found = found;
    }
    all.reverse();
    Ok(all)
}

/// A turn's stretches up to its last mark, and the tree after that. Git may have pruned a mark's.
fn stretches_of(repo: &Repo, turn: &Turn, found: Oid) -> Result<(Vec<Replayed>, Oid)> {
    let mut stretches = Vec::new();
    let mut last = found;
    for mark in &turn.marks {
        let (end, next, reach) = match *mark {
            Mark::Left(tree, reach) => (tree, tree, reach),
            Mark::Imported { from, to } => (from, to, None),
        };
        if repo.has(end) && repo.has(next) {
            stretches.push((turn.stretch(repo, (last, end), turn.files())?, reach));
            last = next;
        }
    }
    Ok((stretches, last))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::LedgerEntry;
    use crate::testing::Project;
    use crate::verify::turns::{note_end, note_import, note_replay};

    /// Plays steps such as `prompt`, `agent SCRIPT`, `import SCRIPT`, `person SCRIPT`, `end` and
    /// `end related`. Gives the files that are then put down to the agent, and `is_tried`.
    fn blamed(steps: &[&str], wanted: Reach) -> (String, bool) {
        let project = Project::new("seq 5 > a; seq 5 > b");
        let (repo, ledger) = (&project.repo(), &Ledger::of("s", &project.env));
        let tree = || repo.snapshot().unwrap().tree;
        let mut found = tree();
        for step in ["prompt"].iter().chain(steps) {
            let (what, rest) = step.split_once(' ').unwrap_or((step, ""));
            let before = tree();
            match what {
                "prompt" => {
                    found = before;
                    let checkout = repo.work_tree().unwrap().to_owned();
                    ledger.append(&LedgerEntry::Prompt { intent: None }).unwrap();
                    ledger.append(&LedgerEntry::Base { checkout, tree: found }).unwrap();
                }
                "end" => {
                    note_end(repo, ledger, before).unwrap();
                    if let Ok(reach) = serde_json::from_value(rest.into()) {
                        note_replay(repo, ledger, before, reach).unwrap();
                    }
                }
                _ => drop(project.sh(rest)),
            }
            if what == "import" {
                note_import(repo, ledger, before, tree()).unwrap();
            }
        }
        let handover = Handover::of(repo, ledger, found, tree(), wanted).unwrap();
        let stat = project.sh(&format!("git diff --numstat {} {} | xargs", handover.base, tree()));
        (stat.trim().to_owned(), handover.is_tried)
    }

    #[test]
    fn a_turn_hands_on_what_its_replay_did_not_reach() {
        let (both, own) = ("1 0 a 1 0 b", "1 0 b");
        for (end, wanted, expected) in [
            ("end", Reach::Related, both),
            ("end tried", Reach::Related, both),
            ("end related", Reach::Related, own),
            ("end related", Reach::Whole, both),
            ("end whole", Reach::Whole, own),
        ] {
            let steps = ["agent echo 6 >> a", end, "person touch c", "prompt", "agent echo 6 >> b"];
            assert_eq!(blamed(&steps, wanted), (expected.into(), false), "{end} {wanted:?}");
        }
    }

    #[test]
    fn docs_call_for_no_replay_unless_an_earlier_turn_is_owed_one() {
        for (end, is_tried) in [("end", false), ("end tried", true), ("end whole", true)] {
            let steps = ["agent echo 6 >> a", end, "prompt", "agent echo x > README.md"];
            assert_eq!(blamed(&steps, Reach::Related).1, is_tried, "{end}");
        }
    }

    #[test]
    fn what_is_imported_stays_in_the_base() {
        let conflict = r"import printf '<<<<<<< ours\n1\n=======\n2\n>>>>>>> theirs\n' > b";
        let cases: [(&[&str], _); 6] = [
            (&["import echo 6 >> b"], ""),
            (&["agent echo 6 >> a", "import sed -i 1d a b", "agent touch c"], "1 0 a 0 0 c"),
            (&["agent echo 6 >> a", "import git stash -q"], ""),
            (&["agent echo 6 >> a", "import git stash -q", "import git stash pop -q"], "1 0 a"),
            (&["agent echo 6 >> a", "import echo 6 >> b", "end", "prompt"], "1 0 a"),
            (&[conflict, "agent echo 2 > b; echo 6 >> a"], "1 0 a"),
        ];
        for (steps, expected) in cases {
            assert_eq!(blamed(steps, Reach::Related).0, expected, "{steps:?}");
        }
    }
}
