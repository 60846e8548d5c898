//! Reads and writes a board as JSON, for scripts and for the clipboard. docs/format.md lists the fields.

mod figure;
mod shorthand;
mod stroke;

use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::de::{DeserializeOwned, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::error::Category;
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::Import;
use super::error::{ItemError, ReadError};
use super::warnings::Warnings;
use crate::geometry::View;
use crate::ink::{PointBudget, decimal_step, rounded};
use crate::media::Asset;
use crate::model::{Content, Id, Item, ItemKind, Layer, Layers, StyleProperty};
use crate::store::Contents;
use shorthand::Omissions;

pub(super) const FORMAT: &str = "json";
const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Document {
    inkfield: Option<f64>,
    layers: Option<Layers>,
    /// The view is parsed later, so that an invalid one does not refuse the board.
    #[serde(default)]
    view: serde_json::Value,
    items: Option<Items>,
    #[serde(default)]
    assets: BTreeMap<Id, Asset>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// The fields that every item has, followed by those of its kind in `own`.
#[derive(Serialize)]
struct Record<Own> {
    id: Id,
    /// This is written only for a stroke, because a figure's own fields include its kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    bounds: [f64; 4],
    layer: Id,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    groups: Vec<Id>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    locked: bool,
    created: i64,
    /// This is written only where it shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(flatten)]
    own: Own,
}

/// An item's fields, each parsed when it is taken. Those that are never taken are unknown.
struct RawFields<'a>(BTreeMap<String, &'a RawValue>);

impl RawFields<'_> {
    fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>, ItemError> {
        self.0.remove(name).map_or(Ok(None), |value| parse(value.get()))
    }

    fn into_values(self) -> Result<Map<String, Value>, ItemError> {
        self.0.into_iter().map(|(name, value)| Ok((name, parse(value.get())?))).collect()
    }
}

/// Returns whether `start` begins an object whose first key is one of a board's own fields.
pub fn starts_like_board(start: &[u8]) -> bool {
    let mut pieces = start.split(|&byte| byte == b'"');
    let is_object = pieces.next().is_some_and(|before_key| before_key.trim_ascii() == b"{");
    is_object && matches!(pieces.next(), Some(b"inkfield" | b"items" | b"layers" | b"view" | b"assets"))
}

pub fn read(text: impl BufRead) -> Result<Import, ReadError> {
    Ok(read_with_unknown_fields(text)?.0)
}

/// Returns the board, and the document's fields that this build has no use for.
pub fn read_with_unknown_fields(text: impl BufRead) -> Result<(Import, Map<String, Value>), ReadError> {
    let document: Document = serde_json::from_reader(text).map_err(|error| match error.classify() {
        Category::Io => ReadError::from(io::Error::from(error)),
        Category::Eof => ReadError::TruncatedJson { line: error.line() },
        Category::Syntax | Category::Data => ReadError::InvalidJson(error),
    })?;
    let version = document.inkfield.ok_or(ReadError::UnknownJson)?;
    if version != f64::from(VERSION) {
        return Err(ReadError::JsonVersion { found: version, supported: VERSION });
    }
    let Items { mut items, mut warnings, awaiting_assets, seen_ids, omissions, .. } =
        document.items.ok_or(ReadError::NoItemList)?;
    for (index, key) in awaiting_assets {
        match document.assets.get(&key) {
            Some(asset) => {
                items[index] = Arc::new(items[index].edited(|figure| figure.set_asset(asset.clone())))
            }
            None => warnings.add("found no bytes for an image"),
        }
    }
    omissions.complete(&mut items, &mut warnings);
    // A script may call an item anything, even something that looks like a URL.
    for item in &mut items {
        if let Some(target) =
            item.link().map(|link| Id::from(link.to_owned())).filter(|id| seen_ids.contains(id))
        {
            *item = Arc::new(item.with_link(Some(&target.to_string())));
        }
    }
    let layers = document.layers.unwrap_or_default();
    let view = View::deserialize(document.view).ok().filter(|view| view.zoom > 0.0);
    let contents = Contents { items, layers, view, ..Contents::default() };
    Ok((Import { format: FORMAT, contents, warnings: warnings.into_lines() }, document.unknown))
}

/// Writes `items`, which are back to front, one to a line.
pub fn write(
    out: &mut impl Write,
    items: &[&Arc<Item>],
    layers: Option<&Layers>,
    view: Option<View>,
) -> io::Result<()> {
    write_with_unknown_fields(out, items, layers, view, &Map::new())
}

pub fn write_with_unknown_fields(
    out: &mut impl Write,
    items: &[&Arc<Item>],
    layers: Option<&Layers>,
    view: Option<View>,
    unknown: &Map<String, Value>,
) -> io::Result<()> {
    write!(out, "{{\"inkfield\":{VERSION},")?;
    for (name, value) in unknown {
        write!(out, "\n{}:{value},", serde_json::to_string(name)?)?;
    }
    if let Some(layers) = layers {
        write!(out, "\n\"layers\":{},", serde_json::to_string(layers)?)?;
    }
    if let Some(view) = view {
        write!(out, "\n\"view\":{},", serde_json::to_string(&view)?)?;
    }
    write!(out, "\n\"items\":[")?;
    for (index, item) in items.iter().enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        match &item.content {
            Content::Stroke(ink) => write_item(out, item, stroke::Record::of(item, ink)),
            Content::Figure(figure) => write_item(out, item, figure::Record::of(item, figure)),
        }?;
    }
    write!(out, "\n]")?;
    let assets = items.iter().filter_map(|item| item.asset());
    let assets: BTreeMap<Id, &Asset> = assets.map(|asset| (Id(asset.hash()), asset)).collect();
    for (index, (key, asset)) in assets.iter().enumerate() {
        write!(out, "{}\n\"{key}\":", if index == 0 { ",\n\"assets\":{" } else { "," })?;
        serde_json::to_writer(&mut *out, asset)?;
    }
    if !assets.is_empty() {
        write!(out, "\n}}")?;
    }
    writeln!(out, "}}")
}

fn write_item(out: &mut impl Write, item: &Item, own: impl Serialize) -> serde_json::Result<()> {
    let step = decimal_step(item.bounds.size().max_element() * 1e-5);
    let is_sketchy =
        item.figure().is_some_and(|figure| figure.styles().contains(&StyleProperty::Sketchy(true)));
    let record = Record {
        id: item.id,
        kind: item.stroke().map(|_| ItemKind::Stroke.name()),
        bounds: item.bounds.edges().map(|edge| rounded(edge, step)),
        layer: item.layer,
        groups: item.groups.to_vec(),
        locked: item.locked,
        created: item.created,
        seed: (is_sketchy || item.is_placeholder()).then_some(item.seed),
        own,
    };
    serde_json::to_writer(out, &item.extra.beside(&record))
}

/// The items of a list, each converted as it is read so that the text is never all in memory.
struct Items {
    items: Vec<Arc<Item>>,
    warnings: Warnings,
    seen_ids: FxHashSet<Id>,
    /// Indexes into `items`, each with the key of an asset that may come later in the file.
    awaiting_assets: Vec<(usize, Id)>,
    omissions: Omissions,
    budget: PointBudget,
}

impl Items {
    fn add(&mut self, text: &str) -> Result<(), ItemError> {
        let mut fields = RawFields(parse(text)?);
        let id =
            fields.take("id")?.filter(|&id| self.seen_ids.insert(id)).unwrap_or_else(|| self.new_id(text));
        let layer = fields.take("layer")?.unwrap_or(Layer::FIRST);
        let groups = fields.take("groups")?.unwrap_or_default();
        let created = fields.take::<f64>("created")?.unwrap_or(0.0) as i64;
        let locked = fields.take("locked")?.unwrap_or(false);
        // A bad seed or bad bounds are no reason to lose the item.
        let seed = fields.take("seed").unwrap_or(None);
        let bounds = fields.take("bounds").unwrap_or(None);
        let kind: String = fields.take("kind")?.ok_or(ItemError::Missing("kind"))?;
        let (own, asset) = if kind == ItemKind::Stroke.name() && !fields.0.contains_key(figure::RAW_DATA) {
            let stroke = parse::<stroke::Record<Vec<f64>>>(text)?.into_item(id, &mut self.warnings)?;
            fields.0.retain(|name, _| !stroke::FIELDS.contains(&name.as_str()));
            (Item { extra: fields.into_values()?.into(), ..stroke }, None)
        } else {
            let mut fields = fields.into_values()?;
            if !fields.contains_key(figure::RAW_DATA) {
                self.omissions.fill_in(id, ItemKind::named(&kind), &mut fields);
            }
            figure::read(id, kind, fields, bounds).map_err(bad_field)?
        };
        let own = own.at_order(self.items.len() as i64);
        let item = Item { layer, groups, created, locked, seed: seed.unwrap_or(own.seed), ..own };
        let item = if item.link().is_some() { item.measured() } else { item };
        item.validate()?;
        self.awaiting_assets.extend(asset.map(|key| (self.items.len(), key)));
        self.items.push(Arc::new(item.within(&mut self.budget)));
        Ok(())
    }

    /// Makes an id for an item that has none of its own. It is the same each time that the file is read.
    fn new_id(&mut self, text: &str) -> Id {
        let mut id = Id(xxh3_128_with_seed(text.as_bytes(), self.items.len() as u64));
        while !self.seen_ids.insert(id) {
            id = Id(id.0.wrapping_add(1));
        }
        id
    }
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, ItemError> {
    serde_json::from_str(text).map_err(bad_field)
}

/// Converts an error without its line and column, which count from the start of the item and not of the
/// file.
fn bad_field(error: serde_json::Error) -> ItemError {
    ItemError::BadField(error.to_string().split(" at line ").next().unwrap_or_default().into())
}

impl<'de> Deserialize<'de> for Items {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let empty = Self {
            items: Vec::new(),
            warnings: Warnings::default(),
            seen_ids: FxHashSet::default(),
            awaiting_assets: Vec::new(),
            omissions: Omissions::default(),
            budget: PointBudget::default(),
        };
        deserializer.deserialize_seq(empty)
    }
}

impl<'de> Visitor<'de> for Items {
    type Value = Self;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a list of items")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(text) = list.next_element::<Box<RawValue>>()? {
            if let Err(error) = self.add(text.get()) {
                self.warnings.add(format!("skipped an item with {error}"));
            }
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::Scene;
    use crate::model::testing::{contents, random_board};

    fn to_json(scene: &Scene) -> String {
        let mut out = Vec::new();
        write(&mut out, &scene.items(), Some(scene.layers()), None).unwrap();
        String::from_utf8(out).unwrap()
    }

    fn scene_of(text: &str) -> Scene {
        read(text.as_bytes()).unwrap().contents.into_board().scene().clone()
    }

    #[test]
    fn numbers_come_back_as_they_were_written() {
        let points = json!([[1000.1, -0.7, 0.35, 0.0], [0.1, 10.3, 1.0, 8.333], [-3.25, 0.2, 0.0, 1e9]]);
        let stroke = json!({"kind": "stroke", "color": "#11223380", "width": 0.7, "points": points});
        let out = to_json(&scene_of(&json!({"inkfield": 1, "items": [stroke]}).to_string()));
        let out: Value = serde_json::from_str(&out).unwrap();
        for field in ["points", "color", "width"] {
            assert_eq!(out["items"][0][field], stroke[field]);
        }
    }

    #[test]
    fn a_board_keeps_its_ink_and_a_second_trip_changes_nothing() {
        let board = random_board(8, 300);
        let first = to_json(board.scene());
        let back = scene_of(&first);
        assert_eq!(to_json(&back), first);
        let (before, layers_before) = contents(board.scene());
        let (after, layers_after) = contents(&back);
        assert_eq!((before.len(), layers_before), (after.len(), layers_after));
        for (a, b) in before.iter().zip(&after) {
            assert_eq!(
                (a.id, a.layer, &a.groups, a.locked, a.created),
                (b.id, b.layer, &b.groups, b.locked, b.created)
            );
            for (a, b) in a.geometry().discs(View::default()).iter().zip(b.geometry().discs(View::default()))
            {
                assert!(a.centre.distance(b.centre) + (a.radius - b.radius).abs() < 1e-6);
            }
        }
    }

    #[test]
    fn bad_items_are_skipped_and_counted_while_the_rest_are_kept() {
        let text = r#"{"inkfield": 1, "extra": [], "items": [
            {"kind": "stroke", "points": [[1, 2]], "id": "a"}, {"kind": "stroke", "points": [[3, 4]], "id": "a"},
            {"kind": "stroke", "points": []}, {"kind": "stroke", "points": [[1e300, 0], [-1e300, 0]]},
            {"kind": "stroke", "points": [[0, 0], [1e999, 0]]}, {"kind": "stroke", "points": [[0, null]]},
            {"kind": "stroke", "points": [[0, 0]], "width": -1}, {"kind": "stroke", "points": [[0, 0]], "width": 1e99},
            {"kind": "stroke", "points": [[0, 0]], "color": "plaid"}, {"kind": "shape", "size": [9, 9], "form": "hologram"}, 7]}"#;
        let import = read(text.as_bytes()).unwrap();
        assert_eq!(import.contents.into_board().item_count(), 2);
        let warnings = import.warnings.join("\n");
        for cause in
            ["no points", "edge of the board", "out of range", "width (2 times)", "plaid", "hologram"]
        {
            assert!(warnings.contains(cause), "{cause} is not in {warnings}");
        }
    }

    #[test]
    fn unknown_kinds_and_properties_are_written_back() {
        let items = json!([
            {"kind": "hologram", "size": [30, 20], "position": [5.0, 6.0], "frames": [{"depth": 3}]},
            {"kind": "comet", "bounds": [10.0, 20.0, 110.0, 70.0], "angle": 30.0, "tail": "long"},
            {"kind": "stroke", "points": [[0.0, 0.0, 0.5, 0.0]], "author": "Kim"},
            {"kind": "stroke", "nib": "brush", "raw_data": "AQID"},
            {"kind": "shape", "size": [9, 9], "form": "hexagon", "raw_data": ""},
            {"kind": "note", "text": "Hi", "link": {"to": "page 2"}},
        ]);
        let layers = json!([{"id": "0".repeat(32), "opacity": 0.5}]);
        let scene = scene_of(&json!({"inkfield": 1, "items": items, "layers": layers}).to_string());
        assert_eq!(scene.items()[0].bounds.edges(), [5.0, 6.0, 35.0, 26.0]);
        let out: Value = serde_json::from_str(&to_json(&scene)).unwrap();
        for (index, item) in items.as_array().unwrap().iter().enumerate() {
            for (name, value) in item.as_object().unwrap() {
                assert_eq!(&out["items"][index][name], value, "{name}");
            }
        }
        assert_eq!(out["layers"][0]["opacity"], 0.5);
    }

    #[test]
    fn a_whole_number_may_have_a_point() {
        let items =
            r#"[{"kind": "image", "opacity": 128.0}, {"kind": "page", "slide": 1.0, "asset_page": 2e0}]"#;
        assert_eq!(scene_of(&format!(r#"{{"inkfield": 1.0, "items": {items}}}"#)).items().len(), 2);
    }

    #[test]
    fn bad_documents_name_their_cause() {
        for (text, cause) in [
            (r#"{"type": "other"}"#, "not an Inkfield board"),
            (r#"{"inkfield": 2, "items": []}"#, "version 2"),
            (r#"{"inkfield": 1, "items": [{"kind""#, "cut short"),
            (r#"{"inkfield": 1, "items": [[NaN]]}"#, "line 1 column"),
        ] {
            assert!(read(text.as_bytes()).unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
