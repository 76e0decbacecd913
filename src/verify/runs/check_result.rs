//! What became of one check on one tree.

use crate::base::text;
use crate::languages::checks::Check;
use crate::replay::{Conclusion, Run};
use crate::verify::Failure;

#[derive(Clone)]
pub struct CheckResult {
    pub check: Check,
    /// Or why there is none.
    pub run: Result<Run, String>,
    pub failures: Vec<Failure>,
}

impl CheckResult {
    /// Why a check that did not fail is no evidence of passing either.
    pub fn obstacle(&self) -> Option<String> {
        let run = match &self.run {
            Ok(run) => run,
            Err(why) => return Some(why.clone()),
        };
        let unreadable = run.results.iter().flat_map(|results| &results.unreadable).next();
        let what = match run.conclusion {
            Conclusion::Passed | Conclusion::Failed => return None,
            Conclusion::NoTests => "ran no tests, which is not a pass".into(),
            Conclusion::CutShort => match unreadable {
                Some(report) => format!("wrote a report that cannot be read: {report}"),
                None => "exited before its tests had finished, or hid their result".into(),
            },
            Conclusion::NotStarted => {
                let last_line = run.output.trim_end().lines().last().unwrap_or_default();
                format!("could not start ({})", text::one_line(last_line))
            }
            Conclusion::TimedOut => format!(
                "timed out and was stopped after {} s; allow longer with --test-timeout",
                run.milliseconds / 1000
            ),
        };
        Some(format!("`{}` {what}", self.check.as_typed()))
    }

    pub fn ran_no_tests(&self) -> bool {
        self.run.as_ref().is_ok_and(|run| run.conclusion == Conclusion::NoTests)
    }
}
