//! Runs checks on trees, for claims and promises alike, and keeps the results as evidence.
//!
//! A [`Task`] is a check to run. A `Worker` runs it at a [`RunSite`], and makes a [`Run`] of it.
//! [`Replayer`] drives workers one at a time, and [`batch`] many at once. [`RecordedRuns`] says when
//! a pass in the same [`Conditions`] stands in for a run.

mod allowance;
pub mod batch;
mod borrowed;
mod build_folders;
mod clean_env;
mod clean_env_builder;
mod clients;
mod conditions;
mod contents;
mod coverage;
mod detect;
mod file_monitor;
mod hand_edits;
mod host;
mod ignored_files;
mod inventory;
mod job;
pub mod mentions;
mod needs;
mod omissions;
mod path_dependencies;
mod replay_dir;
mod replayer;
mod reuse;
mod run;
pub mod sandbox;
pub mod setup;
mod subject;
mod submodules;
mod symptoms;
mod task;
mod tree;
mod worker;

pub use crate::base::fingerprint::Fingerprint;
use crate::languages::setup::preparation;
pub use clean_env::machine_path;
pub use conditions::Conditions;
pub use coverage::{Coverage, coverage_from_text};
pub use detect::{Observed, detect, detect_as_run, detect_for};
pub use hand_edits::{Earlier, HandEdit};
pub use host::{Host, Surroundings};
pub use omissions::Omissions;
pub use preparation::{Preparation, StepKind};
pub use replayer::{Replay, Replayer};
pub use reuse::RecordedRuns;
pub use run::{Conclusion, Run};
pub use subject::Subject;
pub use submodules::Submodule;
pub use symptoms::Symptom;
pub use task::{RunSite, Task};
pub use tree::Tree;
