//! Which verifiers one invocation runs.

use std::str::FromStr;

use super::{Promise, Promises, Verifier};

pub struct Choice<'a> {
    pub promise: &'a Promise,
    pub verifier: &'a Verifier,
    pub is_wanted: bool,
}

impl<'a> Choice<'a> {
    /// One for each verifier in `scope`. Promises that have any are dealt out to the shards in turn.
    pub fn all(promises: &'a Promises, scope: &[usize], shard: Option<Shard>) -> Vec<Self> {
        let backed =
            scope.iter().map(|&it| &promises.all[it]).filter(|it| !it.verifiers.is_empty());
        let mut choices = Vec::new();
        for (turn, promise) in backed.enumerate() {
            let is_wanted = shard.is_none_or(|it| turn % it.count == it.index);
            let choice = |verifier| Self { promise, verifier, is_wanted };
            choices.extend(promise.verifiers.iter().map(choice));
        }
        choices
    }
}

#[derive(Clone, Copy)]
pub struct Shard {
    /// From 0.
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        let (number, count): (usize, usize) = numbers
            .filter(|(i, n)| (1..=*n).contains(i))
            .ok_or("give it as I/N, with I from 1 to N")?;
        Ok(Self { index: number - 1, count })
    }
}
