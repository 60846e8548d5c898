use glam::{DAffine2, DMat2, DVec2, dvec2};

use super::stroke::scale_of;
use super::{Connector, Figure, Id, Layer, Stroke, Style, Trim};
use crate::geometry::Rect;
use crate::ink::{InkPoint, Points};

/// No part of an item lies further out than this, which is well past where the camera can go.
const FURTHEST: f64 = 1e11;
/// Far below anything visible at the greatest zoom, and far above where `f64` underflows.
const THINNEST: f64 = 1e-12;

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Stroke(Stroke),
    /// Boxed, so that a million strokes do not pay for the largest kind.
    Figure(Box<Figure>),
}

/// One thing on the board. Items are never edited in place: a `Change` swaps one for another.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub id: Id,
    pub layer: Id,
    /// The groups that it belongs to, innermost first.
    pub groups: Box<[Id]>,
    /// Its place in its layer, back to front. Fractional, so reordering rewrites only what moves.
    pub order: f64,
    /// Milliseconds since 1970, or 0 if unknown.
    pub created: i64,
    pub locked: bool,
    /// From the content's own coordinates to the board's.
    pub placement: DAffine2,
    pub content: Content,
    /// Follows from the placement and content; the methods that change those keep it right.
    pub bounds: Rect,
}

impl Item {
    /// On the first layer, with its own origin at `origin`.
    pub fn new(id: Id, origin: DVec2, content: impl Into<Content>) -> Self {
        Self::placed_by(id, DAffine2::from_translation(origin), content)
    }

    /// On the first layer. A figure's `placement` must not stretch.
    pub fn placed_by(id: Id, placement: DAffine2, content: impl Into<Content>) -> Self {
        let unmeasured = Self {
            id,
            layer: Layer::FIRST,
            groups: Box::default(),
            order: 0.0,
            created: 0,
            locked: false,
            placement,
            content: content.into(),
            bounds: Rect::EMPTY,
        };
        unmeasured.measured()
    }

    /// A stroke whose `points` are relative to `origin`.
    pub fn stroke(id: Id, origin: DVec2, style: Style, points: &[InkPoint]) -> Self {
        Self::new(id, origin, Content::Stroke(Stroke { style, points: Points::pack(points), trim: None }))
    }

    /// The same, from points in board coordinates.
    pub fn stroke_through(id: Id, style: Style, points: &mut [InkPoint]) -> Self {
        let origin = points[0].position;
        points.iter_mut().for_each(|point| point.position -= origin);
        Self::stroke(id, origin, style, points)
    }

    pub fn ink(&self) -> Option<&Stroke> {
        if let Content::Stroke(stroke) = &self.content { Some(stroke) } else { None }
    }

    pub fn figure(&self) -> Option<&Figure> {
        if let Content::Figure(figure) = &self.content { Some(figure) } else { None }
    }

    pub fn connector(&self) -> Option<&Connector> {
        if let Some(Figure::Connector(connector)) = self.figure() { Some(connector) } else { None }
    }

    /// Empty if it has none.
    pub fn text(&self) -> &str {
        self.figure().map_or("", Figure::text)
    }

    pub fn has_asset(&self) -> bool {
        self.figure().is_some_and(|figure| figure.asset().is_some())
    }

    /// A stroke through other points. Any other item comes back as it is.
    pub fn with_points(&self, points: &[InkPoint]) -> Self {
        let altered =
            |stroke: &Stroke| Content::Stroke(Stroke { points: Points::pack(points), ..stroke.clone() });
        self.ink().map_or_else(|| self.clone(), |stroke| self.with(DVec2::ZERO, altered(stroke)))
    }

    pub fn with_trim(mut self, trim: Trim) -> Self {
        if let Content::Stroke(stroke) = &mut self.content {
            stroke.trim = trim.boxed();
        }
        self
    }

    /// With other content, whose origin is at `origin` in the present content's coordinates.
    pub fn with(&self, origin: DVec2, content: impl Into<Content>) -> Self {
        let placement = self.placement * DAffine2::from_translation(origin);
        Self { placement, content: content.into(), groups: self.groups.clone(), ..*self }.measured()
    }

    /// With its figure altered, if it is one.
    pub fn edited(&self, edit: impl FnOnce(&mut Figure)) -> Self {
        let mut item = self.clone();
        if let Content::Figure(figure) = &mut item.content {
            edit(figure);
        }
        item.measured()
    }

    /// Moved by a transform of the board. A stroke's points stay shared with the original.
    pub fn transformed(&self, transform: DAffine2) -> Self {
        let mut moved = Self { placement: transform * self.placement, ..self.clone() };
        if transform.matrix2 == DMat2::IDENTITY {
            return Self { bounds: self.bounds.translated(transform.translation), ..moved };
        }
        if let Content::Figure(figure) = &mut moved.content {
            moved.placement = absorb_stretch(figure, moved.placement);
        }
        moved.measured()
    }

    pub fn translated(&self, by: DVec2) -> Self {
        self.transformed(DAffine2::from_translation(by))
    }

    /// Board units to one of the item's own.
    pub fn scale(&self) -> f64 {
        scale_of(self.placement)
    }

    /// Roughly the memory that its content takes. An asset is on disk.
    pub fn content_bytes(&self) -> usize {
        match &self.content {
            Content::Stroke(stroke) => stroke.points.as_bytes().len(),
            Content::Figure(figure) => {
                size_of::<Figure>() + figure.text().len() + size_of_val(&figure.vertices()[..])
            }
        }
    }

    /// Why no board can hold this item, if none can.
    pub fn fault(&self) -> Option<&'static str> {
        if !self.placement.is_finite() || !self.order.is_finite() {
            Some("a number that is not finite")
        } else if self
            .ink()
            .is_some_and(|stroke| !(THINNEST..FURTHEST).contains(&stroke.style.width_after(self.placement)))
        {
            Some("an impossible width")
        } else if self.figure().is_some_and(|figure| !is_sound(figure) || (self.scale() - 1.0).abs() > 1e-3) {
            Some("an impossible size, or too much text or too many points")
        } else if self.bounds.is_empty() || !Rect::around(DVec2::ZERO, FURTHEST).encloses(self.bounds) {
            Some("a position beyond the edge of the board")
        } else {
            None
        }
    }
}

impl From<Figure> for Content {
    fn from(figure: Figure) -> Self {
        Self::Figure(Box::new(figure))
    }
}

pub(super) fn is_sound(figure: &Figure) -> bool {
    let has_room = |size: DVec2| size.cmpge(DVec2::splat(THINNEST)).all() && size.is_finite();
    figure.size().is_none_or(has_room)
        && figure.is_sound()
        && figure.words().is_none_or(|(words, _)| words.is_sound())
}

/// Resizes `figure` by as much as `placement` stretches, and answers the rigid placement that is
/// left. A figure cannot be sheared, so it keeps its centre and comes as near as it can.
fn absorb_stretch(figure: &mut Figure, placement: DAffine2) -> DAffine2 {
    let DMat2 { x_axis, y_axis } = placement.matrix2;
    let Some(across) = x_axis.try_normalize() else { return placement };
    let by = dvec2(x_axis.length(), across.perp_dot(y_axis).abs());
    let turn = DMat2::from_cols(across, across.perp() * across.perp_dot(y_axis).signum());
    let centre = figure.size().unwrap_or_default() / 2.0;
    if let Figure::Connector(connector) = figure {
        let shear = DMat2::from_diagonal(by.recip()) * turn.transpose() * placement.matrix2;
        connector.points.iter_mut().for_each(|point| *point = shear * *point);
    }
    if !by.abs_diff_eq(DVec2::ONE, 1e-12) {
        figure.stretch(by);
    }
    DAffine2::from_mat2_translation(turn, placement.transform_point2(centre) - turn * (centre * by))
}
