//! The tool calls that are open in a checkout, and so whose doing a change is.
//!
//! A person can save a file at any moment, so the time of a change is no proof that a call made it.
//! A change is an agent's only if its call also said that it would write there.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::changer::{Changer, GivenText, LineOrigin};
use super::clock::{LONGEST_TICK, SECOND, Timestamp, now};
use super::target::{Ownership, Target, UnsavedFile};
use super::{Certainty, SpelledWords};
use crate::git::Oid;
use crate::session::RunningCall;

/// A call that is open for longer belongs to a client that died.
const LONGEST_CALL: Timestamp = 6 * 60 * 60 * SECOND;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OpenCall {
    pub session: String,
    pub id: String,
    pub since: Timestamp,
    pub targets: Vec<Target>,
    pub words: SpelledWords,
    /// Those of the words that are in the call itself, and not in a file that it reads.
    pub own_words: SpelledWords,
    pub reach: Reach,
    /// Whether what it takes out of files goes into a stash.
    pub stashes: bool,
    /// Whether it may go on writing after it has returned.
    pub lingers: bool,
    /// The roots of the checkouts inside this one in which it is open too.
    pub nested: Vec<PathBuf>,
    #[serde(rename = "unheld")]
    pub unsaved: Vec<UnsavedFile>,
    /// The tree in which a command began.
    pub found: Option<Oid>,
    in_background: bool,
    /// An open call may have been refused. Its own hooks, and its git's, know that it was not.
    #[serde(skip)]
    has_run: bool,
}

impl OpenCall {
    pub fn new(session: &str, id: &str, reach: Reach) -> Self {
        Self { session: session.into(), id: id.into(), since: now(), reach, ..Self::default() }
    }

    /// A shell command as its session's ledger has it.
    pub(super) fn of_running(session: &str, RunningCall { call, since, .. }: &RunningCall) -> Self {
        let reach = if call.imports { Reach::Imports } else { Reach::Writes };
        let opened = Self::new(session, &call.id, reach);
        let since = since.map(|it| it.unix_timestamp_nanos() as Timestamp - LONGEST_TICK);
        Self { since: since.unwrap_or(opened.since), ..opened }
    }

    fn is(&self, session: &str, id: &str) -> bool {
        self.session == session && self.id == id
    }

    fn ends_with_turn(&self, session: &str, is_last: bool) -> bool {
        self.session == session && (is_last || !self.in_background)
    }

    fn spans(&self, changed: Timestamp) -> bool {
        (self.reach == Reach::Nothing || self.since <= changed)
            && changed - self.since < LONGEST_CALL
    }

    /// The most that it says of a file that changed at this time.
    fn ownership_of(&self, path: &Path, changed: Timestamp) -> Option<Ownership> {
        let is_late = changed - self.since > SECOND;
        let covering = self.targets.iter().filter(|target| target.covers(path));
        let ownerships = covering.map(|target| match target.ownership {
            Ownership::WholeAtFirst | Ownership::DictatedAtFirst if is_late => Ownership::Possible,
            Ownership::DictatedAtFirst => Ownership::Dictated,
            ownership => ownership,
        });
        // A target is text, so it may have meant a file whose name is not.
        let may_be_meant = path.to_str().is_none() && !self.targets.is_empty();
        ownerships.max().or(may_be_meant.then_some(Ownership::Possible))
    }
}

/// What a call can do to the files that it does not name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    #[default]
    Nothing,
    /// It runs tests, which seldom write a source file.
    Tests,
    Writes,
    /// It can fill them with others' work, as `git stash pop` does.
    Imports,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Calls(Vec<OpenCall>);

impl Calls {
    pub(super) fn open(&mut self, call: OpenCall) {
        self.close(|it| it.is(&call.session, &call.id));
        self.0.push(call);
    }

    /// Says that a call has really run, and opens it if its start was not seen here.
    pub fn confirm(&mut self, call: OpenCall) {
        match self.0.iter_mut().find(|it| it.is(&call.session, &call.id)) {
            Some(open) => open.has_run = true,
            None => self.0.push(OpenCall { has_run: true, ..call }),
        }
    }

    /// Closes a call that has returned. One that goes on casts doubt until its session ends.
    pub(super) fn end(&mut self, session: &str, id: &str, goes_on: bool) {
        let lingering = self.0.iter().find(|it| it.is(session, id) && (goes_on || it.lingers));
        let background = lingering.map(|call| OpenCall {
            since: call.since,
            nested: call.nested.clone(),
            in_background: true,
            ..OpenCall::new(session, id, Reach::Writes)
        });
        self.close(|it| it.is(session, id));
        self.0.extend(background);
    }

    /// Closes a turn's calls, and if its session is over, those in the background too.
    pub fn end_turn(&mut self, session: &str, is_last: bool) {
        self.close(|it| it.ends_with_turn(session, is_last));
    }

    pub fn has_any_to_end(&self, session: &str, is_last: bool) -> bool {
        self.0.iter().any(|it| it.ends_with_turn(session, is_last))
    }

    /// The checkouts inside this one in which a session has a call open.
    pub fn nested(&self, session: &str) -> Vec<PathBuf> {
        self.0.iter().filter(|it| it.session == session).flat_map(|it| it.nested.clone()).collect()
    }

    pub(super) fn unsaved(&self, session: &str, id: &str) -> Vec<UnsavedFile> {
        let call = self.0.iter().find(|it| it.is(session, id));
        call.map(|it| it.unsaved.clone()).unwrap_or_default()
    }

    pub fn found_by(&self, session: &str, id: &str) -> Option<Oid> {
        self.0.iter().find(|it| it.is(session, id))?.found
    }

    /// Whether any of them can write where it likes.
    pub(super) fn has_command(&self) -> bool {
        self.0.iter().any(|it| it.reach != Reach::Nothing && it.spans(now()))
    }

    fn close(&mut self, is_over: impl Fn(&OpenCall) -> bool) {
        self.0.retain(|it| !is_over(it) && now() - it.since < LONGEST_CALL);
    }

    /// Who changed a file at a time.
    pub(super) fn changer(&self, path: &Path, changed: Timestamp) -> Changer<'_> {
        let mut owners = Vec::new();
        let mut commands = Vec::new();
        for call in self.0.iter().filter(|it| it.spans(changed)) {
            if let Some(ownership) = call.ownership_of(path, changed) {
                owners.push((call, ownership));
            }
            if call.reach != Reach::Nothing {
                commands.push(call);
            }
        }
        let mut changer = Changer {
            brings_back: commands.iter().any(|it| it.reach == Reach::Imports),
            stashes: commands.iter().any(|it| it.stashes),
            ..Changer::new(LineOrigin::Unknown)
        };
        let likeliest = owners.iter().max_by_key(|(call, ownership)| (call.has_run, *ownership));
        if let Some(&(call, ownership)) = likeliest {
            if owners.iter().all(|(other, _)| other.session == call.session) {
                self.credit(call, ownership, &mut changer);
            }
        } else if commands.is_empty() {
            changer.origin = LineOrigin::Human;
        } else {
            changer.turn = turn_of(&commands);
        }
        changer
    }

    /// For the one session that said it would write a file.
    fn credit<'a>(&self, call: &'a OpenCall, ownership: Ownership, changer: &mut Changer<'a>) {
        // A call whose end we have yet to hear of may be running, or may have been refused.
        let is_probably_running = self.0.iter().any(|it| it.has_run)
            && (call.reach != Reach::Nothing || call.words.is_empty());
        let is_trusted = call.has_run || is_probably_running;
        if !is_trusted && call.words.is_empty() {
            changer.turn = Some((&call.session, Certainty::Unclear));
            return;
        }
        let is_strict = !is_trusted
            || ownership == Ownership::Possible
            || (ownership == Ownership::Dictated && (changer.brings_back || call.words.is_empty()));
        if is_strict || ownership == Ownership::Dictated {
            changer.dictation = Some(GivenText { words: &call.words, is_strict });
        }
        if !is_trusted || ownership == Ownership::Dictated || call.reach == Reach::Tests {
            changer.certainty_in_doubt = Certainty::Unclear;
        }
        changer.words = Some(&call.own_words);
        changer.origin = LineOrigin::Agent(call.session.clone());
        changer.turn = Some((&call.session, Certainty::Sure));
    }
}

/// The turn that may have made a change which no call announced, if only one session was waiting
/// for a command.
fn turn_of<'a>(commands: &[&'a OpenCall]) -> Option<(&'a str, Certainty)> {
    let waited_for: Vec<_> = commands.iter().copied().filter(|it| !it.in_background).collect();
    let session = &waited_for.first()?.session;
    if waited_for.iter().any(|it| it.session != *session) {
        return None;
    }
    let writes = waited_for.iter().any(|it| it.has_run && it.reach != Reach::Tests);
    Some((session, if writes { Certainty::Possible } else { Certainty::Unclear }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn writing(session: &str, file: &str, ownership: Ownership) -> OpenCall {
        let mut call = OpenCall::new(session, "call", Reach::Writes);
        call.targets.push(Target::new(Path::new(file), false, ownership));
        call
    }

    fn origin_of(calls: &Calls, file: &str) -> LineOrigin {
        calls.changer(Path::new(file), now()).origin
    }

    #[test]
    fn a_change_is_an_agents_only_where_its_call_said_that_it_would_write() {
        let mut calls = Calls::default();
        assert_eq!(origin_of(&calls, "named"), LineOrigin::Human);

        calls.confirm(writing("one", "named", Ownership::Whole));
        assert_eq!(origin_of(&calls, "named"), LineOrigin::Agent("one".into()));
        let other = calls.changer(Path::new("other"), now());
        assert_eq!(other.origin, LineOrigin::Unknown);
        assert_eq!(other.turn, Some(("one", Certainty::Possible)));

        calls.end("one", "call", false);
        assert_eq!(origin_of(&calls, "named"), LineOrigin::Human);
    }

    #[test]
    fn a_file_that_two_sessions_name_is_neithers() {
        let mut calls = Calls::default();
        calls.confirm(writing("one", "file", Ownership::Whole));
        calls.confirm(writing("two", "file", Ownership::Possible));
        assert_eq!(origin_of(&calls, "file"), LineOrigin::Unknown);
    }

    #[test]
    fn a_call_that_may_have_been_refused_gets_no_credit() {
        let mut calls = Calls::default();
        calls.open(writing("one", "file", Ownership::Whole));
        let changer = calls.changer(Path::new("file"), now());
        assert_eq!(changer.origin, LineOrigin::Unknown);
        assert_eq!(changer.turn, Some(("one", Certainty::Unclear)));
    }

    #[test]
    fn a_background_job_casts_doubt_until_its_session_ends() {
        let mut calls = Calls::default();
        calls.confirm(writing("one", "file", Ownership::Whole));
        calls.end("one", "call", true);
        calls.end_turn("one", false);
        assert_eq!(origin_of(&calls, "file"), LineOrigin::Unknown);
        calls.end_turn("one", true);
        assert_eq!(origin_of(&calls, "file"), LineOrigin::Human);
    }
}
