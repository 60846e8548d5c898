//! Finds a word in a lattice, by the cheapest path through its columns that spells the word.

use std::ops::Range;

use super::lattice::{BLANK, BREAK, Column, Lattice, is_ideographic};
use crate::text::fold;

/// A word matches if its path costs no more than this for each letter after the second. The constants of this file are
/// tuned on the handwriting that docs/handwriting.md names.
const COST_PER_LETTER: f32 = 2.0;
const FREE_LETTERS: f32 = 2.0;
/// One ideograph says as much as this many letters.
const LETTERS_PER_IDEOGRAPH: f32 = 2.5;
/// Without this share of each column's doubt, anything could be found in a scribble.
const DOUBT_SHARE: f32 = 0.3;
/// The cost of beginning or ending in the middle of a word, of a space within it, and of a double letter read as one.
const MID_WORD_COST: f32 = 5.0;
const SPACE_COST: f32 = 1.0;
const DOUBLE_LETTER_COST: f32 = 2.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    pub columns: Range<usize>,
    /// It is 0 if the best reading has the word, and rises to 1 for the least likely match.
    pub doubt: f32,
}

/// The cheapest way found so far to reach a state.
#[derive(Clone, Copy)]
struct Path {
    cost: f32,
    start: usize,
}

impl Path {
    const NONE: Self = Self { cost: f32::INFINITY, start: 0 };

    fn plus(self, cost: f32) -> Self {
        Self { cost: self.cost + cost, ..self }
    }

    fn or(self, other: Self) -> Self {
        if other.cost < self.cost { other } else { self }
    }
}

/// Returns each place where `words` may be written, the surest first. They have been folded, and spaces do not count.
pub fn spot(lattice: &Lattice, words: &str) -> Vec<Spot> {
    let letters = Vec::from_iter(words.chars().filter(|character| !character.is_whitespace()));
    if letters.is_empty() {
        return Vec::new();
    }
    let mut candidates = in_best_reading(lattice, words.trim());
    let weight: f32 =
        letters.iter().map(|&letter| if is_ideographic(letter) { LETTERS_PER_IDEOGRAPH } else { 1.0 }).sum();
    let limit =
        COST_PER_LETTER * (weight - FREE_LETTERS) + SPACE_COST * words.trim().matches(' ').count() as f32;
    if limit > 0.0 {
        let ends = cheapest_paths(&Vec::from_iter(lattice.columns()), &letters).into_iter().enumerate();
        let spot = |(end, path): (usize, Path)| Spot {
            columns: path.start..end + 1,
            doubt: (path.cost / limit).max(f32::EPSILON),
        };
        candidates.extend(ends.filter(|(_, path)| path.cost <= limit).map(spot));
    }
    candidates.sort_by(|a, b| a.doubt.total_cmp(&b.doubt));
    let mut spots = Vec::<Spot>::new();
    for candidate in candidates {
        if spots.iter().all(|kept| {
            kept.columns.end <= candidate.columns.start || candidate.columns.end <= kept.columns.start
        }) {
            spots.push(candidate);
        }
    }
    spots
}

fn in_best_reading(lattice: &Lattice, words: &str) -> Vec<Spot> {
    let mut text = String::new();
    // This holds, for each byte of `text`, the columns that it came from.
    let mut origins = Vec::new();
    for (character, columns) in lattice.best_reading() {
        if character.is_ascii() {
            text.push(character.to_ascii_lowercase());
        } else {
            text.push_str(&fold(character.encode_utf8(&mut [0; 4])));
        }
        origins.resize(text.len(), columns);
    }
    text.match_indices(words)
        .map(|(start, _)| Spot {
            columns: origins[start].start..origins[start + words.len() - 1].end,
            doubt: 0.0,
        })
        .collect()
}

/// Returns, for each column, the cheapest path that spells `letters` and ends there. This is the Viterbi algorithm.
fn cheapest_paths(columns: &[Column], letters: &[char]) -> Vec<Path> {
    let before = boundary_costs(columns.iter());
    let after = boundary_costs(columns.iter().rev());
    // The paths that are on each letter, and those that are in the blanks after it.
    let mut on = vec![Path::NONE; letters.len()];
    let mut past = on.clone();
    let mut ends = Vec::with_capacity(columns.len());
    for (index, column) in columns.iter().enumerate() {
        let doubt = DOUBT_SHARE * column.doubt;
        let gap = column.cost(BLANK).min(column.cost(' ') + SPACE_COST) + doubt;
        for (position, &letter) in letters.iter().enumerate().rev() {
            let entering = match position.checked_sub(1) {
                None => Path { cost: before[index], start: index },
                Some(previous) => past[previous].or(on[previous].plus(if letters[previous] == letter {
                    DOUBLE_LETTER_COST
                } else {
                    0.0
                })),
            };
            past[position] = past[position].or(on[position]).plus(gap);
            on[position] = on[position].or(entering).plus(column.cost(letter) + doubt);
        }
        ends.push(on[letters.len() - 1].plus(after[columns.len() - 1 - index]));
    }
    ends
}

/// Returns, for each column, what it costs to take the columns that came before it for the end of another word.
fn boundary_costs<'a>(columns: impl Iterator<Item = &'a Column<'a>>) -> Vec<f32> {
    let mut cost = 0.0;
    columns
        .map(|column| {
            let next = (cost + column.cost(BLANK)).min(column.cost(BREAK)).min(MID_WORD_COST);
            std::mem::replace(&mut cost, next)
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(columns: &[&str], words: &str) -> Vec<(Range<usize>, bool)> {
        spot(&Lattice::of(columns), words).into_iter().map(|spot| (spot.columns, spot.doubt == 0.0)).collect()
    }

    #[test]
    fn a_word_that_the_best_reading_missed_is_found_after_a_sure_one() {
        let line = ["l", "i", "u n:1.5", "_", "c e:1", ",", " ", "L", "i", "n", "n", "e"];
        assert_eq!(found(&line, "line"), [(7..12, true), (0..5, false)]);
        assert_eq!(found(&line, "lion"), []);
    }

    #[test]
    fn a_part_of_a_word_is_found_only_if_it_is_sure() {
        let line = ["a", "l", "i", "u n:1.5", "e", "r"];
        assert_eq!(
            [found(&line, "line"), found(&line, "ue"), found(&line, "ne")],
            [vec![], vec![(3..5, true)], vec![]]
        );
    }

    #[test]
    fn a_phrase_spans_spaces_and_ideographs_need_none() {
        assert_eq!(found(&["t", "o", " ", "_", "b", "c e:2"], "to be"), [(0..6, false)]);
        assert_eq!(found(&["の", "走 定:2", "理", "を"], "定理"), [(1..3, false)]);
    }
}
