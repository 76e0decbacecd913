//! Scenarios: card.
