//! The JSON fields of a figure.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glam::{DAffine2, DVec2, dvec2};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::formats::markup;
use crate::geometry::Rect;
use crate::ink::rounded;
use crate::model::{ExtraProperties, Figure, Id, Item, ItemKind, Unknown};

/// The side of the placeholder for an item that gives neither a size nor bounds.
const PLACEHOLDER_SIDE: f64 = 100.0;

/// A figure's own fields and its placement.
#[derive(Serialize)]
pub struct Record<'a> {
    #[serde(flatten)]
    figure: &'a Figure,
    #[serde(flatten)]
    common: Common,
}

/// The fields that every figure has.
#[derive(Serialize, Deserialize)]
struct Common {
    /// The position of its origin on the board.
    #[serde(default)]
    position: DVec2,
    /// Its rotation about its origin, in degrees clockwise.
    #[serde(default)]
    angle: f64,
    /// Whether it is flipped from top to bottom before it is rotated.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    mirrored: bool,
    /// A key of the document's `assets`.
    #[serde(skip_serializing_if = "Option::is_none")]
    asset: Option<Id>,
    /// The data of an item that this build does not understand, in base64.
    #[serde(skip_serializing_if = "Option::is_none")]
    raw_data: Option<String>,
}

const MARKDOWN: &str = "markdown";
pub const RAW_DATA: &str = "raw_data";
const COMMON_FIELDS: [&str; 5] = ["position", "angle", "mirrored", "asset", RAW_DATA];

impl<'a> Record<'a> {
    pub fn of(item: &Item, figure: &'a Figure) -> Self {
        let common = Common {
            position: item.placement.translation,
            angle: rounded(item.placement.matrix2.x_axis.to_angle().to_degrees(), 10) + 0.0,
            mirrored: item.placement.matrix2.determinant() < 0.0,
            asset: figure.asset().map(|asset| Id(asset.hash())),
            raw_data: match figure {
                // This also marks a known kind that has a value which is not known.
                Figure::Unknown(unknown)
                    if unknown.data.is_some()
                        || ItemKind::named(unknown.kind_name()) != ItemKind::Unknown =>
                {
                    Some(BASE64_STANDARD.encode(unknown.data.as_deref().unwrap_or_default()))
                }
                _ => None,
            },
        };
        Self { figure, common }
    }
}

/// Makes an item of the fields that are left of a figure's record, and returns it with the key of its asset.
pub fn read(
    id: Id,
    kind: String,
    mut fields: Map<String, Value>,
    bounds: Option<[f64; 4]>,
) -> serde_json::Result<(Item, Option<Id>)> {
    let Common { position, angle, mirrored, asset, raw_data } = Common::deserialize(&fields)?;
    fields.retain(|name, _| !COMMON_FIELDS.contains(&name.as_str()));
    let mirror = dvec2(1.0, if mirrored { -1.0 } else { 1.0 });
    let placement = DAffine2::from_scale_angle_translation(mirror, angle.to_radians(), position);
    let is_known = ItemKind::named(&kind) != ItemKind::Unknown && raw_data.is_none();
    fields.insert("kind".into(), kind.into());
    let item = if is_known {
        let figure = parse_known(fields.clone())?;
        if figure.text_content().is_some() && fields.get(MARKDOWN).is_some_and(Value::is_string) {
            fields.remove(MARKDOWN);
        }
        Item { extra: ExtraProperties::left_over(fields, &figure)?, ..Item::placed_by(id, placement, figure) }
    } else {
        let on_board =
            |[left, top, right, bottom]: [f64; 4]| Rect::enclosing([dvec2(left, top), dvec2(right, bottom)]);
        let bounds = bounds.map_or(Rect::at(position, DVec2::splat(PLACEHOLDER_SIDE)), on_board);
        let mut unknown = Unknown::new(fields, placement, bounds);
        unknown.data = raw_data
            .filter(|digits| !digits.is_empty())
            .map(|digits| BASE64_STANDARD.decode(digits))
            .transpose()
            .map_err(serde::de::Error::custom)?;
        Item::placed_by(id, placement, Figure::Unknown(unknown))
    };
    Ok((item, asset))
}

fn parse_known(mut fields: Map<String, Value>) -> serde_json::Result<Figure> {
    // Scripts write 255.0 for 255, even in a field for a whole number.
    for field in fields.values_mut() {
        if let Some(whole) =
            field.as_f64().filter(|number| number.fract() == 0.0 && (0.0..1e9).contains(number))
        {
            *field = (whole as u64).into();
        }
    }
    let markdown = fields
        .get(MARKDOWN)
        .and_then(Value::as_str)
        .map(|markdown| markup::into_text(markup::read_markdown(markdown)));
    if let Some(Value::Object(styled)) = markdown.map(serde_json::to_value).transpose()? {
        fields.remove("rich_text");
        fields.extend(styled);
    }
    let mut figure: Figure = serde_json::from_value(fields.into())?;
    // A script may leave out the size of its text, which is then measured here.
    let lacks_size = figure
        .text_content()
        .is_some_and(|(content, area)| area.rect.size().y == 0.0 && !content.text.is_empty());
    match &mut figure {
        invalid if !invalid.is_valid() => {}
        // A formula's size follows from its source, unless it shows another program's picture.
        Figure::Formula(formula) if formula.size == DVec2::ZERO || formula.typeset().is_ok() => {
            formula.measure()
        }
        figure if lacks_size => figure.edit_text(&|_| {}),
        _ => {}
    }
    Ok(figure)
}
