//! One call of an agent's hook: its payload to events, and our reply to the client's own terms.

use std::path::Path;

use serde_json::Value;

use super::adapter::Adapter;
use super::agent::Agent;
use super::event::{CallEnding, Event, EventKind, Moment, Reply, Response, TurnEnd};
use super::payload::Payload;
use super::send_back;
use super::tool::{self, ToolAction, ToolCall};
use super::{json, waiter};
use crate::base::env::Env;
use crate::base::error::{Context, Error, Result};

pub struct HookCall<'a> {
    /// Whose hook it is.
    agent: Agent,
    event: &'a str,
    /// Who has called it, and so has to understand the answer.
    sender: Agent,
    payload: Payload<'a>,
}

impl<'a> HookCall<'a> {
    pub fn new(agent: Agent, event: &'a str, env: &'a Env) -> Self {
        Self { agent, event, sender: agent, payload: Payload { json: Value::Null, env } }
    }

    /// Gives `handle` each event in a payload, with the agent that it really comes from.
    pub fn serve(
        &mut self,
        payload: &str,
        handle: impl Fn(Agent, Event) -> Result<Reply>,
    ) -> Result<Reply> {
        let mut gravest = Reply::Silent;
        for event in self.read_events(payload)? {
            let (sender, env) = (self.sender, self.payload.env);
            let forgets = sender.client().hooks.forgets_send_back;
            let reply = send_back::at_most_once(event, forgets, env, |it| handle(sender, it))?;
            gravest = gravest.and(reply);
        }
        Ok(gravest)
    }

    pub fn respond(&self, reply: &Reply) -> Response {
        if let Agent::External(name) = self.agent {
            return Adapter::respond(name, reply, self.payload.env);
        }
        let hooks = &self.sender.client().hooks;
        let answer = match reply {
            Reply::SendBack(words) if hooks.moment(self.event) == Some(Moment::Waiter) => {
                return waiter::waking(words);
            }
            Reply::Ask(why) if !hooks.honours_ask => {
                (hooks.answer)(self.event, &Reply::Deny(why.clone()))
            }
            _ => (hooks.answer)(self.event, reply),
        };
        let abstains = answer.is_none() && self.agent.is_gated(self.event);
        let line = reply.words().map(|(line, _)| line).filter(|it| !it.is_empty());
        let first = line.and_then(|line| (hooks.line_for_person)(line, &self.payload));
        Response {
            stdout: first.iter().chain(&answer).map(|it| format!("{it}\n")).collect(),
            exit_code: if abstains { hooks.abstention } else { 0 },
            ..Response::default()
        }
    }

    /// Empty for an event that we have no use for, or that another of our hooks is told of too.
    fn read_events(&mut self, payload: &str) -> Result<Vec<Event>> {
        let (agent, event, env) = (self.agent, self.event, self.payload.env);
        let action = format!("read {}'s {event} payload", agent.title());
        let json = json::parse(payload).trying_to(&action)?;
        let calls = match agent {
            Agent::BuiltIn(client) => vec![(client.hooks.translate)(event, json)],
            Agent::External(name) => Adapter::find(name, env)?.normalize(event, json)?,
        };
        let mut events = Vec::new();
        for (name, json) in calls {
            self.payload.json = json;
            let Some(moment) = agent.client().hooks.moment(&name) else { continue };
            self.sender = agent.sender_of(&self.payload);
            if !agent.is_heard_elsewhere(self.sender, env) {
                events.extend(self.sender.event_in(moment, &self.payload).trying_to(&action)?);
            }
        }
        Ok(events)
    }
}

impl Agent {
    /// The client's name for a moment.
    pub fn event_at(self, moment: Moment) -> Option<&'static str> {
        self.client().hooks.events.iter().rfind(|(_, it)| *it == moment).map(|(name, _)| *name)
    }

    /// Whether this event asks for the gate's answer.
    pub fn is_gated(self, event: &str) -> bool {
        match self {
            Self::BuiltIn(client) => client.hooks.moment(event) == Some(Moment::BeforeTool),
            Self::External(_) => Adapter::may_precede_a_tool(event),
        }
    }

    /// The agent whose payload has reached this agent's hook.
    fn sender_of(self, payload: &Payload) -> Self {
        if !self.client().hooks.are_run_by_others {
            return self;
        }
        Self::ALL.into_iter().find(|it| (it.client().hooks.is_own_payload)(payload)).unwrap_or(self)
    }

    fn event_in(self, moment: Moment, payload: &Payload) -> Result<Option<Event>> {
        let hooks = &self.client().hooks;
        let session = payload.session()?.to_owned();
        let mut cwd = (hooks.cwd)(payload).ok_or_else(|| Error::new("it names no folder"))?;
        let kind = match moment {
            Moment::SessionStart => EventKind::SessionStart,
            Moment::Prompt => send_back::prompt_event(payload.text("prompt").unwrap_or_default()),
            Moment::BeforeTool => EventKind::BeforeTool(self.call_in(payload, &cwd)?),
            Moment::AfterTool => {
                let call = self.call_in(payload, &cwd)?;
                EventKind::AfterTool { ending: (hooks.ending)(&call, payload), call }
            }
            Moment::FailedTool => {
                let call = self.call_in(payload, &cwd)?;
                EventKind::AfterTool { call, ending: CallEnding::Failed }
            }
            Moment::TurnEnd => EventKind::TurnEnd(self.turn_end_in(payload)),
            // Another client that runs this one's hooks would wait for it.
            Moment::Waiter if hooks.waiter.is_none() => return Ok(None),
            Moment::Waiter => EventKind::Waiter(self.turn_end_in(payload)),
            Moment::Verdict => EventKind::Verdict,
            Moment::SessionEnd => EventKind::SessionEnd,
        };
        if let EventKind::BeforeTool(call) | EventKind::AfterTool { call, .. } = &kind
            && let ToolAction::Shell(command) = &call.action
        {
            cwd.extend(tool::folder(&call.input));
            // The record of a commit takes the plan and the usage from the transcript.
            if moment == Moment::BeforeTool && command.contains("commit") {
                (hooks.await_transcript)(payload);
            }
        }
        Ok(Some(Event {
            session,
            transcript: (hooks.transcript_path)(payload),
            has_dialog: (hooks.has_dialog)(payload),
            can_tell: (hooks.tells_at)(moment),
            missed: (hooks.missed)(moment, payload),
            transcript_lines: (hooks.transcript_lines)(&kind, &cwd, payload),
            cwd,
            kind,
        }))
    }

    fn call_in(self, payload: &Payload, cwd: &Path) -> Result<ToolCall> {
        let hooks = &self.client().hooks;
        let tool = payload.tool()?.to_owned();
        let input = payload.tool_input();
        let action = if let Some(name) = (hooks.mcp_name)(&tool, payload) {
            ToolAction::Mcp(name)
        } else if let Some(action) = (hooks.special_action)(&tool, &input, cwd) {
            action
        } else {
            tool::action(&tool, &input)?
        };
        let id = match payload.text("tool_use_id") {
            Some(id) => id.to_owned(),
            None => tool::stand_in_id(&tool, &input),
        };
        let is_shell = matches!(action, ToolAction::Shell(_));
        let output = if is_shell { payload.tool_output() } else { String::new() };
        Ok(ToolCall { id, tool, input, action, output })
    }

    fn turn_end_in(self, payload: &Payload) -> TurnEnd {
        TurnEnd {
            message: self.last_message(payload),
            continued: (self.client().hooks.was_sent_back)(payload),
            has_waiter: self.has_waiter(payload.env),
            is_unattended: self.is_unattended(payload),
        }
    }

    fn last_message(self, payload: &Payload) -> Option<String> {
        if let Some(given) = payload.text("last_assistant_message") {
            return Some(given.to_owned());
        }
        let hooks = &self.client().hooks;
        (hooks.await_transcript)(payload);
        let transcript = (hooks.transcript_path)(payload);
        let last = transcript.and_then(|path| self.read_transcript(&path).ok()?.said_this_turn());
        let Some(whole_turn) = hooks.whole_turn_field.and_then(|field| payload.text(field)) else {
            return last;
        };
        match last {
            Some(last) if whole_turn.trim_end().ends_with(last.trim()) => Some(last),
            _ => Some(whole_turn.to_owned()),
        }
    }
}
