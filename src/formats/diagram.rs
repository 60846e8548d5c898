//! What the readers of other diagram programs share: pages with no edges, labels, bindings and common outlines.

use std::f64::consts::TAU;

use glam::{BVec2, DAffine2, DVec2, Vec2Swizzles, dvec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{ImportBuilder, MAX_PAGES};
use super::error::LimitError;
use crate::geometry::{Rect, about};
use crate::model::{
    BindTarget, Color, Figure, Id, IdSource, Item, Page, Shape, ShapeKind, Table, TableAxis, Text,
    TextContent,
};
use crate::text::RichText;

const PAGE_MARGIN: f64 = 48.0;
/// The deepest nesting of groups and containers.
const MAX_DEPTH: usize = 100;
/// A label shrinks to fit its shape, but to no less than this. One that needs more room becomes a text of its own.
const MIN_LABEL_SCALE: f64 = 0.8;

pub fn check_depth(depth: usize) -> Result<(), LimitError> {
    if depth > MAX_DEPTH { Err(LimitError::GroupDepth { max_depth: MAX_DEPTH }) } else { Ok(()) }
}

/// A page of a program whose pages have no edges.
pub struct Sheet {
    pub id: Id,
    pub name: String,
    pub color: Color,
    /// Its items, from back to front.
    pub items: Vec<Item>,
}

/// Adds a page that fits each sheet's items, in a column. The first sheet keeps its coordinates.
pub fn add_sheets(builder: &mut ImportBuilder, sheets: Vec<Sheet>) -> Result<(), LimitError> {
    if sheets.len() > MAX_PAGES {
        return Err(LimitError::Pages { max_pages: MAX_PAGES });
    }
    let mut next_corner = None;
    let mut pages = Vec::new();
    let mut contents = Vec::new();
    for Sheet { id, name, color, mut items } in sheets {
        items.retain(|item| builder.check_item(item));
        let bounds: Rect = items.iter().map(|item| item.bounds).collect();
        let area =
            if bounds.is_empty() { Rect::at(DVec2::ZERO, Page::WIDE) } else { bounds.inflated(PAGE_MARGIN) };
        let area = Rect { min: area.min.floor(), max: area.max.ceil() };
        let corner = next_corner.unwrap_or(area.min);
        next_corner = Some(corner + DVec2::Y * (area.size().y + Page::GAP));
        let is_named = !name
            .trim_end_matches(|letter: char| letter.is_ascii_digit() || " -".contains(letter))
            .eq_ignore_ascii_case("page");
        if is_named && !name.is_empty() {
            builder.warnings.add_about("left out a page's name", &name);
        }
        pages.push(Item {
            locked: true,
            ..Item::new(id, corner, Figure::Page(Page { size: area.size(), color, ..Page::default() }))
        });
        contents.extend(items.into_iter().map(|item| item.translated(corner - area.min)));
    }
    add_items(builder, pages.into_iter().chain(contents));
    Ok(())
}

/// Adds items whose ids come from a file. Where the file repeats an id, the first item keeps it.
pub fn add_items(builder: &mut ImportBuilder, items: impl IntoIterator<Item = Item>) {
    let mut used = FxHashSet::default();
    for item in items {
        let id = if used.insert(item.id) { item.id } else { builder.ids.next() };
        builder.add(Item { id, ..item });
    }
}

/// A text and the place that another program gives it.
pub struct Label {
    pub content: TextContent,
    pub area: Rect,
    /// Where it is in its area, from 0 at the top to 1 at the bottom.
    pub vertical: f64,
    pub wraps: bool,
    /// It reads upwards.
    pub is_turned: bool,
}

impl Label {
    /// Returns it as a text of its own. `placement` maps its area to the board.
    pub fn into_item(self, id: Id, placement: DAffine2) -> Item {
        let (room, angle) =
            if self.is_turned { (self.area.size().yx(), -TAU / 4.0) } else { (self.area.size(), 0.0) };
        let anchor = dvec2(self.content.typography.align.share(), self.vertical);
        let wraps = self.wraps && room.x >= 3.0 * self.content.typography.font_size;
        let text = Text::new(self.content, wraps.then_some(room.x));
        let to_centre = DAffine2::from_translation((room - text.size) * anchor - room / 2.0);
        Item::placed_by(
            id,
            placement * DAffine2::from_angle_translation(angle, self.area.centre()) * to_centre,
            Figure::Text(text),
        )
    }

    /// Returns `shape` with this label. The shape leaves less room, so the font shrinks until the lines break as they did.
    /// Returns `None` if it would have to shrink noticeably.
    fn fitted_in(&self, shape: &Shape) -> Option<Shape> {
        let mut words = self.content.clone();
        words.text = self.content.text.replace(' ', "\n").into();
        let whole = self.content.measure(None).x;
        let needed =
            if self.wraps && whole > 1.1 * self.area.size().x { words.measure(None).x } else { whole };
        let mut shape = Shape { label: self.content.clone(), ..shape.clone() };
        let room = shape.label_rect().size();
        // A word that only just fits may still be broken.
        let scale = (0.97 * room.x / needed).min(1.0);
        shape.label.typography.font_size *= scale;
        (scale >= MIN_LABEL_SCALE && shape.label.measure(Some(room.x)).y * MIN_LABEL_SCALE <= room.y * scale)
            .then_some(shape)
    }

    /// Returns whether it looks the same in the middle of a shape of this size, where a shape's own label always is.
    fn suits(&self, size: DVec2) -> bool {
        let needed = self.content.measure(self.wraps.then_some(size.x));
        let centre = self.area.min.y + needed.y / 2.0 + (self.area.size().y - needed.y) * self.vertical;
        let offset = dvec2(self.area.centre().x, centre) - size / 2.0;
        !self.is_turned && offset.abs().max_element() <= self.content.typography.font_size / 2.0
    }
}

/// Gives a figure a label. If it cannot be the figure's own, it follows the figure as a text in a group with it.
/// `placement` maps the label's area to the board.
pub fn labelled(item: Item, label: Label, placement: DAffine2, ids: &mut IdSource) -> Vec<Item> {
    match item.figure() {
        _ if label.content.text.trim().is_empty() => vec![item],
        Some(Figure::Shape(shape))
            if label.suits(shape.size)
                && let Some(shape) = label.fitted_in(shape) =>
        {
            vec![item.with_content(DVec2::ZERO, Figure::Shape(shape))]
        }
        _ => {
            let groups: Box<[Id]> = [ids.next()].into();
            [item, label.into_item(ids.next(), placement)]
                .map(|item| Item { groups: groups.clone(), ..item })
                .into()
        }
    }
}

/// Returns the transform that mirrors a box of this size within itself, along either axis.
pub fn mirror(size: DVec2, [horizontally, vertically]: [bool; 2]) -> DAffine2 {
    about(
        size / 2.0,
        DAffine2::from_scale(DVec2::select(BVec2::new(horizontally, vertically), DVec2::NEG_ONE, DVec2::ONE)),
    )
}

/// Returns a table of one column that stands for a file or a web page: its title, over anything else that is known.
pub fn card(rows: Vec<RichText>, width: f64, font_size: f64) -> Option<Figure> {
    let mut style = TextContent::default();
    style.typography.font_size = font_size;
    let rows = rows.into_iter().filter(|text| !text.trim().is_empty()).map(|text| vec![text]).collect();
    let mut table = Table::new(rows, &style, true)?;
    table.resize(TableAxis::Column, 0, Some(width.clamp(4.0 * font_size, 1e6)));
    Some(Figure::Table(table))
}

/// Finds what connectors can be bound to among a diagram's items.
pub struct Targets<'a> {
    items: FxHashMap<Id, &'a Item>,
    members: FxHashMap<Id, Vec<&'a Item>>,
}

impl<'a> Targets<'a> {
    pub fn among(items: impl IntoIterator<Item = &'a Item>) -> Self {
        let mut targets = Self { items: FxHashMap::default(), members: FxHashMap::default() };
        for item in items.into_iter().filter(|item| item.validate().is_ok()) {
            targets.items.entry(item.id).or_insert(item);
            for &group in &item.groups {
                targets.members.entry(group).or_default().push(item);
            }
        }
        targets
    }

    pub fn item(&self, id: Id) -> Option<BindTarget> {
        BindTarget::of(self.items.get(&id)?)
    }

    pub fn item_or_group(&self, id: Id) -> Option<BindTarget> {
        self.item(id).or_else(|| BindTarget::of_group(self.members.get(&id)?))
    }
}

/// Returns a polygon with these corners, in fractions of its box.
pub fn polygon(corners: &[[f64; 2]]) -> ShapeKind {
    ShapeKind::Polygon(corners.iter().copied().map(Into::into).collect())
}

/// Returns a polygon that fills its box and has a corner at the top. Every second corner is `inner` times as far
/// from the centre, which makes a star.
pub fn regular_polygon(count: u32, inner: f64) -> ShapeKind {
    let corner = |index: u32| {
        DVec2::from_angle(TAU * (f64::from(index) / f64::from(count) - 0.25))
            * if index % 2 == 1 { inner } else { 1.0 }
    };
    let bounds = Rect::enclosing((0..count).map(corner));
    ShapeKind::Polygon((0..count).map(|index| (corner(index) - bounds.min) / bounds.size()).collect())
}

/// Returns a broad arrow that points right. `head` is a fraction of its length, and `shaft` one of its breadth.
pub fn block_arrow(head: f64, shaft: f64) -> ShapeKind {
    let [neck, top, bottom] = [1.0 - head, 0.5 - shaft / 2.0, 0.5 + shaft / 2.0];
    polygon(&[[0.0, top], [neck, top], [neck, 0.0], [1.0, 0.5], [neck, 1.0], [neck, bottom], [0.0, bottom]])
}

pub fn octagon() -> ShapeKind {
    polygon(&[
        [0.29, 0.0],
        [0.71, 0.0],
        [1.0, 0.29],
        [1.0, 0.71],
        [0.71, 1.0],
        [0.29, 1.0],
        [0.0, 0.71],
        [0.0, 0.29],
    ])
}

/// Returns a polygon turned clockwise within its box. Any other kind stays as it is.
pub fn turned(kind: ShapeKind, quarter_turns: u32) -> ShapeKind {
    let ShapeKind::Polygon(corners) = kind else { return kind };
    let turn = |corner: DVec2| (0..quarter_turns).fold(corner, |corner, _| dvec2(1.0 - corner.y, corner.x));
    ShapeKind::Polygon(corners.into_iter().map(turn).collect())
}
