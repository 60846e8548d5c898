//! Where an item is. Bounds, picking, erasing, the lasso and tile damage all ask here, so they cannot disagree.

use std::rc::Rc;

use glam::{DAffine2, DMat2, DVec2};

use super::item::is_sound;
use super::{Content, Figure, Item, TextArea};
use crate::geometry::{Polyline, Rect, View, polygon_contains, polyline};
use crate::ink::{self, Disc, Sweep};
use crate::text::Block;

/// The most rectangles that describe where one item has ink.
const FOOTPRINT_PARTS: usize = 64;
/// Curves are followed to this share of a figure's size.
const FINENESS: f64 = 2e-4;

impl Item {
    pub fn measured(mut self) -> Self {
        self.bounds = self.parts(1).into_iter().collect();
        self
    }

    /// What it is lined up and resized by. For a figure that is its box, without the width of its line.
    pub fn edges(&self) -> Rect {
        self.figure()
            .and_then(|figure| figure.size())
            .map_or(self.bounds, |size| Rect::at(DVec2::ZERO, size).transformed(self.placement))
    }

    /// Rectangles that hold its paint more closely than `bounds` does.
    pub fn footprint(&self) -> Vec<Rect> {
        let is_filled = self.ink().is_some_and(|stroke| stroke.trim.is_some())
            || self.figure().is_some_and(|figure| figure.is_solid());
        if is_filled { vec![self.bounds] } else { self.parts(FOOTPRINT_PARTS) }
    }

    /// The line along or round it, on the board.
    pub fn contour(&self) -> Polyline {
        let own: Polyline = match &self.content {
            Content::Stroke(stroke) => stroke.points.unpack().iter().map(|point| point.position).collect(),
            Content::Figure(figure) => figure.contour(tolerance_for(figure)),
        };
        self.placed(own)
    }

    /// From its own coordinates to the board's.
    pub fn placed(&self, mut points: Polyline) -> Polyline {
        points.iter_mut().for_each(|point| *point = self.placement.transform_point2(*point));
        points
    }

    pub fn to_own(&self, point: DVec2) -> DVec2 {
        self.placement.matrix2.inverse() * (point - self.placement.translation)
    }

    /// Its skeleton in the pixels of `view`.
    pub fn discs(&self, view: View) -> Vec<Disc> {
        match &self.content {
            Content::Stroke(stroke) => {
                stroke.style.discs(&stroke.points.unpack(), view.compose(self.placement))
            }
            Content::Figure(figure) => {
                let radius = figure.styles().into_iter().find_map(|style| {
                    if let super::Restyle::Width(width) = style { Some(width / 2.0) } else { None }
                });
                let disc =
                    |point| Disc { centre: view.to_screen(point), radius: radius.unwrap_or(0.0) * view.zoom };
                self.contour().into_iter().map(disc).collect()
            }
        }
    }

    /// Whether `sweep`, in the pixels of `view`, meets its line.
    pub fn is_crossed_by(&self, view: View, sweep: Sweep) -> bool {
        ink::touches(&self.discs(view), self.is_curved_ink(), sweep)
    }

    /// The same, or lands on its inside or its text.
    pub fn touches(&self, view: View, sweep: Sweep) -> bool {
        self.covers(view.to_board(sweep.to)) || self.is_crossed_by(view, sweep)
    }

    /// Whether a point is on a figure's text, or inside a solid one.
    pub fn covers(&self, point: DVec2) -> bool {
        let Some(figure) = self.figure() else { return false };
        self.text_outline().is_some_and(|outline| polygon_contains(&outline, point))
            || (figure.is_solid() && self.surrounds(point))
    }

    pub fn surrounds(&self, point: DVec2) -> bool {
        self.bounds.contains(point) && polygon_contains(&self.contour(), point)
    }

    /// Its text, set in `argb`, and the map from that block to the board.
    pub fn typeset(&self, argb: u32) -> Option<(Rc<Block>, DAffine2)> {
        let (words, area) = self.figure()?.words()?;
        let block = Block::fitted(&words.text, words.typography, area.rect.size(), area.wraps, argb);
        let shares = DVec2::new(words.typography.align.share(), if area.is_centred { 0.5 } else { 0.0 });
        let offset = DAffine2::from_translation((area.rect.size() - block.size) * shares);
        Some((block, self.text_placement(area) * offset))
    }

    /// The corners of the area that its text is set in, if it has any text.
    pub fn text_outline(&self) -> Option<[DVec2; 4]> {
        let (_, area) = self.figure()?.words().filter(|(words, _)| !words.text.is_empty())?;
        let placement = self.text_placement(area);
        Some(
            Rect::at(DVec2::ZERO, area.rect.size())
                .corners()
                .map(|corner| placement.transform_point2(corner)),
        )
    }

    /// Text is never mirrored, and on a connector it stays level.
    fn text_placement(&self, area: TextArea) -> DAffine2 {
        let turn = match self.placement.matrix2 {
            _ if self.connector().is_some() => DMat2::IDENTITY,
            DMat2 { x_axis, y_axis } if x_axis.perp_dot(y_axis) < 0.0 => {
                if x_axis.x < 0.0 {
                    DMat2::from_cols(-x_axis, y_axis)
                } else {
                    DMat2::from_cols(x_axis, -y_axis)
                }
            }
            turn => turn,
        };
        DAffine2::from_mat2_translation(
            turn,
            self.placement.transform_point2(area.rect.centre()) - turn * area.rect.size() / 2.0,
        )
    }

    fn is_curved_ink(&self) -> bool {
        self.ink().is_some_and(|stroke| stroke.style.nib.is_curved())
    }

    fn parts(&self, most: usize) -> Vec<Rect> {
        let origin = self.placement.translation;
        let Content::Figure(figure) = &self.content else {
            let discs = self.discs(View { origin, zoom: 1.0 });
            let spans = discs.len().div_ceil(most);
            let part = |first: usize| {
                let part: Rect = (first..discs.len().min(first + spans))
                    .map(|span| ink::span_bounds(&discs, span, self.is_curved_ink()))
                    .collect();
                part.translated(origin)
            };
            return (0..discs.len()).step_by(spans).map(part).collect();
        };
        if !is_sound(figure) {
            return Vec::new();
        }
        // A cylinder has a line across its inside.
        let (line, is_plain) =
            (self.contour(), !matches!(&**figure, Figure::Shape(shape) if shape.detail(1.0).is_some()));
        let pieces =
            if most > 1 && is_plain { polyline::pieces(&line, most) } else { vec![Rect::enclosing(line)] };
        let reach = figure.reach() + if figure.size().is_some() { 0.0 } else { tolerance_for(figure) };
        let text = self.text_outline().map(Rect::enclosing);
        pieces.into_iter().chain(text).map(|part| part.inflated(reach)).collect()
    }
}

fn tolerance_for(figure: &Figure) -> f64 {
    figure.size().unwrap_or_else(|| Rect::enclosing(figure.vertices()).size()).max_element() * FINENESS
}
