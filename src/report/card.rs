//! Pages about card.
