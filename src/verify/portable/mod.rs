//! Whether a clone would have the pass that this checkout has.
//!
//! A [`Suspect`] is something that only this checkout has, and that the work may lean on. `suspects`
//! gathers them, with `edits`, `ignored_sources`, `packages` and `left_out`. `trial` runs the tests
//! without them, and only what that run proves asks for review. `memory` keeps what was proved here.

mod edits;
mod ignored_sources;
mod left_out;
mod memory;
mod packages;
mod suspect;
mod suspects;
mod trial;

pub use ignored_sources::missing_from_commit;
pub use suspects::{has_news, is_outdated, may_have_news};
pub(super) use trial::examine;
