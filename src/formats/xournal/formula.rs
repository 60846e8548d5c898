//! Typesets Xournal++'s formulas afresh, to match their pictures.

use glam::DVec2;

use crate::formats::builder::MIN_SIZE;
use crate::formats::formula_pictures;
use crate::geometry::Rect;
use crate::media::Asset;
use crate::model::{Color, Formula};

/// Returns a formula, and its origin, with the place, size and colour of the marks in a picture that covers
/// `area`. The picture is kept only if the source needs more of LaTeX than Inkfield has.
pub fn in_place_of(tex: &str, picture: Option<Asset>, area: Rect) -> (DVec2, Formula) {
    let mut formula = Formula::new(tex);
    let area = Rect::at(area.min, area.size().max(MIN_SIZE));
    let Some(own_marks) =
        formula.typeset().ok().map(|typeset| typeset.ink_bounds()).filter(|marks| !marks.is_empty())
    else {
        return (area.min, Formula { size: area.size(), picture, ..formula });
    };
    let whole = (Rect::at(DVec2::ZERO, DVec2::ONE), Color::BLACK);
    let (fractions, color) = picture.as_ref().and_then(formula_pictures::examine).unwrap_or(whole);
    let marks = Rect::at(area.min + fractions.min * area.size(), fractions.size() * area.size());
    // The longer side is the more exact measure, but the shorter must not overflow by much.
    let fitting = (marks.size() / own_marks.size()).min_element();
    formula.font_size = (marks.size().max_element() / own_marks.size().max_element()).min(1.1 * fitting);
    formula.color = color;
    formula.measure();
    (marks.centre() - own_marks.centre() * formula.font_size, formula)
}
