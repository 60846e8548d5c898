//! One thing on the board.

use glam::{DAffine2, DMat2, DVec2, dvec2};

use super::stroke::scale_of;
use super::{
    Binding, Connector, Content, Decoration, DrawContext, DrawOptions, ExtraProperties, Figure, Geometry, Id,
    ItemKind, Layer, OrderKey, Page, Primitive, Stroke, StrokeStyle, StyleProperty, TextSlot, link,
};
use crate::geometry::Rect;
use crate::ink::{InkPoint, PointBudget, Points};
use crate::media::Asset;

/// No part of an item lies further from the origin than this, which is well past where the camera can go.
const MAX_DISTANCE: f64 = 1e11;
/// Far below anything that shows at the greatest zoom, and far above where `f64` underflows.
const MIN_WIDTH: f64 = 1e-12;

/// Why no board can hold an item. Each message completes "an item with".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidItem {
    #[error("a number that is not finite")]
    NotFinite,
    #[error("an impossible width")]
    Width,
    #[error("an impossible size, or too much text or too many points")]
    Size,
    #[error("a position beyond the edge of the board")]
    OutOfBounds,
}

/// An item is immutable once it is on a board. An edit replaces it with another that has the same id.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub id: Id,
    pub layer: Id,
    /// The groups that it belongs to, innermost first.
    pub groups: Box<[Id]>,
    /// Its place in its layer, from back to front.
    pub order: OrderKey,
    /// Decides how its sketchy lines wobble.
    pub seed: u64,
    /// When it was made, in milliseconds since 1970, or 0 if that is unknown.
    pub created: i64,
    pub locked: bool,
    /// Maps the content's local coordinates to the board.
    pub placement: DAffine2,
    pub content: Content,
    pub extra: ExtraProperties,
    /// The bounds follow from the placement and the content, and the methods that change those update them.
    pub bounds: Rect,
}

impl Item {
    /// Makes an item on the first layer, with its local origin at `origin`.
    pub fn new(id: Id, origin: DVec2, content: impl Into<Content>) -> Self {
        Self::placed_by(id, DAffine2::from_translation(origin), content)
    }

    /// Makes an item on the first layer. A figure's `placement` must not scale it.
    pub fn placed_by(id: Id, placement: DAffine2, content: impl Into<Content>) -> Self {
        let unmeasured = Self {
            id,
            layer: Layer::FIRST,
            groups: Box::default(),
            order: OrderKey::default(),
            seed: 0,
            created: 0,
            locked: false,
            placement,
            content: content.into(),
            extra: ExtraProperties::default(),
            bounds: Rect::EMPTY,
        };
        unmeasured.measured()
    }

    /// Makes a stroke whose `points` are relative to `origin`.
    pub fn new_stroke(id: Id, origin: DVec2, style: StrokeStyle, points: &[InkPoint]) -> Self {
        Self::new(
            id,
            origin,
            Content::Stroke(Stroke { style, points: Points::pack(points), decoration: None }),
        )
    }

    /// Makes a stroke from points on the board, and leaves `points` relative to the first of them.
    pub fn stroke_through(id: Id, style: StrokeStyle, points: &mut [InkPoint]) -> Self {
        let origin = points[0].position;
        for point in points.iter_mut() {
            point.position -= origin;
        }
        Self::new_stroke(id, origin, style, points)
    }

    pub fn kind(&self) -> ItemKind {
        self.figure().map_or(ItemKind::Stroke, ItemKind::of)
    }

    /// Returns its kind's name in files, even if this build does not know the kind.
    pub fn kind_name(&self) -> &str {
        match self.figure() {
            Some(Figure::Unknown(unknown)) => unknown.kind_name(),
            _ => self.kind().name(),
        }
    }

    pub fn is_placeholder(&self) -> bool {
        self.kind() == ItemKind::Unknown
    }

    pub fn stroke(&self) -> Option<&Stroke> {
        self.content.stroke()
    }

    pub fn figure(&self) -> Option<&Figure> {
        self.content.figure()
    }

    pub fn connector(&self) -> Option<&Connector> {
        if let Some(Figure::Connector(connector)) = self.figure() { Some(connector) } else { None }
    }

    pub fn page(&self) -> Option<&Page> {
        if let Some(Figure::Page(page)) = self.figure() { Some(page) } else { None }
    }

    /// Returns the link of the item as a whole.
    pub fn link(&self) -> Option<&str> {
        self.extra.link()
    }

    /// Returns each of its texts that is not empty.
    pub fn texts(&self) -> Vec<TextSlot<'_>> {
        let mut texts = self.figure().map_or_else(Vec::new, |figure| figure.texts());
        texts.retain(|slot| !slot.content.text.is_empty());
        texts
    }

    /// Returns all of its text without styles, which is empty if it has none.
    pub fn text(&self) -> &str {
        self.figure().map_or("", |figure| figure.plain_text())
    }

    /// Returns the image or PDF that it shows.
    pub fn asset(&self) -> Option<&Asset> {
        self.figure()?.asset()
    }

    /// Returns whether it moves with what lies on it, as a frame or a page does.
    pub fn is_container(&self) -> bool {
        self.figure().is_some_and(|figure| figure.is_container())
    }

    /// Returns whether it is a frame that hides whatever of its contents reaches over its edge.
    pub fn clips(&self) -> bool {
        matches!(self.figure(), Some(Figure::Frame(frame)) if frame.clips)
    }

    /// Returns whether `item` lies on this page or in this frame.
    pub fn holds(&self, item: &Self) -> bool {
        let fits = if item.is_container() {
            self.layout_bounds().encloses(item.bounds)
        } else {
            item.bounds.size().cmple(self.bounds.size()).all()
        };
        item.id != self.id
            && item.kind() != ItemKind::Page
            && fits
            && self.geometry().surrounds(item.bounds.centre())
    }

    /// Returns the area whose look depends on it. What a frame clips can reach half its size beyond it.
    pub fn affected_area(&self) -> Rect {
        if self.clips() { Rect::centred(self.bounds.centre(), 2.0 * self.bounds.size()) } else { self.bounds }
    }

    /// Returns the ids of the items that it is bound to, if it is a connector.
    pub fn targets(&self) -> impl Iterator<Item = Id> + use<> {
        let bindings = self.connector().map_or([None; 2], |connector| connector.bindings);
        bindings.into_iter().flatten().map(|binding| binding.to)
    }

    pub fn geometry(&self) -> Geometry<'_> {
        let badge = self.link().map(|_| link::badge_in(self.bounds));
        Geometry { content: &self.content, placement: self.placement, bounds: self.bounds, badge }
    }

    /// Returns the bounds that it is aligned and resized by. A figure's leave out the width of its line.
    pub fn layout_bounds(&self) -> Rect {
        match self.figure().and_then(|figure| figure.size()) {
            Some(size) => Rect::at(DVec2::ZERO, size).transformed(self.placement),
            None => self.bounds,
        }
    }

    /// Returns the number of board units in one of its local units.
    pub fn scale(&self) -> f64 {
        scale_of(self.placement)
    }

    /// Returns a figure's drawing from back to front, with its text last. A stroke's is empty.
    pub fn drawing(&self, options: DrawOptions) -> Vec<Primitive<'_>> {
        let Some(figure) = self.figure() else { return Vec::new() };
        let geometry = self.geometry();
        let text_corners = geometry.text_corners();
        let mut drawing = figure.draw(&DrawContext {
            options,
            visible: options.visible.intersection(self.bounds).transformed(self.placement.inverse()),
            text_bounds: text_corners
                .map(|corners| Rect::enclosing(corners.map(|corner| geometry.to_local(corner)))),
            seed: self.seed,
        });
        if text_corners.is_some()
            && let Some((content, area)) = figure.text_content()
        {
            drawing.push(Primitive::Text(TextSlot { content, area, background: figure.text_background() }));
        }
        drawing
    }

    /// Returns its style properties, with widths in board units.
    pub fn styles(&self) -> Vec<StyleProperty> {
        match &self.content {
            Content::Stroke(stroke) => {
                stroke.style.properties().map(|property| property.scale_width(self.scale())).into()
            }
            Content::Figure(figure) => figure.all_styles(),
        }
    }

    /// Estimates the memory that its content takes. An asset is on disk, and does not count.
    pub fn content_bytes(&self) -> usize {
        match &self.content {
            Content::Stroke(stroke) => stroke.points.size(),
            Content::Figure(figure) => {
                size_of::<Figure>() + figure.plain_text().len() + size_of_val(&figure.vertices()[..])
            }
        }
    }

    /// Checks that a board and its file can hold this item.
    pub fn validate(&self) -> Result<(), InvalidItem> {
        let has_valid_width =
            |stroke: &Stroke| (MIN_WIDTH..MAX_DISTANCE).contains(&stroke.style.width_after(self.placement));
        let has_valid_size = |figure: &Figure| figure.is_drawable() && (self.scale() - 1.0).abs() <= 1e-3;
        if !self.placement.is_finite() {
            Err(InvalidItem::NotFinite)
        } else if !self.stroke().is_none_or(has_valid_width) {
            Err(InvalidItem::Width)
        } else if !self.figure().is_none_or(has_valid_size) {
            Err(InvalidItem::Size)
        } else if self.bounds.is_empty() || !Rect::around(DVec2::ZERO, MAX_DISTANCE).encloses(self.bounds) {
            Err(InvalidItem::OutOfBounds)
        } else {
            Ok(())
        }
    }

    /// Gives a new item its place, and a seed that follows from that. The id would not do as a seed, since
    /// an import gets new ids each time that it is read.
    pub fn at_order(self, order: i64) -> Self {
        Self { order: order.into(), seed: (order as f64).to_bits(), ..self }
    }

    /// Recomputes its bounds.
    pub fn measured(mut self) -> Self {
        let bounds = self.geometry().measure();
        self.bounds = if self.link().is_some() { link::with_badge(bounds) } else { bounds };
        self
    }

    pub fn with_link(&self, link: Option<&str>) -> Self {
        Self { extra: self.extra.with_link(link), ..self.clone() }.measured()
    }

    /// Returns a copy with other content, whose origin is at `origin` in the present local coordinates.
    pub fn with_content(&self, origin: DVec2, content: impl Into<Content>) -> Self {
        let placement = self.placement * DAffine2::from_translation(origin);
        self.with_placed_content(placement, content.into())
    }

    /// Returns a copy that is `connector`, whose points are on the board.
    pub fn with_connector(&self, mut connector: Connector) -> Self {
        let origin = connector.points[0];
        for point in &mut connector.points {
            *point -= origin;
        }
        self.with_placed_content(DAffine2::from_translation(origin), Figure::Connector(connector).into())
    }

    fn with_placed_content(&self, placement: DAffine2, content: Content) -> Self {
        Self {
            placement,
            content,
            groups: self.groups.clone(),
            order: self.order.clone(),
            extra: self.extra.clone(),
            ..*self
        }
        .measured()
    }

    /// Returns a copy of a stroke with other points. Any other item is returned unchanged.
    pub fn with_points(&self, points: &[InkPoint]) -> Self {
        let Some(stroke) = self.stroke() else { return self.clone() };
        self.with_content(
            DVec2::ZERO,
            Content::Stroke(Stroke { points: Points::pack(points), ..stroke.clone() }),
        )
    }

    /// Counts a stroke's points against the memory that a board may use for them.
    pub fn within(mut self, budget: &mut PointBudget) -> Self {
        if let Content::Stroke(stroke) = &mut self.content {
            budget.admit(&mut stroke.points);
        }
        self
    }

    pub fn with_decoration(mut self, decoration: Decoration) -> Self {
        if let Content::Stroke(stroke) = &mut self.content {
            stroke.decoration = decoration.boxed();
        }
        self
    }

    /// Binds each end of a connector to the item that `new_target` returns for its present one, or unbinds it.
    pub fn with_targets(mut self, new_target: impl Fn(Id) -> Option<Id>) -> Self {
        if let Content::Figure(figure) = &mut self.content
            && let Figure::Connector(connector) = &mut **figure
        {
            let rebind = |binding: Binding| Some(Binding { to: new_target(binding.to)?, ..binding });
            connector.bindings = connector.bindings.map(|binding| binding.and_then(rebind));
        }
        self
    }

    /// Returns a copy whose figure has been edited. A stroke is returned unchanged.
    pub fn edited(&self, edit: impl FnOnce(&mut Figure)) -> Self {
        let mut item = self.clone();
        if let Content::Figure(figure) = &mut item.content {
            edit(figure);
        }
        item.measured()
    }

    /// Returns a copy with a style property set. A width is in board units.
    pub fn restyled(&self, property: StyleProperty) -> Self {
        let mut item = self.clone();
        match &mut item.content {
            Content::Stroke(stroke) => {
                stroke.style = stroke.style.restyled(property.scale_width(1.0 / self.scale()))
            }
            Content::Figure(figure) => figure.restyle(property),
        }
        let recolors_ink = matches!(property, StyleProperty::Color(_) | StyleProperty::Opacity(_))
            && self.stroke().is_some();
        if recolors_ink || item == *self { item } else { item.measured() }
    }

    /// Returns a copy moved by a transform of the board. A stroke shares its points with the original.
    pub fn transformed(&self, transform: DAffine2) -> Self {
        let mut moved = Self { placement: transform * self.placement, ..self.clone() };
        if transform.matrix2 == DMat2::IDENTITY {
            return Self { bounds: self.bounds.translated(transform.translation), ..moved };
        }
        if let Content::Figure(figure) = &mut moved.content {
            moved.placement = absorb_scale(figure, moved.placement);
        }
        moved.measured()
    }

    pub fn translated(&self, offset: DVec2) -> Self {
        self.transformed(DAffine2::from_translation(offset))
    }
}

/// Resizes `figure` by as much as `placement` scales, and returns the rigid placement that is left.
/// A box cannot be sheared, so it keeps its centre and comes as near as it can.
fn absorb_scale(figure: &mut Figure, placement: DAffine2) -> DAffine2 {
    let DMat2 { x_axis, y_axis } = placement.matrix2;
    let Some(direction) = x_axis.try_normalize() else { return placement };
    let factors = dvec2(x_axis.length(), direction.perp_dot(y_axis).abs());
    let rotation = DMat2::from_cols(direction, direction.perp() * direction.perp_dot(y_axis).signum());
    let centre = figure.size().unwrap_or_default() / 2.0;
    figure.shear(DMat2::from_diagonal(factors.recip()) * rotation.transpose() * placement.matrix2);
    if !factors.abs_diff_eq(DVec2::ONE, 1e-12) {
        figure.stretch(factors);
    }
    DAffine2::from_mat2_translation(
        rotation,
        placement.transform_point2(centre) - rotation * (centre * factors),
    )
}
