//! Converts one tldraw shape to items.

use glam::{DAffine2, DVec2, dvec2};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::style::{LABEL_SIZES, Shade, Style, TEXT_SIZES};
use super::{arrow, ink};
use crate::formats::builder::{ImportBuilder, MIN_SIZE};
use crate::formats::data_url;
use crate::formats::diagram::{self, Label, block_arrow, polygon, regular_polygon, turned};
use crate::formats::error::ItemError;
use crate::formats::foreign_json::LenientValue;
use crate::formats::warnings::Warnings;
use crate::geometry::Rect;
use crate::media::Asset;
use crate::model::{Figure, Frame, Id, Image, Item, Note, Shape, ShapeKind};

const LABEL_PADDING: f64 = 16.0;
const NOTE_SIDE: f64 = 200.0;
const CARD_FONT_SIZE: f64 = 14.0;

pub fn id_of(name: &Value) -> Id {
    name.text().to_owned().into()
}

/// The `props` of each asset, and the images that have been decoded from them.
pub struct Assets<'a> {
    props: &'a FxHashMap<&'a str, &'a Value>,
    images: FxHashMap<String, Option<Asset>>,
}

impl<'a> Assets<'a> {
    pub fn new(props: &'a FxHashMap<&'a str, &'a Value>) -> Self {
        Self { props, images: FxHashMap::default() }
    }

    fn text(&self, id: &str, key: &str) -> &'a str {
        self.props.get(id).map_or("", |props| props[key].text())
    }

    fn image(&mut self, id: &str, warnings: &mut Warnings) -> Option<Asset> {
        let url = self.text(id, "src");
        self.images.entry(id.into()).or_insert_with(|| data_url::image(url, warnings)).clone()
    }
}

pub struct ShapeRecord<'a> {
    id: Id,
    kind: &'a str,
    props: &'a Value,
    style: Style<'a>,
    placement: DAffine2,
}

impl<'a> ShapeRecord<'a> {
    pub fn new(record: &'a Value, placement: DAffine2, opacity: f64) -> Self {
        let props = &record["props"];
        Self {
            id: id_of(&record["id"]),
            kind: record["type"].text(),
            props,
            style: Style { props, opacity },
            placement,
        }
    }

    /// Returns the shape's item, followed by its label if that is an item too.
    pub fn to_items(&self, assets: &mut Assets, builder: &mut ImportBuilder) -> Result<Vec<Item>, ItemError> {
        let warnings = &mut builder.warnings;
        let mut items = vec![match self.kind {
            "draw" | "highlight" => {
                ink::stroke(self.id, self.style, self.kind == "highlight")?.transformed(self.placement)
            }
            "line" => self.item(Figure::Connector(arrow::line(self.style)?)),
            "arrow" => self.item(Figure::Connector(arrow::unrouted(self.style, warnings))),
            "text" => self.text(warnings)?,
            "note" => self.item(Figure::Note(self.note(warnings))),
            "frame" => self.item(Figure::Frame(Frame::new(self.props["name"].text().into(), self.size()?))),
            "image" => self.image(assets, warnings)?,
            "bookmark" | "embed" | "video" => self.card(assets, warnings)?,
            "geo" => self.geo(warnings)?,
            other => {
                let mut shape = Shape::new(
                    ShapeKind::Rectangle,
                    self.size().map_err(|_| ItemError::UnsupportedType(other.into()))?,
                );
                warnings.add(format!("drew a shape of the unknown type \"{other:.40}\" as a labelled box"));
                shape.label.text = other.into();
                self.item(Figure::Shape(shape))
            }
        }];
        if self.kind == "geo" {
            items =
                diagram::labelled(items.remove(0), self.label(warnings)?, self.placement, &mut builder.ids);
        }
        if let Some(url) = self.props["url"].as_str().filter(|url| !url.is_empty()) {
            items[0] = items[0].with_link(Some(url));
        }
        Ok(items)
    }

    fn item(&self, figure: Figure) -> Item {
        Item::placed_by(self.id, self.placement, figure)
    }

    fn mirrored(&self, figure: Figure) -> Item {
        let mirror = diagram::mirror(
            figure.size().unwrap_or_default(),
            ["flipX", "flipY"].map(|key| self.props[key] == true),
        );
        Item::placed_by(self.id, self.placement * mirror, figure)
    }

    /// Returns how much taller its text has made it.
    fn growth(&self) -> DVec2 {
        DVec2::Y * self.props["growY"].number().unwrap_or(0.0)
    }

    fn size(&self) -> Result<DVec2, ItemError> {
        let [width, height] =
            ["w", "h"].map(|key| self.props[key].number().ok_or(ItemError::Missing("size")));
        Ok((dvec2(width?, height?) + self.growth()).max(MIN_SIZE))
    }

    fn geo(&self, warnings: &mut Warnings) -> Result<Item, ItemError> {
        let name = self.props["geo"].text();
        let size = self.size()?;
        let kind = kind_named(name).unwrap_or_else(|| {
            warnings.add(format!("drew a shape of the unknown kind \"{name:.40}\" as a box"));
            ShapeKind::Rectangle
        });
        let style = self.style.of_shape();
        let radius = match name {
            "oval" => size.min_element() / 2.0,
            "rectangle" if style.sketchy => (2.0 * style.width).min(size.min_element() / 4.0),
            _ => 0.0,
        };
        Ok(self.mirrored(Figure::Shape(Shape { radius, style, ..Shape::new(kind, size) })))
    }

    fn label(&self, warnings: &mut Warnings) -> Result<Label, ItemError> {
        let size = self.size()?;
        Ok(Label {
            content: self.style.text(LABEL_SIZES, "labelColor", warnings),
            area: Rect::at(DVec2::ZERO, size)
                .inflated(-(LABEL_PADDING * self.style.scale()).min(size.min_element() / 4.0)),
            vertical: match self.props["verticalAlign"].text() {
                "start" => 0.0,
                "end" => 1.0,
                _ => 0.5,
            },
            wraps: true,
            is_turned: false,
        })
    }

    fn text(&self, warnings: &mut Warnings) -> Result<Item, ItemError> {
        let content = self.style.text(TEXT_SIZES, "color", warnings);
        if content.text.is_empty() {
            return Err(ItemError::Missing("text"));
        }
        let wraps = self.props["autoSize"] == false;
        // The width of a text that fits itself is not kept up to date.
        let width = if wraps {
            self.props["w"].number().unwrap_or(0.0).max(0.0) * self.style.scale()
        } else {
            content.measure(None).x
        };
        let area = Rect::at(DVec2::ZERO, DVec2::X * width);
        Ok(Label { content, area, vertical: 0.0, wraps, is_turned: false }.into_item(self.id, self.placement))
    }

    fn note(&self, warnings: &mut Warnings) -> Note {
        Note {
            size: ((NOTE_SIDE + self.growth()) * self.style.scale()).max(MIN_SIZE),
            color: self.style.color("color", Shade::Note),
            content: self.style.text(LABEL_SIZES, "labelColor", warnings),
        }
    }

    fn image(&self, assets: &mut Assets, warnings: &mut Warnings) -> Result<Item, ItemError> {
        let crop = &self.props["crop"];
        if crop["isCircle"] == true {
            warnings.add("made a round image rectangular");
        }
        let corner = |key: &str| Some(ink::position(&crop[key])?.clamp(DVec2::ZERO, DVec2::ONE));
        let crop = corner("topLeft").zip(corner("bottomRight")).filter(|(near, far)| near.cmplt(*far).all());
        Ok(self.mirrored(Figure::Image(Image {
            size: self.size()?,
            crop: crop.map_or(Image::default().crop, Into::into),
            opacity: (self.style.opacity * 255.0).round() as u8,
            asset: assets.image(self.props["assetId"].text(), warnings),
        })))
    }

    fn card(&self, assets: &Assets, warnings: &mut Warnings) -> Result<Item, ItemError> {
        let [title, name, description] =
            ["title", "name", "description"].map(|key| assets.text(self.props["assetId"].text(), key));
        let rows = [title, name, description, self.props["url"].text()].map(Into::into).into();
        let card =
            diagram::card(rows, self.size()?.x, CARD_FONT_SIZE).ok_or(ItemError::Missing("address"))?;
        warnings.add(if self.kind == "video" {
            "made a video a card with its name"
        } else {
            "made a web page a card with a link to it"
        });
        Ok(self.item(card))
    }
}

fn kind_named(name: &str) -> Option<ShapeKind> {
    let arrow = |quarter_turns| turned(block_arrow(0.38, 0.68), quarter_turns);
    Some(match name {
        "rectangle" | "oval" => ShapeKind::Rectangle,
        "ellipse" => ShapeKind::Ellipse,
        "triangle" => ShapeKind::Triangle,
        "diamond" => ShapeKind::Diamond,
        "cloud" => ShapeKind::Cloud,
        "rhombus" => ShapeKind::Parallelogram,
        "rhombus-2" => polygon(&[[0.0, 0.0], [0.8, 0.0], [1.0, 1.0], [0.2, 1.0]]),
        "trapezoid" => polygon(&[[0.2, 0.0], [0.8, 0.0], [1.0, 1.0], [0.0, 1.0]]),
        "pentagon" => regular_polygon(5, 1.0),
        "hexagon" => regular_polygon(6, 1.0),
        "octagon" => diagram::octagon(),
        "star" => regular_polygon(10, 0.5),
        "arrow-right" => arrow(0),
        "arrow-down" => arrow(1),
        "arrow-left" => arrow(2),
        "arrow-up" => arrow(3),
        "heart" => polygon(&[
            [0.5, 1.0],
            [0.1, 0.55],
            [0.0, 0.28],
            [0.08, 0.07],
            [0.27, 0.0],
            [0.43, 0.08],
            [0.5, 0.22],
            [0.57, 0.08],
            [0.73, 0.0],
            [0.92, 0.07],
            [1.0, 0.28],
            [0.9, 0.55],
        ]),
        // The outline runs along each inner line and back, which leaves the fill whole.
        "x-box" => polygon(&[
            [0.0, 0.0],
            [1.0, 1.0],
            [0.0, 0.0],
            [1.0, 0.0],
            [0.0, 1.0],
            [1.0, 0.0],
            [1.0, 1.0],
            [0.0, 1.0],
        ]),
        "check-box" => polygon(&[
            [0.0, 0.0],
            [1.0, 0.0],
            [0.45, 0.8],
            [0.22, 0.52],
            [0.45, 0.8],
            [1.0, 0.0],
            [1.0, 1.0],
            [0.0, 1.0],
        ]),
        _ => return None,
    })
}
