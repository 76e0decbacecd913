//! What tests need besides their tree: recording it, building it afresh, and finding the parts
//! of it that nothing declares. Each language's share is its `Setup`.

mod audit;
mod auto;
mod capsule;
mod names;
mod pack;
mod projects;
mod recipe;
mod restore;

pub use audit::{Audit, Declared, Undeclared};
pub use auto::from_manifests;
pub use capsule::{Capsule, Found, capture};
pub use names::known_kinds;
pub use pack::Pack;
pub use recipe::Recipe;
pub use restore::from_capsule;
