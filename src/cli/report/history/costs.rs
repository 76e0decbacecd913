//! What sessions cost, for a terminal.

use crate::base::text::{self, counted};
use crate::cli::report::{Page, Tone};
use crate::session::{Charge, Costs, Total};

const LISTED_WEEKS: usize = 14;
const LISTED_MODELS: usize = 3;
const LONGEST_NAME: usize = 60;

/// Nothing, if no session has a count of tokens.
pub fn add_to(page: &mut Page, costs: &Costs) {
    if costs.total.without_usage == costs.total.sessions {
        return;
    }
    page.gap().line(Tone::Strong, "Cost at list prices").gap().fact("in all", row(&costs.total));
    for (agent, total) in &costs.by_agent {
        page.fact(agent, row(total));
    }
    page.gap().line(Tone::Strong, "By week, from Monday").gap();
    let unlisted = costs.by_week.len().saturating_sub(LISTED_WEEKS);
    if unlisted > 0 {
        let earlier = Charge::sum(costs.by_week.values().take(unlisted).map(|it| &it.charge));
        let parts = [counted(unlisted, "week")].into_iter().chain(unpriced(&earlier));
        page.fact("earlier", cells(&earlier, parts));
    }
    for (monday, total) in costs.by_week.iter().skip(unlisted) {
        page.fact(monday, row(total));
    }
}

fn row(Total { sessions, charge, without_usage }: &Total) -> String {
    let uncounted =
        (*without_usage > 0).then(|| format!("{without_usage} with no count of tokens"));
    let parts = [counted(*sessions, "session")].into_iter().chain(uncounted);
    cells(charge, parts.chain(unpriced(charge)))
}

fn cells(charge: &Charge, parts: impl Iterator<Item = String>) -> String {
    let amount = charge.cost_usd.map_or("unknown".into(), |cost| format!("${cost:.2}"));
    format!("{amount:>9}  {}", Vec::from_iter(parts).join("; "))
}

fn unpriced(charge: &Charge) -> Option<String> {
    let names = charge.unpriced.iter().map(|it| text::head(&text::one_line(it), LONGEST_NAME));
    let mut names: Vec<_> = names.take(LISTED_MODELS).collect();
    let others = charge.unpriced.len() - names.len();
    names.extend((others > 0).then(|| format!("and {others} more")));
    (!names.is_empty()).then(|| format!("no price for {}", names.join(", ")))
}
