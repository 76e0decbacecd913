//! Everything beside the tree that a result depends on.

use std::path::Path;

use super::sandbox::Sandbox;
use super::{Fingerprint, Preparation, Surroundings};
use crate::base::env::Env;
use crate::base::error::Result;
use crate::base::text;
use crate::git::{CheckoutState, Repo};
use crate::languages::checks::Check;

/// What all checks share that run in one sandbox, beside one checkout.
pub struct Conditions {
    surroundings: Surroundings,
    /// A digest of the sandbox, and of how the tree is laid out in it.
    site: String,
}

impl Conditions {
    pub fn of(
        repo: &Repo,
        checkout: &CheckoutState,
        sandbox: &Sandbox,
        preparation: Option<&Preparation>,
    ) -> Result<Self> {
        let mut site = Fingerprint::default();
        site.add(sandbox.backend.name());
        site.add_list(repo.unfetched(checkout));
        site.add_list(preparation.map(Preparation::digest));
        if !sandbox.grants.ports.is_empty() {
            // We cannot tell that a service is as it was, so these conditions never come again.
            site.add(uuid::Uuid::new_v4().to_string());
        }
        let surroundings = Surroundings::of(repo, checkout, sandbox.grants)?;
        Ok(Self { surroundings, site: site.digest() })
    }

    /// By the line that really runs, so `cargo test` is `cargo test --no-fail-fast`.
    pub fn digest_for(&self, check: &Check, env: &Env) -> String {
        let mut fingerprint = Fingerprint::default();
        fingerprint.add(&self.site);
        fingerprint.add(self.surroundings.digest_for(check, env));
        fingerprint.add(check.instrumented(Path::new("outbox")));
        fingerprint.add(&check.folder);
        // Only tests are given the runners' variables, and have their reports read.
        fingerprint.add(text::label(check.purpose));
        fingerprint.digest()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Grants;
    use crate::testing::Project;

    fn digest(project: &Project, check: &Check) -> String {
        let repo = project.repo();
        let sandbox = Sandbox::none(&project.env);
        let conditions = Conditions::of(&repo, &repo.snapshot().unwrap(), &sandbox, None);
        conditions.unwrap().digest_for(check, &project.env)
    }

    #[test]
    fn a_check_counts_by_the_line_that_runs_and_its_folder() {
        let project = Project::new("");
        let given = |command| Check::given(command, &project.env);
        let usual = digest(&project, &given("cargo test"));
        assert_eq!(digest(&project, &given("cargo test --no-fail-fast")), usual);
        assert_ne!(digest(&project, &given("cargo test --lib")), usual);
        assert_ne!(digest(&project, &given("cargo test").within("core".into())), usual);
    }

    #[test]
    fn no_two_runs_beside_a_service_are_alike() {
        let project = Project::new("");
        let (repo, env) = (project.repo(), &project.env);
        let grants = Grants { ports: vec![5432], ..Grants::default() };
        let sandbox = Sandbox { grants: &grants, ..Sandbox::none(env) };
        let digest = || {
            let conditions = Conditions::of(&repo, &repo.snapshot().unwrap(), &sandbox, None);
            conditions.unwrap().digest_for(&Check::given("true", env), env)
        };
        assert_ne!(digest(), digest());
    }

    #[test]
    fn ignored_files_count_unless_a_run_derives_them() {
        let project = Project::new("printf '*\\n!.gitignore\\n' > .gitignore");
        let check = Check::given("true", &project.env);
        for (change, counts) in [
            ("mkdir __pycache__; touch __pycache__/a.pyc .coverage", false),
            ("mkdir target; touch target/CACHEDIR.TAG target/built", false),
            ("mkdir generated; touch generated/code", true),
            ("echo more > generated/code", true),
            ("mkdir -p node_modules/a; touch node_modules/a/package.json", true),
            ("touch node_modules/a/index.js", true),
        ] {
            let before = digest(&project, &check);
            project.sh(change);
            assert_eq!(digest(&project, &check) != before, counts, "{change}");
        }
    }
}
