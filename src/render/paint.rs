//! Draws items. Tiles, exported pictures and the tests' reference all come through here.

use glam::{DVec2, dvec2};
use skia_safe::{AutoCanvasRestore, Canvas, ClipOp, IRect, Paint, PathBuilder};

use super::figure::paint_figure;
use super::paper::paint_paper;
use super::subpixel::SubpixelStrokes;
use super::surface::{FAINTEST_WIDTH, FAR, Surface, Target, narrowed, outline_path};
use super::{Appearance, Raster, skia_color};
use crate::geometry::{Rect, View, polyline};
use crate::ink::{self, InkPoint};
use crate::model::{Background, Content, Decoration, Item, Scene, Stroke};

/// How far, in pixels, an item's paint can reach beyond its bounds.
pub const BLEED: f64 = 2.0;
/// Skia's edges fall on quarter pixels, and a line thinner than this would break up.
const THINNEST_OUTLINE: f64 = 0.75;

/// Draws a view of a scene in one go, with no tiles.
pub fn paint_scene(raster: &mut Raster, scene: &Scene, look: Appearance, view: View) {
    let (size, look) = (raster.size(), look.on(scene.layers().paper()));
    let canvas = raster.canvas();
    paint_paper(&canvas, look, view, IRect::from_size(size));
    Painter::new(&canvas, look, view).paint_all(scene);
}

pub struct Painter<'a> {
    surface: Surface<'a>,
    look: Appearance,
    points: Vec<InkPoint>,
    subpixel: SubpixelStrokes,
}

impl<'a> Painter<'a> {
    /// For a raster canvas.
    pub fn new(canvas: &'a Canvas, look: Appearance, view: View) -> Self {
        let size = canvas.base_layer_size();
        Self::onto(canvas, Target::Pixels, dvec2(size.width.into(), size.height.into()), look, view)
    }

    pub fn onto(canvas: &'a Canvas, target: Target, size: DVec2, look: Appearance, view: View) -> Self {
        let clip = Rect::at(DVec2::ZERO, size).inflated(BLEED);
        Self {
            surface: Surface { canvas, target, view, clip },
            look,
            points: Vec::new(),
            subpixel: SubpixelStrokes::default(),
        }
    }

    pub fn paint_all(&mut self, scene: &Scene) {
        for item in scene.visible_in([self.surface.view.rect_to_board(self.surface.clip)]) {
            self.paint(item, &scene.background_of(item));
        }
    }

    /// An item that runs from light paper onto dark is painted for each in turn, so that all of it shows.
    pub fn paint(&mut self, item: &Item, Background { whole, parts }: &Background) {
        let look = self.look.on(*whole);
        let mut unlike = parts
            .iter()
            .filter(|(color, _)| look.on(Some(*color)).paper_is_dark() != look.paper_is_dark())
            .peekable();
        let Some(&&(other, _)) = unlike.peek() else { return self.paint_in(item, look) };
        let mut patches = PathBuilder::new();
        for (_, corners) in unlike {
            let mut outline = corners.map(|corner| self.surface.view.to_screen(corner)).to_vec();
            ink::cut_back(&mut outline, self.surface.clip.inflated(FAR));
            patches.add_polygon(&narrowed(&outline), true);
        }
        let (canvas, patches) = (self.surface.canvas, patches.detach());
        for (side, look) in [(ClipOp::Difference, look), (ClipOp::Intersect, look.on(Some(other)))] {
            let _restore = AutoCanvasRestore::guard(canvas, true);
            canvas.clip_path(&patches, side, false);
            self.paint_in(item, look);
        }
    }

    /// In one look throughout.
    pub fn paint_in(&mut self, item: &Item, look: Appearance) {
        match &item.content {
            Content::Stroke(stroke) => self.paint_stroke(item, stroke, look),
            Content::Figure(_) => paint_figure(&self.surface, item, look),
        }
    }

    fn paint_stroke(&mut self, item: &Item, Stroke { style, points, decoration }: &Stroke, look: Appearance) {
        let (transform, bounds) =
            (self.surface.view.compose(item.placement), self.surface.view.rect_to_screen(item.bounds));
        let width = style.width_after(transform) * style.nib.spread_at(points.mean_pressure());
        let (color, blend) = look.ink(*style);
        // Judged on the board, so that every tile that holds a part of the item judges alike.
        let extent = item.bounds.size().max_element() * self.surface.view.zoom;

        let on_pixels = self.surface.target == Target::Pixels;
        if on_pixels && extent < SubpixelStrokes::SHAPELESS {
            let length = points.length() * style.width_after(transform) / style.width;
            self.subpixel.smudge(bounds, width, length);
            return self.subpixel.composite(self.surface.canvas, color, blend);
        }
        points.unpack_into(&mut self.points);
        let mut discs = style.discs(&self.points, transform);
        let mut paint = Paint::default();
        paint.set_anti_alias(true).set_blend_mode(blend);
        if let Some(Decoration { fill, dashes }) = decoration.as_deref() {
            let line: Vec<DVec2> = discs.iter().map(|disc| disc.centre).collect();
            if let Some(fill) = fill {
                self.surface.fill(&line, paint.set_color(skia_color(look.adapt(*fill))));
            }
            if !dashes.is_empty() {
                let pattern: Vec<f64> =
                    dashes.iter().map(|dash| dash * item.scale() * self.surface.view.zoom).collect();
                return self.surface.stroke(
                    &polyline::dashed(&line, &pattern),
                    width,
                    paint.set_color(skia_color(color)),
                );
            }
        }
        if on_pixels && width < THINNEST_OUTLINE && extent < SubpixelStrokes::LARGEST {
            self.subpixel.trace(bounds, &discs);
            return self.subpixel.composite(self.surface.canvas, color, blend);
        }

        paint.set_color(skia_color(color));
        if on_pixels && width < THINNEST_OUTLINE {
            discs.iter_mut().for_each(|disc| disc.radius = disc.radius.max(0.5));
            paint.set_alpha_f(paint.alpha_f() * width.max(2.0 * FAINTEST_WIDTH) as f32);
        }
        self.surface.canvas.draw_path(
            &outline_path(&discs, 0..discs.len(), style.nib.is_curved(), self.surface.clip),
            &paint,
        );
    }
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
