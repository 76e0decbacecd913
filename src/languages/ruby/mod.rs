//! Ruby.

mod manifest;
mod syntax;
mod tools;

use std::path::{Path, PathBuf};

use super::UserFolder::{Data, Home};
use super::{Generated, Installed, Language, Outputs, ProjectFiles, Sources, TestNames, Toolchain};
use crate::base::env::Env;
use crate::base::words::{Phrases, Prefixes, Suffixes, Words};
use crate::shell::wildcard::Patterns;

pub static RUBY: Language = Language {
    sources: Sources {
        test_names: TestNames {
            suffixes: Suffixes("_spec _test _tests -test .test .spec"),
            ..TestNames::USUAL
        },
        harness_files: Words(".rspec"),
        test_exclusions: Phrases(&["--exclude-pattern", "--tag ~", "--example"]),
        suppressions: Phrases(&["rubocop:disable", "rubocop:todo"]),
        test_detection: Phrases(&["defined?(RSpec)"]),
        ..Sources::NONE
    },
    project: ProjectFiles {
        manifests: Words("Gemfile"),
        manifest_suffixes: Suffixes(".gemspec"),
        test_lists: Words("Rakefile"),
        lock_files: Words("Gemfile.lock"),
        unread_dependencies: Suffixes(".gemspec"),
        looked_up: Words(".ruby-version"),
        ..ProjectFiles::NONE
    },
    generated: Generated {
        always: Outputs::folders(".bundle"),
        if_ignored: Outputs { folders: Patterns("bundle packs"), files: Patterns("*.gem") },
        ..Generated::NONE
    },
    toolchain: Toolchain {
        programs: Words("ruby bundle rspec"),
        folders: &[(Home, Words(".gem .rbenv .rubies .rvm")), (Data, Words("gem"))],
        folder_variables: Words("BUNDLE_PATH GEM_HOME GEM_PATH RBENV_ROOT"),
        credentials: Words(".gem/credentials .local/share/gem/credentials"),
        credential_stores: Patterns(".gem/credentials"),
        inherited: Prefixes("RBENV_"),
        ..Toolchain::NONE
    },
    installed: Installed { packages, ..Installed::NONE },
    tools: &tools::TOOLS,
    manifests: Some(&manifest::Gemfile),
    dialect: Some(&syntax::DIALECT),
    ..Language::named("Ruby", "rb")
};

fn packages(_: &Path, _: &[PathBuf], env: &Env) -> Vec<PathBuf> {
    let named = Words("GEM_HOME GEM_PATH BUNDLE_PATH").iter().filter_map(|it| env.var_os(it));
    let ruby = env.which("ruby").and_then(|program| program.canonicalize().ok());
    let bundled = ruby.and_then(|it| Some(it.ancestors().nth(2)?.join("lib/ruby/gems")));
    let usual = [env.home.join(".gem"), env.home.join(".local/share/gem"), "/var/lib/gems".into()];
    named
        .flat_map(std::env::split_paths)
        .filter(|it| it.is_absolute())
        .chain(bundled)
        .chain(usual)
        .collect()
}
