//! No claim speaks for a range's tests, so each failure has to speak for itself.

use crate::base::text;
use crate::base::words::Phrases;
use crate::replay::Conclusion;
use crate::verify::runs::load_error;
use crate::verify::{Cause, Failure, OnBase, RunRole, Signal, SignalKind, Verdict, Weight};

/// `make` and `npm` add lines of their own after the cause.
const CAUSE_LINES: usize = 5;
const MAX_LINE_CHARS: usize = 120;
const NO_SUCH_COMMAND: Phrases =
    Phrases(&["Missing script", "No rule to make target", "] Error 127"]);

/// A new test that fails asks for review, and one that could not be run leaves a doubt.
pub fn sharpen(verdict: &mut Verdict) {
    for signal in verdict.signals.iter_mut().filter(|it| it.kind == SignalKind::NewTestFails) {
        signal.weight = Weight::Review;
    }
    let mut own_runs = verdict.runs.iter().filter(|run| run.role == RunRole::Head);
    let has_a_blind_run =
        own_runs.any(|run| run.conclusion == Conclusion::Failed && run.passed == 0);
    let own = verdict.failures.iter().filter(|it| it.old_tests_tree.is_none() && !it.flaky);
    let untold: Vec<_> = own.filter_map(|failure| untold(failure, has_a_blind_run)).collect();
    verdict.signals.retain(|signal| {
        !matches!(signal.kind, SignalKind::AlreadyFailing | SignalKind::NewTestFails)
            || !untold.iter().any(|it| it.test == signal.test)
    });
    verdict.signals.extend(untold);
    verdict.conclude();
}

/// `has_a_blind_run` says that some suite failed without one pass.
fn untold(failure: &Failure, has_a_blind_run: bool) -> Option<Signal> {
    let name = failure.name();
    let doubt = |why| Signal::doubt(SignalKind::NotReplayed, why);
    // What was red already holds nothing up, even where nothing shows why it is.
    let excuse = match failure.on_base {
        OnBase::Fails => failure.known_excuse(),
        _ => failure.excuse.as_ref(),
    };
    let signal = match (failure.on_base, excuse) {
        (OnBase::Passes, _) | (OnBase::Absent, None) => return None,
        // A few tests that no sandbox can run must not hold up every pull request.
        (OnBase::Fails, Some(excuse)) if failure.cause == Cause::Withheld && !has_a_blind_run => {
            Signal::note(
                SignalKind::AlreadyFailing,
                format!("{name} fails on the base too: {excuse}"),
            )
        }
        (_, Some(excuse)) => doubt(format!("{name} could not run: {excuse}")),
        (OnBase::Unknown, None) => doubt(format!("{name} fails, and the base could not be tried")),
        (OnBase::Fails, None) if has_a_blind_run && load_error::does_not_load(&failure.output) => {
            doubt(format!("{name} does not load, here or on the base, so no test of it ran"))
        }
        (OnBase::Fails, None) if failure.test.is_none() => {
            let words = last_words(&failure.output);
            if has_a_blind_run && failure.output.lines().any(lacks_a_command) {
                doubt(format!("{name} could not run, here or on the base{words}"))
            } else {
                let why = format!(
                    "{name} fails on the base too{words}; it names no test, so it cannot show \
                    whether more has broken"
                );
                Signal::note(SignalKind::AlreadyFailing, why)
            }
        }
        (OnBase::Fails, None) => return None,
    };
    Some(signal.about(failure.test.as_deref()))
}

/// Whether a line says that a script could not find what it was to start.
fn lacks_a_command(line: &str) -> bool {
    match Vec::from_iter(line.split(": "))[..] {
        [_, number, _, "not found"] => number.parse::<u32>().is_ok(),
        _ => NO_SUCH_COMMAND.found_in(line),
    }
}

fn last_words(output: &str) -> String {
    let lines = output.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut last: Vec<_> =
        lines.rev().take(CAUSE_LINES).map(|line| text::head(line, MAX_LINE_CHARS)).collect();
    last.reverse();
    if last.is_empty() { String::new() } else { format!(" ({})", last.join(" / ")) }
}
