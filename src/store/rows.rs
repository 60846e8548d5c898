//! Converts items to table rows and back.

use glam::{DAffine2, dvec2};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row, params_from_iter};

use super::blobs::{self, Assets};
use super::content::{ContentDecoder, StoredContent, data_of, properties_of};
use super::error::{Damage, Result};
use super::schema::ITEM_COLUMN_COUNT;
use super::sql::{checked_values, checksum};
use crate::geometry::Rect;
use crate::ink::PointBudget;
use crate::media::AssetId;
use crate::model::{Id, Item, OrderKey};

/// Runs a statement whose parameters are the item columns followed by `extra`, and stores the item's asset.
pub fn insert(connection: &Connection, statement: &str, item: &Item, extra: &[i64]) -> Result<()> {
    if let Some(asset) = item.asset() {
        blobs::insert(connection, asset)?;
    }
    let id = item.id.0.to_be_bytes();
    let layer = item.layer.0.to_be_bytes();
    let groups: Vec<u8> = item.groups.iter().flat_map(|group| group.0.to_be_bytes()).collect();
    let order = item.order.to_string();
    let placement = item.placement.to_cols_array().map(f64::to_le_bytes);
    let properties = properties_of(item)?;
    let data = data_of(item)?;
    let blob = item.asset().map(|asset| asset.id().0);
    let [left, top, right, bottom] = item.bounds.edges().map(ValueRef::Real);
    let values = [
        ValueRef::Blob(&id),
        ValueRef::Blob(&layer),
        ValueRef::Blob(&groups),
        ValueRef::Text(order.as_bytes()),
        ValueRef::Integer(item.seed as i64),
        ValueRef::Integer(item.created),
        ValueRef::Integer(item.locked.into()),
        ValueRef::Blob(placement.as_flattened()),
        left,
        top,
        right,
        bottom,
        ValueRef::Text(item.kind_name().as_bytes()),
        ValueRef::Text(properties.as_bytes()),
        data.as_deref().map_or(ValueRef::Null, ValueRef::Blob),
        blob.as_ref().map_or(ValueRef::Null, |blob| ValueRef::Blob(blob)),
    ];
    let last = std::iter::once(checksum(&values)).chain(extra.iter().copied()).map(ValueRef::Integer);
    connection.prepare_cached(statement)?.execute(params_from_iter(values.into_iter().chain(last)))?;
    Ok(())
}

/// Turns rows into items, and reads the assets that they use.
pub struct RowDecoder<'a> {
    connection: &'a Connection,
    assets: Assets,
    contents: ContentDecoder,
    budget: PointBudget,
}

impl<'a> RowDecoder<'a> {
    pub fn new(connection: &'a Connection) -> Self {
        Self::with_assets(connection, Assets::default())
    }

    /// Returns a decoder that reads only the assets that are not among `assets`.
    pub fn with_assets(connection: &'a Connection, assets: Assets) -> Self {
        Self { connection, assets, contents: ContentDecoder::default(), budget: PointBudget::default() }
    }

    /// Reads a row that begins with the item columns.
    pub fn item(&mut self, row: &Row) -> Result<Item> {
        let [
            id,
            layer,
            groups,
            order,
            seed,
            created,
            locked,
            placement,
            edges @ ..,
            kind,
            properties,
            data,
            blob,
            _,
        ] = checked_values::<ITEM_COLUMN_COUNT>(row)?.ok_or(Damage::ItemChecksum)?;
        let placement = placement_from(placement)?;
        let bounds = bounds_from(edges)?;
        let asset =
            blob.as_blob_or_null()?.map(|id| self.assets.load(self.connection, AssetId(id.try_into()?)));
        let stored = StoredContent {
            kind: kind.as_str()?,
            properties: properties.as_str()?,
            data: data.as_blob_or_null()?,
            asset: asset.transpose()?,
        };
        let (content, extra) = self.contents.decode(stored, placement, bounds)?;
        let item = Item {
            id: id_from(id)?,
            layer: id_from(layer)?,
            groups: ids_from(groups)?,
            order: OrderKey::parse(order.as_str()?).map_err(Damage::malformed)?,
            seed: seed.as_i64()? as u64,
            created: created.as_i64()?,
            locked: locked.as_i64()? != 0,
            placement,
            content,
            extra,
            bounds,
        };
        item.validate().map_err(Damage::InvalidItem)?;
        Ok(item.within(&mut self.budget))
    }
}

pub fn id_from(value: ValueRef) -> Result<Id> {
    Ok(Id(u128::from_be_bytes(value.as_blob()?.try_into()?)))
}

pub fn ids_from(value: ValueRef) -> Result<Box<[Id]>> {
    Ok(value.as_blob()?.as_chunks().0.iter().map(|bytes| Id(u128::from_be_bytes(*bytes))).collect())
}

pub fn placement_from(value: ValueRef) -> Result<DAffine2> {
    let numbers: &[[u8; 8]; 6] = value.as_blob()?.as_chunks().0.try_into()?;
    Ok(DAffine2::from_cols_array(&numbers.map(f64::from_le_bytes)))
}

pub fn bounds_from([left, top, right, bottom]: [ValueRef; 4]) -> Result<Rect> {
    Ok(Rect { min: dvec2(left.as_f64()?, top.as_f64()?), max: dvec2(right.as_f64()?, bottom.as_f64()?) })
}
