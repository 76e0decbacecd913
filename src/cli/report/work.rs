//! Lines and their authors, snapshots, and sessions.

use std::path::Path;

use time::OffsetDateTime;

use super::history::costs;
use super::{Page, Tone};
use crate::base::{env, text};
use crate::record::git_ai;
use crate::session::authorship::{Blame, BlameSource, BlamedLine};
use crate::session::snapshots::Snapshot;
use crate::session::{Author, IntentSource, SessionAccount, SessionList, ShortIds};

const LISTED_PATHS: usize = 20;

pub fn blame(blame: &Blame, lacks_records: bool, ids: &ShortIds) -> Page {
    let mut page = Page::default();
    let width = blame.lines.len().to_string().len();
    let labels = padded(blame.lines.iter().map(|line| author_label(line, blame)));
    for (line, label) in blame.lines.iter().zip(labels) {
        let commit = line.commit.map(|it| it.short()).unwrap_or_default();
        let tone = match line.author {
            Author::Agent => Tone::Doubtful,
            Author::Human => Tone::Good,
            Author::Unknown => Tone::Faint,
        };
        let margin = format!("{commit:10} {label:8} {:width$} │ ", line.line);
        page.margin(tone, margin, &line.text);
    }
    page.gap();
    for (session, number) in blame.sessions.iter().zip(1..) {
        let intent = session.intent.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
        let words = format!("{} session {}{intent}", session.agent, ids.of(&session.id));
        let label = format!("agent {number}{}", mark_of(session.source));
        page.row(Tone::Doubtful, &label, text::one_line(&words));
    }
    let borrowed = blame.lines.iter().filter(|it| it.source.is_some()).count();
    if borrowed > 0 {
        let lines = text::counted(borrowed, "line");
        let mark = mark_of(Some(BlameSource::GitAi));
        page.fact(mark, format!("{lines} by the word of git-ai's notes, in {}", git_ai::NOTES));
    }
    if let Some(first) = blame.unread_notes.first() {
        let commits = text::counted(blame.unread_notes.len(), "commit");
        let why = format!("git-ai's note on {commits}, such as {}, cannot be read", first.short());
        page.row(Tone::Doubtful, "warning", why);
    }
    let count = |author| blame.lines.iter().filter(|it| it.author == author).count();
    let agent = count(Author::Agent);
    let human = count(Author::Human);
    let unknown = count(Author::Unknown);
    page.fact("lines", format!("{agent} agent, {human} human, {unknown} unknown"));
    if lacks_records {
        page.fact("next", super::commit::UNRECORDED);
    }
    page
}

/// An agent's line has the number under which its session is listed below.
fn author_label(line: &BlamedLine, blame: &Blame) -> String {
    let author = match blame.session_of(line) {
        Some(index) => format!("agent {}", index + 1),
        None => text::label(line.author),
    };
    author + mark_of(line.source)
}

fn mark_of(source: Option<BlameSource>) -> &'static str {
    match source {
        Some(BlameSource::GitAi) => "*",
        None => "",
    }
}

pub fn snapshots(snapshots: &[Snapshot], checkout: &Path, ids: &ShortIds) -> Page {
    let Some(last) = snapshots.last() else {
        return Page::of(Tone::Plain, "No snapshots. They are taken while an agent works here.");
    };
    let mut page = Page::default();
    let short = |it: &Snapshot| ids.of(it.session.as_deref().unwrap_or_default());
    let sessions = padded(snapshots.iter().map(short));
    for (snapshot, session) in snapshots.iter().zip(sessions) {
        let mut changed = snapshot.paths.join(", ");
        if snapshot.changed > snapshot.paths.len() {
            changed += &format!(" and {} more", snapshot.changed - snapshot.paths.len());
        }
        if Path::new(&snapshot.checkout) != checkout {
            changed += &format!(" (in {})", snapshot.checkout);
        }
        let details =
            format!("{:10}  {session}  {:14}  {changed}", ago(snapshot.at), snapshot.occasion);
        page.margin(Tone::Strong, format!("{:4}  ", snapshot.id), details.trim_end());
    }
    // The last is most likely how things are now.
    let example = snapshots.iter().nth_back(1).unwrap_or(last).id;
    page.gap().fact("compare", format!("git vow snapshots diff {example}"));
    page.fact("go back", format!("git vow restore {example}"));
    page
}

pub fn patch(patch: &str) -> Page {
    if patch.is_empty() {
        return Page::of(Tone::Plain, "No difference.");
    }
    let mut page = Page::default();
    for line in patch.lines() {
        let tone = match line.as_bytes().first() {
            Some(b'+') => Tone::Good,
            Some(b'-') => Tone::Bad,
            Some(b' ') => Tone::Plain,
            _ => Tone::Faint,
        };
        page.line(tone, line);
    }
    page
}

pub fn sessions(SessionList { sessions, cost }: &SessionList) -> Page {
    if sessions.is_empty() {
        return Page::of(Tone::Plain, "No sessions yet. To check the hooks, run: git vow status");
    }
    let mut page = Page::default();
    let ids = ShortIds::default().and(sessions.iter().map(|it| &it.outline.id));
    let ids = padded(sessions.iter().map(|it| ids.of(&it.outline.id)));
    for (listed, id) in sessions.iter().zip(ids) {
        let session = &listed.outline;
        let spent = listed.charge.cost_usd.map(|cost| format!("${cost:.2}")).unwrap_or_default();
        let when = session.last_active.map(ago).unwrap_or_default();
        let project =
            session.checkouts.first().and_then(|root| root.rsplit('/').next()).unwrap_or_default();
        let intent = session.intent.as_deref().unwrap_or_default();
        let details = format!("{when:10}  {:8}  {spent:>7}  {project:16}  {intent}", session.agent);
        page.margin(Tone::Strong, format!("{id}  "), details.trim_end());
    }
    costs::add_to(&mut page, cost);
    page
}

pub fn session(
    SessionAccount { outline, usage, commits, permits, refusals, transcript }: &SessionAccount,
) -> Page {
    let mut page = Page::of(Tone::Strong, format!("Session {}", outline.id));
    let tools: Vec<_> =
        outline.tools.iter().map(|(tool, calls)| format!("{tool} ×{calls}")).collect();
    page.gap().fact("agent", outline.agent);
    page.fact("intent", outline.intent.as_deref().unwrap_or_default());
    page.fact("started", outline.started.map(ago).unwrap_or_default());
    page.fact("last active", outline.last_active.map(ago).unwrap_or_default());
    page.fact("turns", outline.turns.to_string()).fact("tools", tools.join(", "));
    page.fact("usage", usage.as_ref().map(|it| it.summary()).unwrap_or_default());
    page.fact("worked in", some_of(&outline.checkouts));
    page.fact("transcript", transcript.as_deref().unwrap_or_default());
    for permit in permits {
        page.fact("allowed", permit.to_string());
    }
    for refusal in refusals {
        page.row(Tone::Doubtful, &refusal.call.ruling.words(), refusal.to_string());
    }
    for made in commits {
        let subject = made.subject.as_deref().unwrap_or("(no longer here)");
        page.fact(&format!("step {}", made.step), format!("{} {subject}", made.commit.short()));
    }
    page
}

pub fn intent(session: &str, intent: Option<(&str, IntentSource)>) -> Page {
    let mut page = Page::of(Tone::Strong, intent.map_or("No intent yet", |(words, _)| words));
    page.gap().fact("session", session);
    match intent {
        Some((_, IntentSource::Stated)) => page.fact("source", "stated"),
        Some((_, IntentSource::Agent)) => page.fact("source", "stated by the agent"),
        Some((_, IntentSource::Prompt)) => page.fact("source", "a prompt"),
        None => page.fact("state one", "git vow intent 'What the work is for'"),
    };
    page
}

/// Each as wide as the widest.
fn padded(cells: impl Iterator<Item = String>) -> Vec<String> {
    let cells: Vec<_> = cells.collect();
    let width = cells.iter().map(|it| it.chars().count()).max().unwrap_or(0);
    cells.iter().map(|cell| format!("{cell:width$}")).collect()
}

pub(super) fn some_of(paths: &[String]) -> String {
    let mut lines: Vec<_> = paths.iter().take(LISTED_PATHS).map(|it| text::one_line(it)).collect();
    if paths.len() > LISTED_PATHS {
        lines.push(format!("and {} more", paths.len() - LISTED_PATHS));
    }
    lines.join("\n")
}

pub(super) fn ago(time: OffsetDateTime) -> String {
    match (env::now() - time).whole_minutes() {
        ..1 => "just now".into(),
        minutes @ ..60 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} h ago", minutes / 60),
        minutes => format!("{} d ago", minutes / 1440),
    }
}
