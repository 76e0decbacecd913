//! Tells a failure that the sandbox or the machine caused from one that the code did.

use std::path::{Path, PathBuf};

use super::OnBase;
use crate::evidence::symptoms::{DENIED, NETWORK, READ_ONLY, starts_a_word};
use crate::sandbox::{Backend, Sandbox, View};
use crate::{config, text};

const NOT_INSTALLED: &[&str] = &[
    "no module named",
    "packagenotfounderror",
    "cannot find module",
    "cannot find package",
    "command not found",
    "no such command",
    "unrecognized arguments",
    "is not installed",
];

const MAX_COMPLAINT_CHARS: usize = 120;

pub(super) struct Withheld {
    backend: Backend,
    network: bool,
    secrets: Vec<String>,
    view: View,
    policy: PathBuf,
    home: PathBuf,
}

impl Withheld {
    pub fn by(sandbox: &Sandbox) -> Self {
        Self {
            backend: sandbox.backend,
            network: !sandbox.grants.network,
            secrets: sandbox.variables().1,
            view: sandbox.view(&[]),
            policy: config::user_policy_file(sandbox.env),
            home: sandbox.env.home.clone(),
        }
    }

    /// A test that passes on the base has all that it needs, so it has no excuse.
    pub fn excuse(&self, output: &str, on_base: OnBase, seen_passing: bool) -> Option<String> {
        if on_base == OnBase::Passes {
            return None;
        }
        // A new test may just as well be asserting about such words.
        let errors = output.lines().map(str::to_lowercase);
        let errors: Vec<_> =
            errors.filter(|line| on_base != OnBase::Absent || !line.contains("assert")).collect();
        let shows = |signs: &[&str]| {
            errors.iter().any(|line| signs.iter().any(|sign| starts_a_word(sign, line)))
        };
        let grant = |what: &str, setting: &str| {
            let json = format!(r#"{{"verify": {{"sandbox": {{{setting}}}}}}}"#);
            format!(
                "it needs {what}, which the sandbox withholds; to allow that, put {json} in {}",
                self.policy.display()
            )
        };
        let denied = self.backend != Backend::Bubblewrap && shows(DENIED);
        let mut words = output.split(|c: char| !c.is_alphanumeric() && c != '_');
        if let Some(name) = words.find(|word| self.secrets.iter().any(|it| it == word)) {
            Some(grant(&format!("the variable {name}"), &format!(r#""env": ["{name}"]"#)))
        } else if self.network
            && (shows(NETWORK)
                || (denied && shows(&["socket", "tcp", "urlopen", "connect", "listen"])))
        {
            Some(grant("the network", r#""network": true"#))
        } else if let Some(path) = self.hidden_path(output) {
            Some(grant(
                &path.display().to_string(),
                &format!(r#""read": [{}]"#, serde_json::json!(path.to_string_lossy())),
            ))
        } else if denied {
            Some(
                "the sandbox denied it something; on Linux, it allows more once bubblewrap is installed"
                    .into(),
            )
        } else if shows(READ_ONLY) {
            Some("it writes outside the repository, which the sandbox never allows".into())
        } else if let Some(complaint) = not_installed(output).filter(|_| on_base != OnBase::Absent)
        {
            Some(format!(
                "something that it needs is not installed ({complaint}); install it, or add --setup auto"
            ))
        } else if seen_passing && on_base == OnBase::Fails {
            Some(format!(
                "the session saw it pass on this tree, so it may need more under verify.sandbox in {}",
                self.policy.display()
            ))
        } else {
            None
        }
    }

    /// A file that the failure names, which exists and which the sandbox hid.
    fn hidden_path(&self, output: &str) -> Option<PathBuf> {
        let complaints =
            output.lines().filter(|line| line.contains("No such file") || line.contains("denied"));
        let words = complaints
            .flat_map(|line| line.split(|c: char| c.is_whitespace() || "'\"`:,()".contains(c)));
        // Under Landlock alone, the home folder is a stand-in at another path.
        let real = |word: &str| match word
            .split_once("/home/.")
            .filter(|(before, _)| before.contains("/vow-"))
        {
            Some((_, inside)) => self.home.join(format!(".{inside}")),
            None => Path::new(word).to_owned(),
        };
        words.map(real).find(|path| path.is_absolute() && path.is_file() && self.view.hides(path))
    }
}

/// The last line that says so.
fn not_installed(output: &str) -> Option<String> {
    let complains = |line: &&str| {
        let line = line.to_lowercase();
        NOT_INSTALLED.iter().any(|sign| starts_a_word(sign, &line))
    };
    output.lines().rfind(complains).map(|it| text::head(&text::one_line(it), MAX_COMPLAINT_CHARS))
}
