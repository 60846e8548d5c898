//! A line of handwriting that has been read, and where on the board each part of its reading is.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::lattice::Lattice;
use super::picture::COLUMN_WIDTH;
use super::spotting::Spot;
use crate::geometry::Rect;
use crate::model::Id;

/// A line that the recogniser is less sure of than this is probably a drawing.
const MIN_CONFIDENCE: f32 = 0.6;
/// A character is reported at about its middle, and its ink reaches this many pixels to either side.
const CHARACTER_REACH: f32 = 10.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InkLine {
    /// This stands for the line's picture and the model together, and names the lattice in the cache.
    pub key: Id,
    pub strokes: Vec<PlacedStroke>,
    /// The height of its tall letters.
    pub size: f64,
    #[serde(skip)]
    pub lattice: Lattice,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlacedStroke {
    pub id: Id,
    pub bounds: Rect,
    /// Where it is across the line's picture.
    pub span: Range<f32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub text: String,
    pub bounds: Rect,
}

/// A place where a search has found its words.
#[derive(Clone, Debug, PartialEq)]
pub struct InkMatch {
    /// The line's best reading, with the words that were searched for in the place of what it had for them.
    pub text: String,
    pub bounds: Rect,
    /// It is 0 if the best reading has the words, and rises to 1 for the least likely match.
    pub doubt: f32,
}

impl InkLine {
    pub fn bounds(&self) -> Rect {
        self.strokes.iter().map(|stroke| stroke.bounds).collect()
    }

    /// Returns the words of the best reading, of which there are none if the line is more likely a drawing.
    pub fn words(&self) -> Vec<Word> {
        if self.lattice.confidence() < MIN_CONFIDENCE {
            return Vec::new();
        }
        let word = |characters: &[(char, Range<usize>)]| {
            let columns = characters.first()?.1.start..characters.last()?.1.end;
            Some(Word {
                text: characters.iter().map(|(character, _)| character).collect(),
                bounds: self.bounds_of(&columns),
            })
        };
        self.lattice.best_reading().split(|(character, _)| *character == ' ').filter_map(word).collect()
    }

    /// Describes the places where some words were spotted as one match.
    pub fn match_of(&self, spots: &[(&str, Spot)]) -> InkMatch {
        let mut reading = Vec::from_iter(
            self.lattice
                .best_reading()
                .into_iter()
                .map(|(character, columns)| (character.to_string(), columns)),
        );
        for (word, Spot { columns, .. }) in spots.iter().filter(|(_, spot)| spot.doubt > 0.0) {
            reading.retain(|(_, own)| own.end <= columns.start || columns.end <= own.start);
            reading.insert(
                reading.partition_point(|(_, own)| own.start < columns.start),
                (word.to_string(), columns.clone()),
            );
        }
        InkMatch {
            text: String::from_iter(reading.into_iter().map(|(text, _)| text)).trim().into(),
            bounds: spots.iter().map(|(_, spot)| self.bounds_of(&spot.columns)).collect(),
            doubt: spots.iter().map(|(_, spot)| spot.doubt).fold(0.0, f32::max),
        }
    }

    /// Returns the box round the ink in some columns. A joined-up stroke that runs well past them counts only in part.
    fn bounds_of(&self, columns: &Range<usize>) -> Rect {
        let [left, right] = [columns.start, columns.end].map(|column| (column * COLUMN_WIDTH) as f32);
        let part = |PlacedStroke { bounds, span, .. }: &PlacedStroke| {
            let middle = span.start.midpoint(span.end);
            let is_within = (left - CHARACTER_REACH..right + CHARACTER_REACH).contains(&middle)
                || (span.start < right && left < span.end);
            let fraction = |pixel: f32| {
                f64::from(((pixel - span.start) / (span.end - span.start).max(1.0)).clamp(0.0, 1.0))
            };
            let x = |pixel| bounds.min.x + bounds.size().x * fraction(pixel);
            is_within.then(|| Rect {
                min: bounds.min.with_x(x(left - 2.0 * CHARACTER_REACH)),
                max: bounds.max.with_x(x(right + 2.0 * CHARACTER_REACH)),
            })
        };
        Some(self.strokes.iter().filter_map(part).collect::<Rect>())
            .filter(|bounds| !bounds.is_empty())
            .unwrap_or_else(|| self.bounds())
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::super::spot;
    use super::*;

    #[test]
    fn a_match_covers_its_own_word_and_reads_as_what_was_searched_for() {
        let stroke = |index: u8| {
            let left = f32::from(index) * 64.0;
            PlacedStroke {
                id: Id(index.into()),
                bounds: Rect::at(dvec2(f64::from(index) * 100.0, 0.0), dvec2(50.0, 20.0)),
                span: left..left + 32.0,
            }
        };
        let lattice = Lattice::of(&["T", "h", "i", "s", "_", " ", "_", "_", "l", "i", "u n:1", "e"]);
        let line = InkLine { key: Id(0), strokes: vec![stroke(0), stroke(1)], size: 20.0, lattice };
        let found = line.match_of(&[("line", spot(&line.lattice, "line").remove(0))]);
        assert_eq!((&*found.text, found.bounds), ("This line", line.strokes[1].bounds));
        assert_eq!(line.words()[0], Word { text: "This".into(), bounds: line.strokes[0].bounds });
    }
}
