//! Answers to findings, as records and as trailers.
