//! Draws items. Tiles, exported pictures and the tests' reference all come through here.

use std::ops::Range;

use glam::{DAffine2, DVec2, dvec2};
use skia_safe::{
    AutoCanvasRestore, Canvas, ClipOp, IRect, Matrix, Paint, PaintCap, PaintJoin, PaintStyle, Path,
    PathBuilder, Point,
};

use super::paper::paint_paper;
use super::specks::Specks;
use super::{Look, Raster, skia_color};
use crate::board::{Beneath, Content, Item, Scene, Stroke, Trim};
use crate::geometry::{Polyline, Rect, View, polyline};
use crate::ink::{self, Disc, InkPoint};

/// How far, in pixels, an item's paint can reach beyond its bounds.
pub const BLEED: f64 = 2.0;
/// How far, in pixels, an outline may stray from the true shape.
const TOLERANCE: f64 = 0.06;
/// Skia's edges fall on quarter pixels, and a line thinner than this would break up.
const THINNEST_OUTLINE: f64 = 0.75;
/// Within this many pixels of the canvas, `f32` is exact enough.
const FAR: f64 = 8000.0;
/// However thin a line gets, it shows as strongly as one this many pixels wide.
pub const FAINTEST_WIDTH: f64 = 0.1;

/// Draws a view of a scene in one go, with no tiles.
pub fn paint_scene(raster: &mut Raster, scene: &Scene, look: Look, view: View) {
    let (size, look) = (raster.size(), look.on(scene.layers().paper()));
    let canvas = raster.canvas();
    paint_paper(&canvas, look, view, IRect::from_size(size));
    Painter::new(&canvas, look, view).paint_all(scene);
}

/// What a canvas makes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Pixels,
    /// Skia would spoil text, SVG images and PDF pages, so they are left to the caller.
    Svg,
    /// Pages printed with a PDF are left to the caller.
    Pdf,
}

pub struct Painter<'a> {
    pub(super) canvas: &'a Canvas,
    pub(super) target: Target,
    pub(super) view: View,
    pub(super) clip: Rect,
    look: Look,
    points: Vec<InkPoint>,
    specks: Specks,
}

impl<'a> Painter<'a> {
    /// For a raster canvas.
    pub fn new(canvas: &'a Canvas, look: Look, view: View) -> Self {
        let size = canvas.base_layer_size();
        Self::onto(canvas, Target::Pixels, dvec2(size.width.into(), size.height.into()), look, view)
    }

    pub fn onto(canvas: &'a Canvas, target: Target, size: DVec2, look: Look, view: View) -> Self {
        let clip = Rect::at(DVec2::ZERO, size).inflated(BLEED);
        Self { canvas, target, look, view, clip, points: Vec::new(), specks: Specks::default() }
    }

    pub fn paint_all(&mut self, scene: &Scene) {
        for item in scene.shown_in([self.view.rect_to_board(self.clip)]) {
            self.paint(item, &scene.beneath(item));
        }
    }

    /// An item that runs from light paper onto dark is painted for each in turn, so that all of it shows.
    pub fn paint(&mut self, item: &Item, Beneath { whole, parts }: &Beneath) {
        let look = self.look.on(*whole);
        let mut unlike = parts
            .iter()
            .filter(|(color, _)| look.on(Some(*color)).paper_is_dark() != look.paper_is_dark())
            .peekable();
        let Some(&&(other, _)) = unlike.peek() else { return self.paint_in(item, look) };
        let mut patches = PathBuilder::new();
        for (_, corners) in unlike {
            let mut outline = corners.map(|corner| self.view.to_screen(corner)).to_vec();
            ink::cut_back(&mut outline, self.clip.inflated(FAR));
            patches.add_polygon(&narrowed(&outline), true);
        }
        let (canvas, patches) = (self.canvas, patches.detach());
        for (side, look) in [(ClipOp::Difference, look), (ClipOp::Intersect, look.on(Some(other)))] {
            let _restore = AutoCanvasRestore::guard(canvas, true);
            canvas.clip_path(&patches, side, false);
            self.paint_in(item, look);
        }
    }

    /// In one look throughout.
    pub fn paint_in(&mut self, item: &Item, look: Look) {
        match &item.content {
            Content::Stroke(stroke) => self.paint_stroke(item, stroke, look),
            Content::Figure(figure) => self.paint_figure(item, figure, look),
        }
    }

    /// In pixels of the canvas.
    pub(super) fn tolerance(&self) -> f64 {
        if self.target == Target::Pixels { TOLERANCE } else { TOLERANCE / 3.0 }
    }

    fn paint_stroke(&mut self, item: &Item, Stroke { style, points, trim }: &Stroke, look: Look) {
        let (transform, bounds) = (self.view.compose(item.placement), self.view.rect_to_screen(item.bounds));
        let width = style.width_after(transform) * style.nib.spread_at(points.mean_pressure());
        let (color, blend) = look.ink(*style);
        // Judged on the board, so that every tile that holds a part of the item judges alike.
        let extent = item.bounds.size().max_element() * self.view.zoom;

        let on_pixels = self.target == Target::Pixels;
        if on_pixels && extent < Specks::SHAPELESS {
            let length = points.length() * style.width_after(transform) / style.width;
            self.specks.smudge(bounds, width, length);
            return self.specks.composite(self.canvas, color, blend);
        }
        points.unpack_into(&mut self.points);
        let mut discs = style.discs(&self.points, transform);
        let mut paint = Paint::default();
        paint.set_anti_alias(true).set_blend_mode(blend);
        if let Some(Trim { fill, dashes }) = trim.as_deref() {
            let line: Vec<DVec2> = discs.iter().map(|disc| disc.centre).collect();
            if let Some(fill) = fill {
                self.fill(&line, paint.set_color(skia_color(look.adapt(*fill))));
            }
            if !dashes.is_empty() {
                let pattern: Vec<f64> =
                    dashes.iter().map(|dash| dash * item.scale() * self.view.zoom).collect();
                return self.trace(
                    &polyline::dashed(&line, &pattern),
                    width,
                    paint.set_color(skia_color(color)),
                );
            }
        }
        if on_pixels && width < THINNEST_OUTLINE && extent < Specks::LARGEST {
            self.specks.trace(bounds, &discs);
            return self.specks.composite(self.canvas, color, blend);
        }

        paint.set_color(skia_color(color));
        if on_pixels && width < THINNEST_OUTLINE {
            discs.iter_mut().for_each(|disc| disc.radius = disc.radius.max(0.5));
            paint.set_alpha_f(paint.alpha_f() * width.max(2.0 * FAINTEST_WIDTH) as f32);
        }
        self.canvas
            .draw_path(&outline_path(&discs, 0..discs.len(), style.nib.is_curved(), self.clip), &paint);
    }

    /// Draws lines that are in the canvas's pixels, with round ends.
    pub(super) fn trace(&self, lines: &[Polyline], width: f64, paint: &Paint) {
        let (mut paint, mut path) = (paint.clone(), PathBuilder::new());
        let seen = lines
            .iter()
            .map(|line| (line, Rect::enclosing(line.iter().copied()).inflated(width)))
            .filter(|(_, bounds)| bounds.intersects(self.clip));
        if width < FAR && seen.clone().all(|(_, bounds)| self.clip.inflated(FAR).encloses(bounds)) {
            seen.for_each(|(line, _)| {
                path.add_polygon(&narrowed(line), false);
            });
            let least = if self.target == Target::Pixels { 2.0 * FAINTEST_WIDTH } else { 0.0 };
            paint
                .set_style(PaintStyle::Stroke)
                .set_stroke_width(width.max(least) as f32)
                .set_stroke_cap(PaintCap::Round)
                .set_stroke_join(PaintJoin::Round);
        } else {
            for (line, _) in seen {
                let discs: Vec<Disc> =
                    line.iter().map(|&centre| Disc { centre, radius: width.max(1.0) / 2.0 }).collect();
                ink::outline(&discs, 0..discs.len(), false, self.clip, TOLERANCE, |polygon| {
                    path.add_polygon(&narrowed(polygon), true);
                });
            }
        }
        self.canvas.draw_path(&path.detach(), &paint);
    }

    /// Fills a polygon that is in the canvas's pixels.
    pub(super) fn fill(&self, polygon: &[DVec2], paint: &Paint) {
        let mut polygon = polygon.to_vec();
        ink::cut_back(&mut polygon, self.clip.inflated(FAR));
        self.canvas.draw_path(&PathBuilder::new().add_polygon(&narrowed(&polygon), true).detach(), paint);
    }
}

/// One path for the whole stroke, so that it is no darker where it crosses itself.
pub fn outline_path(discs: &[Disc], range: Range<usize>, curved: bool, clip: Rect) -> Path {
    let mut path = PathBuilder::new();
    ink::outline(discs, range, curved, clip, TOLERANCE, |polygon| {
        path.add_polygon(&narrowed(polygon), true);
    });
    path.detach()
}

/// Coordinates become `f32` only here, once they are relative to the target and clipped.
pub fn narrowed(points: &[DVec2]) -> Vec<Point> {
    points.iter().map(|point| Point::new(point.x as f32, point.y as f32)).collect()
}

pub fn skia_matrix(transform: DAffine2) -> Matrix {
    Matrix::from_affine(&transform.to_cols_array().map(|value| value as f32))
}

/// Roughly the work of drawing an item, counted in a stroke's points. What may have to be decoded
/// costs more than any frame has.
pub fn cost_of(item: &Item) -> usize {
    match &item.content {
        Content::Stroke(stroke) => stroke.points.count(),
        Content::Figure(figure) if figure.asset().is_some() => 1 << 30,
        Content::Figure(figure) => 100 + 4 * figure.text().len() + figure.vertices().len(),
    }
}
