//! Why bubblewrap cannot be used on this machine, and the cure.

use std::path::Path;

use crate::base::error::Error;
use crate::base::files;
use crate::base::words::Phrases;

/// Ubuntu 24.04 sets it to 1.
const APPARMOR_SWITCH: &str = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";
/// What bubblewrap says when it gets a namespace and no rights in it.
const WITHOUT_RIGHTS: Phrases = Phrases(&["setting up uid map", "Failed RTM_NEWADDR"]);

const INSTALL: &str = "on Linux, install bubblewrap, for example with: sudo apt install bubblewrap";
const LOAD_PROFILE: &str = "sudo apt install apparmor-profiles && sudo install -m 644 \
    /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && \
    sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict";
const ALLOW_NAMESPACES: &str =
    "run git-vow outside any container or sandbox that forbids new namespaces";

/// For a bubblewrap that is installed, and that the probe refused.
pub(super) fn of_bubblewrap(refusal: &Error) -> Error {
    let switch = files::text_if_readable(Path::new(APPARMOR_SWITCH));
    explain(&refusal.to_string(), switch.as_deref().map(str::trim))
}

/// Without a shortfall, bubblewrap is not installed.
pub(super) fn cure(shortfall: Option<&Error>) -> String {
    match shortfall {
        Some(Error { what, hint: Some(cure), .. }) => format!("{what}; to mend that: {cure}"),
        _ => INSTALL.into(),
    }
}

fn explain(refusal: &str, apparmor_switch: Option<&str>) -> Error {
    let is_apparmors = apparmor_switch != Some("0") && WITHOUT_RIGHTS.found_in(refusal);
    let (what, cure) = if is_apparmors {
        ("AppArmor stops bubblewrap", LOAD_PROFILE)
    } else {
        ("bubblewrap does not work here", ALLOW_NAMESPACES)
    };
    Error::new(what).because(refusal).hint(cure)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn apparmor_is_named_only_for_its_own_refusals_and_unless_it_is_off() {
        let cure = |refusal, switch| explain(refusal, switch).hint.unwrap();
        let no_map = "bwrap: setting up uid map: Permission denied";
        assert_eq!(cure(no_map, Some("1")), LOAD_PROFILE);
        assert_eq!(cure(no_map, Some("0")), ALLOW_NAMESPACES);
        assert_eq!(
            cure("bwrap: No permissions to create new namespace", Some("1")),
            ALLOW_NAMESPACES
        );
    }
}
