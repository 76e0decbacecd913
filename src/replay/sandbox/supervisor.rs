//! The process between us and a sandboxed command. It starts the command under Landlock, and
//! ends every process that the command left once it exits or our end of stdin closes.

use super::relay;
use super::supervisor_config::SupervisorConfig;
use crate::base::error::{Context, Result};

pub const ARGUMENTS: [&str; 2] = ["hook", "supervise"];

/// Returns the command's exit code.
pub fn serve() -> Result<u8> {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).trying_to("read config")?;
    let config: SupervisorConfig = serde_json::from_str(&line).trying_to("read config")?;
    for socket in &config.relays {
        relay::listen_inside(socket.as_ref())?;
    }
    let code = if config.by_group { super::group::supervise(&config) } else { as_reaper(&config) };
    Ok(u8::try_from(code?).unwrap_or(u8::MAX))
}

#[cfg(target_os = "linux")]
fn as_reaper(config: &SupervisorConfig) -> Result<i32> {
    super::reaper::supervise(config)
}

#[cfg(not(target_os = "linux"))]
fn as_reaper(_: &SupervisorConfig) -> Result<i32> {
    Err(crate::base::error::Error::new("Landlock needs Linux"))
}
