//! What tokens cost.

use std::collections::BTreeMap;

use crate::agents::{Lot, Tokens};
use crate::config::Price;

pub const MILLION: f64 = 1e6;

/// In dollars. `None` if there is no price for the model, or for prompts of that size.
pub fn cost(lot: &Lot, tokens: &Tokens, prices: &BTreeMap<String, Price>) -> Option<f64> {
    let price = price_of(&lot.model, prices)?;
    let (input_times, output_times) = match price.long_prompt {
        Some(long) if lot.prompt > long.above => long.input_times.zip(long.output_times)?,
        _ => (1.0, 1.0),
    };
    let for_an_hour = tokens.cache_write_1h.min(tokens.cache_write);
    let parts = [
        (tokens.input, price.input * input_times),
        (tokens.output, price.output * output_times),
        (tokens.cache_read, price.cache_read * input_times),
        (tokens.cache_write - for_an_hour, price.cache_write * input_times),
        (for_an_hour, price.cache_write_1h.unwrap_or(price.cache_write) * input_times),
    ];
    Some(parts.iter().map(|&(count, price)| count as f64 * price / MILLION).sum())
}

/// By the longest name that fits. Some clients write `m-5.1` for `m-5-1`.
fn price_of<'a>(model: &str, prices: &'a BTreeMap<String, Price>) -> Option<&'a Price> {
    let model = model.replace('.', "-");
    let fits = |(name, price): &(&String, &Price)| {
        model.strip_prefix(&name.replace('.', "-")).is_some_and(|rest| {
            if price.is_built_in { is_same_model(rest) } else { !is_later_version(name, rest) }
        })
    };
    let best = prices.iter().filter(fits).max_by_key(|(name, it)| (name.len(), !it.is_built_in));
    best.map(|(_, price)| price)
}

/// Only a date or a window, as in `-20260101` or `[1m]`. A `-mini` or a `-fast` has its own price.
fn is_same_model(rest: &str) -> bool {
    let date = rest.split('[').next().unwrap_or_default().replace(['-', '@'], "");
    date.is_empty() || (date.len() == 8 && date.bytes().all(|it| it.is_ascii_digit()))
}

/// As `m-5-1` is of `m-5`.
fn is_later_version(name: &str, rest: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let digits = rest.trim_start_matches('-').chars().take_while(|&c| is_digit(c));
    name.ends_with(is_digit) && matches!(digits.count(), 1 | 2)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn inputs<const N: usize>(models: [&str; N], is_built_in: bool) -> [u8; N] {
        let price = |input| Price { input, is_built_in, ..Price::default() };
        let prices = [("m-5".into(), price(1.0)), ("m-5-1".into(), price(2.0))].into();
        models.map(|model| price_of(model, &prices).map_or(0, |it| it.input as u8))
    }

    #[test]
    fn a_model_has_the_price_of_its_longest_name_and_a_later_version_has_none() {
        let models = ["m-5", "m-5-20260101", "m-5[1m]", "m-5-1-x", "m-5-2", "m-5.5", "m-51", "n"];
        assert_eq!(inputs(models, false), [1, 1, 1, 2, 0, 0, 0, 0]);
    }

    #[test]
    fn a_built_in_price_is_not_that_of_a_variant() {
        let same = ["m-5", "m-5.1", "m-5-2026-01-01", "m-5@20260101", "m-5-1-20260101[1m]"];
        assert_eq!(inputs(same, true), [1, 2, 1, 1, 2]);
        assert_eq!(inputs(["m-5-mini", "m-5-1-fast", "m-5-2", "m-5-2-20260101"], true), [0; 4]);
    }

    #[test]
    fn an_hour_in_the_cache_and_a_long_prompt_cost_more() {
        let prices = serde_json::from_value(json!({
            "plain": {"cache_write": 5, "output": 10},
            "unsure": {"output": 10, "long_prompt": {"above": 100_000}},
            "tiered": {
                "cache_write": 5, "cache_write_1h": 8, "output": 10,
                "long_prompt": {"above": 100_000, "input_times": 2, "output_times": 1.5},
            },
        }));
        let prices = prices.unwrap();
        let (cache_write, cache_write_1h, output) = (3_000_000, 2_000_000, 1_000_000);
        let tokens = Tokens { cache_write, cache_write_1h, output, ..Tokens::default() };
        let costs = |model: &str| {
            let lot = |prompt| Lot { model: model.into(), day: None, prompt };
            [100_000, 104_000].map(|prompt| cost(&lot(prompt), &tokens, &prices))
        };
        assert_eq!(costs("plain"), [Some(25.0), Some(25.0)]);
        assert_eq!(costs("tiered"), [Some(31.0), Some(57.0)]);
        assert_eq!(costs("unsure"), [Some(10.0), None]);
    }
}
