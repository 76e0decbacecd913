//! Exceptions that the user makes.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::env::Env;

/// What the user lets a replay have as well: the `verify.sandbox` setting.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grants {
    pub network: bool,
    /// Of the machine's loopback, for TCP.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ports: Vec<u16>,
    pub env: Vec<String>,
    pub read: Vec<PathBuf>,
}

impl Grants {
    /// Those of `read`, where a relative one starts at the home folder.
    pub fn paths(&self, env: &Env) -> impl Iterator<Item = PathBuf> {
        self.read.iter().map(|path| env.home.join(path.strip_prefix("~").unwrap_or(path)))
    }
}
