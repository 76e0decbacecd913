//! Which environment variables a replay keeps.

use super::terminal;
use crate::agents;
use crate::base::env::{Env, Vars};
use crate::base::words::{Prefixes, Words};
use crate::config::Grants;
use crate::redact::Redactor;
use crate::redact::credentials::settings::may_mark_a_secret;

/// Of the names that tie a process to the user's repository, desktop or network.
const TIES: Words = Words(
    "DISPLAY XAUTHORITY XDG_RUNTIME_DIR XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME DOCKER_HOST \
    OLDPWD PWD BASH_ENV HTTP_PROXY HTTPS_PROXY ALL_PROXY",
);
const TIED_PROGRAMS: Prefixes = Prefixes("GIT_ SSH_ GPG_ DBUS_ WAYLAND_ TMUX_");

/// Words of a name whose value may be a secret, or as well a setting, as in `SORT_KEY=surname`.
const DOUBTFUL_WORDS: Words = Words("KEY KEYS SESSION PRIVATE SALT");
/// A value of this length under such a name is taken for a key, whatever it looks like.
const KEY_LENGTH: usize = 16;

/// The variables that are kept, and the names of the secrets that are not.
pub fn filter_variables(env: &Env, grants: &Grants) -> (Vars, Vec<String>) {
    let mut kept = Vars::from([("TERM".into(), terminal::KIND.into())]);
    let mut secrets = Vec::new();
    for (os_name, value) in &env.vars {
        let name = os_name.to_string_lossy().into_owned();
        let upper = name.to_uppercase();
        let is_granted =
            grants.env.contains(&name) || (grants.network && upper.ends_with("_PROXY"));
        if !is_granted {
            let is_tie = TIES.contains(&upper) || TIED_PROGRAMS.matches(&upper);
            if is_tie || terminal::is_its_variable(&name) || agents::is_own_variable(&upper) {
                continue;
            }
            if is_secret(&upper, &value.to_string_lossy()) {
                secrets.push(name);
                continue;
            }
        }
        kept.insert(os_name.clone(), value.clone());
    }
    (kept, secrets)
}

fn is_secret(name: &str, value: &str) -> bool {
    let is_redacted = |text: &str| Redactor::default().text(text) != text;
    let may_be_a_key = name.split('_').any(|word| DOUBTFUL_WORDS.contains(word));
    let is_a_key = || value.len() >= KEY_LENGTH || is_redacted(&format!("{name}={value}"));
    let is_path = value.starts_with('/');
    name.split('_').any(may_mark_a_secret)
        || (may_be_a_key && is_a_key())
        || (!is_path && is_redacted(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_agents_variable_is_kept_unless_it_is_granted() {
        let mut env = Env::of_process().unwrap();
        let homes = agents::Agent::ALL.into_iter().flat_map(|agent| {
            agent.places().home_variable.iter().chain(agent.places().other_homes)
        });
        let names = agents::shell_variables().chain(homes.map(|home| home.variable));
        env.vars = names.chain(["FACTORY_SEED"]).map(|name| (name.into(), "1".into())).collect();
        let grants = Grants { env: vec!["CODEX_HOME".into()], ..Grants::default() };
        let (kept, secrets) = filter_variables(&env, &grants);
        assert_eq!(Vec::from_iter(kept.into_keys()), ["CODEX_HOME", "FACTORY_SEED", "TERM"]);
        assert!(secrets.is_empty());
    }

    #[test]
    fn secrets_are_known_by_name_or_by_value() {
        for name in ["GITHUB_TOKEN", "PGPASSWORD", "STRIPE_API_KEY", "SENTRY_DSN"] {
            assert!(is_secret(name, "planted42"), "{name}");
        }
        assert!(is_secret("MAPS_KEY", "plantedplantedplanted"));
        assert!(is_secret("DATABASE_URL", "postgres://app:hunter2@db/app"));
        assert!(!is_secret("DATABASE_URL", "sqlite:///test.db"));
        for name in ["PATH", "KEYBOARD", "TOKENIZERS_PARALLELISM", "AUTHOR", "SORT_KEY"] {
            assert!(!is_secret(name, "abcdef"), "{name}");
        }
    }
}
