//! Converts items to table rows and back.

use glam::{DAffine2, dvec2};
use rusqlite::types::ValueRef;
use rusqlite::{Row, Statement, params_from_iter};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128};

use super::error::{Damage, Result};
use super::schema::ITEM_COLUMN_COUNT;
use crate::geometry::Rect;
use crate::ink::Points;
use crate::media::Asset;
use crate::model::{Content, Decoration, Figure, Id, Item, ItemKind, Stroke, StrokeStyle};

/// A blob is named by the hash of its bytes, which both shares it and shows damage.
pub type BlobId = [u8; 16];

pub fn blob_id(bytes: &[u8]) -> BlobId {
    xxh3_128(bytes).to_be_bytes()
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct InkProperties {
    #[serde(flatten)]
    style: StrokeStyle,
    #[serde(flatten)]
    decoration: Decoration,
}

#[derive(Clone)]
enum Blob {
    Points(Points),
    Asset(Asset),
}

/// Runs an `INSERT` of the item columns followed by `extra`.
pub fn insert(statement: &mut Statement, item: &Item, blob: Option<BlobId>, extra: &[i64]) -> Result<()> {
    let id = item.id.0.to_be_bytes();
    let layer = item.layer.0.to_be_bytes();
    let groups: Vec<u8> = item.groups.iter().flat_map(|group| group.0.to_be_bytes()).collect();
    let placement = item.placement.to_cols_array().map(f64::to_le_bytes);
    let properties = match &item.content {
        Content::Stroke(Stroke { style, decoration: None, .. }) => serde_json::to_string(style),
        Content::Stroke(Stroke { style, decoration: Some(decoration), .. }) => {
            serde_json::to_string(&InkProperties { style: *style, decoration: Decoration::clone(decoration) })
        }
        Content::Figure(figure) => serde_json::to_string(figure),
    }?;
    let [left, top, right, bottom] = item.bounds.edges().map(ValueRef::Real);
    let values = [
        ValueRef::Blob(&id),
        ValueRef::Blob(&layer),
        ValueRef::Null,
        ValueRef::Blob(&groups),
        ValueRef::Real(item.order),
        ValueRef::Integer(item.created),
        ValueRef::Integer(item.locked.into()),
        ValueRef::Blob(placement.as_flattened()),
        left,
        top,
        right,
        bottom,
        ValueRef::Text(item.kind().name().as_bytes()),
        ValueRef::Text(properties.as_bytes()),
        blob.as_ref().map_or(ValueRef::Null, |blob| ValueRef::Blob(blob)),
    ];
    let last = std::iter::once(checksum(&values)).chain(extra.iter().copied()).map(ValueRef::Integer);
    statement.execute(params_from_iter(values.into_iter().chain(last)))?;
    Ok(())
}

/// Returns a row's checksum. SQLite notices damage to its own structure, but not to the values inside a row.
fn checksum(values: &[ValueRef]) -> i64 {
    let chained = values.iter().fold(0, |seed, value| match value {
        ValueRef::Null => xxh3_64_with_seed(&[], seed),
        ValueRef::Integer(whole) => xxh3_64_with_seed(&whole.to_le_bytes(), seed),
        // SQLite stores -0 as 0, which adding 0 imitates.
        ValueRef::Real(real) => xxh3_64_with_seed(&(real + 0.0).to_le_bytes(), seed),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => xxh3_64_with_seed(bytes, seed),
    });
    chained as i64
}

/// Turns rows into items, joining them to the blobs that it has been given.
#[derive(Default)]
pub struct Decoder {
    /// Each blob, and whether any row has used it.
    blobs: FxHashMap<BlobId, (Blob, bool)>,
    /// Neighbouring rows mostly share a style, so the last one is not parsed again.
    last_style: Option<(String, InkProperties)>,
}

impl Decoder {
    pub fn add_blob(&mut self, row: &Row) -> Result<()> {
        let id: BlobId = row.get(0)?;
        let data = row.get_ref(1)?.as_blob()?;
        if blob_id(data) != id {
            return Err(Damage::BlobChecksum.into());
        }
        let blob = Points::from_bytes(data).map_or_else(|| Blob::Asset(Asset::new(data)), Blob::Points);
        self.blobs.insert(id, (blob, false));
        Ok(())
    }

    pub fn unused_blobs(self) -> Vec<BlobId> {
        self.blobs.into_iter().filter(|(_, (_, used))| !used).map(|(id, _)| id).collect()
    }

    /// Reads a row that begins with the item columns.
    pub fn item(&mut self, row: &Row) -> Result<Item> {
        let mut values = [ValueRef::Null; ITEM_COLUMN_COUNT];
        for (column, value) in values.iter_mut().enumerate() {
            *value = row.get_ref(column)?;
        }
        let [
            id,
            layer,
            _parent,
            groups,
            order,
            created,
            locked,
            placement,
            left,
            top,
            right,
            bottom,
            kind,
            properties,
            blob,
            sum,
        ] = values;
        if sum.as_i64()? != checksum(&values[..ITEM_COLUMN_COUNT - 1]) {
            return Err(Damage::ItemChecksum.into());
        }

        let as_id = |bytes: &[u8; 16]| Id(u128::from_be_bytes(*bytes));
        let placement: &[[u8; 8]; 6] = placement.as_blob()?.as_chunks().0.try_into()?;
        let content = self.content(kind.as_str()?, properties.as_str()?, blob.as_blob_or_null()?)?;
        let item = Item {
            id: as_id(id.as_blob()?.try_into()?),
            layer: as_id(layer.as_blob()?.try_into()?),
            groups: groups.as_blob()?.as_chunks().0.iter().map(as_id).collect(),
            order: order.as_f64()?,
            created: created.as_i64()?,
            locked: locked.as_i64()? != 0,
            placement: DAffine2::from_cols_array(&placement.map(f64::from_le_bytes)),
            content,
            bounds: Rect {
                min: dvec2(left.as_f64()?, top.as_f64()?),
                max: dvec2(right.as_f64()?, bottom.as_f64()?),
            },
        };
        item.validate().map_err(Damage::InvalidItem)?;
        Ok(item)
    }

    fn content(&mut self, kind: &str, properties: &str, blob: Option<&[u8]>) -> Result<Content> {
        let mut take = |id: &[u8]| {
            let (blob, used) = self.blobs.get_mut(id).ok_or(Damage::MissingBlob)?;
            *used = true;
            Ok::<_, Damage>(blob.clone())
        };
        let blob = blob.map(&mut take).transpose()?;
        if kind != ItemKind::Stroke.name() {
            let mut figure: Figure = serde_json::from_str(properties)?;
            match blob {
                Some(Blob::Asset(asset)) => figure.set_asset(asset),
                Some(Blob::Points(alike)) => figure.set_asset(Asset::new(alike.as_bytes())),
                None => {}
            }
            return Ok(figure.into());
        }
        let Some(Blob::Points(points)) = blob else { return Err(Damage::MalformedPoints.into()) };
        let InkProperties { style, decoration } = match &self.last_style {
            Some((text, known)) if text == properties => known.clone(),
            _ => self.last_style.insert((properties.to_owned(), serde_json::from_str(properties)?)).1.clone(),
        };
        Ok(Content::Stroke(Stroke { style, points, decoration: decoration.boxed() }))
    }
}
