//! Judges the claim that tests pass.

use super::inquiry::Finding;
use super::{Failure, Judged, Judgement, OnBase};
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

pub(super) fn judge(claim: &Claim, findings: &[Finding], left_out: &[&str], env: &Env) -> Judged {
    let scope = Scope::of(claim, findings, env);
    let unknown = |why: String| Judged::new(claim, Judgement::Unknown, why);
    let failures = scope.failures();
    let (passed, held) = scope.counts();

    let certain: Vec<_> = failures.iter().copied().filter(|it| it.is_certain()).collect();
    if !certain.is_empty() {
        if scope.vague && passed > 0 && claim.count.is_none_or(|count| count <= passed) {
            return unknown(format!(
                "it does not say which tests it means, and {}",
                describe(&certain)
            ));
        }
        return Judged::new(claim, Judgement::Contradicted, describe(&certain));
    }
    if let Some(doubtful) = failures.first() {
        let why = doubtful.excuse.as_deref().filter(|_| !doubtful.flaky);
        return unknown(format!(
            "{} failed, but {}",
            doubtful.name(),
            why.unwrap_or("passed when run again: it is flaky")
        ));
    }
    if let Some(obstacle) = scope.findings.iter().find_map(|it| obstacle(it, passed)) {
        return unknown(obstacle);
    }
    let by_exit_code = scope.runs().any(|run| run.results.is_none());
    if findings.is_empty() {
        return unknown(
            "no test suite was found; name its command with: git vow verify --test-cmd COMMAND"
                .into(),
        );
    } else if scope.findings.is_empty()
        || (passed == 0 && !(by_exit_code && scope.selectors.is_empty()))
    {
        return unknown(format!(
            "no test that passed matches {}",
            claim.subject.as_deref().unwrap_or("it")
        ));
    } else if !left_out.is_empty() && claim.subject.is_none() {
        let languages = left_out.join(" and ");
        return unknown(format!(
            "{} passed, but the {languages} tests were not run; name every suite with --test-cmd",
            counted(passed, "test")
        ));
    }
    match claim.count {
        _ if by_exit_code => Judged::new(
            claim,
            Judgement::Supported,
            "the command exited with 0 and named no tests, which is weaker evidence",
        ),
        Some(count) if count > held => Judged::new(
            claim,
            Judgement::Contradicted,
            format!("it counts {}, and the suite holds {held}", counted(count, "test")),
        ),
        _ if held > passed => Judged::new(
            claim,
            Judgement::Supported,
            format!("{} passed, {} skipped", counted(passed, "test"), held - passed),
        ),
        _ => {
            Judged::new(claim, Judgement::Supported, format!("{} passed", counted(passed, "test")))
        }
    }
}

/// Why a check that did not fail is no evidence of passing either.
pub(super) fn obstacle(finding: &Finding, passed_in_all: usize) -> Option<String> {
    let run = match &finding.head {
        Ok(run) => run,
        Err(why) => return Some(why.clone()),
    };
    let last_words = text::one_line(run.output.trim_end().lines().last().unwrap_or_default());
    let what = match run.conclusion {
        Conclusion::Passed | Conclusion::Failed => return None,
        Conclusion::NoTests if passed_in_all > 0 => return None,
        Conclusion::NoTests => "ran no tests, which is not a pass".into(),
        Conclusion::CutShort => "exited before its tests had finished".into(),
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

fn describe(failures: &[&Failure]) -> String {
    const NAMED: usize = 3;
    let names: Vec<_> = failures.iter().take(NAMED).map(|it| it.name()).collect();
    let more = failures.len().checked_sub(NAMED).filter(|&more| more > 0);
    let more = more.map(|more| format!(" and {more} more")).unwrap_or_default();
    let verb = if failures.len() == 1 { "fails" } else { "fail" };
    let already = failures.iter().all(|it| it.on_base == OnBase::Fails);
    format!("{}{more} {verb}{}", names.join(", "), if already { ", as on the base" } else { "" })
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
        self.findings.iter().filter_map(|finding| finding.head.as_ref().ok())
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

/// Compares whole parts of names, so that a path chooses the tests of a dotted module too.
pub(super) fn selects(selector: &str, test: &str) -> bool {
    let parts = |name: &str| -> Vec<String> {
        let parts = name.split(|c: char| !c.is_alphanumeric() && c != '_');
        parts.filter(|part| !["", "py", "rs"].contains(part)).map(str::to_owned).collect()
    };
    let (wanted, name) = (parts(selector), parts(test));
    wanted.is_empty()
        || name.windows(wanted.len()).any(|window| window == wanted)
        || (name.len() < wanted.len() && wanted.starts_with(&name))
}
