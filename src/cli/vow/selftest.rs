use crate::agents::Agent;
use crate::base::env::Env;
use crate::base::error::Result;
use crate::cli::report::{Page, Tone};
use crate::cli::ui;
use crate::install::selftest::{self, AgentReport, SelftestReport};

/// Drive every feature through each agent's payloads, in a throwaway repository
///
/// The hooks, git and the sandbox are real; the agent is played. Nothing outside a temporary
/// folder is changed. To check your own set-up, use `git vow status`.
///
/// Exits with 1 if a check fails.
#[derive(clap::Args)]
#[command(after_long_help = "Example:\n  git vow selftest --agent codex")]
pub struct Args {
    /// Play only this agent; may be repeated [default: all]
    #[arg(long, value_enum)]
    pub(super) agent: Vec<Agent>,
    /// Print JSON
    #[arg(long)]
    pub(super) json: bool,
}

impl Args {
    pub fn run(self, env: &Env) -> Result<u8> {
        let agents = if self.agent.is_empty() { &Agent::ALL[..] } else { &self.agent };
        let report = selftest::run(agents, env, &|agent| ui::progress(agent.title()))?;
        ui::report(&report, self.json, page)?;
        Ok(u8::from(!report.passed))
    }
}

fn page(report: &SelftestReport) -> Page {
    let mut page = Page::default();
    for AgentReport { agent, checks } in &report.agents {
        let source = if agent.is_tested() { "" } else { " (payloads from its documentation)" };
        page.line(Tone::Strong, format!("{}{source}", agent.title()));
        for check in checks {
            match &check.failure {
                None => page.row(Tone::Good, "ok", check.name),
                Some(why) => page.row(Tone::Bad, "failed", check.name).quote(why),
            };
        }
        page.gap();
    }
    if report.passed {
        page.line(Tone::Good, "Every check passed.");
    } else {
        page.line(Tone::Bad, "A check failed, and later ones may have failed with it.");
    }
    page
}
