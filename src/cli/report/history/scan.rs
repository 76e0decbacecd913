//! A scan, for a terminal.

use super::costs;
use crate::base::text::{self, counted};
use crate::cli::report::{Page, Tone};
use crate::notes::history::{Counts, Scan};
use crate::session::Costs;

const BAR_WIDTH: usize = 40;
const AGENT: &str = "█";
const OTHER: &str = "░";

pub fn page(scan: &Scan, cost: &Costs) -> Page {
    let Counts { commits, agent_commits, consequential, with_decision, .. } = scan.counts;
    let mut page = Page::of(Tone::Strong, counted(commits, "commit"));
    if commits == 0 {
        return page;
    }
    let agreed = if with_decision < consequential { Tone::Doubtful } else { Tone::Faint };
    let marked = share(agent_commits, commits) + " carry an agent's mark";
    let named =
        share(consequential, agent_commits) + " of those change a path that the policy names";
    let decided = share(with_decision, consequential) + " of those record who agreed or refused";
    page.gap()
        .fact("by agents", marked)
        .fact("consequential", named)
        .row(agreed, "decided", decided);

    let agents = scan.agents.iter().map(|(agent, &count)| (agent.clone(), count));
    let marks =
        scan.marks.iter().map(|(kind, &count)| (text::label(kind).replace('_', "-"), count));
    page.gap().fact("agents", ranked(agents)).fact("known by", ranked(marks));
    let paths = scan.paths.iter().map(|it| format!("{} ×{}", text::one_line(&it.path), it.commits));
    page.fact("paths", paths.collect::<Vec<_>>().join("\n")).gap();
    add_chart(&mut page, scan);
    costs::add_to(&mut page, cost);
    add_limits(page.gap(), scan);
    page
}

fn share(part: usize, whole: usize) -> String {
    let percent = (100 * part + whole / 2).checked_div(whole);
    percent.map_or_else(|| part.to_string(), |percent| format!("{part} ({percent}%)"))
}

fn ranked(counts: impl Iterator<Item = (String, usize)>) -> String {
    let mut counts: Vec<_> = counts.collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts.iter().map(|(name, count)| format!("{name} {count}")).collect::<Vec<_>>().join(", ")
}

fn add_chart(page: &mut Page, scan: &Scan) {
    let most = scan.periods.values().map(|it| it.commits).max().unwrap_or(1);
    let width = |commits: usize| (commits * BAR_WIDTH).div_ceil(most);
    for (period, &Counts { commits, agent_commits, .. }) in &scan.periods {
        let bar = AGENT.repeat(width(agent_commits))
            + &OTHER.repeat(width(commits) - width(agent_commits));
        page.fact(period, format!("{bar:BAR_WIDTH$}  {agent_commits} of {commits}"));
    }
    page.fact("", format!("{AGENT} agents  {OTHER} others"));
}

fn add_limits(page: &mut Page, scan: &Scan) {
    if scan.shallow {
        let advice = "older commits are missing; get them with: git fetch --unshallow";
        page.row(Tone::Doubtful, "shallow", advice);
    }
    for (count, what) in [(scan.counts.unexamined, "changes"), (scan.unread_notes, "notes")] {
        if count > 0 {
            let lack = format!("this clone lacks the {what} of {}", counted(count, "commit"));
            page.row(Tone::Doubtful, "unknown", lack);
        }
    }
    page.line(Tone::Faint, "A commit without a mark may still be an agent's.");
}
