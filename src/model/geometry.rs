//! Where an item is. Bounds, picking, erasing, the lasso and tile damage all ask here, so they agree.

use std::rc::Rc;

use glam::{DAffine2, DMat2, DVec2};

use super::{Content, Figure, StyleProperty, TextArea, TextContent, TextSlot};
use crate::geometry::{Polyline, Rect, View, polygon_contains, polyline};
use crate::ink::{self, Disc, Sweep};
use crate::text::{Block, TextPaint};

/// The most rectangles that describe where one item has paint.
const MAX_FOOTPRINT_PARTS: usize = 64;
/// Curves are flattened to within this fraction of a figure's size.
const RELATIVE_TOLERANCE: f64 = 2e-4;

/// An item's content, placed on the board. Results are in board coordinates unless a method says otherwise.
#[derive(Clone, Copy)]
pub struct Geometry<'a> {
    pub(super) content: &'a Content,
    pub(super) placement: DAffine2,
    pub(super) bounds: Rect,
    /// The place of the badge that an item with a link has.
    pub badge: Option<Rect>,
}

impl Geometry<'_> {
    /// Returns rectangles that enclose the item's paint more closely than its bounds do.
    pub fn footprint(self) -> Vec<Rect> {
        let paints_inside = match self.content {
            Content::Stroke(stroke) => stroke.decoration.is_some(),
            Content::Figure(figure) => figure.paints_inside(),
        };
        if paints_inside {
            return vec![self.bounds];
        }
        self.parts(MAX_FOOTPRINT_PARTS).into_iter().chain(self.badge).collect()
    }

    /// Returns the line along the item or round it.
    pub fn outline(self) -> Polyline {
        self.to_board(match self.content {
            Content::Stroke(stroke) => stroke.points.unpack().iter().map(|point| point.position).collect(),
            Content::Figure(figure) => figure.outline(tolerance_for(figure)),
        })
    }

    /// Maps points from the item's local coordinates to the board.
    pub fn to_board(self, mut points: Polyline) -> Polyline {
        for point in &mut points {
            *point = self.placement.transform_point2(*point);
        }
        points
    }

    /// Maps a point on the board to the item's local coordinates.
    pub fn to_local(self, point: DVec2) -> DVec2 {
        self.placement.matrix2.inverse() * (point - self.placement.translation)
    }

    /// Returns the item's line as a disc at each point, in the pixels of `view`.
    pub fn discs(self, view: View) -> Vec<Disc> {
        match self.content {
            Content::Stroke(stroke) => {
                stroke.style.discs(&stroke.points.unpack(), view.compose(self.placement))
            }
            Content::Figure(figure) => {
                let width = figure.styles().into_iter().find_map(|property| match property {
                    StyleProperty::Width(width) => Some(width),
                    _ => None,
                });
                let radius = width.unwrap_or(0.0) / 2.0 * view.zoom;
                self.outline()
                    .into_iter()
                    .map(|point| Disc { centre: view.to_screen(point), radius })
                    .collect()
            }
        }
    }

    /// Returns whether `sweep`, which is in the pixels of `view`, meets the item's line.
    pub fn is_crossed_by(self, view: View, sweep: Sweep) -> bool {
        ink::touches(&self.discs(view), self.is_curved_ink(), sweep)
    }

    /// Returns whether `sweep` meets the item's line, or ends on its text or its solid inside.
    pub fn touches(self, view: View, sweep: Sweep) -> bool {
        self.covers(view.to_board(sweep.to)) || self.is_crossed_by(view, sweep)
    }

    /// Returns whether `point` is on a figure's text, or inside a solid figure.
    pub fn covers(self, point: DVec2) -> bool {
        let Some(figure) = self.content.figure() else { return false };
        self.text_corners().is_some_and(|corners| polygon_contains(&corners, point))
            || (figure.is_solid() && self.surrounds(point))
    }

    /// Returns whether `point` is inside the item's outline.
    pub fn surrounds(self, point: DVec2) -> bool {
        self.bounds.contains(point) && polygon_contains(&self.outline(), point)
    }

    /// Lays out the item's text, to be measured. Also returns the map from that block to the board.
    pub fn typeset(self) -> Option<(Rc<Block>, DAffine2)> {
        let (content, area) = self.content.figure()?.text_content()?;
        Some(self.typeset_in(content, area, TextPaint::default()))
    }

    /// Lays out `content` in an `area` of the item. Also returns the map from that block to the board.
    pub fn typeset_in(
        self,
        content: &TextContent,
        area: TextArea,
        paint: TextPaint,
    ) -> (Rc<Block>, DAffine2) {
        let block = Block::fitted(&content.text, content.typography, area.rect.size(), area.wraps, paint);
        let alignment = DVec2::new(content.typography.align.share(), if area.is_centred { 0.5 } else { 0.0 });
        let offset = DAffine2::from_translation((area.rect.size() - block.size) * alignment);
        (block, self.text_placement(area) * offset)
    }

    /// Returns each link in a text of the item with the corners of a line of it, as far as they may be in `area`.
    pub fn links_in(self, slot: TextSlot, area: Rect) -> Vec<(String, [DVec2; 4])> {
        let has_links = slot.content.text.spans().iter().any(|span| span.style.link.is_some());
        if !has_links || !Rect::enclosing(self.corners_of(slot.area)).intersects(area) {
            return Vec::new();
        }
        let (block, placement) = self.typeset_in(slot.content, slot.area, TextPaint::default());
        let links = block.links(area.intersection(self.bounds).transformed(placement.inverse()));
        let on_board = |rect: Rect| rect.corners().map(|corner| placement.transform_point2(corner));
        links.into_iter().map(|(link, rect)| (link.into(), on_board(rect))).collect()
    }

    /// Returns the corners of the area that the item's text is set in, if it has any text.
    pub fn text_corners(self) -> Option<[DVec2; 4]> {
        let (content, area) = self.content.figure()?.text_content()?;
        (!content.text.is_empty()).then(|| self.corners_of(area))
    }

    /// Returns the corners of a text `area` of the item.
    pub fn corners_of(self, area: TextArea) -> [DVec2; 4] {
        let placement = self.text_placement(area);
        Rect::at(DVec2::ZERO, area.rect.size()).corners().map(|corner| placement.transform_point2(corner))
    }

    /// Computes the bounds afresh, without reading the stored ones.
    pub(super) fn measure(self) -> Rect {
        self.parts(1).into_iter().collect()
    }

    /// Maps a text's area, from its top left, to the board. Text is never mirrored, and on a figure with no
    /// box it stays horizontal.
    pub fn text_placement(self, area: TextArea) -> DAffine2 {
        let DMat2 { x_axis, y_axis } = self.placement.matrix2;
        let rotation = if self.content.figure().is_some_and(|figure| figure.size().is_none()) {
            DMat2::IDENTITY
        } else if x_axis.perp_dot(y_axis) >= 0.0 {
            self.placement.matrix2
        } else if x_axis.x < 0.0 {
            DMat2::from_cols(-x_axis, y_axis)
        } else {
            DMat2::from_cols(x_axis, -y_axis)
        };
        let centre = self.placement.transform_point2(area.rect.centre());
        DAffine2::from_mat2_translation(rotation, centre - rotation * area.rect.size() / 2.0)
    }

    fn is_curved_ink(self) -> bool {
        self.content.stroke().is_some_and(|stroke| stroke.style.nib.is_curved())
    }

    /// Returns rectangles round the item's line, divided into about `max_parts`, and round its text.
    fn parts(self, max_parts: usize) -> Vec<Rect> {
        let Content::Figure(figure) = self.content else { return self.stroke_parts(max_parts) };
        if !figure.is_drawable() {
            return Vec::new();
        }
        let outline = self.outline();
        let pieces = if max_parts > 1 {
            polyline::pieces(&outline, max_parts)
        } else {
            vec![Rect::enclosing(outline)]
        };
        let margin = figure.margin() + if figure.size().is_some() { 0.0 } else { tolerance_for(figure) };
        let text = self.text_corners().map(Rect::enclosing);
        pieces.into_iter().chain(text).map(|part| part.inflated(margin)).collect()
    }

    fn stroke_parts(self, max_parts: usize) -> Vec<Rect> {
        let origin = self.placement.translation;
        let discs = self.discs(View { origin, zoom: 1.0 });
        let spans_per_part = discs.len().div_ceil(max_parts);
        let part = |first: usize| {
            let spans = first..discs.len().min(first + spans_per_part);
            let bounds: Rect =
                spans.map(|span| ink::span_bounds(&discs, span, self.is_curved_ink())).collect();
            bounds.translated(origin)
        };
        (0..discs.len()).step_by(spans_per_part).map(part).collect()
    }
}

fn tolerance_for(figure: &Figure) -> f64 {
    figure.size().unwrap_or_else(|| Rect::enclosing(figure.vertices()).size()).max_element().max(0.0)
        * RELATIVE_TOLERANCE
}
