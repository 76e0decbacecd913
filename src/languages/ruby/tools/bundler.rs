//! Bundler, which starts a runner with the project's gems.

use crate::languages::checks::{Check, Project, Purpose, Runner};

/// Bundler refuses to start while any gem is missing, even one that no test needs.
pub fn check(runner: Option<&'static dyn Runner>, project: &Project, command: &str) -> Check {
    let check = |command| match runner {
        Some(runner) => Check::detected(runner, project.folder, command),
        None => Check::plain(Purpose::Test, project.folder, command),
    };
    if project.has("Gemfile") || project.has("gems.rb") {
        check(format!("bundle exec {command}")).or_else(command)
    } else {
        check(command.into())
    }
}
