//! Keeping each record on its commit when history is rewritten.
//!
//! Records are copied, never moved, so an undone rewrite finds them where they were. The hooks
//! copy them as each commit is made (`origin`), and mend what git's own copying does (`post_rewrite`).
//! Where no hook ran, they follow the reflog after an agent's command (`retrace`), or else are
//! found again by content (`search`), also in what a forge has kept (`requests`).

mod folds;
pub mod origin;
mod post_rewrite;
mod repair;
mod requests;
pub mod retrace;
mod search;
mod similarity;
mod squashes;

pub use origin::{inherit, inherit_by_content};
pub use post_rewrite::{after_amend, after_rebase};
pub use repair::{Carried, Due, MAX_COMMITS, Traced, carry, carry_from, due_to, repair, trace};
pub use requests::{fetch_heads, named_in};
