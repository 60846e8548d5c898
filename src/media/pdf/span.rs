//! The place of some text within one line of a PDF.

use glam::{DAffine2, DVec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextSpan {
    /// The two ends of its baseline.
    pub start: DVec2,
    pub end: DVec2,
    /// The offset of one em, from the baseline towards the next line.
    pub down: DVec2,
}

impl TextSpan {
    /// How far a line of text reaches above and below its baseline, in ems.
    pub const ASCENT: f64 = 0.85;
    pub const DESCENT: f64 = 0.2;

    /// Returns the ends of the line that runs `ems` below its baseline.
    pub fn line_at(self, ems: f64) -> [DVec2; 2] {
        [self.start, self.end].map(|end| end + self.down * ems)
    }

    /// Returns its corners, clockwise from the top left of the text.
    pub fn corners(self) -> [DVec2; 4] {
        let [top_left, top_right] = self.line_at(-Self::ASCENT);
        let [bottom_left, bottom_right] = self.line_at(Self::DESCENT);
        [top_left, top_right, bottom_right, bottom_left]
    }

    pub fn font_size(self) -> f64 {
        self.down.length()
    }

    pub fn transformed(self, transform: DAffine2) -> Self {
        Self {
            start: transform.transform_point2(self.start),
            end: transform.transform_point2(self.end),
            down: transform.transform_vector2(self.down),
        }
    }
}
