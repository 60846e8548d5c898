//! Converts what an item shows to the kind, properties and data that a file holds, and back.

use std::borrow::Cow;

use glam::DAffine2;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::error::{Damage, Result};
use crate::geometry::Rect;
use crate::ink::Points;
use crate::media::Asset;
use crate::model::{
    Content, Decoration, ExtraProperties, Figure, Item, ItemKind, Stroke, StrokeStyle, Unknown,
};

#[derive(Clone, Serialize, Deserialize)]
struct InkProperties {
    #[serde(flatten)]
    style: StrokeStyle,
    #[serde(flatten)]
    decoration: Decoration,
    #[serde(flatten)]
    extra: ExtraProperties,
}

/// An item's content as a file holds it.
pub struct StoredContent<'a> {
    pub kind: &'a str,
    pub properties: &'a str,
    pub data: Option<&'a [u8]>,
    pub asset: Option<Asset>,
}

/// Returns the JSON of an item's properties.
pub fn properties_of(item: &Item) -> Result<String> {
    Ok(match &item.content {
        Content::Stroke(Stroke { style, decoration: None, .. }) => {
            serde_json::to_string(&item.extra.beside(style))
        }
        Content::Stroke(Stroke { style, decoration: Some(decoration), .. }) => {
            serde_json::to_string(&InkProperties {
                style: *style,
                decoration: Decoration::clone(decoration),
                extra: item.extra.clone(),
            })
        }
        Content::Figure(figure) => serde_json::to_string(&item.extra.beside(figure)),
    }?)
}

/// Returns an item's bytes, which for a stroke are its points.
pub fn data_of(item: &Item) -> Result<Option<Cow<'_, [u8]>>> {
    Ok(match &item.content {
        Content::Stroke(stroke) => Some(stroke.points.bytes()?),
        Content::Figure(figure) => match &**figure {
            Figure::Unknown(unknown) => unknown.data.as_deref().map(Cow::Borrowed),
            _ => None,
        },
    })
}

#[derive(Default)]
pub struct ContentDecoder {
    /// Neighbouring strokes mostly share a style, so the last one is not parsed again.
    last_style: Option<(String, InkProperties)>,
}

impl ContentDecoder {
    /// The content has passed its checksum. So if it cannot be understood, a newer Inkfield wrote it,
    /// and it becomes a placeholder that covers `bounds`.
    pub fn decode(
        &mut self,
        stored: StoredContent,
        placement: DAffine2,
        bounds: Rect,
    ) -> Result<(Content, ExtraProperties)> {
        let StoredContent { kind, properties, data, asset } = stored;
        if kind == ItemKind::Stroke.name()
            && let Some(ink) = self.ink_properties(properties)
        {
            let points = data.and_then(Points::from_bytes).ok_or(Damage::MalformedPoints)?;
            let stroke = Stroke { style: ink.style, points, decoration: ink.decoration.clone().boxed() };
            return Ok((Content::Stroke(stroke), ink.extra.clone()));
        }
        // Nearly every figure has exactly the properties that this build would write, and that is quick to see.
        if let Ok(mut figure) = serde_json::from_str::<Figure>(properties)
            && ItemKind::of(&figure).name() == kind
            && serde_json::to_string(&figure)? == properties
        {
            if let Some(asset) = asset {
                figure.set_asset(asset);
            }
            return Ok((figure.into(), ExtraProperties::default()));
        }
        let mut properties: Map<String, Value> = serde_json::from_str(properties)?;
        properties.insert("kind".into(), kind.into());
        let (mut figure, extra) = match Figure::deserialize(&properties) {
            Ok(figure) => {
                let extra = ExtraProperties::left_over(properties, &figure)?;
                (figure, extra)
            }
            Err(_) => {
                let mut unknown = Unknown::new(properties, placement, bounds);
                unknown.data = data.map(Vec::from);
                (Figure::Unknown(unknown), ExtraProperties::default())
            }
        };
        if let Some(asset) = asset {
            figure.set_asset(asset);
        }
        Ok((figure.into(), extra))
    }

    fn ink_properties(&mut self, text: &str) -> Option<&InkProperties> {
        if self.last_style.as_ref().is_none_or(|(last, _)| last != text) {
            self.last_style = Some((text.into(), serde_json::from_str(text).ok()?));
        }
        self.last_style.as_ref().map(|(_, properties)| properties)
    }
}
