//! Bundler, which starts a runner with the project's gems.

use crate::languages::checks::{Check, Project, Runner};

/// Bundler refuses to start while any gem is missing, even one that no test needs.
pub fn check(runner: &'static dyn Runner, project: &Project, command: &str) -> Check {
    if project.has("Gemfile") || project.has("gems.rb") {
        Check::detected(runner, project.folder, format!("bundle exec {command}")).or_else(command)
    } else {
        Check::detected(runner, project.folder, command.into())
    }
}
