//! The calls of a session that did not run. They are in its ledger, and in no record.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use time::OffsetDateTime;

use super::entry::{Objected, Ruling};
use super::{Dated, Ledger, LedgerEntry, Session, questions};
use crate::base::error::Result;
use crate::base::{env, files};

/// One command, however often it was tried.
#[derive(Clone, Debug, Serialize)]
pub struct Refusal {
    #[serde(flatten)]
    pub call: Objected,
    pub tries: usize,
    /// Of the last try.
    #[serde(with = "time::serde::rfc3339::option")]
    pub at: Option<OffsetDateTime>,
    /// It got a yes afterwards.
    pub ran_later: bool,
    /// The person has spoken to the session since.
    #[serde(skip)]
    pub is_answered_in_words: bool,
    /// A person has read the session's record since.
    #[serde(skip)]
    pub is_seen: bool,
}

/// When a person last read a session's record.
#[derive(Serialize, Deserialize)]
struct Seen(#[serde(with = "time::serde::rfc3339")] OffsetDateTime);

impl Refusal {
    /// The earliest first.
    pub fn all_of(ledger: &Ledger, session: &Session) -> Result<Vec<Self>> {
        Ok(Self::tally(ledger, session)?.refusals)
    }

    /// For each session. A command that another of them has run since counts as run.
    pub fn of_each(sessions: &[(Ledger, Session)]) -> Vec<Vec<Self>> {
        let tally = |(ledger, session): &(_, _)| Self::tally(ledger, session).unwrap_or_default();
        let (mut all, ran): (Vec<_>, Vec<_>) =
            sessions.iter().map(tally).map(|it| (it.refusals, it.ran)).unzip();
        for refusal in all.iter_mut().flatten().filter(|it| !it.ran_later) {
            refusal.ran_later = ran
                .iter()
                .flatten()
                .any(|Dated { at, entry }| *at > refusal.at && entry.is_same(&refusal.call));
        }
        all
    }

    fn tally(ledger: &Ledger, session: &Session) -> Result<Tally> {
        let mut tally = Tally::default();
        if !session.has_objections {
            return Ok(tally);
        }
        for entry in ledger.entries()? {
            tally.add(entry);
        }
        if !tally.asked.is_empty() {
            // A no in a dialog can end the turn with no event. Only the transcript shows it.
            let answered = session.transcript().answered_calls;
            tally.turn_down(|id| answered.contains(id));
        }
        let seen = files::json_if_readable(&seen_file(ledger)).map(|Seen(at)| at);
        let spoken = questions::last_spoken(ledger)?;
        for refusal in &mut tally.refusals {
            refusal.is_answered_in_words = spoken.is_some() && refusal.at <= spoken;
            refusal.is_seen = seen.is_some() && refusal.at <= seen;
        }
        tally.refusals.sort_by_key(|it| it.at);
        Ok(tally)
    }

    /// Notes that a person has been shown those so far.
    pub fn note_seen(ledger: &Ledger) -> Result<()> {
        files::save_json(&seen_file(ledger), &Seen(env::now()))
    }
}

fn seen_file(ledger: &Ledger) -> PathBuf {
    ledger.beside("seen")
}

#[derive(Default)]
struct Tally {
    refusals: Vec<Refusal>,
    /// What was objected to, and ran with a yes.
    ran: Vec<Dated<Objected>>,
    /// By call: what was put to the person in a dialog, and has not been seen to run.
    asked: BTreeMap<String, Vec<Dated<Objected>>>,
}

impl Tally {
    fn add(&mut self, Dated { at, entry }: Dated<LedgerEntry>) {
        match entry {
            LedgerEntry::Objected(call) => match call.ruling {
                Ruling::Allowed => self.note_run(Dated { at, entry: call }),
                Ruling::Asked => {
                    self.asked.entry(call.id.clone()).or_default().push(Dated { at, entry: call });
                }
                _ => self.refuse(call, at),
            },
            // A client that does not number its calls has gone on to another.
            LedgerEntry::Call(call) => self.turn_down(|id| *id == call.id),
            LedgerEntry::Done { id, .. } => self.note_end(&id),
            LedgerEntry::TurnEnd | LedgerEntry::Prompt { .. } => self.turn_down(|_| true),
            _ => {}
        }
    }

    fn refuse(&mut self, call: Objected, at: Option<OffsetDateTime>) {
        let earlier = self.refusals.iter().position(|it| it.call.is_same(&call) && !it.ran_later);
        let tries = earlier.map_or(0, |index| self.refusals.remove(index).tries) + 1;
        self.refusals.push(Refusal {
            call,
            tries,
            at,
            ran_later: false,
            is_answered_in_words: false,
            is_seen: false,
        });
    }

    fn turn_down(&mut self, is_over: impl Fn(&String) -> bool) {
        let over: Vec<_> = self.asked.extract_if(.., |id, _| is_over(id)).collect();
        for Dated { at, entry } in over.into_iter().flat_map(|(_, calls)| calls) {
            self.refuse(Objected { ruling: Ruling::TurnedDown, ..entry }, at);
        }
    }

    fn note_end(&mut self, id: &str) {
        // A prompt can come while a dialog is open, and a subagent's call can outlast the turn.
        let is_mistaken = |it: &Refusal| {
            it.call.ruling == Ruling::TurnedDown && it.call.id == id && !id.is_empty()
        };
        match self.asked.remove(id) {
            Some(asked) => asked.into_iter().for_each(|it| self.note_run(it)),
            None => self.refusals.retain(|it| !is_mistaken(it)),
        }
    }

    fn note_run(&mut self, call: Dated<Objected>) {
        for refusal in self.refusals.iter_mut().filter(|it| it.call.is_same(&call.entry)) {
            refusal.ran_later = true;
        }
        self.ran.push(call);
    }
}

impl Display for Refusal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.call.command, self.call.reason)?;
        if self.tries > 1 {
            write!(f, ", {} times", self.tries)?;
        }
        if self.ran_later {
            f.write_str(", and allowed later")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::Call;
    use crate::testing::Project;

    /// Each event is a word, with a call's id and a command where it has them.
    fn refusals(events: &str) -> Vec<String> {
        let project = Project::new("");
        let ledger = Ledger::of("s", &project.env);
        for event in events.split(", ") {
            let words: Vec<_> = event.split(' ').collect();
            let entry = match words[..] {
                ["prompt"] => {
                    questions::note_prompt(&ledger, &project.env);
                    LedgerEntry::Prompt { intent: None }
                }
                ["end"] => LedgerEntry::TurnEnd,
                ["call", id] => LedgerEntry::Call(Call { id: id.into(), ..Call::default() }),
                ["done", id] => LedgerEntry::Done { id: id.into(), still_running: false },
                [ruling, id, command] => LedgerEntry::Objected(Objected {
                    id: id.into(),
                    ruling: serde_json::from_value(ruling.into()).unwrap(),
                    command: command.into(),
                    rule: "r".into(),
                    reason: "why".into(),
                    finding: String::new(),
                    checkout: None,
                    repository: None,
                }),
                _ => panic!("{event}"),
            };
            ledger.append(&entry).unwrap();
        }
        let all = Refusal::all_of(&ledger, &ledger.read().unwrap()).unwrap();
        let seen = |it: &Refusal| if it.is_answered_in_words { ", seen" } else { "" };
        all.iter().map(|it| format!("{} {it}{}", it.call.ruling.words(), seen(it))).collect()
    }

    #[test]
    fn an_ask_counts_only_once_its_call_is_over_without_having_run() {
        assert!(refusals("asked 1 x").is_empty());
        assert!(refusals("asked 1 x, done 1, end").is_empty());
        assert!(refusals("asked 1 x, prompt, done 1").is_empty());
        assert_eq!(refusals("asked 1 x, done 2, end"), ["turned down x (why)"]);
        assert_eq!(refusals("asked 1 x, prompt"), ["turned down x (why), seen"]);
        assert_eq!(refusals("asked  x, call , done "), ["turned down x (why)"]);
    }

    #[test]
    fn tries_of_one_command_are_one_refusal_until_it_runs() {
        assert_eq!(refusals("denied 1 x, prompt, denied 2 x"), ["denied x (why), 2 times"]);
        assert_eq!(
            refusals("refused 1 x, refused 2 y, allowed 3 x, refused 4 x"),
            ["refused x (why), and allowed later", "refused y (why)", "refused x (why)"]
        );
    }
}
