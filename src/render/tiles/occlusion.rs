//! Finds the strokes that are hidden behind others, which a tile need not paint.

use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::size::STORED_TILE_SIZE;
use crate::geometry::{Rect, View};
use crate::ink::{self, Nib};
use crate::model::{Background, Item, Stroke};
use crate::render::{Appearance, Painter, Raster};

/// Opacity is tracked in square blocks of this many pixels, so that a row of them fits in a `u128`.
const BLOCK_SIZE: usize = 3;
const BLOCKS: usize = (STORED_TILE_SIZE as usize).div_ceil(BLOCK_SIZE);
/// The blocks are brought up to date after this many strokes.
const BATCH: usize = 16;
/// This many copies of a stroke have made even its faintest edge as dark as it will get.
const MAX_COPIES: usize = 512;

/// The blocks of a tile through which something can still be seen, with a bit for each.
struct Gaps([u128; BLOCKS]);

impl Gaps {
    fn is_covered(&self, pixels: Rect) -> bool {
        let pixels = pixels
            .inflated(1.0)
            .intersection(Rect::at(DVec2::ZERO, DVec2::splat(f64::from(STORED_TILE_SIZE) - 1.0)));
        if pixels.is_empty() {
            return true;
        }
        let [first, last] =
            [pixels.min, pixels.max].map(|corner| corner.as_ivec2() / IVec2::splat(BLOCK_SIZE as i32));
        let columns = (2 << last.x) - (1 << first.x);
        self.0[first.y as usize..=last.y as usize].iter().all(|row| row & columns == 0)
    }

    fn update(&mut self, raster: &Raster) {
        let side = STORED_TILE_SIZE as usize;
        let pixels_of = |block: usize| block * BLOCK_SIZE..side.min((block + 1) * BLOCK_SIZE);
        for (row, gaps) in self.0.iter_mut().enumerate() {
            for column in 0..BLOCKS {
                let is_opaque =
                    |y| pixels_of(column).all(|x| raster.bytes[(y * side + x) * 4 + 3] == u8::MAX);
                if *gaps >> column & 1 == 1 && pixels_of(row).all(is_opaque) {
                    *gaps &= !(1 << column);
                }
            }
        }
    }
}

/// Removes from `items`, which are back to front, those that cannot be seen in a tile with this view. It
/// paints each of the rest once, so it pays only if most are hidden.
pub fn remove_hidden(items: &mut Vec<&Arc<Item>>, view: View, is_cancelled: impl Fn() -> bool) {
    let mut raster = Raster::color((STORED_TILE_SIZE, STORED_TILE_SIZE));
    let mut gaps = Gaps([(1 << BLOCKS) - 1; BLOCKS]);
    let mut visible: Vec<&Arc<Item>> = Vec::new();
    let mut copies = 0;
    while let Some(item) = items.pop().filter(|_| gaps.0 != [0; BLOCKS] && !is_cancelled()) {
        let Some(stroke) = plain_ink(item) else {
            visible.push(item);
            continue;
        };
        let is_copy = visible
            .last()
            .is_some_and(|last| last.placement == item.placement && last.content == item.content);
        copies = if is_copy { copies + 1 } else { 0 };
        if copies >= MAX_COPIES || is_hidden(item, stroke, view, &gaps) {
            continue;
        }
        Painter::new(&raster.canvas(), Appearance::PRINT, view).paint(item, &Background::default());
        visible.push(item);
        if visible.len().is_multiple_of(BATCH) {
            gaps.update(&raster);
        }
    }
    visible.reverse();
    *items = visible;
}

/// Returns the item's stroke if that paints only its own line, and hides what is under it.
fn plain_ink(item: &Item) -> Option<&Stroke> {
    item.stroke().filter(|stroke| stroke.decoration.is_none() && stroke.style.nib != Nib::Highlighter)
}

fn is_hidden(item: &Item, stroke: &Stroke, view: View, gaps: &Gaps) -> bool {
    let is_covered = |pixels| gaps.is_covered(pixels);
    is_covered(view.rect_to_screen(item.bounds))
        || ink::is_enclosed(&item.geometry().discs(view), stroke.style.nib.is_curved(), 4.0, &is_covered)
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;
    use crate::model::testing::scribble;
    use crate::model::{Color, Id, StyleProperty};

    fn painted(items: &[&Arc<Item>]) -> Raster {
        let mut raster = Raster::color((STORED_TILE_SIZE, STORED_TILE_SIZE));
        for item in items {
            Painter::new(&raster.canvas(), Appearance::PRINT, View::default())
                .paint(item, &Background::default());
        }
        raster
    }

    fn assert_culls_to_the_same_picture(pile: Vec<Arc<Item>>) {
        let all: Vec<_> = pile.iter().collect();
        let mut visible = all.clone();
        remove_hidden(&mut visible, View::default(), || false);
        assert!(visible.len() < all.len() * 2 / 3, "{} are left", visible.len());
        let difference =
            painted(&all).bytes.into_iter().zip(painted(&visible).bytes).map(|(a, b)| a.abs_diff(b)).max();
        assert!(difference <= Some(3), "{difference:?}");
    }

    #[test]
    fn leaving_out_the_hidden_strokes_of_a_pile_of_all_kinds_changes_nothing() {
        let mut random = fastrand::Rng::with_seed(1);
        let stroke = |_| {
            let origin = dvec2(random.f64(), random.f64()) * 160.0;
            let color = StyleProperty::Color(Color::rgb(random.u32(..1 << 24)));
            let item =
                scribble(&mut random, origin, 30.0, 8).restyled(StyleProperty::Width(9.0)).restyled(color);
            Arc::new(item)
        };
        assert_culls_to_the_same_picture((0..3000).map(stroke).collect());
    }

    #[test]
    fn leaving_out_most_copies_of_one_stroke_changes_nothing() {
        let stroke = scribble(&mut fastrand::Rng::with_seed(2), dvec2(100.0, 100.0), 60.0, 8)
            .restyled(StyleProperty::Nib(Nib::Pen));
        assert_culls_to_the_same_picture(
            (0..1500).map(|id| Arc::new(Item { id: Id(id), ..stroke.clone() })).collect(),
        );
    }
}
