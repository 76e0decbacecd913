//! What a turn runs where its whole suite would take longer than `verify.budget`.

mod durations;
mod focus;
mod related;

pub(super) use durations::Durations;
pub(super) use focus::Focus;
pub(super) use related::test_files as related_test_files;
