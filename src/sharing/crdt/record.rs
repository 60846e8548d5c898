//! An item as a shared document holds it: one record of the item as it was added, and a patch for each part that has
//! been edited since. Two people's edits to different parts therefore both survive. `web/guest/record.js` reads the same.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;

use glam::{DAffine2, DVec2};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use crate::geometry::Rect;
use crate::ink::{decimal_step, rounded};
use crate::media::{Asset, AssetId};
use crate::model::{ExtraProperties, Id, Item, ItemKind, Layer, OrderKey};
use crate::store::{ContentDecoder, StoredContent, data_of, properties_of};

/// The part that has the placement, and the properties that must agree with it.
const PLACE: &str = "place";
/// Styles are ranges of the text, so the two are one part.
const TEXT_PROPERTIES: [&str; 2] = ["text", "rich_text"];

#[derive(Serialize, Deserialize)]
struct Header<'a> {
    /// A random number that ties patches to this record, and not to an earlier or later one with the same id.
    generation: u32,
    #[serde(borrow)]
    kind: Cow<'a, str>,
    order: OrderKey,
    placement: DAffine2,
    /// The left, top, right and bottom, from the placement's origin. They spare a browser from measuring the item.
    bounds: [f64; 4],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    layer: Option<Id>,
    #[serde(default, skip_serializing_if = "<[Id]>::is_empty")]
    groups: Box<[Id]>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    locked: bool,
    #[serde(default)]
    seed: u64,
    #[serde(default)]
    created: i64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    asset: Option<AssetId>,
    #[serde(borrow)]
    properties: &'a RawValue,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Patch {
    /// Fields of the header.
    #[serde(skip_serializing_if = "Map::is_empty")]
    fields: Map<String, Value>,
    /// Properties that the item no longer has, unless `properties` gives them again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    removed: Vec<String>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    properties: Map<String, Value>,
}

/// Why a record gives no item.
#[derive(Debug, PartialEq)]
pub enum Unreadable {
    Invalid,
    LacksAsset(AssetId),
}

/// A record is the length of its header as four little-endian bytes, the header's JSON, and a stroke's packed points.
pub struct Record<'a> {
    json: &'a [u8],
    header: Header<'a>,
    data: &'a [u8],
}

impl<'a> Record<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (length, rest) = bytes.split_first_chunk()?;
        let (json, data) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some(Self { json, header: serde_json::from_slice(json).ok()?, data })
    }

    pub fn generation(&self) -> u32 {
        self.header.generation
    }

    /// Returns the item, checked as one from a file is. If the patches make it invalid, they are left out.
    pub fn read(
        &self,
        id: Id,
        patches: &[impl AsRef<str>],
        decoder: &mut ContentDecoder,
        asset_with_id: &dyn Fn(AssetId) -> Option<Asset>,
    ) -> Result<Item, Unreadable> {
        let json = if patches.is_empty() { None } else { self.patched(patches) };
        let patched = json.as_deref().and_then(|json| serde_json::from_str(json).ok());
        let mut read = |header: &Header| {
            let asset = header.asset.map(|id| asset_with_id(id).ok_or(Unreadable::LacksAsset(id)));
            item_from(id, header, self.data, asset.transpose()?, decoder).ok_or(Unreadable::Invalid)
        };
        match patched.as_ref().map(&mut read) {
            None | Some(Err(Unreadable::Invalid)) => read(&self.header),
            Some(outcome) => outcome,
        }
    }

    fn patched(&self, patches: &[impl AsRef<str>]) -> Option<String> {
        let mut fields: Map<String, Value> = serde_json::from_slice(self.json).ok()?;
        let Value::Object(mut properties) = fields.remove("properties")? else { return None };
        for patch in patches.iter().filter_map(|json| serde_json::from_str::<Patch>(json.as_ref()).ok()) {
            fields.extend(patch.fields);
            for name in &patch.removed {
                properties.remove(name);
            }
            properties.extend(patch.properties);
        }
        fields.insert("properties".into(), properties.into());
        serde_json::to_string(&fields).ok()
    }
}

fn item_from(
    id: Id,
    header: &Header,
    data: &[u8],
    asset: Option<Asset>,
    decoder: &mut ContentDecoder,
) -> Option<Item> {
    let &Header { placement, bounds: [left, top, right, bottom], seed, created, locked, .. } = header;
    let bounds =
        Rect { min: DVec2::new(left, top), max: DVec2::new(right, bottom) }.translated(placement.translation);
    let data = Some(data).filter(|data| !data.is_empty());
    let stored = StoredContent { kind: &header.kind, properties: header.properties.get(), data, asset };
    let (content, extra): (_, ExtraProperties) = decoder.decode(stored, placement, bounds).ok()?;
    let item = Item {
        id,
        layer: header.layer.unwrap_or(Layer::FIRST),
        groups: header.groups.clone(),
        order: header.order.clone(),
        seed,
        created,
        locked,
        placement,
        content,
        extra,
        bounds: Rect::around(DVec2::ZERO, 1.0),
    };
    // Only an item that is valid apart from its bounds is safe to measure.
    let is_measurable = item.kind() == ItemKind::named(&header.kind) && item.validate().is_ok();
    is_measurable.then(|| item.measured()).filter(|item| item.validate().is_ok())
}

pub fn write(item: &Item) -> io::Result<Vec<u8>> {
    let properties = RawValue::from_string(properties_of(item).map_err(io::Error::other)?)?;
    let data = data_of(item).map_err(io::Error::other)?.unwrap_or_default();
    let json = serde_json::to_vec(&Header {
        generation: fastrand::u32(..),
        kind: item.kind_name().into(),
        order: item.order.clone(),
        placement: item.placement,
        bounds: bounds_of(item),
        layer: Some(item.layer).filter(|&layer| layer != Layer::FIRST),
        groups: item.groups.clone(),
        locked: item.locked,
        seed: item.seed,
        created: item.created,
        asset: item.asset().map(Asset::id),
        properties: &properties,
    })?;
    Ok([&(json.len() as u32).to_le_bytes(), &json[..], &data].concat())
}

/// Returns the name and the patch of each part that differs, or `None` if the item needs a new record.
pub fn patches(before: &Item, after: &Item) -> Option<Vec<(String, String)>> {
    let points = |item: &Item| item.stroke().map(|stroke| stroke.points.clone());
    let identity = |item: &Item| (item.kind(), item.seed, item.created, points(item));
    if identity(before) != identity(after) || after.is_placeholder() {
        return None;
    }
    let (old, mut new) = (parts_of(before)?, parts_of(after)?);
    for (name, patch) in &old {
        let removed = patch.properties.keys().cloned().collect();
        new.entry(name.clone()).or_insert(Patch { removed, ..Patch::default() });
    }
    new.retain(|name, patch| old.get(name) != Some(patch));
    if let Some(place) = new.get_mut(PLACE) {
        place.fields.insert("bounds".into(), json!(bounds_of(after)));
    }
    new.into_iter().map(|(name, patch)| Some((name, serde_json::to_string(&patch).ok()?))).collect()
}

fn parts_of(item: &Item) -> Option<BTreeMap<String, Patch>> {
    let mut properties: Map<String, Value> = serde_json::from_str(&properties_of(item).ok()?).ok()?;
    let mut take = |names: &[&str]| Patch {
        removed: names
            .iter()
            .filter(|&&name| !properties.contains_key(name))
            .map(|&name| name.into())
            .collect(),
        properties: names.iter().filter_map(|&name| properties.remove_entry(name)).collect(),
        ..Patch::default()
    };
    let field = |name: &str, value| Map::from_iter([(name.into(), value)]);
    let geometry = take(item.figure().map_or(&[], |figure| figure.geometry_fields()));
    let mut parts = BTreeMap::from([
        (PLACE.into(), Patch { fields: field("placement", json!(item.placement)), ..geometry }),
        ("text".into(), take(&TEXT_PROPERTIES)),
    ]);
    for (name, value) in [
        ("layer", json!(item.layer)),
        ("groups", json!(item.groups)),
        ("order", json!(item.order)),
        ("locked", json!(item.locked)),
        ("asset", json!(item.asset().map(Asset::id))),
    ] {
        parts.insert(name.into(), Patch { fields: field(name, value), ..Patch::default() });
    }
    for (name, value) in properties {
        parts.insert(format!(".{name}"), Patch { properties: field(&name, value), ..Patch::default() });
    }
    Some(parts)
}

/// A placeholder takes its size from its bounds, so those are exact.
fn bounds_of(item: &Item) -> [f64; 4] {
    let edges = item.bounds.translated(-item.placement.translation).edges();
    let decimals = decimal_step(item.bounds.size().max_element() * 1e-3);
    if item.is_placeholder() { edges } else { edges.map(|edge| rounded(edge, decimals)) }
}
