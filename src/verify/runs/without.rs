//! A run that does without some of what the checkout has around its tree.

use super::{NOT_REPLAYED, Runs, explain};
use crate::git::Oid;
use crate::languages::checks::Check;
use crate::replay::{Omissions, Run};
use crate::verify::{Effort, RunRole, RunSummary};

impl Runs<'_> {
    /// The try with this number, from 0: one on record, or a new one.
    pub fn without(
        &mut self,
        tree: Oid,
        check: &Check,
        omissions: &Omissions,
        number: usize,
    ) -> Result<Run, String> {
        let Some(planned) = self.plan(tree, check) else {
            return Ok(Run::of_no_tests(tree, check));
        };
        let (replayer, verification) = (self.replayer()?, self.verification);
        let mut known = None;
        if verification.effort != Effort::Rerun {
            let recorded = replayer.recall_without(tree, &planned.check, omissions);
            known = recorded.map_err(explain)?.into_iter().nth(number);
        }
        let cached = known.is_some();
        let role = RunRole::AsCloned;
        let run = match known {
            Some(run) => run,
            None if verification.effort == Effort::Recall => {
                self.missed += 1;
                return Err(NOT_REPLAYED.into());
            }
            None => {
                (verification.progress)(&format!("{role}: {}", planned.check.as_typed()));
                let replay =
                    replayer.start_without(tree, &planned.check, planned.timeout, omissions);
                replay.and_then(|it| it.finish()).map_err(explain)?
            }
        };
        if number == 0 && !omissions.is_a_control() {
            self.summaries.push(RunSummary { cached, ..RunSummary::of(&run, role) });
        }
        Ok(run)
    }
}
