//! Paints items. Tiles, exports and the tests' reference images all use this code.

use glam::{DVec2, dvec2};
use skia_safe::{AutoCanvasRestore, Canvas, ClipOp, IRect, Paint, Path, PathBuilder};

use super::figure::{paint_figure, paint_link_badge};
use super::paper::paint_paper;
use super::subpixel::SubpixelStrokes;
use super::surface::{MAX_F32_DISTANCE, MIN_VISIBLE_WIDTH, Surface, Target, outline_path, skia_points};
use super::{Appearance, Raster, skia_color};
use crate::geometry::{Rect, View, polyline};
use crate::ink::{self, InkPoint};
use crate::model::{Background, Content, Decoration, Item, Scene, Stroke};

/// The distance in pixels by which an item's paint can extend beyond its bounds.
pub const BLEED: f64 = 2.0;
/// Skia's edges fall on quarter pixels, and a line thinner than this would break up.
const MIN_OUTLINE_WIDTH: f64 = 0.75;

/// Paints a view of a scene directly, without tiles.
pub fn paint_scene(raster: &mut Raster, scene: &Scene, appearance: Appearance, view: View) {
    let size = raster.size();
    let appearance = appearance.on(scene.layers().paper());
    let canvas = raster.canvas();
    paint_paper(&canvas, appearance, view, IRect::from_size(size));
    Painter::new(&canvas, appearance, view).paint_all(scene);
}

pub struct Painter<'a> {
    surface: Surface<'a>,
    appearance: Appearance,
    points: Vec<InkPoint>,
    subpixel: SubpixelStrokes,
}

impl<'a> Painter<'a> {
    /// Returns a painter for a raster canvas.
    pub fn new(canvas: &'a Canvas, appearance: Appearance, view: View) -> Self {
        let size = canvas.base_layer_size();
        Self::onto(canvas, Target::Pixels, dvec2(size.width.into(), size.height.into()), appearance, view)
    }

    pub fn onto(canvas: &'a Canvas, target: Target, size: DVec2, appearance: Appearance, view: View) -> Self {
        let clip = Rect::at(DVec2::ZERO, size).inflated(BLEED);
        Self {
            surface: Surface { canvas, target, view, clip, needed: None },
            appearance,
            points: Vec::new(),
            subpixel: SubpixelStrokes::default(),
        }
    }

    /// Lets the painter leave out what lies outside `area`, where that does not change the rest.
    pub fn needing_only(mut self, area: IRect) -> Self {
        self.surface.needed = Some(area);
        self
    }

    pub fn paint_all(&mut self, scene: &Scene) {
        for item in scene.visible_in([self.surface.view.rect_to_board(self.surface.clip)]) {
            self.paint(item, &scene.background_of(item));
        }
    }

    /// Paints an item. If it lies on both light and dark paper, it is painted once for each, so that all of
    /// it is visible.
    pub fn paint(&mut self, item: &Item, background: &Background) {
        let Some(corners) = background.clip else { return self.paint_on(item, background) };
        let canvas = self.surface.canvas;
        let _restore = AutoCanvasRestore::guard(canvas, true);
        canvas.clip_path(&self.path_round([corners]), None, false);
        self.paint_on(item, background);
    }

    fn paint_on(&mut self, item: &Item, Background { whole, parts, .. }: &Background) {
        let appearance = self.appearance.over(whole.as_ref());
        let mut contrasting = parts
            .iter()
            .filter(|(color, _)| appearance.over(Some(color)).paper_is_dark() != appearance.paper_is_dark())
            .peekable();
        let Some(&(other, _)) = contrasting.peek() else { return self.paint_in(item, appearance) };
        let patches = self.path_round(contrasting.map(|(_, corners)| *corners));
        let canvas = self.surface.canvas;
        for (side, appearance) in
            [(ClipOp::Difference, appearance), (ClipOp::Intersect, appearance.over(Some(other)))]
        {
            let _restore = AutoCanvasRestore::guard(canvas, true);
            canvas.clip_path(&patches, side, false);
            self.paint_in(item, appearance);
        }
    }

    fn path_round(&self, boxes: impl IntoIterator<Item = [DVec2; 4]>) -> Path {
        let mut path = PathBuilder::new();
        for corners in boxes {
            let mut outline = corners.map(|corner| self.surface.view.to_screen(corner)).to_vec();
            ink::clip_polygon(&mut outline, self.surface.clip.inflated(MAX_F32_DISTANCE));
            path.add_polygon(&skia_points(&outline), true);
        }
        path.detach()
    }

    /// Paints the whole item with one appearance.
    pub fn paint_in(&mut self, item: &Item, appearance: Appearance) {
        match &item.content {
            Content::Stroke(stroke) => self.paint_stroke(item, stroke, appearance),
            Content::Figure(_) => paint_figure(&self.surface, item, appearance),
        }
        if let Some(badge) = item.geometry().badge {
            paint_link_badge(&self.surface, badge, appearance);
        }
    }

    fn paint_stroke(
        &mut self,
        item: &Item,
        Stroke { style, points, decoration }: &Stroke,
        appearance: Appearance,
    ) {
        let transform = self.surface.view.compose(item.placement);
        let bounds = self.surface.view.rect_to_screen(item.bounds);

        let (color, blend) = appearance.ink(*style);
        // The extent comes from the board, so that every tile with a part of the item draws it the same
        // way.
        let extent = item.bounds.size().max_element() * self.surface.view.zoom;

        let min_width = appearance.min_width_for(extent);
        let width = min_width.max(style.width_after(transform) * style.nib.spread_at(points.mean_pressure()));
        let is_raster = self.surface.target == Target::Pixels;
        if is_raster && extent < SubpixelStrokes::MIN_PATH_SIZE {
            let length = points.length() * style.width_after(transform) / style.width;
            self.subpixel.cover_bounds(bounds, width, length);
            return self.subpixel.composite(self.surface.canvas, color, blend);
        }
        points.unpack_into(&mut self.points);
        let mut discs = style.discs(&self.points, transform);
        if min_width > 0.0 {
            for disc in &mut discs {
                disc.radius = disc.radius.max(min_width / 2.0);
            }
        }
        let mut paint = Paint::default();
        paint.set_anti_alias(true).set_blend_mode(blend);
        if let Some(Decoration { fill, dashes }) = decoration.as_deref() {
            let line: Vec<DVec2> = discs.iter().map(|disc| disc.centre).collect();
            if let Some(fill) = fill {
                self.surface.fill(&line, paint.set_color(skia_color(appearance.adapt(*fill))));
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
        if is_raster && width < MIN_OUTLINE_WIDTH && extent < SubpixelStrokes::MAX_SIZE {
            self.subpixel.cover_path(bounds, &discs);
            return self.subpixel.composite(self.surface.canvas, color, blend);
        }

        paint.set_color(skia_color(color));
        if is_raster && width < MIN_OUTLINE_WIDTH {
            for disc in &mut discs {
                disc.radius = disc.radius.max(0.5);
            }
            paint.set_alpha_f(paint.alpha_f() * width.max(2.0 * MIN_VISIBLE_WIDTH) as f32);
        }
        self.surface.canvas.draw_path(
            &outline_path(&discs, 0..discs.len(), style.nib.is_curved(), self.surface.clip),
            &paint,
        );
    }
}

/// Returns the approximate cost of painting the part of an item that is in `area`, in stroke points. An item
/// that may need decoding costs more than any frame's budget.
pub fn paint_cost(item: &Item, area: Rect) -> usize {
    /// Text is painted by the paragraph, so about this many bytes outside the area are painted too.
    const NEARBY_TEXT: usize = 100;
    match &item.content {
        Content::Stroke(stroke) => stroke.points.count(),
        Content::Figure(figure) if figure.asset().is_some() => 1 << 30,
        Content::Figure(figure) => {
            let length = figure.plain_text().len();
            let share = item.bounds.intersection(area).area() / item.bounds.area();
            100 + 4 * length.min((length as f64 * share) as usize + NEARBY_TEXT) + figure.vertices().len()
        }
    }
}

/// Returns the approximate cost of painting an item on a tile at `zoom`, in tenths of a microsecond.
pub fn paint_cost_at(item: &Item, zoom: f64) -> usize {
    let extent = item.bounds.size().max_element() * zoom;
    let edge_cost = 4 * extent.min(512.0) as usize;
    match &item.content {
        Content::Stroke(_) if extent < SubpixelStrokes::MIN_PATH_SIZE => 1,
        Content::Stroke(Stroke { style, points, .. }) => {
            let is_thin = style.width_after(item.placement) * zoom < MIN_OUTLINE_WIDTH;
            if is_thin && extent < SubpixelStrokes::MAX_SIZE {
                points.count()
            } else {
                10 * points.count() + edge_cost
            }
        }
        Content::Figure(_) => 100 + edge_cost,
    }
}
