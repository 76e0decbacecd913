//! A test run of the agent's own: on which tree, and how it ended.

use crate::agents::CallEnding;
use crate::base::error::Result;
use crate::hooks::agent::context::HookContext;
use crate::languages::checks::summary;
use crate::record::Store;
use crate::replay::{Observed, setup};
use crate::session::{LedgerEntry, TestOutcome, Tested};
use crate::shell::{Invocation, Script};
use crate::verify::TestRun;

pub fn note(command: &str, output: &str, ending: CallEnding, ctx: &HookContext) -> Result<()> {
    if ending == CallEnding::StillRunning {
        return Ok(());
    }
    let Some(run) = TestRun::in_command(command, &ctx.cwd, ctx.env) else { return Ok(()) };
    let Some(repo) = ctx.watched(&ctx.cwd) else { return Ok(()) };
    let config = ctx.config(&repo);
    let checkout = repo.snapshot_without(&config.settings.exclusions())?;
    let passed = ending == CallEnding::Succeeded && run.is_conclusive();
    let may_be_anothers =
        ending == CallEnding::Failed && is_followed(&Script::read(command, &ctx.cwd, ctx.env), ctx);
    let outcome = outcome(run, output, if may_be_anothers { CallEnding::Unknown } else { ending });
    // A look at one test takes nothing from a pass of them all.
    let has_passed = |it: Tested| it.tree == checkout.tree && it.outcome == TestOutcome::Passed;
    if outcome != TestOutcome::Filtered || !ctx.ledger.read()?.last_tested.is_some_and(has_passed) {
        ctx.ledger.append(&LedgerEntry::Tested(Tested { tree: checkout.tree, passed, outcome }))?;
    }
    let observed = Observed::read(&repo);
    // A run that failed may have been an experiment, and counts only where there is no other.
    let has_run_all = !run.filtered && summary::shows_pass(output).is_some();
    if outcome == TestOutcome::Passed || (has_run_all && observed.is_empty()) {
        observed.note(&repo, command, &ctx.cwd, config.redactor()?)?;
    }
    setup::capture(Store { repo: &repo, redactor: config.redactor()? }, &checkout).map(drop)
}

/// Whether a script runs the tests, and then something else that can fail or commit.
pub fn is_followed(script: &Script, ctx: &HookContext) -> bool {
    let acts = |it: &&Invocation| !it.starts_others && !it.only_reads();
    let commands: Vec<_> = script.invocations.iter().filter(acts).collect();
    let runs_tests =
        |it: &&Invocation| TestRun::in_command(&it.line(), &ctx.cwd, ctx.env).is_some();
    commands
        .split_last()
        .is_some_and(|(last, before)| before.iter().any(runs_tests) && !runs_tests(last))
}

fn outcome(run: TestRun, output: &str, ending: CallEnding) -> TestOutcome {
    let passed = match ending {
        CallEnding::Succeeded if !run.status_hidden => Some(true),
        CallEnding::Failed if !run.status_hidden => Some(false),
        _ => summary::shows_pass(output),
    };
    match passed {
        Some(false) => TestOutcome::Failed,
        _ if run.filtered => TestOutcome::Filtered,
        Some(true) => TestOutcome::Passed,
        None if run.status_hidden => TestOutcome::StatusHidden,
        None => TestOutcome::Unknown,
    }
}
