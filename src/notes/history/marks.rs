//! The marks that agents, and tools that watch them, leave on commits.

use serde::Serialize;

use crate::agents::{Agent, CommitMarks};
use crate::base::words::Words;
use crate::record::trailers::SESSION;

pub const UNNAMED: &str = "unnamed";

/// The agents that are no clients of ours.
const OTHER_AGENTS: &[(&str, CommitMarks)] = &[
    ("aider", by_address("aider@aider.chat noreply@aider.chat")),
    ("amp", CommitMarks { trailers: Words("Amp-Thread-ID"), ..by_address("amp@ampcode.com") }),
    ("devin", by_login("devin-ai-integration[bot]")),
    ("jules", by_login("google-labs-jules[bot]")),
    ("openhands", by_address("openhands@all-hands.dev")),
    ("qwen", by_address("qwen-coder@alibabacloud.com")),
    ("warp", by_address("agent@warp.dev")),
];

/// The trailers of tools that watch an agent, and do not say which.
const WATCHERS: &[(&str, MarkKind)] =
    &[(SESSION, MarkKind::Record), ("Entire-Checkpoint", MarkKind::Entire)];

const fn by_address(addresses: &'static str) -> CommitMarks {
    CommitMarks { addresses: Words(addresses), ..CommitMarks::NONE }
}

const fn by_login(logins: &'static str) -> CommitMarks {
    CommitMarks { logins: Words(logins), ..CommitMarks::NONE }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MarkKind {
    Author,
    CoAuthor,
    /// Any other line of the message.
    Trailer,
    /// A session's trailer or note, ours or gitvow's.
    Record,
    GitAi,
    Entire,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub kind: MarkKind,
    pub agent: &'static str,
}

/// `author` is `NAME <ADDRESS>`.
pub fn on_commit(author: &str, message: &str) -> Vec<Mark> {
    let by_name = author.contains(" (aider) <").then_some("aider");
    let by_author =
        agent_at(author).or(by_name).map(|agent| Mark { kind: MarkKind::Author, agent });
    // `git merge --squash` indents the messages; anywhere else, an indented line is a quotation.
    let is_squash = message.starts_with("Squashed commit of the following:");
    let lines = message.lines().map(|line| if is_squash { line.trim_start() } else { line });
    by_author.into_iter().chain(lines.filter_map(on_line)).collect()
}

fn on_line(line: &str) -> Option<Mark> {
    let footer = line.trim_start_matches("🤖 ");
    if let Some(agent) = agent_with(|marks| marks.footers.matches(footer)) {
        return Some(Mark { kind: MarkKind::Trailer, agent });
    }
    let (key, value) = line.split_once(':').filter(|(_, value)| !value.trim().is_empty())?;
    if key.eq_ignore_ascii_case("Co-authored-by") {
        return Some(Mark { kind: MarkKind::CoAuthor, agent: agent_at(value)? });
    }
    if key.eq_ignore_ascii_case("Assisted-by") {
        // Free text names a tool, but with an address it may thank a person.
        let agent = if value.contains('@') { agent_at(value)? } else { UNNAMED };
        return Some(Mark { kind: MarkKind::Trailer, agent });
    }
    if let Some(&(_, kind)) = WATCHERS.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)) {
        return Some(Mark { kind, agent: UNNAMED });
    }
    let agent = agent_with(|marks| marks.trailers.iter().any(|it| it.eq_ignore_ascii_case(key)))?;
    Some(Mark { kind: MarkKind::Trailer, agent })
}

/// An account on GitHub has the address `[NUMBER+]LOGIN@users.noreply.github.com`.
fn agent_at(identity: &str) -> Option<&'static str> {
    let address = identity.rsplit('<').next()?.split('>').next()?.trim().to_ascii_lowercase();
    let Some(account) = address.strip_suffix("@users.noreply.github.com") else {
        return agent_with(|marks| marks.addresses.contains(&address));
    };
    let login = match account.split_once('+') {
        Some((number, login)) if number.parse::<u64>().is_ok() => login,
        _ => account,
    };
    agent_with(|marks| marks.logins.contains(login))
}

/// A note can hold any text, so only the agents that we know are named.
pub fn agent_called(name: &str) -> Option<&'static str> {
    let name = name.strip_prefix("github-").unwrap_or(name);
    let others = OTHER_AGENTS.iter().map(|(name, _)| *name);
    Agent::ALL.map(Agent::name).into_iter().chain(others).find(|it| *it == name)
}

fn agent_with(has_mark: impl Fn(&CommitMarks) -> bool) -> Option<&'static str> {
    if let Some(agent) = Agent::ALL.iter().find(|agent| has_mark(agent.commit_marks())) {
        return Some(agent.name());
    }
    OTHER_AGENTS.iter().find(|(_, marks)| has_mark(marks)).map(|(name, _)| *name)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PERSON: &str = "Dev <dev@example.com>";

    fn agents(author: &str, message: &str) -> Vec<&'static str> {
        on_commit(author, message).iter().map(|mark| mark.agent).collect()
    }

    #[test]
    fn agents_are_known_by_address_trailer_and_footer() {
        assert_eq!(agents("x <198982749+Copilot@users.noreply.github.com>", ""), ["copilot"]);
        for (message, agent) in [
            ("CO-AUTHORED-BY: Claude <NoReply@Anthropic.com>\r\n", "claude"),
            ("Co-authored-by: D <1+devin-ai-integration[bot]@users.noreply.github.com>", "devin"),
            ("Fix\n\n🤖 Generated with [Claude Code](https://claude.com)", "claude"),
            ("Assisted-by: LLM", UNNAMED),
            ("Entire-Checkpoint: a3b2c4d5e6f7", UNNAMED),
            ("Squashed commit of the following:\n\n    Gitvow-Session: s", UNNAMED),
        ] {
            assert_eq!(agents(PERSON, message), [agent], "{message}");
        }
    }

    #[test]
    fn people_other_bots_and_quotations_are_not_agents() {
        for author in [
            "Claude Martin <claude@example.com>",
            "Staff <someone@anthropic.com>",
            "x <xnoreply@anthropic.com>",
            "x <noreply@anthropic.com.example.org>",
            "noreply@anthropic.com <dev@example.com>",
            "x <1+copilot-fan@users.noreply.github.com>",
            "dependabot[bot] <49699333+dependabot[bot]@users.noreply.github.com>",
        ] {
            let message = format!("Co-authored-by: {author}\nAssisted-by: {author}");
            assert!(agents(author, &message).is_empty(), "{author}");
        }
        let quoting = "Drop the Generated with Claude Code footer\n\n    Gitvow-Session: s\n";
        assert!(agents(PERSON, quoting).is_empty());
    }
}
