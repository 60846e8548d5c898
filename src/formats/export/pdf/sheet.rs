//! Decides what goes on one page of the exported PDF, and where.

use glam::{DAffine2, DMat2, DVec2, dvec2};

use crate::formats::export::framing::{Framing, PictureSource};
use crate::formats::export::pagination::OutputPage;
use crate::formats::warnings::Warnings;
use crate::geometry::Rect;
use crate::media::Asset;
use crate::media::pdf::{PageGeometry, UNITS_PER_POINT, document};
use crate::model::Item;
use crate::recognition::handwriting::Word;

/// The longest side of a page in pixels, which is the 200 inches that PDF readers allow.
const MAX_SIDE: f64 = 19_200.0;
/// A page that is stretched by less than this has its own size. Other programs round the sizes of pages.
const SCALE_TOLERANCE: f64 = 0.005;

/// One page of the exported PDF. Its canvas is in pixels, with y downwards.
pub struct Sheet<'a> {
    pub framing: Framing,
    /// What Skia draws, from back to front.
    pub items: Vec<&'a Item>,
    /// The strokes that become annotations.
    pub ink: Vec<&'a Item>,
    /// The handwritten words, which become invisible text.
    pub words: Vec<Word>,
    /// The pages of imported PDFs, which go under everything else.
    pub originals: Vec<Original<'a>>,
    /// If the one original can itself be the exported page, this is its clockwise rotation in degrees.
    /// Otherwise the originals are drawn onto a new page.
    pub rotation_in_place: Option<i64>,
}

/// A page of an imported PDF.
pub struct Original<'a> {
    pub asset: &'a Asset,
    /// Which page of the PDF it is, from 0.
    pub index: usize,
    pub geometry: PageGeometry,
    /// Maps the page's own coordinates to the canvas.
    pub to_canvas: DAffine2,
}

impl<'a> Sheet<'a> {
    /// `zoom` is the number of pixels to a board unit.
    pub fn new(page: &OutputPage<'a>, zoom: f64, source: PictureSource, warnings: &mut Warnings) -> Self {
        let mut scale_notes = Vec::new();
        let view = Framing::of(page.area, zoom, MAX_SIDE, &mut scale_notes).view;
        let framing = Framing { view, size: (page.area.size() * view.zoom).max(DVec2::ONE) };

        let shown = page.items.iter().map(|item| &***item);
        let shown = shown.filter(|item| source.scene.is_visible(item) && !framing.is_bounded_by(item));
        // An ink annotation has no fill, and other programs would lose the dashes when they edit it.
        let is_annotation = |item: &&Item| {
            source.options.ink_annotations && item.stroke().is_some_and(|stroke| stroke.decoration.is_none())
        };
        let (ink, items): (Vec<_>, Vec<_>) = shown.partition(is_annotation);

        let originals: Vec<_> = items.iter().filter_map(|item| Original::of(item, framing)).collect();
        let shows_pdf = |item: &&&Item| item.page().is_some_and(|page| page.pdf().is_some());
        if items.iter().filter(shows_pdf).count() > originals.len() {
            warnings.add("left a page blank, because its PDF cannot be read");
        }
        let rotation_in_place = match &originals[..] {
            [only] => only.rotation(view.zoom),
            _ => None,
        };
        if rotation_in_place.is_none() {
            for note in scale_notes {
                warnings.add(note);
            }
        }
        let words =
            source.words.iter().filter(|word| page.area.contains(word.bounds.centre())).cloned().collect();
        Self { framing, items, ink, words, originals, rotation_in_place }
    }

    pub fn canvas(&self) -> Rect {
        Rect::at(DVec2::ZERO, self.framing.size)
    }

    /// Returns whether Skia has more to draw than the originals, which it skips.
    pub fn has_marks(&self) -> bool {
        self.items.len() > self.originals.len() || !self.words.is_empty()
    }

    /// Returns whether an original fills the canvas exactly, as far as a pixel can tell.
    pub fn coincides_with(&self, original: &Original) -> bool {
        let own = original.geometry.crop_box().transformed(original.to_canvas);
        own.min.abs_diff_eq(DVec2::ZERO, 0.5) && own.max.abs_diff_eq(self.framing.size, 0.5)
    }
}

impl<'a> Original<'a> {
    fn of(item: &'a Item, framing: Framing) -> Option<Self> {
        let page = item.page()?;
        let asset = page.pdf()?;
        let geometry = PageGeometry::of(document(asset).ok()?.pages().get(page.asset_page)?);
        let to_canvas =
            framing.view.compose(item.placement) * DAffine2::from_scale(page.size) * geometry.to_unit_square;
        Some(Self { asset, index: page.asset_page, geometry, to_canvas })
    }

    /// Returns the rotation with which a PDF reader would show the page as the board does, if there is one.
    fn rotation(&self, zoom: f64) -> Option<i64> {
        let rotations = [
            (0, DMat2::from_cols(dvec2(1.0, 0.0), dvec2(0.0, -1.0))),
            (90, DMat2::from_cols(dvec2(0.0, 1.0), dvec2(1.0, 0.0))),
            (180, DMat2::from_cols(dvec2(-1.0, 0.0), dvec2(0.0, 1.0))),
            (270, DMat2::from_cols(dvec2(0.0, -1.0), dvec2(-1.0, 0.0))),
        ];
        // Xournal++ and earlier versions of Inkfield size a page without its `UserUnit`.
        [self.geometry.user_unit, 1.0].into_iter().find_map(|unit| {
            let unscaled = self.to_canvas.matrix2 / (zoom * unit * UNITS_PER_POINT);
            let found = rotations.iter().find(|(_, matrix)| matrix.abs_diff_eq(unscaled, SCALE_TOLERANCE));
            found.map(|(degrees, _)| *degrees)
        })
    }
}
