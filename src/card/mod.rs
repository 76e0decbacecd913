//! The one interruption of a commit: its findings and the vows.

mod answer;
mod checkpoint;
mod desk;
mod facts;
mod finding;
mod papers;
mod passed;
pub mod permission;
mod precedent;
mod request;
mod signature;
mod text;
mod ticket;
pub mod vows;

pub use checkpoint::{Attempt, Outcome};
pub use desk::Desk;
pub use passed::Passed;
pub use precedent::{Overview, Row};
pub use request::Request;
pub use ticket::{Expected, Ticket};

/// What stops a commit, or a turn.
#[derive(Debug)]
pub struct Card {
    pub findings: Vec<Row>,
    /// The titles of promises whose last check on this tree failed.
    pub broken_promises: Vec<String>,
    pub vows: Option<vows::Challenge>,
    pub strict: bool,
    /// Whether it speaks to an agent.
    pub for_agent: bool,
}
