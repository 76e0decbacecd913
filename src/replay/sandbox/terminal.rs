//! The variables that only describe one terminal, one shell or one step of a CI job.
//!
//! A replay is given none of them. So no result can depend on one, and a pass that was made at the
//! end of a turn also serves a command that is typed in another window.

use crate::base::words::{Prefixes, Words};

/// What every replay gets as `TERM`, since some programs refuse to start without one.
pub(super) const KIND: &str = "xterm-256color";

const NAMES: Words = Words(
    "_ SHLVL PS1 PS2 PROMPT_COMMAND HISTFILE GCC_COLORS LS_COLORS LSCOLORS FNM_MULTISHELL_PATH \
    TERM TERM_PROGRAM TERM_PROGRAM_VERSION TERM_SESSION_ID TERM_FEATURES TERMCAP TERMINFO \
    TERMINAL_EMULATOR LC_TERMINAL LC_TERMINAL_VERSION COLORTERM COLORFGBG COLUMNS LINES \
    WINDOWID STY TMUX VTE_VERSION WT_SESSION WT_PROFILE_ID WSL_INTEROP \
    XDG_SEAT XDG_VTNR XDG_ACTIVATION_TOKEN DESKTOP_STARTUP_ID SECURITYSESSIONID \
    INVOCATION_ID JOURNAL_STREAM SYSTEMD_EXEC_PID MANAGERPID XPC_FLAGS XPC_SERVICE_NAME \
    GITHUB_ACTION GITHUB_ACTION_PATH GITHUB_ACTION_REF GITHUB_ACTION_REPOSITORY GITHUB_ARTIFACTS \
    GITHUB_ENV GITHUB_OUTPUT GITHUB_PATH GITHUB_STATE GITHUB_STEP_SUMMARY",
);

/// Each is the name of one program, under which it keeps its own state.
const PROGRAMS: Prefixes = Prefixes(
    "ALACRITTY_ ATUIN_ DIRENV_ GHOSTTY_ GNOME_TERMINAL_ ITERM_ KITTY_ KONSOLE_ P9K_ _P9K_ \
    STARSHIP_ VSCODE_ WEZTERM_ XDG_SESSION_ ZELLIJ __CF __MISE_",
);

pub(super) fn is_its_variable(name: &str) -> bool {
    NAMES.contains(name) || PROGRAMS.matches(name)
}
