//! Ratios: promise.

use crate::harness::{Bench, Result};

pub fn run(_bench: &Bench) -> Result {
    Ok(())
}
