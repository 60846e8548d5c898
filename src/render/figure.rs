//! Draws every kind of item but ink.

use glam::{DAffine2, DVec2, dvec2};
use skia_safe::{AutoCanvasRestore, Paint};

use super::heads::heads_of;
use super::paint::{Painter, Target, skia_matrix};
use super::{Look, ruling, sketch, skia_color, skia_rect};
use crate::board::{Color, Connector, Figure, Finish, Frame, Item, Kind, Note, Page, Pattern};
use crate::geometry::{Polyline, Rect, polyline};
use crate::media::{self, Asset, Format, Medium};

/// In pixels: text smaller than the first is only a smear, which is drawn with no shaping, and
/// lines closer than the second run together.
const SMALLEST_TEXT: f64 = 2.5;
const CLOSEST_LINES: f64 = 2.5;
const HATCH_DIRECTION: DVec2 = dvec2(0.7547, -0.6561);
/// Between a connector's line and its label.
const LABEL_MARGIN: f64 = 4.0;
const EDGE: Color = Color::rgb(0xb4b8c0);

impl Look {
    /// The colour of an item's text, which suits whatever is directly behind it.
    pub fn text_color(self, figure: &Figure) -> Color {
        let behind = match figure {
            Figure::Note(note) => Some(note.color),
            Figure::Shape(shape) if shape.finish.pattern == Pattern::Solid => {
                shape.finish.fill.map(|fill| self.adapt_fill(fill))
            }
            _ => None,
        };
        self.on(behind.filter(|color| color.alpha() > 127))
            .adapt(figure.words().map_or(Color::BLACK, |(words, _)| words.text_color))
    }
}

impl Painter<'_> {
    pub(super) fn paint_figure(&self, item: &Item, figure: &Figure, look: Look) {
        let tolerance = self.tolerance() / self.view.zoom;
        let contour = figure.contour(tolerance);
        match figure {
            Figure::Shape(shape) => {
                self.paint_inside(item, &contour, shape.finish, look);
                self.paint_lines(
                    item,
                    [contour].into_iter().chain(shape.detail(tolerance)).collect(),
                    shape.finish,
                    look,
                );
            }
            Figure::Connector(connector) => self.paint_connector(item, connector, contour, look),
            Figure::Note(note) => self.paint_note(item, note, &contour),
            Figure::Image(image) => {
                if !self.paint_asset(item, image.asset.as_ref(), 0, image.uncropped(), image.opacity) {
                    self.paint_placeholder(item, contour);
                }
            }
            Figure::Frame(_) => self.paint_edge(item, contour, look.adapt(Frame::COLOR).faded(0.6)),
            Figure::Page(page) => self.paint_page(item, page, contour),
            Figure::Text(_) => {}
        }
        if !figure.text().is_empty() && self.target != Target::Svg {
            self.paint_words(item, figure, look.text_color(figure));
        }
    }

    fn in_pixels(&self, item: &Item, mut line: Polyline) -> Polyline {
        let transform = self.view.compose(item.placement);
        line.iter_mut().for_each(|point| *point = transform.transform_point2(*point));
        line
    }

    fn fill_own(&self, item: &Item, polygon: &[DVec2], color: Color) {
        self.fill(&self.in_pixels(item, polygon.to_vec()), &paint_of(color));
    }

    fn trace_own(&self, item: &Item, lines: Vec<Polyline>, width: f64, color: Color) {
        let lines: Vec<Polyline> = lines.into_iter().map(|line| self.in_pixels(item, line)).collect();
        self.trace(&lines, width * self.view.zoom, &paint_of(color));
    }

    fn can_tell_apart(&self, gap: f64) -> bool {
        self.target != Target::Pixels || gap * self.view.zoom >= CLOSEST_LINES
    }

    fn paint_inside(&self, item: &Item, contour: &[DVec2], finish: Finish, look: Look) {
        let Some(fill) = finish.fill.map(|fill| look.adapt_fill(fill)) else { return };
        let width = finish.width.max(1.0) * 0.6;
        let directions = match finish.pattern {
            Pattern::Solid => return self.fill_own(item, contour, fill),
            Pattern::Hatched => vec![HATCH_DIRECTION],
            Pattern::CrossHatched => vec![HATCH_DIRECTION, HATCH_DIRECTION.perp()],
        };
        let gap = (width * 6.0).max(6.0);
        if !self.can_tell_apart(gap) {
            return self.fill_own(item, contour, fill.faded(directions.len() as f64 * width / gap));
        }
        let outline = polyline::closed(contour.to_vec());
        let lines = directions.into_iter().flat_map(|direction| polyline::hatching(&outline, direction, gap));
        self.trace_own(item, lines.collect(), width, fill);
    }

    fn paint_lines(&self, item: &Item, mut lines: Vec<Polyline>, finish: Finish, look: Look) {
        let (dashes, wobble) = (finish.dashes(), finish.wobble());
        if finish.width == 0.0 || finish.color.alpha() == 0 {
            return;
        }
        if wobble > 0.0 && self.can_tell_apart(wobble * 8.0) {
            // A second pass would fill the gaps between dashes.
            let passes = if dashes.is_empty() { 2 } else { 1 };
            // Not from its id, which for an import is new each time that it is read.
            let seeds = (0..passes).map(|pass| item.order.to_bits().wrapping_add(pass));
            lines = seeds
                .flat_map(|seed| lines.iter().map(move |line| sketch::roughened(line, wobble, seed)))
                .collect();
        }
        if !dashes.is_empty() && self.can_tell_apart(dashes.iter().sum()) {
            lines = lines.iter().flat_map(|line| polyline::dashed(line, &dashes)).collect();
        }
        self.trace_own(item, lines, finish.width, look.adapt(finish.color));
    }

    fn paint_connector(&self, item: &Item, connector: &Connector, mut line: Polyline, look: Look) {
        let (finish, color) = (connector.finish, look.adapt(connector.finish.color));
        self.paint_inside(item, &line, finish, look);
        for head in heads_of(connector, &mut line, self.tolerance() / self.view.zoom) {
            if head.is_filled {
                self.fill_own(item, &head.lines[0], color);
            }
            self.trace_own(item, head.lines, finish.width, color);
        }
        let lines = match item.text_outline() {
            Some(corners) => polyline::outside(
                &line,
                Rect::enclosing(corners.map(|corner| item.to_own(corner))).inflated(LABEL_MARGIN),
            ),
            None => vec![line],
        };
        self.paint_lines(item, lines, finish, look);
    }

    fn paint_note(&self, item: &Item, note: &Note, contour: &[DVec2]) {
        let below = Rect {
            min: dvec2(note.shadow(), note.size.y),
            max: note.size + dvec2(-note.shadow(), note.shadow()),
        };
        self.fill_own(item, &below.corners(), Color::BLACK.with_alpha(note.color.alpha() / 8));
        self.fill_own(item, contour, note.color);
    }

    fn paint_page(&self, item: &Item, page: &Page, contour: Polyline) {
        if self.target == Target::Pdf && page.asset().is_some_and(|asset| asset.format() == Format::Pdf) {
            return;
        }
        self.fill_own(item, &contour, page.color);
        if self.can_tell_apart(page.spacing * 0.75) {
            let seen = self.view.rect_to_board(self.clip).transformed(item.placement.inverse());
            for (lines, width, color) in ruling::lines_of(page, seen) {
                self.trace_own(item, lines, width, color);
            }
        }
        self.paint_asset(item, page.asset(), page.asset_page, Rect::at(DVec2::ZERO, page.size), u8::MAX);
        if self.target != Target::Pdf {
            self.paint_edge(item, contour, EDGE);
        }
    }

    /// One pixel wide, however near it is seen from.
    fn paint_edge(&self, item: &Item, contour: Polyline, color: Color) {
        self.trace_own(item, vec![contour], 1.0 / self.view.zoom, color);
    }

    /// Shows the part of `whole` that is within the item. Answers false if there is nothing that can be drawn.
    fn paint_asset(&self, item: &Item, asset: Option<&Asset>, page: usize, whole: Rect, opacity: u8) -> bool {
        let (Some(asset), Some(size)) = (asset, item.figure().and_then(|figure| figure.size())) else {
            return false;
        };
        if self.target == Target::Svg && matches!(asset.format(), Format::Svg | Format::Pdf) {
            return true;
        }
        let _restore = AutoCanvasRestore::guard(self.canvas, true);
        let from_unit = DAffine2::from_scale_angle_translation(whole.size(), 0.0, whole.min);
        self.canvas.concat(&skia_matrix(self.view.compose(item.placement * from_unit)));
        if whole.size() != size {
            self.canvas.clip_rect(
                skia_rect(Rect::at(DVec2::ZERO, size).transformed(from_unit.inverse())),
                None,
                true,
            );
        }
        let medium = if self.target == Target::Pixels { Medium::Pixels } else { Medium::Vectors };
        media::paint(self.canvas, asset, page, opacity, medium).is_ok()
    }

    fn paint_placeholder(&self, item: &Item, contour: Polyline) {
        self.fill_own(item, &contour, EDGE.faded(0.25));
        let cross = vec![vec![contour[0], contour[2]], vec![contour[1], contour[3]], contour];
        self.trace_own(item, cross, 1.0 / self.view.zoom, EDGE);
    }

    fn paint_words(&self, item: &Item, figure: &Figure, color: Color) {
        let (Some((words, area)), Some(outline)) = (figure.words(), item.text_outline()) else { return };
        let (outline, size) = (outline.map(|corner| self.view.to_screen(corner)), words.typography.font_size);
        if !Rect::enclosing(outline).inflated(size * self.view.zoom).intersects(self.clip) {
            return;
        }
        if self.target == Target::Pixels && size * self.view.zoom < SMALLEST_TEXT {
            /// The share of an em square that a letter darkens.
            const INK: f64 = 0.14;
            let darkness = INK * size * size * words.text.chars().count() as f64 / area.rect.area();
            return self.fill(&outline, &paint_of(color.faded(darkness.min(0.3))));
        }
        if let Some((block, placement)) = item.typeset(color.argb()) {
            let _restore = AutoCanvasRestore::guard(self.canvas, true);
            block.paint(self.canvas.concat(&skia_matrix(self.view.compose(placement))));
        }
    }
}

fn paint_of(color: Color) -> Paint {
    let mut paint = Paint::default();
    paint.set_anti_alias(true).set_color(skia_color(color));
    paint
}
