//! Paints a figure's drawing: its paths, text and images.

use glam::{DAffine2, DVec2};
use skia_safe::AutoCanvasRestore;

use super::surface::{Surface, Target, skia_matrix, skia_rect};
use super::{Appearance, skia_color};
use crate::geometry::{Polyline, Rect, polyline};
use crate::media::{self, Asset, Format, Medium};
use crate::model::{
    Change, Color, DrawOptions, Item, ItemKind, LineWidth, Page, Paint, Primitive, TextArea, TextContent,
    TextSlot,
};
use crate::text::TextPaint;

/// Text that is smaller than this many pixels is drawn as a tinted box, with no shaping.
const MIN_TEXT_SIZE: f64 = 2.5;
const MAX_STAMPED_TEXT_SIZE: f64 = 100.0;
/// Lines that are closer than this many pixels run together.
const MIN_LINE_GAP: f64 = 2.5;

pub fn paint_figure(surface: &Surface, item: &Item, appearance: Appearance) {
    let zoom = surface.view.zoom;
    let options = DrawOptions {
        tolerance: surface.tolerance() / zoom,
        min_detail: if surface.target == Target::Pixels { MIN_LINE_GAP / zoom } else { 0.0 },
        visible: surface.view.rect_to_board(surface.clip),
        for_print: surface.target == Target::Pdf,
    };
    let is_dark_page = appearance.dark_pages && item.page().is_some_and(Page::can_be_darkened);
    FigurePainter { surface, item, appearance, options, is_dark_page }.paint(item.drawing(options));
}

/// Paints the badge that marks an item with a link: an arrow in a rounded square.
pub fn paint_link_badge(surface: &Surface, badge: Rect, appearance: Appearance) {
    let badge = surface.view.rect_to_screen(badge);
    if badge.size().x < MIN_TEXT_SIZE || !badge.intersects(surface.clip) {
        return;
    }
    let [fill, arrow] =
        if appearance.paper_is_dark() { [0x274a6d, 0xa5d8ff] } else { [0xd0ebff, 0x1864ab] }.map(Color::rgb);
    let side = badge.size().x;
    surface.fill(
        &polyline::with_round_corners(
            &polyline::closed(badge.corners().into()),
            side / 4.0,
            surface.tolerance(),
        ),
        &solid(fill),
    );
    let line =
        |points: &[[f64; 2]]| points.iter().map(|&point| badge.min + DVec2::from(point) * side).collect();
    let lines = [line(&[[0.3, 0.7], [0.7, 0.3]]), line(&[[0.38, 0.3], [0.7, 0.3], [0.7, 0.62]])];
    surface.stroke(&lines, side / 10.0, &solid(arrow));
}

/// A change that does nothing but edit the words of a text item, as each key does while typing.
pub struct RetypedText {
    /// The part of the board where lines have changed or moved.
    area: Rect,
    font_size: f64,
}

impl RetypedText {
    pub fn of(change: &Change) -> Option<Self> {
        let ([before], [after]) = (&change.removed[..], &change.added[..]) else { return None };
        let look = |item: &Item| {
            let (content, _) = item.figure().filter(|_| item.kind() == ItemKind::Text)?.text_content()?;
            Some((
                item.id,
                item.layer,
                item.order.clone(),
                item.placement,
                item.geometry().badge.map(Rect::edges),
                content.typography,
                content.text_color,
            ))
        };
        if look(before)? != look(after)? {
            return None;
        }
        let (old, old_placement) = before.geometry().typeset()?;
        let (new, placement) = after.geometry().typeset()?;
        let font_size = new.font_size();
        let has_stayed =
            old.font_size() == font_size && old_placement.abs_diff_eq(placement, font_size * 1e-6);
        has_stayed.then(|| {
            let lines = new.difference(&old);
            Self { area: if lines.is_empty() { lines } else { lines.transformed(placement) }, font_size }
        })
    }

    /// Returns where the picture changes, or `None` if the text is too small to be drawn line by line.
    pub fn area_at(&self, zoom: f64) -> Option<Rect> {
        (self.font_size * zoom >= MIN_TEXT_SIZE).then_some(self.area)
    }
}

struct FigurePainter<'a> {
    surface: &'a Surface<'a>,
    item: &'a Item,
    appearance: Appearance,
    options: DrawOptions,
    is_dark_page: bool,
}

impl FigurePainter<'_> {
    fn paint(&self, drawing: Vec<Primitive>) {
        for primitive in drawing {
            match primitive {
                Primitive::Fill { polygon, paint } => {
                    self.surface.fill(&self.to_pixels(polygon), &solid(self.color_of(paint)));
                }
                Primitive::Lines { lines, width, dashes, paint } => {
                    self.paint_lines(lines, width, &dashes, self.color_of(paint));
                }
                Primitive::Image { asset, page, rect, opacity, fallback } => {
                    if !self.paint_image(asset, page, rect, opacity) {
                        self.paint(fallback);
                    }
                }
                Primitive::Text(TextSlot { content, area, background }) => {
                    self.paint_text(
                        content,
                        area,
                        self.appearance.text_paint(content.text_color, background),
                    );
                }
                Primitive::Formula { typeset, area, font_size, color, .. } => {
                    let canvas = self.surface.canvas;
                    let _restore = AutoCanvasRestore::guard(canvas, true);
                    canvas.concat(&skia_matrix(
                        self.surface.view.compose(self.item.geometry().text_placement(area)),
                    ));
                    typeset.paint(canvas, font_size, self.appearance.text_paint(color, None));
                }
            }
        }
    }

    fn color_of(&self, paint: Paint) -> Color {
        let color = self.appearance.color_of(paint);
        if self.is_dark_page { color.darkened() } else { color }
    }

    fn to_pixels(&self, mut line: Polyline) -> Polyline {
        let transform = self.surface.view.compose(self.item.placement);
        for point in &mut line {
            *point = transform.transform_point2(*point);
        }
        line
    }

    fn paint_lines(&self, mut lines: Vec<Polyline>, width: LineWidth, dashes: &[f64], color: Color) {
        if !dashes.is_empty() && dashes.iter().sum::<f64>() >= self.options.min_detail {
            lines = lines.iter().flat_map(|line| polyline::dashed(line, dashes)).collect();
        }
        let extent = self.item.bounds.size().max_element() * self.surface.view.zoom;
        let pixels = match width {
            LineWidth::Units(width) => {
                self.appearance.min_width_for(extent).max(width * self.surface.view.zoom)
            }
            LineWidth::Hairline => 1.0,
        };

        let lines: Vec<Polyline> = lines.into_iter().map(|line| self.to_pixels(line)).collect();
        self.surface.stroke(&lines, pixels, &solid(color));
    }

    /// Paints the part of `rect` that is within the figure's box. Returns false if the asset cannot be decoded.
    fn paint_image(&self, asset: &Asset, page: usize, rect: Rect, opacity: u8) -> bool {
        let Surface { canvas, target, view, .. } = *self.surface;
        if target == Target::Svg && matches!(asset.format(), Format::Svg | Format::Pdf) {
            return true;
        }
        let _restore = AutoCanvasRestore::guard(canvas, true);
        let from_unit = DAffine2::from_scale_angle_translation(rect.size(), 0.0, rect.min);
        canvas.concat(&skia_matrix(view.compose(self.item.placement * from_unit)));
        if let Some(size) = self.item.figure().and_then(|figure| figure.size())
            && size != rect.size()
        {
            canvas.clip_rect(
                skia_rect(Rect::at(DVec2::ZERO, size).transformed(from_unit.inverse())),
                None,
                true,
            );
        }
        let medium = match target {
            Target::Pixels if self.is_dark_page => Medium::DarkPixels,
            Target::Pixels => Medium::Pixels,
            Target::Svg | Target::Pdf => Medium::Vectors,
        };
        media::paint(canvas, asset, page, opacity, medium).is_ok()
    }

    fn paint_text(&self, content: &TextContent, area: TextArea, paint: TextPaint) {
        /// The fraction of an em square that a letter darkens.
        const LETTER_COVERAGE: f64 = 0.14;
        let Surface { canvas, target, view, clip, needed } = *self.surface;
        let corners = self.item.geometry().corners_of(area).map(|corner| view.to_screen(corner));
        let size = content.typography.font_size;
        if !Rect::enclosing(corners).inflated(size * view.zoom).intersects(clip) {
            return;
        }
        if target == Target::Svg && content.text.is_plain() {
            return;
        }
        if target == Target::Pixels && size * view.zoom < MIN_TEXT_SIZE {
            let coverage =
                LETTER_COVERAGE * size * size * content.text.chars().count() as f64 / area.rect.area();
            return self.surface.fill(&corners, &solid(paint.shown().faded(coverage.min(0.3))));
        }
        let (block, placement) = self.item.geometry().typeset_in(content, area, paint);
        let _restore = AutoCanvasRestore::guard(canvas, true);
        // Glyphs of an ordinary size are stamped whole, so a clip does not shift their edges as it does a path's.
        if let Some(needed) = needed.filter(|_| size * view.zoom < MAX_STAMPED_TEXT_SIZE) {
            canvas.clip_irect(needed, None);
        }
        canvas.concat(&skia_matrix(view.compose(placement)));
        if target == Target::Svg { block.paint_graphics(canvas) } else { block.paint(canvas) }
    }
}

fn solid(color: Color) -> skia_safe::Paint {
    let mut paint = skia_safe::Paint::default();
    paint.set_anti_alias(true).set_color(skia_color(color));
    paint
}
