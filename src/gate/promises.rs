//! Telling an agent which promises stand behind a file.

use super::Occasion;
use crate::agent::ToolCall;
use crate::error::Result;

pub fn behind_edit(_call: &ToolCall, _at: &Occasion) -> Result<Option<String>> {
    Ok(None)
}
