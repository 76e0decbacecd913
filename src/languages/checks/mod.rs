//! A project's checks: finding them, making their runners report, and reading what they left.

mod arguments;
mod check;
mod detect;
mod error_signs;
pub mod failure_text;
mod launch;
mod part;
mod project;
mod purpose;
mod recognise;
mod related;
mod run_output;
mod runner;
mod running;
mod selection;
pub mod summary;
pub mod test_names;
mod tool_names;
mod tools;

pub use arguments::{Operands, RunnerArguments};
pub use check::{Check, Control};
pub use detect::{Suites, checks_for, suites};
pub use error_signs::ErrorSigns;
pub use launch::Launch;
pub use part::Part;
pub use project::{MAKEFILES, Project, is_incidental, project_folders};
pub use purpose::Purpose;
pub use recognise::RunnerCall;
pub use related::Related;
pub use run_output::{FileTime, RunOutput};
pub use runner::{Runner, operand};
pub use selection::Selection;
pub use tools::Tools;
