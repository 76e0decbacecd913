//! Options and operands that several commands share.

pub mod answer;
pub mod ci;
pub mod documents;
pub mod message;
pub mod paths;
pub mod range;
pub mod repository;
pub mod reproduce;
pub mod site;
