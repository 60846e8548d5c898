//! How the log stores a change: as what must be done to the board after it to get the board before it.
//!
//! The log is always read backwards from the present, so it never repeats what the board still has. A
//! new stroke takes only its id, and an edit of many items takes their ids and one copy of what they lost.

use std::io::{BufWriter, Read};
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use glam::{DAffine2, DVec2};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::blobs::Assets;
use super::content::{ContentDecoder, StoredContent, data_of, properties_of};
use super::error::{Damage, Result};
use crate::geometry::Rect;
use crate::media::AssetId;
use crate::model::{Change, Content, ExtraProperties, Id, Item, Layer, Layers, OrderKey};

/// No change that the document accepts has more JSON than this.
const MAX_JSON_BYTES: u64 = 4 << 30;

/// The six numbers of a placement, followed by the four of the bounds.
type Position = [f64; 10];

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Delta {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remove: Vec<Id>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    insert: Vec<(Id, Position, Fields)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    set: Vec<(Fields, Vec<Id>)>,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    movement: Option<Movement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layers: Option<Layers>,
}

/// Some of an item's fields. An item that is inserted has them all, apart from the data of a figure.
#[derive(Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Fields {
    #[serde(skip_serializing_if = "Option::is_none")]
    layer: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    groups: Option<Box<[Id]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    order_key: Option<OrderKey>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    created: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    locked: Option<bool>,
    /// The kind, the properties and the blob.
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<(String, String, Option<AssetId>)>,
    /// The offset and the length of the item's data within the entry's.
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<[usize; 2]>,
}

/// One transform for many items. Arithmetic rounds, so each item also has the bits that make the
/// result exact. They are nearly all zero, and compress to almost nothing.
#[derive(Serialize, Deserialize)]
struct Movement {
    ids: Vec<Id>,
    transform: [f64; 6],
    corrections: String,
}

/// A change as a row of the log holds it.
#[derive(Clone, Debug, Default)]
pub struct EncodedDelta {
    /// Deflated JSON.
    pub json: Vec<u8>,
    /// The data of the items that the JSON holds, one after another.
    pub data: Vec<u8>,
}

/// Encodes changes. It is reused because setting up a compressor costs more than a small change does.
pub struct DeltaEncoder(DeflateEncoder<Vec<u8>>);

impl DeltaEncoder {
    pub fn new() -> Self {
        Self(DeflateEncoder::new(Vec::new(), Compression::fast()))
    }

    pub fn encode(&mut self, change: &Change) -> Result<EncodedDelta> {
        let mut added: FxHashMap<Id, &Item> = change.added.iter().map(|item| (item.id, &**item)).collect();
        let mut delta =
            Delta { layers: change.layers.as_ref().map(|[before, _]| before.clone()), ..Delta::default() };
        let mut data = Vec::new();
        let mut groups = IndexMap::<Fields, Vec<Id>, FxBuildHasher>::default();
        let mut moved = Vec::new();
        for before in &change.removed {
            let after = added.remove(&before.id);
            let fields = Fields::differing(before, after, &mut data)?;
            let Some(after) = after else {
                delta.insert.push((before.id, position_of(before), fields));
                continue;
            };
            if fields != Fields::default() {
                groups.entry(fields).or_default().push(before.id);
            }
            if position_of(before) != position_of(after) {
                moved.push([&**before, after]);
            }
        }
        delta.remove = change.added.iter().map(|item| item.id).filter(|id| added.contains_key(id)).collect();
        delta.set = groups.into_iter().collect();
        delta.movement = Movement::of(&moved);

        let mut out = BufWriter::new(&mut self.0);
        serde_json::to_writer(&mut out, &delta)?;
        out.into_inner().map_err(|error| error.into_error())?;
        Ok(EncodedDelta { json: self.0.reset(Vec::new())?, data })
    }
}

/// Returns items as bytes that stand alone, apart from any assets: the delta that would put the items back,
/// after its length as four little-endian bytes, and then its data.
pub fn encode_items(items: Vec<Arc<Item>>) -> Result<Vec<u8>> {
    let EncodedDelta { json, data } =
        DeltaEncoder::new().encode(&Change { removed: items, ..Change::default() })?;
    Ok([&(json.len() as u32).to_le_bytes()[..], &json, &data].concat())
}

/// Reads what `encode_items` wrote of items that have no assets.
pub fn decode_items(bytes: &[u8]) -> Result<Vec<Arc<Item>>> {
    let (length, rest) = bytes.split_first_chunk().ok_or(Damage::MalformedEntry)?;
    let (json, data) =
        rest.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or(Damage::MalformedEntry)?;
    let delta = EncodedDelta { json: json.into(), data: data.into() };
    Ok(delta.decode(&Assets::default(), |_| None, &Layers::default())?.removed)
}

impl EncodedDelta {
    /// Returns the change, given the items and the layers as it left them. An item that should be there
    /// and is not, as in a board that was salvaged, is left out.
    pub fn decode<'a>(
        &self,
        assets: &Assets,
        item_after: impl Fn(Id) -> Option<&'a Arc<Item>>,
        layers_after: &Layers,
    ) -> Result<Change> {
        let mut json = Vec::new();
        DeflateDecoder::new(&self.json[..])
            .take(MAX_JSON_BYTES)
            .read_to_end(&mut json)
            .map_err(Damage::malformed)?;
        let delta: Delta = serde_json::from_slice(&json)?;
        let mut decoder = FieldDecoder { data: &self.data, assets, contents: ContentDecoder::default() };

        let mut before = IndexMap::<Id, Item, FxBuildHasher>::default();
        if let Some(Movement { ids, transform, corrections }) = delta.movement {
            let corrections = BASE64_STANDARD.decode(corrections).map_err(Damage::malformed)?;
            for (id, correction) in ids.into_iter().zip(corrections.as_chunks().0.as_chunks::<10>().0) {
                let Some(after) = item_after(id) else { continue };
                let correction = correction.map(f64::from_le_bytes);
                before.insert(id, placed(Item::clone(after), xor(predict(after, transform), correction)));
            }
        }
        for (fields, ids) in &delta.set {
            for after in ids.iter().filter_map(|&id| item_after(id)) {
                decoder.set(before.entry(after.id).or_insert_with(|| Item::clone(after)), fields)?;
            }
        }
        for (id, position, fields) in &delta.insert {
            before.insert(*id, decoder.new_item(*id, *position, fields)?);
        }

        let layers = delta.layers.map(|before| [before, layers_after.clone()]);
        let mut change = Change { layers, ..Change::default() };
        change
            .added
            .extend(delta.remove.iter().chain(before.keys()).filter_map(|&id| item_after(id)).cloned());
        for item in before.into_values() {
            item.validate().map_err(Damage::InvalidItem)?;
            change.removed.push(Arc::new(item));
        }
        Ok(change)
    }
}

impl Fields {
    /// Returns the fields of `item` that `other` does not share, and appends its data to `data` if need be.
    fn differing(item: &Item, other: Option<&Item>, data: &mut Vec<u8>) -> Result<Self> {
        fn unshared<T: Clone + PartialEq>(
            item: &Item,
            other: Option<&Item>,
            field: fn(&Item) -> &T,
        ) -> Option<T> {
            (other.map(field) != Some(field(item))).then(|| field(item).clone())
        }
        let shares_content =
            other.is_some_and(|other| other.content == item.content && other.extra == item.extra);
        let content = (!shares_content).then(|| properties_of(item)).transpose()?;
        let mut own_data = if shares_content { None } else { data_of(item)? };
        if own_data.is_some() && own_data == other.map(data_of).transpose()?.flatten() {
            own_data = None;
        }
        let offset = data.len();
        data.extend_from_slice(own_data.as_deref().unwrap_or_default());
        Ok(Self {
            layer: unshared(item, other, |item| &item.layer),
            groups: unshared(item, other, |item| &item.groups),
            order_key: unshared(item, other, |item| &item.order),
            seed: unshared(item, other, |item| &item.seed),
            created: unshared(item, other, |item| &item.created),
            locked: unshared(item, other, |item| &item.locked),
            content: content.map(|properties| {
                (item.kind_name().into(), properties, item.asset().map(|asset| asset.id()))
            }),
            data: own_data.map(|bytes| [offset, bytes.len()]),
        })
    }
}

struct FieldDecoder<'a> {
    data: &'a [u8],
    assets: &'a Assets,
    contents: ContentDecoder,
}

impl FieldDecoder<'_> {
    fn new_item(&mut self, id: Id, position: Position, fields: &Fields) -> Result<Item> {
        let (placement, bounds) = split(position);
        let (content, extra) =
            self.content(fields, None, placement, bounds)?.ok_or(Damage::MalformedEntry)?;
        let mut item = Item {
            id,
            layer: Layer::FIRST,
            groups: Box::default(),
            order: OrderKey::default(),
            seed: 0,
            created: 0,
            locked: false,
            placement,
            content,
            extra,
            bounds,
        };
        set_plain_fields(&mut item, fields);
        Ok(item)
    }

    fn set(&mut self, item: &mut Item, fields: &Fields) -> Result<()> {
        let present_data = if fields.content.is_some() { data_of(item)? } else { None };
        if let Some(decoded) = self.content(fields, present_data.as_deref(), item.placement, item.bounds)? {
            (item.content, item.extra) = decoded;
        }
        set_plain_fields(item, fields);
        Ok(())
    }

    fn content(
        &mut self,
        fields: &Fields,
        present_data: Option<&[u8]>,
        placement: DAffine2,
        bounds: Rect,
    ) -> Result<Option<(Content, ExtraProperties)>> {
        let Some((kind, properties, blob)) = &fields.content else { return Ok(None) };
        let data = match fields.data {
            Some([offset, length]) => {
                Some(self.data.get(offset..offset.saturating_add(length)).ok_or(Damage::MalformedEntry)?)
            }
            None => present_data,
        };
        let asset = blob.map(|id| self.assets.get(id)).transpose()?;
        self.contents.decode(StoredContent { kind, properties, data, asset }, placement, bounds).map(Some)
    }
}

fn set_plain_fields(item: &mut Item, fields: &Fields) {
    fn set<T: Clone>(field: &mut T, value: &Option<T>) {
        if let Some(value) = value {
            field.clone_from(value);
        }
    }
    set(&mut item.layer, &fields.layer);
    set(&mut item.groups, &fields.groups);
    set(&mut item.order, &fields.order_key);
    set(&mut item.seed, &fields.seed);
    set(&mut item.created, &fields.created);
    set(&mut item.locked, &fields.locked);
}

impl Movement {
    /// Takes each item before and after. The transform is the first item's.
    fn of(moved: &[[&Item; 2]]) -> Option<Self> {
        let [before, after] = moved.first()?.map(|item| item.placement);
        let transform = if before.matrix2 == after.matrix2 {
            DAffine2::from_translation(before.translation - after.translation)
        } else {
            Some(before * after.inverse()).filter(DAffine2::is_finite).unwrap_or_default()
        };
        let transform = transform.to_cols_array();
        let corrections =
            moved.iter().flat_map(|[before, after]| xor(predict(after, transform), position_of(before)));
        Some(Self {
            ids: moved.iter().map(|[item, _]| item.id).collect(),
            transform,
            corrections: BASE64_STANDARD.encode(corrections.flat_map(f64::to_le_bytes).collect::<Vec<u8>>()),
        })
    }
}

/// Returns roughly where `item` was. This arithmetic is part of the format, down to its order.
fn predict(item: &Item, [a, b, c, d, x, y]: [f64; 6]) -> Position {
    let [p0, p1, p2, p3, p4, p5, left, top, right, bottom] = position_of(item);
    let predicted = [
        a * p0 + c * p1,
        b * p0 + d * p1,
        a * p2 + c * p3,
        b * p2 + d * p3,
        a * p4 + c * p5 + x,
        b * p4 + d * p5 + y,
        left + x,
        top + y,
        right + x,
        bottom + y,
    ];
    // A file does not keep the sign of a zero, so the result must not depend on it.
    predicted.map(|number| number + 0.0)
}

fn xor(a: Position, b: Position) -> Position {
    std::array::from_fn(|index| f64::from_bits(a[index].to_bits() ^ b[index].to_bits()))
}

fn position_of(item: &Item) -> Position {
    let [p0, p1, p2, p3, p4, p5] = item.placement.to_cols_array();
    let [left, top, right, bottom] = item.bounds.edges();
    [p0, p1, p2, p3, p4, p5, left, top, right, bottom]
}

fn split([placement @ .., left, top, right, bottom]: Position) -> (DAffine2, Rect) {
    (
        DAffine2::from_cols_array(&placement),
        Rect { min: DVec2::new(left, top), max: DVec2::new(right, bottom) },
    )
}

fn placed(item: Item, position: Position) -> Item {
    let (placement, bounds) = split(position);
    Item { placement, bounds, ..item }
}
