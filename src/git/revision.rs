//! Texts kept under a ref, and checkouts of other commits.
