//! Draws items. Tiles, exported pictures and the tests' reference all come through here.

use std::ops::Range;

use glam::{DVec2, dvec2};
use skia_safe::{Canvas, IRect, Paint, Path, PathBuilder, Point};

use super::paper::paint_paper;
use super::specks::Specks;
use super::{Look, Raster, skia_color};
use crate::board::{Content, Item, Scene, Stroke};
use crate::geometry::{Rect, View};
use crate::ink::{self, Disc, InkPoint};

/// How far, in pixels, an item's paint can reach beyond its bounds.
pub const BLEED: f64 = 2.0;
/// How far, in pixels, an outline may stray from the true shape.
const TOLERANCE: f64 = 0.06;
/// Skia's edges fall on quarter pixels, and a line thinner than this would break up.
const THINNEST_OUTLINE: f64 = 0.75;
/// However thin a line gets, it shows as strongly as one this many pixels wide.
pub const FAINTEST_WIDTH: f64 = 0.1;

/// Draws a view of a scene in one go, with no tiles.
pub fn paint_scene(raster: &mut Raster, scene: &Scene, look: Look, view: View) {
    let size = raster.size();
    let canvas = raster.canvas();
    paint_paper(&canvas, look, view, IRect::from_size(size));
    let mut painter = Painter::new(&canvas, look, view);
    let area = view.visible(dvec2(size.width.into(), size.height.into())).inflated(BLEED / view.zoom);
    scene.shown_in([area]).into_iter().for_each(|item| painter.paint(item));
}

/// Paints items on a raster canvas.
pub struct Painter<'a> {
    canvas: &'a Canvas,
    look: Look,
    view: View,
    clip: Rect,
    points: Vec<InkPoint>,
    specks: Specks,
}

impl<'a> Painter<'a> {
    pub fn new(canvas: &'a Canvas, look: Look, view: View) -> Self {
        let size = canvas.base_layer_size();
        let clip = Rect::at(DVec2::ZERO, dvec2(size.width.into(), size.height.into())).inflated(BLEED);
        Self { canvas, look, view, clip, points: Vec::new(), specks: Specks::default() }
    }

    pub fn paint(&mut self, item: &Item) {
        match &item.content {
            Content::Stroke(stroke) => self.paint_stroke(item, stroke),
        }
    }

    fn paint_stroke(&mut self, item: &Item, Stroke { style, points }: &Stroke) {
        let (transform, bounds) = (self.view.compose(item.placement), self.view.rect_to_screen(item.bounds));
        let width = style.width_after(transform) * style.nib.spread_at(points.mean_pressure());
        let (color, blend) = self.look.ink(*style);
        // Judged on the board, so that every tile that holds a part of the item judges alike.
        let extent = item.bounds.size().max_element() * self.view.zoom;

        if extent < Specks::SHAPELESS {
            let length = points.length() * style.width_after(transform) / style.width;
            self.specks.smudge(bounds, width, length);
            return self.specks.composite(self.canvas, color, blend);
        }
        points.unpack_into(&mut self.points);
        let mut discs = style.discs(&self.points, transform);
        if width < THINNEST_OUTLINE && extent < Specks::LARGEST {
            self.specks.trace(bounds, &discs);
            return self.specks.composite(self.canvas, color, blend);
        }

        let mut paint = Paint::default();
        paint.set_anti_alias(true).set_color(skia_color(color)).set_blend_mode(blend);
        if width < THINNEST_OUTLINE {
            discs.iter_mut().for_each(|disc| disc.radius = disc.radius.max(0.5));
            paint.set_alpha_f(paint.alpha_f() * width.max(2.0 * FAINTEST_WIDTH) as f32);
        }
        self.canvas
            .draw_path(&outline_path(&discs, 0..discs.len(), style.nib.is_curved(), self.clip), &paint);
    }
}

/// One path for the whole stroke, so that it is no darker where it crosses itself. This is where
/// coordinates are narrowed to `f32`, after they have been made relative to the target and clipped.
pub fn outline_path(discs: &[Disc], range: Range<usize>, curved: bool, clip: Rect) -> Path {
    let (mut path, mut narrowed) = (PathBuilder::new(), Vec::new());
    ink::outline(discs, range, curved, clip, TOLERANCE, |polygon| {
        narrowed.clear();
        narrowed.extend(polygon.iter().map(|point| Point::new(point.x as f32, point.y as f32)));
        path.add_polygon(&narrowed, true);
    });
    path.detach()
}
