//! What a person has to answer for, from when it is found until it is mended or accepted.
//!
//! - A [`Finding`] comes from a rule, from the diff alone (`rules`, `secrets`), or from a replay
//!   (`verified`).
//! - `log` keeps each one, and each answer, in the worktree until a commit holds the work. From then
//!   on it is a record on that commit, and so it follows the branch.
//! - [`Work`] is a branch or a range, and tells what is [`Standing`] on it.

mod answers;
mod blame;
mod by_hand;
mod decided;
mod deeds;
mod finding;
mod located;
mod log;
mod mends;
mod next_commit;
mod of_commit;
mod of_verdict;
mod own_tests;
mod possible;
mod precedent;
mod range;
mod review;
mod rewritten;
mod rules;
mod search;
mod secrets;
mod shown_by_ci;
mod standing;
mod told;
mod verified;
mod work;

pub use answers::{AnswerRules, OpenReason};
pub use by_hand::note_hand_edits;
pub use finding::Finding;
pub use located::{Located, noted_on};
pub use log::{are_waiting, catch_up, note_commit};
pub use next_commit::note_agents_commit;
pub use of_commit::of_commit;
pub use range::Replayed;
pub use rules::RuleMatch;
pub use search::Search;
pub use secrets::places_of_secrets;
pub use standing::Standing;
pub use told::settle_in;
pub use verified::{Verified, verify};
pub use work::{Trunk, Work};
