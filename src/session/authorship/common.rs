//! A diff whose time grows in step with its input, even where lines repeat or are all reordered.

use std::hash::Hash;

use imara_diff::{Algorithm, Diff, InternedInput, Token};

/// The most items of each side that are compared at once.
const WINDOW: usize = 2000;

/// For each item of `new`, the equal one in `old` that a diff keeps.
pub fn common<T: Eq + Hash + Default>(
    old: impl Iterator<Item = T>,
    new: impl Iterator<Item = T>,
) -> Vec<Option<usize>> {
    let mut input = InternedInput::default();
    input.update_before(old);
    input.update_after(new);
    let (old, new) = (&input.before, &input.after);
    let is_long = old.len().max(new.len()) > WINDOW;
    let anchors = if is_long { anchors(old, new) } else { Vec::new() };

    let mut sources = vec![None; new.len()];
    let (mut from, mut at) = (0, 0);
    for (old_end, new_end) in anchors.into_iter().chain([(old.len(), new.len())]) {
        for (source, index) in by_windows(&old[from..old_end], &new[at..new_end]) {
            sources[at + index] = Some(from + source);
        }
        if let Some(source) = sources.get_mut(new_end) {
            *source = Some(old_end);
        }
        (from, at) = (old_end + 1, new_end + 1);
    }
    sources
}

/// The longest run, in order, of the items that each side has just once.
fn anchors(old: &[Token], new: &[Token]) -> Vec<(usize, usize)> {
    let kinds = old.iter().chain(new).map(|token| token.0 as usize + 1).max().unwrap_or(0);
    let (mut counts, mut places) = (vec![[0, 0]; kinds], vec![0; kinds]);
    for (place, token) in old.iter().enumerate() {
        counts[token.0 as usize][0] += 1;
        places[token.0 as usize] = place;
    }
    new.iter().for_each(|token| counts[token.0 as usize][1] += 1);
    let unique = new.iter().enumerate().filter(|(_, token)| counts[token.0 as usize] == [1, 1]);
    let pairs: Vec<_> = unique.map(|(at, token)| (places[token.0 as usize], at)).collect();

    // Patience sorting: the last pair of the best run of each length, and what precedes each pair.
    let (mut ends, mut previous): (Vec<usize>, Vec<_>) = (Vec::new(), Vec::new());
    for (index, pair) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].0 < pair.0);
        previous.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |&index| previous[index]);
    let mut run: Vec<_> = backwards.map(|index| pairs[index]).collect();
    run.reverse();
    run
}

fn by_windows(old: &[Token], new: &[Token]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    let (mut from, mut at) = (0, 0);
    while from < old.len() && at < new.len() {
        let (old_end, new_end) = (old.len().min(from + WINDOW), new.len().min(at + WINDOW));
        let kept = kept(&old[from..old_end], &new[at..new_end]);
        pairs.extend(kept.iter().map(|(source, index)| (from + source, at + index)));
        // What follows the last match is compared again, unless that would be most of the window.
        (from, at) = match kept.last() {
            Some((source, index)) if source + index > WINDOW / 2 => {
                (from + source + 1, at + index + 1)
            }
            _ => (old_end, new_end),
        };
    }
    pairs
}

fn kept(old: &[Token], new: &[Token]) -> Vec<(usize, usize)> {
    // Numbered anew, since a diff sets aside room for every number.
    let mut input = InternedInput::default();
    input.update_before(old.iter().map(|token| token.0));
    input.update_after(new.iter().map(|token| token.0));
    let diff = Diff::compute(Algorithm::Histogram, &input);
    let sources = (0..old.len()).filter(|&index| !diff.is_removed(index as u32));
    sources.zip((0..new.len()).filter(|&index| !diff.is_added(index as u32))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn added(old: &[usize], new: &[usize]) -> usize {
        let sources = common(old.iter().copied(), new.iter().copied());
        let kept: Vec<_> =
            sources.iter().zip(new).filter_map(|(it, item)| Some(((*it)?, item))).collect();
        assert!(kept.iter().all(|(source, item)| old[*source] == **item));
        assert!(kept.is_sorted_by(|one, next| one.0 < next.0));
        new.len() - kept.len()
    }

    #[test]
    fn a_long_text_keeps_its_lines_around_an_insertion_longer_than_a_window() {
        let with_braces = |line| if line % 3 == 0 { 0 } else { line };
        let old: Vec<_> = (0..5 * WINDOW).map(with_braces).collect();
        let inserted: Vec<_> = (10 * WINDOW..12 * WINDOW).map(with_braces).collect();
        let new = [&old[..11], &inserted, &old[11..]].concat();
        assert_eq!(added(&old, &new), inserted.len());
    }

    #[test]
    fn lines_that_repeat_stay_in_step_after_an_edit() {
        let mut random = fastrand::Rng::with_seed(1);
        let old: Vec<_> = (0..5 * WINDOW).map(|_| random.usize(..3)).collect();
        let new = [&[7, 8], &old[..3 * WINDOW], &[9], &old[3 * WINDOW + 5..]].concat();
        // The edge of a window may cost a line or two.
        assert!((3..=8).contains(&added(&old, &new)));
        let reversed = Vec::from_iter((0..5 * WINDOW).rev());
        assert_eq!(added(&Vec::from_iter(0..5 * WINDOW), &reversed), 5 * WINDOW - 1);
    }
}
