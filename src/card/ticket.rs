//! What the gate saw of a tool call that is under way, left for the call and for the hook after it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::finding::Finding;
use crate::env::Env;
use crate::error::Result;
use crate::git::Oid;
use crate::record::decision::Via;
use crate::{files, text};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Ticket {
    pub call: String,
    pub folder: PathBuf,
    /// What a dialog asks to allow.
    pub commands: Vec<Finding>,
    pub answers: Vec<Expected>,
    pub commit: Option<Committing>,
}

/// A commit that the call will make with git's hooks off.
#[derive(Debug, Serialize, Deserialize)]
pub struct Committing {
    pub checkout: PathBuf,
    pub head: Option<Oid>,
    /// The one that the card was for.
    pub tree: Oid,
    pub amends: bool,
}

/// A `decide` or `revisit` that the call holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Expected {
    pub folder: PathBuf,
    pub words: Vec<String>,
    /// Of the request and of the content that it was about when the gate saw it.
    pub digest: String,
    pub via: Via,
}

impl Ticket {
    pub fn issue(&self, session: &str, env: &Env) -> Result<()> {
        if self.commands.is_empty() && self.answers.is_empty() && self.commit.is_none() {
            return Ok(());
        }
        files::replace(&path_of(session, env), serde_json::json!(self).to_string().as_bytes())
    }

    /// A dialog that the person refused closes with no event, so every later one voids its ticket.
    pub fn take(session: &str, env: &Env) -> Option<Self> {
        let path = path_of(session, env);
        let ticket = files::read_json(&path).ok()??;
        std::fs::remove_file(path).ok().map(|()| ticket)
    }

    /// How an answer that is being given now arrived, if it is one that the gate saw coming.
    /// A dialog, which may still be open or have been refused, vouches for its own session alone.
    pub fn announcing(digest: &str, session: Option<&str>, env: &Env) -> Option<Via> {
        let own = session.map(|it| path_of(it, env));
        files::children(&folder(env)).iter().find_map(|path| {
            let ticket = files::read_json::<Self>(path).ok()??;
            let via = ticket.answers.iter().find(|it| it.digest == digest)?.via;
            (via != Via::Dialog || own.as_ref() == Some(path)).then_some(via)
        })
    }
}

fn folder(env: &Env) -> PathBuf {
    env.data_dir.join("calls")
}

fn path_of(session: &str, env: &Env) -> PathBuf {
    folder(env).join(text::digest(session))
}
