//! The files in an installation's folder, and the settings that every installation makes.

use crate::base::words::Words;

/// What `uninstall` will undo. An installation is there if this is.
pub const RECEIPT: &str = "install.json";
/// The folder that `core.hooksPath` names.
pub const HOOKS: &str = "hooks";
/// The file that git's config includes.
pub const SETTINGS: &str = "hooks.config";

pub const PROGRAM: &str = "git-vow";
/// The executables, which lie in one folder.
pub const PROGRAMS: Words = Words("git-vow git-promise git-vow-notes");

/// A pattern, because with the exact name git warns on every amend wherever the ref is absent.
pub const NOTES_SETTINGS: &[(&str, &str)] = &[("notes.rewriteRef", "refs/notes/vow*")];
