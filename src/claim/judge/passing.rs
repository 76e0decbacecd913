//! Judges the claim that tests pass.

use super::{Ruling, contradicted, some_of, supported, unknown};
use crate::claim::inquiry::Finding;
use crate::claim::names::selects;
use crate::claim::{Failure, OnBase};
use crate::env::Env;
use crate::evidence::{Check, Conclusion, Run};
use crate::formats::Outcome;
use crate::message::Claim;
use crate::text::{self, counted};

/// The tests that a claim is about.
struct Scope<'a> {
    findings: Vec<&'a Finding>,
    /// Names or paths that choose among their tests. With none, all are meant.
    selectors: Vec<String>,
    /// Whether we cannot tell which of them the claim means.
    vague: bool,
}

pub(super) fn judge(claim: &Claim, findings: &[Finding], left_out: &[&str], env: &Env) -> Ruling {
    let scope = Scope::of(claim, findings, env);
    let (passed, held) = scope.counts();
    if let Some(ruling) = judge_failures(claim, &scope, passed) {
        return ruling;
    }
    if let Some(obstacle) = scope.findings.iter().find_map(|it| obstacle(it, passed)) {
        return unknown(obstacle);
    }
    let by_exit_code = scope.runs().any(|run| run.results.is_none());
    let tally = format!("{} passed", counted(passed, "test"));
    match claim.count {
        _ if findings.is_empty() => {
            unknown("no test suite was found; name its command with --test-cmd")
        }
        _ if passed == 0 && !(by_exit_code && scope.selectors.is_empty()) => unknown(format!(
            "no test that passed matches {}",
            claim.subject.as_deref().unwrap_or("it")
        )),
        _ if !left_out.is_empty() && claim.subject.is_none() => unknown(format!(
            "{tally}, but the {} tests were not run; name every suite with --test-cmd",
            left_out.join(" and ")
        )),
        _ if by_exit_code => {
            supported("the command exited with 0 and named no tests, which is weaker evidence")
        }
        Some(count) if count > held => {
            contradicted(format!("it counts {count}, and the suite holds {held}"))
        }
        Some(count) if count > passed => {
            unknown(format!("it counts {count}; {tally} and {} skipped", held - passed))
        }
        _ if held > passed => supported(format!("{tally}, {} skipped", held - passed)),
        _ => supported(tally),
    }
}

fn judge_failures(claim: &Claim, scope: &Scope, passed: usize) -> Option<Ruling> {
    let failures = scope.failures();
    let certain: Vec<_> = failures.iter().filter(|it| it.is_certain()).collect();
    let Some(names) = some_of(certain.iter().map(|it| it.name())) else {
        let doubtful = failures.first()?;
        let why = doubtful.excuse.as_deref().filter(|_| !doubtful.flaky);
        let why = why.unwrap_or("passed when run again: it is flaky");
        return Some(unknown(format!("{} failed, but {why}", doubtful.name())));
    };
    let verb = if certain.len() == 1 { "fails" } else { "fail" };
    let already = certain.iter().all(|it| it.on_base == OnBase::Fails);
    let failing = format!("{names} {verb}{}", if already { ", as on the base" } else { "" });
    let may_mean_others = scope.vague && passed > 0 && claim.count.is_none_or(|it| it <= passed);
    Some(if may_mean_others {
        unknown(format!("it does not say which tests it means, and {failing}"))
    } else {
        contradicted(failing)
    })
}

/// Why a check that did not fail is no evidence of passing either.
pub fn obstacle(finding: &Finding, passed_in_all: usize) -> Option<String> {
    let run = match &finding.run {
        Ok(run) => run,
        Err(why) => return Some(why.clone()),
    };
    let last_words = text::one_line(run.output.trim_end().lines().last().unwrap_or_default());
    let what = match run.conclusion {
        Conclusion::Passed | Conclusion::Failed => return None,
        Conclusion::NoTests if passed_in_all > 0 => return None,
        Conclusion::NoTests => "ran no tests, which is not a pass".into(),
        Conclusion::CutShort => "exited before its tests had finished, or hid their result".into(),
        Conclusion::NotStarted => format!("could not start ({last_words})"),
        Conclusion::TimedOut => {
            format!(
                "timed out and was stopped after {} s; allow longer with --test-timeout",
                run.milliseconds / 1000
            )
        }
    };
    Some(format!("`{}` {what}", finding.check.as_typed()))
}

impl<'a> Scope<'a> {
    fn of(claim: &'a Claim, findings: &'a [Finding], env: &Env) -> Self {
        let whole = Self {
            findings: findings.iter().collect(),
            selectors: Vec::new(),
            vague: claim.partial,
        };
        let Some(subject) = claim.subject.as_deref() else { return whole };
        if let Some(same) = findings.iter().find(|it| it.check.command == subject) {
            return Self { findings: vec![same], vague: false, ..whole };
        }
        // The command is only read, never run.
        if Check::given(subject, env).starts_a_runner() {
            let chosen =
                |finding: &'a Finding| Some((finding, finding.check.selectors_in(subject, env)?));
            let (findings, selectors): (_, Vec<_>) = findings.iter().filter_map(chosen).unzip();
            Self { findings, selectors: selectors.concat(), vague: false }
        } else if subject.contains(' ') {
            Self { vague: true, ..whole }
        } else {
            Self { selectors: vec![subject.to_owned()], vague: false, ..whole }
        }
    }

    fn runs(&self) -> impl Iterator<Item = &'a Run> {
        self.findings.iter().filter_map(|finding| finding.run.as_ref().ok())
    }

    fn includes(&self, test: &str) -> bool {
        self.selectors.is_empty() || self.selectors.iter().any(|selector| selects(selector, test))
    }

    fn failures(&self) -> Vec<&'a Failure> {
        let all = self.findings.iter().flat_map(|finding| &finding.failures);
        all.filter(|it| it.test.as_deref().is_none_or(|test| self.includes(test))).collect()
    }

    /// How many tests passed, of how many.
    fn counts(&self) -> (usize, usize) {
        let results = self.runs().filter_map(|run| run.results.as_ref());
        if self.selectors.is_empty() {
            return results.fold((0, 0), |(passed, all), it| {
                (passed + it.passed, all + it.passed + it.failed + it.skipped)
            });
        }
        let chosen: Vec<_> =
            results.flat_map(|it| &it.tests).filter(|it| self.includes(&it.name)).collect();
        (chosen.iter().filter(|it| it.outcome == Outcome::Passed).count(), chosen.len())
    }
}
