//! Agents' sessions: what they did, and which commits are theirs.

mod account;
pub mod authorship;
mod costs;
mod entry;
mod intent;

mod journal;
mod ledger;
mod link;
mod permit;
mod prices;
pub mod questions;
mod record;
mod refusal;
mod short_ids;
pub mod snapshots;
mod spending;
mod state;
mod turns;

use crate::base::env::Env;
use crate::base::files;
pub use account::{SessionAccount, SessionList};
pub use costs::{Charge, Costs, Total};
pub use entry::{Call, Dated, LedgerEntry, Objected, Ruling, TestOutcome, Tested};
pub use intent::{IntentSource, Statement, as_intent, intent_of};
pub use journal::{Journal, Step};
pub use ledger::{LIFETIME, Ledger};
pub use link::{committing, inherited, register_client};
pub use permit::{Permit, PermitDuration};
pub use record::{AttributedFile, AttributedRange, Attribution, Author, Committer, SessionRecord};
pub use record::{listed, rebuild};
pub use refusal::Refusal;
pub use short_ids::ShortIds;
pub use spending::Spending;
pub use state::{RunningCall, Session};
pub use turns::{TreeChange, Turns};

/// Removes what is kept of sessions that ended long ago.
pub fn expire(env: &Env) {
    Ledger::expire(env);
    files::remove_older(&link::clients_folder(env), LIFETIME);
}
