//! Fast drawing of strokes that are too small for their outline to matter.
//!
//! A zoomed-out window can hold a million of them. Accumulating each one's coverage directly is many times
//! faster than filling its outline, and gives the right darkness where an outline would round to nothing.

use glam::{DVec2, IVec2, Vec2, Vec4, vec4};
use skia_safe::{BlendMode, Canvas};

use super::surface::MIN_VISIBLE_WIDTH;
use crate::geometry::Rect;
use crate::ink::Disc;
use crate::model::Color;

/// The minimum total coverage of a stroke, in pixels, so that it fades but never vanishes.
const MIN_INK: f64 = 0.25;

/// One small stroke's coverage of the pixels around it.
#[derive(Default)]
pub struct SubpixelStrokes {
    corner: IVec2,
    width: usize,
    coverage: Vec<f32>,
}

impl SubpixelStrokes {
    /// A stroke that is smaller than this many pixels is drawn from its bounds alone.
    pub const MIN_PATH_SIZE: f64 = 2.0;
    /// A stroke that is larger than this many pixels is drawn from its outline.
    pub const MAX_SIZE: f64 = 40.0;

    /// Spreads a stroke's ink evenly over its bounds, without looking at its points.
    pub fn cover_bounds(&mut self, bounds: Rect, width: f64, length: f64) {
        let area = bounds.union(Rect::around(bounds.centre(), 0.5));
        self.reset(area, 0.0);
        let ink = (length + width * 0.8) * width;
        let density = (ink.max(MIN_INK) / area.area()).min(1.0);
        for (index, coverage) in self.coverage.iter_mut().enumerate() {
            let pixel = self.corner + IVec2::new((index % self.width) as i32, (index / self.width) as i32);
            *coverage = (Rect::at(pixel.as_dvec2(), DVec2::ONE).intersection(area).area() * density) as f32;
        }
    }

    /// Accumulates a thin stroke's coverage along its path.
    pub fn cover_path(&mut self, bounds: Rect, discs: &[Disc]) {
        self.reset(bounds, 1.0);
        let first_centre = self.corner.as_dvec2() + 0.5;
        for pair in discs.windows(2) {
            let [from, to] = [pair[0], pair[1]].map(|disc| (disc.centre - first_centre).as_vec2());
            let length = from.distance(to).min(2.0 * Self::MAX_SIZE as f32);
            let samples = (length * 2.0) as u32 + 1;
            let ink =
                length * (pair[0].radius + pair[1].radius).max(MIN_VISIBLE_WIDTH) as f32 / samples as f32;
            let stride = (to - from) / samples as f32;
            for sample in 0..samples {
                self.splat(from + stride * (sample as f32 + 0.5), ink);
            }
        }
    }

    /// Blends the coverage into a raster canvas, as Skia would blend a mask.
    pub fn composite(&self, canvas: &Canvas, color: Color, blend: BlendMode) {
        let Some(target) = canvas.access_top_layer_pixels() else { return };
        let columns = target.info.width() as usize;
        let rows = target.info.height() as usize;
        let pixels = target.pixels.as_chunks_mut::<4>().0;
        let [red, green, blue, opacity] = color.0.map(|channel| f32::from(channel) / 255.0);
        let ink = vec4(blue, green, red, 1.0);
        for (y, row) in (self.corner.y..).zip(self.coverage.chunks_exact(self.width)) {
            for (x, &coverage) in (self.corner.x..).zip(row) {
                // A negative coordinate wraps to a huge one, so it is rejected too.
                if coverage == 0.0 || x as usize >= columns || y as usize >= rows {
                    continue;
                }
                let pixel = &mut pixels[y as usize * columns + x as usize];
                let under = Vec4::from(pixel.map(f32::from));
                let inked = match blend {
                    BlendMode::Multiply => ink * (under + (255.0 - under.w)),
                    BlendMode::Screen => under + ink * (255.0 - under),
                    _ => ink * 255.0,
                };
                *pixel = to_bytes(under + (inked - under) * (coverage.min(1.0) * opacity));
            }
        }
    }

    fn reset(&mut self, bounds: Rect, margin: f64) {
        self.corner = (bounds.min - margin).floor().as_ivec2();
        let size = ((bounds.max + margin).ceil().as_ivec2() - self.corner).max(IVec2::ONE);
        self.width = size.x as usize;
        self.coverage.clear();
        self.coverage.resize(self.width * size.y as usize, 0.0);
    }

    /// Distributes `ink` bilinearly among the four pixels around `at`, which is relative to the first
    /// pixel's centre.
    fn splat(&mut self, at: Vec2, ink: f32) {
        let (column, row) = (at.x as u16, at.y as u16);
        let fraction = at - Vec2::new(column.into(), row.into());
        let first = usize::from(row) * self.width + usize::from(column);
        if let Some([top_left, top_right, .., bottom_left, bottom_right]) =
            self.coverage.get_mut(first..first + self.width + 2)
        {
            *top_left += ink * (1.0 - fraction.x) * (1.0 - fraction.y);
            *top_right += ink * fraction.x * (1.0 - fraction.y);
            *bottom_left += ink * (1.0 - fraction.x) * fraction.y;
            *bottom_right += ink * fraction.x * fraction.y;
        }
    }
}

/// Rounds channels from 0 to 255. Adding 2²³ leaves the rounded number in a float's lowest bits, which is
/// several times quicker than a cast that must handle every value.
fn to_bytes(channels: Vec4) -> [u8; 4] {
    (channels + (1 << 23) as f32).to_array().map(|channel| channel.to_bits() as u8)
}
