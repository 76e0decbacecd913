mod agent;
mod config;
mod env;
mod error;
mod files;
mod formats;
mod git;
mod process;
mod record;
mod redact;
mod sandbox;
mod shell;
#[cfg(test)]
mod testing;
mod text;
