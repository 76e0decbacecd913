//! Runs a check on a tree, in the sandbox, and keeps the result as evidence.

pub mod batch;
mod check;
mod clients;
mod coverage;
mod detect;
pub mod fingerprint;
mod lane;
mod lending;
pub mod names;
mod preparation;
mod python;
mod replayer;
mod run;
mod runner;
mod selection;
mod stage;
pub mod symptoms;
mod tree;
mod watch;
mod workshop;

pub use check::Check;
use check::Control;
pub use coverage::{Coverage, coverage_from_text};
use detect::Tools;
pub use detect::{Purpose, Suites, detect, detect_for};
pub use preparation::{Preparation, StepKind, TOOLS_VARIABLE, VIRTUAL_ENVIRONMENT};
pub use python::{is_pytest_module, is_test_module};
pub use replayer::{Replay, Replayer};
pub use run::{Conclusion, Run};
pub use runner::selectors_of;
pub use selection::Selection;
use stage::Stage;
pub use stage::Subject;
pub use tree::Tree;
pub use workshop::machine_path;
