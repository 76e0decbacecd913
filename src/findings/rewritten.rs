//! Answers that a rebase or a squash has left on commits that no branch has, because whoever
//! rewrote them had not fetched the notes, or was a forge.

use std::collections::HashSet;

use time::OffsetDateTime;

use super::answers::Given;
use super::standing::Standing;
use super::work::Work;
use crate::base::error::Result;
use crate::git::Oid;
use crate::record::decision::Decision;
use crate::record::{Record, Records};

/// What tells the earlier versions of a range's commits.
#[derive(Default)]
struct Lineage {
    /// Each commit's tree and patch id, with when it was authored, which a rewrite keeps.
    marks: Vec<(Oid, OffsetDateTime)>,
    /// The commits that their records were first written for.
    origins: HashSet<Oid>,
}

impl Lineage {
    fn of(work: &Work) -> Result<Self> {
        let repo = work.store.repo;
        let mut lineage = Self::default();
        let Some(tip) = &work.tip else { return Ok(lineage) };
        let log = repo.log(work.fork, tip.id)?;
        let patches = repo.patch_ids(&Vec::from_iter(log.iter().map(|it| (it.commit.id, None))))?;
        let records = Records::open(repo)?;
        for logged in &log {
            let commit = &logged.commit;
            let patch = patches.iter().find(|(id, _)| *id == commit.id).map(|&(_, patch)| patch);
            let marks = patch.into_iter().chain([commit.tree]);
            lineage.marks.extend(marks.map(|mark| (mark, logged.authored)));
            let note = records.of_commit(commit.id)?;
            lineage.origins.extend(note.records.iter().filter_map(|it| it.commit));
        }
        let uncarried = work.commits.iter().flat_map(|it| &it.account.note.records);
        lineage.origins.extend(uncarried.filter_map(|it| it.commit));
        Ok(lineage)
    }

    /// The marks of the commits that were there to be answered for.
    fn before(&self, decision: &Decision) -> impl Iterator<Item = Oid> {
        let is_earlier = |authored| decision.decided_at.is_some_and(|at| authored <= at);
        self.marks.iter().filter(move |it| is_earlier(it.1)).map(|it| it.0)
    }

    fn has(&self, record: &Record, decision: &Decision) -> bool {
        record.commit.is_some_and(|it| self.origins.contains(&it))
            || self.before(decision).any(|it| [record.patch_id, record.tree].contains(&Some(it)))
    }
}

impl Work<'_> {
    /// Any answer holds that is on an earlier version of one of its commits. One that is bound to a
    /// text also holds from any other that was answered meanwhile. A failure can happen anew, and a
    /// deletion has no text, though once the work `is_merged` nothing else tells where it came from.
    pub fn find_answers_from_before_a_rewrite(
        &self,
        notes: &Records,
        is_merged: bool,
        standing: &mut [Standing],
    ) -> Result<()> {
        if !standing.iter().any(Standing::is_open) {
            return Ok(());
        }
        let noted = notes.of_every_commit()?;
        let mut all: Vec<(Oid, &Record, Decision)> = Vec::new();
        for (&commit, note) in &noted {
            all.extend(note.bodies().map(|(record, decision)| (commit, record, decision)));
        }
        all.retain(|(.., decision)| standing.iter().any(|it| it.finding.id == decision.id()));
        if all.is_empty() {
            return Ok(());
        }
        let lineage = Lineage::of(self)?;
        for Standing { finding, answer, obstacle, .. } in
            standing.iter_mut().filter(|it| it.is_open())
        {
            let is_about_a_file = finding.path.is_some() && !finding.is_a_breakage();
            let has_text = is_about_a_file && finding.content.is_some();
            let mut given = self.answers.clone();
            for (commit, record, decision) in all.iter().filter(|it| it.2.id() == finding.id) {
                let is_related = lineage.has(record, decision)
                    || (has_text && lineage.before(decision).next().is_some());
                if (is_merged && is_about_a_file) || (is_related && !self.comes_after(*commit)?) {
                    given.push(Given { decision: decision.clone(), tree: None });
                }
            }
            if let (found, None) = self.answer_rules.judge(finding, &given, self.store.repo)? {
                (*answer, *obstacle) = (found, None);
            }
        }
        Ok(())
    }

    /// What the base has was not rewritten, and its answers are spent.
    fn comes_after(&self, commit: Oid) -> Result<bool> {
        let repo = self.store.repo;
        let Some(fork) = self.fork else { return Ok(false) };
        Ok(repo.has(commit) && repo.merge_base(fork, &commit.to_string())? == Some(commit))
    }
}
