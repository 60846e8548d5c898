//! What the recogniser has said of a line: for each column of its picture, the characters that may be there.
//!
//! It is the output of a network trained with CTC, so a character may span several columns, and blanks lie between.

use std::ops::Range;

/// The entry for no new character.
pub const BLANK: char = '\0';
/// The entry for any character that is no part of a word, such as a space or a comma.
pub const BREAK: char = '\u{1}';
/// A cost is how much less likely a character is than the column's best, as a natural logarithm. Any that is not
/// listed costs this much.
pub const MAX_COST: f32 = 12.0;
const STEPS_PER_COST: f32 = 16.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lattice {
    columns: Vec<ColumnHeader>,
    /// The alternatives of all columns, without case and accents, each with its cost.
    entries: Vec<(char, u8)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct ColumnHeader {
    best: char,
    doubt: u8,
    entry_count: u8,
}

#[derive(Clone, Copy)]
pub struct Column<'a> {
    /// The likeliest character, as it was written.
    pub best: char,
    /// The negative logarithm of how likely that is.
    pub doubt: f32,
    entries: &'a [(char, u8)],
}

impl Column<'_> {
    pub fn cost(self, character: char) -> f32 {
        self.entries
            .iter()
            .find(|(listed, _)| *listed == character)
            .map_or(MAX_COST, |&(_, cost)| f32::from(cost) / STEPS_PER_COST)
    }
}

impl Lattice {
    /// Adds a column, which has at most 255 alternatives.
    pub fn push(&mut self, best: char, doubt: f32, alternatives: &[(char, f32)]) {
        let steps = |cost: f32| (cost * STEPS_PER_COST).round() as u8;
        self.columns.push(ColumnHeader { best, doubt: steps(doubt), entry_count: alternatives.len() as u8 });
        self.entries.extend(alternatives.iter().map(|&(character, cost)| (character, steps(cost))));
    }

    pub fn columns(&self) -> impl Iterator<Item = Column<'_>> {
        self.columns.iter().scan(&self.entries[..], |rest, header| {
            let entries = rest.split_off(..usize::from(header.entry_count))?;
            Some(Column { best: header.best, doubt: f32::from(header.doubt) / STEPS_PER_COST, entries })
        })
    }

    /// Returns the characters of the best reading, each with the columns that it spans.
    pub fn best_reading(&self) -> Vec<(char, Range<usize>)> {
        let mut end = 0;
        let runs = self.columns.chunk_by(|a, b| a.best == b.best).map(|run| {
            end += run.len();
            (run[0].best, end - run.len()..end)
        });
        runs.filter(|(character, _)| *character != BLANK).collect()
    }

    /// Returns the geometric mean of how likely the characters of the best reading are, or 0 if there are none.
    pub fn confidence(&self) -> f32 {
        let doubts =
            Vec::from_iter(self.columns().filter(|column| column.best != BLANK).map(|column| column.doubt));
        if doubts.is_empty() { 0.0 } else { (-doubts.iter().sum::<f32>() / doubts.len() as f32).exp() }
    }

    /// Writes it compactly, as a text in which each number is the character with that code.
    pub fn encode(&self) -> String {
        let mut entries = self.entries.iter();
        let mut text = String::new();
        for header in &self.columns {
            text.extend([header.best, header.doubt.into(), header.entry_count.into()]);
            text.extend(
                entries
                    .by_ref()
                    .take(header.entry_count.into())
                    .flat_map(|&(character, cost)| [character, cost.into()]),
            );
        }
        text
    }

    pub fn decode(text: &str) -> Option<Self> {
        let mut characters = text.chars();
        let number = |characters: &mut std::str::Chars| u8::try_from(characters.next()?).ok();
        let mut lattice = Self::default();
        while let Some(best) = characters.next() {
            let header =
                ColumnHeader { best, doubt: number(&mut characters)?, entry_count: number(&mut characters)? };
            for _ in 0..header.entry_count {
                lattice.entries.push((characters.next()?, number(&mut characters)?));
            }
            lattice.columns.push(header);
        }
        Some(lattice)
    }

    /// Makes a lattice from columns such as `"a"`, `"_"` for a blank, and `"c e:2"` for a `c` that may be an `e`.
    #[cfg(test)]
    pub fn of(columns: &[&str]) -> Self {
        let mut lattice = Self::default();
        for column in columns {
            let best = column.chars().next().map(|best| if best == '_' { BLANK } else { best }).unwrap();
            let mut entries = vec![(best.to_ascii_lowercase(), 0.0)];
            entries.extend((best != BLANK && !is_in_word(best)).then_some((BREAK, 0.0)));
            let others = column.split(' ').skip(1).filter_map(|other| other.split_once(':'));
            entries.extend(
                others.map(|(character, cost)| {
                    (character.parse::<char>().unwrap(), cost.parse::<f32>().unwrap())
                }),
            );
            lattice.push(best, 0.0, &entries);
        }
        lattice
    }
}

/// Returns whether a character runs on into its neighbours. Chinese and Japanese have no spaces, so a word may end anywhere.
pub fn is_in_word(character: char) -> bool {
    character.is_alphabetic() && !is_ideographic(character)
}

pub fn is_ideographic(character: char) -> bool {
    ('\u{2e80}'..='\u{9fff}').contains(&character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lattice_survives_encoding_and_a_damaged_one_is_refused() {
        let lattice = Lattice::of(&["A", "A", "_", "A e:11.5", "板"]);
        assert_eq!(lattice.best_reading(), [('A', 0..2), ('A', 3..4), ('板', 4..5)]);
        assert_eq!(Lattice::decode(&lattice.encode()), Some(lattice.clone()));
        assert_eq!(Lattice::decode(&lattice.encode()[..4]), None);
    }
}
