//! Strokes too small for their outline to matter.
//!
//! Zoomed out, a window can hold a million of them. Spreading each one's ink over the pixels that it
//! crosses is many times quicker than filling its outline, and keeps its darkness right where an
//! outline would round to nothing.

use glam::{DVec2, IVec2, Vec2};
use skia_safe::{BlendMode, Canvas};

use super::surface::FAINTEST_WIDTH;
use crate::geometry::Rect;
use crate::ink::Disc;
use crate::model::Color;

/// The least ink, in whole pixels' worth, that any stroke leaves. It fades but does not vanish.
const MIN_INK: f64 = 0.25;

/// One small stroke's coverage of the pixels around it.
#[derive(Default)]
pub struct SubpixelStrokes {
    corner: IVec2,
    width: usize,
    coverage: Vec<f32>,
}

impl SubpixelStrokes {
    /// Sizes in pixels. Below the first a stroke has no shape; above the second it is not a speck.
    pub const SHAPELESS: f64 = 2.0;
    pub const LARGEST: f64 = 40.0;

    /// Spreads a stroke's ink evenly over its bounds, without looking at its points.
    pub fn smudge(&mut self, bounds: Rect, width: f64, length: f64) {
        let area = bounds.union(Rect::around(bounds.centre(), 0.5));
        self.cover(area, 0.0);
        let ink = (length + width * 0.8) * width;
        let density = (ink.max(MIN_INK) / area.area()).min(1.0);
        for (index, coverage) in self.coverage.iter_mut().enumerate() {
            let pixel = self.corner + IVec2::new((index % self.width) as i32, (index / self.width) as i32);
            *coverage = (Rect::at(pixel.as_dvec2(), DVec2::ONE).intersection(area).area() * density) as f32;
        }
    }

    /// Lays a thin stroke's ink along its path.
    pub fn trace(&mut self, bounds: Rect, discs: &[Disc]) {
        self.cover(bounds, 1.0);
        let first_centre = self.corner.as_dvec2() + 0.5;
        for pair in discs.windows(2) {
            let [from, to] = [pair[0], pair[1]].map(|disc| (disc.centre - first_centre).as_vec2());
            let length = from.distance(to).min(2.0 * Self::LARGEST as f32);
            let drops = (length * 2.0) as u32 + 1;
            let ink = length * (pair[0].radius + pair[1].radius).max(FAINTEST_WIDTH) as f32 / drops as f32;
            let stride = (to - from) / drops as f32;
            (0..drops).for_each(|drop| self.drop_ink(from + stride * (drop as f32 + 0.5), ink));
        }
    }

    /// Blends the coverage into a raster canvas, as Skia would blend a mask.
    pub fn composite(&self, canvas: &Canvas, color: Color, blend: BlendMode) {
        let Some(target) = canvas.access_top_layer_pixels() else { return };
        let (columns, rows) = (target.info.width() as usize, target.info.height() as usize);
        let pixels = target.pixels.as_chunks_mut::<4>().0;
        let [red, green, blue, opacity] = color.0.map(|channel| f32::from(channel) / 255.0);
        let source = [blue, green, red, 1.0];
        for (y, row) in (self.corner.y..).zip(self.coverage.chunks_exact(self.width)) {
            for (x, &coverage) in (self.corner.x..).zip(row) {
                // A negative place wraps round to a huge one, and so is outside too.
                if coverage == 0.0 || x as usize >= columns || y as usize >= rows {
                    continue;
                }
                let (pixel, alpha) =
                    (&mut pixels[y as usize * columns + x as usize], coverage.min(1.0) * opacity);
                let bare = 255.0 - f32::from(pixel[3]);
                *pixel = std::array::from_fn(|channel| {
                    let (under, ink) = (f32::from(pixel[channel]), source[channel]);
                    let inked = match blend {
                        BlendMode::Multiply => ink * (under + bare),
                        BlendMode::Screen => under + ink * (255.0 - under),
                        _ => ink * 255.0,
                    };
                    (under + (inked - under) * alpha + 0.5) as u8
                });
            }
        }
    }

    fn cover(&mut self, bounds: Rect, margin: f64) {
        self.corner = (bounds.min - margin).floor().as_ivec2();
        let size = ((bounds.max + margin).ceil().as_ivec2() - self.corner).max(IVec2::ONE);
        self.width = size.x as usize;
        self.coverage.clear();
        self.coverage.resize(self.width * size.y as usize, 0.0);
    }

    /// Shares `ink` among the four pixels round `at`, which counts from the first pixel's centre.
    fn drop_ink(&mut self, at: Vec2, ink: f32) {
        let (column, row) = (at.x as u16, at.y as u16);
        let share = at - Vec2::new(column.into(), row.into());
        let first = usize::from(row) * self.width + usize::from(column);
        if let Some([top_left, top_right, .., bottom_left, bottom_right]) =
            self.coverage.get_mut(first..first + self.width + 2)
        {
            *top_left += ink * (1.0 - share.x) * (1.0 - share.y);
            *top_right += ink * share.x * (1.0 - share.y);
            *bottom_left += ink * (1.0 - share.x) * share.y;
            *bottom_right += ink * share.x * share.y;
        }
    }
}
